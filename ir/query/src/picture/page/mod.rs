//! The HTML page: a script of our own, and the graph as JSON with its layout worked out. `data.d.ts` has the JSON's types.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustc_hash::FxHashMap;
use scarpia_ir::internal::{display, escape};
use scarpia_ir::{Entity, Map, Text};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use super::layout::layout;
use super::{EdgeKind, edges};
use crate::{Graph, Reader, view};

const BODY: &str = include_str!("body.html");
const STYLE: &str = include_str!("style.css");
const SCRIPT: &str =
    concat!("\"use strict\";\n", include_str!("canvas.js"), include_str!("panel.js"), include_str!("main.js"));

/// The page's policy lets nothing load, and nothing run but this script.
pub fn html(graph: &Graph, title: &str) -> String {
    // A checkout may have Windows line ends, and a browser hashes the text without them.
    let script = SCRIPT.replace('\r', "");
    let style = STYLE.replace('\r', "");
    let [script_hash, style_hash] = [&script, &style].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    let policy = format!(
        "default-src 'none'; img-src data:; script-src 'sha256-{script_hash}'; style-src 'sha256-{style_hash}'"
    );
    // Nothing in the JSON may close its `script` element. Entities are not read there, but JSON's own escapes are.
    let data = data(graph, title).replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
    let title = escape::html(title);
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n<style>{style}</style>\n</head>\n<body>\n{BODY}\
         <script type=\"application/json\" id=\"data\">{data}</script>\n<script>{script}</script>\n</body>\n</html>\n"
    )
}

/// Gives each distinct key a number, in the order of first appearance.
struct Numbering<K> {
    numbers: FxHashMap<K, usize>,
    keys: Vec<K>,
}

impl<K: Clone + Eq + std::hash::Hash> Numbering<K> {
    fn new() -> Self {
        Self { numbers: FxHashMap::default(), keys: Vec::new() }
    }

    fn number(&mut self, key: K) -> usize {
        *self.numbers.entry(key).or_insert_with_key(|key| {
            self.keys.push(key.clone());
            self.keys.len() - 1
        })
    }
}

/// The templates from the outermost substituted node to this one. Nodes with the same path fold into one box.
fn template_path(graph: &Graph, node: usize) -> Vec<&Text> {
    const MAX_NESTING: usize = 64;
    let nodes = std::iter::successors(graph.ir().nodes.get(node), |node| graph.get(node.parent.as_ref()?)?.as_node());
    let mut path: Vec<_> = nodes.take(MAX_NESTING).map(|node| &node.template).collect();
    path.reverse();
    path
}

fn slots(graph: &Graph, title: String, members: &[&Map<view::Slot>]) -> Option<Json> {
    let rows = members.iter().flat_map(|slots| slots.iter()).map(|(name, slot)| {
        let (state, text) = match (&slot.value, &slot.error) {
            _ if slot.sensitive => ("sensitive", "sensitive".into()),
            (Some(value), _) => ("set", display::in_best_unit(value, &slot.type_id, &graph.ir().types)),
            (_, Some(error)) => ("error", error.clone()),
            _ if slot.unknown => ("unknown", "known at run time".into()),
            _ => ("unset", "unset".into()),
        };
        json!({ "name": name, "type": slot.type_id, "mutability": slot.mutability, "state": state, "text": text, "note": slot.expression })
    });
    let rows: Vec<_> = rows.collect();
    (!rows.is_empty()).then(|| json!({ "title": title, "rows": rows }))
}

fn invariants(all: &Map<view::Invariant>) -> Option<Json> {
    let rows = all.iter().map(|(name, invariant)| {
        let (state, text) = match invariant.holds {
            Some(true) => ("set", "holds"),
            Some(false) => ("error", "is broken"),
            None => ("unknown", "is not known to hold"),
        };
        json!({ "name": name, "state": state, "text": text, "note": invariant.condition })
    });
    (!all.is_empty()).then(|| json!({ "title": "Invariants", "rows": rows.collect::<Vec<_>>() }))
}

fn protection() -> Json {
    let note = "A plan that deletes or replaces this node is refused.";
    json!({ "title": "Protection", "rows": [{ "name": "protect", "state": "set", "text": "true", "note": note }] })
}

