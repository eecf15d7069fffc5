//! Reads YAML text into any of the IR's types.
//!
//! `yaml_serde` gives the best messages, but stops at 128 levels and at keys of 1,024 bytes, and we write both.
//! Such a text is turned into JSON, and so has the limits of JSON. So is a text that we wrote, since that is faster.

use granit_parser::{Event, Options, Parser, ScalarStyle};
use serde::de::DeserializeOwned;

use super::{MAX_DEPTH, ReadError, parse_json, pointer, too_deep};
use crate::Value;

pub(super) fn parse_yaml<T: DeserializeOwned + Send>(text: &str) -> Result<T, ReadError> {
    let error = match serde_path_to_error::deserialize(serde_yaml::Deserializer::from_str(text)) {
        Ok(parsed) => return Ok(parsed),
        Err(error) => error,
    };
    let message = error.inner().to_string();
    if is_past_a_limit(&message)
        && let Some(json) = to_json(text)?
    {
        // A place in the JSON would mean nothing to the reader.
        return parse_json(&json).map_err(|error| ReadError { position: None, ..error });
    }
    let position = error.inner().location().map(|at| (at.line(), at.column()));
    Err(ReadError { pointer: pointer(error.path()), ..ReadError::new(&message, position) })
}

fn is_past_a_limit(message: &str) -> bool {
    let signs = ["recursion limit exceeded", "while scanning a simple key", "mapping values are not allowed"];
    signs.iter().any(|sign| message.contains(sign))
}

/// A list or map whose end has not come yet.
struct Open {
    is_map: bool,
    /// How many items it has so far. A key and its value are two.
    children: usize,
}

/// Gives `None` for a syntax error, and for what we never write: an alias, a tag, or a key that is no scalar.
pub(super) fn to_json(text: &str) -> Result<Option<Vec<u8>>, ReadError> {
    let mut options = Options::default();
    // The scanner looks ahead, so its own limits must be past ours.
    options.flow_nesting_limit = 4 * MAX_DEPTH;
    options.block_nesting_limit = 4 * MAX_DEPTH;
    let mut json = Vec::with_capacity(text.len());
    let mut open: Vec<Open> = Vec::new();
    for event in Parser::new_from_str_with_options(text, options) {
        let Ok((event, _)) = event else { return Ok(None) };
        match event {
            Event::Scalar { value, style, tag: None, .. } => {
                let is_key = start_child(&mut json, &mut open);
                let written = match plain_value(&value, style).filter(|_| !is_key) {
                    Some(other) => serde_json::to_writer(&mut json, &other),
                    None => serde_json::to_writer(&mut json, &value),
                };
                written.expect("a scalar has a form in JSON");
            }
            Event::MappingStart { tag: None, .. } | Event::SequenceStart { tag: None, .. } => {
                if start_child(&mut json, &mut open) {
                    return Ok(None);
                }
                let is_map = matches!(event, Event::MappingStart { .. });
                json.push(if is_map { b'{' } else { b'[' });
                open.push(Open { is_map, children: 0 });
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                json.extend(open.pop().map(|closed| if closed.is_map { b'}' } else { b']' }));
            }
            Event::Scalar { .. } | Event::MappingStart { .. } | Event::SequenceStart { .. } | Event::Alias { .. } => {
                return Ok(None);
            }
            _ => {}
        }
        if open.len() > MAX_DEPTH {
            return Err(too_deep());
        }
    }
    Ok(Some(json))
}

/// Writes the comma or colon before an item, and says whether the item is a key.
fn start_child(json: &mut Vec<u8>, open: &mut [Open]) -> bool {
    let Some(parent) = open.last_mut() else { return false };
    let is_key = parent.is_map && parent.children.is_multiple_of(2);
    if parent.children > 0 {
        json.push(if parent.is_map && !is_key { b':' } else { b',' });
    }
    parent.children += 1;
    is_key
}

/// What a scalar is, unless it is a string. `yaml_serde` decides, as it does in other documents.
fn plain_value(text: &str, style: ScalarStyle) -> Option<Value> {
    let is_word = || ["true", "false", "null"].iter().any(|word| text.eq_ignore_ascii_case(word));
    // Asking it costs far more than the rest of the reading, so the common cases are settled here.
    match text.as_bytes() {
        _ if !style.is_plain() => return None,
        b"true" => return Some(true.into()),
        b"false" => return Some(false.into()),
        b"0" => return Some(0.into()),
        [b'1'..=b'9', ..] if let Ok(number) = text.parse::<u32>() => return Some(i64::from(number).into()),
        [first, ..] if first.is_ascii_alphabetic() && !is_word() => return None,
        _ => {}
    }
    let value = serde_yaml::from_str(text).ok()?;
    (!matches!(value, Value::String(_) | Value::List(_) | Value::Map(_))).then_some(value)
}
