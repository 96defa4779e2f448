//! Ending cleanly on Ctrl-C, and on a request to terminate or a hang-up.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::Context;
use sov_savefmt::files::{abandon_writes, hold_commits};

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static ON_INTERRUPT: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

pub fn install() -> anyhow::Result<()> {
    watch().context("cannot watch for Ctrl-C")
}

/// Runs `say` if the command is interrupted, just before the program ends.
pub fn on_interrupt(say: impl Fn() + Send + Sync + 'static) {
    ON_INTERRUPT.get_or_init(|| Box::new(say));
}

/// Keeps a command that finished just as it was interrupted from exiting as if it had not been.
pub fn wait_if_interrupted() {
    while IS_INTERRUPTED.load(Ordering::SeqCst) {
        std::thread::park();
    }
}

fn clean_up_and(exit: impl FnOnce()) {
    let _held = hold_commits();
    abandon_writes(|| {
        ON_INTERRUPT.get().inspect(|say| say());
        exit();
    });
}

/// The program dies by the signal, since only then does a shell stop the loop that it is in.
#[cfg(unix)]
fn watch() -> std::io::Result<()> {
    use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    // SAFETY: ignoring a signal runs no code. A write past the file size limit then fails as on a
    // full disk, where the signal would have killed the program and left its temporary file.
    unsafe { libc::signal(SIGXFSZ, SIG_IGN) };
    // SAFETY: zeros are a valid `sigaction`, and a null action only asks for the present one.
    let is_ignored = |signal| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == SIG_IGN
    };
    let heeded = Vec::from_iter(
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&it| !is_ignored(it)),
    );
    let mut signals = signal_hook::iterator::Signals::new(&heeded)?;
    for &signal in &heeded {
        signal_hook::flag::register(signal, Arc::clone(&IS_INTERRUPTED))?;
    }
    let die_by = |signal| {
        // SAFETY: the default action runs none of the program's code.
        unsafe {
            libc::signal(signal, SIG_DFL);
            libc::raise(signal);
        }
        // A container's first process cannot die by its own signal.
        std::process::exit(128 + signal)
    };
    let wait = move || signals.forever().for_each(|signal| clean_up_and(|| die_by(signal)));
    std::thread::Builder::new().spawn(wait).map(drop)
}

#[cfg(windows)]
fn watch() -> Result<(), ctrlc::Error> {
    /// The code that Windows gives a program that Ctrl-C ended, at which a batch file stops.
    const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
    ctrlc::set_handler(|| {
        IS_INTERRUPTED.store(true, Ordering::SeqCst);
        clean_up_and(|| std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed()));
    })
}
