//! Rivers as lines from source to mouth, from the tiles that a save marks as river.

mod flow;
mod skeleton;

use serde::Serialize;
use sov_savefmt::{PlaceKind, Point, Rect, Result, Vector, keyed_enum};

use self::flow::Flow;
use self::skeleton::Skeleton;
use super::area::{Area, Run};
use super::cells::AROUND;
use super::line::{self, Position, between, centre_of, distance, smoothed, tile_under};
use super::terrain::Terrain;
use super::{Found, Shape};

/// The line down the middle of a river.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Course {
    /// From the source to the mouth, in tiles. A tributary ends on a position of its river's line.
    pub line: Vec<Position>,
    /// The width in tiles at each position, and 0 where the river crosses a lake.
    pub widths: Vec<f32>,
    /// Whether it rises from the land, rather than leaving another river or the sea.
    pub has_spring: bool,
    /// What it ends in.
    pub mouth: Mouth,
}

keyed_enum! {
    /// What a river ends in.
    pub enum Mouth {
        Sea = "sea",
        Lake = "lake",
        River = "river",
        Edge = "edge",
        Land = "land",
    }
}

impl Course {
    /// From this width in tiles, a river's tiles are in [`Features::broad_rivers`](super::Features).
    pub const BROAD: f32 = 6.0;

    /// Its length in tiles.
    pub fn length(&self) -> f32 {
        line::length(&self.line)
    }

    /// The ranges of its positions that lie in a region, where there are at least two in a row.
    pub fn pieces_within(&self, region: Rect) -> Vec<std::ops::Range<usize>> {
        let is_within = |at: &Position| {
            let spans = |at: f32, tiles: std::ops::Range<usize>| {
                (tiles.start as f32..=tiles.end as f32).contains(&at)
            };
            spans(at.x, region.columns()) && spans(at.y, region.rows())
        };
        let (mut pieces, mut start) = (Vec::new(), 0);
        for piece in self.line.split(|at| !is_within(at)) {
            pieces.extend((piece.len() > 1).then(|| start..start + piece.len()));
            start += piece.len() + 1;
        }
        pieces
    }
}

/// The rivers, and their tiles where they are broad.
pub(super) fn find(terrain: &Terrain, wet: &Area, lakes: &[Area]) -> Result<(Vec<Found>, Area)> {
    let (skeleton, lakes) = (Skeleton::of(wet, terrain.size())?, Area::union(lakes));
    let count = skeleton.nodes.len();
    let mut exits = vec![None; count];
    for at in wet.points() {
        let node = skeleton.node_near(at);
        let far = |exit: Option<(Mouth, Position)>| {
            exit.map_or(f32::INFINITY, |exit| distance(exit.1, centre_of(skeleton.nodes[node].at)))
        };
        for exit in AROUND.into_iter().filter_map(|by| exit(terrain, at, by)) {
            if far(Some(exit)) < far(exits[node]) {
                exits[node] = Some(exit);
            }
        }
    }
    // Thinning may have cut the corner by which the end of a line touched the sea.
    for end in (0..count).filter(|&node| skeleton.neighbours(node).count() == 1) {
        exits[end] = exits[end].or(skeleton.neighbours(end).find_map(|node| exits[node]));
    }
    let flow = Flow::of(terrain, &skeleton, |node| exits[node].is_some());

    let mut network = Network { skeleton, flow, exits, lakes, placed: vec![None; count] };
    let branches = Vec::from_iter(network.flow.branches());
    let river = |nodes: Vec<usize>| {
        let course = network.course(&nodes)?;
        let is_notable = course.length() >= (0.03 * terrain.side()).max(20.0);
        let forms: &[&str] = if is_notable { &["* River"] } else { &[] };
        let at = network.skeleton.nodes[nodes[nodes.len() - 1]].at;
        Some(Found { kind: PlaceKind::River, at, shape: Shape::Course(course), forms })
    };
    let rivers = branches.into_iter().filter_map(river).collect();

    // Water without a line of its own is a pond, or a bulge in a bank.
    let is_broad = |&at: &Point| {
        let node = network.skeleton.node_near(at);
        let tiles = network.skeleton.nodes[node].tiles as f32;
        let width = network.placed[node].map_or(tiles, |it| it.1.max(tiles / 2.0));
        width >= Course::BROAD && !network.lakes.contains(at)
    };
    let broad = wet.points().filter(is_broad).map(|at| Run::new(at.y, at.x..at.x + 1));
    // A small patch on a narrower river is the outside of a bend, which its line shows better.
    let is_bend = |part: &Area| {
        let around = part.points().flat_map(|at| AROUND.map(|by| terrain.size().step(at, by)));
        part.breadth() < Course::BROAD
            && around.flatten().any(|at| wet.contains(at) && !part.contains(at))
    };
    let parts = Area::from_iter(broad).parts();
    Ok((rivers, Area::union(parts.iter().filter(|part| !is_bend(part)))))
}

