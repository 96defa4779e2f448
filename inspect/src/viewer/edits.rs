//! The edits that an author can click out on the map.

use serde_json::{Value, json};
use sov_savefmt::{Biome, Resource};
use sov_worldgen::edit::Kind;

use crate::features::Features;

/// Each kind with its `forms`, which say how the clicked tiles are written for each shape that it
/// takes, and the `fields` that it needs besides.
pub(super) fn templates(features: &Features) -> Value {
    let number = |key: &str, value: f64, [min, max]: [f64; 2], step: f64| json!({ "key": key, "value": value, "min": min, "max": max, "step": step });
    let length = |key, value| number(key, value, [1.0, 10_000.0], 1.0);
    let form = |shape: &str, key: &str, fields: &[Value]| json!({ "shape": shape, "key": key, "fields": fields });
    let choice =
        |key: &str, options: Vec<(String, Value)>| json!({ "key": key, "options": options });
    let areas = || {
        vec![
            form("point", "at", &[length("radius", 30.0)]),
            form("path", "path", &[length("width", 30.0)]),
            form("polygon", "polygon", &[]),
        ]
    };
    let land = Biome::ALL.into_iter().filter(|it| !matches!(it, Biome::DeepOcean | Biome::Ocean));
    let biomes = choice("biome", land.map(|it| (it.label(), json!(it.key()))).collect());
    let resources = Resource::ALL[1..].iter().map(|it| (it.key().into(), json!(it.key())));
    let resources = choice("resource", resources.collect());
    let nations = || features.nations.iter().map(|it| (it.name.clone(), json!(it.number)));
    let nobody = ("nobody".to_owned(), Value::Null);
    let shift = |key, value| number(key, value, [-1.0, 1.0], 0.05);

    let edits = [
        (Kind::Land, areas(), vec![]),
        (Kind::Mountains, areas(), vec![]),
        (Kind::Sea, areas(), vec![]),
        (Kind::River, vec![form("path", "path", &[])], vec![]),
        (Kind::Biome, areas(), vec![biomes]),
        (Kind::Deposit, areas(), vec![resources]),
        (Kind::Claim, areas(), vec![choice("nation", nations().chain([nobody]).collect())]),
        (Kind::Climate, areas(), vec![shift("warmth", 0.1), shift("wetness", 0.0)]),
        (
            Kind::Name,
            vec![form("point", "at", &[])],
            vec![json!({ "key": "name", "text": "New name" })],
        ),
    ];
    let capital = (!features.nations.is_empty()).then(|| {
        (
            Kind::Nation,
            vec![form("point", "capital", &[])],
            vec![choice("nation", nations().collect())],
        )
    });
    let template =
        |(kind, forms, fields)| json!({ "kind": kind, "forms": forms, "fields": fields });
    edits.into_iter().chain(capital).map(template).collect()
}
