//! Whether a save can be trusted: its structure, every value, and agreement between its parts.
//!
//! ```
//! use sov_inspect::validate::{Options, validate};
//! use sov_savefmt::{Code, Contents, FormatVersion, Meta, Save, Size};
//! use sov_worldgen::{Recipe, generate};
//!
//! let meta = Meta { id: "a".into(), name: "Isle".into(), seed: 7.into(), created_at: 0 };
//! let world = generate(&meta.seed, &Recipe::classic(Size::new(40, 30)), &|_| ())?;
//! let mut bytes = Save::of_world(&meta, world)?.encode(FormatVersion::V1)?;
//! bytes.pop();
//!
//! let findings = validate(&Contents::new(bytes)?, &Options::default())?;
//! assert_eq!(findings[0].code, Code::Truncated);
//! # Ok::<(), sov_savefmt::Error>(())
//! ```

mod seed;

use sov_savefmt::items::Lands;
use sov_savefmt::{Base, Code, Contents, Finding, Reading, Result, Save};
use sov_worldgen::{Recipe, seed_base};

use crate::damage::{self, Diagnosis, Hints, diagnose};
pub use crate::values::{bad_tiles, bad_values};

/// What to check a save against, beyond itself.
#[derive(Clone, Copy, Default)]
pub struct Options<'o> {
    /// Whether to generate the world again even with no sign of damage, and report every change
    /// to its terrain.
    pub deep: bool,
    /// The recipe to generate it with, in place of the one that the save records or implies.
    pub recipe: Option<&'o Recipe>,
    /// The lands that the save's moved items belong to.
    pub lands: Option<&'o Lands>,
}

/// All that is wrong with a save, the cause of any damage first. It fails only for lack of memory.
pub fn validate(contents: &Contents, options: &Options) -> Result<Vec<Finding>> {
    if !options.deep {
        return Ok(diagnose(contents)?.findings_with_values(options.lands));
    }
    let save = Diagnosis::read(contents, Hints::default(), seed_base)?;
    let (save, world) = damage::seed::conclude(save, options.recipe)?;
    let mismatches = world.map(|world| seed::mismatches(&save, world)).unwrap_or_default();
    Ok([save.findings_with_values(options.lands), mismatches].concat())
}

/// As [`validate`], for a program that leaves the generators out. It judges a hole by the shape of
/// its bytes alone. A delta needs its `base`.
pub fn findings(contents: &Contents, base: Option<&Save>) -> Result<Vec<Finding>> {
    let named = |reading: &Reading| {
        let named = reading.summary().and_then(|summary| summary.base).zip(base);
        named.map(|(name, base)| Ok(Base::new(name, base.clone().into_owned()?))).transpose()
    };
    Ok(Diagnosis::read(contents, Hints::default(), named)?
        .conclude_alone()
        .findings_with_values(None))
}

/// Whether [`validate`] would generate the world to compare with, and so may find more than
/// [`findings`] does. It links no generator, and says no of a delta.
pub fn is_suspect(contents: &Contents) -> Result<bool> {
    Ok(Diagnosis::read(contents, Hints::default(), |_| Ok(None))?.is_suspect())
}

/// Whether a finding is damage to a save, of a kind that [`repair`](crate::repair) mends.
pub fn is_mendable(finding: &Finding) -> bool {
    use Code::*;
    let is_structural = matches!(
        finding.code,
        Truncated
            | Shifted
            | TornWrite
            | HeaderLength
            | HeaderDamaged
            | LayerSize
            | Checksum
            | LineEndings
            | TextDecoded
            | Wrapped
    );
    finding.is_error() && (is_structural || finding.place.layer.is_some())
}
