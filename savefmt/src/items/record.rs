//! The text of one item: `id,parent,type,qty,x,y`.

use super::Item;
use super::digits::JsDigits;
use crate::finding::report::excerpt;
use crate::{Code, Error, Point, Result};

const FIELDS: usize = 6;
const NO_PARENT: &str = "world";
/// What the game's encoder writes for a number that an item never had.
const ABSENT: &str = "NaN";
/// The characters that end a field, an item, a list or a name in one spelling or the other.
const DELIMITERS: [char; 5] = [',', ';', '|', '/', ':'];

/// An item as it was read.
pub(super) struct Record<'a> {
    pub item: Item<'a>,
    pub has_nan: bool,
}

/// Why a text is not an item.
#[derive(Clone, Copy, Debug)]
pub(super) enum Fault<'a> {
    FieldCount(usize),
    Field { expected: &'static str, found: &'a str },
}

impl Fault<'_> {
    pub fn code(self) -> Code {
        if matches!(self, Self::FieldCount(7)) { Code::OldLayout } else { Code::Syntax }
    }

    pub fn message(self, record: &str) -> String {
        let record = excerpt(record);
        match self {
            Self::FieldCount(7) => format!(
                "{record} is a seven-field item, from a layout that the game has dropped; \
                 rewrite it as id,parent,type,qty,x,y"
            ),
            Self::FieldCount(count) => {
                format!(
                    "expected 3 to 6 fields (id,parent,type,qty,x,y), found {count} in {record}"
                )
            }
            Self::Field { expected, found: "" } => format!("expected {expected} in {record}"),
            Self::Field { expected, found } => {
                format!("expected {expected}, found {} in {record}", excerpt(found))
            }
        }
    }
}

#[inline]
pub(super) fn is_item_id(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

pub(super) fn is_list_id(text: &str) -> bool {
    is_item_id(text.strip_prefix('_').unwrap_or(text))
}

#[inline]
pub(super) fn names_a_parent(field: &str) -> bool {
    !matches!(field, "" | NO_PARENT)
}

#[inline]
fn is_type(text: &str) -> bool {
    if text.bytes().all(|byte| (b'!'..=b'z').contains(&byte)) {
        return !text.is_empty();
    }
    let is_clean = text.bytes().all(|byte| byte >= b' ' && byte != b'|');
    is_clean && text.trim().len() == text.len()
}

/// The id of a record that is known to decode.
#[inline]
pub(super) fn id_of(record: &str) -> &str {
    &record[..record.bytes().position(|byte| byte == b',').unwrap_or(record.len())]
}

/// Reads a record that has no stray white space; see [`tidy`].
#[inline]
pub(super) fn decode<'a>(record: &'a str, list: &'a str) -> Result<Record<'a>, Fault<'a>> {
    let fields @ [id, parent, kind, qty, x, y] = fields(record)?;
    let require = |is_valid: bool, expected, found| match is_valid {
        true => Ok(()),
        false => Err(Fault::Field { expected, found }),
    };
    require(is_item_id(id), "an id made of 0-9, A-Z and a-z", id)?;
    require(!names_a_parent(parent) || is_list_id(parent), "the id of a parent", parent)?;
    require(is_type(kind), "a type", kind)?;
    let has_nan = qty == ABSENT || x == ABSENT || y == ABSENT;
    Ok(Record { item: item_of(fields, list)?, has_nan })
}

/// The item of a record that [`decode`] has accepted before, without checking its ids and type again.
#[inline]
pub(super) fn decode_checked<'a>(record: &'a str, list: &'a str) -> Item<'a> {
    let item = fields(record).and_then(|fields| item_of(fields, list));
    item.expect("records are checked before they are kept")
}

#[inline(always)]
fn item_of<'a>(fields: [&'a str; FIELDS], list: &'a str) -> Result<Item<'a>, Fault<'a>> {
    let [id, parent, kind, qty, x, y] = fields;
    let parent = Some(parent).filter(|parent| names_a_parent(parent));
    let qty = number(qty, 1.0, "a number for qty")?;
    let position = Point::new(number(x, 0.0, "a number for x")?, number(y, 0.0, "a number for y")?);
    Ok(Item { id, list, parent, kind, qty, position })
}

#[inline(always)]
fn fields(record: &str) -> Result<[&str; FIELDS], Fault<'_>> {
    let mut fields = [""; FIELDS];
    let Some(mut commas) = comma_bits(record.as_bytes()) else {
        fields.iter_mut().zip(record.split(',')).for_each(|(field, text)| *field = text);
        return counted(fields, record.split(',').count());
    };
    let (mut start, mut count) = (0, 1);
    while commas != 0 && count < FIELDS {
        let end = commas.trailing_zeros() as usize;
        fields[count - 1] = &record[start..end];
        (start, count, commas) = (end + 1, count + 1, commas & (commas - 1));
    }
    fields[count - 1] = &record[start..];
    counted(fields, if commas == 0 { count } else { count + commas.count_ones() as usize })
}

