//! What the threads of one check share.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// Does the work for each key once, however many threads ask. The work must not use the thread pool.
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    pub fn get(&self, key: &K, work: impl FnOnce() -> V) -> V {
        let cell = locked(&self.0).entry(key.clone()).or_default().clone();
        cell.get_or_init(work).clone()
    }
}

/// Also after another thread has panicked, which leaves these caches as usable as before.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
