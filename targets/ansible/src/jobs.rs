//! Turns a step's operations and handlers into a row of actions, which the playbook's generic tasks carry out.

use scarpia_ir::internal::escape::visible;
use scarpia_ir::{Activity, Assignment, Part};
use scarpia_plan::backend::{Cell, DetailedStep, Invocation, Life, Member, RaisedEvent, Reaction, Role, Side};

use crate::jinja::{Program, Term, dict};
use crate::tables::{Mark, Reading, Writer};
use crate::writes::Portion;
use crate::yaml::Field;

/// One turn of the generic tasks. The keys are those that action.yml and step_vars.yml read.
pub(crate) type Action = Vec<(&'static str, Field)>;

/// Where the activities of a handler stand.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'s, 'a> {
    pub reaction: Reaction<'a>,
    raised: &'s RaisedEvent<'a>,
}

impl<'x, 'a> Writer<'x, 'a> {
    /// The actions of a step. It has none if there is nothing to run.
    pub fn step_actions(&mut self, detailed: &DetailedStep<'a>) -> Vec<Action> {
        let Some((side, instance)) = detailed.subject else { return Vec::new() };
        let mut actions = Vec::new();
        if side == Side::New && detailed.step.op.is_change() {
            if detailed.step.op.creates() {
                self.refuse_unmet(instance);
            }
            self.initial_values(instance, &mut actions);
            self.deployments(instance, &mut actions);
        }
        let mut calls = Vec::new();
        for call in &detailed.calls {
            if let Some(mut action) = self.call(side, *call, None) {
                action.push(("marks", self.marks(side, call.instance, &call.label())));
                calls.push(action);
            }
        }
        let mut handlers = Vec::new();
        for raised in &detailed.raised {
            for reaction in raised.reactions.iter().filter(|reaction| detailed.runs(reaction)) {
                let made = if side == Side::New { &detailed.calls[..] } else { &[] };
                let earlier = handlers.len();
                self.handler(*reaction, raised, made, &mut handlers);
                if let Some(last) = handlers[earlier..].last_mut().filter(|_| raised.subject.is_none()) {
                    last.retain(|(key, _)| *key != "marks");
                    last.push(("marks", self.marks(side, instance, &reaction.label())));
                }
            }
        }
        actions.extend(if side == Side::Old { [handlers, calls] } else { [calls, handlers] }.into_iter().flatten());
        actions
    }

    fn marks(&self, side: Side, instance: usize, label: &str) -> Field {
        let exists = (side == Side::New).then(|| Mark::Exists(instance).to_string());
        Field::Data([Mark::Did(side, instance, label).to_string()].into_iter().chain(exists).collect())
    }

    pub fn named(&self, side: Side, instance: usize, what: &str) -> Action {
        let id = self.comparison.revision(side).instances[instance].id;
        [("name", what), ("entity", id)].map(|(key, text)| (key, Field::Data(visible(text).into()))).to_vec()
    }

    /// A node that needs what only an orchestrator can find or build.
    fn refuse_unmet(&mut self, instance: usize) {
        let it = &self.comparison.new.instances[instance];
        if it.node().is_some_and(|node| node.directives.iter().any(|it| it == "substitute"))
            && !self.parents.contains(it.id)
        {
            self.refuse(Side::New, instance, "its `substitute` directive", "a service to stand in for it");
        }
        for open in self.analysis.open_requirements(Side::New, it.id) {
            let mut operations = open.interfaces.values().flat_map(|it| it.operations.values());
            let runs = operations.any(|it| it.implementation.is_some());
            let is_fulfilled = self.comparison.new.fulfilment(&open.id).is_some();
            // The inventory supplies a host.
            let needs_orchestrator = if is_fulfilled || open.hosting { runs } else { !open.optional };
            if needs_orchestrator {
                let place = format!("its open requirement `{}`", open.requirement);
                self.refuse(Side::New, instance, &place, "an orchestrator to fulfil it");
            }
        }
    }

