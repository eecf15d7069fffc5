//! Code actions: the fix of a diagnostic, an import for an unknown type, an allow for a warning, and all safe fixes.

use scarpia_compiler::internal::Patience;
use scarpia_compiler::{Code, Diagnostic, Edit};
use scarpia_grammar::allow;
use scarpia_grammar::fixes::{Include, compatible};

use super::edits::{difference, workspace_edit};
use super::{Answer, Document, Query};
use crate::board::convert;
use crate::lsp::{self, CodeAction, CodeActionKind};
use crate::text::Text;
use crate::workspace::Texts;

/// One fix may make room for another, or bring one to light.
const MOST_ROUNDS: usize = 10;
const FIX_ALL: &str = "source.fixAll.scarpia";

pub(super) fn fix_all_kind() -> CodeActionKind {
    CodeActionKind::Custom(FIX_ALL.into())
}

/// Whether a request asks for a kind, or for one that takes it in.
fn asks_for(only: &[CodeActionKind], kind: &str) -> bool {
    only.iter().filter_map(|asked| serde_json::to_value(asked).ok()).any(|asked| {
        let asked = asked.as_str().unwrap_or_default();
        asked.is_empty() || kind.strip_prefix(asked).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    })
}

fn count_errors(diagnostics: &[Diagnostic]) -> usize {
    diagnostics.iter().filter(|found| found.is_error()).count()
}

impl Query<'_> {
    fn quick_fix(&self, diagnostic: &Diagnostic, title: &str, edits: &[Edit]) -> Option<CodeAction> {
        let edit = workspace_edit(self.workspace, edits.iter().map(|edit| (&edit.span, edit.text.as_str())))?;
        let (first, rest) = title.split_at(title.ceil_char_boundary(1));
        Some(CodeAction {
            title: first.to_uppercase() + rest,
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![convert(self.workspace, diagnostic)]),
            edit: Some(edit),
            ..Default::default()
        })
    }

    fn own_fix(&self, diagnostic: &Diagnostic) -> Option<CodeAction> {
        let fix = diagnostic.fix.as_ref()?;
        self.quick_fix(diagnostic, &fix.title, &fix.edits)
    }

    fn quick_fixes(&mut self, document: &Document, diagnostic: &Diagnostic) -> Vec<CodeAction> {
        let mut actions: Vec<CodeAction> = Vec::new();
        if document.text.is_tosca() && matches!(diagnostic.code, Code::UnknownType | Code::UnknownNamespace) {
            let imports = self.workspace.analyse(&document.file, |analysis, _| analysis.imports_for(diagnostic));
            actions.extend(imports.iter().flatten().filter_map(|import| self.own_fix(import)));
        }
        let own = self.own_fix(diagnostic).filter(|own| actions.iter().all(|import| import.edit != own.edit));
        actions.extend(own);
        if let Some(best) = actions.first_mut() {
            best.is_preferred = Some(true);
        }
        let title = format!("allow `{}` on this line", diagnostic.code);
        actions.extend(allow::edit(diagnostic).and_then(|edit| self.quick_fix(diagnostic, &title, &[edit])));
        actions
    }

    /// The text after the safe fixes in it. One that does not parse is left alone.
    fn with_safe_fixes(&mut self, document: &Document) -> Text {
        let name = document.file.to_string();
        let is_own = |edit: &Edit| edit.span.file.name() == name;
        let mut text = document.text.clone();
        let mut diagnostics = self.workspace.diagnostics(&document.file, &Texts::new());
        for _ in 0..MOST_ROUNDS {
            let errors = count_errors(&diagnostics);
            let parses = !diagnostics.iter().any(|own| own.code == Code::YamlSyntax && own.span.file.name() == name);
            diagnostics.retain(|found| found.fix.as_ref().is_some_and(|fix| fix.edits.iter().all(is_own)));
            let edits = compatible(&diagnostics, Include::Safe);
            let edited = text.source.edited(edits.iter().map(|edit| (edit.span.range.clone(), edit.text.as_str())));
            let Some(edited) = edited.filter(|_| parses && !edits.is_empty()) else { break };
            let edited = Text::new(&name, &edited, self.workspace.editor.encoding);
            let trial = Texts::from([(self.workspace.real(&document.file), edited.clone())]);
            diagnostics = self.workspace.diagnostics(&document.file, &trial);
            if count_errors(&diagnostics) > errors {
                break;
            }
            text = edited;
        }
        text
    }

    fn fix_all(&mut self, document: &Document) -> Option<CodeAction> {
        // As in `check --fix`, what a slip has caused is left alone.
        self.workspace.set_patience(Patience::Full);
        let fixed = self.with_safe_fixes(document);
        let (range, text) = difference(document.text.as_str(), fixed.as_str())?;
        let span = document.text.source.span(range);
        Some(CodeAction {
            title: "Apply all safe fixes".to_owned(),
            kind: Some(fix_all_kind()),
            edit: Some(workspace_edit(self.workspace, [(&span, text)].into_iter())?),
            ..Default::default()
        })
    }

    pub fn actions(&mut self, params: &lsp::CodeActionParams) -> Answer<Vec<lsp::CodeActionResponse>> {
        let Some(document) = self.any_document(&params.text_document) else { return Ok(None) };
        // The worker puts checks off while an edit waits, but a fix must fit the text as it is for this request.
        self.board.check_stale_files(self.workspace, self.is_cancelled);
        self.stop_if_cancelled()?;
        self.board.name_causes(self.workspace, &self.patience);

        let asked = document.text.offsets(params.range);
        let all = self.board.about(self.workspace, &document.file).into_iter();
        let is_there = |found: &&Diagnostic| found.span.range.start <= asked.end && asked.start <= found.span.range.end;
        let here: Vec<Diagnostic> = all.filter(is_there).cloned().collect();
        let only = params.context.only.as_deref();
        let mut actions = Vec::new();
        for diagnostic in here.iter().filter(|_| only.is_none_or(|only| asks_for(only, "quickfix"))) {
            self.stop_if_cancelled()?;
            actions.extend(self.quick_fixes(&document, diagnostic));
        }
        // Editors ask at each move of the cursor, so unasked it is worked out only where it starts with something.
        let has_safe_fix = here.iter().any(|found| found.fix.as_ref().is_some_and(|fix| fix.is_safe));
        if only.map_or(has_safe_fix, |only| asks_for(only, FIX_ALL)) {
            actions.extend(self.fix_all(&document));
        }
        Ok(Some(actions.into_iter().map(lsp::CodeActionResponse::CodeAction).collect()))
    }
}
