//! What Simple Profile adds to paths: names with no keyword before them, `HOST`, filters and operation outputs.

use std::sync::Arc;

use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::{Call, Node, Nodes};
use scarpia_grammar::{Code, Limit};
use scarpia_ir::{Expr, Step};

use super::Evaluator;
use super::context::Context;
use super::mutability::Cause;
use super::path::{MemberKind, Reached};
use super::subtypes::Section;
use super::walk::{Index, PartKind, Walk};
use crate::declare::{Layout, TypeId};
use crate::report::at;
use crate::resolve::instances::{Cursor, EntityKind, Part, Place, Sketch, TargetPart, Typed};

/// A host chain is a few nodes long. This only ends a cycle.
const MAX_HOSTS: usize = 64;

fn in_capability(layout: &Layout<'_>, path: Nodes<'_>) -> bool {
    path.get(0).zip(path.get(1)).is_some_and(|(first, name)| {
        layout.capabilities.get(first.text()).is_some_and(|part| part.has_value(name.text()))
    })
}

impl<'a> Evaluator<'a> {
    /// Whether a name is no value of an entity, but one of its capabilities or requirements.
    pub(super) fn names_a_step(&self, cursor: &Cursor<'a>, name: &str) -> bool {
        let is_member = self
            .graph
            .layout_at(cursor)
            .is_some_and(|layout| layout.capabilities.get(name).is_some() || layout.requirements.get(name).is_some());
        !self.graph.has_value(cursor, name) && (is_member || self.is_own_requirement(cursor, name))
    }

    fn is_own_requirement(&self, cursor: &Cursor<'a>, name: &str) -> bool {
        matches!(cursor, Cursor::Place(place) if self.graph.as_link(place.entity).is_some() && self.graph.key_of(place.entity).text() == name)
    }

