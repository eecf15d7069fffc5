//! Takes a diagram with its levels, and cuts each long link into steps of one level, through waypoints.
//!
//! Links share a trunk of waypoints only if they end at one box, or leave one port. So wherever a line forks or joins,
//! it is still plain which label leads to which box.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Diagram, Link, adjacency, port_sizes};

/// With the space that it keeps free above and below.
const WAYPOINT_HEIGHT: f64 = 12.0;
const BOX_GAP: f64 = 16.0;
/// There are at most this many more waypoints than boxes. The longest trunks go without.
const SPARE_WAYPOINTS: usize = 50_000;

/// The way of one link.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// Routes with the same number share waypoints.
    pub trunk: usize,
    /// Spots, from the highest level down.
    pub waypoints: Range<usize>,
    /// Whether the link runs against the others, and so meets its waypoints from the last to the first.
    pub is_backward: bool,
}

/// Boxes and waypoints, with steps that each go one level down.
pub struct Stepped {
    pub levels: Vec<usize>,
    /// With the space around each.
    pub heights: Vec<f64>,
    pub next: Vec<Vec<usize>>,
    pub previous: Vec<Vec<usize>>,
}

/// What the links of a trunk have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Shared {
    Target(usize),
    Port(usize),
    /// A backward link shares nothing.
    Link(usize),
}

/// A link from its higher end to its lower.
struct Descent {
    high: usize,
    low: usize,
    /// The levels between the two.
    between: Range<usize>,
    shared: Shared,
}

fn descents(diagram: &Diagram, levels: &[usize]) -> Vec<Descent> {
    let leaving = port_sizes(diagram.links);
    let mut arriving = vec![0; levels.len()];
    diagram.links.iter().for_each(|link| arriving[link.to] += 1);
    let descent = |(at, &Link { from, to, port }): (usize, &Link)| {
        let (high, low, shared) = if levels[from] < levels[to] {
            (to, from, Shared::Link(at))
        } else if leaving[port] > arriving[to] {
            (from, to, Shared::Port(port))
        } else {
            (from, to, Shared::Target(to))
        };
        Descent { high, low, between: levels[low] + 1..levels[high], shared }
    };
    diagram.links.iter().enumerate().map(descent).collect()
}

/// The levels that each trunk passes, the shortest trunk first.
fn trunks(descents: &[Descent]) -> Vec<(Shared, Range<usize>)> {
    let mut spans: FxHashMap<Shared, Range<usize>> = FxHashMap::default();
    for Descent { between, shared, .. } in descents.iter().filter(|it| !it.between.is_empty()) {
        let span = spans.entry(*shared).or_insert(between.clone());
        *span = span.start.min(between.start)..span.end.max(between.end);
    }
    let mut trunks: Vec<_> = spans.into_iter().collect();
    trunks.sort_by_key(|(shared, span)| (span.len(), *shared));
    trunks
}

/// Also gives the route of each link.
pub fn cut_into_steps(diagram: &Diagram, mut levels: Vec<usize>) -> (Stepped, Vec<Route>) {
    let descents = descents(diagram, &levels);
    let most_spots = 2 * levels.len() + SPARE_WAYPOINTS;
    let mut steps = Vec::new();
    let mut first_waypoints = FxHashMap::default();
    for (shared, span) in trunks(&descents) {
        let first = levels.len();
        if first + span.len() > most_spots {
            break;
        }
        first_waypoints.insert(shared, first);
        levels.extend(span.rev());
        steps.extend((first + 1..levels.len()).map(|waypoint| (waypoint - 1, waypoint)));
    }
    let mut routes = Vec::new();
    for Descent { high, low, between, shared } in descents {
        let mut route = Route { is_backward: matches!(shared, Shared::Link(_)), ..Route::default() };
        if between.is_empty() {
            steps.extend((high != low).then_some((high, low)));
        } else if let Some(&first) = first_waypoints.get(&shared) {
            let start = first + levels[first] + 1 - between.end;
            route.trunk = first;
            route.waypoints = start..start + between.len();
            steps.extend([(high, start), (route.waypoints.end - 1, low)]);
        }
        routes.push(route);
    }
    steps.sort_unstable();
    steps.dedup();
    let mut heights: Vec<_> = diagram.heights.iter().map(|height| height + BOX_GAP).collect();
    heights.resize(levels.len(), WAYPOINT_HEIGHT);
    let next = adjacency(levels.len(), steps.iter().copied());
    let previous = adjacency(levels.len(), steps.iter().map(|&(from, to)| (to, from)));
    (Stepped { levels, heights, next, previous }, routes)
}
