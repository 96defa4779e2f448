//! An author's own land, as a greyscale picture.

use sov_savefmt::{Error, Remedy, Result, Seed, Size, World};

use super::field::{self, Field};
use crate::job::Job;
use crate::support::png::{PngReader, Samples};
use crate::{Generator, Progress, Recipe};

/// Elevations from a PNG: black is 0 and white is 1.
#[derive(Clone, Debug)]
pub struct Heightmap {
    pub(crate) grey: Field,
    /// The difference between two neighbouring greys of the file.
    pub(crate) step: f32,
}

impl Heightmap {
    /// Reads a PNG of any depth. Colours count by their brightness, and transparency as black.
    pub fn from_png(png: &[u8]) -> Result<Self> {
        let reader = PngReader::new(png, "heightmap")?;
        let (size, channels) = (reader.size(), reader.channels());
        match reader.samples()? {
            Samples::Eight(samples) => Self::of(&samples, size, channels, u8::MAX.into()),
            Samples::Sixteen(samples) => Self::of(&samples, size, channels, u16::MAX.into()),
        }
    }

    /// The picture's size in pixels.
    pub fn size(&self) -> Size {
        self.grey.size()
    }

    /// Refuses a recipe that is not valid, or whose generator cannot read heightmaps.
    pub fn check_recipe(recipe: &Recipe) -> Result<()> {
        if recipe.generator != Generator::Earthlike {
            let message = format!(
                "a heightmap needs the earthlike generator, and this recipe is for {}; \
                 start from the preset `earthlike`",
                recipe.generator
            );
            return Err(Error::Unsuitable { message, remedies: &[Remedy::Preset] });
        }
        Ok(recipe.check()?)
    }

    /// The world with this land, stretched to the recipe's size. The seed decides the details.
    pub fn generate(&self, seed: &Seed, recipe: &Recipe, progress: Progress) -> Result<World> {
        Self::check_recipe(recipe)?;
        super::generate(&Job::new(seed, recipe), Some(self), progress)
    }

    fn of<T: Copy + Into<f32> + Sync>(
        samples: &[T],
        size: Size,
        channels: usize,
        white: f32,
    ) -> Result<Self> {
        let grey = field::from_cells(size, |at| {
            let sample =
                |channel: usize| samples[size.index_of(at) * channels + channel].into() / white;
            let opacity = if channels.is_multiple_of(2) { sample(channels - 1) } else { 1.0 };
            opacity * if channels < 3 { sample(0) } else { brightness([0, 1, 2].map(sample)) }
        })?;
        Ok(Self { grey, step: 1.0 / white })
    }
}

/// Rec. 709 luma, in a form that leaves a grey exactly as it is.
fn brightness([red, green, blue]: [f32; 3]) -> f32 {
    green + 0.2126 * (red - green) + 0.0722 * (blue - green)
}

#[cfg(test)]
pub(super) mod tests {
    use image::ExtendedColorType::{self, L8, L16, La8, Rgb8, Rgba16};
    use image::ImageEncoder;

    use super::*;

    pub fn png(size: Size, samples: &[u8], color: ExtendedColorType) -> Vec<u8> {
        let mut png = Vec::new();
        let encoder = image::codecs::png::PngEncoder::new(&mut png);
        encoder.write_image(samples, size.width as u32, size.height as u32, color).unwrap();
        png
    }

    #[test]
    fn every_kind_of_png_gives_the_same_greys() {
        let kinds: [(&[u8], _); 5] = [
            (&[0, 51], L8),
            (&[0, 0, 51, 51], L16),
            (&[200, 0, 51, 255], La8),
            (&[0, 0, 0, 51, 51, 51], Rgb8),
            (&[9, 9, 9, 9, 9, 9, 0, 0, 51, 51, 51, 51, 51, 51, 255, 255], Rgba16),
        ];
        for (samples, color) in kinds {
            let heightmap = Heightmap::from_png(&png(Size::new(2, 1), samples, color)).unwrap();
            assert_eq!(heightmap.grey.tiles(), [0.0, 0.2], "{color:?}");
        }
    }

    #[test]
    fn rejects_other_files_and_cut_ones() {
        let whole =
            png(Size::new(16, 16), &std::array::from_fn::<u8, 256, _>(|i| (i * i) as u8), L8);
        for bytes in [&b""[..], b"GIF89a", &whole[..whole.len() / 2]] {
            let error = Heightmap::from_png(bytes).unwrap_err();
            assert!(matches!(error, Error::Unsuitable { .. }), "{error}");
            assert!(error.to_string().starts_with("expected a PNG heightmap"), "{error}");
        }
    }
}
