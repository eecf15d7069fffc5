//! Reports the required properties of an entity that have no value, once its slots are computed.

use crate::declare::Property;
use crate::report::at;
use crate::report::listed;
use crate::resolve::instances::EntityId;
use crate::resolve::instances::EntityKind;
use crate::resolve::instances::Place;
use crate::resolve::values::Evaluator;
use crate::resolve::values::assignment::unset_value;
use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Kind;
use scarpia_grammar::yaml::Node;

impl<'a> Evaluator<'a> {
    /// For a property whose value is written, and turns out to be unset.
    #[cold]
    pub(super) fn report_unset(&mut self, place: Place, property: &Property<'a>) {
        if self.graph.entities[place.entity].is_phantom || self.graph.is_only_selected(place.entity) {
            return;
        }
        let assigned_in = |body: Node<'a>| {
            let part = match self.graph.part_name(place) {
                Some(name) => body.field(Key::Capabilities)?.get(name)?,
                None => body,
            };
            part.field(Key::Properties)?.get(property.key.text()).filter(|value| !value.is_null())
        };
        let diagnostic = match (self.graph.bodies_of(place.entity).iter().find_map(assigned_in), property.preset()) {
            (Some(assigned), _) => unset_value(assigned, property),
            // The type's value may be sound for other templates, so the finding is this one's.
            (None, Some(preset)) => {
                let message = format!("the required property `{}` ends up with no value", property.key.text());
                at(Code::UnsetProperty, self.template_key(place.entity), message)
                    .related(preset.span(), "this gives no value here")
                    .help("give a value to the property, or to what it reads")
            }
            (None, None) => return,
        };
        self.report.add(diagnostic);
    }

    /// For the properties that have neither an assignment nor a default.
    #[cold]
    pub(super) fn report_missing(&mut self, place: Place, missing: &[&Property<'a>]) {
        let (key, bodies) = (self.graph.key_of(place.entity), self.graph.bodies_of(place.entity));
        let is_reported = |body: Node<'a>| {
            body.entries().any(|(key, value)| {
                value.kind() == Kind::Invalid && matches!(key.key(), Some(Key::Properties | Key::Capabilities))
            })
        };
        if self.graph.is_only_selected(place.entity) || bodies.iter().any(is_reported) {
            return;
        }
        if self.is_implicit(place.entity) {
            return self.report_missing_on_implicit(place.entity, missing);
        }
        let (owner, path) = match (self.graph.part_name(place), &self.graph.entities[place.entity].kind) {
            (Some(name), _) => {
                (format!("capability `{name}` of `{}`", key.text()), vec!["capabilities", name, "properties"])
            }
            (None, EntityKind::Link(_)) => (format!("the relationship of `{}`", key.text()), vec!["properties"]),
            (None, _) => (format!("`{}`", key.text()), vec!["properties"]),
        };
        let diagnostic = self.missing_properties(key, &owner, missing, bodies.iter().next().unwrap_or(key), &path);
        // Simple Profile's tools look only at the capabilities that a template mentions, and at groups that have values.
        let is_unmentioned =
            |name| bodies.iter().all(|body| body.field(Key::Capabilities).and_then(|all| all.get(name)).is_none());
        let is_bare_group = matches!(self.graph.entities[place.entity].kind, EntityKind::Group(_))
            && bodies.field(Key::Properties).is_none();
        let is_tolerated =
            key.is_simple_profile() && (is_bare_group || self.graph.part_name(place).is_some_and(is_unmentioned));
        self.report.add(if self.graph.is_selected(place.entity) {
            diagnostic
                .tolerated(Code::UnsetProperty)
                .note("the node is made from this template if none can be selected")
        } else if is_tolerated {
            diagnostic.tolerated(Code::NonstandardDefinition)
        } else {
            diagnostic
        });
    }

    /// Whether it is a relationship that no requirement assignment mentions.
    fn is_implicit(&self, entity: EntityId) -> bool {
        self.graph.as_link(entity).is_some_and(|link| self.graph.assignments[link.assignment as usize].body.is_none())
    }

    fn report_missing_on_implicit(&mut self, entity: EntityId, missing: &[&Property<'a>]) {
        // Whoever fulfils an open requirement makes the relationship, and can give it values.
        if self.graph.link(entity).target.is_none() {
            return;
        }
        let node = self.template_key(entity);
        let requirement = self.graph.key_of(entity).text();
        let names = listed(missing.iter().map(|property| property.key.text()));
        let message =
            format!("`{}` does not assign `{requirement}`, so its relationship has no value for {names}", node.text());
        let help = format!("assign `{requirement}`, and give its `relationship` the `properties` that it requires");
        self.report.add(at(Code::UnsetProperty, node, message).help(help));
    }

    /// The key that stands for an entity in the service template. For an implicit relationship, it is its source's.
    fn template_key(&self, entity: EntityId) -> Node<'a> {
        self.graph.key_of(if self.is_implicit(entity) { self.graph.link(entity).source } else { entity })
    }
}
