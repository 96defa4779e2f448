use serde_json::json;
use sov_savefmt::FormatVersion::V1;
use sov_savefmt::{Layer, Point, Save, keys};

use crate::edits::{assert_inert, hostile, isles, put};
use crate::support::{Scratch, gzip, small_save};

/// The save with a square of another humidity.
fn dampened(save: &Save<'static>, [left, top]: [usize; 2], by: f32) -> Save<'static> {
    let mut save = save.clone();
    for (x, y) in (top..top + 12).flat_map(|y| (left..left + 12).map(move |x| (x, y))) {
        let humidity = save.tile(Point::new(x, y)).unwrap().humidity;
        put(&mut save, Layer::Humidity, [x, y], humidity + (0.5 - humidity) * by);
    }
    save
}

fn write(scratch: &Scratch, name: &str, save: &Save) {
    scratch.write(name, save.encode(V1).unwrap());
}

#[test]
fn saves_of_any_forms_merge_into_the_form_of_ours() {
    let scratch = Scratch::new();
    let base = isles(&scratch, 2);
    let ours = dampened(&base, [10, 10], 0.1);
    write(&scratch, "ours", &ours);
    write(&scratch, "theirs", &dampened(&base, [90, 60], 0.2));
    write(&scratch, "both", &dampened(&ours, [90, 60], 0.2));
    scratch.write("theirs", gzip(&scratch.read("theirs")));
    for flags in ["--to 1", "--to 2", "--to 2 --base seed"] {
        scratch.run(0, &format!("migrate ours {flags} --force -o a"));
        scratch.run(0, &format!("migrate both {flags} --force -o expected"));
        scratch.write("zipped", gzip(&scratch.read("a")));
        scratch.run(0, "merge world.sov a theirs -o a --force");
        assert!(scratch.read("a") == scratch.read("expected"), "{flags}");
        scratch.run(0, "merge world.sov zipped theirs -o zipped --force");
        assert_eq!(scratch.run(0, "inspect zipped --json").json()["gzipped"], true);
        scratch.run(0, "diff zipped expected");
    }
}

#[test]
fn a_delta_follows_a_change_of_seed() {
    let scratch = Scratch::new();
    scratch.run(0, "generate --seed 1 --size 90x60 -o base.sov");
    scratch.run(0, "generate --seed 2 --size 90x60 -o theirs.sov");
    scratch.run(0, "migrate base.sov --to 2 --base seed -o ours.sov");
    scratch.run(0, "merge base.sov ours.sov theirs.sov -o out.sov");
    scratch.run(0, "diff out.sov theirs.sov --ignore id,createdAt,generator,nations");
    assert_eq!(scratch.run(0, "inspect out.sov --json").json()["header"]["base"]["kind"], "seed");
}

#[test]
fn conflicts_are_listed_and_drawn_and_prefer_settles_them() {
    let scratch = Scratch::new();
    let base = isles(&scratch, 1);
    for (name, corner, by) in [("ours.sov", [10, 10], 0.1), ("theirs.sov", [20, 14], 0.2)] {
        let mut save = dampened(&base, corner, by);
        save.header.set_name(name).unwrap();
        write(&scratch, name, &save);
    }
    let merge = "merge world.sov ours.sov theirs.sov --force -o out.sov";
    let expected = json!({
        "winner": "ours",
        "conflicts": [
            {
                "kind": "region", "area": {"x": 20, "y": 14, "width": 12, "height": 12},
                "tiles": 144, "contested": 16, "layers": ["humidity"], "reasons": ["changed-twice"],
            },
            {
                "kind": "key", "key": "name", "reasons": ["changed-twice"],
                "base": "Autosave", "ours": "ours.sov", "theirs": "theirs.sov",
            },
        ],
        "renumbered": [],
    });
    assert_eq!(scratch.run(1, &format!("{merge} --json --png map.png")).json(), expected);
    assert!(scratch.read("out.sov") == scratch.read("ours.sov"));
    let map = image::load_from_memory(&scratch.read("map.png")).unwrap().into_rgb8();
    let colors = [(12, 20), (30, 20), (21, 20)].map(|(x, y)| map.get_pixel(x, y).0);
    assert_eq!(colors, [[60, 130, 230], [250, 200, 60], [240, 62, 52]]);

    assert!(scratch.run(1, &format!("{merge} --quiet")).stdout.contains("x 20..32, y 14..26"));
    scratch.run(0, &format!("{merge} --prefer theirs"));
    assert!(scratch.read("out.sov") == scratch.read("theirs.sov"));
    assert_eq!(scratch.run(0, &format!("{merge} --prefer ours --quiet")).stdout, "");
}

#[test]
fn a_contested_capital_is_given_as_a_position() {
    let scratch = Scratch::new();
    let base = isles(&scratch, 2);
    let (nations, size) = (base.header.nations().unwrap().unwrap(), base.layers.size());
    let owners = base.layers.bytes(Layer::Ownership);
    let others = (0..size.tiles()).filter(|&it| owners[it] == 0 && it != nations[0].capital);
    let mut capitals = vec![("base", nations[0].capital)];
    for (side, tile) in ["ours", "theirs"].into_iter().zip(others) {
        let (mut save, mut nations) = (base.clone(), nations.clone());
        nations[0].capital = tile;
        save.header.set(keys::NATIONS, &nations).unwrap();
        write(&scratch, side, &save);
        capitals.push((side, tile));
    }
    let said = scratch.run(1, "merge world.sov ours theirs -o out.sov").stdout;
    for (side, tile) in capitals {
        assert!(said.contains(&format!("{side:<7} {}\n", size.point_at(tile))), "{said}");
    }
}

#[test]
fn lists_and_states_are_told_by_content_and_an_empty_base_is_none() {
    let scratch = Scratch::new();
    scratch.write("base", "");
    scratch.write("a", "\u{feff}_s|a,,rock,,1,2\r\n");
    scratch.write("b", "moved:_s|a,,rock,,40,50/_me|g,,gem");
    let run = scratch.run(1, "merge base a b --png items.png -o -");
    assert_eq!(run.stdout, "_s|a,,rock,,1,2 _me|g,,gem");
    assert!(run.stderr.contains("item a") && scratch.read("items.png").starts_with(b"\x89PNG"));

    scratch.write("a", "{}");
    let run = scratch.pipe(0, "merge base a - -o -", br#"{"flags":{"i":{"gold":2}}}"#);
    assert_eq!(run.stdout, r#"{"flags":{"i":{"gold":2}}}"#);
}

#[test]
fn what_cannot_be_merged_is_refused_and_nothing_is_written() {
    let scratch = Scratch::new();
    isles(&scratch, 1);
    let whole = scratch.read("world.sov");
    write(&scratch, "small.sov", &small_save("Small", 1));
    scratch.write("list", "moved:_s|a,,rock");
    scratch.write("broken", "moved:_s|a");
    scratch.write("cut.sov", &whole[..whole.len() / 2]);
    let mut holed = whole.clone();
    holed[40_960..45_056].fill(0);
    scratch.write("holed.sov", holed);
    let names = scratch.names("");
    for (arguments, words) in [
        ("world.sov world.sov small.sov -o out", &["160x120", "12x7"][..]),
        ("world.sov world.sov list -o out", &["list is an item list"]),
        ("list list broken -o out", &["broken", "line 1"]),
        ("cut.sov world.sov world.sov -o out", &["cut.sov", "sov repair"]),
        ("world.sov world.sov holed.sov -o out", &["holed.sov", "zeroed"]),
        ("world.sov holed.sov world.sov -o holed.sov --force", &["holed.sov", "zeroed"]),
        ("world.sov world.sov world.sov -o world.sov", &["--force"]),
        ("world.sov world.sov world.sov --png list --force -o list", &["cannot both"]),
        ("list list list --png list --force -o out", &["also an input"]),
        ("- - list -o out", &["stdin"]),
    ] {
        scratch.refuses(&format!("merge {arguments}"), words);
        assert_eq!(scratch.names(""), names);
    }
    assert_eq!(scratch.run(2, "merge world.sov world.sov holed.sov -o -").bytes, b"");
    // Both sides have repaired what the base suffered.
    scratch.run(0, "merge holed.sov world.sov world.sov -o out");
    assert!(scratch.read("out") == whole);
}

#[test]
fn names_in_a_conflict_stay_text() {
    let scratch = Scratch::new();
    write(&scratch, "ours.sov", &hostile(&scratch));
    isles(&scratch, 1);
    scratch.write("base", "");
    for flags in ["", "--json"] {
        let run = scratch.run(1, &format!("merge base ours.sov world.sov -f -o out {flags}"));
        assert_inert(&(run.stdout + &run.stderr));
    }
}

#[cfg(unix)]
mod through_git {
    use super::*;

    /// Runs a script, with `sov` on the path and none of the user's Git settings.
    #[track_caller]
    fn shell(scratch: &Scratch, succeeds: bool, script: &str) -> String {
        let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_sov")).parent().unwrap();
        let output = (std::process::Command::new("bash").args(["-ec", script]))
            .env_clear()
            .env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .current_dir(scratch.path("repo"))
            .output()
            .unwrap();
        let printed =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.success(), succeeds, "{script}\n{printed}");
        printed
    }

    /// A repository set up as the manual says, with a branch `theirs` that left `ours` at `base`.
    fn branches(scratch: &Scratch, base: Option<&Save>, [ours, theirs]: [&Save; 2]) {
        let attributes = "*.sov binary diff=sov merge=sov\nmoved.txt merge=sov\n";
        scratch.write("repo/.gitattributes", attributes);
        scratch.write("repo/moved.txt", "moved:_s|a,,rock,,1,1");
        base.inspect(|base| write(scratch, "repo/world.sov", base));
        let set_up = "git init -q; git checkout -qb ours
            git config user.name author; git config user.email author@example.invalid
            git config diff.sov.textconv 'sov inspect --stats'
            git config merge.sov.driver 'sov merge %O %A %B -o %A --force'
            git add .; git commit -qm base; git checkout -qb theirs";
        shell(scratch, true, set_up);
        for (save, item, next) in [(theirs, "t", "git checkout -q ours"), (ours, "o", "")] {
            write(scratch, "repo/world.sov", save);
            scratch.write("repo/moved.txt", format!("moved:_s|a,,rock,,1,1/_me|{item},,gem"));
            shell(scratch, true, &format!("git add .; git commit -qm {item}; {next}"));
        }
    }

    #[test]
    fn two_branches_merge_and_the_diff_names_the_place() {
        let scratch = Scratch::new();
        let base = isles(&scratch, 1);
        let ours = dampened(&base, [10, 10], 0.1);
        branches(&scratch, Some(&base), [&ours, &dampened(&base, [90, 70], 0.2)]);
        shell(&scratch, true, "git merge --no-edit theirs");
        let both = dampened(&ours, [90, 70], 0.2);
        assert!(scratch.read("repo/world.sov") == both.encode(V1).unwrap());
        assert_eq!(scratch.read("repo/moved.txt"), b"moved:_s|a,,rock,,1,1/_me|o,,gem;t,,gem");
        assert_eq!(shell(&scratch, true, "git status --porcelain"), "");

        let diff = shell(&scratch, true, "git diff HEAD^ HEAD -- world.sov");
        let added = Vec::from_iter(diff.lines().filter(|line| line.starts_with("+ ")));
        assert!(
            matches!(added[..], [_, block] if block.contains("x 64..128, y 64..120")),
            "{diff}"
        );
    }

    #[test]
    fn a_conflict_leaves_a_valid_save_that_git_can_have_settled() {
        for has_base in [true, false] {
            let scratch = Scratch::new();
            let base = isles(&scratch, 1);
            let [ours, theirs] = [dampened(&base, [10, 10], 0.1), dampened(&base, [15, 15], 0.2)];
            branches(&scratch, has_base.then_some(&base), [&ours, &theirs]);
            assert!(shell(&scratch, false, "git merge --no-edit theirs").contains("1. region"));
            assert_eq!(
                shell(&scratch, true, "git diff --name-only --diff-filter=U"),
                "world.sov\n"
            );
            assert!(scratch.read("repo/world.sov") == ours.encode(V1).unwrap());
            scratch.run(0, "validate --strict repo/world.sov");

            let settle = "git show :1:world.sov > ../base || true
                git show :2:world.sov > ../ours; git show :3:world.sov > ../theirs
                sov merge ../base ../ours ../theirs --prefer theirs -o world.sov --force
                git add world.sov; git commit -q --no-edit";
            shell(&scratch, true, settle);
            assert!(scratch.read("repo/world.sov") == theirs.encode(V1).unwrap());
        }
    }
}
