//! The conventions of the three terrain engines.

use serde_json::{Value, json};
use sov_savefmt::Size;

pub(super) const COLOR_MAP: &str = "color.png";

/// The suggested settings make a tile one metre wide, and elevation 1 this far above elevation 0.
const METRES_HIGH: f64 = 256.0;
const UNITY_SIDES: [usize; 8] = [33, 65, 129, 257, 513, 1025, 2049, 4097];
const UNREAL_SIDES: [usize; 7] = [127, 253, 505, 1009, 2017, 4033, 8129];
/// The largest `r16_size` that Terrain3D's importer takes.
const GODOT_SIDE: usize = 16384;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Engine {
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

    /// The smallest heightmap that the engine takes and that loses no tile, or else its largest.
    pub fn heightmap_size(self, tiles: Size) -> Size {
        let longest = tiles.width.max(tiles.height);
        let square = |sides: &[usize]| {
            let side = sides[sides.partition_point(|&side| side < longest).min(sides.len() - 1)];
            Size::new(side, side)
        };
        match self {
            Self::Unity => square(&UNITY_SIDES),
            Self::Unreal => square(&UNREAL_SIDES),
            Self::Godot => {
                let shrunk = |side: usize| (side * GODOT_SIDE).div_ceil(longest.max(GODOT_SIDE));
                Size::new(shrunk(tiles.width), shrunk(tiles.height))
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

    /// What to type into the importer, under its own labels, to get the sea at height 0.
    pub fn settings(self, tiles: Size, sea_level: f64) -> Value {
        let samples = self.heightmap_size(tiles);
        let [east, south] = [tiles.width, tiles.height].map(|side| (side - 1).max(1) as f64);
        let spacing = |metres: f64, samples: usize| metres / (samples - 1).max(1) as f64;
        let floor = -sea_level * METRES_HIGH;
        match self {
            Self::Unity => json!({
                "file": self.heightmap_name(),
                "Depth": "Bit 16",
                "Resolution": samples.width,
                "Byte Order": "Windows",
                "Flip Vertically": false,
                "Terrain Size": { "x": east, "y": METRES_HIGH, "z": south },
                "Position Y": tidy(floor),
                "Control Texture Resolution": self.texture_size(samples).width,
            }),
            Self::Unreal => {
                let section = if samples.width > 4033 { 127 } else { 63 };
                let components = (samples.width - 1) / (2 * section);
                json!({
                    "file": self.heightmap_name(),
                    "Section Size": format!("{section}x{section} Quads"),
                    "Sections Per Component": "2x2 Sections",
                    "Number of Components": format!("{components}x{components}"),
                    "Overall Resolution": samples.to_string(),
                    // In centimetres. At a Z scale of 1 the samples span 512, centred on 0.
                    "Scale": {
                        "x": tidy(100.0 * spacing(east, samples.width)),
                        "y": tidy(100.0 * spacing(south, samples.height)),
                        "z": 100.0 * METRES_HIGH / 512.0,
                    },
                    "Location Z": tidy(100.0 * (floor + METRES_HIGH / 2.0)),
                })
            }
            Self::Godot => json!({
                "height_file_name": self.heightmap_name(),
                "color_file_name": COLOR_MAP,
                "import_scale": METRES_HIGH,
                "height_offset": tidy(floor),
                "r16_range": { "x": 0, "y": 1 },
                "r16_size": { "x": samples.width, "y": samples.height },
                "vertex_spacing": tidy(spacing(east.max(south), samples.width.max(samples.height))),
            }),
        }
    }
}

/// Rounds to four decimals, so that the number is short enough to type.
fn tidy(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}
