//! What a view's legend says about the region shown.

use sov_savefmt::{Biome, Layer, PointKind, Rect, Resource, Rgb, UNCLAIMED};

use super::color::{BLACK, INVALID, RIVER, layer_palette, resource_color};
use super::single_layer::Ramp;
use super::symbols::Symbol;
use super::themes::{BLANK_LAND, Territories};
use super::{Scene, View, relief, shortened};
use crate::support::wording::counted;

/// One item of a legend.
#[derive(Debug, PartialEq)]
pub(crate) enum Entry {
    /// A colour, what it means, and how much of that there is.
    Swatch { color: Rgb, label: String, amount: String },
    /// A symbol of an overlay.
    Symbol(Symbol),
    /// Colours from the lowest value up, with labels spread evenly over them.
    Ramp { colors: Vec<Rgb>, labels: Vec<String> },
}

impl Entry {
    pub fn swatch(color: Rgb, label: &str, amount: String) -> Self {
        Self::Swatch { color, label: shortened(label), amount }
    }

    fn ramp(colors: Vec<Rgb>, [low, high]: [f64; 2], decimals: usize) -> Self {
        let label = |step: u8| format!("{:.decimals$}", low + (high - low) * f64::from(step) / 4.0);
        Self::Ramp { colors, labels: (0..=4).map(label).collect() }
    }
}

/// The legend of a view. Of ids, it lists those that occur in the region.
pub(super) fn entries(scene: &Scene, view: View, region: Rect) -> Vec<Entry> {
    let lost =
        scene.has_lost_tiles(view).then(|| Entry::swatch(INVALID, "lost (hatched)", String::new()));
    colors_of(scene, view, region).into_iter().chain(lost).collect()
}

fn colors_of(scene: &Scene, view: View, region: Rect) -> Vec<Entry> {
    let counter = Counter { scene, region };
    let sea = scene.sea_level;
    match view {
        View::Elevation => vec![
            Entry::ramp(Ramp::new(scene, view).colors(), [sea, 1.0], 2),
            Entry::swatch(BLACK, "water", String::new()),
        ],
        View::Biome => counter.ground(),
        View::Relief => relief_entries(sea),
        View::Resource => counter.ids(Layer::ResourceType, |id| match Resource::from_id(id) {
            Some(Resource::None) => None,
            Some(resource) => Some((resource_color(resource), resource.key().into())),
            None => Some((INVALID, format!("invalid id {id}"))),
        }),
        View::Strategic => PointKind::ALL.map(|kind| counter.points(kind)).into(),
        View::Political => {
            let unclaimed = Entry::swatch(BLANK_LAND, "unclaimed", String::new());
            counter.nations(Territories::fill).into_iter().chain([unclaimed]).collect()
        }
        View::Atlas => counter.nations(|color| color),
        View::ResourceDensity => {
            vec![Entry::ramp(layer_palette(Layer::ResourceDensity).into(), [0.0, 255.0], 0)]
        }
        _ => match view.layers()[0] {
            layer if layer.is_float() => {
                vec![Entry::ramp(Ramp::new(scene, view).colors(), [0.0, 1.0], 2)]
            }
            layer => {
                let palette = layer_palette(layer);
                counter.ids(layer, |id| Some((palette[usize::from(id)], raw_label(layer, id))))
            }
        },
    }
}

fn relief_entries(sea: f64) -> Vec<Entry> {
    let [humid, arid, depths] = relief::Tints::new().scales();
    let ramp = |colors, name: &str, low: f64, high: f64| Entry::Ramp {
        colors,
        labels: vec![format!("{low:.2}"), name.into(), format!("{high:.2}")],
    };
    let swatch = |color, label| Entry::swatch(color, label, String::new());
    vec![
        ramp(humid, "humid land", sea, 1.0),
        ramp(arid, "arid land", sea, 1.0),
        ramp(depths, "sea floor", 0.0, sea),
        swatch(relief::ICE, "glacier"),
        swatch(relief::INK, "river"),
        swatch(relief::LAKE, "lake"),
    ]
}

fn raw_label(layer: Layer, id: u8) -> String {
    let name = match layer {
        Layer::BiomeIds => Biome::from_id(id).map(Biome::key),
        Layer::ResourceType => Resource::from_id(id).map(Resource::key),
        Layer::RiverMask => ["none", "river"].get(usize::from(id)).copied(),
        _ => Some(if id == UNCLAIMED { "unclaimed" } else { "nation" }),
    };
    format!("{id:>3} {}", name.unwrap_or("invalid"))
}

struct Counter<'a> {
    scene: &'a Scene<'a>,
    region: Rect,
}

impl Counter<'_> {
    /// The biomes, and rivers.
    fn ground(&self) -> Vec<Entry> {
        let mut entries = self.ids(Layer::BiomeIds, |id| match Biome::from_id(id) {
            Some(biome) => Some((biome.color(), biome.label())),
            None => Some((INVALID, format!("invalid id {id}"))),
        });
        entries
            .extend(self.ids(Layer::RiverMask, |id| (id == 1).then(|| (RIVER[0], "river".into()))));
        entries
    }

    fn nations(&self, shade: fn(Rgb) -> Rgb) -> Vec<Entry> {
        self.ids(Layer::Ownership, |owner| {
            let nation = (owner != UNCLAIMED).then(|| self.scene.nation_style(owner))?;
            Some((shade(nation.color), nation.name.clone()))
        })
    }

    /// A swatch with its share of the region, for each id that occurs and that `describe` names.
    fn ids(&self, layer: Layer, describe: impl Fn(u8) -> Option<(Rgb, String)>) -> Vec<Entry> {
        let counts = self.scene.histogram(layer, self.region);
        let present = (0..=u8::MAX).zip(counts).filter(|&(_, count)| count > 0);
        present
            .filter_map(|(id, count)| {
                let (color, label) = describe(id)?;
                let percent = 100.0 * count as f64 / self.region.size.tiles() as f64;
                let amount =
                    if percent < 0.1 { counted(count, "tile") } else { format!("{percent:.1}%") };
                Some(Entry::swatch(color, &label, amount))
            })
            .collect()
    }

    fn points(&self, kind: PointKind) -> Entry {
        let points = self.scene.points.iter();
        let count = points.filter(|p| p.kind == kind && self.region.contains(p.position())).count();
        Entry::swatch(kind.color(), &Symbol::Point(kind).label(), count.to_string())
    }
}
