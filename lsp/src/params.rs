//! Looks at a message's parameters before `tower-lsp-server` gives them their type.
//!
//! The types refuse a whole message for a fault in a part that the server never reads, so such parts are repaired.
//! The library drops a notification that does not fit without a word, so the reason is found here.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::Request;

use crate::lsp;
use crate::outbox::Outbox;

/// Adds what the protocol requires and the server can do without, and takes out capabilities that do not fit.
pub fn repair(message: &mut Value, outbox: &Outbox) {
    let defaults = match message["method"].as_str().unwrap_or_default() {
        "initialize" => {
            if let Some(capabilities) = message.pointer_mut("/params/capabilities") {
                drop_malformed_capabilities(capabilities, outbox);
            }
            if let Some(process) = message.pointer_mut("/params/processId") {
                *process = Value::Null;
            }
            name_folders(message.pointer_mut("/params/workspaceFolders"));
            json!({ "capabilities": {} })
        }
        "initialized" => json!({}),
        "shutdown" => {
            message["params"] = Value::Null;
            return;
        }
        "textDocument/didOpen" => {
            hold_within_range(message.pointer_mut("/params/textDocument/version"));
            json!({ "textDocument": { "languageId": "yaml", "version": 0 } })
        }
        "textDocument/didChange" => {
            hold_within_range(message.pointer_mut("/params/textDocument/version"));
            entries(message.pointer_mut("/params/contentChanges")).for_each(repair_change);
            json!({ "textDocument": { "version": 0 } })
        }
        "workspace/didChangeWorkspaceFolders" => {
            name_folders(message.pointer_mut("/params/event/added"));
            name_folders(message.pointer_mut("/params/event/removed"));
            json!({ "event": { "added": [], "removed": [] } })
        }
        "textDocument/references" => json!({ "context": { "includeDeclaration": true } }),
        "textDocument/codeAction" => json!({ "context": { "diagnostics": [] } }),
        "textDocument/formatting" => json!({ "options": { "tabSize": 2, "insertSpaces": true } }),
        "workspace/symbol" => json!({ "query": "" }),
        "workspace/didChangeWatchedFiles" => json!({ "changes": [] }),
        _ => return,
    };
    fill_in(&mut message["params"], defaults);
}

fn entries(list: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    list.and_then(Value::as_array_mut).into_iter().flatten()
}

fn name_folders(folders: Option<&mut Value>) {
    entries(folders).for_each(|folder| fill_in(folder, json!({ "name": "" })));
}

/// Some editors write a huge number for "to the end".
fn hold_within_range(number: Option<&mut Value>) {
    if let Some(number) = number.filter(|number| number.as_f64().is_some_and(|value| value > i32::MAX.into())) {
        *number = i32::MAX.into();
    }
}

fn repair_change(change: &mut Value) {
    for place in ["/range/start/line", "/range/start/character", "/range/end/line", "/range/end/character"] {
        hold_within_range(change.pointer_mut(place));
    }
    if let Some(fields) = change.as_object_mut() {
        fields.remove("rangeLength");
    }
}

/// The types would take an edit with a malformed range for one with none, whose text replaces the whole buffer.
fn check_ranges(params: &Value) -> serde_json::Result<()> {
    let ranges = params["contentChanges"].as_array().into_iter().flatten().map(|change| &change["range"]);
    ranges.filter(|range| !range.is_null()).try_for_each(|range| lsp::Range::deserialize(range).map(drop))
}

fn fill_in(given: &mut Value, defaults: Value) {
    // Editors that are written in Lua cannot tell an empty list from an empty map.
    if given.is_null() || given.as_array().is_some_and(Vec::is_empty) {
        *given = defaults;
    } else if let (Value::Object(given), Value::Object(defaults)) = (given, defaults) {
        for (key, default) in defaults {
            fill_in(given.entry(key).or_insert(Value::Null), default);
        }
    }
}

/// One odd capability must not keep the server from starting.
fn drop_malformed_capabilities(capabilities: &mut Value, outbox: &Outbox) {
    let Value::Object(groups) = capabilities else { return };
    groups.retain(|_, features| features.is_object());
    for (group, features) in groups {
        let Value::Object(features) = features else { continue };
        features.retain(|name, feature| {
            let alone = lsp::ClientCapabilities::deserialize(json!({ group: { name: feature } }));
            if let Err(error) = &alone {
                outbox.log_error(format!("the malformed capability `{group}.{name}` is ignored: {error}"));
            }
            alone.is_ok()
        });
    }
}

/// Fails if the parameters of a notification that the server acts on do not fit their type.
pub fn check_notification(notification: &Request) -> serde_json::Result<()> {
    fn check<P: DeserializeOwned>(params: &Value) -> serde_json::Result<()> {
        P::deserialize(params).map(drop)
    }
    let params = notification.params().unwrap_or(&Value::Null);
    match notification.method() {
        "initialized" => check::<lsp::InitializedParams>(params),
        "$/cancelRequest" => check::<lsp::CancelParams>(params),
        "textDocument/didOpen" => check::<lsp::DidOpenTextDocumentParams>(params),
        "textDocument/didChange" => check::<lsp::DidChangeTextDocumentParams>(params).and(check_ranges(params)),
        "textDocument/didClose" => check::<lsp::DidCloseTextDocumentParams>(params),
        "workspace/didChangeWatchedFiles" => check::<lsp::DidChangeWatchedFilesParams>(params),
        "workspace/didChangeWorkspaceFolders" => check::<lsp::DidChangeWorkspaceFoldersParams>(params),
        _ => Ok(()),
    }
}
