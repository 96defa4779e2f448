//! How a name is written on a map.

use sov_savefmt::{Code, Finding};

use crate::features::Features;

/// The most characters of a name that a label holds.
const LONGEST: usize = 48;

/// A warning for each name that is too long for its label.
pub fn shortened_names(features: &Features) -> Vec<Finding> {
    let nations = features.nations.iter().map(|nation| &nation.name);
    let names = nations.chain(features.places.iter().filter_map(|place| place.name.as_ref()));
    let warning = |name: &String| {
        let shown =
            Some(on_one_line(name, LONGEST)).filter(|it| *it != on_one_line(name, usize::MAX))?;
        let message = format!("a name has over {LONGEST} characters, so its label is {shown:?}");
        Some(Finding::warning(Code::OverLimit, message))
    };
    names.filter_map(warning).collect()
}

pub(super) fn label_text(name: &str, is_in_capitals: bool) -> String {
    let text = on_one_line(name, LONGEST);
    if is_in_capitals { in_capitals(&text) } else { text }
}

/// Past `longest` characters it ends in an ellipsis, after a whole word if that leaves enough.
pub(crate) fn on_one_line(name: &str, longest: usize) -> String {
    let words = name.split(|it: char| it.is_whitespace() || it.is_control());
    let mut text = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    if let Some((end, next)) = text.char_indices().nth(longest) {
        let space = text[..end + next.len_utf8()].rfind(' ').filter(|&at| 2 * at > end);
        text.replace_range(space.unwrap_or(end).., "…");
    }
    text
}

/// Greek capitals carry no accents or breathings. Where one kept two vowels apart, a diaeresis on
/// the second does so.
fn in_capitals(text: &str) -> String {
    const DIAERESIS: char = '\u{308}';
    let (mut capitals, mut lost_accent) = (String::new(), false);
    for letter in text.to_uppercase().chars() {
        let last = capitals.chars().rfind(|&it| it != DIAERESIS).unwrap_or(' ');
        let follows_greek = matches!(last, 'Α'..='Ϋ');
        if follows_greek
            && matches!(letter, '\u{300}' | '\u{301}' | '\u{313}' | '\u{314}' | '\u{342}')
        {
            lost_accent = true;
            continue;
        }
        let bare = without_greek_accent(letter);
        capitals.push(match (last, letter) {
            ('Α' | 'Ε' | 'Ο' | 'Υ', 'Ι') if lost_accent => 'Ϊ',
            ('Α' | 'Ε' | 'Ο', 'Υ') if lost_accent => 'Ϋ',
            _ => bare,
        });
        lost_accent = bare != letter;
    }
    capitals
}

fn without_greek_accent(capital: char) -> char {
    match u32::from(capital) {
        0x386 | 0x1f08..=0x1f0f | 0x1fba | 0x1fbb => 'Α',
        0x388 | 0x1f18..=0x1f1d | 0x1fc8 | 0x1fc9 => 'Ε',
        0x389 | 0x1f28..=0x1f2f | 0x1fca | 0x1fcb => 'Η',
        0x38a | 0x1f38..=0x1f3f | 0x1fda | 0x1fdb => 'Ι',
        0x38c | 0x1f48..=0x1f4d | 0x1ff8 | 0x1ff9 => 'Ο',
        0x38e | 0x1f59..=0x1f5f | 0x1fea | 0x1feb => 'Υ',
        0x38f | 0x1f68..=0x1f6f | 0x1ffa | 0x1ffb => 'Ω',
        0x1fec => 'Ρ',
        _ => capital,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_greek_capitals_drop_their_accents() {
        for (name, capitals) in [
            ("Ελλάδα", "ΕΛΛΑΔΑ"),
            ("Ελλα\u{301}δα", "ΕΛΛΑΔΑ"),
            ("Ήπειρος", "ΗΠΕΙΡΟΣ"),
            ("Εύβοια", "ΕΥΒΟΙΑ"),
            ("Μάιος", "ΜΑΪΟΣ"),
            ("Αχαΐα", "ΑΧΑΙ\u{308}Α"),
            ("Ἀθῆναι", "ΑΘΗΝΑΙ"),
            ("Łęczyca e\u{301} й", "ŁĘCZYCA E\u{301} Й"),
        ] {
            assert_eq!(label_text(name, true), capitals);
            assert_eq!(label_text(name, false), name);
        }
    }

    #[test]
    fn a_long_name_ends_after_a_whole_word() {
        assert_eq!(on_one_line("Sea of\n Storms", 13), "Sea of Storms");
        assert_eq!(on_one_line("Sea of Storms", 9), "Sea of…");
        assert_eq!(on_one_line("Sea of Storms", 6), "Sea of…");
        assert_eq!(on_one_line("A Llanfairpwll", 9), "A Llanfai…");
    }
}
