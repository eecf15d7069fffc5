//! The digest by which the lock, the cache and a playbook know a file.

use scarpia_ir::internal::display::hex;
use sha2::{Digest, Sha256};

pub fn hex_sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}
