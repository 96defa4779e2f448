//! Temperature and humidity: worked out on the tectonic grid, then fitted to every ridge and valley.

use sov_savefmt::{Point, Result, Size};

use super::elevation::Ground;
use super::field::{self, Bilinear, Enlarged, Field, GridRandom, along, mix, ramp};
use super::winds;
use crate::recipe::Climate;

/// The temperature at sea level, by latitude.
const WARMTH: [(f32, f32); 6] =
    [(0.0, 0.97), (15.0, 0.91), (32.0, 0.71), (50.0, 0.43), (66.0, 0.17), (82.0, 0.0)];
/// The humidity that each share of the land stays under. Ranking the rain this way gives every
/// world its deserts and its rainforests, whatever the lie of its land.
const HUMIDITIES: [(f64, f32); 7] =
    [(0.0, 0.03), (0.13, 0.18), (0.3, 0.34), (0.5, 0.5), (0.75, 0.68), (0.93, 0.83), (1.0, 0.97)];

/// How much colder ground is for its [`prominence`], and what share of its humidity it loses.
pub(crate) const RIDGE_CHILL: f32 = 0.03;
pub(crate) const RIDGE_DRYING: f32 = 0.22;

/// The climate on the tectonic grid.
pub(super) struct CoarseWeather {
    /// At sea level.
    pub temperature: Field,
    pub humidity: Field,
}

impl CoarseWeather {
    /// The weather over land that has this `rise`, which is 0 at sea.
    pub fn over(rise: &Field, climate: &Climate, random: GridRandom) -> Result<Self> {
        let size = rise.size();
        let latitude = latitudes(size, climate, random.fork(0))?;
        let land = field::from_cells(size, |at| f32::from(u8::from(rise[at] > 0.0)))?;
        let inland = field::blurred(&land, 16)?;
        let temperature = field::from_cells(size, |at| {
            let warmth = along(&WARMTH, latitude[at].abs());
            // The sea tempers both heat and cold.
            warmth + (warmth - 0.55) * 0.16 * (inland[at] - 0.5) + climate.warmth as f32
        })?;
        let rain = field::blurred(&winds::rainfall(rise, &latitude, climate)?, 2)?;
        let rain = stirred(&rain, rise, random.fork(1))?;
        let scale = humidity_scale(&rain, rise);
        let humidity = field::from_cells(size, |at| {
            (along(&scale, rain[at]) + climate.wetness as f32).clamp(0.0, 1.0)
        })?;
        Ok(Self { temperature, humidity })
    }

    /// Sets each tile of a map to the water that runs off it.
    pub fn write_runoff(&self, tiles: &mut Field) -> Result<()> {
        let humidity = &self.humidity;
        let runoff = field::from_cells(humidity.size(), |at| {
            let thaw = ramp(-0.05, 0.3, self.temperature[at]);
            0.03 + humidity[at] * humidity[at] * thaw
        })?;
        let runoff = Enlarged::smooth(&runoff, tiles.size())?;
        field::update_rows(
            tiles,
            #[inline(always)]
            |y, row| runoff.write_row(y, row),
        );
        Ok(())
    }

    /// The weather over a map of `size`, before it is fitted to ridges and valleys.
    pub fn enlarged(&self, size: Size, random: GridRandom) -> Result<SmoothWeather> {
        let third = Size::new(size.width.div_ceil(3), size.height.div_ceil(3));
        Ok(SmoothWeather {
            warmth: Enlarged::smooth(&self.temperature, size)?,
            moisture: Enlarged::smooth(&self.humidity, size)?,
            grain: Enlarged::smooth(&random.fractal(third, 4, 1.25)?, size)?,
        })
    }
}

/// The climate at the map's size, with a fine `grain` of noise to fray it.
pub(super) struct SmoothWeather {
    warmth: Enlarged,
    moisture: Enlarged,
    grain: Enlarged,
}

