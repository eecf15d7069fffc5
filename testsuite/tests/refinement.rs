//! Random chains of derived types and refinements give what a plain, slow model does.
//!
//! The model lists every statement that holds for a member: first those of its final type and that type's ancestors,
//! then those made on the way. A fixed value wins, and else the last default; every validation holds; and the last
//! implementation runs.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use scarpia_compiler::{Code, Compilation, Location, Options, compile};
use serde_json::{Value, json};

/// How many types each chain has.
const LEVELS: usize = 4;
/// Validations rule out numbers below this. Defaults and fixed values are above it.
const PROBES: i64 = 12;

/// What one definition says of one value, and of the operation that takes it.
#[derive(Clone, Copy, Default)]
struct Statement {
    default: Option<i64>,
    fixed: Option<i64>,
    ruled_out: Option<i64>,
    script: Option<i64>,
}

impl Statement {
    fn definition(self) -> Value {
        let mut definition = json!({ "description": "A number." });
        if let Some(default) = self.default {
            definition["default"] = default.into();
        }
        if let Some(fixed) = self.fixed {
            definition["value"] = fixed.into();
        }
        if let Some(number) = self.ruled_out {
            definition["validation"] = json!({ "$not": [{ "$equal": ["$value", number] }] });
        }
        definition
    }

    fn operations(self) -> Value {
        let mut operation = json!({ "inputs": { "n": self.definition() } });
        if let Some(script) = self.script {
            operation["implementation"] = format!("run{script}").into();
        }
        json!({ "run": operation })
    }
}

/// One value of one member, as the model sees it.
#[derive(Default)]
struct Member {
    /// By the level of the type that makes them.
    of_types: Vec<Statement>,
    on_the_way: Vec<Statement>,
    /// A value is fixed once at most, so that the lines never conflict.
    may_fix: bool,
}

impl Member {
    fn new(rng: &mut Rng) -> Self {
        let mut member = Self { may_fix: rng.bool(), ..Self::default() };
        member.of_types.push(Statement { default: Some(100), ..Statement::default() });
        for _ in 1..LEVELS {
            let is_fixed = member.of_types.iter().any(|earlier| earlier.fixed.is_some());
            let statement = member.invent(rng, is_fixed);
            member.of_types.push(statement);
        }
        member
    }

    fn invent(&mut self, rng: &mut Rng, is_fixed: bool) -> Statement {
        let mut statement = Statement { ruled_out: rng.bool().then(|| rng.i64(0..PROBES)), ..Statement::default() };
        if self.may_fix && rng.usize(..6) == 0 {
            self.may_fix = false;
            statement.fixed = Some(rng.i64(100..10_000));
        } else if !is_fixed && rng.usize(..3) == 0 {
            statement.default = Some(rng.i64(100..10_000));
        }
        statement
    }

    /// A statement by a definition whose type is at that level.
    fn refine(&mut self, rng: &mut Rng, level: usize) -> Statement {
        let is_fixed = self.statements(level).any(|earlier| earlier.fixed.is_some());
        let statement = self.invent(rng, is_fixed);
        self.on_the_way.push(statement);
        statement
    }

    fn statements(&self, level: usize) -> impl Iterator<Item = &Statement> {
        self.of_types[..=level].iter().chain(&self.on_the_way)
    }
}

/// What the model expects of one value.
struct Expected {
    value: i64,
    is_fixed: bool,
    ruled_out: BTreeSet<i64>,
    script: Option<i64>,
}

fn expect<'s>(statements: impl Iterator<Item = &'s Statement>) -> Expected {
    let all: Vec<&Statement> = statements.collect();
    let fixed = all.iter().find_map(|statement| statement.fixed);
    Expected {
        value: fixed.or(all.iter().rev().find_map(|statement| statement.default)).unwrap(),
        is_fixed: fixed.is_some(),
        ruled_out: all.iter().filter_map(|statement| statement.ruled_out).collect(),
        script: all.iter().rev().find_map(|statement| statement.script),
    }
}

/// A chain of types, of which `body` gives what each says.
fn chain(name: &str, mut body: impl FnMut(usize) -> Value) -> Value {
    let mut types = json!({});
    for level in 0..LEVELS {
        let mut own = body(level);
        if level > 0 {
            own["derived_from"] = format!("{name}{}", level - 1).into();
        }
        types[format!("{name}{level}")] = own;
    }
    types
}

