//! Renames a definition and its uses in all files. It tries the edit first, and refuses one that would add an error,
//! leave a use behind, change what fulfils a requirement, or change which variable a name stands for.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use scarpia_compiler::internal::editor::{Occurrence, Wire, readable};
use scarpia_compiler::{Code, Diagnostic, Location, Span};
use scarpia_grammar::yaml::{Kind, Node, plain_kind};
use tower_lsp_server::jsonrpc::{Error, Result};

use super::edits::workspace_edit;
use super::search::{Place, Search, word_of};
use super::{Answer, Document, Query, refused};
use crate::lsp;
use crate::text::Text;
use crate::workspace::{Entry, Role, Texts};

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
        let Some(document) = self.any_document(&at.text_document) else { return Ok(None) };
        let Some(found) = self.renamed_at(&document, at.position)? else { return Ok(None) };
        let range = document.text.range(&found.usage.range);
        Ok(Some(lsp::PrepareRenamePlaceholder { range, placeholder: found.name.to_string() }.into()))
    }

    pub fn rename(&mut self, params: &lsp::RenameParams) -> Answer<lsp::WorkspaceEdit> {
        let at = &params.text_document_position_params;
        let new = params.new_name.as_str();
        let Some(document) = self.any_document(&at.text_document) else { return Ok(None) };
        let Some(start) = self.renamed_at(&document, at.position)? else {
            if !document.text.is_tosca() {
                return Ok(None);
            }
            return Err(refused("there is no name here to rename".to_owned()));
        };
        if !is_plain_name(new) {
            return Err(refused(format!("`{new}` is not a name: use letters, digits, `_`, `-` and `.`")));
        }
        let Search { mentions, readers } = self.search(&document.file, &start)?;
        // An alias follows its anchor by itself.
        let spans: Vec<&Span> = mentions.iter().map(|own| &own.span).filter(|span| span.text() == start.name).collect();
        let mut by_file: BTreeMap<Location, Vec<&Span>> = BTreeMap::new();
        for span in &spans {
            let file = self.workspace.editable(&span.file).ok_or_else(|| not_editable(&start.name, span))?;
            by_file.entry(self.workspace.real(&file)).or_default().push(span);
        }
        let mut trial = Texts::new();
        for (file, spans) in by_file {
            let text = self.edited(&file, &spans, &start.name, new);
            trial.insert(
                file.clone(),
                text.ok_or_else(|| refused(format!("`{file}` is open twice, with different texts")))?,
            );
        }
        self.refuse_merged_prefixes(&start, new)?;

        let is_touched = |entry: &&Arc<Entry>| entry.may_use(word_of(&start.name)) || entry.text.as_str().contains(new);
        let others = readers.iter().filter(is_touched).map(|entry| &entry.file).filter(|file| **file != document.file);
        let files: Vec<&Location> = [&document.file].into_iter().chain(others).collect();
        // One pass for each text, so that the shared files are parsed and declared once in each.
        let mut earlier = Vec::new();
        for file in &files {
            self.stop_if_cancelled()?;
            let before = self.faults(file, &Texts::new(), &start.name);
            refuse_hidden_uses(&before, &start.name, &|span| self.workspace.text_of(span))?;
            earlier.push((before, self.wires(file, &Texts::new())));
        }
        for (file, (before, wires)) in files.into_iter().zip(earlier) {
            self.stop_if_cancelled()?;
            let after = self.faults(file, &trial, &start.name);
            refuse_new_faults(&before, &after)?;
            if !wires.is_empty() {
                refuse_new_targets(file, &wires, &self.wires(file, &trial))?;
            }
            if new != start.name {
                self.refuse_uses_under_unknown_types(&after, &trial, &start.name)?;
            }
        }
        let before = if document.text.is_tosca() { self.variables(&document.file, &Texts::new()) } else { Vec::new() };
        if before.iter().any(|own| Place::of(&own.definition) == Place::of(&start.definition)) {
            refuse_capture(&before, &self.variables(&document.file, &trial), &start, new)?;
        }
        Ok(workspace_edit(self.workspace, spans.into_iter().map(|span| (span, new))))
    }

    /// `None` if the text does not have the old name at each of the spans.
    fn edited(&self, file: &Location, spans: &[&Span], old: &str, new: &str) -> Option<Text> {
        let source = self.workspace.text(file)?.source;
        let fits = spans.iter().all(|span| source.text().get(span.range.clone()) == Some(old));
        let text = source.edited(spans.iter().map(|span| (span.range.clone(), new))).filter(|_| fits)?;
        Some(Text::new(&file.to_string(), &text, self.workspace.editor.encoding))
    }

    /// Where a type is unknown, so is what the names beside it mean. One that is left in `trial` may be a use.
    fn refuse_uses_under_unknown_types(&self, faults: &[Diagnostic], trial: &Texts, old: &str) -> Result<()> {
        let mut documents = HashMap::new();
        for fault in faults.iter().filter(|fault| matches!(fault.code, Code::UnknownType | Code::UnknownNamespace)) {
            let file = Location::local(fault.span.file.name());
            let document = documents.entry(file.clone()).or_insert_with(|| {
                let text = self.workspace.text_with(&file, trial).filter(|text| text.as_str().contains(old))?;
                Some(readable(&text.source))
            });
            let body = document.as_ref().and_then(|document| typed_at(document.root()?, fault.span.range.start));
            if body.is_some_and(|body| spells(body, old)) {
                return Err(refused(format!(
                    "mend the type at {} first: it may hide a use of `{old}`",
                    line_of(fault)
                )));
            }
        }
        Ok(())
    }

    /// Two imports with one prefix are no error, but a name behind it may then mean another type.
    fn refuse_merged_prefixes(&mut self, old: &Occurrence, new: &str) -> Result<()> {
        let file = Location::local(old.definition.file.name());
        let offset = old.definition.range.start;
        if new != old.name && self.inspect(&file, |seen| seen.is_prefix_at(offset) && seen.sees_prefix(new)) {
            return Err(refused(format!("`{new}` is already the prefix of another import in `{file}`")));
        }
        Ok(())
    }

    /// The mentions of variables in a file, if some files have the texts in `trial`.
    fn variables(&mut self, file: &Location, trial: &Texts) -> Vec<Occurrence> {
        let mentions =
            self.workspace.analyse_with(file, trial, |analysis, _| analysis.inspect(|seen| seen.variables()));
        mentions.unwrap_or_default()
    }

    /// The relationships of a service, if some files have the texts in `trial`.
    fn wires(&mut self, file: &Location, trial: &Texts) -> BTreeSet<Wire> {
        if self.workspace.text(file).is_none_or(|text| self.workspace.role(file, &text) != Role::Service) {
            return BTreeSet::new();
        }
        self.workspace
            .analyse_with(file, trial, |analysis, _| analysis.inspect(|seen| seen.wires()))
            .unwrap_or_default()
    }

    /// A file's errors, its clashes of names and its warnings about `old`, if some files have the texts in `trial`.
    fn faults(&mut self, file: &Location, trial: &Texts, old: &str) -> Vec<Diagnostic> {
        let quoted = format!("`{old}`");
        let is_clash = |found: &Diagnostic| matches!(found.code, Code::DuplicateKey | Code::DuplicateDefinition);
        let mut all = self.workspace.diagnostics(file, trial);
        all.retain(|found| found.is_error() || is_clash(found) || found.message.contains(&quoted));
        all
    }
}

