//! Times one job through the crates, for `make bench`, and prints its median in milliseconds.
//!
//! Usage: `time_crates JOB SIDE`, in the folder where the benchmark has made its inputs. Each job
//! reads its files and leaves its result in memory.

use std::hint::black_box;
use std::time::Instant;
use std::{env, fs};

use sov_inspect::export::{Target, export};
use sov_inspect::merge::{Side, merge_saves};
use sov_inspect::render::{Annotations, Page, Scene, View};
use sov_inspect::viewer::{Subject, Viewer};
use sov_inspect::{damage, edit, repair, validate};
use sov_savefmt::{Contents, Error, FormatVersion, Result, SaveFile, Size};
use sov_worldgen::edit::Edits;
use sov_worldgen::{Recipe, generate};

const RUNS: usize = 3;

fn main() -> Result<()> {
    let arguments = Vec::from_iter(env::args().skip(1));
    let [job, side] = &arguments[..] else {
        return Err(Error::unsuitable("give a job and a side"));
    };
    let side = side.parse().map_err(|_| Error::unsuitable("the side is not a number"))?;
    let mut times = [0.0; RUNS];
    for time in &mut times {
        let start = Instant::now();
        run(job, Size::new(side, side))?;
        *time = start.elapsed().as_secs_f64() * 1e3;
    }
    times.sort_by(f64::total_cmp);
    println!("{}", times[RUNS / 2]);
    Ok(())
}

fn run(job: &str, size: Size) -> Result<()> {
    let make = |preset| generate(&5113.into(), &Recipe::preset(preset)?.with_size(size), &|_| ());
    match job {
        "generate" => keep(make("classic")?),
        "generate, earthlike" => keep(make("earthlike")?),
        "load version 1" => keep(SaveFile::open("a.sov")?),
        "load version 2" => keep(SaveFile::open("a2.sov")?),
        "encode version 2" => keep(SaveFile::open("a.sov")?.save.encode(FormatVersion::V2)?),
        "validate" => keep(validate::validate(&Contents::open("a.sov")?, &Default::default())?),
        "repair" => keep(repair::repair(&Contents::open("cut.sov")?, &Default::default())?),
        "edit" => {
            let edits = Edits::parse(&fs::read_to_string("ten.toml")?, &|it| Ok(fs::read(it)?))?;
            keep(edit::edit(&SaveFile::open("earth.sov")?.save, &edits, None)?)
        }
        "merge" => {
            let [base, ours, theirs] = ["earth.sov", "ours.sov", "theirs.sov"].map(SaveFile::open);
            keep(merge_saves(Some(&base?.save), &ours?.save, &theirs?.save, Side::Ours)?)
        }
        "atlas" => {
            let (file, annotations) = (SaveFile::open("earth.sov")?, Annotations::default());
            let scene = Scene::of_save(&file.save);
            let page = Page::new(&scene, View::Atlas, &Default::default(), &annotations)?;
            keep(page.into_picture()?.to_png()?)
        }
        "export, geojson" => {
            let file = SaveFile::open("earth.sov")?;
            keep(export(&Scene::of_save(&file.save), Target::Geojson, &Default::default())?)
        }
        "export, web" => {
            let contents = Contents::open("earth.sov")?;
            let diagnosis = damage::diagnose(&contents)?;
            keep(Viewer::new(&Subject::new("earth.sov", &contents, &diagnosis)?, None)?.folder()?)
        }
        _ => Err(Error::unsuitable(format!("there is no job named {job:?}"))),
    }
}

/// Stops the compiler from leaving out the work that made `result`.
fn keep<T>(result: T) -> Result<()> {
    black_box(result);
    Ok(())
}
