//! Checks a call of a built-in: takes its row of the table in `scarpia-ir`, and picks the rule that types it.
//!
//! An ordinary built-in needs nothing here, since its signatures say everything.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::yaml::{Call, Node};
use scarpia_ir::internal::{Arity, Class, Form, Row};
use scarpia_ir::{Builtin, Value};

use super::Evaluator;
use super::context::Context;
use crate::declare::{Base, Schema, TypeId};
use crate::report::at;
use crate::resolve::instances::Typed;

/// What a message says that the built-in takes.
fn wanted_arguments(row: &Row) -> String {
    if let Some(words) = row.arguments {
        return words.into();
    }
    match row.arity() {
        Arity { fewest: 1, most: 1 } => "one argument".into(),
        Arity { fewest: 1, most: usize::MAX } => "at least one argument".into(),
        Arity { fewest: 2, most: 2 } => "two arguments".into(),
        other => other.to_string(),
    }
}

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(super) fn builtin_call(
        &mut self,
        builtin: Builtin,
        call: Call<'a>,
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let row = builtin.row();
        let lists_constants = call.args.len() > 2 && call.args.iter().all(|arg| arg.call().is_none());
        if let Some(value) = cx.value.filter(|_| row.form == Form::ValueInList && lists_constants) {
            return self.bare_valid_values(call, value, cx);
        }
        let Some(signature) = row.signature(call.args.len()) else {
            return self.wrong_count(call, &wanted_arguments(row), cx);
        };
        let nodes: Vec<Node<'a>> = call.args.iter().collect();
        if builtin == Builtin::Token {
            self.check_separators(nodes[1], cx);
        }
        match row.form {
            _ if builtin == Builtin::Now => self.now(call, cx),
            Form::Ordinary | Form::Syntax | Form::EntryInCollection => {
                self.apply_signature(builtin, signature, call, expected, cx)
            }
            Form::Connective => self.connective(builtin, call, cx),
            Form::Equality => {
                let (mut args, common) = self.alike(&nodes, None, cx);
                self.respell_quantities(&nodes, &mut args, cx);
                self.check_equality(&nodes, &args, cx);
                self.test(builtin, self.equality_tag(&common), args, call, cx)
            }
            Form::Ordering => self.ordering(builtin, call, &nodes, cx),
            Form::ValueInList => self.membership(call, nodes[0], nodes[1], cx),
            Form::Concat => self.concat(signature, call, expected, cx),
            Form::Addition => self.sum_or_difference(builtin, call, expected, cx),
            Form::Scaling => self.scaling(builtin, signature, call, expected, cx),
        }
    }

    /// `$valid_values: [ a, b, c ]` in a validation, which real profiles write for `[ $value, [ a, b, c ] ]`.
    fn bare_valid_values(&mut self, call: Call<'a>, value: &Typed<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let message = "`$valid_values` takes the value and a list, and this is the list alone";
        let diagnostic = at(Code::NonstandardDefinition, call.node, message);
        self.warn(cx, diagnostic.help("write `$valid_values: [ $value, [ … ] ]`"));
        let allowed: Vec<_> = call.args.iter().map(|arg| self.check(arg, &value.schema, cx.operand())).collect();
        let allowed = self.apply(Builtin::List, None, allowed, &Schema::list_of(value.schema.clone()), call.node, cx);
        self.test(Builtin::ValidValues, self.equality_tag(&value.schema), [value.clone(), allowed], call, cx)
    }

    /// `and` and `or`.
    pub(super) fn connective(&mut self, builtin: Builtin, call: Call<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let decisive = Value::Bool(builtin == Builtin::Or);
        let mut inner = cx;
        let mut args = Vec::with_capacity(call.args.len());
        for node in call.args.iter() {
            let typed = self.check_as(node, TypeId::BOOLEAN, inner.operand());
            // What follows an argument that may decide the result may never be evaluated, so it may fault.
            inner.is_untaken |= typed.constant().is_none_or(|value| *value == decisive);
            args.push(typed);
        }
        self.test(builtin, None, args, call, cx)
    }

    pub(super) fn ordering(
        &mut self,
        builtin: Builtin,
        call: Call<'a>,
        nodes: &[Node<'a>],
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let (args, common) = self.alike(nodes, None, cx);
        if args.iter().any(|arg| arg.traits.is_invalid) || !self.all_take(call, nodes[0], &common, Class::ORDERED, cx) {
            return self.invalid();
        }
        if args.iter().any(|arg| self.is_quantity(&arg.schema)) {
            return self.unordered_quantity(call.node, cx);
        }
        self.test(builtin, self.operand_tag(&common), args, call, cx)
    }

    /// `valid_values`, and `in` with a list that is written out.
    pub(super) fn membership(
        &mut self,
        call: Call<'a>,
        value: Node<'a>,
        list: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let args = if value.call().is_none() && list.call().is_some() {
            let all = self.one_of(call, list, Class::LIST, cx);
            let entry = self.model.entry_of(&all.schema).clone();
            let one = self.check(value, &entry, cx.operand());
            self.check_compared(list, &entry, value, one.constant(), cx);
            [one, all]
        } else {
            let one = self.infer(value, cx);
            // On a list, Simple Profile files mean the constraint for each entry.
            if call.node.is_simple_profile()
                && self.model.base_of(&one.schema) == Base::List
                && list.items().iter().all(Node::is_scalar)
            {
                let all = self.check(list, &one.schema, cx.operand());
                return self.test(Builtin::HasAllEntries, None, [all, one], call, cx);
            }
            let all = self.check(list, &Schema::list_of(one.schema.clone()), cx.operand());
            self.check_compared_with_each(value, &one.schema, list, all.constant(), cx);
            [one, all]
        };
        self.test(Builtin::ValidValues, self.equality_tag(&args[0].schema), args, call, cx)
    }
}
