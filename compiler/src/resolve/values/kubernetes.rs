//! What the types of the Kubernetes profiles mean beyond their definitions: a value that is an integer or a string,
//! quantities, and the name that an object has if its template gives none.
//!
//! Invariant: a type is looked at further only if it has one of three names, so other services pay nothing.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::yaml::{Kind, Node, parse_integer};
use scarpia_ir::internal::{Quantity, object_name};
use scarpia_ir::{Builtin, Expr, Map, Value};

use super::context::Context;
use super::{Evaluator, validate};
use crate::declare::{Property, Schema, TypeId};
use crate::report::at;
use crate::resolve::instances::{SlotId, SlotState, Typed};

const INT_OR_STRING: &str = "IntOrString";
const QUANTITY: &str = "Quantity";
/// The type of an object's own `metadata`, as against that of a pod template.
const OBJECT_METADATA: &str = "Object.metadata";
const COMMUNITY_PROFILE: &str = "io.kubernetes:";

impl<'a> Evaluator<'a> {
    fn is_builtin_type(&self, id: TypeId, name: &str) -> bool {
        let own = &self.model[id];
        own.name == name && own.key_node().is_some_and(|key| self.model.scopes.is_builtin(key))
    }

    /// Whether it is one of the built-in profile's two types that take a number or a string.
    pub(super) fn is_number_or_string(&self, schema: &Schema<'a>) -> bool {
        self.is_builtin_type(schema.type_id, INT_OR_STRING) || self.is_quantity(schema)
    }

    pub(super) fn is_quantity(&self, schema: &Schema<'a>) -> bool {
        self.is_builtin_type(schema.type_id, QUANTITY)
    }

    /// Whether it is a number in the place of one of those two in the community's profile, which has them as strings.
    pub(super) fn is_community_number(&self, node: Node<'a>, schema: &Schema<'a>) -> bool {
        let own = &self.model[schema.type_id];
        let fits = match node.kind() {
            Kind::Integer => matches!(own.name, INT_OR_STRING | QUANTITY),
            Kind::Float => own.name == QUANTITY,
            _ => false,
        };
        let profile = own.declared.and_then(|(file, _)| self.program.files[file].profile.as_deref());
        fits && profile.is_some_and(|profile| profile.starts_with(COMMUNITY_PROFILE))
    }

    pub(super) fn number_or_string_literal(
        &mut self,
        node: Node<'a>,
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let written = self.literal(node, self.model.plain(TypeId::ANY), cx.operand());
        let Some(value) = written.constant() else { return written };
        match self.number_or_string(value, expected, node, cx) {
            Some(value) => Typed::literal(value, expected),
            None => self.invalid(),
        }
    }

    /// The value as the API server would store it, if it takes it.
    pub(super) fn number_or_string(
        &mut self,
        value: &Value,
        schema: &Schema<'a>,
        node: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<Value> {
        let (stored, help) = if self.is_quantity(schema) {
            let quantity = Quantity::parse(&value.to_text());
            let help = "write a number, or one with a suffix such as `500m`, `2Gi` or `1G`";
            (quantity.map(|quantity| quantity.to_string().as_str().into()), help)
        } else {
            let fits = matches!(value, Value::Integer(_) | Value::String(_));
            (fits.then(|| value.clone()), "write an integer or a string")
        };
        if value.is_null() {
            return Some(Value::Null);
        }
        if stored.is_none() {
            let mut diagnostic = self.mismatch(node, &validate::shown(value), schema, cx).help(help);
            if value.as_str().is_some() {
                diagnostic.code = Code::InvalidLiteral;
            }
            self.warn(cx, diagnostic);
        }
        stored
    }

    /// Gives a constant that is compared with a quantity the same spelling, so that `0.5` equals `500m`.
    pub(super) fn respell_quantities(&mut self, nodes: &[Node<'a>], operands: &mut [Typed<'a>], cx: Context<'_, 'a>) {
        let Some(schema) = operands.iter().map(|it| &it.schema).find(|it| self.is_quantity(it)).cloned() else {
            return;
        };
        for (node, operand) in nodes.iter().zip(operands) {
            if let Some(value) = operand.constant().cloned() {
                let respelled = self.number_or_string(&value, &schema, *node, cx);
                *operand = respelled.map_or_else(|| self.invalid(), |value| Typed::literal(value, &schema));
            }
        }
    }

    /// The IR has a quantity as text, by which `500m` would be more than `2`.
    pub(super) fn unordered_quantity(&mut self, node: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        self.fault(cx, at(Code::TypeMismatch, node, "a `Quantity` can only be tested for equality"))
    }

    /// Of an integer in a place with no type. The IR spells a huge one as a string, and only a type tells the two apart.
    pub(super) fn would_be_sent_as_string(&self, integer: Node<'a>, cx: Context<'_, 'a>) -> bool {
        let is_huge = parse_integer(integer.text()).is_some_and(|it| Value::from(it).as_str().is_some());
        is_huge && !cx.is_operand && self.program.uses_kubernetes_profile()
    }

    pub(super) fn inexact_integer(&mut self, node: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let message = "this integer is so large that a field with no type would pass it on as a string";
        let diagnostic = at(Code::InvalidLiteral, node, message);
        self.fault(cx, diagnostic.help("give the field the type `integer`, or put it in quotes if a string will do"))
    }

    /// The state of a slot, with a name added if it is the `metadata` of an object that has none.
    #[inline]
    pub(super) fn with_object_name(&mut self, id: SlotId, definition: &Property<'a>, state: SlotState) -> SlotState {
        if !self.is_builtin_type(definition.schema.type_id, OBJECT_METADATA) {
            return state;
        }
        // A selected node may be found by its filter, under any name.
        let entity = id.place.entity;
        let Some(instance) = self.graph.instance(entity).filter(|_| !self.graph.is_selected(entity)) else {
            return state;
        };
        let template = &self.graph.templates[instance.template as usize];
        let index = match (template.count, instance.index) {
            (None, _) => None,
            (Some(_), Some(index)) => Some(index.into()),
            (Some(_), None) => return state,
        };
        let name = Value::from(object_name(template.key.text(), index).as_str());
        let mut typed = match state {
            SlotState::Done(position) => self.graph.values[position as usize].clone(),
            _ => Typed::literal(Value::Null, &definition.schema),
        };
        if typed.traits.is_invalid {
            return state;
        }
        typed.expr = named(&typed.expr, name);
        self.graph.store(typed)
    }
}

/// Of metadata that is computed as a whole, only the back end can tell whether it has a name.
fn named(metadata: &Expr, name: Value) -> Expr {
    let key = Expr::Literal("name".into());
    match metadata {
        Expr::Literal(value) => {
            let mut fields = value.as_map().cloned().unwrap_or_else(Map::new);
            if fields.get("name").is_none_or(Value::is_null) {
                fields.insert("name", name);
            }
            Expr::Literal(Value::Map(fields))
        }
        Expr::Call(call) if call.call == Builtin::Map && !call.args.iter().step_by(2).any(|it| *it == key) => {
            let mut args = call.args.clone();
            args.extend([key, Expr::Literal(name)]);
            Expr::call(Builtin::Map, call.operand, args)
        }
        _ => metadata.clone(),
    }
}
