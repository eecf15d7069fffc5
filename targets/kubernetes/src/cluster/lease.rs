//! The Lease of a service. It lets one run through at a time, and lists the places in which the service has objects.
//!
//! Invariant: a place is listed before an object is made there, and until none is left, so no object is forgotten.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use http::Method;
use scarpia_ir::internal::Timestamp;
use serde_json::{Value as Json, json};
use tokio::time::{sleep, timeout};

use super::{Cluster, Failure, JSON, Place};
use crate::kinds::Kind;
use crate::manifest::set;
use crate::problem::{Error, Problem};
use crate::service::now_ms;
use crate::shape::text;

const PLACES: &str = "scarpia/places";
/// A holder that has been silent for this long is taken to be dead.
const DURATION: Duration = Duration::from_secs(15);
const RENEWAL: Duration = Duration::from_secs(3);
/// A holder that cannot renew for this long stops, well before another may take over.
const RENEWAL_DEADLINE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(250);

pub struct Lease<'c> {
    cluster: &'c Cluster,
    place: Place,
    name: String,
    /// As it was read. `None` if there is none.
    seen: Option<Json>,
    /// The name of this run.
    identity: String,
    pub places: BTreeSet<Place>,
}

fn now() -> String {
    let whole_seconds = i128::from(now_ms() / 1000) * 1_000_000_000;
    Timestamp::text_of(whole_seconds).unwrap_or_default().replace('Z', ".000000Z")
}

fn places_text(places: &BTreeSet<Place>) -> String {
    json!(places).to_string()
}

impl<'c> Lease<'c> {
    pub async fn read(cluster: &'c Cluster) -> Result<Self, Error> {
        let kind = Kind { group: "coordination.k8s.io".into(), version: "v1".into(), name: "Lease".into() };
        let mut lease = Self {
            cluster,
            place: Place { kind, namespace: Some(cluster.owner.namespace.clone()) },
            name: format!("scarpia-{}", cluster.owner.name),
            seen: None,
            identity: format!("scarpia-{}-{}", std::process::id(), now_ms()),
            places: BTreeSet::new(),
        };
        lease.refresh().await?;
        Ok(lease)
    }

    async fn refresh(&mut self) -> Result<(), Error> {
        self.seen = self.cluster.read(&self.place, &self.name).await.map_err(|it| self.error("read", &it))?;
        let Some(seen) = &self.seen else {
            self.places.clear();
            return Ok(());
        };
        self.places = serde_json::from_str(text(&seen["metadata"]["annotations"][PLACES])).map_err(|_| {
            let problem = Problem::new(format!("the {} is not that of a service", self.place.describe(&self.name)));
            problem.help("give this instance another `--name`")
        })?;
        Ok(())
    }

    pub fn error(&self, action: &str, failure: &Failure) -> Error {
        let message = format!("cannot {action} the {} of this service: {failure}", self.place.describe(&self.name));
        match failure {
            Failure::Refused(status) if status.code == 409 => self.busy(),
            Failure::Refused(_) => Problem::new(message).into(),
            _ => Error::CannotRun(message),
        }
    }

    fn busy(&self) -> Error {
        let problem =
            Problem::new(format!("another run is changing the service `{}`, or just has", self.cluster.owner.name));
        problem.help("run this again once it has ended").into()
    }

    pub fn exists(&self) -> bool {
        self.seen.is_some()
    }

    pub fn has_holder(&self) -> bool {
        self.seen.as_ref().is_some_and(|it| !text(&it["spec"]["holderIdentity"]).is_empty())
    }

    /// Waits to see whether the holder is alive, and fails if it is. It compares no clocks.
    pub async fn await_holder(&mut self) -> Result<(), Error> {
        let first = self.seen.clone();
        let start = Instant::now();
        while self.has_holder() && start.elapsed() < DURATION {
            sleep(POLL).await;
            self.refresh().await?;
            if self.has_holder() && self.seen != first {
                return Err(self.busy());
            }
        }
        Ok(())
    }

    /// It fails with a conflict if any run has had it since it was read, since what was observed is then out of date.
    pub async fn take(&self, places: &BTreeSet<Place>) -> Result<(), Failure> {
        let fresh =
            json!({ "apiVersion": self.place.kind.api_version(), "kind": "Lease", "metadata": { "name": self.name } });
        let mut lease = self.seen.clone().unwrap_or(fresh);
        set(&mut lease, &["metadata", "annotations", PLACES], places_text(places).into());
        let spec =
            json!({ "holderIdentity": self.identity, "leaseDurationSeconds": DURATION.as_secs(), "renewTime": now() });
        set(&mut lease, &["spec"], spec);
        let (method, path) = match self.seen {
            Some(_) => (Method::PUT, self.cluster.path(&self.place, &self.name).await?),
            None => (Method::POST, self.cluster.collection(&self.place).await?),
        };
        self.cluster.call(method, &path, JSON, Some(&lease)).await.map(drop)
    }

    /// Writes parts of the Lease, if this run still holds it.
    async fn patch(&self, parts: &[(&str, String)]) -> Result<Json, Failure> {
        let test = json!({ "op": "test", "path": "/spec/holderIdentity", "value": self.identity });
        let writes = parts.iter().map(|(path, value)| json!({ "op": "add", "path": path, "value": value }));
        let patch: Json = std::iter::once(test).chain(writes).collect();
        let path = self.cluster.path(&self.place, &self.name).await?;
        self.cluster.call(Method::PATCH, &path, "application/json-patch+json", Some(&patch)).await
    }

    /// Renews it again and again, and ends only when it is lost.
    pub async fn keep(&self) -> Failure {
        let mut renewed = Instant::now();
        loop {
            sleep(RENEWAL).await;
            let start = Instant::now();
            let left = RENEWAL_DEADLINE.saturating_sub(renewed.elapsed());
            match timeout(left, self.patch(&[("/spec/renewTime", now())])).await {
                Ok(Ok(_)) => renewed = start,
                Ok(Err(failure)) if failure.is_passing() && !left.is_zero() => {}
                Ok(Err(failure)) => return failure,
                Err(_) => return self.cluster.unreachable("it does not answer"),
            }
        }
    }

    /// Lets the next run through. With no place left to list, the Lease goes too.
    pub async fn release(&self, places: &BTreeSet<Place>) -> Result<(), Error> {
        let parts =
            [("/spec/holderIdentity", String::new()), ("/metadata/annotations/scarpia~1places", places_text(places))];
        let released = match self.patch(&parts[usize::from(places.is_empty())..]).await {
            // It is deleted while it is still held, so no other run can have taken it.
            Ok(lease) if places.is_empty() => self.cluster.delete(&self.place, &lease).await,
            // It has gone with its namespace.
            Err(failure) if failure.code() == Some(404) && places.is_empty() => Ok(()),
            other => other.map(drop),
        };
        released.map_err(|failure| self.error("release", &failure))
    }
}
