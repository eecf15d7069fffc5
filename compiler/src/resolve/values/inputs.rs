//! The service's inputs and outputs. An input with no value stays open, and a sensitive one always does.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::{Kind, Node};
use scarpia_grammar::{Code, Diagnostic, SourceFile, Withheld};
use scarpia_ir::{Expr, Map, Slot, Text};

use super::Evaluator;
use super::assignment::unset_value;
use super::context::Context;
use super::demand::Demand;
use crate::declare::{Base, Property, Refiner, Role, Schema, TypeId};
use crate::load::GivenInputs;
use crate::report::at;
use crate::resolve::instances::{Cursor, Typed};

/// The service's inputs, by name and in the order in which they are declared.
pub type Inputs<'a> = IndexMap<&'a str, Input<'a>, FxBuildHasher>;

pub struct Input<'a> {
    pub definition: Arc<Property<'a>>,
    given: Option<Node<'a>>,
    is_deferred: bool,
    is_busy: bool,
    pub value: Option<Typed<'a>>,
}

/// A value that was given for an input which stays open, so that the IR does not have it.
#[derive(Clone, Debug)]
pub struct UnusedInput {
    pub name: String,
    /// The name of the file or option that gives it.
    pub source: String,
}

impl<'a> Input<'a> {
    /// Takes the value that an outer node gives, in place of any default.
    pub fn bind(&mut self, value: Typed<'a>) {
        self.is_deferred = true;
        self.value = Some(value);
    }

    /// The value that is folded into the graph.
    fn written(&self) -> Option<Node<'a>> {
        self.given.or(self.definition.preset()).filter(|_| !self.is_deferred && !self.definition.is_sensitive)
    }
}

impl<'a> Evaluator<'a> {
    pub fn declare_inputs(&mut self) {
        for (key, body) in self
            .service
            .into_iter()
            .flat_map(|service| service.section(Key::Inputs))
            .filter(|(key, _)| key.as_name().is_some())
        {
            let definition = Arc::new(Refiner { model: self.model, report: &mut self.report }.property(
                None,
                key,
                body,
                Role::Parameter,
            ));
            if let Some(secret) = definition.preset().filter(|_| definition.is_sensitive) {
                self.report.keep_secret(secret.span());
            }
            self.inputs
                .insert(key.text(), Input { definition, given: None, is_deferred: false, is_busy: false, value: None });
        }
        for given in &self.program.inputs {
            match &given.name {
                Some(name) => self.take_argument(name, given),
                None => self.take_file(given),
            }
        }
        for name in &self.options.defer {
            match self.inputs.get_mut(name.as_str()) {
                Some(input) => input.is_deferred = true,
                None => self.unknown_in_option("--defer", name),
            }
        }
    }

    pub fn unused_inputs(&self) -> Vec<UnusedInput> {
        let open = self.inputs.iter().filter(|(_, input)| input.written().is_none());
        let unused = open.filter_map(|(name, input)| {
            Some(UnusedInput { name: (*name).to_owned(), source: input.given?.span().file.name().to_owned() })
        });
        unused.collect()
    }

    /// A value from the command line is text wherever the input's type is.
    fn take_argument(&mut self, name: &str, given: &'a GivenInputs) {
        let Some(input) = self.inputs.get(name) else {
            return self.unknown_in_option("--input", name);
        };
        let as_string = given.as_string.as_ref().and_then(|text| text.root());
        let parsed = given.document.root().filter(|_| given.errors.is_empty());
        let is_text = matches!(
            self.model.base_of(&input.definition.schema),
            Base::String | Base::Version | Base::Timestamp | Base::Bytes
        );
        self.take(name, parsed.filter(|_| !is_text).or(as_string));
    }

