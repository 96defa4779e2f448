//! Straight-line distances between tiles.

use sov_savefmt::{Point, Result, Size};

use crate::earthlike::field::{self, Field};

/// Further than any two tiles of a map are apart.
pub(super) const FAR: f32 = 1e5;

/// How far each tile is from the nearest one that is `marked`, or about [`FAR`] if none is.
///
/// This is Felzenszwalb and Huttenlocher's method: down the columns, and then along the rows.
pub(super) fn to_nearest(size: Size, marked: impl Fn(Point) -> bool + Sync) -> Result<Field> {
    let mut distances = field::from_cells(size, |at| if marked(at) { 0.0 } else { FAR })?;
    sweep(distances.tiles_mut().chunks_exact_mut(size.width));
    sweep(distances.tiles_mut().chunks_exact_mut(size.width).rev());
    field::update_rows(&mut distances, |_, row| along_row(row));
    Ok(distances)
}

/// How far inside the `marked` tiles each tile is. It is negative outside of them.
pub(super) fn within(size: Size, marked: impl Fn(Point) -> bool + Sync) -> Result<Field> {
    let (outside, mut inside) = (to_nearest(size, &marked)?, to_nearest(size, |at| !marked(at))?);
    for (inside, &outside) in inside.tiles_mut().iter_mut().zip(outside.tiles()) {
        *inside = if outside > 0.0 { 0.5 - outside } else { *inside - 0.5 };
    }
    Ok(inside)
}

fn sweep<'a>(mut rows: impl Iterator<Item = &'a mut [f32]>) {
    let Some(mut before) = rows.next() else { return };
    for row in rows {
        for (tile, before) in row.iter_mut().zip(&*before) {
            *tile = if before + 1.0 < *tile { before + 1.0 } else { *tile };
        }
        before = row;
    }
}

/// Turns distances within each column into true ones.
fn along_row(row: &mut [f32]) {
    /// A column that is the nearest to some tiles, from the one at `from` on.
    struct Nearest {
        column: f64,
        squared: f64,
        from: f64,
    }
    let mut nearest: Vec<Nearest> = Vec::with_capacity(row.len());
    for (column, &down) in row.iter().enumerate().filter(|(_, down)| **down < FAR) {
        let (column, squared) = (column as f64, f64::from(down) * f64::from(down));
        let mut from = f64::MIN;
        while let Some(last) = nearest.last() {
            let rise = squared + column * column - last.squared - last.column * last.column;
            from = rise / (2.0 * (column - last.column));
            if from > last.from {
                break;
            }
            nearest.pop();
        }
        nearest.push(Nearest { column, squared, from });
    }
    let mut rest = &nearest[..];
    for (x, tile) in row.iter_mut().enumerate() {
        while rest.get(1).is_some_and(|next| next.from < x as f64) {
            rest = &rest[1..];
        }
        if let Some(Nearest { column, squared, .. }) = rest.first() {
            *tile = (((x as f64 - column) * (x as f64 - column) + squared) as f32).sqrt();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::earthlike::field::GridRandom;

    #[test]
    fn distances_are_those_to_the_nearest_mark() {
        let size = Size::new(37, 23);
        let tiles = || (0..size.tiles()).map(|index| size.point_at(index));
        for (key, share) in (0..).zip([0.003, 0.02, 0.3]) {
            let marked = |at: Point| GridRandom::new(key).unit(at.x as i32, at.y as i32) < share;
            let found = to_nearest(size, marked).unwrap();
            for at in tiles() {
                let squared = |to: Point| at.squared_distance(to);
                let least = tiles().filter(|&to| marked(to)).map(squared).min();
                assert_eq!(found[at], least.map_or(FAR, |least| (least as f32).sqrt()));
            }
        }
    }
}
