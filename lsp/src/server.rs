//! Answers one message at a time. Invariant: every request gets exactly one response, even if its handler panics.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};

use crate::Host;
use crate::client::{self, Client};
use crate::features::{self, Board, Query, Refusal};
use crate::workspace::Workspace;

/// The requests that have been read and not yet answered, each with whether it is cancelled.
#[derive(Clone, Default)]
pub struct Pending(Arc<Mutex<HashMap<RequestId, bool>>>);

impl Pending {
    fn lock(&self) -> MutexGuard<'_, HashMap<RequestId, bool>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes note of a message as soon as it is read.
    pub fn note(&self, message: &Message) {
        match message {
            Message::Request(request) => _ = self.lock().insert(request.id.clone(), false),
            Message::Notification(note) if note.method == "$/cancelRequest" => {
                if let Ok(id) = serde_json::from_value(note.params["id"].clone()) {
                    self.lock().entry(id).and_modify(|is_cancelled| *is_cancelled = true);
                }
            }
            _ => {}
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    New,
    Running,
    ShutDown,
}

pub struct Server {
    workspace: Workspace,
    board: Board,
    pending: Pending,
    stage: Stage,
    has_exited: bool,
    requests_sent: i32,
}

/// Runs some work, and turns a panic into a message for the user.
pub fn guarded<R>(work: impl FnOnce() -> R) -> Result<R, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("Scarpia met a bug of its own: {}", text.unwrap_or("no details"))
    })
}

pub fn log_error(text: &str) -> Message {
    Notification::new("window/logMessage".to_owned(), json!({ "type": 1, "message": text })).into()
}

impl Server {
    pub fn new(host: Box<dyn Host>) -> Self {
        Self {
            workspace: Workspace::new(host),
            board: Board::default(),
            pending: Pending::default(),
            stage: Stage::New,
            has_exited: false,
            requests_sent: 0,
        }
    }

    pub fn pending(&self) -> Pending {
        self.pending.clone()
    }

    pub(crate) fn has_exited(&self) -> bool {
        self.has_exited
    }

    pub(crate) fn has_shut_down(&self) -> bool {
        self.stage == Stage::ShutDown
    }

    pub(crate) fn has_stale_diagnostics(&self) -> bool {
        self.stage == Stage::Running && !self.workspace.stale.is_empty()
    }

    /// How often the imports of the open files had to be declared.
    pub fn declarations(&self) -> usize {
        self.workspace.declarations()
    }

    /// Brings the diagnostics up to date with the buffers and the disk, and gives the messages that say so.
    pub fn idle(&mut self) -> Vec<Message> {
        if self.stage != Stage::Running {
            return Vec::new();
        }
        self.workspace.look_at_disk();
        // An editor asks again by itself only for the file that is being typed in.
        let affects_others = std::mem::take(&mut self.workspace.has_started_again) || self.workspace.stale.len() > 1;
        let mut messages = self.board.update(&mut self.workspace);
        for method in self.workspace.client.refreshes.clone().into_iter().filter(|_| affects_others) {
            messages.push(self.ask(method, Value::Null));
        }
        messages
    }

    /// Gives the messages to send in return.
    pub fn receive(&mut self, message: Message) -> Vec<Message> {
        match message {
            Message::Request(Request { id, method, params }) => {
                let answer = guarded(|| self.answer(&id, &method, &params));
                self.pending.lock().remove(&id);
                let response = match answer.unwrap_or_else(|text| Err(Refusal(ErrorCode::InternalError, text))) {
                    Ok(result) => Response { id, response_result: Ok(result) },
                    Err(Refusal(code, text)) => Response::new_err(id, code as i32, text),
                };
                vec![response.into()]
            }
            Message::Notification(Notification { method, params }) => {
                Vec::from_iter(guarded(|| self.hear(&method, &params)).unwrap_or_else(|text| Some(log_error(&text))))
            }
            Message::Response(_) => Vec::new(),
        }
    }

    fn ask(&mut self, method: &str, params: Value) -> Message {
        self.requests_sent = self.requests_sent.wrapping_add(1);
        Request::new(self.requests_sent.into(), method.to_owned(), params).into()
    }

    fn answer(&mut self, id: &RequestId, method: &str, params: &Value) -> Result<Value, Refusal> {
        let refuse = |code, text: &str| Err(Refusal(code, text.to_owned()));
        match (self.stage, method) {
            (Stage::New, "initialize") => {
                (self.stage, self.workspace.client) = (Stage::Running, Client::new(params));
                Ok(json!({
                    "capabilities": features::capabilities(&self.workspace.client),
                    "serverInfo": { "name": "scarpia", "version": env!("CARGO_PKG_VERSION") },
                }))
            }
            (Stage::New, _) => refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            (Stage::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
            (Stage::Running, "initialize") => refuse(ErrorCode::InvalidRequest, "the server is running already"),
            (Stage::Running, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (Stage::Running, _) => {
                let is_cancelled = || self.pending.lock().get(id) == Some(&true);
                let (workspace, board) = (&mut self.workspace, &self.board);
                Query { workspace, board, params, is_cancelled: &is_cancelled }.answer(method)
            }
        }
    }

    fn hear(&mut self, method: &str, params: &Value) -> Option<Message> {
        self.has_exited |= method == "exit";
        if self.stage != Stage::Running {
            return None;
        }
        let (workspace, document) = (&mut self.workspace, &params["textDocument"]);
        let (uri, version) = (document["uri"].as_str(), document["version"].clone());
        match method {
            "initialized" if workspace.client.watches_files => {
                let watchers = json!({ "watchers": [{ "globPattern": "**/*.{yaml,yml,tosca,toml,lock,csar}" }] });
                let method = "workspace/didChangeWatchedFiles";
                let registration = json!({ "id": "files", "method": method, "registerOptions": watchers });
                return Some(self.ask("client/registerCapability", json!({ "registrations": [registration] })));
            }
            "textDocument/didOpen" => workspace.open(uri?, version, document["text"].as_str()?),
            "textDocument/didChange" => workspace.change(uri?, version, params["contentChanges"].as_array()?),
            "textDocument/didClose" => workspace.close(uri?),
            "workspace/didChangeWatchedFiles" => workspace.start_again(),
            "workspace/didChangeWorkspaceFolders" => {
                let removed: Vec<_> = client::folders(&params["event"]["removed"]).collect();
                workspace.client.folders.retain(|folder| !removed.contains(folder));
                workspace.client.folders.extend(client::folders(&params["event"]["added"]));
            }
            _ => {}
        }
        None
    }
}
