//! Generates the reference pages of the manual, and fails when the committed ones are stale.

use std::fs;
use std::path::Path;

use scarpia_compiler::internal::GraphFunction;
use scarpia_compiler::internal::editor::builtin_signatures;
use scarpia_grammar::keynames::{Entity, Keyname, Legacy, Shape};
use scarpia_grammar::yaml::SIMPLE_PROFILE_FUNCTIONS;
use scarpia_grammar::{Code, Dialect, Level};
use scarpia_ir::Builtin;
use scarpia_testsuite::case::updates_expectations;

fn assert_fresh(name: &str, source: &str, page: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name);
    let command = "UPDATE_EXPECT=1 cargo test -p scarpia-testsuite manual";
    let page = format!("<!-- Generated from {source} by `{command}`. -->\n\n{page}");
    if updates_expectations() {
        fs::write(&path, &page).unwrap();
    }
    assert!(fs::read_to_string(&path).is_ok_and(|found| found == page), "docs/{name} is stale: run `{command}`");
}

#[test]
fn diagnostics() {
    let mut page = String::from(
        "# Diagnostics

Every finding has a code, which never changes its meaning. `scarpia explain CODE` prints its section of this page.

| Level | Meaning |
|---|---|
| error | There is no IR, and the exit status is 1. |
| tolerated | A departure from the standard that real files make: a warning, and an error under `--strict`. Some are always errors in TOSCA 2.0. |
| warning | Legal, but probably not meant. `--strict` leaves it a warning. |
| note | A warning about something that the service does not use. `--deny warnings` leaves it a warning. |

`--allow CODE` drops a warning, and `--deny CODE` or `--deny warnings` makes it an error. An error cannot be allowed.

| Code | Level | Meaning |
|---|---|---|
",
    );
    let level = |code: Code| match code.level() {
        Level::Error => "error",
        Level::Tolerated => "tolerated",
        Level::Warning => "warning",
        Level::Note => "note",
    };
    let mut codes = Code::ALL.to_vec();
    codes.sort_by_key(|code| code.name());
    for &code in &codes {
        page += &format!("| [`{code}`](#{code}) | {} | {} |\n", level(code), code.summary());
    }
    for code in codes {
        page +=
            &format!("\n## {code}\n\n{} Level: {}.\n\n{}\n", code.summary(), level(code), code.explanation().trim());
    }
    assert_fresh("diagnostics.md", "grammar/src/diagnostic", &page);
}

#[test]
fn keynames() {
    let mut page = String::from(
        "# Keynames

These are the keys that each kind of definition may have, by version of TOSCA. `scarpia_1_0` has all that 2.0 has,
`scarpia_1_1` all that `scarpia_1_0` has, and the NFV profile all that 1.0 has.

A *required* keyname must be written in every definition. One that a definition can inherit is not marked so. A
definition's *short form* is the value of that keyname alone, in place of the map.

What a keyname says is in the IR, decides whether the service is valid, or gets a warning that it has no effect. The one
exception is a *comment*: prose for the readers of the file, for which the IR has no place. The IR also leaves out the
definitions that the service does not use, and the prose at the top of an imported file.
",
    );
    for &entity in Entity::ALL {
        page += &format!("\n## {}\n\n| Keyname | Versions | Holds | Meaning |\n|---|---|---|---|\n", title(entity));
        for row in entity.table() {
            let marks = [(row.is_required, "required"), (row.is_shorthand, "short form"), (row.is_comment, "comment")];
            let name = (!row.name.is_empty()).then(|| format!("`{}`", row.name));
            let marks = marks.into_iter().filter(|(holds, _)| *holds).map(|(_, mark)| format!("*{mark}*"));
            let name = name.into_iter().chain(marks).collect::<Vec<_>>().join(", ");
            page +=
                &format!("| {name} | {} | {} | {} |\n", versions(row), holds(row.shape), row.doc.replace('|', "\\|"));
        }
    }
    assert_fresh("keynames.md", "grammar/src/keynames", &page);
}

