use serde_json::{Value, json};
use sov_savefmt::FormatVersion::{V1, V2};
use sov_savefmt::{Biome, Layer, Resource, UNCLAIMED};

use crate::edits::{HOSTILE, assert_inert, hostile, isles, put};
use crate::support::{Scratch, small_save};

/// The content and state of each region, having checked that they tile the file.
#[track_caller]
fn byte_map(report: &Value) -> Vec<String> {
    let mut end = 0;
    let describe = |region: &Value| {
        assert_eq!(region["offset"], end);
        end += region["length"].as_u64().unwrap();
        format!("{} {}", region["content"].as_str().unwrap(), region["state"].as_str().unwrap())
    };
    let regions = report["regions"].as_array().unwrap().iter().map(describe).collect();
    assert!(end >= report["bytes"].as_u64().unwrap());
    regions
}

#[test]
fn shows_the_header_and_the_state_of_every_byte() {
    let scratch = Scratch::new();
    for (version, state) in [(1, "present"), (2, "verified")] {
        isles(&scratch, version);
        let report = scratch.run(0, "inspect world.sov --json").json();
        assert_eq!(
            (&report["header"]["seed"], &report["header"]["formatVersion"]),
            (&json!(8), &json!(version))
        );
        assert_eq!(report["findings"], json!([]));
        let regions = byte_map(&report);
        assert!(regions.iter().all(|region| region.ends_with(state)));
        assert_eq!(regions.iter().filter(|region| region.starts_with("humidity")).count(), 1);
    }
}

#[test]
fn a_broken_save_shows_what_is_left_and_the_bytes_at_fault() {
    let (scratch, mut save) = (Scratch::new(), small_save("ValueKind", 1));
    put(&mut save, Layer::Elevation, [3, 2], f32::INFINITY);
    let bytes = save.encode(V1).unwrap();
    scratch.write("cut.sov", &bytes[..bytes.len() - 84 - 60]);

    let report = scratch.run(0, "inspect cut.sov --stats --json").json();
    let regions = byte_map(&report);
    assert_eq!(regions[2..5], ["elevation present", "elevation damaged", "elevation present"]);
    assert_eq!(
        regions[10..],
        ["resourceDensity present", "resourceDensity missing", "ownership missing"]
    );
    assert_eq!(report["regions"][11]["rows"], json!({ "start": 2, "end": 7 }));
    assert_eq!(report["findings"][1]["around"]["hex"].as_str().unwrap()[32..40], *"0000807f");
    let layers = &report["stats"]["layers"];
    assert_eq!(
        [&layers[0]["invalid"], &layers[6]["lost"], &layers[7]["max"]],
        [&json!(1), &json!(60), &Value::Null]
    );
    assert_eq!(report["stats"]["nations"], json!([]));

    let text = scratch.run(0, "inspect cut.sov").stdout;
    for part in ["\"ValueKind\"", "error: truncated", "00 00 80 7f"] {
        assert!(text.contains(part), "no {part} in {text}");
    }
    let tile = scratch.run(0, "inspect cut.sov --tile 0,6");
    assert!(tile.stdout.ends_with("owner        lost\n") && tile.stderr.contains("truncated"));
}

#[test]
fn no_damage_keeps_it_from_answering() {
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(9));
    for round in 0..40 {
        let mut bytes = small_save("A", 1).encode([V1, V2][round % 2]).unwrap();
        let at = random.usize(..bytes.len() >> (round % 5));
        match round % 3 {
            0 => bytes.truncate(at),
            1 => bytes[at] ^= 1 << random.u8(..8),
            _ => bytes[at..].iter_mut().take(300).for_each(|byte| *byte = 0),
        }
        scratch.write("x.sov", bytes);
        assert!(scratch.run(0, "inspect x.sov --stats").stdout.contains("Findings"));
        let tile = scratch.command("inspect x.sov --tile 11,6").output().unwrap();
        assert!(matches!(tile.status.code(), Some(0 | 2)), "round {round}: {tile:?}");
    }
    let header = r#"{"name":"Later","formatVersion":9}"#;
    scratch.write("new.sov", [&(header.len() as u32).to_le_bytes(), header.as_bytes()].concat());
    assert_eq!(scratch.run(0, "inspect new.sov --json").json()["header"]["name"], "Later");
    scratch.refuses("inspect nowhere.sov", &["nowhere.sov"]);
}

