//! Decides where a URL's bytes come from: the cache if the lock names them, and otherwise the network.
//!
//! Invariant: a URL that the lock lists gives those very bytes or an error, unless the lock is being updated.
//! Where several URLs may share a line, the server must show once that this one gives those bytes.

mod cache;
mod http;
mod keys;
pub mod lock;
mod proxy;
mod transport;

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::sync::{Arc, Mutex};

use scarpia_compiler::{Location, SourceError};
use scarpia_grammar::{Limit, Limits};

pub use self::cache::{Cache, cache_folder};
use self::keys::Keys;
use self::lock::Digests;
use crate::digest::hex_sha256;
use crate::settings::LockMode;
use crate::sync::{Memo, locked};

pub struct Remote {
    is_offline: bool,
    mode: LockMode,
    pinned: Digests,
    /// The digests that the lock does not have yet: by usual key, and then by exact key.
    new: Mutex<BTreeMap<String, Digests>>,
    /// Offline: for a key that several URLs may share, the exact key of the one that was taken to own it.
    owners: Mutex<HashMap<String, String>>,
    downloads: Memo<Location, Result<Arc<[u8]>, SourceError>>,
}

impl Remote {
    pub(crate) fn new(mode: LockMode, pinned: Digests) -> Self {
        Self {
            is_offline: false,
            mode,
            pinned,
            new: Mutex::default(),
            owners: Mutex::default(),
            downloads: Memo::default(),
        }
    }

    /// From now on, only the cache answers.
    pub fn go_offline(&mut self) {
        self.is_offline = true;
    }

    pub fn read(&self, url: &Location, limit: Limit, limits: &Limits) -> Result<Vec<u8>, SourceError> {
        self.downloads.get(url, || self.obtain(url, limit, limits).map(Arc::from)).map(|bytes| bytes.to_vec())
    }

    fn obtain(&self, url: &Location, limit: Limit, limits: &Limits) -> Result<Vec<u8>, SourceError> {
        let refuse = |reason: &str| Err(SourceError::Failed(reason.to_owned()));
        let cache = Cache::of_user();
        let keys = Keys::of(url);
        let line =
            [&keys.exact, &keys.usual, &keys.released].into_iter().find_map(|key| self.pinned.get_key_value(key));
        let pinned = line.map(|(_, digest)| digest).filter(|_| self.mode != LockMode::Update);
        if pinned.is_none() && self.mode == LockMode::Frozen {
            return refuse("scarpia.lock does not list it; run once without `--locked` to add it");
        }
        let wanted = match line.filter(|_| pinned.is_some()) {
            Some((key, digest)) => self.is_own(key, digest, &keys, &cache).then(|| digest.clone()),
            None if self.is_offline => cache.last_digest(&keys.exact).or_else(|| {
                cache.last_digest(&keys.usual).filter(|digest| self.is_own(&keys.usual, digest, &keys, &cache))
            }),
            None => None,
        };
        let (bytes, is_cached) = match wanted.and_then(|digest| cache.get(&digest, limit, limits)) {
            Some(bytes) => (bytes, true),
            None if self.is_offline => {
                return refuse(
                    "Scarpia is offline, and the cache lacks it; name a local copy with `--map URL_PREFIX=DIR`",
                );
            }
            None => (http::fetch(url, limit, limits)?, false),
        };
        let digest = hex_sha256(&bytes);
        if let Some(pinned) = pinned.filter(|pinned| **pinned != digest) {
            return refuse(&format!(
                "its digest is sha256:{}…, but scarpia.lock has sha256:{}…; if the change is meant, run with `--update-lock`",
                &digest[..12],
                &pinned[..12],
            ));
        }
        if !is_cached {
            cache.put(&[&keys.exact, &keys.usual, &claim(&keys.released)], &digest, &bytes);
        }
        if pinned.is_none() {
            // A URL that has a line of its own keeps it.
            let key = if self.pinned.contains_key(&keys.exact) { keys.exact.clone() } else { keys.usual };
            locked(&self.new).entry(key).or_default().insert(keys.exact, digest);
        }
        Ok(bytes)
    }

    /// Whether the digest under this key may be taken for that of the URL, without asking the server.
    fn is_own(&self, key: &str, digest: &str, keys: &Keys, cache: &Cache) -> bool {
        if key == keys.exact {
            return true;
        }
        let last = cache.last_digest(&keys.exact);
        if last.as_deref().is_some_and(|last| last != digest) {
            return false;
        }
        if last.is_none() && key != keys.usual && cache.last_digest(&claim(key)).is_some() {
            return false;
        }
        // Offline, a new token must do. But two URLs in one run are more likely two files.
        let mut owners = locked(&self.owners);
        let is_only_one = *owners.entry(key.to_owned()).or_insert_with(|| keys.exact.clone()) == keys.exact;
        last.is_some() || (self.is_offline && is_only_one)
    }

    /// Records the new digests, if there are any.
    pub fn save(&self, lock_file: &Location) -> io::Result<()> {
        let mut lines = Digests::new();
        for (key, by_url) in std::mem::take(&mut *locked(&self.new)) {
            match by_url.values().next().filter(|first| by_url.values().all(|digest| digest == *first)) {
                Some(digest) => _ = lines.insert(key, digest.clone()),
                // What looked like a credential chooses the file.
                None => lines.extend(by_url),
            }
        }
        lines.retain(|key, digest| self.pinned.get(key) != Some(digest));
        if lines.is_empty() { Ok(()) } else { lock::add(lock_file, &self.pinned, lines) }
    }
}

/// The name under which the cache notes that a line in the released form is known to be that of some URL.
fn claim(released_key: &str) -> String {
    format!("claimed {released_key}")
}
