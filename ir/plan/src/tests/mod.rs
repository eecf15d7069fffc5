//! Property tests over random graphs, with a fixed seed. cli/tests/cli/plan.rs has the cases that start from templates.
//! The tests of scarpia-ansible carry out the plans of the same graphs.

mod graphs;

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroUsize;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use scarpia_ir::{Expr, Ir, Mutability, Node, Ref, Slot, Text, build};

use self::graphs::{compile, revisions};
use crate::{Op, Options, plan};

/// PROPTEST_CASES asks for more cases.
fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_graph_against_itself_changes_nothing(services in revisions(1)) {
        let plan = plan(Some(&compile(&services[0])), Some(&compile(&services[0])), &Options::default()).unwrap();
        prop_assert!(!plan.has_changes());
        prop_assert!(plan.steps.iter().all(|it| it.changes.is_empty() && it.operations.is_empty() && it.events.is_empty()));
    }

    #[test]
    fn steps_are_listed_in_waves_of_the_size_asked_for(services in revisions(2), parallel in 0..4_usize) {
        let options = Options { parallel: NonZeroUsize::new(parallel), ..Options::default() };
        let plan = plan(Some(&compile(&services[0])), Some(&compile(&services[1])), &options).unwrap();
        let waves: HashMap<&Text, usize> = plan.steps.iter().map(|step| (&step.id, step.wave)).collect();
        prop_assert!(plan.steps.is_sorted_by_key(|step| step.wave));
        prop_assert!(plan.steps.iter().all(|step| step.after.iter().all(|first| waves[first] < step.wave)));
        prop_assert!(parallel == 0 || plan.steps.chunk_by(|a, b| a.wave == b.wave).all(|wave| wave.len() <= parallel));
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
        let plan = plan(Some(&chain(1)), Some(&chain(2)), &Options::default()).unwrap();
        assert_eq!(plan.summary, BTreeMap::from([(Op::Same, 0), (Op::Replace, LENGTH as usize)]));
    }
}
