//! Carries messages between the editor and the server, and decides when diagnostics are due.

use std::io::{self, BufRead, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{ErrorCode, Message};
use serde_json::json;

use crate::{Host, Server};

/// How often an idle server looks for changes on disk.
const POLL: Duration = Duration::from_millis(500);

/// Answers until the editor says `exit` or goes away. Says whether it had asked to shut down first.
pub fn serve(
    host: Box<dyn Host>,
    mut input: impl BufRead + Send + 'static,
    mut output: impl Write,
) -> io::Result<bool> {
    let mut server = Server::new(host);
    let (sender, messages) = mpsc::channel();
    let pending = server.pending();
    // This thread sees a cancellation while the other is still busy.
    std::thread::spawn(move || {
        while let Some(message) = Message::read(&mut input).transpose() {
            message.iter().for_each(|message| pending.note(message));
            let is_over = message.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::InvalidData);
            if is_over || sender.send(message).is_err() {
                break;
            }
        }
    });
    while !server.has_exited() {
        // A burst of keystrokes is checked once, when no message is left.
        let wait = if server.has_stale_diagnostics() { Duration::ZERO } else { POLL };
        match messages.recv_timeout(wait) {
            Ok(Ok(Message::Request(request))) => {
                server.idle().iter().try_for_each(|message| message.write(&mut output))?;
                server.receive(request.into())
            }
            Ok(Ok(message)) => server.receive(message),
            Ok(Err(_)) => {
                let error =
                    json!({ "code": ErrorCode::ParseError as i32, "message": "this is not a JSON-RPC message" });
                let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
                write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
                output.flush()?;
                continue;
            }
            Err(RecvTimeoutError::Timeout) => server.idle(),
            Err(RecvTimeoutError::Disconnected) => break,
        }
        .iter()
        .try_for_each(|message| message.write(&mut output))?;
    }
    Ok(server.has_shut_down())
}
