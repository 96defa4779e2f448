//! Fallible allocation of layer-sized buffers.

use std::cell::Cell;
use std::io::{self, IoSlice, Write};

use bytemuck::Pod;

use crate::{Error, Result};

thread_local!(static IS_TRYING: Cell<bool> = const { Cell::new(false) });

/// Whether this thread is in an allocation whose failure becomes an [`Error`]. A program's own
/// allocator can ask, so as to report every other failure itself.
pub fn failure_is_handled() -> bool {
    IS_TRYING.get()
}

fn trying<T>(allocate: impl FnOnce() -> T) -> T {
    IS_TRYING.set(true);
    let outcome = allocate();
    IS_TRYING.set(false);
    outcome
}

/// `count` zeroed values, or an error that says how much memory they needed.
pub fn zeroed<T: Pod>(count: usize) -> Result<Vec<T>> {
    zeroed_for(count, false)
}

/// As [`zeroed`], for a buffer that `is_sparse` if little of it will be written.
pub(crate) fn zeroed_for<T: Pod>(count: usize, is_sparse: bool) -> Result<Vec<T>> {
    let needed = (count as u64).saturating_mul(size_of::<T>() as u64);
    let values = trying(|| bytemuck::try_zeroed_vec::<T>(count));
    let mut values = values.map_err(|()| Error::OutOfMemory { needed })?;
    choose_pages(bytemuck::cast_slice_mut(&mut values), is_sparse);
    Ok(values)
}

/// A copy of `values`, allocated as [`zeroed`] does.
pub fn copied<T: Pod>(values: &[T]) -> Result<Vec<T>> {
    let mut copy = zeroed(values.len())?;
    copy.copy_from_slice(values);
    Ok(copy)
}

/// `a == b`, which on WebAssembly would compare a byte at a time.
pub(crate) fn same(a: &[u8], b: &[u8]) -> bool {
    const BLOCK: usize = 4096;
    if !cfg!(target_family = "wasm") {
        return a == b;
    }
    let changed_bits =
        |(a, b): (&[u8], &[u8])| a.iter().zip(b).fold(0, |sum, (a, b)| sum | (a ^ b));
    a.len() == b.len() && a.chunks(BLOCK).zip(b.chunks(BLOCK)).all(|pair| changed_bits(pair) == 0)
}

/// All that `write` writes, or an error that says how much memory it needed.
pub fn collect(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Vec<u8>> {
    struct Growing {
        bytes: Vec<u8>,
        refused: Option<u64>,
    }

    impl Write for Growing {
        fn write(&mut self, more: &[u8]) -> io::Result<usize> {
            self.write_vectored(&[IoSlice::new(more)])
        }

        fn write_vectored(&mut self, parts: &[IoSlice<'_>]) -> io::Result<usize> {
            let more: u64 = parts.iter().map(|part| part.len() as u64).sum();
            if trying(|| self.bytes.try_reserve(usize::try_from(more).unwrap_or(usize::MAX)))
                .is_err()
            {
                self.refused = Some(self.bytes.len() as u64 + more);
                return Err(io::ErrorKind::OutOfMemory.into());
            }
            self.bytes.write_vectored(parts)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut out = Growing { bytes: Vec::new(), refused: None };
    let written = write(&mut out);
    out.refused.map_or(written, |needed| Err(Error::OutOfMemory { needed }))?;
    Ok(out.bytes)
}

/// Asks for huge pages, since faulting a layer in 4 KB at a time costs as much as computing it. In
/// a sparse buffer, clearing them would cost more.
#[cfg(target_os = "linux")]
fn choose_pages(bytes: &mut [u8], is_sparse: bool) {
    const HUGE_PAGE: usize = 2 << 20;
    const LARGEST_SMALL_PAGE: usize = 64 << 10;
    let skip = bytes.as_ptr().align_offset(LARGEST_SMALL_PAGE);
    let length = bytes.len().saturating_sub(skip) / LARGEST_SMALL_PAGE * LARGEST_SMALL_PAGE;
    let advice = if is_sparse { libc::MADV_NOHUGEPAGE } else { libc::MADV_HUGEPAGE };
    if length >= HUGE_PAGE {
        // SAFETY: the range lies inside `bytes`, and this advice never changes memory's contents.
        unsafe { libc::madvise(bytes[skip..].as_mut_ptr().cast(), length, advice) };
    }
}

#[cfg(not(target_os = "linux"))]
fn choose_pages(_: &mut [u8], _: bool) {}
