//! `sov generate` with the earthlike generator and with heightmaps.

use sov_inspect::render::Png;
use sov_savefmt::{Save, Size, keys};
use sov_worldgen::{Origin, strategic_points};

use crate::support::Scratch;

/// A slope that rises from black in the west to white in the east.
fn write_slope(scratch: &Scratch) {
    let greys: Vec<u8> = (0..8).flat_map(|_| 0..=u8::MAX).collect();
    scratch.write("slope.png", Png::grey(Size::new(256, 8), &greys).encode().unwrap());
}

#[test]
fn a_save_holds_all_that_it_takes_to_make_it_again() {
    let scratch = Scratch::new();
    scratch.run(
        0,
        "generate --seed 5 --preset pangaea --set climate.warmth=0.1 --size 160x120 -o w.sov",
    );
    let bytes = scratch.read("w.sov");
    let Save { header, layers, .. } = Save::decode(&bytes).unwrap();
    let origin = Origin::of(&header).unwrap();
    let world = origin.generate().unwrap();
    assert!(layers == (&world).try_into().unwrap());
    assert_eq!(header.parse(keys::NATIONS).unwrap(), Some(world.nations));
    assert_eq!(
        strategic_points(&layers, header.sea_level().unwrap(), &origin.recipe).unwrap(),
        world.points
    );
}

#[test]
fn a_heightmap_decides_the_land_and_the_save_says_so() {
    let scratch = Scratch::new();
    write_slope(&scratch);
    for (flags, land) in
        [("", 0.63), ("--set map.seaLevel=0.8", 0.2), ("--set map.landRatio=0.5", 0.5)]
    {
        let command =
            format!("generate --heightmap slope.png --size 100x60 {flags} --json --force -o w.sov");
        let made = scratch.run(0, &command).json();
        assert!((made["land"].as_f64().unwrap() - land).abs() < 0.005, "{flags}: {made}");
    }
    let bytes = scratch.read("w.sov");
    let refusal = Origin::of(&Save::decode(&bytes).unwrap().header).unwrap_err();
    assert!(refusal.message.contains("heightmap"), "{refusal}");
}

#[test]
fn refuses_a_heightmap_that_it_cannot_use() {
    let scratch = Scratch::new();
    write_slope(&scratch);
    scratch.write("notes.png", "not a picture");
    scratch.refuses("generate --heightmap notes.png -o w.sov", &["notes.png", "expected a PNG"]);
    scratch.refuses("generate --heightmap gone.png -o w.sov", &["gone.png"]);
    scratch.refuses("generate --heightmap slope.png --preset classic -o w.sov", &["earthlike"]);
    assert_eq!(scratch.names("."), ["notes.png", "slope.png"]);
}
