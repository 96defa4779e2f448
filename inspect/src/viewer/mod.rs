//! A world to look around in a browser, as the files of a static folder.
//!
//! ```
//! use sov_inspect::damage::diagnose;
//! use sov_inspect::viewer::{Subject, Viewer};
//! use sov_savefmt::{Contents, FormatVersion, Meta, Size};
//! use sov_worldgen::{Recipe, generate_save};
//!
//! let meta = Meta { id: "a".into(), name: "Isle".into(), seed: 7.into(), created_at: 0 };
//! let recipe = Recipe::classic(Size::new(120, 80));
//! let save = generate_save(&meta, &recipe, FormatVersion::V2, &|_| ())?;
//! let file = Contents::new(save.encode(FormatVersion::V2)?)?;
//!
//! let diagnosis = diagnose(&file)?;
//! let subject = Subject::new("isle.sov", &file, &diagnosis)?;
//! let files = Viewer::new(&subject, None)?.folder()?;
//! assert!(files.iter().any(|file| file.name == "index.html"));
//! # Ok::<(), sov_savefmt::Error>(())
//! ```
//!
//! The page's own code is in the crate's folder `viewer`. It knows nothing of worlds: every colour,
//! word and place that it shows is in the data that this module writes.

mod bundle;
mod changes;
mod edits;
mod floats;
mod gazetteer;
mod manifest;
mod page;
mod readout;
mod subject;
#[cfg(test)]
mod tests;

use sov_savefmt::{Error, Layer, Result, Size, parallel};

use self::bundle::Bundle;
use self::changes::Changes;
pub use self::page::leftovers;
pub use self::subject::Subject;
use crate::export::File;
use crate::render::zoom::{self, Cut, Piece};
use crate::render::{Overlay, Scene, View};

/// One save to look at, or two to compare.
pub struct Viewer<'a> {
    sides: Vec<Side<'a>>,
    changes: Option<Changes>,
}

struct Side<'a> {
    /// What the names of its files start with.
    prefix: &'static str,
    subject: &'a Subject<'a>,
    scene: Scene<'a>,
}

/// Some files of data that are made together.
#[derive(Clone, Copy)]
enum Job<'v> {
    Manifest,
    View(&'v Side<'v>, View, Cut),
    Veil(&'v Side<'v>, Piece),
    Floats(&'v Side<'v>, Layer, Piece),
    Readout(&'v Side<'v>, Piece),
    /// With the position of a scale among the overlay's, and that scale.
    Overlay(&'v Side<'v>, Overlay, usize, f32),
    Changes(&'v Changes, Piece),
}

impl<'a> Viewer<'a> {
    /// Shows `save`, or how `later` differs from it.
    pub fn new(save: &'a Subject, later: Option<&'a Subject>) -> Result<Self> {
        let subjects = ["a", "b"].into_iter().zip([save].into_iter().chain(later));
        let sides = parallel::try_map(subjects, |(prefix, subject)| {
            let scene = subject.scene();
            scene.features()?;
            Ok::<_, Error>(Side { prefix, subject, scene })
        })?;
        Ok(Self { sides, changes: later.map(|later| Changes::between([save, later])).transpose()? })
    }

    /// The extent of the map, or that which covers both.
    pub fn size(&self) -> Size {
        let bounds = self.sides.iter().map(|side| side.scene.size.bounds());
        bounds.reduce(sov_savefmt::Rect::union).unwrap_or_default().size
    }

    /// Every file of the folder, which opens by its `index.html`. The same saves give the same bytes.
    pub fn folder(&self) -> Result<Vec<File>> {
        let data = parallel::try_map(self.jobs(), |job| -> Result<Vec<File>> {
            Ok(self.run(job)?.into_iter().map(page::data_file).collect())
        })?;
        Ok(page::around(data.into_iter().flatten().collect()))
    }

    /// One picture or bundle of data, by the name under which the page asks for it.
    pub fn data(&self, name: &str) -> Result<Vec<u8>> {
        let mut jobs = self.jobs().into_iter().flat_map(Job::one_by_one);
        let job = jobs.find(|job| job.name() == name);
        let job = job.ok_or_else(|| Error::Misuse(format!("the viewer has no file {name:?}")))?;
        Ok(self.run(job)?.remove(0).bytes)
    }

