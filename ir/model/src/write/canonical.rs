//! The layout of RFC 8785: no spaces, keys in the order of their UTF-16 code units, and numbers as ECMAScript has them.
//!
//! Members are written as they come, and moved when their object closes if they are out of order.
//! A map must give its keys in the order of their UTF-8 bytes, as [`crate::Map`] does.

use super::encoder::Layout;

#[derive(Default)]
pub(super) struct Canonical {
    /// The members of every open object, the innermost last.
    members: Vec<Member>,
    scratch: Vec<u8>,
}

struct Member {
    /// The first bytes of a field's name as a number, which settles nearly every comparison.
    rank: u64,
    field: &'static str,
    start: usize,
    /// Known once the object closes.
    end: usize,
}

pub(super) struct Open {
    /// Of an object: where its members start in `members`.
    first: Option<usize>,
    /// Whether it is a map with a character past U+FFFF in a key: only those sort differently in UTF-16.
    has_surrogates: bool,
    is_map: bool,
}

#[inline(always)]
fn rank(field: &str) -> u64 {
    let mut bytes = [0; 8];
    let length = field.len().min(8);
    bytes[..length].copy_from_slice(&field.as_bytes()[..length]);
    u64::from_be_bytes(bytes)
}

fn utf16_key(member: &[u8]) -> Vec<u16> {
    let key: Option<String> = serde::Deserialize::deserialize(&mut serde_json::Deserializer::from_slice(member)).ok();
    key.unwrap_or_default().encode_utf16().collect()
}

impl Canonical {
    fn reorder(&mut self, out: &mut Vec<u8>, first: usize, is_map: bool) {
        let members = &mut self.members[first..];
        let mut start = out.len();
        for member in members.iter_mut().rev() {
            member.end = start;
            start = member.start;
        }
        if is_map {
            members.sort_by_cached_key(|member| utf16_key(&out[member.start..member.end]));
        } else {
            members.sort_unstable_by_key(|member| (member.rank, member.field));
        }
        self.scratch.clear();
        self.scratch.extend_from_slice(&out[start..]);
        out.truncate(start);
        for member in members {
            out.extend_from_slice(&self.scratch[member.start - start..member.end - start]);
        }
    }
}

impl Layout for Canonical {
    type Open = Open;

    #[inline(always)]
    fn object(&mut self, out: &mut Vec<u8>, name: &'static str) -> Open {
        out.push(b'{');
        Open { first: Some(self.members.len()), has_surrogates: false, is_map: name.is_empty() }
    }

    #[inline(always)]
    fn array(&mut self, out: &mut Vec<u8>, _: usize) -> Open {
        out.push(b'[');
        Open { first: None, has_surrogates: false, is_map: false }
    }

    #[inline(always)]
    fn before(&mut self, out: &mut Vec<u8>, open: &mut Open, field: &'static str) {
        if open.first.is_some() {
            self.members.push(Member { rank: rank(field), field, start: out.len(), end: 0 });
        }
    }

    #[inline]
    fn key(&mut self, out: &[u8], open: &mut Open, start: usize) {
        open.has_surrogates |= out[start..].iter().any(|byte| *byte >= 0xF0);
    }

    #[inline(always)]
    fn colon(out: &mut Vec<u8>) {
        out.push(b':');
    }

    /// Every member ends in a comma, so that any can take any place.
    #[inline(always)]
    fn after(&mut self, out: &mut Vec<u8>, _: &mut Open, _: usize) {
        out.push(b',');
    }

    fn close(&mut self, out: &mut Vec<u8>, open: Open, bracket: u8) {
        if let Some(first) = open.first {
            let in_order = match open.is_map {
                true => !open.has_surrogates,
                false => self.members[first..].is_sorted_by_key(|member| (member.rank, member.field)),
            };
            if !in_order {
                self.reorder(out, first, open.is_map);
            }
            self.members.truncate(first);
        }
        out.pop_if(|last| *last == b',');
        out.push(bracket);
    }

    fn float(out: &mut Vec<u8>, text: &str) {
        out.extend_from_slice(text.as_bytes());
    }
}
