//! Completion in scarpia.toml. It goes by the lines above the cursor, since half-typed TOML does not parse.

use scarpia_compiler::Code;
use scarpia_compiler::internal::editor::{Completion, CompletionKind, Completions, FileChoice};
use scarpia_grammar::Limit;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::route::Hop;
use scarpia_project::config_text::KEYS;

use super::{Document, Query};

const TABLES: [&str; 5] = ["allow-in", "input", "limits", "map", "substitute"];

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "_-".contains(c)
}

fn words<'w>(words: impl IntoIterator<Item = &'w str>, kind: CompletionKind) -> Vec<Completion> {
    words.into_iter().map(|word| Completion::new(word, kind)).collect()
}

/// The key whose value is still open at the end of a text. A list may have many lines.
fn open_key(before: &str) -> Option<&str> {
    let (head, value) = before.rsplit_once('=')?;
    let is_open = !value.contains('\n') || value.matches('[').count() > value.matches(']').count();
    head.rsplit('\n').next().map(|key| key.trim().trim_matches('"')).filter(|_| is_open)
}

/// The name in the last header of a text.
fn open_table(before: &str) -> &str {
    let mut headers = before.lines().rev().filter_map(|line| line.trim().strip_prefix('[')?.split_once(']'));
    headers.next().map_or("", |(name, _)| name.trim())
}

impl Query<'_> {
    fn service_names(&mut self, document: &Document, route: &[Hop]) -> Vec<Completion> {
        let Some(service) = self.service_given(&document.file) else { return Vec::new() };
        self.inspect(&service, |seen| seen.names_after(route))
    }

    pub(super) fn complete_settings(&mut self, document: &Document, offset: usize) -> Completions {
        let text = document.text.as_str();
        let before = text[..offset].trim_end_matches(is_in_word);
        let end = text.len() - text[offset..].trim_start_matches(is_in_word).len();
        let line = before.rsplit('\n').next().unwrap_or_default();
        let mut found = Completions { range: before.len()..end, ..Completions::default() };
        let is_quoted = line.matches(['"', '\'']).count() % 2 == 1;
        if line.contains('#') && !is_quoted {
            return found;
        }
        if line.trim() == "[" {
            found.items = words(TABLES, CompletionKind::Keyname);
            return found;
        }

        let inputs = Hop::Section(Key::Inputs);
        let codes = || words(Code::ALL.iter().map(|code| code.name()), CompletionKind::Value);
        let key = open_key(before);
        found.items = match (open_table(before), key) {
            ("", None) => words(KEYS.into_iter().filter(|key| !TABLES.contains(key)), CompletionKind::Keyname),
            ("limits", None) => words(Limit::ALL.iter().map(|limit| limit.name()), CompletionKind::Keyname),
            ("input" | "inputs", None) | ("", Some("defer")) => self.service_names(document, &[inputs]),
            ("substitute", None) => self.service_names(document, &[Hop::Section(Key::NodeTemplates)]),
            ("", Some("strict" | "offline" | "locked")) => {
                found.items = words(["true", "false"], CompletionKind::Value);
                return found;
            }
            ("", Some("allow")) | ("allow-in", Some(_)) => codes(),
            ("", Some("deny")) => [words(["warnings"], CompletionKind::Value), codes()].concat(),
            ("input" | "inputs", Some(name)) => {
                self.service_names(document, &[inputs, Hop::Name(name.to_owned()), Hop::Values])
            }
            ("" | "substitute" | "map", Some(_)) if is_quoted => {
                let typed = text[..offset].rsplit(['"', '\'']).next().unwrap_or_default();
                let folder = &typed[..typed.rfind('/').map_or(0, |at| at + 1)];
                found.range.start = offset - typed.len() + folder.len();
                found.files = document.file.folder().join(folder).map(|folder| FileChoice { folder, is_import: true });
                Vec::new()
            }
            _ => Vec::new(),
        };
        let has_sign = text[end..].trim_start_matches([' ', '"']).starts_with('=');
        for item in &mut found.items {
            let is_bare = item.label.parse::<f64>().is_ok() || item.label.parse::<bool>().is_ok();
            item.text = Some(match key {
                _ if is_quoted => item.label.clone(),
                None if !has_sign => format!("{} = ", item.label),
                Some(_) if !is_bare => serde_json::Value::from(item.label.as_str()).to_string(),
                _ => item.label.clone(),
            });
        }
        found
    }
}
