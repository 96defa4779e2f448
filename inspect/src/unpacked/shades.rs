//! Telling a painted pixel from one that an editor merely stored at a lower depth.

/// Two 16-bit shades that are neighbours at 8 bits are this far apart.
pub(super) const STEP: u16 = 257;
/// Dithering shows in nearly any run of this many pixels.
const RUN: usize = 64;

/// How the shades of a picture changed without being painted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Resaving {
    Exact,
    /// Photoshop works in 15 bits.
    Nearly,
    Rounded,
    HighByte,
    Floored,
    Dithered,
}

impl Resaving {
    /// The strictest way that accounts for nearly all the runs of pixels that the loosest does.
    pub fn between(written: &[u16], read: &[u16]) -> Self {
        let is_8_bit = read.iter().fold(0, |odd, shade| odd | (shade ^ shade >> 8) & 0xFF) == 0;
        let (exact, loosest) = match is_8_bit {
            true => (&[Self::Rounded, Self::HighByte, Self::Floored][..], Self::Dithered),
            false => (&[Self::Exact][..], Self::Nearly),
        };
        let explained =
            |way: Self| written.iter().zip(read).filter(|(a, b)| way.explains(**a, **b)).count();
        // Of equals, the last is taken, and rounding is the likeliest.
        let counts = exact.iter().rev().map(|&way| (explained(way), way));
        let (_, best) = counts.max_by_key(|(count, _)| *count).expect("there is an exact way");
        // Whole runs are compared, since half of the pixels of a faint stroke look like dithering.
        let runs = |way: Self| {
            let explains_all = |(written, read): &(&[u16], &[u16])| {
                written.iter().zip(*read).fold(true, |all, (&a, &b)| all & way.explains(a, b))
            };
            written.chunks(RUN).zip(read.chunks(RUN)).filter(explains_all).count()
        };
        let loosely = runs(loosest);
        if runs(best) >= loosely - loosely / 20 { best } else { loosest }
    }

    /// Whether an untouched pixel that was `written` can have become `read`.
    #[inline]
    pub fn explains(self, written: u16, read: u16) -> bool {
        match self {
            Self::Exact => read == written,
            Self::Nearly => read.abs_diff(written) <= 2,
            Self::Rounded => read.abs_diff(written) <= STEP / 2,
            Self::HighByte => read >> 8 == written >> 8,
            Self::Floored => written.wrapping_sub(read) < STEP && read <= written,
            Self::Dithered => read.abs_diff(written) < STEP,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_saving_is_recognised_and_is_no_edit() {
        let written: Vec<u16> = (0..=u16::MAX).collect();
        type Saving = fn(u32) -> u32;
        let ways: [(Resaving, Saving); 6] = [
            (Resaving::Exact, |shade| shade),
            (Resaving::Nearly, |shade| shade.div_ceil(2) * 65535 / 32768),
            (Resaving::Rounded, |shade| (shade + 128) / 257 * 257),
            (Resaving::HighByte, |shade| shade / 256 * 257),
            (Resaving::Floored, |shade| shade / 257 * 257),
            (Resaving::Dithered, |shade| (shade + shade * 97 % 257) / 257 * 257),
        ];
        for (way, save) in ways {
            let read: Vec<u16> = written.iter().map(|&shade| save(shade.into()) as u16).collect();
            assert_eq!(Resaving::between(&written, &read), way);
            assert!(written.iter().zip(&read).all(|(&a, &b)| way.explains(a, b)), "{way:?}");
        }
    }

    #[test]
    fn a_wide_stroke_of_one_step_is_not_taken_for_dithering() {
        let written: Vec<u16> = (0..3000).map(|x| 10_000 + x * 11).collect();
        let mut read: Vec<u16> = written.iter().map(|shade| (shade + 128) / STEP * STEP).collect();
        read[..1000].iter_mut().for_each(|shade| *shade += STEP);
        assert_eq!(Resaving::between(&written, &read), Resaving::Rounded);
    }
}
