//! Keeps the list of what is being computed, which bounds chains of values and finds their cycles.

use super::Evaluator;
use crate::report::at;
use crate::resolve::instances::EntityId;
use crate::resolve::instances::SlotId;
use scarpia_grammar::Code;
use scarpia_grammar::Limit;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;

/// Values read other values on demand, so the stack grows on the heap as far as the `value-chain` limit lets it.
pub const STACK_RESERVE: usize = 1 << 20;

pub const STACK_SEGMENT: usize = 16 << 20;

/// How many steps of a cycle a diagnostic shows.
const SHOWN_STEPS: usize = 12;

/// Something that is being computed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    Slot(SlotId),
    Count(u32),
    Requirement(EntityId, u32),
    Input(usize),
}

impl<'a> Evaluator<'a> {
    /// Runs one computation that others may wait for. `None` if too many already do.
    #[inline]
    pub fn on_demand<T>(&mut self, demand: Demand, compute: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.in_progress.demands.len() >= self.options.limits.get(Limit::ValueChain) {
            self.past_limit(Limit::ValueChain, self.describe_demand(demand).0);
            return None;
        }
        self.in_progress.demands.push(demand);
        let (filling, uses) = (std::mem::take(&mut self.in_progress.filling), self.context_uses);
        let result = stacker::maybe_grow(STACK_RESERVE, STACK_SEGMENT, || compute(self));
        (self.in_progress.filling, self.context_uses) = (filling, uses);
        self.in_progress.demands.pop();
        Some(result)
    }

    /// Whether nothing is being computed on demand.
    pub fn is_idle(&self) -> bool {
        self.in_progress.demands.is_empty()
    }

    /// Where something that is computed is written, and what a message calls it.
    fn describe_demand(&self, demand: Demand) -> (Node<'a>, String) {
        match demand {
            Demand::Slot(id) => {
                let (definition, name) = (self.graph.definition_of(id), self.graph.definition_of(id).key.text());
                let section = if id.is_attribute { Key::Attributes } else { Key::Properties };
                let part = |body: Node<'a>| {
                    self.graph.part_name(id.place).map_or(Some(body), |part| body.field(Key::Capabilities)?.get(part))
                };
                let written =
                    self.graph.bodies_of(id.place.entity).iter().find_map(|body| part(body)?.field(section)?.get(name));
                (
                    written.or(definition.preset()).unwrap_or(definition.key),
                    format!("`{}.{name}`", self.graph.key_of(id.place.entity).text()),
                )
            }
            Demand::Count(template) => {
                let own = &self.graph.templates[template as usize];
                (own.count.unwrap_or(own.key), format!("the count of `{}`", own.key.text()))
            }
            Demand::Requirement(entity, position) => {
                let (name, requirement) = self.graph.entities[entity].layout.requirements.at(position as usize);
                let written = self
                    .graph
                    .bodies_of(entity)
                    .iter()
                    .find_map(|body| body.section(Key::Requirements).find(|(key, _)| key.text() == name));
                (
                    written.map_or(requirement.key, |(key, _)| key),
                    format!("the target of `{}.{name}`", self.graph.key_of(entity).text()),
                )
            }
            Demand::Input(position) => (
                self.inputs[position].definition.key,
                format!("input `{}`", self.inputs[position].definition.key.text()),
            ),
        }
    }

    /// Reports that something is needed while it is being computed.
    #[cold]
    pub fn report_cycle<T>(&mut self, demand: Demand) -> Option<T> {
        let cycle = &self.in_progress.demands[self.in_progress.demands.iter().rposition(|other| *other == demand)?..];
        let steps: Vec<(Node<'a>, String)> =
            cycle.iter().take(SHOWN_STEPS).map(|step| self.describe_demand(*step)).collect();
        let mut names: Vec<&str> = steps.iter().map(|(_, name)| name.as_str()).collect();
        names.extend((cycle.len() > SHOWN_STEPS).then_some("…").into_iter().chain([steps[0].1.as_str()]));
        let mut diagnostic = at(Code::ValueCycle, steps[0].0, format!("{} depends on itself", steps[0].1))
            .note(format!("the cycle is {}", names.join(" → ")));
        for (position, (node, name)) in steps.iter().enumerate().skip(1) {
            diagnostic = diagnostic.related(node.span(), format!("{name} needs {}", names[position + 1]));
        }
        self.report.add(diagnostic);
        None
    }
}
