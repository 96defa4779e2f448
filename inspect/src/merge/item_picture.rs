//! Where the items that two sides disagree on lie.

use sov_savefmt::Result;
use sov_savefmt::items::{Diff, ItemList};

use super::{Conflict, Subject};
use crate::lists::draw_moves;
use crate::render::Picture;

/// Draws the items among `conflicts`, each as an arrow from where we have it to where they do.
pub fn draw_item_conflicts(ours: &str, theirs: &str, conflicts: &[Conflict]) -> Result<Picture> {
    let contested = |text| {
        let list = ItemList::parse(text)?;
        ItemList::from_items(conflicts.iter().filter_map(|conflict| match &conflict.subject {
            Subject::Item { id } => list.with_id(id).next(),
            _ => None,
        }))
    };
    draw_moves(&Diff::between(&contested(ours)?, &contested(theirs)?))
}
