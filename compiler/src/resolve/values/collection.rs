//! Checks lists, maps, ranges and the values of complex data types.

use std::sync::Arc;

use scarpia_grammar::yaml::{Call, Kind, Node, insertion};
use scarpia_grammar::{Code, Diagnostic};
use scarpia_ir::{Builtin, Expr, Text, Value};

use super::Evaluator;
use super::assignment::{unset_value, written_secret};
use super::context::Context;
use super::demand::{STACK_RESERVE, STACK_SEGMENT};
use crate::declare::{Base, Layout, Property, Schema, TypeId};
use crate::plain::is_lenient;
use crate::report::{at, listed};
use crate::resolve::instances::{Traits, Typed};

/// The type that all of some values have, found one value at a time.
#[derive(Default)]
struct Common<'a>(Option<Option<Arc<Schema<'a>>>>);

impl<'a> Common<'a> {
    fn add(&mut self, schema: &Arc<Schema<'a>>) {
        match &self.0 {
            None => self.0 = Some(Some(schema.clone())),
            Some(Some(first)) if !is_same(first, schema) => self.0 = Some(None),
            Some(_) => {}
        }
    }
}

fn is_same(a: &Schema<'_>, b: &Schema<'_>) -> bool {
    a.type_id == b.type_id
        && a.entry.is_some() == b.entry.is_some()
        && a.entry.iter().zip(&b.entry).all(|(a, b)| is_same(a, b))
}

/// A list, as a constant if every entry is one.
pub(super) fn list_expr(items: Vec<Expr>) -> Expr {
    if items.iter().all(|item| item.as_literal().is_some()) {
        return Expr::Literal(items.into_iter().map(into_value).collect());
    }
    Expr::call(Builtin::List, None, items)
}

fn into_value(expr: Expr) -> Value {
    if let Expr::Literal(value) = expr { value } else { Value::Null }
}

fn key_text(key: &Expr) -> Option<Text> {
    key.as_literal().map(Value::to_text)
}

/// A map, as a constant if every key and value is one.
fn map_expr(entries: Vec<(Expr, Expr)>) -> Expr {
    if entries.iter().all(|(key, value)| key.as_literal().is_some() && value.as_literal().is_some()) {
        let entries = entries.into_iter().map(|(key, value)| (key_text(&key).unwrap_or_default(), into_value(value)));
        return Expr::Literal(Value::Map(entries.collect()));
    }
    map_call(entries)
}

fn map_call(mut entries: Vec<(Expr, Expr)>) -> Expr {
    entries.sort_by_cached_key(|(key, _)| key_text(key));
    Expr::call(Builtin::Map, None, entries.into_iter().flat_map(|(key, value)| [key, value]).collect())
}

