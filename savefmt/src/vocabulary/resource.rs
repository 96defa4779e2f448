//! The resources, with the game's ids and tints.

use crate::{Rgb, keyed_enum};

keyed_enum! {
    /// A value of the `resourceType` layer. The id is the position in this list.
    pub enum Resource {
        None = "none",
        Timber = "timber",
        Stone = "stone",
        Iron = "iron",
        Gold = "gold",
        Fertile = "fertile",
        Fish = "fish",
        Fur = "fur",
    }
}

impl Resource {
    /// The resource with this id.
    #[inline]
    pub fn from_id(id: u8) -> Option<Self> {
        Self::ALL.get(usize::from(id)).copied()
    }

    /// The game's tint; black for no resource.
    pub const fn color(self) -> Rgb {
        match self {
            Self::None => [0, 0, 0],
            Self::Timber => [34, 120, 50],
            Self::Stone => [140, 130, 120],
            Self::Iron => [160, 100, 80],
            Self::Gold => [212, 175, 55],
            Self::Fertile => [140, 180, 60],
            Self::Fish => [60, 140, 200],
            Self::Fur => [130, 90, 60],
        }
    }
}
