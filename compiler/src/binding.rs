//! What passes from an outer node to the service that stands in for it.

use scarpia_ir::Text;
use scarpia_ir::Value;
use std::collections::BTreeMap;

/// What one outer node gives to the service that stands in for it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Binding {
    pub inputs: BTreeMap<Text, Given>,
    /// By node template and requirement: how many targets it is handed.
    pub targets: BTreeMap<(Text, Text), usize>,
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
