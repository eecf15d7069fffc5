//! Follows the mapping of an output to the attribute that it writes.

use super::Evaluator;
use super::context::Context;
use super::path::MemberKind;
use crate::declare::Layout;
use crate::declare::Property;
use crate::declare::TypeId;
use crate::report::at;
use crate::resolve::instances::Cursor;
use crate::resolve::instances::EntityId;
use crate::resolve::instances::Place;
use crate::resolve::instances::Typed;
use rustc_hash::FxHashSet;
use scarpia_grammar::Code;
use scarpia_grammar::yaml::Node;
use scarpia_ir::Value;
use std::sync::Arc;

/// The attribute that an output mapping writes.
pub struct Mapping<'a> {
    pub cursor: Cursor<'a>,
    pub name: Node<'a>,
    pub definition: Option<Arc<Property<'a>>>,
    pub is_property: bool,
    pub path: Vec<Value>,
    pub typed: Typed<'a>,
}

fn mappings<'l, 'a>(layout: &'l Layout<'a>) -> impl Iterator<Item = Node<'a>> + 'l {
    let operations = layout
        .interfaces
        .iter()
        .flat_map(|(_, interface)| interface.operations.iter().chain(interface.notifications.iter()));
    operations.flat_map(|(_, operation)| operation.outputs.iter().filter_map(|(_, output)| output.mapping))
}

impl<'a> Evaluator<'a> {
    pub fn mapping(&mut self, path: Node<'a>, cx: Context<'_, 'a>) -> Option<Mapping<'a>> {
        if path.items().is_empty() {
            self.warn(
                cx,
                at(
                    Code::WrongShape,
                    path,
                    format!("an output mapping is a path such as `[ SELF, address ]`, but this is {}", path.describe()),
                ),
            );
            return None;
        }
        let mut reached = self.tosca_path(path.items(), path, MemberKind::Attribute, cx)?;
        let (cursor, name) = (reached.walk.at.pop()?, reached.rest.get(0)?);
        let member = self.member(&cursor, MemberKind::Attribute, name, cx)?;
        let whole =
            Typed::unknown(member.as_ref().map_or(self.model.plain(TypeId::ANY), |member| &member.definition.schema));
        let typed = self.select_all(whole, reached.rest.skip(1), cx);
        let keys = reached
            .rest
            .skip(1)
            .iter()
            .map(|key| self.check_as(key, TypeId::ANY, cx.probe()).constant().cloned().unwrap_or_default())
            .collect();
        let is_property = member.as_ref().is_some_and(|member| !member.is_attribute);
        (!reached.walk.is_void && !typed.traits.is_invalid).then(|| Mapping {
            cursor,
            name,
            definition: member.map(|member| member.definition),
            is_property,
            path: keys,
            typed,
        })
    }

    /// Whether an output mapping writes the attribute that reflects a property, which makes it one of its own.
    pub fn is_mapped(&mut self, place: Place, name: &'a str) -> bool {
        if self.graph.mapped.is_none() {
            self.find_mapped_properties();
        }
        self.graph.mapped.as_ref().is_some_and(|mapped| mapped.contains(&(place, name)))
    }

    pub fn find_mapped_properties(&mut self) {
        self.graph.mapped = Some(FxHashSet::default());
        let uses = self.context_uses;
        let names_property = |layout: &Arc<Layout<'a>>, is_link: bool| {
            // Most mappings name an attribute of `SELF`, and need no walk.
            mappings(layout).any(|path| {
                is_link
                    || path.items().get(1).is_none_or(|name| layout.attributes.get(name.text()).is_none())
                    || path.items().get(0).is_some_and(|head| head.text() != "SELF")
            })
        };
        let mut entities: Vec<EntityId> = Vec::new();
        for template in 0..self.graph.templates.len() {
            let own = &self.graph.templates[template];
            let is_writer = names_property(&own.layout, false);
            let writers: Vec<usize> = own
                .assignments
                .clone()
                .map(|at| &self.graph.assignments[at as usize])
                .filter(|link| names_property(&link.layout, true))
                .map(|link| link.requirement as usize)
                .collect();
            if is_writer || !writers.is_empty() {
                for node in self.instances(template as u32).into_iter().flatten() {
                    entities.extend(is_writer.then_some(node));
                    for &position in &writers {
                        let links = if self.graph.is_choosing(node, position) {
                            None
                        } else {
                            self.matcher().links(node, position)
                        };
                        entities.extend(&self.graph.outgoing_links[links.unwrap_or(0..0)]);
                    }
                }
            }
        }
        for entity in entities {
            for path in mappings(&self.graph.entities[entity].layout.clone()) {
                if let Some(Mapping { cursor: Cursor::Place(place), name, is_property: true, .. }) =
                    self.mapping(path, Context::new(&entity.into()).probe())
                {
                    self.graph.mapped.get_or_insert_default().insert((place, name.text()));
                }
            }
        }
        self.context_uses = uses;
    }
}
