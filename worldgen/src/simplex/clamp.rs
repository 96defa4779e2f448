//! Clamping vectors at zero in one instruction.
//!
//! WebAssembly's plain `min` and `max` take eight, to pass NaN on. It has quick ones too, but the
//! compiler spoils them if it can see that an operand is zero. So that zero is hidden from it.

use fearless_simd::prelude::*;

/// A zero to clamp at. Make it outside the loop that uses it.
#[derive(Clone, Copy)]
pub(super) struct Zero {
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    bits: std::arch::wasm32::v128,
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
impl Zero {
    #[inline(always)]
    pub fn new() -> Self {
        Self {}
    }

    #[inline(always)]
    pub fn min<S: Simd>(self, values: S::f64s) -> S::f64s {
        values.min(0.0)
    }

    #[inline(always)]
    pub fn max<S: Simd>(self, values: S::f64s) -> S::f64s {
        values.max(0.0)
    }

    #[inline(always)]
    pub fn max_f32<S: Simd>(self, values: S::f32s) -> S::f32s {
        values.max(0.0)
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm {
    use std::arch::wasm32::{f32x4_pmax, f64x2_pmax, f64x2_pmin, u64x2_splat, v128};

    use bytemuck::{Pod, cast_slice, cast_slice_mut};

    use super::*;

    impl Zero {
        #[inline(always)]
        pub fn new() -> Self {
            Self { bits: std::hint::black_box(u64x2_splat(0)) }
        }

        #[inline(always)]
        pub fn min<S: Simd>(self, mut values: S::f64s) -> S::f64s {
            apply(values.as_mut_slice(), |values| f64x2_pmin(values, self.bits));
            values
        }

        #[inline(always)]
        pub fn max<S: Simd>(self, mut values: S::f64s) -> S::f64s {
            apply(values.as_mut_slice(), |values| f64x2_pmax(values, self.bits));
            values
        }

        #[inline(always)]
        pub fn max_f32<S: Simd>(self, mut values: S::f32s) -> S::f32s {
            apply(values.as_mut_slice(), |values| f32x4_pmax(values, self.bits));
            values
        }
    }

    #[inline(always)]
    fn apply<T: Pod>(lanes: &mut [T], instruction: impl Fn(v128) -> v128) {
        let result = instruction(bytemuck::pod_read_unaligned(cast_slice(lanes)));
        cast_slice_mut(lanes).copy_from_slice(bytemuck::bytes_of(&result));
    }
}
