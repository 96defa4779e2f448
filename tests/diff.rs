use serde_json::json;
use sov_savefmt::FormatVersion::{V1, V2};
use sov_savefmt::{Header, Layer, UNCLAIMED, json};

use crate::edits::{HOSTILE, assert_inert, hostile, isles, put};
use crate::support::{Scratch, gzip, small_save};

#[test]
fn how_a_save_is_stored_or_spelt_is_no_difference() {
    let scratch = Scratch::new();
    let mut save = isles(&scratch, 2);
    scratch.run(0, "migrate world.sov --to 2 --base seed -o delta.sov");
    scratch.write("zipped.sov", gzip(&save.encode(V1).unwrap()));
    let spaced = json::indent(save.header.document().text(), 3);
    save.header = Header::from_document(json::Document::parse(spaced.as_bytes()).unwrap()).unwrap();
    scratch.write("spaced.sov", save.encode(V1).unwrap());

    for other in ["delta.sov", "zipped.sov", "spaced.sov"] {
        assert_eq!(scratch.run(0, &format!("diff world.sov {other}")).stdout, "");
    }
    let piped = scratch.pipe(0, "diff - world.sov --json", &scratch.read("spaced.sov"));
    assert_eq!(piped.json()["equal"], true);
}

#[test]
fn the_id_and_time_can_be_ignored() {
    let scratch = Scratch::new();
    for stamp in [1, 2] {
        let flags = format!("--seed 3 --size 30x20 --id save-{stamp} --created-at {stamp}");
        scratch.run(0, &format!("generate {flags} -o {stamp}.sov"));
    }
    let expected = "Header\n  id: \"save-1\" -> \"save-2\"\n  createdAt: 1 -> 2\n";
    assert_eq!(scratch.run(1, "diff 1.sov 2.sov").stdout, expected);
    scratch.run(1, "diff 1.sov 2.sov --ignore id");
    scratch.run(0, "diff 1.sov 2.sov --ignore id,createdAt");
}

#[test]
fn a_layer_has_its_count_box_and_largest_change_within_a_tolerance() {
    let (scratch, mut save) = (Scratch::new(), small_save("A", 1));
    for (name, near, far) in [("a.sov", 0.5, 0.25), ("b.sov", 0.5001, 0.75)] {
        put(&mut save, Layer::Elevation, [2, 1], near);
        put(&mut save, Layer::Elevation, [9, 4], far);
        scratch.write(name, save.encode(V1).unwrap());
    }
    let expected = json!([{
        "layer": "elevation", "count": 2, "area": { "x": 2, "y": 1, "width": 8, "height": 4 },
        "largest": { "x": 9, "y": 4, "before": 0.25, "after": 0.75, "change": 0.5 },
    }]);
    assert_eq!(scratch.run(1, "diff a.sov b.sov --json").json()["layers"], expected);
    assert_eq!(
        scratch.run(1, "diff a.sov b.sov --tolerance 0.001").stdout,
        "Layers\n  elevation: 1 tile in rows 4..5, columns 9..10; \
         largest change 0.5 at 9,4 (0.25 -> 0.75)\n"
    );
    scratch.run(0, "diff a.sov b.sov --tolerance 0.5");
    scratch.run(0, "diff a.sov b.sov --ignore elevation");
    scratch.refuses("diff a.sov b.sov --tolerance -1", &["not negative"]);
}

#[test]
fn a_war_is_told_as_territory_points_and_nations() {
    let scratch = Scratch::new();
    let mut save = isles(&scratch, 2);
    let owners = save.layers.bytes_mut(Layer::Ownership).unwrap();
    let conquered = owners.iter().filter(|&&owner| owner == 1).count();
    owners.iter_mut().filter(|owner| **owner == 1).for_each(|owner| *owner = 0);
    owners.iter_mut().filter(|owner| **owner == UNCLAIMED).take(70).for_each(|owner| *owner = 2);
    let (mut nations, mut points) =
        (save.header.nations().unwrap().unwrap(), save.header.points().unwrap());
    nations[1].stats.military = 0.0;
    let old_capital = save.header.size().point_at(nations[2].capital);
    nations[2].capital = 7 * save.header.size().width + 5;
    let razed = points.remove(0);
    points.reverse();
    save.header.set("nations", &nations).unwrap();
    save.header.set("strategicPoints", &points).unwrap();
    scratch.write("war.sov", save.encode(V1).unwrap());

    let [winner, loser, settler] = [0, 1, 2].map(|n| format!("nation {n} ({})", nations[n].name));
    let text = scratch.run(1, "diff world.sov war.sov").stdout;
    for line in [
        format!(
            "{settler} took 70 unclaimed tiles\n  {winner} took {conquered} tiles from {loser}"
        ),
        format!(
            "1 removed\n  {} at {}: removed, value {}",
            razed.kind,
            razed.position(),
            razed.value
        ),
        format!("{loser}: stats.military: "),
        format!("{settler}: capital: {old_capital} -> 5,7"),
    ] {
        assert!(text.contains(&line), "no {line:?} in {text}");
    }
    let report = scratch.run(1, "diff world.sov war.sov --json").json();
    assert_eq!(report["header"], json!([]));
    assert_eq!(
        (&report["territory"][0]["from"], &report["territory"][0]["to"]),
        (&json!(null), &json!(2))
    );
    assert_eq!(report["nations"][0]["fields"][0]["after"], 0);
}

