//! The values of all cells. A copy shares what was committed, so a search through schedules copies only what changed.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use crate::datum::Datum;
use crate::graph::CellId;

/// A 128-bit hash. Sums of them do not depend on order.
pub fn fingerprint(value: impl Hash) -> u128 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    let high = hasher.finish();
    hasher.write_u8(1);
    u128::from(high) << 64 | u128::from(hasher.finish())
}

pub(crate) fn sum(fingerprints: impl Iterator<Item = u128>) -> u128 {
    fingerprints.fold(0, u128::wrapping_add)
}

#[derive(Clone)]
struct Committed {
    values: Vec<Datum>,
    fingerprint: OnceLock<u128>,
}

#[derive(Clone)]
pub(crate) struct Store {
    committed: Arc<Committed>,
    changed: BTreeMap<CellId, Datum>,
}

impl Store {
    pub fn new(values: Vec<Datum>) -> Self {
        Self { committed: Arc::new(Committed { values, fingerprint: OnceLock::new() }), changed: BTreeMap::new() }
    }

    pub fn get(&self, cell: CellId) -> &Datum {
        self.changed.get(&cell).unwrap_or_else(|| &self.committed.values[cell])
    }

    /// Gives the value that it replaces.
    pub fn set(&mut self, cell: CellId, datum: Datum) -> Datum {
        if self.changed.is_empty()
            && let Some(committed) = Arc::get_mut(&mut self.committed)
        {
            committed.fingerprint.take();
            return std::mem::replace(&mut committed.values[cell], datum);
        }
        self.changed.insert(cell, datum).unwrap_or_else(|| self.committed.values[cell].clone())
    }

    /// How many values a copy has to copy.
    pub fn weight(&self) -> usize {
        self.changed.len()
    }

    pub fn fingerprint(&self) -> u128 {
        let Committed { values, fingerprint: known } = &*self.committed;
        let committed = *known.get_or_init(|| sum(values.iter().enumerate().map(fingerprint)));
        let changes = self
            .changed
            .iter()
            .map(|(&cell, new)| fingerprint((cell, new)).wrapping_sub(fingerprint((cell, &values[cell]))));
        committed.wrapping_add(sum(changes))
    }
}
