//! What passes from an outer node to the service that stands in for it.

use std::collections::BTreeMap;

use scarpia_ir::{Text, Value};

/// What one outer node gives to the service that stands in for it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Binding {
    pub inputs: BTreeMap<Text, Given>,
    /// By node template and requirement: how many targets it is handed.
    pub targets: BTreeMap<(Text, Text), usize>,
    /// Given only to a service whose values name its nodes, since any other can be compiled once for many outer nodes.
    pub ids: Option<Ids>,
}

/// What the nodes of a substituting service are called in the whole graph.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ids {
    pub parent: Text,
    /// For a selected node that stands for a target of the outer node: that target.
    pub aliases: BTreeMap<Text, Text>,
}

impl Ids {
    pub fn in_whole(&self, id: &str) -> Text {
        self.aliases.get(id).cloned().unwrap_or_else(|| self.prefixed(id))
    }

    pub fn prefixed(&self, name: &str) -> Text {
        format!("{}/{name}", self.parent).into()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Given {
    Value(Value),
    /// Only run time knows it, so the input stays open.
    Live {
        is_mutable: bool,
        is_sensitive: bool,
    },
}