    fn take_file(&mut self, given: &'a GivenInputs) {
        let source = given.document.source();
        let whole = source.span(0..source.text().len());
        if !given.errors.is_empty() {
            // There is no telling where the secrets are in a file that cannot be parsed.
            self.report.keep_secret(whole.clone());
        }
        for error in &given.errors {
            self.report.add(error.clone());
        }
        let Some(mut root) = given.document.root() else { return };
        if let Some(inner) = root.get("inputs").filter(|inner| {
            root.entries().len() == 1 && inner.kind() == Kind::Map && !self.inputs.contains_key("inputs")
        }) {
            root = inner;
        }
        if root.kind() != Kind::Map {
            self.report.keep_secret(whole);
            self.report.add(at(
                Code::WrongShape,
                root,
                format!("an inputs file is a map from names to values, but this is {}", root.describe()),
            ));
        }
        for (key, value) in root.entries() {
            // A secret may stand under a misspelled name, and YAML may take its start for a tag or its end for a comment.
            if self.inputs.get(key.text()).is_none_or(|input| input.definition.is_sensitive) {
                let rest = source.text()[value.range().end..].lines().next().unwrap_or_default();
                let comment = if rest.trim_start().starts_with('#') { rest.len() } else { 0 };
                self.report.keep_secret(source.span(key.range().end + ": ".len()..value.range().end + comment));
                self.report.keep_secret(value.span());
            }
            // With one level of indentation too many, a secret stands inside the value of the input above it.
            for (inner, secret) in value.entries() {
                if self.inputs.get(inner.text()).is_some_and(|input| input.definition.is_sensitive) {
                    self.report.keep_secret(secret.span());
                }
            }
            match self.inputs.get(key.text()) {
                Some(input) if value.is_null() && self.null_means_unset(value, &input.definition) => {}
                Some(_) => self.take(key.text(), Some(value)),
                None if Withheld::may_hold_value(key.text()) || key.lacks_colon() => {
                    self.report.keep_secret(key.span());
                    self.unknown_given_input("***", key.span());
                }
                None => self.unknown_given_input(key.text(), key.span()),
            }
        }
    }

    fn take(&mut self, name: &str, value: Option<Node<'a>>) {
        let Some((input, value)) = self.inputs.get_mut(name).zip(value) else { return };
        if input.definition.is_sensitive {
            self.report.keep_secret(value.span());
        }
        match input.definition.fixed {
            Some(fixed) => self.report.add(
                at(Code::FixedValue, value, format!("input `{name}` has a fixed value"))
                    .related(fixed.span(), "it is fixed here"),
            ),
            None => {
                input.given = Some(value);
                let definition = input.definition.clone();
                self.warn_if_deprecated(value, value, &definition, Context::new(&Cursor::Nowhere));
            }
        }
    }

    fn unknown_in_option(&mut self, option: &str, name: &str) {
        let name = if Withheld::may_hold_value(name) { "***" } else { name };
        self.unknown_given_input(name, SourceFile::new(option, name).span(0..name.len()));
    }

    fn unknown_given_input(&mut self, name: &str, span: scarpia_grammar::Span) {
        if self.options.skip_unknown_inputs {
            return;
        }
        let diagnostic = Diagnostic::new(Code::UnknownInput, span, format!("the service has no input `{name}`"));
        let diagnostic = self.report.suggest(diagnostic, name, self.inputs.keys().copied());
        self.report.add(diagnostic);
    }

