//! Checks comprehensions, map literals, and selection from a computed value.
//!
//! A comprehension over a list value becomes the call `for`. One over nodes or relationships is unrolled into `keep`,
//! with a condition and a value for each, since a reference names its entity.

use std::ops::Range;

use scarpia_grammar::expression::{Comprehension, Expression, Kind, Segment};
use scarpia_ir::internal::Base;
use scarpia_ir::{Builtin, Expr, Schema};

use super::path::{Place, ROOTS};
use super::types::{list_of, map_of, plain};
use super::{Bound, ErrorKind, Failure, Outcome, Scope, boolean};
use crate::{Entity, Owner};

/// Nested comprehensions multiply, and each entity of one that is unrolled takes memory.
const MAX_UNROLLED: usize = 1_000_000;

/// What a comprehension has given a name to.
pub(super) struct Item<'g> {
    pub name: String,
    pub place: Place<'g>,
}

/// The condition and the value for one entry of a comprehension.
struct Entry {
    condition: Expr,
    value: Bound,
}

impl<'g> Scope<'_, 'g> {
    pub(super) fn item(&self, name: &str) -> Option<&Place<'g>> {
        self.items.iter().rfind(|item| item.name == name).map(|item| &item.place)
    }

    pub(super) fn comprehension(
        &mut self,
        parts: &Comprehension,
        range: &Range<usize>,
        hint: Option<&Schema>,
    ) -> Outcome {
        if ROOTS.contains(&parts.name.as_str()) {
            let message = format!("paths already start at `{}`, so a comprehension needs another name", parts.name);
            return Err(Failure::new(ErrorKind::Syntax, &parts.name_range, message));
        }
        if let Some(bound) = self.binder.shared.get(&(range.start, range.end)) {
            return Ok(bound.clone());
        }
        let gaps = self.gaps;
        let uses_of_self = self.uses_of_self;
        let hint = hint.map(|hint| self.entry(hint));
        let listed = match &parts.list.kind {
            // A path that fails is reported when it is bound as a value.
            Kind::Path(segments) => self.walk(segments, &parts.list.range).ok(),
            _ => None,
        };
        let bound = match listed {
            Some(Place::Each(places)) if places.iter().any(|place| !matches!(place, Place::Value(_))) => {
                self.over_entities(parts, places, hint.as_ref())?
            }
            Some(Place::Unlisted(why, example)) => why.list_of(self.entry_for(parts, *example, hint.as_ref())?.value),
            Some(Place::Instances(name, _)) => {
                let failure = Failure::mismatch(&parts.list.range, "`for` needs a list".into());
                return Err(failure.help(format!("write `{name}[*]` for a list of all")));
            }
            _ => self.over_values(parts, hint.as_ref())?,
        };
        let is_shared = self.items.is_empty() && self.gaps == gaps && self.uses_of_self == uses_of_self;
        Ok(if is_shared { self.share(range, bound) } else { bound })
    }

    fn entry_for(&mut self, parts: &Comprehension, place: Place<'g>, hint: Option<&Schema>) -> Outcome<Entry> {
        self.items.push(Item { name: parts.name.clone(), place });
        let condition = parts.condition.as_ref().map(|condition| self.expect(condition, &boolean())).transpose();
        let value = self.value(&parts.value, hint);
        self.items.pop();
        Ok(Entry { condition: condition?.map_or(Expr::Literal(true.into()), |it| it.expr), value })
    }

    fn over_values(&mut self, parts: &Comprehension, hint: Option<&Schema>) -> Outcome {
        let list = self.value(&parts.list, None);
        let base = self.base(&list.schema);
        if !matches!(base, Base::List | Base::Any) {
            let message = format!("`for` needs a list, but this is {}", self.describe(&list.schema));
            let failure = Failure::mismatch(&parts.list.range, message);
            return Err(if base == Base::Map { failure.help("take its `keys` or `values`") } else { failure });
        }
        let name = Expr::Literal(parts.name.as_str().into());
        let item =
            Bound { expr: Expr::call(Builtin::Item, None, vec![name.clone()]), schema: self.entry(&list.schema) };
        let Entry { condition, value } = self.entry_for(parts, Place::Value(item), hint)?;
        let expr = Expr::call(Builtin::For, None, vec![name, list.expr, condition, value.expr]);
        Ok(Bound { expr, schema: list_of(value.schema) })
    }

    fn over_entities(&mut self, parts: &Comprehension, mut places: Vec<Place<'g>>, hint: Option<&Schema>) -> Outcome {
        // A requirement with no target is no relationship yet.
        places.retain(|place| match place {
            Place::Owner(Owner { entity: link @ Entity::Open(_), .. }) => self.reader.target(*link).is_some(),
            _ => !matches!(place, Place::Beyond),
        });
        self.unrolled += places.len();
        if self.unrolled > MAX_UNROLLED {
            let message = format!("the comprehensions go through more than {MAX_UNROLLED} nodes and relationships");
            return Err(Box::new(Failure { is_final: true, ..*Failure::mismatch(&parts.list.range, message) }));
        }
        self.gaps += usize::from(places.is_empty());
        let mut entries = Vec::with_capacity(places.len());
        for place in places {
            entries.push(self.entry_for(parts, place, hint)?);
        }
        let schema = list_of(self.common_type(entries.iter().map(|entry| &entry.value.schema)));
        let args = entries.into_iter().flat_map(|entry| [entry.condition, entry.value.expr]).collect();
        Ok(Bound { expr: Expr::call(Builtin::Keep, None, args), schema })
    }

    /// Where a path starts whose first name is bound. A relationship stands for its target, unless it has what follows.
    pub(super) fn start_at_item(&self, item: Place<'g>, next: Option<&Segment>) -> Place<'g> {
        let Place::Owner(owner @ Owner { entity: Entity::Relationship(_) | Entity::Open(_), .. }) = item else {
            return item;
        };
        let is_own = match next {
            Some(Segment::Name(name, _)) => {
                matches!(name.as_str(), "source" | "target") || self.reader.attribute(owner, name).is_some()
            }
            _ => false,
        };
        if is_own { item } else { self.end(owner.entity, "target") }
    }

    pub(super) fn map(&mut self, entries: &[[Expression; 2]], hint: Option<&Schema>) -> Outcome {
        let mut args = Vec::with_capacity(entries.len() * 2);
        let mut schemas = Vec::with_capacity(entries.len());
        for [written, value] in entries {
            let key = match written.as_bare_name().filter(|name| self.item(name).is_none()) {
                Some(name) => Bound { expr: Expr::Literal(name.into()), schema: plain("string") },
                None => self.value(written, None),
            };
            if matches!(self.base(&key.schema), Base::List | Base::Map | Base::Record) {
                let message = format!("a key is one plain value, but this is {}", self.describe(&key.schema));
                return Err(Failure::mismatch(&written.range, message));
            }
            let name = key.expr.as_literal().and_then(|key| key.as_str());
            let field = hint.and_then(|hint| self.data_type(hint)?.properties.get(name?)).map(|it| it.schema());
            let value = self.value(value, field.or_else(|| hint.map(|hint| self.entry(hint))).as_ref());
            args.extend([key.expr, value.expr]);
            schemas.push(value.schema);
        }
        Ok(Bound { expr: Expr::call(Builtin::Map, None, args), schema: map_of(self.common_type(schemas.iter())) })
    }

    pub(super) fn select(&mut self, whole: &Expression, segments: &[Segment], range: &Range<usize>) -> Outcome {
        let mut place = Place::Value(self.value(whole, None));
        for segment in segments {
            place = self.step(place, segment)?;
        }
        self.finish(place, range)
    }
}
