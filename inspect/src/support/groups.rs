//! Disjoint sets.

/// Numbered things that are merged into groups, each led by its lowest member.
pub(crate) struct Groups(Vec<u32>);

impl Groups {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    /// Makes one group of those that two members are in.
    pub fn join(&mut self, a: usize, b: usize) {
        let [a, b] = [a, b].map(|member| self.leader(member));
        self.0[a.max(b)] = a.min(b) as u32;
    }
}
