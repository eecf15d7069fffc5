//! Runs a `scarpia` binary over the public corpus and our own folders of cases, and holds
//! each disagreement against the list of disputes.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use rayon::prelude::*;
use serde_json::Value;

use crate::case::ir_faults;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);
/// What a dispute has for its code when we accept a file that upstream calls invalid.
const ACCEPTED: &str = "accepted";

/// The lists of public files, in the folder `corpus`.
const MANIFESTS: [&str; 2] = ["cases.tsv", "field.tsv"];
/// Each set whose rows are folders with an `expect.json`, and where they are.
const CASE_SETS: [(&str, &str); 2] = [("cases", "cases"), ("faults", "faults/compiler")];

/// What became of one row.
pub struct Row {
    pub set: String,
    pub path: String,
    /// `valid`, `invalid`, `reported` or `any`.
    pub expect: String,
    pub verdict: Verdict,
}

pub enum Verdict {
    Agrees,
    /// A dispute that names one of the codes excuses it.
    Disagrees {
        codes: Vec<String>,
        detail: String,
    },
    /// Nothing excuses it.
    Broken(String),
}

/// Runs the rows of some sets, or of all.
pub fn run(binary: &Path, shared: &Path, sets: &[String]) -> io::Result<Vec<Row>> {
    let is_wanted = |set: &str| sets.is_empty() || sets.iter().any(|wanted| wanted == set);
    let corpus = shared.join("corpus");
    let manifests =
        MANIFESTS.iter().map(|name| fs::read_to_string(corpus.join(name))).collect::<io::Result<Vec<_>>>()?;
    let mut listed = Vec::new();
    for manifest in &manifests {
        listed.extend(table(manifest).map_err(io::Error::other)?);
    }
    let row = |[set, path, expect, options]: [&str; 4]| {
        let subject = Subject { binary, folder: &corpus, path, options };
        let verdict = subject.corpus_verdict(expect).unwrap_or_else(Verdict::Broken);
        Row { set: set.into(), path: path.into(), expect: expect.into(), verdict }
    };
    let mut rows: Vec<Row> = listed.into_par_iter().filter(|[set, ..]| is_wanted(set)).map(row).collect();
    for (set, place) in CASE_SETS.into_iter().filter(|(set, _)| is_wanted(set)) {
        let entries = fs::read_dir(shared.join(place))?;
        let mut folders = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        folders.sort();
        rows.extend(folders.par_iter().map(|folder| case_row(binary, set, folder)).collect::<io::Result<Vec<_>>>()?);
    }
    Ok(rows)
}

fn case_row(binary: &Path, set: &str, folder: &Path) -> io::Result<Row> {
    let expected: Value = serde_json::from_slice(&fs::read(folder.join("expect.json"))?)?;
    let expect = text(&expected["verdict"]);
    let subject = Subject { binary, folder, path: "main.yaml", options: "" };
    let verdict = if expect == "reported" { subject.reported_verdict() } else { subject.case_verdict(&expected) };
    let path = folder.file_name().unwrap_or_default().to_string_lossy().into();
    Ok(Row { set: set.into(), path, expect: expect.into(), verdict: verdict.unwrap_or_else(Verdict::Broken) })
}

/// The rows of a file of four columns, less its heading. The last column may be left out.
fn table(text: &str) -> Result<Vec<[&str; 4]>, String> {
    let rows = text.lines().skip(1).filter(|line| !line.is_empty());
    rows.map(|line| match *line.split('\t').collect::<Vec<_>>() {
        [a, b, c] => Ok([a, b, c, ""]),
        [a, b, c, d] => Ok([a, b, c, d]),
        _ => Err(format!("expected four columns: {line}")),
    })
    .collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

struct Subject<'a> {
    binary: &'a Path,
    folder: &'a Path,
    path: &'a str,
    options: &'a str,
}

/// What `check` or `compile` gave.
struct Answer {
    output: Vec<u8>,
    errors: Vec<Value>,
    warnings: Vec<Value>,
}

