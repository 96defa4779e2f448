//! Every kind of file gives the same land.

use std::io::Cursor;

use image::ExtendedColorType::{self, L8, L16, La8, Rgb8, Rgba16};
use image::ImageEncoder;
use tiff::encoder::{TiffEncoder, TiffValue, colortype};

use super::*;

pub fn png(size: Size, samples: &[u8], color: ExtendedColorType) -> Vec<u8> {
    let mut png = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new(&mut png);
    encoder.write_image(samples, size.width as u32, size.height as u32, color).unwrap();
    png
}

fn tiff<C: colortype::ColorType>(width: usize, samples: &[C::Inner], no_data: &str) -> Vec<u8>
where
    [C::Inner]: TiffValue,
{
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut image = encoder.new_image::<C>(width as u32, (samples.len() / width) as u32).unwrap();
    image.encoder().write_tag(tiff::tags::Tag::GdalNodata, no_data).unwrap();
    image.write_data(samples).unwrap();
    file.into_inner()
}

fn jpeg(size: Size, greys: &[u8]) -> Vec<u8> {
    let mut jpeg = Vec::new();
    let encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 95);
    encoder.write_image(greys, size.width as u32, size.height as u32, L8).unwrap();
    jpeg
}

fn npy(dtype: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let fields = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(fields.len() as u16).to_le_bytes()[..], fields.as_bytes(), data]
        .concat()
}

/// The elevations of a file, with the sea at a half.
fn elevations(file: &[u8], settings: &str) -> Result<Vec<f32>> {
    let mut recipe = Recipe::preset("earthlike").unwrap();
    recipe.map.sea_level = 0.5;
    for (key, value) in settings.split_whitespace().filter_map(|it| it.split_once('=')) {
        recipe.set(&format!("heightmap.{key}"), value).unwrap();
    }
    let greys = Heightmap::read(file)?.greys(&recipe)?.grey.into_vec();
    Ok(greys.into_iter().map(|grey| (grey * 1e4).round() / 1e4).collect())
}

#[test]
fn every_kind_of_file_gives_the_same_greys() {
    let pair = |samples: &[u8], color| png(Size::new(2, 1), samples, color);
    let files = [
        pair(&[0, 153], L8),
        pair(&[0, 0, 153, 153], L16),
        pair(&[200, 0, 153, 255], La8),
        pair(&[0, 0, 0, 153, 153, 153], Rgb8),
        pair(&[9, 9, 9, 9, 9, 9, 0, 0, 153, 153, 153, 153, 153, 153, 255, 255], Rgba16),
        tiff::<colortype::Gray8>(2, &[0, 153], "none"),
        tiff::<colortype::Gray16>(2, &[65535, 39321], "65535"),
        tiff::<colortype::Gray32Float>(2, &[f32::MIN, 0.6], "-3.4028234663852886e+38"),
        npy("<f4", "(1, 2)", bytemuck::cast_slice(&[f32::NAN, 0.6])),
        npy("|u1", "(1, 2)", &[0, 153]),
    ];
    for (number, file) in files.iter().enumerate() {
        assert_eq!(elevations(file, "").unwrap(), [0.0, 0.6], "file {number}");
    }
    assert_eq!(elevations(&jpeg(Size::new(8, 8), &[153; 64]), "").unwrap(), [0.6; 64]);
}

#[test]
fn metres_have_the_sea_at_zero_and_settings_give_their_range() {
    let floats =
        tiff::<colortype::Gray32Float>(5, &[-500.0, -200.0, -100.0, 1000.0, 2000.0], "-500");
    let whole = tiff::<colortype::GrayI16>(5, &[-32768, -200, -100, 1000, 2000], "none");
    for file in [floats, whole] {
        assert_eq!(elevations(&file, "").unwrap(), [0.0, 0.0, 0.25, 0.75, 1.0]);
        let ranged = elevations(&file, "lowest=-1000 highest=4000").unwrap();
        assert_eq!(ranged, [0.0, 0.4, 0.45, 0.625, 0.75]);
        assert_eq!(elevations(&file, "invert=true").unwrap(), [0.0, 1.0, 0.75, 0.25, 0.0]);
    }
}

