//! A file under examination: what is wrong with it so far, and what can still be read.

use sov_savefmt::items::Lands;
use sov_savefmt::{
    Base, Code, Content, Contents, Error, Finding, FormatVersion, Reading, Result, Salvage, Save,
    parallel,
};
use sov_worldgen::seed_base;

use super::places::Places;
use super::tiles;
use crate::damage::{Diagnosis, diagnose};

pub(crate) struct Case<'c, 'a> {
    /// The file as it is.
    pub file: &'c Reading<'a>,
    /// The file with its damage undone, where that takes no source.
    pub restored: Option<&'c Reading<'a>>,
    pub findings: Vec<Finding>,
    /// The restored bytes, if offsets in them are not the file's.
    pub moved: Option<&'c [u8]>,
    diagnosis: &'c Diagnosis,
}

/// Diagnoses a file's structure, and hands the case on.
#[expect(clippy::needless_late_init, reason = "the diagnosis must outlive both readings")]
pub(crate) fn examine<R>(contents: &Contents, then: impl FnOnce(Case) -> Result<R>) -> Result<R> {
    let diagnosis;
    let file = Reading::new(contents);
    diagnosis = diagnose(contents, &file)?;
    let restored = diagnosis.restored.as_deref().map(Reading::new);
    let moved = diagnosis.restored.as_deref().filter(|bytes| bytes.len() != contents.len());
    let findings = diagnosis.findings.clone();
    then(Case { file: &file, restored: restored.as_ref(), findings, moved, diagnosis: &diagnosis })
}

impl<'c, 'a> Case<'c, 'a> {
    /// The best reading there is.
    pub fn reading(&self) -> &'c Reading<'a> {
        self.restored.unwrap_or(self.file)
    }

    pub fn places(&self) -> Places<'c> {
        match self.moved {
            // Offsets in the restored bytes would send a reader to the wrong place in the file.
            Some(_) => Places::default(),
            None => Places { regions: &self.reading().survey().regions, is_plain: self.is_plain() },
        }
    }

    fn is_plain(&self) -> bool {
        self.reading().summary().is_some_and(|it| it.format_version == FormatVersion::V1)
    }

    /// What survives. A delta on its seed has its base generated.
    pub fn remains(&mut self) -> Result<Option<Salvage<'a>>> {
        let base = seed_base(self.reading());
        match self.settle(base)? {
            Some(base) => self.remains_on(base.as_ref().map(Base::save)),
            None => Ok(None),
        }
    }

    /// What survives, with the base that a delta needs.
    pub fn remains_on(&mut self, base: Option<&Save>) -> Result<Option<Salvage<'a>>> {
        let reading = self.reading();
        let mut regions = reading.survey().regions.iter();
        if self.is_plain() && !regions.any(|region| matches!(region.content, Content::Tiles(_))) {
            return Ok(None);
        }
        // Only loading says why intact frames do not give their digest.
        let whole = if reading.check().is_ok() { self.settle(reading.load(base))? } else { None };
        match whole.filter(|_| self.diagnosis.holes.is_empty()) {
            Some(Save { header, layers, trailing }) => Ok(Some(Salvage {
                header: Some(header),
                layers,
                trailing,
                lost: Default::default(),
            })),
            None => self.settle(self.diagnosis.salvage(reading, base)),
        }
    }

    /// Makes a refusal a finding. Once the file is known to be damaged, a step that fails is only a
    /// symptom, and so is a lack of memory for the map that its header claims.
    fn settle<T>(&mut self, step: Result<T>) -> Result<Option<T>> {
        match step {
            Ok(value) => return Ok(Some(value)),
            Err(_) if self.findings.iter().any(Finding::is_error) => {}
            Err(Error::Refused(finding)) => self.findings.push(finding),
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    /// Checks every value that survives, and the parts against each other.
    pub fn check_values(&mut self, remains: &Salvage, lands: Option<&Lands>) {
        let (places, header) = (self.places(), remains.header.as_ref());
        // A header that stands in for a broken one lacks fields for that reason alone.
        let stands_in = self.restored.is_some()
            && self.findings.iter().any(|it| matches!(it.code, Code::HeaderDamaged | Code::Zeroed));
        let fields = || {
            let Some(header) = header.filter(|_| !stands_in) else { return Vec::new() };
            let fields = header.check_values().into_iter().map(|it| places.in_header(it));
            fields.chain(header.check_embedded(lands)).collect()
        };
        let tiles = || tiles::check(&remains.layers, header, &remains.lost, places);
        let (fields, tiles) = parallel::join(fields, tiles);
        self.findings.extend(fields.into_iter().chain(tiles));
    }
}
