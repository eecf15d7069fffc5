//! Decides where a URL's bytes come from: the cache if the lock names them, and otherwise the network.
//!
//! Invariant: a URL that the lock lists gives those very bytes or an error, unless the lock is being updated.

mod cache;
mod http;
pub mod lock;

use std::io;
use std::sync::{Arc, Mutex};

use scarpia_compiler::{Location, SourceError};
use scarpia_grammar::{Limit, Limits};

use self::cache::Cache;
pub use self::cache::cache_folder;
use self::lock::Digests;
use crate::digest::hex_sha256;
use crate::settings::LockMode;
use crate::sync::{Memo, locked};

pub struct Remote {
    is_offline: bool,
    mode: LockMode,
    pinned: Digests,
    /// The digests that the lock does not have yet.
    new: Mutex<Digests>,
    downloads: Memo<Location, Result<Arc<[u8]>, SourceError>>,
}

impl Remote {
    pub(crate) fn new(mode: LockMode, pinned: Digests) -> Self {
        Self { is_offline: false, mode, pinned, new: Mutex::default(), downloads: Memo::default() }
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
        let (cache, key) = (Cache::of_user(), lock::key(url));
        let pinned = self.pinned.get(&key).filter(|_| self.mode != LockMode::Update);
        if pinned.is_none() && self.mode == LockMode::Frozen {
            return refuse("scarpia.lock does not list it; run once without `--locked` to add it");
        }
        let wanted = pinned.cloned().or_else(|| self.is_offline.then(|| cache.last_digest(&key))?);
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
            cache.put(&key, &digest, &bytes);
        }
        if self.pinned.get(&key) != Some(&digest) {
            locked(&self.new).insert(key, digest);
        }
        Ok(bytes)
    }

    /// Records the new digests, if there are any.
    pub fn save(&self, lock_file: &Location) -> io::Result<()> {
        let new = std::mem::take(&mut *locked(&self.new));
        if new.is_empty() { Ok(()) } else { lock::add(lock_file, new) }
    }
}
