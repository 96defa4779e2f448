//! A view as PNG files of pieces.

use sov_savefmt::{Result, Size, parallel};

use super::Piece;
use crate::render::{Frame, Picture, Scene, View, marks, paint};

/// The pieces to make: `top`, and all that lie under it down to the level `lowest`.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub top: Piece,
    pub lowest: u32,
}

/// Each piece of a view with its PNG file. The marks of points and small things are left to overlays.
pub fn view_pieces(
    scene: &Scene,
    view: View,
    Cut { top, lowest }: Cut,
) -> Result<Vec<(Piece, Vec<u8>)>> {
    let (map, region) = (scene.size, top.region(scene.size));
    let (mut picture, mut files) = (paint(scene, view, &Frame::new(region, 1.0)?)?, Vec::new());
    for level in lowest..=top.level {
        let pixels = top.pixels(map, level);
        if pixels != picture.size() {
            picture = shrunk(&picture, view, pixels)?;
        }
        // Hatched afresh at each level, since shrinking could lose a single row.
        let mut hatched = scene.has_lost_tiles(view).then(|| picture.clone());
        if let Some(hatched) = &mut hatched {
            let frame = Frame { region, pixels, scale: 0.5f64.powi(level as i32) };
            marks::lost(hatched, scene, view, &frame)?;
        }
        files.extend(parallel::try_map(top.parts(map, level), |piece| -> Result<_> {
            let (origin, size) = (piece.region(map).origin, piece.pixels(map, level));
            let columns =
                Vec::from_iter(((origin.x - region.origin.x) >> level..).take(size.width));
            let rows = Vec::from_iter(((origin.y - region.origin.y) >> level..).take(size.height));
            let part = hatched.as_ref().unwrap_or(&picture).picked(&columns, &rows)?;
            Ok((piece, part.untagged_png().encode_sound(false)?))
        })?);
    }
    Ok(files)
}

fn shrunk(picture: &Picture, view: View, pixels: Size) -> Result<Picture> {
    match view {
        // Sampling would break the nations' edges into dots.
        View::Political => Picture::direct(picture.converted(|color| color)?).averaged(pixels),
        _ if view.is_continuous() => picture.averaged(pixels),
        _ => picture.sampled(pixels),
    }
}
