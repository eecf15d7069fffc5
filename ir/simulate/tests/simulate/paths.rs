//! The planner and the engine agree on what an update changes, wherever the path of a reference leads.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::sync::Arc;

use scarpia_ir::{Expr, Ir, Ref, Step, Text, Value, build};
use scarpia_plan::{Kind, Plan};
use scarpia_simulate::Mode;

use crate::support::{Dice, File, compile, compile_with, for_seeded_cases, simulate};

const NODES: usize = 6;
const INPUTS: usize = 3;
/// The properties of each node that get a random path.
const READERS: [&str; 3] = ["a", "b", "c"];

const TYPES: &str = "
capability_types:
  Port:
    properties:
      tag: { type: string, mutability: mutable }
relationship_types:
  Uses:
    properties:
      tag: { type: string, mutability: mutable }
node_types:
  Box:
    properties:
      tag: { type: string, mutability: mutable }
      a: { type: string, mutability: mutable, default: none }
      b: { type: string, mutability: mutable, default: none }
      c: { type: string, mutability: mutable, default: none }
    attributes:
      up: { type: boolean, default: true }
    capabilities: { port: Port }
    requirements:
    - next: { capability: Port, node: Box, relationship: Uses, count_range: [ 0, 2 ] }
    - host: { capability: Port, node: Box, relationship: Uses, count_range: [ 0, 1 ] }
  Site:
    derived_from: Box
    properties:
      zone: { type: string, mutability: mutable }
";

/// A value that is different in each place, and follows one of the inputs.
fn tag(dice: &mut Dice, place: &str) -> String {
    format!("'$(inputs.i{} + \"-{place}\")'", dice.below(INPUTS))
}

/// A service in which each node links to earlier ones. The input `pick` moves some of the relationships.
fn template(dice: &mut Dice) -> String {
    let mut text = format!("{TYPES}service_template:\n  inputs:\n    pick: {{ type: integer, default: 0 }}\n");
    for input in 0..INPUTS {
        writeln!(text, "    i{input}: {{ type: string, default: old }}").unwrap();
    }
    text += "  node_templates:\n    pool:\n      type: Box\n      count: 2\n";
    text += "      properties: { tag: { $concat: [ pool, { $node_index: [] } ] } }\n";
    text += "      capabilities: { port: { properties: { tag: pool } } }\n";
    for node in 0..NODES {
        let own = tag(dice, &format!("n{node}"));
        let zone = tag(dice, &format!("zone{node}"));
        let port = tag(dice, &format!("port{node}"));
        writeln!(text, "    n{node}:").unwrap();
        match dice.below(3) {
            0 => writeln!(text, "      type: Site\n      properties: {{ tag: {own}, zone: {zone} }}").unwrap(),
            _ => writeln!(text, "      type: Box\n      properties: {{ tag: {own} }}").unwrap(),
        }
        writeln!(text, "      capabilities: {{ port: {{ properties: {{ tag: {port} }} }} }}").unwrap();
        if node == 0 {
            continue;
        }
        text += "      requirements:\n";
        let near = node - 1 - dice.below(node.min(2));
        let mut links = vec![("host", format!("n{}", dice.below(node))), ("next", format!("n{near}"))];
        match dice.below(3) {
            0 => links.push(("next", "[ pool, $(inputs.pick) ]".to_owned())),
            1 if near > 0 => links.push(("next", format!("n{}", dice.below(near)))),
            _ => {}
        }
        for (at, (requirement, target)) in links.iter().enumerate() {
            // A filter over an attribute leaves the requirement open.
            let is_open = target.starts_with('n') && (at == 1 && node % 2 == 1 || dice.below(2) == 0);
            let filter = if is_open { ", node_filter: $(target.up)" } else { "" };
            let value = match dice.below(3) {
                0 if is_open => "$(target.tag)".to_owned(),
                _ => tag(dice, &format!("link{node}.{at}")),
            };
            let relationship = format!("{{ type: Uses, properties: {{ tag: {value} }} }}");
            writeln!(text, "      - {requirement}: {{ node: {target}, relationship: {relationship}{filter} }}")
                .unwrap();
        }
    }
    text
}

/// What a path has reached so far.
#[derive(Clone, Copy, PartialEq)]
enum At {
    Link,
    Node,
    Capability,
}

/// A path from an open requirement. The last of the readers may read the first of another node.
fn path(dice: &mut Dice, requirement: &Text, reader: &str) -> Ref {
    let mut via = Vec::new();
    let mut at = At::Link;
    let mut property = "tag";
    for _ in 0..dice.below(7) {
        let (step, next) = match (at, dice.below(6)) {
            (At::Link, 0) => (Step::Source, At::Node),
            (At::Link, 1 | 2) => (Step::TargetCapability, At::Capability),
            (At::Link, _) => (Step::Target, At::Node),
            (At::Node, 0) => (Step::Capability("port".into()), At::Capability),
            (At::Node, 1) => (Step::Outgoing("host".into()), At::Link),
            (At::Node, _) => (Step::Outgoing("next".into()), At::Link),
            (At::Capability, _) => (Step::Incoming, At::Link),
        };
        via.push(step);
        at = next;
        if at == At::Link && dice.below(3) > 0 {
            via.push(Step::Index(dice.below(3) as u64 / 2));
        }
    }
    match (at, dice.below(3)) {
        (At::Node, 0) => {
            via.push(Step::Host);
            property = "zone";
        }
        (At::Node, 1) if reader == "c" => property = "a",
        _ => {}
    }
    build!(Ref { requirement: Some(requirement.clone()), via, property: Some(property.into()) })
}

