//! The top level of a question: phrases side by side that cover all of it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Chart, Edge};

pub struct Cover {
    pub edges: Vec<usize>,
    pub cost: i32,
}

impl Chart<'_> {
    /// Every cover, cheapest first. `standing` is what a phrase costs as a part of one, if it can be that.
    pub fn covers(&self, standing: impl Fn(&Edge) -> Option<i32>) -> impl Iterator<Item = Cover> {
        let end = self.starts.len() - 1;
        // For each node, its edges with the least that a cover can cost from there through them.
        let mut onward: Vec<Vec<(i32, usize)>> = vec![Vec::new(); end + 1];
        let least = move |onward: &[Vec<(i32, usize)>], node: usize| {
            if node == end { Some(0) } else { onward[node].first().map(|(cost, _)| *cost) }
        };
        for node in (0..end).rev() {
            let through = self.starts[node].iter().flatten().filter_map(|place| {
                let edge = &self.edges[*place];
                Some((edge.cost + standing(edge)? + least(&onward, edge.to)?, *place))
            });
            let mut through: Vec<_> = through.collect();
            through.sort_unstable();
            onward[node] = through;
        }
        // A cover is the cheapest one with some detours: at a node, a dearer edge than the first.
        let mut queue = BinaryHeap::from_iter(least(&onward, 0).map(|cost| Reverse((cost, Vec::new(), 0, 0))));
        std::iter::from_fn(move || {
            let Reverse((cost, mut edges, mut node, mut rank)) = queue.pop()?;
            while node != end {
                let (own, edge) = onward[node][rank];
                let detour = onward[node].get(rank + 1);
                queue.extend(detour.map(|(dearer, _)| Reverse((cost + dearer - own, edges.clone(), node, rank + 1))));
                edges.push(edge);
                (node, rank) = (self.edges[edge].to, 0);
            }
            Some(Cover { edges, cost })
        })
    }
}
