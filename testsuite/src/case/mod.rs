//! Cases: TOSCA files in one text archive, with what the compiler must say of them written inline.

mod expectation;
mod marker;
mod run;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use scarpia_compiler::{Code, Location, Options};

use expectation::Expectation;
pub(crate) use expectation::is_same;
pub use marker::Marker;
pub use run::ir_faults;

/// One section of a case.
pub struct File {
    pub location: Location,
    /// The line of the case that holds its `-- name --`.
    pub line: usize,
    /// Its text, with a blank line for each marker.
    pub text: String,
}

#[derive(Default)]
pub struct Case {
    pub files: Vec<File>,
    pub markers: Vec<Marker>,
    pub options: Options,
    expectations: Vec<Expectation>,
    /// Another entry file, which must give the same graph.
    twin: Option<Location>,
    is_check_only: bool,
}

/// Where a section of that name stands: a URL, or a path in the case's folder.
pub fn locate(name: &str) -> Location {
    Location::from_url(name).unwrap_or_else(|| Location::local(&format!("/case/{name}")))
}

impl Case {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut case = Self::default();
        let mut marked_line = 0;
        for (number, line) in (1..).zip(text.lines()) {
            let located = |fault: String| format!("line {number}: {fault}");
            if let Some(name) = line.strip_prefix("-- ").and_then(|rest| rest.strip_suffix(" --")) {
                case.files.push(File { location: locate(name), line: number, text: String::new() });
                marked_line = number + 1;
            } else if let Some(file) = case.files.last_mut() {
                if let Some(marker) = Marker::parse(line, number, marked_line).map_err(located)? {
                    case.markers.push(marker);
                } else {
                    marked_line = number;
                    file.text.push_str(line);
                }
                file.text.push('\n');
            } else if !line.trim().is_empty() && !line.starts_with('#') {
                case.read_directive(line, number).map_err(located)?;
            }
        }
        if !case.files.iter().any(|file| file.location == locate("main.yaml")) {
            return Err("there is no `-- main.yaml --`".into());
        }
        Ok(case)
    }

    fn read_directive(&mut self, line: &str, number: usize) -> Result<(), String> {
        let (name, rest) = line.split_once(": ").ok_or("expected `DIRECTIVE: …` or a comment")?;
        match (name, rest.trim()) {
            ("options", words) => self.read_options(words)?,
            ("input", assignment) => self.read_input(assignment)?,
            ("command", "check") => self.is_check_only = true,
            ("same-graph", name) => self.twin = Some(locate(name)),
            (_, rest) => self.expectations.push(Expectation::parse(name, rest, number)?),
        }
        Ok(())
    }

    fn read_input(&mut self, assignment: &str) -> Result<(), String> {
        let (name, value) = assignment.split_once('=').ok_or("an input is `NAME=VALUE`")?;
        self.options.inputs.push((name.into(), value.into()));
        Ok(())
    }

    fn read_options(&mut self, words: &str) -> Result<(), String> {
        let mut words = words.split_whitespace();
        while let Some(flag) = words.next() {
            if flag == "--strict" {
                self.options.strict = true;
                continue;
            }
            match (flag, words.next().ok_or(format!("`{flag}` needs a value"))?) {
                ("--input", assignment) => self.read_input(assignment)?,
                ("--inputs", file) => self.options.input_files.push(locate(file)),
                ("--defer", name) => self.options.defer.push(name.into()),
                ("--profile-path", path) => self.options.profile_paths.push(locate(path)),
                ("--import-path", folder) => self.options.import_paths.push(locate(folder)),
                ("--library", folder) => self.options.libraries.push(locate(folder)),
                ("--catalog", folder) => self.options.catalogs.push(locate(folder)),
                ("--substitute", pick) => {
                    let (node, file) = pick.split_once('=').ok_or("write `--substitute NODE=FILE`")?;
                    self.options.substitutes.push((node.into(), locate(file)));
                }
                ("--allow", code) => self.options.allow.push(code_named(code)?),
                ("--deny", "warnings") => self.options.deny_warnings = true,
                ("--deny", code) => self.options.deny.push(code_named(code)?),
                _ => return Err(format!("`{flag}` is not an option of a case")),
            }
        }
        Ok(())
    }

    pub fn sources(&self) -> BTreeMap<Location, Vec<u8>> {
        self.files.iter().map(|file| (file.location.clone(), file.text.clone().into_bytes())).collect()
    }
}

fn code_named(name: &str) -> Result<Code, String> {
    Code::from_name(name).ok_or(format!("there is no code `{name}`"))
}

/// Whether expected text is to be rewritten, and not compared.
pub fn updates_expectations() -> bool {
    std::env::var_os("UPDATE_EXPECT").is_some_and(|value| value == "1")
}

/// The cases whose path under `cases/` holds the filter.
pub fn find(filter: &str) -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases");
    let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter();
    entries
        .map(|entry| entry.expect("the folder of cases can be read").into_path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "yaml"))
        .filter(|path| path.strip_prefix(&root).is_ok_and(|name| name.to_string_lossy().contains(filter)))
        .collect()
}

/// Runs the cases that match the filter. Gives how many passed, or a report of those that failed.
pub fn run_all(filter: &str) -> Result<usize, String> {
    let paths = find(filter);
    let report = |path: &PathBuf| {
        let faults = std::panic::catch_unwind(|| run_file(path)).unwrap_or_else(|_| Err("it panicked".into()));
        let faults = faults.unwrap_or_else(|fault| vec![fault]);
        (!faults.is_empty()).then(|| format!("{}\n  {}\n", path.display(), faults.join("\n  ")))
    };
    let failures: Vec<String> = paths.par_iter().filter_map(report).collect();
    match (paths.len(), failures.len()) {
        (0, _) => Err(format!("no case matches `{filter}`")),
        (passed, 0) => Ok(passed),
        (all, failed) => Err(format!("{}{failed} of {all} cases failed", failures.concat())),
    }
}

fn run_file(path: &Path) -> Result<Vec<String>, String> {
    let text = fs::read_to_string(path).map_err(|error| error.to_string())?;
    let outcome = Case::parse(&text)?.run();
    if updates_expectations() && !outcome.carets.is_empty() {
        let lines = (1..).zip(text.lines()).map(|(number, line)| outcome.carets.get(&number).map_or(line, |new| new));
        fs::write(path, lines.flat_map(|line| [line, "\n"]).collect::<String>()).map_err(|error| error.to_string())?;
    }
    Ok(outcome.faults)
}
