//! The build with no features, which a runtime links to open deltas on a seed.
#![cfg(not(any(feature = "earthlike", feature = "toml")))]

use sov_savefmt::{Contents, FormatVersion, Meta, Reading, Size};
use sov_worldgen::{Recipe, generate, generate_save, load, seed_base_for};

#[test]
fn a_delta_on_a_seed_opens() {
    let meta = Meta { id: "a".into(), name: "Isle".into(), seed: 7.into(), created_at: 0 };
    let recipe = Recipe::preset("island").unwrap().with_size(Size::new(40, 30));
    let save = generate_save(&meta, &recipe, FormatVersion::V2, &|_| ()).unwrap();
    let base = seed_base_for(&save, None).unwrap();
    let delta = save.encode_delta(base.save(), base.name()).unwrap();
    assert_eq!(load(&Reading::new(&Contents::new(delta).unwrap())).unwrap().layers, save.layers);
}

#[test]
fn what_is_left_out_names_its_feature() {
    let mut recipe = Recipe::preset("pangaea").unwrap();
    let error = generate(&7.into(), &recipe, &|_| ()).unwrap_err();
    assert!(error.to_string().contains("`earthlike` feature"), "{error}");
    assert!(recipe.merge_text("map.width = 9").unwrap_err().message.contains("`toml` feature"));
    recipe.merge_text(r#"{"map": {"width": 9}}"#).unwrap();
}