/// Where a requirement leaves the choice to the compiler, that may go by names.
fn refuse_new_targets(file: &Location, before: &BTreeSet<Wire>, after: &BTreeSet<Wire>) -> Result<()> {
    let Some(lost) = before.difference(after).next() else { return Ok(()) };
    let node = format!("{file}:{}", lost.source_line);
    let help = "write its `node` and `capability` first";
    Err(refused(format!("with that name, a requirement of the node at {node} would get another target: {help}")))
}

/// The map whose `type` or `derived_from` is at an offset.
fn typed_at(node: Node<'_>, offset: usize) -> Option<Node<'_>> {
    let mut types = ["type", "derived_from"].into_iter().filter_map(|key| node.get(key));
    if types.any(|name| name.is_scalar() && name.range().contains(&offset)) {
        return Some(node);
    }
    let children = node.entries().map(|(_, value)| value).chain(node.items().iter());
    children.filter(|child| child.range().contains(&offset)).find_map(|child| typed_at(child, offset))
}

/// Whether a key or a value in it is that name.
fn spells(node: Node<'_>, name: &str) -> bool {
    let mut children = node.entries().flat_map(|(key, value)| [key, value]).chain(node.items().iter());
    (node.is_scalar() && node.text() == name) || children.any(|child| spells(child, name))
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

fn refuse_hidden_uses(faults: &[Diagnostic], old: &str, text_of: &dyn Fn(&Span) -> Option<Text>) -> Result<()> {
    // The span of a scenario or an inputs file has no text, which may be secret.
    let may_hide = |fault: &&Diagnostic| {
        let hides = |text: Text| (fault.code == Code::YamlSyntax || !text.is_tosca()) && text.as_str().contains(old);
        let codes = [Code::YamlSyntax, Code::InvalidConfig, Code::UnquotedExpression, Code::ExpressionSyntax];
        codes.contains(&fault.code) && text_of(&fault.span).is_some_and(hides)
    };
    let Some(fault) = faults.iter().find(may_hide) else { return Ok(()) };
    let language = if fault.code == Code::InvalidConfig { "TOML" } else { "YAML" };
    Err(refused(format!("mend the {language} at {} first: it may hide a use of `{old}`", line_of(fault))))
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
            let what = if fault.is_error() { "an error" } else { "a warning" };
            return Err(refused(format!("with that name, {line} would have {what}: {}", fault.message)));
        }
        *count -= 1;
    }
    Ok(())
}
