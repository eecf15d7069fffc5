//! Lists the objects that matter to a service: those that it owns or once did, and those that it may select.
//!
//! Invariant: a listing is whole, or there is an error. An object that could not be read never counts as missing.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::join_all;
use scarpia_ir::Text;
use serde_json::Value as Json;

use crate::cluster::{Cluster, Failure, Filter, Place};
use crate::problem::{Error, Problem};
use crate::service::{Object, Service};
use crate::shape::text;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Query {
    pub place: Place,
    pub filter: Filter,
}

#[derive(Default)]
pub struct Survey {
    /// By the id of an object's node, where to look for it.
    pub queries: BTreeMap<Text, Query>,
    /// What each query has found, by name.
    pub listings: BTreeMap<Query, BTreeMap<String, Json>>,
    /// The resource version of each listing. One of a kind that the cluster does not have has none.
    pub versions: BTreeMap<Query, String>,
}

pub fn by_name(objects: Vec<Json>) -> BTreeMap<String, Json> {
    objects.into_iter().map(|it| (text(&it["metadata"]["name"]).to_owned(), it)).collect()
}

fn unreadable(object: Option<&Object>, place: &Place, failure: &Failure) -> Result<Problem, Error> {
    if matches!(failure, Failure::Unreachable(_)) {
        return Err(Error::CannotRun(failure.to_string()));
    }
    Ok(match object {
        Some(object) => object.problem(format!("cannot be read: {failure}")),
        None => Problem::new(format!("cannot list each {} that the service had: {failure}", place.kind.name)),
    })
}

impl Survey {
    /// `recorded` has the places in which earlier runs made objects.
    pub async fn take(cluster: &Cluster, service: &Service, recorded: &BTreeSet<Place>) -> Result<Self, Error> {
        let unplaced = service.objects.iter().filter(|object| object.address.is_none());
        let late = "has a name or a namespace that is not known before the run";
        let help = "compute them from inputs alone, and give those inputs values";
        Error::unless_empty(unplaced.map(|object| object.problem(late).help(help)).collect())?;

        let mut survey = Self::default();
        let mut scopes = BTreeMap::new();
        for object in &service.objects {
            let mut place = Place { kind: object.kind.clone(), namespace: None };
            if !scopes.contains_key(&object.kind) {
                let is_namespaced = match cluster.is_namespaced(&object.kind).await {
                    Ok(is_namespaced) => is_namespaced,
                    Err(Failure::UnknownKind(_)) => object.is_namespaced,
                    Err(failure) => return Err(unreadable(Some(object), &place, &failure)?.into()),
                };
                scopes.insert(&object.kind, is_namespaced);
            }
            place.namespace =
                scopes[&object.kind].then(|| object.namespace().unwrap_or(&cluster.owner.namespace).to_owned());
            let filter = match object.name() {
                _ if !object.is_selected => Filter::Labelled,
                Some(name) => Filter::Named(name.to_owned()),
                None => Filter::All,
            };
            survey.queries.insert(object.id().clone(), Query { place, filter });
        }

        let earlier = recorded.iter().map(|place| Query { place: place.clone(), filter: Filter::Labelled });
        let all: BTreeSet<Query> = survey.queries.values().cloned().chain(earlier).collect();
        let answers = join_all(all.iter().map(|query| cluster.list(&query.place, &query.filter))).await;
        let mut problems = Vec::new();
        for (query, answer) in all.into_iter().zip(answers) {
            match answer {
                Ok(listed) => {
                    survey.versions.insert(query.clone(), listed.version);
                    survey.listings.insert(query, by_name(listed.objects));
                }
                Err(Failure::UnknownKind(_)) => drop(survey.listings.insert(query, BTreeMap::new())),
                Err(failure) => {
                    let object = service.objects.iter().find(|object| survey.queries[object.id()] == query);
                    problems.push(unreadable(object, &query.place, &failure)?);
                }
            }
        }
        Error::unless_empty(problems).map(|()| survey)
    }

    pub fn place(&self, object: &Object) -> &Place {
        &self.queries[object.id()].place
    }

    pub fn is_served(&self, object: &Object) -> bool {
        self.versions.contains_key(&self.queries[object.id()])
    }
}
