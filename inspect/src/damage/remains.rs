//! The second step: what survives of a save, and which of its tiles cannot be believed.

use std::borrow::Cow;
use std::collections::HashSet;

use sov_savefmt::json::{self, Document};
use sov_savefmt::{
    Base, Content, Error, Finding, FormatVersion, HEADER_START, Header, Layer, Layers, Reading,
    Region, Result, Salvage, Save, Seed, Size, TileSet, TilesByLayer, keys, parallel,
};

use super::header::{Members, shown_members};
use super::payload::{Offsets, is_version_1, stored};
use super::record;
use super::restore::Restored;
use super::signs::Signs;
use super::spot::{Spot, tiles_of};
use crate::values::Flaws;

/// Random bytes are hardly ever valid for more tiles in a row than this.
pub(super) const MOST_VALID_BY_CHANCE: usize = 24;
/// Bad tiles close together are random bytes, and not a tool's mistake, if they hold this many
/// values among so many.
const FEWEST_RANDOM_VALUES: usize = 6;
const SAMPLES: usize = 36;

pub(crate) struct Remains<'a> {
    pub version: FormatVersion,
    pub base: Option<Base>,
    /// The byte map of the restored file.
    pub regions: Vec<Region>,
    /// Why it does not load. Only that tells of intact frames that do not give their digest.
    pub refusal: Option<Finding>,
    /// The header, if it survives whole.
    pub header: Option<Header>,
    /// Whether damage covers the end of the header, and so may run on into the layers.
    pub header_end_is_lost: bool,
    /// What is wrong with that header's values.
    pub bad_fields: Vec<Finding>,
    /// The header's members that survive and have the right type.
    pub members: Members,
    pub layers: Layers<'a>,
    /// Where the layers lie in the version 1 file that the save is or stands for.
    pub offsets: Offsets,
    pub trailing: Cow<'a, [u8]>,
    /// The tiles that the reader could not give.
    pub unread: TilesByLayer,
    /// Those, and the others that are gone.
    pub lost: TilesByLayer,
    pub flaws: Flaws,
    /// See [`Signs::has_seam`].
    pub has_seam: bool,
    /// Tiles among bad ones that hold foreign bytes, valid or not.
    pub garbage: TilesByLayer,
    /// The holes that the header records.
    pub recorded: Vec<Spot>,
    /// What else is damaged or may be: by the signs at first, and in the end by the best evidence.
    pub spots: Vec<Spot>,
    /// The tiles that may be damaged, and are not known to be.
    pub unexplained: TilesByLayer,
}

impl<'a> Remains<'a> {
    /// What `reading` gives of `file`.
    pub fn of(
        file: &Restored,
        reading: &Reading<'a>,
        find_base: impl FnOnce(&Reading) -> Result<Option<Base>>,
    ) -> Result<Self> {
        let (base, regions) = (find_base(reading)?, reading.survey().regions.clone());
        if is_version_1(reading)
            && !regions.iter().any(|it| matches!(it.content, Content::Tiles(_)))
        {
            reading.check()?;
        }
        let (salvage, refusal) = salvage(reading, base.as_ref().map(Base::save))?;
        let Salvage { header, layers, trailing, lost: unread } = salvage;
        let offsets = header
            .as_ref()
            .map_or(Offsets { size: layers.size(), start: HEADER_START }, Offsets::of);
        let broken = file.broken_header.as_ref();
        let header = header.filter(|_| broken.is_none());
        let document = header.as_ref().map(Header::document);
        let recorded = document.map(|it| record::holes(it, &layers, offsets)).unwrap_or_default();
        let lost = unread.union(&file.lost).union(&tiles_of(&recorded, Spot::is_damage));
        let (bad_fields, Signs { flaws, holes, has_seam }) = parallel::join(
            || header.as_ref().map(Header::check_values).unwrap_or_default(),
            || Signs::of(header.as_ref(), &layers, offsets, &lost),
        );
        let members = match (broken, document, reading.readable_header()) {
            (Some(broken), ..) => broken.members.clone(),
            (_, Some(it), _) if bad_fields.iter().any(Finding::is_error) => {
                Members::of_document(it)?
            }
            (_, Some(whole), _) => Members::all(whole.clone(), true),
            (_, _, Some(readable)) => Members::all(shown_members(readable)?, false),
            _ => Members::all(Document::from_members([])?, false),
        };
        let stored = reading.summary().map_or(FormatVersion::V1, |summary| summary.format_version);
        Ok(Self {
            version: broken.map_or(stored, |broken| broken.version),
            garbage: TilesByLayer::from_fn(|it| random_bytes(&layers, it, &flaws.bad[it])),
            header_end_is_lost: broken.is_some_and(|broken| broken.members.end.is_none()),
            spots: holes,
            has_seam,
            unexplained: TilesByLayer::default(),
            base,
            regions,
            refusal,
            header,
            bad_fields,
            members,
            layers,
            offsets,
            trailing,
            unread,
            lost,
            flaws,
            recorded,
        })
    }

