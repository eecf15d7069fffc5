//! Definition, references and highlights. A definition, its refinements and all their uses count as one name.

use std::collections::{BTreeMap, HashMap};

use petgraph::unionfind::UnionFind;
use scarpia_compiler::internal::editor::Occurrence;
use scarpia_compiler::{Location, Span};
use serde_json::{Value, json};

use super::{Answer, Document, Query, Refusal};

/// Tells places apart across analyses.
pub(super) fn place(span: &Span) -> (String, usize) {
    (span.file.name().to_owned(), span.range.start)
}

pub(super) struct Mention {
    pub span: Span,
    pub is_definition: bool,
}

/// Every place that is joined to `start` by some chain of uses, in the order of files and offsets.
fn connected(start: &Occurrence, all: Vec<Occurrence>) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = Vec::new();
    let mut numbers: HashMap<(String, usize), usize> = HashMap::new();
    let mut sets = UnionFind::new(2 * all.len() + 2);
    for Occurrence { usage, definition, .. } in [start.clone()].into_iter().chain(all) {
        let [usage, definition] = [usage, definition].map(|span| {
            *numbers.entry(place(&span)).or_insert_with(|| {
                mentions.push(Mention { span, is_definition: true });
                mentions.len() - 1
            })
        });
        mentions[usage].is_definition &= usage == definition;
        sets.union(usage, definition);
    }
    let joined = mentions.into_iter().enumerate().filter(|(number, _)| sets.equiv(0, *number));
    let sorted: BTreeMap<_, _> = joined.map(|(_, mention)| (place(&mention.span), mention)).collect();
    sorted.into_values().collect()
}

impl Query<'_> {
    pub(super) fn names_at(&mut self, document: &Document) -> Result<Vec<Occurrence>, Refusal> {
        let offset = self.offset(document)?;
        Ok(self.inspect(&document.file, |inspection| inspection.occurrences_at(offset)))
    }

    pub(super) fn definition(&mut self, document: &Document) -> Answer {
        let offset = self.offset(document)?;
        let (names, links) = self.inspect(&document.file, |seen| (seen.occurrences_at(offset), seen.links()));
        let mut found: Vec<Value> =
            names.iter().filter_map(|name| self.workspace.location_of(&name.definition)).collect();
        let links = links.iter().filter(|link| (link.range.start..=link.range.end).contains(&offset));
        let top = json!({ "line": 0, "character": 0 });
        let files = links.filter_map(|link| self.link_target(link)).filter(|uri| uri.starts_with("file:"));
        found.extend(files.map(|uri| json!({ "uri": uri, "range": { "start": top, "end": top } })));
        Ok(if found.is_empty() { Value::Null } else { found.into() })
    }

    /// The mentions of a name in the whole workspace, and the files that were searched for them.
    pub(super) fn mentions(
        &mut self,
        file: &Location,
        start: &Occurrence,
    ) -> Result<(Vec<Mention>, Vec<Location>), Refusal> {
        // A normative type is also known by the end of its name.
        let word = start.name.rsplit('.').next().unwrap_or_default();
        let found = self.inspect_all(file, word, |inspection| inspection.occurrences_of(&start.name))?;
        let (files, all): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        Ok((connected(start, all.concat()), files))
    }

    pub(super) fn references(&mut self, document: &Document) -> Answer {
        let Some(start) = self.names_at(document)?.into_iter().next() else { return Ok(Value::Null) };
        let with_definitions = self.params["context"]["includeDeclaration"] != false;
        let (mentions, _) = self.mentions(&document.file, &start)?;
        let is_listed = |mention: &&Mention| {
            if mention.is_definition { with_definitions } else { !mention.span.file.name().starts_with("builtin:") }
        };
        Ok(mentions.iter().filter(is_listed).filter_map(|mention| self.workspace.location_of(&mention.span)).collect())
    }

    pub(super) fn highlights(&mut self, document: &Document) -> Answer {
        let offset = self.offset(document)?;
        let mentions = self.inspect(&document.file, |inspection| {
            let start = inspection.occurrences_at(offset).into_iter().next()?;
            Some(connected(&start, inspection.occurrences_of(&start.name)))
        });
        let own =
            mentions.into_iter().flatten().filter(|mention| mention.span.file.name() == document.text.source.name());
        Ok(own.map(|mention| json!({ "range": document.text.range(&mention.span.range) })).collect())
    }
}
