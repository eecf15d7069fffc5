//! The definitions in one file, and in the whole workspace.

use scarpia_compiler::internal::editor::{Symbol, SymbolKind, outline};
use scarpia_grammar::keynames::TypeKind;

use super::{Answer, Query};
use crate::lsp;
use crate::text::Text;

/// How many symbols a search of the workspace gives.
const MOST_FOUND: usize = 500;

pub(super) fn symbol_kind(kind: SymbolKind) -> lsp::SymbolKind {
    match kind {
        SymbolKind::Repository => lsp::SymbolKind::Package,
        SymbolKind::Type(TypeKind::Data) => lsp::SymbolKind::Struct,
        SymbolKind::Type(TypeKind::Interface) | SymbolKind::Interface => lsp::SymbolKind::Interface,
        SymbolKind::Type(_) => lsp::SymbolKind::Class,
        SymbolKind::Operation | SymbolKind::Handler | SymbolKind::Step => lsp::SymbolKind::Method,
        SymbolKind::Property => lsp::SymbolKind::Property,
        SymbolKind::Attribute | SymbolKind::Capability | SymbolKind::Requirement => lsp::SymbolKind::Field,
        SymbolKind::Function | SymbolKind::Workflow => lsp::SymbolKind::Function,
        SymbolKind::Input | SymbolKind::Output | SymbolKind::Variable => lsp::SymbolKind::Variable,
        SymbolKind::Artifact => lsp::SymbolKind::File,
        SymbolKind::Node | SymbolKind::Relationship | SymbolKind::Group | SymbolKind::Policy => lsp::SymbolKind::Object,
        SymbolKind::Event => lsp::SymbolKind::Event,
    }
}

#[expect(deprecated, reason = "the field `deprecated` must be given")]
fn flat(symbol: &Symbol, all: &[Symbol], uri: &lsp::Uri, text: &Text) -> lsp::SymbolInformation {
    lsp::SymbolInformation {
        base_symbol_information: lsp::BaseSymbolInformation {
            name: symbol.name.clone(),
            kind: symbol_kind(symbol.kind),
            tags: None,
            container_name: symbol.parent.map(|parent| all[parent].name.clone()),
        },
        location: lsp::Location { uri: uri.clone(), range: text.range(&symbol.key) },
        deprecated: None,
    }
}

#[expect(deprecated, reason = "the field `deprecated` must be given")]
fn trees(symbols: &[Symbol], text: &Text) -> Vec<lsp::DocumentSymbol> {
    // The last list is that of the top level. Going backwards, a symbol's children are done before it.
    let top = symbols.len();
    let mut children: Vec<Vec<lsp::DocumentSymbol>> = vec![Vec::new(); top + 1];
    for (position, symbol) in symbols.iter().enumerate().rev() {
        let tree = lsp::DocumentSymbol {
            name: symbol.name.clone(),
            detail: Some(symbol.detail.clone().unwrap_or_else(|| symbol.kind.noun())),
            kind: symbol_kind(symbol.kind),
            range: text.range(&symbol.whole),
            selection_range: text.range(&symbol.key),
            children: Some(children[position].drain(..).rev().collect()),
            tags: None,
            deprecated: None,
        };
        children[symbol.parent.unwrap_or(top)].push(tree);
    }
    children[top].drain(..).rev().collect()
}

/// The order of the results of a search, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    distance: u8,
    is_nested: bool,
}

/// How well a name matches a query in lower case, the best being 0. The least is to hold its letters in order.
fn distance(name: &str, query: &str) -> Option<u8> {
    let name = name.to_lowercase();
    let mut letters = name.chars();
    let is_inside = query.chars().all(|wanted| letters.any(|c| c == wanted));
    is_inside.then(|| u8::from(name != query) + u8::from(!name.starts_with(query)) + u8::from(!name.contains(query)))
}

fn rank(symbol: &Symbol, query: &str) -> Option<Rank> {
    Some(Rank { distance: distance(&symbol.name, query)?, is_nested: symbol.parent.is_some() })
}

fn keep_best<T>(ranked: &mut Vec<(Rank, T)>) {
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.truncate(MOST_FOUND);
}

impl Query<'_> {
    pub fn document_symbols(
        &mut self,
        identifier: &lsp::TextDocumentIdentifier,
    ) -> Answer<lsp::DocumentSymbolResponse> {
        let Some(document) = self.tosca_document(identifier) else { return Ok(None) };
        let symbols = outline(document.text.as_str());
        if self.workspace.editor.takes_symbol_trees {
            return Ok(Some(lsp::DocumentSymbolResponse::DocumentSymbolList(trees(&symbols, &document.text))));
        }
        let list = symbols.iter().map(|symbol| flat(symbol, &symbols, &identifier.uri, &document.text));
        Ok(Some(lsp::DocumentSymbolResponse::SymbolInformationList(list.collect())))
    }

    pub fn workspace_symbols(&mut self, query: &str) -> Answer<lsp::WorkspaceSymbolResponse> {
        let query = query.to_lowercase();
        let mut found = Vec::new();
        for entry in self.workspace.entries(None).iter().filter(|entry| entry.role.is_tosca()) {
            let text = &entry.text;
            self.stop_if_cancelled()?;
            let Some(uri) = self.workspace.uri_of(&text.source) else { continue };
            let symbols = outline(text.as_str());
            let mut ranked: Vec<_> =
                symbols.iter().filter_map(|symbol| Some((rank(symbol, &query)?, symbol))).collect();
            keep_best(&mut ranked);
            found.extend(ranked.into_iter().map(|(rank, symbol)| (rank, flat(symbol, &symbols, &uri, text))));
            keep_best(&mut found);
        }
        let list = found.into_iter().map(|(_, symbol)| symbol);
        Ok(Some(lsp::WorkspaceSymbolResponse::SymbolInformationList(list.collect())))
    }
}
