//! The docs and the help do what they say.

use std::fs;
use std::path::PathBuf;

use crate::support::{Scratch, project_file};

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(project_file("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.is_file()).chain([project_file("README.md")]).collect()
}

/// Runs each page's `sh` blocks in order, in a folder that holds only the fixtures.
#[cfg(unix)]
#[test]
fn the_commands_of_every_page_run() {
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_sov")).parent().unwrap();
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
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(page.parent().unwrap().join(target).exists(), "{}: {target}", page.display());
        }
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
