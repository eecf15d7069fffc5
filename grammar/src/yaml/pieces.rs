//! Builds the tree of a large file from pieces that are parsed side by side.
//!
//! Invariant: the tree is the one that a single pass gives. On any doubt there is none, and a single pass follows.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use granit_parser::Event;

use super::build::{Builder, parser};
use super::split::Split;
use super::{Kind, Raw, flag};
use crate::{Limit, Limits, SourceFile};

pub(super) fn build<'t>(
    source: &Arc<SourceFile>,
    text: &'t str,
    limits: &'t Limits,
    Split { pieces, indent }: Split,
) -> Option<Builder<'t>> {
    let hole = pieces.first()?.start..pieces.last()?.end;
    let frame = [&text[..hole.start], &text[hole.end..]].concat();
    // Growing the tree would copy all of it, while room that is never used costs nothing.
    let mut builder = Builder::new(source, text, limits, 2 * text.len());
    let mut is_filled = false;
    for next in parser(&frame, limits) {
        let (event, span) = next.ok()?;
        // The key that follows the hole shows that a block map is open there, and waits for a key.
        if !is_filled
            && matches!(&event, Event::Scalar { style, .. } if !style.is_omitted())
            && span.byte_range()?.start == hole.start + indent
            && builder.awaits_block_key()
        {
            builder = fill(builder, &pieces, |piece| entries(source, text, limits, piece, indent))?;
            is_filled = true;
        }
        let shift = if is_filled { hole.len() } else { 0 };
        builder.take(event, &span, shift).ok()?;
    }
    is_filled.then_some(builder)
}

/// The tree so far, and the pieces that were ready before their turn.
struct Joining<'t> {
    builder: Builder<'t>,
    early: BTreeMap<usize, Builder<'t>>,
    joined: usize,
}

impl<'t> Joining<'t> {
    /// Each piece is joined as soon as it can be, so that the next one takes over its memory.
    fn add(&mut self, position: usize, piece: Builder<'t>) -> Option<()> {
        self.early.insert(position, piece);
        while let Some(piece) = self.early.remove(&self.joined) {
            append(&mut self.builder, piece)?;
            self.joined += 1;
        }
        Some(())
    }
}

/// Not on the shared pool: a thread that waits there takes up other files, which may be waiting for this one.
fn fill<'t>(
    builder: Builder<'t>,
    pieces: &[Range<usize>],
    parse: impl Fn(Range<usize>) -> Option<Builder<'t>> + Sync,
) -> Option<Builder<'t>> {
    let joining = Mutex::new(Joining { builder, early: BTreeMap::new(), joined: 0 });
    let next = AtomicUsize::new(0);
    let take_one = || {
        let position = next.fetch_add(1, Ordering::Relaxed);
        let piece = parse(pieces.get(position)?.clone())?;
        joining.lock().ok()?.add(position, piece)
    };
    let worker = || {
        while take_one().is_some() {}
        // After a piece that failed, the others are of no use.
        next.store(pieces.len(), Ordering::Relaxed);
    };
    thread::scope(|scope| {
        for _ in 1..rayon::current_num_threads().min(pieces.len()) {
            // If no thread can be started, this one does it all.
            drop(thread::Builder::new().spawn_scoped(scope, worker));
        }
        worker();
    });
    let Joining { builder, joined, .. } = joining.into_inner().ok()?;
    (joined == pieces.len()).then_some(builder)
}

/// Reads one piece as a map, which is left open.
fn entries<'t>(
    source: &Arc<SourceFile>,
    text: &'t str,
    limits: &'t Limits,
    piece: Range<usize>,
    indent: usize,
) -> Option<Builder<'t>> {
    let mut builder = Builder::new(source, text, limits, piece.len());
    for next in parser(&text[piece.clone()], limits) {
        let (event, span) = next.ok()?;
        if matches!(event, Event::MappingEnd { .. }) && builder.open.len() == 1 {
            let first_key = builder.document.nodes[*builder.pending.first()? as usize];
            let is_whole = builder.awaits_block_key() && first_key.start as usize == piece.start + indent;
            let stands_alone = builder.anchors.is_empty() && builder.findings.errors.is_empty();
            return (is_whole && stands_alone && piece.start + span.byte_range()?.start == piece.end)
                .then_some(builder);
        }
        builder.take(event, &span, piece.start).ok()?;
    }
    None
}

