//! Turns the members of a type into the rows of its page, each with the ancestor that it comes from.

use scarpia_compiler::Span;
use scarpia_compiler::internal::profile::{
    Body, Formula, Members, Operation, Property, Requirement, Rule, Schema, TypeIndex, Wanted,
};
use scarpia_grammar::keynames::TypeKind;
use scarpia_ir::Mutability;
use scarpia_ir::internal::display::SENSITIVE;

use super::Reference;
use super::page::{Fact, Phrase, Row, Section, Tag, add, code, joined, words};
use crate::wording::{Place, condition, count, is_secret};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Property,
    Attribute,
    /// A field, an input or the like, which has no mutability unless it states one.
    Parameter,
    Output,
}

trait Member {
    fn span(&self) -> &Span;
}

macro_rules! members {
    ($($type:ty),*) => {$(
        impl Member for $type {
            fn span(&self) -> &Span {
                &self.span
            }
        }
    )*};
}

members!(Body, Operation, Property, Requirement, Rule);

/// Lists the sections of one body.
struct Lister<'r, 'p> {
    reference: &'r Reference<'p>,
    body: &'p Body,
    /// The parent first. It is empty for a capability or the like, whose members are those of its type.
    ancestors: &'r [TypeIndex],
    sections: Vec<Section<'p>>,
}

impl<'p> Lister<'_, 'p> {
    fn list<T: Member + 'p>(
        &mut self,
        title: &'static str,
        of: fn(&Body) -> &Members<T>,
        row: impl Fn(&'p T) -> Row<'p>,
    ) {
        let mut rows = Vec::new();
        for (name, member) in of(self.body) {
            let theirs = |ancestor: &TypeIndex| of(&self.reference.profile.types[*ancestor].body).get(name);
            let is_same = |other: &T| Place::of(other.span()) == Place::of(member.span());
            let holders = &self.ancestors[..self.ancestors.partition_point(|it| theirs(it).is_some())];
            let unchanged = &holders[..holders.partition_point(|it| theirs(it).is_some_and(is_same))];
            let name_of = |ancestor: &TypeIndex| self.reference.type_name(*ancestor);
            let origin = match (holders.last(), unchanged.last()) {
                (None, _) => Vec::new(),
                (Some(first), None) => vec![words("from "), name_of(first), words(", refined here")],
                (Some(first), Some(latest)) if first == latest => vec![words("from "), name_of(first)],
                (Some(first), Some(latest)) => {
                    vec![words("from "), name_of(first), words(", refined in "), name_of(latest)]
                }
            };
            rows.push(Row { name: name.to_string(), origin, is_inherited: !unchanged.is_empty(), ..row(member) });
        }
        // What the type says itself comes first.
        rows.sort_by_key(|row| row.is_inherited);
        self.sections.extend(section(title, rows));
    }
}

fn section<'p>(title: &'static str, rows: Vec<Row<'p>>) -> Option<Section<'p>> {
    (!rows.is_empty()).then_some(Section { title, rows })
}

