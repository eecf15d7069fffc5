//! Makes a cluster what a service says: observes, plans, asks, and walks the plan while it holds the service's Lease.
//!
//! Invariant: only an object that the service owns is changed or deleted, and one is deleted only because the plan
//! that was shown says so. `planning` asks the planner, `trial` asks the server whether a replacement is needed,
//! `walk` orders the steps, and `steps` carries one out.

mod planning;
mod steps;
mod trial;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, join_all, select};
use scarpia_ir::internal::display::counted;
use scarpia_ir::{Ir, Text};
use scarpia_plan::{Op, Plan};

use self::steps::Run;
use self::trial::Trial;
pub use self::walk::Outcome;
use self::walk::walk;
use crate::cluster::lease::Lease;
use crate::cluster::{Cluster, Connection, Failure, Place, block_on};
use crate::inputs::Inputs;
use crate::kinds::{DEFINITION, NAMESPACE};
use crate::observe::matching::Matches;
use crate::observe::snapshot::{Observation, observation};
use crate::observe::survey::Survey;
use crate::problem::{Error, Problem};
use crate::service::{Object, Service, has_implementation};

pub struct Settings {
    pub destroy: bool,
    /// The most steps that may run together.
    pub parallel: Option<NonZeroUsize>,
    /// How long one step may wait.
    pub timeout: Duration,
    /// Whether a step waits until its object is ready.
    pub waits: bool,
    /// Whether to take over a field that another manager owns.
    pub force_conflicts: bool,
    pub unprotect: Vec<String>,
}

/// Whoever is shown the plan and the progress.
pub trait Console {
    fn show(&self, plan: &Plan) -> Result<(), Error>;
    fn confirm(&self, question: &str) -> bool;
    fn progress(&self, line: &str);
    fn problem(&self, problem: &Problem);
}

/// Gives `None` if the answer was no. The console has been told of each step that failed.
pub fn apply(
    ir: Ir,
    inputs: Inputs,
    connection: &Connection,
    settings: &Settings,
    console: &dyn Console,
) -> Result<Option<Outcome>, Error> {
    if !settings.destroy {
        Error::unless_empty(inputs.missing.clone())?;
    }
    block_on(async {
        let cluster = Cluster::connect(connection).await?;
        let service = Service::new(ir, inputs, Some(&cluster.owner.namespace))?;
        if !settings.destroy {
            service.require_objects()?;
        }
        let mut lease = Lease::read(&cluster).await?;
        if lease.has_holder() {
            console.progress("Another run has the lock of this service. Waiting to see whether it is still alive.");
            lease.await_holder().await?;
        }
        let survey = Survey::take(&cluster, &service, &lease.places).await?;
        let matches = Matches::new(&service, &cluster.owner, &survey)?;
        let reports = matches.reports(&service);
        let engine = service.engine(reports.clone())?;
        let Observation { state, wanted, mislabelled, .. } = observation(&service, &survey, &matches, &engine)?;
        let trial = Trial { cluster: &cluster, service: &service, survey: &survey, matches: &matches, wanted: &wanted };
        let plan = planning::plan(&trial, &state, settings).await?;
        let blocked = obstacles(&cluster, &service, &survey, &matches, &plan).await?;

        console.show(&plan)?;
        let relabelled = plan.steps.iter().filter(|it| it.op == Op::Same && mislabelled.contains(&it.entity)).count();
        notes(&service, &plan, relabelled).iter().for_each(|note| console.progress(note));
        blocked.values().for_each(|problem| console.problem(problem));
        let is_object = |id: &Text| service.object(id).is_some() || matches.left_over.contains_key(id);
        let has_changes = relabelled > 0 || plan.steps.iter().any(|it| it.op.is_change() && is_object(&it.entity));
        let owner = &cluster.owner;
        let question =
            format!("Apply this to `{}` in the namespace `{}` at {}?", owner.name, owner.namespace, cluster.address());
        if has_changes && !console.confirm(&question) {
            return Ok(None);
        }

        let places: BTreeSet<Place> =
            service.owned().filter(|_| !settings.destroy).map(|it| survey.place(it).clone()).collect();
        let run = Run::new(&cluster, &service, &survey, &matches, settings, console, reports);
        let run = Run { previewed: wanted, mislabelled, may_write: has_changes, ..run };
        let needs_lease =
            has_changes || lease.has_holder() || lease.places != places || (lease.exists() && settings.destroy);
        let blocked = blocked.into_keys().collect();
        if !needs_lease {
            return Ok(Some(walk(&run, &plan, &blocked).await));
        }
        walk_with_lease(&run, &plan, &blocked, &lease, &places).await.map(Some)
    })
}

