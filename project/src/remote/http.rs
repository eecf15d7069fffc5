//! Downloads one URL, within limits on time, size and redirects. No error holds the URL's credentials.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, percent_decode_str, utf8_percent_encode};
use scarpia_compiler::{Location, SourceError};
use scarpia_grammar::{Limit, Limits};
use ureq::http::{Response, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body, Error, Proxy};

use crate::error::describe;
use crate::limited::read_within;
use crate::redact::redact;
use crate::url;

/// All that a URL may not hold. Escapes that it has already stay as they are.
const ESCAPED: &AsciiSet = &url::all_but(b"%!$&'()*+,/:;=?@[]");
const MAX_REDIRECTS: usize = 10;
/// The longest wait for a connection, or for the next bytes on one.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(15);
/// A whole download may take this many times as long.
const DOWNLOAD_TIMEOUTS: u32 = 20;

static TIMEOUT: LazyLock<Duration> = LazyLock::new(|| {
    let seconds = std::env::var("SCARPIA_HTTP_TIMEOUT").ok().and_then(|text| text.trim().parse::<u32>().ok());
    seconds.filter(|seconds| *seconds > 0).map_or(DEFAULT_TIMEOUT, |seconds| Duration::from_secs(seconds.into()))
});

static AGENT: LazyLock<Agent> = LazyLock::new(|| {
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
    config.build().new_agent()
});

/// Redirects are followed here, so that each one gets its own proxy and no other host gets the credentials.
pub fn fetch(url: &Location, limit: Limit, limits: &Limits) -> Result<Vec<u8>, SourceError> {
    let mut url = url.as_url().ok_or(SourceError::NotFound)?;
    for _ in 0..=MAX_REDIRECTS {
        let response = get(&url).map_err(SourceError::Failed)?;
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

fn get(url: &str) -> Result<Response<Body>, String> {
    let uri: Uri = utf8_percent_encode(url, ESCAPED).to_string().parse().map_err(|_| "it is not a valid URL")?;
    let scheme = uri.scheme_str().filter(|scheme| ["http", "https"].contains(scheme));
    let proxy = proxy(scheme.ok_or("only http and https URLs can be fetched; `--map` can stand in for others")?, &uri)?;
    let through = if proxy.is_some() { " (through the proxy)" } else { "" };
    let user = uri.authority().and_then(|authority| authority.as_str().rsplit_once('@'));
    let mut request = AGENT.get(&uri);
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

/// ureq would take the proxy of any scheme for every URL.
fn proxy(scheme: &str, uri: &Uri) -> Result<Option<Proxy>, String> {
    let names = [scheme, "all"].map(|scheme| format!("{scheme}_proxy"));
    let mut names = names.iter().flat_map(|name| [name.clone(), name.to_ascii_uppercase()]);
    let set = names.find_map(|name| Some((std::env::var(&name).ok().filter(|value| !value.is_empty())?, name)));
    let is_exempt = Proxy::try_from_env().is_some_and(|proxy| proxy.is_no_proxy(uri));
    let Some((value, name)) = set.filter(|_| !is_exempt) else { return Ok(None) };
    let proxy = Proxy::new(&value).ok().filter(|_| !value.to_ascii_lowercase().starts_with("socks"));
    proxy.map(Some).ok_or_else(|| format!("{name} is not the URL of an HTTP or HTTPS proxy"))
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
    Ok(url)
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
            ("//b.example/z.yaml", "https://b.example/z.yaml"),
        ] {
            assert_eq!(redirect(from, target).as_deref(), Ok(url));
        }
        assert!(redirect(from, "http://a.example/z.yaml").is_err());
        assert!(redirect("http://a.example/", "file:///z.yaml").is_err());
    }
}
