//! Reads the comments `# scarpia: allow CODE`: takes a parsed file, and returns which warnings it allows where.
//!
//! A comment after some text holds for its own line, and one that stands alone for the next line with text.
//! No comment can stand inside a string, so all the lines of one string count as the line on which it starts.

use std::ops::Range;
use std::sync::Arc;

use crate::yaml::{Document, Kind};
use crate::{Code, Diagnostic, Edit, SourceFile};

const PREFIX: &str = "scarpia:";
const VERB: &str = "allow";
/// What follows this word is the author's reason.
const REASON: &str = "--";

/// One code that a comment names.
#[derive(Clone, Debug)]
pub struct Allow {
    pub code: Code,
    /// Where the comment names it.
    pub name: Range<usize>,
    /// The lines on which a warning must start.
    pub lines: Range<usize>,
    /// What to delete to be rid of the comment, if it names no other code.
    pub removal: Option<Range<usize>>,
}

impl Allow {
    /// Whether it names the code and the line of a diagnostic of its file.
    pub fn names(&self, diagnostic: &Diagnostic) -> bool {
        self.code == diagnostic.code && self.lines.contains(&diagnostic.span.range.start)
    }
}

/// The comments that name this diagnostic. They leave it out only if it is a warning.
pub fn naming(diagnostic: &Diagnostic) -> impl Iterator<Item = &Allow> {
    let allows = diagnostic.span.file.allows();
    // They are in order, both by the start and by the end of their lines.
    let first = allows.partition_point(|allow| allow.lines.end <= diagnostic.span.range.start);
    let on_line = allows[first..].iter().take_while(|allow| allow.lines.start <= diagnostic.span.range.start);
    on_line.filter(|allow| allow.names(diagnostic))
}

/// The edit that allows this warning on its line. `None` for an error, and in a file that can have no such comment.
pub fn edit(diagnostic: &Diagnostic) -> Option<Edit> {
    let source = &diagnostic.span.file;
    let text = source.text();
    let is_json = source.name().to_ascii_lowercase().ends_with(".json");
    // The cure for a comment that does nothing is not one more.
    if diagnostic.is_error() || diagnostic.code == Code::UnusedAllow || is_json {
        return None;
    }
    let start = Lines::of(&Document::outline(source)?).around(diagnostic.span.range.start).start;
    let margin = &text[start..text.len() - text[start..].trim_start_matches(' ').len()];
    let comment = format!("{margin}# {PREFIX} {VERB} {}{}", diagnostic.code, source.line_end());
    Some(Edit { span: source.span(start..start), text: comment })
}

/// Where a line can go in before the one at `line_start`, and not come between that and the comments that hold for it.
pub(crate) fn start_of_comments(document: &Document, line_start: usize) -> usize {
    let source = document.source();
    let mut start = line_start;
    let mut reached = line_start;
    for comment in document.comments().iter().rev().filter(|comment| comment.end <= line_start) {
        let line = source.line_around(comment.start);
        let is_alone = source.text()[line.start..comment.start].trim().is_empty();
        if !is_alone || !source.text()[comment.end..reached].trim().is_empty() {
            break;
        }
        reached = line.start;
        if body(source, comment).starts_with(PREFIX) {
            start = line.start;
        }
    }
    start
}

/// Nothing in the document may be lowered yet. A comment that cannot be understood is reported.
pub(crate) fn read(document: &Document, diagnostics: &mut Vec<Diagnostic>) -> Vec<Allow> {
    let source = document.source();
    let is_for_us = |comment: &&Range<usize>| body(source, comment).starts_with(PREFIX);
    let mut comments = document.comments().iter().filter(is_for_us).peekable();
    if comments.peek().is_none() {
        return Vec::new();
    }
    let lines = Lines::of(document);
    let mut allows = Vec::new();
    for comment in comments {
        let words = words(source, comment);
        let names = match words.split_first() {
            Some((verb, names)) if &source.text()[verb.clone()] == VERB && !names.is_empty() => names,
            _ => {
                let warning = Diagnostic::new(Code::UnusedAllow, source.span(comment.clone()), "this allows nothing");
                diagnostics.push(warning.help(format!("write `# {PREFIX} {VERB} CODE`, with the code of a warning")));
                continue;
            }
        };
        let place = lines.place_of(comment);
        for name in names {
            let Some(code) = Code::from_name(&source.text()[name.clone()]) else {
                diagnostics.push(unknown_code(source, name.clone()));
                continue;
            };
            let removal = (names.len() == 1).then(|| place.removal.clone());
            allows.push(Allow { code, name: name.clone(), lines: place.lines.clone(), removal });
        }
    }
    allows
}

fn unknown_code(source: &Arc<SourceFile>, name: Range<usize>) -> Diagnostic {
    let written = &source.text()[name.clone()];
    Diagnostic::new(Code::UnusedAllow, source.span(name), format!("no diagnostic has the code `{written}`"))
        .help(format!("`scarpia explain` lists the codes, and a reason goes after ` {REASON} `"))
        .suggest(written, Code::ALL.iter().map(|code| code.name()))
}

/// A comment without its `#`.
fn body<'s>(source: &'s SourceFile, comment: &Range<usize>) -> &'s str {
    source.text()[comment.clone()].trim_start_matches(['#', ' ', '\t'])
}

/// The words between the prefix and the reason.
fn words(source: &SourceFile, comment: &Range<usize>) -> Vec<Range<usize>> {
    let rest = &body(source, comment)[PREFIX.len()..];
    let mut start = comment.end - rest.len();
    let mut words = Vec::new();
    for word in rest.split([' ', '\t', ',']) {
        if word == REASON || word.starts_with('#') {
            break;
        }
        if !word.is_empty() {
            words.push(start..start + word.len());
        }
        start += word.len() + 1;
    }
    words
}

