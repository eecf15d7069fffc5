//! Compiles templates in memory, and runs scenarios over them.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use scarpia_compiler::{Location, Options};
use scarpia_grammar::{Diagnostic, Limits};
use scarpia_ir::Ir;
use scarpia_simulate::{Loaded, Loader, Mode, Outcome, Request, Scenario, Settings, Verdict, report};

pub fn compile_with(text: &str, inputs: &str) -> Loaded {
    let (entry, values) =
        (Location::local("/service.yaml"), Location::local(&format!("/s{}", scarpia_simulate::INPUTS_SUFFIX)));
    let version = if text.starts_with("tosca_def") { "" } else { "tosca_definitions_version: scarpia_1_0\n" };
    let text = format!("{version}{text}");
    let files = BTreeMap::from([(entry.clone(), text.into_bytes()), (values.clone(), inputs.into())]);
    let mut options = Options::default();
    options.input_files.extend((!inputs.is_empty()).then_some(values));
    let compiled = scarpia_compiler::compile(&entry, &files, &options);
    Loaded { ir: compiled.ir, diagnostics: compiled.diagnostics, ..Loaded::default() }
}

#[track_caller]
pub fn compile(text: &str) -> Ir {
    let loaded = compile_with(text, "");
    loaded.ir.unwrap_or_else(|| panic!("{text}\n{:#?}", loaded.diagnostics))
}

#[track_caller]
pub fn observed(text: &str, state: serde_json::Value) -> Ir {
    let mut ir = compile(text);
    ir.state = Some(serde_json::from_value(state).unwrap());
    ir
}

/// What a scenario can name.
pub enum File<'f> {
    Template(&'f str),
    Compiled(&'f Ir),
}

struct Files<'f>(&'f [(&'f str, File<'f>)]);

impl Loader for Files<'_> {
    fn load(&mut self, request: &Request<'_>) -> Result<Loaded, String> {
        Ok(match self.0.iter().find(|(name, _)| *name == request.template) {
            Some((_, File::Template(text))) => compile_with(text, request.inputs),
            Some((_, File::Compiled(ir))) => {
                Loaded { ir: Some(Ir::clone(ir)), was_compiled: true, ..Loaded::default() }
            }
            None => Loaded { is_missing: true, ..Loaded::default() },
        })
    }
}

pub fn read(files: &[(&str, File)], text: &str) -> (Option<Scenario>, Vec<Diagnostic>) {
    Scenario::read("scenario.yaml", text.into(), &Limits::default(), &mut Files(files)).unwrap()
}

#[track_caller]
pub fn simulate(files: &[(&str, File)], text: &str, mode: Mode) -> Outcome {
    let (scenario, diagnostics) = read(files, text);
    let scenario = scenario.unwrap_or_else(|| panic!("{text}\n{diagnostics:#?}"));
    scarpia_simulate::run(&scenario, &Settings { mode, max_runs: Some(5_000), keeps_snapshot: true }).unwrap()
}

pub fn story(outcome: &Outcome) -> String {
    let mut text = Vec::new();
    report::write_text(&mut text, "scenario.yaml", outcome, true).unwrap();
    String::from_utf8(text).unwrap()
}

/// Runs a scenario that must pass, and gives its snapshot, which must verify.
#[track_caller]
pub fn passes(files: &[(&str, File)], text: &str) -> (Ir, String) {
    let outcome = simulate(files, text, Mode::Plain);
    let story = story(&outcome);
    assert_eq!(outcome.verdict, Verdict::Passed, "{story}");
    let (snapshot, mut bytes) = (outcome.snapshot.unwrap(), Vec::new());
    snapshot.write_json(&mut bytes).unwrap();
    let findings = scarpia_ir::verify(&bytes);
    assert!(findings.is_empty(), "{findings:#?}");
    (snapshot, story)
}

/// A supply of choices, which shrink towards the first of each.
pub struct Dice(std::vec::IntoIter<u8>);

impl Dice {
    pub fn below(&mut self, count: usize) -> usize {
        usize::from(self.0.next().unwrap_or(0)) % count
    }

    pub fn pick<'p, T>(&mut self, options: &'p [T]) -> &'p T {
        &options[self.below(options.len())]
    }
}

/// Checks a property on the same random cases in every run.
pub fn for_seeded_cases(cases: u32, check: impl Fn(Dice)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&prop::collection::vec(any::<u8>(), 400), |bytes| {
        check(Dice(bytes.into_iter()));
        Ok(())
    });
    result.unwrap();
}
