use image::DynamicImage;
use serde_json::{Value, json};
use sov_savefmt::FormatVersion::{V1, V2};
use sov_savefmt::{Biome, Layer, Nation, Point, Save, Tile, keys};

use crate::odd_saves::odd_save;
use crate::support::{Scratch, small_save};

/// A scratch folder with a small save unpacked in `w`.
fn unpacked(layers: &str) -> (Scratch, Save<'static>) {
    let (scratch, save) = (Scratch::new(), small_save("World", 1));
    scratch.write("a.sov", save.encode(V1).unwrap());
    scratch.run(0, &format!("unpack a.sov --layers {layers} -o w"));
    (scratch, save)
}

fn packed(scratch: &Scratch) -> Save<'static> {
    Save::decode(&scratch.run(0, "pack w -o -").bytes).unwrap().into_owned().unwrap()
}

fn repaint(scratch: &Scratch, name: &str, paint: impl FnOnce(DynamicImage) -> DynamicImage) {
    paint(image::open(scratch.path(name)).unwrap()).save(scratch.path(name)).unwrap();
}

fn with_pixel(picture: DynamicImage, color: [u8; 4]) -> DynamicImage {
    let mut picture = picture.to_rgba8();
    picture.put_pixel(3, 2, image::Rgba(color));
    picture.into()
}

#[test]
fn unpack_then_pack_gives_the_same_bytes() {
    for seed in 0..48 {
        let (scratch, mut original) = (Scratch::new(), odd_save(seed, 1 + seed as usize % 13, 9));
        if seed % 4 == 0 {
            original = Save::decode(&original).unwrap().encode(V2).unwrap();
        }
        let layers = ["raw", "npy", "png"][seed as usize % 3];
        scratch.pipe(0, &format!("unpack - --layers {layers} -o 'a folder'"), &original);
        assert!(scratch.run(0, "pack 'a folder' -o -").bytes == original, "seed {seed}");
    }
}

#[test]
fn a_raw_layer_may_start_like_a_gzip() {
    let (scratch, _) = unpacked("raw");
    let layer = [&b"\x1f\x8b\x08"[..], &[0; 81]].concat();
    scratch.write("w/resourceDensity.raw", &layer);
    assert_eq!(packed(&scratch).layers.bytes(Layer::ResourceDensity), layer);
}

#[test]
fn editing_one_field_leaves_the_others_as_they_were() {
    let (scratch, original) = (Scratch::new(), odd_save(3, 4, 4));
    scratch.pipe(0, "unpack - -o w", &original);
    for name in
        scratch.names("w").iter().filter(|name| name.ends_with(".json") || name.ends_with(".txt"))
    {
        let text = String::from_utf8(scratch.read(&format!("w/{name}"))).unwrap();
        let edited = text.replace("save-1-abcdef", "edited").replace('\n', " \r\n");
        scratch.write(&format!("w/{name}"), format!("\u{feff}{edited}\r\n"));
    }
    let mut expected = Save::decode(&original).unwrap();
    expected.header.set(keys::ID, "edited").unwrap();
    assert_eq!(packed(&scratch), expected);
}

