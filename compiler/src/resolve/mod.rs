//! Builds the representation graph: takes the flattened types and the service template, and returns
//! instances from `count`, relationships from requirements, and values with their mutability.
//!
//! Counts, targets and values depend on each other, so each is computed on demand and remembered.
//! Invariant: a cycle among them is reported once, with its steps, and gives an invalid value.

mod activities;
mod artifacts;
mod assignments;
mod budget;
mod calls;
mod candidates;
mod demand;
mod fitting;
mod graph;
mod handlers;
mod inputs;
mod interfaces;
mod links;
mod order;
mod policies;
mod pools;
mod shortlist;
mod slots;
mod substitution;
mod templates;
mod usage;
mod verdict;
mod workflows;

use std::sync::Arc;

pub use activities::Write;
pub use assignments::Assignment;
pub use graph::{Entities, Entity, EntityId, EntityKind, Instance, Link, Open, Part, Place};
pub use handlers::Site;
use indexmap::IndexMap;
pub use inputs::Input;
pub use interfaces::Behavior;
pub use order::{Order, order_by_tiers};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use scarpia_grammar::Limit;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_ir::internal::with_pattern_cost;
use scarpia_ir::{Map, Text};
pub use slots::{SlotId, parts, slot_count};
pub use substitution::{Binding, Given};
pub use templates::{Bodies, Template};

use crate::check::{Reason, Typed, Validations};
use crate::declare::{Model, Schema, TypeId};
use crate::load::{ENTRY, Program};
use crate::report::Report;
use crate::{Options, Sources};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// Needs no input values, and reads no artifact.
    Check,
    Compile,
}

