//! Resolves the activities of handlers, triggers and workflow steps, and notes what they touch.

use std::sync::Arc;

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::{Kind, Node};
use scarpia_grammar::{Code, Dialect, Lowered, NEEDS_1_1};
use scarpia_ir as ir;
use scarpia_ir::{Activity, Builtin, Expr, Ref, Value, build};

use super::Behaviors;
use super::calls::exprs;
use crate::declare::{Base, Property, Schema, TypeId};
use crate::report::at;
use crate::resolve::instances::{Cursor, Part, Place, Sketch, TargetPart, Typed};
use crate::resolve::values::Context;

#[derive(Default)]
pub struct Effects<'a> {
    pub reads: Vec<Ref>,
    pub writes: Vec<Write<'a>>,
    pub emits: Vec<Emission<'a>>,
    /// How many activities have been resolved.
    pub activities: u32,
}

pub struct Write<'a> {
    pub to: Ref,
    /// The key under `set`, the output mapping, or the call of the operation that has the mapping.
    pub at: Node<'a>,
    pub value: Expr,
    pub is_sensitive: bool,
    /// Of an output, whose value only run time knows: the path to the part that it writes.
    pub output: Option<Vec<Value>>,
    /// The position of its activity.
    pub activity: u32,
}

pub struct Emission<'a> {
    /// The event's name.
    pub at: Node<'a>,
    pub receivers: Vec<Cursor<'a>>,
    pub payload: Vec<(&'a str, Typed<'a>)>,
    /// The position of its activity.
    pub activity: u32,
}

/// Which entry of a map a key under `set` names.
#[derive(Clone, Copy)]
enum EntryKey<'a> {
    /// `members.alice`
    Named(&'a str),
    /// `members[event.name]`
    Computed(Node<'a>),
}

impl<'a> Write<'a> {
    /// The write of an output, if it is mapped.
    pub fn of_output(output: &ir::Output, at: Node<'a>, activity: u32) -> Option<Self> {
        let to = output.to.clone()?;
        let output = Some(output.path.clone());
        Some(Self { to, at, value: Expr::default(), is_sensitive: false, output, activity })
    }
}

/// Without spare room. Each instance keeps such lists, whose entries are large and mostly one or two.
pub(super) fn tight<T>(mut list: Vec<T>) -> Vec<T> {
    list.shrink_to_fit();
    list
}

impl Effects<'_> {
    pub(super) fn read<'e>(&mut self, values: impl IntoIterator<Item = &'e Expr>) {
        self.reads.extend(values.into_iter().flat_map(Expr::refs).cloned());
    }
}

