//! Checks a scenario without running it, for `check` and the editor: takes its bytes, and returns its diagnostics.
//!
//! Invariants: other tools' YAML is not taken for a scenario. What a command line or an earlier run can still supply
//! is a warning, and no step goes unchecked without a diagnostic.

use std::sync::Arc;

use scarpia_grammar::yaml::{Document, Node};
use scarpia_grammar::{Code, Diagnostic, Limits, SourceFile, VERSION_KEY, Withheld, nearest, top_level_value};

use super::names::templates;
use super::steps::STEPS;
use super::{INPUTS_SUFFIX, KEYS, Loaded, Loader, Request, Scenario};

const SOURCE_ENDINGS: [&str; 3] = [".yaml", ".yml", ".tosca"];
const BUILT_ENDINGS: [&str; 2] = [".json", ".csar"];

fn has_ending(name: &str, endings: &[&str]) -> bool {
    let name = name.to_ascii_lowercase();
    endings.iter().any(|ending| name.ends_with(ending))
}

/// Whether a text is a template, an IR or a snapshot. Its start is enough.
pub fn is_service(text: &str) -> bool {
    [VERSION_KEY, "ir_version"].iter().any(|key| top_level_value(text, key).is_some())
}

/// Whether a step is one that no other tool has.
fn is_telling(step: Node<'_>) -> bool {
    step.entries().any(|(key, value)| match key.text() {
        "send" => value.get("to").and(value.get("event")).is_some(),
        "together" => value.items().iter().any(is_telling),
        "any" => value.get("of").is_some_and(|options| options.items().iter().any(is_telling)),
        "expect" => value.text().starts_with("$("),
        name => matches!(name, "expect_calls" | "expect_plan" | "expect_fault"),
    })
}

/// Whether a file has only the keys and the steps of a scenario, give or take a slip.
fn has_own_keys(root: Node<'_>, steps: &[Node<'_>]) -> bool {
    let is_among = |key: Node<'_>, known: &[&str]| {
        known.contains(&key.text()) || nearest(key.text(), known.iter().copied()).is_some()
    };
    // Many tools have a step `run`, which takes a command.
    let is_step = |step: &Node<'_>| {
        step.entries()
            .next()
            .is_some_and(|(key, value)| is_among(key, &STEPS) && (key.text() != "run" || !value.is_scalar()))
    };
    root.entries().all(|(key, _)| is_among(key, &KEYS)) && steps.iter().all(is_step)
}

/// Whether a file is beyond doubt a scenario. `names_service` says whether a path from its folder leads to a service.
pub fn is_surely_scenario(source: &Arc<SourceFile>, names_service: impl FnOnce(&str) -> bool) -> bool {
    let text = source.text();
    let Some(written) = top_level_value(text, "template").filter(|_| !is_service(text)) else { return false };
    let (document, _) = Document::parse(source.clone(), &Limits::default());
    let Some(root) = document.root() else {
        let has_step =
            ["send:", "together:", "expect", "wait:", "update:"].iter().any(|key| text.contains(&format!("- {key}")));
        return has_step && top_level_value(text, "steps").is_some() && names_service(written);
    };
    let Some(template) = root.get("template").and_then(Node::as_str) else { return false };
    let steps: Vec<Node<'_>> = root.get("steps").into_iter().flat_map(|steps| steps.items().iter()).collect();
    if steps.iter().copied().any(is_telling) {
        has_ending(template, &SOURCE_ENDINGS) || has_ending(template, &BUILT_ENDINGS) || names_service(template)
    } else {
        has_own_keys(root, &steps) && names_service(template)
    }
}

/// Why no step is checked against a template.
struct Gap {
    template: String,
    code: Code,
    reason: String,
}

/// Loads as `simulate` does, and sets aside what need not keep the scenario from running.
struct Lenient<'l> {
    loader: &'l mut dyn Loader,
    gaps: Vec<Gap>,
}

impl Loader for Lenient<'_> {
    fn load(&mut self, request: &Request<'_>) -> Result<Loaded, String> {
        let mut loaded = self.loader.load(request)?;
        let mut note = |code, reason| self.gaps.push(Gap { template: request.template.to_owned(), code, reason });
        if loaded.is_missing && has_ending(request.template, &BUILT_ENDINGS) {
            loaded.is_missing = false;
            note(Code::ImportNotFound, "it has not been made yet".to_owned());
        }
        // The check of the service has its warnings.
        loaded.diagnostics.retain(|found| found.is_error() || found.span.file.name().ends_with(INPUTS_SUFFIX));
        let lacks_value = |found: &Diagnostic| matches!(found.code, Code::MissingInput | Code::OpenCount);
        if let Some(first) = loaded.diagnostics.iter().find(|found| lacks_value(found)) {
            note(first.code, first.message.clone());
        }
        loaded.diagnostics.retain(|found| !lacks_value(found));
        Ok(loaded)
    }
}

/// What `simulate` would report before the first step, and the errors of the services. `allowed` are left out.
pub fn check(
    name: &str,
    bytes: Vec<u8>,
    limits: &Limits,
    allowed: &[Code],
    loader: &mut dyn Loader,
) -> Vec<Diagnostic> {
    let (source, _) = SourceFile::decode(name, bytes.clone());
    let withheld = Withheld::new(&source);
    let mut lenient = Lenient { loader, gaps: Vec::new() };
    let mut diagnostics = match Scenario::read(name, bytes, limits, &mut lenient) {
        Ok((_, diagnostics)) => diagnostics,
        Err(reason) => {
            let error = Diagnostic::new(Code::ImportFailed, source.span(0..0), reason).error_if(true);
            vec![withheld.without_excerpt(error)]
        }
    };
    let (document, _) = Document::parse(source, limits);
    for place in document.root().map(templates).unwrap_or_default() {
        if let Some(Gap { template, code, reason }) = lenient.gaps.iter().find(|gap| gap.template == place.text()) {
            let message = format!("the steps are not checked against `{template}`: {reason}");
            diagnostics.push(withheld.without_excerpt(Diagnostic::new(*code, place.span(), message).tolerated(*code)));
        }
    }
    diagnostics.retain(|found| found.is_error() || !allowed.contains(&found.code));
    diagnostics
}
