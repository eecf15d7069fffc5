//! Makes the instances of a node template, once its `count` is known.

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Dialect, Limit, NEEDS_1_1};
use scarpia_ir::Value;
use scarpia_ir::internal::display::counted;

use super::Evaluator;
use super::context::Context;
use super::demand::Demand;
use super::scaling::Counted;
use super::templates::cost_of_one;
use crate::declare::TypeId;
use crate::report::at;
use crate::resolve::instances::{
    Cursor, EntityId, EntityKind, Existence, Instance, Instances, RequirementState, Typed,
};
use crate::resolve::request::Goal;

/// How many instances a node template of Simple Profile 1.3 may have.
#[derive(Clone, Copy)]
struct AllowedCount<'a> {
    min: usize,
    max: usize,
    at: Node<'a>,
}

impl<'a> AllowedCount<'a> {
    fn read(range: Node<'a>) -> Option<Self> {
        let [low, high] = range.items().exactly().unwrap_or([range, range]);
        let bound = |node: Node<'a>| node.as_integer().map(|bound| bound.clamp(0, u32::MAX.into()) as usize);
        Some(Self { min: bound(low)?, max: bound(high).unwrap_or(usize::MAX), at: range })
    }

    /// With no `instance_count` there is one instance, or else the nearest number that is allowed.
    fn default_count(self) -> usize {
        self.min.max(1).min(self.max)
    }
}

impl<'a> Evaluator<'a> {
    /// The instances of a node template. `None` if its count needs them.
    pub fn instances(&mut self, template: u32) -> Option<impl ExactSizeIterator<Item = EntityId> + Clone + use<>> {
        let range = match self.graph.templates[template as usize].instances.clone() {
            Instances::Made(range) => range,
            // The count reads one of its own instances, which is sound if that one always exists.
            Instances::Busy => match self.count_range(template) {
                Some(range) if range.most.is_some() => self.make_scaled_instances(template, range),
                _ => return self.report_cycle(Demand::Count(template)),
            },
            Instances::Pending => self.make_instances(template),
        };
        Some(range.map(EntityId))
    }

    pub fn instances_by_name(&mut self, mut templates: Vec<u32>) -> Vec<EntityId> {
        templates.sort_by_key(|template| self.graph.templates[*template as usize].key.text());
        templates.into_iter().filter_map(|template| self.instances(template)).flatten().collect()
    }

    fn make_instances(&mut self, template: u32) -> std::ops::Range<u32> {
        let own = &mut self.graph.templates[template as usize];
        let written = own.count;
        let occurrences = own.bodies.field(Key::CountRange).and_then(AllowedCount::read);
        own.instances = Instances::Busy;
        let count = match written {
            Some(written) if let Some(range) = self.count_range(template) => {
                match self.count_within(template, written, range) {
                    Counted::Fixed(count) => count,
                    Counted::Scaled(instances) => return instances,
                }
            }
            Some(written) => self
                .on_demand(Demand::Count(template), |this| this.node_count(template, written))
                .flatten()
                .filter(|count| self.check_occurrences(*count, written, occurrences)),
            None => Some(occurrences.map_or(1, AllowedCount::default_count)),
        };
        self.add_instances(template, count)
    }

    /// With no count, one instance stands for all.
    pub(super) fn add_instances(&mut self, template: u32, mut count: Option<usize>) -> std::ops::Range<u32> {
        let key = self.graph.templates[template as usize].key;
        let written = self.graph.templates[template as usize].count;
        self.budget.instances += count.unwrap_or(1);
        if self.budget.instances > self.options.limits.get(Limit::Instances) {
            self.past_limit(Limit::Instances, written.unwrap_or(key));
            count = None;
        }
        // The first instance was counted with its template.
        let each = cost_of_one(&self.graph.templates[template as usize].layout);
        count =
            count.filter(|count| *count < 2 || self.spend((count - 1).saturating_mul(each), written.unwrap_or(key)));
        let first = self.graph.entities.len() as u32;
        for index in 0..count.unwrap_or(1) {
            self.add_instance(template, count.map(|_| index as u32), Existence::Real);
        }
        let made = first..self.graph.entities.len() as u32;
        if made.is_empty() {
            self.add_instance(template, None, Existence::Phantom);
        }
        let own = &mut self.graph.templates[template as usize];
        own.instances = Instances::Made(made.clone());
        own.has_open_count = count.is_none();
        made
    }