    pub fn into_owned(self) -> Result<Remains<'static>> {
        let (layers, trailing) = (self.layers.into_owned()?, self.trailing.into_owned().into());
        Ok(Remains { layers, trailing, ..self })
    }

    pub fn is_version_1(&self) -> bool {
        self.version == FormatVersion::V1
    }

    pub fn size(&self) -> Size {
        self.layers.size()
    }

    pub fn raw(&self, key: &str) -> Option<&str> {
        self.members.whole.raw(key)
    }

    pub fn seed(&self) -> Option<Seed> {
        let members = &self.members.whole;
        let number = members.number(keys::SEED).map(Seed::Number);
        number.or_else(|| members.string(keys::SEED).map(Seed::Text))
    }

    pub fn sea_level(&self) -> Option<f64> {
        self.members.whole.number(keys::SEA_LEVEL)
    }

    /// The JSON of each point that survives.
    pub fn points(&self) -> Vec<&str> {
        let listed = self.raw(keys::POINTS).and_then(json::entries);
        listed.unwrap_or_else(|| self.members.points.iter().map(String::as_str).collect())
    }

    /// The surviving points that `list` lacks.
    pub fn points_missing_from(&self, list: Option<&str>) -> Vec<&str> {
        let listed = list.and_then(json::entries).unwrap_or_default();
        let listed: HashSet<String> = listed.into_iter().map(json::compact).collect();
        self.points().into_iter().filter(|it| !listed.contains(&json::compact(it))).collect()
    }

    pub fn has_sound_header(&self) -> bool {
        self.header.is_some() && !self.bad_fields.iter().any(Finding::is_error)
    }

    /// The tiles of a layer that need a new value.
    pub fn unsound(&self, layer: Layer) -> TileSet {
        self.lost[layer].union(&self.flaws.bad[layer]).union(&self.garbage[layer])
    }
}

/// What survives in `reading`, and why that is not all.
fn salvage<'r>(
    reading: &Reading<'r>,
    base: Option<&Save>,
) -> Result<(Salvage<'r>, Option<Finding>)> {
    match reading.load(base) {
        Ok(Save { header, layers, trailing }) => {
            Ok((Salvage { header: Some(header), layers, trailing, lost: Default::default() }, None))
        }
        Err(Error::Refused(finding)) => Ok((reading.salvage(base)?, Some(finding))),
        Err(error) => Err(error),
    }
}

/// From the first to the last of each cluster of `bad` tiles that holds many values.
fn random_bytes(layers: &Layers, layer: Layer, bad: &TileSet) -> TileSet {
    let clusters = bad.chunk_by(|a, b| b.start - a.end <= MOST_VALID_BY_CHANCE).filter(|cluster| {
        let tiles = cluster.iter().cloned().flatten().take(SAMPLES);
        HashSet::<_>::from_iter(tiles.map(|tile| stored(layers, layer, tile))).len()
            >= FEWEST_RANDOM_VALUES
    });
    clusters.map(|cluster| cluster[0].start..cluster[cluster.len() - 1].end).collect()
}
