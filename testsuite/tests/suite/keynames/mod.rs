//! Nothing that an author writes is dropped: each row of the keyname tables changes the IR or gives a diagnostic.
//!
//! Each sample of `samples.txt` is compiled with and without its keyname. A row that has no sample fails the test.
//! The one exception is a row that its table marks as a comment: prose for which the IR has no place.
//! The manual marks those too, and the test holds them to changing nothing.

mod samples;

use std::collections::BTreeMap;

use rayon::prelude::*;
use samples::{Sample, Samples};
use scarpia_compiler::{Diagnostic, Options, compile};
use scarpia_grammar::Dialect;
use scarpia_grammar::keynames::{Entity, Keyname};
use scarpia_testsuite::case::{ir_faults, locate};
use serde_json::Value;

#[test]
fn every_keyname_has_an_effect() {
    let samples = Samples::read();
    let rows: Vec<(Entity, &Keyname)> =
        Entity::ALL.iter().flat_map(|&entity| entity.table().iter().map(move |row| (entity, row))).collect();
    let faults: Vec<String> = rows
        .par_iter()
        .filter_map(|&(entity, row)| {
            let dialect = latest_dialect(row);
            let fault = match samples.find(entity, row.name, dialect) {
                Some(sample) => judge(row, sample, dialect, &samples.files).err()?,
                None => "there is no sample".to_owned(),
            };
            Some(format!("`{}` of {entity:?}, in {}: {fault}", row.name, dialect.title()))
        })
        .collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// The latest standard that has the row, or else Scarpia's own dialect.
fn latest_dialect(row: &Keyname) -> Dialect {
    let standard = Dialect::ALL.into_iter().filter(|dialect| !dialect.is_scarpia());
    let own = if row.dialects.contains(Dialect::Scarpia1_0) { Dialect::Scarpia1_0 } else { Dialect::Scarpia1_1 };
    standard.filter(|dialect| row.dialects.contains(*dialect)).max().unwrap_or(own)
}

fn judge(row: &Keyname, sample: &Sample, dialect: Dialect, files: &BTreeMap<String, String>) -> Result<(), String> {
    let without = Outcome::of(&sample.text_without(dialect), files)?;
    let with = Outcome::of(&sample.text_with(dialect), files)?;
    if let Some(code) = &sample.code {
        return match (without.has(code), with.has(code)) {
            (true, false) | (false, true) => Ok(()),
            _ => Err(format!("it does not decide `{code}`: {} without it, {} with it", without.said(), with.said())),
        };
    }
    match (without.graph()? == with.graph()?, row.is_comment) {
        (true, false) => Err("it changes nothing".into()),
        (false, true) => Err("it is marked as a comment, and it changes the IR".into()),
        _ => Ok(()),
    }
}

struct Outcome {
    diagnostics: Vec<Diagnostic>,
    ir: Option<Value>,
}

impl Outcome {
    fn of(text: &str, files: &BTreeMap<String, String>) -> Result<Self, String> {
        let mut sources: BTreeMap<_, _> =
            files.iter().map(|(name, text)| (locate(name), text.clone().into_bytes())).collect();
        sources.insert(locate("main.yaml"), text.as_bytes().to_vec());
        let compiled = compile(&locate("main.yaml"), &sources, &Options::default());
        let mut outcome = Self { diagnostics: compiled.diagnostics, ir: None };
        if let Some(ir) = compiled.ir {
            let mut bytes = Vec::new();
            ir.write_json(&mut bytes).unwrap();
            if let Some(fault) = ir_faults(&bytes).pop() {
                return Err(fault);
            }
            outcome.ir = Some(serde_json::from_slice(&bytes).unwrap());
        }
        Ok(outcome)
    }

    fn has(&self, code: &str) -> bool {
        self.diagnostics.iter().any(|found| found.code.name() == code)
    }

    fn said(&self) -> String {
        let all: Vec<String> =
            self.diagnostics.iter().map(|found| format!("{}: {}", found.code, found.message)).collect();
        format!("{all:?}")
    }

    /// The IR, less what any edit of the text changes.
    fn graph(&self) -> Result<Value, String> {
        let mut ir = self.ir.clone().ok_or_else(|| format!("there is no IR: {}", self.said()))?;
        ir["manifest"].take();
        forget_locations(&mut ir);
        Ok(ir)
    }
}

fn forget_locations(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.remove("location");
            fields.values_mut().for_each(forget_locations);
        }
        Value::Array(items) => items.iter_mut().for_each(forget_locations),
        _ => {}
    }
}
