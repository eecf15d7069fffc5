//! Takes a revision, and says which nodes wait for the candidates of their open requirements beyond `depends_on`.
//!
//! The compiler lists the candidates there unless that makes a cycle, but its first release did not.
//! Invariant: no pair that is given here lies on a cycle.

use crate::revision::Revision;
use crate::schedule::components;

/// One node comes after another.
#[derive(Clone, Copy)]
pub(crate) struct Dependency {
    pub node: usize,
    pub needed: usize,
}

pub(crate) fn unlisted_dependencies(revision: &Revision<'_>) -> Vec<Dependency> {
    let listed_by = |node: usize| {
        let ids = revision.instances[node].node().into_iter().flat_map(|it| &it.depends_on);
        ids.filter_map(move |id| revision.seen_from(node, id))
    };
    let mut unlisted = Vec::new();
    // By node, the last source that was seen to wait for it.
    let mut awaited_by = vec![usize::MAX; revision.instances.len()];
    for of_source in revision.open.chunk_by(|a, b| a.source == b.source) {
        let Some(node) = of_source[0].source else { continue };
        listed_by(node).chain([node]).for_each(|needed| awaited_by[needed] = node);
        let mandatory = of_source.iter().filter_map(|it| it.entity.as_open()).filter(|it| !it.optional);
        for needed in mandatory.flat_map(|it| &it.candidates).filter_map(|it| revision.seen_from(node, &it.node)) {
            if std::mem::replace(&mut awaited_by[needed], node) != node {
                unlisted.push(Dependency { node, needed });
            }
        }
    }
    if unlisted.is_empty() {
        return unlisted;
    }
    let count = revision.instances.len();
    let listed = (0..count).flat_map(|node| listed_by(node).map(move |needed| (needed, node)));
    let component = components(count, listed.chain(unlisted.iter().map(|it| (it.needed, it.node))));
    unlisted.retain(|it| component[it.node] != component[it.needed]);
    unlisted
}
