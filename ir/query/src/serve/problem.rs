//! Errors, in the form of RFC 9457.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;

use crate::query::{Mistake, QueryError};

pub const MEDIA_TYPE: &str = "application/problem+json";

/// Why a request has no answer.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Problem {
    /// Always `about:blank`: the status says what kind of problem it is.
    #[serde(rename = "type")]
    kind: &'static str,
    title: &'static str,
    status: u16,
    detail: String,
    /// What is wrong with which parameter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    errors: Vec<ParameterError>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct ParameterError {
    parameter: &'static str,
    message: String,
    /// Where the mistake starts in the parameter's value, in characters from 1.
    column: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    help: Option<String>,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        let title = status.canonical_reason().unwrap_or_default();
        Self { kind: "about:blank", title, status: status.as_u16(), detail: detail.into(), errors: Vec::new() }
    }
}

impl From<QueryError> for Problem {
    fn from(error: QueryError) -> Self {
        let QueryError::Mistakes(mistakes) = error else {
            return Self::new(StatusCode::SERVICE_UNAVAILABLE, "the query takes too long; narrow it, or lower `limit`");
        };
        let detail =
            mistakes.first().map(|it| format!("in `{}`: {}", it.parameter, it.error.message)).unwrap_or_default();
        let errors = mistakes.into_iter().map(|Mistake { parameter, text, error }| {
            let column = text.char_indices().take_while(|(at, _)| *at < error.range.start).count() + 1;
            ParameterError { parameter, message: error.message, column, help: error.help }
        });
        Self { errors: errors.collect(), ..Self::new(StatusCode::BAD_REQUEST, detail) }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], super::resources::to_json(&self)).into_response()
    }
}
