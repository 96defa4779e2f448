//! Stream-power erosion, by Braun and Willett's implicit method.
//!
//! Where erosion balances uplift, a stream's slope is `uplift · area^-concavity`. One step moves
//! each cell part of the way to that profile: all the way on a great river, hardly at all on a ridge.

use super::drainage::Drainage;
use super::field::{self, Field};
use super::tectonics::BASE_SIDE;

/// The catchment, in cells of the tectonic grid, below which a slope no longer steepens.
const HILLSIDE: f64 = 0.02;
/// The gentlest slope that sediment leaves, as a share of the balanced one.
const FLOODPLAIN: f32 = 0.35;

/// The law of erosion on one grid.
pub(super) struct StreamPower {
    /// By catchment class: the balanced fall to the next cell, and how far one step goes toward it.
    classes: Vec<(f32, f32)>,
}

impl StreamPower {
    /// A step that lasts `duration`: at 1, a ridge goes halfway to balance.
    pub fn new(concavity: f64, cells: usize, duration: f64) -> Self {
        let cell_area = (BASE_SIDE * BASE_SIDE) as f64 / cells as f64;
        let hillside = 1.0 + HILLSIDE / cell_area;
        let class = |class: u32| {
            let area = f64::from(f32::from_bits((class << 20) + 1f32.to_bits()));
            let fall = cell_area.sqrt() * libm::pow((area + hillside) * cell_area, -concavity);
            let power = duration * area.sqrt();
            (fall as f32, (power / (1.0 + power)) as f32)
        };
        Self { classes: (0..256).map(class).collect() }
    }

    /// Erodes `height` by one step. A cell that `is_level` takes the height of its receiver.
    #[inline]
    pub fn erode(
        &self,
        height: &mut Field,
        uplift: &Field,
        drainage: &Drainage,
        catchment: &Field,
        is_level: impl Fn(usize) -> bool,
    ) {
        let (height, uplift, catchment) = (height.tiles_mut(), uplift.tiles(), catchment.tiles());
        for link in drainage.upstream() {
            // Eight classes to each doubling of the catchment.
            let class = (catchment[link.cell].to_bits() - 1f32.to_bits()) >> 20;
            let (fall, progress) = self.classes[class as usize];
            let length = [1.0, std::f32::consts::SQRT_2][usize::from(link.diagonal)];
            let fall = fall * uplift[link.cell] * length;
            let below = if link.leaves_map() { 0.0 } else { height[link.receiver] };
            let eroded = field::mix(height[link.cell], below + fall, progress);
            let least = below + fall * FLOODPLAIN;
            let eroded = if eroded > least { eroded } else { least };
            height[link.cell] = if is_level(link.cell) { below } else { eroded };
        }
    }
}

/// How many cells drain through each one, written over `scratch`.
pub(super) fn catchments(drainage: &Drainage, mut scratch: Field) -> Field {
    scratch.tiles_mut().fill(1.0);
    drainage.accumulate(&mut scratch);
    scratch
}
