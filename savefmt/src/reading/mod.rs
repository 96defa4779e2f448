//! The one reader. It reports what is wrong and what is readable; callers decide what stops them.

pub(crate) mod browser;
mod contents;
mod save_file;
mod text_kind;

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;
use std::sync::OnceLock;

pub use browser::BrowserRecord;
pub use contents::Contents;
#[cfg(feature = "files")]
pub(crate) use contents::Extent;
pub use save_file::{FindBase, SaveFile};
pub use text_kind::TextKind;

use crate::format::{Envelope, Stored, not_a_save, v2};
use crate::json::Document;
use crate::model::mistyped;
use crate::{
    Base, Code, Content, Error, Finding, Form, FormatVersion, HEADER_START, Header, Layer, Point,
    Region, RegionState, Result, Salvage, Save, Size, Summary, Survey, Tile, keys, parallel,
};

/// A file's bytes read as a save, however broken they are. It tells what is wrong with them, and
/// gives what can still be read. Making one reads only the header.
///
/// Some methods take a `base`. Pass `None` unless the file is a delta, which holds only what differs
/// from another save. Then pass the save that [`Summary::base`] names.
pub struct Reading<'a> {
    file_length: usize,
    stored: Result<Box<dyn Stored<'a> + 'a>, Finding>,
    survey: OnceLock<Survey>,
}

impl<'a> Reading<'a> {
    /// Reads the header of `bytes`, or its spare copy if the start of the file is destroyed.
    pub fn new(bytes: &'a [u8]) -> Self {
        let opened = Envelope::read(bytes)
            .and_then(|envelope| Ok(version_of(&envelope.header, bytes)?.open(bytes, envelope)));
        let stored = opened.or_else(|failure| match failure.code {
            Code::TooNew => Err(failure),
            _ => v2::File::from_spare_header(bytes, &failure)
                .map(|file| Box::new(file) as Box<dyn Stored>)
                .ok_or(failure),
        });
        Self { file_length: bytes.len(), stored, survey: OnceLock::new() }
    }

    fn stored(&self) -> Result<&(dyn Stored<'a> + 'a), Finding> {
        self.stored.as_deref().map_err(Clone::clone)
    }

    /// The fields that a listing shows, if a header of a known version was found.
    pub fn summary(&self) -> Option<Summary> {
        Some(self.stored().ok()?.summary())
    }

    /// The JSON at the start of the file, even where its values do not add up.
    #[doc(hidden)]
    pub fn readable_header(&self) -> Option<&Document> {
        Some(self.stored().ok()?.readable_header())
    }

    /// How long the header says the file is.
    pub fn stated_length(&self) -> Option<u64> {
        self.stored().ok()?.stated_length()
    }

    /// What the header and the file's length show to be wrong. The payload is not touched.
    pub fn first_findings(&self) -> Vec<Finding> {
        self.stored().map_or_else(|failure| vec![failure], Stored::first_findings)
    }

