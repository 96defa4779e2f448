//! Layers as pictures to paint on: amounts as greys, ids as their palette's colours.

use std::io::Write;

use sov_savefmt::{Error, Header, Layer, Result, Size, memory};
use sov_worldgen::png::{PngReader, Samples};

use super::palette::{self, holds_ids};
use super::shades::{Resaving, STEP};
use crate::render::Png;
use crate::support::wording::hex_color;

pub(super) fn write(
    layer: Layer,
    header: &Header,
    bytes: &[u8],
    out: &mut dyn Write,
) -> Result<()> {
    let size = header.size();
    let png = if layer.is_float() {
        Png::grey16(size, &shades_of(bytes)?).encode()
    } else if holds_ids(layer) {
        // Editors offer every colour of the palette, so it stops at the highest id that is needed.
        let highest = bytes.iter().copied().fold(layer.max_value(), u8::max);
        Png::indexed(size, bytes, &palette::colors(layer, header)[..=usize::from(highest)]).encode()
    } else {
        Png::grey(size, bytes).encode()
    };
    Ok(out.write_all(&png?)?)
}

/// Reads a picture. Where it still shows `unpainted`, the tile keeps its every bit.
/// `headers` give the colours of the nations.
pub(super) fn read(
    layer: Layer,
    size: Size,
    file: &[u8],
    unpainted: Option<&[u8]>,
    headers: &[&Header],
) -> Result<Vec<u8>> {
    let mut bytes = memory::zeroed(layer.byte_len(size))?;
    if layer.is_float() {
        let mut shades = memory::zeroed(size.tiles())?;
        convert_pixels(file, size, &mut shades, grey)?;
        apply_shades(&shades, unpainted, &mut bytes)?;
    } else if holds_ids(layer) {
        // An invalid id passes only if the layer already had it.
        let mut allowed: [bool; 256] = std::array::from_fn(|id| id <= layer.max_value().into());
        unpainted.unwrap_or_default().iter().for_each(|&id| allowed[usize::from(id)] = true);
        let mut ids = palette::ids(layer, headers);
        ids.retain(|_, id| allowed[usize::from(*id)]);
        convert_pixels(file, size, &mut bytes, |color| {
            let [r, g, b] = color.map(to_8_bits);
            ids.get(&[r, g, b]).copied().ok_or_else(|| {
                let advice = format!(
                    "paint with a hard brush and the colours of {}",
                    palette::file_name(layer)
                );
                format!("{} is not in the palette; {advice}", hex_color([r, g, b]))
            })
        })?;
    } else {
        convert_pixels(file, size, &mut bytes, |color| grey(color).map(to_8_bits))?;
    }
    Ok(bytes)
}

/// How many tiles differ between two versions of a layer.
pub(super) fn changed_tiles(layer: Layer, before: &[u8], after: &[u8]) -> usize {
    fn count<const BYTES: usize>(before: &[u8], after: &[u8]) -> usize {
        let tiles = before.as_chunks::<BYTES>().0.iter().zip(after.as_chunks::<BYTES>().0);
        tiles.filter(|(before, after)| before != after).count()
    }
    match layer.is_float() {
        // Most layers are not painted, and comparing them whole is far quicker than counting.
        _ if before == after => 0,
        true => count::<4>(before, after),
        false => count::<1>(before, after),
    }
}

fn shades_of(floats: &[u8]) -> Result<Vec<u16>> {
    let mut shades = memory::zeroed(floats.len() / 4)?;
    for (shade, float) in shades.iter_mut().zip(floats.as_chunks().0) {
        *shade = (f32::from_le_bytes(*float) * 65535.0 + 0.5) as u16;
    }
    Ok(shades)
}

fn apply_shades(shades: &[u16], unpainted: Option<&[u8]>, floats: &mut [u8]) -> Result<()> {
    let floats = floats.as_chunks_mut::<4>().0;
    for (float, &shade) in floats.iter_mut().zip(shades) {
        *float = (f32::from(shade) / 65535.0).to_le_bytes();
    }
    let Some(unpainted) = unpainted else { return Ok(()) };
    let written = shades_of(unpainted)?;
    let resaving = Resaving::between(&written, shades);
    for ((float, was), (&written, &read)) in
        floats.iter_mut().zip(unpainted.as_chunks().0).zip(written.iter().zip(shades))
    {
        if resaving.explains(written, read) {
            *float = *was;
        }
    }
    Ok(())
}

fn to_8_bits(shade: u16) -> u8 {
    (shade.saturating_add(STEP / 2) / STEP) as u8
}

fn grey([red, green, blue]: [u16; 3]) -> Result<u16, String> {
    // A colour profile can leave a grey's channels a step apart.
    if green.abs_diff(red).max(green.abs_diff(blue)) <= STEP {
        return Ok(green);
    }
    let [r, g, b] = [red, green, blue].map(to_8_bits);
    Err(format!("expected a grey, found {}", hex_color([r, g, b])))
}

/// Fills `tiles` from the 16-bit colours of a PNG of any kind.
fn convert_pixels<T: Copy>(
    file: &[u8],
    size: Size,
    tiles: &mut [T],
    convert: impl Fn([u16; 3]) -> Result<T, String>,
) -> Result<()> {
    let reader = PngReader::new(file, "picture")?;
    super::check_size(size, reader.size())?;
    let channels = reader.channels();
    let filled = match reader.samples()? {
        Samples::Eight(samples) => fill(channels, &samples, tiles, convert),
        Samples::Sixteen(samples) => fill(channels, &samples, tiles, convert),
    };
    filled.map_err(|(index, complaint)| {
        let at = size.point_at(index);
        Error::unsuitable(format!("pixel x {}, y {}: {complaint}", at.x, at.y))
    })
}

/// A failure gives the pixel's index and what is wrong with it.
fn fill<S: Copy + PartialEq + Into<u16>, T: Copy>(
    channels: usize,
    samples: &[S],
    tiles: &mut [T],
    convert: impl Fn([u16; 3]) -> Result<T, String>,
) -> Result<(), (usize, String)> {
    match channels {
        1 => fill_from::<1, S, T>(samples.as_chunks().0, tiles, convert),
        2 => fill_from::<2, S, T>(samples.as_chunks().0, tiles, convert),
        3 => fill_from::<3, S, T>(samples.as_chunks().0, tiles, convert),
        _ => fill_from::<4, S, T>(samples.as_chunks().0, tiles, convert),
    }
}

fn fill_from<const CHANNELS: usize, S: Copy + PartialEq + Into<u16>, T: Copy>(
    pixels: &[[S; CHANNELS]],
    tiles: &mut [T],
    convert: impl Fn([u16; 3]) -> Result<T, String>,
) -> Result<(), (usize, String)> {
    let widening = if size_of::<S>() == 1 { STEP } else { 1 };
    let mut last = None;
    for (index, (tile, pixel)) in tiles.iter_mut().zip(pixels).enumerate() {
        if let Some((_, value)) = last.filter(|(color, _)| color == pixel) {
            *tile = value;
            continue;
        }
        let sample = |channel: usize| pixel[channel].into() * widening;
        if CHANNELS.is_multiple_of(2) && sample(CHANNELS - 1) != u16::MAX {
            return Err((index, "it is transparent; flatten the picture".into()));
        }
        let color = if CHANNELS < 3 { [sample(0); 3] } else { [0, 1, 2].map(sample) };
        *tile = convert(color).map_err(|complaint| (index, complaint))?;
        last = Some((*pixel, *tile));
    }
    Ok(())
}
