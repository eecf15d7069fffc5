//! Goes into a value by field, key or index.

use std::sync::Arc;

use scarpia_grammar::yaml::{Node, Nodes};
use scarpia_grammar::{Code, Dialect};
use scarpia_ir::internal::display::counted;
use scarpia_ir::{Builtin, Mutability, Value};

use super::Evaluator;
use super::call::IndexOf;
use super::context::Context;
use super::mutability::Cause;
use crate::declare::{Base, TypeId};
use crate::report::at;
use crate::resolve::instances::Typed;

const ARTIFACT_FIELDS: [&str; 3] = ["digest", "version", "file"];

/// In Simple Profile 1.3, `INDEX` stands for the index of the node's instance.
fn is_index_keyword(key: Node<'_>) -> bool {
    key.dialect() == Some(Dialect::Simple1_3) && key.as_str() == Some("INDEX")
}

impl<'a> Evaluator<'a> {
    pub(super) fn select_all(&mut self, whole: Typed<'a>, keys: Nodes<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        if let Some(excess) = keys.get(self.options.limits.get(scarpia_grammar::Limit::Nesting)) {
            return self.fault(cx, self.options.limits.exceeded(scarpia_grammar::Limit::Nesting, excess.span()));
        }
        keys.iter().fold(whole, |whole, key| if whole.traits.is_invalid { whole } else { self.select(whole, key, cx) })
    }

    fn select(&mut self, whole: Typed<'a>, key: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let model = self.model;
        let schema = whole.schema.clone();
        let (index, part) = match self.model.base_of(&schema) {
            Base::Record => return self.select_field(whole, key, cx),
            Base::Map if Arc::ptr_eq(&schema, &self.artifact_schema) && !ARTIFACT_FIELDS.contains(&key.text()) => {
                let diagnostic = at(Code::UnknownProperty, key, format!("an artifact has no field `{}`", key.text()));
                return self.unknown_name(cx, diagnostic, key.text(), ARTIFACT_FIELDS);
            }
            Base::Map if key.is_simple_profile() && key.as_name().is_some() => {
                (Typed::literal(key.text(), &schema), model.entry_of(&schema))
            }
            Base::Map => (self.check(key, model.key_of(&schema), cx.operand()), model.entry_of(&schema)),
            Base::List if is_index_keyword(key) => (self.instance_index(key, cx), model.entry_of(&schema)),
            // With no type, only a value can show that `INDEX` is a key.
            Base::Any if is_index_keyword(key) && whole.constant().and_then(Value::as_map).is_none() => {
                (self.instance_index(key, cx), model.plain(TypeId::ANY))
            }
            Base::List => (self.check_as(key, TypeId::INTEGER, cx.operand()), model.entry_of(&schema)),
            Base::Range => (self.check_as(key, TypeId::INTEGER, cx.operand()), model.plain(TypeId::INTEGER)),
            Base::Any => (self.infer(key, cx), model.plain(TypeId::ANY)),
            _ => {
                let message = format!("the path is at {}, which has no parts", model.describe(&schema));
                let mut diagnostic = at(Code::InvalidPath, key, message);
                if model.base_of(&schema) == Base::String && cx.local.is_some() {
                    let help = "a list of nodes holds only their ids: filter and read them in one comprehension";
                    diagnostic = diagnostic.help(help);
                }
                return self.fault(cx, diagnostic);
            }
        };
        // In a validation, and for a key in an expression, a part that is absent is unset. Elsewhere it is a mistake.
        let is_mistake = !cx.is_untaken && cx.value.is_none();
        match (whole.constant(), index.constant()) {
            (Some(Value::List(items)), Some(Value::Integer(position)))
                if is_mistake && !(0..items.len() as i64).contains(position) =>
            {
                self.fault(
                    cx,
                    at(
                        Code::InvalidPath,
                        key,
                        format!(
                            "the list has {}, so none has the index {position}",
                            counted(items.len() as u64, "value")
                        ),
                    ),
                )
            }
            (Some(Value::Map(map)), Some(name))
                if is_mistake
                    && !key.dialect().is_some_and(Dialect::is_scarpia)
                    && !map.contains_key(&name.to_text()) =>
            {
                let diagnostic = at(Code::InvalidPath, key, format!("the map has no key `{}`", name.to_text()));
                self.unknown_name(cx, diagnostic, &name.to_text(), map.keys().map(|key| key.as_str()))
            }
            _ => self.apply(Builtin::Get, None, [whole, index], part, key, cx),
        }
    }

    fn instance_index(&mut self, word: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        self.own_index(IndexOf::Node, cx)
            .unwrap_or_else(|| self.fault(cx, at(Code::InvalidPath, word, "`INDEX` has a value only inside a node")))
    }

    fn select_field(&mut self, whole: Typed<'a>, key: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let schema = whole.schema.clone();
        let layout = self.model.fields_of(&schema);
        let Some(name) = self.name_argument(key, cx) else { return self.invalid() };
        let Some(field) = layout.properties.get(&name) else {
            let diagnostic =
                at(Code::UnknownProperty, key, format!("{} has no property `{name}`", self.model.title(layout)));
            return if layout.is_incomplete {
                self.invalid()
            } else {
                self.unknown_name(cx, self.model.show_declaration(diagnostic, layout), &name, layout.properties.names())
            };
        };
        self.report.refer(key, field.key);
        let mut part =
            self.apply(Builtin::Get, None, [whole, Typed::literal(name, &field.schema)], &field.schema, key, cx);
        part.traits.is_sensitive |= field.is_sensitive;
        match field.mutability.filter(|_| part.expr.as_literal().is_none() && cx.value.is_none()) {
            Some((Mutability::Mutable, _)) => part.traits.mutable = self.reason(key, Cause::Declared(field.key)),
            Some(_) => part.traits.mutable = None,
            None => {}
        }
        part
    }
}
