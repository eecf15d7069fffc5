//! Meets a claim by an augmenting path: it takes the place of another, which takes that of a third, until one finds
//! room. The shortest path is taken, so few choices change.

use super::Offer;
use super::Origin;
use super::Packing;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

#[derive(Clone, Copy)]
struct Move {
    claim: usize,
    offer: usize,
}

/// How far a search has got in a list of offers, so that the claims which share it do not each read it whole.
#[derive(Clone, Default)]
struct Progress {
    next: usize,
    /// Those before `next` that were closed only to the claims that have read the list so far.
    skipped: Vec<usize>,
}

/// What one search leaves for the next.
#[derive(Default)]
struct Memory {
    /// A search that fails has shown that nothing it reached leads to room.
    stuck: FxHashSet<usize>,
    progress: FxHashMap<usize, Progress>,
    /// For each list: how many offers at its front were found full.
    full: FxHashMap<usize, usize>,
}

impl Packing {
    pub(super) fn meet_by_paths(&mut self, unmet: &[usize]) {
        let mut memory = Memory::default();
        for &claim in unmet {
            if let Some(path) = self.find_path(claim, &mut memory) {
                self.follow(&path);
            }
        }
    }

    /// Whether the claims are a problem of flow, in which a claim that no path meets cannot be met at all.
    /// That is so if all take the same of each node, and those that clash with a third clash with each other.
    pub(super) fn paths_suffice(&mut self, claims: &[usize]) -> bool {
        for requirement in claims.chunk_by(|a, b| self.claims[*a].requirement == self.claims[*b].requirement) {
            let origins = requirement.iter().map(|claim| self.claims[*claim].origin);
            let named: Vec<Origin> = origins.filter(|origin| !matches!(origin, Origin::Searched { .. })).collect();
            if named.len() < requirement.len() && named.windows(2).any(|pair| !pair[0].clashes_with(pair[1])) {
                return false;
            }
        }
        let lists: FxHashSet<usize> = claims.iter().map(|claim| self.claims[*claim].list).collect();
        if !self.step(lists.iter().map(|list| self.lists[*list].len()).sum()) {
            return false;
        }
        let mut by_node = FxHashMap::default();
        let mut offers = lists.iter().flat_map(|list| &self.lists[*list]);
        offers.all(|offer| *by_node.entry(offer.node).or_insert(offer) == offer)
    }

    fn find_path(&mut self, start: usize, memory: &mut Memory) -> Option<Vec<Move>> {
        if let Some(offer) = self.free_offer(start, memory) {
            return Some(vec![Move { claim: start, offer }]);
        }
        // For each claim that was reached: the move that takes its place.
        let mut ousted_by: FxHashMap<usize, Move> = FxHashMap::default();
        let mut progress: FxHashMap<usize, Progress> = FxHashMap::default();
        let mut queue = VecDeque::from([start]);
        while let Some(claim) = queue.pop_front() {
            let list = self.claims[claim].list;
            let own = progress.entry(list).or_insert_with(|| memory.progress.get(&list).cloned().unwrap_or_default());
            let unread = std::mem::take(&mut own.skipped).into_iter().chain(own.next..self.lists[list].len());
            own.next = self.lists[list].len();
            for position in unread {
                if !self.step(1) {
                    return None;
                }
                let offer = &self.lists[list][position];
                if self.is_source(claim, offer) || self.held(claim) == Some(offer) {
                    own.skipped.push(position);
                    continue;
                }
                let step = Move { claim, offer: position };
                if self.fits(claim, position) {
                    return Some(path_to(step, &ousted_by));
                }
                let mut in_the_way: Vec<usize> = self.clashes(claim, offer).collect();
                if in_the_way.is_empty() {
                    in_the_way = self.holders_of_what_lacks(offer);
                } else {
                    own.skipped.push(position);
                }
                self.step(in_the_way.len());
                for other in in_the_way {
                    let is_new = !ousted_by.contains_key(&other) && !memory.stuck.contains(&other);
                    if !is_new || !self.has_room_without(&self.lists[list][position], other) {
                        continue;
                    }
                    ousted_by.insert(other, step);
                    if let Some(offer) = self.free_offer(other, memory) {
                        return Some(path_to(Move { claim: other, offer }, &ousted_by));
                    }
                    queue.push_back(other);
                }
            }
        }
        memory.stuck.extend(ousted_by.into_keys());
        memory.progress.extend(progress);
        None
    }

    /// A quick look for an offer that needs no other claim to move. It may miss one that has become free.
    fn free_offer(&mut self, claim: usize, memory: &mut Memory) -> Option<usize> {
        let full = memory.full.entry(self.claims[claim].list).or_default();
        let first = *full;
        for position in first..self.offers(claim).len() {
            if !self.step(1) {
                return None;
            }
            let offer = &self.offers(claim)[position];
            if self.held(claim) != Some(offer) && self.fits(claim, position) {
                return Some(position);
            }
            if position == *full && !self.has_room(offer) {
                *full += 1;
            }
        }
        None
    }

    /// The latest come first, so that the earliest keep their choice.
    fn holders_of_what_lacks(&self, offer: &Offer) -> Vec<usize> {
        let lacking = offer.shares.iter().find(|share| share.amount > self.resources[share.resource].left);
        lacking.map_or_else(Vec::new, |share| self.holders[share.resource].iter().rev().copied().collect())
    }

    fn has_room_without(&self, offer: &Offer, other: usize) -> bool {
        offer.shares.iter().all(|share| {
            let mut held = self.held(other).into_iter().flat_map(|held| &held.shares);
            let freed = held.find(|held| held.resource == share.resource).map_or(0.0, |held| held.amount);
            share.amount <= self.resources[share.resource].left + freed
        })
    }

    /// Makes all of the moves or none: with unequal amounts, two of them may count on the same room.
    fn follow(&mut self, path: &[Move]) {
        let claims: Vec<usize> = path.iter().map(|step| step.claim).collect();
        let before = self.release_all(&claims);
        for step in path {
            if !self.fits(step.claim, step.offer) {
                return self.restore(&claims, before);
            }
            self.place(step.claim, step.offer);
        }
    }
}

fn path_to(last: Move, ousted_by: &FxHashMap<usize, Move>) -> Vec<Move> {
    std::iter::successors(Some(last), |step| ousted_by.get(&step.claim).copied()).collect()
}