pub struct Resolver<'a> {
    pub program: &'a Program,
    pub model: &'a Model<'a>,
    pub sources: &'a dyn Sources,
    pub options: &'a Options,
    pub goal: Goal,
    pub report: Report<'a>,
    pub service: Option<Node<'a>>,

    pub inputs: IndexMap<&'a str, inputs::Input<'a>, FxBuildHasher>,
    pub templates: Vec<Template<'a>>,
    pub template_names: FxHashMap<&'a str, u32>,
    pub relationship_templates: FxHashMap<&'a str, Template<'a>>,
    pub assignments: Vec<Assignment<'a>>,
    pub groups: IndexMap<&'a str, EntityId, FxBuildHasher>,
    pub policies: IndexMap<&'a str, EntityId, FxBuildHasher>,

    pub entities: Entities<'a>,
    slots: slots::Slots<'a>,
    demands: Vec<demand::Demand>,
    pub values: Vec<Typed<'a>>,
    linking: links::Linking,
    /// The relationships of each requirement of each node, one run after the other.
    pub outgoing_links: Vec<EntityId>,
    pools: pools::Pools,
    shortlists: shortlist::Shortlists,
    budget: budget::Budget,
    /// The entity behind each id that a reference names.
    pub referenced: FxHashMap<Text, EntityId>,
    /// The properties that an output mapping writes, once it is known.
    pub mapped: Option<FxHashSet<(Place, &'a str)>>,
    /// The interface, operation and output of each `get_operation_output`.
    pub captured_outputs: FxHashMap<EntityId, Vec<[&'a str; 3]>>,
    shared: interfaces::Shared<'a>,
    /// Every handler, on instances and in types, for the analysis.
    pub sites: Vec<Site<'a>>,
    /// Every write by an output mapping or a workflow step, with its `SELF`.
    pub stores: Vec<(crate::check::Cursor<'a>, Write<'a>)>,
    pub secrets: crate::analyse::Secrets,
    pub workflows: Map<scarpia_ir::Workflow>,
    pub outputs: Map<scarpia_ir::Slot>,
    pub mappings: substitution::Mappings<'a>,
    pub used: crate::emit::Used,

    pub reasons: Vec<Reason<'a>>,
    pub validations: Validations<'a>,
    /// Goes up whenever a value looks at `SELF`. One that leaves it alone can be shared.
    pub context_uses: u64,
    /// The latest error in a probe.
    pub probe_fault: Option<Box<scarpia_grammar::Diagnostic>>,
    /// The policy whose trigger is being resolved: `SELF` falls back on it.
    pub triggering_policy: Option<EntityId>,
    /// The defaults that are being filled in.
    pub filling: Vec<Node<'a>>,
    pub subtype_members: FxHashMap<(TypeId, &'a str), bool>,
    /// The type of what reading an artifact gives.
    pub artifact_schema: Arc<Schema<'a>>,
}

impl<'a> Resolver<'a> {
    pub fn run(
        program: &'a Program,
        model: &'a Model<'a>,
        sources: &'a dyn Sources,
        options: &'a Options,
        report: Report<'a>,
        goal: Goal,
    ) -> Self {
        let mut resolver = Self::new(program, model, sources, options, report, goal);
        with_pattern_cost(options.limits.get(Limit::PatternCost), || resolver.resolve());
        resolver
    }

    pub fn new(
        program: &'a Program,
        model: &'a Model<'a>,
        sources: &'a dyn Sources,
        options: &'a Options,
        report: Report<'a>,
        goal: Goal,
    ) -> Self {
        Self {
            program,
            model,
            sources,
            options,
            goal,
            report,
            service: program.files[ENTRY].root().and_then(|root| root.field(Key::Service)),
            inputs: IndexMap::default(),
            templates: Vec::new(),
            template_names: FxHashMap::default(),
            relationship_templates: FxHashMap::default(),
            assignments: Vec::new(),
            groups: IndexMap::default(),
            policies: IndexMap::default(),
            entities: Entities::default(),
            slots: slots::Slots::default(),
            demands: Vec::new(),
            values: Vec::new(),
            linking: links::Linking::default(),
            outgoing_links: Vec::new(),
            pools: pools::Pools::default(),
            shortlists: shortlist::Shortlists::default(),
            budget: budget::Budget::default(),
            referenced: FxHashMap::default(),
            mapped: None,
            captured_outputs: FxHashMap::default(),
            shared: interfaces::Shared::default(),
            sites: Vec::new(),
            stores: Vec::new(),
            secrets: crate::analyse::Secrets::default(),
            workflows: Map::new(),
            outputs: Map::new(),
            mappings: substitution::Mappings::default(),
            used: crate::emit::Used::default(),
            reasons: Vec::new(),
            validations: Validations::default(),
            context_uses: 0,
            probe_fault: None,
            triggering_policy: None,
            filling: Vec::new(),
            subtype_members: FxHashMap::default(),
            artifact_schema: Arc::new(Schema {
                entry: Some(model.plain(TypeId::STRING).clone()),
                ..Schema::of(TypeId::MAP)
            }),
        }
    }

    fn resolve(&mut self) {
        self.start_recording();
        self.declare_inputs();
        if let Some(service) = self.service {
            self.declare_templates(service);
            self.declare_groups_and_policies(service);
        }
        self.report.reach.is_recording = false;
        self.check_types();
        self.start_recording();
        if self.report.reach.is_recording {
            // The service must meet each default that it uses itself, and so each fault in one.
            self.slots.forget_presets();
        }
        // What only a type mentions is not yet in use.
        self.used.forget_types();
        if let Some(service) = self.service {
            self.check_inputs();
            self.fulfil_all();
            self.check_unused_templates();
            for entity in self.entities.ids() {
                if self.is_past_a_limit() {
                    return;
                }
                self.evaluate_slots(entity);
                self.resolve_behavior(entity);
                self.resolve_selection(entity);
            }
            self.resolve_groups_and_policies();
            self.resolve_workflows(service);
            self.resolve_outputs(service);
            self.resolve_substitution(service);
            self.report_dependency_cycles();
        }
        self.finish_recording();
        self.run_deferred_validations();
        self.analyse();
    }
}
