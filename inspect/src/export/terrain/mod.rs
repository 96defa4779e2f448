//! Heightmaps, weight maps and colour maps for a terrain engine.

mod engine;
mod ground;
mod layout;
mod resample;
mod settings;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde_json::{Value, json};
use sov_savefmt::{Grid, Layer, Point, Rect, Result, Size, memory, parallel};

use self::engine::COLOR_MAP;
pub(super) use self::engine::Engine;
use self::ground::{GROUNDS, Ground};
use self::layout::Layout;
use self::resample::{Axis, resample};
use super::{File, TargetFiles, height, summary_file};
use crate::render::{Options, Png, Scene, View, render, round_small};

/// What the name of each terrain's folder starts with.
pub(super) const FOLDER: &str = "tile_";

/// One terrain, or with `tiles` a folder for each of so many across and down.
pub(super) fn export(
    scene: &Scene,
    region: Rect,
    engine: Engine,
    tiles: Option<Size>,
) -> Result<TargetFiles> {
    let layout = Layout::new(engine, scene.size, region, tiles.unwrap_or(Size::new(1, 1)))?;
    let mut import = layout.settings(scene.sea_level);
    if engine == Engine::Unity {
        splat_maps().for_each(|(name, grounds)| import["splatmaps"][name] = json!(grounds));
    }
    let placed = |terrain: Point| {
        let settings = [import.clone(), layout.position(terrain)];
        let members = settings.iter().filter_map(Value::as_object).flat_map(Clone::clone);
        Value::Object(members.collect())
    };
    let in_its_folder = |terrain: Point| -> Result<_> {
        let folder = format!("{FOLDER}{}_{}", terrain.x, terrain.y);
        let mut files = terrain_files(scene, &layout, terrain)?;
        files.push(summary_file(&json!({
            "column": terrain.x,
            "row": terrain.y,
            "area": layout.area(terrain),
            "size": layout.samples,
            "import": placed(terrain),
        })));
        files.iter_mut().for_each(|file| file.name = format!("{folder}/{}", file.name));
        Ok((files, (folder, layout.position(terrain))))
    };
    let (files, import) = match tiles {
        None => (terrain_files(scene, &layout, Point::default())?, placed(Point::default())),
        Some(_) => {
            let (files, positions): (Vec<_>, Vec<_>) =
                parallel::try_map(layout.terrains(), in_its_folder)?.into_iter().unzip();
            positions.into_iter().for_each(|(folder, position)| import[folder] = position);
            (files.into_iter().flatten().collect(), import)
        }
    };
    Ok(TargetFiles { files, size: layout.samples, import, warnings: layout.warnings() })
}

/// Unity's pictures of weights, each with the grounds in its four channels.
fn splat_maps() -> impl Iterator<Item = (String, &'static [Ground])> {
    Ground::ALL.chunks(4).enumerate().map(|(number, it)| (format!("splat_{number}.png"), it))
}

fn terrain_files(scene: &Scene, layout: &Layout, terrain: Point) -> Result<Vec<File>> {
    let (engine, textures) = (layout.engine, layout.engine.texture_size(layout.samples));
    let axes = layout.axes(terrain, textures);
    let mut files = vec![
        File::new(engine.heightmap_name(), heightmap(scene, layout, terrain)?),
        File::new(COLOR_MAP, color_map(scene, &axes, engine)?),
    ];
    let weights = ground_weights(scene, &axes)?;
    let mut channel = memory::zeroed(textures.tiles())?;
    for ground in Ground::ALL {
        select(&weights, &mut channel, |all| all[ground as usize]);
        let png = Png::grey(textures, &channel).encode()?;
        files.push(File::new(format!("weight_{ground}.png"), png));
    }
    if engine == Engine::Unity {
        let mut splat = memory::zeroed(textures.tiles())?;
        for (number, (name, _)) in splat_maps().enumerate() {
            select(&weights, &mut splat, |all| all.as_chunks::<4>().0[number]);
            files.push(File::new(name, Png::rgba(textures, &splat).encode()?));
        }
    }
    Ok(files)
}

/// Elevations 0 to 1 become 0 to 65535 whatever the terrain holds, so that terrains fit together.
fn heightmap(scene: &Scene, layout: &Layout, terrain: Point) -> Result<Vec<u8>> {
    let mut axes = layout.axes(terrain, layout.samples);
    if layout.engine == Engine::Unity {
        axes[1].positions.reverse();
    }
    let add_row = |tiles: Range<usize>, weight: f32, sums: &mut [f32]| {
        let row = &scene.layers.elevation()[tiles];
        sums.iter_mut().zip(row).for_each(|(sum, &bytes)| *sum += weight * height(bytes));
    };
    let heights =
        resample(&axes, add_row, |height: f32| round_small(height.min(1.0) * f32::from(u16::MAX)))?;
    match layout.engine {
        Engine::Unreal => Png::grey16(layout.samples, heights.tiles()).encode(),
        Engine::Unity | Engine::Godot => memory::copied(bytemuck::cast_slice(heights.tiles())),
    }
}

fn color_map(scene: &Scene, axes: &[Axis; 2], engine: Engine) -> Result<Vec<u8>> {
    let [(across, columns), (down, rows)] = axes.each_ref().map(Axis::nearest);
    let region = Some(Rect::new(across.start, down.start, across.len(), down.len()));
    let picture = render(scene, View::Biome, &Options { region, ..Options::default() })?;
    let picture = picture.picked(&columns, &rows)?;
    let size = picture.size();
    if engine == Engine::Godot {
        // Terrain3D reads alpha as a change of roughness, and a half as none.
        return Png::rgba(size, picture.converted(|[r, g, b]| [r, g, b, 128])?.tiles()).encode();
    }
    Png::rgb(size, picture.converted(|color| color)?.tiles()).encode()
}

fn ground_weights(scene: &Scene, axes: &[Axis; 2]) -> Result<Grid<[u8; GROUNDS]>> {
    let ones = |biome, river| 1 << (8 * Ground::of(biome, river) as u64);
    let (dry, wet): ([u64; 256], u64) = (std::array::from_fn(|id| ones(id as u8, 0)), ones(0, 1));
    let add_row = |tiles: Range<usize>, weight: u64, sums: &mut [u64]| {
        let biomes = &scene.bytes(Layer::BiomeIds)[tiles.clone()];
        let rivers = &scene.bytes(Layer::RiverMask)[tiles];
        for ((sum, &biome), &river) in sums.iter_mut().zip(biomes).zip(rivers) {
            *sum += weight * if river == 0 { dry[usize::from(biome)] } else { wet };
        }
    };
    resample(axes, add_row, u64::to_le_bytes)
}

/// Fills `selected` with some of the weights of every sample.
fn select<T: Send>(
    weights: &Grid<[u8; GROUNDS]>,
    selected: &mut [T],
    some_of: impl Fn(&[u8; GROUNDS]) -> T + Sync,
) {
    const BAND: usize = 1 << 16;
    let bands = selected.chunks_mut(BAND).zip(weights.tiles().chunks(BAND));
    parallel::for_each(bands, |(to, from)| {
        to.iter_mut().zip(from).for_each(|(to, from)| *to = some_of(from));
    });
}
