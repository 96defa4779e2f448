//! A file on its way through the steps, and the findings that they come to.

use std::borrow::Cow;

use sov_savefmt::items::Lands;
use sov_savefmt::{
    Base, Code, Content, Contents, Error, Finding, FormatVersion, Layer, Reading, Region, Result,
    Salvage, Save, Size, TilesByLayer,
};

use super::compare::{Comparison, Reference};
use super::remains::Remains;
use super::restore::{Hints, Restored, is_about_the_end, is_version_1};
use super::shifts::{self, Guide};
use super::spot::{self, Spot, Verdict, tiles_of};
use super::{record, signs};
use crate::values::Places;

/// Opens the message of a finding whose offsets count in the restored bytes.
const UNDONE: &str = "once that is undone: ";

/// What happened to a file, and what survives of it.
pub struct Diagnosis<'a> {
    contents: &'a Contents,
    size_hint: Option<Size>,
    pub(crate) file: Restored<'a>,
    /// The byte map of the restored file.
    regions: Vec<Region>,
    pub(crate) base: Option<Base>,
    pub(crate) remains: Result<Remains<'a>>,
    /// What was wrong with a header that a backup's has replaced.
    replaced_header: Vec<Finding>,
    /// Holes by the shape of their bytes alone, until a comparison says better.
    signs: Vec<Spot>,
    /// The tiles of the confirmed holes that the header records.
    recorded: TilesByLayer,
    pub(crate) spots: Vec<Spot>,
    pub(crate) comparison: Comparison,
}

