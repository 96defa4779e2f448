//! A memory map that survives its file being cut short.
//!
//! On Unix, touching a page that the file no longer has raises SIGBUS. The handler here puts zeros
//! in its place and sets a flag, which the file's [`Watch`] turns into an error. Windows lets
//! nobody cut a mapped file.

use std::fs::File;
use std::ops::Deref;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use memmap2::Mmap;

use crate::support::watch::Watch;

/// The addresses of one map. A signal handler may not lock or allocate, so these are a fixed table.
struct Slot {
    /// 0 while the slot is free.
    start: AtomicUsize,
    end: AtomicUsize,
    has_faulted: AtomicBool,
}

/// Each map keeps a file open, and macOS allows a process 256 of those.
static SLOTS: [Slot; 64] = [const {
    Slot {
        start: AtomicUsize::new(0),
        end: AtomicUsize::new(0),
        has_faulted: AtomicBool::new(false),
    }
}; 64];

pub(super) struct Map {
    bytes: Mmap,
    slot: &'static Slot,
    watch: Watch,
}

impl Map {
    /// `None` if the file cannot be mapped, or too many are, so that it has to be read.
    pub fn new(file: &File, watch: &Watch) -> Option<Self> {
        #[cfg(unix)]
        bus_error::handle().then_some(())?;
        // SAFETY: the bytes change only if another program writes the file in place. The watch
        // then fails, and whatever was made of them is thrown away.
        let (bytes, file) = (unsafe { Mmap::map(file) }.ok()?, file.try_clone().ok()?);
        let start = bytes.as_ptr().addr();
        let slot =
            SLOTS.iter().find(|it| it.start.compare_exchange(0, start, SeqCst, SeqCst).is_ok())?;
        slot.has_faulted.store(false, SeqCst);
        slot.end.store(start + bytes.len(), SeqCst);
        watch.follow(file, Some(&slot.has_faulted));
        Some(Self { bytes, slot, watch: watch.clone() })
    }
}

impl Deref for Map {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Map {
    fn drop(&mut self) {
        self.watch.close();
        self.slot.end.store(0, SeqCst);
        self.slot.start.store(0, SeqCst);
    }
}

#[cfg(unix)]
mod bus_error {
    use std::ffi::{c_int, c_void};
    use std::sync::OnceLock;
    use std::{mem, ptr};

    use libc::{SIGBUS, sigaction, siginfo_t};

    use super::{SLOTS, SeqCst, Slot};

    /// What the program did with the signal before, or `None` if the handler could not be set.
    static PREVIOUS: OnceLock<Option<sigaction>> = OnceLock::new();

    /// Installs the handler once, and says whether it is there.
    pub fn handle() -> bool {
        // SAFETY: zeros are a valid `sigaction`, and the handler does only what a handler may.
        let install = || unsafe {
            let (mut action, mut previous): (sigaction, sigaction) = mem::zeroed();
            action.sa_sigaction = on_signal as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            (sigaction(SIGBUS, &action, &mut previous) == 0).then_some(previous)
        };
        PREVIOUS.get_or_init(install).is_some()
    }

    type Handler = extern "C" fn(c_int, *mut siginfo_t, *mut c_void);

    extern "C" fn on_signal(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
        // SAFETY: the system passes a valid `info` to a handler with SA_SIGINFO.
        let address = unsafe { (*info).si_addr() }.addr();
        if SLOTS.iter().any(|slot| zero_if_at(slot, address)) {
            return;
        }
        // The fault is not ours, and goes where it would have gone.
        let Some(Some(previous)) = PREVIOUS.get() else { return };
        // SAFETY: the system gave this action, and its flags say what kind of function it holds.
        unsafe {
            match previous.sa_sigaction {
                libc::SIG_DFL | libc::SIG_IGN => _ = sigaction(SIGBUS, previous, ptr::null_mut()),
                handler if previous.sa_flags & libc::SA_SIGINFO != 0 => {
                    mem::transmute::<usize, Handler>(handler)(signal, info, context);
                }
                handler => mem::transmute::<usize, extern "C" fn(c_int)>(handler)(signal),
            }
        }
    }

    fn zero_if_at(slot: &Slot, address: usize) -> bool {
        let (start, end) = (slot.start.load(SeqCst), slot.end.load(SeqCst));
        if !(start..end).contains(&address) || slot.start.load(SeqCst) != start {
            return false;
        }
        slot.has_faulted.store(true, SeqCst);
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED;
        // SAFETY: the range is one of our maps, which the faulting thread still borrows.
        let zeros = unsafe { libc::mmap(start as _, end - start, libc::PROT_READ, flags, -1, 0) };
        zeros != libc::MAP_FAILED
    }
}