/// The paths are set in the IR, since no one dialect can write every sequence of steps.
fn revision(template: &str, inputs: &str, paths: &BTreeMap<(Text, &str), Ref>) -> Ir {
    let loaded = compile_with(template, inputs);
    let mut ir = loaded.ir.unwrap_or_else(|| panic!("{template}\n{:#?}", loaded.diagnostics));
    for relationship in &mut ir.relationships {
        relationship.hosting = relationship.requirement == "host";
    }
    for open in &mut ir.open_requirements {
        open.hosting = open.requirement == "host";
    }
    for ((id, reader), path) in paths {
        let node = ir.nodes.iter_mut().find(|node| node.id == *id).unwrap();
        let slot = node.properties.get_mut(reader).unwrap();
        slot.type_id = "any".into();
        slot.value = None;
        slot.expr = Some(Expr::Ref(Arc::new(path.clone())));
    }
    ir
}

/// The state that the engine reaches. It is not verified, since the paths are not the compiler's.
fn snapshot_after(files: &[(&str, File)], scenario: &str) -> Ir {
    let outcome = simulate(files, scenario, Mode::Plain);
    outcome.snapshot.unwrap_or_else(|| panic!("{:#?}", outcome.diagnostics))
}

/// By node and property.
fn values(snapshot: &Ir) -> BTreeMap<(Text, Text), Value> {
    let mut values = BTreeMap::new();
    for node in &snapshot.nodes {
        let state = snapshot.state.as_ref().and_then(|state| state.get(&node.id));
        for (name, slot) in node.properties.iter() {
            let value = state.and_then(|state| state.properties.get(name)).or(slot.value.as_ref());
            values.insert((node.id.clone(), name.clone()), value.cloned().unwrap_or_default());
        }
    }
    values
}

/// The properties that a plan changes. It checks that each gets the value that the engine gave it.
fn planned(plan: &Plan, after: &BTreeMap<(Text, Text), Value>) -> BTreeSet<(Text, Text)> {
    let mut changed = BTreeSet::new();
    for step in plan.steps.iter().filter(|step| step.kind == Kind::Node) {
        for change in &step.changes {
            let Some(path) = change.path.strip_prefix("properties.") else { continue };
            let mut keys = path.split('[');
            let property = (step.entity.clone(), Text::from(keys.next().unwrap()));
            let mut value = &after[&property];
            for index in keys.map(|key| key.trim_end_matches(']').parse::<usize>().unwrap()) {
                value = value.as_list().unwrap().get(index).unwrap_or(&Value::Null);
            }
            assert_eq!(change.new.known().as_ref(), Some(value), "{} of {}", change.path, step.entity);
            changed.insert(property);
        }
    }
    changed
}

#[test]
fn the_planner_updates_the_values_that_the_engine_changes() {
    let exercised = RefCell::new(BTreeSet::new());
    for_seeded_cases(150, |mut dice| {
        let template = template(&mut dice);
        let inputs = *dice.pick(&["i0: new", "i1: new", "i2: new", "pick: 1"]);
        let plain = compile(&template);
        let mut paths = BTreeMap::new();
        for open in &plain.open_requirements {
            for reader in READERS {
                paths.entry((open.source.clone(), reader)).or_insert_with(|| path(&mut dice, &open.id, reader));
            }
        }
        let old = revision(&template, "", &paths);
        let new = revision(&template, inputs, &paths);
        let files = [("old", File::Compiled(&old)), ("new", File::Compiled(&new))];
        let snapshot = snapshot_after(&files, "template: old");
        let before = values(&snapshot);
        let after = values(&snapshot_after(&files, "template: old\nsteps: [ update: { template: new } ]"));

        let changed: BTreeSet<_> = after.keys().filter(|key| before[*key] != after[*key]).cloned().collect();
        let plan = scarpia_plan::plan(Some(&snapshot), Some(&new), &Default::default()).unwrap();
        assert_eq!(planned(&plan, &after), changed, "{inputs}\n{template}\n{paths:?}");

        for ((node, reader), path) in &paths {
            let property = (node.clone(), Text::from(*reader));
            if changed.contains(&property) {
                exercised.borrow_mut().extend(features(path, &after[&property]));
            }
        }
    });
    let all = ["capability", "chain", "host", "incoming", "index", "list", "open", "outgoing", "source", "target"];
    assert_eq!(Vec::from_iter(exercised.into_inner()), all, "each kind of path has led to a change");
}

fn features(path: &Ref, value: &Value) -> Vec<&'static str> {
    let name = |step: &Step| match step {
        Step::Source => "source",
        Step::Target => "target",
        Step::Host => "host",
        Step::Outgoing(_) => "outgoing",
        Step::Incoming => "incoming",
        Step::Index(_) => "index",
        _ => "capability",
    };
    let mut features: Vec<_> = path.via.iter().map(name).collect();
    features.extend(path.via.is_empty().then_some("open"));
    features.extend(value.as_list().map(|_| "list"));
    features.extend((path.property.as_deref() == Some("a")).then_some("chain"));
    features
}
