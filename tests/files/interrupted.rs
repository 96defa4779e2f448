//! Signals, and file systems that lack a feature.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;

use libc::{SIGHUP, SIGINT, SIGKILL, SIGTERM};

use super::paused::Paused;
use super::races::has_temporary_file;
use super::two_worlds;
use crate::support::{Scratch, start_with_signal};

fn files_of(scratch: &Scratch, folder: &str) -> Vec<(String, Vec<u8>)> {
    let names = scratch.names(folder).into_iter().filter(|name| name != "original");
    names.map(|name| (name.clone(), scratch.read(&format!("{folder}/{name}")))).collect()
}

/// Writes `a.sov` to `out` with `command`, then `b.sov` over it until one file has changed.
fn between_renames(scratch: &Scratch, command: &str) -> Paused {
    scratch.run(0, &format!("{command} a.sov -o out"));
    let old = files_of(scratch, "out");
    Paused::at(scratch.command(&format!("{command} b.sov -o out --force")), |_| {
        old.iter().any(|(name, bytes)| scratch.read(&format!("out/{name}")) != *bytes)
    })
}

#[test]
fn ctrl_c_between_the_renames_of_a_set_leaves_one_world() {
    for command in ["export --for lands", "unpack"] {
        let scratch = two_worlds();
        scratch.run(0, &format!("{command} b.sov -o new"));
        let status = between_renames(&scratch, command).signal(SIGINT).resume().status;
        assert_eq!(status.signal(), Some(SIGINT));
        assert!(files_of(&scratch, "out") == files_of(&scratch, "new"), "{command}");
    }
}

#[test]
fn a_kill_between_the_renames_of_a_set_leaves_a_folder_that_is_refused() {
    for (command, reader) in
        [("unpack", "pack out -o packed.sov"), ("export --for lands", "items resolve --lands out")]
    {
        let scratch = two_worlds();
        between_renames(&scratch, command).signal(SIGKILL).resume();
        scratch.refuses(reader, &["out", "unfinished"]);
        assert!(scratch.run(1, "validate .").stdout.contains("out: error: unfinished"));
        if command != "unpack" {
            assert!(scratch.run(1, "validate out/land_0_0.json").stdout.contains("unfinished"));
        }

        scratch.run(0, &format!("{command} b.sov -o out --force"));
        scratch.run(0, reader);
    }
}

#[test]
fn an_interrupted_command_cleans_up_and_dies_by_the_signal() {
    let scratch = Scratch::new();
    // Nobody reads this pipe, so the command cannot finish before the signal takes effect.
    assert!(Command::new("mkfifo").arg(scratch.path("pipe")).status().unwrap().success());
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        let command = scratch.command("generate --size 64x64 --preview pipe -o made/for/it.sov");
        let sov = Paused::at(command, |_| scratch.path("made/for").exists());
        assert_eq!(sov.signal(signal).resume().status.signal(), Some(signal));
        assert_eq!(scratch.names(""), ["pipe"]);
    }
}

#[test]
fn an_interrupted_edit_leaves_no_lock_and_no_temporary_file() {
    let scratch = two_worlds();
    let command = scratch.command("migrate a.sov --to 2 --in-place");
    let sov = Paused::at(command, |_| has_temporary_file(&scratch));
    assert_eq!(sov.signal(SIGTERM).resume().status.signal(), Some(SIGTERM));
    assert_eq!(scratch.names(""), ["a.sov", "b.sov"]);
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let scratch = Scratch::new();
    let mut command = scratch.command("search --seeds 0..3 --size 64x64 --sheet hits.png");
    start_with_signal(&mut command, SIGHUP, libc::SIG_IGN);
    let sov = Paused::at(command, |_| has_temporary_file(&scratch));
    assert!(sov.signal(SIGHUP).resume().status.success());
    assert_eq!(scratch.names(""), ["hits.png"]);
}

/// Makes the calls fail that a FAT or SMB volume lacks.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn without_links_or_exclusive_renames() -> std::io::Result<()> {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W, SECCOMP_RET_ERRNO};
    let step = |code: u32, jf, k| libc::sock_filter { code: code as u16, jt: 0, jf, k };
    let mut filter = [
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JEQ, 1, libc::SYS_renameat2 as u32),
        step(BPF_RET, 0, SECCOMP_RET_ERRNO | libc::EINVAL as u32),
        step(BPF_JMP | BPF_JEQ, 1, libc::SYS_linkat as u32),
        step(BPF_RET, 0, SECCOMP_RET_ERRNO | libc::EPERM as u32),
        step(BPF_RET, 0, libc::SECCOMP_RET_ALLOW),
    ];
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    // SAFETY: the program outlives the call, which copies it.
    let failed = unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0
            || libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &program) != 0
    };
    if failed { Err(std::io::Error::last_os_error()) } else { Ok(()) }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[test]
fn a_plain_file_system_takes_new_files_and_loses_no_old_ones() {
    let scratch = Scratch::new();
    let generate = |name: &str| {
        let mut command = scratch.command(&format!("generate --size 32x32 -o {name}"));
        // SAFETY: the function makes two system calls, and allocates nothing.
        unsafe { command.pre_exec(without_links_or_exclusive_renames) };
        Paused::at(command, |_| has_temporary_file(&scratch))
    };
    assert!(generate("a.sov").resume().status.success());
    scratch.run(0, "validate a.sov");

    let sov = generate("b.sov");
    scratch.write("b.sov", "theirs");
    assert_eq!(sov.resume().status.code(), Some(2));
    assert!(scratch.read("b.sov") == b"theirs" && scratch.names("") == ["a.sov", "b.sov"]);
}
