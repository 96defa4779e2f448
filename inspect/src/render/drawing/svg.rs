//! A drawing as SVG, with its text as text and its groups named.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::io::{BufRead, Seek, SeekFrom};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use quick_xml::escape::escape;
use sov_savefmt::{Result, parallel};
use unicode_bidi::{Direction, get_base_direction};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::fonts::{Fonts, file_of};
use super::text::Text;
use super::{Drawing, Paint, Shape};
use crate::features::Position;
use crate::features::labels::Face;
use crate::support::wording::hex_color;

/// Writing to a string cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)+) => {{ let _ = write!($out, $($format)+); }};
}

/// A face's family, weight and slant in CSS.
fn css_of(face: Face) -> [&'static str; 3] {
    const SERIF: &str = "DejaVu Serif Condensed";
    match face {
        Face::Regular => [SERIF, "normal", "normal"],
        Face::Bold => [SERIF, "bold", "normal"],
        Face::Italic => [SERIF, "normal", "italic"],
        Face::Sans => ["DejaVu Sans Condensed", "normal", "normal"],
    }
}

impl Drawing {
    pub fn to_svg(&self, fonts: &Fonts) -> Result<Vec<u8>> {
        let (width, height) = (self.size.width, self.size.height);
        let [left, top] = [self.origin.x, self.origin.y].map(|it| -(it as isize));
        let mut svg = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" \
             xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"{left} {top} {width} {height}\" stroke-linecap=\"round\" \
             stroke-linejoin=\"round\">\n"
        );
        let mut faces = BTreeSet::new();
        for shape in &self.shapes {
            shape.visit_texts(&mut |text| faces.extend(Fonts::faces_for(&text.text, text.face)));
        }
        // Labels were fitted to these fonts, so they come with the file.
        for face in faces {
            let ([family, weight, slant], file) = (css_of(face), STANDARD.encode(file_of(face)));
            put!(
                svg,
                "<style>@font-face{{font-family:'{family}';font-weight:{weight};font-style:{slant};\
                 src:url(data:font/ttf;base64,{file})}}</style>\n"
            );
        }
        let is_markup = |it: char| it.is_control() || "'\"\\<>&\u{fffe}\u{ffff}".contains(it);
        let added = fonts.families().map(|name| format!("'{}',", name.replace(is_markup, "")));
        svg += &elements(&self.shapes, "s", &String::from_iter(added))?;
        svg += "</svg>\n";
        svg += &tag_for(xxh3_64(svg.as_bytes()));
        Ok(svg.into_bytes())
    }
}

/// `id` is unique to this list of shapes, and starts the ids that they need.
fn elements(shapes: &[Shape], id: &str, families: &str) -> Result<String> {
    let numbered = shapes.iter().enumerate();
    let each =
        parallel::try_map(numbered, |(index, it)| element(it, &format!("{id}-{index}"), families));
    Ok(each?.concat())
}

fn element(shape: &Shape, id: &str, families: &str) -> Result<String> {
    Ok(match shape {
        Shape::Fill { rings, paint } => {
            format!("<path{} d=\"{}\"/>\n", painted("fill", *paint), path_data(rings))
        }
        Shape::Stroke { lines, paint, width, dash } => {
            let dash = dash.map(|[on, off]| format!(" stroke-dasharray=\"{on:.2} {off:.2}\""));
            let (paint, dash, data) =
                (painted("stroke", *paint), dash.unwrap_or_default(), path_data(lines));
            format!("<path fill=\"none\"{paint} stroke-width=\"{width:.2}\"{dash} d=\"{data}\"/>\n")
        }
        Shape::Text(text) => text_element(text, id, families),
        Shape::Image(picture, size) => format!(
            "<image width=\"{}\" height=\"{}\" preserveAspectRatio=\"none\" \
             xlink:href=\"data:image/png;base64,{}\"/>\n",
            size.width,
            size.height,
            STANDARD.encode(picture.untagged_png().encode_sound(false)?)
        ),
        Shape::Group { name, clip: None, shapes } => {
            format!("<g id=\"{name}\">\n{}</g>\n", elements(shapes, id, families)?)
        }
        Shape::Group { name, clip: Some(rings), shapes } => format!(
            "<clipPath id=\"{id}\"><path d=\"{}\"/></clipPath>\n\
             <g id=\"{name}\" clip-path=\"url(#{id})\">\n{}</g>\n",
            path_data(rings),
            elements(shapes, id, families)?
        ),
    })
}