    /// An attribute's expression is evaluated once, when its entity is created.
    fn initial_values(&mut self, instance: usize, actions: &mut Vec<Action>) {
        if self.comparison.life[instance] != Life::Fresh {
            return;
        }
        let slots = self.comparison.new.instances[instance].attribute_sets().flat_map(|(part, slots)| {
            let computed = slots.iter().filter(|(_, slot)| slot.expr.is_some() && !slot.sensitive);
            computed.map(move |(name, _)| Cell { instance, member: Member { part, role: Role::Attribute, name } })
        });
        let mut program = Program::new(self);
        let cells: Vec<_> = slots.collect();
        if !cells.is_empty() {
            let mut writes = program.start_writes(Side::New);
            for cell in cells {
                let value = program.cell(Side::New, cell);
                program.check_transition(Side::New, cell, "none", &value);
                program.store(cell, Portion::default(), &value, &mut writes);
            }
            let template = program.finish_writes(writes);
            let is_secret = program.report(Side::New, instance, "an attribute's initial value");
            let fields = vec![("writes", Field::Template(template)), ("secret", Field::Data(is_secret.into()))];
            actions.push([self.named(Side::New, instance, "initial values"), fields].concat());
        }
    }

    /// Copies the artifacts that say where they go, when they are new or change.
    fn deployments(&mut self, instance: usize, actions: &mut Vec<Action>) {
        let changed: Vec<_> = self.analysis.changed_members(instance).collect();
        for (name, artifact) in self.comparison.new.instances[instance].artifacts().iter() {
            let member = Member { part: Part::Whole, role: Role::Artifact, name };
            let is_due = self.comparison.life[instance] != Life::Kept || changed.contains(&member);
            let Some(path) = artifact.deploy_path.as_ref().filter(|_| is_due) else { continue };
            let mut action = self.named(Side::New, instance, &member.to_string());
            action.push((
                "artifact",
                Field::Data(self.file(Side::New, instance, artifact, Reading::WhenCopied, &member.to_string()).into()),
            ));
            action.push(("deploy_path", Field::Data(path.as_str().into())));
            action.push(("machine", Field::Data(self.machine(Side::New, Some(instance)).into())));
            actions.push(action);
        }
    }

