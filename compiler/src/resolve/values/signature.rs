//! Applies a signature of the table of built-ins: takes a call as it is written, and returns it with its type.
//!
//! Queries apply the same signatures, and a seeded test compares the two.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::yaml::{Call, Kind, Node};
use scarpia_ir::internal::{Class, Comparison, Kept, Signature, TypeRule};
use scarpia_ir::{Builtin, Operand};

use super::Evaluator;
use super::call::written_name;
use super::context::Context;
use super::text::Extent;
use crate::declare::{Base, Schema, TypeId};
use crate::report::at;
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
            parameters.clone().filter(|(_, parameter)| parameter.decides_t()).map(|(node, _)| node).collect();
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
            if parameter.decides_t() {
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
            Some(Comparison::Order | Comparison::Arithmetic) => self.operand_tag(&compared),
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
        if signature.parameters[0] != TypeRule::T && signature.parameters[0].decides_t() {
            return self.type_of_entries(signature, call, first, expected, cx);
        }
        if !signature.shares_t() {
            let typed = self.infer(first, cx);
            let is_taken = self.takes(call, first, &typed.schema, signature.class, cx);
            return TypeVariable { schema: is_taken.then(|| typed.schema.clone()), args: vec![typed] };
        }
        let base = self.model.base_of(expected);
        let is_collection = matches!(base, Base::List | Base::Map) && signature.class.admits(base);
        let (args, common) = match signature.kept.filter(|_| is_collection) {
            Some(kept) => {
                // Each part has the entries of the whole, but need not meet its validation.
                let key = (base == Base::Map).then(|| self.model.key_of(expected).clone());
                let entry = Some(self.model.entry_of(expected).clone());
                let part = Arc::new(Schema { key, entry, ..Schema::of(TypeId::of(base)) });
                let cx = Context { is_operand: cx.is_operand || kept == Kept::SomeEntries, ..cx };
                (nodes.iter().map(|node| self.check(*node, &part, cx)).collect(), part)
            }
            None => self.alike(
                nodes,
                self.if_scalar(expected).filter(|_| signature.result == TypeRule::T && signature.kept.is_none()),
                cx,
            ),
        };
        let is_taken = self.all_take(call, first, &common, signature.class, cx);
        TypeVariable { args, schema: is_taken.then_some(common) }
    }

    /// For a parameter that is a list of `T`.
    fn type_of_entries(
        &mut self,
        signature: &Signature,
        call: Call<'a>,
        node: Node<'a>,
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> TypeVariable<'a> {
        let list = match self.if_scalar(expected).filter(|_| node.kind() == Kind::List) {
            Some(scalar) => self.check(node, &Schema::list_of(scalar.clone()), cx.operand()),
            None => self.one_of(call, node, Class::LIST, cx),
        };
        let entry = self.instantiate(TypeRule::EntryOfT, &list.schema);
        let is_taken = signature.class.admits(self.model.base_of(&entry));
        if !is_taken {
            let wanted = signature.class.plural;
            let found = self.model.describe(&list.schema);
            let message = format!("{} needs a list of {wanted}, but this is {found}", written_name(call));
            self.warn(cx, at(Code::TypeMismatch, node, message));
        }
        TypeVariable { args: vec![list], schema: is_taken.then_some(entry) }
    }

    /// A key of a map, or a list of them.
    fn keys_argument(&mut self, node: Node<'a>, map: &Arc<Schema<'a>>, cx: Context<'_, 'a>) -> Typed<'a> {
        let key = self.instantiate(TypeRule::KeyOfT, map);
        let typed = self.infer(node, cx);
        let wanted = if self.model.base_of(&typed.schema) == Base::List { Schema::list_of(key) } else { key };
        self.fit(typed, &wanted, node, cx.operand())
    }

    /// An argument that does not decide `T`.
    fn argument(&mut self, node: Node<'a>, parameter: TypeRule, t: &Arc<Schema<'a>>, cx: Context<'_, 'a>) -> Typed<'a> {
        match parameter {
            TypeRule::Texts => self.joined_parts(node, cx),
            TypeRule::KeysOfT => self.keys_argument(node, t, cx),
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
            TypeRule::MeanOfT if model.base_of(t).is_number() => model.plain(TypeId::FLOAT).clone(),
            TypeRule::T | TypeRule::MeanOfT => t.clone(),
            TypeRule::EntryOfT | TypeRule::KeyOfT if model.base_of(t) == Base::Any => model.plain(TypeId::ANY).clone(),
            TypeRule::EntryOfT => model.entry_of(t).clone(),
            TypeRule::KeyOfT | TypeRule::KeysOfT => model.key_of(t).clone(),
            TypeRule::ListOf(entry) => Schema::list_of(self.instantiate(*entry, t)),
            TypeRule::Texts => Schema::list_of(model.plain(TypeId::STRING).clone()),
            TypeRule::Regex => model.plain(TypeId::STRING).clone(),
        }
    }
}
