//! What each activity does.

use crate::fault::FaultKind;
use scarpia_ir::{Activity, Definition, Emit, Expr, Map, OperationCall, build};

use super::flights::{Answered, Invocation};
use super::task::Frame;
use super::write::Write;
use super::{Fault, Machine, Stop, Task, View};
use crate::datum::{Datum, Fields};
use crate::graph::{EntityId, Signal, output_definition};
use crate::trace::What;

/// What follows from the result of a call.
pub(super) struct Called {
    pub record: What,
    /// The outputs that go to attributes.
    pub writes: Vec<Write>,
    pub failed: bool,
}

impl Machine {
    /// Carries out an activity, and moves the run on. One that makes a call is carried out again with the result.
    pub(super) fn perform(&mut self, task: &mut Task, activity: &Activity) -> Result<(), Stop> {
        let graph = self.graph.clone();
        let owner = graph.handlers[task.handler].owner;
        let actor = match task.frames.last() {
            Some(Frame::Workflow(workflow)) => workflow.entity(&graph, owner).unwrap_or(owner),
            _ => owner,
        };
        let entity = graph.entities[actor].id.clone();
        let mut view = self.view_of(task);
        let mut writes = Vec::new();
        let mut failed = false;
        let mut inner = None;
        match activity {
            Activity::Set(assignments) => {
                for assignment in assignments {
                    let datum = view.evaluate(&assignment.value)?;
                    let key = assignment.key.as_ref().map(|key| view.evaluate(key)).transpose()?;
                    let cells = view.cells(&assignment.to)?.into_iter();
                    writes.extend(cells.map(|cell| Write {
                        cell,
                        path: assignment.path.clone(),
                        key: key.clone(),
                        datum: datum.clone(),
                    }));
                }
            }
            Activity::Emit(emit) => {
                for (receiver, payload) in self.messages(&mut view, emit)? {
                    self.spent.bytes += payload.0.values().filter_map(Datum::size).sum::<usize>();
                    self.raise(receiver, &Signal::Named(emit.event.clone()), &payload, task.cause);
                }
                self.flush(Some(task));
            }
            Activity::CallOperation(_) | Activity::Delegate(_) if let Some(answered) = &task.answered => {
                let called = self.outcome(&mut view, answered)?;
                self.record(task.cause, || called.record);
                writes = called.writes;
                failed = called.failed;
            }
            Activity::CallOperation(call) if self.passes_over(task, &call.entity) => {}
            Activity::CallOperation(call) => return Err(Stop::Calls(Box::new(self.invoke(&mut view, call)?))),
            Activity::SetState(state) => {
                for reference in graph.handlers[task.handler].states_of(&entity) {
                    let cells = view.cells(reference)?.into_iter();
                    writes.extend(cells.map(|cell| Write {
                        cell,
                        path: Vec::new(),
                        key: None,
                        datum: Datum::plain(state.clone()),
                    }));
                }
                self.record(task.cause, || What::SetState { entity, state: state.clone() });
            }
            Activity::Delegate(call) => {
                // No record and no value depends on these inputs, so their reads need no turns.
                view.turns = None;
                let inputs = view.fields(call.inputs.iter())?;
                let call = build!(OperationCall { entity, operation: call.workflow.clone() });
                return Err(Stop::Calls(Box::new(Invocation { from: owner, call, is_delegated: true, inputs })));
            }
            Activity::Inline(call) => {
                inner = self.begin_workflow(&mut view, call, task.frames.len())?;
                self.record(task.cause, || What::Inline { entity, workflow: call.workflow.clone() });
            }
            _ => {
                return Err(
                    Fault::new(FaultKind::InvalidIr, "this version of Scarpia does not know the activity").into()
                );
            }
        }
        task.answered = None;
        task.pass_activity();
        task.frames.extend(inner);
        task.writes.extend(writes);
        if failed {
            self.fail(task);
        }
        Ok(())
    }

