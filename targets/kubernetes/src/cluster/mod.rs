//! Talks to an API server. Objects are plain JSON, and `kube` supplies the configuration, the credentials and TLS.

pub mod lease;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use futures_util::AsyncBufRead;
use http::{Method, Request, header};
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::core::Status;
use kube::{Client, Config};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use tokio::sync::Semaphore;

use crate::kinds::Kind;
use crate::manifest::set;
use crate::ownership::{MANAGER, Owner, is_ours};
use crate::problem::Error;
use crate::shape::{items, text};

const JSON: &str = "application/json";
const METADATA_ONLY: &str = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
const MAX_REQUESTS: usize = 16;
const PAGE_SIZE: usize = 500;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);
/// With `scarpia-` before it, it is the name of a Lease, and by itself the value of a label.
const MAX_NAME_LENGTH: usize = 63;

/// Which cluster, and which instance of a service in it.
pub struct Connection {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub namespace: Option<String>,
    pub name: String,
}

/// Where objects of one kind are.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    #[serde(flatten)]
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
}

impl Place {
    /// As a message names an object here.
    pub fn describe(&self, name: &str) -> String {
        let namespace = self.namespace.as_ref().map(|it| format!("{it}/")).unwrap_or_default();
        format!("{} {namespace}{name}", self.kind.name)
    }
}

/// Which objects of a place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Filter {
    /// Those with the labels of the service.
    Labelled,
    Named(String),
    All,
}

pub enum Failure {
    Refused(Box<Status>),
    UnknownKind(Kind),
    Unreachable(String),
}

impl Failure {
    pub fn code(&self) -> Option<u16> {
        if let Self::Refused(status) = self { Some(status.code) } else { None }
    }

    /// Whether the same request may succeed later.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Unreachable(_)) || self.code().is_some_and(|code| code == 429 || code >= 500)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(status) if status.code == 401 => f.write_str("the cluster does not accept the credentials"),
            Self::Refused(status) => write!(f, "the server says: {}", status.message),
            Self::UnknownKind(kind) => write!(f, "the cluster has no kind {} in {}", kind.name, kind.api_version()),
            Self::Unreachable(reason) => f.write_str(reason),
        }
    }
}

pub struct Listed {
    pub objects: Vec<Json>,
    pub version: String,
}

/// Whether an apply takes over fields that others manage.
#[derive(Clone, Copy, PartialEq)]
pub enum Apply {
    Politely,
    ByForce,
    /// As if by force, and nothing is stored.
    OnTrial,
}

struct Resource {
    path: String,
    plural: String,
    is_namespaced: bool,
}

pub struct Cluster {
    client: Client,
    address: String,
    pub owner: Owner,
    /// By API version, the resources that the server has.
    discovered: RefCell<BTreeMap<String, Json>>,
    requests: Semaphore,
}

fn encoded(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

/// The server reads an apply as YAML, which refuses some characters that JSON takes, and folds others as line breaks.
fn request_body(body: &Json) -> Vec<u8> {
    let mut text = String::new();
    for c in body.to_string().chars() {
        match c {
            '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
                text += &format!("\\u{:04x}", u32::from(c));
            }
            _ => text.push(c),
        }
    }
    text.into_bytes()
}

/// The first line of the deepest cause. The lines after it may quote a kubeconfig, which holds credentials.
fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let deepest = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
    deepest.to_string().lines().next().unwrap_or_default().to_owned()
}

fn is_dns_label(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    (1..=MAX_NAME_LENGTH).contains(&name.len()) && name.chars().all(is_allowed) && name.trim_matches('-') == name
}

/// Runs a task that talks to a cluster, on this thread.
pub fn block_on<T>(task: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(|error| Error::CannotRun(format!("cannot start: {error}")))?.block_on(task)
}

