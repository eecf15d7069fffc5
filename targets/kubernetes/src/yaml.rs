//! Reads YAML as kubectl does, where `yes` is true and `0644` is octal, and writes YAML that means the same to all.

use serde_json::Value as Json;

use crate::problem::Error;

/// The documents of a stream. The message of an error has its line and column, and none of the text.
pub fn read(text: &str) -> Result<Vec<Json>, String> {
    // The OpenAPI of a server is large, and the JSON parser is much faster.
    if let Ok(document @ Json::Object(_)) = serde_json::from_str(text) {
        return Ok(vec![document]);
    }
    let budget =
        serde_saphyr::budget! { max_documents: 100_000, max_nodes: 10_000_000, max_events: 30_000_000, max_depth: 100 };
    let options = serde_saphyr::options! { legacy_octal_numbers: true, with_snippet: false, budget: budget };
    serde_saphyr::from_str_multiple_with_options(text, options).map_err(|error| error.to_string())
}

pub fn write(value: &Json) -> Result<String, Error> {
    let options = serde_saphyr::ser_options! { prefer_block_scalars: false };
    serde_saphyr::to_string_with_options(value, options)
        .map_err(|it| Error::CannotRun(format!("cannot write YAML: {it}")))
}

/// A string on one line, as a key or inside brackets.
pub fn scalar(text: &str) -> String {
    const WORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c))
        && !WORDS.contains(&text.to_ascii_lowercase().as_str());
    if is_plain { text.to_owned() } else { Json::from(text).to_string() }
}

/// TOSCA takes a string that starts with `$` for a call, unless it starts with two.
pub fn escaped(text: &str) -> String {
    if text.starts_with('$') { format!("${text}") } else { text.to_owned() }
}
