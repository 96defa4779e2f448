//! The contact sheet of a search.

use std::path::Path;

use anyhow::Result;
use sov_inspect::render::{Scene, View, contact_sheet, thumbnail};
use sov_worldgen::search::seed_of;
use sov_worldgen::{Recipe, generate};

use crate::io::input::is_standard_stream;
use crate::io::output::{Force, Output};
use crate::io::picture;
use crate::print::console::{Console, count};

const THUMBNAIL_SIDE: usize = 256;
/// More would make a picture too large to look at.
const MOST_THUMBNAILS: usize = 400;

pub struct Sheet {
    output: Output,
    /// Each seed with its label.
    hits: Vec<(i64, String)>,
    left_off: usize,
}

impl Sheet {
    pub fn new(console: &Console, path: &Path, force: Force) -> Result<Self> {
        let output = picture::output(path, force)?;
        if is_standard_stream(path) {
            // The hits go to stderr instead.
            console.give_up_stdout();
        }
        Ok(Self { output, hits: Vec::new(), left_off: 0 })
    }

    pub fn add(&mut self, seed: i64, values: Vec<String>) {
        if self.hits.len() < MOST_THUMBNAILS {
            self.hits.push((seed, [vec![format!("seed {seed}")], values].concat().join("\n")));
        } else {
            self.left_off += 1;
        }
    }

    pub fn write(self, console: &Console, recipe: &Recipe, view: View) -> Result<()> {
        let path = self.output.path.display();
        if self.hits.is_empty() {
            console.note(format_args!("{path} was not written, as there is nothing to draw"));
            return Ok(());
        }
        let bar = console.progress(self.hits.len() as u64, "{pos}/{len} thumbnails, {eta} left");
        let mut cells = Vec::new();
        for (seed, label) in bar.wrap_iter(self.hits.into_iter()) {
            let world = generate(&seed_of(seed), recipe, &|_| ())?;
            cells.push((label, thumbnail(&Scene::of_world(&world), view, THUMBNAIL_SIDE)?));
        }
        picture::write(console, &self.output, &contact_sheet(&cells)?)?;
        console.note(format_args!("{path}: {}", count(cells.len(), "thumbnail")));
        if self.left_off > 0 {
            console.warn(format_args!(
                "the sheet is full, and leaves off {}",
                count(self.left_off, "hit")
            ));
        }
        Ok(())
    }
}
