//! The routes. One table drives the router, the check of parameters and the OpenAPI document.

use std::sync::OnceLock;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use axum::http::StatusCode;
use rustc_hash::FxHashSet;
use scarpia_ir::internal::display::hex;
use scarpia_ir::{Entity, Map, Text};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::{LoadError, Problem, Served, openapi};
use crate::bind::suggest;
use crate::query::{Query, Window, derived_types, named_nodes};
use crate::{Graph, Reader, picture, view};

pub const DEFAULT_LIMIT: usize = 100;
pub const MAX_LIMIT: usize = 1000;
const QUERY_TIME: Duration = Duration::from_secs(10);
const JSON: &str = "application/json";

type Answer = Result<String, Problem>;

pub(super) struct Resource {
    pub path: &'static str,
    pub operation: &'static str,
    pub summary: &'static str,
    /// Each with its description.
    pub filters: &'static [(&'static str, &'static str)],
    pub is_list: bool,
    pub media_type: &'static str,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    pub answer: fn(&Served, &Parameters) -> Answer,
}

const fn single<T: JsonSchema>(
    path: &'static str,
    operation: &'static str,
    summary: &'static str,
    answer: fn(&Served, &Parameters) -> Answer,
) -> Resource {
    let schema = SchemaGenerator::subschema_for::<T>;
    Resource { path, operation, summary, filters: &[], is_list: false, media_type: JSON, schema, answer }
}

const fn list(filters: &'static [(&'static str, &'static str)], resource: Resource) -> Resource {
    Resource { filters, is_list: true, ..resource }
}

pub(super) static RESOURCES: &[Resource] = &[
    list(
        &[
            ("type", "Nodes of this type, or of one derived from it."),
            ("where", "An expression that must be true, in which `self` is the node."),
            ("group", "Members of this group."),
            ("dependents_of", "Nodes that depend on this node, or on an instance of this template."),
            ("dependencies_of", "Nodes that this node, or an instance of this template, depends on."),
            ("direct", "Count a dependency only if no other node stands between."),
            ("select", "Give each node's id and the values of these expressions, and nothing else."),
        ],
        single::<List<view::Match>>("/v1/nodes", "listNodes", "Nodes, each after those that it depends on", nodes),
    ),
    single::<view::Node>("/v1/nodes/{id}", "getNode", "One node", node),
    list(
        &[
            ("type", "Relationships of this type, or of one derived from it."),
            ("source", "Those from this node, or from an instance of this template."),
            ("target", "Those to this node, or to an instance of this template."),
        ],
        single::<List<view::Relationship>>(
            "/v1/relationships",
            "listRelationships",
            "Relationships, then open requirements",
            relationships,
        ),
    ),
    list(
        &[("kind", "`node`, `relationship`, `capability`, `interface`, `data`, `artifact`, `group` or `policy`.")],
        single::<List<view::Type>>("/v1/types", "listTypes", "The types in use", types),
    ),
    list(&[], single::<List<view::Output>>("/v1/outputs", "listOutputs", "The service's outputs", outputs)),
    single::<Status>("/v1/status", "getStatus", "What is being served", status),
    single::<serde_json::Value>("/v1/openapi.json", "getOpenApi", "This document", |_, _| {
        Ok(to_json(&openapi::document()))
    }),
    Resource {
        media_type: "text/html; charset=utf-8",
        ..single::<String>("/", "getPage", "The graph as a page", page)
    },
];

/// One graph, with what is worked out from it once.
pub struct Revision {
    graph: Graph,
    title: String,
    /// A digest of what the lists hold, in order. A cursor is a position, and is good for as long as this is the same.
    order: String,
    /// Tells this load from every other, also after a restart. It is the time, since a digest could betray a secret.
    name: String,
    page: OnceLock<String>,
}

impl Revision {
    pub fn new(graph: Graph, title: &str) -> Self {
        let ir = graph.ir();
        let entities = ir.nodes.iter().map(Entity::Node).chain(links(&graph)).map(Entity::id);
        let names =
            entities.chain(kinds(&graph).into_iter().flat_map(|(_, types)| types.keys())).chain(ir.outputs.keys());
        let digest = names.fold(Sha256::new(), |digest, name| digest.chain_update(name.as_str()).chain_update([0]));
        let name = format!("{:x}", SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos());
        Self { order: hex(&digest.finalize()[..6]), name, graph, title: title.into(), page: OnceLock::new() }
    }

    pub fn title(&self) -> &str {
        &self.title
    }
}

/// The parameters of one request, from its path and its query.
pub struct Parameters(Vec<(String, String)>);

fn bad_request(detail: String, help: Option<String>) -> Problem {
    Problem::new(StatusCode::BAD_REQUEST, [Some(detail), help].into_iter().flatten().collect::<Vec<_>>().join("; "))
}

