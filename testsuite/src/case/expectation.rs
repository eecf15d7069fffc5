//! What a case's header says of the IR.

use std::collections::BTreeMap;

use serde_json::Value;

pub(super) struct Expectation {
    line: usize,
    claim: Claim,
}

enum Claim {
    /// What stands at a path, or that nothing does.
    At { path: String, value: Option<Value> },
    /// The targets of one requirement of a node, in order.
    Targets { source: String, requirement: String, targets: Vec<String> },
}

impl Expectation {
    pub(super) fn parse(directive: &str, text: &str, line: usize) -> Result<Self, String> {
        let sides = || text.split_once(" = ").ok_or("expected `NAME = JSON`");
        let json = |text: &str| serde_json::from_str(text).map_err(|error| format!("bad JSON: {error}"));
        let claim = match directive {
            "absent" => Claim::At { path: text.into(), value: None },
            "expect" => Claim::At { path: sides()?.0.into(), value: Some(json(sides()?.1)?) },
            "output" => Claim::At { path: format!("/outputs/{}/value", sides()?.0), value: Some(json(sides()?.1)?) },
            "value" => {
                let (node, property) = member(sides()?.0)?;
                let node = node.replace('/', "~1");
                Claim::At { path: format!("/nodes/{node}/properties/{property}/value"), value: Some(json(sides()?.1)?) }
            }
            "targets" => {
                let (name, targets) = text.split_once(" =").ok_or("expected `NODE.REQUIREMENT = NODE…`")?;
                let (source, requirement) = member(name)?;
                Claim::Targets { source, requirement, targets: targets.split_whitespace().map(node_id).collect() }
            }
            _ => return Err(format!("there is no directive `{directive}`")),
        };
        Ok(Self { line, claim })
    }

    pub(super) fn fault(&self, ir: &Value) -> Option<String> {
        let fault = match &self.claim {
            Claim::At { path, value } => {
                let steps: Vec<&str> = path.split('/').skip(1).collect();
                match (select(ir, &steps), value) {
                    (Some(found), Some(wanted)) if is_same(&found, wanted) => return None,
                    (Some(found), _) => format!("{path} is {found}"),
                    (None, None) if select(ir, &steps[..steps.len().saturating_sub(1)]).is_some() => return None,
                    (None, _) => {
                        let mut parents =
                            (1..steps.len()).rev().filter_map(|end| Some((end, select(ir, &steps[..end])?)));
                        let nearest = parents
                            .next()
                            .map(|(end, found)| format!("; /{} is {:.400}", steps[..end].join("/"), found.to_string()));
                        format!("there is no {path}{}", nearest.unwrap_or_default())
                    }
                }
            }
            Claim::Targets { source, requirement, targets } => {
                let found: Vec<&str> = (ir["relationships"].as_array().into_iter().flatten())
                    .filter(|link| link["source"] == **source && link["requirement"] == **requirement)
                    .filter_map(|link| link["target"].as_str())
                    .collect();
                match select(ir, &["nodes", source]) {
                    Some(_) if found == *targets => return None,
                    Some(_) => format!("{source}.{requirement} has the targets {found:?}"),
                    None => format!("there is no node {source}"),
                }
            }
        };
        Some(format!("line {}: {fault}", self.line))
    }
}

fn node_id(name: &str) -> String {
    if name.ends_with(']') { name.into() } else { format!("{name}[0]") }
}

fn member(text: &str) -> Result<(String, String), &'static str> {
    text.trim().split_once('.').map(|(node, name)| (node_id(node), name.into())).ok_or("expected `NODE.NAME`")
}

fn select(value: &Value, steps: &[&str]) -> Option<Value> {
    let Some((&step, rest)) = steps.split_first() else { return Some(value.clone()) };
    let step = step.replace("~1", "/").replace("~0", "~");
    match value {
        Value::Array(items) if step == "*" => Some(items.iter().filter_map(|item| select(item, rest)).collect()),
        Value::Object(map) if step == "*" => Some(map.values().filter_map(|item| select(item, rest)).collect()),
        Value::Array(items) => {
            let named = || items.iter().find(|item| item["id"] == step || item["name"] == step);
            select(step.parse().map_or_else(|_| named(), |index: usize| items.get(index))?, rest)
        }
        _ => select(value.get(step)?, rest),
    }
}

/// JSON does not tell `2` from `2.0`.
pub(crate) fn is_same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => left.as_f64() == right.as_f64(),
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| is_same(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left.iter().all(|(key, left)| right.get(key).is_some_and(|right| is_same(left, right)))
        }
        _ => left == right,
    }
}

/// The nodes, values and relationships of an IR, by path. Types and unset slots are left out.
fn graph(ir: &Value) -> BTreeMap<String, &Value> {
    const FACTS: &[&str] = &["id", "depends_on", "target", "capability", "file", "value", "expr"];
    let parts = ["inputs", "nodes", "relationships", "open_requirements", "outputs"];
    let mut waiting: Vec<(String, &Value)> = parts.iter().map(|part| (format!("/{part}"), &ir[part])).collect();
    let mut facts = BTreeMap::new();
    while let Some((path, value)) = waiting.pop() {
        match (path.rsplit('/').next().unwrap_or_default(), value) {
            // Simple Profile gives this attribute to everything, and TOSCA 2.0 has none like it.
            ("tosca_name", _) => {}
            (key, _) if FACTS.contains(&key) => drop(facts.insert(path, value)),
            (_, Value::Array(items)) => {
                waiting.extend((0..).zip(items).map(|(at, item)| (format!("{path}/{at}"), item)))
            }
            (_, Value::Object(map)) => waiting.extend(map.iter().map(|(key, item)| (format!("{path}/{key}"), item))),
            _ => {}
        }
    }
    facts
}

/// The first place at which two graphs differ.
pub(super) fn difference(ir: &Value, other: &Value) -> Option<String> {
    let (here, there) = (graph(ir), graph(other));
    let path = here.keys().chain(there.keys()).find(|path| here.get(*path) != there.get(*path))?;
    Some(format!("{path} is {:?} here and {:?} there", here.get(path), there.get(path)))
}
