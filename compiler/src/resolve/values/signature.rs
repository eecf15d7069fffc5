//! Applies a signature of the table of built-ins: takes a call as it is written, and returns it with its type.
//!
//! Queries apply the same signatures, and a seeded test compares the two.

use std::sync::Arc;

use scarpia_grammar::yaml::{Call, Node};
use scarpia_ir::internal::{Comparison, Kept, Signature, TypeRule};
use scarpia_ir::{Builtin, Operand};

use super::Evaluator;
use super::context::Context;
use super::text::Extent;
use crate::declare::{Base, Schema, TypeId};
use crate::resolve::instances::Typed;

/// The arguments whose parameter is the type variable `T`, and what they make it.
struct TypeVariable<'a> {
    args: Vec<Typed<'a>>,
    /// `None` if that is no type that the built-in takes, which has been reported.
    schema: Option<Arc<Schema<'a>>>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn apply_signature(
        &mut self,
        builtin: Builtin,
        signature: &Signature,
        call: Call<'a>,
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let parameters = call.args.iter().zip(signature.parameter_types());
        let deciding: Vec<Node<'a>> =
            parameters.clone().filter(|(_, parameter)| *parameter == TypeRule::T).map(|(node, _)| node).collect();
        let variable = self.type_variable(signature, call, &deciding, expected, cx);
        let Some(t) = variable.schema else {
            // The other arguments may have faults of their own.
            for (node, parameter) in parameters.filter(|(_, parameter)| !parameter.needs_t()) {
                self.argument(node, parameter, self.model.plain(TypeId::ANY), cx);
            }
            return self.invalid();
        };

        let mut decided = variable.args.into_iter();
        let mut args = Vec::with_capacity(call.args.len());
        // What is looked for in `T`, if anything is, or else `T` itself.
        let mut compared = t.clone();
        for (node, parameter) in parameters {
            if parameter == TypeRule::T {
                args.extend(decided.next());
                continue;
            }
            let typed = self.argument(node, parameter, &t, cx);
            if parameter.needs_t() && builtin.row().comparison == Some(Comparison::Equality) {
                compared = self.instantiate(parameter, &t);
                self.check_sought(deciding[0], &t, node, parameter, &typed, cx);
            }
            args.push(typed);
        }

        let operand = match builtin.row().comparison {
            Some(Comparison::Equality) => self.equality_tag(&compared),
            Some(Comparison::Order) => self.operand_tag(&compared),
            None => (self.model.base_of(&t) == Base::Bytes).then_some(Operand::Bytes),
        };
        self.apply(builtin, operand, args, &self.result_type(signature, &t), call.node, cx)
    }

    fn type_variable(
        &mut self,
        signature: &Signature,
        call: Call<'a>,
        nodes: &[Node<'a>],
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> TypeVariable<'a> {
        let Some(&first) = nodes.first() else {
            return TypeVariable { args: Vec::new(), schema: Some(self.model.plain(TypeId::ANY).clone()) };
        };
        if !signature.shares_t() {
            let typed = self.infer(first, cx);
            let is_taken = self.takes(call, first, &typed.schema, signature.class, cx);
            return TypeVariable { schema: is_taken.then(|| typed.schema.clone()), args: vec![typed] };
        }
        let (args, common) = match signature.kept.filter(|_| self.model.base_of(expected) == Base::List) {
            Some(kept) => {
                let part = Schema::list_of(self.model.entry_of(expected).clone());
                let cx = Context { is_operand: cx.is_operand || kept == Kept::SomeEntries, ..cx };
                (nodes.iter().map(|node| self.check(*node, &part, cx)).collect(), part)
            }
            None => self.alike(nodes, None, cx),
        };
        let is_taken = self.all_take(call, first, &common, signature.class, cx);
        TypeVariable { args, schema: is_taken.then_some(common) }
    }

    /// An argument that does not decide `T`.
    fn argument(&mut self, node: Node<'a>, parameter: TypeRule, t: &Arc<Schema<'a>>, cx: Context<'_, 'a>) -> Typed<'a> {
        match parameter {
            TypeRule::Texts => self.joined_parts(node, cx),
            TypeRule::Regex => self.regex(node, Extent::Anywhere, cx),
            _ => self.check(node, &self.instantiate(parameter, t), cx.operand()),
        }
    }

    /// Warns if what is looked for in a collection can never be in it.
    fn check_sought(
        &mut self,
        collection: Node<'a>,
        t: &Arc<Schema<'a>>,
        sought: Node<'a>,
        parameter: TypeRule,
        typed: &Typed<'a>,
        cx: Context<'_, 'a>,
    ) {
        if let TypeRule::ListOf(each) = parameter {
            self.check_compared_with_each(collection, &self.instantiate(*each, t), sought, typed.constant(), cx);
        } else {
            self.check_compared(collection, &self.instantiate(parameter, t), sought, typed.constant(), cx);
        }
    }

    fn result_type(&self, signature: &Signature, t: &Arc<Schema<'a>>) -> Arc<Schema<'a>> {
        let result = self.instantiate(signature.result, t);
        // Text that is made from two host names need not be a host name.
        if self.model.base_of(&result) == Base::String && signature.kept.is_some() {
            return self.model.plain(TypeId::STRING).clone();
        }
        result
    }

    fn instantiate(&self, rule: TypeRule, t: &Arc<Schema<'a>>) -> Arc<Schema<'a>> {
        let model = self.model;
        match rule {
            TypeRule::Plain(base) => model.plain(TypeId::of(base)).clone(),
            TypeRule::T => t.clone(),
            TypeRule::EntryOfT | TypeRule::KeyOfT if model.base_of(t) == Base::Any => model.plain(TypeId::ANY).clone(),
            TypeRule::EntryOfT => model.entry_of(t).clone(),
            TypeRule::KeyOfT => model.key_of(t).clone(),
            TypeRule::ListOf(entry) => Schema::list_of(self.instantiate(*entry, t)),
            TypeRule::Texts => Schema::list_of(model.plain(TypeId::STRING).clone()),
            TypeRule::Regex => model.plain(TypeId::STRING).clone(),
        }
    }
}
