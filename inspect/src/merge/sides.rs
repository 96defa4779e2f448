//! The three versions of whatever is merged.

use serde::Serialize;
use sov_savefmt::keyed_enum;

keyed_enum! {
    /// One of the two sides that changed the base.
    pub enum Side {
        Ours = "ours",
        Theirs = "theirs",
    }
}

impl Side {
    /// The side that this is not.
    pub fn other(self) -> Self {
        if self == Self::Ours { Self::Theirs } else { Self::Ours }
    }
}

/// One thing as the base and each side have it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Versions<T> {
    /// As it was before either side changed it.
    pub base: T,
    /// As our side has it.
    pub ours: T,
    /// As their side has it.
    pub theirs: T,
}

impl<T> Versions<T> {
    pub(super) fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Versions<U> {
        let Self { base, ours, theirs } = self;
        Versions { base: convert(base), ours: convert(ours), theirs: convert(theirs) }
    }

    pub(super) fn as_ref(&self) -> Versions<&T> {
        Versions { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }

    pub(super) fn of(self, side: Side) -> T {
        if side == Side::Ours { self.ours } else { self.theirs }
    }

    /// The side whose version holds every change, unless the two changed it in different ways.
    pub(super) fn newest(&self, same: impl Fn(&T, &T) -> bool) -> Option<Side> {
        if same(&self.ours, &self.theirs) || same(&self.base, &self.theirs) {
            return Some(Side::Ours);
        }
        same(&self.base, &self.ours).then_some(Side::Theirs)
    }
}
