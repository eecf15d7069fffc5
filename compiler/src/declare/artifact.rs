//! An artifact's definition. In Simple Profile, a template's definition may only add to that of its type.

use std::sync::Arc;

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;

#[derive(Clone)]
pub struct Artifact<'a> {
    pub key: Node<'a>,
    pub body: Node<'a>,
    /// The definition that this one adds to.
    earlier: Option<Arc<Artifact<'a>>>,
}

impl<'a> Artifact<'a> {
    /// One that stands by itself.
    pub fn new(key: Node<'a>, body: Node<'a>) -> Self {
        Self { key, body, earlier: None }
    }

    /// A template's definition. If it is complete, it replaces the earlier one.
    pub fn over(earlier: Option<&Arc<Self>>, key: Node<'a>, body: Node<'a>) -> Self {
        let is_complete = body.is_short() || (body.entry(Key::Type).is_some() && body.entry(Key::File).is_some());
        let adds = key.is_simple_profile() && !is_complete;
        Self { key, body, earlier: earlier.filter(|_| adds).cloned() }
    }

    /// The latest first.
    pub fn bodies(&self) -> impl Iterator<Item = Node<'a>> + Clone {
        std::iter::successors(Some(self), |artifact| artifact.earlier.as_deref()).map(|artifact| artifact.body)
    }

    /// The latest body that has a keyname. What is said of one file does not pass on to another.
    pub fn body_with(&self, keyname: Key) -> Node<'a> {
        let has = |body: Node<'a>, keyname| body.entry(keyname).is_some() || (body.is_short() && keyname == Key::File);
        let describes_file = matches!(keyname, Key::Checksum | Key::ChecksumAlgorithm | Key::ArtifactVersion);
        let mut bodies = self.bodies();
        bodies.find(|body| has(*body, keyname) || (describes_file && has(*body, Key::File))).unwrap_or(self.body)
    }

    pub fn field(&self, keyname: Key) -> Option<Node<'a>> {
        self.body_with(keyname).field(keyname)
    }

    pub fn text(&self, keyname: Key) -> Option<&'a str> {
        self.field(keyname)?.as_name()
    }

    pub fn file(&self) -> Option<Node<'a>> {
        self.body_with(Key::File).field_or_short(Key::File)
    }
}
