//! What the server tells the editor unasked. Invariant: sending never waits, neither for room nor for an answer.

use std::fmt::Display;

use futures_util::FutureExt;
use tower_lsp_server::Client;
use tower_lsp_server::jsonrpc::Request;
use tower_service::Service;

use crate::lsp;

#[derive(Clone)]
pub struct Outbox(Client);

/// The client sends each message through a new sender, for which its channel always has a place. So the first poll
/// queues the message, and all that is left of the future is waiting.
fn post(sending: impl Future) {
    sending.now_or_never();
}

impl Outbox {
    pub fn new(client: Client) -> Self {
        Self(client)
    }

    pub fn log_error(&self, text: impl Display) {
        post(self.0.log_message(lsp::MessageType::Error, text));
    }

    pub fn publish(&self, params: lsp::PublishDiagnosticsParams) {
        post(self.0.publish_diagnostics(params.uri, params.diagnostics, params.version));
    }

    pub fn register(&self, registration: lsp::Registration) {
        post(self.0.register_capability(vec![registration]));
    }

    /// Sends a request with no parameters. The client's own methods write `"params": null`, which JSON-RPC forbids.
    pub fn ask<R: lsp::Request<Params = ()>>(&self) {
        let request = Request::build(R::METHOD.to_string()).id(self.0.next_request_id()).finish();
        post(self.0.clone().call(request));
    }
}
