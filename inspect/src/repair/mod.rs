//! Mending a damaged save from what survives, a backup and the seed.
//!
//! ```
//! use sov_inspect::repair::{Options, repair};
//! use sov_savefmt::{Contents, FormatVersion, Meta, Size, memory};
//! use sov_worldgen::{Recipe, generate_save};
//!
//! let meta = Meta { id: "a".into(), name: "Isle".into(), seed: 7.into(), created_at: 0 };
//! let recipe = Recipe::classic(Size::new(40, 30));
//! let whole = generate_save(&meta, &recipe, FormatVersion::V1, &|_| ())?.encode(FormatVersion::V1)?;
//!
//! let cut = Contents::new(whole[..whole.len() / 2].to_vec())?;
//! let repaired = repair(&cut, &Options::default())?;
//! assert_eq!(memory::collect(|out| repaired.write(out))?, whole);
//! // Nothing can tell whether the ownership that was cut off had changed in play.
//! assert!(!repaired.account.is_lossless());
//! # Ok::<(), sov_savefmt::Error>(())
//! ```

mod account;
mod doubts;
mod fill;
mod guess;
mod header;
mod points;
mod replacement;
mod sources;

use std::io::Write;

use sov_savefmt::{
    Base, BaseName, Code, Contents, Error, Finding, FormatVersion, Reading, Remedy, Result, Save,
    Seed, memory,
};
use sov_worldgen::{Recipe, seed_base};

pub use self::account::{Account, Entry, Source};
use self::replacement::Replacement;
use self::sources::Sources;
use crate::damage::{Comparison, Diagnosis, Hints};
use crate::values::bad_values;

/// Where a repair may turn for what the file has lost.
#[derive(Clone, Copy, Default)]
pub struct Options<'o> {
    /// Another save of the same world. It may be older, and damaged too.
    pub backup: Option<&'o Contents>,
    /// Whether to take the backup's side wherever the save differs, with or without a sign of damage.
    pub from_backup: bool,
    /// Whether to put back the seed's terrain wherever the save's differs.
    pub from_seed: bool,
    /// The seed, for a header that has lost its own.
    pub seed: Option<&'o Seed>,
    /// The recipe, for a save that does not record its own.
    pub recipe: Option<&'o Recipe>,
}

/// A mended save, in the format of the damaged one.
pub struct Repaired<'a> {
    /// What was wrong, and where each part now comes from.
    pub account: Account,
    product: Product<'a>,
}

enum Product<'a> {
    Bytes(Vec<u8>),
    /// Version 1 is written straight from its layers.
    Save(Box<Save<'a>>),
}

impl Repaired<'_> {
    /// Writes the file.
    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        match &self.product {
            Product::Bytes(bytes) => Ok(out.write_all(bytes)?),
            Product::Save(save) => save.write(FormatVersion::V1, out),
        }
    }
}

/// Compares a save with its backup and its seed, and mends it. A healthy one comes back byte for byte.
///
/// It fails with [`Error::Refused`] if there is nothing to mend, and with [`Error::Unsuitable`] if a
/// source in `options` is of another world or a needed one is missing.
pub fn repair<'a>(contents: &'a Contents, options: &Options) -> Result<Repaired<'a>> {
    if options.from_backup && options.backup.is_none() {
        return Err(Error::Misuse("there is no backup to restore from".into()));
    }
    let backup = options.backup.map(sources::read_backup).transpose()?;
    let backup_size = backup.as_ref().and_then(|it| Some(it.remains.as_ref().ok()?.size()));
    let hints = Hints { size: backup_size.or(options.recipe.map(Recipe::size)), guide: None };
    let find_base = |reading: &Reading| base_of(reading, options.backup);
    let save = Diagnosis::read(contents, hints, find_base)?;

    let replacement =
        backup.as_ref().map(|it| Replacement::find(contents, &save, it)).transpose()?;
    let Some(Replacement { contents, findings, loss, end_was_lost }) = replacement.flatten() else {
        return mend(save, backup, options);
    };
    let mut save = Diagnosis::read(&contents, hints, find_base)?;
    save.file.findings.retain(|finding| finding.code != Code::TornWrite);
    save.remains.iter_mut().for_each(|remains| remains.header_end_is_lost = end_was_lost);
    let repaired = mend(save, backup, options)?;
    let product = Product::Bytes(memory::collect(|out| repaired.write(out))?);
    let mut account = repaired.account;
    account.entries[0] = Entry::new("header", Source::Backup, loss);
    account.findings.splice(0..0, findings);
    Ok(Repaired { account, product })
}

