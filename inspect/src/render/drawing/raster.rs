//! A drawing as pixels. Every shape becomes outlines once, and bands of rows fill them side by side.

use std::ops::Range;

use sov_savefmt::{Grid, Point, Result, Rgb, parallel};
use tiny_skia::{
    FillRule, LineCap, LineJoin, Mask, Path, PathBuilder, Pixmap, Stroke, StrokeDash, Transform,
};

use super::fonts::Fonts;
use super::image::Stretched;
use super::{Drawing, Paint, Shape};
use crate::features::Position;
use crate::render::picture::Picture;

const BAND_ROWS: usize = 128;
/// A solid line is cut into pieces of this many steps, so that a band can skip most of it.
const PIECE: usize = 64;

pub(super) enum Step<'a> {
    Fill(Path, Paint),
    Image(Stretched<'a>),
    Clipped(Path, Vec<Step<'a>>),
}

fn path_of<'a>(lines: impl IntoIterator<Item = &'a [Position]>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (first, rest) in lines.into_iter().filter_map(<[_]>::split_first) {
        path.move_to(first.x, first.y);
        rest.iter().for_each(|to| path.line_to(to.x, to.y));
    }
    path.finish()
}

fn stroked(path: &Path, width: f32) -> Option<Path> {
    let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
    path.stroke(&Stroke { width, line_cap, line_join, ..Stroke::default() }, 1.0)
}

impl Shape {
    pub(super) fn steps(&self, fonts: &Fonts) -> Vec<Step<'_>> {
        let whole = |lines: &[Vec<Position>]| path_of(lines.iter().map(Vec::as_slice));
        let fill = |path: Option<Path>, paint: Paint| path.map(|path| Step::Fill(path, paint));
        match self {
            Self::Fill { rings, paint } => Vec::from_iter(fill(whole(rings), *paint)),
            Self::Stroke { lines, paint, width, dash } => {
                let pieces = lines.iter().flat_map(|line| {
                    let piece = |start: usize| &line[start..line.len().min(start + PIECE + 1)];
                    (0..line.len().saturating_sub(1)).step_by(PIECE).map(piece)
                });
                let paths: Vec<Option<Path>> =
                    match dash.and_then(|it| StrokeDash::new(it.into(), 0.0)) {
                        Some(dash) => {
                            lines.iter().map(|it| path_of([&it[..]])?.dash(&dash, 1.0)).collect()
                        }
                        // Pieces that the ground shows through would be darker where they meet.
                        None if paint.1 < 1.0 => vec![whole(lines)],
                        None => pieces.map(|piece| path_of([piece])).collect(),
                    };
                paths.iter().flatten().filter_map(|it| fill(stroked(it, *width), *paint)).collect()
            }
            Self::Text(text) => {
                let letters = text.outline(fonts);
                let halo = text.halo.zip(letters.as_ref());
                let halo =
                    halo.and_then(|(paint, path)| fill(stroked(path, text.halo_width()), paint));
                halo.into_iter().chain(fill(letters, (text.color, 1.0))).collect()
            }
            Self::Image(picture, size) => vec![Step::Image(Stretched::new(picture, *size))],
            Self::Group { clip: None, shapes, .. } => steps_of(shapes, fonts),
            Self::Group { clip: Some(rings), shapes, .. } => Vec::from_iter(
                whole(rings).map(|clip| Step::Clipped(clip, steps_of(shapes, fonts))),
            ),
        }
    }
}

fn steps_of<'a>(shapes: &'a [Shape], fonts: &Fonts) -> Vec<Step<'a>> {
    parallel::map(shapes, |shape| shape.steps(fonts)).into_iter().flatten().collect()
}

impl Drawing {
    pub fn into_picture(mut self, fonts: &Fonts) -> Result<Picture> {
        // A picture alone keeps its palette.
        if let [Shape::Image(picture, _)] = &self.shapes[..]
            && picture.size() == self.size
            && let Some(Shape::Image(picture, _)) = self.shapes.pop()
        {
            return Ok(picture);
        }
        let (steps, width) = (steps_of(&self.shapes, fonts), self.size.width);
        let mut colors = Grid::<Rgb>::zeroed(self.size)?;
        let bands = colors.tiles_mut().chunks_mut(BAND_ROWS * width).enumerate();
        parallel::for_each(bands, |(band, colors)| {
            let pixmap = Pixmap::new(width as u32, (colors.len() / width) as u32);
            let mut pixmap = pixmap.expect("a band has pixels");
            pixmap.data_mut().fill(u8::MAX);
            let mut band = Band { pixmap, top: band * BAND_ROWS, origin: self.origin };
            band.run(&steps, None);
            for (color, &[red, green, blue, _]) in
                colors.iter_mut().zip(band.pixmap.data().as_chunks().0)
            {
                *color = [red, green, blue];
            }
        });
        Ok(Picture::direct(colors))
    }
}

struct Band {
    pixmap: Pixmap,
    top: usize,
    origin: Point,
}

impl Band {
    fn rows(&self) -> Range<usize> {
        self.top..self.top + self.pixmap.height() as usize
    }

    fn run(&mut self, steps: &[Step], clip: Option<&Mask>) {
        let (right, down) = (self.origin.x as f32, self.origin.y as f32 - self.top as f32);
        let (shift, height) = (Transform::from_translate(right, down), self.pixmap.height());
        let shows = |path: &Path| {
            path.bounds().bottom() + down > 0.0 && path.bounds().top() + down < height as f32
        };
        for step in steps {
            match step {
                Step::Fill(path, ([red, green, blue], opacity)) if shows(path) => {
                    let mut paint = tiny_skia::Paint::default();
                    paint.set_color_rgba8(*red, *green, *blue, (opacity * 255.0).round() as u8);
                    self.pixmap.fill_path(path, &paint, FillRule::Winding, shift, clip);
                }
                Step::Clipped(path, steps) if shows(path) => {
                    let mut mask =
                        Mask::new(self.pixmap.width(), height).expect("a band has pixels");
                    mask.fill_path(path, FillRule::Winding, true, shift);
                    self.run(steps, Some(&mask));
                }
                Step::Image(image) => self.copy(image, clip),
                _ => {}
            }
        }
    }

    fn copy(&mut self, image: &Stretched, clip: Option<&Mask>) {
        let (width, size) = (self.pixmap.width() as usize, image.size());
        for y in
            self.rows().start.max(self.origin.y)..self.rows().end.min(self.origin.y + size.height)
        {
            let start = (y - self.top) * width + self.origin.x;
            let pixels = &mut self.pixmap.data_mut().as_chunks_mut::<4>().0[start..][..size.width];
            let pairs = pixels.iter_mut().zip(image.row(y - self.origin.y));
            let Some(clip) = clip else {
                pairs.for_each(|(pixel, [red, green, blue])| *pixel = [red, green, blue, u8::MAX]);
                continue;
            };
            for ((pixel, color), &cover) in pairs.zip(&clip.data()[start..]).filter(|it| *it.1 > 0)
            {
                for (to, from) in pixel.iter_mut().zip(color) {
                    let sum =
                        u16::from(from) * u16::from(cover) + u16::from(*to) * u16::from(!cover);
                    *to = (sum / 255) as u8;
                }
            }
        }
    }
}
