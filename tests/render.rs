//! `sov render`.

use image::RgbImage;
use sov_savefmt::{FormatVersion, Layer, Point};

use crate::support::{Scratch, gzip, small_save};

const HATCHING: [[u8; 3]; 2] = [[255, 0, 255], [0, 0, 0]];

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("w.sov", small_save("w", 1).encode(FormatVersion::V1).unwrap());
    scratch
}

#[track_caller]
fn picture(scratch: &Scratch, name: &str) -> RgbImage {
    image::load_from_memory(&scratch.read(name)).unwrap().into_rgb8()
}

#[test]
fn draws_a_region_at_a_scale() {
    let scratch = scratch();
    let run = scratch
        .run(0, "render w.sov --view biomeIds --region 2,1,5,4 --scale 3 -o new/a.png --json");
    let listed = &run.json()["pictures"][0];
    assert_eq!((&listed["view"], &listed["width"]), (&"biomeIds".into(), &15.into()));

    let (picture, save) = (picture(&scratch, "new/a.png"), small_save("w", 1));
    assert_eq!(picture.dimensions(), (15, 12));
    for (x, y, pixel) in picture.enumerate_pixels() {
        let tile = save.tile(Point::new(2 + x as usize / 3, 1 + y as usize / 3)).unwrap();
        assert_eq!(pixel.0, tile.biome.color());
    }
}

#[test]
fn several_views_go_into_a_folder() {
    let scratch = scratch();
    scratch.run(0, "render w.sov --view all --legend -o all");
    assert_eq!(scratch.names("all").len(), 17);
    scratch.run(0, "render w.sov --view game --view biome -o game");
    assert_eq!(scratch.names("game").len(), 7);
    scratch.run(0, "render w.sov --view relief,ownership -o two");
    assert_eq!(scratch.names("two"), ["ownership.png", "relief.png"]);
    scratch.run(0, "render w.sov -o one");
    assert_eq!(scratch.read("one/biome.png"), scratch.read("game/biome.png"));
}

#[test]
fn the_picture_is_the_same_for_any_encoding_stream_and_thread_count() {
    let scratch = scratch();
    scratch.run(0, "render w.sov --view political --scale 90 --threads 1 -o a.png");
    let version_2 = small_save("w", 1).encode(FormatVersion::V2).unwrap();
    for save in [version_2, gzip(&scratch.read("w.sov"))] {
        let run = scratch.pipe(0, "render - --view political --scale 90 --threads 3 -o -", &save);
        assert!(run.bytes == scratch.read("a.png"));
    }
}

#[test]
fn replaces_an_earlier_render_and_nothing_else() {
    let scratch = scratch();
    scratch.run(0, "render w.sov -o maps/biome.png");
    scratch.run(0, "render w.sov --scale 2 -o maps/biome.png");
    let mut painted = picture(&scratch, "maps/biome.png");
    assert_eq!(painted.width(), 24);

    painted[(0, 0)].0 = [1, 2, 3];
    painted.save(scratch.path("maps/biome.png")).unwrap();
    scratch.refuses("render w.sov --view all -o maps", &["biome.png", "--force"]);
    scratch.refuses("render w.sov -o w.sov", &["w.sov", "--force"]);
    assert_eq!(scratch.names("maps"), ["biome.png"]);
    assert_eq!(picture(&scratch, "maps/biome.png"), painted);

    scratch.write("maps/notes.txt", "mine");
    scratch.run(0, "render w.sov --force -o maps");
    assert_eq!(scratch.names("maps"), ["biome.png", "notes.txt"]);
    assert_eq!(picture(&scratch, "maps/biome.png").width(), 12);
}

#[test]
fn draws_what_survives_of_a_truncated_save_and_says_so() {
    let scratch = scratch();
    let whole = scratch.read("w.sov");
    let size = small_save("w", 1).layers.size();
    let after_humidity: usize = Layer::ALL[3..].iter().map(|layer| layer.byte_len(size)).sum();
    scratch.write("cut.sov", &whole[..whole.len() - after_humidity - 3 * 12 * 4]);

    scratch.run(0, "render w.sov --view humidity -o whole.png");
    let run = scratch.run(0, "render cut.sov --view humidity -o cut.png");
    assert!(run.stderr.contains("truncated") && run.stderr.contains("hatched"), "{}", run.stderr);
    let (whole, cut) = (picture(&scratch, "whole.png"), picture(&scratch, "cut.png"));
    for (x, y, pixel) in cut.enumerate_pixels() {
        let hatched = HATCHING.contains(&pixel.0);
        assert!(if y < 4 { *pixel == whole[(x, y)] } else { hatched }, "{x},{y}");
    }
}

#[test]
fn hatches_a_zeroed_block_and_sees_through_a_wrapping() {
    let scratch = Scratch::new();
    scratch.run(0, "generate --seed 42 --size 128x96 -o w.sov");
    scratch.run(0, "render w.sov --view humidity -o whole.png");
    let whole = scratch.read("w.sov");

    let mut zeroed = whole.clone();
    let humidity_ends = whole.len() - 5 * 128 * 96;
    zeroed[humidity_ends / 4096 * 4096 - 8192..][..4096].fill(0);
    let run = scratch.pipe(0, "render - --view humidity -o zeroed.png", &zeroed);
    assert!(run.stderr.contains("zeroed"), "{}", run.stderr);
    let run = scratch.pipe(0, "export - --for godot -o terrain", &zeroed);
    assert!(run.stderr.contains("zeroed"), "{}", run.stderr);
    let pixels = [picture(&scratch, "whole.png"), picture(&scratch, "zeroed.png")];
    let changed = pixels[0].pixels().zip(pixels[1].pixels()).filter(|(a, b)| a != b);
    assert!((1024..=1026).contains(&changed.clone().count()));
    assert!(changed.map(|(_, pixel)| pixel.0).all(|pixel| HATCHING.contains(&pixel)));

    let printed = whole.iter().map(u8::to_string).collect::<Vec<_>>().join(",");
    let run = scratch.pipe(0, "render - --view humidity -o -", printed.as_bytes());
    assert!(run.stderr.contains("wrapped") && run.bytes == scratch.read("whole.png"));
}

#[test]
fn draws_a_delta_on_its_seed() {
    let scratch = Scratch::new();
    scratch.run(0, "generate --seed 42 --size 64x48 -o w.sov");
    scratch.run(0, "migrate w.sov --to 2 --base seed -o delta.sov");
    let [whole, delta] =
        ["w", "delta"].map(|name| scratch.run(0, &format!("render {name}.sov -o -")));
    assert!(whole.bytes == delta.bytes && !delta.stderr.contains("warning"));
}

#[test]
fn bad_requests_are_refused_and_leave_nothing() {
    let scratch = scratch();
    scratch.write("text.sov", "not a save at all");
    for (arguments, words) in [
        ("w.sov --view biomes -o a.png", &["biomes", "relief"][..]),
        ("w.sov --view all -o a.png", &["17 views", "folder"]),
        ("w.sov --region 5,0,8,7 -o maps", &["w.sov", "12x7"]),
        ("w.sov --region 5,0 -o a.png", &["X,Y,W,H"]),
        ("w.sov --scale -1 -o a.png", &["above 0"]),
        ("w.sov --scale 1e9 -o a.png", &["32768"]),
        ("w.sov -o a.jpg", &["PNG"]),
        ("text.sov -o a.png", &["text.sov"]),
        ("missing.sov -o a.png", &["missing.sov"]),
    ] {
        scratch.refuses(&format!("render {arguments}"), words);
    }
    assert_eq!(scratch.names(""), ["text.sov", "w.sov"]);
}
