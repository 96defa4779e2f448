//! A file on its way through the steps, and the findings that they come to.

use std::borrow::Cow;

use sov_savefmt::items::Lands;
use sov_savefmt::{Base, Code, Contents, Error, Finding, Reading, Result, Salvage, Size};

use super::compare::{Comparison, Reference};
use super::remains::Remains;
use super::restore::{Hints, Restored, is_about_the_end};
use super::shifts::{self, Guide};
use super::spot::{self, Spot, Verdict, tiles_of};
use crate::values::Places;

/// Opens the message of a finding whose offsets count in the restored bytes.
const UNDONE: &str = "once that is undone: ";

/// What happened to a file, and what survives of it.
pub struct Diagnosis<'a> {
    contents: &'a Contents,
    size_hint: Option<Size>,
    pub(crate) file: Restored<'a>,
    pub(crate) remains: Result<Remains<'a>>,
}

impl<'a> Diagnosis<'a> {
    /// Restores the file and reads what survives. `find_base` gives a delta its base.
    pub(crate) fn read(
        contents: &'a Contents,
        hints: Hints,
        find_base: impl FnOnce(&Reading) -> Result<Option<Base>>,
    ) -> Result<Self> {
        let reading = Reading::new(contents);
        let mut file = Restored::of(contents, &reading, hints)?;
        let remains = match &file.bytes {
            Cow::Borrowed(_) => Remains::of(&file, &reading, find_base),
            Cow::Owned(bytes) => {
                Remains::of(&file, &Reading::new(bytes), find_base).and_then(Remains::into_owned)
            }
        };
        // In a file that is known to be damaged, a step that fails is only a symptom.
        if !file.causes.iter().chain(&file.findings).any(Finding::is_error) {
            match remains {
                Ok(ref remains) => file.findings.extend(remains.refusal.clone()),
                Err(Error::Refused(ref finding)) => file.findings.push(finding.clone()),
                Err(error) => return Err(error),
            }
        }
        Ok(Self { contents, size_hint: hints.size, file, remains })
    }

    /// Whether a cheap sign makes it worth generating the world to compare with.
    pub(crate) fn is_suspect(&self) -> bool {
        let Ok(remains) = &self.remains else { return false };
        let is_broken = self.has_moved() || !self.file.findings.is_empty();
        !remains.spots.is_empty()
            || !remains.flaws.is_empty()
            || remains.has_seam
            || is_broken && remains.is_version_1()
    }

    /// Compares the file with `reference`. If that places the file's bytes better, the comparison
    /// is of the file read again, which comes with it.
    pub(crate) fn compare(&self, reference: &Reference) -> Result<(Comparison, Option<Self>)> {
        let guide = Guide { layers: &reference.save.layers, has_play: reference.is_backup };
        let mut aligned = None;
        if self.remains.as_ref().is_ok_and(Remains::is_version_1)
            && (self.file.wants_guide || shifts::are_in(&self.file.bytes, guide)?)
        {
            let hints = Hints { size: self.size_hint, guide: Some(guide) };
            aligned = Some(Self::read(self.contents, hints, |_| Ok(None))?);
        }
        let aligned = aligned.filter(|it| it.remains.is_ok());
        let Self { file, remains, .. } = aligned.as_ref().unwrap_or(self);
        let found =
            remains.as_ref().map(|it| Comparison::of(file, it, reference)).unwrap_or_default();
        let aligned = aligned.filter(|_| !found.layers.is_empty());
        Ok((found, aligned))
    }

    /// Settles on the verdicts of a comparison, and on those of the signs where it cannot speak.
    pub(crate) fn conclude(mut self, found: &Comparison) -> Self {
        self.remains.iter_mut().for_each(|remains| take_verdicts(remains, found));
        self
    }

    pub(crate) fn conclude_alone(self) -> Self {
        self.conclude(&Comparison::default())
    }

    /// The damage, causes first. Bad values are not among it. An error is confirmed, and a warning
    /// may be an edit.
    pub fn findings(&self) -> Vec<Finding> {
        let spots = |it: &Remains| spot::findings(it.recorded.iter().chain(&it.spots), it.size());
        let mut spots = self.remains.as_ref().map(spots).unwrap_or_default();
        // Their offsets are those of version 1, and mean nothing in a compressed file.
        if self.remains.as_ref().is_ok_and(|it| !it.is_version_1()) {
            spots.iter_mut().for_each(|finding| finding.place.bytes = None);
        }
        let Restored { causes, findings, .. } = &self.file;
        let (end, others): (Vec<_>, Vec<_>) = findings.iter().cloned().partition(is_about_the_end);
        let mut all = [&causes[..], &others, &spots, &end].concat();
        for finding in all.iter_mut().skip(1).filter(|_| self.has_moved()) {
            finding.message.insert_str(0, UNDONE);
        }
        all
    }

