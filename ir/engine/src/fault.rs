//! What can go wrong as a machine runs.

use scarpia_ir::SourceLocation;
use scarpia_ir::internal::{Misfit, MisfitKind};

use crate::trace::Cause;

/// Each kind has the name of the diagnostic code that reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    EvaluationFailed,
    InvalidDefinition,
    InvalidIr,
    InvalidTransition,
    InvariantBroken,
    LimitExceeded,
    NotSettled,
    ProtectedNode,
    TypeMismatch,
    UnknownWorkflow,
    ValidationFailed,
    ValueCycle,
    WorkflowCycle,
    WriteToImmutable,
    WriteToProperty,
}

impl FaultKind {
    /// The diagnostic code.
    pub fn code(self) -> &'static str {
        match self {
            Self::EvaluationFailed => "evaluation-failed",
            Self::InvalidDefinition => "invalid-definition",
            Self::InvalidIr => "invalid-ir",
            Self::InvalidTransition => "invalid-transition",
            Self::InvariantBroken => "invariant-broken",
            Self::LimitExceeded => "limit-exceeded",
            Self::NotSettled => "not-settled",
            Self::ProtectedNode => "protected-node",
            Self::TypeMismatch => "type-mismatch",
            Self::UnknownWorkflow => "unknown-workflow",
            Self::ValidationFailed => "validation-failed",
            Self::ValueCycle => "value-cycle",
            Self::WorkflowCycle => "workflow-cycle",
            Self::WriteToImmutable => "write-to-immutable",
            Self::WriteToProperty => "write-to-property",
        }
    }
}

/// It ends the run or the step that it is in. The machine can go on, though a scenario does not.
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