    /// Whether a count is one that the template allows, with an error if not.
    fn check_occurrences(&mut self, count: usize, written: Node<'a>, occurrences: Option<AllowedCount<'a>>) -> bool {
        let Some(allowed) = occurrences.filter(|allowed| !(allowed.min..=allowed.max).contains(&count)) else {
            return true;
        };
        let bound = if count < allowed.min {
            format!("at least {}", counted(allowed.min as u64, "instance"))
        } else {
            format!("at most {}", counted(allowed.max as u64, "instance"))
        };
        let diagnostic =
            at(Code::CountOutOfRange, written, format!("`occurrences` allows {bound}, and this is {count}"));
        self.report.add(diagnostic.related(allowed.at.span(), "the range is here"));
        false
    }

    pub fn node_count(&mut self, template: u32, count: Node<'a>) -> Option<usize> {
        let this = self.self_of_count(template, count);
        self.count(count, Context::new(&this))
    }

    /// No instance exists yet, so a phantom stands in if the count looks at `SELF`.
    pub(super) fn self_of_count(&mut self, template: u32, count: Node<'a>) -> Cursor<'a> {
        let reads_self =
            ["SELF", "self", "node_index"].iter().any(|word| count.is_shared() || count.span().text().contains(word));
        if reads_self { self.add_instance(template, None, Existence::Phantom).into() } else { Cursor::Nowhere }
    }

    /// The value of a `count`. `None` if it is faulty, or open in a check.
    pub fn count(&mut self, count: Node<'a>, cx: Context<'_, 'a>) -> Option<usize> {
        let typed = self.check_as(count, TypeId::INTEGER, cx);
        self.known_count(count, &typed, cx)
    }

    pub(super) fn known_count(&mut self, count: Node<'a>, typed: &Typed<'a>, cx: Context<'_, 'a>) -> Option<usize> {
        let problem = match (typed.constant().map(Value::as_i64), typed.traits.mutable) {
            _ if typed.traits.is_invalid => return None,
            (Some(Some(known @ 0..)), _) => return Some(known.min(u32::MAX.into()) as usize),
            (Some(Some(known)), _) => {
                at(Code::CountOutOfRange, count, format!("a count cannot be negative, and this is {known}"))
            }
            (Some(None), _) => at(Code::TypeMismatch, count, "a count is an integer, but this gives no value"),
            (None, Some(reason)) => {
                let diagnostic = self.mutable_chain(count, reason, "a count cannot depend on mutable data".to_owned());
                let is_of_nodes = self.graph.templates.iter().any(|template| template.count == Some(count));
                match count.dialect().filter(|_| is_of_nodes) {
                    Some(Dialect::Scarpia1_1) => {
                        diagnostic.help("give the template a `count_range`, such as `[ 1, 10 ]`")
                    }
                    Some(Dialect::Scarpia1_0) => diagnostic.help(format!("a `count_range` allows it, and {NEEDS_1_1}")),
                    _ => diagnostic,
                }
            }
            (None, None)
                if self.goal == Goal::Check
                    || matches!(cx.this, Cursor::Place(place) if self.graph.instance(place.entity).is_some_and(|node| self.graph.templates[node.template as usize].has_open_count)) =>
            {
                return None;
            }
            (None, None) => {
                let mut open = Vec::new();
                typed.expr.walk(&mut |expr| {
                    open.extend(if let scarpia_ir::Expr::Input(name) = expr { Some(name.clone()) } else { None })
                });
                let diagnostic = at(Code::OpenCount, count, "the graph cannot be built until this count is known");
                match open.first() {
                    Some(name) => diagnostic
                        .help(format!("give the input a value with `--input {name}=NUMBER`, and do not defer it")),
                    None => diagnostic.help("give values to the inputs that it depends on"),
                }
            }
        };
        self.report.add(problem);
        None
    }

    fn add_instance(&mut self, template: u32, index: Option<u32>, existence: Existence) -> EntityId {
        let layout = self.graph.templates[template as usize].layout.clone();
        let requirements = self.graph.requirement_states.len() as u32;
        let needed = requirements as usize + layout.requirements.len();
        self.graph.requirement_states.resize(needed, RequirementState::Pending);
        self.add_entity(EntityKind::Node(Instance { template, index, requirements }), layout, existence)
    }
}
