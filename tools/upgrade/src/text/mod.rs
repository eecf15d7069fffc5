//! Edits the text of one YAML file: takes changes to its nodes, and gives the new text.
//!
//! Invariant: an edit keeps the comments in what it replaces, and all that no edit names stays byte for byte.
//! Edit what is inside a node before the node itself. A later edit inside text that has been replaced is dropped,
//! which is what an alias needs when it leads to that text again.

mod draft;
mod entries;
mod term;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use scarpia_grammar::yaml::{Document, Node};

pub use self::draft::Draft;
pub use self::term::{Term, quoted};

const USUAL_STEP: usize = 2;

/// Where an edit applies. Insertions at one offset keep the order in which they were made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stretch {
    start: usize,
    end: usize,
    number: usize,
}

pub struct Editor<'a> {
    document: &'a Document,
    text: &'a str,
    edits: BTreeMap<Stretch, Draft>,
    edit_count: usize,
    /// What has been inserted where. Each alias of a map asks for the same entry again.
    inserted: HashSet<(usize, String)>,
    /// The outermost collections in brackets or braces, by their start, with their end.
    flows: BTreeMap<usize, usize>,
    /// How far this file indents one level.
    step: usize,
}

impl<'a> Editor<'a> {
    pub fn new(document: &'a Document) -> Self {
        let mut editor = Self {
            document,
            text: document.source().text(),
            edits: BTreeMap::new(),
            edit_count: 0,
            inserted: HashSet::new(),
            flows: BTreeMap::new(),
            step: USUAL_STEP,
        };
        if let Some(root) = document.root() {
            editor.find_flows(root);
            editor.step = root.entries().find_map(|(key, value)| editor.step_under(key, value)).unwrap_or(USUAL_STEP);
        }
        editor
    }

    fn find_flows(&mut self, node: Node<'a>) {
        if self.is_alias(node) {
            return;
        }
        if node.is_flow() {
            self.flows.insert(node.range().start, node.range().end);
            return;
        }
        for child in node.items().iter().chain(node.entries().map(|(_, value)| value)) {
            self.find_flows(child);
        }
    }

    fn step_under(&self, key: Node<'a>, value: Node<'a>) -> Option<usize> {
        let (inner, _) = value.entries().next().filter(|_| !value.is_flow() && !self.is_alias(value))?;
        let step = self.column(inner.range().start).checked_sub(self.column(key.range().start))?;
        (1..=8).contains(&step).then_some(step)
    }

    /// What the file has for a node.
    pub fn written(&self, node: Node<'a>) -> &'a str {
        &self.text[node.range()]
    }

    pub fn is_alias(&self, node: Node<'a>) -> bool {
        self.written(node).starts_with('*')
    }

    /// Whether an offset is between brackets or braces.
    pub fn is_in_flow(&self, offset: usize) -> bool {
        self.flows.range(..offset).next_back().is_some_and(|(_, end)| offset < *end)
    }

    /// The anchor of a node, with its `&`.
    pub fn anchor_of(&self, node: Node<'a>) -> Option<&'a str> {
        Some(&self.text[self.word_before(node)]).filter(|word| word.starts_with('&'))
    }

    /// Simple Profile allows two tags of YAML 1.1 that say no more than the type of a value does.
    pub fn remove_tag(&mut self, scalar: Node<'a>) {
        let word = self.word_before(scalar);
        if matches!(&self.text[word.clone()], "!!timestamp" | "!!binary") {
            let spaces = self.text[word.end..].bytes().take_while(|byte| *byte == b' ').count();
            self.replace(word.start..word.end + spaces, "");
        }
    }

    fn word_before(&self, node: Node<'a>) -> Range<usize> {
        let before = &self.text[..self.end_of_token_before(node.range().start)];
        let is_in_word = |c: char| !c.is_whitespace() && !"[{,".contains(c);
        before.trim_end_matches(is_in_word).len()..before.len()
    }

    /// Whether a node is the value of a key.
    pub fn follows_a_key(&self, node: Node<'a>) -> bool {
        self.text[..self.end_of_token_before(node.range().start)].ends_with(':')
    }

    /// Passes over white space and comments.
    fn end_of_token_before(&self, offset: usize) -> usize {
        let mut end = offset;
        loop {
            end = self.text[..end].trim_end().len();
            let comments = self.document.comments();
            let last = comments[..comments.partition_point(|comment| comment.start < end)].last();
            match last.filter(|comment| end <= comment.end) {
                Some(comment) => end = comment.start,
                None => return end,
            }
        }
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1)
    }

    fn line_end(&self, offset: usize) -> usize {
        self.text[offset..].find(['\n', '\r']).map_or(self.text.len(), |length| offset + length)
    }

    fn end_of_line_above(&self, offset: usize) -> Option<usize> {
        let start = self.line_start(offset);
        start.checked_sub(if self.text[..start].ends_with("\r\n") { 2 } else { 1 })
    }

    fn column(&self, offset: usize) -> usize {
        self.text[self.line_start(offset)..offset].chars().count()
    }

    /// How many spaces start the line of an offset.
    fn margin(&self, offset: usize) -> usize {
        self.text[self.line_start(offset)..].bytes().take_while(|byte| *byte == b' ').count()
    }

    fn comments_in(&self, range: Range<usize>) -> &'a [Range<usize>] {
        let all = self.document.comments();
        let first = all.partition_point(|comment| comment.start < range.start);
        let count = all[first..].partition_point(|comment| comment.start < range.end);
        &all[first..first + count]
    }

