//! The type hierarchy. An item carries the file in which it was found, since a built-in type has no meaning alone.

use std::collections::BTreeMap;
use std::sync::Arc;

use scarpia_compiler::Location;
use scarpia_compiler::internal::editor::{SymbolKind, TypeInfo};
use serde::{Deserialize, Serialize};
use tower_lsp_server::jsonrpc::{Error, Result};

use super::search::{Place, word_of};
use super::symbols::symbol_kind;
use super::{Answer, Query};
use crate::lsp::{self, TypeHierarchyItem};
use crate::uri;
use crate::workspace::Entry;

/// The `data` of an item, which the editor sends back as it is.
#[derive(Deserialize, Serialize)]
struct ItemData {
    /// The file whose analysis found the type.
    entry: String,
    #[serde(flatten)]
    place: Place,
}

impl ItemData {
    fn of(item: &TypeHierarchyItem) -> Result<Self> {
        let data = item.data.as_ref().and_then(|data| Self::deserialize(data).ok());
        data.ok_or_else(|| Error::invalid_params("the request needs `item.data`"))
    }
}

fn defined_at<'t>(types: &'t [TypeInfo], place: &Place) -> Option<&'t TypeInfo> {
    types.iter().find(|info| Place::of(&info.key) == *place)
}

impl Query<'_> {
    fn hierarchy_item(&self, entry: &Location, info: &TypeInfo) -> Option<TypeHierarchyItem> {
        let range = self.workspace.range_of(&info.key);
        let kind = SymbolKind::Type(info.kind);
        let data = ItemData { entry: entry.to_string(), place: Place::of(&info.key) };
        Some(TypeHierarchyItem {
            name: info.name.clone(),
            kind: symbol_kind(kind),
            tags: None,
            detail: Some(kind.noun()),
            uri: self.workspace.uri_of(&info.key.file)?,
            range,
            selection_range: range,
            data: serde_json::to_value(data).ok(),
        })
    }

    pub fn prepare_hierarchy(&mut self, at: &lsp::TextDocumentPositionParams) -> Answer<Vec<TypeHierarchyItem>> {
        let Some(document) = self.tosca_document(&at.text_document) else { return Ok(None) };
        let offset = document.text.offset(at.position);
        let (names, types) = self.inspect(&document.file, |seen| (seen.occurrences_at(offset), seen.types()));
        let found = names.iter().find_map(|name| defined_at(&types, &Place::of(&name.definition)));
        let item = found.and_then(|info| self.hierarchy_item(&document.file, info));
        Ok(item.map(|item| vec![item]))
    }

    pub fn supertypes(&mut self, item: &TypeHierarchyItem) -> Answer<Vec<TypeHierarchyItem>> {
        let asked = ItemData::of(item)?;
        let entry = Location::local(&asked.entry);
        let types = self.inspect(&entry, |inspection| inspection.types());
        let parent = defined_at(&types, &asked.place).and_then(|info| info.parent.as_ref()).map(Place::of);
        let found = types.iter().filter(|info| Some(Place::of(&info.key)) == parent);
        Ok(Some(found.filter_map(|info| self.hierarchy_item(&entry, info)).collect()))
    }

    pub fn subtypes(&mut self, item: &TypeHierarchyItem) -> Answer<Vec<TypeHierarchyItem>> {
        let asked = ItemData::of(item)?;
        let entry = Location::local(&asked.entry);
        let entries = self.workspace.entries(Some(&entry));
        let home = self.workspace.real(&Location::local(&asked.place.file));
        let readers = self.workspace.readers(&entries, &entry, [home.clone()].into());
        let may_have_child = |own: &&Arc<Entry>| own.role.is_tosca() && own.may_use(word_of(&item.name));
        let others = readers.iter().filter(may_have_child).map(|own| &own.file).filter(|file| **file != entry);
        let parent =
            if uri::is_path(&asked.place.file) { Place { file: home.to_string(), ..asked.place } } else { asked.place };
        // Many files see the same type. It is listed once, with the first of them.
        let mut children = BTreeMap::new();
        for file in [&entry].into_iter().chain(others) {
            self.stop_if_cancelled()?;
            for info in self.inspect(file, |seen| seen.types()) {
                if info
                    .parent
                    .as_ref()
                    .is_some_and(|own| own.range.start == parent.offset && self.place_of(own) == parent)
                {
                    children.entry(self.place_of(&info.key)).or_insert_with(|| self.hierarchy_item(file, &info));
                }
            }
        }
        Ok(Some(children.into_values().flatten().collect()))
    }
}
