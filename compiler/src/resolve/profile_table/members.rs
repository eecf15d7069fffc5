//! Lists the members of one type, with all that is nested in them.

use std::sync::Arc;

use scarpia_grammar::Limit;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;

use super::ProfileTable;
use super::formula::{as_written, one_line};
use crate::declare::{self, Layout, Named};
use crate::plain::{description, text};
use crate::profile::{Body, Count, Members, Operation, Property, Requirement, Restriction, Rule, Schema, Wanted};
use crate::resolve::instances::{Cursor, Sketch};
use crate::resolve::values::STEPS_PER_MEMBER;

impl<'a> ProfileTable<'_, 'a> {
    /// Past a limit it lists nothing more, and the caller gives an error in the place of the profile.
    fn each<T, U>(&mut self, all: &declare::Members<'a, T>, list: impl Fn(&mut Self, &Arc<T>) -> U) -> Members<U> {
        let mut listed = Members::new();
        for (name, member) in all.iter() {
            if self.evaluator.is_past_a_limit() {
                break;
            }
            listed.insert(name.into(), list(self, member));
        }
        listed
    }

    pub(super) fn body(&mut self, layout: &Arc<Layout<'a>>) -> Body {
        self.body_in(layout, &Sketch::own(layout, None).into())
    }

    /// `owner` is the node or relationship, whose artifacts an implementation may name.
    fn body_in(&mut self, layout: &Layout<'a>, owner: &Cursor<'a>) -> Body {
        if let Some(declared) = layout.declared {
            self.evaluator.spend(STEPS_PER_MEMBER, declared.key);
        }
        Body {
            span: layout.declared.map_or_else(|| self.nowhere.clone(), |declared| declared.key.span()),
            type_index: layout.type_id.map(declare::TypeId::index),
            description: layout.declared.and_then(|declared| description(declared.body)),
            properties: self.properties(&layout.properties),
            attributes: self.properties(&layout.attributes),
            capabilities: self.each(&layout.capabilities, |table, part| table.body_in(part, owner)),
            requirements: self.each(&layout.requirements, |table, own| table.requirement(own)),
            interfaces: self.each(&layout.interfaces, |table, part| table.body_in(part, owner)),
            inputs: self.properties(&layout.inputs),
            operations: self.each(&layout.operations, |table, own| table.operation(own, &layout.inputs_of(own), owner)),
            notifications: self.each(&layout.notifications, |table, own| table.operation(own, &own.inputs, owner)),
            events: self.each(&layout.events, |table, own| table.operation(own, &own.inputs, owner)),
            artifacts: self.each(&layout.artifacts, |table, own| table.artifact(own, owner)),
            handlers: self.each(&layout.handlers, |table, own| table.handler(**own)),
            invariants: self.each(&layout.invariants, |table, own| table.rule(**own)),
            valid_sources: layout.valid_sources.as_ref().map(restriction),
            valid_targets: layout.valid_targets.as_ref().map(restriction),
            valid_capabilities: layout.valid_capabilities.as_ref().map(restriction),
            valid_relationships: layout.valid_relationships.as_ref().map(restriction),
            occurrences: layout.occurrences.and_then(count),
            rollout: layout.rollout.map(as_written),
            replace: layout.replace.map(as_written),
            is_protected: layout.is_protected,
        }
    }

    fn properties(&mut self, all: &declare::Members<'a, declare::Property<'a>>) -> Members<Property> {
        self.each(all, |table, own| table.property(own))
    }

    fn property(&mut self, own: &declare::Property<'a>) -> Property {
        self.evaluator.spend(STEPS_PER_MEMBER, own.key);
        Property {
            span: own.key.span(),
            type_span: own.type_at.span(),
            schema: self.schema(&own.schema),
            is_required: own.is_required,
            is_sensitive: own.is_sensitive,
            default: own.default.map(|value| self.preset(value, own)),
            fixed: own.fixed.map(|value| self.preset(value, own)),
            mapping: own.mapping.map(as_written),
            mutability: own.mutability.map(|(stated, _)| stated),
            mutability_span: own.mutability.map_or(own.key, |(_, word)| word).span(),
            transitions: self.evaluator.transitions(&own.schema).to_vec(),
            status: text(own.status),
            description: text(own.description),
        }
    }

    pub(super) fn part(&mut self, schema: Option<&Arc<declare::Schema<'a>>>) -> Option<Box<Schema>> {
        schema.map(|schema| Box::new(self.schema(schema)))
    }

    pub(super) fn schema(&mut self, schema: &Arc<declare::Schema<'a>>) -> Schema {
        Schema {
            type_index: schema.type_id.index(),
            key: self.part(schema.key.as_ref()),
            entry: self.part(schema.entry.as_ref()),
            validation: self.validation(&schema.validation, schema),
            fields: self.refined_fields(schema),
        }
    }

    fn refined_fields(&mut self, schema: &declare::Schema<'a>) -> Members<Property> {
        let Some(fields) = &schema.fields else { return Members::new() };
        let originals = &self.model[schema.type_id].layout.properties;
        let mut refined = declare::Members::default();
        for (name, field) in fields.properties.iter() {
            if originals.get(name).is_some_and(|original| original.key == field.key) {
                continue;
            }
            // A field keeps the refinements that its data type gave it, so they can nest deeper than any file does.
            if self.field_depth >= self.evaluator.options.limits.get(Limit::Nesting) {
                self.evaluator.past_limit(Limit::Nesting, field.key);
            }
            refined.insert(name, field.clone());
        }
        self.field_depth += 1;
        let listed = self.properties(&refined);
        self.field_depth -= 1;
        listed
    }

    fn requirement(&mut self, own: &declare::Requirement<'a>) -> Requirement {
        self.evaluator.spend(STEPS_PER_MEMBER, own.key);
        let capability = match own.capability {
            declare::Wanted::Any => Wanted::Any,
            declare::Wanted::Type(id, _) => Wanted::Type(id.index()),
            declare::Wanted::Name(name) => Wanted::Name(name.text().into()),
        };
        let mut relationship = self.body(&own.relationship);
        if own.relationship.declared.is_none() {
            relationship.span = own.key.span();
        }
        Requirement {
            span: own.key.span(),
            capability,
            node: own.node.map(|(id, _)| id.index()),
            undefined: text(own.undefined),
            relationship,
            filters: super::formula::conjuncts(&own.filters).into_iter().map(as_written).collect(),
            count: Count { span: own.range_at.unwrap_or(own.key).span(), min: own.min, max: own.max },
            description: text(own.description),
        }
    }

    fn operation(
        &mut self,
        own: &declare::Operation<'a>,
        inputs: &declare::Members<'a, declare::Property<'a>>,
        owner: &Cursor<'a>,
    ) -> Operation {
        self.evaluator.spend(STEPS_PER_MEMBER, own.key);
        Operation {
            span: own.key.span(),
            inputs: self.properties(inputs),
            outputs: self.properties(&own.outputs),
            implementation: own.implementation.map(|body| self.implementation(body, owner)),
            description: text(own.description),
        }
    }

    fn handler(&mut self, declared: Named<'a>) -> Rule {
        let mut rule = self.rule(declared);
        let event = declared.body.field(Key::Event);
        rule.formula.text = event.map(one_line).unwrap_or_default();
        rule.event = event.and_then(Node::as_str).map(Into::into);
        rule
    }

    pub(super) fn rule(&mut self, Named { key, body }: Named<'a>) -> Rule {
        self.evaluator.spend(STEPS_PER_MEMBER, key);
        Rule { span: key.span(), formula: as_written(body), event: None, description: description(body) }
    }
}

fn restriction(own: &declare::Restriction<'_>) -> Restriction {
    Restriction { span: own.at.span(), types: own.types.iter().map(|id| id.index()).collect() }
}

fn count(range: Node<'_>) -> Option<Count> {
    let [low, high] = range.items().exactly()?;
    let bound = |end: Node<'_>| end.as_integer().and_then(|number| u64::try_from(number).ok());
    Some(Count { span: range.span(), min: bound(low).unwrap_or(0), max: bound(high) })
}