    pub fn has_comments(&self, node: Node<'a>) -> bool {
        !self.comments_in(node.range()).is_empty()
    }

    /// Whether an offset lies strictly inside text that has been replaced.
    fn is_replaced(&self, offset: usize) -> bool {
        let before = self.edits.range(..Stretch { start: offset, end: 0, number: 0 }).next_back();
        before.is_some_and(|(stretch, _)| offset < stretch.end)
    }

    /// The edits in a range. An insertion at its very start is outside, and one at its very end is inside.
    fn edits_in(&self, range: &Range<usize>) -> Vec<Stretch> {
        let from = Stretch { start: range.start, end: range.start + 1, number: 0 };
        let later = self.edits.range(from..).map(|(stretch, _)| *stretch);
        later.take_while(|stretch| stretch.end <= range.end).collect()
    }

    /// The caller sees to the comments in the range.
    fn put(&mut self, range: Range<usize>, draft: Draft) {
        if self.is_replaced(range.start) || self.is_replaced(range.end) {
            return;
        }
        for inner in self.edits_in(&range).into_iter().filter(|inner| inner.start < range.end) {
            self.edits.remove(&inner);
        }
        self.edit_count += 1;
        self.edits.insert(Stretch { start: range.start, end: range.end, number: self.edit_count }, draft);
    }

    pub fn insert(&mut self, offset: usize, text: &str) {
        self.insert_for(offset, text, offset);
    }

    /// `origin` is what the new text stands for.
    fn insert_for(&mut self, offset: usize, text: &str, origin: usize) {
        if self.inserted.insert((offset, text.to_owned())) {
            self.put(offset..offset, Draft::new(text, origin));
        }
    }

    /// Any comments in the range move above it.
    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        self.keep_comments(range.clone(), range.start);
        self.put(range.clone(), Draft::new(text, range.start));
    }

    /// Gives a name other text, in the quotes that it has.
    pub fn rename(&mut self, node: Node<'a>, name: &str) {
        match self.written(node).chars().next() {
            _ if node.text() == name => {}
            Some('"' | '\'') => self.replace(node.range(), &quoted(name)),
            _ => self.replace(node.range(), &Term::string(name).in_one_line()),
        }
    }

    /// Adds a line above that of an offset, with the same margin.
    pub fn insert_above(&mut self, offset: usize, line: &str) {
        let margin = " ".repeat(self.margin(offset));
        let (at, text) = match self.end_of_line_above(offset) {
            Some(at) => (at, format!("\n{margin}{line}")),
            None => (0, format!("{margin}{line}\n")),
        };
        self.put(at..at, Draft::new(&text, offset));
    }

    fn keep_comments(&mut self, range: Range<usize>, above: usize) {
        for comment in self.comments_in(range) {
            self.insert_above(above, &self.text[comment.clone()]);
        }
    }

    /// Repeats a stretch of the original as comments above the line of an offset.
    pub fn quote(&mut self, range: Range<usize>, above: usize) {
        let margin = self.margin(range.start);
        for line in self.text[range].split(['\n', '\r']).filter(|line| !line.trim().is_empty()) {
            let spaces = line.bytes().take(margin).take_while(|byte| *byte == b' ').count();
            self.insert_above(above, &format!("# {}", &line[spaces..]));
        }
    }

    /// Gives a range as it has been edited, to be put elsewhere. Those edits no longer apply here.
    pub fn take(&mut self, range: Range<usize>) -> Draft {
        let stretches = self.edits_in(&range);
        self.apply(range, stretches)
    }

    fn apply(&mut self, range: Range<usize>, stretches: Vec<Stretch>) -> Draft {
        let mut draft = Draft::default();
        let mut copied = range.start;
        for stretch in stretches {
            draft = draft.then(Draft::copy(&self.text[copied..stretch.start.max(copied)], copied));
            draft = draft.then(self.edits.remove(&stretch).unwrap_or_default());
            copied = stretch.end.max(copied);
        }
        draft.then(Draft::copy(&self.text[copied..range.end.max(copied)], copied))
    }

    pub fn finish(mut self) -> Draft {
        let all = self.edits.keys().copied().collect();
        self.apply(0..self.text.len(), all).with_line_end(self.document.source().line_end())
    }
}