fn text_element(text: &Text, id: &str, families: &str) -> String {
    let [family, weight, slant] = css_of(text.face);
    let others =
        if text.face == Face::Sans { "sans-serif" } else { "'DejaVu Sans Condensed',serif" };
    // SVG's start is the right end of such a text.
    let is_from_right = get_base_direction(&*text.text) == Direction::Rtl;
    let anchors =
        if is_from_right { ["end", "middle", "start"] } else { ["start", "middle", "end"] };
    let mut start = format!(
        "<text font-family=\"{families}'{family}',{others}\" font-weight=\"{weight}\" \
         font-style=\"{slant}\" font-size=\"{:.2}\" text-anchor=\"{}\"{}",
        text.size,
        anchors[text.align as usize],
        painted("fill", (text.color, 1.0))
    );
    if text.spacing > 0.0 {
        put!(start, " letter-spacing=\"{:.2}\"", text.spacing);
    }
    if let Some(halo) = text.halo {
        let (paint, width) = (painted("stroke", halo), text.halo_width());
        put!(start, "{paint} stroke-width=\"{width:.2}\" paint-order=\"stroke\"");
    }
    if is_from_right {
        put!(start, " direction=\"rtl\"");
    }
    let (words, middle) = (escape(&text.text), text.heading(0.0));
    let (x, y, way) = (middle.at.x, middle.at.y, middle.direction);
    if text.baseline.len() > 2 {
        let data = path_data(std::slice::from_ref(&text.baseline));
        return format!(
            "<defs><path id=\"{id}\" d=\"{data}\"/></defs>\n{start}>\
             <textPath xlink:href=\"#{id}\" startOffset=\"50%\">{words}</textPath></text>\n"
        );
    }
    match way.y == 0.0 {
        true => put!(start, " x=\"{x:.1}\" y=\"{y:.1}\""),
        false => put!(
            start,
            " transform=\"matrix({0:.4} {1:.4} {2:.4} {0:.4} {x:.1} {y:.1})\"",
            way.x,
            way.y,
            -way.y
        ),
    }
    format!("{start}>{words}</text>\n")
}

fn painted(attribute: &str, (color, opacity): Paint) -> String {
    let mut text = format!(" {attribute}=\"{}\"", hex_color(color));
    if opacity < 1.0 {
        put!(text, " {attribute}-opacity=\"{opacity:.2}\"");
    }
    text
}

/// Lines as steps, which are shorter to write than positions.
fn path_data(lines: &[Vec<Position>]) -> String {
    let mut data = String::new();
    for line in lines.iter().filter(|line| line.len() > 1) {
        let mut last = [0, 0];
        for (index, at) in line.iter().enumerate() {
            let here = [at.x, at.y].map(|it| (f64::from(it) * 100.0).round() as i64);
            let [x, y] = [0, 1].map(|axis| (here[axis] - last[axis]) as f64 / 100.0);
            put!(data, "{}{x},{y}", ['M', 'l', ' '][index.min(2)]);
            last = here;
        }
    }
    data
}

/// The last line, whose checksum shows whether somebody has edited the file.
fn tag_for(checksum: u64) -> String {
    format!("<!-- sov render {checksum:016x} -->\n")
}

/// Whether a file is an SVG render that nobody has edited.
pub(in crate::render) fn is_svg_render(mut file: impl BufRead + Seek) -> std::io::Result<bool> {
    let mut tag = vec![0; tag_for(0).len()];
    let length = file.seek(SeekFrom::End(-(tag.len() as i64)))?;
    file.read_exact(&mut tag)?;
    if !tag.starts_with(b"<!-- sov") {
        return Ok(false);
    }
    file.rewind()?;
    let (mut body, mut checksum) = (file.take(length), Xxh3::new());
    while let chunk @ [_, ..] = body.fill_buf()? {
        let read = chunk.len();
        checksum.update(chunk);
        body.consume(read);
    }
    Ok(tag == tag_for(checksum.digest()).as_bytes())
}
