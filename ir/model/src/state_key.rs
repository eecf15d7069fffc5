//! Makes and reads the keys of a snapshot's `state` that are not the id of an entity.
//!
//! An open input has the key `input:NAME`. An instance that a run has set aside has `old:RUN:ID`.

use crate::{Ir, Text};

/// The key of the entry whose `value` is the time of the snapshot.
pub const CLOCK_KEY: &str = "clock";

const INPUT: &str = "input:";
const OLD: &str = "old:";

/// The key of an open input.
pub fn input_key(name: &str) -> Text {
    format!("{INPUT}{name}").into()
}

/// The name of the input, if the key is that of an input.
pub fn input_of_key(key: &str) -> Option<&str> {
    key.strip_prefix(INPUT)
}

/// The key of the instance of an entity that a run sets aside.
pub fn old_key(run: u64, id: &str) -> Text {
    format!("{OLD}{run}:{id}").into()
}

/// Whether the key is that of an instance that is not one of the document's entities.
pub fn is_old_key(key: &str) -> bool {
    key.starts_with(OLD)
}

fn run_of_key(key: &str) -> Option<u64> {
    key.strip_prefix(OLD)?.split(':').next()?.parse().ok()
}

/// A number for the run that starts from a snapshot, above every one that it has in a key or under `retired`.
pub fn next_run(snapshot: &Ir) -> u64 {
    let runs = snapshot.state.iter().flatten().flat_map(|(key, entry)| {
        let keys = entry.bound.values().chain([key]);
        keys.filter_map(|key| run_of_key(key)).chain(entry.retired)
    });
    runs.max().map_or(1, |last| last.saturating_add(1))
}

/// Which retired instance an id means in an earlier definition whose `bound` does not list it. `None` for the present one.
///
/// `own_run` is the `retired` of the entry that has the definition, and `retired` has those of that id with theirs.
pub fn retired_instance_meant<T>(own_run: Option<u64>, retired: impl Iterator<Item = (u64, T)>) -> Option<T> {
    let meant = match own_run {
        Some(own_run) => retired.filter(|(run, _)| *run >= own_run).min_by_key(|(run, _)| *run),
        None => retired.max_by_key(|(run, _)| *run),
    };
    meant.map(|(_, instance)| instance)
}
