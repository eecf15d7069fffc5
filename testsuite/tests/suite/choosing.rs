//! The indexes that speed up node filters choose what a plain search would.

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
