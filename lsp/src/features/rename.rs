//! Renames a definition and its uses in all files. It tries the edit first, and refuses one that would add an error.

use std::collections::{BTreeMap, HashMap};

use lsp_server::ErrorCode;
use scarpia_compiler::internal::editor::Occurrence;
use scarpia_compiler::{Code, Diagnostic, Location, Span};
use scarpia_grammar::yaml::{Kind, plain_kind};
use serde_json::{Value, json};

use super::diagnostics::workspace_edit;
use super::{Answer, Document, Query, Refusal, lacks};
use crate::text::Text;
use crate::workspace::Texts;

fn refused(reason: String) -> Refusal {
    Refusal(ErrorCode::RequestFailed, reason)
}

fn not_editable(name: &str, span: &Span) -> Refusal {
    refused(format!("`{name}` cannot be renamed, because it is in `{}`, which cannot be edited", span.file.name()))
}

/// Whether YAML reads it as that very string, wherever a name may stand.
fn is_plain_name(name: &str) -> bool {
    let starts_well = name.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    starts_well && name.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c)) && plain_kind(name) == Kind::String
}

impl Query<'_> {
    fn renamed_at(&mut self, document: &Document) -> Result<Option<Occurrence>, Refusal> {
        match self.names_at(document)?.into_iter().next() {
            Some(name) if self.workspace.editable(&name.definition.file).is_none() => {
                Err(not_editable(&name.name, &name.definition))
            }
            found => Ok(found),
        }
    }

    pub(super) fn prepare_rename(&mut self, document: &Document) -> Answer {
        let answer =
            |name: Occurrence| json!({ "range": document.text.range(&name.usage.range), "placeholder": name.name });
        Ok(self.renamed_at(document)?.map_or(Value::Null, answer))
    }

    pub(super) fn rename(&mut self, document: &Document) -> Answer {
        let new = self.params["newName"].as_str().ok_or_else(|| lacks("newName"))?;
        let start = self.renamed_at(document)?.ok_or_else(|| refused("there is no name here to rename".to_owned()))?;
        if !is_plain_name(new) {
            return Err(refused(format!("`{new}` is not a name: use letters, digits, `_`, `-` and `.`")));
        }
        let (mentions, files) = self.mentions(&document.file, &start)?;
        // An alias follows its anchor by itself.
        let spans: Vec<&Span> = mentions.iter().map(|own| &own.span).filter(|span| span.text() == start.name).collect();
        let mut by_file: BTreeMap<Location, Vec<&Span>> = BTreeMap::new();
        for span in &spans {
            let file = self.workspace.editable(&span.file).ok_or_else(|| not_editable(&start.name, span))?;
            by_file.entry(file).or_default().push(span);
        }
        let trial: Texts = by_file.iter().filter_map(|(file, spans)| self.edited(file, spans, new)).collect();
        for file in &files {
            self.go_on()?;
            self.try_rename(file, &trial, by_file.contains_key(file), &start.name)?;
        }
        Ok(workspace_edit(self.workspace, spans.into_iter().map(|span| (span, new))).unwrap_or_default())
    }

    /// `spans` are in order.
    fn edited(&self, file: &Location, spans: &[&Span], new: &str) -> Option<(String, Text)> {
        let (old, name) = (self.workspace.text(file)?, file.to_string());
        let (mut text, mut done) = (String::new(), 0);
        for span in spans {
            text.extend([old.as_str().get(done..span.range.start)?, new]);
            done = span.range.end;
        }
        text.push_str(old.as_str().get(done..)?);
        let text = Text::new(&name, &text, self.workspace.client.encoding);
        Some((name, text))
    }

    fn try_rename(&mut self, file: &Location, trial: &Texts, is_edited: bool, old: &str) -> Result<(), Refusal> {
        let mut faults = |texts: &Texts| {
            let all = self.workspace.analyse_with(file, texts, |analysis, _| analysis.diagnostics());
            let is_clash = |found: &Diagnostic| matches!(found.code, Code::DuplicateKey | Code::DuplicateDefinition);
            all.into_iter().flatten().filter(move |found| found.is_error() || is_clash(found))
        };
        let (before, mut after) = (faults(&Texts::new()), faults(trial));
        let place = |found: &Diagnostic| (found.code, found.span.file.name().to_owned(), found.span.start().0);
        let mut known: HashMap<_, usize> = HashMap::new();
        for found in before {
            if found.code == Code::YamlSyntax && is_edited && found.span.file.text().contains(old) {
                let (_, name, line) = place(&found);
                return Err(refused(format!("mend the YAML at {name}:{line} first: it may hide a use of `{old}`")));
            }
            *known.entry(place(&found)).or_default() += 1;
        }
        let mut is_new = |found: &Diagnostic| {
            let count = known.entry(place(found)).or_default();
            count.checked_sub(1).map(|rest| *count = rest).is_none()
        };
        after.find(&mut is_new).map_or(Ok(()), |found| {
            let (_, name, line) = place(&found);
            Err(refused(format!("with that name, {name}:{line} would have an error: {}", found.message)))
        })
    }
}
