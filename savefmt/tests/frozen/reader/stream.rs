//! The page's "Streams".

use std::collections::VecDeque;

pub fn signed(n: i64) -> i64 {
    if n % 2 == 0 { n / 2 } else { -(n + 1) / 2 }
}

/// A token's plain bits and base.
fn range(token: i64) -> (i64, i64) {
    match token {
        0..=7 => (0, token),
        8..=61 => (token / 2 - 2, (2 + token % 2) << (token / 2 - 2)),
        _ => (32, 0),
    }
}

pub fn token(n: i64) -> i64 {
    (0..62).find(|&token| n < range(token).1 + (1 << range(token).0)).unwrap_or(62)
}

pub struct Stream<'a> {
    bytes: &'a [u8],
    position: usize,
    /// Each context's slots, as a token and a rank.
    tables: Vec<Vec<(i64, i64)>>,
    states: VecDeque<i64>,
}

impl<'a> Stream<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut stream = Self { bytes, position: 0, tables: Vec::new(), states: VecDeque::new() };
        assert!(stream.zeros() <= 7);
        stream
    }

    pub fn bits(&mut self, count: i64) -> i64 {
        let start = self.position;
        self.position += count as usize;
        let bit = |at: usize| i64::from(self.bytes[at / 8] >> (at % 8) & 1) << (at - start);
        (start..self.position).map(bit).sum()
    }

    fn zeros(&mut self) -> i64 {
        (0..=12).find(|_| self.bits(1) == 1).unwrap()
    }

    fn gamma(&mut self) -> i64 {
        let zeros = self.zeros();
        (1 << zeros) + self.bits(zeros) - 1
    }

    pub fn read_tables_and_states(&mut self, contexts: usize) {
        self.tables = (0..contexts).map(|_| self.table()).collect();
        self.states = (0..4).map(|_| self.bits(8)).collect();
    }

    fn table(&mut self) -> Vec<(i64, i64)> {
        let (mut root, mut weights) = (0, Vec::new());
        for token in 0..self.gamma() {
            root += signed(self.gamma());
            weights.extend((root > 0).then_some((root * root, token)));
        }
        let Some(&(_, heaviest)) = weights.iter().max() else { return Vec::new() };
        let (used, total) = (weights.len() as i64, weights.iter().map(|(w, _)| w).sum::<i64>());
        let mut shares = [0; 63];
        for (weight, token) in weights {
            shares[token as usize] = 1 + weight * (256 - used) / total;
        }
        shares[heaviest as usize] += 256 - shares.iter().sum::<i64>();
        let mut tokens = [0; 256];
        for (k, token) in (0..63).flat_map(|t| vec![t; shares[t] as usize]).enumerate() {
            tokens[159 * k % 256] = token;
        }
        let lower = |slot: usize| tokens[..slot].iter().filter(|&&t| t == tokens[slot]).count();
        (0..256).map(|s| (tokens[s] as i64, shares[tokens[s]] + lower(s) as i64)).collect()
    }

    pub fn number(&mut self, context: i64) -> i64 {
        let state = self.states.pop_front().unwrap();
        let (token, rank) = self.tables[context as usize][state as usize];
        let b = (0..=8).find(|b| rank << b >= 256).unwrap();
        let next = (rank << b) - 256 + self.bits(b);
        self.states.push_back(next);
        range(token).1 + self.bits(range(token).0)
    }

    pub fn end(self) {
        assert_eq!(self.position, self.bytes.len() * 8);
        assert_eq!(self.states, [0; 4]);
    }
}