impl Subject<'_> {
    fn call(&self, command: &str) -> Result<Answer, String> {
        let mut child = (Command::new(self.binary).current_dir(self.folder).env("SCARPIA_OFFLINE", "1"))
            .args([command, self.path, "--message-format", "json"])
            .args(self.options.split_whitespace())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|error| format!("cannot run {}: {error}", self.binary.display()))?;
        let (output, messages) = (drain(child.stdout.take()), drain(child.stderr.take()));
        let received = output.recv_timeout(PATIENCE).and_then(|output| Ok((output, messages.recv_timeout(PATIENCE)?)));
        if received.is_err() {
            child.kill().map_err(|error| error.to_string())?;
        }
        let status = child.wait().map_err(|error| error.to_string())?;
        let (output, messages) = received.map_err(|_| format!("{command}: no answer in {PATIENCE:?}"))?;
        let lines = serde_json::Deserializer::from_slice(if command == "check" { &output } else { &messages });
        let diagnostics: Result<Vec<Value>, _> = lines.into_iter().collect();
        let is_error = |found: &Value| found["severity"] == "error";
        match diagnostics {
            Ok(all) if status.code() == Some(i32::from(all.iter().any(is_error))) => {
                let (errors, warnings) = all.into_iter().partition(is_error);
                Ok(Answer { output, errors, warnings })
            }
            _ => {
                Err(format!("{command}: {status} does not fit its output: {:.300}", String::from_utf8_lossy(&messages)))
            }
        }
    }

    /// The verified IR of a file that checks clean, unless a `count` needs an input.
    fn compile(&self) -> Result<Option<Vec<u8>>, String> {
        let Answer { output: ir, errors, .. } = self.call("compile")?;
        if let Some(error) = errors.iter().find(|error| error["code"] != "open-count") {
            return Err(format!("it checks clean, but does not compile: {}", describe(error)));
        }
        if !errors.is_empty() {
            return Ok(None);
        }
        ir_faults(&ir).into_iter().next().map_or(Ok(Some(ir)), Err)
    }

    fn corpus_verdict(&self, expect: &str) -> Result<Verdict, String> {
        let errors = self.call("check")?.errors;
        if errors.is_empty() {
            self.compile()?;
        }
        Ok(verdict(expect, &errors))
    }

    /// The case must give a warning or an error, and an error under `--strict`.
    fn reported_verdict(&self) -> Result<Verdict, String> {
        let Answer { errors, warnings, .. } = self.call("check")?;
        if errors.is_empty() {
            self.compile()?;
        }
        if errors.is_empty() && warnings.is_empty() {
            return Ok(Verdict::Disagrees { codes: vec![ACCEPTED.into()], detail: "not reported".into() });
        }
        let strict = Subject { options: "--strict", ..*self };
        Ok(verdict("invalid", &strict.call("check")?.errors))
    }

    fn case_verdict(&self, expected: &Value) -> Result<Verdict, String> {
        let errors = self.call("check")?.errors;
        let lines: Vec<&Value> = errors.iter().map(|error| &error["line"]).collect();
        let fault = match verdict(text(&expected["verdict"]), &errors) {
            Verdict::Agrees if errors.is_empty() => {
                let ir = self.compile()?.ok_or("it gives no IR")?;
                graph_fault(expected, &serde_json::from_slice(&ir).map_err(|error| error.to_string())?)
            }
            Verdict::Agrees if lines == [&expected["line"]] => None,
            Verdict::Agrees => {
                Some(format!("wanted one error on line {}, got {}", expected["line"], describe(&errors[0])))
            }
            other => return Ok(other),
        };
        Ok(fault.map_or(Verdict::Agrees, |detail| Verdict::Disagrees { codes: codes(&errors), detail }))
    }
}

/// Reads a pipe to its end on another thread, so that the wait for it can time out.
fn drain(pipe: Option<impl Read + Send + 'static>) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        pipe?.read_to_end(&mut bytes).ok()?;
        sender.send(bytes).ok()
    });
    receiver
}

fn describe(error: &Value) -> String {
    format!("{}:{} {}: {}", text(&error["file"]), error["line"], text(&error["code"]), text(&error["message"]))
}

fn codes(errors: &[Value]) -> Vec<String> {
    errors.iter().map(|error| text(&error["code"]).into()).collect()
}

fn verdict(expect: &str, errors: &[Value]) -> Verdict {
    match (expect, errors.first()) {
        ("valid", Some(first)) => {
            Verdict::Disagrees { codes: codes(errors), detail: format!("rejected: {}", describe(first)) }
        }
        ("invalid", None) => Verdict::Disagrees { codes: vec![ACCEPTED.into()], detail: ACCEPTED.into() },
        _ => Verdict::Agrees,
    }
}

/// The first of the values, links, fields and texts in an `expect.json` that the IR lacks.
fn graph_fault(expected: &Value, ir: &Value) -> Option<String> {
    let id = |template: &Value| format!("{}[0]", text(template));
    let has_value = |wanted: &&Value| {
        let node = items(&ir["nodes"]).find(|node| node["id"] == id(&wanted["node"]));
        let slot =
            node.map_or(&ir["outputs"][text(&wanted["output"])], |node| &node["properties"][text(&wanted["property"])]);
        crate::case::is_same(&slot["value"], &wanted["value"])
    };
    let has_link = |wanted: &&Value| {
        items(&ir["relationships"]).any(|link| {
            link["requirement"] == wanted["requirement"]
                && ["source", "target"].iter().all(|end| link[end] == id(&wanted[end]))
        })
    };
    let has_field = |wanted: &&Value| {
        let mut path = items(&wanted["path"]);
        let entity_id = path.next();
        let mut entities = items(&ir["nodes"]).chain(items(&ir["relationships"]));
        let entity = entities.find(|entity| Some(&entity["id"]) == entity_id);
        let found = entity.and_then(|entity| path.try_fold(entity, |value, key| value.get(text(key))));
        // What is absent counts as an empty map, so that a case can ask for absence.
        crate::case::is_same(found.unwrap_or(&serde_json::json!({})), &wanted["value"])
    };
    let document = ir.to_string();
    let fields = items(&expected["fields"]).filter(|wanted| !has_field(wanted));
    let mentions = items(&expected["mentions"]).filter(|wanted| !document.contains(text(wanted)));
    let values = items(&expected["values"]).filter(|wanted| !has_value(wanted));
    let links = items(&expected["links"]).filter(|wanted| !has_link(wanted));
    values.chain(links).chain(fields).chain(mentions).next().map(|wanted| format!("the IR lacks {wanted}"))
}

