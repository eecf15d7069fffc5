//! The mappings of properties to inputs and of outputs to attributes, and the values that an outer node gives.

use super::Mapper;
use super::names;
use super::topology::declared_key;
use crate::binding::Given;
use crate::declare::Base;
use crate::declare::Layout;
use crate::declare::Property;
use crate::declare::Refiner;
use crate::declare::Role;
use crate::declare::Schema;
use crate::declare::TypeId;
use crate::report::at;
use crate::report::listed;
use crate::resolve::instances::Cursor;
use crate::resolve::instances::Part;
use crate::resolve::instances::Place;
use crate::resolve::instances::Typed;
use crate::resolve::values::Cause;
use crate::resolve::values::Context;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Kind;
use scarpia_grammar::yaml::Node;
use scarpia_ir as ir;
use scarpia_ir::Expr;
use scarpia_ir::Ref;
use scarpia_ir::Step;
use scarpia_ir::Text;
use scarpia_ir::build;
use std::sync::Arc;

/// A property or attribute that one side of a mapping names.
struct End<'a> {
    reference: Ref,
    definition: Arc<Property<'a>>,
    /// That of the definition, or a list of it where the mapping takes all relationships.
    schema: Arc<Schema<'a>>,
}

/// The inputs or the outputs of the service, each with its key and its type.
type Parameters<'a> = IndexMap<&'a str, (Node<'a>, Arc<Schema<'a>>)>;

