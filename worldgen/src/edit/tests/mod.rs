//! The guarantees, over random edits, and what each kind of edit makes.

mod checks;
mod files;
mod guarantees;
mod kinds;
mod random;

use serde_json::{Value, json};
use sov_savefmt::{Error, FormatVersion, Meta, Point, Result, Save, Size, World};

use super::area::tiles_of;
use super::map::Map;
use super::{Edits, Outcome, edit, rules_of};
use crate::earthlike::field::{self, Field};
use crate::{Heightmap, Recipe, generate_save};

const SIZE: Size = Size::new(260, 200);

fn meta(seed: u64) -> Meta {
    Meta { id: "a".into(), name: "A".into(), seed: seed.into(), created_at: 0 }
}

fn generated(preset: &str, seed: u64, size: Size) -> Save<'static> {
    let mut recipe = Recipe::preset(preset).unwrap().with_size(size);
    if preset == "classic" {
        // A small classic map would be one slope.
        for (key, value) in [
            ("elevation.scale", "0.006"),
            ("elevation.continentScale", "0.003"),
            ("nations.minSpacing", "20"),
        ] {
            recipe.set(key, value).unwrap();
        }
    }
    generate_save(&meta(seed), &recipe, FormatVersion::V2, &|_| ()).unwrap()
}

/// A world on a heightmap with hollows, an inland sea, and land that runs off the map.
fn from_heightmap(seed: u64) -> Save<'static> {
    let noise = field::GridRandom::new(seed as u32).fractal(SIZE, 6, 2.0).unwrap();
    let greys = field::from_cells(SIZE, |at| {
        0.3 + 0.3 * at.x as f32 / SIZE.width as f32 + 0.008 * noise[at]
    });
    let recipe = Recipe::preset("earthlike").unwrap().with_size(SIZE);
    let (heightmap, mut file) = (Heightmap::from_png(&png(&greys.unwrap())).unwrap(), Vec::new());
    heightmap.generate_file(&meta(seed), &recipe, FormatVersion::V1, &|_| (), &mut file).unwrap();
    Save::decode(&file).unwrap().into_owned().unwrap()
}

fn png(greys: &Field) -> Vec<u8> {
    let samples =
        greys.tiles().iter().flat_map(|grey| ((grey * 65535.0).round() as u16).to_ne_bytes());
    let (mut file, size) = (Vec::new(), greys.size());
    let encoder = image::codecs::png::PngEncoder::new(&mut file);
    let (samples, [width, height]) =
        (samples.collect::<Vec<u8>>(), [size.width, size.height].map(|it| it as u32));
    image::ImageEncoder::write_image(
        encoder,
        &samples,
        width,
        height,
        image::ExtendedColorType::L16,
    )
    .unwrap();
    file
}

/// The pictures that the tests' edits may name.
fn picture(name: &str) -> Result<Vec<u8>> {
    let round = |side: usize, middle: f32, edge: f32| {
        let out = |at: Point| {
            (at.squared_distance(Point::new(side / 2, side / 2)) as f32).sqrt() / (side / 2) as f32
        };
        field::from_cells(Size::new(side, side), |at| field::mix(middle, edge, out(at).min(1.0)))
    };
    Ok(png(&match name {
        "hill.png" => round(40, 0.9, 0.45)?,
        "pit.png" => round(30, 0.38, 0.5)?,
        "deep.png" => round(24, 0.1, 0.4)?,
        "two.png" => field::from_cells(SIZE, |at| {
            let is_near = |x, y| at.squared_distance(Point::new(x, y)) < 200;
            f32::from(u8::from(is_near(70, 60) || is_near(190, 130)))
        })?,
        _ => return Err(Error::unsuitable("there is no such file")),
    }))
}

fn apply(save: &mut Save, edits: &[Value]) -> Result<Vec<Outcome>> {
    edit(save, &Edits::parse(&json!({ "edit": edits }).to_string(), &picture)?)
}

#[track_caller]
fn edited(save: &Save<'static>, edits: &[Value]) -> Save<'static> {
    let mut save = save.clone();
    apply(&mut save, edits).unwrap();
    save
}

fn world(save: &Save) -> World {
    super::Map::of(save, &rules_of(save)).unwrap().world
}

fn is_land(world: &World, at: Point) -> bool {
    f64::from(world.elevation[at]) > world.sea_level
}

fn tiles(world: &World) -> impl Iterator<Item = Point> + use<> {
    tiles_of(world.size().bounds())
}
