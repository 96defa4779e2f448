//! Merging JSON lists whose entries have keys of their own, so that their order does not count.

use std::collections::BTreeMap;

use sov_savefmt::json;

use super::objects::Values;
use super::{Side, Versions};

/// An entry's key with the number of earlier entries that have it too, and the entry's JSON.
type Entry<'j, K> = ((K, usize), &'j str);

/// The three versions of a list, with their entries matched up.
pub(super) struct KeyedLists<'j, K> {
    whole: Values<'j>,
    lists: Versions<Vec<Entry<'j, K>>>,
    matched: BTreeMap<(K, usize), Values<'j>>,
}

impl<'j, K: Copy + Ord> KeyedLists<'j, K> {
    /// Matches the entries, unless the sides have the same text or `key_of` cannot read an entry.
    /// A list that is absent is empty.
    pub fn read(whole: Values<'j>, key_of: impl Fn(&str) -> Option<K>) -> Option<Self> {
        if whole.ours == whole.theirs {
            return None;
        }
        let Versions { base, ours, theirs } = whole.map(|list| entries(list, &key_of));
        let lists = Versions { base: base?, ours: ours?, theirs: theirs? };
        let mut matched = BTreeMap::<_, Values>::new();
        for &(key, json) in &lists.base {
            matched.entry(key).or_default().base = Some(json);
        }
        for &(key, json) in &lists.ours {
            matched.entry(key).or_default().ours = Some(json);
        }
        for &(key, json) in &lists.theirs {
            matched.entry(key).or_default().theirs = Some(json);
        }
        Some(Self { whole, lists, matched })
    }

    pub fn entries(&self) -> impl Iterator<Item = (K, Values<'j>)> {
        self.matched.iter().map(|(&(key, _), &values)| (key, values))
    }

    /// The JSON of the list of what `merge` gives for each entry.
    pub fn merge(&self, mut merge: impl FnMut(K, Values<'j>) -> Option<&'j str>) -> Option<String> {
        let entries = self.matched.iter();
        let mut merged =
            Vec::from_iter(entries.filter_map(|(&key, &it)| Some((key, merge(key.0, it)?))));

        // An entry that is new to us goes after the one that it follows in their list.
        let ours = self.lists.ours.iter().zip(1..).map(|((key, _), place)| (*key, (place, 0)));
        let (mut places, mut place) = (BTreeMap::from_iter(ours), (0, 0));
        for (key, _) in &self.lists.theirs {
            place = *places.entry(*key).or_insert((place.0, place.1 + 1));
        }
        merged.sort_by_cached_key(|(key, _)| places[key]);
        match Side::ALL.into_iter().find(|&side| *self.lists.as_ref().of(side) == merged) {
            Some(side) => self.whole.of(side).map(str::to_owned),
            None => Some(format!("[{}]", Vec::from_iter(merged.iter().map(|it| it.1)).join(","))),
        }
    }
}

fn entries<K: Copy + Ord>(
    list: Option<&str>,
    key_of: impl Fn(&str) -> Option<K>,
) -> Option<Vec<Entry<'_, K>>> {
    let mut counts = BTreeMap::new();
    let entry = |json| {
        let key = key_of(json)?;
        Some(((key, *counts.entry(key).and_modify(|count| *count += 1).or_insert(0)), json))
    };
    json::entries(list.unwrap_or("[]"))?.into_iter().map(entry).collect()
}
