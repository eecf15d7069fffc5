//! Emits the IR: takes the resolved graph, and returns the document, or streams it.
//!
//! Invariant: the same input gives the same bytes. Nothing here depends on the order of declarations,
//! on a path outside the package, or on the thread count.

mod entities;
mod generated;
mod head;

use std::borrow::Cow;
use std::io;

use entities::EntityWriter;
use rayon::prelude::*;
use scarpia_ir::internal::Needs;
use scarpia_ir::{self as ir, Ir};

use crate::analyse::Secrets;
use crate::resolve::{Definitions, EntityId, Order, Resolved, UnusedInput};

pub struct Emitter<'a> {
    writer: EntityWriter<'a>,
    order: Order,
    /// The relationships that have a target, in the order of their sources.
    links: Vec<EntityId>,
    /// All but the nodes and relationships.
    head: Ir,
    /// The whole document, if other services were composed into it.
    pub(crate) composed: Option<Ir>,
    pub unused_inputs: Vec<UnusedInput>,
}

/// A composed document holds what several services gave it, so its version is decided anew.
fn with_lowest_version(ir: &Ir) -> Cow<'_, Ir> {
    let needs = Needs::of(ir);
    if ir.ir_version == needs.version() && ir.requires == needs.requires() {
        return Cow::Borrowed(ir);
    }
    let mut ir = ir.clone();
    ir.ir_version = needs.version().into();
    ir.requires = needs.requires();
    ir.seal();
    Cow::Owned(ir)
}

impl<'a> Emitter<'a> {
    pub(crate) fn new(resolved: &'a Resolved<'a>, definitions: Definitions, secrets: &'a Secrets) -> Self {
        let graph = resolved.graph();
        let writer = EntityWriter { graph, names: resolved.names(), secrets };
        let order = graph.order();
        let all_links = order.nodes.iter().flat_map(|node| graph.links_from(*node));
        let (links, open): (Vec<EntityId>, Vec<EntityId>) =
            all_links.partition(|link| graph.link(*link).target.is_some());
        let unused_inputs = definitions.unused_inputs.clone();
        let head = head::head(resolved, definitions, writer, &order, &open);
        let mut emitter = Self { writer, order, links, head, composed: None, unused_inputs };
        let needs = emitter.needs(resolved);
        emitter.head.ir_version = needs.version().into();
        emitter.head.requires = needs.requires();
        emitter
    }

    /// The version is written first, so it must be known before any node is.
    fn needs(&self, resolved: &Resolved<'_>) -> Needs {
        let graph = resolved.graph();
        let mut needs = Needs::of(&self.head);
        let is_marked = graph.templates.iter().any(|own| own.is_protected() || own.moved_from().is_some());
        if is_marked || resolved.request.program.uses_scarpia_1_1() {
            self.order.nodes.iter().for_each(|node| needs.node(&self.writer.emit_node(*node)));
            self.links.iter().for_each(|link| needs.relationship(&self.writer.emit_relationship(*link)));
            return needs;
        }
        // In any other service only a handler can need more, which spares building every node twice.
        let entities = self.order.nodes.iter().chain(&self.links);
        for behavior in entities.filter_map(|entity| graph.entities[*entity].behavior.as_ref()) {
            behavior.handlers.values().for_each(|handler| needs.handler(handler));
        }
        needs
    }

    fn node(&self, position: usize) -> ir::Node {
        let mut node = self.writer.emit_node(self.order.nodes[position]);
        node.depends_on = self.order.dependencies[position]
            .iter()
            .map(|other| self.writer.graph.id_of(self.order.nodes[*other as usize]))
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
            ir.relationships = self.links.iter().map(|link| self.writer.emit_relationship(*link)).collect();
        } else {
            ir.nodes = (0..self.order.nodes.len()).into_par_iter().map(|position| self.node(position)).collect();
            ir.relationships = self.links.par_iter().map(|link| self.writer.emit_relationship(*link)).collect();
        }
        ir.seal();
        ir
    }

    /// The bytes of `ir()` as JSON, without ever holding it whole.
    pub fn write_json(&self, out: &mut dyn io::Write) -> io::Result<()> {
        if let Some(composed) = &self.composed {
            return with_lowest_version(composed).write_json(out);
        }
        let relationship = |position: usize| self.writer.emit_relationship(self.links[position]);
        ir::internal::write_json_streamed(
            &self.head,
            (self.order.nodes.len(), &|position| self.node(position)),
            (self.links.len(), &relationship),
            out,
        )
    }
}
