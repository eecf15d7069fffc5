//! Measures the time from a keystroke to its diagnostics, and the server's memory over many edits.
//!
//! It types into a 1,000-node template that imports a profile as large as Kubernetes', over the real protocol:
//!
//! ```text
//! cargo build --release
//! cargo run --release -p scarpia-lsp --example latency -- target/release/scarpia [EDITS]
//! ```

use std::error::Error;
use std::io::BufReader;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use scarpia_lsp::{Frames, write_frame};
use serde_json::{Value, json};

const NODES: usize = 1000;
const DATA_TYPES: usize = 700;
const NODE_TYPES: usize = 100;
const FIELDS: usize = 6;

fn profile() -> String {
    let about = "Says how the resource behaves, at the length at which an API reference usually says it.";
    let mut text = "tosca_definitions_version: tosca_2_0\nprofile: example.large\n".to_owned();
    text += "capability_types:\n  Feature: {}\nrelationship_types:\n  DependsOn: {}\ndata_types:\n";
    for number in 0..DATA_TYPES {
        text += &format!("  Spec{number}:\n    description: {about}\n    properties:\n");
        for field in 0..FIELDS {
            let kind = match field {
                0 => "integer\n        validation: { $greater_than: [ $value, 0 ] }".to_owned(),
                1 => format!("Spec{}", (number + 1) % DATA_TYPES),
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
    for number in 0..NODE_TYPES {
        text += &format!(
            "  Kind{number}:\n    derived_from: Resource\n    properties:\n      spec: {{ type: Spec{number} }}\n"
        );
    }
    text
}

fn template() -> String {
    let mut text = "tosca_definitions_version: tosca_2_0\nimports:\n- profile.yaml\nservice_template:\n".to_owned();
    text += "  inputs:\n    zone: { type: string, default: north }\n  node_templates:\n";
    for number in 0..NODES {
        text += &format!(
            "    node{number}:
      type: Kind{}
      properties:
        name: {{ $concat: [ {{ $get_input: zone }}, \"-{number}\" ] }}
        spec:
          field0: 1
          field2: [ a, b ]\n",
            number % NODE_TYPES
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

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let binary = arguments.next().ok_or("give the path of the scarpia binary")?;
    let edits: usize = arguments.next().map_or(Ok(10_000), |number| number.parse())?;
    let (folder, profile, text) = (tempfile::tempdir()?, profile(), template());
    std::fs::write(folder.path().join("profile.yaml"), &profile)?;
    std::fs::write(folder.path().join("service.yaml"), &text)?;
    let uri = format!("file://{}/service.yaml", folder.path().display());

    let mut server = Command::new(&binary).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut input = server.stdin.take().ok_or("no input")?;
    let mut output = Frames::new(BufReader::new(server.stdout.take().ok_or("no output")?));
    write_frame(&mut input, &json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {} }))?;
    let mut time = |method: &str, params: Value, errors: usize| -> Result<Duration, Box<dyn Error>> {
        let start = Instant::now();
        let version = params["textDocument"]["version"].clone();
        write_frame(&mut input, &json!({ "jsonrpc": "2.0", "method": method, "params": params }))?;
        loop {
            let message: Value = serde_json::from_slice(&output.next().ok_or("the server ended")??)?;
            let published = &message["params"];
            if published["version"] == version {
                let is_right = published["diagnostics"].as_array().is_some_and(|found| found.len() == errors);
                return if is_right { Ok(start.elapsed()) } else { Err(format!("unexpected: {published}").into()) };
            }
        }
    };
    let opening =
        time("textDocument/didOpen", json!({ "textDocument": { "uri": uri, "version": 0, "text": text } }), 0)?;

    // Each pair of keystrokes spoils the value of another node, and mends it.
    let lines: Vec<(usize, &str)> = text.lines().enumerate().filter(|(_, line)| line.ends_with("field0: 1")).collect();
    let (mut times, mut memory) = (Vec::new(), Vec::new());
    for edit in 0..edits {
        let ((line, content), is_typed) = (lines[edit / 2 * 37 % lines.len()], edit % 2 == 0);
        let at = |column: usize| json!({ "line": line, "character": content.len() + column });
        let change = json!({ "range": { "start": at(0), "end": at(usize::from(!is_typed)) }, "text": if is_typed { "x" } else { "" } });
        let params = json!({ "textDocument": { "uri": uri, "version": edit + 1 }, "contentChanges": [change] });
        times.push(time("textDocument/didChange", params, usize::from(is_typed))?);
        if (edit + 1) % edits.div_ceil(10) == 0 {
            memory.extend(resident_memory(server.id()).map(|size| format!("{size:.1}")));
        }
    }
    drop(input);
    server.wait()?;

    times.sort();
    let percentile = |percent: usize| times.get(times.len() * percent / 100).copied().unwrap_or_default();
    println!("{NODES} nodes; a profile of {} types in {} kB", DATA_TYPES + NODE_TYPES, profile.len() / 1000);
    println!("opening the file: {opening:.1?}");
    println!(
        "{edits} keystrokes: median {:.1?}, 95th percentile {:.1?}, 99th {:.1?}",
        percentile(50),
        percentile(95),
        percentile(99)
    );
    println!("resident MB after each tenth of them: {}", memory.join(" "));
    Ok(())
}
