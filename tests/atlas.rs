//! `sov render`: the atlas, overlays, SVG and fonts.

use quick_xml::events::Event;
use sov_savefmt::{FormatVersion, PlaceKind, PlaceName, Point, Save};

use crate::support::Scratch;

/// An earthlike world in which these are the names of the first nations.
pub fn world_with_nations(names: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .run(0, "generate --preset earthlike --seed 7 --size 360x240 --format-version 2 -o w.sov");
    edit(&scratch, |save| {
        let mut nations = save.header.nations().unwrap().unwrap();
        assert!(nations.len() >= names.len());
        nations.iter_mut().zip(names).for_each(|(nation, name)| nation.name = name.to_string());
        save.set_nations(&nations).unwrap();
    });
    scratch
}

pub fn edit(scratch: &Scratch, change: impl FnOnce(&mut Save)) {
    let file = scratch.read("w.sov");
    let mut save = Save::decode(&file).unwrap();
    change(&mut save);
    scratch.write("w.sov", save.encode(FormatVersion::V2).unwrap());
}

/// The ids of a well-formed SVG file's groups, and its texts.
fn groups_and_texts(file: &[u8]) -> (Vec<String>, Vec<String>) {
    let mut reader = quick_xml::Reader::from_str(std::str::from_utf8(file).unwrap());
    let (mut groups, mut texts) = (Vec::new(), Vec::new());
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().unwrap();
        let source = |end: u64| std::str::from_utf8(&file[start..end as usize]).unwrap();
        let tag = source(reader.buffer_position());
        match event {
            Event::Eof => return (groups, texts),
            Event::Start(_) if tag.starts_with("<g ") => {
                groups.push(tag.split('"').nth(1).unwrap().into())
            }
            Event::Start(_) if tag.starts_with("<text ") => texts.push(String::new()),
            Event::Text(_) | Event::GeneralRef(_)
                if !tag.contains('\n') && !tag.starts_with('@') =>
            {
                *texts.last_mut().unwrap() += &quick_xml::escape::unescape(tag).unwrap();
            }
            _ => {}
        }
    }
}

#[test]
fn an_svg_has_named_groups_and_names_as_text() {
    let scratch = world_with_nations(&["Łęczyca", "Ωκεανία", "Жуков", "<g>&\u{7}\"x"]);
    let name = PlaceName { at: Point::new(1, 1), name: "Mare".into(), kind: Some(PlaceKind::Sea) };
    edit(&scratch, |save| save.header.set_place_names(&[name]).unwrap());
    let run = scratch.run(0, "render w.sov --view atlas --scale 5 --overlay grid,points,resources --title 'A & <B>' -o a.svg");
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    let (groups, texts) = groups_and_texts(&scratch.read("a.svg"));
    let expected = "sea relief nations nation-0 rivers coasts lakes borders grid resources points \
                    capitals labels nation-names title scale-bar key";
    for name in expected.split(' ') {
        assert_eq!(groups.iter().filter(|it| *it == name).count(), 1, "{name}");
    }
    for words in
        ["ŁĘCZYCA", "ΩΚΕΑΝΙΑ", "ЖУКОВ", "<G>&", "Mare", "A & <B>", "tiles", "timber", "200"]
    {
        assert!(texts.iter().any(|it| it.starts_with(words)), "{words} in {texts:?}");
    }
}

#[test]
fn unclaimed_land_is_veiled_and_in_the_key_unless_nearly_all_land_is_so() {
    let scratch = world_with_nations(&[]);
    scratch.run(0, "generate --seed 42 --size 360x240 -o classic.sov");
    for (save, is_veiled) in [("w.sov", true), ("classic.sov", false)] {
        scratch.run(0, &format!("render {save} --view atlas --scale 3 -o a.svg"));
        let (groups, texts) = groups_and_texts(&scratch.read("a.svg"));
        assert_eq!([groups, texts].map(|it| it.contains(&"unclaimed".into())), [is_veiled; 2]);
    }
}

#[test]
fn a_named_point_has_a_mark_and_a_shortened_name_a_warning() {
    let scratch =
        world_with_nations(&["The Most Serene and Everlasting Commonwealth of Everywhere"]);
    let mut kind = String::new();
    edit(&scratch, |save| {
        let point = save.header.points().unwrap()[0];
        kind = point.kind.key().replace('_', " ");
        let (at, kind) = (point.position(), Some(PlaceKind::Point));
        save.header.set_place_names(&[PlaceName { at, name: "Gap".into(), kind }]).unwrap()
    });
    let run = scratch.run(0, "render w.sov --view atlas --scale 5 -o a.svg");
    assert!(run.stderr.contains("Commonwealth of…"), "{}", run.stderr);
    let (groups, texts) = groups_and_texts(&scratch.read("a.svg"));
    assert!(groups.contains(&"points".into()), "{groups:?}");
    assert!(texts.contains(&"Gap".into()) && texts.contains(&kind), "{texts:?}");
}