    /// The damage, and then every value that is wrong or at odds with another.
    pub fn findings_with_values(&self, lands: Option<&Lands>) -> Vec<Finding> {
        let headers = self.remains.iter().flat_map(|remains| &remains.header);
        let embedded = headers.flat_map(|header| header.check_embedded(lands));
        [self.findings(), self.value_findings(), embedded.collect()].concat()
    }

    pub(super) fn value_findings(&self) -> Vec<Finding> {
        let (Ok(remains), places) = (&self.remains, self.places()) else { return Vec::new() };
        let Remains { header, bad_fields, layers, lost, flaws, .. } = remains;
        let fields = bad_fields.iter().map(|finding| places.in_header(finding.clone()));
        fields.chain(flaws.findings(layers, header.as_ref(), lost, places)).collect()
    }

    /// All that survives, provided the map's size does.
    pub fn salvage(&self) -> Option<Salvage<'_>> {
        let Remains { header, layers, trailing, lost, .. } = self.remains.as_ref().ok()?;
        let (layers, trailing) = (layers.view(), Cow::Borrowed(&**trailing));
        Some(Salvage { header: header.clone(), layers, trailing, lost: lost.clone() })
    }

    /// The file with its wrapping, its damage as text and any shift undone.
    pub fn bytes(&self) -> &[u8] {
        &self.file.bytes
    }

    /// Whether offsets in [`Self::bytes`] are not the file's. The first finding says why.
    pub(crate) fn has_moved(&self) -> bool {
        !self.file.causes.is_empty()
    }

    pub(crate) fn places(&self) -> Places<'_> {
        // Offsets in the restored bytes would send a reader to the wrong place in the file.
        let remains = self.remains.as_ref().ok().filter(|_| !self.has_moved());
        let places =
            remains.map(|it| Places { regions: &it.regions, is_uncompressed: it.is_version_1() });
        places.unwrap_or_default()
    }
}

fn take_verdicts(save: &mut Remains, found: &Comparison) {
    let is_compared = |spot: &Spot| spot.tiles.runs().any(|it| found.speaks_for(it.layer));
    save.spots.retain(|sign| sign.verdict != Verdict::Edit && !is_compared(sign));
    if !save.is_version_1() {
        save.spots.iter_mut().for_each(|sign| sign.verdict = Verdict::Doubt);
    }
    save.spots.extend(found.spots.iter().cloned());
    let spotted = tiles_of(&save.spots, |_| true);
    save.recorded.retain(|it| {
        it.is_damage() || !it.touches(&spotted) && (!is_compared(it) || it.touches(&found.changed))
    });
    let gone = tiles_of(&save.spots, |it| it.is_damage() && it.code != Code::BadValue);
    save.lost = save.lost.union(&gone);
    save.garbage = save.garbage.union(&tiles_of(&save.spots, Spot::is_damage));
    save.flaws.forget(&gone);
    save.flaws.forget_conflicts(&spotted.union(&tiles_of(&save.recorded, |_| true)));

    save.unexplained = tiles_of(save.recorded.iter().chain(&save.spots), |it| !it.is_damage());
    save.unexplained.extend(found.unexplained.runs().filter(|it| found.speaks_for(it.layer)));
    // An author who paints the terrain need not redo the other layers. A torn write leaves the
    // same, though, and an earlier save's play after it.
    let has_play = found.changed.runs().any(|run| run.layer.changes_in_play());
    let is_version_1 = save.is_version_1();
    for (conflict, at_odds) in save.flaws.conflicts().filter(|_| is_version_1) {
        let [layer, other] = conflict.layers();
        let changed = found.changed[layer].union(&found.changed[other]);
        let open = match found.speaks_for(layer) {
            true if !has_play => continue,
            true => at_odds.intersection(&changed),
            false => at_odds.clone(),
        };
        save.unexplained[layer] = save.unexplained[layer].union(&open);
    }
}