impl<'a> Evaluator<'a> {
    pub(super) fn list(&mut self, node: Node<'a>, expected: &Arc<Schema<'a>>, cx: Context<'_, 'a>) -> Typed<'a> {
        let entry = self.model.entry_of(expected);
        let mut traits = Traits::default();
        let mut common = Common::default();
        let mut items = Vec::with_capacity(node.items().len());
        for item in node.items().iter() {
            let typed = self.check(item, entry, cx);
            let takes_null = matches!(self.model.base_of(entry), Base::Any | Base::Nil);
            if typed.is_unset() && item.call().is_some() && !takes_null && !cx.is_operand && !cx.is_untaken {
                let diagnostic = at(Code::UnsetProperty, item, "this gives no value, so the list has a `null` here");
                self.warn(cx, diagnostic.help("give a value to what it reads, or leave the entry out"));
            }
            traits.join(typed.traits);
            common.add(&typed.schema);
            items.push(typed.expr);
        }
        Typed {
            expr: list_expr(items),
            schema: self.collection_schema(expected, TypeId::LIST, common),
            traits: traits.nested(),
        }
    }

    /// What was expected, or else what the entries show.
    fn collection_schema(&self, expected: &Arc<Schema<'a>>, id: TypeId, common: Common<'a>) -> Arc<Schema<'a>> {
        let says_nothing = self.model.base_of(expected) == Base::Any
            || (expected.type_id == id && expected.entry.is_none() && expected.key.is_none());
        if says_nothing { Arc::new(Schema { entry: common.0.flatten(), ..Schema::of(id) }) } else { expected.clone() }
    }

    pub fn map(&mut self, node: Node<'a>, expected: &Arc<Schema<'a>>, cx: Context<'_, 'a>) -> Typed<'a> {
        let key_schema = self.model.key_of(expected);
        let entry = self.model.entry_of(expected);
        let takes_any_key = self.model.base_of(expected) == Base::Any
            || (node.is_simple_profile() && key_schema.type_id == TypeId::STRING);
        let mut traits = Traits::default();
        let mut common = Common::default();
        let mut entries = Vec::with_capacity(node.entries().len());
        for (key, value) in node.entries() {
            let key = match key.kind() {
                _ if key.function_name().is_some_and(|_| key.text().contains(' ')) => {
                    let diagnostic = at(
                        Code::UnknownFunction,
                        key,
                        "this key starts with `$`, but is no call, so it is read as text",
                    );
                    self.warn(cx, diagnostic.help("write a call as `{ $name: [ … ] }`, and a plain `$` as `$$`"));
                    Typed::literal(key.text(), key_schema)
                }
                _ if key.function_name().is_some() => self.crowded_call(key, cx),
                Kind::Integer | Kind::Float | Kind::Bool if takes_any_key => Typed::literal(key.text(), key_schema),
                Kind::List | Kind::Map if takes_any_key => self.check_as(key, TypeId::ANY, cx),
                _ => self.check(key, key_schema, Context { slot: None, ..cx }),
            };
            let typed = self.check(value, entry, cx);
            traits.join(key.traits);
            traits.join(typed.traits);
            common.add(&typed.schema);
            if !typed.is_unset() || (value.is_null() && matches!(self.model.base_of(entry), Base::Any | Base::Nil)) {
                entries.push((key.expr, typed.expr));
            }
        }
        Typed {
            expr: map_expr(entries),
            schema: self.collection_schema(expected, TypeId::MAP, common),
            traits: traits.nested(),
        }
    }

    /// A map literal that has a key which is computed. Of two equal keys, the later wins.
    #[inline(never)]
    pub(super) fn computed_map(
        &mut self,
        call: Call<'a>,
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let any = self.model.plain(TypeId::ANY);
        let expected = if self.model.base_of(expected) == Base::Map { expected } else { any };
        let mut common = Common::default();
        let mut args = Vec::with_capacity(call.args.len());
        for (key, value) in call.args.iter().step_by(2).zip(call.args.iter().skip(1).step_by(2)) {
            args.push(self.check(key, self.model.key_of(expected), Context { slot: None, ..cx }));
            let typed = self.check(value, self.model.entry_of(expected), cx);
            common.add(&typed.schema);
            args.push(typed);
        }
        let schema = self.collection_schema(expected, TypeId::MAP, common);
        let mut typed = self.apply(Builtin::Map, None, args, &schema, call.node, cx);
        typed.traits = typed.traits.nested();
        typed
    }

    fn crowded_call(&mut self, key: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let diagnostic = at(Code::InvalidCall, key, "a function call is a map with one key, but this map has more");
        self.fault(cx, diagnostic.help("for a key that starts with a plain `$`, write `$$`"))
    }

    pub fn record(&mut self, node: Node<'a>, expected: &Arc<Schema<'a>>, cx: Context<'_, 'a>) -> Typed<'a> {
        let layout = self.model.fields_of(expected);
        let mut traits = Traits::default();
        let mut entries = Vec::with_capacity(layout.properties.len().min(16));
        let mut is_whole = true;
        let mut is_given = vec![false; layout.properties.len()];
        for (key, value) in node.entries() {
            let Some(position) = layout.properties.position(key.value_text()) else {
                traits.is_invalid = true;
                match key.function_name() {
                    Some(_) => _ = self.crowded_call(key, cx),
                    None => self
                        .unknown_property(layout, node, key, cx)
                        .into_iter()
                        .for_each(|meant| is_given[meant] = true),
                }
                continue;
            };
            let (name, field) = layout.properties.at(position);
            self.report.refer(key, field.key);
            if value.is_null() && self.null_means_unset(value, field) {
                continue;
            }
            is_given[position] = true;
            // An operand is only compared, and a fixed field may be given its own value again.
            let repeats_fixed = field.fixed.is_some_and(|fixed| fixed.span().text() == value.span().text());
            if !cx.is_operand && !repeats_fixed && !self.may_assign(key, value, field, cx) {
                traits.is_invalid = true;
                continue;
            }
            if field.is_sensitive && !cx.is_operand && value.is_scalar() && !value.is_null() && value.call().is_none() {
                self.report.keep_secret(value.span());
                self.warn(cx, written_secret(value, field));
            }
            let typed = self.check_slot(value, field, cx);
            traits.join(typed.traits);
            if self.is_required_and_unset(&typed, field, cx) {
                self.warn(cx, unset_value(value, field));
                is_whole = false;
            }
            if !typed.is_unset() || value.is_null() {
                entries.push((Expr::Literal(name.into()), typed.expr));
            }
        }
        let mut missing = Vec::new();
        for ((name, field), _) in layout.properties.iter().zip(is_given).filter(|(_, is_given)| !is_given) {
            match self.field_preset(field, cx) {
                Some(typed) => {
                    traits.join(typed.traits);
                    if self.is_required_and_unset(&typed, field, cx) {
                        let message = format!("the default of the required field `{name}` gives no value here");
                        self.warn(cx, at(Code::UnsetProperty, node, message).help("give the field a value"));
                        is_whole = false;
                    }
                    if !typed.is_unset() {
                        entries.push((Expr::Literal(name.into()), typed.expr));
                    }
                }
                None if field.is_required && !cx.is_operand => missing.push(&**field),
                None => {}
            }
        }
        if !missing.is_empty() {
            let owner = format!("this `{}`", self.model[expected.type_id].name);
            traits.join(self.fault(cx, self.missing_properties(node, &owner, &missing, node, &[])).traits);
        }
        // The IR holds no constant that breaks its type, so a record that lacks a required field is built at run time.
        let expr = if is_whole { map_expr(entries) } else { map_call(entries) };
        Typed { expr, schema: expected.clone(), traits: traits.nested() }
    }

    fn is_required_and_unset(&self, typed: &Typed<'a>, field: &Property<'a>, cx: Context<'_, 'a>) -> bool {
        field.is_required && !cx.is_operand && self.lacks_value(typed, field)
    }

    /// Simple Profile files and inputs files write null for "no value".
    pub(super) fn null_means_unset(&self, null: Node<'a>, slot: &Property<'a>) -> bool {
        is_lenient(null) && self.model.base(&slot.schema) != Base::Nil
    }

    /// Reports a key that is no property, and gives the position of the one that it probably means.
    #[cold]
    pub fn unknown_property(
        &mut self,
        layout: &Layout<'a>,
        map: Node<'a>,
        key: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<usize> {
        if layout.is_incomplete || key.kind() == Kind::Invalid {
            return None;
        }
        let mut diagnostic =
            at(Code::UnknownProperty, key, format!("{} has no property `{}`", self.model.title(layout), key.text()));
        if layout.attributes.get(key.text()).is_some() {
            diagnostic = diagnostic.help("it is an attribute: give its initial value under `attributes`");
        }
        let unwritten = layout.properties.names().filter(|name| map.entries().len() > 64 || map.get(name).is_none());
        let diagnostic = self.report.suggest(self.model.show_declaration(diagnostic, layout), key.text(), unwritten);
        let meant = diagnostic.fix.as_ref().and_then(|fix| layout.properties.position(&fix.edits.first()?.text));
        self.warn(cx, diagnostic);
        meant
    }

    /// The fix writes into the map that `path` leads to from `map`.
    #[cold]
    pub(super) fn missing_properties(
        &self,
        node: Node<'a>,
        owner: &str,
        missing: &[&Property<'a>],
        map: Node<'a>,
        path: &[&str],
    ) -> Diagnostic {
        let names = listed(missing.iter().map(|property| property.key.text()));
        let noun = if missing.len() == 1 { "property" } else { "properties" };
        let mut diagnostic =
            at(Code::MissingProperty, node, format!("{owner} needs a value for the required {noun} {names}"));
        for property in missing.iter().take(4).filter(|property| !self.model.scopes.is_builtin(property.key)) {
            diagnostic = diagnostic.related(property.key.span(), format!("`{}` is declared here", property.key.text()));
        }
        let entries: Vec<(&str, String)> = missing
            .iter()
            .map(|property| (property.key.text(), self.model.whole_placeholder(&property.schema)))
            .collect();
        match insertion(map, path, &entries) {
            Some(edit) => diagnostic.fix(format!("add {names}"), [edit]),
            None => diagnostic,
        }
    }

    /// The default or fixed value of a field. A data type may hold itself, so this can go in a circle.
    pub(super) fn field_preset(&mut self, field: &Arc<Property<'a>>, cx: Context<'_, 'a>) -> Option<Typed<'a>> {
        let preset = field.preset()?;
        let problem = if self.in_progress.filling.contains(&preset) {
            at(Code::ValueCycle, preset, format!("the default of `{}` needs itself", field.key.text()))
                .help("make a property on the way optional, with no default")
        } else if self.in_progress.filling.len() > self.options.limits.get(scarpia_grammar::Limit::Nesting) {
            self.options.limits.exceeded(scarpia_grammar::Limit::Nesting, preset.span())
        } else {
            self.in_progress.filling.push(preset);
            let position = stacker::maybe_grow(STACK_RESERVE, STACK_SEGMENT, || self.preset(field, preset, cx.this));
            self.in_progress.filling.pop();
            return Some(self.graph.values[position as usize].clone());
        };
        Some(self.fault(Context::new(cx.this), problem))
    }

    pub(super) fn range(&mut self, node: Node<'a>, expected: &Arc<Schema<'a>>, cx: Context<'_, 'a>) -> Typed<'a> {
        let Some([low, high]) = node.items().exactly() else {
            return self.fault(
                cx,
                at(Code::InvalidLiteral, node, "a range is a list of two bounds, such as `[ 1, UNBOUNDED ]`"),
            );
        };
        let lower = self.check_as(low, TypeId::INTEGER, cx);
        let upper = if high.text() == "UNBOUNDED" {
            Typed::new(Expr::default(), expected)
        } else {
            self.check_as(high, TypeId::INTEGER, cx)
        };
        let bound = |typed: &Typed<'_>| typed.constant().and_then(Value::as_i64);
        if bound(&lower).zip(bound(&upper)).is_some_and(|(lower, upper)| upper < lower) {
            return self.fault(cx, at(Code::InvalidLiteral, high, "the upper bound is below the lower one"));
        }
        let mut traits = lower.traits;
        traits.join(upper.traits);
        Typed { expr: list_expr(vec![lower.expr, upper.expr]), schema: expected.clone(), traits }
    }
}
