//! Finds what the reader took though the schema does not allow it. Serde reads a list as a struct's
//! fields in order, and a YAML number as a string, where another vendor's reader would stop.

use serde_json::Value as Json;

use super::{At, Finding, FindingKind};
use crate::typing::kind;
use crate::{Ir, Map, Value};

/// Compares the document as it is written with what was read from it.
pub(super) fn misread(document: Map<Value>, digest: &str, ir: &Ir) -> Vec<Finding> {
    let mut findings = Vec::new();
    // Equal digests prove that nothing outside `state` was read amiss, which spares a copy of the graph.
    let (at, written, read) = if ir.digest().is_some_and(|read| read == digest) {
        (At::top("state"), document.get("state").cloned().unwrap_or_default(), serde_json::to_value(&ir.state))
    } else {
        (At::Root, Value::Map(document), serde_json::to_value(ir))
    };
    compare(at, &written, &read.unwrap_or_default(), &mut findings);
    findings
}

fn compare(at: At<'_>, written: &Value, read: &Json, findings: &mut Vec<Finding>) {
    let expected = match (written, read) {
        (Value::Map(written), Json::Object(read)) => {
            let known = written.iter().filter_map(|(key, written)| Some((key, written, read.get(key.as_str())?)));
            return known.for_each(|(key, written, read)| compare(at.key(key), written, read, findings));
        }
        (Value::List(written), Json::Array(read)) => {
            let items = written.iter().zip(read).enumerate();
            return items.for_each(|(index, (written, read))| compare(at.index(index), written, read, findings));
        }
        (Value::String(_), Json::String(_)) => return,
        (_, Json::Object(_)) => "a map",
        (_, Json::String(_)) => "a string",
        _ => return,
    };
    findings.push(Finding::new(
        FindingKind::Malformed,
        at.pointer(),
        &format!("expected {expected}, found {}", kind(written)),
    ));
}
