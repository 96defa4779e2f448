//! Small parts that several modules share.

pub(crate) mod groups;
pub(crate) mod header_json;
pub(crate) mod owners;
pub(crate) mod tile_scan;
pub(crate) mod wording;
