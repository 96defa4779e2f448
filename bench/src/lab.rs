//! Running commands in a scratch folder, and remembering what they cost.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::quantity::{Quantity, Source};

/// A slow command stops repeating once it has run three times and for this many seconds.
const PATIENCE: f64 = 3.0;
/// Where `make bench` leaves programs, from the repository's root.
const PROGRAMS: [&str; 5] = [
    "target/release",
    "target/release/examples",
    "target/bench/release",
    "target/bench-native/release",
    "target/first-release",
];

/// A file or folder that is made the first time that a command names it.
#[derive(Clone, Copy)]
pub struct Input {
    name: &'static str,
    maker: Maker,
}

#[derive(Clone, Copy)]
enum Maker {
    Command(&'static str),
    Code(fn(&mut Lab, &Path) -> Result<()>),
}

impl Input {
    pub const fn command(name: &'static str, command: &'static str) -> Self {
        Self { name, maker: Maker::Command(command) }
    }

    /// `make` is given the path to write.
    pub const fn code(name: &'static str, make: fn(&mut Lab, &Path) -> Result<()>) -> Self {
        Self { name, maker: Maker::Code(make) }
    }
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub peak_bytes: f64,
}

pub struct Lab {
    root: PathBuf,
    folder: PathBuf,
    unmade: Vec<Input>,
    runs: usize,
    medians: HashMap<&'static str, Cost>,
}

impl Lab {
    pub fn new(inputs: Vec<Input>, runs: usize) -> Result<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("no root")?.to_owned();
        // Not the temporary folder, which may be in memory and make syncing free.
        let folder = root.join("target/bench-scratch");
        remove(&folder)?;
        fs::create_dir_all(&folder)?;
        Ok(Self { root, folder, unmade: inputs, runs, medians: HashMap::new() })
    }

    /// In seconds or bytes.
    pub fn measure(&mut self, quantity: Quantity) -> Result<f64> {
        let value = match quantity.source {
            Source::Time(command) => self.median(command)?.seconds,
            Source::PeakMemory(command) => self.median(command)?.peak_bytes,
            Source::PrintedTime(command) => self.printed_seconds(command)?,
            Source::FileSize(name) => length_of(&self.input(name)?)? as f64,
            Source::OneByte => 1.0,
        };
        Ok(value * quantity.factor)
    }

    pub fn has_measured(&self, quantity: Quantity) -> bool {
        matches!(quantity.source, Source::Time(command) if self.medians.contains_key(command))
    }

    /// The path of an input, which is made if it has not been.
    pub fn input(&mut self, name: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        if let Some(index) = self.unmade.iter().position(|input| input.name == name) {
            match self.unmade.swap_remove(index).maker {
                Maker::Command(command) => self.run(command).map(drop)?,
                Maker::Code(make) => make(self, &path)?,
            }
        }
        Ok(path)
    }

    fn median(&mut self, command: &'static str) -> Result<Cost> {
        if let Some(&cost) = self.medians.get(command) {
            return Ok(cost);
        }
        let cost = self.repeat(command)?;
        self.medians.insert(command, cost);
        Ok(cost)
    }

    /// Runs a command several times, and gives the medians.
    pub fn repeat(&mut self, command: &str) -> Result<Cost> {
        self.alternate([command]).map(|[cost]| cost)
    }

    /// As [`repeat`](Self::repeat), taking commands in turn so that they meet the same noise.
    pub fn alternate<const N: usize>(&mut self, commands: [&str; N]) -> Result<[Cost; N]> {
        // This makes the inputs, and lets the disk finish with them and with the last command.
        for command in commands.into_iter().chain(["sync"]) {
            self.run(command)?;
        }
        let mut costs = [const { Vec::<Cost>::new() }; N];
        let spent = |costs: &[Cost]| costs.iter().map(|cost| cost.seconds).sum::<f64>();
        while costs[0].len() < self.runs && (costs[0].len() < 3 || spent(&costs[0]) < PATIENCE) {
            for (command, costs) in commands.iter().zip(&mut costs) {
                costs.push(self.run(command)?);
            }
        }
        Ok(costs.map(|costs| Cost {
            seconds: middle(costs.iter().map(|cost| cost.seconds).collect()),
            peak_bytes: middle(costs.iter().map(|cost| cost.peak_bytes).collect()),
        }))
    }

    /// Runs a command that times itself, and prints milliseconds as its last line.
    pub fn printed_seconds(&mut self, command: &str) -> Result<f64> {
        self.run(command)?;
        let printed = fs::read_to_string(self.folder.join("stdout"))?;
        let last_line = printed.lines().last().unwrap_or_default().trim();
        let seconds = last_line.parse().map(|milliseconds: f64| milliseconds / 1e3);
        seconds.with_context(|| format!("`{command}` printed {last_line:?}"))
    }

    /// Runs a command once. `{root}` stands for the repository, and `out` or `out.*` for what it
    /// writes, which is removed first. It must exit with 0, or with 1 if it starts with `!`. If it
    /// ends with `-o -`, its output is discarded, which leaves the disk out of its time.
    pub fn run(&mut self, line: &str) -> Result<Cost> {
        let mut command = self.prepare(line.trim_start_matches('!'))?;
        let started = Instant::now();
        let ended = command.spawn().with_context(|| format!("cannot start `{line}`"))?.wait4()?;
        let seconds = started.elapsed().as_secs_f64();
        let complaint = fs::read_to_string(self.folder.join("stderr"))?;
        let expected = i32::from(line.starts_with('!'));
        ensure!(ended.status.code() == Some(expected), "`{line}`: {}\n{complaint}", ended.status);
        Ok(Cost { seconds, peak_bytes: ended.rusage.maxrss as f64 })
    }

    fn prepare(&mut self, line: &str) -> Result<Command> {
        let words = shlex::split(line).with_context(|| format!("unbalanced quotes in `{line}`"))?;
        for word in &words {
            self.input(word.strip_prefix("if=").unwrap_or(word))?;
        }
        for entry in fs::read_dir(&self.folder)? {
            let path = entry?.path();
            if path.file_stem().is_some_and(|stem| stem == "out") {
                remove(&path)?;
            }
        }
        let program = format!("{}{}", words[0], std::env::consts::EXE_SUFFIX);
        let built = PROGRAMS.iter().map(|folder| self.root.join(folder).join(&program));
        let stdout = File::create(self.folder.join("stdout"))?;
        let mut command =
            Command::new(built.into_iter().find(|it| it.exists()).unwrap_or(program.into()));
        command
            .args(words[1..].iter().map(|it| it.replace("{root}", &self.root.to_string_lossy())))
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .stdout(if line.ends_with("-o -") { Stdio::null() } else { stdout.into() })
            .stderr(File::create(self.folder.join("stderr"))?);
        Ok(command)
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        // The next run clears whatever is left.
        let _ = remove(&self.folder);
    }
}

fn middle(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn remove(path: &Path) -> std::io::Result<()> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

/// The length of a file, or of all the files in a folder.
fn length_of(path: &Path) -> Result<u64> {
    match path.is_dir() {
        true => fs::read_dir(path)?.map(|entry| length_of(&entry?.path())).sum(),
        false => Ok(fs::metadata(path)?.len()),
    }
}
