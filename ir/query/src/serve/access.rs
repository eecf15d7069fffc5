//! Who may ask: on loopback, whoever names this machine as the host; and wherever there is a token, whoever has it.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use super::Problem;

const MIN_TOKEN_LENGTH: usize = 16;

pub struct Access {
    is_loopback: bool,
    /// Digests are compared, so the time that it takes says nothing of the token.
    token_digest: Option<[u8; 32]>,
}

impl Access {
    /// The rules for a server on that address, or why there must be none.
    pub fn new(address: IpAddr, token: Option<&str>) -> Result<Self, String> {
        let is_loopback = address.to_canonical().is_loopback();
        match token {
            None if !is_loopback => Err(format!("other machines can reach {address}, so it needs a token")),
            Some(token) if token.len() < MIN_TOKEN_LENGTH || !token.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Err(format!("a token has at least {MIN_TOKEN_LENGTH} ASCII characters, and no spaces"))
            }
            _ => Ok(Self { is_loopback, token_digest: token.map(|token| Sha256::digest(token).into()) }),
        }
    }

    fn check(&self, headers: &HeaderMap) -> Result<(), Problem> {
        let mut hosts = headers.get_all(header::HOST).iter();
        if self.is_loopback && !(hosts.next().is_some_and(names_loopback) && hosts.next().is_none()) {
            return Err(Problem::new(
                StatusCode::FORBIDDEN,
                "the Host header must be `localhost` or a loopback address",
            ));
        }
        let offered = || Some(Sha256::digest(offered_token(headers.get(header::AUTHORIZATION)?)?).into());
        if self.token_digest.is_some() && self.token_digest != offered() {
            return Err(Problem::new(StatusCode::UNAUTHORIZED, "send the token as `Authorization: Bearer TOKEN`"));
        }
        Ok(())
    }
}

/// Any other name may be one that a web page has pointed at this machine. Any port will do, since tunnels change it.
fn names_loopback(host: &HeaderValue) -> bool {
    let Ok(authority) = Authority::try_from(host.as_bytes()) else { return false };
    let name = authority.host().trim_start_matches('[').trim_end_matches(']');
    let is_local =
        name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|it: IpAddr| it.to_canonical().is_loopback());
    is_local && !authority.as_str().contains('@')
}

/// A bearer token, or the password that a browser asked its user for.
fn offered_token(authorization: &HeaderValue) -> Option<String> {
    let (scheme, credentials) = authorization.to_str().ok()?.split_once(' ')?;
    match scheme.to_ascii_lowercase().as_str() {
        "bearer" => Some(credentials.trim().into()),
        "basic" => {
            Some(String::from_utf8(BASE64_STANDARD.decode(credentials.trim()).ok()?).ok()?.split_once(':')?.1.into())
        }
        _ => None,
    }
}

pub(super) async fn guard(State(access): State<Arc<Access>>, request: Request, next: Next) -> Response {
    let mut response = match access.check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(problem) => problem.into_response(),
    };
    let challenges: &[_] = match response.status() {
        StatusCode::UNAUTHORIZED => &["Bearer realm=\"scarpia\"", "Basic realm=\"scarpia\""],
        _ => &[],
    };
    let always = [
        (header::CACHE_CONTROL, "private, no-cache"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ];
    for (name, value) in always.into_iter().chain(challenges.iter().map(|it| (header::WWW_AUTHENTICATE, *it))) {
        response.headers_mut().append(name, HeaderValue::from_static(value));
    }
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No socket is opened: the addresses are only values.
    #[test]
    fn only_loopback_goes_without_a_token() {
        for (address, is_open) in
            [("127.0.0.1", true), ("::1", true), ("0.0.0.0", false), ("::", false), ("192.0.2.1", false)]
        {
            let address = address.parse().unwrap();
            assert_eq!(Access::new(address, None).is_ok(), is_open, "{address}");
            assert!(Access::new(address, Some("")).is_err());
            assert!(Access::new(address, Some("0123456789abcdef")).unwrap().check(&HeaderMap::new()).is_err());
        }
    }

    #[test]
    fn a_host_must_name_loopback() {
        let passes = |host: &&'static str| names_loopback(&HeaderValue::from_static(host));
        assert!(["localhost", "LOCALHOST:80", "127.0.0.1:8080", "[::1]:1"].iter().all(passes));
        assert!(!["", "localhost.example", "127.0.0.1.example:80", "example@localhost", "0.0.0.0"].iter().any(passes));
    }
}
