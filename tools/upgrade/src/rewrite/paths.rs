//! Rewrites paths: TOSCA 2.0 names each step that Simple Profile leaves to be found.

use scarpia_grammar::Dialect;
use scarpia_grammar::yaml::{Node, Nodes};

use super::{Entry, Rewriter};
use crate::text::Term;

/// One argument of the new path.
#[derive(Clone, Copy, PartialEq)]
enum Segment<'a> {
    Word(&'a str),
    Written(Node<'a>),
    Index(u32),
    NodeIndex,
}

fn is_index(segment: Node<'_>) -> bool {
    segment.dialect() == Some(Dialect::Simple1_3) && segment.as_str() == Some("INDEX")
}

impl<'a> Rewriter<'_, 'a> {
    /// The new path, unless it is the old one. `start` takes the place of its first word.
    pub(super) fn path(&mut self, path: Nodes<'a>, start: Option<&'a str>) -> Option<Vec<Term>> {
        let head = path.get(0)?;
        let mut segments: Vec<Segment<'a>> = match (start, head.text()) {
            (Some(start), _) => vec![Segment::Word(start)],
            (None, word @ ("SOURCE" | "TARGET")) => vec![Segment::Word("SELF"), Segment::Word(word)],
            (None, _) => self.head_of_path(head),
        };
        for (position, name) in path.iter().enumerate().skip(1) {
            let is_last = position + 1 == path.len();
            match self.words_for(name) {
                None if is_index(name) && position > 1 => segments.push(Segment::NodeIndex),
                // Where `$get_artifact` puts the file is the orchestrator's choice anyway.
                None if is_last && position == 2 && name.text() == "LOCAL_FILE" => {}
                None => segments.push(Segment::Written(name)),
                Some(words) => {
                    // The capability that a relationship targets is reached from the relationship, not from its target.
                    if is_last && matches!(words[..], ["CAPABILITY", _]) {
                        segments.pop_if(|last| *last == Segment::Word("TARGET"));
                    }
                    segments.extend(words.into_iter().map(Segment::Word));
                }
            }
        }
        self.if_changed(path, segments)
    }

    pub(super) fn input_path(&mut self, path: Nodes<'a>) -> Option<Vec<Term>> {
        let segment = |(position, name): (usize, Node<'a>)| match position > 0 && is_index(name) {
            true => Segment::NodeIndex,
            false => Segment::Written(name),
        };
        self.if_changed(path, path.iter().enumerate().map(segment).collect())
    }

    fn if_changed(&mut self, path: Nodes<'a>, segments: Vec<Segment<'a>>) -> Option<Vec<Term>> {
        if path.iter().map(Segment::Written).eq(segments.iter().copied()) {
            return None;
        }
        let term = |segment| match segment {
            Segment::Word(word) => Term::string(word),
            Segment::Written(node) => self.term(node),
            Segment::Index(index) => Term::text(index.to_string()),
            Segment::NodeIndex => Term::text("$node_index"),
        };
        Some(segments.into_iter().map(term).collect())
    }

    /// `HOST` becomes the way to the host, if that is the same for every node. Otherwise it stays.
    fn head_of_path(&self, head: Node<'a>) -> Vec<Segment<'a>> {
        let ways = self.facts.steps_to(head);
        match ways.first() {
            Some(first) if !first.words.is_empty() && ways.iter().all(|way| way.words == first.words) => {
                first.words.iter().copied().map(Segment::Word).collect()
            }
            _ => self.relationship_of_template(head).unwrap_or_else(|| vec![Segment::Written(head)]),
        }
    }

    /// In Simple Profile a path may start at a relationship template, and means the first relationship made of it.
    fn relationship_of_template(&self, name: Node<'a>) -> Option<Vec<Segment<'a>>> {
        let graph = self.graph_around(name).filter(|graph| !graph.template_names.contains_key(name.text()))?;
        let template = graph.relationship_templates.get(name.text())?.key;
        let mut links = graph.entities.ids().filter_map(|entity| graph.as_link(entity));
        let link = links.find(|link| graph.assignments[link.assignment as usize].template == Some(template))?;
        let source = graph.key_of(link.source).text();
        let requirement = graph.assignments[link.assignment as usize].key.text();
        let words = [source, "RELATIONSHIP", requirement].map(Segment::Word);
        Some(words.into_iter().chain((link.index > 0).then_some(Segment::Index(link.index))).collect())
    }

    /// What TOSCA 2.0 has in the place of a name, if that is more or less than the name.
    pub(super) fn words_for(&self, name: Node<'a>) -> Option<Vec<&'a str>> {
        let ways = self.facts.steps_to(name);
        let first = &ways.first()?.words;
        // After a requirement, a path first goes to the target, and then looks the name up there.
        let onward = ways.iter().map(|way| &way.words).find(|words| words.len() > 1 && words[0] != "TARGET");
        Some(match (first.first(), onward) {
            (Some(&"TARGET"), Some(onward)) => std::iter::once("TARGET").chain(onward.iter().copied()).collect(),
            _ => first.clone(),
        })
    }

    /// The attribute that stores an output of an operation.
    pub(super) fn output_mapping(&mut self, Entry { key, value }: Entry<'a>) {
        if let Some(path) = self.path(value.items(), None) {
            self.replace_list(key, value, path);
        }
    }
}
