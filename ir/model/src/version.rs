//! Decides `ir_version` and `requires`: takes the parts of a document, and gives the lowest version that says them all.
//!
//! A field, call or event kind that a later version adds must be named here.

use std::collections::BTreeSet;

use crate::{
    Activity, Artifact, Definition, EventKind, Expr, Handler, IR_VERSION, Implementation, Interface, Invariant, Ir,
    Map, Node, OpenRequirement, Ref, Relationship, Schema, Slot, Text, Type, Types, Workflow,
};

/// Something that a reader of 1.x would misread. A document that uses one has version 2.0, and names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// The calls on lists and maps, a reference with no member, and a write to one entry of a map.
    Collections,
    /// Nodes that come and go.
    Exists,
    /// Handlers that no rollout delays.
    Immediate,
    /// Conditions that hold whenever events have settled.
    Invariants,
    /// The calls that read the clock or compute with timestamps.
    Time,
    /// The event kinds `every`, `at` and `when`.
    Timers,
    /// The changes that an attribute may make.
    Transitions,
}

impl Feature {
    /// Every one, in the order of their names.
    pub const ALL: [Self; 7] = [
        Self::Collections,
        Self::Exists,
        Self::Immediate,
        Self::Invariants,
        Self::Time,
        Self::Timers,
        Self::Transitions,
    ];

    /// Its name under `requires`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Collections => "collections",
            Self::Exists => "exists",
            Self::Immediate => "immediate",
            Self::Invariants => "invariants",
            Self::Time => "time",
            Self::Timers => "timers",
            Self::Transitions => "transitions",
        }
    }

    /// The feature of that name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|feature| feature.name() == name)
    }

    /// Whether a document says that it uses this.
    pub fn is_in(self, ir: &Ir) -> bool {
        ir.requires.iter().any(|name| name == self.name())
    }
}

/// What the parts that have been added need of a reader.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    has_fields_of_1_1: bool,
    features: BTreeSet<Feature>,
}

impl Needs {
    /// `state` does not count: it is outside the digest, and the version is inside.
    pub fn of(ir: &Ir) -> Self {
        let mut needs = Self::default();
        needs.declarations(ir);
        for node in &ir.nodes {
            needs.node(node);
        }
        for relationship in &ir.relationships {
            needs.relationship(relationship);
        }
        for open in &ir.open_requirements {
            needs.open_requirement(open);
        }
        for group in &ir.groups {
            needs.members([&group.properties, &group.attributes], &group.interfaces, &Map::new());
        }
        for policy in &ir.policies {
            needs.members([&policy.properties], &Map::new(), &policy.handlers);
        }
        for workflow in ir.workflows.values() {
            needs.workflow(workflow);
        }
        needs.invariants(&ir.invariants);
        needs.exprs(ir.substitution.iter().flat_map(|substitution| &substitution.filter));
        needs.slots(&ir.outputs);
        needs
    }

