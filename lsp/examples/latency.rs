//! Measures the time from a keystroke to its diagnostics, the server's memory over many edits, and a search.
//!
//! It types over the real protocol: into a 200-node template with a small profile, into a 1,000-node template that
//! imports a profile as large as Kubernetes', and then into a service and the shared profile in a workspace of 200
//! services. Last, it asks for the references to a service's own type, among 200 services and alone. Those import each
//! file of PROFILE_FOLDER, or else the same profile.
//!
//! ```text
//! cargo build --release
//! cargo run --release -p scarpia-lsp --example latency -- target/release/scarpia [EDITS [PROFILE_FOLDER]]
//! ```

use std::error::Error;
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use scarpia_lsp::{Frames, write_frame};
use serde_json::{Value, json};
use tempfile::TempDir;

type Outcome<T> = Result<T, Box<dyn Error>>;

const NODES: usize = 1000;
/// Of a service that is small enough for the server to search for the slips behind its errors.
const ORDINARY_NODES: usize = 200;
const ORDINARY_TYPES: usize = 10;
const SERVICES: usize = 200;
const NODES_OF_A_SERVICE: usize = 20;
const SEARCHES: usize = 21;
/// In the workspace, typing stops after so many keystrokes, for long enough that the closed files are being checked.
const BURST: usize = 5;
const PAUSE: Duration = Duration::from_millis(250);
const DATA_TYPES: usize = 700;
const NODE_TYPES: usize = 100;
const FIELDS: usize = 6;

/// A keystroke that brings one error.
#[derive(Clone, Copy)]
struct Typo {
    what: &'static str,
    /// Of the lines that it is typed after.
    ending: &'static str,
    key: char,
}

const WRONG_VALUE: Typo = Typo { what: "a wrong value", ending: "field0: 1", key: 'x' };
const SYNTAX_ERROR: Typo = Typo { what: "a syntax error", ending: "field2: [ a, b ]", key: ']' };
const WRONG_TYPE: Typo = Typo { what: "a wrong type", ending: "entry_schema: string", key: 'x' };

fn large_profile() -> String {
    profile(DATA_TYPES, NODE_TYPES)
}

fn profile(data_types: usize, node_types: usize) -> String {
    let about = "Says how the resource behaves, at the length at which an API reference usually says it.";
    let mut text = "tosca_definitions_version: tosca_2_0\nprofile: example.large\n".to_owned();
    text += "capability_types:\n  Feature: {}\nrelationship_types:\n  DependsOn: {}\ndata_types:\n";
    for number in 0..data_types {
        text += &format!("  Spec{number}:\n    description: {about}\n    properties:\n");
        for field in 0..FIELDS {
            let kind = match field {
                0 => "integer\n        validation: { $greater_than: [ $value, 0 ] }".to_owned(),
                1 => format!("Spec{}", (number + 1) % data_types),
                2 => "list\n        entry_schema: string".to_owned(),
                _ => "string".to_owned(),
            };
            text += &format!(
                "      field{field}:\n        description: {about}\n        required: false\n        type: {kind}\n"
            );
        }
    }
    text += "node_types:
  Resource:
    properties:
      name: { type: string }
    capabilities:
      feature: Feature
    requirements:
    - dependency: { capability: Feature, relationship: DependsOn }\n";
    for number in 0..node_types {
        text += &format!(
            "  Kind{number}:\n    derived_from: Resource\n    properties:\n      spec: {{ type: Spec{number} }}\n"
        );
    }
    text
}

