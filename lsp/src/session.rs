//! One conversation with an editor: frames go in, and a stream of messages comes out. Nothing here blocks.
//!
//! `tower-lsp-server` routes each message, gives it its type, keeps the life cycle and cancels requests. This file
//! takes the place of its `Server`, to keep these invariants:
//!
//! - Messages reach the worker in the order in which they came.
//! - Every request gets one response, in order, after the notifications that were sent before it was ready.
//! - A malformed message is logged, and ends nothing.

use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::{Arc, mpsc};
use std::task::{Context, Poll};

use futures_util::future::{self, BoxFuture};
use futures_util::stream::FuturesOrdered;
use futures_util::{FutureExt, SinkExt, Stream, StreamExt};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Id, Request, Response};
use tower_lsp_server::{ClientSocket, LspService};
use tower_service::Service;

use crate::backend::Backend;
use crate::outbox::Outbox;
use crate::{Frame, Host, Survey, Worker, params, worker};

/// A message to the editor.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Outgoing {
    /// A notification is a request with no id.
    Request(Request),
    Response(Response),
}

pub struct Session {
    service: LspService<Backend>,
    /// What the backend and the worker put in the outbox comes out here.
    socket: ClientSocket,
    outbox: Outbox,
    responses: FuturesOrdered<BoxFuture<'static, Response>>,
    ready: VecDeque<Outgoing>,
    is_closed: bool,
}

/// The three parts of a server. The caller decides on which threads they run.
pub fn connect(host: Box<dyn Host>) -> (Session, Worker, Survey) {
    let host: Arc<dyn Host> = host.into();
    let (sender, receiver) = worker::queue();
    let (to_survey, snapshots) = mpsc::channel();
    let survey = Survey { host: host.clone(), snapshots, worker: sender.reporter() };
    let (service, socket) = LspService::new(|client| Backend { jobs: sender, outbox: Outbox::new(client) });
    let outbox = service.inner().outbox.clone();
    let worker = Worker::new(host, receiver, outbox.clone(), to_survey);
    let session =
        Session { service, socket, outbox, responses: FuturesOrdered::new(), ready: VecDeque::new(), is_closed: false };
    (session, worker, survey)
}

impl Session {
    /// Whether the editor has said `exit` or gone away. The stream then ends after the last response.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn close(&mut self) {
        self.is_closed = true;
    }

    pub fn receive(&mut self, frame: Frame) {
        let result = match frame {
            Ok(body) => self.receive_body(&body).map_err(|error| error.to_string()),
            Err(fault) => Err(fault.to_owned()),
        };
        if let Err(reason) = result {
            self.outbox.log_error(format!("a malformed message is ignored: {reason}"));
            let error = Error { message: "this is not a JSON-RPC message".into(), ..Error::parse_error() };
            self.refuse(Id::Null, error);
        }
    }

    fn receive_body(&mut self, body: &[u8]) -> serde_json::Result<()> {
        let mut message: serde_json::Map<String, Value> = serde_json::from_slice(body)?;
        message.insert("jsonrpc".to_owned(), "2.0".into());
        if message.contains_key("method") {
            // Some editors give a notification an id that is null.
            message.retain(|key, value| key != "id" || !value.is_null());
            let mut message = Value::Object(message);
            params::repair(&mut message, &self.outbox);
            self.dispatch(serde_json::from_value(message)?);
        } else {
            // Some editors leave out a result that is null.
            message.entry("result").or_insert(Value::Null);
            let response = Response::deserialize(Value::Object(message))?;
            // The library only looks up who waits for it, so this is done at once.
            self.socket.send(response).now_or_never();
        }
        Ok(())
    }

    fn dispatch(&mut self, request: Request) {
        match (request.method(), request.id().cloned()) {
            // The library would cancel the requests that came before it.
            ("exit", None) => self.close(),
            ("exit", Some(id)) => self.refuse(id, Error::method_not_found()),
            ("shutdown", None) => self.outbox.log_error("a malformed `shutdown` is ignored: it has no id"),
            (_, Some(id)) => self.start_request(id, request),
            (method, None) => match params::check_notification(&request) {
                // No handler of a notification waits, so one poll finishes it.
                Ok(()) => _ = self.service.call(request).now_or_never(),
                Err(error) => self.outbox.log_error(format!("a malformed `{method}` is ignored: {error}")),
            },
        }
    }

    fn start_request(&mut self, id: Id, request: Request) {
        let method = request.method().to_owned();
        let outbox = self.outbox.clone();
        let call = self.service.call(request);
        let mut response = Box::pin(async move {
            // The library is silent about an unknown request that starts with `$/`, but the protocol wants an error.
            let response = call.await.ok().flatten();
            let response = response.unwrap_or_else(|| Response::from_error(id, Error::method_not_found()));
            if let Some(error) = response.error().filter(|error| error.code == ErrorCode::InvalidParams) {
                outbox.log_error(format!("a malformed `{method}` is refused: {}", error.message));
            }
            response
        });
        // The first poll puts the job in the worker's queue, so it must come before the next message.
        match response.as_mut().now_or_never() {
            Some(finished) => self.responses.push_back(future::ready(finished).boxed()),
            None => self.responses.push_back(response),
        }
    }

    fn refuse(&mut self, id: Id, error: Error) {
        self.responses.push_back(future::ready(Response::from_error(id, error)).boxed());
    }
}

impl Stream for Session {
    type Item = Outgoing;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Outgoing>> {
        // The response is taken first and sent last, so that it cannot overtake what the worker said before it.
        let response = self.responses.poll_next_unpin(context);
        while let Poll::Ready(Some(request)) = self.socket.poll_next_unpin(context) {
            self.ready.push_back(Outgoing::Request(request));
        }
        if let Poll::Ready(Some(response)) = response {
            self.ready.push_back(Outgoing::Response(response));
        }
        match self.ready.pop_front() {
            Some(message) => Poll::Ready(Some(message)),
            None if self.is_closed && self.responses.is_empty() => Poll::Ready(None),
            None => Poll::Pending,
        }
    }
}
