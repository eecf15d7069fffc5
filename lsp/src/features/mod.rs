//! The protocol's requests: which exist, and what they have in common.

mod actions;
mod companions;
mod completion;
mod decorations;
mod edits;
mod folding;
mod formatting;
mod hierarchy;
mod hover;
mod navigation;
mod rename;
mod search;
mod settings;
mod signature;
mod symbols;

use std::panic::{AssertUnwindSafe, catch_unwind};

use scarpia_compiler::Location;
use scarpia_compiler::internal::Patience;
use scarpia_compiler::internal::editor::Inspection;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};

use crate::board::Board;
use crate::editor::Editor;
use crate::text::Text;
use crate::workspace::Workspace;
use crate::{lsp, uri};

/// `None` is sent as `null`: there is nothing to say, as about a file that is not TOSCA.
pub type Answer<T> = Result<Option<T>>;

/// What a feature may use to answer one request.
pub struct Query<'q> {
    pub workspace: &'q mut Workspace,
    pub board: &'q mut Board,
    pub is_cancelled: &'q dyn Fn() -> bool,
    /// For a search for slips that must not hold up the next keystroke.
    pub patience: Patience,
}

/// The file that a request is about.
struct Document {
    file: Location,
    text: Text,
}

pub fn capabilities(editor: &Editor) -> lsp::ServerCapabilities {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::Incremental),
        ..Default::default()
    };
    let triggers = [".", "$", "/", "("].map(String::from).to_vec();
    let rename = lsp::RenameOptions { prepare_provider: Some(true), ..Default::default() };
    let tokens = lsp::SemanticTokensOptions {
        legend: decorations::legend(),
        full: Some(true.into()),
        range: Some(true.into()),
        ..Default::default()
    };
    let kinds = vec![lsp::CodeActionKind::QuickFix, actions::fix_all_kind()];
    let actions = lsp::CodeActionOptions { code_action_kinds: Some(kinds), ..Default::default() };
    let signs = ["(", "[", ","].map(String::from).to_vec();
    let signatures = lsp::SignatureHelpOptions { trigger_characters: Some(signs), ..Default::default() };
    let folders =
        lsp::WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(true.into()) };
    lsp::ServerCapabilities {
        position_encoding: Some(editor.encoding.kind()),
        text_document_sync: Some(sync.into()),
        completion_provider: Some(lsp::CompletionOptions { trigger_characters: Some(triggers), ..Default::default() }),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        document_highlight_provider: Some(true.into()),
        rename_provider: Some(rename.into()),
        document_symbol_provider: Some(true.into()),
        workspace_symbol_provider: Some(true.into()),
        type_hierarchy_provider: Some(true.into()),
        document_link_provider: Some(lsp::DocumentLinkOptions { resolve_provider: Some(false), ..Default::default() }),
        semantic_tokens_provider: Some(tokens.into()),
        inlay_hint_provider: Some(true.into()),
        code_action_provider: Some(actions.into()),
        document_formatting_provider: Some(true.into()),
        folding_range_provider: Some(true.into()),
        signature_help_provider: Some(signatures),
        workspace: Some(lsp::WorkspaceOptions { workspace_folders: Some(folders), ..Default::default() }),
        ..Default::default()
    }
}

/// The answer to a request that is understood, and cannot be carried out.
fn refused(reason: String) -> Error {
    let code = i32::from(lsp::LspErrorCodes::RequestFailed);
    Error { code: ErrorCode::ServerError(code.into()), message: reason.into(), data: None }
}

/// Runs some work, and turns a panic into a message for the user.
pub fn catch_panic<R>(work: impl FnOnce() -> R) -> std::result::Result<R, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("Scarpia met a bug of its own: {}", text.unwrap_or("no details"))
    })
}

impl Query<'_> {
    pub fn stop_if_cancelled(&self) -> Result<()> {
        if (self.is_cancelled)() { Err(Error::request_cancelled()) } else { Ok(()) }
    }

    fn any_document(&self, identifier: &lsp::TextDocumentIdentifier) -> Option<Document> {
        let file = uri::locate(&identifier.uri);
        let text = self.workspace.text(&file)?;
        Some(Document { file, text })
    }

    fn tosca_document(&self, identifier: &lsp::TextDocumentIdentifier) -> Option<Document> {
        self.any_document(identifier).filter(|document| document.text.is_tosca())
    }

    fn inspect<R: Default>(&mut self, file: &Location, look: impl FnOnce(&mut Inspection<'_>) -> R) -> R {
        self.workspace.analyse(file, |analysis, _| analysis.inspect(look)).unwrap_or_default()
    }
}
