//! Carries out the plans of random graphs on a pretend cloud, with a fixed seed, and goes on from the snapshots that a
//! playbook would leave. .ci/check-ansible runs real playbooks.

mod cloud;
mod differential;
#[path = "../../../../ir/plan/src/tests/graphs.rs"]
mod graphs;

use std::collections::{BTreeMap, HashMap, HashSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use scarpia_ir::{Ir, Replace, Text};
use scarpia_plan::backend::{Analysis, Cell, Side, Sides};
use scarpia_plan::{Options, plan};
use serde_json::{Value as Json, json};

use self::cloud::{Cloud, UID};
use self::graphs::{compile, revisions};
use crate::Paths;
use crate::tables::{Mark, Writer};

/// Choices that a test case brings along.
struct Dice(std::iter::Cycle<std::vec::IntoIter<u8>>);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        usize::from(self.0.next().unwrap()) % sides
    }
}

fn dice() -> impl Strategy<Value = Vec<u8>> {
    proptest::collection::vec(any::<u8>(), 61).no_shrink()
}

/// Runs the steps in a random order that `after` allows. With `flaky`, one call in so many fails.
/// Gives the snapshot that a playbook would leave.
fn run(cloud: &mut Cloud, old: Option<&Ir>, new: Option<&Ir>, dice: &mut Dice, flaky: Option<usize>) -> Ir {
    let (options, paths) = (Options::default(), Paths::default());
    let sides = Sides::new(old, new).unwrap();
    let (plan, analysis) = (plan(old, new, &options).unwrap(), Analysis::new(&sides, &options).unwrap());
    let numbers: HashMap<&Text, usize> =
        analysis.steps().iter().enumerate().map(|(at, it)| (&it.step.id, at)).collect();
    assert_eq!(numbers.len(), plan.steps.len(), "two steps have one id");
    let (mut waiting, mut done, mut marks) = (plan.steps.iter().collect::<Vec<_>>(), HashSet::new(), Vec::new());
    cloud.begin_run();
    cloud.story += &plan.to_text(false);
    loop {
        let ready: Vec<usize> =
            (0..waiting.len()).filter(|&at| waiting[at].after.iter().all(|id| done.contains(id))).collect();
        if ready.is_empty() {
            break;
        }
        let step = waiting.remove(ready[dice.roll(ready.len())]);
        let (at, detailed) = (numbers[&step.id], &analysis.steps()[numbers[&step.id]]);
        marks.push(Mark::Begun(at).to_string());
        let succeeds = detailed.calls.iter().all(|call| {
            let (side, succeeds) = (detailed.subject.unwrap().0, flaky.is_none_or(|odds| dice.roll(odds) != 0));
            cloud.story += &format!("{} {}{}\n", step.id, call.name, if succeeds { "" } else { " FAILS" });
            if succeeds {
                cloud.call(&analysis, side, call);
                marks.push(Mark::Did(side, call.instance, &call.label()).to_string());
                marks.extend((side == Side::New).then(|| Mark::Exists(call.instance).to_string()));
            }
            succeeds
        });
        if succeeds {
            done.insert(&step.id);
            marks.push(Mark::Done(at).to_string());
        }
    }
    assert!(waiting.is_empty() || flaky.is_some(), "these steps wait for ever: {waiting:#?}");

    let mut writer = Writer::new(&analysis, &paths, new);
    writer.rounds();
    let records = writer.records();
    let mut cells: BTreeMap<String, Json> = writer.seeds.iter().map(|(name, it)| (name.clone(), json!(it))).collect();
    for instance in 0..analysis.comparison().new.instances.len() {
        let name = writer.cell(Side::New, Cell { instance, member: UID });
        cells.extend(cloud.uid(&analysis, Side::New, instance).map(|uid| (name, json!(uid))));
    }
    let mut state = json!({});
    let any_set = |wanted: &[String]| wanted.iter().any(|mark| marks.contains(mark));
    for record in records.iter().filter(|it| (it.when.is_empty() || any_set(&it.when)) && !any_set(&it.unless)) {
        let entry = &mut state[record.key.as_str()];
        merge(entry, json!(record.fields));
        for (value, path) in record.cells.iter().filter_map(|(name, path)| Some((cells.get(name)?, path))) {
            merge(entry, path.iter().rfold(value.clone(), |value, key| json!({ key.as_str(): value })));
        }
    }
    let mut snapshot = new.or(old).unwrap().clone();
    snapshot.state = Some(serde_json::from_value(state).unwrap());
    // These graphs declare no types, so only the state is judged.
    let findings = Vec::from_iter(snapshot.verify().into_iter().filter(|it| it.pointer.starts_with("/state")));
    assert!(findings.is_empty(), "{findings:#?}");
    snapshot
}