    /// The actions of a handler. It leaves out a call that is among those `made` just before.
    pub fn handler(
        &mut self,
        reaction: Reaction<'a>,
        raised: &RaisedEvent<'a>,
        made: &[Invocation<'a>],
        actions: &mut Vec<Action>,
    ) {
        let Reaction { side, instance, name, handler } = reaction;
        let scope = Scope { reaction, raised };
        let number = actions.len();
        let mut rows = [Vec::new(), Vec::new()];
        let mut made = made;
        for (activities, row) in [&handler.action, &handler.on_failure].into_iter().zip(&mut rows) {
            for activity in activities {
                row.extend(self.activity(activity, scope, made));
                made = if matches!(activity, Activity::Set(_)) { &[] } else { made };
            }
            made = &[];
        }
        if rows[0].is_empty() {
            return;
        }

        // The condition is judged once, though the activities may change what it reads.
        let mut program = self.program(Some(scope));
        let mut tests = Vec::new();
        if let (Some(old), None) = (
            raised.payload.get("old").and_then(|old| old.known()),
            raised.payload.get("new").and_then(|new| new.known()),
        ) {
            let event = program.event.clone().unwrap_or_default();
            tests.push(format!("{}['new'] != {}", event.code, Term::constant(&old).code));
        }
        tests.extend(handler.condition.iter().map(|it| format!("{} is true", program.expr(side, instance, it).code)));
        let flag = format!("handler {number}");
        let template = program.finish(&dict([(flag.as_str(), tests.join(" and "))]));
        let is_secret = program.report(side, instance, &format!("handler `{name}`"));
        let named = self.named(side, instance, &format!("handler {name}"));
        if !tests.is_empty() {
            actions.push(
                [named.clone(), vec![("writes", Field::Template(template)), ("secret", Field::Data(is_secret.into()))]]
                    .concat(),
            );
        }
        for (key, row) in ["handler", "on_failure_of"].into_iter().zip(rows) {
            for mut action in row {
                action.push((key, Field::Data(number.into())));
                if !tests.is_empty() {
                    action.push(("when", Field::Template(format!("{{{{ scarpia_run.writes['{flag}'] }}}}"))));
                }
                actions.push(action);
            }
        }
        // A last action that does nothing, to carry the mark that the handler is through.
        if raised.subject.is_none() {
            actions.push(named);
        }
    }

    fn activity(&mut self, activity: &'a Activity, scope: Scope<'_, 'a>, made: &[Invocation<'a>]) -> Option<Action> {
        let Reaction { side, instance, name, .. } = scope.reaction;
        let revision = self.comparison.revision(side);
        let place = format!("handler `{name}`");
        match activity {
            Activity::Set(assignments) => {
                let mut program = self.program(Some(scope));
                // Every value and key is worked out before anything is written.
                let mut worked_out = Vec::new();
                for assignment in assignments {
                    let value = program.expr(side, instance, &assignment.value);
                    let key = assignment.key.as_ref().map(|key| program.expr(side, instance, key));
                    worked_out.push((assignment, value, key));
                }
                let mut writes = program.start_writes(side);
                for (Assignment { to, path, .. }, value, key) in worked_out {
                    match revision.resolve(instance, to) {
                        Some(cell) => program.store(cell, Portion { path, entry: key.as_ref() }, &value, &mut writes),
                        None if program.writer.is_absent(side, to) => {}
                        None => _ = program.obstacle("a write behind an open requirement".into()),
                    }
                }
                let template = program.finish_writes(writes);
                let fields = vec![
                    ("writes", Field::Template(template)),
                    ("secret", Field::Data(program.report(side, instance, &place).into())),
                ];
                Some([self.named(side, instance, &format!("handler {name}")), fields].concat())
            }
            Activity::CallOperation(call) => {
                let instance = revision.seen_from(instance, &call.entity)?;
                let operation = revision.instances[instance].operation(&call.interface, &call.operation)?;
                let invocation = Invocation { instance, interface: &call.interface, name: &call.operation, operation };
                let is_made = made
                    .iter()
                    .any(|it| (it.instance, it.interface, it.name) == (instance, &call.interface, &call.operation));
                if is_made && call.inputs.is_empty() {
                    None
                } else {
                    self.call(side, invocation, Some((scope, &call.inputs)))
                }
            }
            Activity::Emit(emit) => {
                let family = revision.instances[instance].family();
                self.notes.insert(format!(
                    "{place} of `{family}` emits `{}`, which the playbook does not deliver",
                    emit.event
                ));
                None
            }
            Activity::SetState(state) => {
                let cell =
                    Cell { instance, member: Member { part: Part::Whole, role: Role::Attribute, name: "state" } };
                revision.slot(cell)?;
                let mut program = Program::new(self);
                let mut writes = program.start_writes(side);
                program.store(cell, Portion::default(), &Term::constant(&state.clone().into()), &mut writes);
                let template = program.finish_writes(writes);
                program.report(side, instance, &place);
                let fields = vec![("writes", Field::Template(template))];
                Some([self.named(side, instance, &format!("handler {name}")), fields].concat())
            }
            Activity::Delegate(call) | Activity::Inline(call) => {
                self.refuse(side, instance, &place, &format!("the workflow `{}`", call.workflow));
                None
            }
            _ => {
                self.refuse(side, instance, &place, "an activity of a later version");
                None
            }
        }
    }

    /// A template, with the variable `event` if it belongs to a handler.
    pub fn program<'p>(&'p mut self, scope: Option<Scope<'_, 'a>>) -> Program<'p, 'x, 'a> {
        let mut program = Program::new(self);
        if let Some(Scope { raised, .. }) = scope {
            let mut fields = Vec::new();
            for (name, tagged) in raised.payload.iter() {
                let term = match (tagged.known(), raised.subject) {
                    (None, Some(cell)) if name == "new" => program.cell(Side::New, cell),
                    (known, _) => Term::constant(&known.unwrap_or_default()),
                };
                fields.push((name.as_str(), term.code));
            }
            program.event = Some(program.assign(&dict(fields)));
        }
        program
    }
}
