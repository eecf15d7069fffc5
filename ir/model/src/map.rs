//! The map type of the IR.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::Text;

/// A map by name, sorted by name. Clones share their entries until one of them changes.
///
/// It is built for reading: `collect` a large one, since `insert` takes linear time.
pub struct Map<V>(Option<Arc<Vec<(Text, V)>>>);

impl<V> Map<V> {
    /// An empty map.
    pub const fn new() -> Self {
        Self(None)
    }

    #[inline]
    fn entries(&self) -> &[(Text, V)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.entries().binary_search_by(|(key, _)| key.as_str().cmp(name))
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries().len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.entries().is_empty()
    }

    /// The value of that name.
    pub fn get(&self, name: &str) -> Option<&V> {
        self.position(name).ok().map(|at| &self.entries()[at].1)
    }

    /// The entry of that name.
    pub(crate) fn entry(&self, name: &str) -> Option<(&str, &V)> {
        self.position(name).ok().map(|at| &self.entries()[at]).map(|(key, value)| (key.as_str(), value))
    }

    /// Whether there is an entry of that name.
    pub fn contains_key(&self, name: &str) -> bool {
        self.position(name).is_ok()
    }

    /// The entries, by name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Text, &V)> + Clone {
        self.entries().iter().map(|(key, value)| (key, value))
    }

    /// The names, in order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &Text> + Clone {
        self.entries().iter().map(|(key, _)| key)
    }

    /// The values, by name.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &V> + Clone {
        self.entries().iter().map(|(_, value)| value)
    }
}

/// The value at a position, in the order of the names.
pub fn value_at<V>(map: &Map<V>, position: usize) -> Option<&V> {
    map.entries().get(position).map(|(_, value)| value)
}

impl<V: Clone> Map<V> {
    fn entries_mut(&mut self) -> &mut Vec<(Text, V)> {
        Arc::make_mut(self.0.get_or_insert_default())
    }

    /// Adds an entry, or replaces the one of that name.
    pub fn insert(&mut self, name: impl Into<Text>, value: V) {
        let name = name.into();
        match self.position(&name) {
            Ok(at) => self.entries_mut()[at].1 = value,
            Err(at) => self.entries_mut().insert(at, (name, value)),
        }
    }

    /// Takes out the entry of that name.
    pub fn remove(&mut self, name: &str) -> Option<V> {
        self.position(name).ok().map(|at| self.entries_mut().remove(at).1)
    }

    /// The value of that name, to change.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut V> {
        self.position(name).ok().map(|at| &mut self.entries_mut()[at].1)
    }

    /// The entries, by name, with values to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Text, &mut V)> {
        self.0.iter_mut().flat_map(|entries| Arc::make_mut(entries).iter_mut()).map(|(key, value)| (&*key, value))
    }
}

impl<V> Default for Map<V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V> Clone for Map<V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<V: PartialEq> PartialEq for Map<V> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.entries(), other.entries()) || self.entries() == other.entries()
    }
}

impl<V: fmt::Debug> fmt::Debug for Map<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl<V> std::ops::Index<&str> for Map<V> {
    type Output = V;

    fn index(&self, name: &str) -> &V {
        self.get(name).unwrap_or_else(|| panic!("no entry named `{name}`"))
    }
}

/// Of two entries with one name, the later stays.
impl<K: Into<Text>, V> FromIterator<(K, V)> for Map<V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut entries: Vec<(Text, V)> = entries.into_iter().map(|(key, value)| (key.into(), value)).collect();
        if entries.is_empty() {
            return Self::new();
        }
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            entries.reverse();
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        }
        entries.shrink_to_fit();
        Self(Some(Arc::new(entries)))
    }
}

impl<V: serde::Serialize> serde::Serialize for Map<V> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, V: serde::Deserialize<'de>> serde::Deserialize<'de> for Map<V> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor<V>(PhantomData<V>);
        impl<'de, V: serde::Deserialize<'de>> serde::de::Visitor<'de> for Visitor<V> {
            type Value = Map<V>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a map")
            }

            fn visit_map<A: serde::de::MapAccess<'de>>(self, access: A) -> Result<Map<V>, A::Error> {
                read_entries(access)
            }
        }
        deserializer.deserialize_map(Visitor(PhantomData))
    }
}

pub(crate) fn read_entries<'de, V, A>(mut access: A) -> Result<Map<V>, A::Error>
where
    V: serde::Deserialize<'de>,
    A: serde::de::MapAccess<'de>,
{
    let mut entries: Vec<(Text, V)> = Vec::new();
    while let Some(entry) = access.next_entry()? {
        entries.push(entry);
    }
    if !entries.is_sorted_by(|a, b| a.0 < b.0) {
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        // Readers disagree on which of two entries counts, so one digest would cover two meanings.
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(serde::de::Error::custom(format!("duplicate key `{}`", pair[0].0.escape_debug())));
        }
    }
    entries.shrink_to_fit();
    Ok(Map((!entries.is_empty()).then(|| Arc::new(entries))))
}

impl<V: schemars::JsonSchema> schemars::JsonSchema for Map<V> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        BTreeMap::<String, V>::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        BTreeMap::<String, V>::json_schema(generator)
    }
}
