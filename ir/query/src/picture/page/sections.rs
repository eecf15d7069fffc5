//! Takes a node, a group, a policy or the service, and gives the sections of its panel. No section is empty.
//!
//! Invariant: every value of a slot comes through [`view`], so no secret leaves.

use scarpia_ir::internal::{Declared, duration};
use scarpia_ir::{self as ir, Entity, Map, Node, Part, Replace, Text, Types, Value};
use serde_json::{Value as Json, json};

use super::handlers::{self, Triggers};
use super::rows::{self, Row, State};
use crate::{Observed, Reader, view};

fn titled(title: &str, rows: Vec<Row>) -> Option<Json> {
    (!rows.is_empty()).then(|| json!({ "title": title, "rows": rows }))
}

/// For a capability or an interface, whose name leads to its values in a search.
fn named(kind: &str, name: &str, rows: Vec<Row>) -> Option<Json> {
    let mut section = titled(&format!("{kind} {name}"), rows)?;
    section["name"] = name.into();
    Some(section)
}

/// The rows of one part of an entity.
struct Members {
    properties: Vec<Row>,
    attributes: Vec<Row>,
}

impl Members {
    fn of<'g>(reader: &mut Reader<'g>, entity: Entity<'g>, part: Part) -> Self {
        let types = &reader.index().ir().types;
        let present = view::facet(reader, entity, part, None);
        let mut members = Self { properties: Vec::new(), attributes: Vec::new() };
        let Some(slots) = entity.slots(part) else { return members };
        let (properties, attributes) = entity.definitions(part, types).unzip();
        for ((name, slot), present) in slots.properties.iter().zip(present.properties.values()) {
            let declared = Declared::of(slot, &types.data).refined_by(properties.and_then(|all| all.get(name)));
            members.properties.push(rows::of_slot(types, declared, name, present));
        }
        for ((name, slot), present) in slots.attributes.iter().zip(present.attributes.values()) {
            let declared =
                Declared::of_attribute(slot, &types.data).refined_by(attributes.and_then(|all| all.get(name)));
            members.attributes.push(rows::of_slot(types, declared, name, present));
        }
        members
    }

    fn joined(mut self) -> Vec<Row> {
        self.properties.append(&mut self.attributes);
        self.properties
    }
}

/// Slots that no snapshot observes: an operation's inputs, or the outputs of the service, for which `this` is empty.
fn computed<'g>(reader: &mut Reader<'g>, this: &str, slots: &'g Map<ir::Slot>) -> Vec<Row> {
    let types = &reader.index().ir().types;
    let mut all = Vec::new();
    for (name, slot) in slots.iter() {
        let present = view::slot(reader, this, Observed { slot, value: None });
        all.push(rows::of_slot(types, Declared::of(slot, &types.data), name, &present));
    }
    all
}

/// The query of a URL may hold a token.
fn file_of(artifact: &ir::Artifact) -> String {
    match artifact.file.split_once('?') {
        Some((address, _)) if address.contains("://") => format!("{address}?***"),
        _ => artifact.file.to_string(),
    }
}

/// An operation with an implementation or inputs has a row. The others of an interface share one.
fn operations<'g>(reader: &mut Reader<'g>, entity: Entity<'g>) -> Vec<Row> {
    let mut all = Vec::new();
    for (interface, declared) in entity.interfaces().iter() {
        let mut bare = Vec::new();
        for (name, operation) in declared.operations.iter() {
            let implementation = operation.implementation.as_deref();
            let full_name = format!("{interface}.{name}");
            let row = match implementation.and_then(|it| it.primary.as_ref()) {
                Some(artifact) => Row::new(&full_name, State::Set, file_of(artifact)),
                None if !operation.inputs.is_empty() => Row::new(&full_name, State::Unset, "no implementation"),
                None => {
                    bare.push(name.as_str());
                    continue;
                }
            };
            let note = implementation.and_then(|it| it.timeout).map(|seconds| format!("timeout: {seconds} s"));
            all.push(Row { note, parts: computed(reader, entity.id(), &operation.inputs), ..row });
        }
        if !bare.is_empty() {
            let note = Some("no implementation".into());
            all.push(Row { note, ..Row::new(interface, State::Set, bare.join(", ")) });
        }
    }
    all
}

fn rollout(types: &Types, node: &Node) -> Vec<Row> {
    let mut all = Vec::new();
    if let Some(rollout) = &node.rollout {
        let pause = duration(i64::try_from(rollout.pause_ms).unwrap_or(i64::MAX));
        all.push(Row::new("batch", State::Set, rollout.batch.to_string()));
        all.extend((rollout.pause_ms > 0).then(|| rows::of_value(types, "pause", &pause)));
        all.push(Row::new("max_failures", State::Set, rollout.max_failures.to_string()));
    }
    if let Some(replace) = node.replace {
        let order = if replace == Replace::DeleteFirst { "delete-first" } else { "create-first" };
        all.push(Row::new("replace", State::Set, order));
    }
    all
}

