//! What the page loads first: all that it lists, and where the rest is. `viewer/types.js` has its
//! types.

use serde_json::{Value, json};
use sov_savefmt::{Finding, Result, parallel};

use super::{Side, Viewer, edits, gazetteer};
use crate::features::labels::shortened_names;
use crate::render::zoom::{self, Piece};
use crate::render::{Overlay, View};

pub(super) fn of(viewer: &Viewer) -> Result<Value> {
    let latest = viewer.sides.last().expect("a viewer has a save");
    let changes = viewer.changes.as_ref().map(|changes| {
        json!({
            "size": changes.size, "topLevel": Piece::whole(changes.size).level,
            "tiles": changes.tiles.tiles(), "sections": changes.sections,
        })
    });
    Ok(json!({
        "pieceSide": Piece::SIDE,
        "size": viewer.size(),
        "saves": parallel::try_map(&viewer.sides, save)?,
        "changes": changes,
        "edits": edits::templates(latest.scene.features()?),
    }))
}

fn save(side: &Side) -> Result<Value> {
    let Side { prefix, subject, scene } = side;
    let overlay = |overlay: Overlay| {
        let (scales, entries) =
            (zoom::scales(overlay, scene.size), zoom::overlay_key(scene, overlay));
        json!({ "key": overlay, "scales": scales, "entries": entries })
    };
    let (features, shortened) = (scene.features()?, shortened_names(scene.features()?));
    let findings = subject.findings.iter().chain(&features.warnings).chain(&shortened);
    Ok(json!({
        "prefix": prefix,
        "file": subject.file_name,
        "name": scene.name,
        "seed": scene.seed.as_ref().map(ToString::to_string),
        "size": scene.size,
        "topLevel": Piece::whole(scene.size).level,
        "views": views().map(|it| view(side, it)).collect::<Value>(),
        "overlays": Overlay::ALL.map(overlay),
        "nations": gazetteer::nations(scene)?,
        "places": gazetteer::places(scene)?,
        "findings": findings.map(finding).collect::<Value>(),
    }))
}

/// The first is the one that opens.
fn views() -> impl Iterator<Item = View> {
    let first =
        [View::Atlas, View::Relief, View::Political, View::Biome, View::Resource, View::Strategic];
    first.into_iter().chain(View::ALL.into_iter().filter(move |view| !first.contains(view)))
}

fn view(Side { scene, .. }: &Side, view: View) -> Value {
    let (pictures, style) = match view {
        View::Atlas => (vec![View::Relief.key(), "veil"], "atlas"),
        _ => (vec![view.key()], "plain"),
    };
    let overlays: &[Overlay] = match view {
        View::Atlas => &[Overlay::Borders, Overlay::Labels],
        View::Political => &[Overlay::Labels],
        View::Strategic => &[Overlay::Points],
        _ => &[],
    };
    let layer = view.layers()[0];
    let coloring = zoom::color_steps(scene, view)
        .map(|steps| json!({ "layer": layer, "isFloat": layer.is_float(), "steps": steps }));
    json!({
        "key": view, "storedLayer": (view == View::raw(layer)).then_some(layer),
        "pictures": pictures, "coloring": coloring, "style": style, "overlays": overlays,
        "entries": zoom::view_key(scene, view),
    })
}

fn finding(finding: &Finding) -> Value {
    json!({
        "code": finding.code, "severity": finding.severity, "message": finding.message,
        "place": finding.place.to_string(), "area": finding.place.area,
        "view": finding.place.layer.map(View::raw),
    })
}
