//! A view with all that is drawn on and around it, ready to be written as PNG or SVG.

use std::collections::BTreeSet;

use sov_savefmt::{Layer, Point, Result, Size, parallel};

use super::curves::Curves;
use super::{Overlay, Painter};
use crate::features::labels::{Space, Viewport};
use crate::render::drawing::{Drawing, Fonts, Shape};
use crate::render::legend::Legend;
use crate::render::legend_entries::{self, Entry};
use crate::render::symbols::Symbol;
use crate::render::{Frame, Options, Picture, Scene, View, bare_picture, marks, relief};

/// What is written and drawn on a view. By default, only what the view has of its own.
#[derive(Clone, Default)]
pub struct Annotations {
    /// The atlas always has borders and labels, and so has the political view with a legend.
    pub overlays: Vec<Overlay>,
    /// The atlas's title, in place of the save's name.
    pub title: Option<String>,
    /// The fonts of all text.
    pub fonts: Fonts,
}

impl Annotations {
    /// The layers that drawing a view with these reads.
    pub fn layers(&self, view: View, options: &Options) -> Vec<Layer> {
        let mut layers = options.layers(view);
        if self.needs_features(view, options) {
            layers.extend(Scene::FEATURE_LAYERS);
        }
        layers.extend(self.has(Overlay::Resources, view, options).then_some(Layer::ResourceType));
        layers
    }

    /// Whether drawing a view with these calls [`Scene::features`].
    pub fn needs_features(&self, view: View, options: &Options) -> bool {
        self.has(Overlay::Borders, view, options) || self.has(Overlay::Labels, view, options)
    }

    /// Whether a view with these has any text.
    pub fn has_text(&self, view: View, options: &Options) -> bool {
        options.legend
            || [Overlay::Labels, Overlay::Grid].iter().any(|&it| self.has(it, view, options))
    }

    fn has(&self, overlay: Overlay, view: View, options: &Options) -> bool {
        self.overlays.contains(&overlay)
            || match (view, overlay) {
                (View::Atlas, Overlay::Borders | Overlay::Labels) => true,
                (View::Political, Overlay::Labels) => options.legend,
                _ => false,
            }
    }
}

/// A finished map.
pub struct Page<'a> {
    drawing: Drawing,
    legend: Option<Legend>,
    fonts: &'a Fonts,
}

impl<'a> Page<'a> {
    /// Draws a view with its annotations.
    pub fn new(
        scene: &Scene,
        view: View,
        options: &Options,
        annotations: &'a Annotations,
    ) -> Result<Self> {
        let (frame, fonts) = (options.frame(scene)?, &annotations.fonts);
        let viewport = Viewport::new(frame.region, frame.pixels);
        let painter =
            Painter { scene, view, viewport, measure: &|text, face| fonts.width(text, face) };
        let has = |overlay| annotations.has(overlay, view, options);
        if annotations.needs_features(view, options) {
            scene.features()?;
        }
        let (ground, marked) =
            parallel::join(|| painter.ground(&frame, has(Overlay::Borders)), || painter.marks(has));
        let (mut shapes, (marks, symbols)) = (ground?, marked?);
        shapes.extend(marks);

        let mut drawing = Drawing { size: frame.pixels, origin: Point::default(), shapes };
        if view == View::Atlas {
            painter.add_margin(&mut drawing, annotations.title.as_deref(), &symbols)?;
        }
        if has(Overlay::Grid) {
            drawing.shapes.push(painter.grid_numbers());
        }
        let legend = options.legend.then(|| {
            let mut entries = legend_entries::entries(scene, view, frame.region);
            let unexplained = symbols.into_iter().filter(|_| view != View::Atlas);
            entries.extend(unexplained.map(Entry::Symbol));
            Legend::beside(drawing.size, view.key(), &entries, fonts)
        });
        Ok(Self { drawing, legend, fonts })
    }

    /// Its extent in pixels.
    pub fn size(&self) -> Size {
        self.legend.as_ref().map_or(self.drawing.size, |legend| legend.page)
    }

    /// The pixel at which the map starts. Only the atlas has a margin.
    pub fn map_origin(&self) -> Point {
        self.drawing.origin
    }

