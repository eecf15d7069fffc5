//! Finishes the composed graph: follows the paths that crossed a requirement which now has its target,
//! folds what has become known, and leads each relationship to the inner node that provides its capability.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use scarpia_grammar::Code;
use scarpia_ir::internal::fold_call;
use scarpia_ir::{Activity, Builtin, Expr, Mutability, Ref, Relationship, Slot, Step, Text, WorkflowCall, build};

use super::graft::operation_workflow;
use super::graph::{Entity, Fault, Graph, Target};
use super::walk::{Rewrite, Walk};
use crate::resolve::gives_list;

/// Where a path has got to.
#[derive(Clone)]
struct Position {
    entity: Text,
    capability: Option<Text>,
    /// The capability through which the node was reached. It leads on to an inner node.
    entrance: Option<Text>,
    /// The steps past an open requirement, which are left for run time.
    rest: Vec<Step>,
}

impl Position {
    fn at(entity: &Text) -> Self {
        Self { entity: entity.clone(), capability: None, entrance: None, rest: Vec::new() }
    }
}

impl Graph {
    /// The references that one with steps comes to, and whether each names something that exists.
    pub fn follow(&self, reference: &Ref) -> (Vec<Ref>, bool) {
        let Some(start) = reference.entity.as_ref().or(reference.requirement.as_ref()) else {
            return (vec![reference.clone()], true);
        };
        let mut positions = vec![Position::at(start)];
        for (step, number) in reference.via.iter().zip(1..) {
            let index =
                if let Some(Step::Index(index)) = reference.via.get(number) { Some(*index as usize) } else { None };
            positions = positions.into_iter().flat_map(|from| self.step(from, step, index, reference)).collect();
        }
        let ends: Vec<(Ref, bool)> = positions.into_iter().map(|position| self.end(position, reference)).collect();
        let all_exist = ends.iter().all(|(_, exists)| *exists);
        (ends.into_iter().map(|(reference, _)| reference).collect(), all_exist)
    }

