//! Formats a TOSCA file or a scenario as `scarpia fmt` does. The editor's own width and indentation do not count.

use scarpia_compiler::Code;
use scarpia_format::{DEFAULT_WIDTH, format};

use super::edits::difference;
use super::{Answer, Query, refused};
use crate::lsp;
use crate::workspace::Role;

impl Query<'_> {
    pub fn formatting(&mut self, identifier: &lsp::TextDocumentIdentifier) -> Answer<Vec<lsp::TextEdit>> {
        let Some(document) = self.any_document(identifier) else { return Ok(None) };
        let is_json = document.file.file_name().to_lowercase().ends_with(".json");
        let is_ours = !matches!(self.workspace.role(&document.file, &document.text), Role::Settings | Role::Other);
        if !is_ours || is_json || self.workspace.is_copy(&document.file) {
            return Ok(None);
        }
        let limits = self.workspace.limits(&document.file);
        let formatted = match format(&document.text.source, DEFAULT_WIDTH, &limits) {
            Ok(formatted) => formatted,
            // These are on the screen already, and saving a half-typed file should raise no alarm.
            Err(faults) if faults.iter().all(|it| matches!(it.code, Code::YamlSyntax | Code::UnquotedExpression)) => {
                return Ok(None);
            }
            Err(faults) => {
                return Err(refused(format!("line {}: {}", faults[0].span.start().0, faults[0].message)));
            }
        };
        let edit = difference(document.text.as_str(), &formatted)
            .map(|(range, text)| lsp::TextEdit { range: document.text.range(&range), new_text: text.to_owned() });
        Ok(Some(edit.into_iter().collect()))
    }
}