    /// The value of an input. One with no type takes the one that its reader expects.
    pub(super) fn input(
        &mut self,
        usage: Node<'a>,
        name: &str,
        expected: Option<&Arc<Schema<'a>>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        if matches!(cx.this, Cursor::Sketch(_)) {
            // A type is written before the services that use it, so each instance checks this.
            self.context_uses += 1;
            if let Some(input) = self.inputs.get(name) {
                self.report.refer(usage, input.definition.key);
            }
            return Typed::new(Expr::Input(name.into()), self.model.plain(TypeId::ANY));
        }
        let Some((position, _, input)) = self.inputs.get_full(name) else {
            if self
                .service
                .and_then(|service| service.entry(Key::Inputs))
                .is_some_and(|(_, section)| section.kind() == Kind::Invalid)
            {
                return self.invalid();
            }
            let names =
                self.inputs.keys().copied().chain(cx.workflow_inputs.into_iter().flat_map(|inputs| inputs.names()));
            let diagnostic =
                self.report.suggest(at(Code::UnknownInput, usage, format!("there is no input `{name}`")), name, names);
            return self.fault(cx, diagnostic);
        };
        self.report.refer(usage, input.definition.key);
        let untyped = input
            .written()
            .filter(|written| input.definition.schema.type_id == TypeId::ANY && written.call().is_none());
        let typed = self.input_value(position);
        match untyped.zip(expected) {
            Some((written, expected)) if typed.constant().is_some() => {
                self.report.note_reuse(written);
                self.check(written, expected, cx)
            }
            _ => typed,
        }
    }

    fn input_value(&mut self, position: usize) -> Typed<'a> {
        let input = &mut self.inputs[position];
        if let Some(value) = &input.value {
            return value.clone();
        }
        if std::mem::replace(&mut input.is_busy, true) {
            return self.report_cycle(Demand::Input(position)).unwrap_or_else(|| self.invalid());
        }
        let definition = input.definition.clone();
        let typed = match input.written() {
            Some(written) => self
                .on_demand(Demand::Input(position), |this| {
                    this.check_slot(written, &definition, Context::new(&Cursor::Nowhere))
                })
                .unwrap_or_else(|| self.invalid()),
            None => {
                let mut open = Typed::new(Expr::Input(definition.key.text().into()), &definition.schema);
                open.traits.is_sensitive = definition.is_sensitive;
                open
            }
        };
        self.inputs[position].value.insert(typed).clone()
    }

    pub fn check_inputs(&mut self) {
        let cx = Context::new(&Cursor::Nowhere);
        for position in 0..self.inputs.len() {
            let definition = self.inputs[position].definition.clone();
            let given = self.inputs[position].given;
            self.check_definition(&definition, cx);
            self.input_value(position);
            for value in given.into_iter().chain(definition.preset()) {
                // The usual messages quote the value.
                if self
                    .check_slot(value, &definition, Context { is_probe: definition.is_sensitive, ..cx })
                    .traits
                    .is_invalid
                    && definition.is_sensitive
                {
                    let message = format!(
                        "the value of the sensitive input `{}` does not fit its type or its validation",
                        definition.key.text()
                    );
                    self.report.add(at(Code::TypeMismatch, value, message));
                }
            }
        }
    }

    pub fn resolve_outputs(&mut self, service: Node<'a>) -> Map<Slot> {
        let mut outputs: Vec<(Text, Slot)> = Vec::new();
        for (key, body) in service.section(Key::Outputs).filter(|(key, _)| key.as_name().is_some()) {
            let definition =
                Refiner { model: self.model, report: &mut self.report }.property(None, key, body, Role::Parameter);
            self.check_schema(&definition.schema, Context::new(&Cursor::Nowhere));
            if definition.preset().is_none()
                && body.kind() != Kind::Invalid
                && body.entry(Key::Value).is_none()
                && key.is_simple_profile()
            {
                self.report.add(at(Code::MissingKeyname, key, format!("output `{}` needs `value`", key.text())));
            }
            let typed =
                definition.preset().map(|value| self.check_value(value, &definition, Context::new(&Cursor::Nowhere)));
            // An output with no type only passes on what it reads, and promises nothing.
            let is_promised = definition.is_required && body.field(Key::Type).is_some();
            if let Some((value, typed)) = definition.preset().zip(typed.as_ref())
                && is_promised
                && self.lacks_value(typed, &definition)
            {
                self.report.add(unset_value(value, &definition));
            }
            let mut slot = self.parameter_slot(&definition, typed);
            slot.description = definition.description.map(|text| text.text().into());
            outputs.push((key.text().into(), slot));
        }
        outputs.into_iter().collect()
    }

    /// The slot of an operation's input.
    pub fn parameter(&mut self, definition: &Property<'a>, cx: Context<'_, 'a>) -> Slot {
        let Some(value) = definition.preset() else { return self.parameter_slot(definition, None) };
        if let Some(structure) = self.structure_for_string(value, definition, cx) {
            self.names.use_schema(&structure.schema);
            let mut slot = self.names.slot_of(&structure.schema, Some(&structure));
            // In the IR a `value` must fit the interface type's definition, while an `expr` has the type of its slot.
            if self.is_input_of_interface_type(definition.key.text(), cx.this) {
                slot.value = None;
                slot.expr = Some(structure.expr);
            }
            return slot;
        }
        let typed = self.check_value(value, definition, cx);
        self.parameter_slot(definition, Some(typed))
    }

    /// Whether the type of one of an entity's interfaces declares an input of that name.
    fn is_input_of_interface_type(&self, name: &str, entity: &Cursor<'a>) -> bool {
        let Some(layout) = self.graph.layout_at(entity) else { return false };
        let mut types = layout.interfaces.iter().filter_map(|(_, interface)| interface.type_id);
        types.any(|id| {
            let declared = &self.model[id].layout;
            let mut operations = declared.operations.iter().chain(declared.notifications.iter());
            declared.inputs.get(name).is_some() || operations.any(|(_, own)| own.inputs.get(name).is_some())
        })
    }

    /// A parameter with no type takes that of its value.
    fn parameter_slot(&mut self, definition: &Property<'a>, typed: Option<Typed<'a>>) -> Slot {
        let schema = match &typed {
            Some(typed) if definition.schema.type_id == TypeId::ANY => &typed.schema,
            _ => &definition.schema,
        };
        self.names.use_schema(schema);
        self.names.slot_of(schema, typed.as_ref())
    }
}
