//! Running out of memory as an error, where Rust would abort.

#[cfg(not(target_os = "linux"))]
use std::alloc::System as Memory;
use std::alloc::{GlobalAlloc, Layout};
use std::io::Write;

use sov_savefmt::{Error, files, memory};

#[cfg(target_os = "linux")]
use super::huge_pages::HugePages as Memory;

#[global_allocator]
static ALLOCATOR: Reporting = Reporting;

struct Reporting;

// SAFETY: every call goes to one allocator as it came, and its result comes back as it is.
unsafe impl GlobalAlloc for Reporting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the same.
        checked(unsafe { Memory.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { Memory.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { Memory.realloc(old, layout, size) }, size)
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { Memory.dealloc(old, layout) }
    }
}

#[inline]
fn checked(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() && !memory::failure_is_handled() {
        give_up(size);
    }
    block
}

#[cold]
fn give_up(size: usize) {
    let _ = writeln!(std::io::stderr(), "error: {}", Error::OutOfMemory { needed: size as u64 });
    files::abandon_writes(|| std::process::exit(2));
}
