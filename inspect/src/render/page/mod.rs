//! What is drawn on and around a view, as shapes.

mod borders;
mod curves;
#[cfg(feature = "drawing")]
mod grid;
#[cfg(feature = "drawing")]
mod key;
mod lettering;
#[cfg(feature = "drawing")]
mod margin;
mod scattered;
mod waters;
#[cfg(feature = "drawing")]
mod whole;
pub(super) mod zoomed;

use sov_savefmt::keyed_enum;

#[cfg(feature = "drawing")]
pub use self::whole::{Annotations, Page};
use super::{Scene, View};
use crate::features::labels::{Face, Viewport};

keyed_enum! {
    /// Something to draw over any view.
    #[non_exhaustive]
    pub enum Overlay {
        Borders = "borders",
        Labels = "labels",
        Resources = "resources",
        Points = "points",
        Grid = "grid",
    }
}

/// Makes the shapes of each part of a page.
#[derive(Clone, Copy)]
struct Painter<'a> {
    scene: &'a Scene<'a>,
    view: View,
    viewport: Viewport,
    /// The width of a text, as a multiple of the type's size.
    measure: &'a (dyn Fn(&str, Face) -> f32 + Sync),
}

impl Painter<'_> {
    /// The size of ordinary type, which lines and symbols follow too.
    fn unit(&self) -> f32 {
        self.viewport.type_size
    }
}
