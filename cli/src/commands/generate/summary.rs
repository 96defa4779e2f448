//! What an author wants to know about a new world.

use anyhow::Result;
use serde_json::{Map, Value, json};
use sov_inspect::render::Scene;
use sov_savefmt::{FormatVersion, Meta, PointKind, Save, Size, StrategicPoint, World};
use sov_worldgen::edit::Outcome;
use sov_worldgen::recipe::PRESETS;
use sov_worldgen::{Census, Generator, Recipe};

use super::Args;
use crate::print::console::{Console, file_size};
use crate::print::escape::plain;
use crate::print::{outcomes, table};

const MAIN_BIOMES: usize = 5;

pub struct Summary<'a> {
    meta: &'a Meta,
    recipe: &'a Recipe,
    size: Size,
    sea_level: f64,
    census: Census,
    points: Vec<(PointKind, usize)>,
    nations: usize,
}

impl<'a> Summary<'a> {
    pub fn of_world(world: &World, meta: &'a Meta, recipe: &'a Recipe) -> Self {
        let (census, points) = (Census::of(world), by_kind(&world.points));
        let (size, sea_level, nations) = (world.size(), world.sea_level, world.nations.len());
        Self { meta, recipe, size, sea_level, census, points, nations }
    }

    pub fn of_save(save: &Save, meta: &'a Meta, recipe: &'a Recipe) -> sov_savefmt::Result<Self> {
        let (size, sea_level) = (save.layers.size(), save.header.sea_level()?);
        let census = Census::of_layers(&save.layers, sea_level);
        let (points, nations) =
            (by_kind(&save.header.points()?), Scene::of_save(save).nation_count());
        Ok(Self { meta, recipe, size, sea_level, census, points, nations })
    }

    pub fn print(
        &self,
        console: &Console,
        args: &Args,
        bytes: u64,
        edits: Option<&[Outcome]>,
    ) -> Result<()> {
        outcomes::warn_of_idle(console, edits.unwrap_or_default());
        let mut presets = PRESETS.iter().filter_map(|preset| Recipe::preset(preset.name).ok());
        let has_own_settings = presets.all(|preset| preset.with_size(self.size) != *self.recipe);
        let is_classic = self.recipe.generator == Generator::Classic;
        if console.json {
            let mut summary = self.json(args, bytes);
            if let Some(edits) = edits {
                summary["edits"] = json!(edits);
            }
            return console.json(&summary);
        }
        outcomes::print(console, edits.unwrap_or_default());
        if !console.quiet {
            table::print(console, self.rows(args, bytes));
        }
        if has_own_settings && is_classic && args.format_version == FormatVersion::V1 {
            console
                .note("Keep the recipe: a version 1 save does not hold it, and repair needs it.");
        }
        Ok(())
    }

    fn share(&self, tiles: usize) -> f64 {
        tiles as f64 / self.size.tiles() as f64
    }

    fn rows(&self, args: &Args, bytes: u64) -> Vec<[String; 2]> {
        let percent = |tiles| format!("{:.1}%", 100.0 * self.share(tiles));
        let biomes = self.census.biomes.iter().take(MAIN_BIOMES);
        let biomes = biomes.map(|&(biome, tiles)| format!("{biome} {}", percent(tiles)));
        let (land, sea, asked) =
            (percent(self.census.land), self.sea_level, self.recipe.map.sea_level);
        let lowered = if sea < asked { format!(", lowered from {asked}") } else { String::new() };
        let version = args.format_version;
        let file = format!("{}, version {version}, {}", args.output.display(), file_size(bytes));
        let rows = [
            ("seed", self.meta.seed.to_string()),
            ("world", format!("{}, {}", self.recipe.generator, self.size)),
            ("land", format!("{land}, sea level {sea:.3}{lowered}")),
            ("biomes", listed(biomes)),
            ("resources", counted(&self.census.resources)),
            ("points", counted(&self.points)),
            (
                "nations",
                format!("{} of {}", self.nations, self.nations.max(self.recipe.nations.count)),
            ),
            ("save", file),
        ];
        let preview = args.preview.as_ref().map(|path| ("preview", path.display().to_string()));
        rows.into_iter()
            .chain(preview)
            .map(|(label, text)| [label.to_owned(), plain(text)])
            .collect()
    }

    fn json(&self, args: &Args, bytes: u64) -> Value {
        let Census { land, biomes, resources } = &self.census;
        json!({
            "path": args.output.display().to_string(),
            "bytes": bytes,
            "formatVersion": args.format_version,
            "preview": args.preview.as_ref().map(|path| path.display().to_string()),
            "id": self.meta.id,
            "name": self.meta.name,
            "seed": self.meta.seed,
            "createdAt": self.meta.created_at,
            "generator": self.recipe.generator,
            "width": self.size.width,
            "height": self.size.height,
            "seaLevel": self.sea_level,
            "land": self.share(*land),
            "biomes": object(biomes, |tiles| self.share(tiles).into()),
            "resources": object(resources, Value::from),
            "points": object(&self.points, Value::from),
            "nations": self.nations,
        })
    }
}

fn by_kind(points: &[StrategicPoint]) -> Vec<(PointKind, usize)> {
    let count = |kind| (kind, points.iter().filter(|point| point.kind == kind).count());
    PointKind::ALL.map(count).into_iter().filter(|it| it.1 > 0).collect()
}

fn object(counts: &[(impl ToString, usize)], value: impl Fn(usize) -> Value) -> Map<String, Value> {
    counts.iter().map(|(kind, count)| (kind.to_string(), value(*count))).collect()
}

fn counted(counts: &[(impl std::fmt::Display, usize)]) -> String {
    listed(counts.iter().map(|(kind, count)| format!("{kind} {count}")))
}

fn listed(parts: impl Iterator<Item = String>) -> String {
    let list = parts.collect::<Vec<_>>().join(", ");
    if list.is_empty() { "none".to_owned() } else { list }
}
