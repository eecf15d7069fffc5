//! Reads an `any` step, and writes a scenario again with a sequence of steps in its place.

use std::fmt::Write;
use std::ops::Range;

use scarpia_grammar::yaml::{Kind, Node};
use scarpia_grammar::{Code, Diagnostic};
use scarpia_ir::internal::display::SENSITIVE;

use super::{Action, Reader, Step};

/// The steps that leave the service's revision as it is, so that all that follows can be checked against it.
const CHOICES: [&str; 5] = ["send", "together", "wait", "run", "operations"];

/// Every sequence of up to `length` of some steps.
pub(crate) struct Any {
    pub of: Vec<Step>,
    pub length: usize,
}

/// One step of a sequence, by position: that of its `any` among the scenario's steps, and its own under `of`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    pub step: usize,
    pub option: usize,
}

/// A scenario as lines of YAML, with no secret and no alias left.
#[derive(Default)]
pub(crate) struct Script {
    head: Vec<String>,
    steps: Vec<ScriptStep>,
}

enum ScriptStep {
    Fixed(String),
    Any(Vec<String>),
}

impl Script {
    /// `secrets` are the places in the scenario that must not be shown.
    pub(super) fn of(root: Node, secrets: &[Range<usize>]) -> Self {
        let line = |(key, value): (Node, Node)| format!("{}: {}", flow(key, secrets), flow(value, secrets));
        let step = |item: Node| item.entries().map(line).collect::<String>();
        let steps = root.get("steps").into_iter().flat_map(|steps| steps.items().iter()).map(|item| {
            match item.get("any").and_then(|any| any.get("of")) {
                Some(options) => ScriptStep::Any(options.items().iter().map(step).collect()),
                None => ScriptStep::Fixed(step(item)),
            }
        });
        let head = root.entries().filter(|(key, _)| !matches!(key.text(), "steps" | "description"));
        Self { head: head.map(line).collect(), steps: steps.collect() }
    }

    pub fn with(&self, sequence: &[Choice]) -> String {
        let mut text = self.head.join("\n") + "\nsteps:\n";
        for (at, step) in self.steps.iter().enumerate() {
            let lines: Vec<&String> = match step {
                ScriptStep::Fixed(line) => vec![line],
                ScriptStep::Any(options) => {
                    sequence.iter().filter(|it| it.step == at).map(|it| &options[it.option]).collect()
                }
            };
            for line in lines {
                let _ = writeln!(text, "- {line}");
            }
        }
        text
    }
}

/// A node as YAML on one line.
fn flow(node: Node, secrets: &[Range<usize>]) -> String {
    let range = node.range();
    let is_secret = || secrets.iter().any(|secret| secret.start < range.end && range.start < secret.end);
    let is_safe = |c: char| c.is_ascii_alphanumeric() || matches!(c, ' ' | '.' | '_' | '-' | '/');
    match node.kind() {
        Kind::List => enclosed('[', node.items().iter().map(|item| flow(item, secrets)).collect(), ']'),
        Kind::Map => {
            let entry = |(key, value): (Node, Node)| format!("{}: {}", flow(key, secrets), flow(value, secrets));
            enclosed('{', node.entries().map(entry).collect(), '}')
        }
        _ if is_secret() => SENSITIVE.to_owned(),
        Kind::Bool | Kind::Integer | Kind::Float => node.text().to_owned(),
        Kind::String if node.is_plain() && node.text().chars().all(is_safe) => node.text().to_owned(),
        Kind::String => quoted(node.text()),
        _ => "null".to_owned(),
    }
}

fn enclosed(open: char, parts: Vec<String>, close: char) -> String {
    if parts.is_empty() { format!("{open}{close}") } else { format!("{open} {} {close}", parts.join(", ")) }
}

/// A YAML string of printable ASCII.
pub(super) fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.to_string(),
        _ => format!("\\U{:08X}", u32::from(c)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

impl<'r> Reader<'r> {
    pub(super) fn any(&mut self, node: Node<'r>) -> Result<Option<(Action, String)>, String> {
        let Some([of, length]) = self.keys(node, "`any`", ["of", "length"], 2) else { return Ok(None) };
        let mut options = Vec::new();
        for item in self.items(of, "`of`") {
            let Some((key, value)) = self.step_of(item, &CHOICES) else { continue };
            let mut step = self.step(item, key, value)?;
            if let Some(Step { action: Action::Operations(answers), .. }) = &mut step {
                *answers = self.answers(Some(value));
            }
            options.extend(step);
        }
        if let Some(of) = of.filter(|of| of.kind() == Kind::List && of.items().is_empty()) {
            self.report::<()>(Diagnostic::new(Code::WrongShape, of.span(), "`of` needs at least one step"));
        }
        let length = length.and_then(|node| {
            let length = node.as_integer().and_then(|length| usize::try_from(length).ok()).filter(|length| *length > 0);
            length.or_else(|| self.wrong_shape(node, "`length`", "a whole number from 1"))
        });
        let text = "any: the sequence of no steps".to_owned();
        Ok(length.map(|length| (Action::Any(Any { of: options, length }), text)))
    }
}