    /// From relationships to whichever has the value: the target's capability, the target, or the relationship itself.
    fn across(&mut self, links: Walk<'a>, name: Node<'a>, cx: Context<'_, 'a>) -> Option<Walk<'a>> {
        let text = name.text();
        self.advance(links, |this, link| {
            let places = [
                this.graph.target_of(link, TargetPart::Capability),
                this.graph.target_of(link, TargetPart::Node),
                link.clone(),
            ];
            let position = places.iter().position(|place| this.graph.has_value(place, text)).unwrap_or(1);
            let words: [&[&str]; 3] = [&["CAPABILITY", text], &["TARGET", text], &[text]];
            this.observe_steps(name, words[position], cx);
            Some(places[position].clone())
        })
    }

    /// Simple Profile names a capability or a requirement with no keyword before it.
    pub(super) fn simple_profile_step(
        &mut self,
        mut walk: Walk<'a>,
        rest: Nodes<'a>,
        kind: MemberKind,
        cx: Context<'_, 'a>,
    ) -> Option<Reached<'a>> {
        let Some(first) = rest.get(0) else { return Some(Reached { walk, kind, rest }) };
        if let Some(name) = rest.get(1).filter(|_| {
            self.is_own_requirement(&walk.at[0], first.text()) && !self.graph.has_value(&walk.at[0], first.text())
        }) {
            self.observe_steps(first, &[], cx);
            return Some(Reached { walk: self.across(walk, name, cx)?, kind, rest: rest.skip(1) });
        }
        if self.graph.is_link(&walk.at[0])
            && !self.graph.has_value(&walk.at[0], first.text())
            && self.graph.has_value(&self.graph.source_of(&walk.at[0]), first.text())
        {
            self.observe_steps(first, &["SOURCE", first.text()], cx);
            walk = self.advance(walk, |this, link| Some(this.graph.source_of(link)))?;
        }
        let (Some(_), Some(layout)) = (rest.get(1), self.graph.layout_at(&walk.at[0])) else {
            let reached = self.in_target_capability(walk, rest, kind, cx);
            return Some(self.in_sole_capability(reached, cx));
        };
        let is_value = layout.has_value(first.text());
        let in_subtype = self.step_of_subtype(&walk.at[0], first.text());
        let is_requirement =
            layout.requirements.get(first.text()).is_some() || in_subtype == Some(Section::Requirements);
        if in_capability(&layout, rest)
            || in_subtype == Some(Section::Capabilities)
            || (layout.capabilities.get(first.text()).is_some() && !is_requirement && !is_value)
        {
            self.observe_steps(first, &["CAPABILITY", first.text()], cx);
            walk = self.advance(walk, |this, node| this.part_of(node, first, PartKind::Capability, cx))?;
        } else if is_requirement && !is_value {
            self.observe_steps(first, &["RELATIONSHIP", first.text()], cx);
            let mut rest = rest.skip(1);
            let index = self.path_index(&mut rest, cx);
            let links = self.outgoing(walk, first, index, cx)?;
            walk = self.across(links, rest.get(0)?, cx)?;
            return if self.graph.has_value(&walk.at[0], rest.get(0)?.text()) {
                Some(Reached { walk, kind, rest })
            } else {
                self.simple_profile_step(walk, rest, kind, cx)
            };
        } else {
            return Some(Reached { walk, kind, rest });
        }
        Some(Reached { walk, kind, rest: rest.skip(1) })
    }

    /// Whether a name that a sketch's type lacks is a capability or a requirement of a subtype.
    fn step_of_subtype(&mut self, cursor: &Cursor<'a>, name: &'a str) -> Option<Section> {
        let Cursor::Sketch(sketch) = cursor else { return None };
        let bound = self.graph.layout_at(cursor)?.type_id?;
        if self.graph.has_value(cursor, name)
            || self.names_a_step(cursor, name)
            || self.some_subtype_has(bound, Section::VALUES, name)
        {
            return None;
        }
        let is_capability = self.some_subtype_has(bound, &[Section::Capabilities], name);
        let is_requirement = self.some_subtype_has(bound, &[Section::Requirements], name);
        // Past an open requirement the IR must say which it is. In a type, each instance decides again.
        if is_capability && is_requirement && sketch.route.requirement.is_some() {
            return None;
        }
        if is_capability { Some(Section::Capabilities) } else { is_requirement.then_some(Section::Requirements) }
    }

    /// `[ TARGET, port ]` also reads the capability that the relationship targets.
    fn in_target_capability(
        &mut self,
        mut walk: Walk<'a>,
        rest: Nodes<'a>,
        kind: MemberKind,
        cx: Context<'_, 'a>,
    ) -> Reached<'a> {
        let name = rest.get(0).map_or("", Node::text);
        if let [Cursor::Place(place)] = walk.at[..]
            && self.graph.is_link(cx.this)
            && !self.graph.has_value(&walk.at[0], name)
        {
            let capability = self.graph.target_of(&self.graph.whole(cx.this), TargetPart::Capability);
            if matches!(capability, Cursor::Place(target) if target.entity == place.entity)
                && self.graph.has_value(&capability, name)
            {
                walk.at = vec![capability];
                if let Some(written) = rest.get(0) {
                    self.observe_steps(written, &["CAPABILITY", name], cx);
                }
            }
        }
        Reached { walk, kind, rest }
    }

    /// The standard's own examples read `[ server, port ]` for the attribute of the one capability that has a `port`.
    fn in_sole_capability(&mut self, mut reached: Reached<'a>, cx: Context<'_, 'a>) -> Reached<'a> {
        let (Some(name), [Cursor::Place(place)]) = (reached.rest.get(0), &reached.walk.at[..]) else {
            return reached;
        };
        let place = *place;
        let layout = self.graph.layout_of(place).clone();
        if reached.kind != MemberKind::Attribute || layout.is_incomplete || layout.has_value(name.text()) {
            return reached;
        }
        let mut owners = layout.capabilities.iter().zip(0..).filter(|((_, part), _)| part.has_value(name.text()));
        if let (Some(((capability, _), position)), None) = (owners.next(), owners.next()) {
            let message =
                format!("`{}` belongs to the capability `{capability}`, which the path leaves out", name.text());
            let help = format!("write `{capability}, {}`", name.text());
            self.warn(cx, at(Code::NonstandardValue, name, message).help(help));
            self.observe_steps(name, &["CAPABILITY", capability, name.text()], cx);
            reached.walk.at = vec![Cursor::Place(Place { part: Part::Capability(position), ..place })];
        }
        reached
    }

    /// A relationship template has its own property values, even if no requirement makes a relationship of it.
    /// `None` if the path leads elsewhere, or to no value.
    pub(super) fn value_of_unused_template(
        &mut self,
        path: Nodes<'a>,
        kind: MemberKind,
        cx: Context<'_, 'a>,
    ) -> Option<Typed<'a>> {
        let head = path.get(0)?;
        let name = path.get(1)?;
        let template = self.graph.relationship_templates.get(head.text())?.clone();
        if matches!(cx.this, Cursor::Sketch(_)) || self.graph.template_names.contains_key(head.text()) {
            return None;
        }
        let Cursor::Sketch(_) = self.other_entity(head, head.text())? else { return None };
        // With no relationship, nothing ever changes an attribute.
        let attribute = template.layout.attributes.get(name.text()).filter(|_| kind == MemberKind::Attribute);
        let property = attribute.or(template.layout.properties.get(name.text()))?;
        let section = if attribute.is_some() { Key::Attributes } else { Key::Properties };
        self.report.refer(name, property.key);
        let assigned = template.bodies.iter().find_map(|body| body.field(section)?.get(name.text()));
        let Some(value) = assigned.filter(|value| !value.is_null()).or(property.preset()) else {
            return (!property.is_required).then(|| Typed::new(Expr::default(), &property.schema));
        };
        if self.in_progress.filling.contains(&value) {
            let message = format!("`{}.{}` depends on itself", head.text(), name.text());
            return Some(self.fault(cx, at(Code::ValueCycle, value, message)));
        }
        if self.in_progress.filling.len() > self.options.limits.get(Limit::Nesting) {
            return Some(self.give_up(Limit::Nesting, value));
        }
        self.in_progress.filling.push(value);
        // With no relationship there is no `SELF`.
        let whole = self.check_value(value, property, Context::new(&Cursor::Nowhere));
        self.in_progress.filling.pop();
        Some(self.select_all(whole, path.skip(2), cx))
    }

    /// Simple Profile files also name a policy by its type. That is plain if the service has one policy of the type.
    pub(super) fn sole_policy_of_type(&mut self, name: Node<'a>, cx: Context<'_, 'a>) -> Option<Cursor<'a>> {
        if !name.is_simple_profile() || !self.spend(self.graph.policies.len(), name) {
            return None;
        }
        let has_type =
            |policy| self.graph.entities[policy].layout.type_id.is_some_and(|id| self.model[id].name == name.text());
        let found: Vec<_> = self.graph.policies.iter().filter(|(_, policy)| has_type(**policy)).take(2).collect();
        let [(&meant, &policy)] = found[..] else { return None };
        let message = format!("`{}` is a policy type, and a path starts at the name of a policy", name.text());
        let diagnostic = at(Code::NonstandardValue, name, message)
            .note(format!("Scarpia reads `{meant}`, the only policy of that type"))
            .help(format!("write `{meant}`"));
        self.warn(cx, diagnostic);
        self.observe_steps(name, &[meant], cx);
        Some(policy.into())
    }

    /// `HOST`: the nearest node up the hosting chain that has the member.
    pub(super) fn on_host(
        &mut self,
        word: Node<'a>,
        rest: Nodes<'a>,
        kind: MemberKind,
        cx: Context<'_, 'a>,
    ) -> Option<Reached<'a>> {
        let first = rest.get(0)?.text();
        let mut cursor = self.start_at_self(word, None, cx)?.at.pop()?;
        let mut last_host = None;
        let mut words = if self.graph.is_link(&cursor) { vec!["SELF", "SOURCE"] } else { vec!["SELF"] };
        for _ in 0..MAX_HOSTS {
            let Cursor::Place(place) =
                (if self.graph.is_link(&cursor) { self.graph.source_of(&cursor) } else { cursor })
            else {
                break;
            };
            let Some(link) = self.matcher().hosting_link(place.entity) else {
                match last_host {
                    Some(host) => {
                        self.observe_steps(word, &words, cx);
                        return self.simple_profile_step(Walk::new(host), rest, kind, cx);
                    }
                    None => self.warn(
                        cx,
                        at(
                            Code::InvalidPath,
                            word,
                            format!("`{}` has no host", self.graph.key_of(place.entity).text()),
                        ),
                    ),
                }
                return None;
            };
            words.extend(["RELATIONSHIP", self.graph.key_of(link).text(), "TARGET"]);
            cursor = self.graph.target_of(&link.into(), TargetPart::Node);
            if self.graph.layout_at(&cursor).is_some_and(|layout| {
                layout.has_value(first) || in_capability(&layout, rest) || layout.artifacts.get(first).is_some()
            }) {
                self.observe_steps(word, &words, cx);
                return self.simple_profile_step(Walk::new(cursor), rest, kind, cx);
            }
            if matches!(cursor, Cursor::Sketch(_)) {
                self.observe_steps(word, &[], cx);
                let mut route = self.graph.route_to(&cursor);
                route.via.push(Step::Host);
                return Some(Reached { walk: Walk::new(Sketch { route, ..Sketch::default() }.into()), kind, rest });
            }
            last_host = Some(cursor.clone());
        }
        Some(Reached { walk: Walk::new(Sketch::anything()), kind, rest })
    }

    /// The subject of a constraint in a filter: a property of the candidate, or of its capability.
    #[inline(never)]
    pub(super) fn candidate_property(&mut self, call: Call<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        self.context_uses += 1;
        let this = self.graph.whole(cx.this);
        let mut cursor =
            if self.graph.is_link(&this) { self.graph.target_of(&this, TargetPart::Node) } else { this.clone() };
        if let Some([capability, _]) = call.args.exactly() {
            let layout = self.graph.layout_at(&cursor);
            let by_type = layout.as_ref().is_none_or(|layout| layout.capabilities.get(capability.text()).is_none());
            let wanted =
                by_type.then(|| self.model.find_type(TypeKind::Capability, capability, &mut self.report)).flatten();
            let is_of_type = |part: &Arc<Layout<'a>>| {
                part.type_id.zip(wanted).is_some_and(|(id, wanted)| self.model.is_subtype(id, wanted))
            };
            let name = layout.and_then(|layout| {
                layout.capabilities.iter().find(|(_, part)| is_of_type(part)).and_then(|(_, part)| part.declared)
            });
            if let Some(declared) = name {
                self.observe_steps(capability, &[declared.key.text()], cx);
            }
            cursor = match name.map(|declared| declared.key) {
                None if wanted.is_some() && matches!(cursor, Cursor::Sketch(_)) => {
                    self.graph.target_of(&this, TargetPart::Capability)
                }
                name => match self.part_of(&cursor, name.unwrap_or(capability), PartKind::Capability, cx) {
                    Some(part) => part,
                    None => return self.invalid(),
                },
            };
        }
        let rest = call.args.skip(call.args.len() - 1);
        self.read_path(Reached { walk: Walk::new(cursor), kind: MemberKind::Property, rest }, call.node, cx)
    }

    /// The output of an operation becomes an attribute of its interface, which the operation writes.
    #[inline(never)]
    pub(super) fn get_operation_output(&mut self, call: Call<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let Some([entity, interface, operation, output]) = call.args.exactly() else {
            return self.wrong_count(call, "an entity, an interface, an operation and an output", cx);
        };
        let start = match entity.text() {
            "SELF" => self.start_at_self(entity, None, cx),
            "SOURCE" | "TARGET" if !self.graph.is_link(cx.this) && self.graph.layout_at(cx.this).is_some() => {
                self.not_a_relationship(entity, cx)
            }
            "SOURCE" => self.start_at_self(entity, None, cx).map(|walk| Walk::new(self.graph.source_of(&walk.at[0]))),
            "TARGET" => self
                .start_at_self(entity, None, cx)
                .map(|walk| Walk::new(self.graph.target_of(&walk.at[0], TargetPart::Node))),
            _ => self.start_at_name(entity, Index::First, cx),
        };
        let Some(part) = start.and_then(|walk| self.part_of(&walk.at[0], interface, PartKind::Interface, cx)) else {
            return self.invalid();
        };
        if let Some(layout) = self
            .graph
            .layout_at(&part)
            .filter(|layout| !layout.is_incomplete && layout.operations.get(operation.text()).is_none())
        {
            let diagnostic = at(
                Code::UnknownOperation,
                operation,
                format!("interface `{}` has no operation `{}`", interface.text(), operation.text()),
            );
            return self.unknown_name(cx, diagnostic, operation.text(), layout.operations.names());
        }
        let mut reference = self.graph.route_to(&part);
        reference.attribute = Some(format!("{}.{}", operation.text(), output.text()).into());
        if let Cursor::Place(place) = part {
            self.graph.captured_outputs.entry(place.entity).or_default().push([
                interface.text(),
                operation.text(),
                output.text(),
            ]);
        }
        let mut typed = Typed::new(Expr::Ref(Arc::new(reference)), self.model.plain(TypeId::ANY));
        typed.traits.mutable = self.reason(output, Cause::Declared(output));
        typed
    }

    /// A group, a policy or a relationship template, which a path may start at. An unused template gives a sketch.
    pub(super) fn other_entity(&mut self, name: Node<'a>, text: &str) -> Option<Cursor<'a>> {
        if let Some(&entity) = self.graph.groups.get(text).or(self.graph.policies.get(text)) {
            self.report.refer(name, self.graph.key_of(entity));
            return Some(entity.into());
        }
        let template = self.graph.relationship_templates.get(text).filter(|_| name.is_simple_profile())?.clone();
        self.report.refer(name, template.key);
        self.matcher().fulfil_all();
        let uses_it = |id: &_| matches!(&self.graph.entities[*id].kind, EntityKind::Link(link) if self.graph.assignments[link.assignment as usize].template == Some(template.key));
        Some(
            self.graph
                .entities
                .ids()
                .find(uses_it)
                .map_or_else(|| Sketch::own_link(&template.layout, None).into(), Cursor::from),
        )
    }
}
