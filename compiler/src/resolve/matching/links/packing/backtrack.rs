//! Tries every way to meet a group of claims, for the problems that augmenting paths cannot settle.
//!
//! This is bin packing, so it can take exponential time. One search may use half of the steps that are left.

use super::Offer;
use super::Origin;
use super::Packing;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Sums of floats are inexact, and the bound must never rule out a choice that fits.
const ROUNDING: f64 = 1e-9;

/// What placing a claim and taking it back costs, in steps.
const STEPS_PER_PLACING: usize = 4;

/// An amount for each kind of resource.
type ByKind = BTreeMap<usize, f64>;

/// Shows early that the claims which are still to be placed need more than there is.
#[derive(Default)]
struct Bound {
    /// For each list: the least that any of its offers takes.
    least: FxHashMap<usize, ByKind>,
    /// For each resource: the smallest share that anything takes. A rest below that is of no use.
    smallest: BTreeMap<usize, f64>,
    /// What is of use, less what the unplaced claims need.
    slack: ByKind,
    /// What was of use at the start.
    total: ByKind,
}

impl Bound {
    fn new(packing: &Packing, claims: &[usize]) -> Self {
        let mut bound = Self::default();
        for &claim in claims {
            let list = packing.claims[claim].list;
            if !bound.least.contains_key(&list) {
                bound.add_list(packing, list);
            }
            for (kind, amount) in &bound.least[&list] {
                *bound.slack.entry(*kind).or_default() -= amount;
            }
        }
        for &position in bound.smallest.keys() {
            let resource = &packing.resources[position];
            let useful = bound.useful(position, resource.left);
            *bound.slack.entry(resource.kind).or_default() += useful;
            *bound.total.entry(resource.kind).or_default() += useful;
        }
        bound
    }

    fn add_list(&mut self, packing: &Packing, list: usize) {
        let mut least: Option<ByKind> = None;
        for offer in &packing.lists[list] {
            for share in &offer.shares {
                let smallest = self.smallest.entry(share.resource).or_insert(share.amount);
                *smallest = smallest.min(share.amount);
            }
            let own: ByKind = offer.shares.iter().map(|it| (packing.resources[it.resource].kind, it.amount)).collect();
            for (kind, amount) in least.get_or_insert_with(|| own.clone()) {
                *amount = amount.min(own.get(kind).copied().unwrap_or(0.0));
            }
        }
        self.least.insert(list, least.unwrap_or_default());
    }

    fn useful(&self, resource: usize, left: f64) -> f64 {
        if left < self.smallest[&resource] * (1.0 - ROUNDING) { 0.0 } else { left }
    }

    /// The slack once a claim of the list has taken the offer.
    fn slack_after(&self, packing: &Packing, list: usize, offer: &Offer) -> ByKind {
        let mut slack = self.slack.clone();
        for (kind, amount) in &self.least[&list] {
            *slack.entry(*kind).or_default() += amount;
        }
        for share in &offer.shares {
            let resource = &packing.resources[share.resource];
            let before = self.useful(share.resource, resource.left);
            let after = self.useful(share.resource, resource.left - share.amount);
            *slack.entry(resource.kind).or_default() -= before - after;
        }
        slack
    }

    fn allows(&self, slack: &ByKind) -> bool {
        slack.iter().all(|(kind, slack)| *slack >= -ROUNDING * self.total.get(kind).copied().unwrap_or(0.0))
    }
}

impl Packing {
    /// Meets all of the claims, or changes nothing. Says which.
    pub(super) fn backtrack(&mut self, claims: &[usize]) -> bool {
        if self.steps_left == 0 {
            return false;
        }
        let reserve = self.steps_left / 2;
        self.steps_left -= reserve;
        let before = self.release_all(claims);
        let is_found = self.place_all(claims);
        if !is_found {
            self.restore(claims, before);
        }
        self.steps_left += reserve;
        is_found
    }

    fn place_all(&mut self, claims: &[usize]) -> bool {
        let mut bound = Bound::new(self, claims);
        if !bound.allows(&bound.slack) {
            return false;
        }
        let order = self.hardest_first(claims, &bound);
        // For each claim of `order` that is placed: the slack before it.
        let mut placed: Vec<ByKind> = Vec::new();
        let mut next_offer = 0;
        while let Some(&claim) = order.get(placed.len()) {
            if !self.step(1) {
                return false;
            }
            let Some(offer) = self.offers(claim).get(next_offer) else {
                let Some(slack) = placed.pop() else { return false };
                bound.slack = slack;
                next_offer = self.release(order[placed.len()]).map_or(usize::MAX, |offer| offer + 1);
                continue;
            };
            let slack = self.fits(claim, next_offer).then(|| bound.slack_after(self, self.claims[claim].list, offer));
            let Some(slack) = slack.filter(|slack| bound.allows(slack)) else {
                next_offer += 1;
                continue;
            };
            self.step(STEPS_PER_PLACING);
            self.place(claim, next_offer);
            placed.push(std::mem::replace(&mut bound.slack, slack));
            // Claims that are alike take their offers in order, since swapping them gives nothing new.
            if !order.get(placed.len()).is_some_and(|next| self.are_alike(claim, *next)) {
                next_offer = 0;
            }
        }
        true
    }

    /// Those with the fewest offers, and among them those that take the most.
    fn hardest_first(&self, claims: &[usize], bound: &Bound) -> Vec<usize> {
        let size = |list: usize| -> f64 {
            let parts = bound.least[&list].iter().filter(|(_, amount)| **amount > 0.0);
            parts.map(|(kind, amount)| amount / bound.total[kind]).sum()
        };
        let mut order = claims.to_vec();
        order.sort_by(|a, b| {
            let (a, b) = (self.claims[*a].list, self.claims[*b].list);
            let by_offers = self.lists[a].len().cmp(&self.lists[b].len());
            by_offers.then_with(|| size(b).total_cmp(&size(a))).then(a.cmp(&b))
        });
        order
    }

    fn are_alike(&self, a: usize, b: usize) -> bool {
        let (first, second) = (&self.claims[a], &self.claims[b]);
        let are_siblings = first.requirement == second.requirement && first.origin == second.origin;
        first.list == second.list && (are_siblings || (self.is_unrestricted(a) && self.is_unrestricted(b)))
    }

    /// Whether only room can keep a claim from an offer.
    fn is_unrestricted(&self, claim: usize) -> bool {
        let own = &self.claims[claim];
        let is_sibling = |other: usize| self.claims.get(other).is_some_and(|it| it.requirement == own.requirement);
        if is_sibling(claim + 1) || claim.checked_sub(1).is_some_and(is_sibling) {
            return false;
        }
        !matches!(own.origin, Origin::Searched { source } if self.offered.contains(&source))
    }
}
