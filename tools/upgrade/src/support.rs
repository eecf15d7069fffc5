//! Writes the one file that an upgrade may add: takes the built-in types that the service needs and no profile has,
//! and gives their definitions. They are upgraded as the author's own are.

use std::collections::{BTreeMap, BTreeSet};

use scarpia_compiler::Diagnostic;
use scarpia_compiler::internal::survey::TypeId;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::{Dialect, VERSION_KEY};

use crate::names::{Home, Normative};
use crate::rewrite::{Entry, Plan, Rewriter, import_term};

const RANGE: &str = "
    derived_from: list
    description: A lower and an upper bound.
    entry_schema: integer
    validation:
      $and:
        - $equal: [ { $length: [ $value ] }, 2 ]
        - $less_or_equal: [ { $value: [ 0 ] }, { $value: [ 1 ] } ]";

pub struct Support {
    pub text: String,
    /// The name of each type in it.
    pub types: BTreeSet<String>,
    pub warnings: Vec<Diagnostic>,
}

/// `None` if the service needs no such file.
pub fn write(plan: Plan<'_, '_>, needed: BTreeSet<TypeId>) -> Option<Support> {
    let model = plan.facts.model;
    let (builtin, _) = plan.facts.survey.program.normative.filter(|_| !needed.is_empty())?;
    let is_shared = plan.names.normative == Normative::Shared;
    let mut rewriter = Rewriter::new(plan, builtin);
    rewriter.supported = needed;
    if is_shared {
        rewriter.supported.extend(named_anywhere(plan));
    }

    // Each definition may need more.
    let mut definitions: BTreeMap<TypeId, String> = BTreeMap::new();
    while let Some(&id) = rewriter.supported.iter().find(|id| !definitions.contains_key(id)) {
        let text = match model[id].declared {
            Some((_, named)) => {
                rewriter.type_definition(Entry { key: named.key, value: named.body }, Key::Types(model[id].kind));
                let upgraded = rewriter.editor.take_entry(named.key, named.body).text();
                // With its edits taken, the entry is the original again.
                if is_shared { rewriter.editor.take_entry(named.key, named.body).text() } else { upgraded }
            }
            None => data_type(plan, id),
        };
        definitions.insert(id, text);
    }

    let mut text = header(plan, &rewriter.homes);
    for kind in TypeKind::ALL {
        let of_kind = definitions.iter().filter(|(id, _)| model[**id].kind == kind);
        let entries: Vec<String> = of_kind.map(|(_, definition)| format!("  {definition}\n")).collect();
        if !entries.is_empty() {
            text += &format!("\n{}:\n{}", kind.section(), entries.join("\n"));
        }
    }
    let name_of = |id: &TypeId| plan.names.renamed.get(id).map_or(model[*id].name, |it| &it.name).to_owned();
    let warnings = if is_shared { Vec::new() } else { rewriter.warnings };
    Some(Support { text, types: definitions.keys().map(name_of).collect(), warnings })
}

fn header(plan: Plan<'_, '_>, homes: &BTreeSet<Home>) -> String {
    if plan.names.normative == Normative::Shared {
        return format!(
            "{VERSION_KEY}: {}\ndescription: >-\n  The types of Simple Profile that this service shares with imports \
             that are still written in it.\n  Those see these types only while this file is Simple Profile too.\n",
            Dialect::Simple1_3.version_string()
        );
    }
    let mut text = format!(
        "{VERSION_KEY}: {}\ndescription: The types that Simple Profile had built in, and that this service relies on.\n",
        plan.dialect.version_string()
    );
    let folder = plan.places.support.folder();
    let others = homes.iter().filter(|home| **home != Home::Support);
    for (position, import) in others.filter_map(|home| import_term(plan, &folder, *home)).enumerate() {
        let item = import.in_one_line();
        let item = item.strip_prefix("{ ").and_then(|entry| entry.strip_suffix(" }")).unwrap_or(&item);
        text += &format!("{}  - {item}\n", if position == 0 { "\nimports:\n" } else { "" });
    }
    text
}

/// The normative types that any file names, and the roots, which it need not name.
fn named_anywhere(plan: Plan<'_, '_>) -> Vec<TypeId> {
    let program = plan.facts.survey.program;
    let model = plan.facts.model;
    let Some((builtin, version)) = program.normative else { return Vec::new() };
    let files = program.files.iter().filter(|file| !file.location.is_builtin());
    let mentions = files.flat_map(|file| &file.parsed.type_mentions).map(|(kind, name)| (*kind, name.as_str()));
    let roots = TypeKind::ALL.map(|kind| (kind, "Root"));
    let found = |(kind, name): (TypeKind, &str)| model.normative_type(kind, version.find(kind.section(), name)?.name);
    let all = mentions.chain(roots).filter_map(found);
    all.filter(|id| model[*id].declared.is_some_and(|(file, _)| file == builtin)).collect()
}

/// `range`, or a `scalar-unit` type with the units that the compiler has for it.
fn data_type(plan: Plan<'_, '_>, id: TypeId) -> String {
    let own = &plan.facts.model[id];
    let name = plan.names.renamed.get(&id).map_or(own.name, |renamed| &renamed.name);
    let Some(units) = &own.units else { return format!("{name}:{RANGE}") };
    let lines = units.all.iter().map(|(unit, size)| format!("\n      {unit}: {}", size.to_value().to_text()));
    format!("{name}:\n    derived_from: scalar\n    data_type: float\n    units:{}", lines.collect::<String>())
}
