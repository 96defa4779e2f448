//! Changing a recipe's settings from text or JSON.

use serde_json::{Map, Value};
use sov_savefmt::json::excerpt;
use sov_savefmt::{Code, Finding, Remedy};

use super::source::Source;
use super::{Generator, PRESET_KEY, Recipe};
use crate::support::suggest;

/// Keys of the game's settings that affect only its display.
const DISPLAY_ONLY: [&str; 6] = [
    "map.tileSize",
    "map.chunkSize",
    "rivers.primaryWidth",
    "rivers.secondaryWidth",
    "nations.territoryAlpha",
    "nations.borderDarken",
];

impl Recipe {
    /// Lays a recipe in TOML or JSON over this one. A finding gives the line and column.
    pub fn merge_text(&mut self, text: &str) -> Result<(), Finding> {
        let source = Source::new(text);
        self.merge_groups(&source.parse()?).map_err(|(path, finding)| source.place(&path, finding))
    }

    /// Whether a recipe in TOML or JSON gives a value for a key, such as `map.width`.
    pub fn text_sets(text: &str, path: &str) -> bool {
        let (group, key) = path.split_once('.').unwrap_or((path, ""));
        let groups = Source::new(text).parse().unwrap_or_default();
        groups.contains_key(path) || groups.get(group).is_some_and(|it| it.get(key).is_some())
    }

    /// Lays an object of groups over this recipe.
    pub fn merge_json(&mut self, groups: &Value) -> Result<(), Finding> {
        let groups = groups.as_object().ok_or_else(|| mismatch("a recipe", "an object", groups))?;
        self.merge_groups(groups).map_err(|(_, finding)| finding)
    }

    /// Sets one key, such as `map.seaLevel`, to a value as a person would type it.
    pub fn set(&mut self, path: &str, typed: &str) -> Result<(), Finding> {
        let (path, typed) = (path.trim(), typed.trim());
        let value = match (serde_json::from_str(typed), typed.parse::<f64>()) {
            _ if path.starts_with("names.") && !typed.starts_with(['[', '"']) => {
                typed.split(',').map(str::trim).collect()
            }
            (Ok(value), _) => value,
            (_, Ok(number)) if number.is_finite() => number.into(),
            _ => typed.into(),
        };
        self.set_value(path, &value)
    }

    /// A failure comes with the path of the key that caused it.
    fn merge_groups(&mut self, groups: &Map<String, Value>) -> Result<(), (String, Finding)> {
        if let Some(name) = groups.get(PRESET_KEY) {
            let name = name.as_str().ok_or_else(|| mismatch("`preset`", "a name", name));
            *self = name.and_then(Self::preset).map_err(|it| (PRESET_KEY.to_owned(), it))?;
        }
        for (group, settings) in groups.iter().filter(|(key, _)| *key != PRESET_KEY) {
            let known = self.all_groups().iter().any(|known| known.key == *group);
            match settings.as_object() {
                Some(settings) if known || !settings.is_empty() => {
                    for (key, value) in settings {
                        let path = format!("{group}.{key}");
                        self.set_value(&path, value).map_err(|finding| (path, finding))?;
                    }
                }
                None if known => {
                    let finding = mismatch(&format!("`{group}`"), "a group of settings", settings);
                    return Err((group.clone(), finding));
                }
                _ => self.set_value(group, settings).map_err(|finding| (group.clone(), finding))?,
            }
        }
        Ok(())
    }

    fn set_value(&mut self, path: &str, value: &Value) -> Result<(), Finding> {
        if DISPLAY_ONLY.contains(&path) {
            return Ok(());
        }
        let (generator, (group, key)) = (self.generator, path.split_once('.').unwrap_or(("", "")));
        let group = self.all_groups().into_iter().find(|known| known.key == group);
        let setting = group.and_then(|group| group.settings.into_iter().find(|it| it.key == key));
        let Some(setting) = setting else { return Err(self.unknown_key(path)) };
        if let Some(only) = setting.only.filter(|&only| only != generator) {
            return Err(other_generators(path, only, generator));
        }
        if !setting.allowed.admits(value) {
            return Err(mismatch(&format!("`{path}`"), setting.allowed, value));
        }
        setting.slot.set(value);
        Ok(())
    }

    fn unknown_key(&mut self, path: &str) -> Finding {
        let (mut groups, mut paths) = (Vec::new(), Vec::new());
        for group in self.groups() {
            paths.extend(group.settings.iter().map(|it| format!("{}.{}", group.key, it.key)));
            groups.push(group.key);
        }
        let (advice, remedies): (String, &[Remedy]) = match (path, suggest::nearest(path, &paths)) {
            ("seed", _) => {
                ("a recipe serves every seed, so give the seed separately".into(), &[Remedy::Seed])
            }
            (PRESET_KEY, _) => ("choose the preset before any setting".into(), &[Remedy::Preset]),
            (_, Some(nearest)) => (format!("did you mean `{nearest}`?"), &[]),
            (_, None) => (format!("the groups of keys are {}", groups.join(", ")), &[]),
        };
        Finding::new(Code::BadValue, format!("unknown key `{}`; {advice}", excerpt(path)))
            .remedied_by(remedies)
    }
}

fn other_generators(path: &str, only: Generator, generator: Generator) -> Finding {
    let message = format!(
        "`{path}` belongs to the {only} generator, and this recipe is for {generator}; \
         remove it, or start from the preset `{only}`"
    );
    Finding::new(Code::BadValue, message).remedied_by(&[Remedy::Preset])
}

pub(super) fn mismatch(what: &str, expected: impl std::fmt::Display, found: &Value) -> Finding {
    let found = excerpt(&found.to_string());
    Finding::new(Code::BadValue, format!("expected {expected} for {what}, found {found}"))
}
