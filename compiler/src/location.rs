//! Where a file is, and how one file's reference to another is resolved. Pure text: no file is touched.

mod disk_path;

use std::fmt;

use percent_encoding::percent_decode_str;

use self::disk_path::System;

/// Where a file or folder is: on disk, at a URL, inside an archive, or built in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    root: Root,
    /// Starts with `/`, and has no `.` or `..`.
    path: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Root {
    Disk,
    /// The scheme and the authority.
    Remote(String),
    Archive(Box<Location>),
    Builtin,
}

impl Location {
    /// A file or folder on disk, by its absolute path.
    pub fn local(path: &str) -> Self {
        Self { root: Root::Disk, path: System::HOST.normalize(path) }
    }

    /// The location that a URL names, or `None` if the text has no scheme. A `file:` URL is on disk, unless it names
    /// a host whose files this system cannot open by a path.
    pub fn from_url(url: &str) -> Option<Self> {
        let (scheme, rest) = split_scheme(url)?;
        let (authority, path) = match rest.strip_prefix("//") {
            Some(rest) => rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len())),
            None => ("", rest),
        };
        if scheme.eq_ignore_ascii_case("file")
            && let Some(path) = System::HOST.path_of_url(&percent_decode(authority), &percent_decode(path))
        {
            return Some(Self { root: Root::Disk, path });
        }
        let root = Root::Remote(format!("{}://{authority}", scheme.to_ascii_lowercase()));
        Some(Self { root, path: normalize_url_path(path) })
    }

    /// A file inside the archive at this location. `None` if the path leaves the archive.
    pub fn member(&self, path: &str) -> Option<Self> {
        let (path, escapes) = normalize(path);
        (!escapes).then(|| Self { root: Root::Archive(Box::new(self.clone())), path })
    }

    pub(crate) fn builtin(file_name: &str) -> Self {
        Self { root: Root::Builtin, path: format!("/{file_name}") }
    }

    /// The absolute path, if this is on disk.
    pub fn as_local(&self) -> Option<&str> {
        (self.root == Root::Disk).then(|| System::HOST.native(&self.path))
    }

    /// The URL, with any credentials that it has, if this is remote.
    pub fn as_url(&self) -> Option<String> {
        if let Root::Remote(origin) = &self.root { Some(format!("{origin}{}", self.path)) } else { None }
    }

    /// The archive and the path in it, with no leading `/`, if this is inside one.
    pub fn as_member(&self) -> Option<(&Location, &str)> {
        if let Root::Archive(archive) = &self.root { Some((archive, &self.path[1..])) } else { None }
    }

    /// Whether it comes from the network, itself or in an archive.
    #[doc(hidden)]
    pub fn is_remote(&self) -> bool {
        matches!(self.root, Root::Remote(_)) || self.as_member().is_some_and(|(archive, _)| archive.is_remote())
    }

    #[doc(hidden)]
    pub fn is_builtin(&self) -> bool {
        self.root == Root::Builtin
    }

    /// The folder that holds it.
    #[doc(hidden)]
    pub fn folder(&self) -> Self {
        let path = self.without_query();
        let last = path.rfind('/').unwrap_or(0);
        let folder = match self.root {
            Root::Disk => System::HOST.folder(path),
            // `join` takes one final `/` for the separator, so the empty segment of `a//b` needs both.
            _ if last == 0 || path[..last].ends_with('/') => &path[..=last],
            _ => &path[..last],
        };
        Self { root: self.root.clone(), path: folder.to_owned() }
    }

    /// Its last part.
    #[doc(hidden)]
    pub fn file_name(&self) -> &str {
        self.without_query().rsplit('/').next().unwrap_or_default()
    }

    fn without_query(&self) -> &str {
        if matches!(self.root, Root::Remote(_)) { self.path.split('?').next().unwrap_or("/") } else { &self.path }
    }

    /// The location of a path from this folder. `None` if the path leaves an archive.
    pub fn join(&self, path: &str) -> Option<Self> {
        let path = match self.root {
            Root::Disk => System::HOST.join(&self.path, path),
            Root::Remote(_) => join_url_path(&self.path, path),
            _ => {
                let joined = if path.starts_with('/') { path.to_owned() } else { format!("{}/{path}", self.path) };
                let (path, escapes) = normalize(&joined);
                (!escapes).then_some(path)?
            }
        };
        Some(Self { root: self.root.clone(), path })
    }

    /// Whether this is `folder` or lies under it.
    #[doc(hidden)]
    pub fn is_within(&self, folder: &Location) -> bool {
        let rest = self.path.strip_prefix(folder.path.trim_end_matches('/'));
        self.root == folder.root && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// The path from `folder`, where there is one, and otherwise the full name.
    #[doc(hidden)]
    pub fn relative_to(&self, folder: &Location) -> String {
        match &self.root {
            Root::Archive(archive) if self.root != folder.root => {
                format!("{}!{}", archive.relative_to(folder), self.path)
            }
            _ if self.root != folder.root => self.to_string(),
            Root::Disk if !System::HOST.is_same_volume(&self.path, &folder.path) => self.to_string(),
            _ => {
                let parts = |path| str::split(path, '/').filter(|part: &&str| !part.is_empty());
                let shared = parts(&self.path).zip(parts(&folder.path)).take_while(|(a, b)| a == b).count();
                let ups = parts(&folder.path).skip(shared).map(|_| "..");
                ups.chain(parts(&self.path).skip(shared)).collect::<Vec<_>>().join("/")
            }
        }
    }
}

