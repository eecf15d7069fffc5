//! Definition, references and highlights. A definition, its refinements and all their uses count as one name.

use std::collections::{BTreeMap, HashMap};

use petgraph::unionfind::UnionFind;
use scarpia_compiler::internal::editor::Occurrence;
use scarpia_compiler::{Location, Span};
use serde::{Deserialize, Serialize};
use tower_lsp_server::jsonrpc::Result;

use super::{Answer, Document, InFile, Query};
use crate::lsp;

/// Where a span starts. It tells names apart across analyses.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub(super) struct Place {
    file: String,
    offset: usize,
}

impl Place {
    pub fn of(span: &Span) -> Self {
        Self { file: span.file.name().to_owned(), offset: span.range.start }
    }
}

/// The mentions of a name in the whole workspace.
pub(super) struct Search {
    pub mentions: Vec<Mention>,
    /// The files that were searched.
    pub files: Vec<Location>,
}

pub(super) struct Mention {
    pub span: Span,
    pub is_definition: bool,
}

/// Every place that is joined to `start` by some chain of uses, in the order of files and offsets.
fn connected(start: &Occurrence, all: Vec<Occurrence>) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = Vec::new();
    let mut numbers: HashMap<Place, usize> = HashMap::new();
    let mut sets = UnionFind::new(2 * all.len() + 2);
    for Occurrence { usage, definition, .. } in [start.clone()].into_iter().chain(all) {
        let [usage, definition] = [usage, definition].map(|span| {
            *numbers.entry(Place::of(&span)).or_insert_with(|| {
                mentions.push(Mention { span, is_definition: true });
                mentions.len() - 1
            })
        });
        mentions[usage].is_definition &= usage == definition;
        sets.union(usage, definition);
    }
    let joined = mentions.into_iter().enumerate().filter(|(number, _)| sets.equiv(0, *number));
    let sorted: BTreeMap<_, _> = joined.map(|(_, mention)| (Place::of(&mention.span), mention)).collect();
    sorted.into_values().collect()
}

impl Query<'_> {
    pub(super) fn name_at(&mut self, document: &Document, position: lsp::Position) -> Option<Occurrence> {
        let offset = document.text.offset(position);
        self.inspect(&document.file, |inspection| inspection.occurrences_at(offset)).into_iter().next()
    }

    pub fn definition(&mut self, at: &lsp::TextDocumentPositionParams) -> Answer<lsp::DefinitionResponse> {
        let Some(document) = self.tosca_document(&at.text_document) else { return Ok(None) };
        let offset = document.text.offset(at.position);
        let (names, links) = self.inspect(&document.file, |seen| (seen.occurrences_at(offset), seen.links()));
        let mut found: Vec<lsp::Location> =
            names.iter().filter_map(|name| self.workspace.location_of(&name.definition)).collect();
        let links = links.iter().filter(|link| (link.range.start..=link.range.end).contains(&offset));
        let files = links.filter_map(|link| self.link_target(link)).filter(|uri| uri.0.starts_with("file:"));
        found.extend(files.map(|uri| lsp::Location { uri, range: lsp::Range::default() }));
        if found.is_empty() {
            return Ok(None);
        }
        Ok(Some(lsp::Definition::LocationList(found).into()))
    }

    pub(super) fn search(&mut self, file: &Location, start: &Occurrence) -> Result<Search> {
        // A normative type is also known by the end of its name.
        let word = start.name.rsplit('.').next().unwrap_or_default();
        let searched = self.inspect_all(file, word, |inspection| inspection.occurrences_of(&start.name))?;
        let mut files = Vec::new();
        let mut occurrences = Vec::new();
        for InFile { file, found } in searched {
            files.push(file);
            occurrences.extend(found);
        }
        Ok(Search { mentions: connected(start, occurrences), files })
    }

    pub fn references(&mut self, params: &lsp::ReferenceParams) -> Answer<Vec<lsp::Location>> {
        let at = &params.text_document_position_params;
        let Some(document) = self.tosca_document(&at.text_document) else { return Ok(None) };
        let Some(start) = self.name_at(&document, at.position) else { return Ok(None) };
        let mut mentions = self.search(&document.file, &start)?.mentions;
        mentions.retain(|mention| {
            if mention.is_definition {
                params.context.include_declaration
            } else {
                !mention.span.file.name().starts_with("builtin:")
            }
        });
        Ok(Some(mentions.iter().filter_map(|mention| self.workspace.location_of(&mention.span)).collect()))
    }

    pub fn highlights(&mut self, at: &lsp::TextDocumentPositionParams) -> Answer<Vec<lsp::DocumentHighlight>> {
        let Some(document) = self.tosca_document(&at.text_document) else { return Ok(None) };
        let offset = document.text.offset(at.position);
        let mut mentions = self.inspect(&document.file, |inspection| {
            let Some(start) = inspection.occurrences_at(offset).into_iter().next() else { return Vec::new() };
            connected(&start, inspection.occurrences_of(&start.name))
        });
        mentions.retain(|mention| mention.span.file.name() == document.text.source.name());
        let ranges = mentions.iter().map(|mention| document.text.range(&mention.span.range));
        Ok(Some(ranges.map(|range| lsp::DocumentHighlight { range, kind: None }).collect()))
    }
}
