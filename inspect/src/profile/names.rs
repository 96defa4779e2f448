//! The names of extracted files. Ids and origins come from the profile, and may be any text.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

/// Leaves room for a status and an extension in a name of 255 bytes.
const LONGEST_STEM: usize = 160;
/// Windows takes these for devices, whatever follows the first dot or the digit.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// `text` as one part of a path on any system. What could mean more than that becomes `%XX`.
pub fn stem(text: &str) -> String {
    let first_word = text.split('.').next().unwrap_or_default().trim_end_matches(char::is_numeric);
    let is_device = DEVICES.iter().any(|device| first_word.eq_ignore_ascii_case(device));
    let mut stem = String::new();
    for (at, letter) in text.char_indices() {
        let is_inside = at > 0 && at + 1 < text.len();
        let is_plain =
            letter.is_alphanumeric() || letter == '_' || is_inside && "-.".contains(letter);
        if stem.len() > LONGEST_STEM {
            break;
        } else if is_plain && !(is_device && at == 0) {
            stem.push(letter);
        } else {
            letter.to_string().bytes().for_each(|byte| _ = write!(stem, "%{byte:02X}"));
        }
    }
    if stem.is_empty() { "unnamed".to_owned() } else { stem }
}

/// The names that are taken, on a disk that may ignore letter case.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    /// How often each was asked for.
    requests: HashMap<String, usize>,
}

impl Names {
    /// `stem`, or else the first of `stem.2`, `stem.3` and so on that is free.
    pub fn unique(&mut self, stem: &str) -> String {
        let requests = self.requests.entry(stem.to_lowercase()).or_default();
        loop {
            *requests += 1;
            let name = if *requests == 1 { stem.to_owned() } else { format!("{stem}.{requests}") };
            if self.taken.insert(name.to_lowercase()) {
                return name;
            }
        }
    }

    pub fn is_taken(&self, stem: &str) -> bool {
        self.taken.contains(&stem.to_lowercase())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_id_is_more_than_a_name() {
        for (id, expected) in [
            ("save-1-abc", "save-1-abc"),
            ("王 v1.2", "王%20v1.2"),
            ("../../x", "%2E.%2F..%2Fx"),
            ("..", "%2E%2E"),
            ("/etc/x", "%2Fetc%2Fx"),
            ("C:\\x", "C%3A%5Cx"),
            ("-f\0\n", "%2Df%00%0A"),
            ("Com1.x", "%43om1.x"),
            ("", "unnamed"),
        ] {
            assert_eq!(stem(id), expected);
        }
        assert!(stem(&"/".repeat(999)).len() < 200);
    }

    #[test]
    fn names_differ_in_more_than_case() {
        let mut names = Names::default();
        assert_eq!(["a", "a.2", "A", "a"].map(|it| names.unique(it)), ["a", "a.2", "A.3", "a.4"]);
    }
}