/// The sections of a node's panel.
fn sections(reader: &mut Reader, at: usize) -> Vec<Json> {
    let graph = reader.index();
    let node = view::node(reader, at);
    let mut sections = vec![
        node.protect.then(protection),
        slots(graph, "Properties".into(), &[&node.contents.properties]),
        slots(graph, "Attributes".into(), &[&node.contents.attributes]),
    ];
    for (kind, facets) in [("Interface", &node.contents.interfaces), ("Capability", &node.capabilities)] {
        sections.extend(
            facets.iter().map(|(name, it)| slots(graph, format!("{kind} {name}"), &[&it.properties, &it.attributes])),
        );
    }
    let artifacts = node.artifacts.iter().map(|(name, it)| {
        let text = it.version.as_ref().map_or(it.file.to_string(), |version| format!("{} ({version})", it.file));
        json!({ "name": name, "state": "set", "text": text, "note": it.digest })
    });
    sections
        .push((artifacts.len() > 0).then(|| json!({ "title": "Artifacts", "rows": artifacts.collect::<Vec<_>>() })));
    let handlers =
        |title: String, all: &Map<view::Handler>| (!all.is_empty()).then(|| json!({ "title": title, "handlers": all }));
    sections.push(invariants(&node.invariants));
    sections.push(handlers("Handlers".into(), &node.contents.handlers));
    for link in graph.outgoing(at).iter().filter_map(|link| view::relationship(reader, graph.entity(*link)?)) {
        let view::Contents { properties, attributes, .. } = &link.contents;
        let target = link.target.as_deref().unwrap_or("open");
        let title = format!("Relationship {} → {target}", link.requirement);
        let has_value =
            properties.values().chain(attributes.values()).any(|it| it.value.is_some() || it.expression.is_some());
        sections.push(slots(graph, title.clone(), &[properties, attributes]).filter(|_| has_value));
        sections.push(handlers(title, &link.contents.handlers));
    }
    sections.into_iter().flatten().collect()
}

fn data(graph: &Graph, title: &str) -> String {
    let ir = graph.ir();
    let mut reader = Reader::new(graph);
    let mut templates = Numbering::new();
    let mut shared_sections = Numbering::new();
    let shown = super::nodes(&reader);
    // The page numbers only the nodes that exist.
    let mut number_of = vec![0; ir.nodes.len()];
    let mut template_of = vec![0; ir.nodes.len()];
    for (number, &(at, _)) in shown.iter().enumerate() {
        number_of[at] = number;
        template_of[at] = templates.number(template_path(graph, at));
    }
    let mut boxes = Vec::new();
    let mut nodes = Vec::new();
    for (at, node) in shown {
        if template_of[at] == boxes.len() {
            let name = templates.keys[boxes.len()].iter().map(|name| name.as_str()).collect::<Vec<_>>().join("/");
            boxes.push(json!({ "name": name, "type": node.type_id, "description": node.description }));
        }
        // The instances of a template have most sections in common.
        let sections: Vec<_> =
            sections(&mut reader, at).iter().map(|it| shared_sections.number(it.to_string())).collect();
        let unfulfilled = graph
            .outgoing(at)
            .iter()
            .filter_map(|link| graph.entity(*link))
            .filter(|link| reader.target_id(*link).is_none());
        let mut open: Vec<_> = unfulfilled.filter_map(|link| Some(link.as_link()?.requirement)).collect();
        open.dedup();
        nodes.push(json!([node.id, template_of[at], reader.is_absent(Entity::Node(node)), sections, open]).to_string());
    }
    let mut links = Numbering::new();
    let edges: Vec<(usize, usize, EdgeKind, &str, usize)> = edges(&reader)
        .into_iter()
        .map(|it| {
            let route = links.number((template_of[it.from], template_of[it.to]));
            (number_of[it.from], number_of[it.to], it.kind, it.label, route)
        })
        .collect();
    let layout = layout(boxes.len(), &links.keys);
    let spots: Vec<_> = layout.spots.iter().map(|spot| (spot.column, spot.y as i64)).collect();
    let outputs: Map<_> =
        ir.outputs.iter().map(|(name, it)| (name.clone(), view::output(&mut reader, name, it).slot)).collect();
    let service_invariants = invariants(&view::invariants(&mut reader, "", &ir.invariants));
    let service = json!({
        "title": title, "description": ir.description, "outputs": slots(graph, "Outputs".into(), &[&outputs]),
        "invariants": service_invariants, "templates": boxes, "spots": spots, "routes": layout.routes, "edges": edges,
    });
    format!(
        "{{\"service\":{service},\n\"nodes\":[{}],\n\"sections\":[{}]}}",
        nodes.join(",\n"),
        shared_sections.keys.join(",\n")
    )
}
