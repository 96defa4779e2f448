//! Ending cleanly on Ctrl-C.

use std::sync::OnceLock;

use anyhow::Context;

/// The shell's code for a program that SIGINT ended.
const INTERRUPTED: i32 = 130;

static LAST_WORDS: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

pub fn install() -> anyhow::Result<()> {
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code. A write past the file size limit then fails as on a
    // full disk, where the signal would have killed the program and left its temporary file.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN)
    };
    ctrlc::set_handler(|| {
        sov_savefmt::files::abandon_writes(|| {
            if let Some(say) = LAST_WORDS.get() {
                say();
            }
            std::process::exit(INTERRUPTED)
        })
    })
    .context("cannot watch for Ctrl-C")
}

/// Runs `say` if the command is interrupted, just before the program ends.
pub fn on_interrupt(say: impl Fn() + Send + Sync + 'static) {
    LAST_WORDS.get_or_init(|| Box::new(say));
}
