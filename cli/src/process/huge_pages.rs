//! Large blocks of memory in whole huge pages.
//!
//! The system's allocator starts a block anywhere, so about 2 MB at its two ends must be faulted in
//! 4 KB at a time. That costs a tenth of the time of generating or decoding a world.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;

const HUGE_PAGE: usize = 2 << 20;
const SMALL_PAGE: usize = 4096;
/// From this size on, clearing a whole huge page is quicker than faulting in the small ones.
const LARGE: usize = 900_000;

/// Maps each large block by itself, and leaves the others to the system's allocator.
pub struct HugePages;

/// How long the mapping for a block is, if it is a large one.
fn mapped_length(size: usize, align: usize) -> Option<usize> {
    (size >= LARGE && align <= SMALL_PAGE).then(|| size.next_multiple_of(HUGE_PAGE))
}

fn or_null(mapping: *mut libc::c_void) -> *mut u8 {
    if mapping == libc::MAP_FAILED { null_mut() } else { mapping.cast() }
}

/// Zeroed memory. Since Linux 6.7, a mapping of whole huge pages also starts at one.
fn map(length: usize) -> *mut u8 {
    let (access, kind) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: the system chooses an unused address, and the advice never changes memory's contents.
    unsafe {
        let block = or_null(libc::mmap(null_mut(), length, access, kind, -1, 0));
        if !block.is_null() {
            libc::madvise(block.cast(), length, libc::MADV_HUGEPAGE);
        }
        block
    }
}

// SAFETY: a block's layout alone says whether it is a mapping or the system's, so each goes back to
// where it came from. A mapping starts at a page, which is aligned enough, and covers its block.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the same.
        let small = || unsafe { System.alloc(layout) };
        mapped_length(layout.size(), layout.align()).map_or_else(small, map)
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        let small = || unsafe { System.alloc_zeroed(layout) };
        mapped_length(layout.size(), layout.align()).map_or_else(small, map)
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises that `old` has this layout, and that the new size suits it.
        unsafe {
            let moved = match [layout.size(), size].map(|it| mapped_length(it, layout.align())) {
                [None, None] => return System.realloc(old, layout, size),
                [Some(from), Some(to)] => {
                    or_null(libc::mremap(old.cast(), from, to, libc::MREMAP_MAYMOVE))
                }
                _ => null_mut(),
            };
            if !moved.is_null() {
                return moved;
            }
            // The system also refuses to grow a mapping whose parts were given different advice.
            let new = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !new.is_null() {
                new.copy_from_nonoverlapping(old, size.min(layout.size()));
                self.dealloc(old, layout);
            }
            new
        }
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        // SAFETY: the caller promises that `old` has this layout.
        unsafe {
            match mapped_length(layout.size(), layout.align()) {
                Some(length) => _ = libc::munmap(old.cast(), length),
                None => System.dealloc(old, layout),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_keeps_its_bytes_as_it_grows_and_shrinks_across_the_limit() {
        let sizes = [100, LARGE - 1, LARGE, HUGE_PAGE, HUGE_PAGE + 1, 9 * HUGE_PAGE, LARGE, 50];
        let pattern = |length| Vec::from_iter((0..length).map(|at: usize| (at % 251) as u8));
        let mut block = Vec::<u8>::new();
        for size in sizes {
            block.truncate(size);
            block.shrink_to_fit();
            block.reserve_exact(size - block.len());
            assert!(block == pattern(block.len()), "{size}");
            block.extend_from_slice(&pattern(size)[block.len()..]);
            assert!(vec![0_u8; size].iter().all(|&byte| byte == 0), "{size}");
        }
    }
}
