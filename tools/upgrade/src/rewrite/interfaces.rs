//! Rewrites interfaces: their names, their operations, and the inputs that a template gives them.

use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::Node;

use super::{Definition, Entry, Rewriter};
use crate::text::Term;

impl<'a> Rewriter<'_, 'a> {
    /// Simple Profile files name an interface after its type, and leave the type out.
    pub(super) fn complete_interface(&mut self, Definition { key, body, .. }: Definition<'a>) {
        self.group_operations(body);
        let Some(&interface) = self.facts.interfaces.get(&key) else { return };
        self.editor.rename(key, interface.name);
        let lacks_type = interface.inherited_type.is_none() && body.field_or_short(Key::Type).is_none();
        let is_named_after_it = self.facts.survey.find_type(TypeKind::Interface, key) == interface.type_id;
        if let Some(id) = interface.type_id.filter(|_| lacks_type && is_named_after_it) {
            let name = self.type_term(id);
            self.editor.add_first(key, body, "type", name);
        }
    }

    /// TOSCA 2.0 has no implementation in an interface type. Scarpia reads one there only in its long notation.
    pub(super) fn complete_declared_operation(&mut self, Definition { key, body, .. }: Definition<'a>) {
        if body.is_short() {
            let file = Term::entry("primary", Term::string(body.text()));
            self.editor.set_value(key, body, Term::entry("implementation", file));
        } else if let Some((key, file)) = body.entry(Key::Implementation).filter(|(_, file)| file.is_short()) {
            self.editor.wrap(key, file, "primary");
        }
    }

    /// Whether a template's interface states the type that it has anyway.
    pub(super) fn restates_type(&self, interface: Definition<'a>) -> bool {
        self.facts.interfaces.get(&interface.key).is_some_and(|it| it.type_id == it.inherited_type)
    }

    /// Moves the operations that stand right under an interface to `operations`.
    pub(super) fn group_operations(&mut self, interface: Node<'a>) {
        let is_bare = |(key, _): &(Node<'a>, Node<'a>)| key.key() == Some(Key::BareOperation);
        let entries: Vec<_> = interface.entries().collect();
        let mut bare = entries.iter().filter(|entry| is_bare(entry));
        let Some(&(first, first_value)) = bare.next() else { return };
        // Under `operations`, the map's own would hide those that `<<` merges in.
        let is_mixed = bare.any(|(key, _)| key.is_inside(interface) != first.is_inside(interface));
        if is_mixed || interface.entry(Key::Operations).is_some() || !self.grouped.insert(first_value) {
            return;
        }
        let runs = entries.chunk_by(|a, b| is_bare(a) == is_bare(b));
        let runs: Vec<_> = runs.filter(|run| is_bare(&run[0])).collect();
        self.editor.group(&runs, "operations");
    }

    /// A template of Simple Profile may define an operation's input. One of TOSCA 2.0 can only give it a value.
    pub(super) fn assigned_input(&mut self, Definition { key, body, .. }: Definition<'a>) {
        let is_no_type = |name| self.facts.survey.find_type(TypeKind::Data, name).is_none();
        if body.is_short() || body.is_null() || body.doubtful_type().is_some_and(is_no_type) {
            return self.value(body);
        }
        let given = |wanted| body.entry(wanted).filter(|(_, value)| !value.is_null());
        let Some((inner_key, value)) = given(Key::Value).or(given(Key::Default)) else {
            return self
                .set_aside(Entry { key, value: body }, "a template cannot define an input, and this has no value");
        };
        for (other, text) in body.entries().filter(|(other, _)| *other != inner_key && other.is_inside(body)) {
            if !matches!(other.key(), Some(Key::Type | Key::Required)) && !text.is_null() {
                self.editor.quote(other.range().start..text.range().end, key.range().start);
                self.warn(other, format!("`{}` is a comment now: a template cannot define an input", other.text()));
            }
        }
        self.unwrap(Entry { key, value: body }, Entry { key: inner_key, value });
    }

    /// Puts the value of one entry of a map in the place of the map.
    pub(super) fn unwrap(&mut self, outer: Entry<'a>, inner: Entry<'a>) {
        if self.follows_its_anchor(outer.value) {
            return;
        }
        if self.editor.anchor_of(outer.value).is_some() || !inner.key.is_inside(outer.value) {
            let value = self.term(inner.value);
            return self.editor.set_value(outer.key, outer.value, value);
        }
        self.value(inner.value);
        self.editor.unwrap(outer.key, outer.value, inner.key, inner.value);
    }
}
