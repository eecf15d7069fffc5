//! The named members of a type, in the order of their first declaration. A derived type shares its
//! parent's members, so a change costs little however many there are.

use std::sync::Arc;

use rpds::{HashTrieMapSync, VectorSync};

/// Up to this many, a scan is faster than a hash, and a copy is cheap.
const FEW: usize = 24;

pub struct Members<'a, T>(Option<Arc<Table<'a, T>>>);

type Entry<'a, T> = (&'a str, Arc<T>);

struct Table<'a, T> {
    first: Vec<Entry<'a, T>>,
    /// Those past the first [`FEW`], with their positions, in trees that a copy shares.
    rest: Option<Box<Rest<'a, T>>>,
}

type Rest<'a, T> = (VectorSync<Entry<'a, T>>, HashTrieMapSync<&'a str, usize>);

impl<'a, T> Members<'a, T> {
    #[inline]
    fn first(&self) -> &[Entry<'a, T>] {
        self.0.as_ref().map_or(&[], |table| &table.first)
    }

    #[inline]
    fn rest(&self) -> Option<&Rest<'a, T>> {
        self.0.as_ref()?.rest.as_deref()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.first().len() + self.rest().map_or(0, |(entries, _)| entries.len())
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub fn position(&self, name: &str) -> Option<usize> {
        self.first().iter().position(|entry| entry.0 == name).or_else(|| self.rest()?.1.get(name).copied())
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<&Arc<T>> {
        self.position(name).map(|position| self.at(position).1)
    }

    #[inline]
    pub fn at(&self, position: usize) -> (&'a str, &Arc<T>) {
        let (name, member) = match self.rest() {
            Some((entries, _)) if position >= FEW => &entries[position - FEW],
            _ => &self.first()[position],
        };
        (name, member)
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&'a str, &Arc<T>)> + Clone {
        (0..self.len()).map(|position| self.at(position))
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.iter().map(|(name, _)| name)
    }

    /// Adds a member, or replaces the one of that name in its place.
    pub fn insert(&mut self, name: &'a str, member: impl Into<Arc<T>>) {
        let position = self.position(name).unwrap_or(self.len());
        let entry = (name, member.into());
        let table = Arc::make_mut(self.0.get_or_insert_with(|| Arc::new(Table { first: Vec::new(), rest: None })));
        match position.checked_sub(FEW) {
            None if position < table.first.len() => table.first[position] = entry,
            None => table.first.push(entry),
            Some(later) => {
                let (entries, positions) = &mut **table.rest.get_or_insert_default();
                if later < entries.len() {
                    entries.set_mut(later, entry);
                } else {
                    entries.push_back_mut(entry);
                    positions.insert_mut(name, position);
                }
            }
        }
    }
}

impl<T> Default for Members<'_, T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Clone for Members<'_, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Clone for Table<'_, T> {
    fn clone(&self) -> Self {
        Self { first: self.first.clone(), rest: self.rest.clone() }
    }
}