    fn step(&self, mut from: Position, step: &Step, index: Option<usize>, reference: &Ref) -> Vec<Position> {
        let pick = |links: Vec<Text>| {
            let kept = links.iter().enumerate().filter(|(at, _)| index.is_none_or(|index| index == *at));
            kept.map(|(_, id)| Position::at(id)).collect()
        };
        match (self.entity(&from.entity), step) {
            (_, Step::Index(_)) if from.rest.is_empty() => vec![from],
            (Some(Entity::Open(_)), _) => {
                from.rest.push(step.clone());
                vec![from]
            }
            (Some(Entity::Relationship(at)), Step::Source) => vec![Position::at(&self.ir.relationships[at].source)],
            (Some(Entity::Relationship(at)), Step::Target | Step::TargetCapability) => {
                let link = &self.ir.relationships[at];
                let (entity, entrance) = self.fitting_target(link).unwrap_or_else(|| target_of(link));
                let capability = entrance.clone().filter(|_| *step == Step::TargetCapability);
                vec![Position { entity, capability, entrance, rest: Vec::new() }]
            }
            (_, Step::Capability(name)) => vec![Position { capability: Some(name.clone()), ..from }],
            (_, Step::Outgoing(name)) => pick(self.links_of(&from.entity, name)),
            (_, Step::Incoming) => {
                let own = (from.entity, from.capability);
                let all = self.ir.relationships.iter().filter(|link| self.inwards(target_of(link)).any(|it| it == own));
                pick(all.map(|link| link.id.clone()).collect())
            }
            (_, Step::Host) => {
                let host = |node: &Position| {
                    let link = self.ir.relationships.iter().find(|link| link.hosting && link.source == node.entity)?;
                    Some(Position { entrance: link.capability.clone(), ..Position::at(&link.target) })
                };
                let mut hosts = std::iter::successors(host(&from), host).take(self.ir.nodes.len());
                hosts.find(|host| self.end(host.clone(), reference).1).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }

    /// The outermost node behind a relationship's target that has the type which its requirement asks for.
    fn fitting_target(&self, link: &Relationship) -> Option<Target> {
        let wanted = self.wanted.get(&link.id).and_then(|id| self.ir.types.node.get(id));
        let fits = |(id, _): &Target| {
            wanted.zip(self.node(id)).is_none_or(|(wanted, node)| self.distance(&node.type_id, wanted).is_some())
        };
        self.inwards(target_of(link)).find(fits)
    }

    /// The member at the end of a path. What a substituted node lacks, the inner one may have.
    fn end(&self, position: Position, reference: &Ref) -> (Ref, bool) {
        let located = |(entity, entrance): Target| {
            let mut found = reference.clone();
            let is_open = matches!(self.entity(&entity), Some(Entity::Open(_)));
            (found.entity, found.requirement) = if is_open { (None, Some(entity)) } else { (Some(entity), None) };
            found.via.clone_from(&position.rest);
            if position.capability.is_some() && found.capability.is_none() {
                found.capability = if position.entrance.is_some() { entrance } else { position.capability.clone() };
            }
            found
        };
        let exists = |it: &Ref| match (&it.artifact, it.entity.as_ref()) {
            (_, None) => true,
            (Some(name), Some(id)) => self.node(id).is_some_and(|node| node.artifacts.contains_key(name)),
            _ if it.property.is_none() && it.attribute.is_none() && it.allocation.is_none() => true,
            (_, Some(id)) => self.slot(it).is_some() || (self.entity(id).is_none() && it == reference),
        };
        let first = (position.entity.clone(), position.entrance.clone());
        self.inwards(first.clone()).map(located).find(exists).map_or_else(|| (located(first), false), |it| (it, true))
    }

    /// Gives the faults that show only now.
    pub fn rewire(&mut self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for link in self.ir.relationships.iter().filter(|link| self.fitting_target(link).is_none()) {
            // An abstract target may yet get a part that fits.
            let is_abstract = |(id, _): Target| self.has_directive(&id, "substitute");
            if !self.inwards(target_of(link)).last().is_some_and(is_abstract) {
                let Relationship { id, target, .. } = link;
                let message = format!("`{id}` needs a `{}`, and the outer node gives it `{target}`", self.wanted[id]);
                faults.push(Fault { node: link.source.clone(), code: Code::UnfitTarget, message });
            }
        }
        // A value that folds lets its readers fold. Each round only settles more, so this ends.
        while self.fold_round(&mut faults) {}
        // A target of the wrong type gives one error.
        let refused: FxHashSet<&Text> = faults.iter().map(|fault| &fault.node).collect();
        self.demands.retain(|demand| !refused.contains(&demand.node));
        self.check_demands();
        for at in 0..self.ir.relationships.len() {
            let inmost = self.inwards(target_of(&self.ir.relationships[at])).last();
            let link = &mut self.ir.relationships[at];
            inmost.into_iter().for_each(|inmost| (link.target, link.capability) = inmost);
        }
        faults.append(&mut self.faults);
        faults
    }

    /// An expression, with all that the graph knows folded in.
    pub fn folded(&self, expr: &Expr) -> Expr {
        let mut expr = expr.clone();
        Walk::walk(&mut expr, &mut Fold { graph: self, missing: Vec::new() });
        expr
    }

    /// Says whether anything changed.
    fn fold_round(&mut self, faults: &mut Vec<Fault>) -> bool {
        let mut has_changed = false;
        macro_rules! fold {
            ($place:expr, $node:expr) => {
                let mut part = $place.clone();
                let mut pass = Fold { graph: self, missing: Vec::new() };
                part.walk(&mut pass);
                for reference in pass.missing {
                    let Ref { entity, property, attribute, artifact, allocation, .. } = reference;
                    let name = property.or(attribute).or(artifact).or(allocation).unwrap_or_default();
                    let message = format!("`{name}` is read from `{}`, which has none", entity.unwrap_or_default());
                    faults.push(Fault { node: $node, code: Code::UnfitTarget, message });
                }
                has_changed |= part != $place;
                $place = part;
            };
        }
        for at in 0..self.ir.nodes.len() {
            fold!(self.ir.nodes[at], self.ir.nodes[at].id.clone());
        }
        for at in 0..self.ir.relationships.len() {
            fold!(self.ir.relationships[at], self.ir.relationships[at].source.clone());
        }
        for at in 0..self.ir.open_requirements.len() {
            fold!(self.ir.open_requirements[at], self.ir.open_requirements[at].source.clone());
        }
        fold!(self.ir.groups, Text::default());
        fold!(self.ir.policies, Text::default());
        fold!(self.ir.workflows, Text::default());
        fold!(self.ir.outputs, Text::default());
        has_changed
    }
}

fn target_of(link: &Relationship) -> Target {
    (link.target.clone(), link.capability.clone())
}

struct Fold<'g> {
    graph: &'g Graph,
    /// The reads of members that do not exist.
    missing: Vec<Ref>,
}

impl Fold<'_> {
    /// The value of a property that cannot change, or else the reference to it.
    fn value_of(&self, reference: Ref) -> Expr {
        let is_selected = |id: &Text| self.graph.is_selected(id);
        match self.graph.slot(&reference).filter(|_| reference.via.is_empty() && reference.allocation.is_none()) {
            Some((Slot { expr: None, sensitive: false, value, mutability, .. }, true))
                if *mutability != Some(Mutability::Mutable)
                    && (value.is_some() || !reference.entity.as_ref().is_some_and(is_selected)) =>
            {
                value.clone().map(Expr::Literal).unwrap_or_default()
            }
            _ => Expr::Ref(Arc::new(reference)),
        }
    }
}

