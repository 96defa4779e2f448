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

/// A great river's slope hardly depends on the uplift under it, so it cuts gorges through ranges
/// and builds up plains. This is the uplift whose slope it tends to, and the catchment at which it
/// is halfway there.
const GRADED: (f64, f64) = (0.085, 50.0);

/// The law of erosion on one grid.
pub(super) struct StreamPower {
    /// Eight to each doubling of the catchment.
    classes: Vec<Class>,
}

/// How streams of one size erode.
#[derive(Clone, Copy)]
struct Class {
    /// The balanced fall to the next cell is `fall + uplift · fall_by_uplift`.
    fall: f32,
    fall_by_uplift: f32,
    /// How far one step goes toward it.
    progress: f32,
}

impl StreamPower {
    /// A step that lasts `duration`: at 1, a ridge goes halfway to balance.
    pub fn new(concavity: f64, cells: usize, duration: f64) -> Self {
        Self::with_grading(concavity, cells, duration, 0.92)
    }

    /// A step that erodes nothing, and only fills what would hold water back.
    pub fn filling(concavity: f64, cells: usize) -> Self {
        Self::with_grading(concavity, cells, 0.0, 0.0)
    }

    fn with_grading(concavity: f64, cells: usize, duration: f64, grading: f64) -> Self {
        let cell_area = (BASE_SIDE * BASE_SIDE) as f64 / cells as f64;
        let class = |class: u32| {
            let cells = f64::from(f32::from_bits((class << 20) + 1f32.to_bits()));
            let area = (cells + 1.0) * cell_area + HILLSIDE;
            let fall = cell_area.sqrt() * libm::pow(area, -concavity);
            let graded = grading * area / (area + GRADED.1);
            let power = duration * cells.sqrt();
            Class {
                fall: (fall * graded * GRADED.0) as f32,
                fall_by_uplift: (fall * (1.0 - graded)) as f32,
                progress: (power / (1.0 + power)) as f32,
            }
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
        is_level: impl Fn(usize) -> bool + Sync,
    ) {
        let (uplift, catchment) = (uplift.tiles(), catchment.tiles());
        drainage.climb(height, |link, own, below| {
            let class = (catchment[link.cell].to_bits() - 1f32.to_bits()) >> 20;
            let Class { fall, fall_by_uplift, progress } = self.classes[class as usize];
            let length = [1.0, std::f32::consts::SQRT_2][usize::from(link.diagonal)];
            let fall = (fall + uplift[link.cell] * fall_by_uplift) * length;
            let below = if link.leaves_map() { 0.0 } else { below };
            let eroded = field::mix(own, below + fall, progress);
            let least = below + fall * FLOODPLAIN;
            let eroded = if eroded > least { eroded } else { least };
            if is_level(link.cell) { below } else { eroded }
        });
    }
}

/// How many cells drain through each one, written over `scratch`.
pub(super) fn catchments(drainage: &Drainage, mut scratch: Field) -> Field {
    field::update_rows(&mut scratch, |_, row| row.fill(1.0));
    drainage.accumulate(&mut scratch);
    scratch
}
