//! Capitals, which a header stores as tile indexes and people read and write as `[x, y]`.

use serde_json::value::RawValue;
use sov_savefmt::json::{self, Document};
use sov_savefmt::{Error, Point, Result, Size};

const KEY: &str = "capital";

/// A list of nations with each capital as a position. One that is no plain index on the map stays.
pub(super) fn as_positions(nations: &str, size: Size) -> String {
    let converted = rewritten(nations, |_, capital| {
        let index = capital.parse().ok().filter(|&index: &usize| index < size.tiles());
        Ok(index.map(|index| format!("[{}]", size.point_at(index))))
    });
    converted.unwrap_or_else(|_| nations.to_owned())
}

/// A list of nations with each capital as an index. One that is as in `original` is not judged.
pub(super) fn as_indexes(nations: &str, original: Option<&str>, size: Size) -> Result<String> {
    let original = original.map(json::compact).unwrap_or_default();
    let original: Vec<&RawValue> = serde_json::from_str(&original).unwrap_or_default();
    rewritten(nations, |number, capital| {
        let was = original.get(number).and_then(|it| Document::parse(it.get().as_bytes()).ok());
        let is_index = capital.parse().is_ok_and(|index: usize| index < size.tiles());
        if is_index || was.is_some_and(|was| was.raw(KEY) == Some(capital)) {
            return Ok(None);
        }
        // This reads `{"x": 1, "y": 2}` too, which is how `inspect` gives a capital.
        let at = serde_json::from_str::<Point<f64>>(capital).ok();
        let at = at.filter(|at| [at.x, at.y].iter().all(|it| *it >= 0.0 && it.fract() == 0.0));
        match at.map(|at| Point::new(at.x as usize, at.y as usize)).filter(|&at| size.contains(at))
        {
            Some(at) => Ok(Some(size.index_of(at).to_string())),
            None => Err(Error::unsuitable(format!(
                "expected the capital of nation {number} as [x, y], a tile of the {size} map, found {}",
                json::excerpt(capital)
            ))),
        }
    })
}

/// Replaces each capital for which `convert`, given its nation's number, has other JSON.
fn rewritten(
    nations: &str,
    convert: impl Fn(usize, &str) -> Result<Option<String>>,
) -> Result<String> {
    let Ok(list) = serde_json::from_str::<Vec<&RawValue>>(nations) else {
        return Ok(nations.to_owned());
    };
    let each = list.into_iter().enumerate().map(|(number, nation)| {
        let Ok(mut nation) = Document::parse(nation.get().as_bytes()) else {
            return Ok(nation.get().to_owned());
        };
        if let Some(capital) = nation.raw(KEY).map(|it| convert(number, it)).transpose()?.flatten()
        {
            nation.set_raw(KEY, &capital)?;
        }
        Ok(nation.text().to_owned())
    });
    Ok(format!("[{}]", each.collect::<Result<Vec<_>>>()?.join(",")))
}
