//! What a playbook must say once its steps are through: whether each count still gives the instances that there are,
//! whether the invariants hold, and what is left for an orchestrator to do.
//!
//! A check is a job like a step, and is numbered after the steps. So one that fails makes the run fail.

use std::collections::BTreeMap;

use scarpia_ir::internal::escape::visible;
use scarpia_ir::{EventKind, Expr, Handler, Map, Mutability, Node, Text};
use scarpia_plan::backend::{Member, Role, Side};

use crate::jinja::{Program, fault, string};
use crate::jobs::Action;
use crate::tables::Writer;
use crate::yaml::Field;

/// The instances of one template that its count may leave out, in the order of their indexes.
pub(crate) struct Scaled<'a> {
    /// The number of its check.
    pub check: usize,
    pub template: &'a Text,
    nodes: Vec<&'a Node>,
}

pub(crate) fn has_timer(handler: &Handler) -> bool {
    matches!(handler.event.kind, EventKind::Every | EventKind::At | EventKind::When)
}

/// The action of a check, which writes nothing.
pub(crate) fn action(entity: &str, name: &str, program: &Program<'_, '_, '_>) -> Action {
    vec![
        ("name", Field::Data(name.into())),
        ("entity", Field::Data(visible(entity).into())),
        ("writes", Field::Template(program.finish("{}"))),
        ("secret", Field::Data(program.is_secret.into())),
    ]
}

impl<'a> Writer<'_, 'a> {
    pub fn scaled(&self) -> Vec<Scaled<'a>> {
        let mut families: BTreeMap<_, Vec<&'a Node>> = BTreeMap::new();
        for node in self.wanted.into_iter().flat_map(|ir| &ir.nodes).filter(|node| node.exists.is_some()) {
            families.entry((&node.parent, &node.template)).or_default().push(node);
        }
        let numbered = families.into_iter().zip(self.analysis.steps().len()..);
        numbered.map(|(((_, template), nodes), check)| Scaled { check, template, nodes }).collect()
    }

    /// Fails if the count asks for other instances than the plan has. Only a new plan can add or remove one.
    pub fn count_check(&mut self, scaled: &Scaled<'a>) -> Action {
        let absent = self.analysis.sides().absent(Side::New);
        // A count takes instances in the order of their indexes, so these two tell of all.
        let last_there = scaled.nodes.iter().rfind(|node| !absent.contains(&node.id));
        let first_absent = scaled.nodes.iter().find(|node| absent.contains(&node.id));
        let failure = fault("it has changed in this run, so another plan is needed");
        let mut program = Program::new(self);
        for (node, test) in [(last_there, "is not true"), (first_absent, "is true")] {
            if let Some(exists) = node.and_then(|node| node.exists.as_ref()) {
                let is_wanted = program.expr(Side::New, 0, exists).code;
                program.act(&format!("{is_wanted} {test} and {failure}"));
            }
        }
        program.refuse_at(&format!("`{}`: its count", scaled.template));
        action(scaled.template, "count", &program)
    }

    /// By new instance, the properties that have a template's count in them. A later plan computes their old values
    /// from the new count, and so would not see that they are behind.
    pub fn followers(&self, scaled: &Scaled<'a>) -> Vec<(usize, Member<'a>)> {
        let Some(count) = scaled.nodes[0].exists.iter().flat_map(Expr::args).next() else { return Vec::new() };
        let mut followers = Vec::new();
        for (at, it) in self.comparison.new.instances.iter().enumerate() {
            for (part, slots) in it.property_sets() {
                for (name, slot) in slots.iter().filter(|(_, slot)| slot.mutability == Some(Mutability::Mutable)) {
                    let mut follows = false;
                    slot.expr.iter().for_each(|expr| expr.walk(&mut |inner| follows |= inner == count));
                    followers.extend(follows.then_some((at, Member { part, role: Role::Property, name })));
                }
            }
        }
        followers
    }

    /// Fails if an invariant is false, and names each that is.
    pub fn invariant_check(&mut self) -> Option<Action> {
        let revision = &self.comparison.new;
        let of_nodes = revision.instances.iter().enumerate().filter_map(|(at, it)| Some((at, it.node()?)));
        let of_nodes = of_nodes.flat_map(|(at, node)| node.invariants.iter().map(move |it| (at, Some(node), it)));
        let all: Vec<_> = revision.ir.invariants.iter().map(|it| (0, None, it)).chain(of_nodes).collect();
        if all.is_empty() {
            return None;
        }
        let mut program = Program::new(self);
        let broken = program.assign("[]").code;
        for (from, node, (name, invariant)) in all {
            let holds = program.expr(Side::New, from, &invariant.condition).code;
            let label = node.map_or_else(|| name.to_string(), |node| format!("{name} of {}", node.id));
            program.act(&format!("{holds} is false and {broken}.append({})", string(&visible(&label))));
            let owner = node.map_or_else(|| "the service".into(), |node| format!("`{}`", node.template));
            program.refuse_at(&format!("{owner}: the invariant `{name}`"));
        }
        program.act(&format!("{broken} and fault('broken: ' ~ {broken} | join(', '))"));
        Some(action("service", "invariants", &program))
    }

    /// Notes each timer. None runs while a playbook does.
    pub fn note_timers(&mut self) {
        let revision = &self.comparison.new;
        let mut note = |owner: &Text, handlers: &Map<Handler>| {
            for (name, _) in handlers.iter().filter(|(_, handler)| has_timer(handler)) {
                self.notes
                    .insert(format!("handler `{name}` of `{owner}` has a timer, which the playbook does not run"));
            }
        };
        revision.instances.iter().for_each(|it| note(it.family(), it.handlers));
        revision.ir.open_requirements.iter().for_each(|it| note(&it.requirement, &it.handlers));
        revision.ir.policies.iter().for_each(|it| note(&it.id, &it.handlers));
    }

    /// Refuses the links to instances that come and go, if something would run for them, and notes the others.
    pub fn unlinked_instances(&mut self) {
        let revision = &self.comparison.new;
        for open in &revision.ir.open_requirements {
            let is_awaited = self.awaited.contains(open.id.as_str());
            let Some(source) = revision.current(&open.source).filter(|_| is_awaited) else { continue };
            let it = &revision.instances[source];
            let mut operations = open.interfaces.values().flat_map(|it| it.operations.values());
            let listens =
                |it: &Handler| it.event.kind == EventKind::Linked && it.event.name.as_ref() == Some(&open.requirement);
            let place = format!("requirement `{}` on a template whose count changes", open.requirement);
            if operations.any(|it| it.implementation.is_some())
                || open.handlers.values().any(|it| it.event.kind == EventKind::Created)
                || it.handlers.values().any(listens)
            {
                self.refuse(Side::New, source, &format!("its {place}"), "an orchestrator to fulfil it");
            } else {
                self.notes.insert(format!("`{}` has a {place}, which the playbook does not fulfil", it.family()));
            }
        }
    }
}

impl Program<'_, '_, '_> {
    /// Refuses what the template could not express since this was last asked.
    fn refuse_at(&mut self, place: &str) {
        self.writer.refusals.extend(self.obstacles.drain(..).map(|need| format!("{place} needs {need}")));
    }
}
