//! Which way the water runs along the middle lines.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::skeleton::Skeleton;
use crate::features::terrain::Terrain;

/// The nodes of a skeleton as trees, each with its root at a mouth.
pub(super) struct Flow {
    /// Every node, each after the one that it drains into.
    pub order: Vec<usize>,
    pub downstream: Vec<Option<usize>>,
    /// The neighbour with the longest way to a source.
    pub upstream: Vec<Option<usize>>,
}

impl Flow {
    /// Floods the lines from their ends that have a way off the land, lowest ground first. Water
    /// with no such end drains to its lowest node that has one, as where a brook joins a river at
    /// its very mouth, or else to its lowest end.
    pub fn of(terrain: &Terrain, skeleton: &Skeleton, has_exit: impl Fn(usize) -> bool) -> Self {
        let count = skeleton.nodes.len();
        // The bits of positive floats sort as the floats do.
        let heights =
            Vec::from_iter(skeleton.nodes.iter().map(|it| terrain.height(it.at).to_bits()));
        let (mut order, mut downstream) = (Vec::with_capacity(count), vec![None; count]);
        let mut is_reached = vec![false; count];
        let mut flood = |roots: &[usize]| {
            let mut front = BinaryHeap::new();
            for &root in roots {
                if !std::mem::replace(&mut is_reached[root], true) {
                    front.push(Reverse((heights[root], 0, root)));
                }
            }
            while let Some(Reverse((level, steps, node))) = front.pop() {
                order.push(node);
                for next in skeleton.neighbours(node) {
                    if !std::mem::replace(&mut is_reached[next], true) {
                        downstream[next] = Some(node);
                        front.push(Reverse((heights[next].max(level), steps + 1, next)));
                    }
                }
            }
        };
        let is_end = |node: usize| skeleton.neighbours(node).count() < 2;
        flood(&Vec::from_iter((0..count).filter(|&node| has_exit(node) && is_end(node))));
        let mut sinks = Vec::from_iter(0..count);
        sinks.sort_by_cached_key(|&node| (!has_exit(node), !is_end(node), heights[node]));
        sinks.chunks(1).for_each(flood);

        let (mut upstream, mut lengths) = (vec![None; count], vec![0; count]);
        for &node in order.iter().rev() {
            if let Some(below) = downstream[node].filter(|&below| lengths[node] >= lengths[below]) {
                (upstream[below], lengths[below]) = (Some(node), lengths[node] + 1);
            }
        }
        Self { order, downstream, upstream }
    }

    /// The nodes of each river from its source down, each river after the one that it joins.
    pub fn branches(&self) -> impl Iterator<Item = Vec<usize>> {
        let is_last = |&&node: &&usize| {
            self.downstream[node].is_none_or(|it| self.upstream[it] != Some(node))
        };
        self.order.iter().filter(is_last).map(|&last| {
            let mut nodes =
                Vec::from_iter(std::iter::successors(Some(last), |&it| self.upstream[it]));
            nodes.reverse();
            nodes
        })
    }
}