/// `places` are those in which the service has objects once the plan has succeeded.
async fn walk_with_lease(
    run: &Run<'_>,
    plan: &Plan,
    blocked: &BTreeSet<Text>,
    lease: &Lease<'_>,
    places: &BTreeSet<Place>,
) -> Result<Outcome, Error> {
    let found = run.matches.found.iter().filter(|(id, _)| run.service.object(id).is_some_and(|it| !it.is_selected));
    let present = found.chain(&run.matches.left_over).map(|(_, found)| found.place);
    let all: BTreeSet<Place> = present.chain(&lease.places).chain(places).cloned().collect();
    let home = run.service.owned().find(|it| it.kind.is(NAMESPACE) && it.name() == Some(&run.cluster.owner.namespace));

    let mut taken = lease.take(&all).await;
    if let (Err(failure), Some(home)) = (&taken, home.filter(|_| !run.settings.destroy))
        && failure.code() == Some(404)
    {
        // The Lease lives in a namespace that the service itself makes.
        run.create_early(home).await?;
        taken = lease.take(&all).await;
    }
    // A namespace that is being deleted takes no new Lease, and no new object either.
    let is_going = run.settings.destroy && home.is_some();
    match taken {
        Err(failure) if is_going && !lease.exists() && matches!(failure.code(), Some(403 | 404)) => {
            return Ok(walk(run, plan, blocked).await);
        }
        other => other.map_err(|failure| lease.error("take", &failure))?,
    }

    let outcome = match select(pin!(walk(run, plan, blocked)), pin!(lease.keep())).await {
        Either::Left((outcome, _)) => outcome,
        Either::Right((failure, rest)) if is_going && failure.code() == Some(404) => return Ok(rest.await),
        Either::Right((failure, _)) => return Err(lease.error("keep", &failure)),
    };
    lease.release(if outcome.is_success() { places } else { &all }).await?;
    Ok(outcome)
}

/// By node, why its step is sure to fail.
async fn obstacles(
    cluster: &Cluster,
    service: &Service,
    survey: &Survey,
    matches: &Matches<'_>,
    plan: &Plan,
) -> Result<BTreeMap<Text, Problem>, Error> {
    let objects_of = |wanted: fn(Op) -> bool| {
        plan.steps.iter().filter(move |it| wanted(it.op)).filter_map(|it| service.object(&it.entity))
    };
    let mut obstacles = BTreeMap::new();
    for object in objects_of(|op| op == Op::Read).filter(|it| !matches.found.contains_key(it.id())) {
        let what = survey.place(object).describe(object.name().unwrap_or("*"));
        obstacles.insert(object.id().clone(), object.problem(format!("is selected, but no {what} fits")));
    }

    let keeps_name = |object: &Object| {
        matches
            .found
            .get(object.id())
            .is_some_and(|it| Some(it.name()) == object.name() && it.place.namespace == survey.place(object).namespace)
    };
    let (served, unserved): (Vec<&Object>, Vec<&Object>) =
        objects_of(Op::creates).filter(|it| !keeps_name(it)).partition(|it| survey.is_served(it));
    for object in unserved {
        let is_definition = |id: &Text| service.object(id).is_some_and(|it| it.kind.is(DEFINITION));
        if !crate::order::ancestors(&service.after, object.id()).into_iter().any(is_definition) {
            let problem = object.problem(format!("cannot be created: {}", Failure::UnknownKind(object.kind.clone())));
            obstacles.insert(
                object.id().clone(),
                problem.help("install its CustomResourceDefinition, or add that to the service"),
            );
        }
    }

    let places: BTreeSet<&Place> = served.iter().map(|object| survey.place(object)).collect();
    let mut taken = BTreeSet::new();
    for (place, names) in places.iter().zip(join_all(places.iter().map(|place| cluster.names(place))).await) {
        let names = names.map_err(|it| Error::CannotRun(format!("cannot list each {}: {it}", place.kind.name)))?;
        taken.extend(names.into_iter().map(|name| (*place, name)));
    }
    for object in served {
        let key = (survey.place(object), object.name().unwrap_or_default().to_owned());
        if taken.contains(&key) {
            obstacles.insert(object.id().clone(), steps::not_ours(object, key.0));
        }
    }
    Ok(obstacles)
}

fn notes(service: &Service, plan: &Plan, relabelled: usize) -> BTreeSet<String> {
    let mut notes = BTreeSet::new();
    if relabelled > 0 {
        notes.insert(format!(
            "note: {} will be applied again, to record the new revision",
            counted(relabelled, "unchanged object")
        ));
    }
    for step in plan.steps.iter().filter(|step| step.op.is_change()) {
        if let Some(object) = service.object(&step.entity).filter(|it| has_implementation(&it.node.interfaces)) {
            notes.insert(format!(
                "note: `{}` is applied through the API, and its operations are not run",
                object.node.template
            ));
        }
        for listener in step.events.iter().flat_map(|event| &event.handlers) {
            notes.insert(format!("note: the handler `{}` of `{}` is not run", listener.handler, listener.entity));
        }
    }
    notes
}
