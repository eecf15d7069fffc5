//! The pipeline for one entry file: load, declare, resolve, analyse, emit and compose.

mod allows;
mod flavours;
mod imported;
mod many;
mod profile;
mod survey;

use scarpia_grammar::Diagnostic;

pub use self::survey::Survey;
use crate::compose::Composer;
use crate::declare::Model;
use crate::emit::Emitter;
use crate::load::{Cache, Detail, Patience, Program};
use crate::report::Report;
use crate::resolve::{Goal, Request, Resolved};
use crate::service::Service;
use crate::{Location, Options, Sources};

/// Shares parsed files and profile searches among several runs.
#[derive(Default)]
pub struct Session {
    cache: Cache,
}

pub struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that was read, the entry first.
    pub files: Vec<Location>,
}

impl Session {
    pub fn set_patience(&mut self, patience: Patience) {
        self.cache.patience = patience;
    }

    pub fn check(&self, entry: &Location, sources: &dyn Sources, options: &Options) -> Checked {
        let program = Program::load_for(Detail::Findings, entry, sources, options, &self.cache);
        let mut report = Report::default();
        let model = Model::declare(&program, &mut report);
        let (service, report) = Service::check(Request::new(&program, &model, sources, options, Goal::Check), report);
        Self::conclude(service, report, &self.cache)
    }

    /// The end of a check, which an editor shares.
    pub(crate) fn conclude<'a>(mut service: Service<'a>, report: Report<'a>, cache: &Cache) -> Checked {
        let program = service.resolved.request.program;
        let mut files: Vec<_> =
            program.files.iter().map(|file| file.location.clone()).filter(|file| !file.is_builtin()).collect();
        let mut diagnostics = Self::diagnostics(&service.resolved, report, cache);
        if !diagnostics.iter().any(Diagnostic::is_error)
            && let Some(composer) = Composer::new(&service.resolved, cache)
            && let Some(emitter) = service.emitter(&mut diagnostics)
        {
            files.extend(composer.compose(emitter.ir(), &mut diagnostics).1);
        }
        Checked { diagnostics, files }
    }

    /// All that is found before composition: in the entry's service, and in those of the files that it imports.
    fn diagnostics<'a>(entry: &Resolved<'a>, mut report: Report<'a>, cache: &Cache) -> Vec<Diagnostic> {
        let templates = imported::imported_templates(entry.request.program);
        flavours::note_unused(entry, &templates, &mut report);
        allows::note_unused(entry.request, &mut report);
        imported::diagnostics(entry.request, report, &templates, cache)
    }

    /// Calls `finish` once, with the diagnostics and, if there is no error among them, the graph.
    pub fn compile<R>(
        &self,
        entry: &Location,
        sources: &dyn Sources,
        options: &Options,
        finish: impl FnOnce(Vec<Diagnostic>, Option<&Emitter<'_>>) -> R,
    ) -> R {
        let program = Program::load(entry, sources, options, &self.cache);
        let mut report = Report::default();
        let model = Model::declare(&program, &mut report);
        let goal = if options.leaves_counts_open { Goal::Check } else { Goal::Compile };
        let (mut service, report) = Service::check(Request::new(&program, &model, sources, options, goal), report);
        let mut diagnostics = Self::diagnostics(&service.resolved, report, &self.cache);
        if diagnostics.iter().any(Diagnostic::is_error) {
            return finish(diagnostics, None);
        }
        let composer = Composer::new(&service.resolved, &self.cache);
        let Some(mut emitter) = service.emitter(&mut diagnostics) else { return finish(diagnostics, None) };
        emitter.composed = composer.map(|composer| composer.compose(emitter.ir(), &mut diagnostics).0);
        let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
        finish(diagnostics, is_sound.then_some(&emitter))
    }
}
