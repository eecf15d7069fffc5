//! Builds the tree from the parser's events.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use granit_parser::{Event, Options, Parser, ScalarStyle, Span, StrInput, StructureStyle, Tag};
use rustc_hash::FxHashMap;

use super::{Document, Kind, comments, flag, pieces, plain_kind, split, syntax_error};
use crate::{Code, Diagnostic, Limit, Limits, SourceFile};

/// Up to this many keys, comparing each pair is faster than hashing.
const SMALL_MAP: usize = 12;
/// So many bytes of text count as one more value, since each alias of it ends up as a copy.
const BYTES_PER_VALUE: usize = 64;
/// A large map is parsed in pieces of about this size.
const PIECE_BYTES: usize = 32 << 10;

/// What parsing noticed. How much duplicates and tags matter depends on the dialect.
#[derive(Default)]
pub struct Findings {
    pub errors: Vec<Diagnostic>,
    pub duplicates: Vec<(u32, u32)>,
    pub tags: Vec<(Range<usize>, String)>,
}

pub(super) fn parser<'t>(text: &'t str, limits: &Limits) -> Parser<'t, StrInput<'t>> {
    let mut options = Options::default();
    options.emit_unresolved_aliases = true;
    options.block_scalar_eof_without_line_feed = true;
    // The scanner looks ahead, so its own limits must be past ours for ours to be the one that is reported.
    options.flow_nesting_limit = limits.get(Limit::Nesting).saturating_add(4096);
    options.block_nesting_limit = options.flow_nesting_limit;
    Parser::new_from_str_with_options(text, options)
}

/// Runs the parser alone, and counts its events: the yardstick of the benchmarks.
pub fn scan(text: &str) -> usize {
    parser(text, &Limits::default()).take_while(Result::is_ok).count()
}

pub(super) fn build(source: &Arc<SourceFile>, text: &str, limits: &Limits) -> (Document, Findings) {
    let split = split::find(text, PIECE_BYTES).filter(|_| !is_too_long(text, limits));
    let builder = split.and_then(|split| pieces::build(source, text, limits, split));
    let builder = builder.unwrap_or_else(|| Builder::in_one_pass(source, text, limits));
    let Builder { mut document, findings, .. } = builder;
    let was_stopped = document.root.is_none() && !findings.errors.is_empty();
    if !was_stopped {
        document.comments = comments::find(text, &document.nodes);
    }
    (document, findings)
}

fn is_too_long(text: &str, limits: &Limits) -> bool {
    text.len() > limits.get(Limit::FileSize).min(u32::MAX as usize / 4)
}

/// A collection whose end has not come yet.
pub(super) struct Open {
    kind: Kind,
    flags: u8,
    start: usize,
    anchor: usize,
    first_pending: usize,
    size_before: usize,
    pub height: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Anchored {
    id: u32,
    /// With aliases expanded.
    size: usize,
    height: usize,
}

pub(super) struct Builder<'t> {
    pub document: Document,
    text: &'t str,
    pub limits: &'t Limits,
    pub open: Vec<Open>,
    /// The children so far of every open collection.
    pub pending: Vec<u32>,
    pub anchors: FxHashMap<usize, Anchored>,
    /// How many nodes the aliases so far stand for.
    expanded: usize,
    /// What the long scalars so far count for, beyond one node each.
    pub text_weight: usize,
    pub findings: Findings,
}

type Stop = Box<Diagnostic>;

impl<'t> Builder<'t> {
    /// `bytes` is how much of the text it will be given.
    pub fn new(source: &Arc<SourceFile>, text: &'t str, limits: &'t Limits, bytes: usize) -> Self {
        Self {
            document: Document::empty(source.clone(), bytes / 10),
            text,
            limits,
            open: Vec::new(),
            pending: Vec::new(),
            anchors: FxHashMap::default(),
            expanded: 0,
            text_weight: 0,
            findings: Findings::default(),
        }
    }

    pub fn in_one_pass(source: &Arc<SourceFile>, text: &'t str, limits: &'t Limits) -> Self {
        let mut builder = Self::new(source, text, limits, text.len());
        if let Err(error) = builder.take_all() {
            builder.document.root = None;
            builder.findings = Findings { errors: vec![*error], ..Findings::default() };
        }
        builder
    }

    fn take_all(&mut self) -> Result<(), Stop> {
        if is_too_long(self.text, self.limits) {
            return Err(self.exceeded(Limit::FileSize, 0..0));
        }
        for next in parser(self.text, self.limits) {
            let (event, span) =
                next.map_err(|error| syntax_error::explain(&error, &self.document.source, self.text))?;
            self.take(event, &span, 0)?;
        }
        Ok(())
    }

