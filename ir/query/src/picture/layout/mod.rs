//! Takes boxes and the links between them, and gives each box a place in a column and each link a way to its end.
//!
//! A box stands before what it needs. No two boxes overlap, and a long link passes between boxes, through a waypoint in
//! each column. The whole has about the shape of a screen: a tall part is spread over more columns, and a long one
//! turns round and runs back below itself.

mod levels;
mod rows;
#[cfg(test)]
mod tests;
mod trunks;

use std::cmp::Reverse;

pub use trunks::Route;

/// About how far the page sets two columns apart.
const COLUMN_WIDTH: f64 = 320.0;
/// The width of the picture for its height.
const ASPECT: f64 = 1.4;
/// A part with no more columns than this never turns round.
const STRAIGHT_COLUMNS: usize = 16;
/// The space between two parts, and between two runs of one.
const PART_GAP: f64 = 16.0;
const MIN_STRIP_HEIGHT: f64 = 600.0;

/// From a box to one that it needs. Links may form cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    /// Links that leave one box under one label have the same number, and no others.
    pub port: usize,
}

pub struct Diagram<'d> {
    /// Of each box.
    pub heights: &'d [f64],
    /// So many of the boxes are nodes. The rest are groups and policies, which follow where the nodes go.
    pub nodes: usize,
    pub links: &'d [Link],
}

/// The middle of a box, or a point that links pass through.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub column: usize,
    pub y: f64,
    /// Whether links run from right to left here.
    pub is_turned: bool,
}

#[derive(Debug, PartialEq)]
pub struct Layout {
    /// The boxes, then the waypoints.
    pub spots: Vec<Spot>,
    /// One for each link.
    pub routes: Vec<Route>,
}

/// A connected part that has been placed with its top left corner at zero.
struct Part {
    vertices: Vec<usize>,
    columns: usize,
    height: f64,
}

fn adjacency(count: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut successors = vec![Vec::new(); count];
    edges.for_each(|(from, to)| successors[from].push(to));
    successors
}

/// How many links leave each port.
fn port_sizes(links: &[Link]) -> Vec<usize> {
    let mut sizes = vec![0; links.iter().map(|link| link.port + 1).max().unwrap_or(0)];
    links.iter().for_each(|link| sizes[link.port] += 1);
    sizes
}

/// The connected parts, each in the order of a walk that finishes a small branch before it crosses a busy vertex.
fn connected_parts(count: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut neighbours = adjacency(count, edges.flat_map(|(a, b)| [(a, b), (b, a)]));
    let degrees: Vec<_> = neighbours.iter().map(Vec::len).collect();
    neighbours.iter_mut().for_each(|all| all.sort_by_key(|vertex| degrees[*vertex]));
    let mut parts = Vec::new();
    let mut is_seen = vec![false; count];
    for start in 0..count {
        let mut part = Vec::new();
        let mut pending = vec![start];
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

/// Folds a long and flat part into runs. Every other run is upside down, so that links do not cross in the turns.
fn fold(part: &mut Part, spots: &mut [Spot]) {
    let run_height = part.height + 3.0 * PART_GAP;
    let width = (part.columns as f64 * run_height * ASPECT / COLUMN_WIDTH).sqrt().ceil() as usize;
    if part.columns <= STRAIGHT_COLUMNS.max(2 * width) {
        return;
    }
    for &vertex in &part.vertices {
        let Spot { column, y, .. } = spots[vertex];
        let run = column / width;
        let top = run as f64 * run_height;
        spots[vertex] = match run % 2 {
            0 => Spot { column: column % width, y: top + y, is_turned: false },
            _ => Spot { column: width - 1 - column % width, y: top + part.height - y, is_turned: true },
        };
    }
    part.height = part.columns.div_ceil(width) as f64 * run_height;
    part.columns = width;
}

/// Sets the parts one below the other, in strips that together have the shape of a screen.
fn pack(mut parts: Vec<Part>, spots: &mut [Spot]) {
    parts.sort_by_key(|part| Reverse(part.columns));
    let area: f64 = parts.iter().map(|part| part.columns as f64 * COLUMN_WIDTH * (part.height + PART_GAP)).sum();
    let strip_height = (area / ASPECT).sqrt().max(MIN_STRIP_HEIGHT);
    let (mut left, mut right, mut top) = (0, 0, 0.0);
    for part in parts {
        // A new strip is no gain while the picture is wide for its height.
        if top >= strip_height.max((right + part.columns) as f64 * COLUMN_WIDTH / ASPECT) {
            (left, top) = (right, 0.0);
        }
        for vertex in part.vertices {
            spots[vertex].column += left;
            spots[vertex].y += top;
        }
        right = right.max(left + part.columns);
        top += part.height + PART_GAP;
    }
}

pub fn layout(diagram: &Diagram) -> Layout {
    let (graph, routes) = trunks::cut_into_steps(diagram, levels::levels(diagram));
    let mut spots = vec![Spot::default(); graph.levels.len()];
    let steps = graph.next.iter().enumerate().flat_map(|(from, all)| all.iter().map(move |to| (from, *to)));
    let mut parts = Vec::new();
    for vertices in connected_parts(spots.len(), steps) {
        let mut part = rows::place(&graph, vertices, &mut spots);
        fold(&mut part, &mut spots);
        parts.push(part);
    }
    pack(parts, &mut spots);
    Layout { spots, routes }
}
