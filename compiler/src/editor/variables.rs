//! The variables of comprehensions: takes a checked file, and says which `for` binds each use.
//!
//! Only the text decides that, so a use counts even where an error keeps the checker from it.

use rustc_hash::FxHashSet;
use scarpia_grammar::yaml::{Kind, Node};
use scarpia_grammar::{Dialect, Lowered};

/// Each mention of a variable, with the name after its `for`, in the order of the text. That name mentions itself.
pub(super) fn mentions(root: Node<'_>) -> Vec<(Node<'_>, Node<'_>)> {
    let mut search = Search::default();
    if root.dialect() >= Some(Dialect::Scarpia1_1) {
        search.visit(root);
    }
    search.found.sort_by_key(|(usage, _)| usage.range().start);
    search.found
}

#[derive(Default)]
struct Search<'a> {
    /// The variables in scope. The innermost is last.
    bound: Vec<Node<'a>>,
    /// Aliases lead to one node many times.
    seen: FxHashSet<Node<'a>>,
    found: Vec<(Node<'a>, Node<'a>)>,
}

impl<'a> Search<'a> {
    fn visit(&mut self, node: Node<'a>) {
        if !matches!(node.kind(), Kind::Call | Kind::List | Kind::Map) || !self.seen.insert(node) {
            return;
        }
        let Some(call) = node.call().filter(|_| node.kind() == Kind::Call) else {
            let entries = node.entries().flat_map(|(key, value)| [key, value]);
            return entries.chain(node.items().iter()).for_each(|part| self.visit(part));
        };
        match (call.lowered(), call.args.get(0), call.args.get(1)) {
            (Some(Lowered::For), Some(name), Some(list)) => {
                self.found.push((name, name));
                self.visit(list);
                self.bound.push(name);
                call.args.skip(2).iter().for_each(|part| self.visit(part));
                self.bound.pop();
                return;
            }
            (Some(Lowered::Path), Some(head), _) => {
                let variable = self.bound.iter().rev().find(|name| name.text() == head.text());
                self.found.extend(variable.map(|name| (head, *name)));
            }
            _ => {}
        }
        call.args.iter().for_each(|part| self.visit(part));
    }
}
