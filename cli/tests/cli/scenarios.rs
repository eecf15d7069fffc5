//! `scarpia simulate` with `any`, expected faults and plans, workflows, files of inputs and folders.

use serde_json::Value;

use crate::harness::Sandbox;

const REPLICATED: &str = include_str!("../../../examples/replicated/service.yaml");
const SPLIT_BRAIN: &str = include_str!("../../../examples/replicated/scenarios/split-brain.yaml");

const SERVICE: &str = "\
tosca_definitions_version: scarpia_1_1
interface_types:
  Care:
    operations:
      restart:
        inputs:
          why: { type: string, required: false }
node_types:
  Job:
    properties:
      size: { type: integer }
    attributes:
      phase: { type: string, default: queued, transitions: { queued: [ done ], done: [] } }
    interfaces:
      Care: { type: Care }
    events:
      reported: { payload: { phase: { type: string } } }
    handlers:
      record: { event: reported, action: [ set: { phase: $(event.phase) } ] }
service_template:
  inputs:
    size: { type: integer, default: 1 }
  node_templates:
    job: { type: Job, properties: { size: $(inputs.size) } }
  workflows:
    retry:
      inputs:
        why: { type: string }
      precondition: $(nodes.job.phase == \"queued\")
      steps:
        restart:
          target: job
          activities:
          - call_operation: { operation: Care.restart, inputs: { why: $(inputs.why) } }
";

const DONE: &str = "- send: { to: job, event: reported, payload: { phase: done } }\n";
const BACK: &str = "- send: { to: job, event: reported, payload: { phase: queued } }\n";

fn with(scenario: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("service.yaml", SERVICE).write("s.yaml", format!("template: service.yaml\n{scenario}"));
    sandbox
}

#[test]
fn any_finds_a_planted_split_brain_and_none_once_it_is_mended() {
    let sandbox = Sandbox::new();
    sandbox.write("service.yaml", REPLICATED.replace("for: 20 s", "for: 45 s")).write("s/any.yaml", SPLIT_BRAIN);
    let search = sandbox.run("simulate s/any.yaml --explore").exits(1).says("error[invariant-broken]");
    let (_, found) = search.stdout.split_once("and run it:\n\n").unwrap();
    let sequence = "steps:
- send: { to: \"db[0]\", event: Health.probed, payload: { ok: false } }
- wait: 20 s
- wait: 20 s
- send: { to: db,";
    assert!(found.contains(sequence), "{found}");
    sandbox.write("s/found.yaml", found);
    sandbox.run("simulate s/found.yaml").exits(1).says("the invariant `one_primary` is false");

    let trace = sandbox.run("simulate s/any.yaml --explore --format json").exits(1).stdout;
    let lines: Vec<Value> = trace.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(lines[0]["trace_version"], "1.1");
    assert_eq!(lines[lines.len() - 1]["exploration"]["scenario"], found);

    sandbox.write("service.yaml", REPLICATED);
    sandbox.run("simulate s/found.yaml").exits(0);
    assert!(sandbox.run("simulate s/any.yaml --explore").exits(0).stdout.contains("holds in every sequence"));
    sandbox.run("simulate s/any.yaml").exits(1).says("error[search-incomplete]").says("`--explore`");
    sandbox.run("simulate s/any.yaml --explore --bound 5").exits(1).says("some sequences were not tried");
}

#[test]
fn only_the_fault_that_is_expected_passes_and_only_in_its_step() {
    let run = |steps: &str, code: &str| with(&format!("steps:\n{steps}- expect_fault: {code}")).run("simulate s.yaml");
    run(&[DONE, BACK].concat(), "invalid-transition").exits(0);
    run(&[DONE, BACK].concat(), "invariant-broken").exits(1).says("cannot go from \"done\" to \"queued\"");
    run(&[DONE, BACK, DONE].concat(), "invalid-transition").exits(1).says("error[invalid-transition]");
    run(DONE, "invalid-transition").exits(1).says("the step before has none");
    let sandbox = with(&format!("steps:\n{DONE}{BACK}- expect_fault: invalid-transition"));
    sandbox.run("simulate s.yaml --save out.json").exits(2).says("no state to save");
}

#[test]
fn expect_plan_counts_every_kind_of_change() {
    let run = |plan: &str| with(&format!("steps:\n- update: {{ inputs: {{ size: 2 }} }}\n- expect_plan: {plan}"));
    run("{ update: 1 }").run("simulate s.yaml").exits(0);
    run("{}").run("simulate s.yaml").exits(1).says("expected a plan with no change, but it had 1 to update");
    with("deploy: true\nsteps: [ expect_plan: { create: 1 } ]").run("simulate s.yaml").exits(0);
}

#[test]
fn a_workflow_runs_with_its_inputs_unless_its_precondition_fails() {
    let step = "- run: { workflow: retry, inputs: { why: slow } }\n";
    let story = with(&format!("steps:\n{step}")).run("simulate s.yaml").exits(0).stdout;
    assert!(story.contains("calls job[0].Care.restart {why: \"slow\"}"), "{story}");
    with(&format!("steps:\n{DONE}{step}")).run("simulate s.yaml").exits(1).says("its precondition is not true");
}

#[test]
fn a_file_of_inputs_is_beside_the_scenario_and_loses_to_its_inputs() {
    let sandbox = with("");
    let scenario = |rest: &str| format!("template: ../service.yaml\ninputs_file: big.yaml\n{rest}");
    sandbox.write("in/a.yaml", scenario("steps: [ expect: $(nodes.job.size == 7) ]"));
    sandbox.write("in/b.yaml", scenario("inputs: { size: 8 }\nsteps: [ expect: $(nodes.job.size == 8) ]"));
    sandbox.run("simulate in/a.yaml").exits(1).says("there is no file `big.yaml`");
    sandbox.write("in/big.yaml", "size: 7\n").write("other.yaml", "size: 3\n");
    sandbox.run("simulate in/a.yaml in/b.yaml --inputs other.yaml").exits(0);
    sandbox.run("compile service.yaml -o ir.json").exits(0);
    sandbox.write("in/c.yaml", "template: ../ir.json\ninputs_file: big.yaml\n");
    sandbox.run("simulate in/c.yaml").exits(1).says("error[fixed-value]");
}

#[test]
fn a_folder_gives_its_scenarios_and_passes_over_no_broken_one() {
    let sandbox = with("");
    sandbox.write("deep/t.json", r#"{"template": "../service.yaml"}"#).write("inputs/prod.yaml", "size: 3\n");
    sandbox.run("simulate s.yaml --save snapshot.json").exits(0);
    assert!(sandbox.run("simulate . -q").exits(0).stdout.contains("2 scenarios: 2 passed"));
    sandbox.write("slip.yaml", "templte: service.yaml\nsteps: []\n").write("torn.yaml", "template: [\n");
    assert!(sandbox.run("simulate . -q").exits(1).stdout.contains("4 scenarios: 2 passed, 2 not run"));
    sandbox.run("simulate inputs").exits(2).says("there is no scenario in `inputs`");
}

#[test]
fn a_misplaced_or_misspelled_step_is_an_error() {
    for (scenario, message) in [
        ("start: soon", "`start` needs a timestamp"),
        ("steps: [ expect_plan: {} ]", "must come after an `update`"),
        ("steps: [ expect_fault: value-cycle, wait: 1 s ]", "must be the last step"),
        ("steps: [ any: { of: [ wait: 1 s ], length: 1 }, expect_fault: value-cycle ]", "must come right after"),
        ("steps: [ expect_fault: oops ]", "no fault has the code `oops`"),
        ("steps: [ any: { of: [ update: {} ], length: 1 } ]", "`update` cannot be a part of `any`"),
        ("steps: [ any: { of: [], length: 1 } ]", "needs at least one step"),
        ("steps: [ any: { of: [ wait: 1 s ], length: 0 } ]", "a whole number from 1"),
        ("steps: [ run: { workflow: retri } ]", "has no workflow `retri`"),
        ("steps: [ run: { workflow: retry } ]", "needs the input `why`"),
    ] {
        with(scenario).run("simulate s.yaml --explore").exits(1).says(message);
    }
}
