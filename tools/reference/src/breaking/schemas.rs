//! Tells whether the new type of a value takes all that the old one took.
//!
//! It looks only at what one use adds to a data type. The data type itself is compared once, by itself.

use scarpia_compiler::internal::profile::{Base, Formula, Profile, Property, Schema, Type, TypeIndex};
use scarpia_compiler::{Code, Span};

use super::Comparison;
use super::change::{Change, Whom, quoted};
use super::implication::is_implied;
use super::values::{Role, is_same_preset};
use crate::wording::condition;

/// A data type may hold itself, so the comparison needs an end.
const MAX_DEPTH: usize = 64;

/// A schema, with the place at which a change in its type is shown.
#[derive(Clone, Copy)]
pub struct Use<'p> {
    pub schema: &'p Schema,
    pub span: &'p Span,
}

impl<'p> From<&'p Property> for Use<'p> {
    fn from(own: &'p Property) -> Self {
        Self { schema: &own.schema, span: &own.type_span }
    }
}

#[derive(Clone, Copy)]
enum Part {
    Keys,
    Entries,
}

impl Part {
    fn of(self, schema: &Schema) -> Option<&Schema> {
        match self {
            Self::Keys => schema.key.as_deref(),
            Self::Entries => schema.entry.as_deref(),
        }
    }

    /// That of the use, or else that of its data type, or else the one that the language implies.
    fn effective<'p>(self, profile: &'p Profile, schema: &'p Schema) -> Option<&'p Schema> {
        let implied = if matches!(self, Self::Keys) { Base::String } else { Base::Any };
        let stated = self.of(schema).or(self.of(&profile.types[schema.type_index].schema));
        stated.or_else(|| profile.types.iter().find(|own| own.base == implied).map(|own| &own.schema))
    }
}

impl Comparison<'_> {
    pub(super) fn data_type(&self, old: &Type, new: &Type) -> Vec<Change> {
        let old = Use { schema: &old.schema, span: &old.body.span };
        let new = Use { schema: &new.schema, span: &new.body.span };
        self.refinements(old, new, 0)
    }

    pub(super) fn schema(&self, old: Use<'_>, new: Use<'_>, depth: usize) -> Vec<Change> {
        let (from, to) = (old.schema.type_index, new.schema.type_index);
        let changed = |detail| vec![Change::new(Code::ChangedType, new.span, detail, Whom::Everyone).was(old.span)];
        if depth > MAX_DEPTH {
            return changed("has a type that is nested too deeply to compare".to_owned());
        }
        if !self.is_same_type(from, to) && !self.is_widened(from, to) {
            return changed(self.other_type("type", Some(from), Some(to)));
        }
        self.refinements(old, new, depth)
    }

    /// A parent is wider only if it has all the fields and units of its child, and fills in the same defaults.
    fn is_widened(&self, from: TypeIndex, to: TypeIndex) -> bool {
        let old = &self.old.types[from];
        let new = &self.new.types[to];
        let mut fields = old.body.properties.iter();
        let keeps_values = fields.all(|(name, field)| match new.body.properties.get(name) {
            Some(counterpart) => {
                let is_newly_required = counterpart.is_required && !field.is_required;
                is_same_preset(field, counterpart)
                    && field.is_sensitive == counterpart.is_sensitive
                    && !is_newly_required
            }
            None => new.base == Base::Any && field.preset().is_none() && !field.is_sensitive,
        });
        let keeps_units = old.units.as_ref().is_none_or(|old| {
            let has_all = |new: &scarpia_ir::Map<_>| old.sizes.iter().all(|(unit, size)| new.get(unit) == Some(size));
            new.units.as_ref().is_some_and(|new| has_all(&new.sizes))
        });
        let is_any = new.file.is_none() && new.base == Base::Any;
        keeps_values && keeps_units && (is_any || self.is_covered(from, to))
    }

    fn refinements(&self, old: Use<'_>, new: Use<'_>, depth: usize) -> Vec<Change> {
        let mut changes = self.validation(old, new);
        for part in [Part::Keys, Part::Entries] {
            changes.extend(self.keys_or_entries(part, old, new, depth));
        }
        let old_fields = &self.old.types[old.schema.type_index].body.properties;
        let new_fields = &self.new.types[new.schema.type_index].body.properties;
        let only_old = old.schema.fields.keys().filter(|name| !new.schema.fields.contains_key(*name));
        for name in new.schema.fields.keys().chain(only_old) {
            let before = old.schema.fields.get(name).or(old_fields.get(name));
            let found = match (before, new.schema.fields.get(name).or(new_fields.get(name))) {
                (Some(before), Some(after)) => self.property(Role::Field, before, after, depth + 1),
                (None, Some(after)) => Vec::from_iter(self.added_value(Role::Field, after)),
                (Some(before), None) => {
                    vec![Change::new(Code::RemovedMember, &before.span, "is removed", Whom::TemplatesAndDerivedTypes)]
                }
                (None, None) => Vec::new(),
            };
            let mut found = found.into_iter().map(|change| change.inside("property", name)).collect();
            self.drop_changes_of(old.schema.type_index, &mut found);
            changes.append(&mut found);
        }
        changes
    }

    fn keys_or_entries(&self, part: Part, old: Use<'_>, new: Use<'_>, depth: usize) -> Vec<Change> {
        let is_stated = part.of(old.schema).is_some() || part.of(new.schema).is_some();
        if !is_stated && self.is_same_type(old.schema.type_index, new.schema.type_index) {
            return Vec::new();
        }
        let Some((before, after)) = part.effective(self.old, old.schema).zip(part.effective(self.new, new.schema))
        else {
            return Vec::new();
        };
        let mut changes = self.schema(Use { schema: before, ..old }, Use { schema: after, ..new }, depth + 1);
        let ending = if matches!(part, Part::Keys) { " for its keys" } else { " for its entries" };
        for change in changes.iter_mut().filter(|change| !change.detail.ends_with(ending)) {
            change.detail += ending;
        }
        changes
    }

    fn validation(&self, old: Use<'_>, new: Use<'_>) -> Vec<Change> {
        let of_type = &self.old.types[old.schema.type_index].schema.validation;
        let premises: Vec<&Formula> = old.schema.validation.iter().chain(of_type).collect();
        let unproved = new.schema.validation.iter().filter(|clause| !is_implied(&premises, clause));
        let change = |clause: &Formula| {
            let detail = format!("now needs {}", quoted(&condition(self.new, new.schema, clause)));
            let earlier = old.schema.validation.last().map_or(old.span, |earlier| &earlier.span);
            Change::new(Code::NarrowedValidation, &clause.span, detail, Whom::TemplatesAndDerivedTypes).was(earlier)
        };
        unproved.map(change).collect()
    }
}
