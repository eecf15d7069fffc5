//! Follows a cluster: each change becomes an event of the engine, and the snapshot stays current.
//!
//! Invariant: no change is lost for good. A connection that drops is resumed from the last resource version, and
//! one that has expired is followed by a new listing.

use std::collections::BTreeMap;
use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, join_all, select};
use futures_util::{AsyncBufReadExt, StreamExt};
use scarpia_engine::Request;
use scarpia_engine::internal::{Record, TracedStep, Tracer, observe_request};
use scarpia_ir::internal::CLOCK_KEY;
use scarpia_ir::{EntityState, Ir, State, Text, build};
use serde_json::Value as Json;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{sleep, timeout};

use super::matching::Matches;
use super::report::report;
use super::snapshot::{Observation, observation};
use super::survey::{Query, Survey, by_name};
use super::{snapshot_of, survey, unknown_kinds};
use crate::cluster::{Cluster, Connection, Failure, block_on};
use crate::inputs::Inputs;
use crate::problem::{Error, Problem};
use crate::service::{Service, now_ms};
use crate::shape::text;

/// The server ends each watch after this long, so a longer silence means that the connection is dead.
const WATCH_SECONDS: u64 = 120;
const SILENCE: Duration = Duration::from_secs(WATCH_SECONDS + 15);
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// How often timers are looked at.
const TICK: Duration = Duration::from_millis(250);

/// Whoever is told what a watch sees.
pub trait Watcher {
    fn warn(&mut self, problem: &Problem);
    /// The records of one step. Their ids start at 1.
    fn trace(&mut self, records: Vec<Record>) -> Result<(), Error>;
    fn snapshot(&mut self, snapshot: &Ir) -> Result<(), Error>;
}

enum News<'q> {
    Listed(&'q Query, BTreeMap<String, Json>),
    Changed(&'q Query, Json),
    Deleted(&'q Query, Json),
    Warning(String),
    /// The watch cannot go on.
    Stop(String),
}

struct Follower<'q> {
    cluster: &'q Cluster,
    query: &'q Query,
    /// `None` when a new listing is needed.
    version: Option<String>,
    news: UnboundedSender<News<'q>>,
    is_failing: bool,
}

impl<'q> Follower<'q> {
    fn tell(&self, news: News<'q>) {
        // The receiver goes only when the whole watch ends.
        let _ = self.news.send(news);
    }

    async fn run(mut self) {
        let kind = self.query.place.kind.name.clone();
        let mut pause = FIRST_PAUSE;
        loop {
            let failure = self.follow().await.err();
            pause = if self.is_failing { LONGEST_PAUSE.min(pause * 2) } else { FIRST_PAUSE };
            match failure {
                None => {}
                Some(failure) if failure.code() == Some(410) => self.version = None,
                // Its definition has gone, or has not come yet.
                Some(failure) if matches!(failure, Failure::UnknownKind(_)) || failure.code() == Some(404) => {
                    self.version = None;
                    self.is_failing = true;
                    self.tell(News::Listed(self.query, BTreeMap::new()));
                }
                Some(failure) if failure.is_passing() => {
                    let was_failing = std::mem::replace(&mut self.is_failing, true);
                    if !was_failing {
                        self.tell(News::Warning(format!(
                            "the watch of each {kind} is interrupted, and will be resumed: {failure}"
                        )));
                    }
                }
                Some(failure) => return self.tell(News::Stop(format!("cannot watch each {kind}: {failure}"))),
            }
            sleep(pause).await;
        }
    }

    /// Follows one connection to its end.
    async fn follow(&mut self) -> Result<(), Failure> {
        let Query { place, filter } = self.query;
        if self.version.is_none() {
            let listed = self.cluster.list(place, filter).await?;
            self.version = Some(listed.version);
            self.tell(News::Listed(self.query, by_name(listed.objects)));
        }
        let version = self.version.clone().unwrap_or_default();
        let mut lines = pin!(self.cluster.watch(place, filter, &version, WATCH_SECONDS).await?.lines());
        self.is_failing = false;
        let dropped = || Failure::Unreachable("the connection has dropped".to_owned());
        while let Some(line) = timeout(SILENCE, lines.next()).await.map_err(|_| dropped())? {
            let mut event: Json = line.ok().and_then(|line| serde_json::from_str(&line).ok()).ok_or_else(dropped)?;
            let object = event.get_mut("object").ok_or_else(dropped)?.take();
            if event["type"] == "ERROR" {
                // Whatever it is, a new listing starts from a version that the server has.
                self.version = None;
                return Err(serde_json::from_value(object).map_or_else(|_| dropped(), Failure::Refused));
            }
            self.version = object["metadata"]["resourceVersion"].as_str().map(str::to_owned);
            match text(&event["type"]) {
                "ADDED" | "MODIFIED" => self.tell(News::Changed(self.query, object)),
                "DELETED" => self.tell(News::Deleted(self.query, object)),
                _ => {}
            }
        }
        Ok(())
    }
}

struct Session<'s> {
    cluster: &'s Cluster,
    service: &'s Service,
    survey: Survey,
    engine: Tracer,
    watcher: &'s mut dyn Watcher,
    steps: usize,
    /// The state that the watcher has, without its clock.
    published: Option<State>,
    /// By node, what was last said to be wrong with its object.
    faults: BTreeMap<Text, String>,
}