impl Resource {
    pub fn parameters(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let paging = [("limit", "The most items to give."), ("cursor", "The `cursor` of the page before.")];
        self.filters.iter().copied().chain(paging.into_iter().filter(|_| self.is_list))
    }
}

impl Parameters {
    /// A misspelled filter is an error, since leaving it out would give a wrong answer.
    pub(super) fn new(
        resource: &Resource,
        path: Vec<(String, String)>,
        query: Vec<(String, String)>,
    ) -> Result<Self, Problem> {
        let known = || resource.parameters().map(|(name, _)| name);
        let mut seen = std::collections::BTreeSet::new();
        for (name, _) in query.iter().filter(|_| resource.media_type == JSON) {
            if !known().any(|known| known == name) {
                return Err(bad_request(
                    format!("{} has no parameter `{name}`", resource.path),
                    suggest(name, known()),
                ));
            }
            if !seen.insert(name) && name != "select" {
                return Err(bad_request(format!("`{name}` is given twice"), None));
            }
        }
        Ok(Self([path, query].concat()))
    }

    fn all(&self, name: &str) -> impl Iterator<Item = String> {
        self.0.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.clone())
    }

    fn get(&self, name: &str) -> Option<String> {
        self.all(name).next()
    }

    /// Where the page starts, and how long it is.
    fn window(&self, revision: &Revision) -> Result<Window, Problem> {
        let limit =
            self.get("limit").map_or(Some(DEFAULT_LIMIT), |limit| limit.parse().ok().filter(|limit| *limit > 0));
        let limit = limit.ok_or_else(|| bad_request("`limit` is a whole number from 1".into(), None))?.min(MAX_LIMIT);
        let first = Window { start: 0, limit: Some(limit), deadline: None };
        let Some(cursor) = self.get("cursor") else { return Ok(first) };
        let parts = cursor.split_once('-').and_then(|(order, start)| Some((order, start.parse().ok()?)));
        match parts.filter(|(order, _)| order.len() == revision.order.len()) {
            Some((order, start)) if order == revision.order => Ok(Window { start, ..first }),
            Some(_) => {
                Err(Problem::new(StatusCode::GONE, "the graph has changed since this cursor was made; start again"))
            }
            None => Err(bad_request("this is not a cursor that the server gave".into(), None)),
        }
    }
}

/// One page of a list.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "{T}List")]
struct List<T> {
    items: Vec<T>,
    /// Present if there is more. Send it as `cursor`, with the same filters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cursor: Option<String>,
}

/// What is being served.
#[derive(Serialize, JsonSchema)]
struct Status {
    /// The digest of the IR. It does not cover a snapshot's state.
    digest: Option<Text>,
    /// How many exist.
    nodes: usize,
    /// Those of the service. A node has its own.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    invariants: Map<view::Invariant>,
    /// The files have changed and now have errors, so this is the last good graph.
    stale: bool,
    /// While the graph is stale: the first of those errors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    errors: Vec<LoadError>,
    /// Changes whenever the service is loaded again without errors. Treat it as opaque.
    revision: String,
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default() + "\n"
}

fn page_of<T: Serialize>(revision: &Revision, items: Vec<T>, next: Option<usize>) -> Answer {
    Ok(to_json(&List { items, cursor: next.map(|next| format!("{}-{next}", revision.order)) }))
}

/// `view` gives `None` for what the filters leave out.
fn paged<E, T: Serialize>(
    revision: &Revision,
    parameters: &Parameters,
    all: impl Iterator<Item = E>,
    mut view: impl FnMut(E) -> Option<T>,
) -> Answer {
    let window = parameters.window(revision)?;
    let mut matches = all.enumerate().skip(window.start).filter_map(|(at, entry)| Some((at, view(entry)?)));
    let items = matches.by_ref().take(window.limit.unwrap_or(MAX_LIMIT)).map(|(_, item)| item).collect();
    page_of(revision, items, matches.next().map(|(at, _)| at))
}

fn nodes(Served { revision, .. }: &Served, parameters: &Parameters) -> Answer {
    let direct = parameters.get("direct").map_or(Ok(false), |direct| direct.parse());
    let query = Query {
        type_name: parameters.get("type"),
        group: parameters.get("group"),
        dependents_of: parameters.get("dependents_of"),
        dependencies_of: parameters.get("dependencies_of"),
        direct: direct.map_err(|_| bad_request("`direct` is `true` or `false`".into(), None))?,
        condition: parameters.get("where"),
        select: parameters.all("select").collect(),
    };
    let window = Window { deadline: Some(Instant::now() + QUERY_TIME), ..parameters.window(revision)? };
    let mut reader = Reader::new(&revision.graph);
    let answer = query.run(&mut reader, window)?;
    let items = answer.rows.iter().map(|row| view::matched(&mut reader, row, &query.select)).collect();
    page_of(revision, items, answer.next)
}

