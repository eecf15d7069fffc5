//! Takes a diagram, and says how many columns from the end each box stands.
//!
//! The two ends of a link differ, unless they are one box. A box stands right after the nearest box that needs it, so
//! what only one box needs is beside that box. The exception is a port with more links than a column has room for.

use rustc_hash::FxHashMap;

use super::{ASPECT, COLUMN_WIDTH, Diagram, Link, adjacency, connected_parts, port_sizes};

/// About how much of a column one box takes.
const ROW_HEIGHT: f64 = 64.0;
const MIN_ROWS: usize = 12;

/// How many boxes a column should hold at most, among so many.
fn room(boxes: usize) -> usize {
    let rows = (boxes as f64 * COLUMN_WIDTH / ROW_HEIGHT / ASPECT).sqrt();
    MIN_ROWS.max(rows as usize)
}

/// Every vertex after all that it leads to, except around a cycle.
fn postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut is_seen = vec![false; successors.len()];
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

/// The links without cycles, and the levels so far.
struct Ranking {
    /// Each box after all that it needs.
    order: Vec<usize>,
    needs: Vec<Vec<usize>>,
    users: Vec<Vec<usize>>,
    /// The users that a box stays beside: all but those that need it through a crowded port.
    close_users: Vec<Vec<usize>>,
    has_crowded_port: Vec<bool>,
    levels: Vec<usize>,
}

impl Ranking {
    fn new(diagram: &Diagram) -> Self {
        let count = diagram.heights.len();
        let order = postorder(&adjacency(count, diagram.links.iter().map(|link| (link.from, link.to))));
        let mut position = vec![0; count];
        order.iter().enumerate().for_each(|(at, vertex)| position[*vertex] = at);
        // A link that closes a cycle counts the other way round.
        let forward = |link: &Link| match position[link.from] > position[link.to] {
            true => *link,
            false => Link { from: link.to, to: link.from, port: link.port },
        };
        let links: Vec<_> = diagram.links.iter().filter(|link| link.from != link.to).map(forward).collect();
        let sizes = port_sizes(&links);
        let (crowded, close): (Vec<&Link>, Vec<&Link>) = links.iter().partition(|link| sizes[link.port] > room(count));
        let mut has_crowded_port = vec![false; count];
        crowded.iter().for_each(|link| has_crowded_port[link.from] = true);
        Self {
            order,
            needs: adjacency(count, links.iter().map(|link| (link.from, link.to))),
            users: adjacency(count, links.iter().map(|link| (link.to, link.from))),
            close_users: adjacency(count, close.iter().map(|link| (link.to, link.from))),
            has_crowded_port,
            levels: vec![0; count],
        }
    }

    /// Raises each box above all that it needs.
    fn lift(&mut self) {
        for &vertex in &self.order {
            let lowest = self.needs[vertex].iter().map(|need| self.levels[*need] + 1).max().unwrap_or(0);
            self.levels[vertex] = self.levels[vertex].max(lowest);
        }
    }

    /// Raises each box to just below its nearest user.
    fn pull(&mut self) {
        for &vertex in self.order.iter().rev().filter(|vertex| !self.close_users[**vertex].is_empty()) {
            self.levels[vertex] = self.users[vertex].iter().map(|user| self.levels[*user] - 1).min().unwrap_or(0);
        }
    }

    /// As `pull`, past the users that can follow at no cost: groups, policies and what nothing needs.
    /// Otherwise a policy on a machine would keep it far from what runs on it.
    fn pull_past_followers(&mut self, nodes: usize) {
        for &vertex in self.order.iter().rev() {
            let users = &self.close_users[vertex];
            let leaders = users.iter().filter(|user| **user < nodes && !self.close_users[**user].is_empty());
            let level = |user: &usize| self.levels[*user].saturating_sub(1);
            let wanted = leaders.map(level).min().or_else(|| users.iter().map(level).max());
            self.levels[vertex] = self.levels[vertex].max(wanted.unwrap_or(0));
        }
        self.lift();
    }

    /// Where the columns of a part are too full, deals the boxes that nothing holds in place onto shelves further up.
    /// The next `pull` brings along what they need.
    fn shelve(&mut self, part: &[usize], nodes: usize, room: usize) {
        let mut sizes: FxHashMap<usize, usize> = FxHashMap::default();
        part.iter().for_each(|vertex| *sizes.entry(self.levels[*vertex]).or_default() += 1);
        let shelves = sizes.values().max().map_or(1, |size| size.div_ceil(room));
        let depth = sizes.values().filter(|size| **size > room).count();
        let is_free = |vertex: &usize| self.close_users[*vertex].is_empty() && !self.has_crowded_port[*vertex];
        let is_in_full_column = |vertex: &usize| sizes[&self.levels[*vertex]] > room;
        let free: Vec<_> = part.iter().copied().filter(is_free).filter(is_in_full_column).collect();
        // Where that makes room enough, groups and policies get a shelf to themselves.
        let others = free.iter().filter(|vertex| **vertex >= nodes).count();
        let sets_apart = shelves == 2 && (1..=room).contains(&others) && (1..=room).contains(&(free.len() - others));
        for (at, vertex) in free.iter().enumerate() {
            let shelf = if sets_apart { usize::from(*vertex >= nodes) } else { at * shelves / free.len() };
            self.levels[*vertex] += shelf * depth;
        }
    }
}

pub fn levels(diagram: &Diagram) -> Vec<usize> {
    let count = diagram.heights.len();
    let mut ranking = Ranking::new(diagram);
    ranking.lift();
    ranking.pull_past_followers(diagram.nodes);
    ranking.pull();
    for part in connected_parts(count, diagram.links.iter().map(|link| (link.from, link.to))) {
        ranking.shelve(&part, diagram.nodes, room(count));
    }
    ranking.lift();
    ranking.pull();
    ranking.levels
}
