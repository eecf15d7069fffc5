//! Takes the reasons why there is no plan, and prints each as a diagnostic at the place of its node template.

use std::path::Path;

use scarpia_compiler::{Code, Diagnostic, SourceFile, Span};
use scarpia_grammar::Limits;
use scarpia_ir::Ir;
use scarpia_plan::backend::{Refusal, RefusalKind, Side};

use crate::report::Reporter;
use crate::{Failure, Shared, service};

/// No source file has a line or column beyond this.
const MAX_POSITION: u32 = 1 << 24;

/// Fails if `--unprotect` names something that neither revision has.
pub fn check_names<'i>(names: &[String], revisions: impl Iterator<Item = &'i Ir> + Clone) -> Result<(), Failure> {
    let nodes = revisions.flat_map(|ir| {
        let left_behind = ir.state.iter().flatten().filter_map(|(_, entry)| entry.applied.as_ref()?.node.as_ref());
        ir.nodes.iter().chain(left_behind)
    });
    let is_known = |name: &str| nodes.clone().any(|node| node.template == name || node.id == name);
    match names.iter().find(|name| !is_known(name)) {
        Some(name) => Err(Failure::CannotRun(format!("--unprotect: there is no node or template `{name}`"))),
        None => Ok(()),
    }
}

pub fn report(refusals: &[Refusal], old: Option<&Path>, new: Option<&Path>, shared: &Shared) -> Failure {
    let diagnostic = |refusal: &Refusal| {
        let code = match refusal.kind {
            RefusalKind::Protected => Code::ProtectedNode,
            RefusalKind::AmbiguousMove => Code::InvalidDefinition,
        };
        let service = if refusal.side == Side::Old { old } else { new };
        Diagnostic::new(code, place(refusal, service.unwrap_or(Path::new(""))), &refusal.message).help(&refusal.help)
    };
    let diagnostics: Vec<_> = refusals.iter().map(diagnostic).collect();
    let paths: Vec<&Path> = new.into_iter().chain(old).collect();
    let reporter = Reporter::new(&shared.reporting, &paths);
    service::tell(&reporter, &diagnostics, &Limits::default(), shared).err().unwrap_or(Failure::Reported)
}

/// An IR has places and no text, and its sources may be gone. So the text is the template's name alone, at its place.
fn place(refusal: &Refusal, service: &Path) -> Span {
    let name = refusal.template.as_str();
    let Some(location) = refusal.location.as_ref().filter(|it| it.line.max(it.column) < MAX_POSITION) else {
        return SourceFile::new(service.to_string_lossy(), name).span(0..name.len());
    };
    let beside = service.with_file_name(location.path.as_str());
    let file = if beside.is_file() { beside.to_string_lossy().into_owned() } else { location.path.to_string() };
    let before = "\n".repeat(location.line.saturating_sub(1) as usize);
    let indent = " ".repeat(location.column.saturating_sub(1) as usize);
    let text = format!("{before}{indent}{name}");
    let range = text.len() - name.len()..text.len();
    SourceFile::new(file, text).span(range)
}
