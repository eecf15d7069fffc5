//! The rules of paths on disk: takes a path as a system writes it, and gives the one form that a `Location` holds.
//!
//! That form has only `/`. On Windows it starts with a volume, `/C:` or `//server/share`, which no `..` leaves.
//! The system is a value, so that the rules of each are tested on all.

use super::normalize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum System {
    Unix,
    Windows,
}

impl System {
    pub const HOST: Self = if cfg!(windows) { Self::Windows } else { Self::Unix };

    pub fn normalize(self, path: &str) -> String {
        if self == Self::Unix {
            return normalize(path).0;
        }
        let path = path.replace('\\', "/");
        // Windows gives a canonical path in its verbatim form.
        let path = match (path.strip_prefix("//?/UNC/"), path.strip_prefix("//?/")) {
            (Some(share), _) => format!("//{share}"),
            (_, Some(local)) if starts_with_drive(local) => format!("/{local}"),
            _ if starts_with_drive(&path) => format!("/{path}"),
            _ => path,
        };
        let (volume, rest) = self.split_volume(&path);
        format!("{volume}{}", normalize(rest).0)
    }

    /// The path of a `file:` URL. `None` if the system has no path for a file of that host.
    pub fn path_of_url(self, host: &str, path: &str) -> Option<String> {
        match self {
            _ if host.is_empty() || host.eq_ignore_ascii_case("localhost") => Some(self.normalize(path)),
            Self::Windows if starts_with_drive(host) => Some(self.normalize(&format!("{host}{path}"))),
            Self::Windows => Some(self.normalize(&format!("//{host}{path}"))),
            Self::Unix => None,
        }
    }

    /// As the system takes it.
    pub fn native(self, path: &str) -> &str {
        path.strip_prefix('/').filter(|rest| self == Self::Windows && starts_with_drive(rest)).unwrap_or(path)
    }

    /// The root of a volume is its own folder.
    pub fn folder(self, path: &str) -> &str {
        let (volume, rest) = self.split_volume(path);
        &path[..volume.len() + rest.rfind('/').unwrap_or(0).max(1)]
    }

    pub fn join(self, folder: &str, path: &str) -> String {
        let path = if self == Self::Windows { &path.replace('\\', "/") } else { path };
        let has_volume = self == Self::Windows && (starts_with_drive(path) || !self.split_volume(path).0.is_empty());
        if has_volume {
            self.normalize(path)
        } else if path.starts_with('/') {
            self.normalize(&format!("{}{path}", self.split_volume(folder).0))
        } else {
            self.normalize(&format!("{}/{path}", folder.trim_end_matches('/')))
        }
    }

    /// No relative path leads from one volume to another.
    pub fn is_same_volume(self, a: &str, b: &str) -> bool {
        self.split_volume(a).0 == self.split_volume(b).0
    }

    fn split_volume(self, path: &str) -> (&str, &str) {
        let length = match self {
            Self::Windows if path.starts_with("//") => path.match_indices('/').nth(3).map_or(path.len(), |(at, _)| at),
            Self::Windows if path.strip_prefix('/').is_some_and(starts_with_drive) => "/C:".len(),
            _ => 0,
        };
        path.split_at(length)
    }
}

fn starts_with_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/', ..] if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::System::{Unix, Windows};

    #[test]
    fn a_windows_path_keeps_its_drive_or_its_share() {
        for (written, native, folder) in [
            (r"C:\a\..\b\c.yaml", "C:/b/c.yaml", "C:/b"),
            (r"\\?\C:\a.yaml", "C:/a.yaml", "C:/"),
            (r"C:\..\..", "C:/", "C:/"),
            (r"\\server\share\a\b.yaml", "//server/share/a/b.yaml", "//server/share/a"),
            (r"\\?\UNC\server\share\a.yaml", "//server/share/a.yaml", "//server/share/"),
            (r"\\server\share", "//server/share/", "//server/share/"),
        ] {
            let path = Windows.normalize(written);
            assert_eq!(Windows.native(&path), native);
            assert_eq!(Windows.native(Windows.folder(&path)), folder);
            assert_eq!(Windows.normalize(native), path);
        }
    }

    #[test]
    fn a_joined_path_stays_on_its_volume_unless_it_names_another() {
        assert_eq!(Windows.join("//server/share/a", r"..\..\b"), "//server/share/b");
        assert_eq!(Windows.join("/C:/a", "/b"), "/C:/b");
        assert_eq!(Windows.join("/C:/a", r"D:\b"), "/D:/b");
        assert_eq!(Windows.join("/", "a/b"), "/a/b");
        assert!(Windows.is_same_volume("/C:/a", "/C:/b") && !Windows.is_same_volume("/C:/a", "/D:/a"));
        assert_eq!(Unix.join("/a", r"C:/b\c"), r"/a/C:/b\c");
        assert_eq!(Unix.normalize("//a/../b"), "/b");
    }

    #[test]
    fn a_file_of_another_host_is_never_taken_for_a_local_one() {
        assert_eq!(Windows.path_of_url("server", "/share/a").unwrap(), "//server/share/a");
        assert_eq!(Windows.path_of_url("", "/C:/a").unwrap(), "/C:/a");
        assert_eq!(Windows.path_of_url("C:", "/a").unwrap(), "/C:/a");
        assert_eq!(Unix.path_of_url("localhost", "/a").unwrap(), "/a");
        assert_eq!(Unix.path_of_url("server", "/a"), None);
    }
}
