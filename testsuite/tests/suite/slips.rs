//! Makes one slip at a time in the examples. Nine in ten must get exactly one error, on the line of the slip.
//!
//! A change that leaves a valid file with the same IR is no slip, and is not counted. One that leaves a valid file with
//! another IR counts as a miss, though no checker could tell.
//!
//! `SCARPIA_SEED` and `SCARPIA_SLIPS` set the seed and the number of tries, and `--nocapture` shows the figures.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use scarpia_compiler::{Diagnostic, Location, Options, SourceError, Sources, check, compile};
use serde_json::Value;
use walkdir::WalkDir;

type Files = BTreeMap<Location, Vec<u8>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// One line, by one or two spaces.
    IndentMore,
    IndentLess,
    DropColon,
    /// A key with all that is under it, by one level.
    MoveIn,
    MoveOut,
}

const KINDS: [Kind; 5] = [Kind::IndentMore, Kind::IndentLess, Kind::DropColon, Kind::MoveIn, Kind::MoveOut];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    NoSlip,
    /// One error, on the line, whose fix gives the example back.
    Restored,
    /// One error, on the line, with another fix or none.
    Found,
    /// Several errors, or one on another line.
    Missed,
    /// Valid, with another meaning.
    Silent,
}

struct Slip<'e> {
    kind: Kind,
    entry: &'e Location,
    original: &'e str,
    /// From 1.
    line: usize,
    text: String,
}

fn examples() -> Files {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples");
    let entries = WalkDir::new(&root).into_iter().filter_entry(|entry| entry.file_name() != "node_modules");
    let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let read = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        (Location::local(&format!("/{name}")), fs::read(entry.path()).unwrap())
    };
    files.map(read).collect()
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

/// The text with a slip on that line. `None` if the line cannot have it.
fn slipped(text: &str, kind: Kind, at: usize, width: usize) -> Option<String> {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let line = Some(lines[at].clone()).filter(|line| is_content(line))?;
    let colon = format!("{line} ").find(": ");
    let depth = |line: &str| 2 * indent(line) + usize::from(line.trim_start().starts_with("- "));
    let block = 1 + lines[at + 1..].iter().take_while(|next| !is_content(next) || depth(next) > depth(&line)).count();
    let (count, by) = match kind {
        Kind::IndentMore => (1, width as isize),
        Kind::IndentLess => (1, -(width as isize)),
        Kind::MoveIn => colon.map(|_| (block, 2))?,
        Kind::MoveOut => colon.map(|_| (block, -2))?,
        Kind::DropColon => {
            lines[at].remove(colon?);
            (0, 0)
        }
    };
    indent(&line).checked_add_signed(by)?;
    for moved in lines[at..at + count].iter_mut().filter(|line| is_content(line)) {
        *moved = " ".repeat(indent(moved).saturating_add_signed(by)) + moved.trim_start();
    }
    Some(lines.join("\n") + "\n")
}

fn with_text(files: &Files, entry: &Location, text: &str) -> Files {
    let mut files = files.clone();
    files.insert(entry.clone(), text.into());
    files
}

/// The IR, without the places and digests of the source.
fn meaning(files: &Files, entry: &Location, text: &str) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Object(map) => {
                map.retain(|key, _| key != "location" && key != "manifest");
                map.values_mut().for_each(strip);
            }
            Value::Array(items) => items.iter_mut().for_each(strip),
            _ => {}
        }
    }
    let ir = compile(entry, &with_text(files, entry, text), &Options::default()).ir;
    let mut value = serde_json::to_value(ir).unwrap();
    strip(&mut value);
    value
}

fn fixed(error: &Diagnostic) -> Option<String> {
    let edits = error.fix.as_ref()?.edits.iter().map(|edit| (edit.span.range.clone(), edit.text.as_str()));
    error.span.file.edited(edits)
}

