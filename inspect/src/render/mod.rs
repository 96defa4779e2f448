//! Pictures of worlds: the views, a canvas to draw more on, and the PNG writer.
//!
//! ```
//! use sov_inspect::render::{Options, Scene, View, render};
//! use sov_savefmt::Size;
//! use sov_worldgen::{Recipe, generate};
//!
//! let world = generate(&42.into(), &Recipe::classic(Size::new(120, 80)), &|_| {})?;
//! let options = Options { scale: 2.0, ..Options::default() };
//! let picture = render(&Scene::of_world(&world), View::Relief, &options)?;
//! assert_eq!(picture.size(), Size::new(240, 160));
//! assert!(picture.to_png()?.starts_with(b"\x89PNG"));
//! # Ok::<(), sov_savefmt::Error>(())
//! ```
//!
//! A [`Page`] adds overlays, a title and fonts, and can be SVG. It, legends, the atlas and all
//! text need the cargo feature `drawing`, which is on by default.

#![cfg_attr(not(feature = "drawing"), allow(dead_code, reason = "only pages use some shapes"))]

mod biomes;
mod codes;
mod color;
#[cfg(feature = "drawing")]
mod contact_sheet;
mod drawing;
mod frame;
#[cfg(feature = "drawing")]
pub(crate) mod legend;
pub(crate) mod legend_entries;
mod marks;
mod nations;
mod page;
mod partial_save;
mod pen;
mod picture;
#[cfg(feature = "drawing")]
mod preview;
mod relief;
#[cfg(test)]
pub(crate) mod samples;
mod scale;
mod scene;
mod scene_features;
mod single_layer;
mod symbols;
#[cfg(test)]
mod tests;
mod themes;
mod view;
pub(crate) mod zoom;

use std::io::{BufRead, Seek};

use sov_savefmt::{Layer, Rect, Result};

pub(crate) use self::color::RIVER;
pub use self::color::layer_palette;
#[cfg(feature = "drawing")]
pub use self::contact_sheet::contact_sheet;
#[cfg(feature = "drawing")]
pub use self::drawing::{Font, Fonts};
pub use self::frame::Frame;
pub use self::page::Overlay;
#[cfg(feature = "drawing")]
pub use self::page::{Annotations, Page};
pub use self::partial_save::partial_save;
pub use self::pen::Pen;
pub use self::picture::Picture;
#[cfg(feature = "drawing")]
pub use self::preview::before_and_after;
pub use self::scene::Scene;
pub use self::view::View;
pub use crate::png::Png;

use self::biomes::Ground;
use self::single_layer::{Bytes, Ramp};
use self::themes::{Resources, Territories};

/// The rows that one thread takes at a time.
const BAND_ROWS: usize = 64;

/// How to draw a view. By default: the whole map, a pixel a tile.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The tiles to show, which must lie on the map.
    pub region: Option<Rect>,
    /// Pixels a tile. Below 1, amounts are averaged and ids are sampled.
    pub scale: f64,
    /// Whether to add a legend on the right, and names on the political map.
    pub legend: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { region: None, scale: 1.0, legend: false }
    }
}

impl Options {
    /// The most pixels that drawing one view holds in a picture, if these options suit the scene.
    pub fn working_pixels(&self, scene: &Scene) -> Result<usize> {
        let frame = self.frame(scene)?;
        Ok(frame.pixels.tiles().max(frame.region.size.tiles()))
    }

    /// The layers that drawing a view reads. Placing names takes the terrain too.
    pub fn layers(&self, view: View) -> Vec<Layer> {
        let for_names = (self.legend && view == View::Political).then_some(Scene::FEATURE_LAYERS);
        view.layers().iter().copied().chain(for_names.into_iter().flatten()).collect()
    }

    fn frame(&self, scene: &Scene) -> Result<Frame> {
        Frame::new(scene.checked_region(self.region)?, self.scale)
    }
}

/// Draws a view. A tile that holds an invalid value is drawn in magenta.
pub fn render(scene: &Scene, view: View, options: &Options) -> Result<Picture> {
    if view != View::Atlas && !options.legend {
        return bare_picture(scene, view, &options.frame(scene)?);
    }
    #[cfg(feature = "drawing")]
    return Page::new(scene, view, options, &Annotations::default())?.into_picture();
    #[cfg(not(feature = "drawing"))]
    Err(sov_savefmt::Error::Misuse(
        "the atlas and legends need fonts, which this build leaves out; try the view relief".into(),
    ))
}

/// A view of the whole map whose longer side is `side` pixels.
pub fn thumbnail(scene: &Scene, view: View, side: usize) -> Result<Picture> {
    let scale = side as f64 / scene.size.width.max(scene.size.height) as f64;
    render(scene, view, &Options { scale, ..Options::default() })
}

/// Whether a file is a render that nobody has edited, so that another may replace it.
pub fn is_render(mut file: impl BufRead + Seek) -> bool {
    #[cfg(feature = "drawing")]
    if drawing::is_svg_render(&mut file).unwrap_or(false) {
        return true;
    }
    crate::png::is_render(&mut file)
}

/// A view with its own marks, and no text.
fn bare_picture(scene: &Scene, view: View, frame: &Frame) -> Result<Picture> {
    let mut picture = paint(scene, view, frame)?;
    if frame.pixels != frame.region.size {
        let averages = frame.scale < 1.0 && view.is_continuous();
        picture =
            if averages { picture.averaged(frame.pixels) } else { picture.sampled(frame.pixels) }?;
    }
    marks::lost(&mut picture, scene, view, frame)?;
    match view {
        View::Strategic => marks::points(&mut picture, scene, frame)?,
        View::Political => marks::tiny_nations(&mut picture, scene, frame)?,
        View::Resource => marks::gold(&mut picture, scene, frame)?,
        _ => {}
    }
    Ok(picture)
}

/// A view of a region at one pixel a tile, without its marks.
fn paint(scene: &Scene, view: View, frame: &Frame) -> Result<Picture> {
    let (ground, region) = (Ground::new(scene), frame.region);
    let coding: &dyn codes::Coding = match (view, view.layers()) {
        (View::Relief, _) => return relief::paint(scene, region),
        (View::Resource, _) => &Resources(scene),
        (View::Political, _) => &Territories { scene, edge: frame.scale.recip().ceil() as usize },
        (View::Strategic, _) => &Ground { brightness: 0.75, ..ground },
        (_, &[layer]) if Layer::is_float(layer) => &Ramp::new(scene, view),
        (_, &[layer]) => &Bytes::new(scene, layer),
        _ => &ground,
    };
    codes::paint(coding, scene.size, region)
}

/// Rounds a value from 0 to 65535. Adding 2²³ leaves it in the low bits, which vectorises where
/// `as` does not.
#[inline]
pub(crate) fn round_small(value: f32) -> u16 {
    (value + (1 << 23) as f32).to_bits() as u16
}

/// A player's text, cut to a length that a label can hold.
fn shortened(text: &str) -> String {
    const LONGEST: usize = 32;
    match text.chars().nth(LONGEST) {
        Some(_) => text.chars().take(LONGEST - 3).chain("...".chars()).collect(),
        None => text.to_owned(),
    }
}
