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
mod agreement;
mod faint;
mod fill;
mod guess;
mod header;
mod patient;
mod points;
mod runs;
mod seed;
mod source;
mod tally;

use std::borrow::Cow;
use std::io::Write;

use sov_savefmt::{
    Code, Contents, Error, Finding, FormatVersion, Layers, Reading, Result, Save, Seed, Size,
};
use sov_worldgen::Recipe;

pub use self::account::{Account, Entry, Origin};
use self::patient::Patient;
use self::source::{Candidate, Source};
use crate::damage::{Diagnosis, Hints, diagnose_with};
use crate::validate::bad_values;

/// Where a repair may turn for what the file has lost.
#[derive(Clone, Copy, Default)]
pub struct Options<'o> {
    /// Another save of the same world. It may be older, and damaged too.
    pub backup: Option<&'o Contents>,
    /// Whether to put back the seed's terrain wherever the save's differs.
    pub from_seed: bool,
    /// The seed, for a header that has lost its own.
    pub seed: Option<&'o Seed>,
    /// The recipe, for a save that does not record its own.
    pub recipe: Option<&'o Recipe>,
}

impl Options<'_> {
    /// Whether the user asked for the seed's world, so that being unable to use it is an error.
    fn names_the_seed(&self) -> bool {
        self.from_seed || self.seed.is_some() || self.recipe.is_some()
    }
}

/// A mended save, in the format of the damaged one.
pub struct Repaired<'a> {
    /// What was wrong, and where each part now comes from.
    pub account: Account,
    product: Product<'a>,
}

enum Product<'a> {
    Bytes(Cow<'a, [u8]>),
    /// Version 1 is written straight from its layers.
    Save(Box<Save<'static>>),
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

/// Mends a save. A healthy one comes back byte for byte.
///
/// It fails with [`Error::Refused`] if there is nothing to mend, and with [`Error::Misuse`] if a
/// source in `options` is of another world or a needed one is missing.
pub fn repair<'a>(contents: &'a Contents, options: &Options) -> Result<Repaired<'a>> {
    let file = Reading::new(contents);
    let size = backup_size(options).or(options.recipe.map(Recipe::size));
    let diagnosis = diagnose_with(contents, &file, Hints { size, guides: &[] })?;
    let patient = Patient::of(contents, &diagnosis, options.backup)?;
    if !patient.needs_sources(options) {
        if !patient.is_whole_as_stored() {
            return mend(patient, &[], Vec::new(), options);
        }
        let (account, length) = (Account::of_whole(&patient), patient.stored_length());
        drop(patient);
        let bytes = match diagnosis.restored {
            Some(mut restored) => Cow::Owned({
                restored.truncate(length);
                restored
            }),
            None => Cow::Borrowed(&contents[..length]),
        };
        return Ok(Repaired { account, product: Product::Bytes(bytes) });
    }

    let backup = options.backup.map(Candidate::backup).transpose()?;
    let (seed, notes) = seed::best_seed(&patient, backup.as_ref(), options)?;
    let candidates: Vec<Candidate> = backup.into_iter().chain(seed).collect();
    let guided: Diagnosis;
    let mut patient = patient;
    if diagnosis.wants_guides && !candidates.is_empty() {
        // A guide counts only where its bytes are the file's, so it need not be trusted yet.
        let guides: Vec<Layers> = candidates.iter().map(|it| it.save.layers.view()).collect();
        guided = diagnose_with(contents, &file, Hints { size, guides: &guides })?;
        patient = Patient::of(contents, &guided, options.backup)?;
    }
    if let Some(first) = candidates.first() {
        faint::find(&mut patient, &first.save.layers);
    }
    let sources = candidates.into_iter().map(|candidate| Source::vet(candidate, &patient, options));
    let sources = sources.collect::<Result<Vec<_>>>()?;
    mend(patient, &sources, notes, options)
}

fn backup_size(options: &Options) -> Option<Size> {
    Reading::new(options.backup?).summary()?.size
}

fn mend(
    mut patient: Patient,
    sources: &[Source],
    mut notes: Vec<String>,
    options: &Options,
) -> Result<Repaired<'static>> {
    header::require_seed(&patient, sources)?;
    notes.extend(sources.iter().filter_map(Source::note));
    let tiles = fill::layers(&mut patient, sources, options.from_seed)?;
    let (header, mut entries) = header::mend(&patient, sources)?;
    entries.extend(tiles.into_iter().chain(account::of_the_rest(&patient)));

    let save = Save::new(header, patient.layers);
    let unmended = bad_values(&save).into_iter().chain(save.header.check_embedded(None));
    let unmended = unmended.filter(Finding::is_error).collect();
    let product = match &patient.base {
        Some((base, name)) if base.header.seed() == save.header.seed() => {
            Product::Bytes(save.encode_delta(base, name)?.into())
        }
        _ if patient.version == FormatVersion::V1 => Product::Save(Box::new(save.into_owned()?)),
        _ => Product::Bytes(save.encode(patient.version)?.into()),
    };
    Ok(Repaired {
        account: Account { findings: patient.findings, notes, entries, unmended },
        product,
    })
}

/// Why a file with these findings leaves nothing to work on.
fn hopeless(findings: &[Finding], otherwise: Error) -> Error {
    let is_final = |finding: &&Finding| {
        matches!(finding.code, Code::TooNew | Code::NotASave | Code::LfsPointer | Code::OverLimit)
    };
    if let Some(finding) = findings.iter().find(is_final) {
        return finding.clone().into();
    }
    match (findings, otherwise) {
        ([only], Error::Refused(_)) if only.code == Code::Zeroed => only.clone().into(),
        ([first, ..], Error::Refused(reason)) if reason.code != Code::WrongBase => {
            let advice = "too little survives to tell the map's size; pass --backup, or a \
                          --recipe that has the size";
            Finding { message: format!("{}; {advice}", first.message), ..first.clone() }.into()
        }
        (_, otherwise) => otherwise,
    }
}
