//! Reads TOSCA.meta, the file that says where a CSAR starts: `Name: value` lines, in blocks.
//!
//! Names are matched in any case. Those that TOSCA does not define, such as ETSI's, are passed over.

use std::ops::Range;
use std::sync::Arc;

use crate::{Code, Diagnostic, SourceFile, Span, is_near_miss};

const VERSION: &str = "CSAR-Version";
const ENTRY: &str = "Entry-Definitions";
const OTHERS: &str = "Other-Definitions";
const VERSIONS: [&str; 3] = ["1.0", "1.1", "2.0"];

/// What a TOSCA.meta says.
#[derive(Debug, Default)]
pub struct Meta {
    /// `CSAR-Version`.
    pub version: Option<Word>,
    /// `Entry-Definitions`: the path of the main file.
    pub entry: Option<Word>,
    /// `Other-Definitions`: the paths of substituting templates.
    pub others: Vec<Word>,
}

/// A value, and where it is written.
#[derive(Debug)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

/// One `Name: value`, whose value may go on over several lines.
struct Pair {
    name: Range<usize>,
    value: Range<usize>,
}

/// Gives what can be read of any text, and what is wrong with it.
pub fn parse(file: &Arc<SourceFile>) -> (Meta, Vec<Diagnostic>) {
    let (pairs, mut diagnostics) = pairs(file);
    let text = file.text();
    let mut find = |name: &str| {
        let mut found = pairs.iter().filter(|pair| text[pair.name.clone()].eq_ignore_ascii_case(name));
        let first = found.next()?;
        if let Some(second) = found.find(|pair| text[pair.value.clone()].trim() != text[first.value.clone()].trim()) {
            let error = invalid(file, second.name.clone(), format!("TOSCA.meta gives `{name}` twice"));
            diagnostics.push(error.related(file.span(first.name.clone()), "first here").help("remove one of them"));
        }
        Some(first)
    };
    let version = find(VERSION);
    let entry = find(ENTRY);
    let others = find(OTHERS);
    let meta = Meta {
        version: version.and_then(|pair| word(file, pair.value.clone())),
        entry: entry.and_then(|pair| word(file, pair.value.clone())),
        others: others.map_or_else(Vec::new, |pair| words(file, pair.value.clone(), &mut diagnostics)),
    };

    if let (Some(pair), None) = (entry, &meta.entry) {
        diagnostics.push(invalid(file, pair.name.clone(), format!("`{ENTRY}` names no file")));
    }
    for (meant, _) in [(ENTRY, entry), (OTHERS, others)].iter().filter(|(_, pair)| pair.is_none()) {
        if let Some(pair) = pairs.iter().find(|pair| is_near_miss(&text[pair.name.clone()], meant)) {
            let message = format!("TOSCA.meta has no keyname `{}`", &text[pair.name.clone()]);
            let error = invalid(file, pair.name.clone(), message).help(format!("did you mean `{meant}`?"));
            diagnostics.push(error.replace(format!("change to `{meant}`"), *meant));
        }
    }
    if let Some(version) = meta.version.as_ref().filter(|version| !VERSIONS.contains(&version.text.as_str())) {
        let message = format!("`{}` is not a version of the CSAR format", version.text);
        let warning = Diagnostic::new(Code::NonstandardPackage, version.span.clone(), message);
        diagnostics.push(warning.help("write `2.0` for TOSCA 2.0, or `1.1` for the Simple Profile"));
    }
    (meta, diagnostics)
}

fn invalid(file: &Arc<SourceFile>, range: Range<usize>, message: String) -> Diagnostic {
    Diagnostic::new(Code::InvalidPackage, file.span(range), message)
}

/// Only the first bad line is reported: the rest are nearly always the same mistake.
fn pairs(file: &Arc<SourceFile>) -> (Vec<Pair>, Vec<Diagnostic>) {
    let mut pairs = Vec::<Pair>::new();
    let mut errors = Vec::new();
    let mut next = 0;
    let mut can_continue = false;
    for line in file.text().split_inclusive('\n').flat_map(split_at_returns) {
        let start = next;
        next += line.len();
        let end = start + line.trim_end().len();
        let indent = line.len() - line.trim_start().len();
        if line.trim().is_empty() || line.starts_with('#') {
            can_continue = false;
        } else if let Some(pair) = pairs.last_mut().filter(|_| can_continue && indent > 0) {
            pair.value.end = end;
        } else if let Some((name, _)) = line.split_once(':').filter(|(name, _)| !name.trim().is_empty()) {
            pairs
                .push(Pair { name: start + indent..start + name.trim_end().len(), value: start + name.len() + 1..end });
            can_continue = true;
        } else {
            can_continue = false;
            if errors.is_empty() {
                let error = invalid(file, start + indent..end, "this line of TOSCA.meta is not `Name: value`".into());
                errors.push(error.help(format!("write each line like `{ENTRY}: service.yaml`")));
            }
        }
    }
    (pairs, errors)
}

