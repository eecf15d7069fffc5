//! Runs one case in memory, and says how the result differs from what the case expects.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use scarpia_compiler::{Code, Diagnostic, Fix, Location, Sources, check, compile};
use serde_json::Value;

use super::expectation::difference;
use super::marker::{extent, severity};
use super::{Case, File, locate};

#[derive(Default)]
pub struct Outcome {
    pub faults: Vec<String>,
    /// By line: each marker that had no carets, with them.
    pub(super) carets: BTreeMap<usize, String>,
}

impl Case {
    pub fn run(&self) -> Outcome {
        let (entry, sources) = (locate("main.yaml"), self.sources());
        let checked = check(&entry, &sources, &self.options);
        let mut outcome = Outcome::default();
        let mut ir = None;
        if self.is_check_only {
            self.compare(&checked, &mut outcome);
        } else {
            let compiled = compile(&entry, &sources, &self.options);
            self.compare(&compiled.diagnostics, &mut outcome);
            let described = |found: &[Diagnostic]| -> Vec<String> {
                found.iter().filter(|found| found.code != Code::OpenCount).map(|found| self.describe(found)).collect()
            };
            if described(&checked) != described(&compiled.diagnostics) {
                outcome.faults.push(format!("`check` disagrees with `compile`: {:?}", described(&checked)));
            }
            ir = compiled.ir.map(|ir| verified(&ir, &mut outcome.faults));
        }
        outcome.faults.extend(checked.iter().filter_map(|found| self.fix_fault(found, found.fix.as_ref()?, &checked)));
        match ir {
            Some(ir) => {
                outcome.faults.extend(self.expectations.iter().filter_map(|expectation| expectation.fault(&ir)));
                outcome.faults.extend(self.twin.as_ref().and_then(|twin| self.twin_fault(twin, &ir)));
            }
            None if self.expectations.is_empty() && self.twin.is_none() => {}
            None => outcome.faults.push("there is no IR to hold the header against".into()),
        }
        outcome
    }

    fn file_named(&self, name: &str) -> Option<&File> {
        self.files.iter().find(|file| file.location.to_string() == name)
    }

    fn describe(&self, found: &Diagnostic) -> String {
        let (name, line) = (found.span.file.name(), found.span.start().0);
        let place = self.file_named(name).map_or(format!("{name}:{line}"), |file| format!("line {}", file.line + line));
        let text = found.span.text().lines().next().unwrap_or_default();
        let (severity, column) = (severity(found.is_error()), extent(found).0);
        format!("{place}:{column} `{text}` {severity}: {}: {}", found.code, found.message)
    }

    fn compare(&self, diagnostics: &[Diagnostic], outcome: &mut Outcome) {
        let mut waiting: Vec<_> = self.markers.iter().collect();
        for found in diagnostics {
            let line = found.span.start().0;
            // A diagnostic outside the case's files, as for a value given by `--input`, is marked before the first line.
            let line_in_case = self.file_named(found.span.file.name()).map(|file| file.line + line);
            let is_met = |marker: &&super::Marker| {
                marker.matches(found, line_in_case.unwrap_or(marker.own_line.min(self.files[0].line + 1)))
            };
            let Some(marker) = waiting.iter().position(is_met).map(|at| waiting.remove(at)) else {
                outcome.faults.push(format!("unexpected: {}", self.describe(found)));
                continue;
            };
            let text = found.span.file.text().lines().nth(line - 1).unwrap_or_default();
            let carets = line_in_case.and_then(|_| marker.with_carets(found, text.len() - text.trim_start().len()));
            outcome.carets.extend(carets.map(|carets| (marker.own_line, carets)));
        }
        outcome.faults.extend(waiting.iter().map(|marker| format!("missing: line {} {}", marker.line, marker.claim())));
    }

    /// A fix must remove its diagnostic, and leave valid YAML. A safe one must also keep the graph.
    fn fix_fault(&self, found: &Diagnostic, fix: &Fix, before: &[Diagnostic]) -> Option<String> {
        let fault = |what: &str| Some(format!("the fix \"{}\" {what}: {}", fix.title, self.describe(found)));
        let mut sources = self.sources();
        let mut edits: Vec<_> = fix.edits.iter().collect();
        edits.sort_by_key(|edit| edit.span.range.start);
        for edit in edits.into_iter().rev() {
            let file = self.file_named(edit.span.file.name()).and_then(|file| sources.get_mut(&file.location));
            let Some(bytes) = file else { return fault("edits no file of the case") };
            bytes.splice(edit.span.range.clone(), edit.text.bytes());
        }
        let after = check(&locate("main.yaml"), &sources, &self.options);
        let count = |all: &[Diagnostic], code| all.iter().filter(|other| other.code == code).count();
        if count(&after, found.code) >= count(before, found.code) {
            return fault("does not remove its diagnostic");
        }
        if count(&after, Code::YamlSyntax) > count(before, Code::YamlSyntax) {
            return fault("breaks the YAML");
        }
        let graph_before = fix.is_safe.then(|| self.graph(&self.sources())).flatten();
        if graph_before.is_some() && graph_before != self.graph(&sources) {
            return fault("is called safe, and changes the graph");
        }
        None
    }

    /// The IR without what only the layout of the text decides. A warning that options deny is no obstacle.
    fn graph(&self, sources: &dyn Sources) -> Option<Vec<u8>> {
        let mut options = self.options.clone();
        options.strict = false;
        options.deny.clear();
        options.deny_warnings = false;
        options.omits_locations = true;
        let mut ir = compile(&locate("main.yaml"), sources, &options).ir?;
        ir.manifest.sources.clear();
        ir.seal();
        let mut bytes = Vec::new();
        ir.write_json(&mut bytes).expect("memory takes any bytes");
        Some(bytes)
    }

    fn twin_fault(&self, twin: &Location, ir: &Value) -> Option<String> {
        let compiled = compile(twin, &self.sources(), &self.options);
        let mut faults: Vec<String> = compiled.diagnostics.iter().map(|found| self.describe(found)).collect();
        let other = compiled.ir.map(|other| verified(&other, &mut faults));
        faults.extend(other.and_then(|other| difference(ir, &other)));
        (!faults.is_empty()).then(|| format!("{twin}: {}", faults.join("\n  ")))
    }
}

fn verified(ir: &scarpia_ir::Ir, faults: &mut Vec<String>) -> Value {
    let mut bytes = Vec::new();
    ir.write_json(&mut bytes).expect("memory takes any bytes");
    faults.extend(ir_faults(&bytes));
    serde_json::from_slice(&bytes).unwrap_or_default()
}

/// What the verifier and the JSON Schema hold against an IR.
pub fn ir_faults(bytes: &[u8]) -> Vec<String> {
    static SCHEMA: LazyLock<jsonschema::Validator> = LazyLock::new(|| {
        jsonschema::validator_for(&scarpia_ir::json_schema()).expect("the IR's schema is a valid one")
    });
    let mut faults: Vec<String> =
        scarpia_ir::verify(bytes).iter().map(|finding| format!("the IR fails verification: {finding}")).collect();
    let document: Value = serde_json::from_slice(bytes).unwrap_or_default();
    let breaches = SCHEMA.iter_errors(&document);
    faults.extend(breaches.map(|breach| format!("the IR breaks its schema at {}", breach.instance_path())));
    faults
}
