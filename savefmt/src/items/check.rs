//! What can be wrong with lists and lands that read well.

use super::index::Slot;
use super::list::MOVED;
use super::{ItemList, ItemWorld, Land, LandKey, Lands, STORAGE_QUOTA, list_title};
use crate::finding::report::{Report, excerpt};
use crate::text::literal::QUOTES;
use crate::{Code, Finding, Severity, TextPosition};

/// How many warnings of a kind are spelled out for a job other than checking.
const WARNINGS_LISTED: usize = 3;
const NEAR_QUOTA: usize = STORAGE_QUOTA / 10 * 8;

impl ItemList<'_> {
    /// What was odd about the text, in brief: ids that stand twice, and `NaN` fields.
    pub fn warnings(&self) -> Vec<Finding> {
        let mut file = File::new(self, None, Report::listing(WARNINGS_LISTED));
        file.oddities();
        file.report.finish().into_iter().map(Finding::into_warning).collect()
    }

    /// A warning if the list is near the storage quota, or past it.
    pub fn quota_warning(&self) -> Option<Finding> {
        let length = Some(self.stored_length()).filter(|length| *length >= NEAR_QUOTA)?;
        let message = format!(
            "the list takes {length} characters, {}% of the storage quota of about \
             {STORAGE_QUOTA}; past it the game cannot save, so try compacting",
            length as u64 * 100 / STORAGE_QUOTA as u64
        );
        Some(Finding::warning(Code::NearQuota, message))
    }

    /// Everything that is wrong with a moved list. Without `lands`, it may name ids that it lacks.
    pub fn check(text: &str, lands: Option<&Lands>) -> Vec<Finding> {
        let world = match ItemList::read(text, Report::default()) {
            Ok(list) => ItemWorld::new(lands, list),
            Err(errors) => return errors,
        };
        let mut file = File::new(&world.moved, None, Report::default());
        file.oddities();
        file.reserved_lists();
        file.storage();
        for (slot, code, message) in broken_links(&world, &[]) {
            let (list, own_slot) = world.place(slot);
            if slot >= world.first_moved_slot() {
                file.add(Severity::Error, code, list.entry(own_slot).offset, || message);
            } else if caused_by_moved(&world, slot, code) {
                file.report.add(code, || Finding::new(code, format!("in the lands, {message}")));
            }
        }
        for slot in world.moved.slots().filter(|slot| world.is_redundant(*slot)) {
            file.warn(Code::Redundant, slot, "is just as its land has it; compacting drops it");
        }
        file.report.finish()
    }
}

/// A default item's own faults are its land's to report.
fn caused_by_moved(world: &ItemWorld, slot: Slot, code: Code) -> bool {
    let item = world.item(slot);
    let target = if code == Code::MissingParent { item.parent } else { item.holder() };
    target.is_some_and(|id| world.moved.find(id).next().is_some())
}

impl Lands {
    /// What was odd about each land, in brief and in the order of the lands.
    pub fn warnings(&self) -> Vec<Vec<Finding>> {
        let files = self.files(|| Report::listing(WARNINGS_LISTED));
        let warnings = |file: File| file.report.finish().into_iter().map(Finding::into_warning);
        files.into_iter().map(|file| warnings(file).collect()).collect()
    }

    /// Everything that is wrong with each land, in the order of the lands.
    ///
    /// Unless these are all the lands, an id that none of them has is only a warning.
    pub fn check(&self, is_whole_world: bool) -> Vec<Vec<Finding>> {
        let mut files = self.files(Report::default);
        for (file, land) in files.iter_mut().zip(self.lands()) {
            file.reserved_lists();
            file.strays(land.key);
        }
        let world = ItemWorld::new(Some(self), ItemList::default());
        for (slot, code, message) in broken_links(&world, &[]) {
            let is_certain = is_whole_world || code == Code::ContainerLoop;
            let severity = if is_certain { Severity::Error } else { Severity::Warning };
            let offset = self.defaults.entry(slot).offset;
            files[self.land_of(slot)].add(severity, code, offset, || message);
        }
        files.into_iter().map(|file| file.report.finish()).collect()
    }

    /// Each land's file, with its oddities and the ids that an earlier land has too.
    fn files(&self, report: impl Fn() -> Report) -> Vec<File<'_>> {
        let lands = self.lands().iter();
        let mut files: Vec<_> = lands.map(|it| File::new(&it.list, Some(it), report())).collect();
        files.iter_mut().for_each(File::oddities);
        for &[earlier, later] in &self.defaults.duplicates {
            let [first, second] = [earlier, later].map(|slot| self.land_of(slot));
            let offset = |slot| self.defaults.entry(slot).offset;
            let message = || {
                let land = &self.lands()[first];
                let (text, at) = land.locate(offset(earlier) as usize);
                let (id, name) = (excerpt(self.defaults.id(later)), land.key.file_name());
                format!("the id {id} is also in {name}, at {}", line_and_column(text, at))
            };
            if first != second {
                files[second].add(Severity::Error, Code::DuplicateId, offset(later), message);
            }
        }
        files
    }
}

