//! Checks what entities do: operations, handlers and workflows.

use super::expr::{Place, Use};
use super::values::Owner;
use super::{At, Verifier};
use crate::eval::literal::Timestamp;
use crate::graph::{Entity, Part};
use crate::{
    Activity, Emit, Event, EventKind, Handler, Implementation, Interface, Invariant, Map, OperationCall, Output,
    Workflow,
};

impl<'i> Verifier<'i> {
    pub(super) fn interface(&mut self, at: At<'_>, entity: Entity<'i>, interface: &'i Interface) {
        let declared = self.type_id(at.key("type"), "interface", &self.ir.types.interface, interface.type_id.as_ref());
        let kinds = [
            ("operations", &interface.operations, declared.map(|it| &it.operations)),
            ("notifications", &interface.notifications, declared.map(|it| &it.notifications)),
        ];
        for (field, operations, definitions) in kinds {
            self.each(at.key(field), operations, |this, at, name, operation| {
                this.implementation(at, operation.implementation.as_deref());
                let inputs = definitions.and_then(|all| all.get(name)).map(|it| &it.inputs);
                this.each(at.key("inputs"), &operation.inputs, |this, at, name, slot| {
                    let definition = inputs.and_then(|all| all.get(name));
                    this.slot(at, slot, definition, Owner::of(entity, Part::Whole), Place::Operation);
                });
                this.outputs(at.key("outputs"), &operation.outputs);
            });
        }
    }

    pub(super) fn implementation(&mut self, owner: At<'_>, implementation: Option<&'i Implementation>) {
        let Some(implementation) = implementation else { return };
        let at = owner.key("implementation");
        implementation.primary.iter().for_each(|primary| self.artifact(at.key("primary"), primary));
        self.list(at.key("dependencies"), &implementation.dependencies, Self::artifact);
    }

    fn outputs(&mut self, at: At<'_>, outputs: &Map<Output>) {
        self.each(at, outputs, |this, at, _, output| {
            this.shape(at, output.into());
            output.to.iter().for_each(|to| this.reference(at.key("to"), to, Place::Slot, Use::Write));
        });
    }

    pub(super) fn handler(&mut self, at: At<'_>, entity: Entity<'i>, handler: &'i Handler) {
        self.event(at.key("event"), entity, &handler.event);
        self.optional_expr(at.key("condition"), &handler.condition, Place::Handler);
        self.activities(at.key("action"), &handler.action, Place::Handler);
        self.activities(at.key("on_failure"), &handler.on_failure, Place::Handler);
        self.references(at.key("reads"), &handler.reads, Use::Read);
        self.references(at.key("writes"), &handler.writes, Use::Write);
        self.timing(at, handler);
        self.location(at, &handler.location);
    }

    fn timing(&mut self, at: At<'_>, handler: &Handler) {
        if handler.period.is_some_and(|seconds| seconds < 0.0) {
            self.malformed(at.key("period"), "a period is 0 seconds or more");
        }
        let Some(schedule) = &handler.schedule else { return };
        for (field, time) in [("start_time", &schedule.start_time), ("end_time", &schedule.end_time)] {
            if time.as_ref().is_some_and(|time| Timestamp::parse(time).is_none()) {
                self.malformed(at.key("schedule").key(field), "this is not an RFC 3339 timestamp");
            }
        }
    }

    fn event(&mut self, at: At<'_>, entity: Entity<'i>, event: &'i Event) {
        self.definitions(at.key("payload"), &event.payload);
        match (event.kind, &event.name, &event.interface, &event.subject) {
            (EventKind::Created | EventKind::Deleted, ..) | (EventKind::External, Some(_), ..) => {}
            (EventKind::Every | EventKind::At | EventKind::When, ..) => self.timer(at, event),
            (EventKind::Changed, .., Some(subject)) => {
                self.reference(at.key("subject"), subject, Place::Slot, Use::Read)
            }
            (EventKind::Changed, ..) => self.malformed(at, "a `changed` event has a `subject`"),
            (_, None, ..) => self.malformed(at, "an event of this kind has a `name`"),
            (EventKind::Notification, _, None, _) => self.malformed(at, "a `notification` event has an `interface`"),
            // A policy with no target has nothing to check its triggers against.
            _ if matches!(entity, Entity::Policy(_)) => {}
            (EventKind::Notification, Some(name), Some(interface), _) => {
                self.interface_member(at, entity, interface, Member::Notification(name));
            }
            (EventKind::Declared, Some(name), ..) => self.declared_event(at.key("name"), entity, name),
            (EventKind::Linked | EventKind::Unlinked, Some(name), ..) => {
                if let (Entity::Node(node), Some(declared)) = (entity, entity.declared(&self.ir.types))
                    && !declared.requirements.contains_key(name)
                {
                    self.lacks(at.key("name"), &node.id, "requirement", name);
                }
            }
        }
    }

