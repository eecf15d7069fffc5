//! Says which capabilities of a node type can fulfil a requirement, by their declarations alone.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::yaml::Node;

use super::{Assignment, EntityId, Part, Resolver};
use crate::declare::{Layout, Restriction, TypeId, Wanted};
use crate::report::{at, listed};

impl<'a> Resolver<'a> {
    /// The capabilities of a named template that fit, with an error if none does.
    pub(super) fn named_parts(
        &mut self,
        source: EntityId,
        assignment: &Assignment<'a>,
        template: u32,
        name: Node<'a>,
    ) -> Option<Vec<Part>> {
        let target = &self.templates[template as usize];
        let definition = self.entities[source].layout.requirements.at(assignment.requirement as usize).1;
        // Real Simple Profile files go by the capability alone where a normative type also names a node type.
        let is_other_type = |(wanted, at): &(TypeId, Node<'a>)| {
            target.layout.type_id.is_some_and(|id| !self.model.may_be(id, *wanted))
                && at.is_simple_profile()
                && self.model.scopes.is_builtin(*at)
        };
        if let Some((wanted, _)) = definition.node.filter(is_other_type)
            && let Ok(parts) =
                self.fitting_parts(source, &Assignment { node_type: None, ..assignment.clone() }, &target.layout)
        {
            let message = format!(
                "`{}` needs a `{}`, and `{}` is not one",
                assignment.key.text(),
                self.model[wanted].name,
                name.text()
            );
            self.report.add(
                at(Code::NonstandardTarget, name, message).note("it has the capability, so the relationship is made"),
            );
            return Some(parts);
        }
        // They also pass over the list of capability types that a normative relationship type has.
        if assignment
            .layout
            .valid_capabilities
            .as_ref()
            .is_some_and(|list| list.at.is_simple_profile() && self.model.scopes.is_builtin(list.at))
            && self.fitting_parts(source, assignment, &target.layout).is_err()
        {
            let layout = Arc::new(Layout { valid_capabilities: None, ..Layout::clone(&assignment.layout) });
            if let Ok(parts) = self.fitting_parts(source, &Assignment { layout, ..assignment.clone() }, &target.layout)
            {
                let message = format!(
                    "{} does not target the capability that `{}` asks for",
                    self.model.title(&assignment.layout),
                    assignment.key.text()
                );
                self.report.add(
                    at(Code::NonstandardTarget, name, message)
                        .note("the target has the capability, so the relationship is made"),
                );
                return Some(parts);
            }
        }
        self.fitting_parts(source, assignment, &target.layout)
            .map_err(|(why, place)| {
                let diagnostic = at(
                    Code::UnfitTarget,
                    name,
                    format!("`{}` cannot fulfil `{}`: {why}", name.text(), assignment.key.text()),
                );
                let place = place.filter(|place| !self.model.scopes.is_builtin(*place));
                place
                    .into_iter()
                    .fold(diagnostic, |diagnostic, place| diagnostic.related(place.span(), "because of this"))
                    .related(target.key.span(), format!("`{}` is declared here", name.text()))
            })
            .map_err(|diagnostic| self.report.add(diagnostic))
            .ok()
    }

    /// The capabilities of a node type that can fulfil an assignment, best first; or else why none can, and the place that says so.
    pub fn fitting_parts(
        &self,
        source: EntityId,
        assignment: &Assignment<'a>,
        target: &Layout<'a>,
    ) -> Result<Vec<Part>, (String, Option<Node<'a>>)> {
        let (model, from, relationship) = (self.model, &self.entities[source].layout, &assignment.layout);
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
