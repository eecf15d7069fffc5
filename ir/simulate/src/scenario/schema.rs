//! The JSON Schema of a scenario, for editors.

use serde_json::{Value, json};

use crate::failure::FAULTS;

fn object(description: &str, required: &[&str], properties: Value) -> Value {
    json!({
        "description": description,
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

fn of_type(kind: &str, description: &str) -> Value {
    json!({ "description": description, "type": kind })
}

/// A list or map may also be left empty after its key.
fn optional(kind: &str, description: &str) -> Value {
    json!({ "description": description, "type": [kind, "null"] })
}

fn list(description: &str, items: Value) -> Value {
    json!({ "description": description, "type": ["array", "null"], "items": items })
}

/// A map with exactly one of these keys.
fn one_key(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": false, "minProperties": 1, "maxProperties": 1 })
}

/// The JSON Schema (draft 2020-12) of a scenario.
pub fn json_schema() -> Value {
    let template = of_type("string", "A template, a CSAR, a compiled IR or a snapshot, relative to this file.");
    let inputs = optional("object", "Values of the service's inputs.");
    let node = of_type("string", "An instance, as in `worker[3]`, a node template, or a relationship's id.");
    let operation = of_type("string", "`Interface.operation`.");
    let send = json!({ "$ref": "#/$defs/send" });
    let answers = json!({ "$ref": "#/$defs/answers" });
    let calls = json!({ "operation": operation, "node": node, "count": { "type": "integer", "minimum": 0 } });
    let count = json!({ "type": "integer", "minimum": 0 });
    let counts = json!({ "create": count, "update": count, "replace": count, "delete": count });
    let run = json!({
        "workflow": of_type("string", "The name of a workflow of the service."),
        "inputs": optional("object", "Values of the workflow's inputs."),
    });
    let choices = json!({
        "send": send,
        "together": { "description": "Events whose handlers may overlap.", "type": "array", "items": one_key(json!({ "send": send })) },
        "wait": { "description": "Moves the clock on, as in `5 m`, and fires the timers that fall due.", "type": "string", "pattern": "^[0-9.]+ *(ms|s|m|h|d)$" },
        "run": object("Runs a workflow.", &["workflow"], run),
        "operations": answers,
    });
    let any = json!({
        "of": { "description": "The steps to choose from.", "type": "array", "minItems": 1, "items": one_key(choices.clone()) },
        "length": { "description": "The most steps in a sequence.", "type": "integer", "minimum": 1 },
    });
    let mut step = choices;
    step["expect"] = of_type("string", "An expression, `$( … )`, that must be true.");
    step["expect_calls"] = object("How often the step before has called an operation.", &["operation", "count"], calls);
    step["expect_plan"] = object("How many nodes the last update changes. A count that is left out is 0.", &[], counts);
    step["expect_fault"] =
        json!({ "description": "The fault in which the step before ends.", "enum": FAULTS.map(|code| code.name()) });
    step["update"] =
        object("Applies the plan to a new revision.", &[], json!({ "template": template, "inputs": inputs }));
    step["any"] = object("With `--explore`, every sequence of some steps.", &["of", "length"], any);
    let step = one_key(step);
    let answer = json!({
        "operation": operation,
        "node": node,
        "outputs": optional("object", "What it gives."),
        "fail": of_type("boolean", "Whether it fails."),
    });
    let message = json!({
        "to": node,
        "event": of_type("string", "A declared event, `Interface.notification`, or the event of a policy trigger."),
        "payload": optional("object", "The fields that it carries."),
    });
    let top = json!({
        "template": template,
        "description": of_type("string", "What the scenario shows."),
        "inputs": inputs,
        "inputs_file": of_type("string", "A file of input values, relative to this file. `inputs` wins over it."),
        "start": of_type("string", "The date at which the clock starts, as in `2030-01-31T12:00:00Z`."),
        "deploy": of_type("boolean", "Whether to start with the plan from nothing, which calls lifecycle operations."),
        "operations": answers,
        "steps": list("Each runs until no event is pending.", step),
    });
    let mut schema = object("A test of a service, for `scarpia simulate`.", &["template"], top);
    schema["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
    schema["title"] = json!("Scenario");
    schema["$defs"] = json!({
        "send": object("Sends an event from outside.", &["to", "event"], message),
        "answers": list("What operations answer. By default they succeed.", object("One answer.", &["operation"], answer)),
    });
    schema
}
