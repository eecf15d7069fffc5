//! Holds each fix against the YAML around it, which the check that offers the fix does not see.
//! Takes a document and the diagnostics with a fix in it, and withdraws a fix or its mark of safety.

use std::collections::HashMap;
use std::ops::Range;

use crate::yaml::{Document, Kind, Node};
use crate::{Code, Diagnostic};

/// `reused` are the values that something reads under another type than their own.
pub fn vet(document: &Document, reused: &[Node<'_>], diagnostics: &mut [&mut Diagnostic]) {
    let edits = Edits::of(diagnostics);
    let mut withdrawn = Vec::new();
    let mut doubted = Vec::new();
    for node in (0..document.nodes.len() as u32).map(|id| document.node(id)) {
        let range = node.range();
        // What an alias stands for may mean something else in the alias's place.
        if node.is_shared() {
            doubted.extend(edits.within(&range).map(|edit| edit.owner));
        }
        match node.kind() {
            Kind::Map => withdrawn.extend(colliding(node, &edits)),
            // A part of an expression has the quotes of the whole around it.
            Kind::String => doubted.extend(edits.within(&range).filter(|it| it.range != range).map(|it| it.owner)),
            _ => {}
        }
    }
    for node in reused {
        doubted.extend(edits.within(&node.range()).map(|edit| edit.owner));
    }
    let is_useless = |edit: &&Placed| document.source().text()[edit.range.clone()] == edit.text;
    withdrawn.extend(edits.0.iter().filter(is_useless).map(|edit| edit.owner));
    let loses_comment = |edit: &&Placed| loses_comment(document, edit, diagnostics[edit.owner]);
    withdrawn.extend(edits.0.iter().filter(loses_comment).map(|edit| edit.owner));

    for owner in doubted {
        if let Some(fix) = &mut diagnostics[owner].fix {
            fix.is_safe = false;
        }
    }
    for owner in withdrawn {
        diagnostics[owner].fix = None;
    }
}

/// One edit, with the position of its diagnostic.
struct Placed {
    range: Range<usize>,
    text: String,
    owner: usize,
}

/// In the order of the text.
struct Edits(Vec<Placed>);

impl Edits {
    fn of(diagnostics: &[&mut Diagnostic]) -> Self {
        let mut edits = Vec::new();
        for (owner, diagnostic) in diagnostics.iter().enumerate() {
            for edit in diagnostic.fix.iter().flat_map(|fix| &fix.edits) {
                edits.push(Placed { range: edit.span.range.clone(), text: edit.text.clone(), owner });
            }
        }
        edits.sort_by_key(|edit| edit.range.start);
        Self(edits)
    }

    /// Those that replace some of this text, and none outside it.
    fn within(&self, range: &Range<usize>) -> impl Iterator<Item = &Placed> {
        let end = range.end;
        let first = self.0.partition_point(|edit| edit.range.start < range.start);
        let starting = self.0[first..].iter().take_while(move |edit| edit.range.start < end);
        starting.filter(move |edit| !edit.range.is_empty() && edit.range.end <= end)
    }
}

/// The owners of the edits that would give a key the name that another key of the map has, or would get.
fn colliding(map: Node<'_>, edits: &Edits) -> Vec<usize> {
    let mut renames = Vec::new();
    for (key, _) in map.entries() {
        let range = key.range();
        for edit in edits.within(&range) {
            let text = key.document().source().text();
            let written = [&text[range.start..edit.range.start], &edit.text, &text[edit.range.end..range.end]].concat();
            renames.push((key, written.trim_matches(['"', '\'']).to_owned(), edit.owner));
        }
    }
    if renames.is_empty() {
        return Vec::new();
    }
    let mut claims: HashMap<&str, Vec<Node<'_>>> = HashMap::new();
    for (key, _) in map.entries() {
        claims.entry(key.text()).or_default().push(key);
    }
    for (key, name, _) in &renames {
        claims.entry(name).or_default().push(*key);
    }
    let is_contested = |key: &Node<'_>, name: &str| claims[name].iter().any(|other| other != key);
    renames.iter().filter(|(key, name, _)| is_contested(key, name)).map(|(_, _, owner)| *owner).collect()
}

/// A fix may move a comment. Only that of `unused-allow` may change one.
fn loses_comment(document: &Document, edit: &Placed, diagnostic: &Diagnostic) -> bool {
    let comments = document.comments();
    let first = comments.partition_point(|comment| comment.end <= edit.range.start);
    let mut replaced = comments[first..].iter().take_while(|comment| comment.start < edit.range.end);
    let is_kept = |comment: &Range<usize>| {
        let text = &document.source().text()[comment.clone()];
        diagnostic.fix.iter().flat_map(|fix| &fix.edits).any(|edit| edit.text.contains(text))
    };
    diagnostic.code != Code::UnusedAllow && !replaced.all(is_kept)
}
