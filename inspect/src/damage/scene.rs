//! A scene from any file: the save if it is whole, and otherwise what survives of it.

use sov_savefmt::{Contents, Finding, Layer, Reading, Result};

use super::{diagnose, looks_whole};
use crate::render::{Scene, partial_save};

/// What was wrong with the file that a scene came from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SceneDamage {
    /// The damage, whether or not it could be undone.
    pub findings: Vec<Finding>,
    /// If the scene is only what survives, the layers that have lost no tile.
    pub whole_layers: Option<Vec<Layer>>,
}

/// Calls `use_scene` with a scene that has at least these layers. It fails if not even the map's
/// size survives.
pub fn with_scene<R>(
    contents: &Contents,
    layers: &[Layer],
    use_scene: impl FnOnce(&Scene, SceneDamage) -> R,
) -> Result<R> {
    let reading = Reading::new(contents);
    if looks_whole(contents, &reading)?
        && let Ok(save) =
            partial_save(&reading, layers).map_or_else(|| sov_worldgen::load(&reading), Ok)
    {
        return Ok(use_scene(&Scene::of_save(&save), SceneDamage::default()));
    }
    let diagnosis = diagnose(contents)?;
    let findings = diagnosis.findings();
    let Some(cause) = findings.iter().find(|finding| finding.is_error()) else {
        let save = sov_worldgen::load(&reading)?;
        return Ok(use_scene(&Scene::of_save(&save), SceneDamage { findings, whole_layers: None }));
    };
    let salvage = diagnosis.salvage().ok_or_else(|| cause.clone())?;
    let whole = Layer::ALL.into_iter().filter(|&layer| salvage.lost[layer].is_empty());
    let damage = SceneDamage { findings, whole_layers: Some(whole.collect()) };
    let sea_level = Reading::new(diagnosis.bytes()).summary().and_then(|summary| summary.sea_level);
    Ok(use_scene(&Scene::of_salvage(&salvage, sea_level), damage))
}
