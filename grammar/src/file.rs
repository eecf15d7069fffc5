//! Parses one TOSCA file: its YAML, its version, and the shape of every definition in it.
//!
//! Invariant: whatever the bytes, there is a result. A key that is not marked with its keyname, or a
//! node of kind `Invalid`, has been reported, so later phases pass over it in silence.

mod top_level;

use std::sync::Arc;

pub use self::top_level::{is_block_list, top_level_value};
use crate::keynames::TypeKind;
use crate::yaml::slips::{explain, trial_limits};
use crate::yaml::{Document, Findings, Kind, Node};
use crate::{Code, Diagnostic, Dialect, Limits, SourceFile, Span, allow, check, lower, nearest};

pub const VERSION_KEY: &str = "tosca_definitions_version";

pub struct ToscaFile {
    pub document: Document,
    pub diagnostics: Vec<Diagnostic>,
    /// The names in it that may be those of types.
    pub type_mentions: Vec<(TypeKind, String)>,
}

impl ToscaFile {
    pub fn parse(name: String, bytes: Vec<u8>, limits: &Limits) -> Self {
        Self::parse_assuming(name, bytes, None, limits, &|| false)
    }

    /// If the file has TOSCA definitions but no version, it is read in the `assumed` one, with a warning.
    /// Once `should_stop` says so, a syntax error is left in the parser's words.
    pub fn parse_assuming(
        name: String,
        bytes: Vec<u8>,
        assumed: Option<Dialect>,
        limits: &Limits,
        should_stop: &dyn Fn() -> bool,
    ) -> Self {
        let (source, error) = SourceFile::decode(name, bytes);
        let is_binary = error.is_some() && source.text().is_empty();
        let mut file = Self::read(&source, assumed, limits, should_stop);
        if is_binary {
            file.diagnostics.clear();
        }
        file.diagnostics.extend(error);
        file
    }

    pub fn parse_text(source: &Arc<SourceFile>, limits: &Limits) -> Self {
        Self::read(source, None, limits, &|| false)
    }

    fn read(
        source: &Arc<SourceFile>,
        assumed: Option<Dialect>,
        limits: &Limits,
        should_stop: &dyn Fn() -> bool,
    ) -> Self {
        let mut file = Self::parse_unexplained(source, assumed, limits);
        let Some(error) = file.syntax_error() else { return file };
        let parse = |trial: &Arc<SourceFile>| {
            (!should_stop()).then(|| Self::parse_unexplained(trial, assumed, &trial_limits(limits)))
        };
        let cause = if should_stop() { None } else { explain(error, &parse) };
        // A search that was cut short may have missed the best guess.
        let only = if should_stop() { Some(error.clone()) } else { cause };
        if let Some(only) = only {
            // Any other finding was made in the text as the slip had garbled it.
            file.diagnostics = vec![only];
        }
        file
    }

    /// Leaves a syntax error in the parser's words, with no search for its cause.
    pub fn parse_unexplained(source: &Arc<SourceFile>, assumed: Option<Dialect>, limits: &Limits) -> Self {
        let stated = top_level_value(source.text(), VERSION_KEY).and_then(Dialect::from_version_string);
        let (mut document, findings) = if stated.is_some_and(|(dialect, _)| dialect.is_scarpia()) {
            lower::parse_with_unquoted_expressions(source, limits)
        } else {
            Document::parse_masked(source, source.text(), limits)
        };
        let Findings { errors: mut diagnostics, duplicates, tags } = findings;
        if document.root.is_some() || diagnostics.is_empty() {
            document.dialect = read_version(&document, assumed, &mut diagnostics);
        }
        let Some(dialect) = document.dialect else {
            document.root = None;
            return Self { document, diagnostics, type_mentions: Vec::new() };
        };
        let is_strict = !dialect.is_simple_profile();
        diagnostics.extend(duplicates.iter().map(|&(a, b)| document.duplicate_key(a, b).error_if(is_strict)));
        for (range, tag) in tags {
            if is_strict || !matches!(tag.as_str(), "!!binary" | "!!timestamp") {
                let message = format!("{} has no values with the YAML tag `{tag}`", dialect.title());
                let diagnostic = Diagnostic::new(Code::UnknownTag, source.span(range), message).help("remove the tag");
                diagnostics.push(diagnostic.error_if(is_strict));
            }
        }
        let allows = allow::read(&document, &mut diagnostics);
        source.allows.get_or_init(|| allows);
        let type_mentions = check::check_file(&mut document, dialect, &mut diagnostics);
        Self { document, diagnostics, type_mentions }
    }

