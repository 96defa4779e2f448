//! The outer shape that every version shares: a length, then that many bytes of JSON.

use std::io::{self, IoSlice, Write};

use memchr::memmem;
use serde::de::IgnoredAny;

use crate::json::{self, Document};
use crate::limits::MAX_HEADER_BYTES;
use crate::{Code, Finding, keys};

/// The offset of the header's JSON in a file of any version.
pub const HEADER_START: usize = 4;

/// The JSON at the start of a file.
pub(crate) struct Envelope {
    pub header: Document,
    /// Set if the header was found in spite of its length field.
    pub wrong_length: Option<Finding>,
}

impl Envelope {
    /// Writes a header with its length, and then `payload`.
    pub fn write<'p>(
        header: &str,
        payload: impl IntoIterator<Item = &'p [u8]>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let length = (header.len() as u32).to_le_bytes();
        let mut parts = vec![IoSlice::new(&length), IoSlice::new(header.as_bytes())];
        for part in payload.into_iter().filter(|part| !part.is_empty()) {
            parts.push(IoSlice::new(part));
        }
        // One vectored write lets a buffer take its full size at once.
        let mut unwritten = &mut parts[..];
        while !unwritten.is_empty() {
            match out.write_vectored(unwritten) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(written) => IoSlice::advance_slices(&mut unwritten, written),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub fn read(bytes: &[u8]) -> Result<Self, Finding> {
        let Some((length, rest)) = bytes.split_first_chunk().filter(|(_, rest)| !rest.is_empty())
        else {
            return Err(too_short(bytes));
        };
        let stated = u32::from_le_bytes(*length) as usize;
        let failure = match rest.get(..stated).map(Document::parse) {
            Some(Ok(header)) => return Ok(Self { header, wrong_length: None }),
            Some(Err(failure)) => Some(failure.shifted(HEADER_START)),
            None => None,
        };
        let rest = &rest[..rest.len().min(MAX_HEADER_BYTES)];
        let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<IgnoredAny>();
        let first_value = rest.starts_with(b"{").then(|| values.next()).flatten();
        let unfinished = match &first_value {
            // A cut inside a number reads as a bad number rather than as the end of the text.
            Some(Err(error)) => json::error_offset(rest, error) + 1 >= rest.len(),
            Some(Ok(_)) => rest[values.byte_offset()..].trim_ascii().is_empty(),
            None => false,
        };
        if let (Some(Ok(_)), false) = (first_value, unfinished)
            && let Some(envelope) = Self::despite_length(&rest[..values.byte_offset()], stated)
        {
            return Ok(envelope);
        }
        Err(match failure {
            _ if unfinished && stated > MAX_HEADER_BYTES => {
                let message = format!("a header of {stated} bytes is past the limit of 64 MiB");
                Finding::new(Code::OverLimit, message).at_bytes(0..HEADER_START)
            }
            None if unfinished => {
                let message =
                    format!("the file ends {} bytes into a header of {stated}", rest.len());
                Finding::new(Code::Truncated, message).at_bytes(bytes.len()..HEADER_START + stated)
            }
            Some(failure) if failure.code == Code::OverLimit && rest.starts_with(b"{") => failure,
            _ if !resembles_a_save(rest, stated) => not_a_save(bytes),
            Some(failure) if failure.code == Code::Syntax => {
                let message = format!("the header is not JSON: {}", failure.message);
                Finding { code: Code::HeaderDamaged, message, ..failure }
            }
            _ => Finding::new(Code::HeaderDamaged, "the start of the file is overwritten")
                .at_bytes(0..HEADER_START),
        })
    }

    fn despite_length(json: &[u8], stated: usize) -> Option<Self> {
        let header = Document::parse(json).ok()?;
        header.raw(keys::FORMAT_VERSION)?;
        let message =
            format!("the header is {} bytes long, but the file says {stated}", json.len());
        let finding = Finding::new(Code::HeaderLength, message).at_bytes(0..HEADER_START);
        Some(Self { header, wrong_length: Some(finding) })
    }

    /// The offset of the first byte after the header.
    pub fn end(&self) -> usize {
        HEADER_START + self.header.text().len()
    }
}

fn resembles_a_save(after_length: &[u8], stated: usize) -> bool {
    const LANDMARKS: [&str; 3] = ["\"strategicPoints\":", "\"resourceDensity\":", "\"bandRows\":"];
    let starts_like_one = stated <= MAX_HEADER_BYTES && after_length.starts_with(b"{\"");
    // Text that merely mentions a save's keys has none of the zero bytes of a length or a layer.
    let is_binary = || stated <= MAX_HEADER_BYTES || memchr::memchr(0, after_length).is_some();
    starts_like_one
        || LANDMARKS.iter().any(|key| memmem::find(after_length, key.as_bytes()).is_some())
            && is_binary()
}

fn too_short(bytes: &[u8]) -> Finding {
    if bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()) {
        return not_a_save(bytes);
    }
    let message = format!("the file ends after {} bytes, before its header", bytes.len());
    Finding::new(Code::Truncated, message).at_bytes(bytes.len()..bytes.len())
}

pub(crate) fn not_a_save(bytes: &[u8]) -> Finding {
    let message = match &bytes[..bytes.len().min(16)] {
        [] => "the file is empty".to_owned(),
        start => {
            format!("expected a length and a save's header, found \"{}\"", start.escape_ascii())
        }
    };
    Finding::new(Code::NotASave, message).at_bytes(0..0)
}
