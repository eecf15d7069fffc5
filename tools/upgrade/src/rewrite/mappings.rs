//! Rewrites `substitution_mappings`, by what the compiler made of each mapping.

use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::{Kind, Node};
use scarpia_ir::ValueMapping;

use super::conditions::{Subject, joined};
use super::{Definition, Entry, Rewriter};
use crate::text::Term;

const NO_EFFECT: &str = "it maps nothing";

/// The name of the outer node's own property or attribute.
fn outer_name(mapping: &ValueMapping) -> Option<&str> {
    let outer = &mapping.outer;
    outer.property.as_deref().or(outer.attribute.as_deref()).filter(|_| outer.capability.is_none())
}

/// Simple Profile may put a mapping under `mapping`, and a constant under `value`.
fn under<'a>(name: &str, node: Node<'a>) -> Option<Entry<'a>> {
    node.entries().find(|(key, _)| key.text() == name).map(|(key, value)| Entry { key, value })
}

impl<'a> Rewriter<'_, 'a> {
    /// The mappings of capabilities, of requirements or of interfaces.
    pub(super) fn topology_mappings(&mut self, section: Entry<'a>, owner: Definition<'a>) {
        let Some(emitted) = self.facts.service_with(owner.body).and_then(|it| it.substitution.as_ref()) else { return };
        let kind = section.key.key();
        for (key, value) in section.value.named_items().filter(|(key, _)| key.is_scalar()) {
            let name = key.text();
            let has_effect = match kind {
                Some(Key::Capabilities) => emitted.capabilities.contains_key(name),
                Some(Key::Interfaces) => emitted.interfaces.contains_key(name),
                _ => emitted.requirements.iter().any(|it| it.requirement == name && !it.targets.is_empty()),
            };
            if !has_effect {
                self.set_aside(Entry { key, value }, NO_EFFECT);
            } else if let Some(inner) = under("mapping", value) {
                self.unwrap(Entry { key, value }, inner);
            } else if let Some(operations) = emitted.interfaces.get(name).filter(|_| kind == Some(Key::Interfaces)) {
                for (key, value) in value.entries().filter(|(key, _)| !operations.contains_key(key.text())) {
                    self.set_aside(Entry { key, value }, NO_EFFECT);
                }
            }
        }
        match (kind, section.value.kind()) {
            (Some(Key::Requirements), Kind::Map) => self.editor.make_list(section.value),
            (Some(Key::Capabilities | Key::Interfaces), Kind::List) => self.editor.make_map(section.value),
            _ => {}
        }
    }

    pub(super) fn complete_mappings(&mut self, owner: Definition<'a>) {
        let Some(emitted) = self.facts.service_with(owner.body).and_then(|it| it.substitution.as_ref()) else { return };
        let mut clauses = self.value_mappings(owner, Key::Properties, &emitted.properties);
        self.value_mappings(owner, Key::Attributes, &emitted.attributes);
        match owner.body.entry(Key::Filter).filter(|(_, filter)| !filter.is_null()) {
            Some((key, value)) => {
                clauses.splice(0..0, self.clauses(value, Subject::Itself));
                self.keep_unread(Entry { key, value });
                self.editor.set_value(key, value, joined("and", clauses));
            }
            None if clauses.is_empty() => {}
            None => self.editor.add(owner.key, owner.body, "substitution_filter", joined("and", clauses).tall()),
        }
    }

    /// A constant takes a node that has its value, or none.
    fn clause_for_constant(&mut self, owner: Definition<'a>, name: &str, constant: Node<'a>) -> Term {
        let equals = |value: Term| {
            Term::call("equal", [Term::call("get_property", [Term::text("SELF"), Term::string(name)]), value])
        };
        let outer = owner.body.field(Key::Type).and_then(|name| self.facts.survey.find_type(TypeKind::Node, name));
        let property = outer.and_then(|outer| self.facts.model[outer].layout.properties.get(name));
        let gives_way = |key: Node<'a>| self.plan.loosens && self.plan.loosening.optional.contains(&key);
        let is_always_set = property.is_some_and(|property| property.is_required && !gives_way(property.key));
        let has_it = equals(self.term(constant));
        if is_always_set { has_it } else { joined("or", vec![has_it, equals(Term::text("null"))]) }
    }

    /// Rewrites the mappings of properties or of attributes. Gives a clause of the filter for each constant.
    fn value_mappings(&mut self, owner: Definition<'a>, kind: Key, emitted: &[ValueMapping]) -> Vec<Term> {
        let section = owner.body.entry(kind).filter(|(_, section)| !section.is_null());
        let written: Vec<_> = owner.body.section(kind).filter(|(key, _)| key.is_scalar()).collect();
        let mut clauses = Vec::new();
        for &(key, value) in &written {
            let mut own = emitted.iter().filter(|mapping| outer_name(mapping) == Some(key.text()));
            let is_constant = own.clone().any(|mapping| mapping.value.is_some());
            let is_inner = own.clone().any(|mapping| mapping.inner.is_some());
            if is_constant {
                let constant = under("mapping", value).map_or(value, |inner| inner.value);
                let constant = under("value", constant).map_or(constant, |inner| inner.value);
                clauses.push(self.clause_for_constant(owner, key.text(), constant));
            }
            match own.find_map(|mapping| mapping.parameter.as_deref()) {
                _ if is_inner => {}
                Some(parameter) if value.as_str() == Some(parameter) => {}
                Some(parameter) => self.editor.set_value(key, value, Term::string(parameter)),
                None if is_constant => self.editor.remove(key, value),
                None => self.set_aside(Entry { key, value }, NO_EFFECT),
            }
        }
        // Simple Profile also ties an input or an output to what has its name.
        let is_unwritten = |name: &&str| written.iter().all(|(key, _)| key.text() != *name);
        let implied = emitted.iter().filter_map(outer_name).filter(is_unwritten);
        let implied: Vec<&str> =
            implied.filter(|name| emitted.iter().any(|it| it.parameter.as_deref() == Some(name))).collect();
        let is_all_constant = !clauses.is_empty() && clauses.len() == emitted.len() && clauses.len() == written.len();
        match section {
            Some((key, map)) if is_all_constant => self.editor.remove(key, map),
            Some((key, map)) => implied.iter().for_each(|name| self.editor.add(key, map, name, Term::string(name))),
            None if implied.is_empty() => {}
            None => {
                let entry = |name: &&str| (Term::string(name).in_one_line(), Term::string(name));
                let name = if kind == Key::Properties { "properties" } else { "attributes" };
                self.editor.add(owner.key, owner.body, name, Term::map(implied.iter().map(entry)).tall());
            }
        }
        clauses
    }
}
