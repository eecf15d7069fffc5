//! The tables that the build script makes for each 1.x version, and the file that is put together from them.

use crate::{Standing, TypeEntry};

/// Every version is written in 1.3 syntax.
const HEADER: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n\n";

pub struct Type {
    pub entry: TypeEntry,
    /// The definition, indented for its section, with an empty line after it.
    text: &'static str,
    lines: usize,
    /// The types that it mentions, and its section's root, as positions in [`Index::types`].
    needs: &'static [usize],
    parent: Option<usize>,
    /// Its own members: a keyname such as `properties`, and a name under it.
    members: &'static [(&'static str, &'static str)],
}

pub struct Index {
    /// The types of a section are next to each other.
    pub types: &'static [Type],
    /// A full or short name, a section, and a position in `types`. Sorted.
    names: &'static [(&'static str, &'static str, usize)],
}

include!(concat!(env!("OUT_DIR"), "/index.rs"));

impl Index {
    pub fn position(&self, section: &str, name: &str) -> Option<usize> {
        let wanted = (name.strip_prefix("tosca:").unwrap_or(name), section);
        let row = self.names.binary_search_by(|&(name, section, _)| (name, section).cmp(&wanted)).ok()?;
        Some(self.names[row].2)
    }

    /// Whether a type that derives from the one at that position has that member.
    pub fn some_subtype_has(&self, position: usize, keyname: &str, member: &str) -> bool {
        let lineage = |start: usize| std::iter::successors(Some(start), |at| self.types[*at].parent);
        let mut owners = (0..self.types.len()).filter(|at| self.types[*at].members.contains(&(keyname, member)));
        owners.any(|owner| lineage(owner).any(|ancestor| ancestor == position))
    }

    /// A file with the types at these positions and all that they need, each on the lines that it always has.
    pub fn text(&self, positions: impl Iterator<Item = usize>) -> String {
        let wanted = self.closure(positions);
        let mut wanted = wanted.as_slice();
        let mut text = String::from(HEADER);
        for section in self.types.chunk_by(|a, b| a.entry.section == b.entry.section) {
            let (kept, rest) = wanted.split_at(section.len());
            wanted = rest;
            if kept.contains(&true) {
                text.extend([section[0].entry.section, ":"]);
            }
            text.push('\n');
            for (ty, &keep) in section.iter().zip(kept) {
                if keep {
                    text.push_str(ty.text);
                } else {
                    text.extend(std::iter::repeat_n('\n', ty.lines));
                }
            }
        }
        text
    }

    fn closure(&self, positions: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut wanted = vec![false; self.types.len()];
        let mut pending: Vec<usize> = positions.collect();
        while let Some(position) = pending.pop() {
            if !std::mem::replace(&mut wanted[position], true) {
                pending.extend(self.types[position].needs);
            }
        }
        wanted
    }
}