    /// The error at which the parser stopped. After any other, the version has been looked for.
    pub(crate) fn syntax_error(&self) -> Option<&Diagnostic> {
        let is_of_version = |found: &Diagnostic| matches!(found.code, Code::MissingVersion | Code::UnknownVersion);
        let has_stopped = self.root().is_none() && !self.diagnostics.iter().any(is_of_version);
        self.diagnostics.first().filter(|first| has_stopped && first.code == Code::YamlSyntax)
    }

    /// Whether it could not be read because it states no version.
    pub fn lacks_version(&self) -> bool {
        self.root().is_none() && self.diagnostics.iter().any(|found| found.code == Code::MissingVersion)
    }

    /// The top-level map, unless the file could not be read as TOSCA.
    pub fn root(&self) -> Option<Node<'_>> {
        self.document.root()
    }
}

/// Whether a text has a section of types at its top level.
pub fn has_types(text: &str) -> bool {
    TypeKind::ALL.iter().any(|kind| top_level_value(text, kind.section()).is_some())
}

/// Whether a text has both keys of a scenario at its top level.
pub fn has_scenario(text: &str) -> bool {
    ["template", "steps"].iter().all(|key| top_level_value(text, key).is_some())
}

/// Whether a text has a service at its top level.
pub fn has_service(text: &str) -> bool {
    ["service_template", "topology_template"].iter().any(|key| top_level_value(text, key).is_some())
}

fn read_version(document: &Document, assumed: Option<Dialect>, diagnostics: &mut Vec<Diagnostic>) -> Option<Dialect> {
    let entries = document.root().into_iter().flat_map(Node::entries);
    let Some((position, (key, value))) = entries.clone().enumerate().find(|(_, (key, _))| key.text() == VERSION_KEY)
    else {
        let assumed = assumed.filter(|_| can_assume_version(document));
        diagnostics.push(match assumed {
            Some(dialect) => assumed_version(document, dialect),
            None => missing_version(document).error_if(true),
        });
        return assumed;
    };
    let Some((dialect, is_standard)) = Dialect::from_version_string(value.text()) else {
        diagnostics.push(unknown_version(value));
        return None;
    };
    if !is_standard {
        let standard = dialect.version_string();
        let message = format!("`{}` is not a standard version string", value.text());
        diagnostics.push(
            Diagnostic::new(Code::NonstandardVersion, value.span(), message)
                .replace(format!("write `{standard}`"), value.respelled(standard))
                .safe(),
        );
    }
    if position > 0 {
        let mut diagnostic =
            Diagnostic::new(Code::VersionNotFirst, key.span(), format!("`{VERSION_KEY}` must be the first key"));
        if let Some(edits) = move_to_top(document, key, value) {
            diagnostic = diagnostic.fix("move it to the top", edits).safe();
        }
        // JSON writers sort or shuffle keys, so only the 2.0 text, which says MUST, makes this an error.
        diagnostics.push(diagnostic.error_if(!dialect.is_simple_profile()));
    }
    Some(dialect)
}

/// The edits that make an entry of the top-level map its first, with the comment on its line.
fn move_to_top(document: &Document, key: Node<'_>, value: Node<'_>) -> Option<[(Span, String); 2]> {
    let source = document.source();
    let root = document.root().filter(|root| !root.is_flow())?;
    let (first, _) = root.entries().next()?;
    // A key that `<<` has merged in stands elsewhere.
    let margin = |key: Node<'_>| &source.text()[source.line_around(key.range().start).start..key.range().start];
    if !margin(first).trim().is_empty() || margin(first) != margin(key) || value.is_shared() {
        return None;
    }
    let start = |key: Node<'_>| allow::start_of_comments(document, source.line_around(key.range().start).start);
    let lines = source.span(start(key)..source.line_around(value.range().end).end);
    let moved = format!("{}{}", lines.text().trim_end_matches(['\r', '\n']), source.line_end());
    Some([(source.span(start(first)..start(first)), moved), (lines, String::new())])
}

