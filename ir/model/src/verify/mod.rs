//! Checks a document or a snapshot, in time linear in its size, and reports every fault once.

mod behavior;
mod entities;
mod expr;
mod shape;
mod state;
mod types;
mod values;

use std::collections::HashSet;
use std::fmt;

use crate::escape::{Unprintable, terminal};
use crate::graph::Graph;
use crate::read::{Source, check_version, push_segment};
use crate::version::Needs;
use crate::write::digest_of;
use crate::{Ir, Map, ReadError, SourceLocation, Text, Type, Value};

/// What kind of fault a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// The text cannot be parsed, or a part has the wrong shape.
    Malformed,
    /// `ir_version` or `requires` names what this crate does not read, or leaves out what the document uses.
    Version,
    /// The digest is missing, or is not that of the document.
    Digest,
    /// Two entities have one id.
    DuplicateId,
    /// A name or an id leads nowhere.
    Reference,
    /// A node does not come after all that it depends on.
    Order,
    /// A value does not fit its type or its validation.
    Value,
    /// Something in a snapshot's `state` does not fit the document.
    State,
}

/// One fault in a document.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What kind of fault it is.
    pub kind: FindingKind,
    /// What is wrong, on one line. It never holds the value of a slot.
    pub message: String,
    /// Where it is, as a JSON pointer (RFC 6901). Empty for the whole document.
    pub pointer: String,
    /// Of text that could not be read: the line, from 1.
    pub line: Option<usize>,
    /// Of text that could not be read: the column, from 1 and in characters.
    pub column: Option<usize>,
}

impl Finding {
    fn new(kind: FindingKind, pointer: String, text: &str) -> Self {
        // Names come from the document, and must not reach a terminal as escape sequences.
        let message = terminal(text, Unprintable::Controls);
        Self { kind, message, pointer, line: None, column: None }
    }
}

/// The pointer, if there is one, and the message.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pointer = terminal(&self.pointer, Unprintable::Controls);
        write!(f, "{pointer}{}{}", if pointer.is_empty() { "" } else { ": " }, self.message)
    }
}

fn unreadable(error: ReadError) -> Finding {
    let kind = if error.is_version { FindingKind::Version } else { FindingKind::Malformed };
    Finding { line: error.line(), column: error.column(), ..Finding::new(kind, error.pointer, &error.message) }
}

/// Checks an IR or a snapshot in JSON: its shape, version, digest, ids, references, order and values.
/// It is sound if nothing is found.
pub fn verify(bytes: &[u8]) -> Vec<Finding> {
    read_verified(bytes).err().unwrap_or_default()
}

/// Checks an IR or a snapshot in YAML, as [`verify`] checks JSON.
#[cfg(feature = "yaml")]
pub fn verify_yaml(text: &str) -> Vec<Finding> {
    read_verified_yaml(text).err().unwrap_or_default()
}

/// Reads JSON and verifies it, with one parse where [`verify`] and [`Ir::from_json`] would take two.
pub fn read_verified(bytes: &[u8]) -> Result<Ir, Vec<Finding>> {
    verify_source(Source::Json(bytes))
}

/// Reads YAML and verifies it.
#[cfg(feature = "yaml")]
pub fn read_verified_yaml(text: &str) -> Result<Ir, Vec<Finding>> {
    let is_sealed = |ir: &Ir| ir.digest() == ir.manifest.digest;
    let Some(ir) = crate::read::untouched::read(text).filter(is_sealed) else {
        return verify_source(Source::Yaml(text));
    };
    let findings = ir.verify();
    if findings.is_empty() { Ok(ir) } else { Err(findings) }
}

fn verify_source(source: Source<'_>) -> Result<Ir, Vec<Finding>> {
    let ir = source.read().map_err(|error| vec![unreadable(error)])?;
    // Text that is just as the compiler wrote it has no unknown field and the right digest, and needs no second parse.
    let is_untouched = matches!(source, Source::Json(bytes) if ir.is_sealed_as(bytes));
    let mut findings = Vec::new();
    if !is_untouched {
        findings.extend(wrong_digest(source, &ir)?);
    }
    findings.extend(ir.verify());
    if findings.is_empty() { Ok(ir) } else { Err(findings) }
}

