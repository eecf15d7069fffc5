//! Reads a YAML tree by the tables of keynames: what each place in a file holds.

use scarpia_grammar::Dialect;
use scarpia_grammar::keynames::{Entity, Key, Keyname, Shape};
use scarpia_grammar::yaml::{Kind, Node};

/// One level of a file: an entry of a map, or of a list.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// The map or list, and its shape.
    pub parent: Node<'a>,
    pub owner: Shape,
    pub position: usize,
    pub key: Option<Node<'a>>,
    /// The keyname that the key is.
    pub row: Option<&'static Keyname>,
    pub value: Node<'a>,
    pub shape: Shape,
}

pub const FILE: Shape = Shape::Entity(Entity::File);

pub fn touches(node: Node<'_>, offset: usize) -> bool {
    !node.is_omitted() && (node.range().start..=node.range().end).contains(&offset)
}

impl Step<'_> {
    pub fn keyname(&self) -> Option<Key> {
        self.row.map(|row| row.key)
    }

    pub fn is_on_key(&self, offset: usize) -> bool {
        self.key.is_some_and(|key| touches(key, offset))
    }
}

/// The shape of a map that is written where `shape` is expected.
pub fn as_map(shape: Shape) -> Shape {
    match shape {
        Shape::OneOrList(inner) | Shape::List(inner) => as_map(*inner),
        Shape::NamedList(inner) => Shape::Map(inner),
        other => other,
    }
}

/// The shape of a scalar that is written where `shape` is expected.
pub fn as_scalar(shape: Shape, dialect: Dialect) -> Shape {
    match shape {
        Shape::OneOrList(inner) => as_scalar(*inner, dialect),
        Shape::Entity(entity) => entity.shorthand(dialect).map_or(shape, |row| as_scalar(row.shape, dialect)),
        other => other,
    }
}

fn under_key(owner: Shape, name: &str, dialect: Dialect) -> (Shape, Option<&'static Keyname>) {
    match owner {
        Shape::Entity(entity) => match entity.keynames(dialect).chain(entity.table()).find(|row| row.name == name) {
            Some(row) => (row.shape, Some(row)),
            None if let Some(operation) = entity.bare_operation() => (Shape::Entity(operation), None),
            None if as_scalar(owner, dialect) == Shape::Value => (Shape::Value, None),
            None => (Shape::Data, None),
        },
        Shape::Map(inner) => (*inner, None),
        Shape::Legacy(_) if !matches!(name, "properties" | "capabilities") => (owner, None),
        Shape::Value | Shape::Target => (Shape::Value, None),
        _ => (Shape::Data, None),
    }
}

/// The entries of a map or a list.
pub fn steps_in(parent: Node<'_>, shape: Shape, dialect: Dialect) -> impl Iterator<Item = Step<'_>> {
    let entries = parent.entries().enumerate().map(move |(position, (key, value))| {
        let owner = as_map(shape);
        let (shape, row) = under_key(owner, key.text(), dialect);
        Step { parent, owner, position, key: Some(key), row, value, shape }
    });
    let inner = match shape {
        Shape::List(inner) | Shape::OneOrList(inner) => *inner,
        Shape::Entity(_) if parent.kind() == Kind::List => as_scalar(shape, dialect),
        other => other,
    };
    let items = parent.items().iter().enumerate();
    entries.chain(items.map(move |(position, value)| Step {
        parent,
        owner: shape,
        position,
        key: None,
        row: None,
        value,
        shape: inner,
    }))
}

/// The steps from the top of a file to the key or the value at an offset.
pub fn path_to(root: Node<'_>, offset: usize, dialect: Dialect) -> Vec<Step<'_>> {
    let mut path = Vec::new();
    let mut node = root;
    let mut shape = FILE;
    while let Some(step) =
        steps_in(node, shape, dialect).find(|step| step.is_on_key(offset) || touches(step.value, offset))
    {
        path.push(step);
        if step.is_on_key(offset) {
            break;
        }
        (node, shape) = (step.value, step.shape);
    }
    path
}

/// Visits every definition and keyname once, in order, with the steps that lead to it. It does not go into values.
pub fn visit<'a>(root: Node<'a>, dialect: Dialect, visitor: &mut dyn FnMut(&[Step<'a>])) {
    fn descend<'a>(node: Node<'a>, path: &mut Vec<Step<'a>>, dialect: Dialect, visitor: &mut dyn FnMut(&[Step<'a>])) {
        let shape = path.last().map_or(FILE, |step| step.shape);
        // What an alias or a merge key brings in is written elsewhere.
        let is_here = |step: &Step<'a>| node.range().contains(&step.key.unwrap_or(step.value).range().start);
        for step in steps_in(node, shape, dialect).filter(is_here) {
            path.push(step);
            visitor(path);
            if !matches!(step.shape, Shape::Value | Shape::Data | Shape::Legacy(_) | Shape::Metadata) {
                descend(step.value, path, dialect, visitor);
            }
            path.pop();
        }
    }
    descend(root, &mut Vec::new(), dialect, visitor);
}
