//! The colours of the id layers, as palette files that paint programs load.

use std::collections::{HashMap, HashSet};

use sov_savefmt::{Biome, Header, Layer, Resource, Rgb, Save, UNCLAIMED};
use sov_worldgen::{Recipe, nation_names_and_colors};

use crate::render::layer_palette;

/// Whether a layer's values are names, and not amounts.
pub(super) fn holds_ids(layer: Layer) -> bool {
    !layer.is_float() && layer != Layer::ResourceDensity
}

pub(super) fn file_name(layer: Layer) -> String {
    format!("palettes/{layer}.gpl")
}

/// The colour of each id in a picture of a layer. Owners have their nations' colours.
pub(super) fn colors(layer: Layer, header: &Header) -> [Rgb; 256] {
    let mut colors = layer_palette(layer);
    if layer == Layer::Ownership {
        // Each colour must mean one id, here and in the plain palette, so a clash shifts it a little.
        let mut taken = HashSet::from(colors);
        for (color, (_, [red, green, blue])) in colors.iter_mut().zip(nations(header)) {
            let shifts = (0..=u8::MAX).flat_map(|more| (0..16).map(move |less| (more, less)));
            let mut near = shifts.map(|(more, less)| [red, green ^ more, blue ^ less]);
            *color = near.find(|&near| taken.insert(near)).unwrap_or(*color);
        }
    }
    colors
}

/// The id that each colour stands for. An owner may be painted in the plain palette, or in its
/// colour in any of `headers`, of which the last wins.
pub(super) fn ids(layer: Layer, headers: &[&Header]) -> HashMap<Rgb, u8> {
    let palettes = headers.iter().map(|header| colors(layer, header));
    let palettes = [layer_palette(layer)].into_iter().chain(palettes);
    palettes.flat_map(|colors| colors.into_iter().zip(0..=u8::MAX)).collect()
}

/// The names and colours of the nations that a header lists, or else of the game's for its seed.
fn nations(header: &Header) -> Vec<(String, Rgb)> {
    let (recipe, most) = (Recipe::default(), usize::from(UNCLAIMED));
    match (header.nations(), header.seed()) {
        (Ok(Some(nations)), _) => {
            nations.into_iter().take(most).map(|it| (it.name, it.color)).collect()
        }
        (Ok(None), Some(seed)) => {
            nation_names_and_colors(&seed, &recipe, recipe.nations.count).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

/// Each palette's file name and text, in the format of GIMP, which Krita and Aseprite read too.
pub(super) fn files(save: &Save) -> impl Iterator<Item = (String, String)> {
    let nations = nations(&save.header);
    Layer::ALL.into_iter().filter(|&layer| holds_ids(layer)).map(move |layer| {
        let colors = (0..=layer.max_value()).zip(colors(layer, &save.header));
        let lines: String = colors
            .map(|(id, [r, g, b])| format!("{r:3} {g:3} {b:3}\t{}\n", name(layer, id, &nations)))
            .collect();
        (file_name(layer), format!("GIMP Palette\nName: sov {layer}\n#\n{lines}"))
    })
}

fn name(layer: Layer, id: u8, nations: &[(String, Rgb)]) -> String {
    match (layer, id, nations.get(usize::from(id))) {
        (Layer::BiomeIds, ..) => Biome::ALL[usize::from(id)].to_string(),
        (Layer::ResourceType, ..) => Resource::ALL[usize::from(id)].to_string(),
        (Layer::RiverMask, 0, _) => "no river".into(),
        (Layer::RiverMask, ..) => "river".into(),
        (_, UNCLAIMED, _) => "unclaimed".into(),
        (.., Some((name, _))) => format!("{} (nation {id})", name.replace(char::is_control, " ")),
        _ => format!("nation {id}"),
    }
}
