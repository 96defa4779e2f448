use std::time::Duration;

use sov_savefmt::FormatVersion::{V1, V2};
use sov_savefmt::{Contents, Layer, Reading, Save};

use crate::edits::put;
use crate::odd_saves::odd_save;
use crate::support::{Scratch, gzip, project_file, small_save};

#[test]
fn a_tree_goes_up_and_down_in_place_past_a_bad_file() {
    let scratch = Scratch::new();
    let saves: Vec<_> =
        (0..12).map(|n| (format!("t/{}/{n}.sov", n % 3), odd_save(n, 9, 5))).collect();
    saves.iter().for_each(|(name, bytes)| scratch.write(name, bytes));
    scratch.write("t/z.sov.gz", gzip(&saves[0].1));
    assert_eq!(
        scratch.run(1, "migrate t --to 2 --check").stdout.matches("would migrate").count(),
        13
    );

    scratch.write("t/0/cut.sov", &saves[0].1[..700]);
    scratch.refuses("migrate t --to 2 --in-place", &["cut.sov", "truncated", "1 of 14"]);
    assert_eq!(scratch.read("t/0/cut.sov"), saves[0].1[..700]);
    std::fs::remove_file(scratch.path("t/0/cut.sov")).unwrap();
    scratch.run(0, "migrate t --to 2 --check");

    scratch.run(0, "migrate t --to 1 --in-place");
    assert!(saves.iter().all(|(name, bytes)| scratch.read(name) == *bytes));
    let zipped = Contents::new(scratch.read("t/z.sov.gz")).unwrap();
    assert!(zipped.was_gzipped() && *zipped == saves[0].1);
}

#[test]
fn an_output_folder_mirrors_the_tree_and_loses_nothing() {
    let (scratch, save) = (Scratch::new(), small_save("A", 1));
    scratch.write("t/deep/a.sov", save.encode(V1).unwrap());
    scratch.write("t/b.sov", save.encode(V2).unwrap());
    scratch.write("u/b.sov", save.encode(V1).unwrap());
    scratch.run(0, "migrate t --to 2 -o out");
    assert_eq!(
        [scratch.read("out/deep/a.sov"), scratch.read("out/b.sov")],
        [(); 2].map(|()| save.encode(V2).unwrap())
    );
    scratch.refuses("migrate t --to 1 -o out", &["already exists"]);
    scratch.refuses("migrate t u --to 1 -o both --force", &["another save also goes to"]);
}

#[test]
fn a_bad_value_passes_through_with_a_warning() {
    let (scratch, mut save) = (Scratch::new(), small_save("A", 1));
    put(&mut save, Layer::BiomeIds, [0, 0], 99.0);
    let run = scratch.pipe(0, "migrate - --to 2 -o -", &save.encode(V1).unwrap());
    assert!(run.stderr.contains("bad-value"));
    assert_eq!(Save::decode(&run.bytes).unwrap(), save);
}

#[test]
fn a_delta_finds_the_preset_that_version_1_does_not_record() {
    for preset in ["island", "highlands"] {
        let scratch = Scratch::new();
        let made =
            scratch.run(0, &format!("generate --seed 913 --size 200x150 -p {preset} -o a.sov"));
        assert!(!made.stderr.contains("Keep the recipe"), "{}", made.stderr);
        let said = scratch.run(0, "migrate a.sov --to 2 --base seed -o delta.sov").stderr;
        assert!(!said.contains("warning") && scratch.read("delta.sov").len() < 2500, "{said}");
        scratch.run(0, "validate --deep --strict delta.sov");
        assert!(scratch.run(0, "migrate delta.sov --to 1 -o -").bytes == scratch.read("a.sov"));
    }
}

#[test]
fn a_delta_on_the_seed_is_tiny_and_comes_back_whole() {
    let scratch = Scratch::new();
    scratch.write("rough.toml", "[elevation]\nscale = 0.02\n");
    let made = scratch.run(0, "generate --seed 7 --size 300x200 --recipe rough.toml -o a.sov");
    assert!(made.stderr.contains("Keep the recipe"), "{}", made.stderr);
    let original = scratch.read("a.sov");
    let mut played = Save::decode(&original).unwrap();
    played.layers.bytes_mut(Layer::Ownership).unwrap()[900..4000].fill(1);
    let played = played.encode(V1).unwrap();
    scratch.write("played.sov", &played);

    scratch.run(0, "migrate played.sov --to 2 --base seed --recipe rough.toml -o right.sov");
    assert!(scratch.read("right.sov").len() < 2500);
    assert!(
        scratch
            .run(0, "migrate played.sov --to 2 --base seed -o wrong.sov")
            .stderr
            .contains("--recipe")
    );
    for delta in ["right.sov", "wrong.sov"] {
        assert!(scratch.run(0, &format!("migrate {delta} --to 1 -o -")).bytes == played);
    }
    scratch.run(0, "migrate right.sov --to 2 --in-place");
    assert!(Save::decode(&scratch.read("right.sov")).unwrap().encode(V1).unwrap() == played);
}

#[test]
fn the_generator_still_makes_the_base_of_the_frozen_delta() {
    let frozen = |name| std::fs::read(project_file("fixtures/frozen").join(name)).unwrap();
    let (delta, base) = (frozen("v2-delta-on-seed.sov"), frozen("v1-seed-base.sov"));
    let expected = Reading::new(&delta).load(Some(&Save::decode(&base).unwrap())).unwrap();
    let run = Scratch::new().pipe(0, "migrate - --to 1 -o -", &delta);
    assert!(Save::decode(&run.bytes).unwrap() == expected);
}

#[test]
fn a_kill_leaves_the_old_file_or_the_new_one() {
    let (scratch, old) = (Scratch::new(), odd_save(1, 700, 600));
    let new = Save::decode(&old).unwrap().encode(V2).unwrap();
    // The delays grow until one lets the migration finish, so they span it on any machine.
    for delay in (0..).map(|step| Duration::from_secs_f64(0.002 * 1.3f64.powi(step))) {
        scratch.write("a.sov", &old);
        let mut child = scratch
            .command("migrate a.sov --to 2 --in-place -q")
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(delay);
        child.kill().unwrap();
        let status = child.wait().unwrap();
        let left = scratch.read("a.sov");
        if left == new {
            break;
        }
        assert!(left == old && (status.code().is_none() || cfg!(windows)), "after {delay:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_file_and_no_other() {
    let (scratch, old) =
        (Scratch::new(), Save::decode(&odd_save(2, 300, 300)).unwrap().encode(V2).unwrap());
    scratch.write("a.sov", &old);
    let script = "ulimit -f 100; exec \"$0\" migrate a.sov --to 1 --in-place";
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .args(["-c", script, env!("CARGO_BIN_EXE_sov")])
        .current_dir(scratch.path(""))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(scratch.read("a.sov") == old && scratch.names("") == ["a.sov"]);
}
