//! Adds the types, functions, repositories and sources of a substituting template to those of the whole.
//!
//! A definition that both have is kept once. Another one of the same name gets an id with its file in it.

use rustc_hash::FxHashMap;
use scarpia_ir::internal::{Rewrite, TypeKind, Visit};
use scarpia_ir::{Ir, Map, Text, Type, Types};

/// What the definitions of one substituting template are called in the whole.
#[derive(Default)]
pub struct Renames {
    types: FxHashMap<(TypeKind, Text), Text>,
    functions: FxHashMap<Text, Text>,
    repositories: FxHashMap<Text, Text>,
}

impl Rewrite for &Renames {
    fn type_id(&mut self, kind: TypeKind, id: &mut Text) {
        if let Some(new) = self.types.get(&(kind, id.clone())) {
            id.clone_from(new);
        }
    }

    fn function(&mut self, id: &mut Text) {
        if let Some(new) = self.functions.get(id) {
            id.clone_from(new);
        }
    }

    fn repository(&mut self, id: &mut Text) {
        if let Some(new) = self.repositories.get(id) {
            id.clone_from(new);
        }
    }
}

fn tables(types: &mut Types) -> [(TypeKind, &mut Map<Type>); 8] {
    [
        (TypeKind::Node, &mut types.node),
        (TypeKind::Relationship, &mut types.relationship),
        (TypeKind::Capability, &mut types.capability),
        (TypeKind::Interface, &mut types.interface),
        (TypeKind::Data, &mut types.data),
        (TypeKind::Artifact, &mut types.artifact),
        (TypeKind::Group, &mut types.group),
        (TypeKind::Policy, &mut types.policy),
    ]
}

/// One declaration, or a copy of it in another file.
fn is_same_type(ours: &Type, theirs: &Type) -> bool {
    let is_copy = || {
        let mut moved = theirs.clone();
        moved.location.clone_from(&ours.location);
        moved == *ours
    };
    (&ours.name, &ours.profile) == (&theirs.name, &theirs.profile) && (ours.location == theirs.location || is_copy())
}

/// The id in `ours` of each of `theirs`, which is a new one unless it is there already.
fn ids<T>(
    ours: &Map<T>,
    theirs: &Map<T>,
    file: &str,
    is_same: impl Fn((&Text, &T), (&Text, &T)) -> bool,
) -> Vec<(Text, Text)> {
    let id_of = |own: (&Text, &T)| match ours.iter().find(|other| is_same(*other, own)) {
        Some((id, _)) => id.clone(),
        None if ours.contains_key(own.0) => format!("{}@{file}", own.0).into(),
        None => own.0.clone(),
    };
    theirs.iter().map(|own| (own.0.clone(), id_of(own))).collect()
}

fn add<T: Clone>(ours: &mut Map<T>, theirs: &Map<T>, mut rename: impl FnMut(&mut Text, &mut T)) {
    for (id, definition) in theirs.iter() {
        let mut id = id.clone();
        let mut definition = definition.clone();
        rename(&mut id, &mut definition);
        if !ours.contains_key(&id) {
            ours.insert(id, definition);
        }
    }
}

pub fn merge(whole: &mut Ir, inner: &Ir) -> Renames {
    let file = inner.manifest.sources.first().map_or("", |source| &source.path);
    let mut inner_types = inner.types.clone();
    let mut renames = Renames {
        functions: ids(&whole.functions, &inner.functions, file, |a, b| a == b).into_iter().collect(),
        repositories: ids(&whole.repositories, &inner.repositories, file, |a, b| a == b).into_iter().collect(),
        ..Renames::default()
    };
    for ((kind, ours), (_, theirs)) in tables(&mut whole.types).into_iter().zip(tables(&mut inner_types)) {
        let found = ids(ours, theirs, file, |a, b| is_same_type(a.1, b.1));
        renames.types.extend(found.into_iter().map(|(old, new)| ((kind, old), new)));
    }
    let rename = &mut &renames;
    for ((kind, ours), (_, theirs)) in tables(&mut whole.types).into_iter().zip(tables(&mut inner_types)) {
        add(ours, theirs, |id, own| {
            rename.type_id(kind, id);
            for ancestor in &mut own.ancestors {
                rename.type_id(kind, ancestor);
            }
            own.visit(rename);
        });
    }
    add(&mut whole.functions, &inner.functions, |id, own| {
        rename.function(id);
        own.visit(rename);
    });
    add(&mut whole.repositories, &inner.repositories, |id, _| rename.repository(id));
    for source in &inner.manifest.sources {
        if !whole.manifest.sources.contains(source) {
            whole.manifest.sources.push(source.clone());
        }
    }
    renames
}
