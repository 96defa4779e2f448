//! Saves inside something else: base64, a printed array, one gzip too many, or a Git LFS pointer.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use memchr::memmem;
use sov_savefmt::{Code, Contents, Finding, Reading, Result, UNCLAIMED, memory};

use super::without_bom;

/// What comes before the data, such as a data URL's media type, is no longer than this.
const LONGEST_LEAD: usize = 256;
const LONGEST_POINTER: usize = 4096;
/// Text is tried as base64 if it starts with this many of its digits.
const FEWEST_DIGITS: usize = 16;

pub(crate) fn lfs_pointer(bytes: &[u8]) -> Option<Finding> {
    let text = without_bom(bytes).trim_ascii_start();
    (bytes.len() < LONGEST_POINTER && text.starts_with(b"version https://git-lfs")).then(|| {
        let message = "expected a save, found the pointer that Git LFS keeps in its place; \
                       run `git lfs pull`";
        Finding::new(Code::LfsPointer, message).at_bytes(0..bytes.len())
    })
}

/// What `bytes` hold, if they are a wrapping of anything.
pub(crate) fn undo(bytes: &[u8]) -> Result<Option<(Finding, Vec<u8>)>> {
    let text = without_bom(bytes).trim_ascii_start();
    let (wrapping, inner) = if Contents::is_gzip(bytes) {
        ("gzipped more than once", memory::copied(bytes)?)
    } else if let Some(numbers) = printed_array(text) {
        ("printed as a list of numbers", read_numbers(numbers)?)
    } else if let Some((wrapping, digits)) = base64_digits(text) {
        (wrapping, read_base64(digits)?)
    } else {
        return Ok(None);
    };
    let cause =
        Finding::new(Code::Wrapped, format!("expected a save's bytes, found them {wrapping}"));
    Ok(Some((cause.at_bytes(0..bytes.len()), inner)))
}

/// `bytes` without one layer of gzip, if they have it, and what was wrong with that.
pub(crate) fn out_of_gzip(bytes: Vec<u8>) -> Result<(Vec<u8>, Option<Finding>)> {
    if !Contents::is_gzip(&bytes) {
        return Ok((bytes, None));
    }
    let contents = Contents::new(bytes)?;
    Ok((memory::copied(&contents)?, contents.check().err()))
}

fn lead(text: &[u8]) -> &[u8] {
    &text[..text.len().min(LONGEST_LEAD)]
}

/// The text from the first number on, or from the bracket before it.
fn printed_array(text: &[u8]) -> Option<&[u8]> {
    let start = match text.first()? {
        b'0'..=b'9' => 0,
        b'{' if text[1..].trim_ascii_start().starts_with(b"\"0\"") => 0,
        // `[88,70`, `Uint8Array(9) [88, 70` and `{"type":"Buffer","data":[88,70`.
        b'[' | b'U' | b'{' => memchr::memchr(b'[', lead(text))?,
        _ => return None,
    };
    let numbers = &text[start..];
    let belongs = |byte: &u8| {
        byte.is_ascii_digit() || byte.is_ascii_whitespace() || b"[]{}\":,".contains(byte)
    };
    (lead(numbers).iter().all(belongs) && lead(numbers).contains(&b',')).then_some(numbers)
}

/// The bytes of a list, as far as it is one. Keys must count up from 0.
fn read_numbers(text: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = memory::zeroed(text.len() / 2 + 1)?;
    let (mut count, mut number) = (0, None::<usize>);
    for &character in text {
        if character.is_ascii_digit() {
            let tens = number.unwrap_or(0).saturating_mul(10);
            number = Some(tens.saturating_add(usize::from(character - b'0')));
            continue;
        }
        let ends_value = matches!(character, b',' | b']' | b'}') || character.is_ascii_whitespace();
        match number.take() {
            Some(key) if character == b'"' && key == count => {}
            Some(value @ ..=255) if ends_value => {
                bytes[count] = value as u8;
                count += 1;
            }
            None if ends_value || matches!(character, b'[' | b'{' | b'"' | b':') => {}
            _ => break,
        }
    }
    bytes.truncate(count);
    // A number at the very end may have lost digits, unless it is a bare list's last.
    if let Some(last) = number.and_then(|last| u8::try_from(last).ok())
        && text[0].is_ascii_digit()
    {
        let is_cut_from_unclaimed =
            [UNCLAIMED / 100, UNCLAIMED / 10].contains(&last) && bytes.last() == Some(&UNCLAIMED);
        bytes.push(last);
        let stated = Reading::new(&bytes).stated_length().unwrap_or(0);
        if stated > bytes.len() as u64 || is_cut_from_unclaimed {
            bytes.pop();
        }
    }
    Ok(bytes)
}

fn is_base64_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_')
}

fn base64_digits(text: &[u8]) -> Option<(&'static str, &[u8])> {
    const MARK: &[u8] = b";base64,";
    let text = text.strip_prefix(b"\"").unwrap_or(text);
    if text.starts_with(b"data:") {
        return Some(("in a data URL", &text[memmem::find(lead(text), MARK)? + MARK.len()..]));
    }
    text.get(..FEWEST_DIGITS)?
        .iter()
        .all(|&byte| is_base64_digit(byte))
        .then_some(("in base64", text))
}

/// The bytes of base64 in either alphabet, as far as it is that.
fn read_base64(text: &[u8]) -> Result<Vec<u8>> {
    const SKIP: u8 = 1;
    const STOP: u8 = 0;
    let standard: [u8; 256] = std::array::from_fn(|byte| match byte as u8 {
        b'-' => b'+',
        b'_' => b'/',
        digit if is_base64_digit(digit) => digit,
        space if space.is_ascii_whitespace() => SKIP,
        _ => STOP,
    });
    let (mut digits, mut count) = (memory::zeroed(text.len())?, 0);
    for digit in text.iter().map(|&byte| standard[usize::from(byte)]).take_while(|&d| d != STOP) {
        digits[count] = digit;
        count += usize::from(digit != SKIP);
    }
    // One digit alone is no whole byte.
    count -= usize::from(count % 4 == 1);
    let lenient = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let mut bytes = memory::zeroed(base64::decoded_len_estimate(count))?;
    let length = GeneralPurpose::new(&STANDARD, lenient).decode_slice(&digits[..count], &mut bytes);
    bytes.truncate(length.unwrap_or(0));
    Ok(bytes)
}
