//! Finds the definitions that promise more than the service keeps: takes the survey, and gives what each must become.
//!
//! Simple Profile's tools let a refinement or a template depart from a definition, and TOSCA 2.0 does not. The graph
//! stays the same if the definition gives way. The comparison reports each such change that the IR shows.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use scarpia_compiler::internal::survey::{
    ENTRY, Graph, Layout, Model, Part, Property, Requirement, Resolved, Schema, Survey, TypeId, Wanted,
};
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::Node;

/// How many relationships a requirement may have.
#[derive(Clone, Copy, PartialEq)]
pub struct CountRange {
    pub min: u64,
    pub max: Option<u64>,
}

/// A requirement that a substitution mapping names, and that its node type lacks.
pub struct Lacking<'a> {
    pub name: Node<'a>,
    pub capability: TypeId,
}

#[derive(Default)]
pub struct Loosening<'a> {
    /// The keys of the properties and inputs that become optional.
    pub optional: HashSet<Node<'a>>,
    /// The `valid_…` lists and the constraints that go.
    pub lists: HashSet<Node<'a>>,
    /// By the name of a type in a definition: the type that takes its place.
    pub types: HashMap<Node<'a>, TypeId>,
    /// By the key of a requirement definition.
    pub ranges: HashMap<Node<'a>, CountRange>,
    /// By the key of a node type.
    pub requirements: HashMap<Node<'a>, Vec<Lacking<'a>>>,
}

/// A type that a requirement asks for, and where it says so.
#[derive(Clone, Copy)]
struct Asked<'a> {
    id: TypeId,
    name: Node<'a>,
}

/// The node type, the capability type and the relationship type.
fn asked_by<'a>(requirement: &Requirement<'a>) -> [Option<Asked<'a>>; 3] {
    let capability = match requirement.capability {
        Wanted::Type(id, name) => Some(Asked { id, name }),
        _ => None,
    };
    let relationship = &requirement.relationship;
    let stated = relationship.declared.and_then(|declared| declared.body.field_or_short(Key::Type));
    [
        requirement.node.map(|(id, name)| Asked { id, name }),
        capability,
        relationship.type_id.zip(stated).map(|(id, name)| Asked { id, name }),
    ]
}

/// The types of all entities with their ancestors, and the entry's own, whose faults are errors in any case.
fn types_in_use(survey: &Survey<'_>) -> HashSet<TypeId> {
    let model = survey.model;
    let graphs = survey.services.iter().map(Resolved::graph);
    let of_entities = graphs.flat_map(|graph| graph.entities.ids().filter_map(|id| graph.entities[id].layout.type_id));
    let own = model.type_ids().filter(|id| model[*id].declared.is_some_and(|(file, _)| file == ENTRY));
    let direct: HashSet<TypeId> = of_entities.chain(own).collect();
    direct.into_iter().flat_map(|id| model.lineage(id)).collect()
}

impl<'a> Loosening<'a> {
    pub fn find(survey: &Survey<'a>) -> Self {
        let model = survey.model;
        let mut loosening = Self::default();
        for service in &survey.services {
            loosening.admit_links(model, service.graph());
            loosening.admit_unset_properties(service.graph());
            loosening.admit_mappings(survey, service);
        }
        // What gives way in a type has to give way in its ancestors too.
        let mut types: Vec<TypeId> = model.type_ids().collect();
        types.sort_by_key(|id| Reverse(model[*id].depth));
        let in_use = types_in_use(survey);
        for id in types {
            loosening.admit_type(model, id);
            // Another type for a member shows in every node that inherits it, so it is the last resort.
            if in_use.contains(&id) {
                loosening.admit_other_types(model, id);
            }
        }
        loosening
    }

    pub fn is_empty(&self) -> bool {
        self.optional.is_empty()
            && self.lists.is_empty()
            && self.types.is_empty()
            && self.ranges.is_empty()
            && self.requirements.is_empty()
    }

