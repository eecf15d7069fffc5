//! A fault of the engine or a mistake in a scenario, with the diagnostic code that reports it.

use scarpia_engine::internal::{Cause, Fault, FaultKind};
use scarpia_grammar::Code;
use scarpia_ir::SourceLocation;

pub(crate) struct Failure {
    pub code: Code,
    pub message: String,
    pub cause: Cause,
    /// Where the handler or the invariant at fault is declared.
    pub location: Option<SourceLocation>,
}

/// The codes with which a run can end.
pub(crate) const FAULTS: [Code; 15] = [
    Code::EvaluationFailed,
    Code::InvalidDefinition,
    Code::InvalidTransition,
    Code::InvariantBroken,
    Code::LimitExceeded,
    Code::NotSettled,
    Code::ProtectedNode,
    Code::TypeMismatch,
    Code::UnknownTemplate,
    Code::UnknownWorkflow,
    Code::ValidationFailed,
    Code::ValueCycle,
    Code::WorkflowCycle,
    Code::WriteToImmutable,
    Code::WriteToProperty,
];

impl Failure {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), cause: None, location: None }
    }
}

impl From<Fault> for Failure {
    fn from(Fault { kind, message, cause, location }: Fault) -> Self {
        let code = match kind {
            FaultKind::EvaluationFailed => Code::EvaluationFailed,
            FaultKind::InvalidDefinition => Code::InvalidDefinition,
            FaultKind::InvalidIr => Code::InvalidIr,
            FaultKind::InvalidTransition => Code::InvalidTransition,
            FaultKind::InvariantBroken => Code::InvariantBroken,
            FaultKind::LimitExceeded => Code::LimitExceeded,
            FaultKind::NotSettled => Code::NotSettled,
            FaultKind::ProtectedNode => Code::ProtectedNode,
            FaultKind::TypeMismatch => Code::TypeMismatch,
            FaultKind::UnknownWorkflow => Code::UnknownWorkflow,
            FaultKind::ValidationFailed => Code::ValidationFailed,
            FaultKind::ValueCycle => Code::ValueCycle,
            FaultKind::WorkflowCycle => Code::WorkflowCycle,
            FaultKind::WriteToImmutable => Code::WriteToImmutable,
            FaultKind::WriteToProperty => Code::WriteToProperty,
        };
        debug_assert_eq!(code.name(), kind.code());
        Self { code, message, cause, location }
    }
}
