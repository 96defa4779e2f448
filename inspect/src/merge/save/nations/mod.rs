//! Nations, merged field by field. Their numbers are their places in the list, and in `ownership`.

mod capitals;
mod lists;
mod record;

use serde::Serialize;
use sov_savefmt::{Error, Layer, Layers, Result, Save, UNCLAIMED, keys};

use self::lists::Lists;
use self::record::Record;
use super::layers::LayerMerge;
use crate::merge::objects::Values;
use crate::merge::{Conflict, Reason, Side, Subject, Versions};

/// A nation whose number changed, because both sides founded one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Renumbering {
    /// Its name.
    pub name: Option<String>,
    /// The side that founded it.
    pub side: Side,
    /// Its number there.
    pub from: usize,
    /// Its number in the result.
    pub to: usize,
}

/// The merged nations: ours under our numbers, and then those that only their side founded.
pub(super) struct Nations<'h> {
    winner: Side,
    whole: Values<'h>,
    /// The side whose list is taken whole, if the lists cannot be merged by nation.
    taken_whole: Option<Side>,
    records: Vec<Record<'h>>,
    /// Whether an owner's number may mean another nation on each side.
    pub are_incompatible: bool,
}

impl<'h> Nations<'h> {
    pub fn merge(base: Option<&'h Save>, sides: [&'h Save; 2], winner: Side) -> Result<Self> {
        let Lists { base, sides: [ours, theirs], shared, taken_whole, are_incompatible } =
            Lists::read(base, sides, winner)?;
        let mut founded = Vec::from_iter(theirs.iter().copied().enumerate().skip(shared));
        let mut records = Vec::new();
        for (number, &json) in ours.iter().enumerate() {
            let theirs = match number < shared {
                true => Some((number, theirs[number])),
                false => (founded.iter().position(|(_, other)| record::is_one_nation(json, other)))
                    .map(|twin| founded.remove(twin)),
            };
            let base = base.get(number).map(String::as_str);
            records.push(Record::merge(base, [Some((number, json)), theirs], winner)?);
        }
        for nation in founded {
            records.push(Record::merge(None, [None, Some(nation)], winner)?);
        }
        if records.len() > UNCLAIMED.into() {
            return Err(Error::unsuitable(format!(
                "the two sides have {} nations between them, and a save holds at most {UNCLAIMED}",
                records.len()
            )));
        }
        let [ours, theirs] = sides.map(|save| save.header.raw(keys::NATIONS));
        let whole = Versions { base: None, ours, theirs };
        Ok(Self { winner, whole, taken_whole, records, are_incompatible })
    }

    /// Gives the owners of their side's tiles the numbers that they have here.
    pub fn renumber_theirs(&self, layers: &mut Layers) -> Result<()> {
        let numbers = self.records.iter().enumerate();
        renumber(layers, numbers.filter_map(|(to, it)| Some((it.number_on(Side::Theirs)?, to))))
    }

    /// The JSON of the list, and the nations whose numbers changed.
    pub fn finish(
        mut self,
        map: &mut LayerMerge,
        conflicts: &mut Vec<Conflict>,
    ) -> Result<(Option<String>, Vec<Renumbering>)> {
        if self.are_incompatible {
            let subject = Subject::Key { key: keys::NATIONS.into() };
            conflicts.push(Conflict::new(subject, Reason::NationsDiffer, self.whole));
        }
        let stays = self.move_stranded_capitals(map)?;
        let (mut list, mut moves, mut renumbered) = (Vec::new(), Vec::new(), Vec::new());
        for (old, (mut record, stays)) in self.records.into_iter().zip(stays).enumerate() {
            let number = stays.then_some(list.len());
            conflicts.extend(record.take_conflicts(number));
            moves.push((old, number.unwrap_or(UNCLAIMED.into())));
            if let Some(number) = number {
                renumbered.extend(record.renumber(number)?);
                list.push(record.json);
            }
        }
        renumber(&mut map.merged, moves)?;

        // A list that is all one side's keeps its spelling.
        let spelt = self.whole.of(self.taken_whole.unwrap_or(Side::Ours));
        let json = match lists::entries(spelt).unwrap_or_default() == list {
            true => spelt.map(str::to_owned),
            false => Some(format!("[{}]", list.join(","))),
        };
        Ok((json, renumbered))
    }
}

/// Gives the tiles of each first owner to the second.
fn renumber(layers: &mut Layers, moves: impl IntoIterator<Item = (usize, usize)>) -> Result<()> {
    let unchanged: [u8; 256] = std::array::from_fn(|owner| owner as u8);
    let mut owners = unchanged;
    moves.into_iter().for_each(|(from, to)| owners[from] = to as u8);
    if owners != unchanged {
        layers
            .bytes_mut(Layer::Ownership)?
            .iter_mut()
            .for_each(|it| *it = owners[usize::from(*it)]);
    }
    Ok(())
}