#[test]
fn functions() {
    let mut page = String::from(
        "# Functions

These functions are built in. TOSCA 2.0 calls one as `{ $length: [ … ] }`, Simple Profile as `{ concat: [ … ] }`, and an
[expression](language.md#expressions) as `length(…)`. In `scarpia_1_1` a declared function wins over a built-in one that
the standard lacks.

`T` is one type, the same wherever it stands in a signature, and `…` repeats the argument before it. An integer may stand
for a float. A function of an [unset value](language.md#unset-values) is unset, unless its description says otherwise.

## Computing

| Function | Signature | Versions | Gives |
|---|---|---|---|
",
    );
    let mut builtins: Vec<Builtin> =
        Builtin::ALL.iter().filter_map(|it| Builtin::from_name_in_template(it.name())).collect();
    builtins.sort_by_key(|builtin| builtin.name());
    for builtin in builtins {
        let row = builtin.row();
        let signatures: Vec<String> = builtin_signatures(builtin).iter().map(ToString::to_string).collect();
        let versions = if row.feature.is_some() { "since `scarpia_1_1`" } else { function_versions(builtin.name()) };
        page += &format!("| `{}` | {} | {versions} | {} |\n", builtin.name(), signatures.join("; "), row.description);
    }
    page += "\n## Reading the service\n\nIn an expression, a [path](language.md#paths) does most of this.\n\n";
    page += "| Function | Arguments | Versions | Gives |\n|---|---|---|---|\n";
    for function in GraphFunction::ALL {
        let name = function.name();
        let versions = if function.is_only_in_simple_profile() { "1.0 to 1.3" } else { function_versions(name) };
        page += &format!("| `{name}` | {} | {versions} | {} |\n", function.arguments(), function.description());
    }
    assert_fresh("functions.md", "the tables of built-in functions", &page);
}

fn function_versions(name: &str) -> &'static str {
    if SIMPLE_PROFILE_FUNCTIONS.contains(&name) { "all" } else { "since 2.0" }
}

/// The noun with no article, as a heading.
fn title(entity: Entity) -> String {
    let (_, noun) = entity.noun().split_once(' ').unwrap();
    noun[..1].to_uppercase() + &noun[1..]
}

fn versions(row: &Keyname) -> String {
    let dialects = Dialect::ALL.into_iter().filter(|dialect| row.dialects.contains(*dialect));
    let name = |dialect: Dialect| dialect.title().trim_start_matches("TOSCA ");
    match (dialects.clone().min().unwrap(), dialects.max().unwrap()) {
        (Dialect::Simple1_0, Dialect::Scarpia1_1) => "all".into(),
        (first, Dialect::Scarpia1_1) => format!("since {}", name(first)),
        (first, last) if name(first) == name(last) => name(first).into(),
        (first, last) => format!("{} to {}", name(first), name(last)),
    }
}

fn holds(shape: Shape) -> String {
    match shape {
        Shape::Text => "text".into(),
        Shape::Name(_) => "name".into(),
        Shape::Boolean => "boolean".into(),
        Shape::Integer => "integer".into(),
        Shape::Choice(words) => format!("`{}`", words.join("`, `")),
        Shape::Value => "value or function call".into(),
        Shape::Data => "YAML".into(),
        Shape::Metadata => "map".into(),
        Shape::Range => "`[ LOW, HIGH ]`".into(),
        Shape::Target => "node template, node type or `[ TEMPLATE, INDEX ]`".into(),
        Shape::Path => "path".into(),
        Shape::List(entry) => format!("list: {}", holds(*entry)),
        Shape::OneOrList(entry) => format!("one, or a list: {}", holds(*entry)),
        Shape::Map(entry) => format!("map by name: {}", holds(*entry)),
        Shape::NamedList(entry) => format!("list of `- NAME:` entries: {}", holds(*entry)),
        Shape::Entity(entity) => {
            let anchor = title(entity).to_lowercase().replace(' ', "-").replace(['`', '\''], "");
            format!("[{}](#{anchor})", entity.noun().split_once(' ').unwrap().1)
        }
        Shape::Legacy(Legacy::Constraints) => "list of constraints".into(),
        Shape::Legacy(Legacy::NodeFilter) => "node filter".into(),
        Shape::Legacy(Legacy::Conditions) => "condition clauses".into(),
    }
}