#[test]
fn statistics_agree_with_the_tiles() {
    let scratch = Scratch::new();
    let save = isles(&scratch, 2);
    let stats = &scratch.run(0, "inspect world.sov --stats --json").json()["stats"];
    let holding = |layer, id| save.layers.bytes(layer).iter().filter(|&&it| it == id).count();
    let heights = save.layers.elevation().iter().map(|it| f32::from_le_bytes(*it));
    let sea = save.header.sea_level().unwrap();

    assert_eq!(
        stats["ground"][0]["tiles"],
        heights.clone().filter(|&it| f64::from(it) > sea).count()
    );
    assert_eq!(stats["layers"][0]["max"].as_f64().unwrap() as f32, heights.fold(0.0, f32::max));
    for biome in stats["biomes"].as_array().unwrap() {
        let id = Biome::from_key(biome["key"].as_str().unwrap()).unwrap() as u8;
        assert_eq!(biome["share"], holding(Layer::BiomeIds, id) as f64 / (160.0 * 120.0));
    }
    let points = stats["points"].as_object().unwrap().values().map(|it| it.as_u64().unwrap());
    assert_eq!(points.sum::<u64>(), save.header.points().unwrap().len() as u64);
    assert_eq!(stats["resources"][0]["tiles"], holding(Layer::ResourceType, 0));
    assert_eq!(stats["nations"][1]["tiles"], holding(Layer::Ownership, 1));
    assert_eq!(stats["nations"][1]["name"], save.header.nations().unwrap().unwrap()[1].name);
}

#[test]
fn statistics_change_only_in_the_lines_that_an_edit_touches() {
    let scratch = Scratch::new();
    let mut save = isles(&scratch, 1);
    let before = scratch.run(0, "inspect world.sov --stats").stdout;
    assert_eq!(
        scratch.pipe(0, "inspect - --stats --threads 1", &scratch.read("world.sov")).stdout,
        before
    );

    let humidity = save.tile(sov_savefmt::Point::new(40, 6)).unwrap().humidity;
    put(&mut save, Layer::Humidity, [40, 6], humidity.next_up());
    scratch.write("edited.sov", save.encode(V1).unwrap());
    let after = scratch.run(0, "inspect edited.sov --stats").stdout;
    let changed: Vec<_> = before.lines().zip(after.lines()).filter(|(a, b)| a != b).collect();
    let [(layer, _), (old_block, new_block)] = changed[..] else { panic!("{changed:?}") };
    assert!(layer.contains("humidity") && old_block.contains("x 0..64, y 0..64"), "{changed:?}");
    let words = Vec::from_iter(old_block.split(' ').zip(new_block.split(' ')));
    let labels = words.windows(2).filter(|pair| pair[1].0 != pair[1].1).map(|pair| pair[0].0);
    assert_eq!(Vec::from_iter(labels), ["climate"]);
}

#[test]
fn a_longer_name_changes_one_line_of_the_statistics_of_a_sound_file() {
    let scratch = Scratch::new();
    let mut save = isles(&scratch, 1);
    // This gives a warning, whose bytes move with the header too.
    put(&mut save, Layer::Elevation, [40, 6], 0.01);
    put(&mut save, Layer::Ownership, [40, 6], 1.0);
    for version in [V1, V2] {
        let [before, after] = ["A", "A much longer name"].map(|name| {
            save.header.set_name(name).unwrap();
            scratch.pipe(0, "inspect - --stats", &save.encode(version).unwrap()).stdout
        });
        assert!(before.contains("an owner on water"), "{before}");
        let changed: Vec<_> = before.lines().zip(after.lines()).filter(|(a, b)| a != b).collect();
        assert!(matches!(changed[..], [(_, line)] if line.contains("longer name")), "{changed:?}");
    }
    let cut = scratch.pipe(0, "inspect - --stats", &scratch.read("world.sov")[..300_000]).stdout;
    assert!(cut.contains("Byte map") && cut.contains("missing"), "{cut}");
}

