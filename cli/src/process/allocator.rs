//! Running out of memory as an error, where Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

use sov_savefmt::{Error, files, memory};

#[global_allocator]
static ALLOCATOR: Reporting = Reporting;

struct Reporting;

// SAFETY: every call goes to the system's allocator as it came, and its result comes back as it is.
unsafe impl GlobalAlloc for Reporting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the same.
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.realloc(old, layout, size) }, size)
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(old, layout) }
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
