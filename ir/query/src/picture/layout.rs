//! Places boxes in columns, each to the left of what it needs, and finds a way for every edge.
//!
//! `rust-sugiyama` orders and aligns each connected part. It does not say where its edges run, and takes quadratic time
//! on long ones, so it gets a graph in which they are already cut into steps, shared by all edges to one target.

use rust_sugiyama::configure::{Config, RankingType};
use rustc_hash::FxHashMap;

/// The page draws a folded box this high.
const BOX_HEIGHT: f64 = 56.0;
const WAYPOINT_HEIGHT: f64 = 4.0;
const GAP: f64 = 32.0;
/// About how far the page sets two columns apart, to pack the parts in the shape of a screen.
const COLUMN_WIDTH: f64 = 300.0;
/// An edge that spans more columns is drawn straight.
const MAX_SPAN: usize = 40;
/// Up to this many steps, a part gets the library's slow and careful passes.
const CAREFUL_STEPS: usize = 400;
/// Beyond this many, a part is stacked in the order of a walk, in linear time.
const LIBRARY_STEPS: usize = 12_000;
/// The library recurses along paths.
const LIBRARY_STACK: usize = 64 << 20;

/// The middle of a box, or a point that edges pass through.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub column: usize,
    pub y: f64,
}

pub struct Layout {
    /// The boxes, then the waypoints.
    pub spots: Vec<Spot>,
    /// For each edge: its waypoints, from its start to its end.
    pub routes: Vec<Vec<usize>>,
}

/// Every vertex after all that it leads to, except around a cycle.
fn postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; successors.len()]);
    let mut pending: Vec<_> = (0..successors.len()).rev().map(|vertex| (vertex, false)).collect();
    while let Some((vertex, is_done)) = pending.pop() {
        if is_done {
            order.push(vertex);
        } else if !std::mem::replace(&mut is_seen[vertex], true) {
            pending.push((vertex, true));
            pending.extend(successors[vertex].iter().rev().map(|next| (*next, false)));
        }
    }
    order
}

fn adjacency(count: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut successors = vec![Vec::new(); count];
    edges.for_each(|(from, to)| successors[from].push(to));
    successors
}

/// How many columns from the right each box stands. The two ends of an edge differ, unless they are one box.
fn levels(count: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let order = postorder(&adjacency(count, edges.iter().copied()));
    let mut position = vec![0; count];
    order.iter().enumerate().for_each(|(at, vertex)| position[*vertex] = at);
    let forward =
        || edges.iter().filter(|(a, b)| a != b).map(|&(a, b)| if position[a] > position[b] { (a, b) } else { (b, a) });
    let (needs, needed_by) = (adjacency(count, forward()), adjacency(count, forward().map(|(a, b)| (b, a))));
    let mut levels = vec![0; count];
    for &vertex in &order {
        levels[vertex] = needs[vertex].iter().map(|next| levels[*next] + 1).max().unwrap_or(0);
    }
    // A box moves up to those that need it, where that shortens more edges than it lengthens.
    for &vertex in order.iter().rev().filter(|vertex| needed_by[**vertex].len() > needs[**vertex].len()) {
        levels[vertex] = needed_by[vertex].iter().map(|user| levels[*user] - 1).min().unwrap_or(0);
    }
    levels
}

/// The connected parts, each in the order of a walk.
fn parts(neighbours: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let (mut parts, mut is_seen) = (Vec::new(), vec![false; neighbours.len()]);
    for start in 0..neighbours.len() {
        let (mut part, mut pending) = (Vec::new(), vec![start]);
        while let Some(vertex) = pending.pop() {
            if !std::mem::replace(&mut is_seen[vertex], true) {
                part.push(vertex);
                pending.extend(neighbours[vertex].iter().rev());
            }
        }
        parts.extend((!part.is_empty()).then_some(part));
    }
    parts
}

/// A graph whose edges each go one level down.
struct Stepped {
    boxes: usize,
    levels: Vec<usize>,
    steps: Vec<Vec<usize>>,
}

impl Stepped {
    fn height(&self, vertex: usize) -> f64 {
        if vertex < self.boxes { BOX_HEIGHT } else { WAYPOINT_HEIGHT }
    }

    /// Where the library would have each vertex of a part.
    fn wishes(&self, part: &[usize]) -> Option<Vec<f64>> {
        let local: FxHashMap<usize, u32> = part.iter().copied().zip(0..).collect();
        let steps = part.iter().flat_map(|from| self.steps[*from].iter().map(|to| (local[from], local[to])));
        let steps: Vec<_> = steps.collect();
        if !(1..=LIBRARY_STEPS).contains(&steps.len()) {
            return None;
        }
        let vertices: Vec<_> = part.iter().map(|vertex| (local[vertex], (self.height(*vertex), 1.0))).collect();
        let transpose = steps.len() <= CAREFUL_STEPS;
        let ranking_type = if transpose { RankingType::MinimizeEdgeLength } else { RankingType::Up };
        let config = Config { vertex_spacing: GAP, ranking_type, transpose, ..Config::default() };
        let run = || rust_sugiyama::from_vertices_and_edges(&vertices, &steps, &config);
        let mut wishes = vec![0.0; part.len()];
        for (vertex, (across, _)) in stacker::maybe_grow(LIBRARY_STACK / 2, LIBRARY_STACK, run).pop()?.0 {
            wishes[vertex] = across;
        }
        Some(wishes)
    }

