//! Fallible allocation of layer-sized buffers.

use bytemuck::Pod;

use crate::{Error, Result};

/// `count` zeroed values, or an error that says how much memory they needed.
pub fn zeroed<T: Pod>(count: usize) -> Result<Vec<T>> {
    let mut values = bytemuck::try_zeroed_vec::<T>(count)
        .map_err(|()| Error::OutOfMemory { needed: count as u64 * size_of::<T>() as u64 })?;
    prefer_huge_pages(bytemuck::cast_slice_mut(&mut values));
    Ok(values)
}

/// A copy of `values`, allocated as [`zeroed`] does.
pub fn copied<T: Pod>(values: &[T]) -> Result<Vec<T>> {
    let mut copy = zeroed(values.len())?;
    copy.copy_from_slice(values);
    Ok(copy)
}

/// Faulting a layer in 4 KB at a time costs as much as computing it.
#[cfg(target_os = "linux")]
fn prefer_huge_pages(bytes: &mut [u8]) {
    const HUGE_PAGE: usize = 2 << 20;
    let skip = bytes.as_ptr().align_offset(HUGE_PAGE);
    let length = bytes.len().saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies inside `bytes`, and this advice never changes memory's contents.
        unsafe { libc::madvise(bytes[skip..].as_mut_ptr().cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages(_: &mut [u8]) {}
