//! Types into the language server over the real protocol, and times each keystroke's diagnostics and a search.

mod server;
mod texts;

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::json;
use tempfile::TempDir;

use self::server::Server;
use self::texts::{NODE_TYPES, SYNTAX_ERROR, Typo, WRONG_TYPE, WRONG_VALUE};
use crate::markdown::{self, Target, judged};
use crate::ratio::quartiles;
use crate::{Outcome, everyday};

const SERVICES: usize = 200;
const SEARCHES: usize = 21;
const TARGET_SECONDS: f64 = 0.03;
/// Typing stops after so many keystrokes, for long enough that the closed files are being checked.
const BURST: usize = 5;

#[derive(Clone, Copy)]
struct Pace {
    /// An even number.
    keystrokes: usize,
    pause: Duration,
}

const IN_BURSTS: Pace = Pace { keystrokes: 100, pause: Duration::from_millis(250) };
/// Enough to show whether memory grows.
const FOR_LONG: Pace = Pace { keystrokes: 2_000, pause: Duration::ZERO };

/// A file of the workspace, with its text.
struct Buffer<'a> {
    name: &'a str,
    text: &'a str,
}

pub fn report(binary: &Path) -> Outcome<()> {
    let memory = "Memory, from the first tenth to the last";
    markdown::heading(&["Typing in", "Keystrokes", "Opening the file", "Median", "95th percentile", memory]);
    let profile = texts::large_profile();
    let alone = |subject: &str, profile: &str, text: &str, typo: Typo, pace: Pace| {
        let folder = workspace(profile, 1, text)?;
        let mut server = Server::start(binary, folder.path())?;
        type_into(&mut server, subject, &Buffer { name: "service0.yaml", text }, typo, pace)?;
        server.stop()
    };
    // This one is small enough for the server to search for the slips behind its errors.
    let ordinary = texts::template(200, 10);
    let small_profile = texts::profile(10, 10);
    alone("200 nodes, making wrong values", &small_profile, &ordinary, WRONG_VALUE, IN_BURSTS)?;
    alone("200 nodes, making syntax errors", &small_profile, &ordinary, SYNTAX_ERROR, IN_BURSTS)?;
    let large = texts::template(1_000, NODE_TYPES);
    alone("1,000 nodes that import the large profile", &profile, &large, WRONG_VALUE, FOR_LONG)?;

    let small = texts::template(20, NODE_TYPES);
    let folder = workspace(&profile, SERVICES, &small)?;
    let mut server = Server::start(binary, folder.path())?;
    let service = Buffer { name: "service0.yaml", text: &small };
    type_into(&mut server, "One of 200 services that import it", &service, WRONG_VALUE, IN_BURSTS)?;
    let shared = Buffer { name: "profile.yaml", text: &profile };
    type_into(&mut server, "The large profile itself, under those services", &shared, WRONG_TYPE, IN_BURSTS)?;
    let breaking = break_all(&mut server, &shared)?;
    server.stop()?;

    let one = search(binary, 1)?;
    let many = search(binary, SERVICES)?;
    markdown::heading(&["Among 200 services", "Time", "With one service", "Ratio"]);
    let ratio = judged(many / one, Target::AtMost(3.0));
    let subject = "The references to a service's own type, with Redfish";
    markdown::row(&[subject, &markdown::time(many), &markdown::time(one), &ratio]);
    markdown::row(&["A broken type of the large profile shows in all of them", &markdown::time(breaking), "", ""]);
    Ok(())
}

/// A folder with the profile, and so many copies of a service.
fn workspace(profile: &str, services: usize, service: &str) -> Outcome<TempDir> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("profile.yaml"), profile)?;
    for number in 0..services {
        fs::write(folder.path().join(format!("service{number}.yaml")), service)?;
    }
    Ok(folder)
}

/// Prints one row. Each pair of keystrokes spoils another of the lines that the typo fits, and mends it.
fn type_into(server: &mut Server, subject: &str, buffer: &Buffer<'_>, typo: Typo, pace: Pace) -> Outcome<()> {
    let opening = server.open(buffer.name, buffer.text)?;
    let lines: Vec<(usize, &str)> = buffer.text.lines().enumerate().filter(|it| it.1.ends_with(typo.ending)).collect();
    let mut times = Vec::new();
    let mut first_memory = 0.0;
    for edit in 0..pace.keystrokes {
        let (line, content) = lines[edit / 2 * 37 % lines.len()];
        let is_typed = edit % 2 == 0;
        let at = |column: usize| json!({ "line": line, "character": content.len() + column });
        let range = json!({ "start": at(0), "end": at(usize::from(!is_typed)) });
        let change = json!({ "range": range, "text": String::from_iter(is_typed.then_some(typo.key)) });
        let document = json!({ "uri": server.uri(buffer.name), "version": edit + 1 });
        let params = json!({ "textDocument": document, "contentChanges": [change] });
        let answer = server.edit("textDocument/didChange", params)?;
        if answer.diagnostics != usize::from(is_typed) {
            return Err(format!("{} diagnostics after keystroke {edit} in {}", answer.diagnostics, buffer.name).into());
        }
        times.push(answer.seconds);
        if times.len() == pace.keystrokes / 10 {
            first_memory = server.resident_megabytes()?;
        }
        if times.len() % BURST == 0 {
            std::thread::sleep(pace.pause);
        }
    }

    times.sort_by(f64::total_cmp);
    let slow = times[times.len() * 95 / 100];
    let shown = markdown::time(slow);
    markdown::row(&[
        subject.into(),
        markdown::count(times.len()),
        markdown::time(opening),
        markdown::time(times[times.len() / 2]),
        if slow > TARGET_SECONDS { format!("**{shown}, misses {}**", TARGET_SECONDS * 1e3) } else { shown },
        format!("{first_memory:.0} to {:.0} MB", server.resident_megabytes()?),
    ]);
    Ok(())
}

/// Breaks a type that every service uses, and gives the seconds until each of them shows it.
fn break_all(server: &mut Server, profile: &Buffer<'_>) -> Outcome<f64> {
    let start = Instant::now();
    let document = json!({ "uri": server.uri(profile.name), "version": IN_BURSTS.keystrokes + 1 });
    let change = json!({ "text": profile.text.replace("  Kind0:", "  Gone:") });
    server.edit("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }))?;
    let mut broken = HashSet::new();
    while broken.len() < SERVICES {
        let message = server.wait_for(|it| it["params"]["diagnostics"].to_string().contains("`Kind0`"))?;
        broken.insert(message["params"]["uri"].to_string());
    }
    Ok(start.elapsed().as_secs_f64())
}

/// The median seconds to find the references to a type that each service defines for itself.
fn search(binary: &Path, services: usize) -> Outcome<f64> {
    let version = "tosca_definitions_version: tosca_2_0\n";
    let text = format!("{version}{}", everyday::redfish_service()?);
    let folder = workspace(version, services, &text)?;
    let mut server = Server::start(binary, folder.path())?;
    server.open("service0.yaml", &text)?;
    let own_type = json!({ "line": 3, "character": 3 });
    let at = json!({ "textDocument": { "uri": server.uri("service0.yaml") }, "position": own_type });
    let mut times = Vec::new();
    for _ in 0..SEARCHES {
        let start = Instant::now();
        let found = server.request("textDocument/references", at.clone())?;
        times.push(start.elapsed().as_secs_f64());
        if found.as_array().map(Vec::len) != Some(2) {
            return Err(format!("unexpected references: {found}").into());
        }
    }
    server.stop()?;
    Ok(quartiles(&times, |seconds| *seconds).median)
}
