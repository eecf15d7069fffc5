//! Rewrites constraints, filters, conditions and triggers.
//!
//! The grammar has lowered these small languages to calls already, so this only writes those calls out.

use scarpia_compiler::Code;
use scarpia_compiler::internal::survey::Base;
use scarpia_grammar::keynames::{Entity, Key, Shape, TypeKind};
use scarpia_grammar::yaml::{Call, Kind, Node};
use scarpia_grammar::{Dialect, Lowered};

use super::{Definition, Entry, Rewriter};
use crate::text::{Term, quoted};

/// What a clause is about.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject<'a> {
    /// `$value`, or the entity that `SELF` is.
    Itself,
    /// A `$value` that is a range.
    Range,
    /// The target of the relationship that `SELF` is.
    Target,
    Template(&'a str),
}

/// One term for clauses that must all hold, or of which one must.
pub(super) fn joined(function: &str, mut clauses: Vec<Term>) -> Term {
    match clauses.len() {
        0 => Term::text((function == "and").to_string()),
        1 => clauses.remove(0),
        _ => Term::entry(&format!("${function}"), Term::list(clauses).tall()),
    }
}

impl<'a> Rewriter<'_, 'a> {
    /// A keyname that holds one of the small languages.
    pub(super) fn lowered(&mut self, entry: Entry<'a>, owner: Definition<'a>) {
        let Entry { key, value } = entry;
        let subject = match owner.entity {
            Entity::RequirementDefinition | Entity::RequirementAssignment => Subject::Target,
            _ if self.facts.stated(owner.body) == Some(Base::Range) => Subject::Range,
            _ => Subject::Itself,
        };
        if self.plan.loosening.lists.contains(&value) && self.gives_way(key, "these constraints are a comment now") {
            return self.editor.comment_out(key, value);
        }
        if self.follows_its_anchor(value) {
            return self.rename_key(key, owner.entity);
        }
        let clauses = self.clauses(value, subject);
        if clauses.is_empty() {
            return self.set_aside(entry, "it has nothing that TOSCA 2.0 can check");
        }
        self.keep_unread(entry);
        self.rename_key(key, owner.entity);
        let term = if owner.entity == Entity::Step { Term::list(clauses) } else { joined("and", clauses) };
        self.editor.set_value(key, value, term);
    }

    /// Lowering leaves out what it does not know, such as the constraint `schema`. So the original stays as a comment.
    pub(super) fn keep_unread(&mut self, Entry { key, value }: Entry<'a>) {
        let parsed = &self.facts.survey.program.files[self.file].parsed;
        let mut unread = parsed.diagnostics.iter().filter(|found| {
            matches!(found.code, Code::IgnoredKeyname | Code::UnknownKeyname)
                && value.range().contains(&found.span.range.start)
        });
        if let Some(first) = unread.next() {
            self.editor.quote(key.range().start..value.range().end, key.range().start);
            self.warn(key, format!("TOSCA 2.0 has no `{}` here; the original is a comment now", first.span.text()));
        }
    }

    /// The clauses that must all hold.
    pub(super) fn clauses(&mut self, condition: Node<'a>, subject: Subject<'a>) -> Vec<Term> {
        let Some(call) = condition.call().filter(|_| condition.kind() == Kind::Call) else {
            return vec![self.term(condition)];
        };
        let clauses = match call.lowered() {
            Some(Lowered::AllOf) => return call.args.iter().flat_map(|inner| self.clauses(inner, subject)).collect(),
            Some(Lowered::InRange) => self.in_range(call, subject),
            _ => vec![self.lowered_call(call, subject)],
        };
        clauses.into_iter().map(|clause| clause.at(condition.range().start)).collect()
    }

    fn clause(&mut self, condition: Node<'a>, subject: Subject<'a>) -> Term {
        joined("and", self.clauses(condition, subject))
    }

    fn lowered_call(&mut self, call: Call<'a>, subject: Subject<'a>) -> Term {
        match (call.lowered(), call.name) {
            (Some(Lowered::Candidate), _) => return self.candidate_property(call, subject),
            (Some(Lowered::Opaque), _) => {
                return Term::call("condition", call.args.iter().map(|data| self.data_term(data)));
            }
            (None, "value") => return Term::text("$value"),
            (None, "get_attribute") => {
                let start = if let Subject::Template(name) = subject { name } else { "SELF" };
                return Term::call(call.name, self.path(call.args, Some(start)).unwrap_or_default());
            }
            _ => {}
        }
        let mut arguments: Vec<Term> = call.args.iter().map(|argument| self.clause(argument, subject)).collect();
        match call.lowered() {
            Some(Lowered::AnyOf) => joined("or", arguments),
            Some(Lowered::Pattern) => {
                // `pattern` must match the whole string, and `$matches` may match anywhere.
                if let Some((pattern, last)) = call.args.get(1).and_then(Node::as_name).zip(arguments.last_mut()) {
                    *last = Term::text(quoted(&format!(r"^(?:{pattern})$(?!\n)")));
                }
                Term::call("matches", arguments)
            }
            _ => Term::call(call.name, arguments),
        }
    }

    fn in_range(&mut self, call: Call<'a>, subject: Subject<'a>) -> Vec<Term> {
        let Some([value, bounds]) = call.args.exactly() else { return Vec::new() };
        let Some(bounds) = bounds.items().exactly::<2>() else {
            // It is a fault, and stays one.
            return vec![Term::call("in_range", [self.clause(value, subject), self.term(bounds)])];
        };
        let is_range = subject == Subject::Range || self.facts.result(value) == Some(Base::Range);
        let is_own_value = value.call().is_some_and(|call| call.name == "value");
        let mut clauses = Vec::new();
        for (end, function) in ["greater_or_equal", "less_or_equal"].into_iter().enumerate() {
            if bounds[end].text() == "UNBOUNDED" {
                continue;
            }
            let compared = match is_range && is_own_value {
                true => Term::call("value", [Term::text(end.to_string())]),
                false => self.clause(value, subject),
            };
            clauses.push(Term::call(function, [compared, self.term(bounds[end])]));
        }
        clauses
    }

    /// In a filter: a property of the candidate, or of its capability of some name or type.
    fn candidate_property(&mut self, call: Call<'a>, subject: Subject<'a>) -> Term {
        let mut words = if subject == Subject::Target { vec!["SELF", "TARGET"] } else { vec!["SELF"] };
        if let Some([capability, _]) = call.args.exactly() {
            let is_type = self.facts.survey.find_type(TypeKind::Capability, capability).is_some();
            match self.words_for(capability) {
                Some(name) => words.extend(std::iter::once("CAPABILITY").chain(name)),
                None if is_type && subject == Subject::Target => words = vec!["SELF", "CAPABILITY"],
                None => words.extend(["CAPABILITY", capability.text()]),
            }
        }
        words.extend(call.args.iter().next_back().map(Node::text));
        Term::call("get_property", words.into_iter().map(Term::string))
    }

    /// One `precondition` takes their place, if each is about a node template. Otherwise they stay.
    pub(super) fn preconditions(&mut self, Entry { key, value }: Entry<'a>) {
        let service = key.document().root().and_then(|root| root.field(Key::Service));
        let is_node =
            |name: &str| service.is_some_and(|it| it.section(Key::NodeTemplates).any(|(key, _)| key.text() == name));
        let mut clauses = Vec::new();
        for precondition in value.one_or_many() {
            let target = precondition.field_text(Key::Target).filter(|name| is_node(name));
            let Some(target) = target.filter(|_| precondition.field(Key::Requirement).is_none()) else { return };
            for condition in precondition.list(Key::Condition) {
                clauses.extend(self.clauses(condition, Subject::Template(target)));
            }
        }
        self.rename_key(key, Entity::Workflow);
        self.editor.set_value(key, value, joined("and", clauses));
    }

    /// The event of a trigger is its name alone.
    pub(super) fn trigger_event(&mut self, entry: Entry<'a>) {
        match entry.value.entry(Key::Event) {
            Some((key, value)) if entry.value.entries().len() == 1 => self.unwrap(entry, Entry { key, value }),
            _ => self.shape(entry, &Shape::Entity(Entity::TriggerEvent), Entity::Trigger),
        }
        self.rename_key(entry.key, Entity::Trigger);
    }

    /// Whether the shape check has made activities of what a trigger has under `action`.
    pub(super) fn has_named_actions(&self, action: Node<'a>) -> bool {
        let is_made = |activity: Node<'a>| {
            activity.entries().any(|(key, _)| !self.editor.written(key).contains(key.text()))
                || (!action.is_flow() && self.editor.dash_of(activity).is_none())
        };
        action.one_or_many().any(is_made)
    }

    pub(super) fn named_actions(&mut self, Entry { key, value }: Entry<'a>) {
        let activities = Term::list(value.one_or_many().map(|activity| self.term(activity)));
        self.editor.set_value(key, value, activities.tall());
    }

    pub(super) fn complete_trigger(&mut self, Definition { key, body, .. }: Definition<'a>) {
        // Before 1.3, tools take a trigger's name for that of its event, and its action from the policy's type.
        if body.field(Key::Event).is_none() && key.dialect() < Some(Dialect::Simple1_3) {
            self.editor.add(key, body, "event", Term::string(key.text()));
        }
        if body.entry(Key::Action).is_none() {
            self.editor.add(key, body, "action", Term::list([]));
        }
        // TOSCA 2.0 has no timing. Scarpia reads it beside the condition, which has no room for it any more.
        let Some(condition) = body.field(Key::Condition) else { return };
        for (name, value) in [Key::Period, Key::Evaluations, Key::Method].into_iter().filter_map(|it| body.entry(it)) {
            if name.is_inside(condition) {
                let term = self.data_term(value);
                self.editor.add(key, body, name.text(), term);
            }
        }
    }
}