    /// Each receiver, with the payload as its type defines it.
    fn messages(&self, view: &mut View, emit: &Emit) -> Result<Vec<(EntityId, Fields)>, Stop> {
        let given = view.fields(emit.payload.iter())?;
        let mut receivers: Vec<EntityId> = emit.to.iter().filter_map(|id| self.graph.lookup(id, view.from)).collect();
        for reference in &emit.to_open {
            receivers.extend(view.entities(reference)?);
        }
        let mut seen = rustc_hash::FxHashSet::default();
        receivers.retain(|it| seen.insert(*it) && (!self.is_absent(*it) || self.awaits_creation(*it)));
        let message = |receiver: EntityId| {
            let entity = &self.graph.entities[receiver];
            let declared = entity.declared().and_then(|it| it.events.get(&emit.event));
            let payload = declared.map_or(Ok(given.clone()), |event| self.complete(receiver, &event.payload, &given));
            let place = format!("in the payload of `{}` to {}", emit.event, entity.id);
            Ok((receiver, payload.map_err(|fault| fault.within(place))?))
        };
        receivers.into_iter().map(message).collect()
    }

    /// The fields with their defaults, if they fit their definitions. An unset field fits, as in every expression.
    pub(crate) fn complete(
        &self,
        entity: EntityId,
        definitions: &Map<Definition>,
        given: &Fields,
    ) -> Result<Fields, Fault> {
        let mut fields = given.clone();
        for (name, definition) in definitions.iter() {
            let default = || definition.default.clone().map(Datum::plain);
            let Some(field) = given.0.get(name).filter(|it| !it.value.is_null()).cloned().or_else(default) else {
                continue;
            };
            let owner = &self.graph.entities[entity];
            let value = self.view(entity).fit(owner.types(), &definition.schema(), &field.value);
            let value = value.map_err(|fault| fault.within(format_args!("`{name}`")))?;
            fields.0.insert(
                name.clone(),
                Datum::new(value, field.secret || owner.revision.secrets().is_secret(definition)),
            );
        }
        Ok(fields)
    }

    /// Evaluates the inputs of a call.
    pub(super) fn invoke(&self, view: &mut View, call: &OperationCall) -> Result<Invocation, Stop> {
        let graph = &*self.graph;
        let callee = graph.lookup(&call.entity, view.from).unwrap_or(view.from);
        let secrets = [&graph.revision, &graph.entities[callee].revision].map(|revision| revision.secrets());
        let operation = graph.operation(view.from, call);
        let mut inputs = view.fields(call.inputs.iter())?;
        for (input, slot) in operation.iter().flat_map(|operation| operation.inputs.iter()) {
            let own = || slot.expr.clone().or_else(|| slot.value.clone().map(Expr::Literal));
            let datum = match inputs.0.get(input) {
                Some(given) => given.clone(),
                None if let Some(expr) = own() => view.evaluate(&expr)?,
                None => continue,
            };
            inputs.0.insert(input.clone(), datum.hidden_if(secrets.iter().any(|it| it.is_sensitive(slot))));
        }
        let mut call = call.clone();
        call.inputs = Map::new();
        Ok(Invocation { from: view.from, call, is_delegated: false, inputs })
    }

    /// Works out where the outputs of a call go.
    pub(super) fn outcome(&self, view: &mut View, answered: &Answered) -> Result<Called, Stop> {
        let graph = &*self.graph;
        let Answered { invocation, reply } = answered;
        let call = &invocation.call;
        let name = invocation.name();
        let failed = reply.failed;
        if invocation.is_delegated {
            let record = What::Delegate { entity: call.entity.clone(), workflow: name };
            return Ok(Called { record, writes: Vec::new(), failed });
        }
        let callee = graph.lookup(&call.entity, view.from);
        let operation = graph.operation(view.from, call);
        let inputs = invocation.inputs.clone();
        let mut outputs = Fields::default();
        let mut writes = Vec::new();
        for (output, given) in reply.outputs.0.iter() {
            let mut datum = given.clone();
            if let Some((callee, mapping)) = callee.zip(operation.and_then(|operation| operation.outputs.get(output))) {
                let fitted = self.view(callee).fit(
                    graph.entities[callee].types(),
                    &output_definition(mapping).schema(),
                    &given.value,
                );
                datum.value = fitted.map_err(|fault| fault.within(format_args!("in output `{output}` of `{name}`")))?;
                for cell in mapping.to.as_ref().map(|to| view.cells(to)).transpose()?.unwrap_or_default() {
                    datum = datum.hidden_if(graph.cells[cell].secret);
                    writes.push(Write { cell, path: mapping.path.clone(), key: None, datum: datum.clone() });
                }
            }
            outputs.0.insert(output.clone(), datum);
        }
        Ok(Called {
            record: What::Call { entity: call.entity.clone(), operation: name, inputs, outputs, failed },
            writes,
            failed,
        })
    }
}
