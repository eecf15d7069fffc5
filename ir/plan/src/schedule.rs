//! Puts steps into waves. Where edges form a cycle, the weakest of them give way.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::lists::Lists;

/// Why one step follows another, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    /// It would be better so, but an instance that is deleted first may rule it out.
    Wish,
    /// It reads or completes the other's work, without a dependency that says so.
    Tidy,
    /// A rollout says so, or a dependency that may not be in effect yet.
    Firm,
    /// A dependency says so. These form a cycle only among instances of different revisions.
    Exists,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub first: usize,
    pub then: usize,
    pub need: Need,
}

pub(crate) struct Schedule {
    /// The steps, wave by wave.
    pub order: Vec<usize>,
    /// By step, its wave.
    pub wave: Vec<usize>,
    /// By step, those that it follows. One may be listed twice.
    pub after: Lists,
}

/// `is_idle` tells the steps that do nothing, which get what room the others leave in a wave.
pub(crate) fn schedule(
    count: usize,
    mut edges: Vec<Edge>,
    parallel: Option<usize>,
    is_idle: impl Fn(usize) -> bool,
) -> Schedule {
    let mut levels = levels(count, &edges);
    for need in [Need::Wish, Need::Tidy, Need::Firm, Need::Exists] {
        if levels.is_none() {
            break_cycles(count, &mut edges, need);
            levels = self::levels(count, &edges);
        }
    }
    let mut wave = levels.unwrap_or_else(|| vec![0; count]);
    let after = Lists::new(count, edges.iter().map(|edge| (edge.then, edge.first)));
    let by = |key: &dyn Fn(usize) -> usize, bound: usize| {
        Lists::new(bound, (0..count).map(|step| (key(step), step))).into_items()
    };
    if let Some(capacity) = parallel {
        let mut room = Room { capacity, taken: vec![0; count + 1], next: (0..=count).collect() };
        for step in by(&|step| 2 * wave[step] + usize::from(is_idle(step)), 2 * count) {
            wave[step] = room.take(after.of(step).iter().map(|&first| wave[first] + 1).max().unwrap_or(0));
        }
    }
    Schedule { order: by(&|step| wave[step], count), wave, after }
}

/// By step, the length of the longest chain before it; or nothing, if there is a cycle.
fn levels(count: usize, edges: &[Edge]) -> Option<Vec<usize>> {
    let followers = Lists::new(count, edges.iter().map(|edge| (edge.first, edge.then)));
    let mut waiting = vec![0_usize; count];
    edges.iter().for_each(|edge| waiting[edge.then] += 1);
    let mut ready: Vec<usize> = (0..count).filter(|&step| waiting[step] == 0).collect();
    let mut levels = vec![0; count];
    let mut placed = 0;
    while let Some(step) = ready.pop() {
        placed += 1;
        for &follower in followers.of(step) {
            levels[follower] = levels[follower].max(levels[step] + 1);
            waiting[follower] -= 1;
            if waiting[follower] == 0 {
                ready.push(follower);
            }
        }
    }
    (placed == count).then_some(levels)
}

/// Gives each number below `count` a label, which it shares with those that lie on a cycle with it.
pub(crate) fn components(count: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut graph = DiGraph::<(), (), usize>::with_capacity(count, edges.size_hint().0);
    (0..count).for_each(|_| _ = graph.add_node(()));
    edges.for_each(|(first, then)| _ = graph.add_edge(NodeIndex::new(first), NodeIndex::new(then), ()));
    let mut component = vec![0; count];
    for (number, members) in kosaraju_scc(&graph).iter().enumerate() {
        members.iter().for_each(|member| component[member.index()] = number);
    }
    component
}

/// Drops the edges of one strength that lie on a cycle.
fn break_cycles(count: usize, edges: &mut Vec<Edge>, need: Need) {
    let component = components(count, edges.iter().map(|edge| (edge.first, edge.then)));
    // Of the strongest edges, those that run with the order of the steps can stay: alone they form no cycle.
    let may_stay = |edge: &Edge| edge.need > need || need == Need::Exists && edge.first < edge.then;
    edges.retain(|edge| component[edge.first] != component[edge.then] || may_stay(edge));
}

/// Finds the first wave from a given one that has room, skipping full ones in near-constant time.
struct Room {
    capacity: usize,
    taken: Vec<usize>,
    next: Vec<usize>,
}

impl Room {
    fn take(&mut self, mut wave: usize) -> usize {
        while self.next[wave] != wave {
            self.next[wave] = self.next[self.next[wave]];
            wave = self.next[wave];
        }
        self.taken[wave] += 1;
        if self.taken[wave] >= self.capacity {
            self.next[wave] = wave + 1;
        }
        wave
    }
}
