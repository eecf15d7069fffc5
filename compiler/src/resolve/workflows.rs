//! Resolves imperative workflows: each step becomes one task for each entity that it targets.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_ir::internal::fold_call;
use scarpia_ir::{self as ir, Builtin, Expr, Text, build};

use super::Resolver;
use crate::check::{Context, Cursor, Index, Sketch, Walk};
use crate::declare::{Members, Property, Refiner, Role, TypeId};
use crate::emit::{description, metadata};
use crate::report::at;

impl<'a> Resolver<'a> {
    pub(super) fn resolve_workflows(&mut self, service: Node<'a>) {
        self.workflows = service.section(Key::Workflows).map(|(key, body)| (key.text(), self.workflow(body))).collect();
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
                self.report
                    .add(steps.fold(diagnostic, |diagnostic, step| diagnostic.related(step.span(), "through this")));
            }
        }
    }

    fn parameters(&mut self, body: Node<'a>, section: Key, role: Role) -> Members<'a, Property<'a>> {
        let mut members = Members::default();
        Refiner { model: self.model, report: &mut self.report }.refine_properties(
            &mut members,
            body.section(section),
            role,
        );
        members
    }

    /// The inputs of the workflow of that name, with an error if there is none.
    pub fn workflow_inputs_of(&mut self, name: Node<'a>) -> Option<Members<'a, Property<'a>>> {
        let all = self.service?.section(Key::Workflows);
        let Some((key, body)) = all.clone().find(|(key, _)| key.text() == name.text()) else {
            let diagnostic = at(Code::UnknownWorkflow, name, format!("there is no workflow `{}`", name.text()));
            self.unknown_name(Context::new(&Cursor::Nowhere), diagnostic, name.text(), all.map(|(key, _)| key.text()));
            return None;
        };
        self.report.refer(name, key);
        Some(self.parameters(body, Key::Inputs, Role::Parameter))
    }

    fn workflow(&mut self, body: Node<'a>) -> ir::Workflow {
        let inputs = self.parameters(body, Key::Inputs, Role::Parameter);
        let cx = Context { workflow_inputs: Some(&inputs), ..Context::new(&Cursor::Nowhere) };
        inputs.iter().for_each(|(_, input)| self.check_definition(input, cx));
        if let Some(((key, _), (steps, _))) = body.entry(Key::Implementation).zip(body.entry(Key::Steps)) {
            self.report.add(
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
                        Some(key) => self.report.refer(*name, *key),
                        None => {
                            _ = self.unknown_name(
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
            (key.text(), build!(ir::WorkflowStep { tasks: self.tasks(step, cx), on_success, on_failure }))
        });
        let steps = steps.collect();
        build!(ir::Workflow {
            steps,
            inputs: self.definitions(&inputs, None, &Cursor::Nowhere),
            precondition: self.conditions(body.field(Key::Condition).into_iter(), cx),
            implementation: body
                .field(Key::Implementation)
                .map(|implementation| Arc::new(self.implementation(implementation, &Cursor::Nowhere))),
            outputs: self
                .parameters(body, Key::Outputs, Role::Output)
                .iter()
                .map(|(name, output)| (name, self.output(output, cx)))
                .collect(),
            description: description(body),
            metadata: metadata(body),
        })
    }

    fn conditions(&mut self, conditions: impl Iterator<Item = Node<'a>>, cx: Context<'_, 'a>) -> Option<Expr> {
        let mut all = conditions.map(|condition| self.check_as(condition, TypeId::BOOLEAN, cx).expr).collect();
        fold_call(Builtin::And, None, &mut all).ok().filter(|condition| *condition != Expr::Literal(true.into()))
    }

    fn tasks(&mut self, step: Node<'a>, cx: Context<'_, 'a>) -> Vec<ir::WorkflowTask> {
        let Some(name) = step.field(Key::Target) else { return Vec::new() };
        let walk = match (self.template_names.get(name.text()).copied(), self.groups.get(name.text()).copied()) {
            (Some(template), _) => {
                self.report.refer(name, self.templates[template as usize].key);
                self.start_at_template(template, Index::All, cx)
            }
            (None, Some(group)) => {
                self.report.refer(name, self.key_of(group));
                let members: Vec<Cursor<'a>> =
                    self.collective(group).nodes.iter().map(|node| Cursor::from(*node)).collect();
                Some(Walk {
                    at: if members.is_empty() { vec![Sketch::anything()] } else { members },
                    ..Walk::new(Cursor::Nowhere)
                })
            }
            (None, None) => {
                self.unknown_template(name, &[], cx);
                None
            }
        };
        let walk = match step.field(Key::Requirement) {
            Some(requirement) => walk.and_then(|walk| self.outgoing(walk, requirement, Index::All, cx)),
            None => walk,
        };
        let tasks = walk.into_iter().flat_map(|walk| walk.at).filter_map(|this| {
            let cx = Context { this: &this, ..cx };
            let condition = self.conditions(step.list(Key::Condition), cx);
            let activities = self.step_activities(step, cx);
            let Cursor::Place(place) = this else { return None };
            Some(build!(ir::WorkflowTask { entity: self.id_of(place.entity), condition, activities }))
        });
        tasks.collect()
    }
}
