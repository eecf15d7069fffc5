//! Readies two documents for comparing: the old one gets the new names, and each loses the instances that a count
//! leaves out.
//!
//! Invariant: a count that is not known creates nothing and deletes nothing, and a note says so.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use scarpia_ir::internal::display::split_index;
use scarpia_ir::internal::{is_present, is_wanted};
use scarpia_ir::{EntityState, EvalError, Ir, Node, State, Text, build};

use crate::Options;
use crate::comparison::{Comparison, Side, Unobserved};
use crate::moves::{apply_moves, idle_marks};
use crate::refusal::Refusal;

/// The two documents of a plan, as it compares them.
pub struct Sides<'a> {
    pub(crate) old: Cow<'a, Ir>,
    pub(crate) new: Cow<'a, Ir>,
    /// The new document, with every instance that it lists.
    pub(crate) wanted: &'a Ir,
    pub(crate) moved: BTreeMap<Text, Text>,
    notes: BTreeSet<String>,
    old_absent: BTreeSet<Text>,
    new_absent: BTreeSet<Text>,
}

/// The nodes that counts leave out.
#[derive(Default)]
struct Census {
    /// They are not there, and nothing refers to them as if they were.
    old_absent: BTreeSet<Text>,
    /// They are not there, although the count asks for them or the snapshot has them as a target.
    old_missing: BTreeSet<Text>,
    new_absent: BTreeSet<Text>,
    notes: BTreeSet<String>,
}

impl<'a> Sides<'a> {
    /// `old` may be a snapshot. A side that is `None` has nothing in it.
    pub fn new(old: Option<&'a Ir>, new: Option<&'a Ir>) -> Result<Self, Vec<Refusal>> {
        static NOTHING: LazyLock<Ir> = LazyLock::new(Ir::default);
        let old = old.unwrap_or(&NOTHING);
        let new = new.unwrap_or(&NOTHING);
        let (old, moved) = match apply_moves(old, new)? {
            Some(moved) => (Cow::Owned(moved.ir), moved.ids),
            None => (Cow::Borrowed(old), BTreeMap::new()),
        };
        let notes = idle_marks(&old, new);
        let mut sides = Self {
            old,
            new: Cow::Borrowed(new),
            wanted: new,
            moved,
            notes,
            old_absent: BTreeSet::new(),
            new_absent: BTreeSet::new(),
        };
        if sides.old.nodes.iter().chain(&new.nodes).any(|node| node.exists.is_some()) {
            let census = sides.census();
            mark_missing(&mut sides.old, census.old_missing);
            sides.old_absent = remove(&mut sides.old, census.old_absent);
            sides.new_absent = remove(&mut sides.new, census.new_absent);
            sides.notes.extend(census.notes);
        }
        Ok(sides)
    }

    /// The ids of the nodes that a document lists and a count leaves out, and of their links. They have no steps.
    pub fn absent(&self, side: Side) -> &BTreeSet<Text> {
        if side == Side::Old { &self.old_absent } else { &self.new_absent }
    }

    /// What a plan between them has to assume, in words for people.
    pub fn notes(&self) -> &BTreeSet<String> {
        &self.notes
    }

    fn census(&self) -> Census {
        let options = Options::default();
        let comparison = Comparison::new(self, &options, Unobserved::Initial);
        let no_state = State::new();
        let state = self.old.state.as_ref().unwrap_or(&no_state);
        let mut census = Census::default();
        let mut is_there = vec![true; self.old.nodes.len()];

        for (at, node) in scaled(&self.old) {
            let mut reader = comparison.reader(Side::Old, at);
            let name = split_index(&node.id).0;
            is_there[at] = match is_present(node, state, &mut reader) {
                Ok(is_present) => {
                    if self.old.state.is_none() {
                        let note =
                            format!("the old revision is no snapshot, so `{name}` is taken to have its initial count");
                        census.notes.insert(note);
                    }
                    is_present
                }
                Err(error) => {
                    let why = why(&error);
                    census.notes.insert(format!(
                        "the old count of `{name}` {why}, so only the instances below its lower bound \
                         or in the snapshot are taken to exist"
                    ));
                    false
                }
            };
            if is_there[at] {
                continue;
            }
            let is_target = !comparison.old.recorded.fulfilled_by(&node.id).is_empty();
            if is_target || is_wanted(node, &mut reader) == Ok(true) {
                census.old_missing.insert(node.id.clone());
            } else {
                census.old_absent.insert(node.id.clone());
            }
        }

        for (at, node) in scaled(&self.new) {
            let is_wanted = is_wanted(node, &mut comparison.reader(Side::New, at)).unwrap_or_else(|error| {
                let name = split_index(&node.id).0;
                census.notes.insert(format!(
                    "the count of `{name}` {}, so the plan keeps the instances that exist, \
                     and creates only those below its lower bound",
                    why(&error)
                ));
                let exists = |before: usize| {
                    !comparison.old.instances[before].is_missing() && is_there.get(before).is_none_or(|it| *it)
                };
                comparison.predecessor[at].is_some_and(exists)
            });
            if !is_wanted {
                census.new_absent.insert(node.id.clone());
            }
        }
        census
    }
}

/// The nodes that a count may leave out, with their numbers.
fn scaled(ir: &Ir) -> impl Iterator<Item = (usize, &Node)> {
    ir.nodes.iter().enumerate().filter(|(_, node)| node.exists.is_some())
}

fn why(error: &EvalError) -> String {
    match error {
        EvalError::Unknown => "is not known until run time".into(),
        fault => format!("cannot be computed ({fault})"),
    }
}

/// Has the state say that nodes are missing, and so are the links from them of which it says nothing.
fn mark_missing(ir: &mut Cow<'_, Ir>, nodes: BTreeSet<Text>) {
    if nodes.is_empty() {
        return;
    }
    let ir = ir.to_mut();
    let relationships = ir.relationships.iter().map(|it| (&it.source, &it.id));
    let links = relationships.chain(ir.open_requirements.iter().map(|it| (&it.source, &it.id)));
    let state = ir.state.get_or_insert_default();
    for id in links.filter(|(source, _)| nodes.contains(*source)).map(|(_, id)| id).chain(&nodes) {
        state.entry(id.clone()).or_insert_with(|| build!(EntityState { missing: true }));
    }
}

/// Takes nodes out of a document, with their links. Gives the ids of both.
fn remove(ir: &mut Cow<'_, Ir>, mut absent: BTreeSet<Text>) -> BTreeSet<Text> {
    if absent.is_empty() {
        return absent;
    }
    let ir = ir.to_mut();
    ir.nodes.retain(|node| !absent.contains(&node.id));
    let ends_absent = ir.relationships.extract_if(.., |it| absent.contains(&it.source) || absent.contains(&it.target));
    let mut links: Vec<Text> = ends_absent.map(|it| it.id).collect();
    links.extend(ir.open_requirements.extract_if(.., |it| absent.contains(&it.source)).map(|it| it.id));
    for requirement in &mut ir.open_requirements {
        requirement.candidates.retain(|candidate| !absent.contains(&candidate.node));
    }
    absent.extend(links);
    absent
}
