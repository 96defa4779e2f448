//! Plain pcodec on each layer of a version 1 save, as a peer of version 2.
//!
//! Usage: `pco SAVE OUT` compresses, and `pco -d IN OUT` gives the layers back.

use anyhow::{Context, Result, bail};
use pco::ChunkConfig;
use pco::standalone::{simple_compress, simple_decompress};

/// The first three layers are floats, and the other five bytes.
const TILE_BYTES: [usize; 8] = [4, 4, 4, 1, 1, 1, 1, 1];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (bytes, output) = match &arguments[..] {
        [input, output] => (compress(&std::fs::read(input)?)?, output),
        [flag, input, output] if flag == "-d" => (decompress(&std::fs::read(input)?)?, output),
        _ => bail!("usage: pco [-d] IN OUT"),
    };
    Ok(std::fs::write(output, bytes)?)
}

/// The bytes that a leading `u32` counts, and those after them.
fn split_counted(bytes: &[u8]) -> Result<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk().context("no length")?;
    rest.split_at_checked(u32::from_le_bytes(*length) as usize).context("cut short")
}

fn compress(save: &[u8]) -> Result<Vec<u8>> {
    let (_, mut layers) = split_counted(save)?;
    let tiles = layers.len() / TILE_BYTES.iter().sum::<usize>();
    let config = ChunkConfig::default().with_enable_8_bit(true);
    let mut output = Vec::new();
    for tile_bytes in TILE_BYTES {
        let layer = layers.split_off(..tiles * tile_bytes).context("cut short")?;
        let packed = if tile_bytes == 1 {
            simple_compress(layer, &config)?
        } else {
            let floats = layer.as_chunks().0.iter().map(|&tile| f32::from_le_bytes(tile));
            simple_compress(&floats.collect::<Vec<_>>(), &config)?
        };
        output.extend((packed.len() as u32).to_le_bytes());
        output.extend(packed);
    }
    Ok(output)
}

fn decompress(mut input: &[u8]) -> Result<Vec<u8>> {
    let mut layers = Vec::new();
    for tile_bytes in TILE_BYTES {
        let (packed, rest) = split_counted(input)?;
        if tile_bytes == 1 {
            layers.extend(simple_decompress::<u8>(packed)?);
        } else {
            layers.extend(simple_decompress::<f32>(packed)?.into_iter().flat_map(f32::to_le_bytes));
        }
        input = rest;
    }
    Ok(layers)
}
