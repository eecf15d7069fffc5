//! Keeps downloads on disk, under their digests. It is only ever a short cut: a damaged or unwritable cache is a miss.

use std::fs::{self, DirBuilder};
use std::path::PathBuf;

use scarpia_grammar::{Limit, Limits};

use crate::digest::hex_sha256;
use crate::{atomic, disk};

/// `files/DIGEST` holds a download, and `urls/HASH` the digest that a URL last gave, or that a scenario last saved.
pub struct Cache(Option<PathBuf>);

/// Scarpia's folder among the user's caches.
pub fn cache_folder() -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let in_home = || Some(std::env::home_dir()?.join(".cache"));
    let caches = || variable("XDG_CACHE_HOME").or(variable("LOCALAPPDATA")).or_else(in_home);
    variable("SCARPIA_CACHE_DIR").or_else(|| Some(caches()?.join("scarpia")))
}

impl Cache {
    pub fn of_user() -> Self {
        Self(cache_folder())
    }

    pub fn get(&self, digest: &str, limit: Limit, limits: &Limits) -> Option<Vec<u8>> {
        let bytes = disk::read(&self.0.as_ref()?.join("files").join(digest), limit, limits).ok()?;
        (hex_sha256(&bytes) == digest).then_some(bytes)
    }

    pub fn last_digest(&self, url: &str) -> Option<String> {
        fs::read_to_string(self.0.as_ref()?.join("urls").join(hex_sha256(url.as_bytes()))).ok()
    }

    /// Keeps the bytes, and that each of these names gave them.
    pub fn put(&self, names: &[&str], digest: &str, bytes: &[u8]) {
        self.store("files", digest, bytes);
        names.iter().for_each(|name| self.set_last_digest(name, digest));
    }

    pub fn set_last_digest(&self, name: &str, digest: &str) {
        self.store("urls", &hex_sha256(name.as_bytes()), digest.as_bytes());
    }

    fn store(&self, folder: &str, name: &str, bytes: &[u8]) {
        let Some(folder) = self.0.as_ref().map(|root| root.join(folder)) else { return };
        let mut builder = DirBuilder::new();
        // A download may have needed a password.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let write = || atomic::write(&folder.join(name), |out| out.write_all(bytes));
        let _ = builder.recursive(true).create(&folder).and_then(|()| atomic::exclusively(&folder, write));
    }
}
