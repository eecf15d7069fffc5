//! Resolves event handlers: those under `handlers`, output mappings of notifications, and policy triggers.

mod monitoring;
mod timers;
mod timing;

use std::sync::Arc;

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::{Kind, Node};
use scarpia_grammar::{Code, Lowered};
use scarpia_ir as ir;
use scarpia_ir::internal::milliseconds;
use scarpia_ir::{Activity, Builtin, Concurrency, EventKind, Expr, Map, Ref, Text, Value, Variable, build};

use super::Behaviors;
use super::activities::{Effects, Write, tight};
use crate::declare::{Layout, Members, Named, Number, Operation, Property, TypeId};
use crate::plain::{description, metadata};
use crate::report::at;
use crate::resolve::instances::{Cursor, Part, Sketch, Typed};
use crate::resolve::request::Goal;
use crate::resolve::values::{Context, MemberKind, Reached};

/// A handler with the places that it was written at.
pub struct Site<'a> {
    /// An entity or its interface, or a sketch of one if the handler is being checked in its type.
    pub this: Cursor<'a>,
    /// Its key in the entity's `handlers`.
    pub name: Text,
    pub declared: Named<'a>,
    /// Whether it is under `handlers`, and not a standard notification or trigger.
    pub is_declared: bool,
    pub event: ir::Event,
    pub condition: Option<Expr>,
    pub is_serial: bool,
    /// How many of its activities are under `action`. The rest is under `on_failure`.
    pub action_length: u32,
    pub effects: Effects<'a>,
}

impl<'a> Site<'a> {
    fn new(this: &Cursor<'a>, name: Text, declared: Named<'a>, event: ir::Event) -> Self {
        let this = this.clone();
        let effects = Effects::default();
        Self {
            this,
            name,
            declared,
            is_declared: false,
            event,
            condition: None,
            is_serial: false,
            action_length: 1,
            effects,
        }
    }

    /// Whether both are one handler of one entity, which listens for a list of events.
    pub fn is_same_handler(&self, other: &Self) -> bool {
        let has_same_self = match (&self.this, &other.this) {
            (Cursor::Place(own), Cursor::Place(other)) => own == other,
            (Cursor::Sketch(own), Cursor::Sketch(other)) => Arc::ptr_eq(own, other),
            _ => false,
        };
        std::ptr::eq(self, other) || (has_same_self && self.is_declared && self.declared.key == other.declared.key)
    }

    /// What a message calls it.
    pub fn title(&self) -> String {
        match self.name.strip_suffix(":outputs") {
            _ if self.is_declared => format!("handler `{}`", self.name),
            Some(notification) => format!("notification `{notification}`"),
            None => format!("trigger `{}`", self.declared.key.text()),
        }
    }
}

type Payload<'a> = Option<Members<'a, Property<'a>>>;

fn event(kind: EventKind, name: Option<&str>) -> ir::Event {
    build!(ir::Event { kind, name: name.map(Text::from) })
}

/// The key of each shared field, with each key that defines that field in one of the events.
fn twin_fields<'a>(events: &[Option<(ir::Event, Payload<'a>)>], shared: &Payload<'a>) -> Vec<(Node<'a>, Node<'a>)> {
    let fields = events.iter().flatten().filter_map(|(_, payload)| payload.as_ref()).flat_map(Members::iter);
    // No key spells the fields of a built-in event.
    let written = fields.filter(|(name, field)| field.key.text() == *name);
    written.filter_map(|(name, field)| Some((shared.as_ref()?.get(name)?.key, field.key))).collect()
}

