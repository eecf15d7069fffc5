//! Names a slot or an artifact within its instance, and displays it as the path that a plan gives it.

use std::fmt;

use scarpia_ir::Part;
use scarpia_ir::internal::display::Key;

/// What kind of member it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role<'a> {
    /// A property.
    Property,
    /// An attribute.
    Attribute,
    /// An artifact.
    Artifact,
    /// An input of this operation.
    Input(&'a str),
}

/// A slot or an artifact, from its entity. It displays as a path, such as `capabilities.host.properties.cpus`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member<'a> {
    /// What holds it.
    pub part: Part<'a>,
    /// What it is there.
    pub role: Role<'a>,
    /// Its name.
    pub name: &'a str,
}

/// A member of one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell<'a> {
    /// The instance's number.
    pub instance: usize,
    /// Which of its members.
    pub member: Member<'a>,
}

impl fmt::Display for Member<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.part {
            Part::Capability(name) => write!(f, "capabilities{}.", Key(name))?,
            Part::Interface(name) => write!(f, "interfaces{}.", Key(name))?,
            _ => {}
        }
        match self.role {
            Role::Property => f.write_str("properties")?,
            Role::Attribute => f.write_str("attributes")?,
            Role::Artifact => f.write_str("artifacts")?,
            Role::Input(operation) => write!(f, "operations{}.inputs", Key(operation))?,
        }
        write!(f, "{}", Key(self.name))
    }
}
