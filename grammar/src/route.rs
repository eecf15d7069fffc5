//! The names of a service, as files that are not TOSCA write them: scenarios, inputs files and scarpia.toml.
//!
//! Whoever reads such a file says which way leads to each name, and the compiler follows that way to a definition.

use crate::Span;
use crate::keynames::Key;
use crate::yaml::Node;

/// One step of the way from a service to something in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hop {
    /// A name, or a keyword of a path.
    Name(String),
    /// The definitions under a keyname. Events and operations are named as `Interface.name` there.
    Section(Key),
    /// Any node, any instance, or any entry of a list or a map.
    Any,
    /// What a comprehension's variable stands for.
    Item,
    /// The values that a slot may have.
    Values,
}

/// A name, with the way to the place in which it is looked up.
#[derive(Clone, Debug)]
pub struct Mention {
    pub route: Vec<Hop>,
    pub name: String,
    /// It may take in quotes.
    pub span: Span,
}

impl Mention {
    pub fn new(route: &[Hop], name: &str, span: Span) -> Self {
        Self { route: route.to_vec(), name: name.to_owned(), span }
    }

    /// The way to what it names.
    pub fn onward(&self) -> Vec<Hop> {
        with(&self.route, Hop::Name(self.name.clone()))
    }
}

/// A route, and one more step.
pub fn with(route: &[Hop], hop: Hop) -> Vec<Hop> {
    route.iter().cloned().chain([hop]).collect()
}

/// The keys and the scalars of a value, at any depth. `route` leads to its slot, or to the slots that its keys name.
pub fn in_value(value: Node<'_>, route: &[Hop]) -> Vec<Mention> {
    if value.is_scalar() {
        return vec![Mention::new(&with(route, Hop::Values), value.text(), value.span())];
    }
    let mut found: Vec<Mention> =
        value.items().iter().flat_map(|item| in_value(item, &with(route, Hop::Any))).collect();
    for (key, inner) in value.entries() {
        let mention = Mention::new(route, key.text(), key.span());
        let below = in_value(inner, &mention.onward());
        found.push(mention);
        found.extend(below);
    }
    found
}

/// The names in a file of input values, which may all stand under `inputs`.
pub fn in_inputs_file(root: Node<'_>) -> Vec<Mention> {
    let wrapped = root.get("inputs").filter(|_| root.entries().len() == 1);
    [root].into_iter().chain(wrapped).flat_map(|values| in_value(values, &[Hop::Section(Key::Inputs)])).collect()
}
