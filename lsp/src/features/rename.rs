//! Renames a definition and its uses in all files. It tries the edit first, and refuses one that would add an error
//! or change which variable a name stands for.

use std::collections::{BTreeMap, HashMap};

use scarpia_compiler::internal::editor::Occurrence;
use scarpia_compiler::{Code, Diagnostic, Location, Span};
use scarpia_grammar::yaml::{Kind, plain_kind};
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};

use super::diagnostics::workspace_edit;
use super::navigation::{Place, Search};
use super::{Answer, Document, Query};
use crate::lsp;
use crate::text::Text;
use crate::workspace::Texts;

fn refused(reason: String) -> Error {
    let code = i32::from(lsp::LspErrorCodes::RequestFailed);
    Error { code: ErrorCode::ServerError(code.into()), message: reason.into(), data: None }
}

fn not_editable(name: &str, span: &Span) -> Error {
    refused(format!("`{name}` cannot be renamed, because it is in `{}`, which cannot be edited", span.file.name()))
}

/// Whether YAML reads it as that very string, wherever a name may stand.
fn is_plain_name(name: &str) -> bool {
    let starts_well = name.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    starts_well && name.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c)) && plain_kind(name) == Kind::String
}

impl Query<'_> {
    fn renamed_at(&mut self, document: &Document, position: lsp::Position) -> Result<Option<Occurrence>> {
        match self.name_at(document, position) {
            Some(name) if self.workspace.editable(&name.definition.file).is_none() => {
                Err(not_editable(&name.name, &name.definition))
            }
            found => Ok(found),
        }
    }

    pub fn prepare_rename(&mut self, at: &lsp::TextDocumentPositionParams) -> Answer<lsp::PrepareRenameResult> {
        let Some(document) = self.tosca_document(&at.text_document) else { return Ok(None) };
        let Some(found) = self.renamed_at(&document, at.position)? else { return Ok(None) };
        let range = document.text.range(&found.usage.range);
        Ok(Some(lsp::PrepareRenamePlaceholder { range, placeholder: found.name.to_string() }.into()))
    }

    pub fn rename(&mut self, params: &lsp::RenameParams) -> Answer<lsp::WorkspaceEdit> {
        let at = &params.text_document_position_params;
        let new = params.new_name.as_str();
        let Some(document) = self.tosca_document(&at.text_document) else { return Ok(None) };
        let Some(start) = self.renamed_at(&document, at.position)? else {
            return Err(refused("there is no name here to rename".to_owned()));
        };
        if !is_plain_name(new) {
            return Err(refused(format!("`{new}` is not a name: use letters, digits, `_`, `-` and `.`")));
        }
        let Search { mentions, files } = self.search(&document.file, &start)?;
        // An alias follows its anchor by itself.
        let spans: Vec<&Span> = mentions.iter().map(|own| &own.span).filter(|span| span.text() == start.name).collect();
        let mut by_file: BTreeMap<Location, Vec<&Span>> = BTreeMap::new();
        for span in &spans {
            let file = self.workspace.editable(&span.file).ok_or_else(|| not_editable(&start.name, span))?;
            by_file.entry(file).or_default().push(span);
        }
        let trial: Texts = by_file.iter().filter_map(|(file, spans)| self.edited(file, spans, new)).collect();
        for file in &files {
            self.stop_if_cancelled()?;
            let before = self.faults(file, &Texts::new());
            if by_file.contains_key(file) {
                refuse_hidden_uses(&before, &start.name)?;
            }
            refuse_new_faults(&before, &self.faults(file, &trial))?;
        }
        let before = self.variables(&document.file, &Texts::new());
        if before.iter().any(|own| Place::of(&own.definition) == Place::of(&start.definition)) {
            refuse_capture(&before, &self.variables(&document.file, &trial), &start, new)?;
        }
        Ok(workspace_edit(self.workspace, spans.into_iter().map(|span| (span, new))))
    }

    /// `spans` are in order.
    fn edited(&self, file: &Location, spans: &[&Span], new: &str) -> Option<(String, Text)> {
        let old = self.workspace.text(file)?;
        let name = file.to_string();
        let mut text = String::new();
        let mut done = 0;
        for span in spans {
            text.extend([old.as_str().get(done..span.range.start)?, new]);
            done = span.range.end;
        }
        text.push_str(old.as_str().get(done..)?);
        let text = Text::new(&name, &text, self.workspace.editor.encoding);
        Some((name, text))
    }

    /// The mentions of variables in a file, if some files have the texts in `trial`.
    fn variables(&mut self, file: &Location, trial: &Texts) -> Vec<Occurrence> {
        let mentions =
            self.workspace.analyse_with(file, trial, |analysis, _| analysis.inspect(|seen| seen.variables()));
        mentions.unwrap_or_default()
    }

    /// The errors and the clashes of names that a file has, if some files have the texts in `trial`.
    fn faults(&mut self, file: &Location, trial: &Texts) -> Vec<Diagnostic> {
        let mut all =
            self.workspace.analyse_with(file, trial, |analysis, _| analysis.diagnostics()).unwrap_or_default();
        all.retain(|found| found.is_error() || matches!(found.code, Code::DuplicateKey | Code::DuplicateDefinition));
        all
    }
}

/// As `FILE:LINE`. A rename moves columns, but no lines.
fn line_of(fault: &Diagnostic) -> String {
    let (line, _) = fault.span.start();
    format!("{}:{line}", fault.span.file.name())
}

/// For each mention of a variable, which of the mentions defines it. A rename moves offsets, but must keep these.
fn bindings(mentions: &[Occurrence]) -> Vec<usize> {
    let position = |span: &Span| mentions.partition_point(|own| own.usage.range.start < span.range.start);
    mentions.iter().map(|mention| position(&mention.definition)).collect()
}

fn refuse_capture(before: &[Occurrence], after: &[Occurrence], old: &Occurrence, new: &str) -> Result<()> {
    if bindings(before) == bindings(after) {
        return Ok(());
    }
    let (line, _) = old.definition.start();
    let place = format!("{}:{line}", old.definition.file.name());
    Err(refused(format!(
        "with that name, the expression at {place} would change its meaning: `{new}` is already a variable or a key there"
    )))
}

fn refuse_hidden_uses(faults: &[Diagnostic], old: &str) -> Result<()> {
    match faults.iter().find(|fault| fault.code == Code::YamlSyntax && fault.span.file.text().contains(old)) {
        Some(fault) => Err(refused(format!("mend the YAML at {} first: it may hide a use of `{old}`", line_of(fault)))),
        None => Ok(()),
    }
}

fn refuse_new_faults(before: &[Diagnostic], after: &[Diagnostic]) -> Result<()> {
    let mut known: HashMap<(Code, String), usize> = HashMap::new();
    for fault in before {
        *known.entry((fault.code, line_of(fault))).or_default() += 1;
    }
    for fault in after {
        let line = line_of(fault);
        let count = known.entry((fault.code, line.clone())).or_default();
        if *count == 0 {
            return Err(refused(format!("with that name, {line} would have an error: {}", fault.message)));
        }
        *count -= 1;
    }
    Ok(())
}
