//! The layout of a saved document: indented down to the slots, with one slot a line, so that it diffs well.

use super::encoder::Layout;

/// A longer list of plain values has one a line.
const MAX_ITEMS_ON_A_LINE: usize = 8;

#[derive(Default)]
pub(super) struct Readable {
    /// How many containers are open.
    pub depth: usize,
    /// The most that have been open at once.
    pub deepest: usize,
    /// Whether the innermost container stays on one line.
    flat: bool,
}

pub(super) struct Open {
    was_flat: bool,
    is_empty: bool,
    /// Of a short array: where its first item goes, if that turns out to be a plain value.
    may_flatten_at: Option<usize>,
}

#[inline(always)]
fn takes_one_line(name: &str) -> bool {
    matches!(
        name,
        "Slot"
            | "Definition"
            | "Schema"
            | "Output"
            | "Expr"
            | "Call"
            | "FunctionCall"
            | "Ref"
            | "Activity"
            | "Candidate"
            | "MappingTarget"
            | "RequirementDefinition"
            | "Rollout"
            | "SourceDigest"
            | "SourceLocation"
    )
}

impl Readable {
    #[inline]
    pub fn new_line(&self, out: &mut Vec<u8>) {
        // Copying a fixed length and cutting it is quicker than a call to fill memory.
        const LINE: &[u8; 32] = b"\n                               ";
        let end = out.len() + 1 + 2 * self.depth;
        out.extend_from_slice(LINE);
        out.resize(end, b' ');
    }

    #[inline(always)]
    fn open(&mut self, out: &mut Vec<u8>, bracket: u8) -> Open {
        out.push(bracket);
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        Open { was_flat: self.flat, is_empty: true, may_flatten_at: None }
    }
}

impl Layout for Readable {
    type Open = Open;

    #[inline(always)]
    fn object(&mut self, out: &mut Vec<u8>, name: &'static str) -> Open {
        let open = self.open(out, b'{');
        self.flat |= takes_one_line(name);
        open
    }

    #[inline(always)]
    fn array(&mut self, out: &mut Vec<u8>, length: usize) -> Open {
        let open = self.open(out, b'[');
        Open { may_flatten_at: (!self.flat && length <= MAX_ITEMS_ON_A_LINE).then_some(out.len()), ..open }
    }

    #[inline(always)]
    fn before(&mut self, out: &mut Vec<u8>, open: &mut Open, _: &'static str) {
        match (std::mem::take(&mut open.is_empty), self.flat) {
            (true, true) => {}
            (false, true) => out.extend_from_slice(b", "),
            (is_first, false) => {
                if !is_first {
                    out.push(b',');
                }
                self.new_line(out);
            }
        }
    }

    #[inline(always)]
    fn colon(out: &mut Vec<u8>) {
        out.extend_from_slice(b": ");
    }

    #[inline(always)]
    fn after(&mut self, out: &mut Vec<u8>, open: &mut Open, start: usize) {
        if let Some(at) = open.may_flatten_at.take()
            && !matches!(out[start], b'{' | b'[')
        {
            out.drain(at..start);
            self.flat = true;
        }
    }

    #[inline]
    fn close(&mut self, out: &mut Vec<u8>, open: Open, bracket: u8) {
        self.depth -= 1;
        if !self.flat && !open.is_empty {
            self.new_line(out);
        }
        self.flat = open.was_flat;
        out.push(bracket);
    }

    /// A whole float keeps a fraction, so that it is read back as a float.
    fn float(out: &mut Vec<u8>, text: &str) {
        out.extend_from_slice(text.as_bytes());
        if !text.contains(['.', 'e']) {
            out.extend_from_slice(b".0");
        }
    }
}
