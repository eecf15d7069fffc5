//! Turns what people already have into TOSCA: schemas into a profile, and manifests into a service template.

mod links;
mod profile;
mod schemas;
mod template;

use serde_json::Value as Json;

use crate::kinds::{DEFINITION, Kind};
use crate::problem::{Error, Problem};
use crate::shape::{items, text};
use crate::yaml;

pub struct Source<'s> {
    pub name: &'s str,
    pub text: &'s str,
}

pub struct Imported {
    pub text: String,
    /// What the user should know of it.
    pub notes: Vec<String>,
}

struct Document {
    /// Its file, and its number there.
    origin: String,
    json: Json,
}

impl Document {
    fn is_openapi(&self) -> bool {
        self.json.get("openapi").or(self.json.get("swagger")).is_some()
    }

    fn is_definition(&self) -> bool {
        Kind::of_manifest(&self.json).is_some_and(|kind| kind.is(DEFINITION))
    }

    fn problem(&self, message: &str) -> Problem {
        Problem::new(format!("{} {message}", self.origin))
    }
}

/// In a list that the server gives, such as a `PodList`, only the list says what its items are.
fn with_kind_of(list: &Json, mut item: Json) -> Json {
    let kind = text(&list["kind"]).strip_suffix("List").unwrap_or_default();
    if !kind.is_empty() && item.is_object() && item["kind"].is_null() && item["apiVersion"].is_null() {
        item["kind"] = kind.into();
        item["apiVersion"] = list["apiVersion"].clone();
    }
    item
}

fn documents(sources: &[Source<'_>]) -> Result<Vec<Document>, Error> {
    let mut documents = Vec::new();
    for Source { name, text } in sources {
        let all = yaml::read(text).map_err(|error| Problem::new(format!("`{name}` {error}")))?;
        for (json, number) in all.into_iter().zip(1..).filter(|(json, _)| !json.is_null()) {
            let origin = format!("document {number} of `{name}`");
            if json["kind"].as_str().is_some_and(|kind| kind.ends_with("List")) && json["items"].is_array() {
                let item = |(item, at): (&Json, u32)| Document {
                    origin: format!("item {at} of {origin}"),
                    json: with_kind_of(&json, item.clone()),
                };
                documents.extend(items(&json["items"]).iter().zip(1..).map(item));
            } else {
                documents.push(Document { origin, json });
            }
        }
    }
    Ok(documents)
}

/// Gives a profile if it is asked for by name or the files hold nothing but schemas, and else a service template.
pub fn import(sources: &[Source<'_>], profile: Option<&str>) -> Result<Imported, Error> {
    let documents = documents(sources)?;
    if documents.is_empty() {
        return Err(Problem::new("there is nothing to import: the files hold no document").into());
    }
    let is_schema = |document: &&Document| document.is_openapi() || document.is_definition();
    match documents.iter().find(|document| !is_schema(document)) {
        None => profile::profile(&documents, profile),
        Some(other) if profile.is_some() => {
            let problem =
                other.problem("is neither a CustomResourceDefinition nor OpenAPI, so it has no place in a profile");
            Err(problem.help("leave out `--profile` to get a service template").into())
        }
        Some(_) => template::template(&documents),
    }
}
