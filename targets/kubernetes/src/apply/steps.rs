//! Carries out one step of a plan: computes the manifest from what is known by then, applies it, and waits.
//!
//! Invariant: each write names the very object that was observed, or demands that there is none.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use scarpia_engine::internal::Machine;
use scarpia_ir::{State, Text};
use scarpia_plan::{Kind, Op, Step};
use serde_json::{Value as Json, json};

use super::{Console, Settings};
use crate::cluster::{Apply, Cluster, Failure, Place};
use crate::kinds::CLAIM;
use crate::manifest::{Manifest, complete, set};
use crate::observe::matching::{Found, Matches};
use crate::observe::report::report;
use crate::observe::survey::Survey;
use crate::order::ancestors;
use crate::ownership::{Marks, other_managers};
use crate::problem::Problem;
use crate::ready::{Readiness, conditions, readiness};
use crate::service::{Object, Service};
use crate::shape::{entries, items, text};

/// No object has this resource version. So an apply that names it can create an object, and cannot change one.
const NO_VERSION: &str = "1";
/// How long a kind may take to be served once its definition is established.
const DISCOVERY_DELAY: Duration = Duration::from_secs(10);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Done {
    pub has_changed: bool,
    /// Whether the steps after it go ahead before its object is ready.
    pub is_awaited_later: bool,
}

/// What is known of the cluster now.
pub struct Knowledge {
    /// By node.
    live: BTreeMap<Text, Json>,
    reports: State,
    /// One that has heard all the reports, unless one has changed since.
    engine: Option<Machine>,
}

pub struct Run<'r> {
    pub cluster: &'r Cluster,
    pub service: &'r Service,
    pub survey: &'r Survey,
    pub matches: &'r Matches<'r>,
    pub settings: &'r Settings,
    pub console: &'r dyn Console,
    /// By node, the manifest that the plan compared with its object.
    pub previewed: BTreeMap<Text, Manifest>,
    pub mislabelled: BTreeSet<Text>,
    /// Whether changes have been agreed to.
    pub may_write: bool,
    pub known: RefCell<Knowledge>,
}

/// Pauses that grow, up to a deadline.
struct Patience {
    start: Instant,
    limit: Duration,
    pause: Duration,
}

impl Patience {
    fn new(limit: Duration) -> Self {
        Self { start: Instant::now(), limit, pause: FIRST_PAUSE }
    }

    fn is_fresh(&self) -> bool {
        self.pause == FIRST_PAUSE
    }

    /// Whether there was time left.
    async fn wait(&mut self) -> bool {
        let left = self.limit.saturating_sub(self.start.elapsed());
        tokio::time::sleep(self.pause.min(left)).await;
        self.pause = LONGEST_PAUSE.min(self.pause * 3 / 2);
        !left.is_zero()
    }
}

pub fn not_ours(object: &Object, place: &Place) -> Problem {
    let what = place.describe(object.name().unwrap_or_default());
    let problem = object.problem(format!("cannot be created: the {what} exists, and is not this node's"));
    problem.help("give the node another name, delete that object, or use it as it is with `directives: [ select ]`")
}

/// What is sent to apply an object: its manifest, with its address and the marks of its owner.
pub fn body(cluster: &Cluster, service: &Service, place: &Place, object: &Object, manifest: &Manifest) -> Json {
    let fields = manifest.sent(object);
    let marks = Marks::new(service, object, &fields);
    let mut body = complete(fields, object);
    marks.write(&mut body);
    cluster.owner.label(&mut body);
    match &place.namespace {
        Some(namespace) => set(&mut body, &["metadata", "namespace"], namespace.as_str().into()),
        None => drop(body["metadata"].as_object_mut().map(|metadata| metadata.remove("namespace"))),
    }
    body
}

/// The messages of a refusal that name the managers of conflicting fields.
fn conflicts(failure: &Failure) -> Vec<&str> {
    let Failure::Refused(status) = failure else { return Vec::new() };
    let causes = status.details.iter().flat_map(|details| &details.causes);
    causes.filter(|cause| cause.reason == "FieldManagerConflict").map(|cause| cause.message.as_str()).collect()
}

