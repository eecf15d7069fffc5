//! Reads a compiled IR or a snapshot, in JSON or YAML, and turns what the verifier finds into located diagnostics.

use std::sync::Arc;

use scarpia_compiler::{Code, Diagnostic, Location, SourceFile, Span};
use scarpia_grammar::yaml::{Document, Kind};
use scarpia_grammar::{Limit, Limits};
use scarpia_ir::internal::{TOO_COSTLY, read_verified, read_verified_yaml, with_pattern_cost};
use scarpia_ir::{Finding, FindingKind, Ir};

use crate::diagnostics::{unreadable, whole};
use crate::files::Files;

/// The IR, if it passes verification.
pub fn read(file: &Location, files: &Files, limits: &Limits) -> Result<Ir, Vec<Diagnostic>> {
    let bytes = files
        .read_up_to(file, Limit::IrSize)
        .map_err(|error| vec![unreadable(Code::InvalidIr, file, error, limits)])?;
    let (source, None) = SourceFile::decode(file.to_string(), bytes) else {
        return Err(vec![Diagnostic::new(
            Code::InvalidIr,
            whole(file),
            "this is not an IR: it is not UTF-8 or UTF-16 text",
        )]);
    };
    let text = source.text();
    if text.trim_start().is_empty() {
        return Err(vec![Diagnostic::new(Code::InvalidIr, whole(file), "this is not an IR: the file is empty")]);
    }
    let ir = with_pattern_cost(limits.get(Limit::PatternCost), || {
        if is_json(text) { read_verified(text.as_bytes()) } else { read_verified_yaml(text) }
    });
    ir.map_err(|findings| locate(&source, &findings, limits))
}

/// YAML in flow style also starts with a brace, but does not quote its first key.
fn is_json(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|rest| !rest.trim_start().starts_with(char::is_alphabetic))
}

fn locate(source: &Arc<SourceFile>, findings: &[Finding], limits: &Limits) -> Vec<Diagnostic> {
    let mut deep = *limits;
    deep.set(Limit::Nesting, limits.get(Limit::Nesting).max(256));
    let needs_tree = findings.iter().any(|finding| finding.line.is_none() && !finding.pointer.is_empty());
    let document = needs_tree.then(|| Document::parse(source.clone(), &deep).0);
    let diagnostic = |(number, finding): (usize, &Finding)| {
        // Those past the limit are only counted.
        let tree = document.as_ref().filter(|_| number <= limits.get(Limit::Diagnostics));
        let span = match finding.line {
            Some(line) => at_position(source, line, finding.column.unwrap_or(1)),
            None => tree.and_then(|tree| at_pointer(tree, &finding.pointer)).unwrap_or_else(|| source.span(0..0)),
        };
        if finding.message.ends_with(TOO_COSTLY) {
            return limits.exceeded(Limit::PatternCost, span);
        }
        let place = if finding.pointer.is_empty() { String::new() } else { format!(" (at {})", finding.pointer) };
        let error = Diagnostic::new(Code::InvalidIr, span, format!("{}{place}", finding.message));
        match finding.kind {
            FindingKind::Digest => error.help("compile it again; only a snapshot's `state` may be edited"),
            FindingKind::Malformed if finding.message.starts_with("EOF") => error.note("the file seems to be cut off"),
            _ => error,
        }
    };
    findings.iter().enumerate().map(diagnostic).collect()
}

fn at_position(source: &Arc<SourceFile>, line: usize, column: usize) -> Span {
    let text = source.text();
    let start = source.line_starts().get(line.saturating_sub(1)).copied().unwrap_or(text.len());
    let at = text[start..].char_indices().nth(column.saturating_sub(1)).map_or(text.len(), |(at, _)| start + at);
    source.span(at..at)
}

/// The deepest part of a JSON pointer that exists: a scalar, or the start of anything larger.
fn at_pointer(document: &Document, pointer: &str) -> Option<Span> {
    let mut node = document.root()?;
    let mut place = node;
    for step in pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")) {
        let next = match node.kind() {
            Kind::List => step.parse().ok().and_then(|at| node.items().get(at)).map(|item| (item, item)),
            _ => node.entries().find(|(key, _)| key.text() == step),
        };
        let Some((key, value)) = next else { break };
        (node, place) = (value, if value.is_scalar() { value } else { key });
    }
    let range = place.range();
    Some(document.source().span(range.start..if place.is_scalar() { range.end } else { range.start }))
}
