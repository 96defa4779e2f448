//! Writing a save, whole or as a delta.

use std::io::Write;

use super::frame::{self, Part, Slot};
use super::layout::{Layout, TRAILING_PIECE, digest, shown};
use super::{deflate, front, patch, xor_into};
use crate::BaseName;
use crate::format::Envelope;
use crate::format::codec;
use crate::{Error, Layer, Result, Save, keys, memory, parallel};

/// A difference this short is kept without trying the band on its own.
const SHORT_DIFFERENCE: usize = 256;

pub(crate) fn write(save: &Save, out: &mut dyn Write) -> Result<()> {
    write_frames(save, None, None, out)
}

pub(crate) fn write_delta(
    save: &Save,
    base: &Save,
    name: &BaseName,
    out: &mut dyn Write,
) -> Result<()> {
    if matches!(name, BaseName::Seed { .. }) && shown(&save.header, keys::SEED).is_none() {
        return Err(Error::unsuitable("a delta on the seed needs a seed of at most 256 KiB"));
    }
    write_frames(save, Some(base), Some(name), out)
}

fn write_frames(
    save: &Save,
    base: Option<&Save>,
    name: Option<&BaseName>,
    out: &mut dyn Write,
) -> Result<()> {
    let mut layout = plan(save, name);
    let slots = layout.slots().into_iter().filter(|slot| *slot < Slot::DocumentCopy);
    let parts = parallel::try_map(slots, |slot| encode(slot, &layout, save, base))?;
    let mut parts: Vec<_> = parts.into_iter().flatten().collect();
    parts.push(Part { slot: Slot::DocumentCopy, ..parts[0].clone() });
    layout.payload_bytes =
        parts.iter().map(|part| (frame::OVERHEAD + part.data.len()) as u64).sum();

    let header = layout.readable_header(&save.header)?;
    Layout::parse(&header).map_err(|finding| {
        Error::unsuitable(format!("the file could not be read again: {}", finding.message))
    })?;
    let json = header.text().as_bytes();
    parts.push(Part { slot: Slot::HeaderCopy, on_base: false, data: deflate::compress(json) });
    let header_crc = crc32fast::hash(json);
    let seal = front::seal(header_crc);
    let framings: Vec<_> = parts.iter().map(|part| part.framing(header_crc)).collect();
    let frames =
        parts.iter().zip(&framings).flat_map(|(part, (head, crc))| [head, &part.data[..], crc]);
    Ok(Envelope::write(header.text(), [&seal[..]].into_iter().chain(frames), out)?)
}

fn plan(save: &Save, base: Option<&BaseName>) -> Layout {
    let (size, document) = (save.layers.size(), save.header.document().text());
    let layer_digests = parallel::map(Layer::ALL, |layer| digest(save.layers.bytes(layer)));
    Layout {
        size,
        base: base.cloned(),
        band_rows: codec::band_rows(size.width),
        payload_bytes: 0,
        document_bytes: document.len(),
        trailing_bytes: save.trailing.len() as u64,
        layer_digests: std::array::from_fn(|layer| layer_digests[layer]),
        document_digest: digest(document.as_bytes()),
        trailing_digest: digest(&save.trailing),
    }
}

/// What to store for a slot; nothing for a band that equals the base's.
fn encode(
    slot: Slot,
    layout: &Layout,
    save: &Save,
    base: Option<&Save>,
) -> Result<Option<Part<Vec<u8>>>> {
    let whole = |data| Part { slot, on_base: false, data };
    let on_base = |data| Part { slot, on_base: true, data };
    let document = save.header.document().text().as_bytes();
    Ok(Some(match (slot, base) {
        (Slot::Band(layer, band), _) => {
            let range = layout.band_tiles(layer, band).bytes();
            let bytes = &save.layers.bytes(layer)[range.clone()];
            let encode = |bytes: &[u8]| codec::encode(layer, layout.size.width, bytes);
            match base.map(|base| &base.layers.bytes(layer)[range]) {
                None => whole(encode(bytes)),
                Some(before) if memory::same(before, bytes) => return Ok(None),
                Some(before) => {
                    let mut changed_bits = memory::copied(bytes)?;
                    xor_into(&mut changed_bits, before);
                    let difference = encode(&changed_bits);
                    let alone = (difference.len() > SHORT_DIFFERENCE).then(|| encode(bytes));
                    let alone = alone.filter(|alone| alone.len() < difference.len());
                    alone.map_or(on_base(difference), whole)
                }
            }
        }
        (Slot::Trailing(piece), _) => {
            let rest = &save.trailing[usize::from(piece) * TRAILING_PIECE..];
            whole(deflate::compress(&rest[..rest.len().min(TRAILING_PIECE)]))
        }
        (_, None) => whole(deflate::compress(document)),
        (_, Some(base)) => {
            let source = patch::source(|key| shown(&save.header, key), &base.header);
            on_base(deflate::compress(&patch::make(&source, document)))
        }
    }))
}
