//! A temporary folder to write files in, and to run the binary in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A file of types.
pub const TYPES: &str = "\
tosca_definitions_version: tosca_2_0
node_types:
  Server:
    properties:
      port: { type: integer }
";

/// A service that imports `url`, which must give [`TYPES`].
pub fn service(url: &str) -> String {
    format!(
        "\
tosca_definitions_version: tosca_2_0
imports:
- url: {url}
service_template:
  inputs:
    port: {{ type: integer, default: 80 }}
  node_templates:
    web:
      type: Server
      properties:
        port: {{ $get_input: port }}
"
    )
}

pub struct Sandbox {
    folder: TempDir,
    cache: TempDir,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), cache: TempDir::new().unwrap() }
    }

    /// With `main.yaml`, a [`service`], and the `types.yaml` that it imports.
    pub fn with_service() -> Self {
        let sandbox = Self::new();
        sandbox.write("main.yaml", service("types.yaml")).write("types.yaml", TYPES);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Also makes the folders above the file.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn cache(&self) -> PathBuf {
        self.cache.path().to_owned()
    }

    /// The binary with these arguments, in the folder, with a cache of its own and no settings from the environment.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scarpia"));
        for (name, _) in std::env::vars_os() {
            let upper = name.to_string_lossy().to_uppercase();
            if upper.starts_with("SCARPIA_") || upper.ends_with("_PROXY") || upper == "NO_COLOR" {
                command.env_remove(name);
            }
        }
        command
            .args(arguments)
            .current_dir(self.folder.path())
            .env("SCARPIA_CACHE_DIR", self.cache())
            .stdin(Stdio::null());
        command
    }

    /// Runs a command line whose arguments hold no spaces.
    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(&Vec::from_iter(line.split_whitespace())))
    }

    /// Runs `check`, and gives each diagnostic as `FILE:LINE SEVERITY CODE`.
    #[track_caller]
    pub fn findings(&self, arguments: &str) -> Vec<String> {
        let outcome = self.run(&format!("check {arguments} --message-format json"));
        let found: Vec<Value> = outcome.stdout.lines().map(|line| line.parse().unwrap()).collect();
        outcome.exits(i32::from(found.iter().any(|it| it["severity"] == "error")));
        let text =
            |it: &Value| format!("{}:{} {} {}", it["file"], it["line"], it["severity"], it["code"]).replace('"', "");
        found.iter().map(text).collect()
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard error holds this text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }

    /// Standard output as JSON, of a command that must have succeeded.
    #[track_caller]
    pub fn json(self) -> Value {
        self.exits(0).stdout.parse().unwrap()
    }

    /// The port of the node in the IR of a [`service`].
    #[track_caller]
    pub fn port(self) -> Value {
        self.json()["nodes"][0]["properties"]["port"]["value"].take()
    }
}
