//! The rules of TOSCA 2.0, 15.5.4. Takes the requirement mappings as written, checks their numbers against the count
//! ranges on both sides, and returns them in the order in which they take the outer node's relationships.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_ir as ir;
use scarpia_ir::internal::display::counted;

use super::Mapper;
use crate::declare::{Layout, Requirement};
use crate::report::at;
use crate::resolve::instances::Target;

/// One entry under `requirements`.
pub struct Written<'a> {
    pub key: Node<'a>,
    pub mapping: ir::RequirementMapping,
    /// The inner requirements that it maps onto. Selected nodes are not among them.
    pub onto: Vec<Onto<'a>>,
}

/// A requirement of an inner node template, by positions, and the name that mentions it.
#[derive(Clone, Copy)]
pub struct Onto<'a> {
    pub template: u32,
    pub requirement: u32,
    pub name: Node<'a>,
}

/// What an inner requirement can still take from the outer node.
struct Room<'a> {
    /// How many more targets it cannot do without.
    needed: u64,
    /// How many more it can have. `None` is any number.
    free: Option<u64>,
    /// The assignment that leaves no room at all, if there is one.
    filled_by: Option<Node<'a>>,
}

/// A mapping, with how many of the relationships that it takes go to mandatory requirements.
struct Weighed<'a> {
    written: Written<'a>,
    mandatory: u64,
}

impl Weighed<'_> {
    /// How many mappings it stands for. One that takes all that are left stands for as few as it can.
    fn size(&self) -> u64 {
        self.written.mapping.count.unwrap_or(self.mandatory.max(1))
    }

    /// How many relationships it takes ahead of the optional mappings. A selected node must exist too.
    fn urgent(&self) -> u64 {
        let has_selected_node = self.written.mapping.targets.iter().any(|target| target.name.is_none());
        self.mandatory.max(has_selected_node.into()).min(self.size())
    }
}

