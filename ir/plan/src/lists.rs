//! Adjacency lists, for the edges of graphs with a million of them.

/// Lists of numbers, by a number, in one allocation.
#[derive(Default)]
pub(crate) struct Lists {
    starts: Vec<usize>,
    items: Vec<usize>,
}

impl Lists {
    /// Groups the second of each pair by the first, which is below `count`, and keeps their order.
    pub fn new(count: usize, pairs: impl Iterator<Item = (usize, usize)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        pairs.clone().for_each(|(key, _)| starts[key + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut items = vec![0; starts[count + 1]];
        for (key, item) in pairs {
            items[starts[key + 1]] = item;
            starts[key + 1] += 1;
        }
        Self { starts, items }
    }

    /// All the lists, one after another.
    pub fn into_items(self) -> Vec<usize> {
        self.items
    }

    pub fn of(&self, key: usize) -> &[usize] {
        &self.items[self.starts[key]..self.starts[key + 1]]
    }
}
