//! The protocol's requests: which exist, and what they have in common.

mod completion;
mod decorations;
mod diagnostics;
mod hierarchy;
mod hover;
mod navigation;
mod rename;
mod symbols;

pub use diagnostics::Board;
use lsp_server::ErrorCode;
use scarpia_compiler::Location;
use scarpia_compiler::internal::editor::Inspection;
use serde_json::{Value, json};

use crate::client::Client;
use crate::text::Text;
use crate::uri;
use crate::workspace::Workspace;

/// Why a request gets an error.
pub struct Refusal(pub ErrorCode, pub String);

type Answer = Result<Value, Refusal>;

pub struct Query<'q> {
    pub workspace: &'q mut Workspace,
    pub board: &'q Board,
    pub params: &'q Value,
    pub is_cancelled: &'q dyn Fn() -> bool,
}

/// The file that a request is about.
struct Document {
    file: Location,
    text: Text,
}

pub fn capabilities(client: &Client) -> Value {
    json!({
        "positionEncoding": client.encoding.name(),
        "textDocumentSync": { "openClose": true, "change": 2 },
        "completionProvider": { "triggerCharacters": [".", "$", "/", "("] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "typeHierarchyProvider": true,
        "documentLinkProvider": { "resolveProvider": false },
        "semanticTokensProvider": { "legend": decorations::legend(), "full": true, "range": true },
        "inlayHintProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

fn lacks(parameter: &str) -> Refusal {
    Refusal(ErrorCode::InvalidParams, format!("the request needs `{parameter}`"))
}

impl Query<'_> {
    pub fn answer(&mut self, method: &str) -> Answer {
        self.go_on()?;
        let handler: fn(&mut Self, &Document) -> Answer = match method {
            "workspace/symbol" => return self.workspace_symbols(),
            "typeHierarchy/supertypes" => return self.supertypes(),
            "typeHierarchy/subtypes" => return self.subtypes(),
            "textDocument/completion" => Self::completion,
            "textDocument/hover" => Self::hover,
            "textDocument/definition" => Self::definition,
            "textDocument/references" => Self::references,
            "textDocument/documentHighlight" => Self::highlights,
            "textDocument/prepareRename" => Self::prepare_rename,
            "textDocument/rename" => Self::rename,
            "textDocument/documentSymbol" => Self::document_symbols,
            "textDocument/prepareTypeHierarchy" => Self::prepare_hierarchy,
            "textDocument/documentLink" => Self::links,
            "textDocument/semanticTokens/full" | "textDocument/semanticTokens/range" => Self::tokens,
            "textDocument/inlayHint" => Self::hints,
            "textDocument/codeAction" => Self::fixes,
            _ => return Err(Refusal(ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
        };
        let file = uri::locate(self.params["textDocument"]["uri"].as_str().ok_or_else(|| lacks("textDocument.uri"))?);
        // Completion helps to write the line that makes a file TOSCA.
        match self.workspace.text(&file).filter(|text| text.is_tosca() || method == "textDocument/completion") {
            Some(text) => handler(self, &Document { file, text }),
            None => Ok(Value::Null),
        }
    }

    fn go_on(&self) -> Result<(), Refusal> {
        if (self.is_cancelled)() { Err(Refusal(ErrorCode::RequestCanceled, "cancelled".to_owned())) } else { Ok(()) }
    }

    fn offset(&self, document: &Document) -> Result<usize, Refusal> {
        document.text.offset(&self.params["position"]).ok_or_else(|| lacks("position"))
    }

    fn inspect<R: Default>(&mut self, file: &Location, look: impl FnOnce(&mut Inspection<'_>) -> R) -> R {
        self.workspace.analyse(file, |analysis, _| analysis.inspect(look)).unwrap_or_default()
    }

    /// Looks at one file, and at each other one of the workspace that has a word in its text.
    fn inspect_all<R>(
        &mut self,
        first: &Location,
        word: &str,
        look: impl Fn(&mut Inspection<'_>) -> Vec<R>,
    ) -> Result<Vec<(Location, Vec<R>)>, Refusal> {
        let others = self.workspace.tosca_files(Some(first)).into_iter();
        let others = others.filter(|(file, text)| file != first && text.as_str().contains(word)).map(|(file, _)| file);
        let files = [first.clone()].into_iter().chain(others);
        files.map(|file| self.go_on().map(|()| (file.clone(), self.inspect(&file, &look)))).collect()
    }
}
