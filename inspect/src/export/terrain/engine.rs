//! The files and sizes that the three terrain engines take.

use sov_savefmt::Size;

pub(super) const COLOR_MAP: &str = "color.png";

const UNITY_SIDES: [usize; 8] = [33, 65, 129, 257, 513, 1025, 2049, 4097];
const UNREAL_SIDES: [usize; 7] = [127, 253, 505, 1009, 2017, 4033, 8129];
/// The largest `r16_size` that Terrain3D's importer takes.
const GODOT_SIDE: usize = 16384;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::export) enum Engine {
    Unity,
    Unreal,
    Godot,
}

impl Engine {
    pub fn heightmap_name(self) -> &'static str {
        match self {
            Self::Unity => "heightmap.raw",
            Self::Unreal => "heightmap.png",
            Self::Godot => "heightmap.r16",
        }
    }

    /// The smallest heightmap that the engine takes with at least these samples, or else its largest.
    pub fn heightmap_size(self, least: Size) -> Size {
        let longest = least.width.max(least.height);
        let square = |sides: &[usize]| {
            let side = sides[sides.partition_point(|&side| side < longest).min(sides.len() - 1)];
            Size::new(side, side)
        };
        match self {
            Self::Unity => square(&UNITY_SIDES),
            Self::Unreal => square(&UNREAL_SIDES),
            Self::Godot => {
                let shrunk = |side: usize| (side * GODOT_SIDE).div_ceil(longest.max(GODOT_SIDE));
                Size::new(shrunk(least.width), shrunk(least.height))
            }
        }
    }

    /// The size of the weight and colour maps. Unity wants a power of two.
    pub fn texture_size(self, heightmap: Size) -> Size {
        match self {
            Self::Unity => Size::new(heightmap.width - 1, heightmap.height - 1),
            Self::Unreal | Self::Godot => heightmap,
        }
    }
}
