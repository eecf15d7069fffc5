//! Applies `moved_from`: takes both revisions, and gives the old one as if its templates had had their new names.
//!
//! Invariants: only names change, so the result describes the same instances. A mark whose move is done changes nothing.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::internal::display::split_index;
use scarpia_ir::internal::is_old_key;
use scarpia_ir::{Ir, Node, Text};

use crate::comparison::Side;
use crate::instance::TypeKey;
use crate::refusal::{Refusal, RefusalKind};
use crate::rename::{NewName, Renaming};

/// An old revision under the names of the new one.
pub struct Moved {
    /// The document and its state. It is a valid snapshot if the old revision was one.
    pub ir: Ir,
    /// By old id, the new id of each node, relationship and open requirement that has one.
    pub ids: BTreeMap<Text, Text>,
}

/// A template's name, within the substituted node that it is a part of.
type Template = (Option<Text>, Text);

/// `None` if nothing moves.
pub fn apply_moves(old: &Ir, new: &Ir) -> Result<Option<Moved>, Vec<Refusal>> {
    let marks = marks(new)?;
    if marks.is_empty() {
        return Ok(None);
    }
    let entries = || old.state.iter().flatten();
    let left_behind = entries().filter(|(key, entry)| is_old_key(key) && !entry.missing);
    let left_behind: Vec<&Node> = left_behind.filter_map(|(_, entry)| entry.applied.as_ref()?.node.as_ref()).collect();
    let mut nodes: Vec<&Node> = old.nodes.iter().chain(left_behind).collect();
    // A substituted node gets its name before the nodes inside it.
    nodes.sort_by_key(|node| node.id.len());

    let is_missing = |node: &Node| old.state.as_ref().and_then(|it| it.get(&node.id)).is_some_and(|it| it.missing);
    let listed: FxHashMap<&Text, &Node> = old.nodes.iter().map(|node| (&node.id, node)).collect();
    let mut renaming = Renaming::default();
    let mut refusals = BTreeMap::new();
    for node in nodes {
        let parent = node.parent.as_ref().map(|parent| renaming.id(parent));
        let Some(heir) = marks.get(&(parent, node.template.clone())) else { continue };
        let stem = split_index(&heir.id).0;
        // The id that the heir's first instance has in the old revision, whose parent may not have moved yet.
        let own_name = stem.strip_prefix(heir.parent.as_deref().unwrap_or_default()).unwrap_or(stem);
        let first = Text::from(format!("{}{own_name}[0]", node.parent.as_deref().unwrap_or_default()));
        // A run that began without the mark, and created nothing, has left the new name free.
        if listed.get(&first).is_some_and(|taken| listed.contains_key(&node.id) || !is_missing(taken)) {
            let message =
                format!("`{}` is moved from `{}`, but the old revision has both", heir.template, node.template);
            refusals.insert(&heir.template, ambiguous(heir, message));
        }
        let name = NewName { id: format!("{stem}[{}]", node.index).into(), template: heir.template.clone() };
        renaming.nodes.insert(node.id.clone(), name);
    }
    if !refusals.is_empty() {
        return Err(refusals.into_values().collect());
    }
    if renaming.nodes.is_empty() {
        return Ok(None);
    }

    let ids = (old.nodes.iter().map(|it| &it.id))
        .chain(renaming.nodes.keys())
        .chain(old.relationships.iter().map(|it| &it.id))
        .chain(old.open_requirements.iter().map(|it| &it.id));
    let ids = ids.map(|id| (id.clone(), renaming.id(id))).filter(|(old, new)| old != new).collect();
    let mut ir = old.clone();
    renaming.document(&mut ir);
    ir.seal();
    Ok(Some(Moved { ir, ids }))
}

/// A note for each mark that may be a slip: it moves nothing, so its template is created, and another of that type
/// is deleted. `old` has had its moves.
pub(crate) fn idle_marks(old: &Ir, new: &Ir) -> BTreeSet<String> {
    let mut notes = BTreeSet::new();
    let mut heirs: Vec<(&Node, &Text)> =
        new.nodes.iter().filter_map(|node| Some((node, node.moved_from.as_ref()?))).collect();
    if heirs.is_empty() {
        return notes;
    }
    let template = |node: &Node| (node.parent.clone(), node.template.clone());
    let [before, after] = [old, new].map(|ir| ir.nodes.iter().map(template).collect::<FxHashSet<Template>>());
    heirs.retain(|(heir, _)| !before.contains(&template(heir)));
    heirs.dedup_by_key(|(heir, _)| template(heir));
    let is_missing = |node: &Node| old.state.as_ref().and_then(|it| it.get(&node.id)).is_some_and(|it| it.missing);
    let mut deleted: Vec<&Node> =
        old.nodes.iter().filter(|node| !after.contains(&template(node)) && !is_missing(node)).collect();
    deleted.dedup_by_key(|node| template(node));
    for (heir, name) in heirs {
        let type_key = TypeKey::of(&new.types.node, &heir.type_id);
        let is_alike = |it: &&&Node| it.parent == heir.parent && TypeKey::of(&old.types.node, &it.type_id) == type_key;
        let alike: Vec<String> = deleted.iter().filter(is_alike).map(|it| format!("`{}`", it.template)).collect();
        if !alike.is_empty() {
            notes.insert(format!(
                "`{0}` is moved from `{name}`, which the old revision does not have, \
                 so the plan creates `{0}` and deletes {1}",
                heir.template,
                alike.join(", ")
            ));
        }
    }
    notes
}

/// By the template that it is moved from, a node of each marked template.
fn marks(new: &Ir) -> Result<FxHashMap<Template, &Node>, Vec<Refusal>> {
    let mut marks: FxHashMap<Template, &Node> = FxHashMap::default();
    for node in &new.nodes {
        let Some(name) = &node.moved_from else { continue };
        let first = marks.entry((node.parent.clone(), name.clone())).or_insert(node);
        if first.template != node.template {
            let message = format!("both `{}` and `{}` are moved from `{name}`", first.template, node.template);
            return Err(vec![ambiguous(node, message)]);
        }
    }
    if marks.is_empty() {
        return Ok(marks);
    }
    // The compiler refuses this, but an IR may come from elsewhere.
    let names: FxHashSet<Template> = new.nodes.iter().map(|it| (it.parent.clone(), it.template.clone())).collect();
    match marks.iter().find(|(from, _)| names.contains(*from)) {
        Some(((_, name), node)) => {
            Err(vec![ambiguous(node, format!("`{}` is moved from `{name}`, which still exists", node.template))])
        }
        None => Ok(marks),
    }
}

fn ambiguous(heir: &Node, message: String) -> Refusal {
    Refusal {
        kind: RefusalKind::AmbiguousMove,
        template: heir.template.clone(),
        side: Side::New,
        location: heir.location.clone(),
        message,
        help: "remove `moved_from`, or first apply a revision that has only one of the two".into(),
    }
}