/// What makes a run fail. With `is_whole`, every set was run, so each dispute must name a row.
pub fn failures(rows: &[Row], disputes: &str, is_whole: bool) -> Result<Vec<String>, String> {
    let disputes = table(disputes)?;
    let mut failures = Vec::new();
    for [path, _, section, why] in &disputes {
        if section.is_empty() || why.is_empty() {
            failures.push(format!("{path}: the dispute lacks its section or its reason"));
        } else if is_whole && !rows.iter().any(|row| row.path == *path) {
            failures.push(format!("{path}: the dispute names no row"));
        }
    }
    for row in rows {
        let disputed = disputes.iter().find(|[path, ..]| *path == row.path).map(|[_, code, ..]| *code);
        let failure = match (&row.verdict, disputed) {
            (Verdict::Agrees, None) => continue,
            (Verdict::Agrees, Some(_)) => "it agrees now: remove its dispute".into(),
            (Verdict::Disagrees { codes, .. }, Some(code)) if codes.iter().any(|found| found == code) => continue,
            (Verdict::Disagrees { detail, .. }, Some(code)) => format!("the dispute says `{code}`, but it is {detail}"),
            (Verdict::Disagrees { detail, .. }, None) | (Verdict::Broken(detail), _) => detail.clone(),
        };
        failures.push(format!("{}: {failure}", row.path));
    }
    Ok(failures)
}

/// One line for each set and expected verdict. A disputed row does not count as agreed.
pub fn scores(rows: &[Row]) -> Vec<String> {
    let mut counts: BTreeMap<(&str, &str), (usize, usize)> = BTreeMap::new();
    for row in rows {
        let (agreed, all) = counts.entry((&row.set, &row.expect)).or_default();
        *agreed += usize::from(matches!(row.verdict, Verdict::Agrees));
        *all += 1;
    }
    counts.into_iter().map(|((set, expect), (agreed, all))| format!("{set:16}{expect:9}{agreed:4} of {all}")).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn fields_and_mentions_are_held_against_the_ir() {
        let ir = json!({ "nodes": [{ "id": "a[0]" }], "relationships": [{ "id": "a[0].r[0]", "x": { "y": "z.sh" } }] });
        let field = |id, value| json!({ "fields": [{ "path": [id, "x", "y"], "value": value }] });
        assert_eq!(graph_fault(&field("a[0].r[0]", "z.sh"), &ir), None);
        assert!(graph_fault(&field("a[0].r[0]", "other.sh"), &ir).is_some());
        assert!(graph_fault(&field("a[0]", "z.sh"), &ir).is_some());
        assert_eq!(graph_fault(&json!({ "mentions": ["z.sh"] }), &ir), None);
        assert!(graph_fault(&json!({ "mentions": ["other.sh"] }), &ir).is_some());
    }

    #[test]
    fn a_dispute_excuses_only_the_disagreement_that_it_names() {
        let error = json!({ "file": "a", "line": 3, "code": "unknown-type", "message": "no" });
        let row = |verdict| Row { set: "set".into(), path: "a".into(), expect: "valid".into(), verdict };
        let rejected = || verdict("valid", std::slice::from_ref(&error));
        let judge = |verdict, dispute: &str| failures(&[row(verdict)], &format!("heading\n{dispute}"), true).unwrap();

        assert!(judge(rejected(), "a\tunknown-type\t6.4\twhy").is_empty());
        assert!(judge(verdict("invalid", &[]), "a\taccepted\t6.4\twhy").is_empty());
        assert_eq!(judge(rejected(), ""), ["a: rejected: a:3 unknown-type: no"]);
        assert!(judge(rejected(), "a\ttype-cycle\t6.4\twhy")[0].contains("the dispute says `type-cycle`"));
        assert!(judge(rejected(), "a\tunknown-type\t6.4")[0].contains("lacks"));
        assert!(judge(Verdict::Agrees, "a\tunknown-type\t6.4\twhy")[0].contains("it agrees now"));
        assert!(judge(Verdict::Agrees, "b\tunknown-type\t6.4\twhy")[0].contains("names no row"));
        assert_eq!(judge(Verdict::Broken("crash".into()), "a\tunknown-type\t6.4\twhy"), ["a: crash"]);
    }
}