impl<'a> Mapper<'_, 'a> {
    /// Gives the inputs what the outer node has for them.
    pub(super) fn bind_inputs(&mut self) {
        for (name, given) in self.evaluator.options.binding.iter().flat_map(|binding| &binding.inputs) {
            let Some(definition) = self.evaluator.inputs.get(&**name).map(|input| input.definition.clone()) else {
                continue;
            };
            let mut typed = Typed::new(Expr::Input(name.clone()), &definition.schema);
            typed.traits.is_sensitive = definition.is_sensitive;
            match given {
                Given::Value(value) => {
                    let cx = Context::new(&Cursor::Nowhere).for_slot(&definition);
                    let value = Typed::literal(value.clone(), self.model.plain(TypeId::ANY));
                    typed = self.evaluator.fit(value, &definition.schema, definition.key, cx);
                    typed.traits.is_sensitive |= definition.is_sensitive;
                }
                Given::Live { is_mutable, is_sensitive } => {
                    typed.traits.is_sensitive |= is_sensitive;
                    typed.traits.mutable = is_mutable
                        .then(|| self.evaluator.reason(definition.key, Cause::Declared(definition.key)))
                        .flatten();
                }
            }
            self.evaluator.inputs[&**name].bind(typed);
        }
    }

    pub(super) fn map_properties(&mut self, section: Node<'a>, outer: &Layout<'a>) -> Vec<ir::ValueMapping> {
        let definitions: Vec<_> = self.evaluator.inputs.values().map(|input| input.definition.clone()).collect();
        let inputs = definitions.iter().map(|input| (input.key.text(), (input.key, input.schema.clone()))).collect();
        let (mappings, is_sound) = self.map_values(section, Key::Properties, outer, &inputs);
        let is_mapped = |name: &str| mappings.iter().any(|mapping| mapping.parameter.as_deref() == Some(name));
        let needed = definitions.iter().filter(|input| input.is_required && input.preset().is_none());
        for input in needed.filter(|input| is_sound && !input.key.is_simple_profile() && !is_mapped(input.key.text())) {
            let message = format!("no property is mapped to the required input `{}`", input.key.text());
            let help = "map a property to it in `substitution_mappings`, or give it a default";
            self.evaluator.report.add(at(Code::InvalidMapping, input.key, message).help(help));
        }
        mappings
    }

    /// Simple Profile asks for a mapping of every property. It matters for those that every outer node must set.
    pub(super) fn check_all_properties_mapped(
        &mut self,
        section: Node<'a>,
        outer: &Layout<'a>,
        emitted: &ir::Substitution,
    ) {
        let Some(type_name) = section.field(Key::Type).filter(|_| section.is_simple_profile()) else { return };
        let mapped = emitted.properties.iter().map(|mapping| &mapping.outer);
        let filtered = emitted.filter.iter().flat_map(Expr::refs);
        let mut used: FxHashSet<&str> = mapped.chain(filtered).filter_map(|it| it.property.as_deref()).collect();
        // A faulty mapping has a diagnostic of its own.
        for written in section.field(Key::Properties).into_iter().flat_map(Node::one_or_many) {
            used.extend(written.entries().map(|(key, _)| key.text()));
        }
        let unused: Vec<&str> = outer
            .properties
            .iter()
            .filter(|(name, property)| property.is_required && property.preset().is_none() && !used.contains(name))
            .map(|(name, _)| name)
            .collect();
        if !unused.is_empty() {
            let message = format!("`{}` requires {}, which no input takes", type_name.text(), listed(unused));
            let help = "map each under `properties`, or declare an input of the same name and type";
            self.evaluator.report.add(at(Code::NonstandardMapping, type_name, message).help(help));
        }
    }

    pub(super) fn map_attributes(
        &mut self,
        service: Node<'a>,
        section: Node<'a>,
        outer: &Layout<'a>,
    ) -> Vec<ir::ValueMapping> {
        let outputs = service.section(Key::Outputs).filter(|(key, _)| key.as_name().is_some()).map(|(key, body)| {
            let own = Refiner { model: self.model, report: &mut self.evaluator.report }.property(
                None,
                key,
                body,
                Role::Parameter,
            );
            let schema = match own.preset().filter(|_| own.schema.type_id == TypeId::ANY) {
                Some(value) => self.evaluator.check_slot(value, &own, Context::new(&Cursor::Nowhere).probe()).schema,
                None => own.schema,
            };
            (key.text(), (key, schema))
        });
        let outputs = outputs.collect();
        self.map_values(section, Key::Attributes, outer, &outputs).0
    }

    /// The mappings of one kind, and whether all of them are sound.
    fn map_values(
        &mut self,
        section: Node<'a>,
        kind: Key,
        outer: &Layout<'a>,
        parameters: &Parameters<'a>,
    ) -> (Vec<ir::ValueMapping>, bool) {
        let entries = self.mapping_entries(section, kind);
        let mut mappings = Vec::new();
        let mut set_inputs = FxHashSet::default();
        for &(key, value) in &entries {
            let Some(mapping) = self.map_value(kind, key, value, outer, parameters) else { continue };
            if let Some(input) = mapping.parameter.as_ref().filter(|_| kind == Key::Properties)
                && !set_inputs.insert(input.clone())
            {
                self.no_effect(value, format!("two properties are mapped to `{input}`, and it takes only one"));
            }
            mappings.push(mapping);
        }
        let is_sound = mappings.len() == entries.len() && !outer.is_incomplete;
        // Simple Profile also ties a parameter to the slot that has its name.
        let members = if kind == Key::Properties { &outer.properties } else { &outer.attributes };
        for (&name, (_, schema)) in parameters.iter().filter(|_| section.is_simple_profile()) {
            let outer = named(Ref::default(), kind, name);
            let is_free = |it: &ir::ValueMapping| {
                it.parameter.as_deref() != Some(name) && (it.outer != outer || it.value.is_some())
            };
            if members.get(name).is_some_and(|own| self.flows(kind, &own.schema, schema))
                && mappings.iter().all(is_free)
            {
                mappings.push(build!(ir::ValueMapping { outer, parameter: Some(name.into()) }));
            }
        }
        (mappings, is_sound)
    }

    /// Whether values can go their way: from a property inward, or outward to an attribute.
    fn flows(&self, kind: Key, outer: &Schema<'a>, inner: &Schema<'a>) -> bool {
        if kind == Key::Properties {
            self.evaluator.is_assignable(outer, inner)
        } else {
            self.evaluator.is_assignable(inner, outer)
        }
    }

    fn map_value(
        &mut self,
        kind: Key,
        key: Node<'a>,
        value: Node<'a>,
        outer: &Layout<'a>,
        parameters: &Parameters<'a>,
    ) -> Option<ir::ValueMapping> {
        let own = self.outer_end(kind, key, outer)?;
        let (value, is_lax) = (self.unwrapped(value), key.is_simple_profile());
        let read = value.get("get_input").filter(|_| is_lax);
        let value = read.unwrap_or(value);
        let mut mapping = build!(ir::ValueMapping { outer: own.reference.clone() });
        let path = names(value).filter(|_| value.kind() == Kind::List || value.as_str().is_some()).unwrap_or_default();
        let is_list = value.kind() == Kind::List;
        let names_something = match path[..] {
            [] => false,
            [name] => parameters.contains_key(name.text()),
            [template, ..] => self.graph().template_names.contains_key(template.text()),
        };
        let may_be_constant =
            !is_list || matches!(self.model.base_of(&own.schema), Base::List | Base::Range | Base::Any);
        if is_lax && kind == Key::Properties && !names_something && may_be_constant && read.is_none() {
            let constant = value.get("value").filter(|_| value.entries().len() == 1).unwrap_or(value);
            let cx = Context::new(&Cursor::Nowhere).operand().for_slot(&own.definition);
            let typed = (!constant.is_null()).then(|| self.evaluator.check(constant, &own.schema, cx))?;
            if typed.constant().is_none() && !typed.traits.is_invalid {
                self.no_effect(constant, "this mapping has no effect: it is neither an input nor a constant");
            }
            mapping.value = Some(typed.constant()?.clone());
            return Some(mapping);
        }
        let noun = if kind == Key::Properties { "input" } else { "output" };
        if is_list && !is_lax && names_something {
            let message = format!("TOSCA 2.0 maps to the name of an {noun}, and this is a list");
            self.evaluator.report.add(at(Code::NonstandardShape, value, message));
        }
        let (declared, schema) = match path[..] {
            [name] => {
                mapping.parameter = Some(name.text().into());
                self.mapped_parameter(kind, name, parameters)?
            }
            [template, ref rest @ ..] if rest.len() <= 2 => {
                let inner = self.inner_end(kind, template, rest)?;
                mapping.inner = Some(inner.reference);
                (inner.definition.type_at, inner.schema)
            }
            _ => return self.malformed_mapping(value, &format!("the name of an {noun}")),
        };
        if !self.flows(kind, &own.schema, &schema) {
            let (outer, inner) = (self.model.describe(&own.schema), self.model.describe(&schema));
            let message = format!("`{}` is {outer}, but it is mapped to {inner}", own.definition.key.text());
            let places = [own.definition.type_at, declared].into_iter().filter(|at| !self.model.scopes.is_builtin(*at));
            let diagnostic = at(Code::TypeMismatch, value, message);
            self.evaluator
                .report
                .add(places.fold(diagnostic, |diagnostic, at| diagnostic.related(at.span(), "it is declared here")));
        }
        if mapping.inner.as_ref().is_some_and(|inner| inner.entity.is_none()) {
            self.no_effect(value, "this mapping has no effect: the service has no such node or relationship");
            return None;
        }
        Some(mapping)
    }

    fn mapped_parameter(
        &mut self,
        kind: Key,
        name: Node<'a>,
        parameters: &Parameters<'a>,
    ) -> Option<(Node<'a>, Arc<Schema<'a>>)> {
        if let Some(found) = parameters.get(name.text()) {
            self.evaluator.report.refer(name, found.0);
            return Some(found.clone());
        }
        let (code, section, noun) = match kind {
            Key::Properties => (Code::UnknownInput, Key::Inputs, "input"),
            _ => (Code::UnknownOutput, Key::Outputs, "output"),
        };
        if self.evaluator.service?.entry(section).is_some_and(|(_, section)| section.kind() == Kind::Invalid) {
            return None;
        }
        let diagnostic = at(code, name, format!("there is no {noun} `{}`", name.text()));
        if self.evaluator.inputs.contains_key(name.text()) {
            self.report_lax(
                name,
                Some(diagnostic.label("this is an input").help("add an output that gives its value").into()),
            );
        } else {
            let diagnostic = self.evaluator.report.suggest(diagnostic, name.text(), parameters.keys().copied());
            self.evaluator.report.add(diagnostic);
        }
        None
    }

    /// What the key of a mapping names: a slot of the outer node, of its capability, or of its relationships.
    fn outer_end(&mut self, kind: Key, key: Node<'a>, outer: &Layout<'a>) -> Option<End<'a>> {
        match *names(key).unwrap_or_default() {
            [name] => self.end(kind, outer, Ref::default(), name),
            [word, part, name] if word.text() == "CAPABILITY" => {
                let found =
                    self.mapped_member((outer, &outer.capabilities), part, Code::UnknownCapability, declared_key)?;
                self.end(
                    kind,
                    outer.capabilities.at(found).1,
                    build!(Ref { capability: Some(part.text().into()) }),
                    name,
                )
            }
            _ => self.relationship_end(kind, key, outer),
        }
    }

    fn relationship_end(&mut self, kind: Key, key: Node<'a>, outer: &Layout<'a>) -> Option<End<'a>> {
        let items: Vec<Node<'a>> = key.items().iter().collect();
        let is_relationship = items.first().is_some_and(|word| word.text() == "RELATIONSHIP");
        let (requirement, index, name) = match items[..] {
            [_, requirement, name] if is_relationship => (requirement, Some(0), name),
            [_, requirement, index, name] if is_relationship && index.text() == "ALL" => (requirement, None, name),
            [_, requirement, index, name] if is_relationship && let Some(index @ 0..) = index.as_integer() => {
                (requirement, Some(index.unsigned_abs()), name)
            }
            _ => {
                let forms =
                    "`NAME`, `[ CAPABILITY, CAPABILITY_NAME, NAME ]` or `[ RELATIONSHIP, REQUIREMENT, INDEX, NAME ]`";
                return self.malformed_mapping(key, forms);
            }
        };
        let within = (outer, &outer.requirements);
        let found = self.mapped_member(within, requirement, Code::UnknownRequirement, |it| Some(it.key))?;
        let via = [Step::Outgoing(requirement.text().into())].into_iter().chain(index.map(Step::Index)).collect();
        let end = self.end(kind, &outer.requirements.at(found).1.relationship, build!(Ref { via }), name)?;
        Some(if index.is_some() { end } else { End { schema: Schema::list_of(end.schema.clone()), ..end } })
    }

    /// `[ TEMPLATE, NAME ]` or `[ TEMPLATE, CAPABILITY, NAME ]`: a slot of the template's first instance.
    fn inner_end(&mut self, kind: Key, template: Node<'a>, path: &[Node<'a>]) -> Option<End<'a>> {
        let (position, mut layout) = self.mapped_template(template)?;
        let (mut part, mut entity) = (Part::Own, self.evaluator.instances(position)?.next());
        if let [name, _] = *path {
            if let Some(requirement) =
                layout.requirements.position(name.text()).filter(|_| layout.capabilities.get(name.text()).is_none())
            {
                entity = entity
                    .and_then(|node| self.evaluator.matcher().links(node, requirement)?.next())
                    .map(|at| self.graph().outgoing_links[at]);
                layout = entity.map_or(layout.requirements.at(requirement).1.relationship.clone(), |link| {
                    self.graph().entities[link].layout.clone()
                });
            } else {
                let found =
                    self.mapped_member((&layout, &layout.capabilities), name, Code::UnknownCapability, declared_key)?;
                (part, layout) = (Part::Capability(found as u32), layout.capabilities.at(found).1.clone());
            }
        }
        let route = entity.map(|entity| self.evaluator.graph.reference_to(Place { entity, part })).unwrap_or_default();
        self.end(kind, &layout, route, *path.last()?)
    }

    /// Every property is also an attribute.
    fn end(&mut self, kind: Key, layout: &Layout<'a>, route: Ref, name: Node<'a>) -> Option<End<'a>> {
        let is_reflected = layout.attributes.get(name.text()).is_none() && layout.properties.get(name.text()).is_some();
        let (members, code) = match kind == Key::Properties || is_reflected {
            true => (&layout.properties, Code::UnknownProperty),
            false => (&layout.attributes, Code::UnknownAttribute),
        };
        let definition = members.at(self.mapped_member((layout, members), name, code, |it| Some(it.key))?).1.clone();
        Some(End { reference: named(route, kind, name.text()), schema: definition.schema.clone(), definition })
    }
}

fn named(mut route: Ref, kind: Key, name: &str) -> Ref {
    *(if kind == Key::Properties { &mut route.property } else { &mut route.attribute }) = Some(Text::from(name));
    route
}
