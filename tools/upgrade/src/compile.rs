//! Compiles one side for the comparison: takes an entry file, and gives its IR with the types of every file in it.

use std::collections::BTreeSet;

use scarpia_compiler::internal::Session;
use scarpia_compiler::internal::survey::{ENTRY, FileId};
use scarpia_compiler::{Code, Diagnostic, Location, Options, Sources};
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use serde_json::Value;

pub struct Compiled {
    pub ir: Value,
    /// The path of each artifact in it.
    pub artifacts: BTreeSet<String>,
    /// Whether a count needs an input that has no value. One instance then stands for all.
    pub has_open_count: bool,
    /// The inputs that were left open.
    pub deferred: Vec<String>,
}

/// The caller's input values are for the entry, and not for the other templates of its package.
pub fn options_for(file: FileId, options: &Options, root: &Location) -> Options {
    let mut options = options.clone();
    if file != ENTRY {
        options.inputs.clear();
        options.input_files.clear();
        options.defer.clear();
        options.substitutes.clear();
        options.package_root = Some(root.clone());
    }
    options
}

/// An error is all the diagnostics, with at least one error among them.
pub fn compile(
    session: &Session,
    entry: &Location,
    sources: &dyn Sources,
    options: &Options,
) -> Result<Compiled, Vec<Diagnostic>> {
    let mut options = options.clone();
    options.lists_all_types = true;
    let ir = session.compile(entry, sources, &options, |found, graph| graph.map(|graph| graph.ir()).ok_or(found))?;
    let ir = serde_json::to_value(ir).expect("an IR is JSON");
    let mut artifacts = BTreeSet::new();
    for section in ["nodes", "relationships", "open_requirements", "groups", "workflows", "functions"] {
        find_artifacts(&ir[section], &mut artifacts);
    }
    Ok(Compiled { ir, artifacts, has_open_count: options.leaves_counts_open, deferred: options.defer })
}

/// Like `compile`, but a count that only an input can settle is left open.
pub fn compile_original(
    session: &Session,
    entry: &Location,
    sources: &dyn Sources,
    options: &Options,
) -> Result<Compiled, Vec<Diagnostic>> {
    match compile(session, entry, sources, options) {
        Err(found) if found.iter().any(|found| found.code == Code::OpenCount) => {
            let mut options = options.clone();
            options.leaves_counts_open = true;
            compile(session, entry, sources, &options)
        }
        outcome => outcome,
    }
}

/// The options that leave each input of a file open. `None` if no input can decide which nodes and links there are.
pub fn with_open_inputs(root: Node<'_>, options: &Options) -> Option<Options> {
    let service = root.field(Key::Service)?;
    let has_filter = |body: Node<'_>| body.field(Key::Filter).is_some();
    let may_vary = service.section(Key::NodeTemplates).any(|(_, template)| {
        template.field(Key::Count).is_some() || template.section(Key::Requirements).any(|(_, body)| has_filter(body))
    });
    let mut options = options.clone();
    options.defer = service.section(Key::Inputs).map(|(name, _)| name.text().to_owned()).collect();
    (may_vary && !options.defer.is_empty()).then_some(options)
}

fn find_artifacts(part: &Value, found: &mut BTreeSet<String>) {
    match part {
        Value::Array(items) => items.iter().for_each(|item| find_artifacts(item, found)),
        Value::Object(fields) => {
            for (field, inner) in fields {
                match (field.as_str(), inner) {
                    ("file", Value::String(path)) => _ = found.insert(path.clone()),
                    // An author's data may have a `file` too.
                    ("value" | "literal" | "metadata", _) => {}
                    _ => find_artifacts(inner, found),
                }
            }
        }
        _ => {}
    }
}