    fn jobs(&self) -> Vec<Job<'_>> {
        let mut jobs = vec![Job::Manifest];
        for side in &self.sides {
            let (map, top) = (side.scene.size, Piece::whole(side.scene.size));
            // The atlas is the relief under a veil.
            for view in View::ALL.into_iter().filter(|&view| view != View::Atlas) {
                // The page colours single layers itself, from the values that the readout needs.
                let lowest = zoom::color_steps(&side.scene, view).is_some().into();
                jobs.extend((lowest <= top.level).then_some(Job::View(
                    side,
                    view,
                    Cut { top, lowest },
                )));
            }
            jobs.extend(every_piece(map).map(|piece| Job::Veil(side, piece)));
            for piece in top.parts(map, 0) {
                let floats = Layer::ALL.into_iter().filter(|layer| layer.is_float());
                jobs.extend(floats.map(|layer| Job::Floats(side, layer, piece)));
                jobs.push(Job::Readout(side, piece));
            }
            for overlay in Overlay::ALL {
                let scales = zoom::scales(overlay, map).into_iter().enumerate();
                jobs.extend(scales.map(|(index, scale)| Job::Overlay(side, overlay, index, scale)));
            }
        }
        if let Some(changes) = &self.changes {
            jobs.extend(every_piece(changes.size).map(|piece| Job::Changes(changes, piece)));
        }
        jobs
    }

    fn run(&self, job: Job) -> Result<Vec<File>> {
        let bytes = match job {
            Job::View(side, view, cut) => {
                let file = |(top, bytes): (Piece, _)| File {
                    name: Job::View(side, view, Cut { top, lowest: top.level }).name(),
                    bytes,
                };
                return Ok(zoom::view_pieces(&side.scene, view, cut)?
                    .into_iter()
                    .map(file)
                    .collect());
            }
            Job::Manifest => Bundle::of(manifest::of(self)?).encode(),
            Job::Veil(side, piece) => zoom::veil(&side.scene, piece),
            Job::Floats(side, layer, piece) => {
                floats::bundle(side.subject.stored().0, layer, piece.region(side.scene.size))
                    .encode()
            }
            Job::Readout(side, piece) => {
                readout::bundle(side.subject, piece.region(side.scene.size)).encode()
            }
            Job::Overlay(side, overlay, _, scale) => {
                Bundle::of(zoom::overlay(&side.scene, overlay, scale)?).encode()
            }
            Job::Changes(changes, piece) => zoom::lit_areas(&changes.tiles, changes.size, piece),
        };
        Ok(vec![File { name: job.name(), bytes: bytes? }])
    }
}

impl Job<'_> {
    /// The name of its file, if it makes one.
    fn name(self) -> String {
        match self {
            Self::Manifest => "manifest".into(),
            Self::View(side, view, cut) => format!("{}-{view}-{}.png", side.prefix, cut.top),
            Self::Veil(side, piece) => format!("{}-veil-{piece}.png", side.prefix),
            Self::Floats(side, layer, piece) => format!("{}-{layer}-{piece}", side.prefix),
            Self::Readout(side, piece) => format!("{}-readout-{piece}", side.prefix),
            Self::Overlay(side, overlay, index, _) => format!("{}-{overlay}-{index}", side.prefix),
            Self::Changes(_, piece) => format!("changes-{piece}.png"),
        }
    }

    /// The same work as jobs of one file each.
    fn one_by_one(self) -> Vec<Self> {
        let Self::View(side, view, Cut { top, lowest }) = self else { return vec![self] };
        let pieces = (lowest..=top.level).flat_map(|level| top.parts(side.scene.size, level));
        pieces.map(|top| Self::View(side, view, Cut { top, lowest: top.level })).collect()
    }
}

fn every_piece(map: Size) -> impl Iterator<Item = Piece> {
    let top = Piece::whole(map);
    (0..=top.level).flat_map(move |level| top.parts(map, level))
}
