//! Steps along the graph: takes cursors and a step of a path, and returns the cursors that it leads to.
//! The instances and relationships on the way are made on demand.

use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Dialect};
use scarpia_ir::internal::display::counted;
use scarpia_ir::{Step, Value};

use super::Evaluator;
use super::context::Context;
use super::mutability::Cause;
use super::subtypes::Section;
use crate::report::at;
use crate::resolve::instances::{Cursor, EntityId, Part, Place, Sketch, Typed};

/// Which of several instances or relationships a path takes.
#[derive(Clone)]
pub enum Index<'a> {
    First,
    All,
    At(Typed<'a>, Node<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PartKind {
    Capability,
    Interface,
}

/// Where a path has got to.
pub struct Walk<'a> {
    /// Never empty: where the graph has nothing, a sketch stands in, so that the rest is still checked.
    pub at: Vec<Cursor<'a>>,
    pub is_list: bool,
    /// The graph has nothing there.
    pub is_void: bool,
    /// It passed a `count` that only an input can settle.
    pub is_uncertain: bool,
    /// The index into the list, when only run time knows it.
    pub pick: Option<Typed<'a>>,
    /// Why the way itself can change.
    pub mutable: Option<u32>,
}

impl<'a> Walk<'a> {
    pub fn new(cursor: Cursor<'a>) -> Self {
        Self { at: vec![cursor], is_list: false, is_void: false, is_uncertain: false, pick: None, mutable: None }
    }
}

impl<'a> Evaluator<'a> {
    pub fn start_at_template(&mut self, template: u32, index: Index<'a>, cx: Context<'_, 'a>) -> Option<Walk<'a>> {
        let mut instances = self.instances(template)?;
        let own = &self.graph.templates[template as usize];
        let name = own.key.text();
        let is_open = own.has_open_count;
        let mut walk =
            Walk { at: Vec::new(), is_uncertain: is_open && matches!(index, Index::All), ..Walk::new(Cursor::Nowhere) };
        let chosen = match index {
            Index::At(typed, node) if !is_open && let Some(position) = typed.constant().and_then(Value::as_i64) => {
                let count = counted(instances.len() as u64, "instance");
                let found = usize::try_from(position).ok().and_then(|position| instances.nth(position));
                if found.is_none() && !cx.is_untaken {
                    self.warn(
                        cx,
                        at(Code::InvalidPath, node, format!("`{name}` has {count}, so none has the index {position}")),
                    );
                    return None;
                }
                found.into_iter().collect()
            }
            Index::At(..) if is_open => instances.collect(),
            index => choose(instances, index, &mut walk)?,
        };
        walk.is_void = chosen.is_empty();
        walk.at = if walk.is_void {
            vec![Sketch::own(&own.layout, None).into()]
        } else {
            chosen.into_iter().map(Cursor::from).collect()
        };
        Some(walk)
    }

    /// Moves every cursor of a walk one step. `None` if a step has been reported as impossible.
    pub(super) fn advance(
        &mut self,
        mut walk: Walk<'a>,
        mut step: impl FnMut(&mut Self, &Cursor<'a>) -> Option<Cursor<'a>>,
    ) -> Option<Walk<'a>> {
        for cursor in &mut walk.at {
            *cursor = step(self, cursor)?;
        }
        Some(walk)
    }

    /// From a node to its capability, or from an entity to its interface.
    pub fn part_of(
        &mut self,
        cursor: &Cursor<'a>,
        name: Node<'a>,
        kind: PartKind,
        cx: Context<'_, 'a>,
    ) -> Option<Cursor<'a>> {
        let is_interface = kind == PartKind::Interface;
        let cursor = &self.graph.whole(cursor);
        let text = name.text();
        let layout = self.graph.layout_at(cursor);
        let parts = layout.as_ref().map(|layout| if is_interface { &layout.interfaces } else { &layout.capabilities });
        let found = parts
            .and_then(|parts| parts.position(text).map(|position| (position as u32, parts.at(position).1.clone())));
        if let Some(declared) = found.as_ref().and_then(|(_, part)| part.declared) {
            self.report.refer(name, declared.key);
        }
        match (cursor, &found) {
            (Cursor::Place(place), Some((position, _))) => {
                return Some(Cursor::Place(Place {
                    part: if is_interface { Part::Interface(*position) } else { Part::Capability(*position) },
                    ..*place
                }));
            }
            (_, Some(_)) => {}
            (_, None) if is_interface => self.allow_missing(cursor, name, Code::UnknownInterface, "interface", cx)?,
            (_, None) => self.allow_missing(cursor, name, Code::UnknownCapability, "capability", cx)?,
        }
        let mut route = self.graph.route_to(cursor);
        *(if is_interface { &mut route.interface } else { &mut route.capability }) = Some(text.into());
        let is_bound = !matches!(cursor, Cursor::Sketch(sketch) if !sketch.is_bound);
        Some(
            Sketch {
                layout: found.map(|(_, part)| part),
                is_bound,
                route,
                owner: Some(cursor.clone()),
                ..Sketch::default()
            }
            .into(),
        )
    }