fn definition_at(member: &Member, level: usize) -> Value {
    let mut definition = member.of_types[level].definition();
    if level == 0 {
        definition["type"] = "integer".into();
    }
    definition
}

fn narrow(rng: &mut Rng, level: &mut usize) -> usize {
    *level = (*level + rng.usize(..2)).min(LEVELS - 1);
    *level
}

fn with_script(rng: &mut Rng, statement: &mut Statement) -> Statement {
    statement.script = rng.bool().then(|| rng.i64(..).abs());
    *statement
}

/// The types of one seed, and what the last node type must give.
struct World {
    types: Value,
    relationship: String,
    /// The capability's property, the relationship's, the node's operation's input, and the relationship's.
    expected: [Expected; 4],
}

fn invent_world(rng: &mut Rng) -> World {
    let mut plug = Member::new(rng);
    let mut wire = Member::new(rng);
    let mut care = Member::new(rng);
    // This one has three lines: its interface types, the relationship types, and the requirement's definitions.
    let mut signal = Member::new(rng);
    signal.may_fix = false;
    signal.of_types.iter_mut().for_each(|statement| statement.fixed = None);

    let with_property = |member: &Member, level| json!({ "properties": { "n": definition_at(member, level) } });
    let with_input = |member: &Member, level| json!({ "operations": { "run": { "inputs": { "n": definition_at(member, level) } } } });
    let mut interface_types = chain("Care", |level| with_input(&care, level));
    let signal_types = chain("Signal", |level| with_input(&signal, level));
    interface_types.as_object_mut().unwrap().extend(signal_types.as_object().unwrap().clone());
    let capability_types = chain("Plug", |level| with_property(&plug, level));

    let mut level = 0;
    let mut signal_of_wire: Vec<(usize, Statement)> = Vec::new();
    let relationship_types = chain("Wire", |wire_level| {
        let mut statement = signal.invent(rng, false);
        signal_of_wire.push((narrow(rng, &mut level), with_script(rng, &mut statement)));
        let mut own = with_property(&wire, wire_level);
        own["interfaces"] =
            json!({ "signal": { "type": format!("Signal{level}"), "operations": statement.operations() } });
        own
    });

    let (mut plug_level, mut wire_level, mut care_level, mut signal_level) = (0, 0, 0, 0);
    let mut node_types = chain("Box", |_| {
        let mut capability = json!({ "type": format!("Plug{}", narrow(rng, &mut plug_level)) });
        if rng.bool() {
            capability["properties"] = json!({ "n": plug.refine(rng, plug_level).definition() });
        }
        let mut interface = json!({ "type": format!("Care{}", narrow(rng, &mut care_level)) });
        if rng.bool() {
            care.refine(rng, care_level);
            interface["operations"] = with_script(rng, care.on_the_way.last_mut().unwrap()).operations();
        }
        let mut relationship = json!({ "type": format!("Wire{}", narrow(rng, &mut wire_level)) });
        if rng.bool() {
            relationship["properties"] = json!({ "n": wire.refine(rng, wire_level).definition() });
        }
        if rng.bool() {
            signal_level = signal_level.max(signal_of_wire[wire_level].0);
            narrow(rng, &mut signal_level);
            signal.refine(rng, signal_level);
            let operations = with_script(rng, signal.on_the_way.last_mut().unwrap()).operations();
            relationship["interfaces"] =
                json!({ "signal": { "type": format!("Signal{signal_level}"), "operations": operations } });
        }
        json!({
            "capabilities": { "plug": capability },
            "interfaces": { "care": interface },
            "requirements": [{ "power": { "capability": "Plug0", "relationship": relationship } }],
        })
    });
    node_types["Wall"] = json!({ "capabilities": { "plug": "Plug0" } });

    // The assignment may narrow the relationship once more.
    narrow(rng, &mut wire_level);
    signal_level = signal_level.max(signal_of_wire[wire_level].0);
    let of_wires = signal_of_wire[..=wire_level].iter().map(|(_, statement)| statement);
    let of_signal = signal.of_types[..=signal_level].iter().chain(of_wires).chain(&signal.on_the_way);
    World {
        types: json!({
            "capability_types": capability_types,
            "interface_types": interface_types,
            "relationship_types": relationship_types,
            "node_types": node_types,
        }),
        relationship: format!("Wire{wire_level}"),
        expected: [
            expect(plug.statements(plug_level)),
            expect(wire.statements(wire_level)),
            expect(care.statements(care_level)),
            expect(of_signal),
        ],
    }
}

