//! Records findings in a file, and later leaves out those that it has: takes diagnostics, and returns the new ones.
//!
//! A finding is known by its file, its code, the keys above it and a digest of what its message quotes. None of these
//! changes when lines move. Invariant: the file holds no value of a template, and the same findings give the same bytes.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use same_file::is_same_file;
use scarpia_compiler::{Code, Diagnostic, Location, SourceFile};
use scarpia_grammar::yaml::{Document, Kind, Node};
use scarpia_grammar::{Limit, Limits, Withheld};
use scarpia_ir::internal::escape::{Unprintable, terminal};
use serde_json::Value as Json;

use super::Checker;
use crate::digest::hex_sha256;
use crate::error::Error;
use crate::redact::redact;
use crate::{atomic, disk};

pub(super) const VERSION_KEY: &str = "baseline_version";
const VERSION: i64 = 1;
/// It only tells apart the findings of one code under one key.
const DIGEST_DIGITS: usize = 8;

/// Findings that have been accepted.
pub struct Baseline {
    /// Where its paths start.
    folder: Location,
    entries: BTreeMap<Identity, usize>,
}

/// What equal findings share, in the order by which the file is sorted.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Identity {
    file: String,
    keys: String,
    /// By name, since a later Scarpia may have written it.
    code: String,
    subject: String,
    is_error: bool,
}

impl Baseline {
    /// The baseline that would accept these findings, to be written at `path`.
    pub fn of(diagnostics: &[Diagnostic], path: &Path) -> Result<Self, Error> {
        let file = disk::locate(path).map_err(|error| Error::cannot("write", path.display(), &error))?;
        let mut baseline = Self { folder: file.folder(), entries: BTreeMap::new() };
        for (_, identity) in baseline.identify(diagnostics) {
            *baseline.entries.entry(identity).or_default() += 1;
        }
        Ok(baseline)
    }

    /// The outer error is a file that cannot be read, and the inner one a file that is damaged.
    pub fn read(path: &Path, limits: &Limits) -> Result<Result<Self, Box<Diagnostic>>, Error> {
        let file = disk::argument(path)?;
        let bytes = disk::read(path, Limit::FileSize, limits).map_err(|error| Error::unreadable(&file, &error))?;
        let (source, encoding_error) = SourceFile::decode(file.to_string(), bytes);
        let (document, errors) = Document::parse(source.clone(), limits);
        // The JSON parser is the one to say where the syntax is wrong. Only the YAML parser gives the places of values.
        let json_error = serde_json::from_str::<Json>(source.text()).err().map(|error| {
            let line_start = source.line_starts().get(error.line().saturating_sub(1)).copied().unwrap_or_default();
            let at = line_start + error.column().saturating_sub(1);
            at..at
        });
        let fault = encoding_error.map(|error| error.span.range).or(json_error);
        let entries = match (fault, errors.into_iter().next()) {
            (Some(range), _) => Err(damaged(&source, range, "this baseline is not valid JSON")),
            (None, Some(error)) if error.code == Code::LimitExceeded => Err(Box::new(error)),
            (None, Some(error)) => Err(damaged(&source, error.span.range, "this baseline cannot be read from here on")),
            (None, None) => read_entries(&document),
        };
        // The option may name another file by mistake, with secrets in it.
        let withhold = |error: Box<Diagnostic>| Box::new(Withheld::new(&source).without_excerpt(*error));
        Ok(entries.map(|entries| Self { folder: file.folder(), entries }).map_err(withhold))
    }

    /// How many findings it accepts.
    pub fn count(&self) -> usize {
        self.entries.values().sum()
    }

    /// Fails if writing a baseline at `path` would replace anything but one.
    pub fn ensure_replaceable(path: &Path) -> Result<(), Error> {
        if !path.is_file() || disk::is_descriptor(path) {
            return Ok(());
        }
        let head = disk::head(path, 256).map_err(|error| Error::cannot("read", path.display(), &error))?;
        let (head, _) = SourceFile::decode("", head);
        if head.text().contains(&format!("\"{VERSION_KEY}\"")) || path.metadata().is_ok_and(|file| file.len() == 0) {
            return Ok(());
        }
        Err(Error::new(format!("`{}` is not a baseline, so it is not replaced", path.display())))
    }

