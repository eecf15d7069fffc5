//! Resolves `derived_from`, breaks its cycles, and orders types so that parents come first.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::{Kind, Node};

use super::{Base, Model, TypeId};
use crate::report::{Report, at};

/// How many steps of a cycle a diagnostic shows.
const SHOWN_STEPS: usize = 10;

impl<'a> Model<'a> {
    /// Links the types from position `first` on, and returns them with each after its parent.
    pub(super) fn link_parents(&mut self, first: usize, report: &mut Report<'a>) -> Vec<TypeId> {
        for id in self.type_ids().skip(first) {
            match self.parent_of(id, report) {
                Ok(parent) => self.types[id.index()].parent = parent,
                Err(()) => self.mark_incomplete(id),
            }
        }
        let mut walk_of = vec![0; self.types.len()];
        let mut order = Vec::with_capacity(self.types.len() - first);
        for start in self.type_ids().skip(first) {
            let mut chain = Vec::new();
            let mut next = Some(start);
            while let Some(id) = next.filter(|id| id.index() >= first && walk_of[id.index()] == 0) {
                walk_of[id.index()] = start.0;
                chain.push(id);
                next = self[id].parent;
            }
            if let Some(position) = next
                .filter(|id| walk_of[id.index()] == start.0)
                .and_then(|id| chain.iter().position(|other| *other == id))
            {
                self.break_cycle(&chain[position..], report);
            }
            for id in chain.into_iter().rev() {
                self.attach(id);
                order.push(id);
            }
        }
        order
    }

    fn parent_of(&self, id: TypeId, report: &mut Report<'a>) -> Result<Option<TypeId>, ()> {
        let (kind, Some(body)) = (self[id].kind, self[id].body()) else { return Ok(None) };
        match body.entry(Key::DerivedFrom).map(|(_, name)| name) {
            _ if body.kind() == Kind::Invalid => Err(()),
            // The 1.x standard names this type as the parent of every root, and never defines it.
            Some(name) if name.is_simple_profile() && name.text() == "tosca.entity.Root" => Ok(None),
            Some(name) if self.is_root_of_other_kind(kind, name) => {
                let message = format!("`{}` is not a {} type", name.text(), kind.noun());
                let diagnostic = at(Code::NonstandardDefinition, name, message);
                report.add(diagnostic.note("Scarpia derives the type from the root of its own kind"));
                Ok(self.implicit_parent(id))
            }
            Some(name) => self.resolve_type(kind, name, report).map(Some).ok_or(()),
            None if body.is_simple_profile() && kind != TypeKind::Data => Ok(self.implicit_parent(id)),
            None => Ok(None),
        }
    }

    /// The normative root of a type's kind, unless the type is that root or its parent.
    fn implicit_parent(&self, id: TypeId) -> Option<TypeId> {
        let own = &self[id];
        let (_, version) = self.scopes.normative?;
        let root = self.normative_type(own.kind, version.find(own.kind.section(), "Root")?.name)?;
        let parent_of_root = self[root].body().and_then(|body| body.field_text(Key::DerivedFrom));
        (self[root].name != own.name && parent_of_root != Some(own.name)).then_some(root)
    }

    /// Such as `tosca.nodes.Root`, as the parent of a data type.
    fn is_root_of_other_kind(&self, kind: TypeKind, name: Node<'a>) -> bool {
        let Some((_, version)) = self.scopes.normative.filter(|_| name.is_simple_profile()) else { return false };
        let is_root =
            |other: TypeKind| version.find(other.section(), "Root").is_some_and(|root| root.name == name.text());
        name.text().ends_with(".Root")
            && TypeKind::ALL.into_iter().any(|other| other != kind && is_root(other))
            && self.find_type(kind, name, &mut Report::default()).is_none()
    }

    fn break_cycle(&mut self, cycle: &[TypeId], report: &mut Report<'a>) {
        let parent_name =
            |id: TypeId| self[id].body().and_then(|body| body.field(Key::DerivedFrom)).or(self[id].key_node());
        let (Some(&last), Some(first)) = (cycle.last(), cycle.first().copied().and_then(parent_name)) else { return };
        let names: Vec<&str> = cycle.iter().chain(&cycle[..1]).take(SHOWN_STEPS).map(|id| self[*id].name).collect();
        let mut diagnostic = at(Code::TypeCycle, first, format!("`{}` derives from itself", names[0])).note(format!(
            "the cycle is {}{}",
            names.join(" → "),
            if cycle.len() >= SHOWN_STEPS { " → …" } else { "" }
        ));
        for (id, name) in cycle.iter().skip(1).take(SHOWN_STEPS).filter_map(|id| Some((*id, parent_name(*id)?))) {
            diagnostic = diagnostic.related(name.span(), format!("`{}` derives from `{}`", self[id].name, name.text()));
        }
        report.add(diagnostic);
        self.types[last.index()].parent = None;
        self.mark_incomplete(last);
    }

    fn mark_incomplete(&mut self, id: TypeId) {
        let broken = &mut self.types[id.index()];
        Arc::make_mut(&mut broken.layout).is_incomplete = true;
        if broken.kind == TypeKind::Data && broken.body().and_then(|body| body.field(Key::Properties)).is_none() {
            broken.base = Base::Any;
        }
    }

    /// Takes over from the parent what must be known before any type is flattened.
    fn attach(&mut self, id: TypeId) {
        let Some(parent_id) = self[id].parent else { return };
        let parent = &self[parent_id];
        let far = &self[self[parent_id].jump];
        let jump = if parent.depth - far.depth == far.depth - self[far.jump].depth { far.jump } else { parent_id };
        let depth = parent.depth + 1;
        let base = parent.base;
        let is_incomplete = parent.layout.is_incomplete;
        let child = &mut self.types[id.index()];
        (child.depth, child.jump, child.base) = (depth, jump, base);
        if is_incomplete {
            Arc::make_mut(&mut child.layout).is_incomplete = true;
        }
    }
}