    /// The lowest version.
    pub fn version(&self) -> &'static str {
        match (self.features.is_empty(), self.has_fields_of_1_1) {
            (false, _) => "2.0",
            (true, true) => "1.1",
            (true, false) => IR_VERSION,
        }
    }

    /// The features, in the order of their names.
    pub fn features(&self) -> impl Iterator<Item = Feature> {
        self.features.iter().copied()
    }

    /// What the document lists under `requires`.
    pub fn requires(&self) -> Vec<Text> {
        self.features().map(|feature| feature.name().into()).collect()
    }

    /// Adds a node that is written later, and so is not in the document.
    pub fn node(&mut self, node: &Node) {
        self.has_fields_of_1_1 |= node.protect || node.moved_from.is_some();
        self.add_if(node.exists.is_some(), Feature::Exists);
        self.exprs(node.exists.iter().chain(&node.filter));
        self.members([&node.properties, &node.attributes], &node.interfaces, &node.handlers);
        for capability in node.capabilities.values() {
            self.slots(&capability.properties);
            self.slots(&capability.attributes);
        }
        self.artifacts(node.artifacts.values());
        self.invariants(&node.invariants);
    }

    /// As [`Self::node`].
    pub fn relationship(&mut self, link: &Relationship) {
        self.members([&link.properties, &link.attributes], &link.interfaces, &link.handlers);
    }

    /// As [`Self::node`].
    pub fn handler(&mut self, handler: &Handler) {
        self.has_fields_of_1_1 |= handler.schedule.is_some()
            || handler.period.is_some()
            || handler.evaluations.is_some()
            || handler.method.is_some()
            || !handler.metadata.is_empty();
        self.add_if(matches!(handler.event.kind, EventKind::Every | EventKind::At | EventKind::When), Feature::Timers);
        self.add_if(handler.immediate, Feature::Immediate);
        self.definitions(&handler.event.payload);
        self.exprs(handler.event.expr.iter().chain(&handler.condition));
        self.activities(&handler.action);
        self.activities(&handler.on_failure);
    }

    fn add_if(&mut self, is_used: bool, feature: Feature) {
        if is_used {
            self.features.insert(feature);
        }
    }

    fn declarations(&mut self, ir: &Ir) {
        let Types { node, relationship, capability, interface, data, artifact, group, policy } = &ir.types;
        let kinds = [node, relationship, capability, interface, data, artifact, group, policy];
        for declared in kinds.into_iter().flat_map(Map::values) {
            self.declared_type(declared);
        }
        self.definitions(&ir.inputs);
        for function in ir.functions.values() {
            self.has_fields_of_1_1 |= !function.metadata.is_empty();
            for signature in &function.signatures {
                self.schemas(signature.arguments.iter().chain(&signature.optional_arguments).chain(&signature.result));
                self.implementation(signature.implementation.as_ref());
            }
        }
    }

    fn declared_type(&mut self, own: &Type) {
        self.definitions(&own.properties);
        self.definitions(&own.attributes);
        for capability in own.capabilities.values() {
            self.has_fields_of_1_1 |= !capability.metadata.is_empty();
            self.definitions(&capability.properties);
            self.definitions(&capability.attributes);
        }
        for event in own.events.values() {
            self.definitions(&event.payload);
        }
        for operation in own.operations.values().chain(own.notifications.values()) {
            self.definitions(&operation.inputs);
            self.definitions(&operation.outputs);
        }
        self.exprs(&own.validation);
        self.schemas(own.key_schema.as_deref().into_iter().chain(own.entry_schema.as_deref()));
    }

    fn definitions(&mut self, definitions: &Map<Definition>) {
        for definition in definitions.values() {
            self.has_fields_of_1_1 |= !definition.fields.is_empty() || definition.status.is_some();
            self.add_if(!definition.transitions.is_empty(), Feature::Transitions);
            self.exprs(&definition.validation);
            self.definitions(&definition.fields);
            self.schemas(definition.key_schema.as_deref().into_iter().chain(definition.entry_schema.as_deref()));
        }
    }

    fn schemas<'s>(&mut self, schemas: impl Iterator<Item = &'s Schema>) {
        let mut pending: Vec<&Schema> = schemas.collect();
        while let Some(schema) = pending.pop() {
            self.exprs(&schema.validation);
            self.definitions(&schema.fields);
            pending.extend(schema.key_schema.as_deref().into_iter().chain(schema.entry_schema.as_deref()));
        }
    }

    fn open_requirement(&mut self, open: &OpenRequirement) {
        self.exprs(open.filter.iter().chain(open.allocation.values()));
        self.members([&open.properties, &open.attributes], &open.interfaces, &open.handlers);
    }

    fn members<const N: usize>(
        &mut self,
        slots: [&Map<Slot>; N],
        interfaces: &Map<Interface>,
        handlers: &Map<Handler>,
    ) {
        for own in slots {
            self.slots(own);
        }
        for interface in interfaces.values() {
            self.slots(&interface.attributes);
            for operation in interface.operations.values().chain(interface.notifications.values()) {
                self.slots(&operation.inputs);
                self.implementation(operation.implementation.as_deref());
            }
        }
        for handler in handlers.values() {
            self.handler(handler);
        }
    }

    fn slots(&mut self, slots: &Map<Slot>) {
        for slot in slots.values() {
            self.exprs(&slot.expr);
            self.schemas(slot.key_schema.as_deref().into_iter().chain(slot.entry_schema.as_deref()));
        }
    }

    fn implementation(&mut self, implementation: Option<&Implementation>) {
        self.artifacts(implementation.into_iter().flat_map(|own| own.primary.iter().chain(&own.dependencies)));
    }

    fn artifacts<'a>(&mut self, artifacts: impl Iterator<Item = &'a Artifact>) {
        for artifact in artifacts {
            self.slots(&artifact.properties);
        }
    }

    fn invariants(&mut self, invariants: &Map<Invariant>) {
        self.add_if(!invariants.is_empty(), Feature::Invariants);
        self.exprs(invariants.values().map(|invariant| &invariant.condition));
    }

    fn workflow(&mut self, workflow: &Workflow) {
        self.definitions(&workflow.inputs);
        self.exprs(&workflow.precondition);
        self.implementation(workflow.implementation.as_deref());
        for step in workflow.steps.values() {
            self.has_fields_of_1_1 |= step.host.is_some() || step.description.is_some() || !step.metadata.is_empty();
            for task in &step.tasks {
                self.exprs(&task.condition);
                self.activities(&task.activities);
            }
        }
    }

    fn activities(&mut self, activities: &[Activity]) {
        for activity in activities {
            match activity {
                Activity::Set(assignments) => {
                    for assignment in assignments {
                        self.add_if(assignment.key.is_some(), Feature::Collections);
                        self.exprs(assignment.key.iter().chain([&assignment.value]));
                    }
                }
                Activity::Emit(emit) => self.exprs(emit.payload.values()),
                Activity::CallOperation(call) => self.exprs(call.inputs.values()),
                Activity::Delegate(call) | Activity::Inline(call) => self.exprs(call.inputs.values()),
                Activity::SetState(_) => {}
            }
        }
    }

    /// Adds expressions that stand outside a document, as those in a plan do.
    pub fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        for expr in exprs {
            expr.walk(&mut |part| match part {
                Expr::Call(call) => self.features.extend(call.call.row().feature),
                Expr::Ref(reference) => self.add_if(gives_id(reference), Feature::Collections),
                _ => {}
            });
        }
    }
}

/// Whether a reference that is read names no member, and so gives the id of the node that it leads to.
pub fn gives_id(reference: &Ref) -> bool {
    let Ref { property, attribute, artifact, allocation, requirement, .. } = reference;
    requirement.is_some() && [property, attribute, artifact, allocation].iter().all(|member| member.is_none())
}
