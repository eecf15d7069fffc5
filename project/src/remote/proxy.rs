//! Picks the proxy for a URL from the environment, as curl does.
//!
//! ureq would take the proxy of any scheme for every URL, and its `no_proxy` knows neither subdomains nor ranges.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::Proxy;

pub fn proxy_for(scheme: &str, host: &str) -> Result<Option<Proxy>, String> {
    let is_exempt = variable("no").is_some_and(|(_, list)| is_listed(host, &list));
    let Some((name, value)) = variable(scheme).or_else(|| variable("all")).filter(|_| !is_exempt) else {
        return Ok(None);
    };
    let proxy = Proxy::new(&value).ok().filter(|_| !value.to_ascii_lowercase().starts_with("socks"));
    proxy.map(Some).ok_or_else(|| format!("{name} is not the URL of an HTTP or HTTPS proxy"))
}

/// The name and the value of `PREFIX_proxy`, in small letters or else in capitals.
fn variable(prefix: &str) -> Option<(String, String)> {
    let name = format!("{prefix}_proxy");
    [name.clone(), name.to_ascii_uppercase()].into_iter().find_map(|name| {
        let value = std::env::var(&name).ok().filter(|value| !value.is_empty())?;
        Some((name, value))
    })
}

fn is_listed(host: &str, no_proxy: &str) -> bool {
    let host = host.trim_matches(['[', ']']).trim_end_matches('.').to_ascii_lowercase();
    let no_proxy = no_proxy.to_ascii_lowercase();
    no_proxy.split([',', ' ', '\t']).filter(|entry| !entry.is_empty()).any(|entry| covers(entry, &host))
}

fn covers(entry: &str, host: &str) -> bool {
    if let Some(start) = entry.strip_suffix('*') {
        return host.starts_with(start);
    }
    if let Some(end) = entry.strip_prefix('*') {
        return host.ends_with(end);
    }
    if let Ok(address) = host.parse::<IpAddr>() {
        let is_in_range = entry.parse::<IpNet>().is_ok_and(|range| range.contains(&address));
        return is_in_range || entry.trim_matches(['[', ']']).parse() == Ok(address);
    }
    host.strip_suffix(entry.trim_matches('.')).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::is_listed;

    #[test]
    fn no_proxy_covers_subdomains_and_ranges() {
        let list = "a.example, .B.example 10.0.0.0/8,fd00::/8,::1,*.c.example,192.168.*";
        for host in
            ["a.example", "x.A.example.", "b.example", "10.1.2.3", "[fd00::7]", "[::1]", "x.c.example", "192.168.0.1"]
        {
            assert!(is_listed(host, list), "{host}");
        }
        for host in ["xa.example", "a.example.org", "11.0.0.1", "[::2]", "example"] {
            assert!(!is_listed(host, list) && !is_listed(host, ",") && is_listed(host, "*"), "{host}");
        }
    }
}