/// A comparison with one reference, which a diagnosis may accept.
pub(crate) struct Trial<'a> {
    /// The file read again, where the reference places its bytes better.
    guided: Option<Diagnosis<'a>>,
    pub comparison: Comparison,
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
        let (mut base, mut refusal) = (None, None);
        let (regions, remains) = match &file.bytes {
            Cow::Borrowed(_) => {
                let salvage = salvage(&reading, find_base, &mut base, &mut refusal);
                (
                    reading.survey().regions.clone(),
                    salvage.and_then(|it| Remains::of(&file, &reading, it)),
                )
            }
            Cow::Owned(bytes) => {
                let reading = Reading::new(bytes);
                let remains =
                    salvage(&reading, find_base, &mut base, &mut refusal).and_then(|it| {
                        let (layers, trailing) =
                            (it.layers.into_owned()?, it.trailing.into_owned().into());
                        Remains::of(
                            &file,
                            &reading,
                            Salvage { layers, trailing, header: it.header, lost: it.lost },
                        )
                    });
                (reading.survey().regions.clone(), remains)
            }
        };
        // In a file that is known to be damaged, a step that fails is only a symptom.
        if !file.causes.iter().chain(&file.findings).any(Finding::is_error) {
            match remains {
                Err(Error::Refused(ref finding)) => file.findings.push(finding.clone()),
                Err(error) => return Err(error),
                Ok(_) => file.findings.extend(refusal),
            }
        }
        let (replaced_header, signs, recorded, spots, comparison) = Default::default();
        let size_hint = hints.size;
        let mut diagnosis = Self {
            contents,
            size_hint,
            file,
            regions,
            base,
            remains,
            replaced_header,
            signs,
            recorded,
            spots,
            comparison,
        };
        if let Ok(remains) = &mut diagnosis.remains {
            diagnosis.spots =
                record::holes(&remains.members.whole, &remains.layers, remains.offsets);
            diagnosis.recorded = tiles_of(&diagnosis.spots, |spot| spot.verdict == Verdict::Damage);
            remains.lose(&diagnosis.recorded);
            diagnosis.signs = signs::holes(
                &remains.members.whole,
                &remains.layers,
                remains.offsets,
                &remains.lost,
            );
        }
        Ok(diagnosis)
    }

    /// Notes that the header is a backup's, in the place of one with these findings.
    pub(crate) fn with_replaced_header(mut self, findings: &[Finding]) -> Self {
        self.file.is_header_replaced = !findings.is_empty();
        self.file.findings.retain(|it| it.code != Code::TornWrite || findings.is_empty());
        Self { replaced_header: findings.to_vec(), ..self }
    }

    /// Whether a cheap sign makes it worth generating the world to compare with.
    pub(crate) fn is_suspect(&self) -> bool {
        let Ok(remains) = &self.remains else { return false };
        !self.signs.is_empty()
            || remains.version == FormatVersion::V1
                && (!self.file.findings.is_empty()
                    || !self.file.causes.is_empty()
                    || !remains.flaws.is_empty()
                    || signs::has_seam(&remains.layers, remains.offsets))
    }

    /// Brings the file into line with `reference`, and compares the two.
    pub(crate) fn compare(&self, reference: &Reference) -> Result<Trial<'a>> {
        let guide = Guide { layers: &reference.save.layers, has_play: reference.is_backup };
        let is_version_1 = self.remains.as_ref().is_ok_and(|it| it.version == FormatVersion::V1);
        let mut guided = None;
        if is_version_1 && (self.file.wants_guide || shifts::are_in(&self.file.bytes, guide)?) {
            let hints = Hints { size: self.size_hint, guide: Some(guide) };
            let again = Self::read(self.contents, hints, |_| Ok(None))?;
            guided = Some(again.with_replaced_header(&self.replaced_header))
                .filter(|it| it.remains.is_ok());
        }
        let Self { file, remains, .. } = guided.as_ref().unwrap_or(self);
        let comparison = remains.as_ref().map(|remains| Comparison::of(file, remains, reference));
        Ok(Trial { comparison: comparison.unwrap_or_default(), guided })
    }

    /// Takes the verdicts of `trial`, and those of the signs for layers that it cannot speak for.
    pub(crate) fn conclude(self, trial: Option<Trial<'a>>) -> Self {
        let Trial { guided, comparison } =
            trial.unwrap_or(Trial { guided: None, comparison: Comparison::default() });
        let mut this = guided.filter(|_| !comparison.layers.is_empty()).unwrap_or(self);
        let Ok(remains) = &mut this.remains else { return this };
        let recorded = std::mem::replace(&mut this.spots, comparison.spots.clone());
        let is_compared =
            |spot: &Spot| spot.tiles.iter().any(|run| comparison.speaks_for(run.layer));
        for mut sign in
            this.signs.drain(..).filter(|it| it.verdict != Verdict::Edit && !is_compared(it))
        {
            if remains.version != FormatVersion::V1 {
                sign.verdict = Verdict::Doubt;
            }
            this.spots.push(sign);
        }
        let found = tiles_of(&this.spots, |_| true);
        let is_news = |spot: &Spot| {
            !spot.touches(&found) && (!is_compared(spot) || spot.touches(&comparison.changed))
        };
        this.spots
            .extend(recorded.into_iter().filter(|it| it.verdict == Verdict::Damage || is_news(it)));

        let is_damage = |spot: &Spot| spot.verdict == Verdict::Damage;
        remains.lose(&tiles_of(&this.spots, |spot| is_damage(spot) && spot.code != Code::BadValue));
        remains.garbage.extend(tiles_of(&this.spots, is_damage).runs());
        remains.flaws.forget_conflicts(&tiles_of(&this.spots, |_| true));
        Self { comparison, ..this }
    }

    /// The damage, causes first. Bad values are not among it. An error is confirmed, and a warning
    /// may be an edit.
    pub fn findings(&self) -> Vec<Finding> {
        let size = self.remains.as_ref().map(Remains::size);
        let spots = size.map(|size| spot::findings(&self.spots, size)).unwrap_or_default();
        let Restored { causes, findings, .. } = &self.file;
        let (end, others): (Vec<_>, Vec<_>) = findings.iter().cloned().partition(is_about_the_end);
        let mut all = [&causes[..], &self.replaced_header, &others, &spots, &end].concat();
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

    /// The first damage that is confirmed, and that the header does not record.
    pub(super) fn unrecorded_damage(&self) -> Option<Finding> {
        let spots =
            Vec::from_iter(self.spots.iter().filter(|it| !it.touches(&self.recorded)).cloned());
        let spots = self.remains.iter().flat_map(|remains| spot::findings(&spots, remains.size()));
        self.file
            .causes
            .iter()
            .chain(&self.file.findings)
            .cloned()
            .chain(spots)
            .find(Finding::is_error)
    }

    /// All that survives, provided the map's size does.
    pub fn salvage(&self) -> Option<Salvage<'_>> {
        self.remains.as_ref().ok().map(Remains::salvage)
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
        let is_uncompressed = self.remains.as_ref().is_ok_and(|it| it.version == FormatVersion::V1);
        // Offsets in the restored bytes would send a reader to the wrong place in the file.
        if self.has_moved() {
            Places::default()
        } else {
            Places { regions: &self.regions, is_uncompressed }
        }
    }

    /// The tiles that may be damaged, and are not known to be.
    pub(crate) fn unexplained(&self) -> TilesByLayer {
        let mut tiles = tiles_of(&self.spots, |spot| spot.verdict == Verdict::Doubt);
        tiles.extend(
            self.comparison.unexplained.runs().filter(|run| self.comparison.speaks_for(run.layer)),
        );
        let unproven = self.remains.iter().filter(|remains| remains.version == FormatVersion::V1);
        for (conflict, at_odds) in unproven.flat_map(|remains| remains.flaws.conflicts()) {
            let [layer, _]: [Layer; 2] = conflict.layers();
            if !self.comparison.speaks_for(layer) {
                tiles[layer] = tiles[layer].union(at_odds);
            }
        }
        tiles
    }
}

/// What survives in `reading`. Only loading says why intact frames do not give their digest, and
/// that goes to `refusal`.
fn salvage<'r>(
    reading: &Reading<'r>,
    find_base: impl FnOnce(&Reading) -> Result<Option<Base>>,
    base: &mut Option<Base>,
    refusal: &mut Option<Finding>,
) -> Result<Salvage<'r>> {
    *base = find_base(reading)?;
    let base = base.as_ref().map(Base::save);
    if is_version_1(reading)
        && !reading.survey().regions.iter().any(|it| matches!(it.content, Content::Tiles(_)))
    {
        reading.check()?;
    }
    match reading.load(base) {
        Ok(Save { header, layers, trailing }) => {
            return Ok(Salvage {
                header: Some(header),
                layers,
                trailing,
                lost: TilesByLayer::default(),
            });
        }
        Err(Error::Refused(finding)) => *refusal = Some(finding),
        Err(error) => return Err(error),
    }
    reading.salvage(base)
}