impl<'r> Run<'r> {
    pub fn new(
        cluster: &'r Cluster,
        service: &'r Service,
        survey: &'r Survey,
        matches: &'r Matches<'r>,
        settings: &'r Settings,
        console: &'r dyn Console,
        reports: State,
    ) -> Self {
        let live = matches.found.iter().map(|(id, found)| (id.clone(), found.live.clone())).collect();
        let known = RefCell::new(Knowledge { live, reports, engine: None });
        let (previewed, mislabelled) = Default::default();
        Self { cluster, service, survey, matches, settings, console, previewed, mislabelled, may_write: false, known }
    }

    pub async fn step(&self, step: &Step) -> Result<Done, Problem> {
        let object = self.service.object(&step.entity).filter(|_| step.kind == Kind::Node);
        if step.op.deletes() && step.kind == Kind::Node {
            return self.delete(step, object).await;
        }
        let Some(object) = object.filter(|it| !it.is_selected && step.op != Op::Replace) else {
            return Ok(Done::default());
        };
        let has_changed = self.may_write && (step.op != Op::Same || self.needs_write(object)?);
        if has_changed {
            let manifest = self.await_values(object).await?;
            self.write(object, &manifest).await?;
            let verb = if step.op.creates() { "created" } else { "updated" };
            self.console.progress(&format!("{}: {verb} {}", object.id(), self.describe(object)));
        }
        // A claim may be bound only once a pod uses it.
        let is_awaited_later = self.settings.waits && object.kind.is(CLAIM);
        if self.settings.waits && !is_awaited_later {
            self.await_ready(object.id()).await?;
        }
        Ok(Done { has_changed, is_awaited_later })
    }

    /// The step of the namespace then finds its object there, and applies it again.
    pub async fn create_early(&self, object: &Object) -> Result<(), Problem> {
        self.write(object, &self.manifest(object)?).await
    }

    /// Of an object that the plan leaves as it is. An earlier step may have changed a status that it reads.
    fn needs_write(&self, object: &Object) -> Result<bool, Problem> {
        Ok(self.mislabelled.contains(object.id()) || self.previewed.get(object.id()) != Some(&self.manifest(object)?))
    }

    fn describe(&self, object: &Object) -> String {
        self.survey.place(object).describe(object.name().unwrap_or_default())
    }

    /// Text of the server's own goes through here, so that it shows no secret.
    fn problem(&self, object: &Object, message: &str, details: &str) -> Problem {
        let secrets = self.manifest(object).map(|it| it.secret_texts(object)).unwrap_or_default();
        object.problem(format!("{message}: {}", self.service.inputs.redact(details, &secrets)))
    }

    fn learn(&self, object: &Object, live: Option<Json>) {
        let mut known = self.known.borrow_mut();
        let report = live.as_ref().map(|live| report(self.service, object, Some(live)));
        if known.reports.get(object.id()) != report.as_ref() {
            known.engine = None;
        }
        known.reports.remove(object.id());
        known.reports.extend(report.map(|report| (object.id().clone(), report)));
        known.live.remove(object.id());
        known.live.extend(live.map(|live| (object.id().clone(), live)));
    }

    fn manifest(&self, object: &Object) -> Result<Manifest, Problem> {
        if object.fields.iter().all(|field| object.node.properties[field.as_str()].expr.is_none()) {
            return Manifest::new(object, &self.service.ir.types, |_| Ok(None));
        }
        let mut known = self.known.borrow_mut();
        let engine = match known.engine.take() {
            Some(engine) => engine,
            None => self
                .service
                .engine(known.reports.clone())
                .map_err(|it| object.problem(format!("has no manifest: {}", it.message)))?,
        };
        Manifest::of_engine(object, known.engine.insert(engine))
    }

    /// Reads an object again. A failure that may pass leaves what is known as it is, and is returned.
    async fn refresh(&self, object: &Object) -> Result<Option<Failure>, Problem> {
        let Some(metadata) = self.known.borrow().live.get(object.id()).map(|it| it["metadata"].clone()) else {
            return Ok(None);
        };
        match self.cluster.read(self.survey.place(object), text(&metadata["name"])).await {
            Ok(live) => self.learn(object, live.filter(|live| live["metadata"]["uid"] == metadata["uid"])),
            Err(failure) if failure.is_passing() => return Ok(Some(failure)),
            Err(failure) => return Err(self.problem(object, "cannot be read", &failure.to_string())),
        }
        Ok(None)
    }

