//! A language server in a process of its own, and the client's end of the protocol.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use scarpia_lsp::{Frames, write_frame};
use serde_json::{Value, json};

use crate::Outcome;

/// What an edit has brought.
pub struct Answer {
    pub seconds: f64,
    pub diagnostics: usize,
}

pub struct Server {
    process: Child,
    input: ChildStdin,
    output: Frames<BufReader<ChildStdout>>,
    root: String,
}

impl Server {
    pub fn start(binary: &Path, folder: &Path) -> Outcome<Self> {
        let mut process = Command::new(binary).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let input = process.stdin.take().ok_or("no input")?;
        let output = Frames::new(BufReader::new(process.stdout.take().ok_or("no output")?));
        let mut server = Self { process, input, output, root: format!("file://{}", folder.display()) };
        server.request("initialize", json!({ "rootUri": server.root }))?;
        Ok(server)
    }

    pub fn stop(mut self) -> Outcome<()> {
        drop(self.input);
        // It may still have something to say.
        self.output.for_each(drop);
        self.process.wait()?;
        Ok(())
    }

    pub fn uri(&self, name: &str) -> String {
        format!("{}/{name}", self.root)
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Outcome<Value> {
        loop {
            let message: Value = serde_json::from_slice(&self.output.next().ok_or("the server ended")??)?;
            if is_wanted(&message) {
                return Ok(message);
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Outcome<Value> {
        write_frame(&mut self.input, &json!({ "jsonrpc": "2.0", "id": 0, "method": method, "params": params }))?;
        Ok(self.wait_for(|message| message["id"] == 0)?["result"].take())
    }

    /// Sends a new text, and waits for its diagnostics.
    pub fn edit(&mut self, method: &str, params: Value) -> Outcome<Answer> {
        let start = Instant::now();
        let document = params["textDocument"].clone();
        write_frame(&mut self.input, &json!({ "jsonrpc": "2.0", "method": method, "params": params }))?;
        let message = self.wait_for(|it| ["uri", "version"].iter().all(|key| it["params"][key] == document[key]))?;
        let diagnostics = message["params"]["diagnostics"].as_array().map_or(0, Vec::len);
        Ok(Answer { seconds: start.elapsed().as_secs_f64(), diagnostics })
    }

    pub fn open(&mut self, name: &str, text: &str) -> Outcome<f64> {
        let document = json!({ "uri": self.uri(name), "version": 0, "text": text });
        Ok(self.edit("textDocument/didOpen", json!({ "textDocument": document }))?.seconds)
    }

    pub fn resident_megabytes(&self) -> Outcome<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let size = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).ok_or("the server has ended")?;
        let kibibytes: f64 = size.trim().trim_end_matches(" kB").parse()?;
        Ok(kibibytes / 1024.0)
    }
}
