//! Targets are what a plain search would choose, with the indexes for node filters and with competing allocations.

use std::collections::BTreeMap;

use fastrand::Rng;
use scarpia_compiler::{Location, Options, compile};

const TYPES: &str = "\
tosca_definitions_version: tosca_2_0
capability_types: { Host: {} }
relationship_types: { RunsOn: {} }
node_types:
  Machine:
    properties: { size: { type: integer, required: false } }
    capabilities: { host: Host }
    requirements: [{ host: { capability: Host, relationship: RunsOn } }]
service_template:
  node_templates:
";

type Test = (&'static str, fn(&u8, &u8) -> bool);

const TESTS: [Test; 5] = [
    ("equal", u8::eq),
    ("greater_than", u8::gt),
    ("greater_or_equal", u8::ge),
    ("less_than", u8::lt),
    ("less_or_equal", u8::le),
];

/// A comparison of the target's size with a number, in either order, and the sizes that it holds for.
fn comparison(rng: &mut Rng) -> (String, impl Fn(u8) -> bool + use<>) {
    let ((name, holds), bound, reads_first) = (TESTS[rng.usize(..5)], rng.u8(..6), rng.bool());
    let read = "{ $get_property: [SELF, TARGET, size] }";
    let args = if reads_first { format!("{read}, {bound}") } else { format!("{bound}, {read}") };
    (
        format!("{{ ${name}: [{args}] }}"),
        move |size| if reads_first { holds(&size, &bound) } else { holds(&bound, &size) },
    )
}

#[test]
fn the_target_is_the_first_by_name_that_the_filter_holds_for() {
    for seed in 0..40 {
        let (mut rng, mut text) = (Rng::with_seed(seed), TYPES.to_owned());
        // Each machine is also a candidate for the others, but not for itself.
        let sizes: Vec<Option<u8>> = (0..60).map(|at| Some(rng.u8(..7)).filter(|size| *size < 6 && at < 9)).collect();
        let mut expected = BTreeMap::new();
        for (at, size) in sizes.iter().enumerate() {
            let parts: Vec<_> = (0..rng.usize(1..3)).map(|_| comparison(&mut rng)).collect();
            let filter = match &parts[..] {
                [(a, _), (b, _)] => format!("{{ $and: [{a}, {b}] }}"),
                _ => parts[0].0.clone(),
            };
            let properties = size.map_or(String::new(), |size| format!("properties: {{ size: {size} }}, "));
            let count = rng.usize(1..4);
            let requirements = format!("[{{ host: {{ count: {count}, node_filter: {filter} }} }}]");
            text += &format!("    m{at:02}: {{ type: Machine, {properties}requirements: {requirements} }}\n");
            let fits = |other: &usize| sizes[*other].is_some_and(|size| parts.iter().all(|part| part.1(size)));
            let targets = (0..sizes.len()).filter(|other| *other != at).filter(fits).take(count).enumerate();
            expected.extend(
                targets.map(|(index, other)| (format!("m{at:02}[0].host[{index}]"), format!("m{other:02}[0]"))),
            );
        }
        let entry = Location::local("/main.yaml");
        let files = BTreeMap::from([(entry.clone(), text.clone().into_bytes())]);
        let ir = compile(&entry, &files, &Options::default()).ir.unwrap();
        let chosen = ir.relationships.iter().map(|link| (link.id.to_string(), link.target.to_string()));
        assert_eq!(BTreeMap::from_iter(chosen), expected, "{text}");
    }
}

const FLEET: &str = "\
tosca_definitions_version: tosca_2_0
capability_types:
  Hold:
    properties: { mass: { type: integer, default: 0 }, bulk: { type: integer, default: 0 } }
relationship_types: { Loads: {} }
node_types:
  Ship:
    properties: { speed: { type: integer, default: 0 } }
    capabilities: { hold: Hold }
  Cargo:
    requirements: [{ hold: { capability: Hold, relationship: Loads } }]
service_template:
  node_templates:
";

/// Mass and bulk.
type Load = [u8; 2];

struct Ship {
    template: usize,
    index: usize,
    speed: u8,
    room: Load,
}

/// One relationship that an assignment asks for.
struct Wish {
    id: String,
    cargo: usize,
    assignment: usize,
    /// `None` if any ship will do.
    template: Option<usize>,
    min_speed: u8,
    load: Load,
    is_optional: bool,
    is_internal: bool,
}

/// A service, and a plain model of it. The wishes are in the order in which they choose.
struct Fleet {
    text: String,
    ships: Vec<Ship>,
    wishes: Vec<Wish>,
}

/// For each wish, the position of its ship.
type Berths = Vec<Option<usize>>;

impl Fleet {
    fn random(rng: &mut Rng) -> Self {
        let mut fleet = Self { text: FLEET.to_owned(), ships: Vec::new(), wishes: Vec::new() };
        let is_unit = rng.bool();
        let templates = rng.usize(2..4);
        for template in 0..templates {
            let count = rng.usize(1..3);
            let speed = rng.u8(..3);
            let room = if is_unit { [rng.u8(1..3), 0] } else { [rng.u8(2..6), rng.u8(1..4)] };
            let hold = format!("{{ hold: {{ properties: {{ mass: {}, bulk: {} }} }} }}", room[0], room[1]);
            let details = format!("count: {count}, properties: {{ speed: {speed} }}, capabilities: {hold}");
            fleet.text += &format!("    s{template}: {{ type: Ship, {details} }}\n");
            fleet.ships.extend((0..count).map(|index| Ship { template, index, speed, room }));
        }
        for cargo in 0..rng.usize(2..5) {
            fleet.text += &format!("    c{cargo}:\n      type: Cargo\n      requirements:\n");
            for assignment in 0..[1, 1, 2, 3][rng.usize(..4)] {
                let template = (rng.u8(..4) == 0).then(|| rng.usize(..templates));
                let count = if rng.u8(..5) == 0 { 2 } else { 1 };
                let min_speed = rng.u8(..5).saturating_sub(2);
                let load = if is_unit { [1, 0] } else { [rng.u8(1..4), rng.u8(..2)] };
                let is_optional = rng.u8(..8) == 0;
                let is_internal = rng.u8(..4) == 0;
                let node = template.map_or("Ship".to_owned(), |template| format!("s{template}"));
                let mut body = format!("node: {node}, count: {count}, optional: {is_optional}");
                body += &format!(", allocation: {{ mass: {}, bulk: {} }}", load[0], load[1]);
                if min_speed > 0 {
                    let speed = "{ $get_property: [SELF, TARGET, speed] }";
                    body += &format!(", node_filter: {{ $greater_or_equal: [{speed}, {min_speed}] }}");
                }
                if is_internal {
                    body += ", directives: [internal]";
                }
                fleet.text += &format!("      - hold: {{ {body} }}\n");
                for _ in 0..count {
                    let index = fleet.wishes.iter().filter(|wish| wish.cargo == cargo).count();
                    let id = format!("c{cargo}[0].hold[{index}]");
                    fleet.wishes.push(Wish {
                        id,
                        cargo,
                        assignment,
                        template,
                        min_speed,
                        load,
                        is_optional,
                        is_internal,
                    });
                }
            }
        }
        fleet.wishes.sort_by_key(|wish| (wish.is_optional, wish.cargo, wish.template.is_none()));
        fleet
    }

    /// Whether the wish after those that have berths can take the ship.
    fn allows(&self, berths: &[Option<usize>], ship: usize) -> bool {
        let wish = &self.wishes[berths.len()];
        let own = &self.ships[ship];
        let aboard = self.wishes.iter().zip(berths).filter(|(_, berth)| **berth == Some(ship)).map(|(wish, _)| wish);
        let total = |at: usize| aboard.clone().map(|other| other.load[at]).sum::<u8>() + wish.load[at];
        // An optional wish that names its ship chooses late, and may join one that was searched.
        let clashes = |other: &Wish| {
            let is_searched = wish.template.is_none() || (other.template.is_none() && !wish.is_optional);
            other.cargo == wish.cargo && (is_searched || other.assignment == wish.assignment)
        };
        wish.template.is_none_or(|template| template == own.template)
            && own.speed >= wish.min_speed
            && (0..2).all(|at| total(at) <= own.room[at])
            && !aboard.clone().any(clashes)
    }

    fn greedy(&self) -> Berths {
        let mut berths = Berths::new();
        for _ in &self.wishes {
            berths.push((0..self.ships.len()).find(|ship| self.allows(&berths, *ship)));
        }
        berths
    }

    /// Tries every way to meet the wishes that matter.
    fn can_meet(&self, berths: &mut Berths, matters: fn(&Wish) -> bool) -> bool {
        let Some(wish) = self.wishes.get(berths.len()) else { return true };
        let ships = (0..self.ships.len()).filter(|ship| self.allows(berths, *ship)).map(Some);
        let choices: Berths = if matters(wish) { ships.collect() } else { vec![None] };
        choices.into_iter().any(|choice| {
            berths.push(choice);
            let is_met = self.can_meet(berths, matters);
            berths.pop();
            is_met
        })
    }

    fn meets_all_mandatory(&self, berths: &Berths) -> bool {
        self.wishes.iter().zip(berths).all(|(wish, berth)| wish.is_optional || berth.is_some())
    }
}

/// The target of each relationship, or `None` if the service has an error.
fn targets(text: &str) -> Option<BTreeMap<String, String>> {
    let entry = Location::local("/main.yaml");
    let files = BTreeMap::from([(entry.clone(), text.as_bytes().to_vec())]);
    let ir = compile(&entry, &files, &Options::default()).ir?;
    Some(ir.relationships.iter().map(|link| (link.id.to_string(), link.target.to_string())).collect())
}

#[test]
fn allocations_are_met_wherever_a_search_of_every_way_meets_them() {
    let mut repaired = 0;
    for seed in 0..1500 {
        let fleet = Fleet::random(&mut Rng::with_seed(seed));
        let text = &fleet.text;
        let is_firm = |wish: &Wish| !wish.is_optional && (wish.template.is_some() || wish.is_internal);
        let targets = targets(text);
        assert_eq!(targets.is_some(), fleet.can_meet(&mut Berths::new(), is_firm), "{text}");
        let Some(targets) = targets else { continue };
        let ship = |id: &String| fleet.ships.iter().position(|it| format!("s{}[{}]", it.template, it.index) == *id);
        let berths: Berths = fleet.wishes.iter().map(|wish| targets.get(&wish.id).and_then(ship)).collect();
        for (position, berth) in berths.iter().enumerate() {
            assert!(berth.is_none_or(|ship| fleet.allows(&berths[..position], ship)), "{text}");
        }
        let is_possible = fleet.can_meet(&mut Berths::new(), |wish| !wish.is_optional);
        assert_eq!(fleet.meets_all_mandatory(&berths), is_possible, "{text}");
        let greedy = fleet.greedy();
        if fleet.meets_all_mandatory(&greedy) {
            assert_eq!(berths, greedy, "{text}");
        } else {
            repaired += usize::from(is_possible);
        }
    }
    assert!(repaired > 40, "only {repaired} services needed more than the first choices");
}

#[test]
fn a_ring_of_thousands_is_closed() {
    let ships = "{ type: Ship, count: 3001, capabilities: { hold: { properties: { mass: 2 } } } }";
    let cargo = "{ type: Cargo, count: 3001, requirements: [hold: { node: s, count: 2, allocation: { mass: 1 } }] }";
    let targets = targets(&format!("{FLEET}    s: {ships}\n    c: {cargo}\n")).unwrap();
    assert_eq!(targets.len(), 6002);
}

#[test]
fn a_search_that_runs_out_of_work_leaves_the_first_choices() {
    // The masses are even and the holds odd, so one unit of each is lost. No bound sees that.
    let mut text = format!(
        "{FLEET}    s: {{ type: Ship, count: 10, capabilities: {{ hold: {{ properties: {{ mass: 95 }} }} }} }}\n"
    );
    for cargo in 0..30 {
        let mass = 2 * (cargo + 1) + if cargo == 0 { 12 } else { 0 };
        text += &format!(
            "    c{cargo:02}: {{ type: Cargo, requirements: [hold: {{ allocation: {{ mass: {mass} }} }}] }}\n"
        );
    }
    let entry = Location::local("/main.yaml");
    let files = BTreeMap::from([(entry.clone(), text.into_bytes())]);
    let mut options = Options::default();
    options.limits.set(scarpia_grammar::Limit::Work, 200_000);
    let output = compile(&entry, &files, &options);
    assert!(output.ir.is_some());
    assert!(output.diagnostics.iter().flat_map(|found| &found.notes).any(|note| note.contains("cut short")));
}