impl Rewrite for Fold<'_> {
    fn read(&mut self, reference: &Ref) -> Option<Expr> {
        let found = self.references(reference.clone());
        if !gives_list(reference) || found == [reference.clone()] {
            return Some(found.into_iter().next().map(|it| self.value_of(it)).unwrap_or_default());
        }
        let lists = found.into_iter().map(|it| match (gives_list(&it), self.value_of(it)) {
            (true, list) => list,
            (_, entry) => {
                let mut entries = Vec::from_iter(Some(entry).filter(|entry| *entry != Expr::default()));
                fold_call(Builtin::List, None, &mut entries).unwrap_or_default()
            }
        });
        let empty = Expr::Literal(std::iter::empty().collect());
        fold_call(Builtin::Concat, None, &mut [empty].into_iter().chain(lists).collect()).ok()
    }

    fn references(&mut self, reference: Ref) -> Vec<Ref> {
        let (found, all_exist) = self.graph.follow(&reference);
        self.missing.extend(found.first().filter(|_| !all_exist).cloned());
        found
    }

    fn activity(&mut self, activity: &mut Activity) {
        if let Activity::CallOperation(call) = activity {
            let workflow = operation_workflow(&call.entity, &call.interface, &call.operation);
            if let Some(declared) = self.graph.ir.workflows.get(&workflow) {
                let inputs = call.inputs.iter().filter(|(name, _)| declared.inputs.contains_key(name));
                let inputs = inputs.map(|(name, value)| (name.clone(), value.clone())).collect();
                *activity = Activity::Inline(build!(WorkflowCall { workflow, inputs }));
            }
        }
    }

    fn slot(&mut self, slot: &mut Slot) {
        if let Some(Expr::Literal(value)) = slot.expr.take_if(|expr| expr.as_literal().is_some()) {
            slot.value = Some(value).filter(|value| !value.is_null());
        }
        let direct = slot.expr.iter().flat_map(Expr::refs).filter(|reference| reference.via.is_empty());
        for (read, _) in direct.filter_map(|reference| self.graph.slot(reference)) {
            slot.sensitive |= read.sensitive;
            if read.mutability == Some(Mutability::Mutable) && slot.mutability == Some(Mutability::Configurable) {
                slot.mutability = read.mutability;
            }
        }
    }
}