impl<'a> Mapper<'_, 'a> {
    /// Runs once the requirement assignments are read.
    pub(super) fn order_requirements(&mut self, outer: &Layout<'a>) -> Vec<ir::RequirementMapping> {
        let mut rooms = FxHashMap::default();
        let mut all = Vec::new();
        for written in std::mem::take(&mut self.mappings.requirements) {
            let mut mandatory = 0;
            for onto in &written.onto {
                let room = rooms.entry((onto.template, onto.requirement)).or_insert_with(|| self.room_of(*onto));
                mandatory = mandatory.max(self.take_room(room, *onto, written.mapping.count));
            }
            all.push(Weighed { written, mandatory });
        }
        let mut by_name: IndexMap<&str, Vec<&Weighed<'a>>> = IndexMap::new();
        for weighed in &all {
            by_name.entry(&weighed.written.mapping.requirement).or_default().push(weighed);
        }
        let mut ordered = Vec::new();
        for (name, siblings) in by_name {
            let definition = outer.requirements.get(name);
            if let Some(definition) = definition {
                self.check_range(definition, &siblings);
            }
            ordered.extend(mandatory_first(&siblings, definition.map_or(0, |definition| definition.min)));
        }
        ordered
    }

    fn room_of(&self, onto: Onto<'a>) -> Room<'a> {
        let template = &self.graph().templates[onto.template as usize];
        let definition = template.layout.requirements.at(onto.requirement as usize).1;
        let mut fulfilled = 0u64;
        let mut dangling = 0u64;
        let mut first_fulfilled = None;
        for position in template.assignments.clone() {
            let assignment = &self.graph().assignments[position as usize];
            if assignment.requirement != onto.requirement || assignment.body.is_none() {
                continue;
            }
            let count = assignment.field(Key::Count).and_then(Node::as_integer).map_or(1, i64::unsigned_abs);
            if matches!(assignment.target, Target::Template { .. }) || assignment.is_internal() {
                fulfilled = fulfilled.saturating_add(count);
                first_fulfilled = first_fulfilled.or(Some(assignment.key));
            } else if !assignment.is_optional {
                dangling = dangling.saturating_add(count);
            }
        }
        let free = definition.max.map(|max| max.saturating_sub(fulfilled));
        Room {
            needed: dangling.max(definition.min.saturating_sub(fulfilled)),
            free,
            filled_by: first_fulfilled.filter(|_| free == Some(0)),
        }
    }

    /// Rule 1: a mapping needs a dangling requirement. Gives how many of the targets that it hands over are needed.
    fn take_room(&mut self, room: &mut Room<'a>, onto: Onto<'a>, count: Option<u64>) -> u64 {
        let name = onto.name.text();
        let template = self.graph().templates[onto.template as usize].key.text();
        let least = count.unwrap_or(1);
        if let Some(assignment) = room.filled_by {
            let code = if onto.name.is_simple_profile() { Code::NonstandardMapping } else { Code::InvalidMapping };
            let diagnostic = at(code, onto.name, format!("`{name}` of `{template}` already has its target"))
                .related(assignment.span(), "it is assigned here")
                .help("remove the assignment, so that the target comes from the outer node");
            self.evaluator.report.add(diagnostic);
        } else if let Some(free) = room.free.filter(|free| least > *free) {
            let message = format!("`{name}` of `{template}` has room for {}", counted(free, "more target"));
            let diagnostic = at(Code::NonstandardMapping, onto.name, message)
                .note("the targets that it has no room for are not handed over")
                .help("map fewer relationships onto it, or widen its range");
            self.evaluator.report.add(diagnostic);
        }
        let needed = count.map_or(room.needed, |count| count.min(room.needed));
        room.needed -= needed;
        room.free = room.free.map(|free| free.saturating_sub(least));
        needed
    }

    /// Rules 2 and 3: the mappings of one requirement must fit its range. Simple Profile has no such rules.
    fn check_range(&mut self, definition: &Requirement<'a>, siblings: &[&Weighed<'a>]) {
        let name = definition.key.text();
        let mut total = 0u64;
        let mut mandatory = 0u64;
        for weighed in siblings.iter().filter(|weighed| !weighed.written.key.is_simple_profile()) {
            total = total.saturating_add(weighed.size());
            mandatory = mandatory.saturating_add(weighed.mandatory);
            let key = weighed.written.key;
            // The committee's own valid cases map a requirement with no written range onto mandatory ones.
            let diagnostic = if mandatory > definition.min && definition.range_at.is_some() {
                let sure = counted(definition.min, "relationship");
                let message = format!("`{name}` is sure to have only {sure}, and the inner nodes need {mandatory}");
                at(Code::NonstandardMapping, key, message)
                    .note("a mandatory requirement that gets no target stays open")
                    .help("raise the lower bound, or make the inner requirement optional")
            } else if let Some(max) = definition.max.filter(|max| total > *max) {
                let most = counted(max, "relationship");
                let message = format!("`{name}` has at most {most}, and the mappings take {total}");
                at(Code::NonstandardMapping, key, message).help("raise the upper bound, or map fewer")
            } else {
                continue;
            };
            let range = definition.range_at.unwrap_or(definition.key);
            self.evaluator.report.add(match self.model.scopes.is_builtin(range) {
                true => diagnostic,
                false => diagnostic.related(range.span(), "its range is declared here"),
            });
            return;
        }
    }
}

/// Where the outer node may have too few relationships for all mappings, the mandatory ones are served first.
fn mandatory_first(siblings: &[&Weighed<'_>], lower_bound: u64) -> Vec<ir::RequirementMapping> {
    let total = siblings.iter().fold(0u64, |total, weighed| total.saturating_add(weighed.size()));
    let mut after_optional = siblings.iter().skip_while(|weighed| weighed.urgent() == weighed.size()).skip(1);
    if total <= lower_bound || after_optional.all(|weighed| weighed.urgent() == 0) {
        return siblings.iter().map(|weighed| weighed.written.mapping.clone()).collect();
    }
    let mut first = Vec::new();
    let mut later = Vec::new();
    for weighed in siblings {
        // A mapping with a count may be mandatory only in part.
        let mut urgent = weighed.written.mapping.clone();
        let mut rest = urgent.clone();
        urgent.count = Some(weighed.urgent());
        rest.count = rest.count.map(|count| count - weighed.urgent());
        first.push(urgent);
        later.push(rest);
    }
    first.into_iter().chain(later).filter(|mapping| mapping.count != Some(0)).collect()
}