/// Looks at the document as it is written. It fails if that is not what was read.
fn wrong_digest(source: Source<'_>, ir: &Ir) -> Result<Option<Finding>, Vec<Finding>> {
    let document: Map<Value> = source.parse().map_err(|error| vec![unreadable(error)])?;
    let digest = digest_of(&document);
    let misread = shape::misread(document, &digest, ir);
    let problem = match &ir.manifest.digest {
        _ if !misread.is_empty() => return Err(misread),
        Some(stated) if *stated == digest => return Ok(None),
        Some(_) => format!("the document was changed after it was compiled: its digest is now {digest}"),
        None => "the manifest has no digest".into(),
    };
    Ok(Some(Finding::new(FindingKind::Digest, "/manifest/digest".into(), &problem)))
}

impl Ir {
    /// Checks all that [`verify`] does but the digest, which covers unknown fields too and so needs the text.
    pub fn verify(&self) -> Vec<Finding> {
        if let Err(error) = check_version(&self.ir_version, &self.requires) {
            return vec![unreadable(error)];
        }
        let index = Graph::new(self);
        let sources = self.manifest.sources.iter().map(|source| source.path.as_str()).collect();
        let mut verifier = Verifier { ir: self, index: &index, sources, findings: Vec::new() };
        verifier.features();
        verifier.declarations();
        verifier.entities();
        verifier.service();
        verifier.state();
        verifier.findings
    }
}

/// A place in the document. It lives on the stack, and becomes text only for a finding.
#[derive(Clone, Copy)]
enum At<'a> {
    Root,
    Key(&'a At<'a>, &'a str),
    Index(&'a At<'a>, usize),
}

impl<'a> At<'a> {
    fn top(key: &'a str) -> Self {
        At::Key(&At::Root, key)
    }

    fn key(&'a self, key: &'a str) -> Self {
        Self::Key(self, key)
    }

    fn index(&'a self, index: usize) -> Self {
        Self::Index(self, index)
    }

    fn pointer(&self) -> String {
        let (parent, segment) = match self {
            Self::Root => return String::new(),
            Self::Key(parent, key) => (parent, (*key).to_owned()),
            Self::Index(parent, index) => (parent, index.to_string()),
        };
        let mut pointer = parent.pointer();
        push_segment(&mut pointer, &segment);
        pointer
    }
}

struct Verifier<'i> {
    ir: &'i Ir,
    index: &'i Graph<&'i Ir>,
    sources: HashSet<&'i str>,
    findings: Vec<Finding>,
}

impl<'i> Verifier<'i> {
    fn report(&mut self, kind: FindingKind, at: At<'_>, message: &str) {
        self.findings.push(Finding::new(kind, at.pointer(), message));
    }

    /// A reader that trusts the version must not meet what that version lacks.
    fn features(&mut self) {
        let is_first_major = self.ir.ir_version.starts_with("1.");
        for feature in Needs::of(self.ir).features().filter(|feature| is_first_major || !feature.is_in(self.ir)) {
            let message = format!("the document uses `{}`, so it has version 2.0 and lists that here", feature.name());
            self.report(FindingKind::Version, At::top("requires"), &message);
        }
    }

    fn malformed(&mut self, at: At<'_>, message: &str) {
        self.report(FindingKind::Malformed, at, message);
    }

    /// Reports a name that leads nowhere.
    fn missing(&mut self, at: At<'_>, what: &str, name: &str) {
        self.report(FindingKind::Reference, at, &format!("there is no {what} `{name}`"));
    }

    /// Reports a member that an entity or a type lacks.
    fn lacks(&mut self, at: At<'_>, owner: &str, what: &str, name: &str) {
        self.report(FindingKind::Reference, at, &format!("`{owner}` has no {what} `{name}`"));
    }

    fn each<'m, T>(&mut self, at: At<'_>, map: &'m Map<T>, mut check: impl FnMut(&mut Self, At<'_>, &'m Text, &'m T)) {
        map.iter().for_each(|(name, item)| check(self, at.key(name), name, item));
    }

    fn list<'m, T>(&mut self, at: At<'_>, items: &'m [T], mut check: impl FnMut(&mut Self, At<'_>, &'m T)) {
        items.iter().enumerate().for_each(|(index, item)| check(self, at.index(index), item));
    }

    /// Looks a type up, and reports an id that leads nowhere.
    fn type_id(&mut self, at: At<'_>, kind: &str, types: &'i Map<Type>, id: Option<&Text>) -> Option<&'i Type> {
        let found = types.get(id?);
        if found.is_none() {
            self.missing(at, &format!("{kind} type"), id?);
        }
        found
    }

    fn location(&mut self, at: At<'_>, location: &Option<SourceLocation>) {
        if let Some(location) = location.as_ref().filter(|location| !self.sources.contains(location.path.as_str())) {
            self.missing(at.key("location").key("path"), "source file", &location.path);
        }
    }
}
