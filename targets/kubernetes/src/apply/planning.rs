//! Has the planner compare a service with what was observed, after telling it what Kubernetes demands of any profile.

use std::collections::BTreeSet;

use scarpia_ir::{Ir, Mutability, Node, Replace, State, Text};
use scarpia_plan::{Op, Options, Plan};

use super::Settings;
use super::trial::Trial;
use crate::kinds::{CONFIG_MAP, SECRET};
use crate::observe::matching::Matches;
use crate::order::depths;
use crate::ownership::Marks;
use crate::problem::Error;
use crate::service::{Object, Service};

/// What `immutable: true` freezes in a ConfigMap or a Secret.
const FROZEN: [&str; 4] = ["binaryData", "data", "immutable", "stringData"];

/// Gives a slot a type of its own, in which these fields are immutable. The community's profile marks none.
fn restrict(ir: &mut Ir, object: &Object, node: &mut Node, field: &str, inside: &[&str]) {
    let Some(slot) = node.properties.get_mut(field) else { return };
    let id = Text::from(format!("{} of {}", slot.type_id, object.kind.key()));
    if !ir.types.data.contains_key(&id) {
        let Some(mut restricted) = ir.types.data.get(&slot.type_id).cloned() else { return };
        for (_, definition) in restricted.properties.iter_mut().filter(|(name, _)| inside.contains(&name.as_str())) {
            definition.mutability = Some(Mutability::Immutable);
        }
        ir.types.data.insert(id.clone(), restricted);
    }
    slot.type_id = id;
    // The fields that a node type refines take the place of the data type's.
    let definition = ir.types.node.get_mut(&node.type_id).and_then(|it| it.properties.get_mut(field));
    for (name, refined) in definition.into_iter().flat_map(|it| it.fields.iter_mut()) {
        if inside.contains(&name.as_str()) {
            refined.mutability = Some(Mutability::Immutable);
        }
    }
}

/// Gives a node types in which no field is immutable.
fn relax(ir: &mut Ir, object: &Object, node: &mut Node) {
    let Some(mut relaxed) = ir.types.node.get(&node.type_id).cloned() else { return };
    for (field, slot) in node.properties.iter_mut().filter(|(field, _)| object.fields.contains(field)) {
        slot.type_id = "any".into();
        slot.entry_schema = None;
        slot.mutability = Some(Mutability::Configurable);
        if let Some(definition) = relaxed.properties.get_mut(field) {
            definition.fields = Default::default();
        }
    }
    node.type_id = format!("{} in place", node.type_id).into();
    ir.types.node.insert(node.type_id.clone(), relaxed);
}

/// `spared` are the nodes whose changes the server takes in place.
fn prepare(service: &Service, matches: &Matches<'_>, spared: &BTreeSet<Text>) -> Ir {
    let mut ir = service.ir.clone();
    let mut nodes = std::mem::take(&mut ir.nodes);
    for node in &mut nodes {
        node.depends_on = service.after[&node.id].iter().cloned().collect();
        // The old side is this same document, and the matching has followed the move.
        node.moved_from = None;
        // The API stands in for a lifecycle. Handlers still need the operations that they name.
        if node.handlers.is_empty() {
            node.interfaces.iter_mut().for_each(|(_, interface)| interface.operations = Default::default());
        }
        let Some(object) = service.object(&node.id) else { continue };
        node.replace = Some(Replace::DeleteFirst);
        node.protect = object.is_protected;
        let can_freeze = object.kind.is(CONFIG_MAP) || object.kind.is(SECRET);
        let is_frozen = can_freeze && matches.found.get(&node.id).is_some_and(|it| it.live["immutable"] == true);
        for (field, slot) in node.properties.iter_mut() {
            slot.sensitive |= object.holds_secret_in(field) && (slot.value.is_some() || slot.expr.is_some());
            if object.kind.is_immutable(field) || (is_frozen && FROZEN.contains(&field.as_str())) {
                slot.mutability = Some(Mutability::Immutable);
            }
        }
        restrict(&mut ir, object, node, "metadata", &["name", "namespace"]);
        restrict(&mut ir, object, node, "spec", &object.kind.immutable_inside("spec"));
        if spared.contains(&node.id) {
            relax(&mut ir, object, node);
        }
    }
    let depths = depths(&service.after, |_| 1);
    nodes.sort_by_key(|node| depths[&node.id]);
    ir.nodes = nodes;
    ir
}

/// What is deployed: the same document, with what was observed.
fn deployed(new: &Ir, matches: &Matches<'_>, state: &State) -> Ir {
    let mut old = new.clone();
    old.state = Some(state.clone());
    for node in &mut old.nodes {
        let Some(found) = matches.found.get(&node.id) else { continue };
        let marks = Marks::of(found.live);
        let is_selected = node.directives.first().is_some_and(|it| *it == "select");
        node.protect |= marks.is_protected() || (!is_selected && found.place.kind.takes_claims_along(found.live));
        node.depends_on.extend(marks.after().into_iter().filter(|id| matches.left_over.contains_key(id)));
    }
    old
}

/// The ids and the templates of all nodes, those that the service no longer has among them.
fn names(old: &Ir) -> BTreeSet<Text> {
    let left_behind = old.state.iter().flatten().filter_map(|(_, entry)| entry.applied.as_ref()?.node.as_ref());
    old.nodes.iter().chain(left_behind).flat_map(|it| [it.id.clone(), it.template.clone()]).collect()
}

pub async fn plan(trial: &Trial<'_>, state: &State, settings: &Settings) -> Result<Plan, Error> {
    let Trial { service, matches, .. } = *trial;
    let compare = |old: &Ir, new: &Ir, unprotect: BTreeSet<Text>| {
        let new = Some(new).filter(|_| !settings.destroy);
        scarpia_plan::plan(Some(old), new, &Options { unprotect, ..Options::default() }).map_err(Error::Refused)
    };
    let new = prepare(service, matches, &BTreeSet::new());
    let old = deployed(&new, matches, state);
    let names = names(&old);
    let unprotect: BTreeSet<Text> = settings.unprotect.iter().map(|name| name.as_str().into()).collect();
    if let Some(name) = unprotect.difference(&names).next() {
        return Err(Error::CannotRun(format!("--unprotect: there is no node or template `{name}`")));
    }

    // Protection counts only once it is known which replacements are needed.
    let mut plan = compare(&old, &new, names)?;
    if plan.steps.iter().any(|step| step.op.deletes() || step.op == Op::Replace) {
        let new = prepare(service, matches, &trial.spared(&plan).await?);
        plan = compare(&deployed(&new, matches, state), &new, unprotect)?;
    }
    // The planner is shown none of a Secret's data, so it cannot know that the data was compared.
    for step in plan.steps.iter_mut().filter(|step| service.object(&step.entity).is_some_and(|it| it.kind.is(SECRET))) {
        let subject = step.reason.as_ref().and_then(|reason| reason.strip_suffix("has yet to be applied"));
        if let Some(reason) = subject.map(|subject| format!("{subject}differs from the cluster")) {
            step.reason = Some(reason.into());
        }
    }
    Ok(plan)
}
