//! Names a URL in the lock and the cache. A query can choose the file or hold a secret, so only a hash of it shows.

use percent_encoding::{AsciiSet, utf8_percent_encode};
use scarpia_compiler::Location;

use crate::digest::hex_sha256;
use crate::url;

/// All that a URL may not hold, and the `?` that starts the hash of a query in a key.
const ESCAPED: &AsciiSet = &url::all_but(b"%!$&'()*+,/:;=@[]");
/// A parameter whose name ends in one of these words is a credential, which may change while the file does not.
const CREDENTIALS: [&str; 11] =
    ["apikey", "auth", "credential", "expires", "pass", "passwd", "password", "secret", "sig", "signature", "token"];
/// The first release left out each parameter whose name holds one of these, such as `key` and `design`.
const RELEASED_CREDENTIALS: [&str; 10] =
    ["auth", "credential", "expires", "key", "pass", "secret", "sig", "token", "x-amz-", "x-goog-"];

/// The keys under which a URL may be listed. For most URLs all three are the same.
pub struct Keys {
    /// With its whole query, so that no other URL has it.
    pub exact: String,
    /// Without credentials, so that a new token keeps its line.
    pub usual: String,
    /// As the first release wrote it. It is only read.
    pub released: String,
}

impl Keys {
    pub fn of(url: &Location) -> Self {
        let whole = url.as_url().unwrap_or_default();
        let query = whole.split_once('?').map_or("", |(_, query)| query);
        let name = utf8_percent_encode(&url.to_string(), ESCAPED).to_string();
        let was_credential = |name: &str| RELEASED_CREDENTIALS.iter().any(|word| name.contains(word));
        Self {
            exact: key(&name, query, |_| false),
            usual: key(&name, query, is_credential),
            released: key(&without_empty_segments(&name), query, was_credential),
        }
    }
}

fn key(name: &str, query: &str, is_left_out: impl Fn(&str) -> bool) -> String {
    let is_kept = |parameter: &&str| {
        let name = parameter.split('=').next().unwrap_or_default();
        !parameter.is_empty() && !is_left_out(&name.to_ascii_lowercase())
    };
    let kept: Vec<_> = query.split('&').filter(is_kept).collect();
    if kept.is_empty() { name.to_owned() } else { format!("{name}?{}", &hex_sha256(kept.join("&").as_bytes())[..16]) }
}

fn is_credential(name: &str) -> bool {
    let last_word = name.rsplit(['_', '-', '.']).next().unwrap_or_default();
    let signs_url = name.starts_with("x-amz-") || name.starts_with("x-goog-");
    let is_key = matches!(name, "api_key" | "api-key" | "access_key" | "awsaccesskeyid" | "key-pair-id");
    signs_url || is_key || name.ends_with("token") || CREDENTIALS.contains(&last_word)
}

fn without_empty_segments(url: &str) -> String {
    let (scheme, rest) = url.split_once("://").unwrap_or_default();
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    let segments: Vec<_> = path.split('/').filter(|segment| !segment.is_empty()).collect();
    format!("{scheme}://{host}/{}", segments.join("/"))
}
