//! Reads YAML as kubectl does, where `yes` is true and `0644` is octal, and writes YAML that means the same to all.

use serde_json::Value as Json;
use serde_saphyr::Error as YamlError;
use serde_saphyr::budget::BudgetBreach;

use crate::problem::Error;

/// The default of the limit `nesting`.
const MAX_DEPTH: usize = 100;
const MAX_DOCUMENTS: usize = 100_000;
const MAX_VALUES: usize = 10_000_000;
const MAX_TEXT_BYTES: usize = 64 << 20;

/// The documents of a stream. An error is to follow the file's name. It has its line and column, and none of the text.
pub fn read(text: &str) -> Result<Vec<Json>, String> {
    // kubectl prints several objects as JSON with nothing between them, which is no YAML. JSON is also read faster.
    let as_json: Result<Vec<Json>, _> = serde_json::Deserializer::from_str(text).into_iter().collect();
    if let Ok(documents) = as_json
        && documents.iter().all(Json::is_object)
    {
        return Ok(documents);
    }
    let budget = serde_saphyr::budget! {
        max_documents: MAX_DOCUMENTS,
        max_nodes: MAX_VALUES,
        max_events: 3 * MAX_VALUES,
        max_total_scalar_bytes: MAX_TEXT_BYTES,
        max_depth: MAX_DEPTH,
        // The scanner looks ahead, so its own limit must be past ours.
        flow_nesting_limit: MAX_DEPTH + 4096,
        // One anchor may well serve every object of a list. What the aliases stand for is bounded anyway.
        enforce_alias_anchor_ratio: false,
    };
    let options = serde_saphyr::options! { legacy_octal_numbers: true, with_snippet: false, budget: budget };
    serde_saphyr::from_str_multiple_with_options(text, options).map_err(|error| {
        let place = error.location().map(|at| format!(", at line {}, column {}", at.line(), at.column()));
        match refusal(&error) {
            Some(reason) => format!("{reason}{}", place.unwrap_or_default()),
            None => format!("is not YAML: {error}"),
        }
    })
}

/// Why a text is refused though it may be YAML.
fn refusal(error: &YamlError) -> Option<String> {
    const ALIASES: &str = "has too many aliases, or they stand for too many values";
    Some(match error {
        YamlError::AliasError { error, .. } => return refusal(error),
        YamlError::AliasReplayLimitExceeded { .. } | YamlError::AliasReplayStackDepthExceeded { .. } => ALIASES.into(),
        YamlError::NonFiniteFloat { .. } => "has a number that is not finite, or text that needs quotes".into(),
        YamlError::Budget { breach, .. } => match breach {
            BudgetBreach::Depth { .. } => format!("has more than {MAX_DEPTH} levels of lists and maps"),
            BudgetBreach::Documents { .. } => format!("has more than {MAX_DOCUMENTS} documents"),
            BudgetBreach::Nodes { .. } | BudgetBreach::Events { .. } => format!("has more than {MAX_VALUES} values"),
            BudgetBreach::ScalarBytes { .. } => format!("stands for more than {MAX_TEXT_BYTES} bytes of text"),
            BudgetBreach::Aliases { .. }
            | BudgetBreach::Anchors { .. }
            | BudgetBreach::MergeKeys { .. }
            | BudgetBreach::RecordedAnchorEvents { .. }
            | BudgetBreach::RecordedAnchorBytes { .. } => ALIASES.into(),
            _ => return None,
        },
        _ => return None,
    })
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