impl<'a> Behaviors<'_, 'a> {
    /// A list of events gives one handler for each, named `NAME[0]`, `NAME[1]` and so on.
    pub(super) fn handler(&mut self, declared: Named<'a>, name: Text, this: &Cursor<'a>) -> Vec<(Text, ir::Handler)> {
        let cx = Context { prefers_part: true, event: Some(None), ..Context::new(this) };
        let written = declared.body.field(Key::Event);
        if let Some(empty) = written.filter(|list| list.kind() == Kind::List && list.items().is_empty()) {
            self.evaluator.warn(cx, at(Code::WrongShape, empty, "a handler needs at least one event"));
        }
        let mut events: Vec<_> =
            written.into_iter().flat_map(Node::one_or_many).map(|node| self.handler_event(node, cx)).collect();
        let shared = self.shared_payload(&events);
        let cx = Context { event: Some(shared.as_ref()), ..cx };
        if events.len() < 2 {
            return Vec::from_iter(self.finish_handler(declared, name, events.pop().flatten(), true, cx));
        }
        let mut handlers: Vec<(Text, ir::Handler)> = Vec::with_capacity(events.len());
        let mut seen = Vec::new();
        let twins = twin_fields(&events, &shared);
        let known_references = self.evaluator.report.reference_count();
        for (position, found) in events.into_iter().enumerate() {
            // An event that is listed twice still starts the handler once.
            let found = found.filter(|(event, _)| !seen.contains(event));
            seen.extend(found.as_ref().map(|(event, _)| event.clone()));
            handlers.extend(self.finish_handler(declared, format!("{name}[{position}]").into(), found, true, cx));
        }
        self.evaluator.report.refer_to_twins(known_references, &twins);
        handlers
    }

    /// The fields that all the events have with one type. `None` if one of them is not known.
    fn shared_payload(&self, events: &[Option<(ir::Event, Payload<'a>)>]) -> Payload<'a> {
        let payloads = events.iter().map(|found| found.as_ref()?.1.as_ref()).collect::<Option<Vec<_>>>()?;
        let (first, others) = payloads.split_first()?;
        if others.is_empty() {
            return Some((*first).clone());
        }
        let mut shared = Members::default();
        for (name, field) in first.iter() {
            let Some(same) = others.iter().map(|other| other.get(name)).collect::<Option<Vec<_>>>() else { continue };
            let fits = |from: &Property<'a>, to: &Property<'a>| self.evaluator.is_assignable(&from.schema, &to.schema);
            let all = || same.iter().copied().chain([field]);
            // An integer and a float share the type float.
            if let Some(widest) = all().find(|widest| all().all(|other| fits(other, widest))) {
                let is_sensitive = all().any(|other| other.is_sensitive);
                shared.insert(name, Property { is_sensitive, ..Property::clone(widest) });
            }
        }
        Some(shared)
    }

    /// Checks all handlers of a type, with those of its interfaces and the mappings that write beside them.
    pub(super) fn check_handlers_of_type(&mut self, layout: &Layout<'a>, this: &Cursor<'a>) {
        let has_rules = layout.has_rules();
        for (name, interface) in layout.interfaces.iter().filter(|_| has_rules) {
            let route = build!(Ref { interface: Some(name.into()) });
            let part = Sketch { route, ..Sketch::own(interface, Some(this)) }.into();
            for (key, handler) in interface.handlers.iter() {
                self.handler(**handler, format!("{name}.{key}").into(), &part);
            }
            for (_, operation) in interface.operations.iter() {
                self.outputs_of(operation, Context::new(this).probe());
            }
            for (_, notification) in interface.notifications.iter() {
                let outputs = self.outputs_of(notification, Context::new(this).probe());
                self.notification_handler(this, name, notification, &outputs);
            }
        }
        for (name, handler) in layout.handlers.iter() {
            self.handler(**handler, name.into(), this);
        }
    }

    /// An event that nothing declares comes from outside, and that is fine in a trigger.
    pub(super) fn trigger(
        &mut self,
        declared: Named<'a>,
        name: Text,
        this: &Cursor<'a>,
    ) -> Option<(Text, ir::Handler)> {
        if declared.body.kind() == Kind::Invalid {
            return None;
        }
        let cx = Context::new(this);
        let written = declared.body.field(Key::Event).and_then(|event| event.field_or_short(Key::Event));
        // Before 1.3, tools take a trigger's name for that of its event.
        let written =
            written.or(Some(declared.key).filter(|key| key.dialect() < Some(scarpia_grammar::Dialect::Simple1_3)));
        if written.is_none() && declared.body.entry(Key::Event).is_none() {
            self.evaluator.report.add(at(
                Code::MissingKeyname,
                declared.key,
                format!("trigger `{}` needs `event`", declared.key.text()),
            ));
        }
        let found = written.map(|name| {
            self.named_event(name, this).unwrap_or_else(|| {
                self.report_unknown_notification(name, this);
                (event(EventKind::External, Some(name.text())), None)
            })
        });
        let payload = found.as_ref().and_then(|(_, payload)| payload.clone());
        self.finish_handler(declared, name, found, false, Context { event: Some(payload.as_ref()), ..cx })
    }

    /// An event that starts with the name of an interface was meant to be one of its notifications.
    fn report_unknown_notification(&mut self, name: Node<'a>, this: &Cursor<'a>) {
        let Some((interface_name, notification)) = name.text().rsplit_once('.') else { return };
        let Some(layout) = self.graph().layout_at(this) else { return };
        let Some(interface) = layout.interfaces.get(interface_name).filter(|own| !own.is_incomplete) else { return };
        let message = format!("interface `{interface_name}` has no notification `{notification}`");
        let diagnostic =
            at(Code::NonstandardDefinition, name, message).note("the trigger waits for an event from outside");
        let diagnostic = self.evaluator.report.suggest(diagnostic, notification, interface.notifications.names());
        self.evaluator.report.add(diagnostic);
    }

    fn finish_handler(
        &mut self,
        declared: Named<'a>,
        name: Text,
        found: Option<(ir::Event, Payload<'a>)>,
        is_declared: bool,
        cx: Context<'_, 'a>,
    ) -> Option<(Text, ir::Handler)> {
        let body = declared.body;
        let mut effects = Effects::default();
        effects.read(found.as_ref().and_then(|(event, _)| event.expr.as_ref()));
        let condition = self.condition_of(body, cx).filter(|condition| *condition != Expr::Literal(true.into()));
        effects.reads.extend(condition.iter().flat_map(Expr::refs).cloned());
        let action = self.activities(body.list(Key::Action), &mut effects, cx);
        let action_length = effects.activities;
        let on_failure = self.activities(body.list(Key::OnFailure), &mut effects, cx);
        let concurrency = if body.field_text(Key::Concurrency) == Some("serial") {
            Concurrency::Serial
        } else {
            Concurrency::Concurrent
        };
        let handler = build!(ir::Handler {
            action,
            on_failure,
            condition,
            concurrency,
            immediate: body.field(Key::Rollout).and_then(Node::as_bool) == Some(false),
            schedule: self.schedule(body, cx).map(Arc::new),
            period: self.period(body, cx),
            evaluations: self.evaluations(body, cx),
            method: self.method(body, cx),
            description: description(body),
            metadata: metadata(body)
        });
        let this = cx.this.clone();
        let (event, payload) = found?;
        let site = Site { is_declared, action_length, effects, ..Site::new(&this, name, declared, event) };
        Some(self.add_site(site, handler, payload))
    }

    fn add_site(&mut self, mut site: Site<'a>, mut handler: ir::Handler, payload: Payload<'a>) -> (Text, ir::Handler) {
        let sorted = |mut refs: Vec<Ref>| {
            refs.sort();
            refs.dedup();
            tight(refs)
        };
        if matches!(site.this, Cursor::Place(_)) && self.evaluator.goal == Goal::Compile {
            site.event.payload = payload
                .map(|payload| self.evaluator.definitions(&payload, None, &Sketch::anything()))
                .unwrap_or_default();
            handler.location = self.evaluator.names.source_location(site.declared.key);
        }
        site.condition = handler.condition.clone();
        site.is_serial = handler.concurrency == Concurrency::Serial;
        handler.event = site.event.clone();
        handler.reads = sorted(std::mem::take(&mut site.effects.reads));
        handler.writes = sorted(site.effects.writes.iter().map(|write| write.to.clone()).collect());
        site.effects.writes.shrink_to_fit();
        site.effects.emits.shrink_to_fit();
        let name = site.name.clone();
        self.actions.sites.push(site);
        (name, handler)
    }

    /// The handler that stores a notification's outputs, if any of them is mapped.
    pub(super) fn notification_handler(
        &mut self,
        this: &Cursor<'a>,
        interface: &str,
        notification: &Operation<'a>,
        outputs: &Map<ir::Output>,
    ) -> Option<(Text, ir::Handler)> {
        let key = notification.key;
        let mut effects = Effects::default();
        let writes = outputs.iter().filter_map(|(name, output)| {
            let field = vec![Expr::Variable(Variable::Event), Expr::Literal(name.clone().into())];
            let value = Expr::call(Builtin::Get, None, field);
            effects.writes.push(Write::of_output(output, notification.outputs.get(name)?.mapping?, 0)?);
            Some(build!(ir::Assignment { to: output.to.clone()?, path: output.path.clone(), value }))
        });
        let writes: Vec<ir::Assignment> = writes.collect();
        let handler = build!(ir::Handler {
            action: vec![Activity::Set(Some(tight(writes)).filter(|writes| !writes.is_empty())?)]
        });
        let event = build!(ir::Event {
            kind: EventKind::Notification,
            name: Some(key.text().into()),
            interface: Some(interface.into())
        });
        let name = format!("{interface}.{}:outputs", key.text()).into();
        let site = Site { effects, ..Site::new(this, name, Named { key, body: key }, event) };
        let payload = self.notification_payload(notification, this);
        Some(self.add_site(site, handler, Some(payload)))
    }

    /// The name of the interface that a cursor is at. In an interface type there is none yet, and it is empty.
    pub(super) fn own_interface(&self, this: &Cursor<'a>) -> Option<&'a str> {
        match this {
            Cursor::Place(place) if matches!(place.part, Part::Interface(_)) => self.graph().part_name(*place),
            Cursor::Sketch(sketch) => sketch
                .layout
                .as_ref()?
                .type_id
                .filter(|id| self.model[*id].kind == scarpia_grammar::keynames::TypeKind::Interface)
                .map(|_| ""),
            _ => None,
        }
    }

    /// A declared event or a notification of that name.
    fn named_event(&mut self, name: Node<'a>, this: &Cursor<'a>) -> Option<(ir::Event, Payload<'a>)> {
        let text = name.text();
        let whole = self.graph().layout_at(&self.graph().whole(this));
        let own = self
            .own_interface(this)
            .and_then(|interface| Some((interface, self.graph().layout_at(this)?.notifications.get(text)?.clone())));
        let qualified = || {
            let (interface, notification) = text.rsplit_once('.')?;
            Some((interface, whole.as_ref()?.interfaces.get(interface)?.notifications.get(notification)?.clone()))
        };
        if let Some(declared) = whole.as_ref().and_then(|layout| layout.events.get(text)).filter(|_| own.is_none()) {
            self.evaluator.report.refer(name, declared.key);
            return Some((event(EventKind::Declared, Some(text)), Some(declared.outputs.clone())));
        }
        let (interface, notification) = own.or_else(qualified)?;
        self.evaluator.report.refer(name, notification.key);
        if let Some(declared) = whole.as_ref().and_then(|own| own.interfaces.get(text.rsplit_once('.')?.0)?.declared) {
            self.evaluator.report.refer(name, declared.key);
        }
        let event = build!(ir::Event {
            kind: EventKind::Notification,
            name: Some(notification.key.text().into()),
            interface: Some(interface.into())
        });
        Some((event, Some(self.notification_payload(&notification, this))))
    }

    fn handler_event(&mut self, node: Node<'a>, cx: Context<'_, 'a>) -> Option<(ir::Event, Payload<'a>)> {
        let fields = |names: &[&'static str], key: Node<'a>, schema| {
            let mut payload = Members::default();
            for name in names.iter() {
                payload.insert(name, Property { is_required: false, ..Property::new(key, Arc::clone(schema)) });
            }
            Some(payload)
        };
        if node.is_short() {
            return match node.text() {
                "created" => Some((event(EventKind::Created, None), Some(Members::default()))),
                "deleted" => Some((event(EventKind::Deleted, None), Some(Members::default()))),
                _ => self.named_event(node, cx.this).or_else(|| self.unknown_event(node, cx.this, true)),
            };
        }
        if [Key::Every, Key::At, Key::When].into_iter().any(|key| node.entry(key).is_some()) {
            return Some((self.timer(node, cx)?, Some(Members::default())));
        }
        let (key, value) =
            node.entries().next().filter(|(key, value)| key.key().is_some() && value.kind() != Kind::Invalid)?;
        if key.key() != Some(Key::Changed) {
            let whole = self.graph().whole(cx.this);
            match self
                .graph()
                .layout_at(&whole)
                .and_then(|layout| layout.requirements.get(value.text()).map(|requirement| requirement.key))
            {
                Some(declared) => self.evaluator.report.refer(value, declared),
                None => self.evaluator.allow_missing(&whole, value, Code::UnknownRequirement, "requirement", cx)?,
            }
            let kind = if key.key() == Some(Key::Linked) { EventKind::Linked } else { EventKind::Unlinked };
            return Some((event(kind, Some(value.text())), fields(&["target"], key, self.model.plain(TypeId::STRING))));
        }
        let mut reached = self.bare_path(value, cx)?;
        let (Some([name]), false) = (reached.rest.exactly(), reached.walk.is_list) else {
            self.evaluator
                .warn(cx, at(Code::InvalidPath, value, "`changed` takes one whole attribute, property or artifact"));
            return None;
        };
        let cursor = reached.walk.at.pop()?;
        let (subject, schema) = if reached.kind == MemberKind::Artifact {
            let Expr::Ref(subject) = Some(self.evaluator.read_artifact(&cursor, name, false, cx))
                .filter(|typed| !typed.traits.is_invalid)?
                .expr
            else {
                return None;
            };
            (Ref::clone(&subject), self.evaluator.artifact_schema.clone())
        } else {
            let member = self.evaluator.member(&cursor, reached.kind, name, cx)?;
            let is_attribute = self.evaluator.reads_attribute(&cursor, reached.kind, member.as_ref());
            let mut subject = self.evaluator.graph.route_to(&cursor);
            *(if is_attribute { &mut subject.attribute } else { &mut subject.property }) = Some(name.text().into());
            (subject, member.map_or(self.model.plain(TypeId::ANY).clone(), |member| member.definition.schema.clone()))
        };
        // Through a requirement that this node does not use, nothing can change, and the handler is left out.
        (!reached.walk.is_void).then(|| {
            (
                build!(ir::Event { kind: EventKind::Changed, subject: Some(subject) }),
                fields(&["old", "new"], key, &schema),
            )
        })
    }

    /// The path under `changed` or `to`.
    pub(super) fn bare_path(&mut self, path: Node<'a>, cx: Context<'_, 'a>) -> Option<Reached<'a>> {
        match path.call().filter(|call| call.is(Lowered::Path)) {
            Some(call) => self.evaluator.entity_path(call.args, cx),
            None => (path.kind() != Kind::Invalid)
                .then(|| {
                    self.evaluator.warn(cx, at(Code::InvalidPath, path, "this must be a path, such as `self.address`"))
                })
                .and(None),
        }
    }

    /// `is_heard` says that a handler listens for it, and so that more than declared events would do.
    pub(super) fn unknown_event<T>(&mut self, name: Node<'a>, this: &Cursor<'a>, is_heard: bool) -> Option<T> {
        let layout = self
            .graph()
            .layout_at(&self.graph().whole(this))
            .or_else(|| self.graph().layout_at(this))
            .filter(|layout| !layout.is_incomplete)?;
        let mut names: Vec<String> = layout.events.names().map(str::to_owned).collect();
        if is_heard {
            names.extend(
                layout.interfaces.iter().flat_map(|(interface, own)| {
                    own.notifications.names().map(move |name| format!("{interface}.{name}"))
                }),
            );
            names.extend(
                self.graph()
                    .layout_at(this)
                    .iter()
                    .flat_map(|own| own.notifications.names())
                    .chain(["created", "deleted"])
                    .map(str::to_owned),
            );
        }
        let diagnostic =
            at(Code::UnknownEvent, name, format!("{} has no event `{}`", self.model.title(&layout), name.text()));
        self.evaluator.unknown_name(
            Context::new(this),
            self.model.show_declaration(diagnostic, &layout),
            name.text(),
            names.iter().map(String::as_str),
        );
        None
    }

    pub(super) fn rollout(&mut self, body: Node<'a>, instances: u64, cx: Context<'_, 'a>) -> ir::Rollout {
        let mut setting = |key, wanted: &str, read: &dyn Fn(&Value) -> Option<u64>| {
            let node = body.field(key)?;
            let typed = if node.is_quantity() {
                Typed::literal(node.text(), &self.evaluator.artifact_schema)
            } else {
                self.evaluator.check_as(node, TypeId::ANY, cx)
            };
            let is_open = typed.constant().is_none()
                && (matches!(cx.this, Cursor::Sketch(_)) || self.evaluator.goal == Goal::Check)
                && typed.traits.mutable.is_none();
            let value = typed.constant().and_then(read);
            if value.is_none() && !typed.traits.is_invalid && !is_open {
                self.evaluator
                    .warn(cx, at(Code::TypeMismatch, node, format!("this should be {wanted}, known at compile time")));
            }
            value
        };
        let count = |value: &Value| if let Value::Integer(count @ 0..) = value { Some(*count as u64) } else { None };
        let batch =
            setting(Key::Batch, "a count above 0 or a percentage up to `100%`", &|value| match value.as_str() {
                Some(text) => Number::parse(text.strip_suffix('%')?.trim())
                    .map(Number::as_f64)
                    .filter(|share| *share > 0.0 && *share <= 100.0)
                    .map(|share| (instances as f64 * share / 100.0).ceil() as u64),
                None => count(value).filter(|count| *count > 0),
            });
        let pause_ms = setting(Key::Pause, "a time in `ms`, `s`, `m` or `h`, such as `30 s`", &|value| {
            if let Some(length) = milliseconds(value) {
                return length.try_into().ok();
            }
            let text = value.to_text();
            let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
            let (_, factor) =
                [("ms", 1.0), ("s", 1e3), ("m", 6e4), ("h", 3.6e6)].into_iter().find(|(name, _)| *name == unit)?;
            Some(Number::parse(number.trim())?.as_f64() * factor)
                .filter(|time| (0.0..1e15).contains(time))
                .map(|time| time.round() as u64)
        });
        let max_failures = setting(Key::MaxFailures, "a count, 0 or more", &count).unwrap_or(0);
        build!(ir::Rollout { batch: batch.unwrap_or(instances).max(1), pause_ms: pause_ms.unwrap_or(0), max_failures })
    }
}
