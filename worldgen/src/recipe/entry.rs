//! Where the tables of a list are written, so that an error in one can name its line.

/// The byte offsets of one table and of each of its keys.
pub(crate) struct Entry {
    pub start: usize,
    pub keys: Vec<(String, usize)>,
}

impl Entry {
    /// Where a key is, or else the table.
    pub fn offset_of(&self, key: &str) -> usize {
        self.keys.iter().find(|(name, _)| name == key).map_or(self.start, |found| found.1)
    }
}