    /// JSON with one entry on each line.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let line = |(identity, count): (&Identity, &usize)| {
            let severity = if identity.is_error { "error" } else { "warning" };
            let texts = [
                ("file", identity.file.as_str()),
                ("at", &identity.keys),
                ("code", &identity.code),
                ("severity", severity),
                ("subject", &identity.subject),
            ];
            let fields = texts.map(|(name, text)| format!("\"{name}\": {}", Json::from(text)));
            format!("\n    {{{}, \"count\": {count}}}", fields.join(", "))
        };
        let lines: Vec<String> = self.entries.iter().map(line).collect();
        let text = format!("{{\n  \"{VERSION_KEY}\": {VERSION},\n  \"findings\": [{}\n  ]\n}}\n", lines.join(","));
        atomic::write(path, |out| out.write_all(text.as_bytes()))
            .map_err(|error| Error::cannot("write", path.display(), &error))
    }

    /// The findings that it does not accept. Of more equal ones than it counts, those are the last.
    pub fn new_findings(&self, diagnostics: &[Diagnostic], checker: &Checker) -> Vec<Diagnostic> {
        let mut room = self.entries.clone();
        let mut take = |identity: &Identity| match room.get_mut(identity) {
            Some(count) if *count > 0 => {
                *count -= 1;
                true
            }
            _ => false,
        };
        let mut unmatched = self.identify(diagnostics);
        unmatched.retain(|(_, identity)| !take(identity));
        // Options may differ from those that it was written with. A warning that an edit has made an error is new.
        unmatched.retain(|(diagnostic, identity)| {
            let may_differ = !diagnostic.is_error() || checker.denies(diagnostic.code);
            !(may_differ && take(&Identity { is_error: !identity.is_error, ..identity.clone() }))
        });
        let with_note = |(diagnostic, identity): (&Diagnostic, Identity)| match self.entries.get(&identity) {
            Some(count) => diagnostic.clone().note(format!("the baseline has {count} like this here; any may be new")),
            None => diagnostic.clone(),
        };
        unmatched.into_iter().map(with_note).collect()
    }

    /// Each finding once, however many services lead to it.
    fn identify<'d>(&self, diagnostics: &'d [Diagnostic]) -> Vec<(&'d Diagnostic, Identity)> {
        let mut outlines = HashMap::new();
        let mut seen = HashSet::new();
        let mut identified = Vec::new();
        for diagnostic in diagnostics {
            let span = &diagnostic.span;
            if !seen.insert((span.file.name(), &span.range, diagnostic.code, diagnostic.severity, &diagnostic.message))
            {
                continue;
            }
            let outline = outlines.entry(Arc::as_ptr(&span.file)).or_insert_with(|| Document::outline(&span.file));
            // A summary stands at whichever fault comes first.
            let outline = outline.as_ref().filter(|_| diagnostic.code != Code::UnreachedFaults);
            let keys = outline.map(|outline| outline.keys_to(span.range.start)).unwrap_or_default();
            let identity = Identity {
                file: terminal(&self.name_of(span.file.name()), Unprintable::Layout),
                keys: terminal(&redact(&keys.join("/")), Unprintable::Layout),
                code: diagnostic.code.name().to_owned(),
                subject: self.subject(diagnostic),
                is_error: diagnostic.is_error(),
            };
            identified.push((diagnostic, identity));
        }
        identified
    }

    fn name_of(&self, file: &str) -> String {
        if !Path::new(file).is_absolute() {
            return redact(file).into();
        }
        let file = Location::local(file);
        if file.is_within(&self.folder) {
            return file.relative_to(&self.folder);
        }
        // A link may give the baseline's folder another name.
        let is_own = |folder: &Location| is_same_file(disk::path(folder), disk::path(&self.folder)).unwrap_or(false);
        file.relative_to(disk::upwards(file.folder()).find(is_own).as_ref().unwrap_or(&self.folder))
    }

    /// A message quotes the names that it is about, and those stay when a later Scarpia words it differently.
    fn subject(&self, diagnostic: &Diagnostic) -> String {
        // A parser's words may quote a file that turns out to hold secrets.
        let message = redact(if diagnostic.code == Code::YamlSyntax { "" } else { &diagnostic.message });
        let quoted: BTreeSet<String> = message.split('`').skip(1).step_by(2).map(|name| self.name_of(name)).collect();
        let mut digest = hex_sha256(Vec::from_iter(quoted).join("\n").as_bytes());
        digest.truncate(DIGEST_DIGITS);
        digest
    }
}

fn damaged(source: &Arc<SourceFile>, range: std::ops::Range<usize>, message: &str) -> Box<Diagnostic> {
    let error = Diagnostic::new(Code::InvalidBaseline, source.span(range), message);
    Box::new(error.help("restore the file, or write it anew with `--write-baseline`"))
}

fn read_entries(document: &Document) -> Result<BTreeMap<Identity, usize>, Box<Diagnostic>> {
    let source = document.source();
    let field = |name| document.root().and_then(|root| root.get(name));
    match field(VERSION_KEY) {
        Some(version) if version.as_integer() == Some(VERSION) => {}
        Some(version) => {
            let error = damaged(source, version.range(), "this version of a baseline is not known");
            return Err(Box::new(error.help("use a newer Scarpia")));
        }
        None => return Err(damaged(source, 0..0, &format!("this is not a baseline: it has no `{VERSION_KEY}`"))),
    }
    let findings = field("findings");
    let Some(findings) = findings.filter(|findings| findings.kind() == Kind::List) else {
        return Err(damaged(source, findings.map_or(0..0, Node::range), "a baseline needs a list of `findings`"));
    };
    let mut entries = BTreeMap::new();
    for entry in findings.items().iter() {
        let (identity, count) = read_entry(entry)?;
        let known: &mut usize = entries.entry(identity).or_default();
        // A merge may leave one line twice, which accepts nothing more.
        *known = count.max(*known);
    }
    Ok(entries)
}

fn read_entry(entry: Node<'_>) -> Result<(Identity, usize), Box<Diagnostic>> {
    let needs = |name: &str, what: &str| {
        let place = entry.get(name).unwrap_or(entry).range();
        damaged(entry.document().source(), place, &format!("a finding needs `{name}`, which is {what}"))
    };
    let text = |name| entry.get(name).and_then(Node::as_str).map(str::to_owned).ok_or_else(|| needs(name, "a string"));
    let is_error = match entry.get("severity").and_then(Node::as_str) {
        Some("error") => true,
        Some("warning") => false,
        _ => return Err(needs("severity", "`error` or `warning`")),
    };
    let identity =
        Identity { file: text("file")?, keys: text("at")?, code: text("code")?, subject: text("subject")?, is_error };
    let count = entry.get("count").and_then(Node::as_integer).and_then(|count| usize::try_from(count).ok());
    Ok((identity, count.filter(|count| *count > 0).ok_or_else(|| needs("count", "a whole number above 0"))?))
}
