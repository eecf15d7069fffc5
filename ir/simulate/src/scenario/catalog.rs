//! Finds the entities of a revision by the names that a scenario gives them.

use rustc_hash::FxHashMap;
use scarpia_engine::internal::{Instance, Revision};
use scarpia_ir::Text;

pub(super) struct Catalog {
    pub revision: Revision,
    entities: Vec<Instance>,
    /// By id; and by an id without its last index, which names a template, or a requirement of one node.
    names: FxHashMap<Text, Vec<usize>>,
}

impl Catalog {
    pub fn new(revision: Revision) -> Self {
        let entities = Instance::all(&revision);
        let mut names = FxHashMap::<Text, Vec<usize>>::default();
        for (at, entity) in entities.iter().enumerate().skip(1) {
            let template = entity.node().filter(|node| node.parent.is_none()).map(|node| node.template.clone());
            let stem = || entity.id.rsplit_once('[').map(|(stem, _)| stem.into());
            template
                .or_else(stem)
                .into_iter()
                .chain([entity.id.clone()])
                .for_each(|name| names.entry(name).or_default().push(at));
        }
        Self { revision, entities, names }
    }

    /// `db`, `worker[3]`, `worker[*]`, each also after `nodes.`, or the id of a relationship.
    pub fn find(&self, name: &str) -> Vec<&Instance> {
        let spellings = [Some(name), name.strip_prefix("nodes.")].into_iter().flatten();
        let found =
            spellings.flat_map(|name| [Some(name), name.strip_suffix("[*]")]).find_map(|name| self.names.get(name?));
        found.into_iter().flatten().map(|at| &self.entities[*at]).collect()
    }

    pub fn all(&self) -> Vec<&Instance> {
        self.entities.iter().collect()
    }

    /// The way out, for a name that finds nothing.
    pub fn help(&self, name: &str) -> Option<String> {
        let stem = name.rsplit_once('[').map_or(name, |(stem, _)| stem);
        match self.find(stem).len() {
            0 => scarpia_query::bind::suggest(stem, self.revision.templates().map(Text::as_str)),
            count => Some(format!("the indexes of `{stem}` run from 0 to {}", count - 1)),
        }
    }
}
