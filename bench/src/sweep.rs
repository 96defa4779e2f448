//! Every job that has no target, at three sizes, so that a slow one stands out.

use std::fs;

use anyhow::Result;

use crate::lab::Lab;
use crate::quantity::time;

const SIDES: [usize; 3] = [64, 2000, 6400];
/// No row uses this seed.
const SEED: &str = "Fjordmark";

/// The inputs of the jobs. `{side}` and `{seed}` are filled in, here and in the jobs.
const PREPARATIONS: [&str; 7] = [
    "sov generate -f --seed {seed} --size {side}x{side} -o a.sov",
    "sov migrate -f a.sov --to 2 -o a2.sov",
    "sov migrate -f a.sov --to 2 --base seed -o delta.sov",
    "sh -c 'gzip -1 <a.sov >a.gz; base64 <a.sov >a.b64'",
    "sov unpack -f a.sov --layers npy -o npy",
    "sov unpack -f a.sov --layers png -o png",
    "sov generate -f --seed 2 --size {side}x{side} -o b.sov",
];

const JOBS: &[(&str, &str)] = &[
    (
        "generate, version 2",
        "sov generate --seed {seed} --size {side}x{side} --format-version 2 -o out",
    ),
    (
        "generate, earthlike",
        "sov generate --seed {seed} --size {side}x{side} --preset earthlike -o out",
    ),
    (
        "generate --heightmap",
        "sov generate --seed 1 --size {side}x{side} --preset earthlike --heightmap png/elevation.png --set map.landRatio=0.4 -o out",
    ),
    ("unpack, npy", "sov unpack a.sov --layers npy -o out"),
    ("pack, npy", "sov pack npy -o out"),
    ("unpack, png", "sov unpack a.sov --layers png -o out"),
    ("pack, png", "sov pack png -o out"),
    ("migrate, to a delta", "sov migrate a.sov --to 2 --base seed -o out"),
    ("migrate, from a delta", "sov migrate delta.sov --to 1 -o out"),
    ("validate, version 2", "sov validate a2.sov"),
    ("validate --deep", "sov validate --deep a.sov"),
    ("validate, gzipped", "sov validate a.gz"),
    ("validate, stdin", "sh -c 'cat a.sov | {root}/target/release/sov validate -'"),
    ("inspect --stats", "sov inspect a.sov --stats"),
    ("diff --png", "!sov diff a.sov b.sov --png out.png"),
    ("repair, version 1 cut", "!sov repair cut.sov -o out"),
    ("repair, version 2 cut", "sov repair cut2.sov -o out"),
    ("repair, line endings", "sov repair crlf.sov -o out"),
    ("repair, base64", "sov repair a.b64 -o out"),
    ("render, all views with legends", "sov render a.sov --view all --legend -o out"),
    ("export, unity", "sov export a.sov --for unity -o out"),
    ("export, unreal", "sov export a.sov --for unreal -o out"),
    ("export, godot", "sov export a.sov --for godot -o out"),
    ("export, tiled", "sov export a.sov --for tiled -o out"),
    ("export, lands", "sov export a.sov --for lands -o out"),
];

/// Prints the jobs whose names are `wanted`.
pub fn print(lab: &mut Lab, wanted: impl Fn(&str) -> bool) -> Result<()> {
    let jobs: Vec<_> = JOBS.iter().filter(|(name, _)| wanted(name)).collect();
    let mut lines: Vec<_> = jobs.iter().map(|(name, _)| format!("| {name} |")).collect();
    for side in SIDES {
        let filled =
            |command: &str| command.replace("{side}", &side.to_string()).replace("{seed}", SEED);
        for command in PREPARATIONS {
            lab.run(&filled(command))?;
        }
        damage(lab)?;
        for (line, (_, command)) in lines.iter_mut().zip(&jobs) {
            let seconds = lab.repeat(&filled(command))?.seconds;
            *line += &format!(" {} |", time("").show(seconds));
        }
    }
    let titles = SIDES.map(|side| format!(" {side}×{side} |")).concat();
    println!("| job |{titles}\n|---|--:|--:|--:|\n{}", lines.join("\n"));
    Ok(())
}

fn damage(lab: &mut Lab) -> Result<()> {
    let (plain, small) = (fs::read(lab.input("a.sov")?)?, fs::read(lab.input("a2.sov")?)?);
    fs::write(lab.input("cut.sov")?, &plain[..plain.len() / 2])?;
    fs::write(lab.input("cut2.sov")?, &small[..small.len() * 9 / 10])?;
    let lines: Vec<_> = small.split(|&byte| byte == b'\n').collect();
    Ok(fs::write(lab.input("crlf.sov")?, lines.join(&b"\r\n"[..]))?)
}
