//! Stopping `sov` at an exact point, so that a race comes out the same way every time.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::{fs, io, ptr};

/// A program whose main thread is stopped at a system call.
pub struct Paused(Child);

fn trace(request: u32, pid: u32, signal: i32) -> libc::c_long {
    // SAFETY: none of the requests that are made here reads or writes memory.
    unsafe { libc::ptrace(request as _, pid, ptr::null_mut::<u8>(), signal as libc::c_long) }
}

impl Paused {
    /// Runs `command` from one system call to the next, until `is_there`.
    #[track_caller]
    pub fn at(mut command: Command, mut is_there: impl FnMut(&Self) -> bool) -> Self {
        let ask_to_be_traced = || match trace(libc::PTRACE_TRACEME as _, 0, 0) {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        };
        // SAFETY: the closure makes one system call.
        unsafe { command.pre_exec(ask_to_be_traced) };
        let paused = Self(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        loop {
            let mut status = 0;
            // SAFETY: `status` outlives the call.
            unsafe { libc::waitpid(paused.0.id() as i32, &mut status, 0) };
            assert!(libc::WIFSTOPPED(status), "{command:?} ended before that point");
            if is_there(&paused) {
                return paused;
            }
            let signal = Some(libc::WSTOPSIG(status)).filter(|&signal| signal != libc::SIGTRAP);
            trace(libc::PTRACE_SYSCALL as _, paused.0.id(), signal.unwrap_or(0));
        }
    }

    /// The files that it has mapped, one a line. One that was replaced ends in `(deleted)`.
    pub fn maps(&self) -> String {
        fs::read_to_string(format!("/proc/{}/maps", self.0.id())).unwrap()
    }

    pub fn has_open(&self, file: &Path) -> bool {
        let open = fs::read_dir(format!("/proc/{}/fd", self.0.id())).unwrap();
        let file = file.canonicalize().unwrap();
        open.flatten().any(|link| link.path().read_link().is_ok_and(|target| target == file))
    }

    pub fn signal(self, signal: i32) -> Self {
        // SAFETY: the process is our child, and has not been waited for.
        assert_eq!(unsafe { libc::kill(self.0.id() as i32, signal) }, 0);
        self
    }

    /// Lets it run to its end.
    pub fn resume(self) -> Output {
        trace(libc::PTRACE_DETACH as _, self.0.id(), 0);
        self.0.wait_with_output().unwrap()
    }
}
