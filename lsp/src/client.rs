//! What the editor said of itself when it started the server.

use scarpia_compiler::Location;
use serde_json::Value;

use crate::text::Encoding;
use crate::uri;

#[derive(Default)]
pub struct Client {
    pub encoding: Encoding,
    pub allows_network: bool,
    pub folders: Vec<Location>,
    pub takes_snippets: bool,
    pub takes_markdown: bool,
    pub takes_symbol_trees: bool,
    pub watches_files: bool,
    /// The requests that make it ask again for what it shows.
    pub refreshes: Vec<&'static str>,
}

pub fn folders(list: &Value) -> impl Iterator<Item = Location> {
    list.as_array().into_iter().flatten().filter_map(|folder| uri::on_disk(folder["uri"].as_str()?))
}

impl Client {
    pub fn new(params: &Value) -> Self {
        let (text, workspace) = (&params["capabilities"]["textDocument"], &params["capabilities"]["workspace"]);
        let offered = params["capabilities"]["general"]["positionEncodings"].as_array().into_iter().flatten();
        let formats = text["hover"]["contentFormat"].as_array();
        let mut folders: Vec<Location> = folders(&params["workspaceFolders"]).collect();
        if folders.is_empty() {
            folders.extend(params["rootUri"].as_str().and_then(uri::on_disk));
        }
        let refreshes =
            [("semanticTokens", "workspace/semanticTokens/refresh"), ("inlayHint", "workspace/inlayHint/refresh")];
        let refreshes = refreshes.into_iter().filter(|(feature, _)| workspace[feature]["refreshSupport"] == true);
        Self {
            encoding: offered.filter_map(|name| Encoding::named(name.as_str()?)).next().unwrap_or_default(),
            allows_network: params["initializationOptions"]["allowNetwork"] == true,
            folders,
            takes_snippets: text["completion"]["completionItem"]["snippetSupport"] == true,
            takes_markdown: formats.is_none_or(|formats| formats.contains(&"markdown".into())),
            takes_symbol_trees: text["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            watches_files: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            refreshes: refreshes.map(|(_, method)| method).collect(),
        }
    }
}