#[test]
fn an_svg_replaces_only_an_untouched_render() {
    let scratch = world_with_nations(&[]);
    scratch.run(0, "render w.sov --legend -o a.svg");
    scratch.run(0, "render w.sov --view atlas -o a.svg");
    let svg = scratch.read("a.svg");
    assert!(scratch.run(0, "render w.sov --view atlas --format svg --threads 1 -o -").bytes == svg);
    scratch.write("a.svg", String::from_utf8(svg).unwrap().replace(">capital<", ">Capital<"));
    scratch.refuses("render w.sov -o a.svg", &["a.svg", "--force"]);
    scratch.run(0, "render w.sov --view relief,political --format svg -o maps");
    assert_eq!(scratch.names("maps"), ["political.svg", "relief.svg"]);
}

#[test]
fn each_overlay_marks_a_view_and_keeps_its_size() {
    let scratch = world_with_nations(&[]);
    let picture = |options: &str| {
        let run = scratch.run(0, &format!("render w.sov --view humidity --scale 2 {options} -o -"));
        image::load_from_memory(&run.bytes).unwrap().into_rgb8()
    };
    let plain = picture("");
    for overlay in ["borders", "labels", "resources", "points", "grid"] {
        let marked = picture(&format!("--overlay {overlay}"));
        assert_eq!(marked.dimensions(), (720, 480));
        let changed = marked.pixels().zip(plain.pixels()).filter(|(a, b)| a != b).count();
        assert!((300..720 * 480 / 4).contains(&changed), "{overlay}: {changed}");
    }
    let all = "--overlay borders,labels,resources,points,grid";
    assert!(picture(&format!("{all} --threads 1")) == picture(&format!("{all} --threads 3")));
}

#[test]
fn a_missing_glyph_is_named_and_a_font_supplies_it() {
    // Of the DejaVu family, only the monospaced font has this sign.
    let scratch = world_with_nations(&[]);
    let run = scratch.run(0, "render w.sov --view atlas --title ⍟ -o a.png");
    assert!(run.stderr.contains("U+235F") && run.stderr.contains("--font"), "{}", run.stderr);
    scratch.write("mono.ttf", dejavu::sans_mono::regular());
    let run = scratch.run(0, "render w.sov --view atlas --title ⍟ --font mono.ttf -o a.svg");
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    assert!(String::from_utf8(scratch.read("a.svg")).unwrap().contains("'DejaVu Sans Mono'"));
}

#[test]
fn a_title_that_reads_from_the_right_still_stands_at_the_left() {
    let scratch = world_with_nations(&[]);
    scratch.run(0, "render w.sov --view atlas --title '\u{5d9}\u{5dd} 2' -o a.svg");
    let svg = String::from_utf8(scratch.read("a.svg")).unwrap();
    let title = svg.lines().find(|line| line.contains('\u{5d9}')).unwrap();
    assert!(title.contains(r#"direction="rtl""#) && title.contains(r#"text-anchor="end""#));
}

#[test]
fn odd_sizes_and_scales_are_drawn() {
    let scratch = Scratch::new();
    let all = "--view atlas,political,resource --overlay borders,labels,resources,points,grid --legend -o maps";
    for (size, options) in [
        ("1x1", ""),
        ("300x2", ""),
        ("3x300", "--scale 1e-9"),
        ("90x60", "--region 40,30,1,1 --scale 900"),
    ] {
        scratch.run(0, &format!("generate --seed 42 --size {size} --force -o w.sov"));
        scratch.run(0, &format!("render w.sov {all} {options}"));
        assert!(image::load_from_memory(&scratch.read("maps/atlas.png")).unwrap().width() > 400);
    }
}

#[test]
fn options_that_cannot_take_effect_are_refused() {
    let scratch = world_with_nations(&[]);
    scratch.write("mono.ttf", dejavu::sans_mono::regular());
    for (arguments, words) in [
        ("--overlay border -o a.png", &["borders"][..]),
        ("--title A -o a.png", &["--view atlas"]),
        ("--font mono.ttf -o a.png", &["no text"]),
        ("--view atlas --font w.sov -o a.png", &["w.sov", "font"]),
        ("--view atlas --font none.ttf -o a.png", &["none.ttf"]),
        ("--format svg -o a.png", &["a.png", "--format"]),
    ] {
        scratch.refuses(&format!("render w.sov {arguments}"), words);
    }
}
