//! The public engine.

use scarpia_ir::Ir;

use crate::lines::{read_request, write_answer};
use crate::protocol::{Error, ErrorCode, Request, Response};

/// The state of one service.
pub struct Engine {}

impl Engine {
    /// An engine for an IR or a snapshot. It does nothing until it gets `start`, `deploy` or `restore`.
    pub fn new(_ir: Ir) -> Result<Self, Error> {
        Ok(Self {})
    }

    /// Takes a request, and does all that can be done without a result or a later time. An error changes nothing.
    pub fn handle(&mut self, _request: Request) -> Result<Response, Error> {
        Err(Error::new(ErrorCode::Refused, "the engine takes no requests yet"))
    }

    /// As [`Engine::handle`], from JSON to one line of JSON with no line end. An error is `{"error": …}`.
    pub fn handle_json(&mut self, request: &[u8]) -> String {
        write_answer(read_request(request).and_then(|request| self.handle(request)))
    }
}
