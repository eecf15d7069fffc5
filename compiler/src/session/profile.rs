//! The pipeline for a profile: takes an entry file or a built-in name, and returns all its types or else its errors.

use std::collections::BTreeMap;

use scarpia_grammar::{Diagnostic, Dialect, VERSION_KEY};

use super::Session;
use crate::declare::Model;
use crate::load::Program;
use crate::profile::{Profile, Start};
use crate::report::Report;
use crate::resolve::{Goal, Request, resolve};
use crate::{Location, Options, Sources};

impl Session {
    /// It fails if a check does, and also for an error in an imported type that the check would only sum up.
    pub fn profile(
        &self,
        entry: &Location,
        start: Start,
        sources: &dyn Sources,
        options: &Options,
    ) -> Result<Profile, Vec<Diagnostic>> {
        if !entry.is_builtin() {
            refuse_errors(self.check(entry, sources, options).diagnostics)?;
        }
        let mut options = Options { loads_all_builtins: true, strict: false, deny_warnings: false, ..options.clone() };
        options.deny.clear();
        let program = Program::load(entry, sources, &options, &self.cache);
        let mut report = Report::default();
        let model = Model::declare(&program, &mut report);
        // The inputs and templates of a service must not leak into what its types mean.
        let request = Request { service: None, ..Request::new(&program, &model, sources, &options, Goal::Check) };
        // It must be dropped before the model, which it now borrows from.
        let mut report = report;
        let mut resolved = resolve(request, &mut report);
        // Every type is in use, so no fault may be passed over as one that nothing reaches.
        report.reach.is_unsound = true;
        let mut found = report.finish(&program, &options);
        for error in &mut found {
            error.notes.push("a check of the importing file may pass over this, but here every type counts".into());
        }
        refuse_errors(found)?;
        resolved.profile(start)
    }

    /// The name is that of a built-in profile, or a version of Simple Profile such as `tosca_simple_yaml_1_3`.
    pub fn builtin_profile(&self, name: &str, options: &Options) -> Option<Result<Profile, Vec<Diagnostic>>> {
        let options = Options { limits: options.limits, ..Options::default() };
        if let Some(profile) = scarpia_stdlib::profile(name) {
            let no_files = BTreeMap::<Location, Vec<u8>>::new();
            return Some(self.profile(&Location::builtin(profile.file_name), Start::Main, &no_files, &options));
        }
        Dialect::from_version_string(name).filter(|(dialect, _)| dialect.is_simple_profile())?;
        let entry = Location::local("/version.yaml");
        let files = BTreeMap::from([(entry.clone(), format!("{VERSION_KEY}: {name}\n").into_bytes())]);
        Some(self.profile(&entry, Start::Normative, &files, &options))
    }

    /// The usual names among those that [`Self::builtin_profile`] knows.
    pub fn builtin_profile_names() -> impl Iterator<Item = &'static str> {
        let versions =
            ["tosca_simple_yaml_1_0", "tosca_simple_yaml_1_1", "tosca_simple_yaml_1_2", "tosca_simple_yaml_1_3"];
        scarpia_stdlib::profile_names().chain(versions)
    }
}

fn refuse_errors(mut diagnostics: Vec<Diagnostic>) -> Result<(), Vec<Diagnostic>> {
    diagnostics.retain(Diagnostic::is_error);
    if diagnostics.is_empty() { Ok(()) } else { Err(diagnostics) }
}
