//! Types arithmetic on numbers and scalars.

use std::sync::Arc;

use scarpia_grammar::yaml::{Call, Kind, Node};
use scarpia_grammar::{Code, Dialect, NEEDS_1_1};
use scarpia_ir::internal::{Class, Signature, TypeRule};
use scarpia_ir::{Builtin, Operand, Value};

use super::Evaluator;
use super::context::Context;
use super::operands::holds_quantity;
use crate::declare::{Base, Schema, TypeId};
use crate::report::at;
use crate::resolve::instances::Typed;

const PLAIN_NUMBER: Class = Class::new(&[Base::Integer, Base::Float], "a plain number", "plain numbers");

struct Factor<'a> {
    node: Node<'a>,
    typed: Typed<'a>,
}

impl<'a> Evaluator<'a> {
    /// The expected type, if it can say which units the literals of a sum have.
    pub(super) fn if_scalar<'s>(&self, expected: &'s Arc<Schema<'a>>) -> Option<&'s Arc<Schema<'a>>> {
        (self.model.base_of(expected) == Base::Scalar).then_some(expected)
    }

    pub(super) fn sum_or_difference(
        &mut self,
        builtin: Builtin,
        call: Call<'a>,
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let nodes: Vec<Node<'a>> = call.args.iter().collect();
        let calls = self.type_calls(&nodes, cx);
        if self.is_about_time(call, &calls, expected) {
            return self.time_arithmetic(builtin, call, calls, cx);
        }
        let mut hint = self.if_scalar(expected).cloned();
        if matches!(nodes[..], [only] if only.kind() == Kind::List) {
            hint = hint.map(Schema::list_of);
        }
        let (mut args, common) = self.alike_given(&nodes, calls, hint.as_ref(), cx);
        let is_scarpia = call.node.dialect().is_some_and(Dialect::is_scarpia);
        if args.len() == 1 && self.model.base_of(&common) == Base::List && is_scarpia {
            return self.total(call, args.swap_remove(0), cx);
        }
        self.arithmetic(builtin, call, args, &common, cx)
    }

    /// `sum` of one list. The IR's call gets a zero too, which has the unit that an empty list cannot show.
    fn total(&mut self, call: Call<'a>, list: Typed<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        if call.node.dialect() < Some(Dialect::Scarpia1_1) {
            let diagnostic = at(Code::TypeMismatch, call.node, "`sum` needs numbers or scalars, but this is a list");
            return self.fault(cx, diagnostic.help(NEEDS_1_1));
        }
        let entry = self.model.entry_of(&list.schema).clone();
        let number = if self.operand_tag(&entry) == Some(Operand::Float) { Value::from(0.0) } else { Value::from(0) };
        let zero = match &self.model[entry.type_id].units {
            Some(units) => Value::scalar(number, units.canonical.clone()),
            None => number,
        };
        self.arithmetic(Builtin::Total, call, vec![list, Typed::literal(zero, &entry)], &entry, cx)
    }

    /// `product`, `quotient` and `remainder`: a quantity, scaled by plain numbers.
    pub(super) fn scaling(
        &mut self,
        builtin: Builtin,
        signature: &Signature,
        call: Call<'a>,
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let model = self.model;
        let mut factors = Vec::with_capacity(call.args.len());
        for node in call.args.iter() {
            let is_scalar_text = (node.kind() == Kind::String && node.call().is_none()) || holds_quantity(node);
            let typed = match self.if_scalar(expected).filter(|_| is_scalar_text) {
                Some(scalar) => self.check(node, scalar, cx.operand()),
                None => self.infer(node, cx),
            };
            factors.push(Factor { node, typed });
        }
        let base = |factor: &Factor<'a>| model.base_of(&factor.typed.schema);
        // The IR has the scalar of a product first, wherever it was written.
        if builtin == Builtin::Product
            && let Some(scalar) = factors.iter().position(|factor| base(factor) == Base::Scalar)
        {
            factors.swap(0, scalar);
        }

        let first = &factors[0];
        // `arithmetic` checks the widest class, in its own words.
        if signature.class != Class::QUANTITY && !self.takes(call, first.node, &first.typed.schema, signature.class, cx)
        {
            return self.invalid();
        }
        let takes_integers = signature.parameters.last() == Some(&TypeRule::Plain(Base::Integer));
        let class = if takes_integers { Class::INTEGER } else { PLAIN_NUMBER };
        if !factors[1..].iter().all(|factor| self.takes(call, factor.node, &factor.typed.schema, class, cx)) {
            return self.invalid();
        }

        let has = |wanted| factors.iter().any(|factor| base(factor) == wanted);
        let result = match base(first) {
            Base::Integer | Base::Float if builtin == Builtin::Quotient || has(Base::Float) => {
                model.plain(TypeId::FLOAT)
            }
            Base::Integer if builtin == Builtin::Product && has(Base::Any) => model.plain(TypeId::ANY),
            _ => &first.typed.schema,
        };
        let result = result.clone();
        self.arithmetic(builtin, call, factors.into_iter().map(|factor| factor.typed).collect(), &result, cx)
    }

    pub(super) fn arithmetic(
        &mut self,
        builtin: Builtin,
        call: Call<'a>,
        args: Vec<Typed<'a>>,
        result: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let first = call.args.get(0).unwrap_or(call.node);
        if args.iter().any(|arg| arg.traits.is_invalid) || !self.all_take(call, first, result, Class::QUANTITY, cx) {
            return self.invalid();
        }
        // The sum of two ports need not be a port.
        let result = match self.model.base_of(result) {
            Base::Integer => self.model.plain(TypeId::INTEGER),
            Base::Float => self.model.plain(TypeId::FLOAT),
            _ => self.model.plain(result.type_id),
        };
        self.apply(builtin, self.operand_tag(result), args, result, call.node, cx)
    }
}