    /// Waits until all that the object reads has a value.
    async fn await_values(&self, object: &Object) -> Result<Manifest, Problem> {
        let mut patience = Patience::new(self.settings.timeout);
        loop {
            let manifest = self.manifest(object)?;
            let Some(gap) = manifest.gaps.first() else { return Ok(manifest) };
            if patience.is_fresh() {
                self.console.progress(&format!("{}: waiting for a value for `{gap}`", object.id()));
            }
            let sources =
                ancestors(&self.service.after, object.id()).into_iter().filter_map(|id| self.service.object(id));
            if !patience.wait().await {
                let problem = object.problem(format!("has timed out: what `{gap}` reads still has no value"));
                return Err(problem.help("if it may stay unset, give it another value with `coalesce`"));
            }
            for source in sources {
                self.refresh(source).await?;
            }
        }
    }

    pub async fn await_ready(&self, id: &str) -> Result<(), Problem> {
        let Some(object) = self.service.object(id) else { return Ok(()) };
        let mut patience = Patience::new(self.settings.timeout);
        let mut trouble: Option<Failure> = None;
        loop {
            let judged = self.known.borrow().live.get(id).map(|live| (readiness(&object.kind, live), conditions(live)));
            let Some((readiness, conditions)) = judged else {
                return Err(object.problem("was deleted by someone else before it was ready"));
            };
            let lack = match readiness {
                Readiness::Ready if patience.is_fresh() => return Ok(()),
                Readiness::Ready => {
                    self.console.progress(&format!("{id}: ready"));
                    return Ok(());
                }
                Readiness::Failed(why) => {
                    return Err(self.problem(object, "will not be ready", &format!("{why}; {conditions}")));
                }
                Readiness::Waiting(lack) => lack,
            };
            if patience.is_fresh() {
                self.console.progress(&format!("{id}: waiting until it is ready"));
            }
            if !patience.wait().await {
                let lack = trouble.map_or(lack, |failure| failure.to_string());
                return Err(self.problem(
                    object,
                    "has timed out before it was ready",
                    &format!("{lack}; {conditions}"),
                ));
            }
            trouble = self.refresh(object).await?;
        }
    }

    fn body(&self, object: &Object, manifest: &Manifest) -> Json {
        body(self.cluster, self.service, self.survey.place(object), object, manifest)
    }

    /// Lets the next apply remove a `rollingUpdate` that the server has filled in, if the new strategy forbids it.
    async fn release_strategy(&self, object: &Object, body: &Json) -> Result<(), Problem> {
        let Some(field) = object.kind.strategy_field() else { return Ok(()) };
        let wanted = &body["spec"][field];
        if matches!(text(&wanted["type"]), "" | "RollingUpdate") || !wanted["rollingUpdate"].is_null() {
            return Ok(());
        }
        let Some(live) = self.known.borrow().live.get(object.id()).cloned() else { return Ok(()) };
        let filled_in = &live["spec"][field]["rollingUpdate"];
        if filled_in.is_null() {
            return Ok(());
        }
        let names = entries(filled_in).map(|(name, _)| format!("f:{name}")).chain([".".to_owned()]);
        let inside = Json::Object(names.map(|name| (name, json!({}))).collect());
        let strategy = format!("f:{field}");
        let path = ["f:spec", strategy.as_str(), "f:rollingUpdate"];
        let adopted = self.cluster.adopt(self.survey.place(object), &live, &path, inside).await;
        adopted.map_err(|failure| self.problem(object, "cannot be updated", &failure.to_string()))
    }

    /// An apply leaves what others have added, and the server may refuse the two together.
    fn with_way_out(&self, object: &Object, problem: Problem) -> Problem {
        let known = self.known.borrow();
        let others = known.live.get(object.id()).into_iter().flat_map(other_managers);
        let names: Vec<String> = others.map(|entry| format!("`{}`", text(&entry["manager"]))).collect();
        if names.is_empty() {
            return problem;
        }
        problem.help(format!(
            "the fields and list entries that were added by {} stay; if one clashes with the template, \
             remove it with `kubectl edit`, and apply again",
            names.join(", ")
        ))
    }