    fn admit_links(&mut self, model: &Model<'a>, graph: &Graph<'a>) {
        for link in graph.entities.ids().filter_map(|entity| graph.as_link(entity)) {
            let assignment = &graph.assignments[link.assignment as usize];
            let (_, requirement) = graph.entities[link.source].layout.requirements.at(assignment.requirement as usize);
            let node = link.target.and_then(|target| graph.entities[target.entity].layout.type_id);
            let part = link.target.filter(|target| target.part != Part::Own);
            let capability = part.and_then(|part| graph.layout_of(part).type_id);
            let actual = [node, capability, assignment.layout.type_id];
            for (asked, actual) in asked_by(requirement).into_iter().zip(actual) {
                self.widen(model, asked, actual);
            }
            if let Some(list) = &assignment.layout.valid_capabilities
                && !model.allows(list, capability)
                && !model.allows(list, node)
            {
                self.lists.insert(list.at);
            }
        }
    }

    fn widen(&mut self, model: &Model<'a>, asked: Option<Asked<'a>>, actual: Option<TypeId>) {
        let (Some(asked), Some(actual)) = (asked, actual) else { return };
        let present = self.types.get(&asked.name).copied().unwrap_or(asked.id);
        let common = model.lineage(present).find(|ancestor| model.may_be(actual, *ancestor));
        if let Some(common) = common.filter(|common| *common != present) {
            self.types.insert(asked.name, common);
        }
    }

    /// Simple Profile's tools look only at the capabilities that a template mentions, and at groups that have values.
    fn admit_unset_properties(&mut self, graph: &Graph<'a>) {
        for template in graph.templates.iter().filter(|template| !template.is_selected) {
            for (name, capability) in template.layout.capabilities.iter() {
                let mut sections = template.bodies.iter().filter_map(|body| body.field(Key::Capabilities));
                if sections.all(|section| section.get(name).is_none()) {
                    self.admit_no_values(capability);
                }
            }
        }
        for &group in graph.groups.values() {
            if graph.bodies_of(group).field(Key::Properties).is_none() {
                self.admit_no_values(&graph.entities[group].layout);
            }
        }
    }

    fn admit_no_values(&mut self, layout: &Layout<'a>) {
        for (_, property) in layout.properties.iter().filter(|(_, it)| it.is_required && it.preset().is_none()) {
            self.optional.extend(property.keys.iter());
        }
    }

    fn admit_mappings(&mut self, survey: &Survey<'a>, service: &Resolved<'a>) {
        let section = service.request.service.and_then(|service| service.field(Key::Substitution));
        let (Some(section), Some(emitted)) = (section, &service.substitution) else { return };
        for input in service.inputs().values().map(|input| &input.definition) {
            let is_mapped = emitted.properties.iter().any(|it| it.parameter.as_deref() == Some(input.key.text()));
            if input.is_required && input.preset().is_none() && !is_mapped {
                self.optional.insert(input.key);
            }
        }
        let Some(outer) = section.field(Key::Type).and_then(|name| survey.find_type(TypeKind::Node, name)) else {
            return;
        };
        let outer = &survey.model[outer];
        let graph = service.graph();
        for (name, _) in section.section(Key::Requirements) {
            let inner = || {
                let target = emitted.requirements.iter().find(|it| it.requirement == name.text())?.targets.first()?;
                let template = &graph.templates[*graph.template_names.get(target.template.as_str())? as usize];
                let [_, capability, _] = asked_by(template.layout.requirements.get(target.name.as_ref()?)?);
                capability
            };
            if outer.layout.requirements.get(name.text()).is_none()
                && let Some((key, capability)) = outer.key_node().zip(inner())
            {
                let lacking = self.requirements.entry(key).or_default();
                if lacking.iter().all(|other| other.name.text() != name.text()) {
                    lacking.push(Lacking { name, capability: capability.id });
                }
            }
        }
    }

    fn admit_type(&mut self, model: &Model<'a>, id: TypeId) {
        let layout = &model[id].layout;
        for ancestor in model.lineage(id).skip(1).map(|ancestor| &model[ancestor].layout) {
            self.admit_refinement(model, layout, ancestor);
            for (name, capability) in layout.capabilities.iter() {
                if let Some(inherited) = ancestor.capabilities.get(name) {
                    self.admit_refinement(model, capability, inherited);
                }
            }
            for (name, interface) in layout.interfaces.iter() {
                if let Some(inherited) = ancestor.interfaces.get(name) {
                    self.admit_refinement(model, interface, inherited);
                }
            }
            for (name, requirement) in layout.requirements.iter() {
                if let Some(inherited) = ancestor.requirements.get(name).filter(|it| it.key != requirement.key) {
                    self.admit_requirement(model, requirement, inherited);
                }
            }
        }
        for (_, part) in layout.capabilities.iter().chain(layout.interfaces.iter()) {
            for base in part.type_id.into_iter().flat_map(|id| model.lineage(id)) {
                self.admit_refinement(model, part, &model[base].layout);
            }
        }
    }

