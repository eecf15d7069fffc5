//! What the editor said of itself when it started the server.

use scarpia_compiler::Location;

use crate::text::Encoding;
use crate::{lsp, uri};

#[derive(Clone, Default)]
pub struct Editor {
    pub encoding: Encoding,
    pub allows_network: bool,
    pub folders: Vec<Location>,
    pub takes_snippets: bool,
    pub takes_markdown: bool,
    pub takes_symbol_trees: bool,
    /// Whether an edit can name the version of the text that it is for.
    pub takes_versioned_edits: bool,
    pub watches_files: bool,
    /// Whether it can be told to ask again for semantic tokens.
    pub refreshes_tokens: bool,
    /// Whether it can be told to ask again for inlay hints.
    pub refreshes_hints: bool,
}

pub fn folders_on_disk(folders: &[lsp::WorkspaceFolder]) -> Vec<Location> {
    folders.iter().filter_map(|folder| uri::on_disk(&folder.uri)).collect()
}

#[expect(deprecated, reason = "an editor without workspace folders gives only `rootUri`")]
fn first_folders(params: &lsp::InitializeParams) -> Vec<Location> {
    let folders = match &params.workspace_folders_initialize_params.workspace_folders {
        Some(lsp::WorkspaceFolders::WorkspaceFolderList(folders)) => folders_on_disk(folders),
        Some(lsp::WorkspaceFolders::Null) | None => Vec::new(),
    };
    if folders.is_empty() { params.root_uri.iter().filter_map(uri::on_disk).collect() } else { folders }
}

impl Editor {
    pub fn new(params: lsp::InitializeParams) -> Self {
        let folders = first_folders(&params);
        let options = params.initialization_options.unwrap_or_default();
        let text = params.capabilities.text_document.unwrap_or_default();
        let workspace = params.capabilities.workspace.unwrap_or_default();
        let encodings = params.capabilities.general.and_then(|general| general.position_encodings);
        let hover_formats = text.hover.and_then(|hover| hover.content_format);
        let completion_item = text.completion.and_then(|completion| completion.completion_item);
        Self {
            encoding: encodings.iter().flatten().find_map(Encoding::from_kind).unwrap_or_default(),
            allows_network: options["allowNetwork"] == true,
            folders,
            takes_snippets: completion_item.and_then(|item| item.snippet_support) == Some(true),
            takes_markdown: hover_formats.is_none_or(|formats| formats.contains(&lsp::MarkupKind::Markdown)),
            takes_symbol_trees: text.document_symbol.and_then(|it| it.hierarchical_document_symbol_support)
                == Some(true),
            takes_versioned_edits: workspace.workspace_edit.and_then(|it| it.document_changes) == Some(true),
            watches_files: workspace.did_change_watched_files.and_then(|it| it.dynamic_registration) == Some(true),
            refreshes_tokens: workspace.semantic_tokens.and_then(|it| it.refresh_support) == Some(true),
            refreshes_hints: workspace.inlay_hint.and_then(|it| it.refresh_support) == Some(true),
        }
    }
}
