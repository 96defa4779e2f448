//! The second step: what survives of a save, and which of its tiles cannot be believed.

use std::borrow::Cow;
use std::collections::HashSet;

use sov_savefmt::json::{self, Document};
use sov_savefmt::{
    Finding, FormatVersion, HEADER_START, Header, Layer, Layers, Reading, Result, Salvage, Seed,
    Size, TileSet, TilesByLayer, keys, parallel,
};

use super::header::{Members, shown_members};
use super::payload::{Offsets, stored};
use super::restore::Restored;
use crate::values::Flaws;

/// Random bytes are hardly ever valid for more tiles in a row than this.
const WIDEST_GAP: usize = 24;
/// Bad tiles close together are random bytes, and not a tool's mistake, if they hold this many values.
const FEWEST_VALUES: usize = 6;

pub(crate) struct Remains<'a> {
    pub version: FormatVersion,
    /// The header, if it survives whole.
    pub header: Option<Header>,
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
    /// Tiles among bad ones that hold foreign bytes, valid or not.
    pub garbage: TilesByLayer,
}

impl<'a> Remains<'a> {
    /// `salvage` is what `reading` gives of `file`.
    pub fn of(file: &Restored, reading: &Reading, salvage: Salvage<'a>) -> Result<Self> {
        let Salvage { header, layers, trailing, mut lost } = salvage;
        let unread = lost.clone();
        lost.extend(file.lost.runs());
        let start = HEADER_START + header.as_ref().map_or(0, |it| it.document().text().len());
        let broken = file.broken_header.as_ref();
        let header = header.filter(|_| broken.is_none());
        let (bad_fields, flaws) = parallel::join(
            || header.as_ref().map(Header::check_values).unwrap_or_default(),
            || Flaws::of(&layers, header.as_ref(), &lost),
        );
        let all =
            |whole, is_one_piece| Members { whole, points: Vec::new(), end: None, is_one_piece };
        let members = match (broken, &header, reading.readable_header()) {
            (Some(broken), ..) => broken.members.clone(),
            (_, Some(header), _) if bad_fields.iter().any(Finding::is_error) => {
                Members::of_document(header.document())?
            }
            (_, Some(header), _) => all(header.document().clone(), true),
            (_, _, Some(readable)) => all(shown_members(readable)?, false),
            _ => all(Document::from_members([])?, false),
        };
        let stored = reading.summary().map_or(FormatVersion::V1, |summary| summary.format_version);
        let version = broken.map_or(stored, |broken| broken.version);
        let offsets = Offsets { size: layers.size(), start };
        let mut garbage = TilesByLayer::default();
        for layer in Layer::ALL {
            garbage[layer] = random_bytes(&layers, layer, &flaws.bad[layer]);
        }
        Ok(Self {
            version,
            header,
            bad_fields,
            members,
            layers,
            offsets,
            trailing,
            unread,
            lost,
            flaws,
            garbage,
        })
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
        let mut points = self.points();
        points.retain(|point| !listed.contains(&json::compact(point)));
        points
    }

    pub fn has_sound_header(&self) -> bool {
        self.header.is_some() && !self.bad_fields.iter().any(Finding::is_error)
    }

    /// The tiles of a layer that need a new value.
    pub fn unsound(&self, layer: Layer) -> TileSet {
        self.lost[layer].union(&self.flaws.bad[layer]).union(&self.garbage[layer])
    }

    /// Takes some more tiles for gone.
    pub fn lose(&mut self, tiles: &TilesByLayer) {
        self.lost.extend(tiles.runs());
        self.flaws.forget(tiles);
    }

    /// A view for drawing and counting.
    pub fn salvage(&self) -> Salvage<'_> {
        let (header, lost) = (self.header.clone(), self.lost.clone());
        Salvage {
            header,
            layers: self.layers.view(),
            trailing: Cow::Borrowed(&self.trailing),
            lost,
        }
    }
}

/// From the first to the last of each cluster of `bad` tiles that holds many values.
fn random_bytes(layers: &Layers, layer: Layer, bad: &TileSet) -> TileSet {
    let clusters = bad.chunk_by(|a, b| b.start - a.end <= WIDEST_GAP).filter(|cluster| {
        let tiles = cluster.iter().cloned().flatten().take(FEWEST_VALUES.pow(2));
        HashSet::<_>::from_iter(tiles.map(|tile| stored(layers, layer, tile))).len()
            >= FEWEST_VALUES
    });
    clusters.map(|cluster| cluster[0].start..cluster[cluster.len() - 1].end).collect()
}