fn protection() -> Row {
    let note = Some("A plan that deletes or replaces this node is refused.".into());
    Row { note, ..Row::new("protect", State::Set, "true") }
}

fn artifacts(entity: Entity) -> Vec<Row> {
    let row = |(name, it): (&Text, &ir::Artifact)| {
        let text = it.version.as_ref().map_or(file_of(it), |version| format!("{} ({version})", file_of(it)));
        Row { note: it.digest.as_ref().map(Text::to_string), ..Row::new(name, State::Set, text) }
    };
    entity.artifacts().iter().map(row).collect()
}

fn invariants(reader: &mut Reader, this: &str, declared: &Map<ir::Invariant>) -> Option<Json> {
    let row = |(name, invariant): (&Text, &view::Invariant)| {
        let (state, text) = match invariant.holds {
            Some(true) => (State::Set, "holds"),
            Some(false) => (State::Error, "is broken"),
            None => (State::Unknown, "is not known to hold"),
        };
        Row { note: Some(invariant.condition.clone()), ..Row::new(name, state, text) }
    };
    titled("Invariants", view::invariants(reader, this, declared).iter().map(row).collect())
}

fn metadata(types: &Types, entity: Entity) -> Vec<Row> {
    let entries: &Map<Value> = match entity {
        Entity::Node(node) => &node.metadata,
        Entity::Group(group) => &group.metadata,
        Entity::Policy(policy) => &policy.metadata,
        _ => return Vec::new(),
    };
    entries.iter().map(|(name, value)| rows::of_value(types, name, value)).collect()
}

/// What the links from a node have of their own.
fn relationships(reader: &mut Reader, node: usize) -> Vec<Option<Json>> {
    let graph = reader.index();
    let mut sections = Vec::new();
    for entity in graph.outgoing(node).iter().filter_map(|link| graph.entity(*link)) {
        let Some(link) = entity.as_link() else { continue };
        let name = format!("{} → {}", link.requirement, reader.target_id(entity).map_or("open", |id| id.as_str()));
        let members = Members::of(reader, entity, Part::Whole).joined();
        if members.iter().any(|row| !matches!(row.state, State::Unset) || row.note.is_some()) {
            sections.push(titled(&format!("Relationship {name}"), members));
        }
        if entity.interfaces().values().flat_map(|it| it.operations.values()).any(|it| it.implementation.is_some()) {
            sections.push(titled(&format!("Operations of {name}"), operations(reader, entity)));
        }
        sections.extend(handlers::sections(reader, entity, &format!(" of {name}")));
    }
    sections
}

/// `number` is the entity's in the graph.
pub fn of_entity<'g>(reader: &mut Reader<'g>, triggers: &Triggers<'g>, number: usize, entity: Entity<'g>) -> Vec<Json> {
    let types = &reader.index().ir().types;
    let node = entity.as_node();
    let Members { properties, attributes } = Members::of(reader, entity, Part::Whole);
    let mut sections = vec![
        titled("Protection", node.filter(|node| node.protect).map(|_| protection()).into_iter().collect()),
        titled("Properties", properties),
        titled("Attributes", attributes),
    ];
    for name in entity.interfaces().keys() {
        let members = Members::of(reader, entity, Part::Interface(name));
        sections.push(named("Interface", name, members.joined()));
    }
    for name in entity.capabilities().keys() {
        let members = Members::of(reader, entity, Part::Capability(name));
        sections.push(named("Capability", name, members.joined()));
    }
    sections.push(titled("Artifacts", artifacts(entity)));
    sections.push(titled("Operations", operations(reader, entity)));
    if let Some(node) = node {
        sections.push(titled("Rollout", rollout(types, node)));
        sections.push(invariants(reader, &node.id, &node.invariants));
    }
    sections.extend(handlers::sections(reader, entity, ""));
    sections.push(triggers.section(reader, entity));
    if node.is_some() {
        sections.extend(relationships(reader, number));
    }
    sections.push(titled("Metadata", metadata(types, entity)));
    sections.into_iter().flatten().collect()
}

pub fn of_service(reader: &mut Reader) -> Vec<Json> {
    let ir = reader.index().ir();
    let outputs = titled("Outputs", computed(reader, "", &ir.outputs));
    [invariants(reader, "", &ir.invariants), outputs].into_iter().flatten().collect()
}
