//! Reads the comments `# scarpia: allow CODE`: takes a parsed file, and returns which warnings it allows where.
//!
//! A comment after some text holds for its own line, and one that stands alone for the next line with text.
//! No comment can stand inside a string, so all the lines of one string count as the line on which it starts.

use std::ops::Range;
use std::sync::Arc;

use crate::yaml::{Document, Kind};
use crate::{Code, Diagnostic, Edit, Limits, SourceFile, VERSION_KEY, has_service, has_types};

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
    // Two comments hold for the same lines or for none in common, and they are in order.
    let first = allows.partition_point(|allow| allow.lines.end <= diagnostic.span.range.start);
    let on_line = allows[first..].iter().take_while(|allow| allow.lines.start <= diagnostic.span.range.start);
    on_line.filter(|allow| allow.names(diagnostic))
}

/// The edit that allows this warning on its line. `None` for an error, and in a file that can have no such comment.
pub fn edit(diagnostic: &Diagnostic) -> Option<Edit> {
    let source = &diagnostic.span.file;
    let text = source.text();
    let is_tosca = text.contains(VERSION_KEY) || has_service(text) || has_types(text);
    let is_json = source.name().to_ascii_lowercase().ends_with(".json");
    // The cure for a comment that does nothing is not one more.
    if diagnostic.is_error() || diagnostic.code == Code::UnusedAllow || !is_tosca || is_json {
        return None;
    }
    // A diagnostic's copy of a file has asterisks over each secret, which would be read as an alias.
    let (document, _) = Document::parse_masked(source, &text.replace('*', "x"), &Limits::default());
    document.root()?;
    let lines = Lines::of(&document);
    let start = lines.around(lines.next_text(diagnostic.span.range.start)?).start;
    let margin = &text[start..text.len() - text[start..].trim_start_matches(' ').len()];
    let comment = format!("{margin}# {PREFIX} {VERB} {}{}", diagnostic.code, source.line_end());
    let edit = Edit { span: source.span(start..start), text: comment };
    // A warning at the very start of a file may stand on a comment, for which no other comment holds.
    (start <= diagnostic.span.range.start).then_some(edit)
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
        let line = self.single(comment.start);
        let before = self.source.text()[line.start..comment.start].trim_end();
        if !before.is_empty() {
            return Place { lines: self.around(comment.start), removal: line.start + before.len()..comment.end };
        }
        let end = self.source.text().len();
        Place { lines: self.next_text(comment.end).map_or(end..end, |at| self.around(at)), removal: line }
    }

    /// The first place from `offset` on that is neither white space nor a comment, or `offset` on a line with text.
    fn next_text(&self, mut offset: usize) -> Option<usize> {
        let text = self.source.text();
        loop {
            let line = self.single(offset);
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

    /// One line, with its line end.
    fn single(&self, offset: usize) -> Range<usize> {
        let starts = self.source.line_starts();
        let next = starts.partition_point(|start| *start <= offset);
        starts[next - 1]..starts.get(next).copied().unwrap_or(self.source.text().len())
    }

    /// One line, with all that strings join to it.
    fn around(&self, offset: usize) -> Range<usize> {
        let mut lines = self.single(offset);
        while let Some(scalar) = self.scalar_across(lines.start) {
            lines.start = self.single(scalar.start).start;
        }
        while let Some(scalar) = self.scalar_across(lines.end) {
            lines.end = self.single(scalar.end).end;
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
    use crate::ToscaFile;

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
        let body = "a: 1 # scarpia: allow no-target\r\n#scarpia:allow no-target -- b c\n\n# more\nb: 2\nc: 3\n";
        assert_eq!(allowed_lines(body), ["a: 1 # scarpia: allow no-target\r\n", "b: 2\n"]);
        assert_eq!(allowed_lines("# scarpia: allow no-target, missing-file\na: 1"), ["a: 1", "a: 1"]);
        assert_eq!(allowed_lines("# scarpia: allow no-target"), [""]);
    }

    #[test]
    fn a_string_is_one_line_and_holds_no_comment() {
        let block = "a: |\n  # scarpia: allow missing-file\n  two\n";
        assert_eq!(allowed_lines(&format!("# scarpia: allow no-target\n{block}b: 1\n")), [block]);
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
