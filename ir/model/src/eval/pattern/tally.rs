//! Adds up the costly matches of one service, so that many that are each under the limit cannot take hours.

use std::cell::RefCell;
use std::collections::HashMap;

/// A match that costs no more than this is ordinary work, and is not added to the others.
pub const CHEAP_MATCH: usize = 100_000;
/// How many times the limit on one match all costly matches may cost together.
const TIMES_THE_LIMIT: usize = 4;

struct Tally {
    left: usize,
    /// By pattern and text. The instances of a template repeat its values, and a value counts once.
    results: HashMap<(String, String), bool>,
}

thread_local! {
    static TALLY: RefCell<Option<Tally>> = const { RefCell::new(None) };
}

pub fn counting<T>(limit: usize, run: impl FnOnce() -> T) -> T {
    let outer = TALLY.replace(Some(Tally { left: limit.saturating_mul(TIMES_THE_LIMIT), results: HashMap::new() }));
    let result = run();
    TALLY.set(outer);
    result
}

/// What becomes of a match that has this cost at most.
pub enum Outcome {
    Found(bool),
    /// It needs more than that cost.
    Unfinished,
    NothingLeft,
}

pub fn charge(cost: usize, pattern: &str, text: &str, run: impl FnOnce() -> Option<bool>) -> Outcome {
    let outcome = |found: Option<bool>| found.map_or(Outcome::Unfinished, Outcome::Found);
    TALLY.with_borrow_mut(|tally| {
        let Some(tally) = tally.as_mut().filter(|_| cost > CHEAP_MATCH) else { return outcome(run()) };
        let key = (pattern.to_owned(), text.to_owned());
        if let Some(&is_match) = tally.results.get(&key) {
            return Outcome::Found(is_match);
        }
        let Some(left) = tally.left.checked_sub(cost) else { return Outcome::NothingLeft };
        tally.left = left;
        let found = run();
        tally.results.extend(found.map(|is_match| (key, is_match)));
        outcome(found)
    })
}
