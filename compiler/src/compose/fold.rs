//! Links the composed services: shortens the paths that crossed a requirement which now has its target,
//! folds what has become known, and leads each relationship to the inner node that provides its capability.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use scarpia_grammar::Code;
use scarpia_ir::internal::{Rewrite, Visit, fold_call, gives_list};
use scarpia_ir::{Activity, Builtin, Expr, Graph, Ir, Mutability, Ref, Relationship, Slot, Text, WorkflowCall, build};

use super::composition::{Composition, Endpoint, Fault};
use super::inline::operation_workflow;

impl Composition {
    /// Gives the faults that show only once every service is in place.
    pub fn link(&mut self) -> Vec<Fault> {
        let mut faults = self.targets_of_wrong_type();
        // A value that folds lets its readers fold. Each round only settles more, so this ends.
        while self.fold_round(&mut faults) {}
        // A target of the wrong type gives one error.
        let refused: FxHashSet<&Text> = faults.iter().map(|fault| &fault.node).collect();
        self.constraints.retain(|constraint| !refused.contains(&constraint.node));
        self.check_constraints();
        self.target_providers();
        faults.append(&mut self.faults);
        faults
    }

    fn targets_of_wrong_type(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for link in self.ir().relationships.iter().filter(|link| self.matching_target(link).is_none()) {
            // An abstract target may yet get a part that fits.
            if !self.is_abstract(&self.innermost_target(link).node) {
                let Relationship { id, target, .. } = link;
                let message = format!("`{id}` needs a `{}`, and the outer node gives it `{target}`", self.wanted[id]);
                faults.push(Fault { node: link.source.clone(), code: Code::UnfitTarget, message });
            }
        }
        faults
    }

    fn innermost_target(&self, link: &Relationship) -> Endpoint {
        self.provider_chain(Endpoint::of(link)).last().unwrap_or_else(|| Endpoint::of(link))
    }

    /// Leads each relationship to the inner node that provides its capability.
    fn target_providers(&mut self) {
        let mut ir = std::mem::take(&mut self.graph).into_document();
        for link in &mut ir.relationships {
            let provider = self.innermost_target(link);
            link.target = provider.node;
            link.capability = provider.capability;
        }
        // An index does not follow a link whose end has moved.
        self.graph = Graph::new(ir);
    }

    /// An expression, with all that the graph knows folded in.
    pub fn folded(&self, expr: &Expr) -> Expr {
        let mut expr = expr.clone();
        expr.visit(&mut Fold { composition: self, missing: Vec::new() });
        expr
    }

    /// Says whether anything changed.
    fn fold_round(&mut self, faults: &mut Vec<Fault>) -> bool {
        let mut has_changed = false;
        for at in 0..self.ir().nodes.len() {
            let node = self.ir().nodes[at].id.clone();
            has_changed |= self.fold_part(|ir| &mut ir.nodes[at], &node, faults);
        }
        for at in 0..self.ir().relationships.len() {
            let node = self.ir().relationships[at].source.clone();
            has_changed |= self.fold_part(|ir| &mut ir.relationships[at], &node, faults);
        }
        for at in 0..self.ir().open_requirements.len() {
            let node = self.ir().open_requirements[at].source.clone();
            has_changed |= self.fold_part(|ir| &mut ir.open_requirements[at], &node, faults);
        }
        let no_node = Text::default();
        has_changed |= self.fold_part(|ir| &mut ir.groups, &no_node, faults);
        has_changed |= self.fold_part(|ir| &mut ir.policies, &no_node, faults);
        has_changed |= self.fold_part(|ir| &mut ir.workflows, &no_node, faults);
        has_changed |= self.fold_part(|ir| &mut ir.invariants, &no_node, faults);
        has_changed |= self.fold_part(|ir| &mut ir.outputs, &no_node, faults);
        has_changed
    }

    /// Folds one part of the document, and says whether it changed. Its faults are reported at `node`.
    fn fold_part<T: Visit + Clone + PartialEq>(
        &mut self,
        part_of: impl Fn(&mut Ir) -> &mut T,
        node: &Text,
        faults: &mut Vec<Fault>,
    ) -> bool {
        // The part may read itself, so it stays in the document while a copy is folded.
        let mut folded = part_of(self.ir_mut()).clone();
        let mut pass = Fold { composition: self, missing: Vec::new() };
        folded.visit(&mut pass);
        for Ref { entity, property, attribute, artifact, allocation, .. } in pass.missing {
            let name = property.or(attribute).or(artifact).or(allocation).unwrap_or_default();
            let message = format!("`{name}` is read from `{}`, which has none", entity.unwrap_or_default());
            faults.push(Fault { node: node.clone(), code: Code::UnfitTarget, message });
        }
        let part = part_of(self.ir_mut());
        let has_changed = *part != folded;
        *part = folded;
        has_changed
    }
}

struct Fold<'g> {
    composition: &'g Composition,
    /// The reads of members that do not exist.
    missing: Vec<Ref>,
}

impl Fold<'_> {
    /// The value of a property that cannot change, or else the reference to it.
    fn value_of(&self, reference: Ref) -> Expr {
        self.constant(&reference).unwrap_or_else(|| Expr::Ref(Arc::new(reference)))
    }

    fn constant(&self, reference: &Ref) -> Option<Expr> {
        if !reference.via.is_empty() || reference.allocation.is_some() {
            return None;
        }
        let slot = self.composition.slot(reference).filter(|found| found.is_property)?.slot;
        if slot.expr.is_some() || slot.sensitive || slot.mutability == Some(Mutability::Mutable) {
            return None;
        }
        match &slot.value {
            Some(value) => Some(Expr::Literal(value.clone())),
            // The node that run time selects may have a value.
            None if reference.entity.as_ref().is_some_and(|id| self.composition.is_selected(id)) => None,
            None => Some(Expr::default()),
        }
    }
}

impl Rewrite for Fold<'_> {
    fn read(&mut self, reference: &Ref) -> Option<Expr> {
        let found = self.references(reference.clone());
        if !gives_list(reference) || found == [reference.clone()] {
            return Some(found.into_iter().next().map(|it| self.value_of(it)).unwrap_or_default());
        }
        let mut lists = vec![Expr::Literal(std::iter::empty().collect())];
        for reference in found {
            let is_list = gives_list(&reference);
            let value = self.value_of(reference);
            if is_list {
                lists.push(value);
            } else {
                // An unset entry is left out.
                let mut entries = if value == Expr::default() { Vec::new() } else { vec![value] };
                lists.push(fold_call(Builtin::List, None, &mut entries).unwrap_or_default());
            }
        }
        fold_call(Builtin::Concat, None, &mut lists).ok()
    }

    fn references(&mut self, reference: Ref) -> Vec<Ref> {
        let found = self.composition.shorten(&reference);
        if found.iter().any(|it| !it.exists) {
            self.missing.push(found[0].reference.clone());
        }
        found.into_iter().map(|it| it.reference).collect()
    }

    fn activity(&mut self, activity: &mut Activity) {
        if let Activity::CallOperation(call) = activity {
            let workflow = operation_workflow(&call.entity, &call.interface, &call.operation);
            if let Some(declared) = self.composition.ir().workflows.get(&workflow) {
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
        for read in direct.filter_map(|reference| Some(self.composition.slot(reference)?.slot)) {
            slot.sensitive |= read.sensitive;
            if read.mutability == Some(Mutability::Mutable) && slot.mutability == Some(Mutability::Configurable) {
                slot.mutability = read.mutability;
            }
        }
    }
}
