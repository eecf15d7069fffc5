//! Checks and computes values: takes each as it is written, and stores it in the graph with its type and mutability.
//!
//! Counts, targets and values depend on each other, so each is computed on demand and remembered.
//! Invariant: a cycle among them is reported once, with its steps, and gives an invalid value.

mod arithmetic;
mod artifact_location;
mod artifacts;
mod assignment;
mod budget;
mod builtin;
mod call;
mod check;
mod collection;
mod comparison;
mod comprehension;
mod context;
mod counts;
mod definitions;
mod demand;
mod expression_path;
mod fit;
mod functions;
mod inputs;
mod kubernetes;
mod literal;
mod lowered;
mod misplaced;
mod mutability;
mod observed;
mod operands;
mod output_mapping;
mod path;
mod read;
mod scaling;
mod select;
mod signature;
mod simple_path;
mod slots;
mod subtypes;
mod templates;
mod text;
mod time;
mod transitions;
mod usage;
mod validate;
mod walk;

use std::sync::Arc;

use budget::Budget;
pub use context::Context;
pub use definitions::STEPS_PER_MEMBER;
pub use demand::Demand;
pub use functions::{GraphFunction, builtin_names, describe_function};
pub use inputs::{Input, Inputs, UnusedInput};
pub use mutability::Cause;
use mutability::Reason;
pub use observed::{Implied, Observations, Observed};
pub use path::{MemberKind, Reached};
use rustc_hash::FxHashMap;
use scarpia_grammar::Diagnostic;
use scarpia_grammar::yaml::Node;
use scarpia_ir::{self as ir, Text};
use validate::Validations;
pub use walk::{Index, PartKind, Walk};

use super::instances::{EntityId, Graph, Names};
use super::matching::{Matcher, Matching};
use super::request::{Goal, Request};
use crate::declare::{Model, Property, Schema, TypeId};
use crate::load::{ENTRY, Program};
use crate::report::Report;
use crate::{Location, Options, Sources};

pub struct Evaluator<'a> {
    pub program: &'a Program,
    pub model: &'a Model<'a>,
    sources: &'a dyn Sources,
    pub options: &'a Options,
    pub goal: Goal,
    pub service: Option<Node<'a>>,

    pub report: Report<'a>,
    pub graph: Graph<'a>,
    pub names: Names<'a>,
    pub inputs: Inputs<'a>,
    /// Kept here because any value may need a requirement matched. Only `matching` can look inside.
    pub matching: Matching,

    /// Goes up whenever a value looks at `SELF`. One that leaves it alone can be shared.
    pub context_uses: u64,
    pub has_ids_as_values: bool,
    /// The latest error in a probe.
    pub probe_fault: Option<Box<Diagnostic>>,
    /// The policy whose trigger is being resolved: `SELF` falls back on it.
    pub triggering_policy: Option<EntityId>,
    /// The type of what reading an artifact gives.
    pub artifact_schema: Arc<Schema<'a>>,

    budget: Budget,
    in_progress: InProgress<'a>,
    known: Known<'a>,
    reasons: Vec<Reason<'a>>,
    validations: Validations<'a>,
    observed: Option<Box<Observations<'a>>>,
}

/// What is being computed, outermost first.
#[derive(Default)]
struct InProgress<'a> {
    demands: Vec<Demand>,
    /// The defaults that are being filled in.
    filling: Vec<Node<'a>>,
    /// How many refinements of fields the definition that is being written is inside.
    field_depth: usize,
}

/// Answers that are asked for many times.
#[derive(Default)]
struct Known<'a> {
    /// The defaults that are the same for every entity, by the address of their definition, which is kept alive.
    presets: FxHashMap<usize, (Arc<Property<'a>>, u32)>,
    /// Whether some type that derives from this one has a member of that name.
    subtype_members: FxHashMap<(TypeId, subtypes::Section, &'a str), bool>,
    artifact_files: FxHashMap<Node<'a>, ir::Artifact>,
    transitions: FxHashMap<Node<'a>, Arc<[ir::Transition]>>,
    digests: FxHashMap<Location, Option<Text>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(request: Request<'a>, report: Report<'a>) -> Self {
        let Request { program, model, sources, options, goal, service, .. } = request;
        let text = model.plain(TypeId::STRING).clone();
        let entry = &program.files[ENTRY].parsed.document;
        Self {
            program,
            model,
            sources,
            options,
            goal,
            service,
            report,
            graph: Graph::new(model),
            names: Names::new(program, model),
            inputs: Inputs::default(),
            matching: Matching::default(),
            context_uses: 0,
            has_ids_as_values: false,
            probe_fault: None,
            triggering_policy: None,
            artifact_schema: Arc::new(Schema { entry: Some(text), ..Schema::of(TypeId::MAP) }),
            budget: Budget::default(),
            in_progress: InProgress::default(),
            known: Known::default(),
            reasons: Vec::new(),
            validations: Validations::default(),
            observed: request.is_observed.then(|| Box::new(Observations::of(entry, request.options))),
        }
    }

    /// The way to the relationships of a requirement, which are chosen when first asked for.
    pub fn matcher(&mut self) -> Matcher<'_, 'a> {
        Matcher::new(self)
    }

    pub fn take_observations(&mut self) -> Observations<'a> {
        self.observed.take().map(|observed| *observed).unwrap_or_default()
    }
}
