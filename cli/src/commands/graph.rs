//! `scarpia graph`: draws the graph.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use scarpia_ir::Ir;
use scarpia_query::{Graph, picture};

use crate::{Failure, Shared, output, service};

/// Draw the graph of a service
///
/// The HTML page is one file that works offline. It has search, and shows each node's values and handlers.
#[derive(Args)]
pub struct Arguments {
    /// A TOSCA file, a CSAR, a compiled IR or a snapshot
    path: PathBuf,
    /// Write to this file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to write [default: dot if FILE ends in .dot or .gv, mermaid for .mmd, otherwise html]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(ValueEnum, Clone, Copy)]
enum Format {
    Html,
    Dot,
    Mermaid,
}

pub fn run(Arguments { path, output, format, shared }: Arguments) -> Result<(), Failure> {
    let file = output.as_deref();
    service::spare_arguments(file, [&path])?;
    let graph = Graph::new(service::load_sparing(file, &path, &shared)?.into());
    let format = format.unwrap_or(match output::ending(file).as_str() {
        "dot" | "gv" => Format::Dot,
        "mmd" => Format::Mermaid,
        _ => Format::Html,
    });
    let text = match format {
        Format::Html => picture::html(&graph, &title(graph.ir(), &path)),
        Format::Dot => picture::dot(&graph),
        Format::Mermaid => picture::mermaid(&graph),
    };
    crate::exit(output::write(file, |out| out.write_all(text.as_bytes())))
}

/// The template's own name if it has one, or else that of its file. A template and its IR have the same.
pub(super) fn title(ir: &Ir, path: &Path) -> String {
    let named = ir.metadata.get("template_name").and_then(|name| name.as_str());
    let entry = || ir.manifest.sources.first()?.path.rsplit('/').next();
    named.or_else(entry).map_or_else(|| path.file_name().unwrap_or_default().to_string_lossy().into_owned(), Into::into)
}
