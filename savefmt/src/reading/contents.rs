//! The bytes of an input, wherever they came from, out of one layer of gzip and a browser's record.

use std::io::{self, Read};
use std::ops::{Deref, Range};

use flate2::bufread::GzDecoder;

use crate::json::Document;
use crate::limits::MAX_UNSTATED_BYTES;
#[cfg(feature = "files")]
use crate::support::watch::Watch;
use crate::{BrowserRecord, Code, Error, Finding, Reading, Result, memory};

/// Deflate cannot do better than this.
const MAX_GZIP_RATIO: u64 = 1032;
/// Room for the largest save, in base64.
const MAX_STREAM_BYTES: u64 = 8 << 30;

/// The bytes of a file or a stream. If that is a gzip, or a file in which a browser stores a save,
/// they are the bytes inside it.
pub struct Contents {
    bytes: Box<dyn Deref<Target = [u8]> + Send + Sync>,
    gzipped: bool,
    /// The holes of the browser's record that the bytes came out of, if they did.
    record_holes: Option<Vec<Range<usize>>>,
    damage: Option<Finding>,
    #[cfg(feature = "files")]
    watch: Option<Watch>,
}

impl Contents {
    /// Takes the bytes of a file. A damaged gzip or blob file gives all that survives.
    pub fn new(stored: impl Deref<Target = [u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::verbatim(stored).unwrapped(Extent::Whole)
    }

    /// Reads a stream to its end.
    pub fn read(stream: impl Read) -> Result<Self> {
        Self::read_verbatim(stream)?.unwrapped(Extent::Whole)
    }

    pub(crate) fn verbatim(bytes: impl Deref<Target = [u8]> + Send + Sync + 'static) -> Self {
        Self {
            bytes: Box::new(bytes),
            gzipped: false,
            record_holes: None,
            damage: None,
            #[cfg(feature = "files")]
            watch: None,
        }
    }

    pub(crate) fn read_verbatim(mut stream: impl Read) -> Result<Self> {
        match read_staged(&mut stream, Extent::Whole, MAX_STREAM_BYTES, u64::MAX)? {
            (bytes, None) => Ok(Self::verbatim(bytes)),
            (_, Some(error)) => Err(error.into()),
        }
    }

    pub(crate) fn unwrapped(self, extent: Extent) -> Result<Self> {
        let mut contents = self.unzipped(extent)?;
        if let Some(record) = BrowserRecord::read(&contents)? {
            contents.damage = contents.damage.or(record.damage().into_iter().next());
            contents.record_holes = Some(record.holes().to_vec());
            contents.bytes = Box::new(record);
        }
        Ok(contents)
    }

    fn unzipped(mut self, extent: Extent) -> Result<Self> {
        if !Self::is_gzip(&self) {
            return Ok(self);
        }
        let length = self.len() as u64;
        let (unstated, most) = (MAX_UNSTATED_BYTES.max(8 * length), MAX_GZIP_RATIO * length);
        let mut members = GzipMembers(GzDecoder::new(&self[..]));
        let (bytes, failure) = read_staged(&mut members, extent, unstated, most)?;
        let gzip_damage = failure.map(|error| {
            let (code, what) = match error.kind() {
                io::ErrorKind::UnexpectedEof => (Code::Truncated, "ends early".to_owned()),
                _ => (Code::Checksum, format!("is damaged ({error})")),
            };
            Finding::new(code, format!("the gzip {what}, after giving {} bytes", bytes.len()))
        });
        (self.bytes, self.gzipped, self.damage) = (Box::new(bytes), true, gzip_damage);
        Ok(self)
    }

    /// Whether `bytes` start as a gzip does.
    pub fn is_gzip(bytes: &[u8]) -> bool {
        // A header of 559,903 bytes has gzip's signature for its length.
        let has_header = || {
            let (length, rest) = bytes.split_first_chunk()?;
            Document::parse(rest.get(..u32::from_le_bytes(*length) as usize)?).ok()
        };
        let is_save = || bytes[3..].starts_with(b"\0{\"id\"") || has_header().is_some();
        bytes.starts_with(b"\x1f\x8b\x08") && !is_save()
    }

    #[cfg(feature = "files")]
    pub(crate) fn watched(self, watch: Watch) -> Self {
        Self { watch: Some(watch), ..self }
    }

    /// What tells whether their file has changed, if the bytes came from one.
    #[cfg(feature = "files")]
    pub fn watch(&self) -> Option<&Watch> {
        self.watch.as_ref()
    }

    /// Whether the input was gzipped.
    pub fn was_gzipped(&self) -> bool {
        self.gzipped
    }

    /// Whether the input was a [`BrowserRecord`], such as a blob file of Chromium's.
    pub fn was_browser_record(&self) -> bool {
        self.record_holes.is_some()
    }

    /// The bytes that such a record has lost, and that are zeros here.
    pub fn holes(&self) -> &[Range<usize>] {
        self.record_holes.as_deref().unwrap_or_default()
    }

    /// Fails if the gzip or the browser's record was damaged, so that the bytes may be cut short or
    /// wrong.
    pub fn check(&self) -> Result<(), Finding> {
        self.damage.clone().map_or(Ok(()), Err)
    }
}

impl Deref for Contents {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

/// The members of a gzip, one after another. Zeros may pad the last, as `gzip` itself allows.
struct GzipMembers<'a>(GzDecoder<&'a [u8]>);

impl Read for GzipMembers<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, rest) = (self.0.read(buffer)?, *self.0.get_ref());
            if count > 0 || buffer.is_empty() || rest.iter().all(|&byte| byte == 0) {
                return Ok(count);
            }
            self.0 = GzDecoder::new(rest);
        }
    }
}

/// How much of a gzip to expand.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Whole,
    Header,
}

/// Reads until the end or an error, which comes back beside the bytes. The buffer is sized by the
/// save's header once that is in, but never past `most`.
fn read_staged(
    stream: &mut dyn Read,
    extent: Extent,
    max_unstated: u64,
    most: u64,
) -> Result<(Vec<u8>, Option<io::Error>)> {
    let (mut buffer, mut filled) = (vec![0; 64 << 10], 0);
    let failure = loop {
        match stream.read(&mut buffer[filled..]) {
            Ok(0) => break None,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => break Some(error),
        }
        if filled < buffer.len() {
            continue;
        }
        let stated = Reading::new(&buffer).stated_length();
        if stated.is_some() && extent == Extent::Header {
            break None;
        }
        let (stated, held) = (stated.unwrap_or(0), filled as u64);
        if held > stated + max_unstated {
            let message = format!(
                "the input holds over {} MiB that no header accounts for",
                max_unstated >> 20
            );
            return Err(Finding::new(Code::OverLimit, message).into());
        }
        let wanted = if stated >= held { stated + (64 << 10) } else { 4 * held };
        let needed = wanted.min(stated + max_unstated).min(most).max(held) + 1;
        let mut larger =
            memory::zeroed(usize::try_from(needed).map_err(|_| Error::OutOfMemory { needed })?)?;
        larger[..filled].copy_from_slice(&buffer);
        buffer = larger;
    };
    buffer.truncate(filled);
    Ok((buffer, failure))
}
