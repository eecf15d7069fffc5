//! Reads the member at the end of a path: folds it if it is known, and otherwise refers to it.

use std::sync::Arc;

use scarpia_grammar::Code;
use scarpia_grammar::yaml::Node;
use scarpia_ir::internal::gives_list;
use scarpia_ir::{Builtin, Expr, Mutability, Value};

use super::Evaluator;
use super::collection::list_expr;
use super::context::Context;
use super::mutability::Cause;
use super::path::{MemberKind, Reached};
use crate::declare::{Base, Property, Schema, TypeId};
use crate::report::at;
use crate::resolve::instances::{Cursor, Part, SlotId, Traits, Typed};
use crate::resolve::request::Goal;

/// What each further entity costs, in a path that leads to many.
const STEPS_PER_READ: usize = 4;

/// A property or attribute, found by name.
pub struct Member<'a> {
    pub definition: Arc<Property<'a>>,
    pub position: usize,
    pub is_attribute: bool,
}

/// What a path reads from one entity.
struct PathPart {
    expr: Expr,
    /// Whether it is a list already, since it goes on past an open requirement.
    is_many: bool,
    /// The condition under which the entity exists, unless it always does.
    guard: Option<Expr>,
}

impl PathPart {
    fn into_value(self) -> Expr {
        match self.guard {
            Some(guard) => Expr::call(Builtin::If, None, vec![guard, self.expr, Expr::default()]),
            None => self.expr,
        }
    }

    fn into_list(self) -> Expr {
        let list = if self.is_many { self.expr } else { list_expr(vec![self.expr]) };
        match self.guard {
            Some(guard) => Expr::call(Builtin::If, None, vec![guard, list, list_expr(Vec::new())]),
            None => list,
        }
    }
}

fn list_of_parts(parts: Vec<PathPart>) -> Expr {
    if parts.iter().all(|part| part.guard.is_none()) {
        return list_expr(parts.into_iter().map(|part| part.expr).collect());
    }
    let pairs = parts.into_iter().flat_map(|part| [part.guard.unwrap_or(Expr::Literal(true.into())), part.expr]);
    Expr::call(Builtin::Keep, None, pairs.collect())
}

