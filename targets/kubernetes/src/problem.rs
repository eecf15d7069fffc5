//! Why a command did not succeed, in words for people.

use scarpia_engine::internal::Fault;
use scarpia_ir::{Node, SourceLocation};
use scarpia_plan::backend::Refusal;

/// One thing that is wrong, at the node that it is about if there is one.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub message: String,
    pub location: Option<SourceLocation>,
    pub help: Option<String>,
}

impl Problem {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), location: None, help: None }
    }

    /// The message follows the node's id.
    pub(crate) fn of(node: &Node, message: impl AsRef<str>) -> Self {
        Self { location: node.location.clone(), ..Self::new(format!("`{}` {}", node.id, message.as_ref())) }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        Self { location: fault.location, ..Self::new(fault.message) }
    }
}

#[derive(Debug)]
pub enum Error {
    /// The command could not run at all, such as with no cluster.
    CannotRun(String),
    Problems(Vec<Problem>),
    /// The planner has refused the change.
    Refused(Vec<Refusal>),
}

impl Error {
    /// Fails unless there are none.
    pub(crate) fn unless_empty(problems: Vec<Problem>) -> Result<(), Self> {
        if problems.is_empty() { Ok(()) } else { Err(Self::Problems(problems)) }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Problems(vec![problem])
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Problem::from(fault).into()
    }
}
