//! The fonts of every picture, and text as their glyphs.

use std::sync::LazyLock;

use harfrust::{Buffer, Direction, Feature, ShapeOptions, ShaperFont};
use skrifa::raw::types::NameId;
use skrifa::{Font, GlyphId, Tag};
use sov_savefmt::{Error, Result, Vector};
use unicode_bidi::ParagraphBidiInfo;

use crate::features::labels::Face;

const FACES: [Face; 4] = [Face::Regular, Face::Bold, Face::Italic, Face::Sans];

/// The file of a built-in face.
pub(super) fn file_of(face: Face) -> &'static [u8] {
    match face {
        Face::Regular => dejavu::serif_condensed::regular(),
        Face::Bold => dejavu::serif_condensed::bold(),
        Face::Italic => dejavu::serif_condensed::italic(),
        Face::Sans => dejavu::sans_condensed::regular(),
    }
}

static BUILT_IN: LazyLock<[Font; 4]> =
    LazyLock::new(|| FACES.map(|face| Font::new(file_of(face), 0).expect("DejaVu is a font")));

/// The fonts to write in: any that were added, then DejaVu for the characters that those lack.
#[derive(Clone, Default)]
pub struct Fonts {
    added: Vec<Font>,
}

/// A glyph in a line of text. Lengths are multiples of the type's size.
pub(super) struct Glyph<'a> {
    pub font: &'a Font,
    pub id: GlyphId,
    pub advance: f32,
    pub offset: Vector<f32>,
}

impl Fonts {
    /// Adds a TrueType or OpenType font, or the first of a collection.
    pub fn add(&mut self, file: Vec<u8>) -> Result<()> {
        let has_outlines = |font: &Font| {
            let scaler = skrifa::ScalerFont::unhinted(font.clone(), None);
            font.units_per_em() > 0 && scaler.outline_source().is_some()
        };
        let font = Font::new(file, 0).filter(has_outlines).ok_or_else(|| {
            Error::unsuitable("expected a font with outlines: a .ttf, .otf or .ttc file")
        })?;
        self.added.push(font);
        Ok(())
    }

    /// The width of a line of text, as a multiple of the type's size.
    pub fn width(&self, text: &str, face: Face) -> f32 {
        self.glyphs(text, face).iter().map(|glyph| glyph.advance).sum()
    }

    /// The characters of a text that no font has.
    pub(in crate::render) fn missing(&self, text: &str, face: Face) -> impl Iterator<Item = char> {
        text.chars().filter(move |&it| !self.choices(face).any(|font| has(font, it)))
    }

    /// The names of the added fonts.
    pub(super) fn families(&self) -> impl Iterator<Item = String> {
        self.added.iter().filter_map(|font| {
            Some(font.names().get(NameId::FAMILY_NAME)?.english_or_first()?.name().to_string())
        })
    }

    /// The built-in faces that a text needs where the added fonts are not at hand.
    pub(super) fn faces_for(text: &str, face: Face) -> impl Iterator<Item = Face> {
        let lacks = |it| !has(&BUILT_IN[face as usize], it);
        [face].into_iter().chain(text.contains(lacks).then_some(Face::Sans))
    }

    fn choices(&self, face: Face) -> impl Iterator<Item = &Font> {
        self.added.iter().chain([&BUILT_IN[face as usize], &BUILT_IN[Face::Sans as usize]])
    }

    /// A text in as few fonts as will do, so that its letters join.
    fn runs<'t>(&self, text: &'t str, face: Face) -> Vec<(&Font, &'t str)> {
        let (mut runs, mut start) = (Vec::new(), 0);
        while let Some(first) = text[start..].chars().next() {
            let reach =
                |font| text[start..].find(|it| !has(font, it)).unwrap_or(text.len() - start);
            let font = self.choices(face).min_by_key(|font| text.len() - reach(font));
            let font = font.expect("there are built-in fonts");
            let end = start + reach(font).max(first.len_utf8());
            runs.push((font, &text[start..end]));
            start = end;
        }
        runs
    }

    /// The pieces of a text that have one font and one direction, from left to right.
    fn pieces<'t>(&self, text: &'t str, face: Face) -> Vec<(&Font, &'t str, Direction)> {
        if text.is_empty() {
            return Vec::new();
        }
        let (levels, spans) = ParagraphBidiInfo::new(text, None).visual_runs(0..text.len());
        let mut pieces = Vec::new();
        for span in spans {
            let (mut runs, mut direction) =
                (self.runs(&text[span.clone()], face), Direction::LeftToRight);
            if levels[span.start].is_rtl() {
                runs.reverse();
                direction = Direction::RightToLeft;
            }
            pieces.extend(runs.into_iter().map(|(font, run)| (font, run, direction)));
        }
        pieces
    }

    /// A line of text from left to right.
    pub(super) fn glyphs(&self, text: &str, face: Face) -> Vec<Glyph<'_>> {
        // A ligature would stand out among spaced letters.
        let features = [Feature::new(Tag::new(b"liga"), 0, ..)];
        let mut glyphs = Vec::new();
        for (font, piece, direction) in self.pieces(text, face) {
            let mut buffer = Buffer::new();
            buffer.push_str(piece);
            buffer.set_direction(direction);
            buffer.guess_segment_properties();
            let options = ShapeOptions::new().features(&features);
            if harfrust::shape(&ShaperFont::new(font), &mut buffer, options).is_err() {
                continue;
            }
            let in_sizes = |units: i32| units as f32 / f32::from(font.units_per_em());
            for (glyph, place) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
                let offset = Vector::new(in_sizes(place.x_offset), -in_sizes(place.y_offset));
                let (id, advance) = (GlyphId::new(glyph.glyph_id), in_sizes(place.x_advance));
                glyphs.push(Glyph { font, id, advance, offset });
            }
        }
        glyphs
    }
}

fn has(font: &Font, character: char) -> bool {
    font.charmap().map_unicode(character).is_some_and(|glyph| glyph != GlyphId::NOTDEF)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_direction_in_a_name_keeps_its_order() {
        let fonts = Fonts::default();
        let glyphs =
            |text: &str| Vec::from_iter(fonts.glyphs(text, Face::Sans).iter().map(|it| it.id));
        for (typed, from_the_left) in [
            ("Lake \u{5d0}\u{5d1} 2", "Lake 2 \u{5d1}\u{5d0}"),
            ("\u{5d0}\u{5d1} 12 (ab)", "(ab) 12 \u{5d1}\u{5d0}"),
            ("", ""),
        ] {
            let each = from_the_left.chars().flat_map(|it| glyphs(&it.to_string()));
            assert_eq!(glyphs(typed), Vec::from_iter(each), "{typed}");
        }
    }
}