    /// Walks the whole file and checks its structure and checksums, but not its values.
    pub fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| match self.stored() {
            Ok(stored) => stored.survey(),
            Err(failure) => {
                let state = match failure.code {
                    Code::TooNew | Code::NotASave | Code::OverLimit => RegionState::Present,
                    _ => RegionState::Damaged,
                };
                let regions = vec![Region::new(0..self.file_length, Content::Unknown, state)];
                Survey { findings: vec![failure], regions }
            }
        })
    }

    /// Fails with the first error of the survey.
    pub fn check(&self) -> Result<(), Finding> {
        let error = self.survey().findings.iter().find(|finding| finding.is_error());
        error.map_or(Ok(()), |finding| Err(finding.clone()))
    }

    /// How the save is stored. If it is a delta, `find_base` is asked for its base. Damage to the
    /// structure is refused first.
    pub fn form(&self, find_base: impl FnOnce(&Self) -> Result<Option<Base>>) -> Result<Form> {
        self.check()?;
        let summary = self.stored()?.summary();
        if summary.base.is_none() {
            return Ok(Form::of(summary.format_version));
        }
        Ok(Form::delta(find_base(self)?.ok_or_else(v2::missing_base)?))
    }

    /// The whole save. Any damage to the structure is refused; values are not checked.
    pub fn load(&self, base: Option<&Save>) -> Result<Save<'a>> {
        self.check()?;
        self.stored()?.load(base)
    }

    /// As [`load`](Self::load), writing the save to `out` in version 1 as it is decoded.
    ///
    /// After an error, `out` may hold the start of the file, though never a wrong byte.
    pub fn load_writing_v1(&self, base: Option<&Save>, out: &mut dyn Write) -> Result<Save<'a>> {
        self.check()?;
        self.stored()?.load_writing_v1(base, out)
    }

    /// All that can still be read of a damaged save. It fails if not even the map's size can.
    pub fn salvage(&self, base: Option<&Save>) -> Result<Salvage<'a>> {
        self.stored()?.salvage(base)
    }

    /// The header, without decoding any layer.
    pub fn header(&self, base: Option<&Save>) -> Result<Header> {
        self.stored()?.header(base)
    }

    /// Some rows of a layer, without decoding or checking the rest of the file.
    pub fn rows(
        &self,
        layer: Layer,
        rows: Range<usize>,
        base: Option<&Save>,
    ) -> Result<Cow<'a, [u8]>> {
        let size = self.size()?;
        if rows.is_empty() || rows.end > size.height {
            return Err(Error::Misuse(format!("rows {rows:?} are not on a {size} map")));
        }
        self.stored()?.rows(layer, rows, base)
    }

    /// What a layer holds at a tile, valid or not, without decoding or checking the rest of the file.
    pub fn value(&self, layer: Layer, at: Point, base: Option<&Save>) -> Result<f32> {
        self.size()?.checked_index(at)?;
        Ok(layer.value_in(&self.rows(layer, at.y..at.y + 1, base)?, at.x))
    }

    /// As [`Save::tile`], without decoding or checking the rest of the file.
    pub fn tile(&self, at: Point, base: Option<&Save>) -> Result<Tile> {
        let values = parallel::try_map(Layer::ALL, |layer| self.value(layer, at, base))?;
        Tile::read(at, |layer| values[layer as usize])
    }

    /// Whether `bytes` are what this layer held when it was saved. `None` if the file has no digest.
    pub fn proves_layer(&self, layer: Layer, bytes: &[u8]) -> Option<bool> {
        self.stored().ok()?.proves(Some(layer), bytes)
    }

    /// Whether `header` is what was saved. `None` if the file has no digest.
    pub fn proves_header(&self, header: &Header) -> Option<bool> {
        self.stored().ok()?.proves(None, header.document().text().as_bytes())
    }

    /// A file whose CRLF pairs all became LF, with each CR put back that a checksum can place.
    #[doc(hidden)]
    pub fn with_line_endings_restored(&self) -> Result<Vec<u8>> {
        self.stored()?.with_line_endings_restored()
    }

    fn size(&self) -> Result<Size, Finding> {
        crate::model::map_size(self.stored()?.readable_header())
            .map_err(|finding| finding.shifted(HEADER_START))
    }
}

impl<'a> Save<'a> {
    /// Reads a self-contained save of any version. Version 1 layers stay borrowed from `bytes`.
    ///
    /// Only damage to the structure is refused; values are not checked.
    pub fn decode(bytes: &'a [u8]) -> Result<Self> {
        Reading::new(bytes).load(None)
    }
}

fn version_of(header: &Document, bytes: &[u8]) -> Result<FormatVersion, Finding> {
    let latest = FormatVersion::LATEST;
    let number = header.whole_number(keys::FORMAT_VERSION);
    if let Some(number) = number.filter(|&number| number > latest as u64) {
        let message = format!(
            "the save has format version {number}, and this build reads up to {latest}; upgrade sov"
        );
        let span = header.span(keys::FORMAT_VERSION).unwrap_or_default();
        return Err(Finding::new(Code::TooNew, message).at_bytes(span).shifted(HEADER_START));
    }
    if keys::GAME.iter().filter(|key| header.raw(key).is_some()).count() < 3 {
        return Err(not_a_save(bytes));
    }
    number.and_then(FormatVersion::from_number).ok_or_else(|| {
        mistyped(header, keys::FORMAT_VERSION, &format!("1 to {latest}")).shifted(HEADER_START)
    })
}
