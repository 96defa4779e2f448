//! Strategic points, matched by tile and kind.

use sov_savefmt::{Point, PointKind, Size, StrategicPoint, TileSet, keys};

use super::header::Headers;
use super::layers::LayerMerge;
use super::regions::is_near;
use crate::merge::lists::KeyedLists;
use crate::merge::objects::{Values, merge_value, same};
use crate::merge::{Conflict, Side, Subject};

/// A point's row, column and kind.
type Key = (usize, usize, PointKind);

/// The points of all three saves.
pub(super) struct Points<'h> {
    size: Size,
    whole: Values<'h>,
    lists: Option<KeyedLists<'h, Key>>,
}

impl<'h> Points<'h> {
    pub fn read(headers: &Headers<'h>) -> Self {
        let whole = headers.values(keys::POINTS);
        let lists = KeyedLists::read(whole, |json| {
            let StrategicPoint { x, y, kind, .. } = serde_json::from_str(json).ok()?;
            Some((y, x, kind))
        });
        Self { size: headers.sides[0].size(), whole, lists }
    }

    fn tile(&self, (y, x, _): Key) -> Option<usize> {
        let at = Point::new(x, y);
        self.size.contains(at).then(|| self.size.index_of(at))
    }

    /// The tiles of points that one side added, and whose coast or river the other side changed.
    pub fn on_changed_ground(&self, map: &LayerMerge) -> TileSet {
        let lost = self.lists.iter().flat_map(KeyedLists::entries).filter_map(|(key, values)| {
            let side = match (values.base, values.ours, values.theirs) {
                (None, Some(_), None) => Side::Ours,
                (None, None, Some(_)) => Side::Theirs,
                _ => return None,
            };
            let (tile, own, now) = (self.tile(key)?, map.side(side), map.result());
            let has_lost_river = own.is_river(tile) && !now.is_river(tile);
            (own.is_water(tile) != now.is_water(tile) || has_lost_river).then_some(tile..tile + 1)
        });
        lost.collect()
    }

    /// The JSON of the merged list. The points in and beside the `settled` tiles are the winner's.
    pub fn merge(
        self,
        settled: &TileSet,
        winner: Side,
        conflicts: &mut Vec<Conflict>,
    ) -> Option<String> {
        let Some(lists) = &self.lists else {
            let subject = || Subject::Key { key: keys::POINTS.into() };
            return merge_value(self.whole, winner, conflicts, subject).map(str::to_owned);
        };
        lists.merge(|key @ (y, x, kind), values| {
            let follows_winner = !same(&values.ours, &values.theirs)
                && self.tile(key).is_some_and(|tile| is_near(settled, tile, self.size));
            let subject = || Subject::Point { at: Point::new(x, y), kind };
            match follows_winner {
                true => values.of(winner),
                false => merge_value(values, winner, conflicts, subject),
            }
        })
    }
}
