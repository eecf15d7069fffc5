//! Remembers why a value can change at run time, so that a diagnostic can show every read on the way.

use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic};

use super::Evaluator;
use crate::report::at;

/// How many reads of a chain a diagnostic shows at each end.
const SHOWN_READS: usize = 10;

/// One read in a chain that ends at mutable data.
#[derive(Clone, Copy)]
pub struct Reason<'a> {
    pub read: Node<'a>,
    pub cause: Cause<'a>,
}

#[derive(Clone, Copy)]
pub enum Cause<'a> {
    /// What it reads is mutable by its definition, which is at that key.
    Declared(Node<'a>),
    /// What it reads has a value that is mutable for that reason.
    Value(u32),
    /// It goes through a requirement whose filter is mutable for that reason.
    Filter(u32),
    /// It reads an instance of a template whose count is mutable for that reason.
    Count(u32),
    Event,
}

impl<'a> Evaluator<'a> {
    pub fn reason(&mut self, read: Node<'a>, cause: Cause<'a>) -> Option<u32> {
        self.reasons.push(Reason { read, cause });
        Some(self.reasons.len() as u32 - 1)
    }

    /// A `depends-on-mutable` error that shows every read on the way to the mutable data.
    pub fn mutable_chain(&self, node: Node<'a>, reason: u32, message: String) -> Diagnostic {
        let next = |reason: &Reason<'a>| match reason.cause {
            Cause::Value(next) | Cause::Filter(next) | Cause::Count(next) => Some(self.reasons[next as usize]),
            Cause::Declared(_) | Cause::Event => None,
        };
        let chain: Vec<Reason<'a>> = std::iter::successors(Some(self.reasons[reason as usize]), next).collect();
        let mut diagnostic = at(Code::DependsOnMutable, node, message);
        let is_shown = |step: usize| step < SHOWN_READS || step + SHOWN_READS >= chain.len();
        for (step, Reason { read, cause }) in chain.iter().enumerate().filter(|(step, _)| is_shown(*step)) {
            let what = match cause {
                Cause::Declared(_) => "which is mutable",
                Cause::Value(_) => "whose value depends on the next read",
                Cause::Filter(_) => "whose target depends on the next read",
                Cause::Count(_) => "whose node exists or not by the next read",
                Cause::Event => "which differs from event to event",
            };
            diagnostic = diagnostic.related(read.span(), format!("{}. reads `{}`, {what}", step + 1, read.text()));
            if let Cause::Declared(key) = cause
                && !self.model.scopes.is_builtin(*key)
                && key != read
            {
                diagnostic = diagnostic.related(key.span(), format!("`{}` is declared here", key.text()));
            }
        }
        diagnostic
    }
}
