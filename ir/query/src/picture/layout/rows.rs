//! Takes one connected part in steps, and gives each vertex its height in its column, near its neighbours.
//!
//! `rust-sugiyama` orders the columns of a small part. On a large one it is too slow, or ranks the vertices anew, so there
//! each column is sorted by where its neighbours are.

use rust_sugiyama::configure::Config;
use rustc_hash::FxHashMap;

use super::trunks::Stepped;
use super::{Part, STRAIGHT_COLUMNS, Spot};

/// The library orders a part with up to this many steps.
const LIBRARY_STEPS: usize = 400;
/// The library recurses along paths.
const LIBRARY_STACK: usize = 16 << 20;
/// How often the columns are gone through in each direction.
const SWEEPS: usize = 4;
/// A short part may be this high even if its columns need less.
const FREE_HEIGHT: f64 = 480.0;

/// Sorts a small part from top to bottom, and says whether it is one.
fn sort_by_library(graph: &Stepped, vertices: &mut [usize]) -> bool {
    if !(1..=LIBRARY_STEPS).contains(&vertices.iter().map(|vertex| graph.next[*vertex].len()).sum::<usize>()) {
        return false;
    }
    let local: FxHashMap<usize, u32> = vertices.iter().copied().zip(0..).collect();
    let steps = vertices.iter().flat_map(|from| graph.next[*from].iter().map(|to| (local[from], local[to])));
    let steps: Vec<_> = steps.collect();
    let sizes: Vec<_> = vertices.iter().map(|vertex| (local[vertex], (1.0, 1.0))).collect();
    let run = || rust_sugiyama::from_vertices_and_edges(&sizes, &steps, &Config::default());
    let mut across = vec![0.0; vertices.len()];
    for (vertex, (at, _)) in stacker::maybe_grow(LIBRARY_STACK / 2, LIBRARY_STACK, run).into_iter().flat_map(|it| it.0)
    {
        across[vertex] = at;
    }
    vertices.sort_by(|a, b| across[local[a] as usize].total_cmp(&across[local[b] as usize]));
    true
}

/// A vertex, and where it would be if it were alone in its column.
#[derive(Clone, Copy)]
struct Wish {
    vertex: usize,
    y: f64,
}

/// Neighbours in a column that touch, and so move as one.
struct Block {
    count: usize,
    /// The sum of how far each would move down from where it is when the column is packed at the top.
    pull: f64,
}

impl Block {
    fn shift(&self) -> f64 {
        self.pull / self.count as f64
    }
}

/// Puts a column's vertices as near to their wishes as their order allows, between 0 and `room`.
fn settle(graph: &Stepped, column: &[Wish], room: f64, spots: &mut [Spot]) {
    let mut blocks: Vec<Block> = Vec::new();
    let mut used = 0.0;
    for &Wish { vertex, y } in column {
        spots[vertex].y = used + graph.heights[vertex] / 2.0;
        used += graph.heights[vertex];
        let mut block = Block { count: 1, pull: y - spots[vertex].y };
        while let Some(above) = blocks.pop_if(|above| above.shift() > block.shift()) {
            block = Block { count: above.count + block.count, pull: above.pull + block.pull };
        }
        blocks.push(block);
    }
    let shifts = blocks.iter().flat_map(|block| std::iter::repeat_n(block.shift(), block.count));
    for (wish, shift) in column.iter().zip(shifts) {
        spots[wish.vertex].y += shift.min(room - used).max(0.0).round();
    }
}

/// The middle of some vertices.
fn middle(vertices: &[usize], spots: &[Spot]) -> Option<f64> {
    let sum: f64 = vertices.iter().map(|vertex| spots[*vertex].y).sum();
    (!vertices.is_empty()).then(|| sum / vertices.len() as f64)
}

/// Places a part with its top left corner at zero.
pub fn place(graph: &Stepped, mut vertices: Vec<usize>, spots: &mut [Spot]) -> Part {
    let is_ordered = sort_by_library(graph, &mut vertices);
    let highest = vertices.iter().map(|vertex| graph.levels[*vertex]).max().unwrap_or(0);
    let lowest = vertices.iter().map(|vertex| graph.levels[*vertex]).min().unwrap_or(0);
    let mut columns = vec![Vec::new(); highest - lowest + 1];
    for &vertex in &vertices {
        spots[vertex].column = highest - graph.levels[vertex];
        columns[spots[vertex].column].push(Wish { vertex, y: 0.0 });
    }
    // Without a bound, a long part drifts down a little in each column.
    let needed = columns.iter().map(|column| column.iter().map(|it| graph.heights[it.vertex]).sum::<f64>());
    let room = needed.fold(if columns.len() <= STRAIGHT_COLUMNS { FREE_HEIGHT } else { 0.0 }, f64::max);
    for column in &mut columns {
        let pitch = room / column.len() as f64;
        column.iter_mut().enumerate().for_each(|(at, wish)| wish.y = (at as f64 + 0.5) * pitch);
        settle(graph, column, room, spots);
    }

    let mut sweep = |column: &mut Vec<Wish>, behind: &[Vec<usize>], ahead: &[Vec<usize>]| {
        for Wish { vertex, y } in column.iter_mut() {
            *y = middle(&behind[*vertex], spots).or_else(|| middle(&ahead[*vertex], spots)).unwrap_or(*y);
        }
        if !is_ordered {
            column.sort_by(|a, b| a.y.total_cmp(&b.y));
        }
        settle(graph, column, room, spots);
    };
    for _ in 0..SWEEPS {
        columns.iter_mut().rev().for_each(|column| sweep(column, &graph.next, &graph.previous));
        columns.iter_mut().for_each(|column| sweep(column, &graph.previous, &graph.next));
    }

    let half = |vertex: &usize| graph.heights[*vertex] / 2.0;
    let top = vertices.iter().map(|vertex| spots[*vertex].y - half(vertex)).fold(f64::MAX, f64::min);
    vertices.iter().for_each(|vertex| spots[*vertex].y -= top);
    let height = vertices.iter().map(|vertex| spots[*vertex].y + half(vertex)).fold(0.0, f64::max);
    Part { vertices, columns: columns.len(), height }
}
