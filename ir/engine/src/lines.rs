//! The protocol as JSON: takes the text of one request, and gives that of its answer.
//!
//! Invariant: no error quotes a value, which may be a secret.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::protocol::{Error, ErrorCode, Request, Response};

/// One line of output.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Answer {
    /// The request was taken.
    Taken(Box<Response>),
    /// The request was refused, and has changed nothing.
    Refused { error: Error },
}

pub(crate) fn read_request(line: &[u8]) -> Result<Request, Error> {
    let malformed = |message: String| Error::new(ErrorCode::Malformed, message);
    let text = std::str::from_utf8(line).map_err(|_| malformed("the line is not UTF-8".into()))?;
    // Some writers put a byte order mark ahead of their first line.
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    // Serde would also take a list for an object.
    if !text.trim_start().starts_with('{') {
        return Err(malformed("a request is a JSON object with a `kind`".into()));
    }
    serde_json::from_str(text).map_err(|error| malformed(misfit_field(text).unwrap_or_else(|| without_value(&error))))
}

/// Serde does not say which field has the wrong type, so each is tried alone.
fn misfit_field(text: &str) -> Option<String> {
    let mut fields: serde_json::Map<String, serde_json::Value> = serde_json::from_str(text).ok()?;
    let kind = fields.remove("kind").filter(serde_json::Value::is_string)?;
    fields.into_iter().find_map(|(name, value)| {
        let error = serde_json::from_value::<Request>(json!({ "kind": kind, name.as_str(): value })).err()?;
        error.to_string().starts_with("invalid ").then(|| format!("in `{name}`: {}", without_value(&error)))
    })
}

/// Serde quotes the value that it did not expect.
pub(crate) fn without_value(error: &serde_json::Error) -> String {
    let message = error.to_string();
    match message.rsplit_once(", expected ") {
        Some((found, expected)) if found.starts_with("invalid ") => {
            let expected = expected.replace("i64", "an integer").replace("u64", "an integer that is not negative");
            format!("a field has the wrong type: expected {expected}")
        }
        _ => message,
    }
}

pub(crate) fn write_answer(answer: Result<Response, Error>) -> String {
    let answer = answer.map_or_else(|error| Answer::Refused { error }, |response| Answer::Taken(Box::new(response)));
    serde_json::to_string(&answer).expect("every key of an answer is a string")
}

/// The answer to a line that was too long to be read.
pub fn line_too_long(message: String) -> String {
    write_answer(Err(Error::new(ErrorCode::Malformed, message)))
}

/// The JSON Schema (draft 2020-12) of one line. `#/$defs/Request` is a line in, and `#/$defs/Answer` a line out.
pub fn json_schema() -> serde_json::Value {
    let settings = schemars::generate::SchemaSettings::draft2020_12;
    let mut requests = settings().for_deserialize().into_generator();
    let mut answers = settings().for_serialize().into_generator();
    let lines = [requests.subschema_for::<Request>(), answers.subschema_for::<Answer>()];
    let mut definitions = answers.take_definitions(true);
    definitions.extend(requests.take_definitions(true));
    let mut schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Engine",
        "description": "One line to or from `scarpia engine`. Skip the kinds and fields of an answer that you do not know.",
        "oneOf": lines,
        "$defs": definitions,
    });
    schema.sort_all_objects();
    schema
}
