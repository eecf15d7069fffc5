//! Checks the arguments that are text: the parts of `concat` and `join`, and regular expressions.

use std::collections::HashSet;
use std::sync::Arc;

use scarpia_grammar::yaml::{Call, Kind, Node};
use scarpia_grammar::{Code, Dialect, Limit};
use scarpia_ir::internal::{Signature, is_too_costly, pattern_size};
use scarpia_ir::{Builtin, Expr, Value};

use super::Evaluator;
use super::context::Context;
use crate::declare::{Base, Schema, TypeId};
use crate::report::at;
use crate::resolve::instances::Typed;

/// How much of a string a regular expression must match.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    Anywhere,
    Whole,
}

impl<'a> Evaluator<'a> {
    pub(super) fn concat(
        &mut self,
        signature: &Signature,
        call: Call<'a>,
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let string = self.model.plain(TypeId::STRING);
        let has_list =
            self.model.base_of(expected) == Base::List || call.args.iter().any(|arg| arg.kind() == Kind::List);
        if !has_list && call.node.is_simple_profile() {
            return self.simple_profile_concat(call, cx);
        }
        if has_list || call.args.iter().all(|arg| arg.call().is_some()) {
            return self.apply_signature(Builtin::Concat, signature, call, expected, cx);
        }
        let parts: Vec<_> = call.args.iter().map(|arg| self.text_part(arg, cx)).collect();
        self.apply(Builtin::Concat, None, parts, string, call.node, cx)
    }

    /// Simple Profile joins the text of anything.
    fn simple_profile_concat(&mut self, call: Call<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let string = self.model.plain(TypeId::STRING);
        let mut parts = Vec::with_capacity(call.args.len());
        for node in call.args.iter() {
            parts.push(match node.as_name() {
                Some(text) => Typed::literal(text, string),
                None => self.infer(node, cx),
            });
        }
        let first = parts.first().map(|first| &first.schema);
        let result = first.filter(|first| self.model.base_of(first) == Base::List).unwrap_or(string).clone();
        self.apply(Builtin::Concat, None, parts, &result, call.node, cx)
    }

    /// A regular expression. If it is a constant, it is compiled now.
    pub(super) fn regex(&mut self, pattern: Node<'a>, extent: Extent, cx: Context<'_, 'a>) -> Typed<'a> {
        let mut regex = self.check_as(pattern, TypeId::STRING, cx.operand());
        let Some(written) = regex.constant().and_then(Value::as_str) else { return regex };
        let used = match extent {
            Extent::Anywhere => written.to_owned(),
            // A `$` alone would let a last newline through.
            Extent::Whole => format!(r"^(?:{written})$(?!\n)"),
        };
        match pattern_size(&used) {
            Ok(bytes) if self.spend_on_pattern(&used, bytes, pattern) => {}
            Ok(_) => return self.invalid(),
            Err(error) if is_too_costly(&error) => return self.give_up(Limit::PatternCost, pattern),
            Err(problem) => {
                let message = format!("this is not a usable regular expression: {problem}");
                return self.fault(cx, at(Code::InvalidLiteral, pattern, message));
            }
        }
        regex.expr = Expr::Literal(used.as_str().into());
        regex
    }

    /// The separators of `token` are a set, so one that stands twice shows that a whole string was meant.
    pub(super) fn check_separators(&mut self, separators: Node<'a>, cx: Context<'_, 'a>) {
        let mut seen = HashSet::new();
        let text = separators.as_str().filter(|_| separators.call().is_none()).unwrap_or_default();
        if let Some(repeated) = text.chars().find(|c| !seen.insert(*c)) {
            let message =
                format!("`token` cuts at each of these characters, and `{}` is here twice", repeated.escape_debug());
            let diagnostic = at(Code::RepeatedSeparator, separators, message)
                .note("some tools cut at the whole string, but the standard does not")
                .help("give one character to cut at, and count the empty parts in the index");
            self.warn(cx, diagnostic);
        }
    }

    /// The list that `join` takes.
    pub(super) fn joined_parts(&mut self, node: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        if node.is_simple_profile() {
            return self.check_as(node, TypeId::LIST, cx.operand());
        }
        let strings = Schema::list_of(self.model.plain(TypeId::STRING).clone());
        if node.kind() == Kind::List {
            let parts: Vec<_> = node.items().iter().map(|item| self.text_part(item, cx)).collect();
            return self.apply(Builtin::List, None, parts, &strings, node, cx);
        }
        if node.call().is_none() {
            return self.check(node, &strings, cx.operand());
        }
        let list = self.infer(node, cx);
        if self.model.base_of(&list.schema) == Base::List
            && self.model.base_of(self.model.entry_of(&list.schema)).has_plain_text()
        {
            self.tolerate_as_text(node, &list.schema, cx);
            return list;
        }
        self.fit(list, &strings, node, cx.operand())
    }

    /// A part of `concat` or `join`. TOSCA 2.0 has no other way to put a number into a string, so that is tolerated.
    fn text_part(&mut self, node: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let typed = self.infer(node, Context { takes_no_map: true, ..cx });
        if !self.model.base_of(&typed.schema).has_plain_text() {
            return self.fit(typed, self.model.plain(TypeId::STRING), node, cx.operand());
        }
        self.tolerate_as_text(node, &typed.schema, cx);
        typed
    }

    fn tolerate_as_text(&mut self, node: Node<'a>, schema: &Schema<'a>, cx: Context<'_, 'a>) {
        if !node.dialect().is_some_and(Dialect::is_scarpia) {
            let message = format!("TOSCA 2.0 joins only strings, and this is {}", self.model.describe(schema));
            self.warn(cx, at(Code::UnquotedString, node, message).note("Scarpia uses its text"));
        }
    }
}
