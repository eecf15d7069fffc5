//! Pairs the nodes of a service with the objects of a survey, and finds the owned objects that no node stands for.

use std::collections::{BTreeMap, BTreeSet};

use scarpia_engine::internal::Machine;
use scarpia_ir::internal::display::split_index;
use scarpia_ir::{EntityState, Environment, EvalError, Expr, Ref, State, Text, Value, evaluate};
use serde_json::Value as Json;

use super::report::report;
use super::survey::Survey;
use crate::cluster::{Filter, Place};
use crate::ownership::{Marks, Owner};
use crate::problem::{Error, Problem};
use crate::service::{Object, Service};
use crate::shape::text;

#[derive(Clone, Copy)]
pub struct Found<'s> {
    pub place: &'s Place,
    pub live: &'s Json,
}

impl<'s> Found<'s> {
    pub fn name(self) -> &'s str {
        text(&self.live["metadata"]["name"])
    }

    fn uid(self) -> &'s str {
        text(&self.live["metadata"]["uid"])
    }
}

pub struct Matches<'s> {
    /// By the id of a node.
    pub found: BTreeMap<Text, Found<'s>>,
    /// The objects to prune, each by an id that no node has.
    pub left_over: BTreeMap<Text, Found<'s>>,
}

impl<'s> Matches<'s> {
    pub fn new(service: &Service, owner: &Owner, survey: &'s Survey) -> Result<Self, Error> {
        let mut matches = Self { found: BTreeMap::new(), left_over: BTreeMap::new() };
        // The name comes first, so that a template can get another name and keep its object.
        for object in &service.objects {
            let query = &survey.queries[object.id()];
            let live = object.name().and_then(|name| survey.listings[query].get(name));
            if let Some(live) = live.filter(|live| object.is_selected || owner.owns(live)) {
                matches.found.insert(object.id().clone(), Found { place: &query.place, live });
            }
        }
        matches.select(service, survey)?;

        let mut taken: BTreeSet<&str> = matches.found.values().map(|found| found.uid()).collect();
        for (query, listing) in survey.listings.iter().filter(|(query, _)| query.filter == Filter::Labelled) {
            for live in listing.values().filter(|live| owner.owns(live)) {
                let found = Found { place: &query.place, live };
                if taken.insert(found.uid()) {
                    matches.add_unnamed(service, found);
                }
            }
        }
        Ok(matches)
    }

    /// An owned object whose name no node has: its node has another name for it now, or is gone.
    fn add_unnamed(&mut self, service: &Service, found: Found<'s>) {
        let marks = Marks::of(found.live);
        let id = marks.node().unwrap_or_default();
        let (template, index) = split_index(id);
        let was_it = |it: &&Object| it.node.moved_from.as_deref() == Some(template) && Some(it.node.index) == index;
        let heir = service.object(id).or_else(|| service.objects.iter().find(was_it));
        let heir = heir
            .filter(|it| !it.is_selected && it.kind.is(&found.place.kind.key()) && !self.found.contains_key(it.id()));
        if let Some(heir) = heir {
            self.found.insert(heir.id().clone(), found);
            return;
        }
        let is_taken = index.is_none() || self.left_over.contains_key(id) || service.after.contains_key(id);
        let stem = found.place.describe(found.name());
        let mut others = (0..).map(|index| Text::from(format!("{stem}[{index}]")));
        let id =
            if is_taken { others.find(|id| !self.left_over.contains_key(id)).unwrap_or_default() } else { id.into() };
        self.left_over.insert(id, found);
    }

    /// What the cluster says of each node that is found.
    pub fn reports(&self, service: &Service) -> State {
        let found = service.objects.iter().filter_map(|object| Some((object, self.found.get(object.id())?)));
        found.map(|(object, found)| (object.id().clone(), report(service, object, Some(found.live)))).collect()
    }

    /// The instances of one template take different objects, in the order of their names.
    fn select(&mut self, service: &Service, survey: &'s Survey) -> Result<(), Error> {
        let searching: Vec<&Object> = service.objects.iter().filter(|it| it.is_selected).collect();
        if searching.is_empty() {
            return Ok(());
        }
        let engine = service.engine(self.reports(service))?;
        let mut taken = BTreeSet::new();
        for object in searching {
            let query = &survey.queries[object.id()];
            self.found.remove(object.id());
            for live in survey.listings[query].values() {
                let found = Found { place: &query.place, live };
                let key = (&object.node.template, found.uid());
                let is_free = object.name().is_some() || !taken.contains(&key);
                if is_free && fits(service, object, live, &engine)? {
                    taken.insert(key);
                    self.found.insert(object.id().clone(), found);
                    break;
                }
            }
        }
        Ok(())
    }
}

/// Whether an object has the labels that a selected node gives, and passes its filter.
fn fits(service: &Service, object: &Object, live: &Json, engine: &Machine) -> Result<bool, Problem> {
    if let Some(labels) = object.labels() {
        let labels = engine.evaluate(&labels)?.value;
        let has = |(key, value): (&Text, &Value)| live["metadata"]["labels"][key.as_str()].as_str() == value.as_str();
        if !labels.as_map().is_some_and(|labels| labels.iter().all(has)) {
            return Ok(false);
        }
    }
    let Some(filter) = &object.node.filter else { return Ok(true) };
    let mut candidate = Candidate { id: object.id(), state: report(service, object, Some(live)), engine };
    match evaluate(filter, &mut candidate) {
        Ok(verdict) => Ok(verdict == Value::Bool(true)),
        Err(error) => Err(object.problem(format!("has a filter with no result: {error}"))),
    }
}

/// Reads a node as if it were this object, and all else from the engine.
struct Candidate<'c> {
    id: &'c Text,
    state: EntityState,
    engine: &'c Machine,
}

impl Candidate<'_> {
    fn ask(&self, expr: &Expr) -> Result<Value, EvalError> {
        self.engine.evaluate(expr).map(|datum| datum.value).map_err(|fault| EvalError::Fault(fault.message))
    }
}

impl Environment for Candidate<'_> {
    fn read(&mut self, reference: &Ref) -> Result<Value, EvalError> {
        let is_own = reference.entity.as_ref() == Some(self.id)
            && reference.capability.is_none()
            && reference.interface.is_none();
        let attribute = reference.attribute.as_ref().and_then(|name| self.state.attributes.get(name));
        let name = reference.property.as_ref().or(reference.attribute.as_ref());
        match attribute.or_else(|| self.state.properties.get(name?)).filter(|_| is_own) {
            Some(value) => Ok(value.clone()),
            None => self.ask(&Expr::Ref(reference.clone().into())),
        }
    }

    fn input(&mut self, name: &str) -> Result<Value, EvalError> {
        self.ask(&Expr::Input(name.into()))
    }
}
