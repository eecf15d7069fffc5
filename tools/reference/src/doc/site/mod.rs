//! Makes the files of a static site: an index, a page for each type and function, and the data of the search.
//!
//! Invariant: all lie in one folder and load nothing from elsewhere, and each has the [`mark`] of its name at its start.

mod html;
mod names;

use std::collections::BTreeMap;

use scarpia_ir::internal::escape::visible;
use serde_json::json;

use super::page::Page;
use super::{Item, Reference};

pub const INDEX: &str = "index.html";
const STYLE: &str = "reference.css";
const SCRIPT: &str = "reference.js";
const SEARCH_DATA: &str = "reference-search.js";

pub struct File {
    pub name: String,
    pub text: String,
}

/// The words by which a later run knows a file as its own. A copy under another name does not have them.
pub fn mark(name: &str) -> String {
    format!("`scarpia doc` wrote {name}, and its next run replaces or removes it.")
}

struct Site<'r, 'p> {
    reference: &'r Reference<'p>,
    file_names: BTreeMap<Item, String>,
}

/// The index comes last, so that it is written only once its links work.
pub fn files(reference: &Reference<'_>) -> Vec<File> {
    let site = Site { reference, file_names: names::file_names(reference) };
    let mut files = Vec::new();
    let mut entries = Vec::new();
    for item in reference.sorted_items() {
        let page = reference.page(item);
        files.push(File { name: site.file_names[&item].clone(), text: site.item_page(item, &page) });
        entries.push(site.search_entry(item, &page));
    }
    let marked = |name: &str, text: &str| File { name: name.to_owned(), text: format!("/* {} */\n{text}", mark(name)) };
    files.push(marked(SEARCH_DATA, &format!("const ENTRIES = {};\n", json!(entries))));
    files.push(marked(STYLE, include_str!("page/reference.css")));
    files.push(marked(SCRIPT, include_str!("page/reference.js")));
    files.push(File { name: INDEX.to_owned(), text: site.index_page() });
    files
}

impl Site<'_, '_> {
    /// It has the shape of `Entry` in page/data.d.ts. An inherited member is found at the type that declares it.
    fn search_entry(&self, item: Item, page: &Page<'_>) -> serde_json::Value {
        let reference = self.reference;
        let shown = |text: &str| visible(&(reference.redact)(text));
        let mut members = Vec::new();
        for section in page.sections.iter().filter(|_| matches!(item, Item::Type(_))) {
            for row in section.rows.iter().filter(|row| !row.is_inherited) {
                let anchor = names::anchor(section.title, &row.name);
                members.push(json!({ "name": shown(&row.name), "section": section.title, "anchor": anchor }));
            }
        }
        let words: Vec<&str> = page.description.unwrap_or_default().split_whitespace().collect();
        json!({
            "name": shown(&reference.labels[&item]),
            "kind": reference.noun(item),
            "file": self.file_names[&item],
            "description": shown(&words.join(" ")),
            "members": members,
        })
    }
}