impl Cluster {
    /// Only a kubeconfig says where the cluster is. One that is faulty leads to no other cluster.
    pub async fn connect(connection: &Connection) -> Result<Self, Error> {
        let unusable = |error: &(dyn std::error::Error + 'static)| {
            let file = connection.kubeconfig.as_ref().map(|it| format!(" `{}`", it.display())).unwrap_or_default();
            Error::CannotRun(format!(
                "there is no cluster to talk to: cannot use the kubeconfig{file}: {}",
                root_cause(error)
            ))
        };
        let kubeconfig = connection.kubeconfig.as_ref().map_or_else(Kubeconfig::read, Kubeconfig::read_from);
        let options = KubeConfigOptions { context: connection.context.clone(), ..KubeConfigOptions::default() };
        let config = Config::from_custom_kubeconfig(kubeconfig.map_err(|it| unusable(&it))?, &options).await;
        let config = config.map_err(|it| unusable(&it))?;
        let namespace = connection.namespace.clone().unwrap_or_else(|| config.default_namespace.clone());
        if let Some(name) = [&connection.name, &namespace].into_iter().find(|name| !is_dns_label(name)) {
            return Err(Error::CannotRun(format!(
                "`{name}` cannot be a name: use at most 63 lower-case letters, digits and hyphens"
            )));
        }
        let url = &config.cluster_url;
        let cluster = Self {
            address: format!(
                "{}{}",
                url.host().unwrap_or_default(),
                url.port().map(|it| format!(":{it}")).unwrap_or_default()
            ),
            client: Client::try_from(config).map_err(|it| unusable(&it))?,
            owner: Owner { name: connection.name.clone(), namespace },
            discovered: RefCell::default(),
            requests: Semaphore::new(MAX_REQUESTS),
        };
        let core = cluster.get("/api/v1").await.map_err(|failure| Error::CannotRun(failure.to_string()))?;
        cluster.discovered.borrow_mut().insert("v1".to_owned(), core);
        Ok(cluster)
    }

    pub fn address(&self) -> &str {
        &self.address
    }

    fn unreachable(&self, reason: impl fmt::Display) -> Failure {
        Failure::Unreachable(format!("cannot reach the cluster at {}: {reason}", self.address))
    }

    fn failure(&self, error: kube::Error) -> Failure {
        match error {
            kube::Error::Api(status) => Failure::Refused(status),
            other => self.unreachable(root_cause(&other)),
        }
    }

    /// `media` is the type of the body, or with no body that of the answer.
    async fn call(&self, method: Method, path: &str, media: &str, body: Option<&Json>) -> Result<Json, Failure> {
        let name = if body.is_some() { header::CONTENT_TYPE } else { header::ACCEPT };
        let bytes = body.map(request_body).unwrap_or_default();
        let request = Request::builder().method(method).uri(path).header(name, media).body(bytes);
        let request = request.map_err(|error| self.unreachable(error))?;
        let _turn = self.requests.acquire().await;
        let answer = tokio::time::timeout(REQUEST_TIMEOUT, self.client.request(request)).await;
        answer.map_err(|_| self.unreachable("it does not answer"))?.map_err(|error| self.failure(error))
    }

    async fn get(&self, path: &str) -> Result<Json, Failure> {
        self.call(Method::GET, path, JSON, None).await
    }

    /// A kind that was not there before is asked for again, since its definition may have come meanwhile.
    async fn resource(&self, kind: &Kind) -> Result<Resource, Failure> {
        let version = encoded(&kind.version);
        let path = if kind.group.is_empty() {
            format!("/api/{version}")
        } else {
            format!("/apis/{}/{version}", encoded(&kind.group))
        };
        let find = |list: &Json| {
            let is_it = |it: &&Json| it["kind"] == kind.name && !text(&it["name"]).contains('/');
            let it = items(&list["resources"]).iter().find(is_it)?;
            Some(Resource {
                path: path.clone(),
                plural: encoded(text(&it["name"])),
                is_namespaced: it["namespaced"] == true,
            })
        };
        if let Some(known) = self.discovered.borrow().get(&kind.api_version()).and_then(find) {
            return Ok(known);
        }
        let list = match self.get(&path).await {
            Err(failure) if failure.code() == Some(404) => Json::Null,
            other => other?,
        };
        let found = find(&list);
        self.discovered.borrow_mut().insert(kind.api_version(), list);
        found.ok_or_else(|| Failure::UnknownKind(kind.clone()))
    }

    pub async fn is_namespaced(&self, kind: &Kind) -> Result<bool, Failure> {
        Ok(self.resource(kind).await?.is_namespaced)
    }

    async fn collection(&self, place: &Place) -> Result<String, Failure> {
        let Resource { path, plural, is_namespaced } = self.resource(&place.kind).await?;
        Ok(match place.namespace.as_ref().filter(|_| is_namespaced) {
            Some(namespace) => format!("{path}/namespaces/{}/{plural}", encoded(namespace)),
            None => format!("{path}/{plural}"),
        })
    }

    async fn path(&self, place: &Place, name: &str) -> Result<String, Failure> {
        Ok(format!("{}/{}", self.collection(place).await?, encoded(name)))
    }

    fn selector(&self, filter: &Filter) -> String {
        match filter {
            Filter::Labelled => format!("&labelSelector={}", encoded(&self.owner.selector())),
            Filter::Named(name) => format!("&fieldSelector={}", encoded(&format!("metadata.name={name}"))),
            Filter::All => String::new(),
        }
    }

