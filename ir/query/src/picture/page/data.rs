//! Takes a graph, and gives the JSON that the page's script reads: boxes, edges, their layout, and the panel's sections.

use rustc_hash::FxHashMap;
use scarpia_ir::{Entity, Text};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::handlers::Triggers;
use super::sections;
use crate::picture::layout::{Diagram, Link, layout};
use crate::picture::{Edge, edges, entities};
use crate::{Graph, Reader};

/// As `arrange.js` draws a folded box: this high, or as high as its labels need.
const BOX_HEIGHT: f64 = 48.0;
const PORT_HEIGHT: f64 = 18.0;
const PORT_MARGIN: f64 = 6.0;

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

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Node,
    Group,
    Policy,
}

/// What one box stands for: the instances of a node template, a group or a policy.
#[derive(Serialize)]
struct Template<'g> {
    kind: Kind,
    name: String,
    /// A position in the page's `types`.
    #[serde(rename = "type")]
    type_number: usize,
    description: Option<&'g Text>,
}

/// Entities with the same key fold into one box.
fn box_key<'g>(graph: &'g Graph, entity: Entity<'g>) -> (Kind, Vec<&'g str>) {
    const MAX_NESTING: usize = 64;
    match entity {
        Entity::Group(group) => (Kind::Group, vec![group.name.as_str()]),
        Entity::Policy(policy) => (Kind::Policy, vec![policy.name.as_str()]),
        _ => {
            // The templates from the outermost substituted node to this one.
            let nodes = std::iter::successors(entity.as_node(), |node| graph.get(node.parent.as_ref()?)?.as_node());
            let mut path: Vec<_> = nodes.take(MAX_NESTING).map(|node| node.template.as_str()).collect();
            path.reverse();
            (Kind::Node, path)
        }
    }
}

fn description(entity: Entity<'_>) -> Option<&Text> {
    match entity {
        Entity::Node(node) => node.description.as_ref(),
        Entity::Group(group) => group.description.as_ref(),
        Entity::Policy(policy) => policy.description.as_ref(),
        _ => None,
    }
}

fn type_json(graph: &Graph, entity: Entity) -> Json {
    let declared = entity.declared(&graph.ir().types);
    let ancestors = declared.map_or(&[][..], |it| it.ancestors.as_slice());
    let description = declared.and_then(|it| it.description.as_ref());
    json!({ "id": entity.type_id(), "ancestors": ancestors, "description": description })
}

/// The units of each scalar type, so that the search finds a quantity in any of them.
fn units(graph: &Graph) -> Vec<Json> {
    let scalars = graph.ir().types.data.iter().filter(|(_, it)| !it.units.is_empty());
    scalars.map(|(id, it)| json!([id, it.units.iter().collect::<Vec<_>>()])).collect()
}

/// The names of a node's requirements that have no target yet.
fn open_requirements<'g>(reader: &Reader<'g>, node: usize) -> Vec<&'g Text> {
    let graph = reader.index();
    let links = graph.outgoing(node).iter().filter_map(|link| graph.entity(*link));
    let unfulfilled = links.filter(|link| reader.target_id(*link).is_none());
    let mut names: Vec<_> = unfulfilled.filter_map(|link| Some(link.as_link()?.requirement)).collect();
    names.dedup();
    names
}

/// Where an entity is on the page.
#[derive(Clone, Copy)]
struct Position {
    instance: usize,
    template: usize,
}

/// The page's `edges`, `spots` and `routes`. `positions` are by the numbers in the graph.
fn geometry(edges: &[Edge], positions: &FxHashMap<usize, Position>, templates: &[Template]) -> Json {
    let mut ports = Numbering::new();
    let mut links = Numbering::new();
    let mut drawn = Vec::new();
    for edge in edges {
        let (Some(from), Some(to)) = (positions.get(&edge.from), positions.get(&edge.to)) else { continue };
        let port = ports.number((from.template, edge.label));
        let link = links.number(Link { from: from.template, to: to.template, port });
        drawn.push((from.instance, to.instance, edge.kind, edge.label, link, edge.type_id));
    }
    let mut heights = vec![PORT_MARGIN; templates.len()];
    ports.keys.iter().for_each(|(template, _)| heights[*template] += PORT_HEIGHT);
    heights.iter_mut().for_each(|height| *height = height.max(BOX_HEIGHT));
    let nodes = templates.iter().filter(|it| it.kind == Kind::Node).count();
    let placed = layout(&Diagram { heights: &heights, nodes, links: &links.keys });
    let spots: Vec<_> = placed.spots.iter().map(|it| (it.column, it.y as i64, it.is_turned)).collect();
    let routes = placed.routes.iter().map(|it| (it.trunk, it.waypoints.start, it.waypoints.end, it.is_backward));
    json!({ "edges": drawn, "spots": spots, "routes": routes.collect::<Vec<_>>() })
}

/// Only a served page has a `revision`.
pub fn json(graph: &Graph, title: &str, revision: Option<&str>) -> String {
    let mut reader = Reader::new(graph);
    let triggers = Triggers::new(&reader);
    let mut boxes = Numbering::new();
    let mut types = Numbering::new();
    // The instances of a template have most sections in common.
    let mut shared_sections = Numbering::new();
    let mut templates = Vec::new();
    let mut instances = Vec::new();
    let mut positions = FxHashMap::default();
    for (number, entity) in entities(&reader) {
        let template = boxes.number(box_key(graph, entity));
        if template == templates.len() {
            let (kind, path) = &boxes.keys[template];
            let type_number = types.number(type_json(graph, entity).to_string());
            templates.push(Template {
                kind: *kind,
                name: path.join("/"),
                type_number,
                description: description(entity),
            });
        }
        positions.insert(number, Position { instance: instances.len(), template });
        let sections = sections::of_entity(&mut reader, &triggers, number, entity);
        let sections: Vec<_> = sections.iter().map(|it| shared_sections.number(it.to_string())).collect();
        let open = if entity.as_node().is_some() { open_requirements(&reader, number) } else { Vec::new() };
        instances.push(json!([entity.id(), template, reader.is_absent(entity), sections, open]).to_string());
    }
    let geometry = geometry(&edges(&reader), &positions, &templates);
    let service = json!({
        "title": title, "description": graph.ir().description, "revision": revision,
        "sections": sections::of_service(&mut reader), "templates": templates, "units": units(graph),
    });
    let [types, instances, sections] = [types.keys, instances, shared_sections.keys].map(|all| all.join(",\n"));
    format!(
        "{{\"service\":{service},\n\"geometry\":{geometry},\n\"types\":[{types}],\n\
         \"instances\":[{instances}],\n\"sections\":[{sections}]}}"
    )
}
