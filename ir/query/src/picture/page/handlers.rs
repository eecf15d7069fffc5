//! Takes an entity, and gives the sections of its panel that have handlers, timers and triggers.
//!
//! Invariant: the text of a handler comes through [`view`], so no secret leaves.

use rustc_hash::FxHashMap;
use scarpia_ir::{Entity, EventKind, Handler, Node, Text};
use serde_json::{Value as Json, json};

use crate::picture::nodes;
use crate::{Reader, view};

/// When and how a trigger watches, such as `from 2030-01-01T00:00:00Z, over 60 s`.
fn timing(handler: &Handler) -> Option<String> {
    let schedule = handler.schedule.as_deref();
    let clauses = [
        schedule.and_then(|it| it.start_time.as_ref()).map(|time| format!("from {time}")),
        schedule.and_then(|it| it.end_time.as_ref()).map(|time| format!("until {time}")),
        handler.period.map(|seconds| format!("period: {seconds} s")),
        handler.evaluations.map(|count| format!("evaluations: {count}")),
        handler.method.as_ref().map(|method| format!("method: {method}")),
    ];
    let clauses: Vec<String> = clauses.into_iter().flatten().collect();
    (!clauses.is_empty()).then(|| clauses.join(", "))
}

fn entry(name: &str, handler: &Handler, shown: &view::Handler) -> Json {
    let mut text = json!(shown);
    if let Some(timing) = timing(handler) {
        text["timing"] = timing.into();
    }
    json!([name, text])
}

fn titled(title: &str, entries: &[Json]) -> Option<Json> {
    (!entries.is_empty()).then(|| json!({ "title": title, "handlers": entries }))
}

/// Two sections: the handlers that a timer starts, and the others. Each title ends in `suffix`.
pub fn sections<'g>(reader: &Reader<'g>, entity: Entity<'g>, suffix: &str) -> [Option<Json>; 2] {
    let mut timers = Vec::new();
    let mut others = Vec::new();
    for ((name, handler), shown) in entity.handlers().iter().zip(view::handlers(reader, entity).values()) {
        let is_timer = matches!(handler.event.kind, EventKind::Every | EventKind::At | EventKind::When);
        let some = if is_timer { &mut timers } else { &mut others };
        some.push(entry(name, handler, shown));
    }
    [titled(&format!("Timers{suffix}"), &timers), titled(&format!("Handlers{suffix}"), &others)]
}

/// A trigger of a policy, as the first node that got it has it.
struct Trigger<'g> {
    name: &'g str,
    node: &'g Node,
    /// Its key among the node's handlers.
    key: &'g Text,
}

/// The ways to read a key as `policy:POLICY.TRIGGER`, since both names may have dots. The longest policy comes first.
fn readings(key: &str) -> impl Iterator<Item = (&str, &str)> {
    let names = key.strip_prefix("policy:").unwrap_or_default();
    names.rmatch_indices('.').map(move |(dot, _)| (&names[..dot], &names[dot + 1..]))
}

/// The document has a policy's triggers among the handlers of nodes. These are all of them, by the policy's id.
pub struct Triggers<'g>(FxHashMap<&'g Text, Vec<Trigger<'g>>>);

impl<'g> Triggers<'g> {
    pub fn new(reader: &Reader<'g>) -> Self {
        // The id of a policy inside a substituted node starts with that node's.
        let mut policies = FxHashMap::default();
        for policy in &reader.index().ir().policies {
            let parent = policy.id.as_str().rsplit_once('/').map(|(parent, _)| parent);
            policies.insert((parent, policy.name.as_str()), &policy.id);
        }
        let mut all = FxHashMap::<_, Vec<Trigger>>::default();
        for (_, node) in nodes(reader) {
            let parent = node.parent.as_ref().map(Text::as_str);
            for key in node.handlers.keys() {
                let origin = readings(key).find_map(|(policy, name)| Some((*policies.get(&(parent, policy))?, name)));
                let Some((policy, name)) = origin else { continue };
                let known = all.entry(policy).or_default();
                if known.iter().all(|it| it.key != key) {
                    known.push(Trigger { name, node, key });
                }
            }
        }
        Self(all)
    }

    /// Only a policy has one.
    pub fn section(&self, reader: &Reader<'g>, entity: Entity<'g>) -> Option<Json> {
        let shown = |trigger: &Trigger<'g>| {
            let all = view::handlers(reader, Entity::Node(trigger.node));
            Some(entry(trigger.name, trigger.node.handlers.get(trigger.key)?, all.get(trigger.key)?))
        };
        titled("Triggers", &self.0.get(entity.id())?.iter().filter_map(shown).collect::<Vec<_>>())
    }
}
