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

mod biomes;
mod capitals;
mod codes;
mod color;
mod draw;
mod frame;
pub(crate) mod legend;
pub(crate) mod legend_entries;
mod marks;
mod nations;
mod partial_save;
mod picture;
mod single_layer;

mod relief;
#[cfg(test)]
pub(crate) mod samples;
mod scale;
mod scene;
mod sheet;
#[cfg(test)]
mod tests;
mod view;

use sov_savefmt::{Layer, Rect, Result};

pub(crate) use self::color::RIVER;
pub use self::color::layer_palette;
pub use self::draw::{Font, Pen};
pub use self::frame::Frame;
pub use self::partial_save::partial_save;

pub(crate) use self::nations::Capital;
pub use self::picture::Picture;
pub use self::scene::Scene;
pub use self::sheet::{contact_sheet, thumbnail};
pub use self::view::View;
pub use crate::png::{Png, is_render};

use self::biomes::{Ground, Resources, Territories};
use self::single_layer::{Bytes, Ramp};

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

    /// The layers that drawing a view reads. Finding the capitals takes the terrain too.
    pub fn layers(&self, view: View) -> Vec<Layer> {
        let for_capitals = (self.legend && view == View::Political).then_some(Layer::Elevation);
        view.layers().iter().copied().chain(for_capitals).collect()
    }

    fn frame(&self, scene: &Scene) -> Result<Frame> {
        Frame::new(scene.checked_region(self.region)?, self.scale)
    }
}

/// Draws a view. A tile that holds an invalid value is drawn in magenta.
pub fn render(scene: &Scene, view: View, options: &Options) -> Result<Picture> {
    let frame = options.frame(scene)?;
    let mut picture = paint(scene, view, frame.region)?;
    if frame.pixels != frame.region.size {
        let averages = frame.scale < 1.0 && view.is_continuous();
        picture =
            if averages { picture.averaged(frame.pixels) } else { picture.sampled(frame.pixels) }?;
    }

    let has_lost = marks::lost(&mut picture, scene, view, &frame)?;
    match view {
        View::Strategic => marks::points(&mut picture, scene, &frame)?,
        View::Political if options.legend => capitals::draw(&mut picture, scene, &frame)?,
        _ => {}
    }
    if !options.legend {
        return Ok(picture);
    }
    let mut entries = legend_entries::entries(scene, view, frame.region);
    if has_lost {
        entries.push(legend_entries::Entry::swatch(
            color::INVALID,
            "lost (hatched)",
            String::new(),
        ));
    }
    legend::attach(&picture, view.key(), &entries)
}

/// A view of a region at one pixel a tile, without its marks.
fn paint(scene: &Scene, view: View, region: Rect) -> Result<Picture> {
    let ground = Ground::new(scene);
    let coding: &dyn codes::Coding = match (view, view.layers()) {
        (View::Relief, _) => return relief::paint(scene, region),
        (View::Resource, _) => &Resources(ground),
        (View::Political, _) => &Territories(ground),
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
