//! Finds where a large file can be cut, so that the entries of its largest map are parsed on several threads.
//!
//! It looks only at indentation, so it may be wrong, as inside a long string. The builder finds that out.

use std::ops::Range;

/// With fewer pieces, starting threads costs more than it saves.
const FEWEST_PIECES: usize = 4;

/// Whole entries of one block map, piece after piece, with at least one more entry before and after them.
pub(super) struct Split {
    pub pieces: Vec<Range<usize>>,
    /// Of the map's keys.
    pub indent: usize,
}

/// Lines of one indentation, with no line between them that has less.
struct Run {
    indent: usize,
    has_first_key: bool,
    /// The starts of some of its later keys, a piece apart.
    cuts: Vec<usize>,
}

/// The result does not depend on the number of threads.
pub(super) fn find(text: &str, piece_bytes: usize) -> Option<Split> {
    let bytes = text.as_bytes();
    if bytes.len() / FEWEST_PIECES < piece_bytes || needs_its_context(bytes) {
        return None;
    }
    let mut open = Vec::<Run>::new();
    let mut longest = None::<Run>;
    let mut close = |run: Run| {
        // At the margin, a line may also start a new document.
        if run.indent > 0 && run.cuts.len() > longest.as_ref().map_or(FEWEST_PIECES, |it| it.cuts.len()) {
            longest = Some(run);
        }
    };
    for start in memchr::memchr_iter(b'\n', bytes).map(|end| end + 1) {
        let indent = bytes[start..].iter().take_while(|byte| **byte == b' ').count();
        let Some(first) = bytes.get(start + indent).filter(|first| !b"#\r\n".contains(first)) else { continue };
        while let Some(run) = open.pop_if(|run| run.indent > indent) {
            close(run);
        }
        if open.last().is_none_or(|run| run.indent < indent) {
            open.push(Run { indent, has_first_key: false, cuts: Vec::new() });
        }
        if let Some(run) = open.last_mut().filter(|_| first.is_ascii_alphanumeric() || b"\"'".contains(first))
            && std::mem::replace(&mut run.has_first_key, true)
            && run.cuts.last().is_none_or(|last| start - last >= piece_bytes)
        {
            run.cuts.push(start);
        }
    }
    open.into_iter().for_each(close);
    longest.map(|run| Split { pieces: run.cuts.windows(2).map(|ends| ends[0]..ends[1]).collect(), indent: run.indent })
}

/// Whether a piece may mean something else by itself, or a line may end where this module does not look.
fn needs_its_context(bytes: &[u8]) -> bool {
    let is_alias = |at: usize| [b": ", b"- "].iter().any(|lead| bytes[..at].ends_with(*lead));
    memchr::memchr3_iter(b'*', b'%', b'\r', bytes).any(|at| match bytes[at] {
        b'*' => is_alias(at),
        b'%' => bytes[at..].starts_with(b"%TAG"),
        _ => bytes.get(at + 1) != Some(&b'\n'),
    })
}