    /// `shift` is what makes the parser's positions those of the whole text.
    #[inline(always)]
    pub fn take(&mut self, event: Event<'_>, span: &Span, shift: usize) -> Result<(), Stop> {
        let range = span.byte_range().map_or(0..0, |range| range.start + shift..range.end + shift);
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let range = style.block_syntax().map_or(range.clone(), |syntax| {
                    let start = syntax.header_byte_range(span).map_or(range.start, |header| header.start + shift);
                    start..start + self.text[start..range.end].trim_end().len()
                });
                let weight = value.len() / BYTES_PER_VALUE;
                self.text_weight += weight;
                let id = self.scalar(value, style, tag.as_deref(), range);
                self.finish(Anchored { id, size: 1 + weight, height: 0 }, anchor_id);
            }
            Event::SequenceStart { style, anchor_id, tag, .. } => {
                self.start(Kind::List, style, anchor_id, tag.as_deref(), range)?;
            }
            Event::MappingStart { style, anchor_id, tag, .. } => {
                self.start(Kind::Map, style, anchor_id, tag.as_deref(), range)?;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(range.end),
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, range)?,
            Event::UnresolvedAlias { name, .. } => {
                self.invalid(range, format!("no anchor `&{name}` comes before this alias"));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn awaits_block_key(&self) -> bool {
        let is_block_map = |open: &&Open| open.kind == Kind::Map && open.flags & flag::FLOW == 0;
        self.open
            .last()
            .filter(is_block_map)
            .is_some_and(|open| (self.pending.len() - open.first_pending).is_multiple_of(2))
    }

    fn exceeded(&self, limit: Limit, range: Range<usize>) -> Stop {
        Box::new(self.limits.exceeded(limit, self.document.source.span(range)))
    }

    fn error(&mut self, range: Range<usize>, message: impl Into<String>) {
        self.findings.errors.push(Diagnostic::new(Code::YamlSyntax, self.document.source.span(range), message));
    }

    fn invalid(&mut self, range: Range<usize>, message: String) {
        self.error(range.clone(), message);
        let id = self.document.push(Kind::Invalid, 0, range, 0, 0);
        self.finish(Anchored { id, size: 1, height: 0 }, 0);
    }

    #[inline]
    fn scalar(&mut self, value: Cow<'_, str>, style: ScalarStyle, tag: Option<&Tag>, range: Range<usize>) -> u32 {
        if style.is_omitted() && tag.is_none() {
            // The parser puts an omitted value at the next token, which may be lines away.
            let key = self.pending.last().filter(|_| self.open.last().is_some_and(|open| open.kind == Kind::Map));
            let at = key.map_or(range.start, |&key| self.document.nodes[key as usize].end as usize);
            return self.document.push(Kind::Null, flag::PLAIN, at..at, 0, 0);
        }
        let text = if style.is_omitted() { "" } else { &value };
        let flags = if style.is_plain() { flag::PLAIN } else { 0 };
        let kind = match tag {
            None if style.is_plain() => plain_kind(text),
            None => Kind::String,
            Some(tag) => self.tagged_kind(tag, text, range.clone()),
        };
        let start = range.start + usize::from(!style.is_plain());
        match self.text.as_bytes().get(start..start + text.len()) {
            Some(written) if std::ptr::eq(written, text.as_bytes()) || written == text.as_bytes() => {
                self.document.push(kind, flags, range, start, text.len())
            }
            _ => self.document.push_text(kind, flags, range, text),
        }
    }

    fn tagged_kind(&mut self, tag: &Tag, text: &str, range: Range<usize>) -> Kind {
        match (tag.core_suffix(), plain_kind(text)) {
            (Some("str"), _) => Kind::String,
            (Some("float"), Kind::Integer | Kind::Float) => Kind::Float,
            (Some("int"), kind @ Kind::Integer)
            | (Some("bool"), kind @ Kind::Bool)
            | (Some("null"), kind @ Kind::Null) => kind,
            _ if tag.original() == "!" => Kind::String,
            _ => {
                self.findings.tags.push((range, tag.original()));
                Kind::String
            }
        }
    }

    #[inline]
    fn start(
        &mut self,
        kind: Kind,
        style: StructureStyle,
        anchor: usize,
        tag: Option<&Tag>,
        range: Range<usize>,
    ) -> Result<(), Stop> {
        if self.open.len() >= self.limits.get(Limit::Nesting) {
            return Err(self.exceeded(Limit::Nesting, range));
        }
        if let Some(tag) = tag.filter(|tag| !matches!(tag.core_suffix(), Some("map" | "seq"))) {
            self.findings.tags.push((range.clone(), tag.original()));
        }
        let flags = if style == StructureStyle::Flow { flag::FLOW } else { 0 };
        let first_pending = self.pending.len();
        let size_before = self.size();
        self.open.push(Open { kind, flags, start: range.start, anchor, first_pending, size_before, height: 0 });
        Ok(())
    }

    fn size(&self) -> usize {
        self.document.nodes.len() + self.expanded + self.text_weight
    }

    #[inline]
    fn end(&mut self, end: usize) {
        let Some(open) = self.open.pop() else { return };
        // A block collection's own end lands past the comments that follow it.
        let last_end = self.pending[open.first_pending..].last().map(|&id| self.document.nodes[id as usize].end);
        let is_bracketed =
            open.flags & flag::FLOW != 0 && self.text.as_bytes().get(open.start).is_some_and(|b| b"[{".contains(b));
        let end = last_end.filter(|_| !is_bracketed).map_or(end, |end| end as usize);
        if open.kind == Kind::Map {
            self.remove_duplicates(open.first_pending);
            self.merge(open.first_pending);
        }
        let children = &self.pending[open.first_pending..];
        let id = self.document.push_collection(open.kind, open.flags, open.start..end.max(open.start), children);
        self.pending.truncate(open.first_pending);
        self.finish(Anchored { id, size: self.size() - open.size_before, height: open.height + 1 }, open.anchor);
    }

    fn alias(&mut self, anchor: usize, range: Range<usize>) -> Result<(), Stop> {
        let Some(&anchored) = self.anchors.get(&anchor) else {
            self.invalid(range, "this alias stands inside the value that it refers to".to_owned());
            return Ok(());
        };
        self.expanded += anchored.size;
        if self.expanded > self.limits.get(Limit::AliasExpansion) {
            return Err(self.exceeded(Limit::AliasExpansion, range));
        }
        if self.open.len() + anchored.height > self.limits.get(Limit::Nesting) {
            return Err(self.exceeded(Limit::Nesting, range));
        }
        let raw = self.document.nodes[anchored.id as usize];
        let id = self.document.push(raw.kind, raw.flags, range, raw.first as usize, raw.len as usize);
        self.finish(Anchored { id, ..anchored }, 0);
        Ok(())
    }

    #[inline]
    fn finish(&mut self, node: Anchored, anchor: usize) {
        if anchor != 0 {
            self.document.nodes[node.id as usize].flags |= flag::SHARED;
            self.document.has_anchors = true;
            self.anchors.insert(anchor, node);
        }
        if let Some(parent) = self.open.last_mut() {
            parent.height = parent.height.max(node.height);
            self.pending.push(node.id);
        } else if !self.document.node(node.id).is_null() {
            match self.document.root {
                None => self.document.root = Some(node.id),
                Some(_) => {
                    let start = self.document.node(node.id).range().start;
                    self.error(start..start + 1, "a second YAML document starts here, and a file may have only one");
                }
            }
        }
    }

    /// The last of two equal keys stays. Keys that are collections are left alone.
    #[inline]
    fn remove_duplicates(&mut self, first: usize) {
        let document = &self.document;
        let entries = &self.pending[first..];
        let key = |at: usize| Some(document.node(entries[at * 2])).filter(|key| key.is_scalar()).map(|key| key.text());
        let length = |at: usize| document.nodes[entries[at * 2] as usize].len;
        let count = entries.len() / 2;
        let same = |a, b| length(a) == length(b) && key(a) == key(b);
        if count <= SMALL_MAP && !(1..count).any(|a| (0..a).any(|b| same(a, b))) {
            return;
        }
        let mut seen = FxHashMap::with_capacity_and_hasher(count, Default::default());
        let mut replaced = Vec::new();
        for at in 0..count {
            if let Some(earlier) = key(at).filter(|key| *key != "<<").and_then(|key| seen.insert(key, at)) {
                self.findings.duplicates.push((entries[earlier * 2], entries[at * 2]));
                replaced.push(earlier);
            }
        }
        if !replaced.is_empty() {
            replaced.sort_unstable();
            let kept = (0..entries.len()).filter(|at| replaced.binary_search(&(at / 2)).is_err());
            let kept: Vec<u32> = kept.map(|at| entries[at]).collect();
            self.pending.splice(first.., kept);
        }
    }

    /// Applies `<<`: the map's own keys win, and then the earlier of the merged maps.
    #[inline]
    fn merge(&mut self, first: usize) {
        let document = &self.document;
        let is_merge =
            |key: u32| document.nodes[key as usize].len == 2 && document.node(key).plain_text() == Some("<<");
        if !self.pending[first..].iter().step_by(2).any(|&key| is_merge(key)) {
            return;
        }
        let entries = self.pending.split_off(first);
        let mut taken: rustc_hash::FxHashSet<&str> =
            entries.iter().step_by(2).map(|&key| document.node(key).text()).collect();
        let mut unfit = Vec::new();
        for pair in entries.chunks_exact(2) {
            let value = document.node(pair[1]);
            if !is_merge(pair[0]) {
                self.pending.extend(pair);
                continue;
            }
            for merged in value.one_or_many() {
                if !matches!(merged.kind(), Kind::Map | Kind::Invalid) {
                    unfit.push(merged.range());
                }
                let new = merged.entries().filter(|(key, _)| !key.is_scalar() || taken.insert(key.text()));
                self.pending.extend(new.flat_map(|(key, value)| [key.id, value.id]));
            }
        }
        for range in unfit {
            self.error(range, "`<<` merges maps, and this is not one");
        }
    }
}
