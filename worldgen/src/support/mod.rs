//! Small parts that know nothing of recipes or generators.

pub(crate) mod census;
pub mod npy;
#[cfg(feature = "png")]
pub mod png;
pub(crate) mod random;
pub(crate) mod rounding;
pub(crate) mod suggest;