fn judge(files: &Files, slip: &Slip<'_>) -> (Verdict, Vec<Diagnostic>) {
    let mut errors = check(slip.entry, &with_text(files, slip.entry, &slip.text), &Options::default());
    errors.retain(Diagnostic::is_error);
    let is_on_line =
        |error: &Diagnostic| error.span.file.name() == slip.entry.to_string() && error.span.start().0 == slip.line;
    let content = |text: &str| text.lines().filter(|line| is_content(line)).collect::<Vec<_>>().join("\n");
    let verdict = match &errors[..] {
        [] if meaning(files, slip.entry, &slip.text) == meaning(files, slip.entry, slip.original) => Verdict::NoSlip,
        [] => Verdict::Silent,
        [error] if is_on_line(error) => match fixed(error) {
            Some(text) if content(&text) == content(slip.original) => Verdict::Restored,
            _ => Verdict::Found,
        },
        _ => Verdict::Missed,
    };
    (verdict, errors)
}

fn show(slip: &Slip<'_>, verdict: Verdict, errors: &[Diagnostic]) {
    println!("{verdict:?}: {:?} at {}:{}", slip.kind, slip.entry, slip.line);
    for (number, line) in (1..).zip(slip.text.lines()).filter(|(number, _)| slip.line.abs_diff(*number) <= 2) {
        println!("  {}{number:4} {line}", if number == slip.line { '>' } else { ' ' });
    }
    for error in errors.iter().take(4) {
        let help = error.help.as_deref().unwrap_or_default();
        println!("  line {}: {}: {} ({help})", error.span.start().0, error.code, error.message);
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

#[test]
fn nine_slips_in_ten_get_one_error_on_their_line() {
    let files = examples();
    let texts = files.iter().filter_map(|(entry, bytes)| Some((entry, str::from_utf8(bytes).ok()?)));
    let templates = texts.filter(|(_, text)| text.starts_with("tosca_definitions_version:"));
    let lines: Vec<_> =
        templates.flat_map(|(entry, text)| (0..text.lines().count()).map(move |at| (entry, text, at))).collect();
    assert!(lines.len() > 1000, "the examples were not found");

    let mut random = fastrand::Rng::with_seed(setting("SCARPIA_SEED", 17));
    let mut slips = Vec::new();
    while (slips.len() as u64) < setting("SCARPIA_SLIPS", 150) {
        let kind = KINDS[slips.len() % KINDS.len()];
        let (entry, original, at) = lines[random.usize(..lines.len())];
        let text = slipped(original, kind, at, random.usize(1..=2));
        slips.extend(text.map(|text| Slip { kind, entry, original, line: at + 1, text }));
    }
    let judged: Vec<_> = slips.par_iter().map(|slip| judge(&files, slip)).collect();

    for (slip, (verdict, errors)) in slips.iter().zip(&judged) {
        if !matches!(verdict, Verdict::NoSlip | Verdict::Restored) {
            show(slip, *verdict, errors);
        }
    }
    let count = |kinds: &[Kind], verdict: Verdict| {
        slips.iter().zip(&judged).filter(|(slip, judged)| kinds.contains(&slip.kind) && judged.0 == verdict).count()
    };
    let verdicts = [Verdict::Restored, Verdict::Found, Verdict::Missed, Verdict::Silent, Verdict::NoSlip];
    for kind in KINDS {
        println!("{kind:?}: {:?}", verdicts.map(|verdict| (verdict, count(&[kind], verdict))));
    }
    let [restored, found, missed, silent, _] = verdicts.map(|verdict| count(&KINDS, verdict));
    let all = restored + found + missed + silent;
    println!("{} of {all} get one error on their line, and its fix restores {restored}", restored + found);
    assert!(all * 2 > slips.len(), "most changes were no slips");
    assert!((restored + found) * 10 >= all * 9);
    assert!(restored * 10 >= all * 8);
}

fn errors_of(text: &str) -> Vec<Diagnostic> {
    let entry = Location::local("/main.yaml");
    let mut found = check(&entry, &with_text(&Files::new(), &entry, text), &Options::default());
    found.retain(Diagnostic::is_error);
    found
}

const SERVICE: &str = r#"tosca_definitions_version: scarpia_1_0
imports:
  - profile: org.oasis-open.simple:2.0
node_types:
  Shop:
    derived_from: SoftwareComponent
    description: 'Note: it''s open'
    properties:
      port: { type: integer, default: 80 }
      mode: { type: string }
      url: { type: string, default: "http://shop" }
      tags: { type: list, entry_schema: string, required: false }
service_template:
  inputs:
    mode: { type: string, default: dev }
  node_templates:
    # The machine.
    machine:
      type: Compute
      capabilities:
        host:
          properties:
            num_cpus: 2
            mem_size: 4 GiB
    shop:
      type: Shop
      properties:
        port: 8080
        mode: { $get_input: mode }
        url: $(concat("http://shop:", self.port))
        tags: [ new, red ]
      requirements:
        - host: machine
        - dependency: machine
  outputs:
    port: { type: integer, value: $(nodes.shop.port) }
"#;

/// What is right, what a newcomer writes for it, and words that the error must have.
#[rustfmt::skip]
const NEWCOMER: &[(&str, &str, &str)] = &[
    ("        port: 8080", "      port: 8080", "`port` is indented too little"),
    ("        port: 8080", "       port: 8080", "`port` is indented too little"),
    ("        tags: [", "          tags: [", "`tags` is indented too far"),
    ("        tags: [", "      tags: [", "under `properties`"),
    ("      requirements:", "       requirements:", "`requirements` is indented too far"),
    ("  node_templates:", "node_templates:", "under `service_template`"),
    ("  outputs:\n    port", "    outputs:\n      port", "under `service_template`"),
    ("        - dependency", "          - dependency", "indented too far"),
    ("        port: 8080", "\tport: 8080", "a tab"),
    ("        port: 8080", "    \tport: 8080", "a tab"),
    ("        port: 8080", "      \u{a0}\u{a0}port: 8080", "no-break space"),
    ("port: 8080", "port:\u{a0}8080", "no-break space"),
    ("    machine:", "    machine", "`machine` needs a colon"),
    ("port: 8080", "port 8080", "`port` needs a colon"),
    ("- host: machine", "- host machine", "`host` needs a colon"),
    ("mode: { type: string }", "mode { type: string }", "`mode` needs a colon"),
    ("mode: { type: string }", "mode: { type string }", "`type` needs a colon"),
    ("mode: { type: string }", "mode: { type:string }", "space after its colon"),
    ("mode: { type: string }", "mode: type: string", "braces"),
    ("mode: { type: string }", "mode: type: string }", "closes nothing"),
    ("mode: { type: string }", "mode: { type: string } }", "closes nothing"),
    ("mode: { type: string }", "mode: { type: string", "brace is never closed"),
    ("port: 8080", "port:8080", "space after its colon"),
    ("port: 8080", "port = 8080", "colon"),
    ("port: 8080", "port; 8080", "colon"),
    ("- host: machine", "-host: machine", "dash needs a space"),
    ("- dependency: machine", "dependency: machine", "needs a dash"),
    ("        tags: [", "        - tags: [", "remove the dash"),
    ("[ new, red ]", "[ new, red", "bracket is never closed"),
    ("[ new, red ]", "[ new, red }", "cannot close a bracket"),
    ("\"http://shop\" }", "\"http://shop }", "quote is never closed"),
    ("it''s open'", "it''s open", "quote is never closed"),
    ("'Note: it''s open'", "Note: it's open", "needs quotes"),
    ("it''s open'", "it's open'", "single quotes"),
    ("integer, default: 80", "integer default: 80", "comma is missing"),
    ("{ $get_input: mode }", "$get_input: mode", "function call on the line of its key needs braces"),
    ("# The machine.", "// The machine.", "a comment starts with"),
    ("          properties:\n            num_cpus: 2\n            mem", "          num_cpus: 2\n          mem", "`properties:`"),
    ("      properties:\n        port: 8080\n", "      port: 8080\n      properties:\n", "under `properties`"),
    ("- profile: org", "- org", "`profile:`"),
    ("- profile: org", "- url: org", "`profile:`"),
    ("imports:\n  - profile: org.oasis-open.simple:2.0\n", "", "profile: org.oasis-open.simple:2.0"),
    ("4 GiB", "4Gi", "`GiB`"),
    ("scarpia_1_0", "scarpa_1_0", "`scarpia_1_0`"),
    ("concat(\"http://shop:\", self.port)", "\"http://shop:\" + self.port", "`concat`"),
];

#[test]
fn each_slip_of_a_newcomer_gets_its_cause_and_a_fix_that_mends_it() {
    let entry = Location::local("/main.yaml");
    let right = meaning(&Files::new(), &entry, SERVICE);
    assert!(!right.is_null(), "{:?}", errors_of(SERVICE));
    let fault = |&(old, new, words): &(&str, &str, &str), line_end: &str| {
        let start = SERVICE.find(old).unwrap();
        let text = SERVICE.replacen(old, new, 1).replace('\n', line_end);
        let errors = errors_of(&text);
        let said = |error: &Diagnostic| format!("{} ({})", error.message, error.help.as_deref().unwrap_or_default());
        let problem = match &errors[..] {
            [error] if !said(error).contains(words) => "other words",
            // A missing import has no line.
            [error] if !new.is_empty() && error.span.start().0 != SERVICE[..start].split('\n').count() => {
                "another line"
            }
            [error] if fixed(error).is_none_or(|text| meaning(&Files::new(), &entry, &text) != right) => "no cure",
            [_] => return None,
            _ => "not one error",
        };
        Some(format!("{new:?}: {problem}: {:?}", errors.iter().map(said).collect::<Vec<_>>()))
    };
    let line_end = |position: usize| if position.is_multiple_of(2) { "\n" } else { "\r\n" };
    let faults: Vec<String> =
        NEWCOMER.par_iter().enumerate().filter_map(|(at, row)| fault(row, line_end(at))).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn a_slip_is_found_deep_in_a_long_file() {
    let nodes: String = (0..5_000).map(|n| format!("    n{n}:\n      type: N\n      description: x\n")).collect();
    let right = format!("tosca_definitions_version: tosca_2_0\nservice_template:\n  node_templates:\n{nodes}");
    let errors = errors_of(&right.replace("    n3000:", "    n3000"));
    assert_eq!(errors.len(), 1);
    assert_eq!(errors[0].span.text(), "n3000");
    assert_eq!(fixed(&errors[0]), Some(right));
}

#[test]
fn the_search_takes_any_text() {
    let signs =
        [" ", "  ", "\t", "\u{a0}", "\n", "\r", "- ", ":", ": ", "[", "]", "{", "}", "\"", "'", "#", "|", "é", "&"];
    let mut random = fastrand::Rng::with_seed(17);
    let (head, body) = SERVICE.split_at(SERVICE.find("service_template").unwrap());
    let mut fixes = 0;
    for _ in 0..setting("SCARPIA_SLIPS", 60) {
        let mut text = body.to_owned();
        for _ in 0..random.usize(1..4) {
            let start = text.floor_char_boundary(random.usize(..text.len()));
            let end = text.floor_char_boundary(start + random.usize(..3));
            text.replace_range(start..end, signs[random.usize(..signs.len())]);
        }
        for error in errors_of(&format!("{head}{text}")).iter().filter(|error| error.fix.is_some()) {
            assert!(fixed(error).is_some(), "the edits overlap for:\n{text}");
            fixes += 1;
        }
    }
    assert!(fixes > 10);
}

#[test]
fn the_first_of_two_slips_in_the_yaml_is_found() {
    let second_only = SERVICE.replace("    shop:", "    shop");
    let errors = errors_of(&second_only.replace("    machine:", "    machine"));
    assert_eq!(errors.len(), 1);
    assert_eq!(fixed(&errors[0]), Some(second_only));
}

/// Has one file, and counts how often anything else is asked for.
struct Counting(Files, AtomicUsize);

impl Sources for Counting {
    fn read(&self, file: &Location) -> Result<Vec<u8>, SourceError> {
        self.0.read(file).inspect_err(|_| _ = self.1.fetch_add(1, Ordering::Relaxed))
    }
}

#[test]
fn a_guess_fetches_nothing() {
    let entry = Location::local("/main.yaml");
    let text =
        "tosca_definitions_version: tosca_2_0\nnode_types:\n  Shop: {}\n  imports:\n  - https://shop.invalid/a.yaml\n";
    let sources = Counting(with_text(&Files::new(), &entry, text), AtomicUsize::new(0));
    assert!(check(&entry, &sources, &Options::default()).iter().any(Diagnostic::is_error));
    assert_eq!(sources.1.into_inner(), 0);
    // The search does get as far as this guess.
    let local = errors_of(&text.replace("https://shop.invalid/a.yaml", "profile: scarpia.core:1.0"));
    assert!(local[0].help.as_ref().unwrap().contains("at the top level"));
}
