//! Takes one service template through the phases after `declare`: resolve, analyse and, if asked, emit.

use scarpia_grammar::Diagnostic;

use crate::analyse::{Secrets, analyse};
use crate::emit::Emitter;
use crate::report::Report;
use crate::resolve::{Request, Resolved, resolve};

/// A service that has been resolved and analysed.
pub struct Service<'a> {
    pub resolved: Resolved<'a>,
    secrets: Secrets,
}

impl<'a> Service<'a> {
    /// Gives the report back, with all that is wrong with the service added.
    pub fn check(request: Request<'a>, mut report: Report<'a>) -> (Self, Report<'a>) {
        let resolved = resolve(request, &mut report);
        let analysed = analyse(&resolved);
        for diagnostic in analysed.diagnostics {
            report.add(diagnostic);
        }
        (Self { resolved, secrets: analysed.secrets }, report)
    }

    /// For a service with no errors. `None` if its types go past a limit, which is added to the diagnostics.
    pub fn emitter(&mut self, diagnostics: &mut Vec<Diagnostic>) -> Option<Emitter<'_>> {
        match self.resolved.definitions() {
            Ok(definitions) => Some(Emitter::new(&self.resolved, definitions, &self.secrets)),
            Err(limits) => {
                diagnostics.extend(limits);
                None
            }
        }
    }
}