    async fn write(&self, object: &Object, manifest: &Manifest) -> Result<(), Problem> {
        let place = self.survey.place(object);
        let mut body = self.body(object, manifest);
        let uid = self.known.borrow().live.get(object.id()).map(|live| live["metadata"]["uid"].clone());
        let is_new = uid.is_none();
        match uid {
            Some(uid) => set(&mut body, &["metadata", "uid"], uid),
            None => set(&mut body, &["metadata", "resourceVersion"], NO_VERSION.into()),
        }
        self.release_strategy(object, &body).await?;
        let mut manner = if self.settings.force_conflicts && !is_new { Apply::ByForce } else { Apply::Politely };
        let mut patience = Patience::new(DISCOVERY_DELAY);
        loop {
            let failure = match self.cluster.apply(place, &body, manner).await {
                Ok(live) => {
                    self.learn(object, Some(live));
                    return Ok(());
                }
                Err(failure) => failure,
            };
            let conflicts = conflicts(&failure);
            if is_new && failure.code() == Some(409) {
                return Err(not_ours(object, place));
            }
            // What a person has changed with kubectl is drift. What a controller manages is not ours to take.
            let is_drift =
                !conflicts.is_empty() && conflicts.iter().all(|it| it.starts_with("conflict with \"kubectl"));
            if is_drift && manner == Apply::Politely {
                manner = Apply::ByForce;
                continue;
            }
            if !conflicts.is_empty() {
                let problem = self.problem(object, "sets a field that another manager owns", &failure.to_string());
                return Err(
                    problem.help("leave the field out of the template, or take it over with `--force-conflicts`")
                );
            }
            if !(matches!(failure, Failure::UnknownKind(_)) && patience.wait().await) {
                let message = if is_new { "cannot be created" } else { "cannot be updated" };
                let problem = self.problem(object, message, &failure.to_string());
                return Err(if failure.code() == Some(422) { self.with_way_out(object, problem) } else { problem });
            }
        }
    }

    /// Fails if the server is sure to refuse the object that is to take the place of the present one.
    async fn check_successor(&self, object: &Object) -> Result<(), Problem> {
        let manifest = self.manifest(object)?;
        if !manifest.gaps.is_empty() {
            return Ok(());
        }
        let Err(failure) = self.cluster.try_to_create(self.survey.place(object), &self.body(object, &manifest)).await
        else {
            return Ok(());
        };
        let message = failure.to_string();
        // The present object still has the name, the address and the quota, and a new namespace may be yet to come.
        let will_pass = matches!(failure.code(), Some(404 | 409))
            || message.contains("already allocated")
            || message.contains("exceeded quota");
        if will_pass {
            Ok(())
        } else {
            Err(self.problem(object, "is kept, since its replacement cannot be created", &message))
        }
    }

    async fn delete(&self, step: &Step, object: Option<&Object>) -> Result<Done, Problem> {
        let found = match object {
            Some(object) if object.is_selected => None,
            Some(object) => self.matches.found.get(object.id()),
            None => self.matches.left_over.get(&step.entity),
        };
        let Some(&found) = found else { return Ok(Done::default()) };
        let is_going = !found.live["metadata"]["deletionTimestamp"].is_null();
        if let Some(object) = object.filter(|_| step.op == Op::DeleteReplaced && !is_going) {
            self.check_successor(object).await?;
        }
        let what = found.place.describe(found.name());
        self.remove(found).await.map_err(|reason| match object {
            Some(object) => self.problem(object, "cannot be deleted", &reason),
            None => Problem::new(format!("`{}`, the {what}, cannot be deleted: {reason}", step.entity)),
        })?;
        if let Some(object) = object {
            self.learn(object, None);
        }
        self.console.progress(&format!("{}: deleted {what}", step.entity));
        Ok(Done { has_changed: true, ..Done::default() })
    }

    /// Waits until the object is gone, since its name is not free before.
    async fn remove(&self, found: Found<'_>) -> Result<(), String> {
        self.cluster.delete(found.place, found.live).await.map_err(|failure| failure.to_string())?;
        let mut patience = Patience::new(self.settings.timeout);
        loop {
            let reason = match self.cluster.read(found.place, found.name()).await {
                Ok(Some(live)) if live["metadata"]["uid"] == found.live["metadata"]["uid"] => {
                    let finalizers: Vec<&str> = items(&live["metadata"]["finalizers"]).iter().map(text).collect();
                    format!("it has timed out with the finalizers [{}]; {}", finalizers.join(", "), conditions(&live))
                }
                Ok(_) => return Ok(()),
                Err(failure) if failure.is_passing() => failure.to_string(),
                Err(failure) => return Err(failure.to_string()),
            };
            if !patience.wait().await {
                return Err(reason);
            }
        }
    }
}
