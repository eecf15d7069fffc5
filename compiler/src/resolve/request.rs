//! All that resolving one service template starts from.

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;

use crate::declare::Model;
use crate::load::{ENTRY, Program};
use crate::{Options, Sources};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// Needs no input values, and reads no artifact.
    Check,
    Compile,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub program: &'a Program,
    pub model: &'a Model<'a>,
    pub sources: &'a dyn Sources,
    pub options: &'a Options,
    pub goal: Goal,
    /// The service template. A file of types has none.
    pub service: Option<Node<'a>>,
    pub types: CheckedTypes<'a>,
    /// Whether to keep what each value of the entry file came to, for an editor.
    pub is_observed: bool,
}

/// The types whose own values are to be checked. The others have been checked elsewhere.
#[derive(Clone, Copy)]
pub enum CheckedTypes<'a> {
    All,
    None,
    /// For each of the first types, whether it is left out.
    AllBut(&'a [bool]),
}

impl CheckedTypes<'_> {
    pub(super) fn includes(self, position: usize) -> bool {
        match self {
            Self::All => true,
            Self::None => false,
            Self::AllBut(skipped) => skipped.get(position) != Some(&true),
        }
    }
}

impl<'a> Request<'a> {
    /// Asks for the entry file's service template, and for every type.
    pub fn new(
        program: &'a Program,
        model: &'a Model<'a>,
        sources: &'a dyn Sources,
        options: &'a Options,
        goal: Goal,
    ) -> Self {
        let service = program.files[ENTRY].root().and_then(|root| root.field(Key::Service));
        Self { program, model, sources, options, goal, service, types: CheckedTypes::All, is_observed: false }
    }
}