/// Other YAML must not pass for TOSCA, and a misspelt version key may name another version.
fn can_assume_version(document: &Document) -> bool {
    let Some(root) = document.root() else { return false };
    let is_section = |name: &str| {
        TypeKind::ALL.iter().any(|kind| kind.section() == name)
            || ["imports", "repositories", "topology_template"].contains(&name)
    };
    let has_section = root.entries().any(|(key, _)| is_section(key.text()));
    let has_misspelt_key = root.entries().any(|(key, _)| nearest(key.text(), [VERSION_KEY]).is_some());
    has_section && !has_misspelt_key
}

fn assumed_version(document: &Document, dialect: Dialect) -> Diagnostic {
    let source = document.source();
    let first_key = document.root().and_then(|root| root.entries().next()).map_or(0..0, |(key, _)| key.range());
    let line = format!("{VERSION_KEY}: {}", dialect.version_string());
    let message = format!("this file has no `{VERSION_KEY}`, so it is read as {}", dialect.title());
    let diagnostic = Diagnostic::new(Code::MissingVersion, source.span(first_key.clone()), message)
        .tolerated(Code::MissingVersion)
        .help(format!("start the file with `{line}`"));
    let before = &source.text()[..first_key.start];
    let is_in_first_column = before.is_empty() || before.ends_with('\n');
    if !is_in_first_column || document.root().is_some_and(Node::is_flow) {
        return diagnostic;
    }
    let start = allow::start_of_comments(document, first_key.start);
    // It is not safe, since a file of another version may import this one too.
    diagnostic.fix("add the version", [(source.span(start..start), line + source.line_end())])
}

fn missing_version(document: &Document) -> Diagnostic {
    let start = document.source().span(0..0);
    let Some(root) = document.root() else {
        return Diagnostic::new(Code::MissingVersion, start, "this file is empty")
            .help(format!("a TOSCA file starts with a line such as `{VERSION_KEY}: tosca_2_0`"));
    };
    if root.kind() != Kind::Map {
        let message =
            format!("a TOSCA file is a map that starts with `{VERSION_KEY}`, but this is {}", root.describe());
        return Diagnostic::new(Code::MissingVersion, start, message);
    }
    let message = format!("this file has no `{VERSION_KEY}`");
    match root.entries().find(|(key, _)| nearest(key.text(), [VERSION_KEY]).is_some()) {
        Some((key, _)) => Diagnostic::new(Code::MissingVersion, key.span(), message).suggest(key.text(), [VERSION_KEY]),
        None => {
            Diagnostic::new(Code::MissingVersion, root.entries().next().map_or(start, |(key, _)| key.span()), message)
                .help(format!("start the file with a line such as `{VERSION_KEY}: tosca_2_0`"))
        }
    }
}

fn unknown_version(value: Node<'_>) -> Diagnostic {
    let known = Dialect::ALL.map(Dialect::version_string);
    let vendors = [("alien_dsl", "Alien4Cloud"), ("cloudify_dsl", "Cloudify"), ("nativeedge", "NativeEdge")];
    let message = match (value.as_name(), vendors.iter().find(|(prefix, _)| value.text().starts_with(prefix))) {
        (Some(text), Some((_, vendor))) => format!("`{text}` is {vendor}'s own dialect, which Scarpia does not read"),
        (Some(text), None) => format!("`{text}` is not a version of TOSCA that Scarpia reads"),
        (None, _) => format!("`{VERSION_KEY}` needs a version string, but this is {}", value.describe()),
    };
    let note = format!("it reads `{}`", known.join("`, `"));
    let diagnostic = Diagnostic::new(Code::UnknownVersion, value.span(), message).note(note);
    // The numbers say more than the words: `tosca_simple_yml_2_0` is nearest in spelling to a version of 1.0.
    let written = numbers(value.text());
    let is_own = value.text().starts_with("scarpia");
    let is_of_family = |name: &&str| name.starts_with("scarpia") == is_own && !name.contains("nfv");
    let family = || known.into_iter().filter(is_of_family);
    let same = family().find(|name| numbers(name) == written);
    let latest = || family().rfind(|name| numbers(name).first() == written.first());
    let is_foreign = !["tosca", "scarpia"].iter().any(|word| value.text().contains(word))
        && value.text().contains(char::is_alphabetic);
    match same.or_else(latest).filter(|_| !is_foreign && !value.text().contains("nfv")) {
        Some(meant) => {
            diagnostic.help(format!("did you mean `{meant}`?")).replace(format!("change to `{meant}`"), meant)
        }
        None => diagnostic.suggest(value.text(), known),
    }
}

fn numbers(version: &str) -> Vec<&str> {
    version.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty()).collect()
}
