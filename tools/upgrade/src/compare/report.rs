//! Turns differences between two IRs into diagnostics at the lines of the original that they come from.

use std::collections::{HashMap, HashSet};

use scarpia_compiler::internal::survey::{FileId, Survey};
use scarpia_compiler::{Code, Diagnostic};
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use serde_json::Value;

use super::Difference;

/// How many differences of one code are located and shown.
const SHOWN_DIFFERENCES: usize = 1000;
/// How much of a value a note shows.
const SHOWN_CHARACTERS: usize = 160;

/// A definition of the original.
#[derive(Clone, Copy)]
struct Place<'a> {
    key: Node<'a>,
    body: Node<'a>,
}

/// `old` is the IR of that file's service.
pub fn report(survey: &Survey<'_>, file: FileId, old: &Value, differences: &[Difference]) -> Vec<Diagnostic> {
    let Some(root) = survey.program.files[file].root() else { return Vec::new() };
    // A type hands a change down to all that derive from it, and the first to have it is the one to show.
    let depth = |difference: &&Difference| match &difference.path[..] {
        [top, kind, id, ..] if top == "types" => old[top][kind][id]["ancestors"].as_array().map_or(0, Vec::len),
        _ => 0,
    };
    let mut diagnostics = Vec::new();
    for (code, what) in [(Code::ChangedGraph, "the graph here"), (Code::ChangedDefinition, "this definition")] {
        let is_wanted = |difference: &&Difference| difference.is_of_definition() == (code == Code::ChangedDefinition);
        let mut differences: Vec<&Difference> = differences.iter().filter(is_wanted).collect();
        differences.sort_by_key(depth);
        let mut changes_of_types = HashSet::new();
        let mut positions = HashMap::new();
        for difference in differences.iter().take(SHOWN_DIFFERENCES) {
            let change =
                format!("was {}, and would be {}", shown(difference.old.as_ref()), shown(difference.new.as_ref()));
            let (place, is_exact) = locate(survey, root, old, &difference.path);
            let is_of_type = difference.path.first().is_some_and(|top| top == "types");
            let member = Vec::from_iter(difference.path.iter().rev().take(2).cloned());
            if is_of_type && !changes_of_types.insert((member, change.clone())) && !is_exact {
                continue;
            }
            let position = *positions.entry(place).or_insert_with(|| {
                diagnostics.push(Diagnostic::new(code, place.span(), format!("the upgrade changes {what}")));
                diagnostics.len() - 1
            });
            diagnostics[position].notes.push(format!("in the IR, /{} {change}", difference.path.join("/")));
        }
        if let Some(last) = diagnostics.last_mut().filter(|_| differences.len() > SHOWN_DIFFERENCES) {
            last.notes.push(format!("{} more such differences are not shown", differences.len() - SHOWN_DIFFERENCES));
        }
    }
    diagnostics
}

fn shown(value: Option<&Value>) -> String {
    let Some(text) = value.map(Value::to_string) else { return "absent".to_owned() };
    match text.char_indices().nth(SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// The key that comes nearest to a path in the IR, and whether the text has the member that the path ends in.
fn locate<'a>(survey: &Survey<'a>, root: Node<'a>, old: &Value, path: &[String]) -> (Node<'a>, bool) {
    let path: Vec<&str> = path.iter().map(String::as_str).collect();
    let first = root.entries().next().map_or(root, |(key, _)| key);
    let (key, body) = root.entry(Key::Service).unwrap_or((first, root));
    let service = Place { key, body };
    let entity = |top: &str, id: &str| old[top].as_array()?.iter().find(|entity| entity["id"] == id);
    let field = |top: &str, id: &str, field: &str| entity(top, id)?[field].as_str();
    let (mut place, names): (Place<'a>, Vec<Option<&str>>) = match path[..] {
        ["types", kind, id, ..] => (type_named(survey, kind, id).unwrap_or(service), Vec::new()),
        ["nodes", id, ..] => (service, vec![Some("node_templates"), field("nodes", id, "template")]),
        [top @ ("relationships" | "open_requirements"), id, ..] => {
            let template = field(top, id, "source").and_then(|source| field("nodes", source, "template"));
            (service, vec![Some("node_templates"), template, Some("requirements"), field(top, id, "requirement")])
        }
        [top @ ("groups" | "policies"), id, ..] => (service, vec![Some(top), field(top, id, "name")]),
        ["substitution", ..] => (service, vec![Some("substitution_mappings")]),
        _ => (service, Vec::new()),
    };
    let skipped = match path.first() {
        Some(&"types") => 3,
        _ => names.len().min(2),
    };
    let mut missed = 0;
    for name in names.into_iter().flatten().chain(path.iter().copied().skip(skipped.min(path.len()))) {
        match place.body.named_items().find(|(key, _)| key.text() == name) {
            Some((key, body)) => place = Place { key, body },
            None => missed += 1,
        }
    }
    (place.key, missed <= 1 && path.len() > skipped + 1)
}

fn type_named<'a>(survey: &Survey<'a>, kind: &str, id: &str) -> Option<Place<'a>> {
    let model = survey.model;
    let name = id.split('@').next()?;
    let types = model.type_ids().map(|id| &model[id]);
    let (_, named) = types.filter(|own| own.name == name && own.kind.noun() == kind).find_map(|own| own.declared)?;
    Some(Place { key: named.key, body: named.body })
}
