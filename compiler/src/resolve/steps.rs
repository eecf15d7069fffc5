//! The order in which a service template is resolved.
//!
//! Counts, targets and values depend on each other, so any step may compute one early, on demand.

use scarpia_grammar::Limit;
use scarpia_grammar::yaml::Node;
use scarpia_ir::internal::with_pattern_cost;
use scarpia_ir::{Map, Slot};

use super::behavior::{Actions, Behaviors};
use super::request::Request;
use super::resolved::Resolved;
use super::substitution::{Mapper, Mappings};
use super::values::Evaluator;
use crate::report::Report;

/// What the steps have built so far.
struct Steps<'a> {
    evaluator: Evaluator<'a>,
    actions: Actions<'a>,
    mappings: Mappings<'a>,
    outputs: Map<Slot>,
}

/// Resolves a service template, and adds what is wrong with it to the report.
pub fn resolve<'a>(request: Request<'a>, report: &mut Report<'a>) -> Resolved<'a> {
    let mut steps = Steps {
        evaluator: Evaluator::new(request, std::mem::take(report)),
        actions: Actions::default(),
        mappings: Mappings::default(),
        outputs: Map::new(),
    };
    let pattern_cost = request.options.limits.get(Limit::PatternCost);
    let is_whole = with_pattern_cost(pattern_cost, || steps.run(request)).is_some();
    *report = std::mem::take(&mut steps.evaluator.report);
    Resolved {
        request,
        is_whole,
        observed: steps.evaluator.take_observations(),
        actions: steps.actions,
        outputs: steps.outputs,
        substitution: steps.mappings.emitted,
        filters_of_selected: steps.mappings.filters,
        evaluator: steps.evaluator,
    }
}

impl<'a> Steps<'a> {
    fn behaviors(&mut self) -> Behaviors<'_, 'a> {
        Behaviors::new(&mut self.evaluator, &mut self.actions)
    }

    fn mapper(&mut self) -> Mapper<'_, 'a> {
        Mapper::new(&mut self.evaluator, &mut self.mappings)
    }

    /// `None` if a limit ended it early.
    fn run(&mut self, request: Request<'a>) -> Option<()> {
        self.evaluator.start_recording();
        self.evaluator.declare_inputs();
        if let Some(service) = request.service {
            self.declare(service);
        }

        self.evaluator.report.reach.is_recording = false;
        self.behaviors().check_types(request.types);
        self.evaluator.start_recording();
        if self.evaluator.report.reach.is_recording {
            // The service must meet each default that it uses itself, and so each fault in one.
            self.evaluator.forget_presets();
        }
        // What only a type mentions is not yet in use.
        self.evaluator.names.forget_types();

        if let Some(service) = request.service {
            self.evaluate(service)?;
        }
        self.evaluator.finish_recording();
        self.evaluator.run_deferred_validations();
        Some(())
    }

    fn declare(&mut self, service: Node<'a>) {
        self.evaluator.declare_templates(service);
        // A mapped requirement gets an assignment of its own, so the mappings come first.
        self.mapper().declare_substitution(service);
        for template in 0..self.evaluator.graph.templates.len() {
            self.evaluator.matcher().declare_assignments(template);
        }
        self.behaviors().declare_groups_and_policies(service);
    }

    fn evaluate(&mut self, service: Node<'a>) -> Option<()> {
        self.evaluator.check_inputs();
        self.evaluator.matcher().fulfil_all();
        self.behaviors().check_unused_templates();
        let has_invariants = self.evaluator.program.uses_scarpia_1_1();
        for entity in self.evaluator.graph.entities.ids() {
            if self.evaluator.is_past_a_limit() {
                return None;
            }
            self.evaluator.evaluate_slots(entity);
            self.behaviors().resolve_behavior(entity);
            self.behaviors().resolve_selection(entity);
            if has_invariants {
                self.behaviors().resolve_invariants(entity);
            }
        }
        self.behaviors().resolve_groups_and_policies();
        self.behaviors().resolve_workflows(service);
        self.behaviors().resolve_service_invariants(service);
        self.outputs = self.evaluator.resolve_outputs(service);
        self.mapper().resolve_substitution(service);
        self.evaluator.graph.report_dependency_cycles(&mut self.evaluator.report);
        Some(())
    }
}