fn node(Served { revision, .. }: &Served, parameters: &Parameters) -> Answer {
    let graph = &revision.graph;
    let id = parameters.get("id").unwrap_or_default();
    let Some((at, _)) = graph.node(&id) else {
        let first = graph.instances(None, &id).first().map(|at| &graph.ir().nodes[*at].id);
        let help = first.map(|first| format!("; the first node of that template is `{first}`")).unwrap_or_default();
        return Err(Problem::new(StatusCode::NOT_FOUND, format!("there is no node `{id}`{help}")));
    };
    let mut reader = Reader::new(graph);
    if !reader.shows(&id) {
        return Err(Problem::new(
            StatusCode::NOT_FOUND,
            format!("the count of its template leaves out `{id}`, or is not known"),
        ));
    }
    Ok(to_json(&view::node(&mut reader, at)))
}

fn relationships(Served { revision, .. }: &Served, parameters: &Parameters) -> Answer {
    let graph = &revision.graph;
    let mut reader = Reader::new(graph);
    let types = parameters.get("type").map(|name| derived_types(&graph.ir().types.relationship, &name)).transpose()?;
    let end = |end: &'static str| {
        let nodes = parameters.get(end).map(|name| named_nodes(graph, end, &name)).transpose();
        nodes.map(|nodes| nodes.map(FxHashSet::from_iter))
    };
    let sources = end("source")?;
    let targets = end("target")?;
    let fits = |wanted: &Option<FxHashSet<usize>>, id: Option<&Text>| {
        wanted
            .as_ref()
            .is_none_or(|wanted| id.and_then(|id| graph.number(id)).is_some_and(|node| wanted.contains(&node)))
    };
    paged(revision, parameters, links(graph), |link| {
        let ends_fit = fits(&sources, link.as_link().map(|link| link.source)) && fits(&targets, reader.target_id(link));
        let type_fits = types.as_ref().is_none_or(|types| link.type_id().is_some_and(|id| types.contains(id)));
        if ends_fit && type_fits { view::relationship(&mut reader, link) } else { None }
    })
}

/// Every relationship, then every open requirement.
fn links(graph: &Graph) -> impl Iterator<Item = Entity<'_>> {
    let ir = graph.ir();
    ir.relationships.iter().map(Entity::Relationship).chain(ir.open_requirements.iter().map(Entity::Open))
}

fn kinds(graph: &Graph) -> [(&'static str, &scarpia_ir::Map<scarpia_ir::Type>); 8] {
    let types = &graph.ir().types;
    [
        ("node", &types.node),
        ("relationship", &types.relationship),
        ("capability", &types.capability),
        ("interface", &types.interface),
        ("data", &types.data),
        ("artifact", &types.artifact),
        ("group", &types.group),
        ("policy", &types.policy),
    ]
}

fn types(Served { revision, .. }: &Served, parameters: &Parameters) -> Answer {
    let kinds = kinds(&revision.graph);
    let wanted = parameters.get("kind");
    if let Some(wanted) = wanted.as_deref().filter(|wanted| kinds.iter().all(|(kind, _)| kind != wanted)) {
        return Err(bad_request(
            format!("`{wanted}` is not a kind of type"),
            suggest(wanted, kinds.map(|(kind, _)| kind)),
        ));
    }
    let all = kinds.into_iter().flat_map(|(kind, types)| types.iter().map(move |(id, declared)| (kind, id, declared)));
    paged(revision, parameters, all, |(kind, id, declared)| {
        wanted.as_ref().is_none_or(|wanted| wanted == kind).then(|| view::type_of(&revision.graph, kind, id, declared))
    })
}

fn outputs(Served { revision, .. }: &Served, parameters: &Parameters) -> Answer {
    let mut reader = Reader::new(&revision.graph);
    paged(revision, parameters, revision.graph.ir().outputs.iter(), |(name, slot)| {
        Some(view::output(&mut reader, name, slot))
    })
}

fn status(Served { revision, errors }: &Served, _: &Parameters) -> Answer {
    let ir = revision.graph.ir();
    let mut reader = Reader::new(&revision.graph);
    let nodes = ir.nodes.iter().filter(|node| reader.shows(&node.id)).count();
    let invariants = view::invariants(&mut reader, "", &ir.invariants);
    Ok(to_json(&Status {
        digest: ir.manifest.digest.clone(),
        nodes,
        invariants,
        stale: errors.is_some(),
        errors: errors.as_deref().unwrap_or_default().to_vec(),
        revision: revision.name.clone(),
    }))
}

fn page(Served { revision, .. }: &Served, _: &Parameters) -> Answer {
    Ok(revision.page.get_or_init(|| picture::served_html(&revision.graph, &revision.title, &revision.name)).clone())
}