#[test]
fn a_dark_16_bit_file_is_refused_until_a_setting_explains_it() {
    let file = tiff::<colortype::Gray16>(3, &[0, 1500, 3000], "none");
    let refusal = elevations(&file, "").unwrap_err().to_string();
    assert!(
        refusal.contains("heightmap.metres=true") && refusal.contains("0 to 3000"),
        "{refusal}"
    );
    assert_eq!(elevations(&file, "metres=true").unwrap(), [0.5, 0.75, 1.0]);
    assert_eq!(elevations(&file, "highest=3000 invert=true").unwrap(), [1.0, 0.5, 0.0]);
    assert!(
        elevations(&file, "lowest=9 highest=5")
            .unwrap_err()
            .to_string()
            .contains("heightmap.lowest")
    );
}

#[test]
fn a_scanned_or_cut_out_sketch_is_refused_as_heights() {
    let pair = |samples: &[u8], color| png(Size::new(2, 1), samples, color);
    let refusal = |file: Vec<u8>| elevations(&file, "").unwrap_err().to_string();
    for sketch in [pair(&[0, 255], L8), pair(&[35, 230], L8), pair(&[0, 0, 0, 255], La8)] {
        assert!(refusal(sketch).contains("land mask"));
    }
    for blank in [pair(&[0, 0], L8), pair(&[0, 0, 0, 0], La8)] {
        assert!(refusal(blank).contains("blank"));
    }
}

#[test]
fn a_gap_in_a_survey_is_bridged() {
    let mut metres = [100.0; 25];
    (metres[0], metres[12], metres[13]) = (f32::NAN, f32::NAN, 200.0);
    let found = elevations(&tiff::<colortype::Gray32Float>(5, &metres, "nan"), "").unwrap();
    assert_eq!((found[0], found[12]), (0.0, 0.875));
}

#[test]
fn the_width_of_bare_numbers_is_found() {
    for size in [Size::new(120, 120), Size::new(240, 60), Size::new(50, 288), Size::new(101, 67)] {
        let noise = GridRandom::new(1).fractal(size, 6, 2.0).unwrap();
        let file = Vec::from_iter(
            noise.tiles().iter().flat_map(|it| ((it * 400.0 + 3e4) as u16).to_le_bytes()),
        );
        assert_eq!(Heightmap::from_r16(&file, 0).unwrap().size(), size);
        assert_eq!(Heightmap::from_r16(&file, 1).unwrap().size().width, 1);
        for (file, columns) in [(&file[1..], 0), (&file[..], 77), (&[], 0)] {
            let refusal = Heightmap::from_r16(file, columns).unwrap_err().to_string();
            assert!(refusal.contains("heightmap.columns"), "{refusal}");
        }
    }
}

#[test]
fn rejects_other_files_and_cut_ones() {
    let greys: [u8; 4096] = std::array::from_fn(|index| (index * index / 7) as u8);
    let size = Size::new(64, 64);
    let files = [
        ("PNG", png(size, &greys, L8)),
        ("JPEG", jpeg(size, &greys)),
        ("TIFF", tiff::<colortype::Gray8>(64, &greys, "none")),
        ("bytes of data", npy("|u1", "(64, 64)", &greys)),
        ("a PNG, JPEG", b"GIF89a".to_vec()),
    ];
    for (format, whole) in files {
        let error = Heightmap::read(&whole[..whole.len() / 2]).unwrap_err();
        assert!(matches!(error, Error::Unsuitable { .. }), "{error}");
        assert!(error.to_string().contains(format), "{error}");
        // No cut may panic.
        (0..whole.len()).step_by(37).for_each(|length| drop(Heightmap::read(&whole[..length])));
    }
}
