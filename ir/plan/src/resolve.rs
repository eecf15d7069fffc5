//! Takes a reference in an instance, and returns the cell that it names. `scarpia-ir` walks the path.

use scarpia_ir::internal::follow;
use scarpia_ir::{Part, Place, Ref, Step, Text};

use crate::member::{Cell, Member, Role};
use crate::revision::Revision;

impl<'a> Revision<'a> {
    /// The member of an instance that a reference in `from` names, unless only run time can tell.
    pub fn resolve<'r>(&self, from: usize, reference: &'r Ref) -> Option<Cell<'r>>
    where
        'a: 'r,
    {
        if let Some(id) = &reference.entity {
            return self.cell_at(self.seen_from(from, id)?, Part::Whole, reference);
        }
        self.fulfilment(reference.requirement.as_ref()?)?;
        if !matches!(reference.via.as_slice(), [Step::Target | Step::TargetCapability]) {
            return None;
        }
        let Ok(reached) = follow(self, Some(from), reference, &mut &self.recorded);
        let [Place::Inside { entity, part }] = reached.places[..] else { return None };
        self.cell_at(entity, part, reference)
    }

    /// The member that a reference names, at a place that its path has reached.
    fn cell_at<'r>(&self, instance: usize, reached: Part<'_>, reference: &'r Ref) -> Option<Cell<'r>>
    where
        'a: 'r,
    {
        let it = self.instance(instance);
        // The name is taken from the document, which outlives the walk.
        let part = match reached {
            Part::Capability(name) => Part::Capability(it.capabilities().keys().find(|key| *key == name)?),
            _ => Part::Whole,
        };
        let member = |role, name: &'r Text| Member { part: part.narrowed_by(reference), role, name };
        let member = match (&reference.attribute, &reference.property, &reference.artifact) {
            (Some(name), ..) if it.slot(member(Role::Attribute, name)).is_some() => member(Role::Attribute, name),
            (Some(name), ..) | (_, Some(name), _) => member(Role::Property, name),
            (.., Some(name)) => member(Role::Artifact, name),
            _ => return None,
        };
        Some(Cell { instance, member })
    }
}
