//! Definition, references and highlights. A definition, its refinements and all their uses count as one name.

use scarpia_compiler::internal::editor::Occurrence;

use super::search::{Place, connected};
use super::{Answer, Document, Query};
use crate::lsp;

impl Query<'_> {
    /// What the name at an offset stands for, in a TOSCA file or in one that comes with a service.
    fn names_at(&mut self, document: &Document, offset: usize) -> Vec<Occurrence> {
        if document.text.is_tosca() {
            self.inspect(&document.file, |inspection| inspection.occurrences_at(offset))
        } else {
            self.companion_names_at(document, offset)
        }
    }

    pub(super) fn name_at(&mut self, document: &Document, position: lsp::Position) -> Option<Occurrence> {
        self.names_at(document, document.text.offset(position)).into_iter().next()
    }

    pub fn definition(&mut self, at: &lsp::TextDocumentPositionParams) -> Answer<lsp::DefinitionResponse> {
        let Some(document) = self.any_document(&at.text_document) else { return Ok(None) };
        let offset = document.text.offset(at.position);
        let (names, links) = if document.text.is_tosca() {
            self.inspect(&document.file, |seen| (seen.occurrences_at(offset), seen.links()))
        } else {
            (self.companion_names_at(&document, offset), Vec::new())
        };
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

    pub fn references(&mut self, params: &lsp::ReferenceParams) -> Answer<Vec<lsp::Location>> {
        let at = &params.text_document_position_params;
        let Some(document) = self.any_document(&at.text_document) else { return Ok(None) };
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
            connected(&start, &inspection.occurrences_of(&start.name), Place::of)
        });
        mentions.retain(|mention| mention.span.file.name() == document.text.source.name());
        let ranges = mentions.iter().map(|mention| document.text.range(&mention.span.range));
        Ok(Some(ranges.map(|range| lsp::DocumentHighlight { range, kind: None }).collect()))
    }
}
