//! The docs and the help do what they say.

use std::fs;
use std::path::{Path, PathBuf};

use sov_savefmt::{Biome, Resource};

use crate::support::{Scratch, project_file};

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(project_file("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.is_file()).chain([project_file("README.md")]).collect()
}

/// Runs each page's `sh` blocks in order, in a folder that holds only the fixtures.
#[cfg(unix)]
#[test]
fn the_commands_of_every_page_run() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_sov")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    for page in pages() {
        let (scratch, text) = (Scratch::new(), fs::read_to_string(&page).unwrap());
        let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
        let script = format!("cp -R \"$0\" fixtures\n{}", blocks.collect::<String>());
        let mut shell = std::process::Command::new("bash");
        shell.args(["-exc", &script]).arg(project_file("fixtures"));
        let output = shell.env("PATH", &path).current_dir(scratch.path("")).output().unwrap();
        assert!(
            output.status.success(),
            "{}\n{}",
            page.display(),
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = || anchors(&file).iter().any(|it| it == anchor);
            let is_there = file.exists() && (anchor.is_empty() || has_anchor());
            assert!(is_there, "{}: {target}", page.display());
        }
    }
}

/// The names that GitHub gives to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().to_lowercase().replace(' ', "-");
    let headings = text.lines().filter_map(|line| Some(line.strip_prefix('#')?.split_once('-')?.1));
    headings.map(|it| it.replace(|c: char| !c.is_alphanumeric() && c != '-', "")).collect()
}

#[test]
fn every_biome_and_resource_is_listed_with_its_id() {
    let text = fs::read_to_string(project_file("docs/saves.md")).unwrap();
    let (biomes, resources) = (Biome::ALL.map(Biome::key), Resource::ALL.map(Resource::key));
    for (id, key) in biomes.iter().enumerate().chain(resources.iter().enumerate()) {
        assert!(text.contains(&format!(" {id} `{key}`")), "{key}");
    }
}

#[test]
fn every_command_has_a_man_page_and_an_example() {
    let scratch = Scratch::new();
    scratch.run(0, "manpages -o man");
    let pages = scratch.names("man");
    assert!(pages.contains(&"sov-items-move.1".to_owned()));
    for page in pages {
        let command = page.trim_start_matches("sov").trim_end_matches(".1").replace('-', " ");
        let help = scratch.run(0, &format!("{command} --help")).stdout;
        assert!(
            help.split_once("Example").is_some_and(|(_, examples)| examples.contains("sov ")),
            "{page}"
        );
    }
}

#[test]
fn the_front_page_lists_every_command_once_under_a_heading() {
    let scratch = Scratch::new();
    scratch.run(0, "manpages -o man");
    let help = scratch.run(0, "--help").stdout;
    assert!(help.contains("for CI:\n  validate "), "{help}");
    assert!(help.lines().all(|line| line.len() <= 100), "{help}");
    for page in scratch.names("man") {
        if let ["sov", command] = Vec::from_iter(page.trim_end_matches(".1").split('-'))[..] {
            assert_eq!(help.matches(&format!("\n  {command} ")).count(), 1, "{command}");
        }
    }
}

#[test]
fn completions_know_the_options() {
    assert!(Scratch::new().run(0, "completions bash").stdout.contains("--format-version"));
}