#[test]
fn a_tile_is_told_as_the_tooltip_tells_it_from_any_kind_of_file() {
    let scratch = Scratch::new();
    let mut save = isles(&scratch, 2);
    for tile in 0..25 {
        put(&mut save, Layer::Elevation, [tile % 5, tile / 5], 0.75);
    }
    put(&mut save, Layer::Elevation, [2, 3], 0.0);
    let (chaparral, gold) = (Biome::Chaparral as u8, Resource::Gold as u8);
    let values = [0.75, 0.25, 0.5, chaparral.into(), 1.0, gold.into(), 77.0, 1.0];
    Layer::ALL
        .into_iter()
        .zip(values)
        .for_each(|(layer, value)| put(&mut save, layer, [2, 2], value));
    put(&mut save, Layer::Ownership, [1, 2], UNCLAIMED.into());
    scratch.write("v1.sov", save.encode(V1).unwrap());
    scratch.write("v2.sov", save.encode(V2).unwrap());
    scratch.run(0, "migrate v1.sov --to 2 --base seed -o delta.sov");

    let expected = format!(
        "tile         2,2\nbiome        chaparral (scrubland)\nelevation    0.75\ntemperature  0.25\n\
         humidity     0.5\nriver        yes\nlake         no\nwater        no\nnear shore   yes\n\
         resource     gold, density 77\nowner        nation 1 ({})\n",
        save.header.nations().unwrap().unwrap()[1].name
    );
    for file in ["v1.sov", "v2.sov", "delta.sov"] {
        assert_eq!(scratch.run(0, &format!("inspect {file} --tile 2,2")).stdout, expected);
    }
    let tile = |at| scratch.run(0, &format!("inspect v2.sov --json --tile {at}")).json();
    assert_eq!((&tile("1,2")["nearShore"], &tile("1,2")["owner"]), (&json!(false), &Value::Null));
    assert_eq!((&tile("2,3")["water"], &tile("0,0")["water"]), (&json!(true), &json!(false)));
    assert_eq!(tile("159,119")["lost"], json!([]));
    scratch.refuses("inspect v1.sov --tile 160,0", &["160x120", "159,119"]);
}

#[test]
fn names_stay_text() {
    let scratch = Scratch::new();
    scratch.write("hostile.sov", hostile(&scratch).encode(V1).unwrap());
    for flags in ["--stats", "--stats --json", "--tile 0,0", "--tile 0,0 --json"] {
        let run = scratch.run(0, &format!("inspect hostile.sov {flags}"));
        assert!(run.stdout.contains("::error::"), "{flags}");
        assert_inert(&run.stdout);
        assert_inert(&run.stderr);
    }
    assert_eq!(scratch.run(0, "inspect hostile.sov --json").json()["header"]["name"], HOSTILE);
}

#[test]
fn long_items_and_state_are_summed_up() {
    let (scratch, mut save) = (Scratch::new(), small_save("A", 1));
    let items: Vec<_> = (0..30).map(|n| format!("a{n},,rock,,1,2")).collect();
    save.header.set("items", &format!("moved:_s|{}/_me|b,,log", items.join(";"))).unwrap();
    let flags: serde_json::Map<_, _> = (0..40).map(|n| (format!("door{n}"), json!(1))).collect();
    let state = json!({ "flags": { "i": flags }, "tags": { "i": { "hero": "Ana" } } });
    save.header.set("state", &state).unwrap();
    let bytes = save.encode(V1).unwrap();

    let text = scratch.pipe(0, "inspect -", &bytes).stdout;
    for part in
        ["31 items in 2 lists", "`sov items show`", "40 flags and 1 tag,", "`sov state show`"]
    {
        assert!(text.contains(part), "no {part} in {text}");
    }
    assert_eq!(scratch.pipe(0, "inspect - --json", &bytes).json()["header"]["state"], state);
}

#[test]
fn an_overwritten_length_is_not_vouched_for_by_the_spare_header() {
    let mut bytes = small_save("A", 1).encode(V2).unwrap();
    bytes[..100].fill(b'x');
    let report = Scratch::new().pipe(0, "inspect - --json", &bytes).json();
    assert_eq!(byte_map(&report)[..2], ["length damaged", "header damaged"]);
}
