//! The named members of a type, in the order of their first declaration. A derived type shares its
//! parent's members until it changes one.

use std::sync::Arc;

use rustc_hash::FxHashMap;

/// Up to this many, a scan is faster than a hash, and a copy is cheap.
const SMALL: usize = 16;

pub struct Members<'a, T>(Option<Arc<Table<'a, T>>>);

struct Table<'a, T> {
    entries: Vec<(&'a str, Arc<T>)>,
    positions: FxHashMap<&'a str, usize>,
}

impl<'a, T> Members<'a, T> {
    #[inline]
    fn entries(&self) -> &[(&'a str, Arc<T>)] {
        self.0.as_ref().map_or(&[], |table| &table.entries)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.entries().len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub fn position(&self, name: &str) -> Option<usize> {
        let table = self.0.as_ref()?;
        if table.entries.len() <= SMALL {
            table.entries.iter().position(|entry| entry.0 == name)
        } else {
            table.positions.get(name).copied()
        }
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<&Arc<T>> {
        self.position(name).map(|position| self.at(position).1)
    }

    #[inline]
    pub fn at(&self, position: usize) -> (&'a str, &Arc<T>) {
        let (name, member) = &self.entries()[position];
        (name, member)
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&'a str, &Arc<T>)> + Clone {
        self.entries().iter().map(|(name, member)| (*name, member))
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.iter().map(|(name, _)| name)
    }

    /// Adds a member, or replaces the one of that name in its place.
    pub fn insert(&mut self, name: &'a str, member: impl Into<Arc<T>>) {
        let position = self.position(name);
        let table =
            self.0.get_or_insert_with(|| Arc::new(Table { entries: Vec::new(), positions: FxHashMap::default() }));
        let table = Arc::make_mut(table);
        match position {
            Some(position) => table.entries[position].1 = member.into(),
            None => table.entries.push((name, member.into())),
        }
        if table.entries.len() > SMALL {
            let unindexed = table.entries.iter().enumerate().skip(table.positions.len());
            table.positions.extend(unindexed.map(|(position, entry)| (entry.0, position)));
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
        Self { entries: self.entries.clone(), positions: self.positions.clone() }
    }
}
