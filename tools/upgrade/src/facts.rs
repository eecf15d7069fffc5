//! What the compiler made of the original: takes its survey, and answers by the node that a question is about.

use std::collections::{HashMap, HashSet};

use scarpia_compiler::internal::survey::{
    Assignment, Base, Implied, Layout, Model, Observed, Requirement, Resolved, Survey, Template, TypeId,
};
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::Node;

/// An interface of a type or a template.
#[derive(Clone, Copy)]
pub struct Interface<'a> {
    /// Simple Profile files may have its type in the place of this name.
    pub name: &'a str,
    pub type_id: Option<TypeId>,
    pub inherited_type: Option<TypeId>,
}

/// Each map is by the key that names the thing.
pub struct Facts<'f, 'a> {
    pub survey: &'f Survey<'a>,
    pub model: &'a Model<'a>,
    pub types: HashMap<Node<'a>, TypeId>,
    pub requirements: HashMap<Node<'a>, &'f Requirement<'a>>,
    pub interfaces: HashMap<Node<'a>, Interface<'a>>,
    /// The property definitions that refine an inherited one.
    pub refinements: HashSet<Node<'a>>,
    pub templates: HashMap<Node<'a>, &'f Template<'a>>,
    pub assignments: HashMap<Node<'a>, &'f Assignment<'a>>,
    /// For a template's artifact that only adds to one of its type: the definition of that one.
    pub extended_artifacts: HashMap<Node<'a>, Node<'a>>,
    /// By node template: the requirements that it does not assign, and that get a relationship all the same.
    pub unassigned: HashMap<Node<'a>, Vec<&'f Requirement<'a>>>,
}

impl<'f, 'a> Facts<'f, 'a> {
    pub fn new(survey: &'f Survey<'a>) -> Self {
        let model = survey.model;
        let mut facts = Self {
            survey,
            model,
            types: HashMap::new(),
            requirements: HashMap::new(),
            interfaces: HashMap::new(),
            refinements: HashSet::new(),
            templates: HashMap::new(),
            assignments: HashMap::new(),
            extended_artifacts: HashMap::new(),
            unassigned: HashMap::new(),
        };
        for id in model.type_ids() {
            facts.read_type(id);
        }
        for service in &survey.services {
            facts.read_service(service);
        }
        facts
    }

    fn read_type(&mut self, id: TypeId) {
        let model = self.model;
        let layout: &'a Layout<'a> = &model[id].layout;
        self.types.extend(model[id].key_node().map(|key| (key, id)));
        self.read_interfaces(layout, model[id].parent);
        for (_, requirement) in layout.requirements.iter() {
            self.requirements.insert(requirement.key, requirement);
            self.read_interfaces(&requirement.relationship, requirement.relationship.type_id);
        }
        for part in layout.capabilities.iter().map(|(_, part)| &**part).chain([layout]) {
            let refined = part.properties.iter().filter(|(_, property)| property.keys.iter().nth(1).is_some());
            self.refinements.extend(refined.map(|(_, property)| property.key));
        }
    }

    /// `base` is the type that the layout starts from.
    fn read_interfaces(&mut self, layout: &Layout<'a>, base: Option<TypeId>) {
        for (name, interface) in layout.interfaces.iter() {
            let Some(declared) = interface.declared else { continue };
            let inherited = base.and_then(|base| self.model[base].layout.interfaces.get(name));
            // One that is only inherited is read where it is written.
            if inherited.and_then(|it| it.declared).is_none_or(|earlier| earlier.key != declared.key) {
                let inherited_type = inherited.and_then(|it| it.type_id);
                let facts = Interface { name, type_id: interface.type_id, inherited_type };
                self.interfaces.entry(declared.key).or_insert(facts);
            }
        }
    }

    fn read_service(&mut self, service: &'f Resolved<'a>) {
        let graph = service.graph();
        for template in graph.relationship_templates.values() {
            self.read_interfaces(&template.layout, template.layout.type_id);
        }
        for (template, position) in graph.templates.iter().zip(0..) {
            self.templates.insert(template.key, template);
            self.read_interfaces(&template.layout, template.layout.type_id);
            for (_, artifact) in template.layout.artifacts.iter() {
                self.extended_artifacts.extend(artifact.bodies().nth(1).map(|earlier| (artifact.key, earlier)));
            }
            for assignment in template.assignments.clone().map(|at| &graph.assignments[at as usize]) {
                self.read_interfaces(&assignment.layout, assignment.layout.type_id);
                if assignment.body.is_some() {
                    self.assignments.insert(assignment.key, assignment);
                } else if !graph.handed.contains_key(&(position, assignment.requirement)) {
                    let (_, requirement) = template.layout.requirements.at(assignment.requirement as usize);
                    self.unassigned.entry(template.key).or_default().push(requirement);
                }
            }
        }
    }

    /// The service whose `substitution_mappings` these are.
    pub fn service_with(&self, mappings: Node<'a>) -> Option<&'f Resolved<'a>> {
        let has_them = |service: Node<'a>| service.field(Key::Substitution) == Some(mappings);
        self.survey.services.iter().find(|resolved| resolved.request.service.is_some_and(has_them))
    }

    /// `None` for a value that nothing has checked.
    pub fn observed(&self, value: Node<'a>) -> Option<&'f Observed<'a>> {
        self.survey.services.iter().find_map(|service| service.observed.values.get(&value))
    }

    /// What kind of value the place of a value needs.
    pub fn expected(&self, value: Node<'a>) -> Option<Base> {
        Some(self.model.base_of(&self.observed(value)?.expected))
    }

    /// What kind of value a call gives.
    pub fn result(&self, call: Node<'a>) -> Option<Base> {
        let id = self.survey.services.iter().find_map(|service| service.observed.results.get(&call))?;
        Some(self.model.base_of(self.model.plain(*id)))
    }

    /// What kind of value a definition says that it holds.
    pub fn stated(&self, definition: Node<'a>) -> Option<Base> {
        let name = definition.field(Key::Type).or(definition.field(Key::DerivedFrom))?;
        Some(self.model[self.survey.find_type(TypeKind::Data, name)?].base)
    }

    /// Each way in which paths have come to a name: those of instances, or else those of types.
    pub fn steps_to(&self, name: Node<'a>) -> Vec<&'f Implied<'a>> {
        let services = self.survey.services.iter();
        let mut all: Vec<_> = services.filter_map(|service| service.observed.implied.get(&name)).flatten().collect();
        if all.iter().any(|implied| implied.is_of_instance) {
            all.retain(|implied| implied.is_of_instance);
        }
        all
    }

    /// Whether some range has no upper bound, which a list of integers cannot say.
    pub fn has_endless_range(&self) -> bool {
        let mut values = self.survey.services.iter().flat_map(|service| &service.observed.values);
        values.any(|(value, observed)| {
            self.model.base_of(&observed.expected) == Base::Range
                && value.items().iter().any(|bound| bound.text() == "UNBOUNDED")
        })
    }
}
