//! Reports the comments `# scarpia: allow CODE` that leave nothing out.
//!
//! Invariant: a comment is reported only if no other service, and no option, could need it. So in a file that others
//! import, only the codes count that the file decides by itself.

use rustc_hash::FxHashMap;
use scarpia_grammar::allow::{self, Allow};
use scarpia_grammar::keynames::Key;
use scarpia_grammar::{Code, Diagnostic};

use crate::load::{ENTRY, File};
use crate::report::{Report, address};
use crate::resolve::{Goal, Request};

/// The warnings that a file has or lacks, whichever service imports it and with whichever input values.
const OF_THE_FILE: [Code; 14] = [
    Code::DuplicateKey,
    Code::UnknownTag,
    Code::NonstandardVersion,
    Code::VersionNotFirst,
    Code::UnknownKeyname,
    Code::ForeignKeyname,
    Code::IneffectiveKeyname,
    Code::NonstandardShape,
    Code::EmptySection,
    Code::NonstandardBoolean,
    Code::QuotedNumber,
    Code::UnquotedString,
    Code::LeadingZero,
    Code::RedefinedNormativeType,
];

/// The warnings that options bring about, most of them after this has run.
const OF_THE_OPTIONS: [Code; 6] = [
    Code::NoSubstitute,
    Code::UnfitSubstitute,
    Code::UnusedSubstitute,
    Code::UnreachedFaults,
    Code::ImportFailed,
    Code::UnusedAllow,
];

/// What a comment names on its line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Named {
    Error,
    Warning,
}

/// Call it once the service is analysed.
pub fn note_unused(request: Request<'_>, report: &mut Report<'_>) {
    let program = request.program;
    if program.files.iter().all(|file| file.parsed.document.source().allows().is_empty()) {
        return;
    }
    let own = program.files.iter().filter(|file| !file.location.is_builtin());
    let parsed = own.flat_map(|file| &file.parsed.diagnostics);
    let mut named = FxHashMap::default();
    // An error keeps the checks that follow it from running.
    let mut is_complete = true;
    for diagnostic in report.found().iter().chain(parsed).chain(&program.diagnostics) {
        is_complete &= !diagnostic.is_error();
        let kind = if diagnostic.is_error() { Named::Error } else { Named::Warning };
        for allow in allow::naming(diagnostic) {
            let best = named.entry((address(&diagnostic.span.file), allow.name.start)).or_insert(kind);
            *best = kind.max(*best);
        }
    }
    for (id, file) in program.files.iter().enumerate().filter(|(id, file)| *id == ENTRY || is_all_checked(file)) {
        let source = file.parsed.document.source();
        // Input values, which a compilation has, bring some warnings about and take others away.
        let is_whole_story = has_service(file) && request.goal == Goal::Check;
        let can_tell = |code| OF_THE_FILE.contains(&code) || (is_whole_story && !OF_THE_OPTIONS.contains(&code));
        for allow in source.allows() {
            let code = allow.code;
            match named.get(&(address(source), allow.name.start)) {
                Some(Named::Error) if id == ENTRY => {
                    report.add(unused(file, allow, format!("this `{code}` is an error, which cannot be allowed")));
                }
                None if is_complete && can_tell(code) => {
                    report.add(unused(file, allow, format!("there is no `{code}` warning here to allow")));
                }
                _ => {}
            }
        }
    }
}

fn has_service(file: &File) -> bool {
    file.root().is_some_and(|root| root.entry(Key::Service).is_some())
}

/// Whether an imported file is the author's own, and nothing in it has been passed over.
fn is_all_checked(file: &File) -> bool {
    !file.location.is_builtin() && !file.location.is_remote() && !file.is_library && !has_service(file)
}

fn unused(file: &File, allow: &Allow, message: String) -> Diagnostic {
    let source = file.parsed.document.source();
    let diagnostic = Diagnostic::new(Code::UnusedAllow, source.span(allow.name.clone()), message)
        .note("the comment holds for its own line, or for the next one if it stands alone");
    match allow.removal.clone() {
        Some(comment) => diagnostic.fix("remove the comment", [(source.span(comment), String::new())]),
        None => diagnostic.help("remove this code from the comment"),
    }
}
