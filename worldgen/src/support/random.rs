//! The game's random streams: Johannes Baagøe's Alea, keyed by seed and label.

use sov_savefmt::Seed;

const TWO_32: f64 = 4_294_967_296.0;

/// An endless run of numbers in [0, 1).
pub(crate) struct Stream {
    state: [f64; 3],
    carry: f64,
}

impl Stream {
    pub(crate) fn new(seed: &Seed, label: &str) -> Self {
        let key = format!("{seed}-{label}");
        let mut hash = KeyHash(f64::from(0xEFC8_249D_u32));
        let blanks = [(); 3].map(|()| hash.of(" "));
        let state = blanks.map(|blank| {
            let difference = blank - hash.of(&key);
            if difference < 0.0 { difference + 1.0 } else { difference }
        });
        Self { state, carry: 1.0 }
    }

    #[inline]
    pub(crate) fn draw(&mut self) -> f64 {
        let [first, second, third] = self.state;
        let mixed = 2_091_639.0 * first + self.carry / TWO_32;
        self.carry = f64::from(mixed as i32);
        self.state = [second, third, mixed - self.carry];
        self.state[2]
    }

    /// A whole number below `count`.
    #[inline]
    pub(crate) fn pick(&mut self, count: usize) -> usize {
        (self.draw() * f64::from(count as u32)) as u32 as usize
    }

    pub(crate) fn choose<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.pick(choices.len())]
    }

    /// Fisher and Yates's shuffle, from the end as the game does it.
    #[inline]
    pub(crate) fn shuffle<T>(&mut self, list: &mut [T]) {
        for index in (1..list.len()).rev() {
            list.swap(index, self.pick(index + 1));
        }
    }

    /// A number from `least` up to `least + spread`.
    pub(crate) fn above(&mut self, least: f64, spread: f64) -> f64 {
        least + self.draw() * spread
    }
}

/// Alea's hash, whose state carries over from one text to the next.
struct KeyHash(f64);

impl KeyHash {
    fn of(&mut self, text: &str) -> f64 {
        let wrapped = |value: f64| f64::from(value as u64 as u32);
        for code_unit in text.encode_utf16() {
            let scaled = 0.025_196_032_824_169_38 * (self.0 + f64::from(code_unit));
            let mixed = (scaled - wrapped(scaled)) * wrapped(scaled);
            self.0 = wrapped(mixed) + (mixed - wrapped(mixed)) * TWO_32;
        }
        wrapped(self.0) / TWO_32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_draws(seed: &str, label: &str) -> [f64; 4] {
        let mut stream = Stream::new(&seed.parse().unwrap(), label);
        [(); 4].map(|()| stream.draw())
    }

    #[test]
    fn streams_begin_as_the_games_do() {
        assert_eq!(
            first_draws("42", "elevation"),
            [0.502000714186579, 0.4721572569105774, 0.10804923204705119, 0.2720661780331284]
        );
        assert_eq!(
            first_draws("Île 龍 🐉", "spawn"),
            [0.6997787398286164, 0.8923676237463951, 0.6257012898568064, 0.503726219991222]
        );
    }
}
