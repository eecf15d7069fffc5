//! The pipeline: load, declare, check and resolve, emit.

mod flavours;
mod imported;

use scarpia_grammar::Diagnostic;

use crate::compose::Composer;
use crate::declare::Model;
use crate::emit::Emitter;
use crate::load::{Cache, Program};
use crate::report::Report;
use crate::resolve::{Goal, Resolver};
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
    pub fn check(&self, entry: &Location, sources: &dyn Sources, options: &Options) -> Checked {
        let program = Program::load(entry, sources, options, &self.cache);
        let mut report = Report::default();
        let model = Model::declare(&program, &mut report);
        Self::conclude(Resolver::run(&program, &model, sources, options, report, Goal::Check), &self.cache)
    }

    /// The end of a check, which an editor shares.
    pub(crate) fn conclude(mut resolver: Resolver<'_>, cache: &Cache) -> Checked {
        let program = resolver.program;
        let mut files: Vec<_> =
            program.files.iter().map(|file| file.location.clone()).filter(|file| !file.is_builtin()).collect();
        let mut diagnostics = Self::diagnostics(&mut resolver, cache);
        if !diagnostics.iter().any(Diagnostic::is_error)
            && let Some(composer) = Composer::new(&resolver, cache)
            && let Some(emitter) = Emitter::new(resolver, &mut diagnostics)
        {
            files.extend(composer.compose(emitter.ir(), &mut diagnostics).1);
        }
        Checked { diagnostics, files }
    }

    /// All that is found before composition: in the entry's service, and in those of the files that it imports.
    fn diagnostics(resolver: &mut Resolver<'_>, cache: &Cache) -> Vec<Diagnostic> {
        let templates = imported::imported_templates(resolver.program);
        flavours::note_unused(resolver, &templates);
        imported::diagnostics(resolver, &templates, cache)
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
        let mut resolver = Resolver::run(&program, &model, sources, options, report, Goal::Compile);
        let mut diagnostics = Self::diagnostics(&mut resolver, &self.cache);
        if diagnostics.iter().any(Diagnostic::is_error) {
            return finish(diagnostics, None);
        }
        let composer = Composer::new(&resolver, &self.cache);
        let Some(mut emitter) = Emitter::new(resolver, &mut diagnostics) else { return finish(diagnostics, None) };
        emitter.composed = composer.map(|composer| composer.compose(emitter.ir(), &mut diagnostics).0);
        let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
        finish(diagnostics, is_sound.then_some(&emitter))
    }
}
