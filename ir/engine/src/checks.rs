//! Takes the parts of a request, and gives them as a machine takes them, or says why they are refused.
//!
//! Invariant: nothing here changes a machine, and no message quotes a value.

use scarpia_ir::internal::{Constants, is_state};
use scarpia_ir::{Definition, Ir, Map, Text, Value};

use crate::datum::{Datum, Fields, MAX_VALUE_DEPTH, MAX_VALUE_SIZE};
use crate::fault::Fault;
use crate::graph::{CellKey, CellKind, EntityId, Revision};
use crate::machine::{CallId, LAST_MS, Machine, Reply, fit};
use crate::protocol::{Error, ErrorCode};

fn unknown(message: String) -> Error {
    Error::new(ErrorCode::UnknownName, message)
}

pub(crate) fn invalid(fault: Fault) -> Error {
    Error::new(ErrorCode::InvalidValue, fault.message)
}

pub(crate) fn document(ir: &Ir) -> Result<(), Error> {
    match ir.verify().first() {
        Some(finding) => Err(Error::new(ErrorCode::InvalidIr, format!("the IR does not verify: {finding}"))),
        None => Ok(()),
    }
}

/// `earliest` is the time that the engine has come to.
pub(crate) fn time(time_ms: i64, earliest: i64) -> Result<(), Error> {
    let message = if !(0..=LAST_MS).contains(&time_ms) {
        format!("the time {time_ms} is outside the years 1970 to 9999")
    } else if time_ms < earliest {
        format!("the time {time_ms} is before the engine's, {earliest}")
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorCode::InvalidTime, message))
}

fn within_limits(place: &str, value: &Value) -> Result<(), Error> {
    if Datum::plain(value.clone()).size().is_some() {
        return Ok(());
    }
    let message = format!("{place} has more than {} MiB, or more than {MAX_VALUE_DEPTH} levels", MAX_VALUE_SIZE >> 20);
    Err(Error::new(ErrorCode::InvalidValue, message))
}

/// What a set of named values has to fit.
struct Form<'f> {
    revision: &'f Revision,
    /// With none, any field is right.
    definitions: Option<&'f Map<Definition>>,
    /// What one field is called, and what has them.
    kind: &'f str,
    holder: &'f str,
}

impl Form<'_> {
    fn fields(&self, given: &Map<Value>) -> Result<Fields, Error> {
        given.iter().map(|(name, value)| Ok((name.clone(), self.field(name, value)?))).collect()
    }

    fn field(&self, name: &Text, value: &Value) -> Result<Datum, Error> {
        let Self { revision, kind, holder, .. } = self;
        let place = format!("{kind} `{name}` of {holder}");
        within_limits(&place, value)?;
        let Some(definitions) = self.definitions else { return Ok(Datum::plain(value.clone())) };
        let definition = definitions.get(name).ok_or_else(|| unknown(format!("{holder} has no {kind} `{name}`")))?;
        let value = fit(&revision.ir().types, &definition.schema(), value, &mut Constants(None));
        let value = value.map_err(|misfit| invalid(Fault::from(misfit).within(place)))?;
        Ok(Datum::new(value, revision.secrets().is_secret(definition)))
    }

    /// Fails if a required field has neither a value nor a default.
    fn require(&self, is_given: impl Fn(&Text) -> bool) -> Result<(), Error> {
        let mut definitions = self.definitions.into_iter().flat_map(Map::iter);
        let lacks = |(name, it): &(&Text, &Definition)| {
            it.required && it.default.is_none() && it.value.is_none() && !is_given(name)
        };
        match definitions.find(lacks) {
            Some((name, _)) => {
                Err(Error::new(ErrorCode::InvalidValue, format!("{} needs the {} `{name}`", self.holder, self.kind)))
            }
            None => Ok(()),
        }
    }

    fn complete_fields(&self, given: &Map<Value>) -> Result<Fields, Error> {
        let fields = self.fields(given)?;
        self.require(|name| given.get(name).is_some_and(|value| !value.is_null()))?;
        Ok(fields)
    }
}

/// The values of a revision's open inputs. `before` gives the value that one has had so far.
pub(crate) fn inputs(
    revision: &Revision,
    given: &Map<Value>,
    before: impl Fn(&Text) -> Option<Value>,
) -> Result<Map<Value>, Error> {
    let definitions = &revision.ir().inputs;
    let form = Form { revision, definitions: Some(definitions), kind: "input", holder: "the service" };
    let open = definitions.iter().filter(|(_, input)| input.value.is_none());
    let kept = open.filter_map(|(name, _)| Some((name.clone(), before(name)?)));
    let given = given.iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.clone(), value.clone()));
    let mut values: std::collections::BTreeMap<Text, Value> = kept.collect();
    values.extend(given);
    for (name, value) in &mut values {
        *value = form.field(name, value)?.value;
        if definitions[name].value.as_ref().is_some_and(|fixed| fixed != value) {
            let message = format!("input `{name}` got its value when the service was compiled");
            return Err(Error::new(ErrorCode::InvalidValue, message));
        }
    }
    form.require(|name| values.contains_key(name))?;
    Ok(values.into_iter().collect())
}

/// An event that its receivers can take.
pub(crate) struct Message {
    pub receivers: Vec<Text>,
    pub payload: Fields,
    pub definitions: Map<Definition>,
}

