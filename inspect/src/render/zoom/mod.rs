//! A map in the parts that a browser puts together at any scale: pictures cut into pieces,
//! overlays as shapes, and keys.

mod key;
mod masks;
mod pictures;
mod piece;

pub use self::key::{color_steps, view_key};
pub use self::masks::{lit_areas, veil};
pub use self::pictures::{Cut, view_pieces};
pub use self::piece::Piece;
pub use super::page::zoomed::{key as overlay_key, overlay, scales};