    fn timer(&mut self, at: At<'_>, event: &Event) {
        self.optional_expr(at.key("expr"), &event.expr, Place::Slot);
        match (event.kind, &event.expr, event.duration_ms) {
            (EventKind::Every, None, Some(1..)) | (EventKind::At, Some(_), None) | (EventKind::When, Some(_), _) => {}
            (EventKind::Every, ..) => self.malformed(at, "an `every` event has a `duration_ms` above 0, and no `expr`"),
            (EventKind::At, ..) => self.malformed(at, "an `at` event has an `expr`, and no `duration_ms`"),
            _ => self.malformed(at, "a `when` event has an `expr`"),
        }
    }

    pub(super) fn invariants(&mut self, at: At<'_>, invariants: &Map<Invariant>) {
        self.each(at, invariants, |this, at, _, invariant| {
            this.expr(at.key("condition"), &invariant.condition, Place::Slot);
            this.location(at, &invariant.location);
        });
    }

    fn declared_event(&mut self, at: At<'_>, entity: Entity<'i>, name: &str) {
        let (_, types, type_id) = entity.type_in(&self.ir.types);
        // A type that does not exist is reported where it is named.
        if type_id.is_none_or(|id| types.get(id).is_some_and(|declared| !declared.events.contains_key(name))) {
            self.lacks(at, entity.id(), "event", name);
        }
    }

    fn interface_member(&mut self, at: At<'_>, entity: Entity<'i>, interface_name: &str, member: Member<'_>) {
        let Some(interface) = entity.interfaces().get(interface_name) else {
            return self.lacks(at.key("interface"), entity.id(), "interface", interface_name);
        };
        let (field, what, name, members) = match member {
            Member::Operation(name) => ("operation", "operation", name, &interface.operations),
            Member::Notification(name) => ("name", "notification", name, &interface.notifications),
        };
        let declared = interface.type_id.as_ref().and_then(|id| self.ir.types.interface.get(id));
        let is_declared = declared.is_some_and(|declared| match member {
            Member::Operation(_) => declared.operations.contains_key(name),
            Member::Notification(_) => declared.notifications.contains_key(name),
        });
        if !is_declared && !members.contains_key(name) {
            self.lacks(at.key(field), entity.id(), what, &format!("{interface_name}.{name}"));
        }
    }

    fn activities(&mut self, at: At<'_>, activities: &[Activity], place: Place) {
        self.list(at, activities, |this, at, activity| match activity {
            Activity::Set(assignments) => this.list(at.key("set"), assignments, |this, at, assignment| {
                this.reference(at.key("to"), &assignment.to, place, Use::Write);
                this.optional_expr(at.key("key"), &assignment.key, place);
                this.expr(at.key("value"), &assignment.value, place);
            }),
            Activity::Emit(emit) => this.emit(at.key("emit"), emit, place),
            Activity::CallOperation(call) => this.call_operation(at.key("call_operation"), call, place),
            Activity::SetState(_) => {}
            Activity::Delegate(call) => this.exprs(at.key("delegate").key("inputs"), &call.inputs, place),
            Activity::Inline(call) => {
                this.workflow_name(at.key("inline").key("workflow"), &call.workflow);
                this.exprs(at.key("inline").key("inputs"), &call.inputs, place);
            }
        });
    }

    fn emit(&mut self, at: At<'_>, emit: &Emit, place: Place) {
        self.list(at.key("to"), &emit.to, |this, at, id| {
            if let Some(receiver) = this.entity(at, id) {
                this.declared_event(at, receiver, &emit.event);
            }
        });
        self.references(at.key("to_open"), &emit.to_open, Use::Receiver);
        self.exprs(at.key("payload"), &emit.payload, place);
    }

    fn call_operation(&mut self, at: At<'_>, call: &OperationCall, place: Place) {
        if let Some(entity) = self.entity(at.key("entity"), &call.entity) {
            self.interface_member(at, entity, &call.interface, Member::Operation(&call.operation));
        }
        self.exprs(at.key("inputs"), &call.inputs, place);
    }

    pub(super) fn workflow_name(&mut self, at: At<'_>, name: &str) {
        if !self.ir.workflows.contains_key(name) {
            self.missing(at, "workflow", name);
        }
    }

    pub(super) fn workflow(&mut self, at: At<'_>, workflow: &'i Workflow) {
        self.definitions(at.key("inputs"), &workflow.inputs);
        self.optional_expr(at.key("precondition"), &workflow.precondition, Place::Workflow);
        self.each(at.key("steps"), &workflow.steps, |this, at, _, step| {
            this.list(at.key("tasks"), &step.tasks, |this, at, task| {
                this.entity(at.key("entity"), &task.entity);
                this.optional_expr(at.key("condition"), &task.condition, Place::Workflow);
                this.activities(at.key("activities"), &task.activities, Place::Workflow);
            });
            for (field, names) in [("on_success", &step.on_success), ("on_failure", &step.on_failure)] {
                this.list(at.key(field), names, |this, at, name| {
                    if !workflow.steps.contains_key(name) {
                        this.missing(at, "step", name);
                    }
                });
            }
        });
        self.implementation(at, workflow.implementation.as_deref());
        self.outputs(at.key("outputs"), &workflow.outputs);
    }
}

#[derive(Clone, Copy)]
enum Member<'n> {
    Operation(&'n str),
    Notification(&'n str),
}