#[test]
fn packs_a_folder_made_from_nothing() {
    let scratch = Scratch::new();
    scratch.write("w/header.json", r#"{"mod": true, "seaLevel": 0.5, "height": 2, "width": 3}"#);
    scratch.write("w/items.txt", "moved:_s|a,,rock,,1,2\r\n");
    for layer in Layer::ALL {
        scratch.write(&format!("w/{layer}.raw"), vec![0; 6 * layer.tile_bytes()]);
    }
    let header = packed(&scratch).header;
    let found: Vec<_> = header.document().members().map(|(key, _)| key).collect();
    assert_eq!(found, [&keys::GAME[..], &["mod", "items"]].concat());
    assert_eq!(header.raw(keys::ITEMS), Some(r#""moved:_s|a,,rock,,1,2""#));
}

#[test]
fn saving_at_another_depth_or_colour_type_is_no_edit() {
    let resavings: [fn(DynamicImage) -> DynamicImage; 4] = [
        |picture| picture.to_rgb8().into(),
        |picture| picture.to_rgba8().into(),
        |picture| picture.to_rgb16().into(),
        |picture| picture.to_rgba16().into(),
    ];
    for resave in resavings {
        let (scratch, save) = unpacked("png");
        Layer::ALL.iter().for_each(|layer| repaint(&scratch, &format!("w/{layer}.png"), resave));
        assert_eq!(packed(&scratch), save);
    }
}

#[test]
fn only_painted_pixels_replace_tiles() {
    let (scratch, mut expected) = unpacked("png");
    let [red, green, blue] = Biome::ALL[9].color();
    repaint(&scratch, "w/elevation.png", |picture| with_pixel(picture, [255; 4]));
    repaint(&scratch, "w/biomeIds.png", |picture| with_pixel(picture, [red, green, blue, 255]));
    let at = Point::new(3, 2);
    let painted = Tile { elevation: 1.0, biome: Biome::ALL[9], ..expected.tile(at).unwrap() };
    expected.set_tile(at, painted).unwrap();
    assert_eq!(packed(&scratch), expected);
    let painted = &scratch.run(0, "pack w -o b.sov --json").json()["painted"];
    assert_eq!(painted["elevation"], 1);
    assert!(painted["humidity"].is_null(), "{painted}");
}

#[test]
fn rejects_a_pixel_that_means_nothing() {
    let cases = [
        ("biomeIds", [1, 2, 3, 255], "#010203 is not in the palette"),
        ("humidity", [200, 0, 0, 255], "expected a grey"),
        ("elevation", [9, 9, 9, 0], "transparent"),
    ];
    for (layer, color, complaint) in cases {
        let (scratch, _) = unpacked("png");
        repaint(&scratch, &format!("w/{layer}.png"), |picture| with_pixel(picture, color));
        scratch.refuses("pack w -o b.sov", &[layer, "x 3, y 2", complaint]);
    }
}

#[test]
fn reads_an_array_that_numpy_widened_and_transposed() {
    let (scratch, _) = unpacked("npy");
    let fields = "{'descr': '<f8', 'fortran_order': True, 'shape': (7, 12), }\n";
    let values = (0..84).flat_map(|position| f64::from(position).to_le_bytes());
    let start = [b"\x93NUMPY\x01\x00", &(fields.len() as u16).to_le_bytes()[..], fields.as_bytes()]
        .concat();
    scratch.write("w/ownership.npy", start.into_iter().chain(values).collect::<Vec<_>>());
    assert_eq!(packed(&scratch).tile(Point::new(3, 2)).unwrap().owner, Some(3 * 7 + 2));
}

#[test]
fn rejects_a_missing_wrong_sized_or_doubled_layer_and_broken_json() {
    let (scratch, _) = unpacked("raw");
    scratch.write("w/riverMask.raw", [0; 83]);
    scratch.refuses("pack w -o b.sov", &["riverMask.raw", "needs 84 bytes", "found 83"]);
    scratch.write("w/riverMask.png", "");
    scratch.refuses("pack w -o b.sov", &["riverMask.png holds the same layer"]);
    std::fs::remove_file(scratch.path("w/humidity.raw")).unwrap();
    scratch.refuses("pack w -o b.sov", &["humidity", "missing"]);
    scratch.write("w/points.json", "[\n  1,,\n]");
    scratch.refuses("pack w -o b.sov", &["points.json", "line 2, column 5"]);
    assert_eq!(scratch.names(""), ["a.sov", "w"]);
}

#[test]
fn a_slip_in_a_header_is_named() {
    let (scratch, _) = unpacked("raw");
    for (header, complaint) in [
        ("{\"width\": 12,\r\n}", "line 2, column 1: not valid JSON: remove the comma"),
        ("// mine\n{}", "remove the comment"),
        ("[]", "expected an object in braces, found []"),
        ("{\"formatVersion\": 3}", "`formatVersion`, found 3"),
    ] {
        scratch.write("w/header.json", header);
        scratch.refuses("pack w -o b.sov", &["header.json", complaint]);
    }
}

#[test]
fn a_damaged_unpainted_save_can_be_done_without() {
    let (scratch, save) = unpacked("png");
    scratch.write("w/original/layers.bin", "damaged");
    scratch.refuses("pack w -o b.sov", &["layers.bin", "or remove it"]);
    std::fs::remove_file(scratch.path("w/original/layers.bin")).unwrap();
    assert_eq!(packed(&scratch).layers.bytes(Layer::BiomeIds), save.layers.bytes(Layer::BiomeIds));
}

#[test]
fn migrating_a_tree_leaves_unpacked_folders_alone() {
    let (scratch, _) = unpacked("png");
    scratch.run(0, "migrate . --to 1 --check");
}

#[test]
fn unpack_replaces_only_with_force_and_never_mixes_two_saves() {
    let (scratch, _) = unpacked("raw");
    scratch.write("w/notes.md", "mine");
    scratch.refuses("unpack a.sov -o w", &["already exists", "--force"]);
    scratch.run(0, "unpack a.sov -o w --force");
    assert_eq!(scratch.read("w/notes.md"), b"mine");
    scratch.write("w/state.json", "{}");
    scratch.refuses("unpack a.sov -o w --force", &["state.json"]);
}

/// A scratch folder with a 90×60 earthlike world unpacked in `w`, and that world's nations.
fn with_nations() -> (Scratch, Vec<Nation>) {
    let scratch = Scratch::new();
    scratch
        .run(0, "generate --preset earthlike --seed 7 --size 90x60 --set nations.count=3 -o a.sov");
    scratch.run(0, "unpack a.sov --layers png -o w");
    let nations = Save::decode(&scratch.read("a.sov")).unwrap().header.nations().unwrap().unwrap();
    (scratch, nations)
}

fn edit_nations(scratch: &Scratch, edit: impl FnOnce(&mut Value)) {
    let mut nations = serde_json::from_slice(&scratch.read("w/nations.json")).unwrap();
    edit(&mut nations);
    scratch.write("w/nations.json", nations.to_string());
}

#[test]
fn capitals_are_written_and_read_as_positions() {
    let (scratch, nations) = with_nations();
    assert!(scratch.run(0, "pack w -o -").bytes == scratch.read("a.sov"));
    let capital = nations[1].capital;
    edit_nations(&scratch, |it| assert_eq!(it[1]["capital"], json!([capital % 90, capital / 90])));
    for typed in [json!([40, 24]), json!([40.0, 24.0]), json!({"x": 40, "y": 24}), json!(2200)] {
        edit_nations(&scratch, |it| it[1]["capital"] = typed);
        assert_eq!(packed(&scratch).header.nations().unwrap().unwrap()[1].capital, 2200);
    }
    for typed in
        [json!([90, 0]), json!([1.5, 2]), json!([-1, 2]), json!([1]), json!("4,2"), json!(5400)]
    {
        edit_nations(&scratch, |it| it[1]["capital"] = typed);
        scratch.refuses("pack w -o b.sov", &["nations.json", "nation 1 as [x, y]", "90x60"]);
    }
}

#[test]
fn owners_are_painted_in_their_nations_colours() {
    let (scratch, nations) = with_nations();
    let palette = String::from_utf8(scratch.read("w/palettes/ownership.gpl")).unwrap();
    let picture = image::open(scratch.path("w/ownership.png")).unwrap().to_rgb8();
    for Nation { name, color: color @ [r, g, b], capital, .. } in &nations {
        assert!(palette.contains(&format!("{r:3} {g:3} {b:3}\t{name} (")), "{palette}");
        assert_eq!(&picture.get_pixel(*capital as u32 % 90, *capital as u32 / 90).0, color);
    }
    // The picture still reads after a nation's colour is changed, and either colour paints it.
    edit_nations(&scratch, |it| it[2]["color"] = json!([1, 2, 3]));
    let plain = sov_inspect::render::layer_palette(Layer::Ownership)[2];
    for [r, g, b] in [nations[2].color, [1, 2, 3], plain] {
        repaint(&scratch, "w/ownership.png", |picture| with_pixel(picture, [r, g, b, 255]));
        assert_eq!(packed(&scratch).tile(Point::new(3, 2)).unwrap().owner, Some(2));
    }
}