#[test]
fn the_picture_colours_the_changed_tiles_and_no_others() {
    let scratch = Scratch::new();
    let mut save = isles(&scratch, 1);
    put(&mut save, Layer::Elevation, [150, 7], 1.0);
    put(&mut save, Layer::Ownership, [3, 110], 9.0);
    scratch.write("edited.sov", save.encode(V2).unwrap());
    scratch.run(1, "diff world.sov edited.sov --legend --png where.png");
    scratch.run(1, "diff world.sov edited.sov --png where.png");

    let picture = image::load_from_memory(&scratch.read("where.png")).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (160, 120));
    let coloured = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 != [pixel.0[0]; 3]);
    assert_eq!(coloured.map(|(x, y, _)| (x, y)).collect::<Vec<_>>(), [(150, 7), (3, 110)]);
    scratch.refuses("diff world.sov edited.sov --png isles.toml", &["--force"]);
}

#[test]
fn a_bad_value_is_a_warning_and_damage_is_a_refusal() {
    let (scratch, mut save) = (Scratch::new(), small_save("A", 1));
    put(&mut save, Layer::Humidity, [1, 1], f32::NAN);
    scratch.write("nan.sov", save.encode(V1).unwrap());
    scratch.write("cut.sov", &save.encode(V1).unwrap()[..900]);
    assert!(scratch.run(0, "diff nan.sov nan.sov").stderr.contains("warning: nan.sov: bad-value"));
    scratch.refuses("diff nan.sov cut.sov", &["cut.sov", "truncated", "sov repair"]);
    scratch.refuses("diff nan.sov nowhere.sov", &["nowhere.sov"]);
    scratch.refuses("diff - -", &["stdin"]);
}

#[test]
fn the_items_and_state_in_a_save_are_compared_by_meaning() {
    let (scratch, mut save) = (Scratch::new(), small_save("A", 1));
    for (name, items, gold) in [
        ("a.sov", "moved:_s|a,,rock,,1,2;b,,log,,3,4", "1"),
        ("respelt.sov", "_s|b,,log,1,3,4;a,,rock,,1,2", "1.0"),
        ("later.sov", "moved:_s|a,,rock,,1,2/_me|b,,log", "5"),
    ] {
        save.header.set("items", items).unwrap();
        save.header.set_raw("state", &format!(r#"{{"flags":{{"i":{{"gold":{gold}}}}}}}"#)).unwrap();
        scratch.write(name, save.encode(V1).unwrap());
    }
    scratch.run(0, "diff a.sov respelt.sov");
    let report = scratch.run(1, "diff a.sov later.sov --json").json();
    assert_eq!(
        (&report["header"], &report["items"][0]["change"]),
        (&json!([]), &json!("transferred"))
    );
    assert_eq!(report["state"]["flags"][0]["after"], 5);
    scratch.run(1, "diff a.sov later.sov --ignore items");
    scratch.run(0, "diff a.sov later.sov --ignore items,state");

    scratch.write("bare.txt", "_s|a,,rock,,1,2 _me|b,,log");
    scratch.run(0, "diff later.sov bare.txt");
}

#[test]
fn names_stay_text() {
    let scratch = Scratch::new();
    scratch.write("hostile.sov", hostile(&scratch).encode(V1).unwrap());
    for flags in ["", "--all", "--json"] {
        let run = scratch.run(1, &format!("diff world.sov hostile.sov {flags}"));
        assert_inert(&run.stdout);
        assert_inert(&run.stderr);
    }
    let report = scratch.run(1, "diff world.sov hostile.sov --json").json();
    assert_eq!(report["header"][0]["after"], HOSTILE);
}
