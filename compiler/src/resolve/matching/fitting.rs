//! Says which capabilities of a node type can fulfil a requirement, by their declarations alone.

use super::Matcher;
use crate::declare::Layout;
use crate::declare::Restriction;
use crate::declare::TypeId;
use crate::declare::Wanted;
use crate::report::at;
use crate::report::listed;
use crate::resolve::instances::Assignment;
use crate::resolve::instances::EntityId;
use crate::resolve::instances::Part;
use scarpia_grammar::Code;
use scarpia_grammar::Diagnostic;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use std::sync::Arc;

impl<'a> Matcher<'_, 'a> {
    /// The capabilities of a named template that fit, with an error if none does.
    pub(super) fn named_parts(
        &mut self,
        source: EntityId,
        assignment: &Assignment<'a>,
        template: u32,
        name: Node<'a>,
    ) -> Option<Vec<Part>> {
        let target = self.graph().templates[template as usize].layout.clone();
        let found = self.fitting_parts(source, assignment, &target);
        let parts = match found {
            _ if self.lacks_capability_type(source, assignment, &target) => {
                let namesake = target.capabilities.position(assignment.key.text());
                vec![namesake.map_or(Part::Own, |position| Part::Capability(position as u32))]
            }
            Ok(parts) => parts,
            Err((why, place)) => {
                let Some((parts, warning)) = self.tolerated_parts(source, assignment, &target, name) else {
                    self.report_unfit(assignment, template, name, &why, place);
                    return None;
                };
                self.evaluator.report.add(warning);
                parts
            }
        };
        // A selected node exists outside the service.
        let is_open_to_it = |part: &Part| self.graph().is_selected(source) || !self.is_external(template, *part);
        let open: Vec<Part> = parts.iter().copied().filter(is_open_to_it).collect();
        if !open.is_empty() {
            return Some(open);
        }
        let message = format!("the capability of `{}` takes relationships only from outside the service", name.text());
        let diagnostic = at(Code::NonstandardTarget, name, message).note("it is named, so the relationship is made");
        self.evaluator.report.add(diagnostic.help("add `internal` to the `directives` of the capability"));
        Some(parts)
    }

    /// The name in a requirement's definition that means nothing, which has been reported there.
    pub(super) fn undefined_in(&self, source: EntityId, assignment: &Assignment<'a>) -> Option<Node<'a>> {
        let definition = self.graph().entities[source].layout.requirements.at(assignment.requirement as usize).1;
        let is_replaced = assignment.key.is_simple_profile() && assignment.field(Key::Capability).is_some();
        let lacking = match (definition.capability, definition.node) {
            (Wanted::Name(name), Some((node, _))) if !is_replaced => {
                let node = &self.model[node].layout;
                Some(name).filter(|name| !node.is_incomplete && node.capabilities.get(name.text()).is_none())
            }
            _ => None,
        };
        definition.undefined.or(lacking)
    }

    /// Whether only the capability is in doubt, since the definition asks for one that is not defined.
    fn lacks_capability_type(&self, source: EntityId, assignment: &Assignment<'a>, target: &Layout<'a>) -> bool {
        let is_unknown = match assignment.capability {
            _ if assignment.field(Key::Capability).is_some() => false,
            Wanted::Any => true,
            Wanted::Name(name) => target.capabilities.get(name.text()).is_none(),
            Wanted::Type(..) => false,
        };
        let types = target.type_id.zip(assignment.node_type);
        is_unknown
            && self.undefined_in(source, assignment).is_some()
            && types.is_none_or(|(own, wanted)| self.model.may_be(own, wanted))
    }

    /// What Simple Profile's tools make of a named target that does not quite fit, and the warning for it.
    #[cold]
    fn tolerated_parts(
        &self,
        source: EntityId,
        assignment: &Assignment<'a>,
        target: &Layout<'a>,
        name: Node<'a>,
    ) -> Option<(Vec<Part>, Diagnostic)> {
        let definition = self.graph().entities[source].layout.requirements.at(assignment.requirement as usize).1;
        let requirement = assignment.key.text();
        let warning = |message: String, note: &str| at(Code::NonstandardTarget, name, message).note(note);
        let is_lenient = |place: Node<'a>| {
            place.is_simple_profile() && (name.is_simple_profile() || self.model.scopes.is_builtin(place))
        };
        let node_type = definition.node.filter(|(_, place)| is_lenient(*place)).map(|(id, _)| id);
        let other_type = node_type.filter(|wanted| target.type_id.is_some_and(|id| !self.model.may_be(id, *wanted)));

        // They go by the capability alone, where there is one to go by.
        let mut relaxed = assignment.clone();
        if let Some(wanted) = other_type.filter(|_| !matches!(assignment.capability, Wanted::Any)) {
            relaxed.node_type = None;
            if let Ok(parts) = self.fitting_parts(source, &relaxed, target) {
                let wanted = self.model[wanted].name;
                let message = format!("`{requirement}` needs a `{wanted}`, and `{}` is not one", name.text());
                return Some((parts, warning(message, "it has the capability, so the relationship is made")));
            }
        }

        // They pass over the list of capability types that a normative relationship type has.
        let list = assignment.layout.valid_capabilities.as_ref();
        if list.is_some_and(|list| list.at.is_simple_profile() && self.model.scopes.is_builtin(list.at)) {
            relaxed.layout = Arc::new(Layout { valid_capabilities: None, ..Layout::clone(&assignment.layout) });
            if let Ok(parts) = self.fitting_parts(source, &relaxed, target) {
                let relationship = self.model.title(&assignment.layout);
                let message = format!("{relationship} does not target the capability that `{requirement}` asks for");
                return Some((parts, warning(message, "the target has the capability, so the relationship is made")));
            }
        }

        // They go by the node type alone, where the definition pairs it with a capability type that it lacks.
        let Wanted::Type(wanted, _) = assignment.capability else { return None };
        let is_wanted = |own: &Layout<'a>| own.type_id.is_none_or(|id| self.model.may_be(id, wanted));
        let has_it = target.capabilities.iter().any(|(_, own)| is_wanted(own));
        let has_node_type = node_type.is_some() && other_type.is_none();
        if !has_node_type || has_it || assignment.field(Key::Capability).is_some() {
            return None;
        }
        let message = format!("`{}` has no capability of type `{}`", name.text(), self.model[wanted].name);
        let note = "it has the node type that the requirement asks for, so the relationship is made";
        Some((vec![Part::Own], warning(message, note)))
    }

    #[cold]
    fn report_unfit(
        &mut self,
        assignment: &Assignment<'a>,
        template: u32,
        name: Node<'a>,
        why: &str,
        place: Option<Node<'a>>,
    ) {
        let message = format!("`{}` cannot fulfil `{}`: {why}", name.text(), assignment.key.text());
        let mut diagnostic = at(Code::UnfitTarget, name, message);
        if let Some(place) = place.filter(|place| !self.model.scopes.is_builtin(*place)) {
            diagnostic = diagnostic.related(place.span(), "because of this");
        }
        let declared = self.graph().templates[template as usize].key;
        self.evaluator.report.add(diagnostic.related(declared.span(), format!("`{}` is declared here", name.text())));
    }

    /// The capabilities of a node type that can fulfil an assignment, best first; or else why none can, and the place that says so.
    pub(super) fn fitting_parts(
        &self,
        source: EntityId,
        assignment: &Assignment<'a>,
        target: &Layout<'a>,
    ) -> Result<Vec<Part>, (String, Option<Node<'a>>)> {
        let (model, from, relationship) = (self.model, &self.graph().entities[source].layout, &assignment.layout);
        let definition = from.requirements.at(assignment.requirement as usize).1;
        let name_of = |id: TypeId| model[id].name;
        let allow =
            |restriction: &Option<Restriction<'a>>, id: Option<TypeId>, who: &dyn Fn() -> String| match restriction
                .as_ref()
                .filter(|restriction| !model.allows(restriction, id))
            {
                Some(restriction) => Err((
                    format!(
                        "{} {}, and not `{}`",
                        who(),
                        listed(restriction.types.iter().map(|id| name_of(*id))),
                        id.map_or("", name_of)
                    ),
                    Some(restriction.at),
                )),
                None => Ok(()),
            };
        if let Some((id, wanted)) =
            target.type_id.zip(assignment.node_type).filter(|(id, wanted)| !model.may_be(*id, *wanted))
        {
            return Err((
                format!("it is a `{}`, and the requirement needs a `{}`", name_of(id), name_of(wanted)),
                definition.node.map(|(_, at)| at),
            ));
        }
        allow(&relationship.valid_targets, target.type_id, &|| format!("{} targets only", model.title(relationship)))?;
        allow(&relationship.valid_sources, from.type_id, &|| format!("{} comes only from", model.title(relationship)))?;
        let is_wanted = |wanted: Wanted<'a>, name: &str, capability: &Layout<'a>| match wanted {
            Wanted::Any => true,
            Wanted::Type(id, _) => capability.type_id.is_none_or(|own| model.may_be(own, id)),
            Wanted::Name(wanted) => wanted.text() == name,
        };
        // In Simple Profile, the capability of an assignment replaces that of the definition.
        let defined = if assignment.key.is_simple_profile() { assignment.capability } else { definition.capability };
        let (mut fitting, mut refusal) = (Vec::new(), None);
        for ((name, capability), position) in target
            .capabilities
            .iter()
            .zip(0..)
            .filter(|((name, own), _)| is_wanted(assignment.capability, name, own) && is_wanted(defined, name, own))
        {
            let by_node = relationship
                .valid_capabilities
                .as_ref()
                .is_some_and(|restriction| model.allows(restriction, target.type_id));
            let checks =
                allow(&capability.valid_sources, from.type_id, &|| format!("its capability `{name}` takes only"))
                    .and_then(|()| {
                        allow(&capability.valid_relationships, relationship.type_id, &|| {
                            format!("its capability `{name}` takes only")
                        })
                    })
                    .and_then(|()| {
                        allow(&relationship.valid_capabilities, capability.type_id.filter(|_| !by_node), &|| {
                            format!("{} targets only", model.title(relationship))
                        })
                    });
            match checks {
                Ok(()) => fitting.push(position),
                Err(why) => refusal = refusal.or(Some(why)),
            }
        }
        let exact = if let Wanted::Type(id, _) = assignment.capability { Some(id) } else { None };
        fitting.sort_by_key(|position| {
            let (name, capability) = target.capabilities.at(*position as usize);
            (name != assignment.key.text(), capability.type_id != exact, name)
        });
        let lacking = if target.capabilities.iter().any(|(name, own)| is_wanted(assignment.capability, name, own)) {
            defined
        } else {
            assignment.capability
        };
        match lacking {
            _ if !fitting.is_empty() => Ok(fitting.into_iter().map(Part::Capability).collect()),
            _ if target.is_incomplete => Ok(vec![Part::Own]),
            Wanted::Any => Ok(vec![Part::Own]),
            Wanted::Type(id, at) => {
                Err(refusal.unwrap_or_else(|| (format!("it has no capability of type `{}`", name_of(id)), Some(at))))
            }
            Wanted::Name(name) => {
                Err(refusal.unwrap_or_else(|| (format!("it has no capability `{}`", name.text()), Some(name))))
            }
        }
    }
}
