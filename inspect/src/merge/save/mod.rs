//! Merging saves. The tiles come first, since what stands on a contested region follows it.

mod header;
mod layers;
mod nations;
#[cfg(feature = "drawing")]
mod picture;
mod points;
mod regions;
mod rivers;

use std::collections::BTreeMap;

use sov_savefmt::{Error, Form, FormatVersion, Layer, Result, Save, TileSet};
use sov_worldgen::seed_base_for;

use self::header::{Headers, Settled};
use self::layers::LayerMerge;
use self::nations::Nations;
pub use self::nations::Renumbering;
use self::points::Points;
use super::{Conflict, Reason, Side, Versions};
use crate::values::highest_water;

/// The tiles on which the sides' changes cannot both hold, by the reason.
type Contested = BTreeMap<Reason, TileSet>;

/// A merged save. A layer that takes nothing from their side is borrowed from ours.
#[derive(Debug)]
#[non_exhaustive]
pub struct MergedSave<'a> {
    /// The result, with our id and time.
    pub save: Save<'a>,
    /// Where it holds only the winner's change. Regions come first, from the top of the map down.
    pub conflicts: Vec<Conflict>,
    /// The nations whose number in the result is not the one that their side gave them.
    pub renumbered: Vec<Renumbering>,
    /// The tiles that each side changed, but for those that the other changed alike.
    #[cfg_attr(not(feature = "drawing"), expect(dead_code, reason = "only the picture reads it"))]
    changed: [TileSet; 2],
}

/// Merges three saves of one size. Tiles that were damaged are merged as any others are, so pass
/// each side's file through [`check_for_rewriting`](crate::damage::check_for_rewriting) first.
pub fn merge_saves<'a>(
    base: Option<&Save>,
    ours: &'a Save,
    theirs: &Save,
    winner: Side,
) -> Result<MergedSave<'a>> {
    check_sizes(base, ours, theirs)?;
    let headers =
        Headers { base: base.map(|it| &it.header), sides: [&ours.header, &theirs.header] };
    let mut nations = Nations::merge(base, [ours, theirs], winner)?;
    let mut their_layers = theirs.layers.view();
    nations.renumber_theirs(&mut their_layers)?;
    let seas = headers.sides.map(|header| highest_water(Some(header)));
    let mut map = LayerMerge::new(base.map(|it| &it.layers), &ours.layers, their_layers, seas)?;
    let points = Points::read(&headers);

    // The winner's sea level stands unless only the loser moved it, and then until tiles conflict.
    let loser = winner.other();
    let redraws_map = headers.redraws_map(loser);
    let mut undoes_map = redraws_map && headers.conflict_over_map();
    map.sea = seas[if undoes_map { winner } else { headers.sea_level_side() } as usize];

    let changed_twice = map.changed_twice();
    let mut contested = Contested::from([
        (Reason::LayersDisagree, map.new_disagreements().without(&changed_twice)),
        (Reason::ChangedTwice, changed_twice),
        (Reason::RiverBroken, rivers::broken(&map)),
        (Reason::PointLost, points.on_changed_ground(&map)),
    ]);
    if nations.are_incompatible {
        contested.insert(Reason::NationsDiffer, map.changed(loser, |it| it == Layer::Ownership));
    }
    // Undoing a region can cost a capital its land, which contests one more tile.
    let (regions, settled) = loop {
        undoes_map |= redraws_map && contested.values().any(|tiles| !tiles.is_empty());
        if undoes_map {
            map.sea = seas[winner as usize];
            let changed = map.changed(loser, |layer| layer != Layer::Ownership);
            contested.insert(Reason::WholeMap, changed.union(&map.new_disagreements()));
        }
        let (regions, settled) = regions::around(&contested, &map, loser);
        map.undo(loser, &settled)?;
        let capitals = nations.settle_capitals(&map, &settled)?;
        if capitals.is_empty() {
            break (regions, settled);
        }
        contested.entry(Reason::CapitalLost).or_default().extend(capitals.iter().cloned());
    };

    let mut conflicts = regions;
    let (nations, renumbered) = nations.finish(&mut map, &mut conflicts)?;
    let points = points.merge(&settled, winner, &mut conflicts);
    let settled = Settled { nations, points, undoes_map, has_regions: !settled.is_empty() };
    let header = headers.merge(settled, winner, &mut conflicts)?;
    let changed = Side::ALL.map(|side| map.changed(side, |_| true));
    let save = Save { header, layers: map.merged, trailing: (*ours.trailing).into() };
    Ok(MergedSave { save, conflicts, renumbered, changed })
}

fn check_sizes(base: Option<&Save>, ours: &Save, theirs: &Save) -> Result<()> {
    let Versions { base, ours, theirs } =
        Versions { base: base.unwrap_or(ours), ours, theirs }.map(|save| save.layers.size());
    let sizes = match () {
        () if ours != theirs => format!("ours is {ours} and theirs is {theirs}"),
        () if ours != base => format!("the base is {base} and both sides are {ours}"),
        () => return Ok(()),
    };
    Err(Error::unsuitable(format!("only maps of one size can be merged, but {sizes}")))
}

impl MergedSave<'_> {
    /// The form in which to write the result, given ours. A delta whose seed has changed is a delta
    /// on the new seed's world, or self-contained if that world cannot be a base.
    pub fn form(&self, ours: &Form) -> Result<Form> {
        if ours.base().is_none_or(|base| base.save().header.seed() == self.save.header.seed()) {
            return Ok(ours.clone());
        }
        match seed_base_for(&self.save, None) {
            Err(error @ Error::OutOfMemory { .. }) => Err(error),
            base => Ok(base.map_or(Form::of(FormatVersion::V2), Form::delta)),
        }
    }
}
