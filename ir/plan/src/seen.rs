//! Remembers shared maps that were looked through to no avail. Instances of one type share most of theirs.

use scarpia_ir::Map;

const SLOTS: usize = 128;

/// A small cache, by the addresses of the maps' entries. It must not outlive the documents.
pub(crate) struct Seen([[usize; 2]; SLOTS]);

impl Default for Seen {
    fn default() -> Self {
        Self([[0; 2]; SLOTS])
    }
}

impl Seen {
    /// Calls `look`, unless that has answered `true`, for "nothing here", for these very maps.
    pub fn unless_idle<V>(&mut self, maps: [&Map<V>; 2], look: impl FnOnce() -> bool) {
        let key = maps.map(|map| map.keys().next().map_or(0, |first| std::ptr::from_ref(first).addr()));
        let hash = (key[0] ^ key[1].rotate_left(7)).wrapping_mul(0x9E37_79B9) >> 16;
        let slot = &mut self.0[hash % SLOTS];
        if key != [0, 0] && *slot != key && look() {
            *slot = key;
        }
    }
}