    /// From nodes to their relationships of a requirement.
    pub fn outgoing(
        &mut self,
        mut walk: Walk<'a>,
        name: Node<'a>,
        index: Index<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<Walk<'a>> {
        let mut reached = Vec::new();
        let mut stand_in = None;
        for cursor in std::mem::take(&mut walk.at) {
            let cursor = self.graph.whole(&cursor);
            let found = self.graph.layout_at(&cursor).and_then(|layout| {
                layout.requirements.position(name.text()).map(|at| (at, layout.requirements.at(at).1.clone()))
            });
            let mut sketch = Sketch { is_link: true, is_bound: true, owner: Some(cursor.clone()), ..Sketch::default() };
            match &found {
                Some((_, requirement)) => {
                    self.report.refer(name, requirement.key);
                    sketch.layout = requirement.relationship.type_id.map(|_| requirement.relationship.clone());
                    sketch.target = (requirement.node.map(|(id, _)| id), Some(requirement.capability));
                }
                None => self.allow_missing(&cursor, name, Code::UnknownRequirement, "requirement", cx)?,
            }
            let (Cursor::Place(place), Some((position, _))) = (&cursor, &found) else {
                sketch.route = self.graph.route_to(&cursor);
                sketch.route.via.push(Step::Outgoing(name.text().into()));
                reached.push(pick_at_run_time(sketch, &index, &mut walk));
                continue;
            };
            let links = self.matcher().links(place.entity, *position)?;
            for link in choose(self.graph.outgoing_links[links].iter().copied(), index.clone(), &mut walk)? {
                if let Some(reason) = self.graph.link(link).open.as_ref().and_then(|open| open.mutable) {
                    walk.mutable = self.reason(name, Cause::Filter(reason));
                }
                walk.is_uncertain |= !self.graph.link(link).has_known_index && walk.is_list;
                reached.push(link.into());
            }
            stand_in = Some(sketch);
        }
        walk.is_void |= reached.is_empty();
        walk.at = if reached.is_empty() { vec![stand_in?.into()] } else { reached };
        Some(walk)
    }

    /// From capabilities to the relationships that target them.
    pub(super) fn incoming(&mut self, mut walk: Walk<'a>, index: Index<'a>) -> Option<Walk<'a>> {
        let mut reached = Vec::new();
        let sketch = Sketch { is_link: true, is_bound: true, ..Sketch::default() };
        for cursor in std::mem::take(&mut walk.at) {
            if let Cursor::Place(place) = cursor {
                let links = self.matcher().links_to(place);
                reached.extend(choose(links.into_iter(), index.clone(), &mut walk)?.into_iter().map(Cursor::from));
                continue;
            }
            let mut route = self.graph.route_to(&cursor);
            route.via.extend(route.capability.take().map(Step::Capability).into_iter().chain([Step::Incoming]));
            reached.push(pick_at_run_time(Sketch { route, ..sketch.clone() }, &index, &mut walk));
        }
        walk.is_void |= reached.is_empty();
        walk.at = if reached.is_empty() { vec![sketch.into()] } else { reached };
        Some(walk)
    }

    /// Reports a member that is not there, unless the actual entity may still have it.
    pub fn allow_missing(
        &mut self,
        cursor: &Cursor<'a>,
        name: Node<'a>,
        code: Code,
        noun: &str,
        cx: Context<'_, 'a>,
    ) -> Option<()> {
        if let Some(observed) = &mut self.observed {
            observed.missing_member(code, name, cursor);
        }
        let Some(layout) = self.graph.layout_at(cursor) else { return Some(()) };
        if layout.is_incomplete {
            return None;
        }
        if let Cursor::Sketch(sketch) = cursor {
            // A profile may count on members that the types of its users add.
            let is_for_others = sketch.route.requirement.is_none()
                && sketch.is_bound
                && !name.dialect().is_some_and(Dialect::is_scarpia);
            let may_be_subtype = sketch.is_bound || name.is_simple_profile();
            let has_it = |bound| self.some_subtype_has(bound, Section::sought(code), name.text());
            if is_for_others || (may_be_subtype && layout.type_id.is_none_or(has_it)) {
                return Some(());
            }
        }
        let mut diagnostic = at(code, name, format!("{} has no {noun} `{}`", self.model.title(&layout), name.text()));
        let names: Vec<&str> = match code {
            Code::UnknownProperty if layout.attributes.get(name.text()).is_some() => {
                diagnostic = diagnostic.label("this is an attribute").help("read it with `get_attribute`");
                Vec::new()
            }
            Code::UnknownProperty => layout.properties.names().collect(),
            Code::UnknownAttribute => layout.attributes.names().chain(layout.properties.names()).collect(),
            Code::UnknownCapability => layout.capabilities.names().collect(),
            Code::UnknownRequirement => layout.requirements.names().collect(),
            Code::UnknownInterface => layout.interfaces.names().collect(),
            _ => layout.artifacts.names().collect(),
        };
        self.unknown_name(cx, self.model.show_declaration(diagnostic, &layout), name.text(), names);
        None
    }
}

/// An index that only run time knows takes all, and picks from the list at the end.
fn choose<'a>(mut all: impl Iterator<Item = EntityId>, index: Index<'a>, walk: &mut Walk<'a>) -> Option<Vec<EntityId>> {
    match index {
        Index::First => return Some(all.take(1).collect()),
        Index::All => walk.is_list = true,
        Index::At(typed, _) if typed.traits.is_invalid => return None,
        Index::At(typed, _) => match typed.constant() {
            Some(position) => {
                return Some(position.as_i64().and_then(|at| all.nth(usize::try_from(at).ok()?)).into_iter().collect());
            }
            None => (walk.is_list, walk.pick) = (true, Some(typed)),
        },
    }
    Some(all.collect())
}

fn pick_at_run_time<'a>(mut sketch: Sketch<'a>, index: &Index<'a>, walk: &mut Walk<'a>) -> Cursor<'a> {
    match index {
        Index::First => sketch.route.via.push(Step::Index(0)),
        Index::At(typed, _) if let Some(at) = typed.constant().and_then(Value::as_i64) => {
            sketch.route.via.push(Step::Index(at.unsigned_abs()))
        }
        Index::At(typed, _) => (walk.is_list, walk.pick) = (true, Some(typed.clone())),
        Index::All => walk.is_list = true,
    }
    sketch.into()
}
