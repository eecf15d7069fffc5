//! Emits the IR: takes the resolved graph, and returns the document, or streams it.
//!
//! Invariant: the same input gives the same bytes. Nothing here depends on the order of declarations,
//! on a path outside the package, or on the thread count.

mod entities;
mod generated;
mod types;

use std::borrow::Cow;
use std::io;

use rayon::prelude::*;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic, Limit};
use scarpia_ir::internal::{lowest_version, with_pattern_cost};
use scarpia_ir::{self as ir, Ir, Map, Text, Value, build};
use sha2::{Digest, Sha256};
pub use types::Used;

use crate::check::untyped_value;
use crate::load::ENTRY;
use crate::resolve::{EntityId, Order, Resolver};

pub struct Emitter<'a> {
    graph: Resolver<'a>,
    order: Order,
    /// The relationships that have a target, in the order of their sources.
    links: Vec<EntityId>,
    /// All but the nodes and relationships.
    head: Ir,
    /// The whole document, if other services were composed into it.
    pub(crate) composed: Option<Ir>,
}

pub fn description(body: Node<'_>) -> Option<Text> {
    body.field_text(Key::Description).map(Text::from)
}

pub fn metadata(body: Node<'_>) -> Map<Value> {
    body.field(Key::Metadata).and_then(|metadata| untyped_value(metadata).as_map().cloned()).unwrap_or_default()
}

/// The metadata of a file or of its service template, with what Simple Profile states in keynames of their own.
fn document_metadata(body: Node<'_>) -> Vec<(Text, Value)> {
    let facts = body.entries().filter(|(key, value)| key.key() == Some(Key::FileFact) && !value.is_null());
    // The text of `template_version: 1.10` is not that of its number.
    let as_written = |value: Node<'_>| value.as_name().map_or_else(|| untyped_value(value), Value::from);
    let mut all: Vec<(Text, Value)> = facts.map(|(key, value)| (key.text().into(), as_written(value))).collect();
    all.extend(metadata(body).iter().map(|(name, value)| (name.clone(), value.clone())));
    all
}

/// A composed document holds what several services gave it, so its version is decided anew.
fn with_lowest_version(ir: &Ir) -> Cow<'_, Ir> {
    let version = lowest_version(ir, []);
    if ir.ir_version == version {
        return Cow::Borrowed(ir);
    }
    let mut ir = ir.clone();
    ir.ir_version = version.into();
    ir.seal();
    Cow::Owned(ir)
}

pub fn digest_text(digest: &[u8]) -> Text {
    digest.iter().fold("sha256:".to_owned(), |text, byte| format!("{text}{byte:02x}")).into()
}

impl<'a> Emitter<'a> {
    /// `None` if the flattened types go past a limit, which is added to the diagnostics.
    pub(crate) fn new(graph: Resolver<'a>, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        with_pattern_cost(graph.options.limits.get(Limit::PatternCost), || Self::gather(graph, diagnostics))
    }

    fn gather(mut graph: Resolver<'a>, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        let (program, service) = (graph.program, graph.service);
        if graph.mapped.is_none() {
            graph.find_mapped_properties();
        }
        let order = graph.order();
        let (links, open): (Vec<EntityId>, Vec<EntityId>) = order
            .nodes
            .iter()
            .flat_map(|node| graph.links_from(*node))
            .partition(|link| graph.link(*link).target.is_some());
        graph.add_generated_workflows(&order);
        graph.use_graph_types();
        let inputs = graph.input_definitions();
        let (types, functions) = graph.used_definitions();
        let sources =
            program.files.iter().enumerate().filter(|(_, file)| !file.location.is_builtin()).map(|(id, file)| {
                let text = file.parsed.document.source().text();
                let digest = if text.contains('\r') {
                    Sha256::digest(text.replace("\r\n", "\n").replace('\r', "\n"))
                } else {
                    Sha256::digest(text)
                };
                build!(ir::SourceDigest { path: program.path_of(id).into(), digest: digest_text(&digest) })
            });
        let bodies = program.files[ENTRY].root().into_iter().chain(service);
        let mut groups: Vec<ir::Group> = graph.groups.values().map(|group| graph.emit_group(*group)).collect();
        groups.sort_by(|a, b| a.name.cmp(&b.name));
        let mut head = build!(Ir {
            manifest: build!(ir::Manifest {
                compiler: concat!("scarpia ", env!("CARGO_PKG_VERSION")).into(),
                sources: sources.collect()
            }),
            description: bodies.clone().filter_map(description).next_back(),
            metadata: bodies.flat_map(document_metadata).collect(),
            types,
            functions,
            repositories: std::mem::take(&mut graph.used.repositories),
            inputs,
            open_requirements: open.into_iter().map(|link| graph.emit_open_requirement(link)).collect(),
            groups,
            policies: graph.policies.values().map(|policy| graph.emit_policy(*policy)).collect(),
            workflows: std::mem::take(&mut graph.workflows),
            substitution: graph.mappings.emitted.take(),
            outputs: std::mem::take(&mut graph.outputs),
        });
        let behaviors = order.nodes.iter().chain(&links).filter_map(|entity| graph.entities[*entity].behavior.as_ref());
        head.ir_version = lowest_version(&head, behaviors.flat_map(|behavior| behavior.handlers.values())).into();
        if graph.is_past_a_limit() {
            let found = std::mem::take(&mut graph.report).finish(program, graph.options);
            diagnostics.extend(found.into_iter().filter(|it| it.code == Code::LimitExceeded));
            return None;
        }
        Some(Self { graph, order, links, head, composed: None })
    }

    fn node(&self, position: usize) -> ir::Node {
        let mut node = self.graph.emit_node(self.order.nodes[position]);
        node.depends_on = self.order.dependencies[position]
            .iter()
            .map(|other| self.graph.id_of(self.order.nodes[*other as usize]))
            .collect();
        node
    }

    /// The whole document, sealed.
    pub fn ir(&self) -> Ir {
        if let Some(composed) = &self.composed {
            return with_lowest_version(composed).into_owned();
        }
        let mut ir = self.head.clone();
        // Starting the thread pool costs more than a small graph does.
        if self.order.nodes.len() < 2000 {
            ir.nodes = (0..self.order.nodes.len()).map(|position| self.node(position)).collect();
            ir.relationships = self.links.iter().map(|link| self.graph.emit_relationship(*link)).collect();
        } else {
            ir.nodes = (0..self.order.nodes.len()).into_par_iter().map(|position| self.node(position)).collect();
            ir.relationships = self.links.par_iter().map(|link| self.graph.emit_relationship(*link)).collect();
        }
        ir.seal();
        ir
    }

    /// The bytes of `ir()` as JSON, without ever holding it whole.
    pub fn write_json(&self, out: &mut dyn io::Write) -> io::Result<()> {
        if let Some(composed) = &self.composed {
            return with_lowest_version(composed).write_json(out);
        }
        let relationship = |position: usize| self.graph.emit_relationship(self.links[position]);
        ir::internal::write_json_streamed(
            &self.head,
            (self.order.nodes.len(), &|position| self.node(position)),
            (self.links.len(), &relationship),
            out,
        )
    }
}
