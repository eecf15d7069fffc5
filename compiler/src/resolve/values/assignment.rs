//! The rules of giving a value to a definition, other than its type: fixed values, `status` and `required`.

use scarpia_grammar::yaml::{Kind, Node, SIMPLE_PROFILE_FUNCTIONS};
use scarpia_grammar::{Code, Diagnostic, is_near_miss};

use super::Evaluator;
use super::context::Context;
use crate::declare::{Base, Property, TypeId, fixed_value};
use crate::plain::untyped_value;
use crate::report::at;
use crate::resolve::instances::Typed;

/// For a value that is written for something required, and turns out to be unset.
pub fn unset_value(value: Node<'_>, definition: &Property<'_>) -> Diagnostic {
    at(Code::UnsetProperty, value, format!("`{}` is required, but this gives no value", definition.key.text()))
        .help("give a value to what it reads, or declare it with `required: false`")
}

/// A map with one key that is nearly a function's name is a slip, and no data.
fn is_misspelled_call(node: Node<'_>) -> bool {
    let is_near = |key: Node<'_>| {
        key.text().starts_with('$') || SIMPLE_PROFILE_FUNCTIONS.iter().any(|name| is_near_miss(key.text(), name))
    };
    node.entries().len() == 1 && node.entries().all(|(key, _)| is_near(key))
}

/// Only a warning, so that a template that has compiled goes on compiling.
pub fn written_secret(value: Node<'_>, field: &Property<'_>) -> Diagnostic {
    let message = format!("the field `{}` is sensitive, and this puts its value into the IR", field.key.text());
    at(Code::InvalidDefinition, value, message)
        .tolerated(Code::InvalidDefinition)
        .help("read it from a sensitive input")
}

impl<'a> Evaluator<'a> {
    /// Whether an assignment takes effect. It reports a fixed value, and a property that should not be used.
    pub(super) fn may_assign(
        &mut self,
        key: Node<'a>,
        value: Node<'a>,
        property: &Property<'a>,
        cx: Context<'_, 'a>,
    ) -> bool {
        self.warn_if_deprecated(key, value, property, cx);
        let Some(fixed) = property.fixed else { return true };
        // To the authors of Simple Profile files, `name: value` in a type is a default.
        if !(fixed.is_short() && fixed.is_simple_profile()) {
            self.warn(cx, fixed_value(key, fixed, "value"));
            return false;
        }
        if !value.is_null() && untyped_value(value) != untyped_value(fixed) {
            let message = format!("a one-line refinement gives `{}` a final value, and this replaces it", key.text());
            let diagnostic = at(Code::NonstandardValue, key, message)
                .related(fixed.span(), "it is refined here")
                .note("Scarpia uses the new value")
                .help("to allow other values, refine it with `default`");
            self.warn(cx, diagnostic);
        }
        true
    }

    /// Warns at `place` of a value for a definition whose `status` advises against it.
    pub fn warn_if_deprecated(
        &mut self,
        place: Node<'a>,
        value: Node<'a>,
        definition: &Property<'a>,
        cx: Context<'_, 'a>,
    ) {
        let Some(status) = definition.status.filter(|_| !value.is_null()) else { return };
        if matches!(status.text(), "deprecated" | "unsupported") {
            let message = format!("`{}` is {}", definition.key.text(), status.text());
            self.warn(
                cx,
                at(Code::DeprecatedProperty, place, message).related(status.span(), "it is declared so here"),
            );
        }
    }

    /// Whether a checked value leaves its definition unset. To the type `nil`, null is a value.
    pub(super) fn lacks_value(&self, typed: &Typed<'a>, definition: &Property<'a>) -> bool {
        typed.is_unset() && self.model.base(&definition.schema) != Base::Nil
    }

    /// Simple Profile files declare an operation's input as a string, and pass a list or a map to the script as it is.
    /// Gives that value with its own type, or `None` if this is no such input.
    pub(super) fn structure_for_string(
        &mut self,
        node: Node<'a>,
        input: &Property<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<Typed<'a>> {
        let is_plain_string = input.schema.type_id == TypeId::STRING && input.schema.validation.is_empty();
        let may_be_structure = match node.call() {
            Some(call) => call.name.starts_with("get_"),
            None => matches!(node.kind(), Kind::List | Kind::Map) && !is_misspelled_call(node),
        };
        if !node.is_simple_profile() || !is_plain_string || !may_be_structure || input.is_sensitive {
            return None;
        }
        let found = self.check_as(node, TypeId::ANY, cx.probe());
        let is_structure =
            matches!(self.model.base_of(&found.schema), Base::List | Base::Map | Base::Record | Base::Range);
        if !is_structure {
            return None;
        }
        let diagnostic = self
            .mismatch(node, &self.model.describe(&found.schema), &input.schema, cx.for_slot(input))
            .tolerated(Code::NonstandardValue)
            .note("Scarpia passes it to the operation as it is")
            .help("declare the input with the type of its value");
        self.warn(cx, diagnostic);
        Some(self.check_as(node, TypeId::ANY, cx))
    }
}
