//! Resolves imperative workflows: each step becomes one task for each entity that it targets.

use super::Behaviors;
use crate::declare::Role;
use crate::declare::TypeId;
use crate::plain::description;
use crate::plain::metadata;
use crate::report::at;
use crate::resolve::instances::Cursor;
use crate::resolve::instances::EntityId;
use crate::resolve::instances::Sketch;
use crate::resolve::values::Context;
use crate::resolve::values::Index;
use crate::resolve::values::Walk;
use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_ir as ir;
use scarpia_ir::Builtin;
use scarpia_ir::Expr;
use scarpia_ir::Text;
use scarpia_ir::build;
use scarpia_ir::internal::fold_call;
use std::sync::Arc;

/// How many templates can be looked through for one step of work.
const TEMPLATES_PER_STEP: usize = 16;

impl<'a> Behaviors<'_, 'a> {
    pub fn resolve_workflows(&mut self, service: Node<'a>) {
        self.actions.workflows =
            service.section(Key::Workflows).map(|(key, body)| (key.text(), self.workflow(body))).collect();
        let inlined = |body: Node<'a>| {
            body.section(Key::Steps)
                .flat_map(|(_, step)| step.list(Key::Action))
                .filter_map(|activity| activity.field(Key::Inline)?.field_or_short(Key::Workflow))
        };
        let all: Vec<_> = service.section(Key::Workflows).collect();
        self.report_cycles(&all, inlined, |name| format!("workflow `{name}` inlines itself"));
        for (_, workflow) in all {
            let steps: Vec<_> = workflow.section(Key::Steps).collect();
            let message = |name: &str| format!("step `{name}` follows itself, so it can never start");
            self.report_cycles(&steps, |step| step.list(Key::OnSuccess), message);
        }
    }

    /// Warns of each cycle among named bodies, of which `next` gives the names that one leads to.
    fn report_cycles<Names: Iterator<Item = Node<'a>>>(
        &mut self,
        all: &[(Node<'a>, Node<'a>)],
        next: impl Fn(Node<'a>) -> Names,
        message: impl Fn(&str) -> String,
    ) {
        let positions: rustc_hash::FxHashMap<&str, u32> =
            all.iter().zip(0..).map(|((key, _), position)| (key.text(), position)).collect();
        let edges = all.iter().zip(0..).flat_map(|((_, body), from)| {
            next(*body)
                .filter_map(|name| Some((*positions.get(name.text())?, name)))
                .map(move |(to, name)| (from, to, name))
        });
        let graph = petgraph::graph::DiGraph::<(), Node<'a>, u32>::from_edges(edges.collect::<Vec<(u32, u32, _)>>());
        for cycle in petgraph::algo::kosaraju_scc(&graph) {
            let mut steps = cycle
                .iter()
                .take(12)
                .filter_map(|from| {
                    graph.edges(*from).find(|edge| cycle.contains(&petgraph::visit::EdgeRef::target(edge)))
                })
                .map(|edge| *edge.weight());
            if let Some(first) = steps.next() {
                let diagnostic = at(Code::WorkflowCycle, first, message(first.text()));
                self.evaluator
                    .report
                    .add(steps.fold(diagnostic, |diagnostic, step| diagnostic.related(step.span(), "through this")));
            }
        }
    }

    /// Whether this names one of the two workflows that Simple Profile gives every service that does not define it.
    pub(super) fn is_generated_workflow(&self, name: Node<'a>) -> bool {
        let defined = |service: Node<'a>| service.section(Key::Workflows).any(|(key, _)| key.text() == name.text());
        name.is_simple_profile()
            && matches!(name.text(), "deploy" | "undeploy")
            && !self.evaluator.service.is_some_and(defined)
    }

    fn workflow(&mut self, body: Node<'a>) -> ir::Workflow {
        let inputs = self.evaluator.parameters(body, Key::Inputs, Role::Parameter);
        let cx = Context { workflow_inputs: Some(&inputs), ..Context::new(&Cursor::Nowhere) };
        inputs.iter().for_each(|(_, input)| self.evaluator.check_definition(input, cx));
        if let Some(((key, _), (steps, _))) = body.entry(Key::Implementation).zip(body.entry(Key::Steps)) {
            self.evaluator.report.add(
                at(Code::MisplacedKeyname, key, "a workflow has `steps` or `implementation`, and not both")
                    .related(steps.span(), "its steps are here"),
            );
        }
        let names: rustc_hash::FxHashMap<&str, Node<'a>> =
            body.section(Key::Steps).map(|(key, _)| (key.text(), key)).collect();
        let steps = body.section(Key::Steps).map(|(key, step)| {
            let mut following = |section| -> Vec<Text> {
                let named = step.list(section).filter(|name| name.as_name().is_some()).inspect(|name| {
                    match names.get(name.text()) {
                        Some(key) => self.evaluator.report.refer(*name, *key),
                        None => {
                            _ = self.evaluator.unknown_name(
                                cx,
                                at(
                                    Code::UnknownWorkflow,
                                    *name,
                                    format!("this workflow has no step `{}`", name.text()),
                                ),
                                name.text(),
                                names.keys().copied(),
                            )
                        }
                    }
                });
                named.map(|name| name.text().into()).collect()
            };
            let (on_success, on_failure) = (following(Key::OnSuccess), following(Key::OnFailure));
            (
                key.text(),
                build!(ir::WorkflowStep {
                    tasks: self.tasks(step, cx),
                    on_success,
                    on_failure,
                    host: self.step_host(step),
                    description: description(step),
                    metadata: metadata(step)
                }),
            )
        });
        let steps = steps.collect();
        build!(ir::Workflow {
            steps,
            inputs: self.evaluator.definitions(&inputs, None, &Cursor::Nowhere),
            precondition: self.precondition(body, cx),
            implementation: body
                .field(Key::Implementation)
                .map(|implementation| Arc::new(self.evaluator.implementation(implementation, &Cursor::Nowhere))),
            outputs: self
                .evaluator
                .parameters(body, Key::Outputs, Role::Output)
                .iter()
                .map(|(name, output)| (name, self.output(output, cx)))
                .collect(),
            description: description(body),
            metadata: metadata(body),
        })
    }

    fn conditions(&mut self, conditions: impl Iterator<Item = Node<'a>>, cx: Context<'_, 'a>) -> Option<Expr> {
        all_of(conditions.map(|condition| self.evaluator.check_as(condition, TypeId::BOOLEAN, cx).expr).collect())
    }

    fn precondition(&mut self, workflow: Node<'a>, cx: Context<'_, 'a>) -> Option<Expr> {
        let (key, _) = workflow.entry(Key::Condition)?;
        if key.text() != "preconditions" {
            return self.conditions(workflow.field(Key::Condition).into_iter(), cx);
        }
        let mut all = Vec::new();
        for precondition in workflow.list(Key::Condition) {
            for this in self.subjects_of(precondition, cx) {
                let condition = self.conditions(precondition.list(Key::Condition), Context { this: &this, ..cx });
                all.extend(condition.filter(|_| matches!(this, Cursor::Place(_))));
            }
        }
        all_of(all)
    }

    /// What a precondition is about. A group that has the attributes itself is not taken for its members.
    fn subjects_of(&mut self, precondition: Node<'a>, cx: Context<'_, 'a>) -> Vec<Cursor<'a>> {
        if let Some(name) = precondition.field(Key::Target)
            && !self.graph().template_names.contains_key(name.text())
            && let Some(&group) = self.graph().groups.get(name.text())
            && let Some(condition) = precondition.field(Key::Condition)
            && precondition.field(Key::Requirement).is_none()
        {
            let this = Cursor::from(group);
            if !self
                .evaluator
                .check_as(condition, TypeId::BOOLEAN, Context { this: &this, ..cx }.probe())
                .traits
                .is_invalid
            {
                self.evaluator.report.refer(name, self.graph().key_of(group));
                return vec![this];
            }
        }
        self.targets_of(precondition, cx)
    }

    fn step_host(&mut self, step: Node<'a>) -> Option<Text> {
        let host = step.field(Key::Host)?;
        if step.field(Key::Requirement).is_some() && !matches!(host.text(), "SOURCE" | "TARGET") {
            let message = "the operations of a relationship run on its `SOURCE` or its `TARGET`";
            self.evaluator.report.add(at(Code::NonstandardDefinition, host, message));
        }
        Some(host.text().into())
    }

    fn tasks(&mut self, step: Node<'a>, cx: Context<'_, 'a>) -> Vec<ir::WorkflowTask> {
        if step.entry(Key::Target).is_none() {
            return self.inlining_task(step, cx).into_iter().collect();
        }
        let tasks = self.targets_of(step, cx).into_iter().filter_map(|this| {
            let cx = Context { this: &this, ..cx };
            let condition = self.conditions(step.list(Key::Condition), cx);
            let activities = self.step_activities(step, cx);
            let Cursor::Place(place) = this else { return None };
            Some(build!(ir::WorkflowTask { entity: self.graph().id_of(place.entity), condition, activities }))
        });
        tasks.collect()
    }

    /// The one task of a step with no target. A task needs an entity and `inline` does not use it, so any node serves.
    fn inlining_task(&mut self, step: Node<'a>, cx: Context<'_, 'a>) -> Option<ir::WorkflowTask> {
        // The shape check has reported a step that does more.
        if step.list(Key::Action).any(|activity| activity.entry(Key::Inline).is_none()) {
            return None;
        }
        let activities = self.step_activities(step, cx);
        self.evaluator.spend(self.graph().templates.len() / TEMPLATES_PER_STEP, step);
        let firsts: Vec<EntityId> = (0..self.graph().templates.len() as u32)
            .filter_map(|template| self.evaluator.instances(template)?.next())
            .collect();
        let node = firsts.into_iter().min_by_key(|node| self.graph().sort_key(*node))?;
        Some(build!(ir::WorkflowTask { entity: self.graph().id_of(node), activities }))
    }

    /// The entities that the `target` and `target_relationship` of a step or a precondition name.
    fn targets_of(&mut self, step: Node<'a>, cx: Context<'_, 'a>) -> Vec<Cursor<'a>> {
        let Some(name) = step.field(Key::Target) else { return Vec::new() };
        let walk = match (
            self.graph().template_names.get(name.text()).copied(),
            self.graph().groups.get(name.text()).copied(),
        ) {
            (Some(template), _) => {
                self.evaluator.report.refer(name, self.graph().templates[template as usize].key);
                self.evaluator.start_at_template(template, Index::All, cx)
            }
            (None, Some(group)) => {
                self.evaluator.report.refer(name, self.graph().key_of(group));
                let members: Vec<Cursor<'a>> =
                    self.graph().collective(group).nodes.iter().map(|node| Cursor::from(*node)).collect();
                Some(Walk {
                    at: if members.is_empty() { vec![Sketch::anything()] } else { members },
                    ..Walk::new(Cursor::Nowhere)
                })
            }
            (None, None) => {
                self.evaluator.unknown_template(name, &[], cx);
                None
            }
        };
        let walk = match step.field(Key::Requirement) {
            Some(requirement) => walk.and_then(|walk| self.evaluator.outgoing(walk, requirement, Index::All, cx)),
            None => walk,
        };
        walk.map(|walk| walk.at).unwrap_or_default()
    }
}

/// Nothing, if they always hold.
fn all_of(mut conditions: Vec<Expr>) -> Option<Expr> {
    fold_call(Builtin::And, None, &mut conditions).ok().filter(|condition| *condition != Expr::Literal(true.into()))
}