    async fn pages(&self, place: &Place, filter: &Filter, media: &str) -> Result<Listed, Failure> {
        let first = format!("{}?limit={PAGE_SIZE}{}", self.collection(place).await?, self.selector(filter));
        let mut path = first.clone();
        let mut objects = Vec::new();
        loop {
            let mut page = self.call(Method::GET, &path, media, None).await?;
            if let Some(Json::Array(items)) = page.get_mut("items") {
                objects.append(items);
            }
            match text(&page["metadata"]["continue"]) {
                "" => return Ok(Listed { objects, version: text(&page["metadata"]["resourceVersion"]).to_owned() }),
                next => path = format!("{first}&continue={}", encoded(next)),
            }
        }
    }

    pub async fn list(&self, place: &Place, filter: &Filter) -> Result<Listed, Failure> {
        self.pages(place, filter, JSON).await
    }

    /// The names of all objects in a place.
    pub async fn names(&self, place: &Place) -> Result<Vec<String>, Failure> {
        let all = self.pages(place, &Filter::All, METADATA_ONLY).await?;
        Ok(all.objects.iter().map(|it| text(&it["metadata"]["name"]).to_owned()).collect())
    }

    /// The changes after a resource version, as one event a line. The server ends it after `seconds`.
    pub async fn watch(
        &self,
        place: &Place,
        filter: &Filter,
        version: &str,
        seconds: u64,
    ) -> Result<impl AsyncBufRead + use<>, Failure> {
        let query = format!(
            "watch=true&allowWatchBookmarks=true&timeoutSeconds={seconds}&resourceVersion={}",
            encoded(version)
        );
        let path = format!("{}?{query}{}", self.collection(place).await?, self.selector(filter));
        let request = Request::get(path).body(Vec::new()).map_err(|error| self.unreachable(error))?;
        let answer = tokio::time::timeout(REQUEST_TIMEOUT, self.client.request_stream(request)).await;
        answer.map_err(|_| self.unreachable("it does not answer"))?.map_err(|error| self.failure(error))
    }

    pub async fn read(&self, place: &Place, name: &str) -> Result<Option<Json>, Failure> {
        match self.get(&self.path(place, name).await?).await {
            Err(failure) if failure.code() == Some(404) => Ok(None),
            other => other.map(Some),
        }
    }

    pub async fn apply(&self, place: &Place, manifest: &Json, manner: Apply) -> Result<Json, Failure> {
        let path = self.path(place, text(&manifest["metadata"]["name"])).await?;
        let options = match manner {
            Apply::Politely => "force=false",
            Apply::ByForce => "force=true",
            Apply::OnTrial => "force=true&dryRun=All",
        };
        let path = format!("{path}?fieldManager={MANAGER}&fieldValidation=Strict&{options}");
        self.call(Method::PATCH, &path, "application/apply-patch+yaml", Some(manifest)).await
    }

    /// Records a field of this very object as one that we have applied, so that an apply without it removes it.
    pub async fn adopt(&self, place: &Place, live: &Json, field: &[&str], inside: Json) -> Result<(), Failure> {
        let metadata = &live["metadata"];
        let managers = items(&metadata["managedFields"]);
        let Some(at) = managers.iter().position(is_ours) else { return Ok(()) };
        let mut fields = managers[at]["fieldsV1"].clone();
        set(&mut fields, field, inside);
        let entry = format!("/metadata/managedFields/{at}");
        let patch = json!([
            { "op": "test", "path": "/metadata/uid", "value": metadata["uid"] },
            { "op": "test", "path": format!("{entry}/manager"), "value": MANAGER },
            { "op": "replace", "path": format!("{entry}/fieldsV1"), "value": fields },
        ]);
        let path = self.path(place, text(&metadata["name"])).await?;
        self.call(Method::PATCH, &path, "application/json-patch+json", Some(&patch)).await.map(drop)
    }

    /// Asks whether the server would create the object, and creates nothing.
    pub async fn try_to_create(&self, place: &Place, manifest: &Json) -> Result<Json, Failure> {
        let path = format!("{}?dryRun=All&fieldValidation=Strict", self.collection(place).await?);
        self.call(Method::POST, &path, JSON, Some(manifest)).await
    }

    /// Deletes this very object, and no other that has taken its name. One that is gone already is fine.
    pub async fn delete(&self, place: &Place, live: &Json) -> Result<(), Failure> {
        let path = self.path(place, text(&live["metadata"]["name"])).await?;
        let options = json!({ "preconditions": { "uid": live["metadata"]["uid"] }, "propagationPolicy": "Background" });
        match self.call(Method::DELETE, &path, JSON, Some(&options)).await {
            Err(failure) if !matches!(failure.code(), Some(404 | 409)) => Err(failure),
            _ => Ok(()),
        }
    }
}