/// What a comment holds for, and the text that is there only for its sake.
struct Place {
    lines: Range<usize>,
    removal: Range<usize>,
}

/// The lines of a file, where those of one string count as one.
struct Lines<'d> {
    source: &'d SourceFile,
    comments: &'d [Range<usize>],
    /// The scalars that have more than one line, in order.
    long_scalars: Vec<Range<usize>>,
}

impl<'d> Lines<'d> {
    fn of(document: &'d Document) -> Self {
        let source = &**document.source();
        let mut long_scalars = Vec::new();
        for node in document.nodes.iter().filter(|node| !matches!(node.kind, Kind::List | Kind::Map)) {
            let start = node.start as usize;
            let written = source.text().get(start..node.end as usize).unwrap_or_default().trim_end();
            if written.contains(['\r', '\n']) {
                long_scalars.push(start..start + written.len());
            }
        }
        long_scalars.sort_by_key(|scalar| scalar.start);
        Self { source, comments: document.comments(), long_scalars }
    }

    fn place_of(&self, comment: &Range<usize>) -> Place {
        let line = self.source.line_around(comment.start);
        let before = self.source.text()[line.start..comment.start].trim_end();
        if !before.is_empty() {
            return Place { lines: self.around(comment.start), removal: line.start + before.len()..comment.end };
        }
        let end = self.next_text(comment.end).map_or(self.source.text().len(), |at| self.around(at).end);
        Place { lines: line.start..end, removal: line }
    }

    /// A place on the first line, from that of `offset` on, that has more than white space and a comment.
    fn next_text(&self, mut offset: usize) -> Option<usize> {
        let text = self.source.text();
        loop {
            let line = self.source.line_around(offset);
            let start = line.end - text[line.clone()].trim_start().len();
            let is_comment = self.comments.binary_search_by_key(&start, |comment| comment.start).is_ok();
            if start < line.end && !is_comment {
                return Some(offset);
            }
            if line.end == text.len() {
                return None;
            }
            offset = line.end;
        }
    }

    /// One line, with all that strings join to it.
    fn around(&self, offset: usize) -> Range<usize> {
        let mut lines = self.source.line_around(offset);
        while let Some(scalar) = self.scalar_across(lines.start) {
            lines.start = self.source.line_around(scalar.start).start;
        }
        while let Some(scalar) = self.scalar_across(lines.end) {
            lines.end = self.source.line_around(scalar.end).end;
        }
        lines
    }

    fn scalar_across(&self, offset: usize) -> Option<&Range<usize>> {
        let before = &self.long_scalars[..self.long_scalars.partition_point(|scalar| scalar.start < offset)];
        before.last().filter(|scalar| offset < scalar.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Limits, ToscaFile, VERSION_KEY};

    fn parse(body: &str) -> ToscaFile {
        let text = format!("{VERSION_KEY}: tosca_simple_yaml_1_3\n{body}");
        ToscaFile::parse_text(&SourceFile::new("a.yaml", text), &Limits::default())
    }

    fn allowed_lines(body: &str) -> Vec<String> {
        let file = parse(body);
        let source = file.document.source();
        source.allows().iter().map(|allow| source.text()[allow.lines.clone()].to_owned()).collect()
    }

    #[test]
    fn a_comment_holds_for_its_line_or_the_next_with_text() {
        let trailing = "a: 1 # scarpia: allow no-target\r\n";
        let above = "#scarpia:allow no-target -- b c\n\n# more\nb: 2\n";
        assert_eq!(allowed_lines(&format!("{trailing}{above}c: 3\n")), [trailing, above]);
        let two = "# scarpia: allow no-target, missing-file\na: 1";
        assert_eq!(allowed_lines(two), [two, two]);
    }

    #[test]
    fn a_string_is_one_line_and_holds_no_comment() {
        let block = "# scarpia: allow no-target\na: |\n  # scarpia: allow missing-file\n  two\n";
        assert_eq!(allowed_lines(&format!("{block}b: 1\n")), [block]);
        assert!(allowed_lines("a: 'x # scarpia: allow no-target'\n").is_empty());
    }

    #[test]
    fn the_edit_allows_a_warning_at_any_place_and_changes_no_value() {
        let body =
            "metadata:\n  a: |\n    one\n    two\n  b: \"x\n    y\"\n  c: &c z\n  d: *c\n  e: { f: g,\n    h: i }\n";
        let values = |file: &ToscaFile| {
            let entries = file.root().unwrap().get("metadata").unwrap().entries();
            Vec::from_iter(entries.map(|(_, value)| value.text().to_owned()))
        };
        let file = parse(body);
        let source = file.document.source();
        for (at, _) in source.text().char_indices() {
            let edit = edit(&Diagnostic::new(Code::NoTarget, source.span(at..at), "")).unwrap();
            let text = source.edited([(edit.span.range, edit.text.as_str())]).unwrap();
            let edited = ToscaFile::parse_text(&SourceFile::new("a.yaml", text), &Limits::default());
            let moved = at + edit.text.len();
            let warning = Diagnostic::new(Code::NoTarget, edited.document.source().span(moved..moved), "");
            assert_eq!(naming(&warning).count(), 1, "at {at}");
            assert_eq!(values(&edited), values(&file), "at {at}");
        }
        assert!(edit(&Diagnostic::new(Code::UnknownType, source.span(0..0), "")).is_none());
    }
}