impl Session<'_> {
    async fn run(&mut self, mut news: UnboundedReceiver<News<'_>>) -> Result<(), Error> {
        self.publish()?;
        let mut is_behind = false;
        loop {
            // Timers fire first, so that what follows happens at the present time.
            let received = timeout(TICK, news.recv()).await;
            is_behind |= self.step("time passes".to_owned(), vec![Request::time(now_ms())])?;
            if let Ok(Some(received)) = received {
                is_behind |= self.hear(received)?;
            }
            if news.is_empty() && std::mem::take(&mut is_behind) {
                self.publish()?;
            }
        }
    }

    /// Whether the survey may have changed.
    fn hear(&mut self, news: News<'_>) -> Result<bool, Error> {
        let name = |object: &Json| text(&object["metadata"]["name"]).to_owned();
        let listings = &mut self.survey.listings;
        let occasion = match news {
            News::Stop(message) => return Err(Problem::new(message).into()),
            News::Warning(message) => {
                self.watcher.warn(&Problem::new(message));
                return Ok(false);
            }
            News::Listed(query, objects) => {
                listings.insert(query.clone(), objects);
                format!("each {} is listed again", query.place.kind.name)
            }
            News::Changed(query, object) => {
                let name = name(&object);
                let is_new = listings.entry(query.clone()).or_default().insert(name.clone(), object).is_none();
                format!("{} {}", query.place.describe(&name), if is_new { "appears" } else { "changes" })
            }
            News::Deleted(query, object) => {
                listings.entry(query.clone()).or_default().remove(&name(&object));
                format!("{} goes", query.place.describe(&name(&object)))
            }
        };
        let reports = self.reports()?;
        self.step(occasion, reports).map(|_| true)
    }

    /// What the cluster now says of every node, since one object's change may give others a new match.
    fn reports(&self) -> Result<Vec<Request>, Error> {
        let matches = Matches::new(self.service, &self.cluster.owner, &self.survey)?;
        let requests = self.service.objects.iter().map(|object| {
            let live = matches.found.get(object.id()).map(|found| found.live);
            observe_request(object.id(), report(self.service, object, live))
        });
        Ok(requests.collect())
    }

    /// Takes one step of the engine, and tells of it. Says whether anything happened.
    fn step(&mut self, occasion: String, requests: Vec<Request>) -> Result<bool, Error> {
        let number = self.steps + 1;
        let TracedStep { records, result } = self.engine.step(number, occasion, requests);
        let has_happened = records.len() > 1;
        if has_happened {
            self.steps = number;
            self.watcher.trace(records)?;
        }
        Ok(result.map(|()| has_happened)?)
    }

    /// Tells of each owned object that has gone, has drifted or is right again. The engine hears of no drift.
    fn tell_drift(&mut self, drifted: &BTreeMap<Text, Vec<Text>>) -> Result<(), Error> {
        let service = self.service;
        for id in service.owned().map(|object| object.id()) {
            let fault = match drifted.get(id) {
                None => Some("is missing".to_owned()),
                Some(fields) if fields.is_empty() => None,
                Some(fields) => {
                    let names: Vec<&str> = fields.iter().map(Text::as_str).collect();
                    Some(format!("has drifted in {}", names.join(", ")))
                }
            };
            if self.faults.get(id) == fault.as_ref() {
                continue;
            }
            let text = format!("{id} {}", fault.as_deref().unwrap_or("is as the service says"));
            self.faults.remove(id);
            self.faults.extend(fault.map(|fault| (id.clone(), fault)));
            self.steps += 1;
            self.watcher.trace(self.engine.note(self.steps, text))?;
        }
        Ok(())
    }

    fn publish(&mut self) -> Result<(), Error> {
        let matches = Matches::new(self.service, &self.cluster.owner, &self.survey)?;
        let Observation { state, drifted, .. } =
            observation(self.service, &self.survey, &matches, self.engine.machine())?;
        self.tell_drift(&drifted)?;
        let mut timeless = state.clone();
        timeless.remove(CLOCK_KEY);
        if self.published.as_ref() != Some(&timeless) {
            self.published = Some(timeless);
            self.watcher.snapshot(&snapshot_of(self.service, state))?;
        }
        Ok(())
    }
}

/// It ends only with an error.
pub fn watch(ir: Ir, inputs: Inputs, connection: &Connection, watcher: &mut dyn Watcher) -> Result<(), Error> {
    block_on(async {
        let cluster = Cluster::connect(connection).await?;
        let service = Service::new(ir, inputs, Some(&cluster.owner.namespace))?;
        let survey = survey(&cluster, &service).await?;
        unknown_kinds(&service, &survey).iter().for_each(|problem| watcher.warn(problem));

        let mut state = Matches::new(&service, &cluster.owner, &survey)?.reports(&service);
        for object in service.objects.iter().filter(|object| object.node.exists.is_none()) {
            state.entry(object.id().clone()).or_insert_with(|| build!(EntityState { missing: true }));
        }
        let engine = Tracer::new(service.engine(state)?);

        let queries: Vec<Query> = survey.listings.keys().cloned().collect();
        let (sender, receiver) = unbounded_channel();
        let follower = |query| {
            let version = survey.versions.get(query).cloned();
            Follower { cluster: &cluster, query, version, news: sender.clone(), is_failing: false }.run()
        };
        let followers = join_all(queries.iter().map(follower));
        let mut session = Session {
            cluster: &cluster,
            service: &service,
            survey,
            engine,
            watcher,
            steps: 0,
            published: None,
            faults: BTreeMap::new(),
        };
        match select(pin!(session.run(receiver)), followers).await {
            Either::Left((result, _)) => result,
            Either::Right((_, rest)) => rest.await,
        }
    })
}