impl World {
    /// A node of the last type. `assigned` is the position of a value in `expected`, and the number to give it.
    fn node(&self, assigned: Option<(usize, i64)>) -> Value {
        let mut node = json!({ "type": format!("Box{}", LEVELS - 1) });
        let mut relationship = json!({ "type": self.relationship });
        let run = |number| json!({ "operations": { "run": { "inputs": { "n": number } } } });
        match assigned {
            Some((0, number)) => node["capabilities"] = json!({ "plug": { "properties": { "n": number } } }),
            Some((1, number)) => relationship["properties"] = json!({ "n": number }),
            Some((2, number)) => node["interfaces"] = json!({ "care": run(number) }),
            Some((_, number)) => relationship["interfaces"] = json!({ "signal": run(number) }),
            None => {}
        }
        node["requirements"] = json!([{ "power": { "node": "wall", "relationship": relationship } }]);
        node
    }

    /// The types are in an import, and each node is on a line of its own, from line 6 on.
    fn compile(&self, nodes: &[Value]) -> Compilation {
        let header = "tosca_definitions_version: tosca_2_0\n";
        let sections = self.types.as_object().unwrap().iter().map(|(name, types)| format!("{name}: {types}\n"));
        let types = format!("{header}{}", sections.collect::<String>());
        let mut main = format!("{header}imports: [types.yaml]\nservice_template:\n  node_templates:\n");
        main += "    wall: { type: Wall }\n";
        for (position, node) in nodes.iter().enumerate() {
            main += &format!("    box{position}: {node}\n");
        }
        let entry = Location::local("/main.yaml");
        let files = [(entry.clone(), main.into_bytes()), (Location::local("/types.yaml"), types.into_bytes())];
        let mut options = Options::default();
        options.strict = true;
        compile(&entry, &BTreeMap::from(files), &options)
    }
}

#[test]
fn values_and_implementations_are_those_of_the_model() {
    for seed in 0..300 {
        let world = invent_world(&mut Rng::with_seed(seed));
        let compiled = world.compile(&[world.node(None)]);
        let said: Vec<&String> = compiled.diagnostics.iter().map(|found| &found.message).collect();
        assert!(said.is_empty(), "seed {seed}: {said:?}\n{:#}", world.types);
        let mut json = Vec::new();
        compiled.ir.unwrap().write_json(&mut json).unwrap();
        let ir: Value = serde_json::from_slice(&json).unwrap();
        let (node, link) = (&ir["nodes"][1], &ir["relationships"][0]);
        let operations =
            [&node["interfaces"]["care"], &link["interfaces"]["signal"]].map(|it| &it["operations"]["run"]);
        let slots = [
            &node["capabilities"]["plug"]["properties"]["n"],
            &link["properties"]["n"],
            &operations[0]["inputs"]["n"],
            &operations[1]["inputs"]["n"],
        ];
        let values = slots.map(|slot| slot["value"].as_i64());
        assert_eq!(values, world.expected.each_ref().map(|it| Some(it.value)), "seed {seed}\n{:#}", world.types);
        for (operation, expected) in operations.into_iter().zip(&world.expected[2..]) {
            let script = operation["implementation"]["primary"]["file"].as_str().map(str::to_owned);
            assert_eq!(script, expected.script.map(|it| format!("run{it}")), "seed {seed}\n{:#}", world.types);
        }
    }
}

#[test]
fn an_assignment_is_refused_where_the_model_refuses_it() {
    for seed in 0..100 {
        let world = invent_world(&mut Rng::with_seed(seed));
        let probes: Vec<(usize, i64)> =
            (0..4).flat_map(|value| (0..PROBES).map(move |number| (value, number))).collect();
        let nodes: Vec<Value> = probes.iter().map(|probe| world.node(Some(*probe))).collect();
        let diagnostics = world.compile(&nodes).diagnostics;
        let found: BTreeMap<(usize, i64), Code> =
            diagnostics.iter().map(|found| (probes[found.span.start().0 - 6], found.code)).collect();
        let refusal = |&(value, number): &(usize, i64)| match &world.expected[value] {
            expected if expected.is_fixed => Some(((value, number), Code::FixedValue)),
            expected => expected.ruled_out.contains(&number).then_some(((value, number), Code::ValidationFailed)),
        };
        assert_eq!(found, probes.iter().filter_map(refusal).collect(), "seed {seed}\n{:#}", world.types);
    }
}