#[inline]
fn counted(fields: [&str; FIELDS], count: usize) -> Result<[&str; FIELDS], Fault<'_>> {
    if (3..=FIELDS).contains(&count) { Ok(fields) } else { Err(Fault::FieldCount(count)) }
}

/// A bit for each comma of a record of 8 to 64 bytes, found eight bytes at a time.
#[inline]
fn comma_bits(record: &[u8]) -> Option<u64> {
    const LOW_BITS: u64 = u64::from_le_bytes([0x7F; 8]);
    let of_word = |word: &[u8; 8]| {
        let differences = u64::from_le_bytes(*word) ^ u64::from_le_bytes([b','; 8]);
        let top_bits = !((differences & LOW_BITS).wrapping_add(LOW_BITS) | differences | LOW_BITS);
        // The product gathers each byte's top bit into the highest byte.
        (top_bits >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    let last = record.last_chunk().filter(|_| record.len() <= 64)?;
    let words = record.as_chunks().0.iter().enumerate();
    let start = of_word(last) << (record.len() - 8);
    Some(words.fold(start, |bits, (number, word)| bits | of_word(word) << (8 * number)))
}

#[inline]
fn number<'a>(field: &'a str, default: f64, expected: &'static str) -> Result<f64, Fault<'a>> {
    const EXACT_DIGITS: usize = 15;
    if field.is_empty() {
        return Ok(default);
    }
    let digit =
        |sum: i64, byte: u8| byte.is_ascii_digit().then(|| sum * 10 + i64::from(byte - b'0'));
    let whole = if field.len() <= EXACT_DIGITS { field.bytes().try_fold(0, digit) } else { None };
    match whole {
        Some(whole) => Ok(whole as f64),
        None if field == ABSENT => Ok(default),
        None => (field.parse().ok().filter(|value: &f64| value.is_finite()))
            .ok_or(Fault::Field { expected, found: field }),
    }
}

pub(super) fn without_line_breaks(text: &str) -> String {
    text.replace(['\r', '\n'], "")
}

/// A record without its line breaks and the spaces around its fields.
pub(super) fn tidy(record: &str) -> String {
    without_line_breaks(record).split(',').map(str::trim).collect::<Vec<_>>().join(",")
}

/// The text of an item, which must read back as the same item in either spelling.
pub(super) fn encode(item: &Item) -> Result<String> {
    check(item).map(|()| spell(item))
}

/// The text of an item whose id, parent and type were read from a record.
pub(super) fn spell(item: &Item) -> String {
    let Point { x, y } = item.position;
    let has_position = item.is_placed() || (x, y) != (0.0, 0.0);
    let mut digits = [JsDigits::default(); 3];
    let [qty_digits, x_digits, y_digits] = &mut digits;
    let qty = if item.qty == 1.0 { "".into() } else { qty_digits.format_in_full(item.qty) };
    let (x, y) = (x_digits.format_in_full(x), y_digits.format_in_full(y));
    let parent = item.parent.unwrap_or_default();
    let fields = [item.id, parent, item.kind, &qty, &x, &y];
    fields[..if has_position { FIELDS } else { 3 + usize::from(!qty.is_empty()) }].join(",")
}

pub(super) fn check(item: &Item) -> Result<()> {
    const ID_RULE: &str = "ids are made of 0-9, A-Z and a-z";
    let Item { id, list, parent, kind, qty, position } = *item;
    let refuse = |field: &str, value: &str, rule: &str| {
        Err(Error::Misuse(format!("cannot write the {field} {}: {rule}", excerpt(value))))
    };
    if !is_item_id(id) {
        return refuse("id", id, ID_RULE);
    }
    if !is_list_id(list) {
        return refuse("list", list, "a list is an item's id, or a reserved id such as _s");
    }
    if let Some(parent) = parent.filter(|parent| *parent == NO_PARENT || !is_list_id(parent)) {
        return refuse("parent", parent, &format!("{ID_RULE}, and `{NO_PARENT}` means none"));
    }
    if !is_type(kind) || kind.contains(DELIMITERS) {
        return refuse("type", kind, "a type is a word without the delimiters , ; | / and :");
    }
    match [qty, position.x, position.y].into_iter().find(|number| !number.is_finite()) {
        Some(number) => refuse("number", &number.to_string(), "it must be finite"),
        None => Ok(()),
    }
}