/// The items whose holder or parent does not exist, and one item of each loop of containers.
/// An id that one of the `earlier` worlds has is known not to be in some other land.
pub(super) fn broken_links(world: &ItemWorld, earlier: &[&ItemWorld]) -> Vec<(Slot, Code, String)> {
    let mut faults = Vec::new();
    let mut holders = vec![None; world.slot_count() as usize];
    let is_knowable = |id| {
        let has_entry = |world: &ItemWorld| world.moved.find(id).next().is_some();
        world.has_lands || has_entry(world) || earlier.iter().any(|it| has_entry(it))
    };
    let mut last_holder = ("", None);
    for slot in world.slots() {
        let item = world.item(slot);
        if let Some(holder) = item.holder() {
            if holder != last_holder.0 {
                last_holder = (holder, world.find(holder).next());
                if last_holder.1.is_none() && is_knowable(holder) {
                    let (id, holder) = (excerpt(item.id), excerpt(holder));
                    let message =
                        format!("{id} is in the inventory of {holder}, which does not exist");
                    faults.push((slot, Code::MissingHolder, message));
                }
            }
            holders[slot as usize] = last_holder.1;
        }
        if let Some(parent) = item.parent.filter(|id| is_knowable(id) && world.get(id).is_none()) {
            let (id, parent) = (excerpt(item.id), excerpt(parent));
            let message = format!("{id} has the parent {parent}, which does not exist");
            faults.push((slot, Code::MissingParent, message));
        }
    }
    for slot in loops(&holders) {
        let (id, holder) = (excerpt(world.item(slot).id), excerpt(world.list_of(slot)));
        let message = format!("the container {id} is inside itself, by way of {holder}");
        faults.push((slot, Code::ContainerLoop, message));
    }
    faults
}

/// The last slot of each loop, which is a moved item's if the loop has any.
fn loops(holders: &[Option<Slot>]) -> Vec<Slot> {
    let outward = |from| std::iter::successors(Some(from), |slot| holders[*slot as usize]);
    let mut reached_from = vec![None; holders.len()];
    let mut found = Vec::new();
    for start in 0..holders.len() as Slot {
        for slot in outward(start) {
            match reached_from[slot as usize] {
                None => reached_from[slot as usize] = Some(start),
                Some(walk) if walk == start => {
                    let others = outward(slot).skip(1).take_while(|other| *other != slot);
                    found.push(others.fold(slot, Slot::max));
                    break;
                }
                Some(_) => break,
            }
        }
    }
    found
}

fn line_and_column(text: &str, offset: usize) -> String {
    let TextPosition { line, column } = TextPosition::of(text, offset);
    format!("line {line}, column {column}")
}

/// The findings of one list's file.
struct File<'a> {
    list: &'a ItemList<'a>,
    land: Option<&'a Land>,
    report: Report,
}

impl<'a> File<'a> {
    fn new(list: &'a ItemList<'a>, land: Option<&'a Land>, report: Report) -> Self {
        Self { list, land, report }
    }

    fn locator(&self) -> impl Fn(u32) -> (&'a str, usize) + use<'a> {
        let (list, land) = (self.list, self.land);
        move |at| land.map_or((&*list.source, at as usize), |land| land.locate(at as usize))
    }

    fn add(&mut self, severity: Severity, code: Code, at: u32, message: impl FnOnce() -> String) {
        let locate = self.locator();
        self.report.add(code, || {
            let (text, at) = locate(at);
            Finding { severity, ..Finding::new(code, message()) }.within(text, at..at + 1)
        });
    }

    fn warn(&mut self, code: Code, slot: Slot, complaint: impl std::fmt::Display) {
        let list = self.list;
        let message = || format!("{} {complaint}", excerpt(list.record(slot)));
        self.add(Severity::Warning, code, list.entry(slot).offset, message);
    }

    fn oddities(&mut self) {
        let (list, locate) = (self.list, self.locator());
        for &[earlier, later] in &list.duplicates {
            self.add(Severity::Error, Code::DuplicateId, list.entry(later).offset, || {
                let (text, at) = locate(list.entry(earlier).offset);
                let [here, there] = [later, earlier].map(|slot| excerpt(list.list_of(slot)));
                let outcome = if here == there { "only the last counts" } else { "both are kept" };
                let (id, place) = (excerpt(list.id(later)), line_and_column(text, at));
                format!("the id {id} in list {here} is also in list {there}, at {place}; {outcome}")
            });
        }
        for slot in &list.with_nan {
            self.warn(Code::NanField, *slot, "has NaN, which is read as an empty field");
        }
    }

    fn reserved_lists(&mut self) {
        let list = self.list;
        let mut previous = "";
        for slot in list.slots() {
            let id = list.list_of(slot);
            if id != previous && id.starts_with('_') && list_title(id).is_none() {
                let complaint = format!("is in {}, which is none of the game's lists", excerpt(id));
                self.warn(Code::UnknownList, slot, complaint);
            }
            previous = id;
        }
    }

    fn strays(&mut self, key: LandKey) {
        let list = self.list;
        for slot in list.slots() {
            let item = list.item(slot);
            if item.is_placed() && LandKey::of(item.position) != LandKey::default() {
                let complaint = format_args!(
                    "lies outside land {key}, where positions are local: from 0 to below 1000"
                );
                self.warn(Code::OutsideLand, slot, complaint);
            }
        }
    }

    fn storage(&mut self) {
        if self.list.source.trim().trim_matches(QUOTES) == MOVED {
            let message = || "the game throws when it loads a bare `moved`; write `moved:`".into();
            self.add(Severity::Warning, Code::BareName, 0, message);
        }
        if let Some(warning) = self.list.quota_warning() {
            self.report.add(Code::NearQuota, || warning);
        }
    }
}
