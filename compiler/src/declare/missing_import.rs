//! Recognizes the types of a built-in profile in a file that does not import it: takes a name that was not found,
//! and gives one error for the file, with the import as its fix.

use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::{Kind, Node};
use scarpia_grammar::{Code, Diagnostic, Dialect, Span, VERSION_KEY};
use scarpia_stdlib::kubernetes;

use crate::report::at;

const SIMPLE: &str = "org.oasis-open.simple:2.0";
const CORE: &str = "scarpia.core:1.0";

/// For a name with no prefix. The message is the same for every type of the profile.
pub(super) fn of_type(kind: TypeKind, name: Node<'_>) -> Option<Diagnostic> {
    let root = name.document().root().filter(|root| !root.is_simple_profile())?;
    // Two profiles define some of the same names, so a second one would clash.
    if root.list(Key::Imports).any(|import| import.field(Key::Profile).is_some()) {
        return None;
    }
    let profiles: &[&str] = if root.dialect().is_some_and(Dialect::is_scarpia) { &[CORE, SIMPLE] } else { &[SIMPLE] };
    let profile = profiles.iter().find(|profile| defines(profile, kind, name.text()))?;
    let message = format!("this file uses types of the profile `{profile}`, and does not import it");
    let label = format!("there is no {} type `{}` without it", kind.noun(), name.text());
    Some(with_import(at(Code::UnknownType, name, message).label(label), root, &format!("profile: {profile}")))
}

/// For a name with the prefix that Kubernetes types usually have.
pub(super) fn of_prefix(diagnostic: &Diagnostic, prefix: &str, name: Node<'_>) -> Option<Diagnostic> {
    let root = name.document().root().filter(|root| prefix == "k8s" && !root.is_simple_profile())?;
    let is_imported = root.list(Key::Imports).any(|import| import.field_text(Key::Profile) == Some(kubernetes::NAME));
    let import = format!("{{ profile: \"{}\", namespace: {prefix} }}", kubernetes::NAME);
    (!is_imported).then(|| with_import(diagnostic.clone(), root, &import))
}

/// Reads the profile's text, since loading it for a hint would cost more than the check.
fn defines(profile: &str, kind: TypeKind, name: &str) -> bool {
    let lines = scarpia_stdlib::profile(profile).into_iter().flat_map(|profile| profile.text.lines());
    let section = lines.skip_while(|line| line.strip_suffix(':') != Some(kind.section())).skip(1);
    let mut definitions = section.take_while(|line| !line.starts_with(char::is_alphabetic));
    definitions.any(|line| line.strip_prefix("  ").and_then(|line| line.split_once(':')).is_some_and(|it| it.0 == name))
}

fn with_import(diagnostic: Diagnostic, root: Node<'_>, import: &str) -> Diagnostic {
    let diagnostic = diagnostic.help(format!("add `- {import}` under `imports`"));
    match insertion(root, import) {
        Some(edit) => diagnostic.fix("import the profile", [edit]),
        None => diagnostic,
    }
}

/// `None` unless the file is in block style.
fn insertion(root: Node<'_>, import: &str) -> Option<(Span, String)> {
    let source = root.document().source();
    let line_end = source.line_end();
    let Some((_, imports)) = root.entry(Key::Imports) else {
        let version = root.get(VERSION_KEY).filter(|_| !root.is_flow() && root.span().start().1 == 1)?;
        let end = version.range().end + source.text()[version.range().end..].find(['\r', '\n'])?;
        return Some((source.span(end..end), format!("{line_end}imports:{line_end}- {import}")));
    };
    let first = imports.items().get(0).filter(|_| imports.kind() == Kind::List && !imports.is_flow())?;
    let start = source.line_starts()[first.span().start().0 - 1];
    let margin = source.text()[start..first.range().start].trim_end().strip_suffix('-')?;
    Some((source.span(start..start), format!("{margin}- {import}{line_end}")))
}
