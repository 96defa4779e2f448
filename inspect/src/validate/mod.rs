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

mod case;
mod places;
mod seed;
#[cfg(test)]
pub(crate) mod tests;
mod tiles;

use sov_savefmt::items::Lands;
use sov_savefmt::{Code, Contents, Finding, Result, Salvage, Save};
use sov_worldgen::Recipe;

pub(crate) use self::case::{Case, examine};
use self::places::Places;
pub(crate) use self::seed::SEA_LEVEL_SLACK;
pub use self::tiles::bad_tiles;

/// What to check a save against, beyond itself.
#[derive(Clone, Copy, Default)]
pub struct Options<'o> {
    /// Whether to generate the world again and compare its terrain.
    pub deep: bool,
    /// The recipe to generate it with, in place of the one that the save records or implies.
    pub recipe: Option<&'o Recipe>,
    /// The lands that the save's moved items belong to.
    pub lands: Option<&'o Lands>,
}

/// All that is wrong with a save, the cause of any damage first. It fails only for lack of memory.
pub fn validate(contents: &Contents, options: &Options) -> Result<Vec<Finding>> {
    examine(contents, |mut case| {
        if let Some(remains) = case.remains()? {
            case.check_values(&remains, options.lands);
            if options.deep {
                let mismatches = compare_with_seed(&case, &remains, options.recipe)?;
                case.findings.extend(mismatches);
            }
        }
        Ok(case.findings)
    })
}

/// As [`validate`], for a program that leaves the generators out. A delta needs its `base`.
pub fn findings(contents: &Contents, base: Option<&Save>) -> Result<Vec<Finding>> {
    examine(contents, |mut case| {
        if let Some(remains) = case.remains_on(base)? {
            case.check_values(&remains, None);
        }
        Ok(case.findings)
    })
}

/// The `bad-value` findings of a loaded save: at most one for each layer and header field. They
/// are placed by layer and tiles, since a save in memory has no byte offsets.
pub fn bad_values(save: &Save) -> Vec<Finding> {
    let places = Places::default();
    let fields = save.header.check_values().into_iter().map(|finding| places.in_header(finding));
    fields
        .chain(tiles::check(&save.layers, Some(&save.header), &Default::default(), places))
        .collect()
}

fn compare_with_seed(
    case: &Case,
    remains: &Salvage,
    recipe: Option<&Recipe>,
) -> Result<Vec<Finding>> {
    let Some(header) = &remains.header else { return Ok(Vec::new()) };
    let base = case.reading().summary().and_then(|summary| summary.base);
    match seed::origin(header, base, recipe) {
        Ok(origin) => seed::check(remains, header, &origin, case.places()),
        Err(reason) => {
            let message = format!("the terrain was not compared with its seed: {}", reason.message);
            Ok(vec![Finding::warning(Code::NotCompared, message)])
        }
    }
}
