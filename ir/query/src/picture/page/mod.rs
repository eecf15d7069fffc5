//! The HTML page: a script of our own, and the graph as JSON with its layout worked out. `data.d.ts` has the JSON's types.
//!
//! Invariant: the page's policy lets nothing load and nothing run but this script. Only a served page may ask its server.

mod data;
mod handlers;
mod rows;
mod sections;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use scarpia_ir::internal::escape;
use sha2::{Digest, Sha256};

use crate::Graph;

const BODY: &str = include_str!("body.html");
const STYLE: &str = include_str!("style.css");
/// While it loads, a file uses only those before it.
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("script/dom.js"),
    include_str!("script/model.js"),
    include_str!("script/text.js"),
    include_str!("script/arrange.js"),
    include_str!("script/edges.js"),
    include_str!("script/scene.js"),
    include_str!("script/view.js"),
    include_str!("script/overview.js"),
    include_str!("script/entries.js"),
    include_str!("script/panel.js"),
    include_str!("script/search.js"),
    include_str!("script/selection.js"),
    include_str!("script/pointer.js"),
    include_str!("script/keyboard.js"),
    include_str!("script/follow.js"),
    include_str!("script/main.js"),
);

/// A page that stands alone.
pub fn html(graph: &Graph, title: &str) -> String {
    page(title, &data::json(graph, title, None), "'none'")
}

/// A page that loads itself again once its server has another revision than this one.
#[cfg(feature = "serve")]
pub(crate) fn served_html(graph: &Graph, title: &str, revision: &str) -> String {
    page(title, &data::json(graph, title, Some(revision)), "'self'")
}

/// `may_ask` says where the script may send requests.
fn page(title: &str, data: &str, may_ask: &str) -> String {
    // A checkout may have Windows line ends, and a browser hashes the text without them.
    let script = SCRIPT.replace('\r', "");
    let style = STYLE.replace('\r', "");
    let [script_hash, style_hash] = [&script, &style].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    let policy = format!(
        "default-src 'none'; img-src data:; connect-src {may_ask}; \
         script-src 'sha256-{script_hash}'; style-src 'sha256-{style_hash}'"
    );
    // Nothing in the JSON may close its `script` element. Entities are not read there, but JSON's own escapes are.
    let data = data.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
    let title = escape::html(title);
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n<style>{style}</style>\n</head>\n<body>\n{BODY}\
         <script type=\"application/json\" id=\"data\">{data}</script>\n<script>{script}</script>\n</body>\n</html>\n"
    )
}