/// Adds a piece's entries to the map that is open.
fn append(builder: &mut Builder<'_>, piece: Builder<'_>) -> Option<()> {
    let height = piece.open.first()?.height;
    if builder.open.len() + height > builder.limits.get(Limit::Nesting) {
        return None;
    }
    let map = builder.open.last_mut()?;
    map.height = map.height.max(height);
    let document = &mut builder.document;
    let [nodes, children, decoded] =
        [document.nodes.len(), document.children.len(), document.decoded.len()].map(|length| length as u32);
    document.nodes.extend(piece.document.nodes.iter().map(|raw| match raw.kind {
        Kind::List | Kind::Map => Raw { first: raw.first + children, ..*raw },
        _ if raw.flags & flag::DECODED != 0 => Raw { first: raw.first + decoded, ..*raw },
        _ => *raw,
    }));
    document.children.extend(piece.document.children.iter().map(|id| id + nodes));
    document.decoded.push_str(&piece.document.decoded);
    builder.pending.extend(piece.pending.iter().map(|id| id + nodes));
    builder.text_weight += piece.text_weight;
    builder.findings.duplicates.extend(piece.findings.duplicates.iter().map(|(a, b)| (a + nodes, b + nodes)));
    builder.findings.tags.extend(piece.findings.tags);
    Some(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

    use super::*;
    use crate::yaml::split;

    /// Entries at an indentation of two. The later ones are those that indentation alone misreads.
    const ENTRIES: &[&str] = &[
        "  a: 1\n",
        "  b:\n    c: [1, {d: é}]\n    c: twice\n",
        "  'e': \"line\\n\"\r\n",
        "  f:\n  - 1\n  - g: !x h\n",
        "  i: |+\n    text\n    # no comment\n\n",
        "  j: >-\n     folded\n     text\n# comment\n",
        "  k: two\n    lines\n\n",
        "  l:\n",
        "  <<: {m: 1}\n",
        "  ? n\n  : o\n",
        "  p:\n  -\n",
        "  q: \"open\n  r: inside\n  s: closed\"\n",
        "  t: {u: 1,\n  v: 2}\n",
        "  w: &x 1\n  y: [*x ]\n",
        "  z\n",
        "text: |\n",
        "other:\n",
        "---\n",
    ];

    fn facts(builder: &Builder<'_>) -> String {
        let document = &builder.document;
        let errors = Vec::from_iter(builder.findings.errors.iter().map(|it| (&it.message, &it.span.range)));
        let findings = (errors, &builder.findings.duplicates, &builder.findings.tags);
        format!("{:?}", (document.root, &document.nodes, &document.children, &document.decoded, findings))
    }

    #[test]
    fn pieces_give_the_tree_of_a_single_pass() {
        let entry = prop_oneof![12 => 0..10usize, 1 => 10..ENTRIES.len()].prop_map(|at| ENTRIES[at]);
        let config = Config { cases: 2_000, failure_persistence: None, ..Config::default() };
        let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
        let limits = Limits::default();
        let joined = AtomicUsize::new(0);
        let outcome = runner.run(&(prop::collection::vec(entry, 6..20), 1..30usize), |(entries, piece_bytes)| {
            let text = format!("top:\n{}end: 1\n", entries.concat());
            let source = SourceFile::new("", text.as_str());
            if let Some(in_pieces) =
                split::find(&text, piece_bytes).and_then(|split| build(&source, &text, &limits, split))
            {
                joined.fetch_add(1, Ordering::Relaxed);
                prop_assert_eq!(facts(&in_pieces), facts(&Builder::in_one_pass(&source, &text, &limits)), "{}", text);
            }
            Ok(())
        });
        outcome.unwrap();
        assert!(joined.into_inner() > 500);
    }
}
