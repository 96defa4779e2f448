//! Shapes as JSON, which `viewer/shapes.js` draws.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::{Paint, Shape};
use crate::features::Position;
use crate::support::wording::hex_color;

/// Positions are whole numbers of these parts of a pixel.
const PARTS: f32 = 16.0;

/// The lines that shapes refer to by number, so that one which is drawn often is written once.
/// Each is its first position and then its steps, as x, y, x, y.
#[derive(Default)]
pub(in crate::render) struct Paths(IndexSet<Vec<i32>>);

impl Paths {
    /// The JSON of some shapes, less any pictures.
    pub fn describe(&mut self, shapes: &[Shape]) -> Value {
        shapes.iter().filter_map(|shape| self.shape(shape)).collect()
    }

    pub fn into_json(self) -> Value {
        json!({ "parts": PARTS, "steps": Vec::from_iter(self.0) })
    }

    fn shape(&mut self, shape: &Shape) -> Option<Value> {
        Some(match shape {
            Shape::Fill { rings, paint } => {
                json!({ "kind": "fill", "paths": self.numbers(rings), "color": css(*paint) })
            }
            Shape::Stroke { lines, paint, width, dash } => json!({
                "kind": "stroke", "paths": self.numbers(lines), "color": css(*paint),
                "width": rounded(*width), "dash": dash.map(|it| it.map(rounded)),
            }),
            Shape::Text(text) => json!({
                "kind": "text", "text": text.text, "face": text.face, "size": rounded(text.size),
                "spacing": rounded(text.spacing), "color": css((text.color, 1.0)),
                "halo": text.halo.map(css), "haloWidth": rounded(text.halo_width()),
                "baseline": self.number(&text.baseline),
            }),
            Shape::Group { clip, shapes, .. } => json!({
                "kind": "group", "clip": clip.as_deref().map(|rings| self.numbers(rings)),
                "shapes": self.describe(shapes),
            }),
            Shape::Image(..) => return None,
        })
    }

    fn numbers(&mut self, lines: &[Vec<Position>]) -> Vec<usize> {
        lines.iter().map(|line| self.number(line)).collect()
    }

    fn number(&mut self, line: &[Position]) -> usize {
        let mut last = [0; 2];
        let steps = line.iter().flat_map(|at| {
            let next = [at.x, at.y].map(|it| (it * PARTS).round() as i32);
            let step = [next[0] - last[0], next[1] - last[1]];
            last = next;
            step
        });
        self.0.insert_full(steps.collect()).0
    }
}

fn css((color, opacity): Paint) -> String {
    format!("{}{:02x}", hex_color(color), (opacity * 255.0).round() as u8)
}

fn rounded(length: f32) -> f64 {
    (f64::from(length) * 100.0).round() / 100.0
}
