//! The middle lines of the fresh water, one tile wide.

use sov_savefmt::{Grid, Point, Result, Size};

use crate::features::area::Area;

/// A tile of a middle line.
pub(super) struct Node {
    pub at: Point,
    /// How many tiles of water are nearer to it than to any other node.
    pub tiles: u32,
}

pub(super) struct Skeleton {
    /// In reading order.
    pub nodes: Vec<Node>,
    /// For each tile of water, 1 more than the number of its nearest node. It has a dry margin of
    /// one tile.
    nearest: Grid<u32>,
}

/// Water that has no nearest node yet.
const WET: u32 = u32::MAX;

impl Skeleton {
    pub fn of(wet: &Area, map: Size) -> Result<Self> {
        let size = Size::new(map.width + 2, map.height + 2);
        let cell_of = |at: Point| size.index_of(Point::new(at.x + 1, at.y + 1));
        let cells: Vec<usize> = wet.points().map(cell_of).collect();
        let mut queue = thin(&cells, size)?;
        let node = |&cell: &usize| Node { at: size.point_at(cell - size.width - 1), tiles: 1 };
        let mut nodes: Vec<Node> = queue.iter().map(node).collect();

        let mut grid = Grid::zeroed(size)?;
        let nearest = grid.tiles_mut();
        cells.iter().for_each(|&cell| nearest[cell] = WET);
        queue.iter().zip(1..).for_each(|(&cell, number)| nearest[cell] = number);
        let mut next = 0;
        while let Some(&cell) = queue.get(next) {
            for beside in around(cell, size.width) {
                if nearest[beside] == WET {
                    nearest[beside] = nearest[cell];
                    nodes[nearest[cell] as usize - 1].tiles += 1;
                    queue.push(beside);
                }
            }
            next += 1;
        }
        Ok(Self { nodes, nearest: grid })
    }

    /// The node that is nearest to a tile of water.
    pub fn node_near(&self, at: Point) -> usize {
        self.nearest[Point::new(at.x + 1, at.y + 1)] as usize - 1
    }

    /// The nodes that touch one.
    pub fn neighbours(&self, node: usize) -> impl Iterator<Item = usize> {
        let (size, at) = (self.nearest.size(), self.nodes[node].at);
        let cells = around(size.index_of(Point::new(at.x + 1, at.y + 1)), size.width);
        cells.into_iter().filter_map(move |cell| {
            let other = (self.nearest.tiles()[cell] as usize).checked_sub(1)?;
            (size.index_of(self.nodes[other].at) + size.width + 1 == cell).then_some(other)
        })
    }
}

/// A cell's neighbours in turn, from the east. Those that share a side have even positions.
fn around(cell: usize, width: usize) -> [usize; 8] {
    let (above, below) = (cell - width, cell + width);
    [cell + 1, above + 1, above, above - 1, cell - 1, below - 1, below, below + 1]
}

/// Peels tiles off each side in turn, until taking any more would cut or shorten a line.
fn thin(cells: &[usize], size: Size) -> Result<Vec<usize>> {
    const INNER: u8 = 1;
    const LISTED: u8 = 2;
    let mut grid = Grid::<u8>::zeroed(size)?;
    let states = grid.tiles_mut();
    cells.iter().for_each(|&cell| states[cell] = INNER);
    let is_on_shore = |&cell: &usize| around(cell, size.width).iter().any(|&it| states[it] == 0);
    let mut shore: Vec<usize> = cells.iter().copied().filter(is_on_shore).collect();
    while !shore.is_empty() {
        let mut uncovered = Vec::new();
        for side in [2, 6, 0, 4] {
            let faces =
                |&cell: &usize| states[cell] != 0 && states[around(cell, size.width)[side]] == 0;
            for cell in Vec::from_iter(shore.iter().copied().filter(faces)) {
                let beside = around(cell, size.width);
                if can_go(beside.map(|cell| states[cell] != 0)) {
                    states[cell] = 0;
                    for cell in beside {
                        if states[cell] == INNER {
                            states[cell] = LISTED;
                            uncovered.push(cell);
                        }
                    }
                }
            }
        }
        uncovered.retain(|&cell| states[cell] != 0);
        uncovered.iter().for_each(|&cell| states[cell] = INNER);
        shore = uncovered;
    }
    Ok(cells.iter().copied().filter(|&cell| states[cell] != 0).collect())
}

/// Whether a tile with these wet neighbours is no end of a line, and joins nothing that would
/// otherwise be apart.
fn can_go(wet: [bool; 8]) -> bool {
    let starts_a_group = |&side: &usize| !wet[side] && (wet[side + 1] || wet[(side + 2) % 8]);
    let groups = [0, 2, 4, 6].into_iter().filter(starts_a_group).count();
    groups == 1 && wet.into_iter().filter(|&wet| wet).count() > 1
}