fn template(nodes: usize, node_types: usize) -> String {
    let mut text = "tosca_definitions_version: tosca_2_0\nimports:\n- profile.yaml\nservice_template:\n".to_owned();
    text += "  inputs:\n    zone: { type: string, default: north }\n  node_templates:\n";
    for number in 0..nodes {
        text += &format!(
            "    node{number}:
      type: Kind{}
      properties:
        name: {{ $concat: [ {{ $get_input: zone }}, \"-{number}\" ] }}
        spec:
          field0: 1
          field2: [ a, b ]\n",
            number % node_types
        );
        if let Some(previous) = number.checked_sub(1) {
            text += &format!("      requirements:\n      - dependency: node{previous}\n");
        }
    }
    text
}

/// In megabytes, where the system tells.
fn resident_memory(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kilobytes.parse::<f64>().ok()? / 1024.0)
}

struct Server {
    process: Child,
    input: ChildStdin,
    output: Frames<BufReader<ChildStdout>>,
    root: String,
}

impl Server {
    fn start(binary: &str, folder: &Path) -> Outcome<Self> {
        let mut process = Command::new(binary).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let input = process.stdin.take().ok_or("no input")?;
        let output = Frames::new(BufReader::new(process.stdout.take().ok_or("no output")?));
        let mut server = Self { process, input, output, root: format!("file://{}", folder.display()) };
        server.request("initialize", json!({ "rootUri": server.root }))?;
        Ok(server)
    }

    fn stop(mut self) -> Outcome<()> {
        drop(self.input);
        // It may still have something to say.
        self.output.for_each(drop);
        self.process.wait()?;
        Ok(())
    }

    fn uri(&self, name: &str) -> String {
        format!("{}/{name}", self.root)
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Outcome<Value> {
        loop {
            let message: Value = serde_json::from_slice(&self.output.next().ok_or("the server ended")??)?;
            if is_wanted(&message) {
                return Ok(message);
            }
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Outcome<Value> {
        write_frame(&mut self.input, &json!({ "jsonrpc": "2.0", "id": 0, "method": method, "params": params }))?;
        Ok(self.wait_for(|message| message["id"] == 0)?["result"].take())
    }

    /// Sends a new text, and gives the time until its diagnostics come, with their number.
    fn edit(&mut self, method: &str, params: Value) -> Outcome<(Duration, usize)> {
        let start = Instant::now();
        let document = params["textDocument"].clone();
        write_frame(&mut self.input, &json!({ "jsonrpc": "2.0", "method": method, "params": params }))?;
        let message = self.wait_for(|it| ["uri", "version"].iter().all(|key| it["params"][key] == document[key]))?;
        Ok((start.elapsed(), message["params"]["diagnostics"].as_array().map_or(0, Vec::len)))
    }

    fn open(&mut self, name: &str, text: &str) -> Outcome<Duration> {
        let document = json!({ "uri": self.uri(name), "version": 0, "text": text });
        Ok(self.edit("textDocument/didOpen", json!({ "textDocument": document }))?.0)
    }

    /// Each pair of keystrokes spoils another of the lines that the typo fits, and mends it.
    fn type_into(&mut self, name: &str, text: &str, typo: Typo, edits: usize, pause: Duration) -> Outcome<()> {
        let opening = self.open(name, text)?;
        let lines: Vec<(usize, &str)> =
            text.lines().enumerate().filter(|(_, line)| line.ends_with(typo.ending)).collect();
        let mut times = Vec::new();
        let mut memory = Vec::new();
        for edit in 0..edits.next_multiple_of(2) {
            let (line, content) = lines[edit / 2 * 37 % lines.len()];
            let is_typed = edit % 2 == 0;
            let at = |column: usize| json!({ "line": line, "character": content.len() + column });
            let range = json!({ "start": at(0), "end": at(usize::from(!is_typed)) });
            let change = json!({ "range": range, "text": String::from_iter(is_typed.then_some(typo.key)) });
            let document = json!({ "uri": self.uri(name), "version": edit + 1 });
            let (time, found) =
                self.edit("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }))?;
            if found != usize::from(is_typed) {
                return Err(format!("{found} diagnostics after keystroke {edit} in {name}").into());
            }
            times.push(time);
            if (edit + 1) % edits.div_ceil(10) == 0 {
                memory.extend(resident_memory(self.process.id()).map(|size| format!("{size:.1}")));
            }
            if (edit + 1) % BURST == 0 {
                std::thread::sleep(pause);
            }
        }
        let [median, high, highest] = [50, 95, 99].map(|percent| percentile(&mut times, percent));
        println!("  opening {name}: {opening:.1?}");
        println!("  {} keystrokes: median {median:.1?}, 95th percentile {high:.1?}, 99th {highest:.1?}", times.len());
        println!("  resident MB after each tenth of them: {}", memory.join(" "));
        Ok(())
    }

    /// Breaks a type that every service uses, and gives the time until each of the closed ones shows it.
    fn break_all(&mut self, profile: &str, version: usize) -> Outcome<Duration> {
        let start = Instant::now();
        let document = json!({ "uri": self.uri("profile.yaml"), "version": version });
        let change = json!({ "text": profile.replace("  Kind0:", "  Gone:") });
        self.edit("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }))?;
        let mut broken = std::collections::HashSet::new();
        while broken.len() < SERVICES {
            let message = self.wait_for(|it| it["params"]["diagnostics"].to_string().contains("`Kind0`"))?;
            broken.insert(message["params"]["uri"].to_string());
        }
        Ok(start.elapsed())
    }
}

fn percentile(times: &mut [Duration], percent: usize) -> Duration {
    times.sort();
    times.get(times.len() * percent / 100).copied().unwrap_or_default()
}

/// A folder with the profile, and so many copies of a service.
fn workspace(services: usize, service: &str) -> Outcome<TempDir> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("profile.yaml"), large_profile())?;
    for number in 0..services {
        std::fs::write(folder.path().join(format!("service{number}.yaml")), service)?;
    }
    Ok(folder)
}

/// Copies the files of a profile, and makes `profile.yaml` import each.
fn replace_profile(folder: &Path, profile: &Path) -> Outcome<()> {
    std::fs::create_dir(folder.join("profile"))?;
    let mut text = "tosca_definitions_version: tosca_2_0\nimports:\n".to_owned();
    for (number, entry) in std::fs::read_dir(profile)?.enumerate() {
        let name = entry?.file_name().into_string().map_err(|_| "a name is not UTF-8")?;
        if name.ends_with(".yaml") {
            std::fs::write(folder.join("profile").join(&name), std::fs::read(profile.join(&name))?)?;
            text += &format!("- {{ url: profile/{name}, namespace: n{number} }}\n");
        }
    }
    Ok(std::fs::write(folder.join("profile.yaml"), text)?)
}

/// The first and the median time to find the references to a type that each service defines for itself.
fn search(binary: &str, services: usize, profile: Option<&str>) -> Outcome<[Duration; 2]> {
    let text = "tosca_definitions_version: tosca_2_0\nimports: [ profile.yaml ]\nnode_types:\n  Own: {}
service_template:\n  node_templates:\n    own: { type: Own }\n";
    let folder = workspace(services, text)?;
    if let Some(profile) = profile {
        replace_profile(folder.path(), Path::new(profile))?;
    }
    let mut server = Server::start(binary, folder.path())?;
    server.open("service0.yaml", text)?;
    let at =
        json!({ "textDocument": { "uri": server.uri("service0.yaml") }, "position": { "line": 3, "character": 3 } });
    let mut times = Vec::new();
    for _ in 0..SEARCHES {
        let start = Instant::now();
        let found = server.request("textDocument/references", at.clone())?;
        times.push(start.elapsed());
        if found.as_array().map(Vec::len) != Some(2) {
            return Err(format!("unexpected references: {found}").into());
        }
    }
    server.stop()?;
    Ok([times[0], percentile(&mut times, 50)])
}

fn main() -> Outcome<()> {
    let mut arguments = std::env::args().skip(1);
    let binary = arguments.next().ok_or("give the path of the scarpia binary")?;
    let edits: usize = arguments.next().map_or(Ok(10_000), |number| number.parse())?;
    let other_profile = arguments.next();
    let profile = large_profile();
    let fewer = edits.div_ceil(20);

    let ordinary = template(ORDINARY_NODES, ORDINARY_TYPES);
    for typo in [WRONG_VALUE, SYNTAX_ERROR] {
        println!("{ORDINARY_NODES} nodes and a small profile, with {}", typo.what);
        let folder = workspace(1, &ordinary)?;
        std::fs::write(folder.path().join("profile.yaml"), self::profile(ORDINARY_TYPES, ORDINARY_TYPES))?;
        let mut server = Server::start(&binary, folder.path())?;
        server.type_into("service0.yaml", &ordinary, typo, fewer, PAUSE)?;
        server.stop()?;
    }

    println!("{NODES} nodes; a profile of {} types in {} kB", DATA_TYPES + NODE_TYPES, profile.len() / 1000);
    let large = template(NODES, NODE_TYPES);
    let folder = workspace(1, &large)?;
    let mut server = Server::start(&binary, folder.path())?;
    server.type_into("service0.yaml", &large, WRONG_VALUE, edits, Duration::ZERO)?;
    server.stop()?;

    println!("{SERVICES} services of {NODES_OF_A_SERVICE} nodes that share that profile");
    let small = template(NODES_OF_A_SERVICE, NODE_TYPES);
    let folder = workspace(SERVICES, &small)?;
    let mut server = Server::start(&binary, folder.path())?;
    server.type_into("service0.yaml", &small, WRONG_VALUE, fewer, PAUSE)?;
    server.type_into("profile.yaml", &profile, WRONG_TYPE, fewer, PAUSE)?;
    println!("  a broken type shows in all of them after {:.1?}", server.break_all(&profile, fewer + 2)?);
    server.stop()?;

    println!("references to a service's own type, with {}", other_profile.as_deref().unwrap_or("that profile"));
    let alone = search(&binary, 1, other_profile.as_deref())?;
    let among = search(&binary, SERVICES, other_profile.as_deref())?;
    for (which, (alone, among)) in ["first", "median"].into_iter().zip(alone.into_iter().zip(among)) {
        let ratio = among.as_secs_f64() / alone.as_secs_f64();
        println!("  {which}: {alone:.1?} with 1 service, {among:.1?} with {SERVICES}: {ratio:.1} times");
    }
    Ok(())
}
