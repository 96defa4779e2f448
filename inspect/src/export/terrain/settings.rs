//! What to type into each importer, under its own labels.

use serde_json::{Value, json};
use sov_savefmt::{Point, Rect, Size};

use super::engine::{COLOR_MAP, Engine};
use super::layout::Layout;

/// The settings make a tile one metre wide, and elevation 1 this far above elevation 0.
const METRES_HIGH: f64 = 256.0;

impl Layout {
    /// The settings that all the terrains share. They put the sea at height 0.
    pub fn settings(&self, sea_level: f64) -> Value {
        let (file, samples) = (self.engine.heightmap_name(), self.samples);
        let (floor, [east, south]) = (-sea_level * METRES_HIGH, self.spacing());
        match self.engine {
            Engine::Unity => {
                let Size { width, height } = self.area(Point::default()).size;
                json!({
                    "file": file,
                    "Depth": "Bit 16",
                    "Resolution": samples.width,
                    "Byte Order": "Windows",
                    "Flip Vertically": false,
                    "Terrain Size": { "x": tidy(width), "y": METRES_HIGH, "z": tidy(height) },
                    "Control Texture Resolution": self.engine.texture_size(samples).width,
                    "Position Y": tidy(floor),
                })
            }
            Engine::Unreal => {
                let section = if samples.width > 4033 { 127 } else { 63 };
                let components = (samples.width - 1) / (2 * section);
                json!({
                    "file": file,
                    "Section Size": format!("{section}x{section} Quads"),
                    "Sections Per Component": "2x2 Sections",
                    "Number of Components": format!("{components}x{components}"),
                    "Overall Resolution": samples.to_string(),
                    // In centimetres. At a Z scale of 1 the samples span 512, centred on 0.
                    "Scale": {
                        "x": tidy(100.0 * east),
                        "y": tidy(100.0 * south),
                        "z": 100.0 * METRES_HIGH / 512.0,
                    },
                    "Location Z": tidy(100.0 * (floor + METRES_HIGH / 2.0)),
                })
            }
            Engine::Godot => json!({
                "region_size": self.godot_region(),
                "vertex_spacing": tidy(east.max(south)),
                "height_file_name": file,
                "color_file_name": COLOR_MAP,
                "import_scale": METRES_HIGH,
                "height_offset": tidy(floor),
                "r16_range": { "x": 0, "y": 1 },
                "r16_size": { "x": samples.width, "y": samples.height },
            }),
        }
    }

    /// The settings that put one terrain in its place among all others of the same map.
    pub fn position(&self, terrain: Point) -> Value {
        let Rect { origin: Point { x, y }, size: Size { width, height } } = self.area(terrain);
        match self.engine {
            // Its terrains grow northward from their south-west corners.
            Engine::Unity => json!({
                "Position X": tidy(x),
                "Position Z": tidy(self.map.height as f64 - y - height),
            }),
            // Its importer centres a landscape on the location.
            Engine::Unreal => json!({
                "Location X": tidy(100.0 * (x + width / 2.0)),
                "Location Y": tidy(100.0 * (y + height / 2.0)),
            }),
            Engine::Godot => {
                let [x, y] = [x, y].map(|at| at as i64 - self.godot_shift() as i64);
                json!({ "import_position": { "x": x, "y": y } })
            }
        }
    }
}

/// Rounds to four decimals, so that the number is short enough to type.
fn tidy(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}
