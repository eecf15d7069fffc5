//! What a caller can set.

use scarpia_grammar::{Code, Diagnostic, Level, Limits, Severity, allow};

use crate::Location;
use crate::binding::Binding;

/// How to compile. Start from `Options::default()`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Values of inputs by name, as a person types them on a command line. They win over `input_files`.
    pub inputs: Vec<(String, String)>,
    /// YAML or JSON maps of input values. A later file wins.
    pub input_files: Vec<Location>,
    /// Inputs that stay open in the IR, even if they have a value or a default.
    pub defer: Vec<String>,
    /// Files and folders in which to look for profiles, in order.
    pub profile_paths: Vec<Location>,
    /// Folders in which to look for a relative import that is found nowhere else, in order.
    pub import_paths: Vec<Location>,
    /// Folders whose types are visible with no import.
    pub libraries: Vec<Location>,
    /// Files and folders with templates that may stand in for nodes with the `substitute` directive, in order.
    pub catalogs: Vec<Location>,
    /// Substituting templates picked by hand, each for a node's id or template. A later one wins.
    pub substitutes: Vec<(String, Location)>,
    /// The root of the package, from which absolute imports and the IR's paths start.
    /// The default is the root of the entry file's archive, or else the entry file's folder.
    pub package_root: Option<Location>,
    /// Whether tolerated departures from the standard are errors.
    pub strict: bool,
    /// Warnings to leave out.
    pub allow: Vec<Code>,
    /// Warnings to make errors.
    pub deny: Vec<Code>,
    /// Whether every warning that is not allowed is an error.
    pub deny_warnings: bool,
    #[doc(hidden)]
    pub limits: Limits,
    /// Passes over given inputs that the service does not declare, as when one set serves two revisions.
    #[doc(hidden)]
    pub skip_unknown_inputs: bool,
    /// Loads every normative type, and not only those that the service mentions, as an editor needs.
    #[doc(hidden)]
    pub loads_all_builtins: bool,
    /// Warnings to leave out in some files, even if they are denied. Each goes with the name of a file or a folder.
    #[doc(hidden)]
    pub allow_in: Vec<(String, Code)>,
    /// Lists every warning of an imported file, and not only the first few of each code.
    #[doc(hidden)]
    pub lists_all_warnings: bool,
    /// Leaves lines and columns out of the IR, so that two layouts of one text give equal graphs.
    #[doc(hidden)]
    pub omits_locations: bool,
    /// More files to load, which nothing needs to import.
    #[doc(hidden)]
    pub extra_files: Vec<Location>,
    /// Puts the types of every file into the IR, and not only those in use.
    #[doc(hidden)]
    pub lists_all_types: bool,
    /// Compiles as `check` sees a service: one instance stands for an open count, and no artifact has a digest.
    #[doc(hidden)]
    pub leaves_counts_open: bool,
    /// Keeps what the values of every file came to, and not only those of the entry.
    pub(crate) observes_all_files: bool,
    /// What the outer node gives, while the service stands in for one.
    pub(crate) binding: Option<Binding>,
}

impl Options {
    /// Applies `strict`, `deny` and every kind of allow to a diagnostic. An error stays an error.
    #[doc(hidden)]
    pub fn judge(&self, mut diagnostic: Diagnostic) -> Option<Diagnostic> {
        let is_allowed = self.allow.contains(&diagnostic.code) && !self.deny.contains(&diagnostic.code);
        if !diagnostic.is_error() && (is_allowed || self.allows_in_its_place(&diagnostic)) {
            return None;
        }
        if self.denies(diagnostic.code) {
            diagnostic.severity = Severity::Error;
        }
        Some(diagnostic)
    }

    /// Whether a warning with this code is an error, unless it is allowed.
    #[doc(hidden)]
    pub fn denies(&self, code: Code) -> bool {
        let level = code.level();
        // A warning under the code of an error is a form that is tolerated in this place only.
        let is_tolerated = matches!(level, Level::Tolerated | Level::Error);
        self.deny.contains(&code) || (self.deny_warnings && level != Level::Note) || (self.strict && is_tolerated)
    }

    /// Whether a comment on its line allows a warning, or a setting for its file.
    pub(crate) fn allows_in_its_place(&self, warning: &Diagnostic) -> bool {
        let covers = |place: &str| {
            let rest = warning.span.file.name().strip_prefix(place.trim_end_matches('/'));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || rest.starts_with("!/"))
        };
        allow::naming(warning).next().is_some()
            || self.allow_in.iter().any(|(place, code)| *code == warning.code && covers(place))
    }
}