impl<'a> Evaluator<'a> {
    pub(super) fn read_path(
        &mut self,
        Reached { walk, kind, rest }: Reached<'a>,
        node: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let Some(name) = rest.get(0) else { return self.read_ids(walk, node, cx) };
        let is_location = kind == MemberKind::Artifact && node.call().is_some_and(|call| call.name == "get_artifact");
        if !self.spend(walk.at.len().saturating_sub(1) * STEPS_PER_READ, node) {
            return self.invalid();
        }
        let mut traits = Traits::default();
        let mut schema = None;
        let mut parts = Vec::with_capacity(walk.at.len());
        for cursor in &walk.at {
            let mut typed = if kind == MemberKind::Artifact {
                self.read_artifact(cursor, name, is_location, cx)
            } else {
                self.read(cursor, kind, name, cx)
            };
            let is_many = matches!(cursor, Cursor::Sketch(sketch) if gives_list(&sketch.route));
            if !is_location {
                typed = self.select_all(typed, rest.skip(1), cx);
            } else if !typed.traits.is_invalid {
                typed = self.asked_location(cursor, rest, cx).unwrap_or(typed);
            }
            if is_many
                && rest.len() > 1
                && matches!(cursor, Cursor::Sketch(sketch) if sketch.route.requirement.is_some())
            {
                return self.fault(
                    cx,
                    at(
                        Code::InvalidPath,
                        node,
                        "past an open requirement, a path cannot both take all relationships and go into their values",
                    ),
                );
            }
            let guard = self.existence(cursor, name, cx);
            if let Some(guard) = &guard {
                typed.traits.join(guard.traits);
            }
            // A value that is only passed on must not grow, or a chain of reads would cost the square of its length.
            if walk.is_list || !parts.is_empty() {
                traits.join(typed.traits);
            } else {
                traits = typed.traits;
            }
            schema = Some(
                schema
                    .filter(|first: &Arc<Schema<'a>>| self.is_assignable(&typed.schema, first))
                    .unwrap_or(typed.schema),
            );
            parts.push(PathPart { expr: typed.expr, is_many, guard: guard.map(|guard| guard.expr) });
        }
        let (Some(entry), false) = (schema, traits.is_invalid) else { return self.invalid() };
        let expr = match (walk.is_list, walk.is_void) {
            _ if walk.is_uncertain => Expr::Ref(Arc::default()),
            (true, true) => list_expr(Vec::new()),
            (false, true) => Expr::default(),
            (true, false) if parts.iter().any(|part| part.is_many) => {
                Expr::call(Builtin::Concat, None, parts.into_iter().map(PathPart::into_list).collect())
            }
            (true, false) => {
                // An index that run time computes counts the unset values too.
                parts.retain(|part| walk.pick.is_some() || part.expr != Expr::default());
                list_of_parts(parts)
            }
            (false, false) => parts.swap_remove(0).into_value(),
        };
        traits.mutable = walk.mutable.or(traits.mutable).filter(|_| expr.as_literal().is_none());
        let (schema, traits) =
            if walk.is_list { (Schema::list_of(entry.clone()), traits.nested()) } else { (entry.clone(), traits) };
        match walk.pick {
            Some(index) => self.apply(Builtin::Get, None, [Typed { expr, schema, traits }, index], &entry, node, cx),
            None => Typed { expr, schema, traits },
        }
    }

    /// The property or attribute of that name. `None` if it has been reported, and `Some(None)` if only run time can tell.
    pub fn member(
        &mut self,
        cursor: &Cursor<'a>,
        kind: MemberKind,
        name: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<Option<Member<'a>>> {
        let text = self.name_argument(name, cx)?;
        let found = self.graph.layout_at(cursor).and_then(|layout| {
            let attribute = layout
                .attributes
                .position(&text)
                .filter(|_| matches!(kind, MemberKind::Attribute | MemberKind::Either));
            let (members, position) = attribute
                .map(|at| (&layout.attributes, at))
                .or_else(|| Some((&layout.properties, layout.properties.position(&text)?)))?;
            Some(Member { definition: members.at(position).1.clone(), position, is_attribute: attribute.is_some() })
        });
        match (&found, kind) {
            (Some(member), _) => self.report.refer(name, member.definition.key),
            (None, MemberKind::Attribute) => {
                self.allow_missing(cursor, name, Code::UnknownAttribute, "attribute", cx)?
            }
            (None, MemberKind::Either) => {
                self.allow_missing(cursor, name, Code::UnknownAttribute, "attribute or property", cx)?
            }
            (None, _) => self.allow_missing(cursor, name, Code::UnknownProperty, "property", cx)?,
        }
        Some(found)
    }

    /// Whether a read of this member gets an attribute, and not the value of a property.
    pub fn reads_attribute(&mut self, cursor: &Cursor<'a>, kind: MemberKind, member: Option<&Member<'a>>) -> bool {
        if self.reads_written_attribute(cursor, kind, member) {
            return true;
        }
        match (kind, cursor, member) {
            (MemberKind::Attribute, Cursor::Place(place), Some(member)) => {
                self.await_attribute(*place, member.position)
            }
            _ => false,
        }
    }

    /// Whether it gets a declared attribute, or a property that an output mapping writes.
    fn reads_written_attribute(&mut self, cursor: &Cursor<'a>, kind: MemberKind, member: Option<&Member<'a>>) -> bool {
        match (member, cursor) {
            _ if !matches!(kind, MemberKind::Attribute | MemberKind::Either) => false,
            (Some(member), Cursor::Place(place)) => {
                member.is_attribute || self.is_mapped(*place, member.definition.key.text())
            }
            (Some(member), Cursor::Sketch(sketch)) if sketch.route.requirement.is_none() => member.is_attribute,
            _ => true,
        }
    }

    fn read(&mut self, cursor: &Cursor<'a>, kind: MemberKind, name: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let Some(member) = self.member(cursor, kind, name, cx) else { return self.invalid() };
        // A candidate that lacks a property does not fit, and no requirement waits for it to get one.
        let is_attribute = if cx.is_probe {
            self.reads_written_attribute(cursor, kind, member.as_ref())
        } else {
            self.reads_attribute(cursor, kind, member.as_ref())
        };
        let schema = member.as_ref().map_or(self.model.plain(TypeId::ANY), |member| &member.definition.schema).clone();
        if kind == MemberKind::Allocation
            && !matches!(self.model.base_of(&schema), Base::Integer | Base::Float | Base::Scalar | Base::Any)
        {
            return self.fault(
                cx,
                at(
                    Code::TypeMismatch,
                    name,
                    format!("only numbers and scalars can be allocated, and this is {}", self.model.describe(&schema)),
                ),
            );
        }
        if kind == MemberKind::Allocation && matches!(cursor, Cursor::Place(place) if place.part == Part::Own) {
            let message = "only the properties of a capability are allocated, and this path leads to none";
            self.warn(cx, at(Code::NonstandardValue, name, message).note("it gives the whole value of the property"));
        }
        let stored = match (cursor, &member) {
            (Cursor::Place(place), Some(member)) => {
                let stored = self.slot(SlotId {
                    place: *place,
                    is_attribute: member.is_attribute,
                    position: member.position as u32,
                });
                stored
                    .map(|at| self.graph.values[at as usize].clone())
                    .or_else(|| (!self.graph.is_selected(place.entity)).then(|| Typed::new(Expr::default(), &schema)))
            }
            _ => None,
        };
        let declared =
            member.as_ref().and_then(|member| member.definition.mutability).map(|(mutability, _)| mutability);
        let is_own_state =
            member.as_ref().is_none_or(|member| member.is_attribute || matches!(cursor, Cursor::Place(_)));
        let is_mutable = if is_attribute && is_own_state {
            declared != Some(Mutability::Immutable)
        } else {
            declared == Some(Mutability::Mutable)
        };
        // The values of a node to fall back on say nothing of the one that may be selected.
        let is_fallback = matches!(cursor, Cursor::Place(place) if self.graph.is_selected(place.entity) && !self.graph.is_only_selected(place.entity))
            && member.as_ref().is_some_and(|member| member.definition.fixed.is_none());
        let traits = match stored {
            Some(stored) if stored.traits.is_invalid && !is_attribute => return self.invalid(),
            Some(stored)
                if stored.expr.as_literal().is_some()
                    && !(is_attribute || is_mutable || is_fallback || stored.traits.is_sensitive)
                    && kind != MemberKind::Allocation =>
            {
                return stored;
            }
            Some(stored) => stored.traits,
            None => Traits::default(),
        };
        let mut reference = self.graph.route_to(cursor);
        let field = if kind == MemberKind::Allocation {
            &mut reference.allocation
        } else if is_attribute {
            &mut reference.attribute
        } else {
            &mut reference.property
        };
        *field = Some(member.as_ref().map_or(name.text(), |member| member.definition.key.text()).into());
        let mut typed = Typed::new(Expr::Ref(Arc::new(reference)), &schema);
        typed.traits.is_sensitive =
            traits.is_sensitive || member.as_ref().is_some_and(|member| member.definition.is_sensitive);
        typed.traits.mutable = match (traits.mutable, member) {
            (Some(reason), _) if !is_attribute => self.reason(name, Cause::Value(reason)),
            (_, Some(member)) if is_mutable => self.reason(name, Cause::Declared(member.definition.key)),
            (_, None)
                if is_attribute && matches!(cursor, Cursor::Sketch(sketch) if sketch.route.requirement.is_some()) =>
            {
                self.reason(name, Cause::Declared(name))
            }
            _ => None,
        };
        typed
    }

    /// `is_location` is for `get_artifact`, whose result is wherever the orchestrator puts the file.
    pub fn read_artifact(
        &mut self,
        cursor: &Cursor<'a>,
        name: Node<'a>,
        is_location: bool,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let cursor = &self.graph.whole(cursor);
        let found = self.graph.layout_at(cursor).and_then(|layout| layout.artifacts.get(name.text()).cloned());
        match &found {
            Some(artifact) => self.report.refer(name, artifact.key),
            // A template may add the artifact that its type reads, so each instance checks this.
            None if matches!(cursor, Cursor::Sketch(_)) => {}
            None if self.allow_missing(cursor, name, Code::UnknownArtifact, "artifact", cx).is_none() => {
                return self.invalid();
            }
            None => {}
        }
        let schema = self.artifact_schema.clone();
        if let (Some(artifact), Cursor::Place(_), Goal::Compile, false, None) =
            (found, cursor, self.goal, is_location, cx.event)
        {
            let artifact = self.artifact_file(&artifact);
            let fields = [("digest", artifact.digest), ("version", artifact.version), ("file", Some(artifact.file))];
            return Typed::literal(
                Value::Map(fields.into_iter().filter_map(|(name, text)| Some((name, text?.into()))).collect()),
                &schema,
            );
        }
        let mut reference = self.graph.route_to(cursor);
        reference.artifact = Some(name.text().into());
        let whole = Expr::Ref(Arc::new(reference));
        match is_location {
            true => Typed::new(
                Expr::call(Builtin::Get, None, vec![whole, Expr::Literal("file".into())]),
                self.model.plain(TypeId::STRING),
            ),
            false => Typed::new(whole, &schema),
        }
    }
}