impl<'a> Behaviors<'_, 'a> {
    pub(super) fn activities(
        &mut self,
        list: impl Iterator<Item = Node<'a>>,
        effects: &mut Effects<'a>,
        cx: Context<'_, 'a>,
    ) -> Vec<Activity> {
        let entries = list
            .filter_map(|activity| activity.entries().next())
            .filter(|(_, body)| !matches!(body.kind(), Kind::Invalid | Kind::Null));
        let resolved = entries.filter_map(|(key, body)| {
            let activity = self.activity(key.key()?, body, effects, cx);
            effects.activities += 1;
            activity
        });
        tight(resolved.collect())
    }

    pub(super) fn step_activities(&mut self, step: Node<'a>, cx: Context<'_, 'a>) -> Vec<Activity> {
        let mut effects = Effects::default();
        let activities = self.activities(step.list(Key::Action), &mut effects, cx);
        let sets = effects.writes.into_iter().filter(|write| write.output.is_none());
        self.actions.stores.extend(sets.map(|write| (cx.this.clone(), write)));
        activities
    }

    fn activity(
        &mut self,
        kind: Key,
        body: Node<'a>,
        effects: &mut Effects<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<Activity> {
        match kind {
            Key::Set => {
                let mut writes: Vec<_> =
                    body.named_items().filter_map(|(name, value)| self.write(name, value, effects, cx)).collect();
                // All are evaluated before any is written, so their order means nothing, and must not show in a plan.
                writes.sort_by(|a, b| a.to.cmp(&b.to));
                Some(Activity::Set(tight(writes)))
            }
            Key::Emit => self.emit(body, effects, cx).map(Activity::Emit),
            Key::CallOperation => self.operation_call(body, effects, cx).map(Activity::CallOperation),
            Key::SetState => Some(Activity::SetState(body.text().into())),
            Key::Delegate => self.workflow_call(body, false, effects, cx).map(Activity::Delegate),
            _ => self.workflow_call(body, true, effects, cx).map(Activity::Inline),
        }
    }

    /// Where the key of a `set` leads, and the attribute's name there.
    fn written_place(&mut self, key: Node<'a>, cx: Context<'_, 'a>) -> (Cursor<'a>, &'a str) {
        let mut cursor = cx.this.clone();
        let mut name = key.text();
        while let Some((head, rest)) = name.split_once('.').filter(|_| !self.graph().has_value(&cursor, name)) {
            let whole = self.graph().whole(&cursor);
            (cursor, name) = match (head, rest.split_once('.'), self.graph().layout_at(&whole)) {
                ("self" | "attributes", ..) => (cursor, rest),
                ("source", ..) if self.graph().is_link(&whole) => (self.graph().source_of(&whole), rest),
                ("target", ..) if self.graph().is_link(&whole) => {
                    (self.evaluator.graph.target_of(&whole, TargetPart::Node), rest)
                }
                ("interfaces" | "capabilities", Some((part, rest)), Some(layout)) => {
                    let is_interface = head == "interfaces";
                    let members = if is_interface { &layout.interfaces } else { &layout.capabilities };
                    let Some(position) = members.position(part) else { break };
                    if let Some(own) = members.at(position).1.declared {
                        self.evaluator.report.refer(key, own.key);
                    }
                    let mut route = self.evaluator.graph.route_to(&whole);
                    *(if is_interface { &mut route.interface } else { &mut route.capability }) = Some(part.into());
                    match whole {
                        Cursor::Place(place) => (
                            Cursor::Place(Place {
                                part: if is_interface {
                                    Part::Interface(position as u32)
                                } else {
                                    Part::Capability(position as u32)
                                },
                                ..place
                            }),
                            rest,
                        ),
                        _ => (Sketch { route, ..Sketch::own(members.at(position).1, Some(&whole)) }.into(), rest),
                    }
                }
                _ => break,
            };
        }
        (cursor, name)
    }

    fn write(
        &mut self,
        key: Node<'a>,
        value: Node<'a>,
        effects: &mut Effects<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<ir::Assignment> {
        let (key, mut entry) =
            match key.call().filter(|call| call.is(Lowered::Entry)).and_then(|call| call.args.exactly()) {
                Some([attribute, entry]) => (attribute, Some(EntryKey::Computed(entry))),
                None if key.kind() == Kind::Invalid => return None,
                None => (key, None),
            };
        let (cursor, mut name) = self.written_place(key, cx);
        let layout = self.graph().layout_at(&cursor).filter(|layout| !layout.is_incomplete);
        let attribute_named = |name| layout.as_ref().and_then(|layout| layout.attributes.get(name));
        if let Some((head, rest)) = name.split_once('.').filter(|_| key.dialect() >= Some(Dialect::Scarpia1_1))
            && entry.is_none()
            && !rest.contains('.')
            && attribute_named(name).is_none()
            && attribute_named(head).is_some()
        {
            name = head;
            entry = Some(EntryKey::Named(rest));
        }
        if let Some(attribute) = attribute_named(name) {
            self.evaluator.report.refer(key, attribute.key);
        }
        let mut entry_key = None;
        let typed = match attribute_named(name) {
            Some(attribute) if let Some(entry) = entry => {
                let [found, typed] = self.entry_write(key, attribute, entry, value, cx)?;
                entry_key = Some(found);
                typed
            }
            Some(attribute) if value.is_null() && attribute.schema.transitions.is_some() => {
                let message = format!("`{name}` has `transitions`, so it cannot be unset again");
                self.evaluator.fault(cx, at(Code::InvalidTransition, value, message))
            }
            Some(attribute) if value.is_null() && !value.is_omitted() => Typed::new(Expr::default(), &attribute.schema),
            Some(attribute) => self.evaluator.check_slot(value, attribute, cx),
            None => {
                let is_bound = matches!(&cursor, Cursor::Sketch(sketch) if sketch.is_bound);
                match layout.as_ref().map(|layout| (layout, layout.properties.get(name))) {
                    Some((_, Some(property))) => {
                        let diagnostic = at(
                            Code::WriteToProperty,
                            key,
                            format!("`{name}` is a property, and `set` writes only attributes"),
                        );
                        self.evaluator.warn(
                            cx,
                            diagnostic
                                .related(property.key.span(), "it is declared here")
                                .help("declare an attribute for what run time reports"),
                        );
                    }
                    Some((layout, None)) if !is_bound => {
                        let mut diagnostic = at(
                            Code::UnknownAttribute,
                            key,
                            format!("{} has no attribute `{name}`", self.model.title(layout)),
                        );
                        if name.ends_with(']') && key.dialect() < Some(Dialect::Scarpia1_1) {
                            diagnostic = diagnostic.note(format!("to write one entry of a map, {NEEDS_1_1}"));
                        }
                        if name.starts_with("nodes.") || name.starts_with("requirements.") {
                            diagnostic =
                                diagnostic.help("a handler writes only its own entity: reach another node with `emit`");
                        }
                        self.evaluator.unknown_name(cx, diagnostic, name, layout.attributes.names());
                    }
                    _ => {}
                }
                entry_key = entry.map(|entry| self.entry_key(entry, self.model.plain(TypeId::ANY), cx));
                let typed = self.evaluator.check_as(
                    value,
                    TypeId::ANY,
                    Context { is_probe: value.call().is_none() || value.kind() == Kind::Call && !is_bound, ..cx },
                );
                Some(typed).filter(|_| is_bound)?
            }
        };
        let mut to = self.evaluator.graph.route_to(&cursor);
        to.attribute = Some(name.into());
        let is_sensitive = typed.traits.is_sensitive || entry_key.as_ref().is_some_and(|key| key.traits.is_sensitive);
        let entry_key = entry_key.map(|key| key.expr);
        // To the analysis, one entry is a map that holds both its key and its value.
        let whole = match &entry_key {
            Some(key) => Expr::call(Builtin::Map, None, vec![key.clone(), typed.expr.clone()]),
            None => typed.expr.clone(),
        };
        effects.read([&whole]);
        let activity = effects.activities;
        effects.writes.push(Write { to: to.clone(), at: key, value: whole, is_sensitive, output: None, activity });
        Some(build!(ir::Assignment { to, key: entry_key, value: typed.expr }))
    }

    /// The key and the value of a write to one entry of an attribute.
    fn entry_write(
        &mut self,
        written: Node<'a>,
        attribute: &Property<'a>,
        entry: EntryKey<'a>,
        value: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> Option<[Typed<'a>; 2]> {
        let model = self.model;
        if !matches!(model.base_of(&attribute.schema), Base::Map | Base::Any) {
            let found = model.describe(&attribute.schema);
            let message = format!("only a map has entries to write, and `{}` is {found}", attribute.key.text());
            self.evaluator.warn(cx, at(Code::TypeMismatch, written, message).help("write the whole attribute"));
            return None;
        }
        let key = self.entry_key(entry, model.key_of(&attribute.schema), cx);
        let schema = model.entry_of(&attribute.schema);
        let mut typed = match value.is_null() && !value.is_omitted() {
            true => Typed::new(Expr::default(), schema),
            false => self.evaluator.check(value, schema, cx.for_slot(attribute)),
        };
        typed.traits.is_sensitive |= attribute.is_sensitive;
        Some([key, typed])
    }

    fn entry_key(&mut self, entry: EntryKey<'a>, schema: &Arc<Schema<'a>>, cx: Context<'_, 'a>) -> Typed<'a> {
        match entry {
            EntryKey::Named(name) => Typed::literal(name, schema),
            EntryKey::Computed(node) => self.evaluator.check(node, schema, cx),
        }
    }

    fn emit(&mut self, body: Node<'a>, effects: &mut Effects<'a>, cx: Context<'_, 'a>) -> Option<ir::Emit> {
        let name = body.field_or_short(Key::Event)?;
        let (receivers, is_void) = match body.entry(Key::To).map(|(_, path)| path) {
            None => (vec![self.graph().whole(cx.this)], false),
            Some(path) => {
                let reached = self.bare_path(path, cx)?;
                if !reached.rest.is_empty() || reached.walk.pick.is_some() {
                    self.evaluator.warn(cx, at(Code::InvalidPath, path, "`to` takes entities that are known at compile time, such as `nodes.db` or `self.requirements.db`"));
                    return None;
                }
                // A bare requirement means its targets, unless the event is one of its relationship.
                let names_requirement =
                    path.call().is_some_and(|call| call.args.iter().any(|word| word.text() == "requirements"));
                let receiver = |cursor: &Cursor<'a>| match self.graph().is_link(cursor)
                    && names_requirement
                    && self.graph().layout_at(cursor).is_none_or(|link| link.events.get(name.text()).is_none())
                {
                    true => self.evaluator.graph.target_of(cursor, TargetPart::Node),
                    false => self.graph().whole(cursor),
                };
                (reached.walk.at.iter().map(receiver).collect(), reached.walk.is_void)
            }
        };
        let mut emit = build!(ir::Emit { event: name.text().into() });
        let mut checked = None;
        let mut payload = Vec::new();
        for receiver in &receivers {
            let layout = self.graph().layout_at(receiver);
            let declared = layout.as_ref().and_then(|layout| layout.events.get(name.text()).cloned());
            if declared.is_none() && layout.is_some() && !matches!(receiver, Cursor::Sketch(sketch) if sketch.is_bound)
            {
                return self.unknown_event(name, receiver, false);
            }
            let key = declared.as_ref().map(|declared| declared.key);
            if checked.replace(key) != Some(key) {
                if let Some(key) = key {
                    self.evaluator.report.refer(name, key);
                }
                payload =
                    self.call_inputs(name, body, Key::Payload, declared.as_ref().map(|declared| &declared.outputs), cx);
            }
            match self.evaluator.graph.route_to(receiver) {
                _ if is_void => {}
                Ref { entity: Some(id), .. } => emit.to.push(id),
                route => emit.to_open.push(route),
            }
        }
        emit.payload = exprs(&payload);
        effects.read(emit.payload.values());
        let receivers = if is_void { Vec::new() } else { receivers };
        effects.emits.push(Emission { at: name, receivers, payload, activity: effects.activities });
        Some(emit)
    }
}
