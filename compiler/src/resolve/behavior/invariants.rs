//! Resolves what must hold: the invariants of nodes and of the service, and the transitions of attributes.

use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_ir::{self as ir, Map, Value, build};

use super::Behaviors;
use crate::declare::{Named, TypeId};
use crate::report::at;
use crate::resolve::instances::{Cursor, EntityId, parts};
use crate::resolve::values::Context;

impl<'a> Behaviors<'_, 'a> {
    pub fn resolve_invariants(&mut self, entity: EntityId) {
        let layout = self.graph().entities[entity].layout.clone();
        // A fault in a table must fail a service that has the attribute, though no constant meets it.
        for (_, attribute) in parts(&layout).flat_map(|(_, part)| part.attributes.iter()) {
            self.evaluator.transitions(&attribute.schema);
        }
        if !layout.invariants.is_empty() {
            let invariants = self.invariants(layout.invariants.iter().map(|(_, own)| **own), &entity.into());
            self.evaluator.graph.behavior_mut(entity).invariants = invariants;
        }
    }

    pub fn resolve_service_invariants(&mut self, service: Node<'a>) {
        self.actions.invariants = self.written_invariants(service, &Cursor::Nowhere);
    }

    pub(super) fn written_invariants(&mut self, body: Node<'a>, this: &Cursor<'a>) -> Map<ir::Invariant> {
        self.invariants(body.section(Key::Invariants).map(|(key, body)| Named { key, body }), this)
    }

    fn invariants(&mut self, declared: impl Iterator<Item = Named<'a>>, this: &Cursor<'a>) -> Map<ir::Invariant> {
        declared.map(|own| (own.key.text(), self.invariant(own, this))).collect()
    }

    fn invariant(&mut self, declared: Named<'a>, this: &Cursor<'a>) -> ir::Invariant {
        let cx = Context::new(this);
        let typed = self.evaluator.check_as(declared.body, TypeId::BOOLEAN, cx);
        let owner = match this {
            Cursor::Place(place) if self.graph().entities[place.entity].is_phantom() => None,
            Cursor::Place(place) => Some(format!("`{}`", self.graph().id_of(place.entity))),
            Cursor::Sketch(_) => Some("this type".to_owned()),
            Cursor::Nowhere => Some("this service".to_owned()),
        };
        if let Some(owner) = owner.filter(|_| typed.constant() == Some(&Value::Bool(false))) {
            let message = format!("the invariant `{}` is false for {owner}, whatever happens", declared.key.text());
            self.evaluator.warn(cx, at(Code::InvariantBroken, declared.body, message));
        }
        build!(ir::Invariant { condition: typed.expr, location: self.evaluator.names.source_location(declared.key) })
    }
}
