//! Imports for an unknown type: takes the diagnostic, and returns a fix for each known profile that has the type.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::{Document, Kind, Node};
use scarpia_grammar::{Code, Diagnostic, Dialect, Limits, SourceFile};

use super::repair::{dialect_of, line_at};
use super::{Analysis, Memory};
use crate::Location;
use crate::load::Program;

/// A profile that the entry can import by its name.
pub(super) struct Profile {
    pub name: String,
    location: Location,
}

/// A string that YAML reads as it is, inside braces too.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with(':')
        && text.chars().all(|c| c.is_alphanumeric() || "_-.:/".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', "''")) }
}

/// Where to write a new first import with these entries, and what.
fn insertion(root: Node<'_>, entries: &[String]) -> Option<(usize, String)> {
    let source = root.document().source();
    let text = source.text();
    let line_end = source.line_end();
    let item = |margin: &str| format!("{margin}- {}", entries.join(&format!("{line_end}{margin}  ")));
    let margin_of = |node: Node<'_>| {
        let line = &text[line_at(text, node.range().start)];
        &line[..line.len() - line.trim_start().len()]
    };
    let end_of_line = |node: Node<'_>| line_at(text, node.range().end).end;
    match root.entries().find(|(key, _)| key.text() == "imports") {
        Some((_, list)) if list.kind() == Kind::List && list.is_flow() => {
            let comma = if list.items().is_empty() { " " } else { "," };
            Some((list.range().start + 1, format!(" {{ {} }}{comma}", entries.join(", "))))
        }
        _ if root.is_flow() => None,
        Some((key, list)) => {
            let margin = margin_of(list.items().get(0).unwrap_or(key));
            Some((end_of_line(key), format!("{line_end}{}", item(margin))))
        }
        None => {
            let (key, version) = root.entries().find(|(key, _)| key.text() == scarpia_grammar::VERSION_KEY)?;
            let margin = margin_of(key);
            Some((end_of_line(version), format!("{line_end}{margin}imports:{line_end}{}", item(margin))))
        }
    }
}

impl Analysis<'_> {
    /// In the order in which an import looks for them.
    pub(super) fn known_profiles(&self) -> Vec<Profile> {
        let beside = self.entry.folder();
        let places = self.options.profile_paths.iter().map(|place| (place, true)).chain([(&beside, false)]);
        let mut profiles = Vec::new();
        for (place, deep) in places {
            let listing = self.parsed.0.list(place, deep, self.sources);
            for listed in listing.iter().filter(|listed| listed.location != *self.entry) {
                profiles.extend(listed.profile.clone().map(|name| Profile { name, location: listed.location.clone() }));
            }
        }
        let builtin = |name: &str| {
            Some(Profile {
                name: name.to_owned(),
                location: Location::builtin(scarpia_stdlib::profile(name)?.file_name),
            })
        };
        profiles.extend(scarpia_stdlib::profile_names().filter_map(builtin));
        profiles
    }

    fn defines(&self, profile: &Profile, name: &str) -> bool {
        // Reading a built-in profile as text is far quicker than parsing it.
        let builtin = scarpia_stdlib::profile(&profile.name).filter(|_| profile.location.is_builtin());
        if builtin.is_some_and(|builtin| !builtin.text.contains(&format!("\n  {name}:"))) {
            return false;
        }
        let program = Program::load(&profile.location, self.sources, self.options, &self.parsed.0);
        let mut roots = program.files.iter().filter_map(|file| file.root());
        roots.any(|root| {
            TypeKind::ALL.into_iter().any(|kind| root.section(Key::Types(kind)).any(|(key, _)| key.text() == name))
        })
    }

    /// The diagnostic once for each import that mends it, with that as its fix.
    pub fn imports_for(&self, unknown: &Diagnostic) -> Vec<Diagnostic> {
        let text = self.source.text();
        let has_profiles = dialect_of(text).is_some_and(|dialect| !Dialect::is_simple_profile(dialect));
        if !has_profiles || !matches!(unknown.code, Code::UnknownType | Code::UnknownNamespace) {
            return Vec::new();
        }
        let written = text.get(unknown.span.range.clone()).unwrap_or_default().trim_matches(['"', '\'']);
        let (prefix, name) = written.split_once(':').map_or((None, written), |(prefix, name)| (Some(prefix), name));
        let (document, _) = Document::parse(self.source.clone(), &Limits::default());
        let mut profiles = self.known_profiles();
        // One profile may have several names, and several files.
        let mut files = FxHashSet::default();
        let mut names = FxHashSet::default();
        profiles.retain(|own| {
            files.insert(own.location.clone()) && self.defines(own, name) && names.insert(own.name.clone())
        });
        let fixed = |profile: Profile| {
            let mut entries = vec![format!("profile: {}", scalar(&profile.name))];
            entries.extend(prefix.map(|prefix| format!("namespace: {}", scalar(prefix))));
            let (offset, import) = insertion(document.root()?, &entries)?;
            let title = format!("import the profile `{}`", profile.name);
            self.mends(unknown, offset, &import)
                .then(|| unknown.clone().fix(title, [(self.source.span(offset..offset), import)]))
        };
        profiles.into_iter().filter_map(fixed).collect()
    }

    /// The profile's type may be of another kind, or behind a prefix of its own.
    fn mends(&self, unknown: &Diagnostic, offset: usize, import: &str) -> bool {
        let Some(text) = self.source.edited([(offset..offset, import)]) else { return false };
        let source: Arc<SourceFile> = SourceFile::new(self.source.name(), text);
        let start = unknown.span.range.start;
        let moved = if start < offset { start } else { start + import.len() };
        let Self { entry, sources, options, parsed, .. } = *self;
        let mut trial = Analysis { entry, source, sources, options, parsed, memory: &mut Memory::default() };
        let spoils = |found: &Diagnostic| {
            let at = found.span.range.start;
            let is_unknown = at == moved && matches!(found.code, Code::UnknownType | Code::UnknownNamespace);
            let is_at_import = found.is_error() && (offset..offset + import.len()).contains(&at);
            let is_here = found.span.file.name() == unknown.span.file.name();
            found.code == Code::YamlSyntax || (is_here && (is_unknown || is_at_import))
        };
        !trial.diagnostics().iter().any(spoils)
    }
}
