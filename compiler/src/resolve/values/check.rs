//! The type checker: takes a value as written and the type that its place needs, and returns it
//! typed and folded as far as it goes.
//!
//! The same code checks a definition in a type, where `SELF` is only a sketch, and the value of an
//! instance, where paths are followed through the graph that `resolve` builds on demand.
//!
//! Invariant: a value with an error is `invalid`, and nothing that uses it reports again.

use std::sync::Arc;

use scarpia_grammar::yaml::{Kind, Node};
use scarpia_grammar::{Code, Diagnostic, Limit};
use scarpia_ir::Mutability;

use super::Evaluator;
use super::context::Context;
use super::demand::{STACK_RESERVE, STACK_SEGMENT};
use crate::declare::{Property, Schema, TypeId};
use crate::report::at;
use crate::resolve::instances::{Cursor, Traits, Typed};

/// Of the definitions in a type, only the parameters of operations are checked with a `SELF` that prefers no part.
fn is_operation_input_in_type<'a>(node: Node<'a>, slot: &Property<'a>, cx: Context<'_, 'a>) -> bool {
    matches!(cx.this, Cursor::Sketch(_)) && !cx.prefers_part && !cx.is_probe && slot.preset() == Some(node)
}

impl<'a> Evaluator<'a> {
    /// Checks a value against the type that its place needs.
    pub fn check(&mut self, node: Node<'a>, expected: &Arc<Schema<'a>>, cx: Context<'_, 'a>) -> Typed<'a> {
        if self.report.reach.is_recording {
            self.record_use(node, expected, cx.slot);
        }
        if node.kind() == Kind::Invalid || !self.spend(1, node) {
            return self.invalid();
        }
        let call = self.call_in(node, expected).or_else(|| self.call_without_dollar(node, expected, cx));
        // Only Simple Profile's functions can be written with no `$`, and none of them takes a map.
        let cx = Context { takes_no_map: call.is_some() && node.call().is_none(), ..cx };
        // The entries of a list or map count their own bytes.
        let builds_bytes = call.is_some() || node.is_scalar();
        let mut typed = match call {
            Some(call) => {
                let result = stacker::maybe_grow(STACK_RESERVE, STACK_SEGMENT, || self.call(call, expected, cx));
                if let Some(observed) = &mut self.observed {
                    observed.results.insert(node, result.schema.type_id);
                }
                self.fit(result, expected, node, cx)
            }
            None => {
                let mut typed = self.literal(node, expected, cx);
                typed.traits.is_invalid |=
                    typed.constant().is_some_and(|value| !self.validate(value, expected, node, cx));
                typed
            }
        };
        if expected.transitions.is_some() && !cx.is_operand {
            let value = typed.constant().filter(|value| !value.is_null());
            typed.traits.is_invalid |= value.is_some_and(|value| !self.check_state(value, expected, node, cx));
        }
        if let Some(observed) = self.observed.as_mut().filter(|_| !cx.is_probe) {
            observed.value(node, expected, &typed);
        }
        let Traits { is_invalid, size, depth, .. } = typed.traits;
        self.report.reach.is_unsound |= is_invalid && !cx.is_probe && self.report.reach.is_recording;
        for (limit, used) in [(Limit::ValueSize, size as usize), (Limit::Nesting, depth.into())] {
            if used > self.options.limits.get(limit) && !is_invalid {
                return self.give_up(limit, node);
            }
        }
        if !builds_bytes || self.spend_on_bytes(size, node) { typed } else { self.invalid() }
    }

    /// Checks a value against a built-in type.
    pub fn check_as(&mut self, node: Node<'a>, expected: TypeId, cx: Context<'_, 'a>) -> Typed<'a> {
        self.check(node, self.model.plain(expected), Context { slot: None, ..cx })
    }

    /// Checks the value of a property, attribute, field or parameter.
    pub fn check_slot(&mut self, node: Node<'a>, slot: &Property<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        if is_operation_input_in_type(node, slot, cx)
            && let Some(structure) = self.structure_for_string(node, slot, cx)
        {
            return structure;
        }
        let mut typed = self.check(node, &slot.schema, cx.for_slot(slot));
        typed.traits.is_sensitive |= slot.is_sensitive;
        if let (Some((declared @ (Mutability::Immutable | Mutability::Configurable), word)), Some(reason)) =
            (slot.mutability, typed.traits.mutable)
            && cx.event.is_none()
        {
            let message =
                format!("`{}` is {}, but its value depends on mutable data", slot.key.text(), declared.as_str());
            let diagnostic = self
                .mutable_chain(node, reason, message)
                .related(word.span(), format!("it is declared {} here", declared.as_str()));
            self.warn(cx, diagnostic.help("declare it `mutable`, or compute it from data that does not change"));
            typed.traits.mutable = None;
        }
        typed
    }

    pub fn invalid(&self) -> Typed<'a> {
        let mut typed = Typed::unknown(self.model.plain(TypeId::ANY));
        typed.traits.is_invalid = true;
        typed
    }

    /// Reports an error, and gives the value that stands in for the faulty one.
    #[cold]
    pub fn fault(&mut self, cx: Context<'_, 'a>, diagnostic: Diagnostic) -> Typed<'a> {
        self.warn(cx, diagnostic);
        self.invalid()
    }

    #[cold]
    pub fn warn(&mut self, cx: Context<'_, 'a>, diagnostic: Diagnostic) {
        match cx.is_probe {
            false => self.report.add(diagnostic),
            true if diagnostic.is_error() => self.probe_fault = Some(Box::new(diagnostic)),
            true => {}
        }
    }

    /// Reports a name that is not found, with the nearest that is.
    #[cold]
    pub fn unknown_name<'n>(
        &mut self,
        cx: Context<'_, 'a>,
        diagnostic: Diagnostic,
        name: &str,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Typed<'a> {
        let diagnostic = if cx.is_probe { diagnostic } else { self.report.suggest(diagnostic, name, names) };
        self.fault(cx, diagnostic)
    }

    /// `found` says what the value is, as in `a string`.
    #[cold]
    pub(super) fn mismatch(
        &self,
        node: Node<'a>,
        found: &str,
        expected: &Schema<'a>,
        cx: Context<'_, 'a>,
    ) -> Diagnostic {
        let wanted = self.model.describe(expected);
        let Some(slot) = cx.slot else {
            return at(Code::TypeMismatch, node, format!("this should be {wanted}, but it is {found}"));
        };
        let name = slot.key.text();
        let subject =
            if std::ptr::eq(&*slot.schema, expected) { format!("`{name}`") } else { format!("an entry of `{name}`") };
        let diagnostic = at(Code::TypeMismatch, node, format!("{subject} needs {wanted}, but this is {found}"));
        if self.model.scopes.is_builtin(slot.type_at) {
            diagnostic
        } else {
            diagnostic.related(slot.type_at.span(), "its type is declared here")
        }
    }
}
