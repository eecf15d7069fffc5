//! The messages that the server knows. Each comes in with its type, and goes out as a job for the worker.
//!
//! Invariant: a handler queues its job before it first waits, and that of a notification never waits.

use tower_lsp_server::LanguageServer;
use tower_lsp_server::jsonrpc::{Error, Result};

use crate::editor::{self, Editor};
use crate::features::{self, Answer};
use crate::lsp::*;
use crate::outbox::Outbox;
use crate::worker::JobSender;

const WATCHED_FILES: &str = "**/*.{yaml,yml,tosca,json,toml,lock,csar}";

pub struct Backend {
    pub jobs: JobSender,
    pub outbox: Outbox,
}

fn file_watchers() -> Registration {
    let watcher = FileSystemWatcher { glob_pattern: GlobPattern::Pattern(WATCHED_FILES.to_owned()), kind: None };
    let options = DidChangeWatchedFilesRegistrationOptions { watchers: vec![watcher] };
    Registration {
        id: "files".to_owned(),
        method: DidChangeWatchedFilesNotification::METHOD.to_string(),
        register_options: serde_json::to_value(options).ok(),
    }
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let editor = Editor::new(params);
        let capabilities = features::capabilities(&editor);
        self.jobs.run(|worker| {
            worker.workspace.editor = editor;
            worker.workspace.has_news = true;
        });
        let server = ServerInfo { name: "scarpia".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
        Ok(InitializeResult { capabilities, server_info: Some(server) })
    }

    async fn initialized(&self, _: InitializedParams) {
        let outbox = self.outbox.clone();
        self.jobs.run(move |worker| {
            if worker.workspace.editor.watches_files {
                outbox.register(file_watchers());
            }
        });
    }

    async fn shutdown(&self) -> Result<()> {
        let (done, waiting) = futures_channel::oneshot::channel();
        self.jobs.run(|worker| {
            worker.shut_down();
            _ = done.send(());
        });
        waiting.await.map_err(|_| Error::internal_error())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.jobs.edit(|workspace| workspace.open(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.jobs.edit(move |workspace| workspace.change(&params.text_document, &params.content_changes));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.jobs.edit(move |workspace| workspace.close(&params.text_document.uri));
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.jobs.edit(|workspace| workspace.start_again());
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let removed = editor::folders_on_disk(&params.event.removed);
        let added = editor::folders_on_disk(&params.event.added);
        self.jobs.run(move |worker| {
            let folders = &mut worker.workspace.editor.folders;
            folders.retain(|folder| !removed.contains(folder));
            folders.extend(added);
            worker.workspace.has_news = true;
        });
    }

    async fn completion(&self, params: CompletionParams) -> Answer<CompletionResponse> {
        self.jobs.ask(move |query| query.completion(&params.text_document_position_params)).await
    }

    async fn hover(&self, params: HoverParams) -> Answer<Hover> {
        self.jobs.ask(move |query| query.hover(&params.text_document_position_params)).await
    }

    async fn goto_definition(&self, params: DefinitionParams) -> Answer<DefinitionResponse> {
        self.jobs.ask(move |query| query.definition(&params.text_document_position_params)).await
    }

    async fn references(&self, params: ReferenceParams) -> Answer<Vec<Location>> {
        self.jobs.ask(move |query| query.references(&params)).await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Answer<Vec<DocumentHighlight>> {
        self.jobs.ask(move |query| query.highlights(&params.text_document_position_params)).await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Answer<PrepareRenameResult> {
        self.jobs.ask(move |query| query.prepare_rename(&params)).await
    }

    async fn rename(&self, params: RenameParams) -> Answer<WorkspaceEdit> {
        self.jobs.ask(move |query| query.rename(&params)).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Answer<DocumentSymbolResponse> {
        self.jobs.ask(move |query| query.document_symbols(&params.text_document)).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Answer<WorkspaceSymbolResponse> {
        self.jobs.ask(move |query| query.workspace_symbols(&params.query)).await
    }

    async fn prepare_type_hierarchy(&self, params: TypeHierarchyPrepareParams) -> Answer<Vec<TypeHierarchyItem>> {
        self.jobs.ask(move |query| query.prepare_hierarchy(&params.text_document_position_params)).await
    }

    async fn supertypes(&self, params: TypeHierarchySupertypesParams) -> Answer<Vec<TypeHierarchyItem>> {
        self.jobs.ask(move |query| query.supertypes(&params.item)).await
    }

    async fn subtypes(&self, params: TypeHierarchySubtypesParams) -> Answer<Vec<TypeHierarchyItem>> {
        self.jobs.ask(move |query| query.subtypes(&params.item)).await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Answer<Vec<DocumentLink>> {
        self.jobs.ask(move |query| query.links(&params.text_document)).await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Answer<SemanticTokens> {
        self.jobs.ask(move |query| query.tokens(&params.text_document, None)).await
    }

    async fn semantic_tokens_range(&self, params: SemanticTokensRangeParams) -> Answer<SemanticTokens> {
        self.jobs.ask(move |query| query.tokens(&params.text_document, Some(params.range))).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Answer<Vec<InlayHint>> {
        self.jobs.ask(move |query| query.hints(&params)).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Answer<Vec<CodeActionResponse>> {
        self.jobs.ask(move |query| query.actions(&params)).await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Answer<Vec<TextEdit>> {
        self.jobs.ask(move |query| query.formatting(&params.text_document)).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Answer<Vec<FoldingRange>> {
        self.jobs.ask(move |query| query.folding(&params.text_document)).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Answer<SignatureHelp> {
        self.jobs.ask(move |query| query.signature_help(&params.text_document_position_params)).await
    }
}
