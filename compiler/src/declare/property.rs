//! Defines and refines properties, attributes and parameters, and the schemas in them.

use std::sync::Arc;

use scarpia_grammar::keynames::{Entity, Key, TypeKind};
use scarpia_grammar::yaml::{Kind, Node};
use scarpia_grammar::{Code, Diagnostic, Dialect};
use scarpia_ir::Mutability;

use super::narrow::conflict;
use super::{Base, Layout, Members, Property, Refiner, Schema, TypeId};
use crate::plain::stated;
use crate::report::{at, listed};

const STATUSES: [&str; 4] = ["supported", "unsupported", "experimental", "deprecated"];

/// What kind of definition a key starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Property,
    Attribute,
    /// An input or an output: its type may be left out.
    Parameter,
    /// An input of an operation in a template.
    Assignment,
    /// An output of an operation: its short notation is a mapping.
    Output,
}

impl<'a> Refiner<'_, 'a> {
    pub fn refine_properties(
        &mut self,
        members: &mut Members<'a, Property<'a>>,
        definitions: impl Iterator<Item = (Node<'a>, Node<'a>)>,
        role: Role,
    ) {
        for (key, body) in definitions.filter(|(key, _)| key.as_name().is_some()) {
            let refined = self.property(members.get(key.text()), key, body, role);
            members.insert(key.text(), refined);
        }
    }

    /// Refines the properties and attributes of a capability or relationship, where none may be added.
    pub(super) fn refine_existing(&mut self, layout: &mut Layout<'a>, body: Node<'a>) {
        let title = self.model.title(layout);
        let is_incomplete = layout.is_incomplete;
        let sections = [
            (&mut layout.properties, Key::Properties, Role::Property, Code::UnknownProperty, "property"),
            (&mut layout.attributes, Key::Attributes, Role::Attribute, Code::UnknownAttribute, "attribute"),
        ];
        for (members, section, role, code, noun) in sections {
            for (key, definition) in body.section(section) {
                // Simple Profile lets a capability definition declare properties of its own.
                let is_complete = definition.field(Key::Type).is_some();
                if members.get(key.text()).is_some() || (key.is_simple_profile() && is_complete) {
                    self.refine_properties(members, [(key, definition)].into_iter(), role);
                    continue;
                }
                let diagnostic = at(code, key, format!("{title} has no {noun} `{}` to refine", key.text()));
                if is_complete && self.model.scopes.is_in_profile(key) {
                    let diagnostic = diagnostic.tolerated(Code::NonstandardDefinition);
                    self.report.add(diagnostic.note("Scarpia adds it").help("declare it in a derived type"));
                    self.refine_properties(members, [(key, definition)].into_iter(), role);
                } else if !is_incomplete {
                    let diagnostic = self.report.suggest(diagnostic, key.text(), members.names());
                    self.report.add(diagnostic);
                }
            }
        }
    }

    pub fn property(
        &mut self,
        inherited: Option<&Arc<Property<'a>>>,
        key: Node<'a>,
        body: Node<'a>,
        role: Role,
    ) -> Property<'a> {
        let mut property = match inherited {
            Some(inherited) => {
                self.report.refer(key, inherited.key);
                Property { key, ..Property::clone(inherited) }
            }
            None => Property::new(key, self.model.plain(TypeId::ANY).clone()),
        };
        property.keys = property.keys.with(Some(key));
        // In a template, a map whose `type` is no data type is a value that happens to have that key.
        let is_no_type = |name| self.model.find_type(TypeKind::Data, name, &mut Default::default()).is_none();
        let is_data = role == Role::Assignment && body.doubtful_type().is_some_and(is_no_type);
        let is_value = body.is_short() || is_data || (role == Role::Assignment && !body.is_simple_profile());
        let is_untyped = is_value || body.entry(Key::Type).is_none();
        let needs_type = inherited.is_none() && matches!(role, Role::Property | Role::Attribute);
        if (inherited.is_none() && body.kind() == Kind::Invalid) || (needs_type && is_untyped) {
            property.is_required = false;
            if !self.report_missing_type(key, body, role) {
                // What has a value is in use, so its fault cannot be passed over.
                property.default = body.field_or_short(Key::Value).or(body.field(Key::Default));
                return property;
            }
        }
        if is_value {
            if role == Role::Parameter {
                self.report_keyname_in_value(key, body);
            }
            self.refine_in_short(&mut property, body, role);
            return property;
        }
        property.schema = self.schema(inherited.map(|inherited| &inherited.schema), body);
        property.type_at = body.field(Key::Type).unwrap_or(property.type_at);
        if inherited.is_some_and(|inherited| {
            !self.model.may_be(property.schema.type_id, inherited.schema.type_id)
                && inherited.schema.type_id != TypeId::ANY
        }) {
            // The inherited default has the type that was just replaced.
            (property.default, property.fixed) = (None, None);
        }
        if let Some((key, _)) = body.entry(Key::Properties) {
            self.refine_fields(Arc::make_mut(&mut property.schema), key, body);
        }
        if let Some(table) = body.field(Key::Transitions).or_else(|| inherited?.schema.transitions) {
            Arc::make_mut(&mut property.schema).transitions = Some(table);
        }
        self.refine_keynames(&mut property, inherited.is_some(), body, role);
        property
    }

    /// A definition of one line with a slip in its colon, as `type:string`, is a valid value.
    fn report_keyname_in_value(&mut self, key: Node<'a>, value: Node<'a>) {
        let Some(text) = value.plain_text() else { return };
        let Some((word, _)) = text.split_once([':', ';', '=', ' ']) else { return };
        let source = value.document().source();
        let start = value.range().start;
        let is_below_key = source.text().get(key.range().end..start).is_some_and(|gap| gap.contains(['\n', '\r']));
        let is_keyname = Entity::Parameter.table().iter().any(|keyname| keyname.name == word);
        if is_keyname && is_below_key && !value.is_shared() {
            let message = format!("`{word}` is no keyname here, so this line is the value of `{}`", key.text());
            let warning = Diagnostic::new(Code::IgnoredKeyname, source.span(start..start + word.len()), message);
            self.report.add(warning.help("put a colon and a space after it, or put the value in quotes"));
        }
    }

    /// A value in the place of a definition.
    fn refine_in_short(&mut self, property: &mut Property<'a>, value: Node<'a>, role: Role) {
        match role {
            _ if value.is_null() && value.is_simple_profile() => {}
            Role::Output => self.fix(&mut property.mapping, property.key, value, "mapping"),
            Role::Attribute => property.default = Some(value),
            Role::Assignment => self.set_default(property, value, role),
            // Only 1.3 has a final value, and only for a property. Elsewhere a template may replace it.
            Role::Property if value.dialect() == Some(Dialect::Simple1_3) => {
                self.fix(&mut property.fixed, property.key, value, "value")
            }
            _ if value.is_simple_profile() => self.set_default(property, value, role),
            _ => self.fix(&mut property.fixed, property.key, value, "value"),
        }
    }

    /// Gives the value that holds until a later definition or a template gives another.
    fn set_default(&mut self, property: &mut Property<'a>, value: Node<'a>, role: Role) {
        let key = property.key;
        if let Some(fixed) = property.fixed {
            // Saying the same again changes nothing, and is allowed.
            if fixed.span().text() == value.span().text() {
                return;
            }
            self.report.add(conflict(fixed_value(key, fixed, "value"), key));
            if !key.is_simple_profile() {
                return;
            }
        }
        property.default = Some(value);
        property.fixed = None;
        property.is_assigned = role == Role::Assignment;
    }

    /// Design tools write an empty map, list or string for a default that there is not. Says whether this is one.
    fn is_placeholder(&mut self, default: Node<'a>, schema: &Schema<'a>) -> bool {
        let base = self.model.base(schema);
        let is_placeholder = match default.kind() {
            _ if !default.is_simple_profile() || base == Base::Any => false,
            Kind::Map => default.entries().len() == 0 && !matches!(base, Base::Map | Base::Record),
            Kind::List => default.items().is_empty() && !matches!(base, Base::List | Base::Record),
            Kind::String => default.text().is_empty() && !matches!(base, Base::String | Base::Bytes | Base::Record),
            _ => false,
        };
        if is_placeholder {
            let message = format!("this default is empty, and not {}", self.model.describe(schema));
            let diagnostic = at(Code::NonstandardValue, default, message).note("Scarpia reads it as no default");
            self.report.add(diagnostic.replace("write `null`", "null").safe());
        }
        is_placeholder
    }

    /// Community profiles refine single fields of a property's data type in place.
    fn refine_fields(&mut self, schema: &mut Schema<'a>, key: Node<'a>, body: Node<'a>) {
        let diagnostic = at(Code::NonstandardDefinition, key, "TOSCA 2.0 has no `properties` in a property definition");
        self.report.add(
            diagnostic
                .note("Scarpia reads them as refinements of the data type's fields")
                .help("derive a data type that refines them"),
        );
        let mut fields = Layout::clone(self.model.fields_of(schema));
        if !fields.properties.is_empty() {
            self.refine_existing(&mut fields, body);
            schema.fields = Some(Arc::new(fields));
        } else if schema.type_id != TypeId::ANY && !fields.is_incomplete {
            let message = format!("no field of `{}` can be refined here", self.model[schema.type_id].name);
            self.report.add(at(Code::IgnoredKeyname, key, message).note("these refinements have no effect"));
        }
    }

    /// Says whether the rest of the definition can be read all the same.
    fn report_missing_type(&mut self, key: Node<'a>, body: Node<'a>, role: Role) -> bool {
        if body.kind() == Kind::Invalid {
            return false;
        }
        let noun = if role == Role::Attribute { "attribute" } else { "property" };
        let diagnostic = at(Code::MissingKeyname, key, format!("{noun} `{}` needs `type`", key.text()));
        if key.is_simple_profile() && !body.is_short() {
            self.report.add(diagnostic.tolerated(Code::NonstandardDefinition).note("Scarpia lets it hold any value"));
            return true;
        }
        self.report.add(match body.as_str().filter(|_| body.is_short()) {
            Some(name) if self.model.find_type(TypeKind::Data, body, &mut Default::default()).is_some() => {
                diagnostic.fix(format!("write `{{ type: {name} }}`"), [(body.span(), format!("{{ type: {name} }}"))])
            }
            _ if body.is_short() => {
                diagnostic.note(format!("a value alone can only refine an inherited {noun}, and none has this name"))
            }
            _ => diagnostic,
        });
        false
    }

    fn refine_keynames(&mut self, property: &mut Property<'a>, is_refinement: bool, body: Node<'a>, role: Role) {
        let key = property.key;
        if let Some((at_value, is_required)) =
            body.field(Key::Required).and_then(|value| Some((value, value.as_bool()?)))
        {
            if is_refinement
                && property.is_required
                && !is_required
                && (role == Role::Property || !key.is_simple_profile())
            {
                let diagnostic = at(
                    Code::InvalidRefinement,
                    at_value,
                    format!("`{}` is required, and a refinement cannot make it optional", key.text()),
                );
                let diagnostic = match property.keys.iter().nth(1).filter(|key| !self.model.scopes.is_builtin(*key)) {
                    Some(earlier) => diagnostic.related(earlier.span(), "it is defined here"),
                    None => diagnostic,
                };
                self.report.add(conflict(diagnostic, key));
            }
            property.is_required = is_required;
        }
        // `null` is a value only of the type `nil`.
        let is_nil = self.model.base(&property.schema) == Base::Nil;
        let given = |wanted| body.entry(wanted).filter(|(_, value)| is_nil || !value.is_null());
        if let Some((_, default)) = given(Key::Default)
            && !self.is_placeholder(default, &property.schema)
        {
            self.set_default(property, default, role);
        }
        match given(Key::Value) {
            Some((_, value)) if key.is_simple_profile() && role != Role::Property => {
                self.set_default(property, value, role)
            }
            Some((keyname, value)) if key.is_simple_profile() && !is_refinement => {
                let message = "in Simple Profile only a refinement has `value`, and this is a first definition";
                let diagnostic = at(Code::NonstandardDefinition, keyname, message);
                self.report.add(diagnostic.note("Scarpia reads it as a default").help("write `default`"));
                self.set_default(property, value, role);
            }
            Some((_, value)) => self.fix(&mut property.fixed, key, value, "value"),
            None => {}
        }
        if let Some(mapping) = body.field(Key::Mapping) {
            self.fix(&mut property.mapping, key, mapping, "mapping");
        }
        property.description = body.field(Key::Description).or(property.description);
        property.metadata = body.field(Key::Metadata).or(property.metadata);
        // TOSCA 2.0 has the keyname, and lists no values.
        let is_unknown = |status: &Node<'a>| status.is_simple_profile() && !STATUSES.contains(&status.text());
        if let Some(status) = body.field(Key::Status).filter(is_unknown) {
            let message = format!("`status` is one of {}", listed(STATUSES));
            self.report.add(at(Code::NonstandardDefinition, status, message).suggest(status.text(), STATUSES));
        }
        property.status = body.field(Key::Status).or(property.status);
        if let Some(sensitive) = stated(body, Key::Sensitive, "scarpia.sensitive") {
            // When in doubt, keep the secret.
            property.is_sensitive = sensitive.as_bool() != Some(false);
        }
        if let Some(mutability) = stated(body, Key::Mutability, "scarpia.mutability") {
            self.refine_mutability(property, mutability, role);
        }
    }

    fn fix(&mut self, slot: &mut Option<Node<'a>>, key: Node<'a>, value: Node<'a>, noun: &str) {
        // Saying the same again changes nothing, and is allowed. Simple Profile lets a later mapping win.
        let is_free = key.is_simple_profile() && noun == "mapping";
        if let Some(fixed) = slot.filter(|fixed| !is_free && fixed.span().text() != value.span().text()) {
            self.report.add(conflict(fixed_value(key, fixed, noun), key));
            if !key.is_simple_profile() {
                return;
            }
        }
        *slot = Some(value);
    }

    fn refine_mutability(&mut self, property: &mut Property<'a>, word: Node<'a>, role: Role) {
        let all = [Mutability::Immutable, Mutability::Configurable, Mutability::Mutable];
        let Some(mutability) = all.into_iter().find(|mutability| mutability.as_str() == word.text()) else {
            let diagnostic =
                at(Code::WrongShape, word, "mutability is one of `immutable`, `configurable` and `mutable`");
            return self.report.add(diagnostic.suggest(word.text(), all.map(Mutability::as_str)));
        };
        let name = property.key.text();
        match property.mutability {
            _ if role == Role::Attribute && mutability == Mutability::Configurable => {
                let diagnostic = at(Code::InvalidDefinition, word, "an attribute is `immutable` or `mutable`");
                self.report.add(diagnostic.note("`configurable` is for what a template sets, which is a property"));
            }
            Some((inherited, declared_at)) if mutability > inherited => {
                let message = format!(
                    "`{name}` is {}, and a derived type cannot make it {}",
                    inherited.as_str(),
                    mutability.as_str()
                );
                let diagnostic =
                    at(Code::LoosenedMutability, word, message).related(declared_at.span(), "it is declared so here");
                self.report.add(diagnostic.note("whatever is written for the parent type relies on it"));
            }
            _ => property.mutability = Some((mutability, word)),
        }
    }

    /// The schema that a definition states, on top of the one that it inherits.
    pub fn schema(&mut self, inherited: Option<&Arc<Schema<'a>>>, body: Node<'a>) -> Arc<Schema<'a>> {
        let model = self.model;
        let stated = if body.is_short() { Some(body) } else { body.entry(Key::Type).map(|(_, name)| name) };
        let found = stated.map(|name| self.data_type_named(name));
        let mut schema = match (
            inherited.filter(|inherited| inherited.type_id != TypeId::ANY || !inherited.validation.is_empty()),
            found,
        ) {
            (Some(inherited), Some(id)) if id != inherited.type_id && id != TypeId::ANY => {
                if let Some(name) =
                    stated.filter(|_| inherited.type_id != TypeId::ANY && !model.may_be(id, inherited.type_id))
                {
                    let message = format!(
                        "`{}` does not derive from the inherited type `{}`",
                        model[id].name, model[inherited.type_id].name
                    );
                    let diagnostic =
                        at(Code::InvalidRefinement, name, message).note("a refinement can only narrow a type");
                    self.report.add(if name.is_simple_profile() {
                        diagnostic.tolerated(Code::NonstandardDefinition)
                    } else {
                        diagnostic
                    });
                    model.plain(id).clone()
                } else {
                    Arc::new(self.narrowed_schema(inherited, id, stated.unwrap_or(body)))
                }
            }
            (Some(inherited), _) => inherited.clone(),
            (None, found) => model.plain(found.unwrap_or(TypeId::ANY)).clone(),
        };
        if [Key::EntrySchema, Key::KeySchema, Key::Validation].into_iter().any(|part| body.field(part).is_some()) {
            self.refine_parts(Arc::make_mut(&mut schema), body);
        }
        schema
    }

    fn data_type_named(&mut self, name: Node<'a>) -> TypeId {
        let found = self.model.resolve_type(TypeKind::Data, name, self.report);
        if found == Some(TypeId::SCALAR) {
            let diagnostic =
                at(Code::InvalidDefinition, name, "`scalar` is abstract, and no value can have it as its type");
            self.report.add(diagnostic.help("derive a data type from it, with `units`"));
        }
        found.filter(|id| *id != TypeId::SCALAR).unwrap_or(TypeId::ANY)
    }

    pub(super) fn refine_parts(&mut self, schema: &mut Schema<'a>, body: Node<'a>) {
        let own = &self.model[schema.type_id];
        // Adding to inherited constraints came with 1.3. Before that, a definition that restates its type starts afresh.
        let starts_afresh = body.dialect() < Some(scarpia_grammar::Dialect::Simple1_3)
            && body.field(Key::Type).and(body.field(Key::Validation)).is_some();
        schema.validation = if starts_afresh { Default::default() } else { schema.validation.clone() }
            .with(body.field(Key::Validation));
        for (key, definition) in
            body.entries().filter(|(_, definition)| !matches!(definition.kind(), Kind::Null | Kind::Invalid))
        {
            let (part, of_type, is_allowed, holders) = match key.key() {
                Some(Key::EntrySchema) => {
                    (&mut schema.entry, &own.entry, matches!(own.base, Base::List | Base::Map), "a list or a map")
                }
                Some(Key::KeySchema) => (&mut schema.key, &own.key, own.base == Base::Map, "a map"),
                _ => continue,
            };
            let inherited = part.as_ref().or(of_type.as_ref());
            if inherited.is_none()
                && !definition.is_short()
                && definition.entry(Key::Type).is_none()
                && !key.is_simple_profile()
            {
                self.report.add(at(Code::MissingKeyname, key, format!("`{}` needs `type`", key.text())));
            }
            let refined = self.schema(inherited, definition);
            if is_allowed {
                let keys = &self.model[refined.type_id];
                let has_other_keys =
                    key.key() == Some(Key::KeySchema) && !matches!(keys.base, Base::String | Base::Any);
                if has_other_keys && !key.is_simple_profile() {
                    let message = format!("in TOSCA 2.0 a map's keys are strings, and `{}` is not one", keys.name);
                    let place = definition.field(Key::Type).unwrap_or(definition);
                    let diagnostic = at(Code::NonstandardDefinition, place, message);
                    self.report.add(diagnostic.help("use `string`, or a type that derives from it"));
                }
                *part = Some(refined);
            } else if own.base != Base::Any {
                let message = format!("only {holders} has `{}`, and this is `{}`", key.text(), own.name);
                self.report.add(
                    at(Code::IneffectiveKeyname, key, message).help("remove it").error_if(!key.is_simple_profile()),
                );
            }
        }
    }
}

pub fn fixed_value(key: Node<'_>, fixed: Node<'_>, noun: &str) -> Diagnostic {
    at(Code::FixedValue, key, format!("`{}` has a fixed {noun}, which cannot be changed", key.text()))
        .related(fixed.span(), "it is fixed here")
}
