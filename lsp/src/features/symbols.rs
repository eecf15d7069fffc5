//! The definitions in one file, and in the whole workspace.

use scarpia_compiler::internal::editor::{Symbol, SymbolKind, outline};
use scarpia_grammar::keynames::TypeKind;
use serde_json::{Value, json};

use super::{Answer, Document, Query};
use crate::text::Text;

/// How many symbols a search of the workspace gives.
const MOST_FOUND: usize = 500;

/// The protocol's `SymbolKind`.
pub(super) fn kind_number(kind: SymbolKind) -> u8 {
    match kind {
        SymbolKind::Repository => 4,
        SymbolKind::Type(TypeKind::Data) => 23,
        SymbolKind::Type(TypeKind::Interface) | SymbolKind::Interface => 11,
        SymbolKind::Type(_) => 5,
        SymbolKind::Operation | SymbolKind::Handler | SymbolKind::Step => 6,
        SymbolKind::Property => 7,
        SymbolKind::Attribute | SymbolKind::Capability | SymbolKind::Requirement => 8,
        SymbolKind::Function | SymbolKind::Workflow => 12,
        SymbolKind::Input | SymbolKind::Output => 13,
        SymbolKind::Artifact => 1,
        SymbolKind::Node | SymbolKind::Relationship | SymbolKind::Group | SymbolKind::Policy => 19,
        SymbolKind::Event => 24,
    }
}

/// The protocol's `SymbolInformation`.
fn flat(symbol: &Symbol, all: &[Symbol], uri: &str, text: &Text) -> Value {
    let location = json!({ "uri": uri, "range": text.range(&symbol.key) });
    let mut flat = json!({ "name": symbol.name, "kind": kind_number(symbol.kind), "location": location });
    symbol.parent.into_iter().for_each(|parent| flat["containerName"] = all[parent].name.as_str().into());
    flat
}

/// How well a name matches a query in lower case, the best being 0. The least is to hold its letters in order.
fn rank(name: &str, query: &str) -> Option<u8> {
    let name = name.to_lowercase();
    let mut letters = name.chars();
    let is_inside = query.chars().all(|wanted| letters.any(|c| c == wanted));
    is_inside.then(|| u8::from(name != query) + u8::from(!name.starts_with(query)) + u8::from(!name.contains(query)))
}

impl Query<'_> {
    pub(super) fn document_symbols(&mut self, Document { text, .. }: &Document) -> Answer {
        let symbols = outline(text.as_str());
        if !self.workspace.client.takes_symbol_trees {
            let uri = self.params["textDocument"]["uri"].as_str().unwrap_or_default();
            return Ok(symbols.iter().map(|symbol| flat(symbol, &symbols, uri, text)).collect());
        }
        // The last list is that of the top level. Going backwards, a symbol's children are done before it.
        let mut children: Vec<Vec<Value>> = vec![Vec::new(); symbols.len() + 1];
        for (position, symbol) in symbols.iter().enumerate().rev() {
            let mut tree = json!({
                "name": symbol.name,
                "detail": symbol.detail.clone().unwrap_or_else(|| symbol.kind.noun()),
                "kind": kind_number(symbol.kind),
                "range": text.range(&symbol.whole),
                "selectionRange": text.range(&symbol.key),
            });
            tree["children"] = children[position].drain(..).rev().collect();
            children[symbol.parent.unwrap_or(symbols.len())].push(tree);
        }
        Ok(children[symbols.len()].drain(..).rev().collect())
    }

    pub(super) fn workspace_symbols(&mut self) -> Answer {
        let query = self.params["query"].as_str().unwrap_or_default().to_lowercase();
        let mut found = Vec::new();
        for (_, text) in self.workspace.tosca_files(None) {
            self.go_on()?;
            let (symbols, uri) = (outline(text.as_str()), self.workspace.uri_of(&text.source).unwrap_or_default());
            let ranked = symbols.iter().filter_map(|symbol| Some((rank(&symbol.name, &query)?, symbol)));
            let mut ranked: Vec<_> = ranked.map(|(rank, symbol)| ((rank, symbol.parent.is_some()), symbol)).collect();
            ranked.sort_by_key(|(rank, _)| *rank);
            found.extend(
                ranked.into_iter().take(MOST_FOUND).map(|(rank, own)| (rank, flat(own, &symbols, &uri, &text))),
            );
            found.sort_by_key(|(rank, _)| *rank);
            found.truncate(MOST_FOUND);
        }
        Ok(found.into_iter().map(|(_, symbol)| symbol).collect())
    }
}