    /// Simple Profile lets a refinement state a type that does not derive from the inherited one.
    fn admit_other_types(&mut self, model: &Model<'a>, id: TypeId) {
        let layout = &model[id].layout;
        for ancestor in model.lineage(id).skip(1).map(|ancestor| &model[ancestor].layout) {
            for (own, inherited) in
                [(&layout.properties, &ancestor.properties), (&layout.attributes, &ancestor.attributes)]
            {
                for (own, inherited) in own.iter().filter_map(|(name, own)| Some((own, inherited.get(name)?))) {
                    let types = [own.schema.type_id, inherited.schema.type_id];
                    if !types.contains(&TypeId::ANY) && !model.may_be(types[0], types[1]) {
                        self.types.entry(inherited.type_at).or_insert(types[0]);
                    }
                }
            }
            for (name, inherited) in ancestor.capabilities.iter() {
                let stated = inherited.declared.and_then(|declared| declared.body.field_or_short(Key::Type));
                let asked = inherited.type_id.zip(stated).map(|(id, name)| Asked { id, name });
                self.widen(model, asked, layout.capabilities.get(name).and_then(|own| own.type_id));
            }
        }
    }

    fn admit_property(&mut self, own: &Property<'a>, inherited: Option<&Arc<Property<'a>>>) {
        let Some(inherited) = inherited.filter(|inherited| inherited.key != own.key) else { return };
        if inherited.is_required && !own.is_required {
            self.optional.extend(inherited.keys.iter());
        }
        self.admit_schema(&own.schema, &inherited.schema);
    }

    /// Before 1.3, a definition that restates its type with constraints of its own drops the inherited ones.
    fn admit_schema(&mut self, own: &Schema<'a>, inherited: &Schema<'a>) {
        if own.type_id != inherited.type_id {
            return;
        }
        let dropped = inherited.validation.iter().filter(|clause| own.validation.iter().all(|kept| kept != *clause));
        self.lists.extend(dropped);
        for (own, inherited) in [(&own.entry, &inherited.entry), (&own.key, &inherited.key)] {
            if let (Some(own), Some(inherited)) = (own, inherited) {
                self.admit_schema(own, inherited);
            }
        }
    }

    fn admit_refinement(&mut self, model: &Model<'a>, own: &Layout<'a>, inherited: &Layout<'a>) {
        for (name, property) in own.properties.iter() {
            self.admit_property(property, inherited.properties.get(name));
        }
        for (name, input) in own.inputs.iter() {
            self.admit_property(input, inherited.inputs.get(name));
        }
        for (name, operation) in own.operations.iter() {
            let inherited = inherited.operations.get(name);
            for (name, input) in operation.inputs.iter() {
                self.admit_property(input, inherited.and_then(|inherited| inherited.inputs.get(name)));
            }
        }
        for (own, inherited) in [
            (&own.valid_sources, &inherited.valid_sources),
            (&own.valid_targets, &inherited.valid_targets),
            (&own.valid_capabilities, &inherited.valid_capabilities),
        ] {
            if let (Some(own), Some(inherited)) = (own, inherited)
                && !own.types.iter().all(|id| model.allows(inherited, Some(*id)))
            {
                self.lists.insert(inherited.at);
            }
        }
    }

    fn admit_requirement(&mut self, model: &Model<'a>, own: &Requirement<'a>, inherited: &Requirement<'a>) {
        for (own, inherited) in asked_by(own).into_iter().zip(asked_by(inherited)) {
            let needed = own.map(|own| self.types.get(&own.name).copied().unwrap_or(own.id));
            self.widen(model, inherited, needed);
        }
        let needed = self.range_of(own);
        let present = self.range_of(inherited);
        let max = needed.max.zip(present.max).map(|(needed, present)| needed.max(present));
        let both = CountRange { min: needed.min.min(present.min), max };
        if both != present {
            self.ranges.insert(inherited.key, both);
        }
    }

    pub fn range_of(&self, requirement: &Requirement<'a>) -> CountRange {
        let written = CountRange { min: requirement.min, max: requirement.max };
        self.ranges.get(&requirement.key).copied().unwrap_or(written)
    }
}
