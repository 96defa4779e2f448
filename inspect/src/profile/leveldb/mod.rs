//! LevelDB, read without its library, which would lock a store and rewrite it as it opened.
//!
//! Every log and table is scanned from end to end, so a store needs no manifest to be read. That
//! only tells which files are missing, and which are left over.

mod history;
pub(super) mod log;
mod manifest;
pub(super) mod table;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use sov_savefmt::{Code, Finding, memory};

pub(super) use self::history::History;
use self::manifest::Manifest;
use super::StoreFinding;
use crate::support::wording::counted;

/// What a file gives.
pub(super) enum Piece<'p> {
    /// A write that its checksum vouches for. A deletion has no value.
    Entry { key: &'p [u8], value: Option<&'p [u8]>, sequence: u64 },
    /// Bytes that are cut short or fail their checksum, among which a value may survive.
    Debris(&'p [u8]),
}

/// What a file is, by its name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FileName {
    Log(u64),
    Table(u64),
}

impl FileName {
    fn of(path: &Path) -> Option<Self> {
        let number = path.file_stem()?.to_str()?.parse().ok()?;
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "log" => Some(Self::Log(number)),
            "ldb" | "sst" => Some(Self::Table(number)),
            _ => None,
        }
    }
}

/// What a folder holds, in order of names. It is empty if the folder cannot be read.
pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
    paths.sort();
    paths
}

/// Whether a folder has the files of a store, whatever it is called.
pub(super) fn is_store(folder: &Path) -> bool {
    // LevelDB pads its numbers to six digits, unlike most programs that write logs.
    let is_padded = |path: &Path| path.file_stem().is_some_and(|stem| stem.len() == 6);
    children(folder).iter().any(|path| FileName::of(path).is_some() && is_padded(path))
}

/// Visits all that a store holds, and says what it has lost. `visit` is also told whether a piece is
/// from a leftover file, which the browser no longer reads.
pub(super) fn scan(folder: &Path, mut visit: impl FnMut(Piece, bool)) -> Vec<StoreFinding> {
    let named = |path: PathBuf| Some((FileName::of(&path).filter(|_| path.is_file())?, path));
    let files = Vec::from_iter(children(folder).into_iter().filter_map(named));
    let names = files.iter().map(|(name, _)| *name).collect();
    let (manifest, mut losses) = match Manifest::read(folder) {
        Ok(manifest) => {
            let missing = manifest.missing(folder, &names);
            (missing.is_empty().then_some(manifest), missing)
        }
        Err(loss) => (None, vec![loss]),
    };
    for (name, path) in files {
        let is_leftover = manifest.as_ref().is_some_and(|manifest| !manifest.uses(name));
        let mut visit = |piece: Piece| visit(piece, is_leftover);
        let finding = match (read(&path), name) {
            (Ok(bytes), FileName::Log(_)) => lost(&log::read(&bytes, &mut visit), bytes.len()),
            (Ok(bytes), FileName::Table(_)) => lost(&table::read(&bytes, &mut visit), bytes.len()),
            (Err(error), _) => Some(damaged(format!("cannot be read: {error}"))),
        };
        losses
            .extend(finding.filter(|_| !is_leftover).map(|finding| StoreFinding { path, finding }));
    }
    losses
}

/// A log may grow as it is read, which a save's reader would refuse.
fn read(path: &Path) -> sov_savefmt::Result<Vec<u8>> {
    if !fs::metadata(path)?.is_file() {
        return Err(sov_savefmt::Error::unsuitable("it is not a file"));
    }
    memory::collect(|out| Ok(std::io::copy(&mut fs::File::open(path)?, out).map(drop)?))
}

fn damaged(message: impl Into<String>) -> Finding {
    Finding::new(Code::StoreDamaged, message)
}

fn lost(parts: &[Range<usize>], file_length: usize) -> Option<Finding> {
    let (first, last) = (parts.first()?, parts.last()?);
    let bytes = counted(parts.iter().map(Range::len).sum::<usize>(), "byte");
    let what = match first.end == file_length {
        true => format!("the file is cut short or damaged in its last {bytes}"),
        false => format!("the file is damaged in {bytes}"),
    };
    let message = format!("{what}, so whatever was saved or deleted there may be lost");
    Some(damaged(message).at_bytes(first.start..last.end))
}

/// Whether `stored` is LevelDB's masked form of `crc`.
fn is_checksum(stored: u64, crc: u32) -> bool {
    match cfg!(fuzzing) {
        // A fuzzer could get past no real checksum.
        true => stored & 0xF != 0,
        false => stored == u64::from(crc.rotate_right(15).wrapping_add(0xA282_EAD8)),
    }
}
