//! What stops the engine.

use scarpia_ir::SourceLocation;
use scarpia_ir::internal::{Misfit, MisfitKind};

use crate::trace::Cause;

/// Each kind has the name of the diagnostic code that reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    EvaluationFailed,
    InvalidIr,
    InvalidTransition,
    InvariantBroken,
    LimitExceeded,
    NotSettled,
    TypeMismatch,
    UnknownWorkflow,
    ValidationFailed,
    ValueCycle,
    WorkflowCycle,
    WriteToImmutable,
    WriteToProperty,
}

/// After a fault, only the engine's trace is of use.
#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    pub cause: Cause,
    /// Where the handler or the invariant at fault is declared.
    pub location: Option<SourceLocation>,
}

impl Fault {
    pub(crate) fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), cause: None, location: None }
    }

    pub(crate) fn within(self, place: impl std::fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl From<Misfit> for Fault {
    fn from(misfit: Misfit) -> Self {
        let kind = match misfit.kind {
            MisfitKind::Validation => FaultKind::ValidationFailed,
            _ => FaultKind::TypeMismatch,
        };
        Self::new(kind, misfit.message)
    }
}
