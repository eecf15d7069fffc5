//! Emits all of the IR but its nodes and relationships, which are written one by one.

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_ir::internal::display::sha256_digest;
use scarpia_ir::{self as ir, Ir, Text, Value, build};
use sha2::{Digest, Sha256};

use super::entities::EntityWriter;
use super::generated::generated_workflow;
use crate::load::{ENTRY, Program};
use crate::plain::{description, metadata, untyped_value};
use crate::resolve::{Definitions, EntityId, Order, Resolved};

pub(super) fn head(
    resolved: &Resolved<'_>,
    definitions: Definitions,
    writer: EntityWriter<'_>,
    order: &Order,
    open_requirements: &[EntityId],
) -> Ir {
    let graph = resolved.graph();
    let program = resolved.request.program;
    // What the service template says wins over what its file says.
    let bodies = program.files[ENTRY].root().into_iter().chain(resolved.request.service);

    let mut groups: Vec<ir::Group> = graph.groups.values().map(|group| writer.emit_group(*group)).collect();
    groups.sort_by(|a, b| a.name.cmp(&b.name));

    let mut workflows = resolved.actions.workflows.clone();
    for name in &resolved.actions.generated_workflows {
        workflows.insert(name.clone(), generated_workflow(graph, name, order));
    }

    let mut outputs = resolved.outputs.clone();
    writer.secrets.mark_outputs(&mut outputs);

    build!(Ir {
        manifest: manifest(program),
        description: bodies.clone().filter_map(description).next_back(),
        metadata: bodies.flat_map(document_metadata).collect(),
        types: definitions.types,
        functions: definitions.functions,
        repositories: resolved.names().repositories.clone(),
        inputs: definitions.inputs,
        open_requirements: open_requirements.iter().map(|link| writer.emit_open_requirement(*link)).collect(),
        groups,
        policies: graph.policies.values().map(|policy| writer.emit_policy(*policy)).collect(),
        workflows,
        invariants: resolved.actions.invariants.clone(),
        substitution: resolved.substitution.clone(),
        outputs,
    })
}

fn manifest(program: &Program) -> ir::Manifest {
    let files = program.files.iter().enumerate().filter(|(_, file)| !file.location.is_builtin());
    let sources = files.map(|(id, file)| {
        let digest = source_digest(file.parsed.document.source().text());
        build!(ir::SourceDigest { path: program.path_of(id).into(), digest })
    });
    build!(ir::Manifest { compiler: concat!("scarpia ", env!("CARGO_PKG_VERSION")).into(), sources: sources.collect() })
}

/// A file has the same digest however its lines end.
fn source_digest(text: &str) -> Text {
    if text.contains('\r') {
        return sha256_digest(&Sha256::digest(text.replace("\r\n", "\n").replace('\r', "\n")));
    }
    sha256_digest(&Sha256::digest(text))
}

/// The metadata of a file or of its service template, with what Simple Profile states in keynames of their own.
fn document_metadata(body: Node<'_>) -> Vec<(Text, Value)> {
    let facts = body.entries().filter(|(key, value)| key.key() == Some(Key::FileFact) && !value.is_null());
    // The text of `template_version: 1.10` is not that of its number.
    let as_written = |value: Node<'_>| value.as_name().map_or_else(|| untyped_value(value), Value::from);
    let mut all: Vec<(Text, Value)> = facts.map(|(key, value)| (key.text().into(), as_written(value))).collect();
    all.extend(metadata(body).iter().map(|(name, value)| (name.clone(), value.clone())));
    all
}
