//! Nations, points and named features as CSV that a spreadsheet opens as it is.

use std::io;

use serde_json::{Value, json};
use sov_savefmt::{Rect, Result};

use super::records::{
    POINT_COLUMNS, Record, holder, nation_columns, nation_records, point_records, record,
};
use super::{File, TargetFiles};
use crate::features::{Place, Shape, line};
use crate::render::Scene;

#[rustfmt::skip]
const FEATURE_COLUMNS: [&str; 9] =
    ["kind", "name", "named_by", "x", "y", "tiles", "length", "nation", "nation_name"];
/// Without it, Excel reads a file in the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) fn export(scene: &Scene, region: Rect) -> Result<TargetFiles> {
    let named = scene.features()?.places.iter().filter(|place| place.name.is_some());
    let points = point_records(scene, region, false)?.into_iter().map(|point| point.1);
    let files = vec![
        table("nations.csv", &nation_columns(), nation_records(scene, region)?)?,
        table("points.csv", &POINT_COLUMNS, points)?,
        table(
            "features.csv",
            &FEATURE_COLUMNS,
            named.filter_map(|it| feature_record(scene, it, region)),
        )?,
    ];
    let import = json!({ "Encoding": "UTF-8", "Separator": "comma" });
    Ok(TargetFiles {
        files,
        size: region.size,
        import,
        warnings: scene.features()?.warnings.clone(),
    })
}

/// The record of a place, if any of it lies in the region.
fn feature_record(scene: &Scene, place: &Place, region: Rect) -> Option<Record> {
    let (tiles, length) = match &place.shape {
        Shape::Area(area) => (Some(area.within(region).tiles()), None),
        Shape::Course(course) => {
            let pieces = course.pieces_within(region).into_iter();
            (
                None,
                Some(pieces.map(|it| line::length(&course.line[it])).sum::<f32>().round() as usize),
            )
        }
        _ => (None, None),
    };
    let named_by = if place.is_named_by_author { "author" } else { "seed" };
    let (x, y) = (place.at.x, place.at.y);
    let facts = [
        json!(place.kind),
        json!(place.name),
        json!(named_by),
        json!(x),
        json!(y),
        json!(tiles),
        json!(length),
    ];
    let is_shown = tiles.or(length).map_or(region.contains(place.at), |extent| extent > 0);
    is_shown.then(|| record(FEATURE_COLUMNS, facts.into_iter().chain(holder(scene, place.at))))
}

fn table(
    name: &str,
    columns: &[impl AsRef<[u8]>],
    records: impl IntoIterator<Item = Record>,
) -> Result<File> {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    writer.write_record(columns).map_err(io::Error::from)?;
    for record in records {
        writer.write_record(record.values().map(cell)).map_err(io::Error::from)?;
    }
    Ok(File::new(name, writer.into_inner().map_err(|error| error.into_error())?))
}

/// A value as a spreadsheet must be given it. An apostrophe keeps text from being run as a formula.
fn cell(value: &Value) -> String {
    let is_formula = |text: &str| {
        let start = text.trim_start_matches(|it: char| it.is_whitespace() || it.is_control());
        start.starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r'])
    };
    match value {
        Value::String(text) if is_formula(text) => format!("'{text}"),
        Value::String(text) => text.clone(),
        other => other.as_f64().map(|number| number.to_string()).unwrap_or_default(),
    }
}
