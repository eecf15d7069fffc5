//! Fits claims onto limited resources. It knows nothing of TOSCA.
//!
//! In: claims, some with the offer that a greedy pass chose and some with none. Out: an offer for every claim, if
//! such a choice exists and the steps suffice. Otherwise the firm claims go before the others.
//!
//! Invariant: no resource is overdrawn, and no two claims that clash share a node.

mod backtrack;
mod paths;

use crate::resolve::instances::EntityId;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::collections::BTreeSet;

pub struct Resource {
    /// Resources of one kind measure the same thing, so their amounts can be added up.
    pub kind: usize,
    pub left: f64,
}

#[derive(PartialEq)]
pub struct Share {
    pub resource: usize,
    pub amount: f64,
}

/// One way to meet a claim.
#[derive(PartialEq)]
pub struct Offer {
    /// `None` if it stands for any number of nodes.
    pub node: Option<EntityId>,
    pub shares: Vec<Share>,
}

/// How a claim came by its offers, which says whom it cannot share a node with.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It shares with no other claim of its requirement, and does not take its own source.
    Searched {
        source: EntityId,
    },
    /// It shares with no other claim of its assignment.
    Named {
        assignment: u32,
    },
    Indexed,
}

pub struct Claim {
    /// Its offers, as a position in `Packing::lists`. Claims that ask the same share a list.
    pub list: usize,
    /// The claims of one requirement are next to each other.
    pub requirement: usize,
    pub origin: Origin,
    /// Whether it is an error to leave it unmet.
    pub is_firm: bool,
    /// A position in its list.
    pub chosen: Option<usize>,
}

pub struct Packing {
    pub claims: Vec<Claim>,
    pub steps_left: usize,
    /// Whether a search ran out of steps, so that a better choice may exist.
    pub was_cut_short: bool,
    lists: Vec<Vec<Offer>>,
    /// The nodes of all offers.
    offered: FxHashSet<EntityId>,
    resources: Vec<Resource>,
    /// The claims that have a share of each resource.
    holders: Vec<BTreeSet<usize>>,
    /// The claims of a requirement that are on a node.
    neighbours: FxHashMap<(usize, EntityId), Vec<usize>>,
}

impl Origin {
    fn clashes_with(self, other: Self) -> bool {
        match (self, other) {
            (Self::Searched { .. }, _) | (_, Self::Searched { .. }) => true,
            (Self::Named { .. }, Self::Named { .. }) => self == other,
            _ => false,
        }
    }
}

impl Packing {
    /// What is left of each resource is what the chosen offers leave.
    pub fn new(claims: Vec<Claim>, lists: Vec<Vec<Offer>>, resources: Vec<Resource>, steps_left: usize) -> Self {
        let holders = vec![BTreeSet::new(); resources.len()];
        let neighbours = FxHashMap::default();
        let offered = lists.iter().flatten().filter_map(|offer| offer.node).collect();
        let mut packing =
            Self { claims, steps_left, was_cut_short: false, lists, offered, resources, holders, neighbours };
        for claim in 0..packing.claims.len() {
            if let Some(offer) = packing.claims[claim].chosen {
                packing.record(claim, offer);
            }
        }
        packing
    }

    pub fn solve(&mut self) {
        for rivals in self.groups_of_rivals() {
            if self.meet_all(&rivals) {
                continue;
            }
            let (firm, others): (Vec<usize>, Vec<usize>) =
                rivals.iter().partition(|claim| self.claims[**claim].is_firm);
            if others.is_empty() || self.unmet(&firm).is_empty() {
                continue;
            }
            // Not all can be met, so those that may stay open make way, and then take what is left.
            let before = self.release_all(&others);
            self.meet_all(&firm);
            for (&claim, offer) in others.iter().zip(before) {
                if let Some(offer) = offer.filter(|offer| self.fits(claim, *offer)) {
                    self.place(claim, offer);
                }
            }
            self.meet_by_paths(&self.unmet(&others));
        }
    }

    /// Says whether all of the claims are met afterwards. None that was met before loses its offer.
    fn meet_all(&mut self, claims: &[usize]) -> bool {
        self.meet_by_paths(&self.unmet(claims));
        self.unmet(claims).is_empty() || (!self.paths_suffice(claims) && self.backtrack(claims))
    }

    /// The firm ones come first.
    fn unmet(&self, claims: &[usize]) -> Vec<usize> {
        let mut unmet: Vec<usize> = claims.iter().copied().filter(|at| self.claims[*at].chosen.is_none()).collect();
        unmet.sort_by_key(|claim| !self.claims[*claim].is_firm);
        unmet
    }

