//! What the reader asks of a file in any version.

use std::borrow::Cow;
use std::io::Write;
use std::ops::Range;

use crate::json::Document;
use crate::{Finding, Header, Layer, Result, Salvage, Save, Summary, Survey};

/// What a format version provides to the reader.
pub(crate) trait Stored<'a>: Send + Sync {
    fn readable_header(&self) -> &Document;
    fn summary(&self) -> Summary;
    fn stated_length(&self) -> Option<u64>;
    /// What the header and the file's length show, without touching the payload.
    fn first_findings(&self) -> Vec<Finding>;
    fn survey(&self) -> Survey;
    fn header(&self, base: Option<&Save>) -> Result<Header>;
    fn rows(&self, layer: Layer, rows: Range<usize>, base: Option<&Save>) -> Result<Cow<'a, [u8]>>;
    fn salvage(&self, base: Option<&Save>) -> Result<Salvage<'a>>;
    /// The save, given that the survey found no error.
    fn load(&self, base: Option<&Save>) -> Result<Save<'a>>;
    /// The same, also written to `out`. A version that is slow to decode does both at once.
    fn load_writing_v1(&self, base: Option<&Save>, out: &mut dyn Write) -> Result<Save<'a>>;
    fn proves(&self, part: Option<Layer>, bytes: &[u8]) -> Option<bool>;
    fn with_line_endings_restored(&self) -> Result<Vec<u8>>;
}
