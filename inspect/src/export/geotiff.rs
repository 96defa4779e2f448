//! A layer as a GeoTIFF raster, with its values as they are stored.

use std::io::{self, Cursor};

use sov_savefmt::{Layer, Rect, Result, UNCLAIMED};
use tiff::TiffResult;
use tiff::encoder::colortype::{ColorType, Gray8, Gray32Float};
use tiff::encoder::{TiffEncoder, TiffValue};
use tiff::tags::Tag;

use super::File;
use crate::render::Scene;

pub(super) const TILES_A_DEGREE: f64 = 1000.0;
/// The version and the number of keys, then: degrees, a pixel is an area, and WGS 84.
const GEO_KEYS: [[u16; 4]; 4] =
    [[1, 1, 0, 3], [1024, 0, 1, 2], [1025, 0, 1, 1], [2048, 0, 1, 4326]];
const STRIP_ROWS: usize = 16;

pub(super) fn raster(scene: &Scene, layer: Layer, region: Rect) -> Result<File> {
    let rows = region.rows().map(|y| scene.row_tiles(region, y));
    let length = layer.byte_len(region.size) + region.size.height + 1024;
    let mut file = Cursor::new(Vec::new());
    file.get_mut().try_reserve(length).map_err(io::Error::from)?;
    match scene.layers.floats(layer) {
        Some(floats) => {
            let rows = rows.map(|tiles| floats[tiles].iter().copied().map(f32::from_le_bytes));
            encode::<Gray32Float>(&mut file, layer, region, rows)
        }
        None => encode::<Gray8>(
            &mut file,
            layer,
            region,
            rows.map(|it| scene.bytes(layer)[it].iter().copied()),
        ),
    }
    .map_err(io::Error::other)?;
    Ok(File::new(format!("{layer}.tif"), file.into_inner()))
}

fn encode<C: ColorType>(
    file: &mut Cursor<Vec<u8>>,
    layer: Layer,
    region: Rect,
    mut rows: impl Iterator<Item = impl Iterator<Item = C::Inner>>,
) -> TiffResult<()>
where
    [C::Inner]: TiffValue,
{
    let mut encoder = TiffEncoder::new(file)?;
    let mut image = encoder.new_image::<C>(region.size.width as u32, region.size.height as u32)?;
    image.rows_per_strip(STRIP_ROWS as u32)?;
    let [west, north] =
        [region.origin.x as f64, 0.0 - region.origin.y as f64].map(|it| it / TILES_A_DEGREE);
    let (tags, tile) = (image.encoder(), TILES_A_DEGREE.recip());
    tags.write_tag(Tag::ModelPixelScaleTag, &[tile, tile, 0.0][..])?;
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, west, north, 0.0][..])?;
    tags.write_tag(Tag::GeoKeyDirectoryTag, GEO_KEYS.as_flattened())?;
    if layer == Layer::Ownership {
        tags.write_tag(Tag::GdalNodata, UNCLAIMED.to_string().as_str())?;
    }
    let mut strip = Vec::new();
    while image.next_strip_sample_count() > 0 {
        strip.clear();
        rows.by_ref().take(STRIP_ROWS).for_each(|row| strip.extend(row));
        image.write_strip(&strip)?;
    }
    image.finish()
}
