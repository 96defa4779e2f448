//! Rivers that run: each has a way to the sea or the map's edge that never climbs.
//!
//! Water moves only between tiles that share a side. The classic generator's rivers do not run in
//! this sense, and are left where they are.

mod course;
mod mend;
mod network;
mod search;
mod streams;

pub(super) use self::course::Course;
pub(super) use self::mend::{mend, reshape};
pub(super) use self::network::{Running, downstream, is_on_edge, is_river, width_at};
pub(super) use self::search::{Search, wobble};
pub(super) use self::streams::add_streams;
