//! The representation graph as data: templates, their instances, relationships and computed values.
//!
//! Nothing here checks or computes a value. The other parts of `resolve` fill it, and later phases read it.

mod assignment;
mod cursor;
mod entity;
mod links;
mod lookup;
mod names;
mod order;
mod slots;
mod template;
mod value;

pub use assignment::{Assignment, Scope, Target};
pub use cursor::{Cursor, Sketch, TargetPart};
pub use entity::{
    Behavior, Collective, Entities, Entity, EntityId, EntityKind, Existence, Instance, Link, Open, Part, Place,
};
use indexmap::IndexMap;
pub use links::RequirementState;
pub use names::Names;
pub use order::{Order, order_by_tiers};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use scarpia_ir::Text;
use slots::Slots;
pub use slots::{SlotId, SlotState, parts, slot_count};
pub use template::{Bodies, Instances, Scaling, Template, directive};
pub use value::{Traits, Typed};

use crate::declare::Model;

pub struct Graph<'a> {
    pub model: &'a Model<'a>,
    pub templates: Vec<Template<'a>>,
    pub template_names: FxHashMap<&'a str, u32>,
    pub relationship_templates: FxHashMap<&'a str, Template<'a>>,
    pub assignments: Vec<Assignment<'a>>,
    /// By node template and requirement, as positions: how many targets it takes from the outer node.
    pub handed: FxHashMap<(u32, u32), usize>,
    pub groups: IndexMap<&'a str, EntityId, FxBuildHasher>,
    pub policies: IndexMap<&'a str, EntityId, FxBuildHasher>,

    pub entities: Entities<'a>,
    pub slots: Slots<'a>,
    pub values: Vec<Typed<'a>>,
    /// For each node, one for each requirement.
    pub requirement_states: Vec<RequirementState>,
    /// The relationships of each requirement of each node, one run after the other.
    pub outgoing_links: Vec<EntityId>,

    /// The entity behind each id that a reference names.
    pub referenced: FxHashMap<Text, EntityId>,
    /// The properties that an output mapping writes, once it is known.
    pub mapped: Option<FxHashSet<(Place, &'a str)>>,
    /// The interface, operation and output of each `get_operation_output`.
    pub captured_outputs: FxHashMap<EntityId, Vec<[&'a str; 3]>>,
}

impl<'a> Graph<'a> {
    pub fn new(model: &'a Model<'a>) -> Self {
        Self {
            model,
            templates: Vec::new(),
            template_names: FxHashMap::default(),
            relationship_templates: FxHashMap::default(),
            assignments: Vec::new(),
            handed: FxHashMap::default(),
            groups: IndexMap::default(),
            policies: IndexMap::default(),
            entities: Entities::default(),
            slots: Slots::default(),
            values: Vec::new(),
            requirement_states: Vec::new(),
            outgoing_links: Vec::new(),
            referenced: FxHashMap::default(),
            mapped: None,
            captured_outputs: FxHashMap::default(),
        }
    }
}