/// Splits at each carriage return that ends a line by itself.
fn split_at_returns(line: &str) -> impl Iterator<Item = &str> {
    let (whole, parts) = if line.ends_with("\r\n") { (Some(line), "") } else { (None, line) };
    whole.into_iter().chain(parts.split_inclusive('\r'))
}

/// The whole value, with its lines joined by one space and with no quotes around it.
fn word(file: &Arc<SourceFile>, range: Range<usize>) -> Option<Word> {
    let written = &file.text()[range.clone()];
    let start = range.end - written.trim_start().len();
    let lines: Vec<_> = written.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
    let joined = lines.join(" ");
    let bare = ['"', '\''].iter().find_map(|&quote| joined.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(&joined);
    (!bare.is_empty()).then(|| Word { text: bare.to_owned(), span: file.span(start..range.end) })
}

/// A list of names between spaces, or between commas as ETSI packages have it. Quotes keep a name whole.
fn words(file: &Arc<SourceFile>, range: Range<usize>, diagnostics: &mut Vec<Diagnostic>) -> Vec<Word> {
    let is_separator = |c: char| c.is_whitespace() || c == ',';
    let mut words = Vec::new();
    let mut rest = file.text()[range.clone()].trim_start_matches(is_separator);
    while !rest.is_empty() {
        let start = range.end - rest.len();
        let length = match rest.strip_prefix('"').map(|quoted| quoted.find('"')) {
            Some(Some(length)) => length + 2,
            Some(None) => {
                diagnostics.push(invalid(file, start..range.end, "this file name has no closing quote".into()));
                break;
            }
            None => rest.find(is_separator).unwrap_or(rest.len()),
        };
        words.extend(word(file, start..start + length));
        rest = rest[length..].trim_start_matches(is_separator);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> (Meta, Vec<Diagnostic>) {
        parse(&SourceFile::new("TOSCA.meta", text))
    }

    #[test]
    fn reads_every_line_end_and_passes_over_other_names() {
        let text = "csar-version: 1.1\nETSI-Entry-Manifest: a.mf\nEntry-Definitions: my service.yaml \n\
            Other-Definitions: a.yaml, \"b c.yaml\"\n  d.yaml\n\nName: x\nHash: 1\n\nName: y\nHash: 2\n";
        for line_end in ["\n", "\r\n", "\r"] {
            let (meta, diagnostics) = read(&text.replace('\n', line_end));
            assert!(diagnostics.is_empty(), "{diagnostics:?}");
            assert_eq!(meta.version.unwrap().text, "1.1");
            assert_eq!(meta.entry.unwrap().span.text(), "my service.yaml");
            let others: Vec<_> = meta.others.iter().map(|word| word.text.as_str()).collect();
            assert_eq!(others, ["a.yaml", "b c.yaml", "d.yaml"]);
        }
    }

    #[test]
    fn one_mistake_gives_one_located_diagnostic() {
        for (text, at) in [
            ("CSAR-Version, 1.1\nEntry-Definitions, a.yaml\n", "CSAR-Version, 1.1"),
            ("Entry-Definition: a.yaml\n", "Entry-Definition"),
            ("Entry-Definitions:\n", "Entry-Definitions"),
            ("Entry-Definitions: a.yaml\nentry-definitions: b.yaml\n", "entry-definitions"),
            ("Other-Definitions: a.yaml \"b c\n", "\"b c"),
            ("CSAR-Version: 7\n", "7"),
        ] {
            let (_, diagnostics) = read(text);
            assert_eq!(diagnostics.iter().map(|found| found.span.text()).collect::<Vec<_>>(), [at], "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn any_text_gives_words_that_are_not_empty(text in "(Entry-Definitions|Other-Definitions|[:\"', \n\r\té\u{a0}a#]){0,24}") {
            let (meta, _) = read(&text);
            proptest::prop_assert!(meta.entry.iter().chain(&meta.others).all(|word| !word.text.is_empty()));
        }
    }
}
