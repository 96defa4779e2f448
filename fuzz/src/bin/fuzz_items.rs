//! Item lists and land files. Whatever is read must mean the same in every spelling.
#![no_main]

use sov_savefmt::items::{Diff, ItemList, ItemWorld, Land, LandKey, Lands, Spelling};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = (sov_savefmt::TextKind::of(text.as_bytes()), ItemList::check(text, None));
    if let Ok(land) = Land::parse(LandKey::new(1, -1), text) {
        Lands::new(vec![land]).check(true);
    }
    let Ok(list) = ItemList::parse(text) else { return };
    for respelt in Spelling::ALL.into_iter().filter_map(|spelling| list.spelt(spelling).ok()) {
        assert!(Diff::between(&list, &ItemList::parse(&respelt).unwrap()).is_empty());
    }
    let first = list.items().next().map(|item| item.id.to_owned());
    let mut world = ItemWorld::new(None, list);
    world.around(LandKey::new(0, 0));
    let _ = world.remove(&first.unwrap_or_default());
    world.compact();
    if let Ok(edited) = world.moved().to_text() {
        ItemList::parse(&edited).unwrap();
    }
});