impl<'p> Reference<'p> {
    pub(super) fn sections(&self, kind: TypeKind, body: &'p Body, ancestors: &[TypeIndex]) -> Vec<Section<'p>> {
        let role = if kind == TypeKind::Data { Role::Parameter } else { Role::Property };
        let handlers = if kind == TypeKind::Policy { "Triggers" } else { "Handlers" };
        let mut lister = Lister { reference: self, body, ancestors, sections: Vec::new() };
        lister.list("Properties", |it| &it.properties, |own| self.property(role, own));
        lister.list("Attributes", |it| &it.attributes, |own| self.property(Role::Attribute, own));
        lister.list("Capabilities", |it| &it.capabilities, |own| self.part(TypeKind::Capability, own));
        lister.list("Requirements", |it| &it.requirements, |own| self.requirement(own));
        lister.list("Interfaces", |it| &it.interfaces, |own| self.part(TypeKind::Interface, own));
        lister.list("Inputs", |it| &it.inputs, |own| self.property(Role::Parameter, own));
        lister.list("Operations", |it| &it.operations, |own| self.operation(own, "Outputs", Role::Output));
        lister.list("Notifications", |it| &it.notifications, |own| self.operation(own, "Outputs", Role::Output));
        lister.list("Events", |it| &it.events, |own| self.operation(own, "Payload", Role::Parameter));
        lister.list(handlers, |it| &it.handlers, |own| rule("on ", own));
        lister.list("Invariants", |it| &it.invariants, |own| rule("", own));
        lister.list("Artifacts", |it| &it.artifacts, |own| rule("", own));
        lister.sections
    }

    pub(super) fn body_facts(&self, kind: TypeKind, body: &Body) -> Vec<Fact> {
        let lists = [
            ("Valid sources", &body.valid_sources),
            (if kind == TypeKind::Group { "Valid members" } else { "Valid targets" }, &body.valid_targets),
            ("Valid capabilities", &body.valid_capabilities),
            ("Valid relationships", &body.valid_relationships),
        ];
        let mut facts = Vec::new();
        for (label, list) in lists {
            let types = list.iter().flat_map(|list| &list.types);
            add(&mut facts, label, joined(types.map(|index| self.type_name(*index)), ", "));
        }
        add(&mut facts, "Occurrences", body.occurrences.as_ref().map(count).map(words));
        add(&mut facts, "Rollout", body.rollout.iter().map(|it| code(&it.text)));
        add(&mut facts, "Replace", body.replace.iter().map(|it| code(&it.text)));
        add(&mut facts, "Protected", body.is_protected.then(|| words("A plan does not delete or replace it.")));
        facts
    }

    /// Such as `list of map of Port`.
    pub(super) fn schema_name(&self, schema: &Schema) -> Phrase {
        let mut name = vec![self.type_name(schema.type_index)];
        if let Some(entry) = &schema.entry {
            name.push(words(" of "));
            name.extend(self.schema_name(entry));
        }
        if let Some(key) = &schema.key {
            name.push(words(" by "));
            name.extend(self.schema_name(key));
        }
        name
    }

    /// The conditions of the use and of its data type, and then those of its keys and entries.
    pub(super) fn add_validation(&self, facts: &mut Vec<Fact>, label: &'static str, schema: &Schema) {
        let of_type = &self.profile.types[schema.type_index].schema;
        let inherited = of_type.validation.iter().filter(|_| !std::ptr::eq(of_type, schema));
        let clauses = inherited.chain(&schema.validation).map(|clause| code(condition(self.profile, schema, clause)));
        add(facts, label, joined(clauses, ", and "));
        if let Some(key) = &schema.key {
            self.add_validation(facts, "Each key", key);
        }
        if let Some(entry) = &schema.entry {
            self.add_validation(facts, "Each entry", entry);
        }
    }

    fn property(&self, role: Role, own: &'p Property) -> Row<'p> {
        let mut tags = Vec::new();
        if matches!(role, Role::Property | Role::Parameter) && own.preset().is_none() {
            tags.push(if own.is_required { Tag::Required } else { Tag::Optional });
        }
        let usual = match role {
            Role::Property => Some(Mutability::Configurable),
            Role::Attribute => Some(Mutability::Mutable),
            Role::Parameter | Role::Output => None,
        };
        tags.extend(own.mutability.or(usual).map(Tag::Mutability));
        tags.extend(own.is_sensitive.then_some(Tag::Sensitive));
        tags.extend(own.status.as_deref().map(Tag::Status));

        let mut facts = Vec::new();
        let shown = |value: &Formula| if is_secret(self.profile, value) { words(SENSITIVE) } else { code(&value.text) };
        add(&mut facts, if own.fixed.is_some() { "Fixed value" } else { "Default" }, own.preset().map(shown));
        self.add_validation(&mut facts, "Validation", &own.schema);
        let transitions = own.transitions.iter().map(|row| {
            let next: Vec<String> = row.to.iter().map(|state| state.to_text().to_string()).collect();
            code(format!("{} → [{}]", row.from.to_text(), next.join(", ")))
        });
        add(&mut facts, "Transitions", joined(transitions, ", "));
        add(&mut facts, "Stored in", own.mapping.iter().map(|it| code(&it.text)));

        let sections = Vec::from_iter(self.parameters("Refined properties", &own.schema.fields, Role::Parameter));
        let description = own.description.as_deref();
        Row { summary: self.schema_name(&own.schema), tags, description, facts, sections, ..Row::default() }
    }

    fn parameters(&self, title: &'static str, all: &'p Members<Property>, role: Role) -> Option<Section<'p>> {
        section(
            title,
            all.iter().map(|(name, own)| Row { name: name.to_string(), ..self.property(role, own) }).collect(),
        )
    }

    /// A capability or an interface.
    fn part(&self, kind: TypeKind, own: &'p Body) -> Row<'p> {
        let of_type = own.type_index.and_then(|index| self.profile.types[index].body.description.as_deref());
        Row {
            summary: own.type_index.map(|index| self.type_name(index)).into_iter().collect(),
            description: own.description.as_deref().or(of_type),
            facts: self.body_facts(kind, own),
            sections: self.sections(kind, own, &[]),
            ..Row::default()
        }
    }

    fn requirement(&self, own: &'p Requirement) -> Row<'p> {
        let summary = match (&own.capability, &own.undefined) {
            (Wanted::Type(index), _) => vec![self.type_name(*index)],
            (Wanted::Name(name), _) => vec![words("the capability "), code(name.as_str())],
            (Wanted::Any, Some(name)) => vec![code(name.as_str())],
            (Wanted::Any, None) => vec![words("any capability")],
        };
        let mut facts = Vec::new();
        add(&mut facts, "Node", own.node.map(|index| self.type_name(index)));
        add(&mut facts, "Relationship", own.relationship.type_index.map(|index| self.type_name(index)));
        add(&mut facts, "Count", [words(count(&own.count))]);
        add(&mut facts, "Filter", joined(own.filters.iter().map(|filter| code(&filter.text)), ", and "));
        let tags = vec![if own.count.min > 0 { Tag::Required } else { Tag::Optional }];
        // Of the relationship, only what this requirement refines: the rest is on the page of its type.
        let relationship = &own.relationship;
        let mut sections = self.sections(TypeKind::Relationship, relationship, relationship.type_index.as_slice());
        for section in &mut sections {
            section.rows.retain(|row| !row.is_inherited);
        }
        sections.retain(|section| !section.rows.is_empty());
        Row { summary, tags, description: own.description.as_deref(), facts, sections, ..Row::default() }
    }

    fn operation(&self, own: &'p Operation, outputs: &'static str, role: Role) -> Row<'p> {
        let mut facts = Vec::new();
        let files = own.implementation.iter().filter(|it| !it.text.is_empty());
        add(&mut facts, "Implementation", files.map(|it| code(&it.text)));
        let sections =
            [self.parameters("Inputs", &own.inputs, Role::Parameter), self.parameters(outputs, &own.outputs, role)];
        let sections = sections.into_iter().flatten().collect();
        Row { description: own.description.as_deref(), facts, sections, ..Row::default() }
    }
}

fn rule<'p>(lead: &str, own: &'p Rule) -> Row<'p> {
    let summary = if own.formula.text.is_empty() { Vec::new() } else { vec![words(lead), code(&own.formula.text)] };
    Row { summary, description: own.description.as_deref(), ..Row::default() }
}
