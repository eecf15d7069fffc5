//! The type hierarchy. An item carries the file in which it was found, since a built-in type has no meaning alone.

use std::collections::BTreeMap;

use scarpia_compiler::Location;
use scarpia_compiler::internal::editor::{SymbolKind, TypeInfo};
use serde_json::{Value, json};

use super::navigation::place;
use super::symbols::kind_number;
use super::{Answer, Document, Query, Refusal, lacks};

impl Query<'_> {
    fn item(&self, entry: &Location, found: &TypeInfo) -> Option<Value> {
        let (range, kind) = (self.workspace.range_of(&found.key), SymbolKind::Type(found.kind));
        let (file, offset) = place(&found.key);
        Some(json!({
            "name": found.name,
            "kind": kind_number(kind),
            "detail": kind.noun(),
            "uri": self.workspace.uri_of(&found.key.file)?,
            "range": range,
            "selectionRange": range,
            "data": { "entry": entry.to_string(), "file": file, "offset": offset },
        }))
    }

    /// The entry file and the place of the item that the request is about.
    fn asked_type(&self) -> Result<(Location, (String, usize)), Refusal> {
        let data = &self.params["item"]["data"];
        let read = || {
            let place = (data["file"].as_str()?.to_owned(), data["offset"].as_u64()? as usize);
            Some((Location::local(data["entry"].as_str()?), place))
        };
        read().ok_or_else(|| lacks("item.data"))
    }

    pub(super) fn prepare_hierarchy(&mut self, document: &Document) -> Answer {
        let offset = self.offset(document)?;
        let (names, types) = self.inspect(&document.file, |seen| (seen.occurrences_at(offset), seen.types()));
        let found = names.iter().find_map(|name| types.iter().find(|own| place(&own.key) == place(&name.definition)));
        Ok(found.and_then(|found| self.item(&document.file, found)).map_or(Value::Null, |item| json!([item])))
    }

    pub(super) fn supertypes(&mut self) -> Answer {
        let (entry, asked) = self.asked_type()?;
        let types = self.inspect(&entry, |inspection| inspection.types());
        let parent = types.iter().find(|own| place(&own.key) == asked).and_then(|own| own.parent.as_ref()).map(place);
        let found = types.iter().filter(|own| Some(place(&own.key)) == parent);
        Ok(found.filter_map(|found| self.item(&entry, found)).collect())
    }

    pub(super) fn subtypes(&mut self) -> Answer {
        let (entry, asked) = self.asked_type()?;
        let word = self.params["item"]["name"].as_str().and_then(|name| name.rsplit('.').next()).unwrap_or_default();
        let is_child = |own: &TypeInfo| own.parent.as_ref().is_some_and(|parent| place(parent) == asked);
        let found = self.inspect_all(&entry, word, |seen| seen.types().into_iter().filter(is_child).collect())?;
        let all =
            found.iter().rev().flat_map(|(file, types)| types.iter().map(move |own| (place(&own.key), (file, own))));
        Ok(all.collect::<BTreeMap<_, _>>().into_values().filter_map(|(file, own)| self.item(file, own)).collect())
    }
}