/// Where water leaves the land by a step from a tile, if it does.
fn exit(terrain: &Terrain, from: Point, by: Vector) -> Option<(Mouth, Position)> {
    let (mouth, share) = match terrain.size().step(from, by) {
        None => (Mouth::Edge, 0.5),
        Some(tile) if terrain.is_land(tile) => return None,
        Some(_) => (Mouth::Sea, 1.0),
    };
    let from = centre_of(from);
    Some((mouth, between(from, Point::new(from.x + by.x as f32, from.y + by.y as f32), share)))
}

struct Network {
    skeleton: Skeleton,
    flow: Flow,
    /// For each node, the nearest way off the land from its tiles.
    exits: Vec<Option<(Mouth, Position)>>,
    lakes: Area,
    /// For each node of the rivers so far, its position on the line and the width there.
    placed: Vec<Option<(Position, f32)>>,
}

impl Network {
    /// The course through these nodes, unless they are only a bulge in other water.
    fn course(&mut self, nodes: &[usize]) -> Option<Course> {
        let (first, last) = (nodes[0], nodes[nodes.len() - 1]);
        let tile = |node: usize| self.skeleton.nodes[node].at;
        let position = |node: usize| self.placed[node].map_or(centre_of(tile(node)), |it| it.0);
        let joined = self.flow.downstream[last];
        let end = match joined {
            Some(node) if self.lakes.contains(tile(node)) => Some((Mouth::Lake, position(node))),
            Some(node) => Some((Mouth::River, position(node))),
            None => self.exits[last],
        };
        let is_other = |&node: &usize| Some(node) != self.flow.downstream[first];
        let fork = self.skeleton.neighbours(first).find(is_other).map(position);
        let start = fork.or(self.exits[first].map(|exit| exit.1));

        let in_lake = Vec::from_iter(nodes.iter().map(|&node| self.lakes.contains(tile(node))));
        let widths = self.widths(nodes, &in_lake);
        let within_banks = joined.and_then(|node| self.placed[node]).map_or(0.0, |it| it.1 / 2.0);
        let is_kept = in_lake.iter().filter(|&&it| !it).count() as f32 >= 3.0 + within_banks;

        let middles = nodes.iter().map(|&node| centre_of(tile(node)));
        let steps = Vec::from_iter(start.into_iter().chain(middles).chain(end.map(|end| end.1)));
        let line = smoothed(&steps, false, if widths[widths.len() / 2] > 3.0 { 1.5 } else { 0.6 });
        let offset = usize::from(start.is_some());
        for ((&node, &at), &width) in nodes.iter().zip(&line[offset..]).zip(&widths) {
            // A bulge is as broad as the river that it is in.
            let width = if is_kept { width } else { width.max(2.0 * within_banks) };
            self.placed[node] = Some((at, width));
        }
        let width_at = |index: usize| widths[index.saturating_sub(offset).min(widths.len() - 1)];
        let mouth = match end {
            None if self.lakes.contains(tile_under(line[line.len() - 1])) => Mouth::Lake,
            // A ring of water ends in itself.
            None if self.skeleton.neighbours(last).count() > 1 => Mouth::River,
            end => end.map_or(Mouth::Land, |end| end.0),
        };
        let (widths, has_spring) =
            ((0..line.len()).map(width_at).collect(), start.is_none() && !in_lake[0]);
        is_kept.then_some(Course { line, widths, has_spring, mouth })
    }

    /// The tiles of water for each tile of length, around each node.
    fn widths(&self, nodes: &[usize], in_lake: &[bool]) -> Vec<f32> {
        const REACH: usize = 8;
        let node = |index: usize| &self.skeleton.nodes[nodes[index]];
        let step = |index: usize| {
            distance(centre_of(node(index).at), centre_of(node(index.saturating_sub(1)).at))
                .max(1.0)
        };
        let steps = Vec::from_iter((0..nodes.len()).map(step));
        let width = |index: usize| {
            let near = index.saturating_sub(REACH)..nodes.len().min(index + REACH + 1);
            // Without a cap, a stream would swell before it reached a broad river.
            let mut counts = Vec::from_iter(near.clone().map(|other| node(other).tiles));
            let cap = 2 * *counts.select_nth_unstable(near.len() / 2).1 + 1;
            let (mut tiles, mut length) = (0.0, 0.0);
            for other in near {
                let weight = if in_lake[other] { 0 } else { REACH + 1 - other.abs_diff(index) };
                tiles += weight as f32 * node(other).tiles.min(cap) as f32;
                length += weight as f32 * steps[other];
            }
            if in_lake[index] { 0.0 } else { tiles / length }
        };
        (0..nodes.len()).map(width).collect()
    }
}
