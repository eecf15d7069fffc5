//! The read-only HTTP API, and the page at its root. The graph can be swapped while it runs.

mod access;
mod load_error;
mod openapi;
mod problem;
mod resources;

use std::io;
use std::net::TcpListener;
use std::sync::{Arc, PoisonError, RwLock};

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use axum::{Router, middleware};
use scarpia_ir::internal::display::hex;
use sha2::{Digest, Sha256};

pub use access::Access;
pub use load_error::LoadError;
use problem::Problem;
use resources::{Parameters, RESOURCES, Resource, Revision};

use crate::Graph;

/// Answers are computed on at most this many threads, so that a burst of heavy queries waits in line.
const WORKERS: usize = 8;
const WORKER_STACK: usize = 16 << 20;

/// The graph that is served. Clones share it.
#[derive(Clone)]
pub struct Service(Arc<RwLock<Served>>);

/// What a request is answered from.
#[derive(Clone)]
struct Served {
    revision: Arc<Revision>,
    /// If the files have changed since and now have errors: those errors.
    errors: Option<Arc<[LoadError]>>,
}

impl Served {
    fn new(graph: Graph, title: &str) -> Self {
        Self { revision: Arc::new(Revision::new(graph, title)), errors: None }
    }
}

impl Service {
    pub fn new(graph: Graph, title: &str) -> Self {
        Self(Arc::new(RwLock::new(Served::new(graph, title))))
    }

    /// A request that has begun ends on the graph that it began with.
    pub fn replace(&self, graph: Graph) {
        let served = Served::new(graph, self.current().revision.title());
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = served;
    }

    /// Says that the files have moved on to something that cannot be served.
    pub fn mark_stale(&self, errors: Vec<LoadError>) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).errors = Some(errors.into());
    }

    fn current(&self) -> Served {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Answers requests until the process ends.
    pub fn run(self, listener: TcpListener, access: Access) -> io::Result<()> {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_all().max_blocking_threads(WORKERS).thread_stack_size(WORKER_STACK);
        listener.set_nonblocking(true)?;
        let router = RESOURCES
            .iter()
            .fold(Router::new(), |router, it| router.route(&it.path.replace("{id}", "{*id}"), route(it)))
            .fallback(async || {
                Problem::new(StatusCode::NOT_FOUND, "there is nothing here; /v1/openapi.json lists the routes")
            })
            .method_not_allowed_fallback(async || Problem::new(StatusCode::METHOD_NOT_ALLOWED, "this API is read-only"))
            .layer(middleware::from_fn_with_state(Arc::new(access), access::guard))
            .with_state(self);
        runtime.build()?.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })
    }
}

fn route(resource: &'static Resource) -> MethodRouter<Service> {
    type Pairs = Vec<(String, String)>;
    get(
        async move |State(service): State<Service>,
                    path: Result<Path<Pairs>, PathRejection>,
                    query: Result<Query<Pairs>, QueryRejection>,
                    headers: HeaderMap| {
            let (Ok(Path(path)), Ok(Query(query))) = (path, query) else {
                return Err(Problem::new(StatusCode::BAD_REQUEST, "the address is not percent-encoded UTF-8"));
            };
            let parameters = Parameters::new(resource, path, query)?;
            let served = service.current();
            let answer = move || Ok(respond(resource, (resource.answer)(&served, &parameters)?, &headers));
            let failed = |_| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "the server failed; please report this");
            tokio::task::spawn_blocking(answer).await.map_err(failed)?
        },
    )
}

/// The tag is a digest of the body, so it lasts through every reload that leaves this answer as it was.
fn respond(resource: &Resource, body: String, request: &HeaderMap) -> Response {
    let tag = format!("\"{}\"", hex(&Sha256::digest(&body)[..16]));
    let known = request.get_all(header::IF_NONE_MATCH).iter().filter_map(|value| value.to_str().ok());
    let is_known =
        known.flat_map(|list| list.split(',')).any(|it| it.trim() == "*" || it.trim().trim_start_matches("W/") == tag);
    let mut response = match is_known {
        true => StatusCode::NOT_MODIFIED.into_response(),
        false => ([(header::CONTENT_TYPE, resource.media_type)], body).into_response(),
    };
    response.headers_mut().extend(HeaderValue::from_str(&tag).map(|tag| (header::ETAG, tag)));
    response
}
