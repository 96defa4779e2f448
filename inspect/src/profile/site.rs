//! From what one site stored to the files that stand for it.

use std::collections::{HashMap, HashSet};

use sov_savefmt::{
    BaseName, Code, Contents, Error, Finding, FormatVersion, HEADER_START, Reading, Result,
    Severity,
};

use super::found::{Bytes, Content, Found};
use super::indexed_db::{Stored, is_base_id, unless_memory};
use super::join::Base;
use super::local_storage::{Text, key_and_extension};
use super::names::{Names, stem};
use super::{Origin, Status};
use crate::damage::{check_for_loading, record_holes, tiles_at};
use crate::validate::validate;

/// Hears of each file, with its bytes unless it is lost.
pub type Visit<'v, E> = dyn FnMut(Found, Option<Content>) -> Result<(), E> + 'v;

/// All that one site stored for the games.
pub struct Site {
    pub origin: Origin,
    /// What its files' names start with.
    pub folder: String,
    /// Current ones first. Old ones are here even if they are not wanted, since one may be a base.
    pub saves: Vec<Stored>,
    pub texts: Vec<Text>,
}

impl Site {
    /// Reads one save at a time, so that a profile takes no more memory than its largest does.
    pub fn files<E: From<Error>>(&self, with_old: bool, visit: &mut Visit<E>) -> Result<(), E> {
        let (mut names, is_wanted) =
            (Names::default(), |status: Status| with_old || !status.is_old());
        for Text { part, status, text, findings, .. } in &self.texts {
            if is_wanted(*status) {
                let (key, extension) = key_and_extension(*part);
                let found = self.found(&mut names, key, *status, findings);
                let found = Found { is_save: false, bytes: text.len() as u64, ..found };
                visit(found.named(Some(extension)), Some(Content(Bytes::Stored(text.as_bytes()))))?;
            }
        }
        let (mut names, wanted) =
            (Names::default(), self.saves.iter().filter(|it| is_wanted(it.status)));
        let mut saves = Vec::from_iter(
            wanted.map(|it| (it, self.found(&mut names, &it.id, it.status, &it.findings))),
        );
        // The deltas on one base have ids that end alike. They come together, and before any base.
        saves.sort_by_key(|(save, _)| (is_base_id(&save.id), save.id.rsplit('-').next()));
        let by_id =
            self.saves.iter().rev().filter(|it| !it.is_lost()).map(|it| (&*it.id, it)).collect();
        let mut reader = SaveReader { by_id, base: None, joined: HashSet::new() };
        saves.into_iter().try_for_each(|(save, found)| reader.read(save, found, visit))
    }

    fn found(&self, names: &mut Names, key: &str, status: Status, findings: &[Finding]) -> Found {
        let name = stem(key);
        let is_plain =
            status == Status::Current || status == Status::Stray && !names.is_taken(&name);
        let name = names.unique(&if is_plain { name } else { format!("{name}.{status}") });
        Found {
            path: Some(self.folder.clone() + &name),
            origin: self.origin.clone(),
            key: key.to_owned(),
            is_save: true,
            status,
            bytes: 0,
            summary: None,
            findings: findings.to_vec(),
        }
    }
}

struct SaveReader<'s> {
    by_id: HashMap<&'s str, &'s Stored>,
    /// The last base that was needed, or what is wrong with it.
    base: Option<(String, Result<Base, &'static str>)>,
    /// The bases that live on in a whole autosave.
    joined: HashSet<String>,
}

impl SaveReader<'_> {
    fn read<E: From<Error>>(
        &mut self,
        save: &Stored,
        mut found: Found,
        visit: &mut Visit<E>,
    ) -> Result<(), E> {
        let record = match save.read()? {
            Ok(record) => record,
            Err(finding) => {
                found.findings.extend(finding);
                return visit(found.named(None), None);
            }
        };
        let (mut damage, holes) = (record.damage(), record.holes().to_vec());
        let contents = Contents::new(record)?;
        let reading = Reading::new(&contents);
        if damage.is_empty() {
            damage.extend(own_damage(&contents, &reading)?);
        }
        found.findings.retain(|general| damage.iter().all(|exact| exact.code != general.code));
        found.findings.append(&mut damage);
        (found.bytes, found.summary) = (contents.len() as u64, reading.summary());
        if is_base_id(&save.id) && self.joined.contains(&save.id) && found.findings.is_empty() {
            return Ok(());
        }

        let (mut bytes, mut extension) = (Bytes::Stored(&contents), "sov");
        let lost = if holes.is_empty() { Default::default() } else { tiles_at(&contents, &holes) };
        if let Some(BaseName::Save { id }) = found.summary.as_ref().and_then(|it| it.base.clone()) {
            match self.join(&id, &contents, &mut found)? {
                Some(joined) => bytes = joined,
                None => extension = "delta",
            }
        } else if !lost.is_empty() {
            // Version 1 cannot show that these zeros are not an author's.
            let mut header = reading.header(None)?;
            let rest = &contents[HEADER_START + header.document().text().len()..];
            record_holes(&mut header, lost)?;
            bytes = Bytes::NewHeader(header, rest);
        }
        visit(found.named(Some(extension)), Some(Content(bytes)))
    }

    /// The whole save that a delta on the base `id` stands for. `found` hears of any loss.
    fn join(
        &mut self,
        id: &str,
        delta: &[u8],
        found: &mut Found,
    ) -> Result<Option<Bytes<'static>>> {
        let base = match self.base.take().filter(|(held, _)| held == id) {
            Some((_, base)) => base,
            None => match self.by_id.get(id).map(|base| base.read()).transpose()? {
                Some(Ok(record)) => unless_memory(Base::read(&record))?.or(Err("is beyond repair")),
                _ => Err("is gone"),
            },
        };
        let joined = match &base {
            Ok(base) => unless_memory(base.join(delta))?.or(Err("does not give its header")),
            Err(what) => Err(*what),
        };
        self.base = Some((id.to_owned(), base));
        let mut report = |message| found.findings.push(Finding::new(Code::WrongBase, message));
        let (save, is_whole) = match joined {
            Ok(joined) => joined,
            Err(what) => {
                report(format!(
                    "it holds only what differs from {id}, which {what}, so it cannot be played"
                ));
                return Ok(None);
            }
        };
        if is_whole {
            self.joined.insert(id.to_owned());
        } else {
            report(format!(
                "it and its base, {id}, do not give every tile; the rest are holes to repair"
            ));
        }
        // Version 2 would put checksums on the holes, as if they had been saved.
        let version = if is_whole { FormatVersion::V2 } else { FormatVersion::V1 };
        if let Some(summary) = &mut found.summary {
            (summary.base, summary.format_version) = (None, version);
        }
        Ok(Some(Bytes::Joined(save.into(), version)))
    }
}

/// What shows that a save is damaged, although its record is whole.
fn own_damage(contents: &Contents, reading: &Reading) -> Result<Vec<Finding>> {
    // Neither version 1 nor a blob has checksums, so there only the values show wrong bytes.
    if reading.summary().is_some_and(|it| it.format_version == FormatVersion::V1) {
        let findings = validate(contents, &Default::default())?;
        return Ok(findings.into_iter().filter(Finding::is_error).collect());
    }
    Ok(match check_for_loading(contents, reading) {
        Ok(_) => Vec::new(),
        Err(Error::Refused(finding)) if finding.code == Code::TooNew => {
            vec![Finding { severity: Severity::Warning, ..finding }]
        }
        Err(Error::Refused(finding)) => vec![finding],
        Err(error) => return Err(error),
    })
}
