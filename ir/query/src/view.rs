//! What queries, the HTTP API and the page show of a graph, with present values in place of expressions.
//!
//! Invariant: nothing of the IR is passed on whole, and every value comes through the [`Reader`], so no secret leaves.

use std::collections::BTreeMap;

use scarpia_ir::internal::Found;
use scarpia_ir::internal::display::Printer;
use scarpia_ir::{self as ir, Entity, EvalError, Map, Mutability, OpenReason, Part, Text, Value};
use schemars::JsonSchema;
use serde::Serialize;

use crate::query::Row;
use crate::{Graph, Observed, Reader};

/// Declares structs whose fields after `..` are left out when they are empty.
macro_rules! views {
    ($($(#[$meta:meta])* $name:ident {
        $($(#[$always_meta:meta])* $always:ident: $always_type:ty,)*
        ..
        $($(#[$field_meta:meta])* $field:ident: $type:ty,)*
    })*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
        $(#[$meta])*
        pub struct $name {
            $($(#[$always_meta])* pub $always: $always_type,)*
            $($(#[$field_meta])* #[serde(default, skip_serializing_if = "is_empty")] pub $field: $type,)*
        }
    )*};
}

fn is_empty<T: Default + PartialEq>(field: &T) -> bool {
    *field == T::default()
}

views! {
    /// A property, attribute or output. With none of `value`, `sensitive`, `unknown` and `error`, it is unset.
    Slot {
        #[serde(rename = "type")]
        type_id: Text,
        ..
        mutability: Option<Mutability>,
        /// The present value: what was observed, or else what the template says.
        value: Option<Value>,
        /// The value derives from a secret, and is never shown.
        sensitive: bool,
        /// The value needs something that only run time has, such as an open input.
        unknown: bool,
        /// Why the value cannot be computed.
        error: Option<String>,
        /// For people: what the value is computed from.
        expression: Option<String>,
    }

    /// A capability or an interface.
    Facet {
        ..
        #[serde(rename = "type")]
        type_id: Option<Text>,
        properties: Map<Slot>,
        attributes: Map<Slot>,
        /// Of an interface: the names of its operations.
        operations: Vec<Text>,
    }

    /// A file that belongs to a node.
    Artifact {
        file: Text,
        ..
        digest: Option<Text>,
        version: Option<Text>,
    }

    /// What an entity does on an event, as text for people. The IR has the exact form.
    Handler {
        event: String,
        action: Vec<String>,
        concurrency: ir::Concurrency,
        ..
        condition: Option<String>,
        on_failure: Vec<String>,
        /// It runs at once, whatever the rollout of its node.
        immediate: bool,
        /// Of a timer that the snapshot has: when it fires next.
        due: Option<Text>,
    }

    /// A condition that is not false whenever events have settled.
    Invariant {
        /// As text for people.
        condition: String,
        ..
        /// Its present value, unless that is unset or not known.
        holds: Option<bool>,
    }

    /// What nodes and relationships both have.
    Contents {
        ..
        /// The snapshot says that it does not exist.
        missing: bool,
        properties: Map<Slot>,
        attributes: Map<Slot>,
        interfaces: Map<Facet>,
        handlers: Map<Handler>,
    }

    /// One instance of a node template.
    Node {
        id: Text,
        template: Text,
        index: u64,
        #[serde(rename = "type")]
        type_id: Text,
        /// The nodes that must exist first.
        depends_on: Vec<Text>,
        #[serde(flatten)]
        contents: Contents,
        ..
        /// The substituted node that this one is a part of.
        parent: Option<Text>,
        description: Option<Text>,
        metadata: Map<Value>,
        capabilities: Map<Facet>,
        artifacts: Map<Artifact>,
        invariants: Map<Invariant>,
        /// A plan that deletes or replaces it is refused.
        protect: bool,
    }

    /// A node's id, and the value of each selected expression under the expression's text.
    #[schemars(extend("not" = { "required": ["template"] }))]
    Selection {
        id: Text,
        #[serde(flatten)]
        values: BTreeMap<String, Value>,
        ..
    }

    /// A relationship, or a requirement that only run time can fulfil.
    Relationship {
        id: Text,
        source: Text,
        requirement: Text,
        #[serde(flatten)]
        contents: Contents,
        ..
        /// An open requirement has none until a snapshot names one.
        target: Option<Text>,
        capability: Option<Text>,
        #[serde(rename = "type")]
        type_id: Option<Text>,
        /// Whether the source runs on the target.
        hosting: bool,
        /// Of an open requirement: why it is open.
        open: Option<OpenReason>,
        /// Of an open requirement: the nodes that may fulfil it.
        candidates: Vec<Text>,
    }

    /// An output of the service.
    Output {
        name: Text,
        #[serde(flatten)]
        slot: Slot,
        ..
        description: Option<Text>,
    }

    /// A property or attribute, as a type declares it.
    Definition {
        #[serde(rename = "type")]
        type_id: Text,
        ..
        mutability: Option<Mutability>,
        required: bool,
        sensitive: bool,
        description: Option<Text>,
    }

    /// A type, with all that it inherits.
    Type {
        id: Text,
        /// `node`, `relationship`, `capability`, `interface`, `data`, `artifact`, `group` or `policy`.
        kind: Text,
        /// The parent first.
        ancestors: Vec<Text>,
        ..
        profile: Option<Text>,
        version: Option<Text>,
        description: Option<Text>,
        properties: Map<Definition>,
        attributes: Map<Definition>,
        /// The type of each capability.
        capabilities: Map<Text>,
        /// The type of each interface.
        interfaces: Map<Text>,
        requirements: Map<ir::RequirementDefinition>,
        /// The payload of each event.
        events: Map<Map<Definition>>,
    }
}

/// A node in the answer to a query: whole, unless the query selects values.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Match {
    Whole(Box<Node>),
    Selected(Selection),
}

fn map<A, B>(entries: &Map<A>, mut convert: impl FnMut(&Text, &A) -> B) -> Map<B> {
    entries.iter().map(|(name, entry)| (name.clone(), convert(name, entry))).collect()
}

/// A printer that hides all that touches a secret.
fn printer<'r>(reader: &'r Reader, this: &'r str) -> Printer<'r> {
    Printer { this, secrets: Some(reader), ..Printer::default() }
}

pub(crate) fn slot<'g>(reader: &mut Reader<'g>, this: &str, found: Observed<'g>) -> Slot {
    let blank = Slot { type_id: found.slot.type_id.clone(), mutability: found.slot.mutability, ..Slot::default() };
    let expr = found.slot.expr.as_ref();
    if reader.index().secrets().is_sensitive(found.slot) || expr.is_some_and(|expr| reader.reads_secret(expr)) {
        return Slot { sensitive: true, ..blank };
    }
    let slot = Slot { expression: expr.map(|expr| printer(reader, this).expr(expr)), ..blank };
    match reader.value(found) {
        Ok(value) => Slot { value: Some(value).filter(|value| !value.is_null()), ..slot },
        Err(EvalError::Unknown) => Slot { unknown: true, ..slot },
        Err(fault) => Slot { error: Some(fault.to_string()), ..slot },
    }
}

pub(crate) fn facet<'g>(reader: &mut Reader<'g>, entity: Entity<'g>, part: Part, type_id: Option<&Text>) -> Facet {
    let Some(slots) = entity.slots(part) else { return Facet::default() };
    let mut shown = |found: Option<Found<'g>>| match found {
        Some(found) => {
            let observed = reader.observe(entity, part, found);
            slot(reader, entity.id(), observed)
        }
        None => Slot::default(),
    };
    let properties = map(slots.properties, |name, _| shown(slots.property(name)));
    let attributes = map(slots.attributes, |name, _| shown(slots.attribute(name)));
    Facet { type_id: type_id.cloned(), properties, attributes, operations: Vec::new() }
}

fn contents<'g>(reader: &mut Reader<'g>, entity: Entity<'g>) -> Contents {
    let Facet { properties, attributes, .. } = facet(reader, entity, Part::Whole, None);
    let interfaces = map(entity.interfaces(), |name, interface| Facet {
        operations: interface.operations.keys().cloned().collect(),
        ..facet(reader, entity, Part::Interface(name), interface.type_id.as_ref())
    });
    let handlers = handlers(reader, entity);
    Contents { missing: reader.is_absent(entity), properties, attributes, interfaces, handlers }
}

pub(crate) fn handlers(reader: &Reader, entity: Entity) -> Map<Handler> {
    let printer = printer(reader, entity.id());
    let lines =
        |activities: &[ir::Activity]| activities.iter().flat_map(|activity| printer.activity(activity)).collect();
    map(entity.handlers(), |name, handler| Handler {
        event: printer.event(&handler.event),
        action: lines(&handler.action),
        concurrency: handler.concurrency,
        condition: handler.condition.as_ref().map(|condition| printer.expr(condition)),
        on_failure: lines(&handler.on_failure),
        immediate: handler.immediate,
        due: reader.timer(entity, name).and_then(|timer| timer.due.clone()),
    })
}

/// Those of some nodes that exist.
pub fn shown<'t>(reader: &Reader, nodes: impl IntoIterator<Item = &'t Text>) -> Vec<Text> {
    nodes.into_iter().filter(|id| reader.shows(id)).cloned().collect()
}

/// Those of the node `this`, or of the service if it is empty.
pub fn invariants(reader: &mut Reader, this: &str, declared: &Map<ir::Invariant>) -> Map<Invariant> {
    map(declared, |_, invariant| {
        let condition = printer(reader, this).expr(&invariant.condition);
        let value = ir::evaluate(&invariant.condition, reader).ok();
        Invariant { condition, holds: value.and_then(|value| value.as_bool()) }
    })
}

/// The node at that position in the document.
pub fn node(reader: &mut Reader, at: usize) -> Node {
    let node = &reader.index().ir().nodes[at];
    let entity = Entity::Node(node);
    Node {
        id: node.id.clone(),
        template: node.template.clone(),
        index: node.index,
        type_id: node.type_id.clone(),
        depends_on: shown(reader, &node.depends_on),
        invariants: invariants(reader, &node.id, &node.invariants),
        protect: node.protect,
        contents: contents(reader, entity),
        parent: node.parent.clone(),
        description: node.description.clone(),
        metadata: node.metadata.clone(),
        capabilities: map(&node.capabilities, |name, capability| {
            facet(reader, entity, Part::Capability(name), Some(&capability.type_id))
        }),
        artifacts: map(&node.artifacts, |_, it| Artifact {
            file: it.file.clone(),
            digest: it.digest.clone(),
            version: it.version.clone(),
        }),
    }
}

/// `select` is the query's list of expressions.
pub fn matched(reader: &mut Reader, row: &Row, select: &[String]) -> Match {
    if select.is_empty() {
        return Match::Whole(Box::new(node(reader, row.node)));
    }
    let values = select.iter().cloned().zip(row.selected.iter().map(|it| it.value.clone())).collect();
    Match::Selected(Selection { id: reader.index().ir().nodes[row.node].id.clone(), values })
}

/// `None` if the entity is neither a relationship nor an open requirement, or if a count leaves out its source.
pub fn relationship<'g>(reader: &mut Reader<'g>, entity: Entity<'g>) -> Option<Relationship> {
    let link = entity.as_link().filter(|link| reader.shows(link.source))?;
    let open = entity.as_open();
    let target = reader.target_of(entity);
    Some(Relationship {
        id: entity.id().clone(),
        source: link.source.clone(),
        requirement: link.requirement.clone(),
        contents: contents(reader, entity),
        target: target.map(|target| target.id.into()),
        capability: target.and_then(|target| target.capability).map(Text::from),
        type_id: entity.type_id().cloned(),
        hosting: link.hosting,
        open: open.map(|open| open.reason),
        candidates: shown(reader, open.iter().flat_map(|open| &open.candidates).map(|candidate| &candidate.node)),
    })
}

pub fn output<'g>(reader: &mut Reader<'g>, name: &Text, declared: &'g ir::Slot) -> Output {
    let slot = slot(reader, "", Observed { slot: declared, value: None });
    Output { name: name.clone(), slot, description: declared.description.clone() }
}

pub fn type_of(graph: &Graph, kind: &str, id: &Text, declared: &ir::Type) -> Type {
    let definitions = |definitions: &Map<ir::Definition>| {
        map(definitions, |_, it| Definition {
            type_id: it.type_id.clone(),
            mutability: it.mutability,
            required: it.required,
            sensitive: graph.secrets().is_secret(it),
            description: it.description.clone(),
        })
    };
    Type {
        id: id.clone(),
        kind: kind.into(),
        ancestors: declared.ancestors.clone(),
        profile: declared.profile.clone(),
        version: declared.version.clone(),
        description: declared.description.clone(),
        properties: definitions(&declared.properties),
        attributes: definitions(&declared.attributes),
        capabilities: map(&declared.capabilities, |_, capability| capability.type_id.clone()),
        interfaces: declared.interfaces.clone(),
        requirements: declared.requirements.clone(),
        events: map(&declared.events, |_, event| definitions(&event.payload)),
    }
}