impl SmoothWeather {
    /// Writes the temperature and humidity layers. `surroundings` is the smoothed rise.
    pub fn write(
        self,
        layers: [&mut Field; 2],
        Ground { elevation, sea }: Ground,
        surroundings: &Enlarged,
        climate: &Climate,
    ) {
        let Self { warmth, moisture, grain } = self;
        let cooling = climate.elevation_cooling as f32;
        field::update_together(
            layers,
            #[inline(always)]
            |y, [temperature, humidity]| {
                warmth.write_row(y, temperature);
                moisture.write_row(y, humidity);
                let (grain, around) = (grain.to_row(y), surroundings.to_row(y));
                let ground = elevation.row(y).iter().zip(grain.iter().zip(&around));
                for ((temperature, humidity), (&elevation, (&grain, &around))) in
                    temperature.iter_mut().zip(humidity).zip(ground)
                {
                    let rise = sea.rise(elevation).clamp(0.0, 1.0);
                    // Ridges are colder and drier than valleys, so no biome ends in a clean line.
                    let exposure =
                        if sea.is_land(elevation) { prominence(rise, around) } else { 0.0 };
                    let chill = rise * cooling + RIDGE_CHILL * exposure + 0.006 * grain;
                    *temperature = (*temperature - chill).clamp(0.0, 1.0);
                    *humidity = (*humidity * (1.0 - RIDGE_DRYING * exposure) + 0.016 * grain)
                        .clamp(0.0, 1.0);
                }
            },
        );
    }
}

/// How far land stands above its surroundings: about 0.5 on a ridge and -0.5 in a valley.
#[inline]
pub(crate) fn prominence(rise: f32, surroundings: f32) -> f32 {
    ((rise - surroundings) / (0.012 + 0.7 * surroundings)).clamp(-1.0, 1.0)
}

/// Steady winds leave straight belts and shadows, which real weather does not. This frays them over
/// the plains, and leaves them be where a range holds them in place.
fn stirred(rain: &Field, rise: &Field, random: GridRandom) -> Result<Field> {
    let size = rain.size();
    let (east, south) =
        (random.fork(0).fractal(size, 5, 1.8)?, random.fork(1).fractal(size, 5, 1.8)?);
    let (patches, ground) = (random.fork(2).fractal(size, 6, 1.4)?, field::blurred(rise, 6)?);
    field::from_cells(size, |at| {
        let reach = mix(1.7, 0.5, ramp(0.1, 0.45, ground[at]));
        let from = Point::new(at.x as f32 + east[at] * reach, at.y as f32 + south[at] * reach);
        Bilinear::new(size, from).read(rain) * (1.0 + 0.07 * patches[at]).max(0.2)
    })
}

/// Degrees north, bent as currents and jet streams bend the zones.
fn latitudes(size: Size, climate: &Climate, random: GridRandom) -> Result<Field> {
    let (top, bottom) = (climate.north_latitude as f32, climate.south_latitude as f32);
    let bends = random.fractal(size, 6, 1.9)?;
    let bend = (top - bottom).abs() / 300.0;
    field::from_cells(size, |at| {
        mix(top, bottom, (at.y as f32 + 0.5) / size.height as f32) + bends[at] * bend
    })
}

/// The line from rainfall to humidity that spreads the land over [`HUMIDITIES`].
fn humidity_scale(rain: &Field, rise: &Field) -> [(f32, f32); HUMIDITIES.len()] {
    let on_land = rain.tiles().iter().zip(rise.tiles()).filter(|cell| *cell.1 > 0.0);
    let on_land: Vec<f32> = on_land.map(|cell| *cell.0).collect();
    let sample = if on_land.len() < 100 { rain.tiles() } else { &on_land };
    let mut sample = field::Sample::of(sample, f32::MIN);
    HUMIDITIES.map(|(share, humidity)| (sample.exceeded_by(1.0 - share).unwrap_or(0.0), humidity))
}