/// The name that messages use. Credentials are left out, and so is a query, which may hold a token.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.root {
            Root::Disk => f.write_str(self.as_local().unwrap_or_default()),
            Root::Remote(origin) => write!(f, "{}{}", without_credentials(origin), self.without_query()),
            Root::Archive(archive) => write!(f, "{archive}!{}", self.path),
            Root::Builtin => write!(f, "builtin:{}", self.path),
        }
    }
}

/// A scheme of one letter is a Windows drive.
pub(crate) fn split_scheme(url: &str) -> Option<(&str, &str)> {
    url.split_once(':').filter(|(scheme, rest)| {
        let is_word = scheme.len() > 1 && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
        is_word && (rest.starts_with("//") || scheme.eq_ignore_ascii_case("file"))
    })
}

/// The URL without the user and password before its host.
pub(crate) fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let authority = &rest[..rest.find('/').unwrap_or(rest.len())];
    format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
}

/// The path with `.` and `..` worked out, and whether it went above the root.
fn normalize(path: &str) -> (String, bool) {
    let mut parts = Vec::new();
    let mut escapes = false;
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => escapes |= parts.pop().is_none(),
            _ => parts.push(part),
        }
    }
    (format!("/{}", parts.join("/")), escapes)
}

/// Works out `.` and `..`. An empty segment and a final `/` stay, since a server may tell such paths apart.
fn normalize_url_path(path: &str) -> String {
    let path = path.split('#').next().unwrap_or_default();
    let (path, query) = split_query(path);
    let mut segments = Vec::new();
    for segment in path.strip_prefix('/').unwrap_or(path).split('/') {
        match segment {
            "." => {}
            ".." => _ = segments.pop(),
            _ => segments.push(segment),
        }
    }
    if path.ends_with("/.") || path.ends_with("/..") {
        segments.push("");
    }
    format!("/{}{query}", segments.join("/"))
}

/// The query of a folder, such as a repository's `?ref=v2`, holds for each file in it.
fn join_url_path(folder: &str, path: &str) -> String {
    let (folder, query) = split_query(folder);
    let folder = folder.strip_suffix('/').unwrap_or(folder);
    let joined = if path.starts_with('/') { path.to_owned() } else { format!("{folder}/{path}") };
    let joined = normalize_url_path(&joined);
    match query.strip_prefix('?') {
        Some(parameters) if joined.contains('?') => format!("{joined}&{parameters}"),
        _ => joined + query,
    }
}

/// The query keeps its `?`.
fn split_query(path: &str) -> (&str, &str) {
    path.split_at(path.find('?').unwrap_or(path.len()))
}

/// Text whose escapes do not spell UTF-8 stays as it is.
pub(crate) fn percent_decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8().map_or_else(|_| text.to_owned(), String::from)
}

#[cfg(test)]
mod tests {
    use super::{Location, percent_decode};

    #[test]
    fn a_url_keeps_its_slashes_and_its_query_stays_last() {
        let url = |text: &str| Location::from_url(&format!("http://h{text}")).unwrap();
        for (written, sent) in
            [("", "/"), ("/a//b/", "/a//b/"), ("/a/./b/../c#d", "/a/c"), ("/a/b/..?c/../d", "/a/?c/../d")]
        {
            assert_eq!(url(written).as_url().unwrap(), format!("http://h{sent}"));
        }
        for (folder, path, joined) in [
            (url("/repo"), "a.yaml", "/repo/a.yaml"),
            (url("/repo/"), "a.yaml", "/repo/a.yaml"),
            (url("/repo/?ref=v2"), "x/a.yaml", "/repo/x/a.yaml?ref=v2"),
            (url("?ref=v2"), "a.yaml?raw=1", "/a.yaml?raw=1&ref=v2"),
            (url("/a//b.yaml?c").folder(), "d.yaml", "/a//d.yaml"),
            (url("/a/").folder(), "d.yaml", "/a/d.yaml"),
            (url("/b.yaml").folder(), "../d.yaml", "/d.yaml"),
        ] {
            assert_eq!(folder.join(path), Some(url(joined)));
        }
    }

    #[test]
    fn a_file_url_keeps_its_host() {
        let shown = Location::from_url("file://server/share/a.yaml").unwrap().to_string();
        assert!(shown.ends_with("//server/share/a.yaml"), "{shown}");
    }

    #[test]
    fn only_whole_escapes_are_decoded() {
        assert_eq!(percent_decode("my%20caf%C3%a9.yaml"), "my café.yaml");
        for text in ["100%", "%2", "%zz", "%+5", "a%20%FF"] {
            assert_eq!(percent_decode(text), text);
        }
    }
}
