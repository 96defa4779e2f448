//! Results on stdout, all else on stderr. Text from files must pass through [`plain`] first.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::print::escape::{plain, plain_json};
use crate::print::remedies::flags_behind;

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const STRONG: Style = Style::new().bold();

/// `text` in a style, which is dropped off a terminal and under `NO_COLOR`.
pub fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub struct Console {
    pub quiet: bool,
    pub json: bool,
    results: Mutex<Results>,
    /// Set once a file is being written to stdout, which then has no room for a summary.
    stdout_is_taken: AtomicBool,
}

/// Printing stops at the first failure, so that a closed pipe does not change the exit code.
struct Results {
    out: BufWriter<AutoStream<Stdout>>,
    outcome: io::Result<()>,
}

impl Console {
    pub fn new(quiet: bool, json: bool) -> Self {
        let results =
            Results { out: BufWriter::new(AutoStream::auto(io::stdout())), outcome: Ok(()) };
        Self { quiet, json, results: Mutex::new(results), stdout_is_taken: AtomicBool::new(false) }
    }

    fn results(&self) -> MutexGuard<'_, Results> {
        self.results.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        let results = &mut *self.results();
        if results.outcome.is_ok() {
            results.outcome = write(&mut results.out);
        }
    }

    /// Prints a line of the result.
    pub fn line(&self, text: impl Display) {
        if self.stdout_is_taken.load(Ordering::Relaxed) {
            return self.aside(text);
        }
        self.write(|out| writeln!(out, "{text}"));
    }

    /// As [`line`](Self::line), for a long text with no styles, which is not searched for any.
    pub fn unstyled(&self, text: &str) {
        if self.stdout_is_taken.load(Ordering::Relaxed) {
            return self.aside(text);
        }
        self.write(|out| out.flush().and_then(|()| writeln!(io::stdout(), "{text}")));
    }

    /// Prints a line that sums up a job whose real result is a file.
    pub fn summary(&self, text: impl Display) {
        if !self.quiet {
            self.line(text);
        }
    }

    /// Prints a value as one line of JSON.
    pub fn json(&self, value: &impl Serialize) -> anyhow::Result<()> {
        self.line(plain_json(sov_savefmt::json::stringify(value)?));
        Ok(())
    }

    /// Shows what was printed so far, and says whether anybody is still reading.
    pub fn flush(&self) -> bool {
        self.write(|out| out.flush());
        self.results().outcome.is_ok()
    }

    /// Leaves stdout to the bytes of a file. Lines go to stderr from now on.
    pub fn give_up_stdout(&self) {
        self.flush();
        self.stdout_is_taken.store(true, Ordering::Relaxed);
    }

    pub fn note(&self, text: impl Display) {
        if !self.quiet {
            self.aside(plain(text));
        }
    }

    pub fn warn(&self, text: impl Display) {
        self.aside(format_args!("{}: {}", styled(DOUBTFUL, "warning"), plain(text)));
    }

    pub fn error(&self, error: &anyhow::Error) {
        let lines: Vec<String> =
            format!("{error:#}{}", flags_behind(error)).lines().map(plain).collect();
        self.aside(format_args!("{}: {}", styled(BAD, "error"), lines.join("\n     | ")));
    }

    fn aside(&self, text: impl Display) {
        self.flush();
        // There is nowhere left to report a broken stderr.
        let _ = writeln!(anstream::stderr(), "{text}");
    }

    /// A bar of `steps` steps, drawn only on a terminal. `counters` is the rest of its template.
    pub fn progress(&self, steps: u64, counters: &str) -> ProgressBar {
        if self.quiet {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template(&format!("{{bar:30}} {counters}"));
        let style = style.expect("templates are written in the source");
        ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear)
    }

    /// Fails if the result could not be printed, unless its reader merely left.
    pub fn finish(&self) -> anyhow::Result<()> {
        self.flush();
        match std::mem::replace(&mut self.results().outcome, Ok(())) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            outcome => outcome.context("cannot write to stdout"),
        }
    }
}

/// A length in bytes, as people read it: `812 B`, `68.1 MB`.
pub fn file_size(bytes: u64) -> String {
    match bytes as f64 {
        ..1e3 => format!("{bytes} B"),
        bytes @ ..1e6 => format!("{:.1} KB", bytes / 1e3),
        bytes @ ..1e9 => format!("{:.1} MB", bytes / 1e6),
        bytes => format!("{:.2} GB", bytes / 1e9),
    }
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
