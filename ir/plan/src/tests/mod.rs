//! Property tests over random graphs, with a fixed seed. cli/tests/cli/plan.rs has the cases that start from templates.

mod cloud;
mod graphs;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::num::NonZeroUsize;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use scarpia_ir::{Expr, Ir, Mutability, Node, Ref, Replace, Slot, Text, build};
use serde_json::{Value as Json, json};

use self::cloud::{Cloud, UID};
use self::graphs::{compile, revisions};
use crate::ansible::backend::{Backend, Mark};
use crate::graph::Cell;
use crate::world::Side;
use crate::{Analysis, Op, Options, Paths, plan};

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
    let (plan, analysis) = (plan(old, new, &options), Analysis::new(old, new, &options));
    let numbers: HashMap<&Text, usize> = analysis.drafts.iter().enumerate().map(|(at, it)| (&it.step.id, at)).collect();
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
        let (at, draft) = (numbers[&step.id], &analysis.drafts[numbers[&step.id]]);
        marks.push(Mark::Begun(at).to_string());
        let succeeds = draft.calls.iter().all(|call| {
            let (side, succeeds) = (draft.subject.unwrap().0, flaky.is_none_or(|odds| dice.roll(odds) != 0));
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

    let mut backend = Backend::new(&analysis, &paths, new.is_none());
    backend.rounds();
    let records = backend.records();
    let mut cells: BTreeMap<String, Json> = backend.seeds.iter().map(|(name, it)| (name.clone(), json!(it))).collect();
    for instance in 0..analysis.decisions.world.new.instances.len() {
        let name = backend.cell(Side::New, Cell { instance, member: UID });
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

/// Ansible's `combine`, as books.yml uses it.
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
    fn a_graph_against_itself_changes_nothing(services in revisions(1)) {
        let plan = plan(Some(&compile(&services[0])), Some(&compile(&services[0])), &Options::default());
        prop_assert!(!plan.has_changes());
        prop_assert!(plan.steps.iter().all(|it| it.changes.is_empty() && it.operations.is_empty() && it.events.is_empty()));
    }

    #[test]
    fn steps_are_listed_in_waves_of_the_size_asked_for(services in revisions(2), parallel in 0..4_usize) {
        let options = Options { parallel: NonZeroUsize::new(parallel), ..Options::default() };
        let plan = plan(Some(&compile(&services[0])), Some(&compile(&services[1])), &options);
        let waves: HashMap<&Text, usize> = plan.steps.iter().map(|step| (&step.id, step.wave)).collect();
        prop_assert!(plan.steps.is_sorted_by_key(|step| step.wave));
        prop_assert!(plan.steps.iter().all(|step| step.after.iter().all(|first| waves[first] < step.wave)));
        prop_assert!(parallel == 0 || plan.steps.chunk_by(|a, b| a.wave == b.wave).all(|wave| wave.len() <= parallel));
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
        let next = plan(Some(&snapshot), goal, &Options::default());
        prop_assert!(!next.has_changes(), "{}", next.to_text(false));
    }
}

/// Each node reads its neighbour into an immutable slot, and the far end of the chain changes.
#[test]
fn a_change_runs_down_a_long_chain_in_either_direction() {
    const LENGTH: u64 = 20_000;
    for (member, is_forward) in [("uid", true), ("uid", false), ("pinned", true), ("pinned", false)] {
        let chain = |seed: i64| {
            let node = |index: u64| {
                let neighbour =
                    if is_forward { index.checked_sub(1) } else { Some(index + 1).filter(|it| *it < LENGTH) };
                let read = neighbour
                    .map(|it| build!(Ref { entity: Some(format!("n[{it}]").into()), attribute: Some(member.into()) }));
                let immutable = build!(Slot { mutability: Some(Mutability::Immutable) });
                let mut pinned = immutable.clone();
                (pinned.value, pinned.expr) =
                    (read.is_none().then(|| seed.into()), read.map(|it| Expr::Ref(it.into())));
                build!(Node {
                    id: format!("n[{index}]").into(),
                    properties: [("pinned", pinned)].into_iter().collect(),
                    attributes: [("uid", immutable)].into_iter().collect(),
                })
            };
            build!(Ir { nodes: (0..LENGTH).map(node).collect() })
        };
        let plan = plan(Some(&chain(1)), Some(&chain(2)), &Options::default());
        assert_eq!(plan.summary, BTreeMap::from([(Op::Same, 0), (Op::Replace, LENGTH as usize)]));
    }
}