    /// The characters of its text that no font has. Each is drawn as a box.
    pub fn missing_characters(&self) -> BTreeSet<char> {
        let mut missing = BTreeSet::new();
        for shape in self.drawing.shapes.iter().chain(self.legend.iter().flat_map(|it| &it.shapes))
        {
            shape
                .visit_texts(&mut |text| missing.extend(self.fonts.missing(&text.text, text.face)));
        }
        missing
    }

    /// The page as pixels.
    pub fn into_picture(self) -> Result<Picture> {
        let picture = self.drawing.into_picture(self.fonts)?;
        match self.legend {
            Some(legend) => legend.attach(&picture, self.fonts),
            None => Ok(picture),
        }
    }

    /// The page as an SVG file, tagged as a render so that a later one may replace it.
    pub fn into_svg(mut self) -> Result<Vec<u8>> {
        if let Some(legend) = self.legend {
            legend.add_to(&mut self.drawing);
        }
        self.drawing.to_svg(self.fonts)
    }
}

impl Painter<'_> {
    /// The view itself, with its borders.
    fn ground(&self, frame: &Frame, has_borders: bool) -> Result<Vec<Shape>> {
        if self.view != View::Atlas {
            let mut shapes =
                vec![Shape::Image(bare_picture(self.scene, self.view, frame)?, frame.pixels)];
            if has_borders {
                let (bands, lines) = self.borders(&Curves::new(self), self.scene.features()?);
                shapes.extend([bands, lines]);
            }
            return Ok(shapes);
        }
        let (curves, features) = (Curves::new(self), self.scene.features()?);
        let lines = || {
            let coasts = curves.coasts(features);
            (self.borders(&curves, features), self.waters(&curves, features, &coasts), coasts)
        };
        let (pictures, ((bands, borders), waters, coasts)) =
            parallel::join(|| self.sea_and_land(frame), lines);
        let [sea, land] = pictures?.map(|picture| vec![Shape::Image(picture, frame.pixels)]);
        let land = Shape::Group { name: "relief".into(), clip: Some(coasts.rings), shapes: land };
        Ok([Shape::group("sea", sea), land, bands]
            .into_iter()
            .chain(waters)
            .chain([borders])
            .collect())
    }

    fn sea_and_land(&self, frame: &Frame) -> Result<[Picture; 2]> {
        let finished = |mut picture: Picture| -> Result<Picture> {
            if frame.scale < 1.0 {
                picture = picture.averaged(frame.pixels)?;
            }
            let shown = Frame::new(frame.region, frame.scale.min(1.0))?;
            marks::lost(&mut picture, self.scene, self.view, &shown)?;
            Ok(picture)
        };
        let [sea, land] = relief::paint_apart(self.scene, frame.region)?;
        Ok([finished(sea)?, finished(land)?])
    }

    /// The overlays that must keep clear of each other, and the symbols that they use.
    fn marks(&self, has: impl Fn(Overlay) -> bool) -> Result<(Vec<Shape>, BTreeSet<Symbol>)> {
        let (mut space, mut used) = (Space::new(&self.viewport), BTreeSet::new());
        let mut shapes = Vec::from_iter(has(Overlay::Grid).then(|| self.grid_lines(&mut space)));
        let (mut lettering, mut points) = (Vec::new(), Vec::new());
        if has(Overlay::Labels) {
            lettering = self.lettering(self.scene.features()?, &mut space);
            points = self.named_points(self.scene.features()?);
        }
        if has(Overlay::Points) {
            points.extend(self.points(&mut space));
        }
        let points = (has(Overlay::Points) || !points.is_empty()).then_some(("points", points));
        let resources = has(Overlay::Resources).then(|| ("resources", self.resources(&mut space)));
        for (name, placed) in resources.into_iter().chain(points) {
            used.extend(placed.iter().map(|it| it.0));
            let drawn = placed
                .into_iter()
                .flat_map(|(it, at)| it.shapes(at, self.viewport.symbol_radius()));
            shapes.push(Shape::group(name, drawn.collect()));
        }
        shapes.extend(lettering);
        Ok((shapes, used))
    }
}
