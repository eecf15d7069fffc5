//! Downloads one URL, within limits on time, size and redirects. No error holds the URL's credentials.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, percent_decode_str, utf8_percent_encode};
use scarpia_compiler::{Location, SourceError};
use scarpia_grammar::{Limit, Limits};
use ureq::http::{Response, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{Connector, DefaultConnector};
use ureq::{Agent, Body, Error};

use super::proxy::proxy_for;
use super::transport::StrictConnector;
use crate::error::describe;
use crate::limited::read_within;
use crate::redact::redact;
use crate::sync::Memo;
use crate::url;

/// All that a URL may not hold. Escapes that it has already stay as they are.
const ESCAPED: &AsciiSet = &url::all_but(b"%!$&'()*+,/:;=?@[]");
const MAX_REDIRECTS: usize = 10;
/// The statuses that may pass, which are those that `curl --retry` tries again.
const TRANSIENT: [u16; 6] = [408, 429, 500, 502, 503, 504];
/// The pause before each further try, unless the server names one.
const PAUSES: [Duration; 3] = [Duration::from_millis(500), Duration::from_secs(1), Duration::from_secs(2)];
/// The longest wait for a connection, or for the next bytes on one.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(15);
/// A whole download may take this many times as long.
const DOWNLOAD_TIMEOUTS: u32 = 20;

static TIMEOUT: LazyLock<Duration> = LazyLock::new(|| {
    let seconds = std::env::var("SCARPIA_HTTP_TIMEOUT").ok().and_then(|text| text.trim().parse::<u32>().ok());
    seconds.filter(|seconds| *seconds > 0).map_or(DEFAULT_TIMEOUT, |seconds| Duration::from_secs(seconds.into()))
});

/// Each process has its own. One that a host program has forked must not speak on the connections of its parent.
fn agent() -> Agent {
    static AGENTS: LazyLock<Memo<u32, Agent>> = LazyLock::new(Memo::default);
    AGENTS.get(&std::process::id(), new_agent)
}

fn new_agent() -> Agent {
    // The system's authorities come first, since a company's proxy may sign with its own.
    let system = rustls_native_certs::load_native_certs().certs;
    let system: Vec<_> = system.iter().map(|certificate| Certificate::from_der(certificate).to_owned()).collect();
    #[allow(deprecated, reason = "the other provider, aws-lc, is a large C library to build")]
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(if system.is_empty() { RootCerts::WebPki } else { RootCerts::new_with_certs(&system) });
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("scarpia/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_resolve(Some(*TIMEOUT))
        .timeout_connect(Some(*TIMEOUT))
        .timeout_per_read(Some(*TIMEOUT))
        .timeout_per_write(Some(*TIMEOUT))
        .timeout_global(Some(*TIMEOUT * DOWNLOAD_TIMEOUTS));
    Agent::with_parts(config.build(), DefaultConnector::new().chain(StrictConnector), DefaultResolver::default())
}

/// Redirects are followed here, so that each one gets its own proxy and no other host gets the credentials.
pub fn fetch(url: &Location, limit: Limit, limits: &Limits) -> Result<Vec<u8>, SourceError> {
    let mut url = url.as_url().ok_or(SourceError::NotFound)?;
    for _ in 0..=MAX_REDIRECTS {
        let response = get_patiently(&url).map_err(SourceError::Failed)?;
        let status = response.status();
        let target = response.headers().get("location").map(|target| String::from_utf8_lossy(target.as_bytes()));
        match (status.as_u16(), target) {
            (301..=303 | 307 | 308, Some(target)) => url = redirect(&url, &target).map_err(SourceError::Failed)?,
            (200 | 203, _) => {
                let body = response.into_body();
                let length = body.content_length().unwrap_or(0);
                return read_within(body.into_reader(), length, limit, limits).map_err(|error| match error {
                    SourceError::Failed(cause) => SourceError::Failed(format!("the download broke off ({cause})")),
                    _ => error,
                });
            }
            _ => return Err(SourceError::Failed(format!("the server answers {status}"))),
        }
    }
    Err(SourceError::Failed(format!("the server redirects more than {MAX_REDIRECTS} times")))
}

/// Gives the first answer that is not a passing fault, or else the last.
fn get_patiently(url: &str) -> Result<Response<Body>, String> {
    for pause in PAUSES {
        let response = get(url)?;
        let asked = response.headers().get("retry-after").and_then(|seconds| seconds.to_str().ok()?.parse().ok());
        let asked = asked.map(Duration::from_secs);
        if !TRANSIENT.contains(&response.status().as_u16()) || asked.is_some_and(|asked| asked > *TIMEOUT) {
            return Ok(response);
        }
        std::thread::sleep(asked.unwrap_or(pause));
    }
    get(url)
}

fn get(url: &str) -> Result<Response<Body>, String> {
    let uri: Uri = utf8_percent_encode(url, ESCAPED).to_string().parse().map_err(|_| "it is not a valid URL")?;
    let scheme = uri.scheme_str().filter(|scheme| ["http", "https"].contains(scheme));
    let scheme = scheme.ok_or("only http and https URLs can be fetched; `--map` can stand in for others")?;
    let proxy = proxy_for(scheme, uri.host().unwrap_or_default())?;
    let through = if proxy.is_some() { " (through the proxy)" } else { "" };
    let user = uri.authority().and_then(|authority| authority.as_str().rsplit_once('@'));
    let mut request = agent().get(&uri);
    // ureq would send the user and the password with their escapes still in them.
    if let Some((user, _)) = user {
        let pair = percent_decode_str(user).chain((!user.contains(':')).then_some(b':'));
        request = request.header("authorization", format!("Basic {}", BASE64_STANDARD.encode(Vec::from_iter(pair))));
    }
    request.config().proxy(proxy).build().call().map_err(|error| {
        let cause = match error {
            Error::Timeout(_) => {
                format!("timed out: no answer in {} s; SCARPIA_HTTP_TIMEOUT sets the wait", TIMEOUT.as_secs())
            }
            Error::HostNotFound => "the host is not known".into(),
            Error::BadUri(_) | Error::Http(_) => "it is not a valid URL".into(),
            Error::Io(error) => describe(&error),
            _ => error.to_string(),
        };
        format!("{}{through}", redact(&cause))
    })
}

fn redirect(from: &str, target: &str) -> Result<String, String> {
    let (scheme, rest) = from.split_once("://").unwrap_or_default();
    let target = target.split('#').next().unwrap_or_default();
    let path = &from[..from.find('?').unwrap_or(from.len())];
    let origin = &from[..from.len() - rest.len() + rest.find(['/', '?']).unwrap_or(rest.len())];
    let url = match Location::from_url(target) {
        Some(location) if !location.is_remote() => return Err("the server redirects to a local file".into()),
        Some(_) => target.to_owned(),
        None if target.starts_with("//") => format!("{scheme}:{target}"),
        None if target.starts_with('/') => format!("{origin}{target}"),
        None if target.starts_with('?') => format!("{path}{target}"),
        None => {
            let relative = Location::from_url(from).and_then(|from| from.folder().join(target)?.as_url());
            relative.ok_or("the server redirects to something that is not a URL")?
        }
    };
    if scheme == "https" && !url.starts_with("https://") {
        return Err("the server redirects from https to a URL that is not secure".into());
    }
    Ok(with_credentials(url, origin))
}

/// Gives a URL the user and password of `origin`, if it has none and the same scheme, host and port.
fn with_credentials(url: String, origin: &str) -> String {
    let (Some((user, _)), Some((scheme, rest))) = (origin.rsplit_once('@'), url.split_once("://")) else { return url };
    let authority = &rest[..rest.find(['/', '?']).unwrap_or(rest.len())];
    let server = |scheme: &str, host: &str| {
        let default_port = if scheme == "https" { ":443" } else { ":80" };
        format!("{scheme}://{}", host.strip_suffix(default_port).unwrap_or(host)).to_ascii_lowercase()
    };
    let own_scheme = origin.split(':').next().unwrap_or_default();
    let is_same_server = server(scheme, authority) == server(own_scheme, &origin[user.len() + 1..]);
    if is_same_server { format!("{user}@{rest}") } else { url }
}

#[cfg(test)]
mod tests {
    use super::redirect;

    #[test]
    fn a_redirect_keeps_credentials_on_their_host_and_stays_secure() {
        let from = "https://u:p@a.example/x/y.yaml?t=1";
        for (target, url) in [
            ("../z.yaml", "https://u:p@a.example/z.yaml"),
            ("/z.yaml?k=v#top", "https://u:p@a.example/z.yaml?k=v"),
            ("?t=2", "https://u:p@a.example/x/y.yaml?t=2"),
            ("https://A.example:443/z//a/", "https://u:p@A.example:443/z//a/"),
            ("//a.example/z.yaml", "https://u:p@a.example/z.yaml"),
            ("https://a.example:444/z.yaml", "https://a.example:444/z.yaml"),
            ("https://v:q@a.example/z.yaml", "https://v:q@a.example/z.yaml"),
            ("z/", "https://u:p@a.example/x/z/"),
            ("//b.example/z.yaml", "https://b.example/z.yaml"),
        ] {
            assert_eq!(redirect(from, target).as_deref(), Ok(url));
        }
        assert!(redirect(from, "http://a.example/z.yaml").is_err());
        assert!(redirect("http://a.example/", "file:///z.yaml").is_err());
    }
}
