//! Probes of what rewrites a file, or answers line by line. Each asserts what holds for any bytes.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use scarpia_compiler::{Code, Diagnostic, Location, Options, SourceFile};
use scarpia_engine::Engine;
use scarpia_grammar::Limits;
use scarpia_ir::Ir;
use serde_json::Value;

use crate::probe::{assert_located, small_options};

/// A service with operations, timers, a rollout and a count that changes.
static ENGINE_HOST: LazyLock<Ir> = LazyLock::new(|| {
    let entry = Location::local("/service.yaml");
    let files = BTreeMap::from([(entry.clone(), include_bytes!("engine_host.yaml").to_vec())]);
    let compiled = scarpia_compiler::compile(&entry, &files, &Options::default());
    compiled.ir.unwrap_or_else(|| panic!("{:#?}", compiled.diagnostics))
});

pub fn format(input: &[u8]) -> bool {
    let width = input.len() % 130;
    let format = |source| scarpia_format::format(&source, width, &Limits::default());
    match format(SourceFile::decode("main.yaml", input.to_vec()).0) {
        Ok(text) => {
            let again = format(SourceFile::new("main.yaml", text.as_str()));
            assert_eq!(again.ok(), Some(text), "a second run must change nothing");
            true
        }
        Err(errors) => {
            assert!(!errors.is_empty(), "a refusal has a reason");
            errors.iter().for_each(assert_located);
            false
        }
    }
}

pub fn upgrade(input: &[u8]) -> bool {
    let outcome = scarpia_upgrade::upgrade_bytes(input, &small_options());
    outcome.diagnostics.iter().for_each(assert_located);
    assert_eq!(outcome.upgraded.is_none(), outcome.diagnostics.iter().any(Diagnostic::is_error));
    outcome.upgraded.is_some()
}

pub fn import(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let source = scarpia_kubernetes::Source { name: "manifests.yaml", text: &text };
    let Ok(imported) = scarpia_kubernetes::import(&[source], None) else { return false };
    // A wrong manifest gives a wrong template, which `check` then explains. But its text must stay text.
    let entry = Location::local("/main.yaml");
    let files = BTreeMap::from([(entry.clone(), imported.text.into_bytes())]);
    let found = scarpia_compiler::check(&entry, &files, &small_options());
    let broken = found.iter().find(|found| found.code == Code::YamlSyntax);
    assert_eq!(broken.map(|found| &found.message), None, "what is imported must be YAML");
    true
}

/// One request a line. It is accepted if none is refused.
pub fn engine(input: &[u8]) -> bool {
    let new = || Engine::new(ENGINE_HOST.clone()).expect("a compiled IR verifies");
    let mut engine = new();
    // This one never hears of a refused line, so it shows whether that has changed anything.
    let mut twin = new();
    let mut is_accepted = true;
    for line in input.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()) {
        let answer = engine.handle_json(line);
        let parsed: Value = serde_json::from_str(&answer).expect("an answer is JSON");
        if parsed.get("error").is_some() {
            is_accepted = false;
        } else {
            assert_eq!(twin.handle_json(line), answer, "a refused line must change nothing");
        }
    }
    is_accepted
}