    /// Splits the claims into groups that cannot affect each other. It leaves out those that nothing could meet.
    fn groups_of_rivals(&self) -> Vec<Vec<usize>> {
        let first_list = self.claims.len();
        let first_resource = first_list + self.lists.len();
        let mut sets = UnionFind::<usize>::new(first_resource + self.resources.len());
        let mut has_shares = vec![false; self.lists.len()];
        for (list, offers) in self.lists.iter().enumerate() {
            for share in offers.iter().flat_map(|offer| &offer.shares) {
                sets.union(first_list + list, first_resource + share.resource);
                has_shares[list] = true;
            }
        }
        for (position, claim) in self.claims.iter().enumerate() {
            if has_shares[claim.list] {
                sets.union(position, first_list + claim.list);
            }
            if position > 0 && self.claims[position - 1].requirement == claim.requirement {
                sets.union(position, position - 1);
            }
        }
        let mut whole: Vec<f64> = self.resources.iter().map(|resource| resource.left).collect();
        for share in (0..self.claims.len()).filter_map(|claim| self.held(claim)).flat_map(|offer| &offer.shares) {
            whole[share.resource] += share.amount;
        }
        let is_possible = |offer: &&Offer| offer.shares.iter().all(|share| share.amount <= whole[share.resource]);
        let possible: Vec<Vec<&Offer>> =
            self.lists.iter().map(|all| all.iter().filter(is_possible).collect()).collect();
        let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (position, claim) in self.claims.iter().enumerate() {
            if claim.chosen.is_some() || possible[claim.list].iter().any(|offer| !self.is_source(position, offer)) {
                groups.entry(sets.find_mut(position)).or_default().push(position);
            }
        }
        groups.into_values().collect()
    }

    /// Counts steps, and says whether there is room for them.
    fn step(&mut self, steps: usize) -> bool {
        self.steps_left = self.steps_left.saturating_sub(steps);
        self.was_cut_short |= self.steps_left == 0;
        self.steps_left > 0
    }

    fn offers(&self, claim: usize) -> &[Offer] {
        &self.lists[self.claims[claim].list]
    }

    fn held(&self, claim: usize) -> Option<&Offer> {
        Some(&self.offers(claim)[self.claims[claim].chosen?])
    }

    fn is_source(&self, claim: usize, offer: &Offer) -> bool {
        matches!(self.claims[claim].origin, Origin::Searched { source } if offer.node == Some(source))
    }

    /// The other claims that keep this one off the node of an offer.
    fn clashes(&self, claim: usize, offer: &Offer) -> impl Iterator<Item = usize> {
        let own = &self.claims[claim];
        let neighbours = offer.node.and_then(|node| self.neighbours.get(&(own.requirement, node)));
        let clashes = move |other: &usize| *other != claim && own.origin.clashes_with(self.claims[*other].origin);
        neighbours.into_iter().flatten().copied().filter(clashes)
    }

    fn has_room(&self, offer: &Offer) -> bool {
        offer.shares.iter().all(|share| share.amount <= self.resources[share.resource].left)
    }

    fn fits(&self, claim: usize, offer: usize) -> bool {
        let offer = &self.offers(claim)[offer];
        self.has_room(offer) && !self.is_source(claim, offer) && self.clashes(claim, offer).next().is_none()
    }

    fn place(&mut self, claim: usize, offer: usize) {
        for share in &self.lists[self.claims[claim].list][offer].shares {
            self.resources[share.resource].left -= share.amount;
        }
        self.claims[claim].chosen = Some(offer);
        self.record(claim, offer);
    }

    fn record(&mut self, claim: usize, offer: usize) {
        let own = &self.claims[claim];
        let offer = &self.lists[own.list][offer];
        for share in &offer.shares {
            self.holders[share.resource].insert(claim);
        }
        if let Some(node) = offer.node {
            self.neighbours.entry((own.requirement, node)).or_default().push(claim);
        }
    }

    /// Gives the offer that the claim had.
    fn release(&mut self, claim: usize) -> Option<usize> {
        let own = &mut self.claims[claim];
        let position = own.chosen.take()?;
        let offer = &self.lists[own.list][position];
        for share in &offer.shares {
            self.resources[share.resource].left += share.amount;
            self.holders[share.resource].remove(&claim);
        }
        if let Some(neighbours) = offer.node.and_then(|node| self.neighbours.get_mut(&(own.requirement, node))) {
            neighbours.retain(|other| *other != claim);
        }
        Some(position)
    }

    fn release_all(&mut self, claims: &[usize]) -> Vec<Option<usize>> {
        claims.iter().map(|claim| self.release(*claim)).collect()
    }

    /// Undoes all that happened to the claims since `release_all` gave `before`.
    fn restore(&mut self, claims: &[usize], before: Vec<Option<usize>>) {
        self.release_all(claims);
        for (&claim, offer) in claims.iter().zip(before) {
            if let Some(offer) = offer {
                self.place(claim, offer);
            }
        }
    }
}
