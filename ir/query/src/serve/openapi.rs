//! The OpenAPI document, generated from the table of routes and from the types of their answers.

use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::problem::{self, Problem};
use super::resources::{DEFAULT_LIMIT, MAX_LIMIT, RESOURCES, Resource};

pub fn document() -> Value {
    let settings = SchemaSettings::draft2020_12().for_serialize();
    let mut generator = settings.with(|it| it.definitions_path = "/components/schemas".into()).into_generator();
    let paths: Map<_, _> =
        RESOURCES.iter().map(|it| (it.path.into(), json!({ "get": operation(it, &mut generator) }))).collect();
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Scarpia",
            "version": "1.0",
            "description": "A read-only view of one service. A field that is empty or false is left out. Skip fields that you do not know.",
        },
        "paths": paths,
        "security": [{}, { "token": [] }],
        "components": {
            "schemas": generator.take_definitions(true),
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
        },
    })
}

fn operation(resource: &Resource, generator: &mut SchemaGenerator) -> Value {
    let in_query = resource.parameters().map(|(name, description)| {
        let (schema, note) = match name {
            "limit" => (
                json!({ "type": "integer", "minimum": 1, "default": DEFAULT_LIMIT }),
                format!(" A page never has more than {MAX_LIMIT}."),
            ),
            "direct" => (json!({ "type": "boolean" }), String::new()),
            "select" => (json!({ "type": "array", "items": { "type": "string" } }), String::new()),
            _ => (json!({ "type": "string" }), String::new()),
        };
        json!({ "name": name, "in": "query", "description": format!("{description}{note}"), "schema": schema })
    });
    let has_id = resource.path.contains("{id}");
    let in_path =
        has_id.then(|| json!({ "name": "id", "in": "path", "required": true, "schema": { "type": "string" } }));
    let in_header = json!({ "name": "If-None-Match", "in": "header", "schema": { "type": "string" } });
    let headers = json!({ "ETag": { "schema": { "type": "string" } } });
    let mut responses = json!({
        "200": {
            "description": resource.summary,
            "headers": headers,
            "content": { resource.media_type: { "schema": (resource.schema)(generator) } },
        },
        "304": { "description": "The answer still has the tag in `If-None-Match`", "headers": headers },
    });
    let problems = [
        ("400", "A parameter is wrong", true),
        ("401", "The token is missing or wrong", true),
        ("403", "The server is on loopback, and the Host header names something else", true),
        ("404", "There is no such node", has_id),
        ("410", "The graph has changed since the cursor was made", resource.is_list),
        ("503", "The query takes too long", resource.parameters().any(|(name, _)| name == "where")),
    ];
    for (status, description, _) in problems.into_iter().filter(|(.., applies)| *applies) {
        let content = json!({ problem::MEDIA_TYPE: { "schema": generator.subschema_for::<Problem>() } });
        responses[status] = json!({ "description": description, "content": content });
    }
    json!({
        "operationId": resource.operation,
        "summary": resource.summary,
        "parameters": in_path.into_iter().chain(in_query).chain([in_header]).collect::<Vec<_>>(),
        "responses": responses,
    })
}
