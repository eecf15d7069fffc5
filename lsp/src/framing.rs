//! Cuts a stream of bytes into the bodies of messages, by their `Content-Length` headers, and writes such messages.
//!
//! Invariant: only the end of the input ends the stream. After a bad header, reading goes on at the next
//! `Content-Length`. The codec of `tower-lsp-server` is not used, because its server stops at the first bad message.

use std::io::{self, BufRead, Read, Write};

use scarpia_grammar::Limit;
use serde::Serialize;

const CONTENT_LENGTH: &str = "content-length:";
/// A longer line is no header, and is read in pieces of this size.
const MAX_LINE_BYTES: u64 = 64 << 10;

/// The body of a message, or what is wrong with its header.
pub type Frame = Result<Vec<u8>, &'static str>;

pub struct Frames<R> {
    input: R,
    /// What the header has said so far.
    length: Option<u64>,
    /// Whether a fault has been reported since the last body. What follows from it is skipped quietly.
    is_recovering: bool,
}

impl<R: BufRead> Frames<R> {
    pub fn new(input: R) -> Self {
        Self { input, length: None, is_recovering: false }
    }

    /// The next line in lower case, without its ending.
    fn line(&mut self) -> Option<String> {
        let mut bytes = Vec::new();
        let count = self.input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok()?;
        (count > 0).then(|| String::from_utf8_lossy(&bytes).trim_end().to_ascii_lowercase())
    }

    fn read_header(&mut self, line: &str) -> Result<(), &'static str> {
        if line.is_empty() {
            return Err("the header has no `Content-Length`");
        }
        // A body has no line ending, so one that was not read stands in front of the next header.
        let Some((before, number)) = line.rsplit_once(CONTENT_LENGTH) else {
            return if line.contains(':') { Ok(()) } else { Err("a line of the header has no `:`") };
        };
        self.length = Some(number.trim().parse().map_err(|_| "`Content-Length` is not a number")?);
        if before.is_empty() { Ok(()) } else { Err("there is other text before `Content-Length`") }
    }

    fn body(&mut self, length: u64) -> Option<Frame> {
        self.is_recovering = false;
        let mut input = self.input.by_ref().take(length);
        let frame = if length > Limit::FileSize.default_value() as u64 {
            io::copy(&mut input, &mut io::sink()).ok()?;
            Err("the message is past the default of the limit `file-size`")
        } else {
            // Memory grows with what arrives, not with what the header claims.
            let mut body = Vec::new();
            input.read_to_end(&mut body).ok()?;
            Ok(body)
        };
        Some(if input.limit() == 0 { frame } else { Err("the input ends inside a message") })
    }
}

impl<R: BufRead> Iterator for Frames<R> {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        loop {
            let line = self.line()?;
            if line.is_empty()
                && let Some(length) = self.length.take()
            {
                return self.body(length);
            }
            if let Err(fault) = self.read_header(&line)
                && !self.is_recovering
            {
                self.is_recovering = true;
                return Some(Err(fault));
            }
        }
    }
}

pub fn write_frame(output: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let body = serde_json::to_string(message)?;
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}