/// As books.py merges records.
fn merge(into: &mut Json, part: Json) {
    match (into, part) {
        (Json::Object(into), Json::Object(part)) => {
            part.into_iter().for_each(|(key, it)| merge(into.entry(key).or_insert(Json::Null), it))
        }
        (Json::Array(into), Json::Array(part)) => into.extend(part),
        (into, part) => *into = part,
    }
}

fn has_delete_first(ir: &Ir) -> bool {
    ir.nodes.iter().any(|node| node.replace == Some(Replace::DeleteFirst))
}

/// Ansible hands an error on as an undefined value, which `default` replaces and an unread variable loses.
#[test]
fn no_template_can_swallow_an_error() {
    let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = [source.join("tasks"), source].into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    for file in files.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let text = std::fs::read_to_string(&file).unwrap();
        for habit in ["| default", "set _ =", "ignore_errors", "failed_when"] {
            assert!(!text.contains(habit), "{} has `{habit}`", file.display());
        }
    }
}

/// PROPTEST_CASES asks for more cases.
fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_allowed_order_ends_in_the_new_graph(services in revisions(2), rolls in dice(), from_snapshot: bool) {
        let (old, new) = (compile(&services[0]), compile(&services[1]));
        let (mut cloud, mut dice) = (Cloud::default(), Dice(rolls.into_iter().cycle()));
        let snapshot = run(&mut cloud, None, Some(&old), &mut dice, None);
        cloud.assert_is(&old);
        cloud.may_dangle = has_delete_first(&old) || has_delete_first(&new);
        run(&mut cloud, Some(if from_snapshot { &snapshot } else { &old }), Some(&new), &mut dice, None);
        cloud.assert_is(&new);
        run(&mut cloud, Some(&new), None, &mut dice, None);
        cloud.assert_is(&Ir::default());
    }

    #[test]
    fn runs_that_fail_halfway_neither_leak_nor_skip(services in revisions(4), rolls in dice(), destroys: bool) {
        let graphs: Vec<Ir> = services.iter().map(compile).collect();
        let (mut cloud, mut dice) = (Cloud::default(), Dice(rolls.into_iter().cycle()));
        cloud.may_dangle = true;
        let mut snapshot = run(&mut cloud, None, Some(&graphs[0]), &mut dice, Some(40));
        for graph in graphs.iter().map(Some).chain(destroys.then_some(None)) {
            for _ in 0..=dice.roll(2) {
                snapshot = run(&mut cloud, Some(&snapshot), graph, &mut dice, Some(8));
            }
        }
        let goal = Some(&graphs[dice.roll(graphs.len())]).filter(|_| dice.roll(4) > 0);
        snapshot = run(&mut cloud, Some(&snapshot), goal, &mut dice, None);
        cloud.assert_is(goal.unwrap_or(&Ir::default()));
        let next = plan(Some(&snapshot), goal, &Options::default()).unwrap();
        prop_assert!(!next.has_changes(), "{}", next.to_text(false));
    }
}
