//! `sov export --for geojson|csv`. GDAL reads the first, as a GIS would.

use std::collections::HashMap;
use std::process::Command;

use serde_json::Value;
use sov_savefmt::{Layer, PlaceName, Point, Save, UNCLAIMED};

use crate::atlas::{edit, world_with_nations};
use crate::support::Scratch;

fn gdal(scratch: &Scratch, line: &str) -> String {
    let words = shlex::split(line).unwrap();
    let output = Command::new(&words[0]).args(&words[1..]).current_dir(scratch.path("")).output();
    let output = output.expect("GDAL is installed, as by .ci/run");
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && complaints.is_empty(), "{line}: {complaints}");
    String::from_utf8(output.stdout).unwrap()
}

/// The one number that a query on a layer gives.
fn number(scratch: &Scratch, layer: &str, query: &str) -> f64 {
    let text = gdal(
        scratch,
        &format!("ogrinfo -q -dialect sqlite -sql 'SELECT {query}' g/{layer}.geojson"),
    );
    text.rsplit(" = ").next().unwrap().trim().parse().unwrap_or_else(|_| panic!("{text}"))
}

fn rows(scratch: &Scratch, name: &str) -> Vec<HashMap<String, String>> {
    let file = scratch.read(name);
    let table = file.strip_prefix("\u{feff}".as_bytes()).expect("Excel needs the mark");
    csv::Reader::from_reader(table).deserialize().map(Result::unwrap).collect()
}

#[test]
fn gdal_finds_valid_geometry_that_lines_up_with_the_rasters() {
    let scratch = world_with_nations(&[]);
    // Scattered owners make holes, and pieces that meet only at corners.
    edit(&scratch, |save| {
        let mut random = fastrand::Rng::with_seed(1);
        for row in
            save.layers.bytes_mut(Layer::Ownership).unwrap().chunks_mut(360).skip(100).take(30)
        {
            row[150..190].fill_with(|| [0, 0, 0, 1, 2, UNCLAIMED][random.usize(..6)]);
        }
    });
    let file = scratch.read("w.sov");
    let save = Save::decode(&file).unwrap();
    for [x, y, width, height] in [[0, 0, 360, 240], [160, 90, 150, 101]] {
        scratch.run(
            0,
            &format!("export w.sov --for geojson --region {x},{y},{width},{height} --force -o g"),
        );
        for layer in ["nations", "coasts", "islands", "seas", "lakes", "ranges", "rivers", "points"]
        {
            let invalid = format!(
                "count(*) FROM {layer} WHERE geometry IS NOT NULL AND ST_IsValid(geometry) != 1"
            );
            assert_eq!(number(&scratch, layer, &invalid), 0.0, "{layer}");
            assert!(
                x > 0 || number(&scratch, layer, &format!("count(*) FROM {layer}")) > 0.0,
                "{layer}"
            );
        }
        let cut = |layer: Layer| {
            let rows =
                save.layers.bytes(layer).chunks(360 * layer.tile_bytes()).skip(y).take(height);
            Vec::from_iter(
                rows.flat_map(|it| &it[x * layer.tile_bytes()..][..width * layer.tile_bytes()])
                    .copied(),
            )
        };
        let claimed = cut(Layer::Ownership).iter().filter(|&&it| it != UNCLAIMED).count() as f64;
        // The parts sum to their union only if none overlap.
        for area in ["sum(ST_Area(geometry))", "ST_Area(ST_Union(geometry))"] {
            assert!(
                (number(&scratch, "nations", &format!("{area} * 1e6 FROM nations")) - claimed)
                    .abs()
                    < 0.01
            );
        }
        for layer in [Layer::Elevation, Layer::Ownership] {
            gdal(&scratch, &format!("gdal_translate -q -of ENVI g/{layer}.tif plain.bin"));
            assert!(scratch.read("plain.bin") == cut(layer), "{layer}");
        }
        gdal(&scratch, "gdal_create -q -of ENVI -if g/ownership.tif -burn 255 burnt.bin");
        gdal(&scratch, "gdal_rasterize -q -a number g/nations.geojson burnt.bin");
        assert!(scratch.read("burnt.bin") == cut(Layer::Ownership));
    }
}

#[test]
fn the_tables_count_the_tiles_and_keep_names_as_text() {
    let names = ["Łęczyca", "=1+1", "a,\"b\"\nc", " @SUM(A1)"];
    let scratch = world_with_nations(&names);
    let file = scratch.read("w.sov");
    let save = Save::decode(&file).unwrap();
    let (nations, points) =
        (save.header.nations().unwrap().unwrap(), save.header.points().unwrap());
    let at = save.header.size().point_at(nations[0].capital);
    edit(&scratch, |save| {
        save.header.set_place_names(&[PlaceName { at, name: "-Ville".into(), kind: None }]).unwrap()
    });
    scratch.run(0, "export w.sov --for csv -o t");

    let table = rows(&scratch, "t/nations.csv");
    assert_eq!(table.len(), nations.len());
    let written = Vec::from_iter(table[..4].iter().map(|row| row["name"].as_str()));
    assert_eq!(written, [names[0], "'=1+1", names[2], "' @SUM(A1)"]);
    assert_eq!((&*table[0]["capital"], &table[0]["capital_x"]), ("'-Ville", &at.x.to_string()));
    let (size, sea) = (save.header.size(), save.header.sea_level().unwrap());
    for (number, row) in (0..).zip(&table) {
        let tiles = (0..size.tiles()).map(|it| size.point_at(it));
        let held = Vec::from_iter(tiles.filter(|&at| save.tile(at).unwrap().owner == Some(number)));
        let count =
            |test: &dyn Fn(Point) -> bool| held.iter().filter(|&&at| test(at)).count().to_string();
        assert_eq!(row["tiles"], count(&|_| true));
        assert_eq!(row["timber"], count(&|at| save.tile(at).unwrap().resource.key() == "timber"));
        assert_eq!(row["savanna"], count(&|at| save.tile(at).unwrap().biome.key() == "savanna"));
        let steps = [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|(x, y)| sov_savefmt::Vector::new(x, y));
        let beside = held.iter().flat_map(|&at| steps.map(|by| size.step(at, by))).flatten();
        let beside = Vec::from_iter(beside.map(|at| save.tile(at).unwrap()));
        assert_eq!(
            row["coast"],
            beside.iter().filter(|it| f64::from(it.elevation) <= sea).count().to_string()
        );
        let others = std::collections::BTreeSet::from_iter(
            beside.iter().filter_map(|it| it.owner).filter(|&it| it != number),
        );
        assert_eq!(row["neighbours"], Vec::from_iter(others.iter().map(u8::to_string)).join("; "));
    }
    assert_eq!(rows(&scratch, "t/points.csv").len(), points.len());
    let features = rows(&scratch, "t/features.csv");
    assert!(features.iter().any(|row| row["name"] == "'-Ville" && row["named_by"] == "author"));
    assert!(features.iter().any(|row| row["kind"] == "river" && !row["length"].is_empty()));

    scratch.run(0, "export w.sov --for geojson -o g");
    let collection: Value = serde_json::from_slice(&scratch.read("g/nations.geojson")).unwrap();
    assert_eq!(collection["features"][1]["properties"]["name"], "=1+1");
}
