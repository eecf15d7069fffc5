//! Runs an input through all that would read it, and asserts what holds for any bytes.

use std::collections::BTreeMap;

use scarpia_compiler::{Diagnostic, Location, Options, SourceFile, Span};
use scarpia_grammar::{Limit, expression, meta};
use scarpia_ir::Ir;
use scarpia_query::{Graph, picture};

/// A service in which an expression has something of every type to read.
const EXPRESSION_HOST: &str = include_str!("expression_host.yaml");

/// The files of a case, each after its `-- NAME --`, or else one file.
pub fn template(input: &[u8]) -> bool {
    let locate = |name: &str| Location::local(&format!("/case/{name}"));
    let mut files = BTreeMap::<Location, Vec<u8>>::new();
    let mut current = locate("main.yaml");
    for line in input.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_prefix(b"-- ").and_then(|rest| rest.strip_suffix(b" --\n")) {
            Some(name) => {
                current = locate(&String::from_utf8_lossy(name));
                files.insert(current.clone(), Vec::new());
            }
            None => files.entry(current.clone()).or_default().extend(line),
        }
    }
    let mut options = small_options();
    options.catalogs.extend(files.keys().any(|file| file.is_within(&locate("catalog"))).then(|| locate("catalog")));

    let compiled = scarpia_compiler::compile(&locate("main.yaml"), &files, &options);
    compiled.diagnostics.iter().for_each(assert_located);
    assert_eq!(compiled.ir.is_none(), compiled.diagnostics.iter().any(Diagnostic::is_error));
    let Some(ir) = compiled.ir else { return false };
    let checked = scarpia_compiler::check(&locate("main.yaml"), &files, &options);
    assert_eq!(checked.iter().find(|found| found.is_error()).map(|found| &found.message), None, "`check` must agree");
    let written = json(&ir);
    assert_eq!(scarpia_ir::verify(&written), [], "the compiler's IR must verify");
    assert!(json(&Ir::from_json(&written).expect("it verified")) == written, "the IR must read back as it was");
    consume(ir);
    true
}

pub fn small_options() -> Options {
    let mut options = Options::default();
    // A large `count` is no fault, but takes the time of thousands of other inputs.
    options.limits.set(Limit::Instances, 250);
    options.limits.set(Limit::Relationships, 2_000);
    options.limits.set(Limit::AliasExpansion, 10_000);
    options.limits.set(Limit::ValueSize, 100_000);
    options
}

pub fn expression(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let (tree, errors) = expression::parse(&text);
    assert!(errors.iter().all(|error| text.get(error.range.clone()).is_some()), "an error lies outside the text");
    if errors.is_empty() {
        let printed = tree.to_string();
        let (again, errors) = expression::parse(&printed);
        assert_eq!((again.to_string(), errors), (printed, vec![]), "a printed expression must parse back");
    }
    let quoted = serde_json::Value::from(format!("$({text})")).to_string();
    template(EXPRESSION_HOST.replace("EXPRESSION", &quoted).as_bytes())
}

pub fn meta(input: &[u8]) -> bool {
    let (file, undecodable) = SourceFile::decode("TOSCA.meta", input.to_vec());
    let (meta, diagnostics) = meta::parse(&file);
    diagnostics.iter().chain(&undecodable).for_each(assert_located);
    meta.version.iter().chain(&meta.entry).chain(&meta.others).for_each(|word| assert_inside(&word.span));
    !diagnostics.iter().any(Diagnostic::is_error)
}

pub fn ir(input: &[u8]) -> bool {
    let is_json = input.starts_with(b"{");
    let text = String::from_utf8_lossy(input);
    let (findings, read) = match is_json {
        true => (scarpia_ir::verify(input), Ir::from_json(input)),
        false => (scarpia_ir::verify_yaml(&text), Ir::from_yaml(&text)),
    };
    assert!(read.is_ok() || !findings.is_empty(), "what verifies must be readable");
    let Ok(mut ir) = read else { return false };
    // With a new digest, a mutant gets as far as its content allows.
    ir.seal();
    let is_sound = ir.verify().is_empty();
    if is_sound {
        consume(ir);
    }
    is_sound
}

/// Everything that takes a verified IR on trust.
fn consume(ir: Ir) {
    let mut yaml = Vec::new();
    ir.write_yaml(&mut yaml).expect("memory takes any bytes");
    let again = Ir::from_yaml(&String::from_utf8_lossy(&yaml)).expect("our own YAML can be read");
    assert!(json(&again) == json(&ir), "YAML must carry what JSON does");

    let options = scarpia_plan::Options::default();
    for (old, new) in [(None, Some(&ir)), (Some(&ir), None), (Some(&ir), Some(&ir))] {
        let Ok(plan) = scarpia_plan::plan(old, new, &options) else {
            assert!(new.is_none() || ir.state.is_some(), "only a plan that deletes something can be refused");
            continue;
        };
        let text = plan.to_text(false);
        let is_idle = old.is_some() && new.is_some() && ir.state.is_none();
        assert!(!(is_idle && plan.has_changes()), "a graph must not differ from itself:\n{text}");
        drop(scarpia_ansible::playbook(old, new, &options, &Default::default()));
    }
    let graph = Graph::new(ir.into());
    drop((picture::dot(&graph), picture::mermaid(&graph), picture::html(&graph, "")));
}

fn json(ir: &Ir) -> Vec<u8> {
    let mut bytes = Vec::new();
    ir.write_json(&mut bytes).expect("memory takes any bytes");
    bytes
}

pub fn assert_located(diagnostic: &Diagnostic) {
    assert!(!diagnostic.message.is_empty());
    let related = diagnostic.related.iter().map(|related| &related.span);
    let edited = diagnostic.fix.iter().flat_map(|fix| &fix.edits).map(|edit| &edit.span);
    [&diagnostic.span].into_iter().chain(related).chain(edited).for_each(assert_inside);
}

fn assert_inside(span: &Span) {
    assert!(span.file.text().get(span.range.clone()).is_some(), "{:?} is no part of the text", span.range);
}
