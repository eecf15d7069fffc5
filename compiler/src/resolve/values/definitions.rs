//! Checks the definition of a property or parameter, and writes it in the form that the IR has.

use std::sync::Arc;

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Limit};
use scarpia_ir as ir;
use scarpia_ir::{Expr, Map, Mutability, build};

use super::Evaluator;
use super::context::Context;
use crate::declare::{Clauses, Members, Property, Refiner, Role, Schema};
use crate::plain::{text, untyped_value};
use crate::report::at;
use crate::resolve::instances::Cursor;

pub const STEPS_PER_MEMBER: usize = 6;

impl<'a> Evaluator<'a> {
    /// Checks a definition's validations, and its default or fixed value.
    pub fn check_definition(&mut self, property: &Arc<Property<'a>>, cx: Context<'_, 'a>) {
        self.check_schema(&property.schema, cx);
        self.transitions(&property.schema);
        if let Some(preset) = property.preset() {
            if property.is_sensitive {
                return self.report.keep_secret(preset.span());
            }
            self.in_progress.filling.push(preset);
            let typed = self.check_slot(preset, property, cx);
            self.in_progress.filling.pop();
            self.check_reach_of_states(property, typed.constant());
        }
    }

    pub fn check_schema(&mut self, schema: &Arc<Schema<'a>>, cx: Context<'_, 'a>) {
        if let Some(clause) = schema.validation.iter().next() {
            self.clause(clause, schema, cx);
        }
        for part in schema.key.iter().chain(&schema.entry) {
            self.check_schema(part, cx);
        }
    }

    pub fn parameters(&mut self, body: Node<'a>, section: Key, role: Role) -> Members<'a, Property<'a>> {
        let mut members = Members::default();
        Refiner { model: self.model, report: &mut self.report }.refine_properties(
            &mut members,
            body.section(section),
            role,
        );
        members
    }

    /// The inputs of the workflow of that name, with an error if there is none.
    pub fn workflow_inputs_of(&mut self, name: Node<'a>) -> Option<Members<'a, Property<'a>>> {
        let all = self.service?.section(Key::Workflows);
        let Some((key, body)) = all.clone().find(|(key, _)| key.text() == name.text()) else {
            let diagnostic = at(Code::UnknownWorkflow, name, format!("there is no workflow `{}`", name.text()));
            self.unknown_name(Context::new(&Cursor::Nowhere), diagnostic, name.text(), all.map(|(key, _)| key.text()));
            return None;
        };
        self.report.refer(name, key);
        Some(self.parameters(body, Key::Inputs, Role::Parameter))
    }

    /// A clause that names an input or a template means nothing outside an instance, and is left out.
    pub fn validation(&mut self, clauses: &Clauses<'a>, schema: &Arc<Schema<'a>>, this: &Cursor<'a>) -> Vec<Expr> {
        let is_local = |clause: Node<'a>| {
            !["get_input", "inputs.", "nodes."].iter().any(|word| clause.span().text().contains(word))
        };
        let checked = clauses
            .iter()
            .filter(|clause| is_local(*clause))
            .map(|clause| self.clause(clause, schema, Context::new(this).probe()));
        let mut all: Vec<Expr> = checked
            .filter(|typed| !typed.traits.is_invalid && typed.constant().is_none())
            .map(|typed| typed.expr)
            .collect();
        all.reverse();
        all
    }

    pub fn part(&mut self, schema: Option<&Arc<Schema<'a>>>, this: &Cursor<'a>) -> Option<Arc<ir::Schema>> {
        schema.map(|schema| Arc::new(self.schema(schema, this)))
    }

    pub fn schema(&mut self, schema: &Arc<Schema<'a>>, this: &Cursor<'a>) -> ir::Schema {
        let key_schema = self.part(schema.key.as_ref(), this);
        let entry_schema = self.part(schema.entry.as_ref(), this);
        build!(ir::Schema {
            type_id: self.names.use_type(schema.type_id),
            key_schema,
            entry_schema,
            validation: self.validation(&schema.validation, schema, this)
        })
    }

    /// `mutability` is for those that state none.
    pub fn definitions(
        &mut self,
        members: &Members<'a, Property<'a>>,
        mutability: Option<Mutability>,
        this: &Cursor<'a>,
    ) -> Map<ir::Definition> {
        members.iter().map(|(name, own)| (name, self.definition(own, mutability, this))).collect()
    }

    pub fn definition(
        &mut self,
        own: &Property<'a>,
        mutability: Option<Mutability>,
        this: &Cursor<'a>,
    ) -> ir::Definition {
        let ir::Schema { type_id, key_schema, entry_schema, validation, .. } = self.schema(&own.schema, this);
        let preset = own
            .preset()
            .filter(|_| !own.is_sensitive)
            .map(|preset| self.check_slot(preset, own, Context::new(this).probe()));
        build!(ir::Definition {
            type_id,
            key_schema,
            entry_schema,
            validation,
            fields: self.refined_fields(&own.schema, this),
            transitions: self.transitions(&own.schema).to_vec(),
            // The normative types mark a few properties, and that alone must not ask for a later version of the IR.
            status: text(own.status.filter(|status| !self.model.scopes.is_builtin(*status))),
            required: own.is_required && mutability != Some(Mutability::Mutable),
            mutability: own.mutability.map(|(declared, _)| declared).or(mutability),
            sensitive: own.is_sensitive,
            default: preset.and_then(|preset| preset.constant().cloned()),
            description: text(own.description),
            metadata: own.metadata.and_then(|metadata| untyped_value(metadata).as_map().cloned()).unwrap_or_default(),
        })
    }

    /// The fields of a data type that one use of it refines.
    fn refined_fields(&mut self, schema: &Schema<'a>, this: &Cursor<'a>) -> Map<ir::Definition> {
        let Some(fields) = &schema.fields else { return Map::new() };
        let originals = &self.model[schema.type_id].layout.properties;
        let mut refined = Vec::new();
        for (name, field) in fields.properties.iter() {
            if originals.get(name).is_none_or(|original| original.key == field.key) {
                continue;
            }
            // A field keeps the refinements that its data type gave it, so they can nest deeper than any file does.
            if self.in_progress.field_depth >= self.options.limits.get(Limit::Nesting) {
                self.give_up(Limit::Nesting, field.key);
            }
            if !self.spend(STEPS_PER_MEMBER, field.key) {
                break;
            }
            self.in_progress.field_depth += 1;
            refined.push((name, self.definition(field, None, this)));
            self.in_progress.field_depth -= 1;
        }
        refined.into_iter().collect()
    }
}