fn mend<'a>(
    save: Diagnosis<'a>,
    backup: Option<Diagnosis>,
    asked: &Options,
) -> Result<Repaired<'a>> {
    let (sources, aligned) = match save.remains {
        Ok(ref remains) => Sources::gather(&save, remains, backup, asked)?,
        Err(error) => return Err(hopeless([save.file.causes, save.file.findings].concat(), error)),
    };
    let unknown = Comparison::default();
    let found = sources.donors.first().map_or(&unknown, |best| &best.found);
    let save = aligned.unwrap_or(save).conclude(found);
    let findings = save.findings_with_values(None);
    let (file, mut remains) = (save.file, save.remains?);
    let (reading, doubts) =
        (Reading::new(&file.bytes), doubts::about_the_file(&file, &remains, found));

    let tiles = fill::layers(&mut remains, &file.guessed, &reading, &sources)?;
    let (header, mut entries) = header::mend(&remains, &file, &reading, &sources)?;
    let mut differences = doubts::about_the_header(&header, &remains, &sources, &mut entries);
    differences.extend(doubts::differences(&remains, &sources));
    entries.extend(tiles.into_iter().chain(doubts));

    let is_unchanged =
        entries.iter().all(|it| it.source == Source::Kept || it.part == doubts::TRAILING);
    let save = Save::new(header, remains.layers);
    let unmended = bad_values(&save).into_iter().chain(save.header.check_embedded(None));
    let unmended = unmended.filter(Finding::is_error).collect();
    let product = match (whole_length(&reading).filter(|_| is_unchanged), remains.base) {
        _ if remains.version == FormatVersion::V1 => Product::Save(Box::new(save)),
        // Another build may have encoded it in another way.
        (Some(length), _) => Product::Bytes(memory::copied(&file.bytes[..length])?),
        (_, Some(base)) if base.save().header.seed() == save.header.seed() => {
            Product::Bytes(save.encode_delta(base.save(), base.name())?)
        }
        _ => Product::Bytes(save.encode(remains.version)?),
    };
    let account = Account { findings, differences, notes: sources.notes, entries, unmended };
    Ok(Repaired { account, product })
}

/// The length of the save in a file whose only fault, if any, is bytes after it.
fn whole_length(reading: &Reading) -> Option<usize> {
    // Trailing bytes that version 2 carries in frames have no place in the file to cut at.
    let can_be_cut = |it: &Finding| it.code == Code::TrailingBytes && it.place.bytes.is_some();
    reading.survey().findings.iter().all(can_be_cut).then_some(reading.stated_length()? as usize)
}

/// The base of a delta. If that is another save, it has to be the `backup`.
fn base_of(reading: &Reading, backup: Option<&Contents>) -> Result<Option<Base>> {
    match (reading.summary().and_then(|summary| summary.base), backup) {
        (Some(name @ BaseName::Save { .. }), Some(backup)) => {
            Ok(Some(Base::new(name, sov_worldgen::load(&Reading::new(backup))?.into_owned()?)))
        }
        (Some(BaseName::Save { id }), None) => {
            let message =
                format!("the save is a delta on the save {id:?}; give that as the backup");
            Err(Finding::new(Code::WrongBase, message).remedied_by(&[Remedy::Backup]).into())
        }
        _ => seed_base(reading),
    }
}

/// Why a file with these findings leaves nothing to work on.
fn hopeless(findings: Vec<Finding>, otherwise: Error) -> Error {
    let is_final = |finding: &&Finding| {
        matches!(finding.code, Code::TooNew | Code::NotASave | Code::LfsPointer | Code::OverLimit)
    };
    if let Some(finding) = findings.iter().find(is_final) {
        return finding.clone().into();
    }
    match (&findings[..], otherwise) {
        ([only], Error::Refused(_)) if only.code == Code::Zeroed => only.clone().into(),
        ([first, ..], Error::Refused(reason)) if reason.code != Code::WrongBase => {
            let mut first = first.clone().remedied_by(&[Remedy::Backup, Remedy::Recipe]);
            first.message +=
                "; too little survives to tell the map's size, which a backup or a recipe can give";
            first.into()
        }
        (_, otherwise) => otherwise,
    }
}
