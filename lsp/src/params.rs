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
            json!({ "capabilities": {} })
        }
        "initialized" => json!({}),
        "shutdown" => {
            message["params"] = Value::Null;
            return;
        }
        "textDocument/didOpen" => json!({ "textDocument": { "languageId": "yaml" } }),
        "textDocument/references" => json!({ "context": { "includeDeclaration": true } }),
        "textDocument/codeAction" => json!({ "context": { "diagnostics": [] } }),
        "workspace/symbol" => json!({ "query": "" }),
        "workspace/didChangeWatchedFiles" => json!({ "changes": [] }),
        _ => return,
    };
    fill_in(&mut message["params"], defaults);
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
        "textDocument/didChange" => check::<lsp::DidChangeTextDocumentParams>(params),
        "textDocument/didClose" => check::<lsp::DidCloseTextDocumentParams>(params),
        "workspace/didChangeWatchedFiles" => check::<lsp::DidChangeWatchedFilesParams>(params),
        "workspace/didChangeWorkspaceFolders" => check::<lsp::DidChangeWorkspaceFoldersParams>(params),
        _ => Ok(()),
    }
}
