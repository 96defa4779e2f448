//! Lining up the three lists of nations, any of which a save may lack.

use sov_savefmt::{Error, FormatVersion, Layer, Meta, Result, Save, UNCLAIMED, json, keys};
use sov_worldgen::{Origin, generate_save};

use crate::merge::objects::same;
use crate::merge::{Side, Versions};
use crate::support::owners::owner_count;

/// The JSON of each nation that is to be merged.
pub(super) struct Lists<'h> {
    pub base: Vec<String>,
    pub sides: [Vec<&'h str>; 2],
    /// How many nations at the start of both sides' lists are the same ones. The rest were founded.
    pub shared: usize,
    /// The side whose list is taken whole, if any. The other lists are then empty.
    pub taken_whole: Option<Side>,
    /// Whether an owner's number may mean another nation on each side.
    pub are_incompatible: bool,
}

impl<'h> Lists<'h> {
    pub fn read(base: Option<&'h Save>, saves: [&'h Save; 2], winner: Side) -> Result<Self> {
        let [ours, theirs] = saves.map(|save| save.header.raw(keys::NATIONS));
        let whole =
            Versions { base: base.and_then(|it| it.header.raw(keys::NATIONS)), ours, theirs };
        let lists = whole.map(entries);
        let in_base = lists.base.as_ref().map_or(0, Vec::len);
        let is_shortened =
            |side| lists.as_ref().of(side).as_ref().is_some_and(|it| it.len() < in_base);

        if let (Some(ours), Some(theirs)) = (&lists.ours, &lists.theirs)
            && !Side::ALL.into_iter().any(is_shortened)
        {
            let in_both = ours.len().min(theirs.len());
            let (base, shared) = match (base, &lists.base) {
                (_, Some(list)) => (owned(list), in_base),
                (Some(base), None) if whole.ours != whole.theirs => unlisted_nations(base)?,
                _ => (Vec::new(), in_both),
            };
            let (sides, shared) = ([ours.clone(), theirs.clone()], shared.min(in_both));
            return Ok(Self { base, sides, shared, taken_whole: None, are_incompatible: false });
        }

        // A nation's removal may have renumbered others, so no tile of the other side's is safe.
        let fits_other_side = |side: &Side| {
            let other = saves[side.other() as usize];
            match lists.as_ref().of(*side) {
                _ if same(&whole.ours, &whole.theirs) => true,
                _ if base.is_some_and(|base| owners(base) == owners(other)) => true,
                _ if is_shortened(*side) => false,
                Some(list) => owner_count(&other.layers) <= list.len(),
                None => true,
            }
        };
        let newest = whole.newest(same).filter(fits_other_side);
        let (side, mut sides) = (newest.unwrap_or(winner), [Vec::new(), Vec::new()]);
        sides[side as usize] = lists.of(side).unwrap_or_default();
        let (taken_whole, are_incompatible) = (Some(side), newest.is_none());
        Ok(Self { base: Vec::new(), sides, shared: 0, taken_whole, are_incompatible })
    }
}

/// The JSON of each nation, if this is a list of no more than a save can have.
pub(super) fn entries(list: Option<&str>) -> Option<Vec<&str>> {
    json::entries(list?).filter(|nations| nations.len() <= UNCLAIMED.into())
}

fn owned(list: &[&str]) -> Vec<String> {
    list.iter().map(|&json| json.to_owned()).collect()
}

fn owners<'s>(save: &'s Save) -> &'s [u8] {
    save.layers.bytes(Layer::Ownership)
}

/// The nations of a save that lists none, as the game's saves do, and how many there are. They are
/// its seed's if that world has the save's owners, and otherwise only their number is known.
fn unlisted_nations(save: &Save) -> Result<(Vec<String>, usize)> {
    let generate = || {
        let Origin { seed, recipe } = Origin::of(&save.header)?;
        let meta = Meta { id: String::new(), name: String::new(), seed, created_at: 0 };
        generate_save(&meta, &recipe, FormatVersion::V2, &|_| ())
    };
    let (generated, count) = (generate(), owner_count(&save.layers));
    if let Err(error @ Error::OutOfMemory { .. }) = generated {
        return Err(error);
    }
    let world = generated.ok().filter(|world| owner_count(&world.layers) == count);
    let list = world.and_then(|it| Some(owned(&entries(it.header.raw(keys::NATIONS))?)));
    Ok(list.map_or((Vec::new(), count), |list| {
        let count = list.len();
        (list, count)
    }))
}