pub(crate) fn message(machine: &Machine, to: &Text, event: &Text, payload: &Map<Value>) -> Result<Message, Error> {
    let graph = &machine.graph;
    let instances = graph.revision.instances(None, to).iter().filter_map(|at| graph.revision.entity(*at)?.as_node());
    let named: Vec<EntityId> = match graph.current(to) {
        Some(entity) => vec![entity],
        None => instances.filter_map(|node| graph.current(&node.id)).collect(),
    };
    let receivers: Vec<EntityId> = named.iter().copied().filter(|entity| machine.can_receive(*entity)).collect();
    let Some(first) = receivers.first().map(|entity| &graph.entities[*entity]) else {
        let reason = if named.is_empty() { "is no entity or template" } else { "does not exist at present" };
        return Err(unknown(format!("`{to}` {reason}")));
    };
    let declared = first.events().into_iter().find(|(name, _)| name == event);
    let (_, definitions) = declared.ok_or_else(|| unknown(format!("`{to}` has no event `{event}`")))?;
    let holder = format!("event `{event}`");
    let form = Form { revision: &first.revision, definitions: definitions.as_ref(), kind: "field", holder: &holder };
    let payload = form.complete_fields(payload)?;
    let definitions = definitions.unwrap_or_default();
    // A validation may read its receiver.
    for receiver in &receivers {
        machine.complete(*receiver, &definitions, &payload).map_err(|fault| invalid(fault.within(&holder)))?;
    }
    let receivers = receivers.into_iter().map(|entity| graph.entities[entity].id.clone()).collect();
    Ok(Message { receivers, payload, definitions })
}

pub(crate) fn reply(machine: &Machine, id: CallId, outputs: &Map<Value>, failed: bool) -> Result<Reply, Error> {
    let Some(invocation) = machine.invocation(id) else {
        let is_answered = (1..=machine.call_count()).contains(&id);
        let message =
            if is_answered { format!("call {id} has its result already") } else { format!("there is no call {id}") };
        return Err(Error::new(ErrorCode::UnknownCall, message));
    };
    if outputs.is_empty() {
        return Ok(Reply { outputs: Fields::default(), failed });
    }
    if failed {
        return Err(Error::new(ErrorCode::InvalidValue, "an operation that fails gives no outputs"));
    }
    let graph = &machine.graph;
    let name = invocation.name();
    let callee = &graph.entities[graph.lookup(&invocation.call.entity, invocation.from).unwrap_or(invocation.from)];
    let declared = callee.operations().into_iter().find(|(known, _)| *known == name && !invocation.is_delegated);
    let definitions = declared.map(|(_, outputs)| outputs).unwrap_or_default();
    let holder = format!("`{name}`");
    let form = Form { revision: &callee.revision, definitions: Some(&definitions), kind: "output", holder: &holder };
    Ok(Reply { outputs: form.fields(outputs)?, failed })
}

pub(crate) fn workflow_inputs(machine: &Machine, name: &Text, inputs: &Map<Value>) -> Result<Fields, Error> {
    let revision = machine.revision();
    let workflow = revision.ir().workflows.get(name);
    let workflow = workflow.ok_or_else(|| unknown(format!("the service has no workflow `{name}`")))?;
    if workflow.steps.is_empty() && workflow.implementation.is_some() {
        let message = format!("workflow `{name}` has no steps: run its implementation yourself");
        return Err(Error::new(ErrorCode::Refused, message));
    }
    let holder = format!("workflow `{name}`");
    Form { revision, definitions: Some(&workflow.inputs), kind: "input", holder: &holder }.complete_fields(inputs)
}

/// The entity that a report is about.
pub(crate) fn observed_entity(machine: &Machine, id: &Text, is_missing: bool) -> Result<EntityId, Error> {
    let graph = &machine.graph;
    let entity = graph.current(id).filter(|entity| graph.entities[*entity].open().is_none());
    let entity = entity.filter(|entity| !machine.is_absent(*entity));
    let entity = entity.ok_or_else(|| unknown(format!("there is no node or fixed relationship `{id}` at present")))?;
    if is_missing && graph.comes_and_goes(entity) {
        return Err(Error::new(ErrorCode::Refused, format!("only its count decides whether `{id}` exists")));
    }
    Ok(entity)
}

/// The properties or the attributes of a report.
pub(crate) fn observed_values(
    machine: &Machine,
    entity: EntityId,
    member: CellKind,
    given: &Map<Value>,
) -> Result<Map<Value>, Error> {
    let id = &machine.graph.entities[entity].id;
    let kind = if member == CellKind::Property { "property" } else { "attribute" };
    let fitted = |(name, value): (&Text, &Value)| {
        let key = CellKey::own(member, name.clone());
        let cell = machine.graph.cell(entity, &key).ok_or_else(|| unknown(format!("`{id}` has no {kind} `{name}`")))?;
        let place = format!("{kind} `{name}` of `{id}`");
        within_limits(&place, value)?;
        let value = machine.fitted(cell, value).map_err(|misfit| invalid(misfit.into()))?;
        // A report may jump to any state. With a value that is none, the snapshot would not verify.
        if !value.is_null() && !is_state(machine.graph.entities[entity].transitions(&key), &value) {
            let message = format!("{place}: the value is not one of the states that `transitions` lists");
            return Err(Error::new(ErrorCode::InvalidValue, message));
        }
        Ok((name.clone(), value))
    };
    given.iter().map(fitted).collect()
}
