//! Finds handlers that can never fire, whatever the inputs and the events are.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Lowered};
use scarpia_ir::EventKind;

use super::cells::Content;
use super::{Actor, Analysis, Findings};
use crate::report::at;
use crate::resolve::Site;

#[derive(Clone, Copy)]
enum Death<'a> {
    Condition,
    /// With the word that declares its subject immutable.
    Immutable(Node<'a>),
    /// With the range that allows no relationship.
    NoRelationship(Node<'a>),
}

/// Whether a value reads a setting. A condition that a setting turns off is a switch, and no mistake.
fn reads_setting(value: Node<'_>) -> bool {
    match value.call() {
        Some(call) if call.is(Lowered::Path) => call.args.get(0).is_none_or(|head| head.text() != "event"),
        Some(call) => {
            call.name.starts_with("get_") || call.name.ends_with("_index") || call.args.iter().any(reads_setting)
        }
        None => value.items().iter().chain(value.entries().map(|(_, value)| value)).any(reads_setting),
    }
}

impl<'r, 'a> Analysis<'r, 'a> {
    pub(super) fn find_dead_handlers(&self, findings: &mut Findings<'a>) {
        // One that fires on some instance, or in the type that declares it, is not dead.
        let mut deaths: IndexMap<Node<'a>, Option<(&Site<'a>, Death<'a>)>, FxBuildHasher> = IndexMap::default();
        for actor in self.actors.iter().filter(|actor| actor.site.is_declared) {
            let death = deaths.entry(actor.site.declared.key).or_insert(Some((actor.site, Death::Condition)));
            *death = death.and_then(|_| Some((actor.site, self.death(actor)?)));
        }
        for (site, death) in deaths.into_values().flatten() {
            let field = if matches!(death, Death::Condition) { Key::Condition } else { Key::Event };
            let place = site.declared.body.field(field).unwrap_or(site.declared.key);
            let diagnostic = at(Code::DeadHandler, place, format!("{} can never fire", site.title()));
            findings.diagnostics.push(match death {
                Death::Condition => {
                    diagnostic.label("this is never true").help("mend the condition, or remove the handler")
                }
                Death::Immutable(word) => diagnostic
                    .label("this keeps one value for the life of the instance")
                    .related(word.span(), "it is declared immutable here")
                    .help("a new value means a new instance, so listen for `created`"),
                Death::NoRelationship(range) => diagnostic
                    .label("this requirement never has a relationship")
                    .related(range.span(), "because of this range"),
            });
        }
    }

    fn death(&self, actor: &Actor<'r, 'a>) -> Option<Death<'a>> {
        let site = actor.site;
        if site.condition.as_ref().is_some_and(|condition| condition.as_literal().is_some())
            && site.declared.body.field(Key::Condition).is_some_and(|condition| !reads_setting(condition))
        {
            return Some(Death::Condition);
        }
        if matches!(site.event.kind, EventKind::Linked | EventKind::Unlinked) {
            let layout = self.graph.layout_at(&self.graph.whole(&site.this))?;
            let requirement = layout.requirements.get(site.event.name.as_ref()?)?;
            return requirement.range_at.filter(|_| requirement.max == Some(0)).map(Death::NoRelationship);
        }
        // Another entity can be replaced, and an immutable value that starts unset changes once.
        let subject = actor.subject.filter(|subject| self.cells[*subject].owner == actor.owner)?;
        let word = self.cells.immutable_at(subject)?;
        let starts_set =
            matches!(self.cells[subject].member, Content::Property(_)) || self.initial_at(subject).is_some();
        let is_settled = self.cells.value(subject).is_none_or(|typed| typed.expr.refs().is_empty());
        (starts_set && is_settled).then_some(Death::Immutable(word))
    }
}