    /// Places a part with its top left corner at zero, and gives its columns and its height.
    fn place(&self, part: &[usize], spots: &mut [Spot]) -> (usize, f64) {
        let levels = || part.iter().map(|vertex| self.levels[*vertex]);
        let highest = levels().max().unwrap_or(0);
        let wishes = self.wishes(part).unwrap_or_else(|| vec![0.0; part.len()]);
        let mut order: Vec<_> = part.iter().copied().zip(wishes).collect();
        order.sort_by(|a, b| a.1.total_cmp(&b.1));
        let top = order.iter().map(|(vertex, wish)| wish - self.height(*vertex) / 2.0).fold(f64::MAX, f64::min);
        let mut free_from = vec![0.0_f64; highest - levels().min().unwrap_or(0) + 1];
        for (vertex, wish) in order {
            let (column, half) = (highest - self.levels[vertex], self.height(vertex) / 2.0);
            spots[vertex] = Spot { column, y: (wish - top).max(free_from[column] + half).round() };
            free_from[column] = spots[vertex].y + half + GAP;
        }
        (free_from.len(), free_from.into_iter().fold(0.0, f64::max))
    }
}

/// `edges` go from a box to one that it needs. They may form cycles.
pub fn layout(boxes: usize, edges: &[(usize, usize)]) -> Layout {
    let mut graph = Stepped { boxes, levels: levels(boxes, edges), steps: vec![Vec::new(); boxes] };
    let mut waypoints = FxHashMap::default();
    let mut route = |&(from, to): &(usize, usize)| {
        let is_backward = graph.levels[from] < graph.levels[to];
        let (high, low) = if is_backward { (to, from) } else { (from, to) };
        if !(1..=MAX_SPAN).contains(&(graph.levels[high] - graph.levels[low])) {
            return Vec::new();
        }
        let mut route = Vec::new();
        for level in graph.levels[low] + 1..graph.levels[high] {
            let next = route.last().copied().unwrap_or(low);
            route.push(*waypoints.entry((low, level)).or_insert_with(|| {
                graph.levels.push(level);
                graph.steps.push(vec![next]);
                graph.steps.len() - 1
            }));
        }
        graph.steps[high].push(route.last().copied().unwrap_or(low));
        if !is_backward {
            route.reverse();
        }
        route
    };
    let routes = edges.iter().map(&mut route).collect();
    for steps in &mut graph.steps {
        steps.sort_unstable();
        steps.dedup();
    }
    let both_ways =
        graph.steps.iter().enumerate().flat_map(|(a, steps)| steps.iter().flat_map(move |b| [(a, *b), (*b, a)]));
    let parts = parts(&adjacency(graph.steps.len(), both_ways));
    let mut spots = vec![Spot::default(); graph.steps.len()];
    let mut placed: Vec<_> = parts.iter().map(|part| (part, graph.place(part, &mut spots))).collect();
    placed.sort_by_key(|(_, (columns, _))| std::cmp::Reverse(*columns));

    // The parts go one below the other, in strips that together are about as wide as a screen is for its height.
    let area: f64 = placed.iter().map(|(_, (columns, height))| *columns as f64 * COLUMN_WIDTH * height).sum();
    let strip_height = (area / 1.5).sqrt().max(600.0);
    let (mut left, mut right, mut top) = (0, 0, 0.0);
    for (part, (columns, height)) in placed {
        if top >= strip_height {
            (left, top) = (right, 0.0);
        }
        for vertex in part {
            spots[*vertex] = Spot { column: spots[*vertex].column + left, y: spots[*vertex].y + top };
        }
        (right, top) = (right.max(left + columns), top + height);
    }
    Layout { spots, routes }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(boxes: usize, edges: &[(usize, usize)]) -> Vec<Spot> {
        let Layout { spots, routes } = layout(boxes, edges);
        let mut sorted = spots[..boxes].to_vec();
        sorted.sort_by(|a, b| a.column.cmp(&b.column).then(a.y.total_cmp(&b.y)));
        assert!(sorted.windows(2).all(|pair| pair[0].column != pair[1].column || pair[1].y - pair[0].y >= BOX_HEIGHT));
        for ((from, to), route) in edges.iter().zip(&routes).filter(|(_, route)| !route.is_empty()) {
            let way = [&[*from], &route[..], &[*to]].concat();
            assert!(way.windows(2).all(|pair| spots[pair[0]].column.abs_diff(spots[pair[1]].column) == 1));
        }
        spots
    }

    #[test]
    fn random_graphs_have_no_overlap_and_one_layout() {
        let mut seed = 1_u64;
        let mut below = |limit: usize| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) as usize % limit
        };
        for _ in 0..300 {
            let boxes = 1 + below(20);
            let edges: Vec<_> = (0..below(2 * boxes)).map(|_| (below(boxes), below(boxes))).collect();
            assert_eq!(check(boxes, &edges), check(boxes, &edges));
        }
    }

    #[test]
    fn long_chains_run_from_left_to_right() {
        for boxes in [1_000, LIBRARY_STEPS - MAX_SPAN * 2, 100_000] {
            let edges: Vec<_> = (1..boxes).flat_map(|at| [(at, at - 1), (at, 0)]).collect();
            let spots = check(boxes, &edges);
            assert!(edges.iter().all(|(from, to)| spots[*from].column < spots[*to].column));
        }
    }
}
