//! The stored format: the sample of each version opens, and a damaged save is an error.

use scarpia_engine::internal::seal_save;
use scarpia_engine::{Engine, ErrorCode, Request, Saved};
use scarpia_ir::{Ir, Map};
use serde_json::Value as Json;

use super::{Orchestrator, SERVICE};
use crate::support::compile;

/// Saved halfway through the replacement of the units, with payments, a workflow and a rollout under way. It is never
/// written again.
fn sample() -> Saved {
    Saved::new(include_str!("saved-1.0.state").to_owned(), Some(include_str!("saved-1.0.secrets").to_owned()))
}

#[test]
fn the_sample_of_version_1_0_goes_on_to_its_end() {
    let mut it = Orchestrator::new(&compile(SERVICE));
    assert_eq!(it.ask(Request::restore(sample())).effects, []);
    assert!(it.in_flight().contains(&"bank[0] Care.lock".to_owned()), "{:?}", it.in_flight());
    it.settle();
    assert_eq!(it.endings(), [true]);
    assert_eq!(it.attribute("bank[0]", "balance"), 2.into());
    let snapshot = it.snapshot();
    assert_eq!(snapshot.inputs["image"].value, Some("two".into()));
    assert!(!snapshot.state.unwrap()["worker[1]"].missing);
}

#[track_caller]
fn refusal(ir: &Ir, saved: Saved) -> String {
    let error = Engine::new(ir.clone()).unwrap().handle(Request::restore(saved)).unwrap_err();
    assert_eq!(error.code, ErrorCode::InvalidSave);
    error.message
}

#[test]
fn a_damaged_save_is_refused() {
    let ir = compile(SERVICE);
    let Saved { state, secrets, .. } = sample();
    let with_state = |state: &str| refusal(&ir, Saved::new(state.to_owned(), secrets.clone()));
    assert!(with_state("").contains("does not start as a save does"));
    assert!(with_state(&state[..state.len() - 1]).contains("cut short"));
    assert!(with_state(&state.replacen("bank[0]", "bank[1]", 1)).contains("was changed"));
    assert!(with_state(&state.replacen("\"1.0\"", "\"2.0\"", 1)).contains("has the version 2.0"));
    assert!(refusal(&ir, Saved::new(state.clone(), None)).contains("needs its `secrets`"));

    let mut other = Orchestrator::started(&ir, super::password());
    let others = other.ask(Request::save()).saved.unwrap().secrets;
    assert!(refusal(&ir, Saved::new(state, others)).contains("another save"));
}

/// The pointers of all numbers and lists.
fn places(json: &Json, pointer: &str, found: &mut Vec<String>) {
    found.extend((json.is_number() || json.as_array().is_some_and(|it| !it.is_empty())).then(|| pointer.to_owned()));
    for (at, item) in json.as_array().into_iter().flatten().enumerate() {
        places(item, &format!("{pointer}/{at}"), found);
    }
    for (key, item) in json.as_object().into_iter().flatten() {
        places(item, &format!("{pointer}/{key}"), found);
    }
}

/// A digest is no signature, so the content has to be checked too.
#[test]
fn a_save_with_a_right_digest_and_wrong_content_never_panics() {
    let ir = compile(SERVICE);
    let Saved { state, secrets, .. } = sample();
    let (machine, revisions) = state.split_once('\n').unwrap().1.split_once('\n').unwrap();
    let machine: Json = machine.parse().unwrap();
    let mut secrets: Json = secrets.unwrap().split_once('\n').unwrap().1.parse().unwrap();
    let mut pointers = Vec::new();
    places(&machine, "", &mut pointers);
    let mut refusals = 0;
    for (at, pointer) in pointers.iter().enumerate().step_by(7) {
        let mut forged = machine.clone();
        match forged.pointer_mut(pointer).unwrap() {
            Json::Array(items) => drop(items.remove(0)),
            number => *number = [0, 9_999, u64::MAX][at % 3].into(),
        }
        let state = seal_save(&format!("{forged}\n{revisions}"));
        secrets["state"] = state.lines().next().unwrap().parse::<Json>().unwrap()["digest"].take();
        let mut it = Orchestrator::new(&ir);
        if it.try_ask(Request::restore(Saved::new(state, Some(seal_save(&secrets.to_string()))))).is_err() {
            refusals += 1;
        }
        while let Some(&id) = it.calls.keys().next() {
            it.ask(Request::success(id, Map::new()));
        }
    }
    assert!(refusals > 10, "{refusals}");
}
