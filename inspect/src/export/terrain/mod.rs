//! A heightmap, weight maps and a colour map for a terrain engine.

use bytemuck::Pod;
use serde_json::json;
use sov_savefmt::{Grid, Layer, Rect, Result, Size, memory, parallel};

use super::engine::{COLOR_MAP, Engine};
use super::ground::{GROUNDS, Ground};
use super::resample::{nearest, resample};
use super::{File, TargetFiles, height};
use crate::render::{Options, Png, Scene, View, render, round_small};

pub(super) fn export(scene: &Scene, region: Rect, engine: Engine) -> Result<TargetFiles> {
    let size = engine.heightmap_size(region.size);
    let textures = engine.texture_size(size);
    let mut files = vec![
        File::new(engine.heightmap_name(), heightmap(scene, region, size, engine)?),
        File::new(COLOR_MAP, color_map(scene, region, textures, engine)?),
    ];
    let mut import = engine.settings(region.size, scene.sea_level);

    let weights = ground_weights(scene, region, textures)?;
    for ground in Ground::ALL {
        let channel = channels(&weights, |all| all[ground as usize])?;
        let png = Png::grey(textures, &channel).encode()?;
        files.push(File::new(format!("weight_{ground}.png"), png));
    }
    if engine == Engine::Unity {
        for (number, grounds) in Ground::ALL.chunks(4).enumerate() {
            let name = format!("splat_{number}.png");
            let splat = channels(&weights, |all| all.as_chunks::<4>().0[number])?;
            import["splatmaps"][&name] = json!(grounds);
            files.push(File::new(name, Png::rgba(textures, &splat).encode()?));
        }
    }
    Ok(TargetFiles { files, size, import })
}

/// Elevations 0 to 1 become 0 to 65535 whatever the region holds, so that regions fit together.
fn heightmap(scene: &Scene, region: Rect, size: Size, engine: Engine) -> Result<Vec<u8>> {
    let add_row = |y: usize, weight: f32, sums: &mut [f32]| {
        let y = if engine == Engine::Unity { region.size.height - 1 - y } else { y };
        let row = &scene.layers.elevation()[scene.row_tiles(region, region.origin.y + y)];
        sums.iter_mut().zip(row).for_each(|(sum, &bytes)| *sum += weight * height(bytes));
    };
    let heights = resample(region.size, size, add_row, |height: f32| {
        round_small(height.min(1.0) * f32::from(u16::MAX))
    })?;
    match engine {
        Engine::Unreal => Png::grey16(size, heights.tiles()).encode(),
        Engine::Unity | Engine::Godot => memory::copied(bytemuck::cast_slice(heights.tiles())),
    }
}

fn color_map(scene: &Scene, region: Rect, size: Size, engine: Engine) -> Result<Vec<u8>> {
    let columns = nearest(region.size.width, size.width);
    let rows = nearest(region.size.height, size.height);
    let options = Options { region: Some(region), ..Options::default() };
    let picture = render(scene, View::Biome, &options)?.picked(&columns, &rows)?;
    if engine == Engine::Godot {
        // Terrain3D reads alpha as a change of roughness, and a half as none.
        return Png::rgba(size, picture.converted(|[r, g, b]| [r, g, b, 128])?.tiles()).encode();
    }
    Png::rgb(size, picture.converted(|color| color)?.tiles()).encode()
}

fn ground_weights(scene: &Scene, region: Rect, size: Size) -> Result<Grid<[u8; GROUNDS]>> {
    let ones = |biome, river| 1 << (8 * Ground::of(biome, river) as u64);
    let (dry, wet): ([u64; 256], u64) = (std::array::from_fn(|id| ones(id as u8, 0)), ones(0, 1));
    let add_row = |y: usize, weight: u64, sums: &mut [u64]| {
        let tiles = scene.row_tiles(region, region.origin.y + y);
        let biomes = &scene.bytes(Layer::BiomeIds)[tiles.clone()];
        let rivers = &scene.bytes(Layer::RiverMask)[tiles];
        for ((sum, &biome), &river) in sums.iter_mut().zip(biomes).zip(rivers) {
            *sum += weight * if river == 0 { dry[usize::from(biome)] } else { wet };
        }
    };
    resample(region.size, size, add_row, u64::to_le_bytes)
}

/// Some of the weights of every sample.
fn channels<T: Pod + Send>(
    weights: &Grid<[u8; GROUNDS]>,
    select: impl Fn(&[u8; GROUNDS]) -> T + Sync,
) -> Result<Vec<T>> {
    const BAND: usize = 1 << 16;
    let mut selected = memory::zeroed(weights.size().tiles())?;
    parallel::for_each(
        selected.chunks_mut(BAND).zip(weights.tiles().chunks(BAND)),
        |(to, from)| {
            to.iter_mut().zip(from).for_each(|(to, from)| *to = select(from));
        },
    );
    Ok(selected)
}
