//! The formats that other programs lay out: DOT and Mermaid.

use std::fmt::Write;

use scarpia_ir::Entity;
use scarpia_ir::internal::escape::visible;

use super::{EdgeKind, edges, entities};
use crate::{Graph, Reader};

fn type_of(entity: Entity<'_>) -> &str {
    entity.type_id().map_or("", |id| id.as_str())
}

/// Graphviz reads backslashes and HTML entities in a label.
fn dot_label(text: &str) -> String {
    visible(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// Backslashes are doubled first, so that two ids never get the same name.
fn dot_name(id: &str) -> String {
    visible(&id.replace('\\', "\\\\")).replace('"', "\\\"")
}

pub fn dot(graph: &Graph) -> String {
    let reader = Reader::new(graph);
    let mut out = String::from("digraph service {\n  rankdir=LR;\n");
    out.push_str("  node [shape=box, style=rounded, fontname=Helvetica];\n  edge [fontname=Helvetica, fontsize=10];\n");
    for (_, entity) in entities(&reader) {
        let shape = match entity {
            Entity::Group(_) => ", shape=folder, style=solid",
            Entity::Policy(_) => ", shape=note, style=solid",
            _ => "",
        };
        let label = format!("{}\\n{}", dot_label(entity.id()), dot_label(type_of(entity)));
        let _ = writeln!(out, "  \"{}\" [label=\"{label}\"{shape}];", dot_name(entity.id()));
    }
    for edge in edges(&reader) {
        let style = match edge.kind {
            EdgeKind::Relationship => "",
            EdgeKind::Candidate => ", style=dashed",
            EdgeKind::Reads => ", style=dotted",
            EdgeKind::Contains => ", style=bold, arrowhead=none",
            EdgeKind::Member | EdgeKind::Applies => ", color=gray50, arrowhead=empty",
        };
        let [from, to] = [edge.from, edge.to].map(|end| dot_name(graph.entity(end).map_or("", |it| it.id().as_str())));
        let _ = writeln!(out, "  \"{from}\" -> \"{to}\" [label=\"{}\"{style}];", dot_label(edge.label));
    }
    out + "}\n"
}

/// Mermaid reads HTML, Markdown, icons and directives in a label, so all but a few characters go by their number.
fn mermaid_label(text: &str) -> String {
    let text = visible(text);
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        let is_inside_word =
            || text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric);
        if c.is_alphanumeric() || matches!(c, '[' | ']' | '/') || matches!(c, '_' | '-' | '.') && is_inside_word() {
            out.push(c);
        } else {
            let _ = write!(out, "#{};", u32::from(c));
        }
        // Icons, formulas and line breaks are looked for after the numbers are read, so an empty tag splits their marks.
        if [":fa-", "$$", "\\n"].iter().any(|mark| text[at..].starts_with(mark)) {
            out.push_str("<wbr>");
        }
    }
    if out.is_empty() { "#32;".into() } else { out }
}

pub fn mermaid(graph: &Graph) -> String {
    let mut out = String::from("flowchart LR\n");
    let reader = Reader::new(graph);
    for (at, entity) in entities(&reader) {
        let (open, close) = match entity {
            Entity::Group(_) => ("[[", "]]"),
            Entity::Policy(_) => ("{{", "}}"),
            _ => ("[", "]"),
        };
        let label = format!("{}<br>{}", mermaid_label(entity.id()), mermaid_label(type_of(entity)));
        let _ = writeln!(out, "  n{at}{open}\"{label}\"{close}");
    }
    for edge in edges(&reader) {
        let arrow = match edge.kind {
            EdgeKind::Relationship => "-->",
            EdgeKind::Candidate => "-.-o",
            EdgeKind::Reads => "-.->",
            EdgeKind::Contains => "===",
            EdgeKind::Member | EdgeKind::Applies => "--o",
        };
        let _ = writeln!(out, "  n{} {arrow}|\"{}\"| n{}", edge.from, mermaid_label(edge.label), edge.to);
    }
    out
}
