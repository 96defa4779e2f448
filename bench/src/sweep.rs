//! Jobs through the command, the crates and the package at three sizes, so that a slow one stands out.

use std::fs;

use anyhow::Result;

use crate::lab::Lab;
use crate::quantity::time;

const SIDES: [usize; 3] = [64, 2000, 6400];
/// No row uses this seed.
const SEED: &str = "Fjordmark";

/// The inputs of the jobs. `{side}` and `{seed}` are filled in, here and in the jobs.
const PREPARATIONS: &[&str] = &[
    "sov generate -f --seed {seed} --size {side}x{side} -o a.sov",
    "sov migrate -f a.sov --to 2 -o a2.sov",
    "sov migrate -f a.sov --to 2 --base seed -o delta.sov",
    "sh -c 'gzip -1 <a.sov >a.gz; base64 <a.sov >a.b64'",
    "sov unpack -f a.sov --layers npy -o npy",
    "sov unpack -f a.sov --layers png -o png",
    "sov generate -f --seed 2 --size {side}x{side} -o b.sov",
    "sov generate -f --seed {seed} --size {side}x{side} --preset earthlike -o earth.sov",
    "sov edit -f earth.sov ten.toml -o ours.sov",
    "sov edit -f earth.sov colder.toml -o theirs.sov",
    "sov unpack -f earth.sov -o painted",
    "sh -c '{root}/target/release/sov unpack -f ours.sov -o ours && cp ours/elevation.raw painted'",
    "sh -c 'rm -rf player && node {root}/js/scripts/profile.js a2.sov player'",
];

const COMMANDS: &[(&str, &str)] = &[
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
    (
        "search, earthlike, 4 seeds",
        "sov search --preset earthlike --size {side}x{side} --seeds 9000..9004 --where islands>=0",
    ),
    ("edit", "sov edit earth.sov ten.toml -o out"),
    ("pack --derive", "sov pack painted --derive --unpainted earth.sov -o out"),
    ("merge", "!sov merge earth.sov ours.sov theirs.sov -o out"),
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
    ("extract, version 2", "sov extract player -o out"),
    ("atlas", "sov render earth.sov --view atlas -o out.png"),
    ("render, all views with legends", "sov render a.sov --view all --legend -o out"),
    ("export, unity", "sov export a.sov --for unity -o out"),
    ("export, unreal", "sov export a.sov --for unreal -o out"),
    ("export, godot", "sov export a.sov --for godot -o out"),
    ("export, tiled", "sov export a.sov --for tiled -o out"),
    ("export, lands", "sov export a.sov --for lands -o out"),
    ("export, geojson", "sov export earth.sov --for geojson -o out"),
    ("export, csv", "sov export earth.sov --for csv -o out"),
    ("export, web", "sov export earth.sov --for web -o out"),
];

/// The jobs of `inspect/examples/time_crates.rs`.
const CRATE_JOBS: &[&str] = &[
    "generate",
    "generate, earthlike",
    "load version 1",
    "load version 2",
    "encode version 2",
    "validate",
    "repair",
    "edit",
    "merge",
    "atlas",
    "export, geojson",
    "export, web",
];

/// The jobs of `js/scripts/time.js`.
const PACKAGE_JOBS: &[&str] = &[
    "generate",
    "generate, earthlike",
    "load version 1",
    "load version 2",
    "encode version 2",
    "autosave delta",
    "validate",
    "edit",
    "render, relief",
];

/// Prints the jobs whose names are `wanted`.
pub fn print(lab: &mut Lab, wanted: impl Fn(&str) -> bool) -> Result<()> {
    let commands = COMMANDS.iter().map(|(name, command)| (name, "command", command.to_string()));
    let crates = CRATE_JOBS.iter().map(|it| (it, "crates", format!("time_crates '{it}' {{side}}")));
    let package = PACKAGE_JOBS.iter().map(|it| {
        (it, "package", format!("node {{root}}/js/scripts/time.js '{it}' {{side}} {{seed}}"))
    });
    let jobs = commands.chain(crates).chain(package);
    let mut jobs = Vec::from_iter(jobs.map(|(name, interface, command)| {
        (format!("| {name} | {interface} |"), interface != "command", command)
    }));
    jobs.retain(|(line, ..)| wanted(line));
    fs::write(lab.input("ten.toml")?, include_str!("rows/ten-edits.toml"))?;
    fs::write(lab.input("colder.toml")?, "edit = [{ do = 'climate', warmth = -0.1 }]")?;
    for side in SIDES {
        let filled =
            |command: &str| command.replace("{side}", &side.to_string()).replace("{seed}", SEED);
        for command in PREPARATIONS {
            lab.run(&filled(command))?;
        }
        damage(lab)?;
        for (line, times_itself, command) in &mut jobs {
            let seconds = match times_itself {
                true => lab.printed_seconds(&filled(command))?,
                false => lab.repeat(&filled(command))?.seconds,
            };
            *line += &format!(" {} |", time("").show(seconds));
        }
    }
    let titles = SIDES.map(|side| format!(" {side}×{side} |")).concat();
    println!("| job | through |{titles}\n|---|---|--:|--:|--:|");
    jobs.iter().for_each(|(line, ..)| println!("{line}"));
    Ok(())
}

fn damage(lab: &mut Lab) -> Result<()> {
    let (plain, small) = (fs::read(lab.input("a.sov")?)?, fs::read(lab.input("a2.sov")?)?);
    fs::write(lab.input("cut.sov")?, &plain[..plain.len() / 2])?;
    fs::write(lab.input("cut2.sov")?, &small[..small.len() * 9 / 10])?;
    let lines: Vec<_> = small.split(|&byte| byte == b'\n').collect();
    Ok(fs::write(lab.input("crlf.sov")?, lines.join(&b"\r\n"[..]))?)
}
