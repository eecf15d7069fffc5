//! The steps of a path past an open requirement whose target is outside the service.

use std::ops::Range;
use std::sync::Arc;

use scarpia_ir::{Definition, Expr, OpenRequirement, Ref, Step, Text, build};

use super::members::Section;
use super::path::{Place, constant};
use super::types::plain;
use super::{Bound, ErrorKind, Failure, Outcome};
use crate::bind_names::Graph;

/// The target may have any member, since its type is known only as far as the requirement asks for one.
#[derive(Clone)]
pub(super) struct Outside<'g> {
    id: &'g Text,
    open: &'g OpenRequirement,
    capability: Option<Text>,
    interface: Option<Text>,
    /// The keyname that the path has just passed.
    section: Option<Section>,
}

impl<'g> Outside<'g> {
    pub fn new(id: &'g Text, open: &'g OpenRequirement) -> Self {
        Self { id, open, capability: None, interface: None, section: None }
    }

    /// The target's id, if the path has gone no further.
    pub fn id(&self) -> Option<&'g Text> {
        (self.capability.is_none() && self.interface.is_none() && self.section.is_none()).then_some(self.id)
    }

    pub fn step(mut self, graph: &Graph, name: &str, at: &Range<usize>) -> Outcome<Place<'g>> {
        let is_whole = self.id().is_some();
        match (self.section.take(), name) {
            (Some(Section::Capabilities), _) => self.capability = Some(name.into()),
            (Some(Section::Interfaces), _) => self.interface = Some(name.into()),
            (None, "capabilities") if is_whole => self.section = Some(Section::Capabilities),
            (None, "interfaces") if is_whole => self.section = Some(Section::Interfaces),
            (None, "properties") => self.section = Some(Section::Properties),
            (None, "attributes") => self.section = Some(Section::Attributes),
            (None, "id") if is_whole && self.definition(graph, name, false).is_none() => {
                return Ok(constant(self.id.clone(), "string"));
            }
            (section, _) => return self.slot(graph, name, section == Some(Section::Properties), at),
        }
        Ok(Place::Outside(self))
    }

    fn definition<'d>(&self, graph: &'d Graph, name: &str, is_property: bool) -> Option<&'d Definition> {
        let types = &graph.ir().types;
        let node = self.open.node_type.as_ref().and_then(|id| types.node.get(id));
        let holder = match (&self.capability, &self.interface) {
            (Some(capability), _) => types.capability.get(&node?.capabilities.get(capability)?.type_id)?,
            (None, None) => node?,
            (None, Some(_)) => return None,
        };
        holder.attributes.get(name).filter(|_| !is_property).or_else(|| holder.properties.get(name))
    }

    fn slot(self, graph: &Graph, name: &str, is_property: bool, at: &Range<usize>) -> Outcome<Place<'g>> {
        let definition = self.definition(graph, name, is_property);
        if definition.is_some_and(|it| graph.is_secret(it)) {
            return Err(Failure::new(ErrorKind::Sensitive, at, format!("`{name}` is sensitive")));
        }
        let reference = build!(Ref {
            requirement: Some(self.open.id.clone()),
            via: vec![Step::Target],
            capability: self.capability,
            interface: self.interface,
            property: is_property.then(|| name.into()),
            attribute: (!is_property).then(|| name.into()),
        });
        let schema = definition.map_or_else(|| plain("any"), Definition::schema);
        Ok(Place::Value(Bound { expr: Expr::Ref(Arc::new(reference)), schema }))
    }
}
