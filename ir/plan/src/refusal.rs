//! Why there is no plan: takes the steps that end instances, and finds those that end a protected node.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use scarpia_ir::internal::display::{folded, split_index};
use scarpia_ir::{Ir, Node, SourceLocation, Text};

use crate::comparison::{Comparison, Side};
use crate::decide::IS_GONE;
use crate::draft::Drafts;
use crate::{Op, Options};

/// Why a change must not be carried out.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// Which rule it breaks.
    pub kind: RefusalKind,
    /// The name of the node template that it is about.
    pub template: Text,
    /// The revision that `location` belongs to.
    pub side: Side,
    /// Where that template is declared.
    pub location: Option<SourceLocation>,
    /// What is wrong, in words for people.
    pub message: String,
    /// The way out.
    pub help: String,
}

/// The rules that a plan can break.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefusalKind {
    /// It would delete or replace a protected node. The code is `protected-node`.
    Protected,
    /// A template is `moved_from` another, and the old revision has both. The code is `invalid-definition`.
    AmbiguousMove,
}

/// One refusal for each protected template and reason. `wanted` is the whole new document.
pub(crate) fn protected(
    comparison: &Comparison<'_>,
    wanted: &Ir,
    drafts: &Drafts<'_>,
    options: &Options,
) -> Vec<Refusal> {
    let old = &comparison.old;
    if drafts.removal.iter().all(Option::is_none) {
        return Vec::new();
    }
    let templates: FxHashMap<_, &Node> =
        wanted.nodes.iter().map(|node| ((node.parent.as_ref(), &node.template), node)).collect();
    let revised = |node: &Node| templates.get(&(node.parent.as_ref(), &node.template)).copied();
    let is_protected = |node: &&Node| node.protect || revised(node).is_some_and(|it| it.protect);
    let is_released = |node: &Node| options.unprotect.contains(&node.template) || options.unprotect.contains(&node.id);

    let mut losses: BTreeMap<Loss<'_>, (&Node, Vec<&str>)> = BTreeMap::new();
    for (at, instance) in old.instances.iter().enumerate() {
        let (Some(node), Some(removal)) = (instance.node(), drafts.removal[at]) else { continue };
        let step = &drafts.all[removal].step;
        // A substituted node is made of the nodes inside it, so its mark and its release cover them.
        let outer = |node: &&Node| old.instances[old.seen_from(at, node.parent.as_ref()?)?].node();
        let mut nested = std::iter::successors(Some(node), outer).take(old.instances.len());
        if !step.op.deletes() || nested.clone().any(is_released) {
            continue;
        }
        if let Some(marked) = nested.find(is_protected) {
            let loss = Loss { stem: split_index(&node.id).0, op: step.op, reason: step.reason.as_deref() };
            losses.entry(loss).or_insert((marked, Vec::new())).1.push(&node.id);
        }
    }

    let refusal = |(loss, (marked, ids)): (Loss<'_>, (&Node, Vec<&str>))| {
        let verb = if loss.op == Op::Delete { "delete" } else { "replace" };
        let reason = loss.reason.filter(|it| *it != IS_GONE).map(|it| format!(": {it}")).unwrap_or_default();
        let name = &marked.template;
        let (side, declared) = revised(marked).map_or((Side::Old, marked), |node| (Side::New, node));
        let mut help =
            format!("if that is meant, give `--unprotect {name}`, or first apply a revision without the mark");
        if side == Side::Old && !wanted.nodes.is_empty() {
            help.push_str(&format!("; if it was only renamed, give the new template `moved_from: {name}`"));
        }
        Refusal {
            kind: RefusalKind::Protected,
            template: name.clone(),
            side,
            location: declared.location.clone(),
            message: format!("`{name}` is protected, but the plan would {verb} `{}`{reason}", folded(ids)),
            help,
        }
    };
    losses.into_iter().map(refusal).collect()
}

/// What the like instances of one template would undergo.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Loss<'s> {
    stem: &'s str,
    op: Op,
    reason: Option<&'s str>,
}
