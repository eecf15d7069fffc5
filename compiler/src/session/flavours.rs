//! Tells of the imported templates that could stand in for a node, and were not asked to.
//! Takes the resolved entry file and its imported templates, and adds a note for each such node.

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::Code;
use scarpia_grammar::keynames::{Key, TypeKind};

use super::imported::Imported;
use crate::declare::TypeId;
use crate::report::{Report, at, listed};
use crate::resolve::{Request, Resolved};

pub fn note_unused<'a>(resolved: &Resolved<'a>, templates: &[Imported<'a>], report: &mut Report<'a>) {
    let entry = resolved.request;
    let offers = offers_by_type(entry, templates);
    if offers.is_empty() {
        return;
    }
    // A pick names a template, or one of its instances.
    let picks = entry.options.substitutes.iter().map(|(node, _)| node.as_str());
    let picked: FxHashSet<&str> = picks.flat_map(|node| [node, node.split('[').next().unwrap_or(node)]).collect();
    for node in &resolved.graph().templates {
        let name = node.key.text();
        let uses_catalog = node.directives().contains(&"substitute") && !entry.options.catalogs.is_empty();
        if node.is_selected || uses_catalog || picked.contains(name) {
            continue;
        }
        let lineage = node.layout.type_id.into_iter().flat_map(|id| entry.model.lineage(id));
        let mut files = lineage.filter_map(|id| offers.get(&id)).flatten().map(String::as_str).peekable();
        let Some(&first) = files.peek() else { continue };
        let message = format!("`{name}` stays one node, though {} can stand in for it", listed(files));
        let help = format!("to compile what is inside it, pick a template: `--substitute {name}={first}`");
        report.add(at(Code::UnusedSubstitute, node.key, message).help(help));
    }
}

/// For each node type, the paths of the templates that stand in for it.
fn offers_by_type<'a>(entry: Request<'a>, templates: &[Imported<'a>]) -> FxHashMap<TypeId, Vec<String>> {
    let mut offers: FxHashMap<TypeId, Vec<String>> = FxHashMap::default();
    for template in templates {
        let name = template.service.field(Key::Substitution).and_then(|section| section.field(Key::Type));
        // The check of the template reports what is wrong with the name.
        let type_id = name.and_then(|name| entry.model.find_type(TypeKind::Node, name, &mut Report::default()));
        if let Some(type_id) = type_id {
            offers.entry(type_id).or_default().push(template.file.location.relative_to(&entry.program.root));
        }
    }
    offers.values_mut().for_each(|paths| paths.sort());
    offers
}
