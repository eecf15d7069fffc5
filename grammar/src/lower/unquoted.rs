//! Finds expressions that YAML cut short, and parses the file as if they had quotes.
//!
//! The parser gets a copy of the text in which such an expression is masked. The tree still points
//! into the real text, so the expression is checked like any other.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::yaml::{Document, Findings, Kind};
use crate::{Code, Diagnostic, Limits, SourceFile};

/// A YAML error stops the parser, so each can cost one more pass.
const MAX_PASSES: usize = 16;

pub(crate) fn parse_with_unquoted_expressions(source: &Arc<SourceFile>, limits: &Limits) -> (Document, Findings) {
    let mut parsed = Document::parse_masked(source, source.text(), limits);
    let mut masked: BTreeMap<usize, usize> = BTreeMap::new();
    for _ in 0..MAX_PASSES {
        let before = masked.len();
        masked.extend(cut_expressions(&parsed.0, &parsed.1).into_iter().map(|range| (range.start, range.end)));
        if masked.len() == before {
            break;
        }
        let mut text = String::with_capacity(source.text().len());
        for (&start, &end) in &masked {
            if start >= text.len() {
                text.push_str(&source.text()[text.len()..start]);
                text.extend(std::iter::repeat_n('x', end - start));
            }
        }
        text.push_str(&source.text()[text.len()..]);
        parsed = Document::parse_masked(source, &text, limits);
    }
    parsed.1.errors.extend(masked.into_iter().map(|(start, end)| {
        let span = source.span(start..end);
        let quoted = format!("'{}'", span.text().replace('\'', "''"));
        Diagnostic::new(Code::UnquotedExpression, span, "this expression needs quotes, or YAML cuts it short")
            .note("YAML ends a plain string at `: ` and ` #`, and inside `{ }` or `[ ]` also at a comma or a bracket")
            .replace("put it in quotes", quoted)
            .safe()
    }));
    parsed
}

fn cut_expressions(document: &Document, findings: &Findings) -> Vec<Range<usize>> {
    let text = document.source().text();
    let scalars = (0..document.nodes.len() as u32).map(|id| document.node(id));
    let expressions =
        scalars.filter(|node| node.kind() == Kind::String && node.is_plain() && node.text().starts_with("$("));
    let mut cut: Vec<Range<usize>> = expressions
        .filter_map(|node| extent(text, node.range().start).filter(|extent| extent.end > node.range().end))
        .collect();
    if let Some(error) = findings.errors.first().filter(|_| document.root().is_none()) {
        // The scanner runs ahead of the events, so the expression at fault may not have become a node.
        let at = error.span.range.start;
        let line_start = text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let starts = text[line_start..at].match_indices("$(").map(|(start, _)| line_start + start);
        let plain =
            starts.filter(|&start| text[..start].trim_end_matches(' ').ends_with([':', '-', '[', '{', ',', '\n']));
        cut.extend(plain.filter_map(|start| extent(text, start)).filter(|extent| extent.contains(&at)));
    }
    cut
}

/// From `$(` to its `)`, if that is on the same line.
fn extent(text: &str, start: usize) -> Option<Range<usize>> {
    let mut depth = 0;
    let mut quote = None;
    let mut is_escaped = false;
    for (at, c) in text[start..].strip_prefix('$')?.char_indices() {
        match (c, quote) {
            ('\n' | '\r', _) => return None,
            _ if is_escaped => is_escaped = false,
            ('\\', Some(_)) => is_escaped = true,
            (_, Some(open)) => quote = quote.filter(|_| c != open),
            ('"' | '\'', None) => quote = Some(c),
            ('(', None) => depth += 1,
            (')', None) if depth == 1 => return Some(start..start + at + 2),
            (')', None) => depth -= 1,
            _ => {}
        }
    }
    None
}
