//! The page's "Bands".

use std::collections::HashMap;

use super::stream::{Stream, signed, token};

pub fn decode(data: &[u8], tile_bytes: usize, width: usize, rows: usize) -> Vec<u8> {
    let (width, rows, mask) = (width as i64, rows as i64, (1 << (8 * tile_bytes)) - 1);
    let tiles = match (data[0], tile_bytes) {
        (0, _) => return data[1..].to_vec(),
        (1, _) => return data[1..].repeat((width * rows) as usize),
        (2, _) | (3, 1) => regions_or_slopes(&data[1..], data[0] == 3, mask, width, rows),
        (4, 4) => smooth(&data[1..], width, rows),
        other => panic!("no such method: {other:?}"),
    };
    tiles.iter().flat_map(|tile| tile.to_le_bytes().into_iter().take(tile_bytes)).collect()
}

/// True and false as binary digits, the highest first.
fn digits(tests: &[bool]) -> i64 {
    tests.iter().fold(0, |sum, &test| 2 * sum + i64::from(test))
}

fn regions_or_slopes(data: &[u8], slopes: bool, mask: i64, width: i64, rows: i64) -> Vec<i64> {
    let mut stream = Stream::new(data);
    stream.read_tables_and_states(if slopes { 43 } else { 66 });
    let (mut tiles, mut run, mut literal, s) = (Vec::new(), None, 0, width.max(2));
    for i in 0..width * rows {
        let [w, ww, ne, n, nw, nww, nn, nnw] = [1, 2, s - 1, s, s + 1, s + 2, 2 * s, 2 * s + 1]
            .map(|back| if back > i { 0 } else { tiles[(i - back) as usize] });
        let tile = if [n, nw, ne] == [w; 3] && (w == 0 || !slopes) {
            let count = run.unwrap_or_else(|| stream.number(0));
            run = (count > 0).then_some(count - 1);
            run.map(|_| w)
        } else if slopes {
            let zeros = digits(&[w == 0, n == 0, nw == 0, ne == 0]);
            let first = [w, n, nw, ne].into_iter().find(|&tile| tile != 0).unwrap();
            let guess = if zeros <= 1 { w + n - nw } else { first };
            let twists = 5 * (n + nnw - nn - nw).clamp(-2, 2) + (w + nww - ww - nw).clamp(-2, 2);
            let number = stream.number(if zeros > 0 { 2 + zeros } else { 30 + twists });
            Some(if number == 0 { 0 } else { guess + signed(number - 1) })
        } else {
            let shape = digits(&[w == n, w == nw, n == nw, n == ne, w == ww, n == nn]);
            [w, n, ne].get(stream.number(2 + shape) as usize).copied()
        };
        if tile.is_none() {
            literal ^= stream.number(1);
        }
        tiles.push(tile.unwrap_or(literal) & mask);
    }
    stream.end();
    tiles
}

fn smooth(data: &[u8], width: i64, rows: i64) -> Vec<i64> {
    let mut stream = Stream::new(data);
    let predictors = [3, 9, 14, 18, 18].map(|taps| {
        let crease = f32::from_bits((stream.bits(14) << 16) as u32);
        (crease, (0..taps).map(|_| f32::from(stream.bits(16) as i16) / 2048.0).collect())
    });
    stream.read_tables_and_states(22);
    let heights = (0..rows).step_by(64).map(|top| (rows - top).min(64));
    let tiles = heights.flat_map(|rows| strip(&mut stream, &predictors, width, rows)).collect();
    stream.end();
    tiles
}

fn strip(stream: &mut Stream, predictors: &[(f32, Vec<f32>)], width: i64, rows: i64) -> Vec<i64> {
    let taps: Vec<(i64, i64)> = [(-3..=-1, 0), (-3..=2, -1), (-2..=2, -2), (-1..=2, -3)]
        .into_iter()
        .flat_map(|(columns, dy)| columns.rev().map(move |dx| (dx, dy)))
        .collect();
    let mut order: Vec<_> = (0..rows).flat_map(|y| (0..width).map(move |x| (x, y))).collect();
    order.sort_by_key(|&(x, y)| (x + 3 * y, y));
    let mut left: HashMap<(i64, i64), (f32, f32, i64)> = HashMap::new();
    let mut tiles = vec![0; order.len()];
    for (x, y) in order {
        let at = |dx, dy| left.get(&(x + dx, y + dy)).copied().unwrap_or_default();
        let (v, m) = (|dx, dy| at(dx, dy).0, |dx, dy| at(dx, dy).2);
        let (crease, weights) = &predictors[y.min(4) as usize];
        let terms = weights.iter().zip(&taps).map(|(weight, &(dx, dy))| weight * at(dx, dy).1);
        let expected = terms.fold(0.0, |sum, term| sum + term);
        let slope = v(0, -1) - v(-1, -1);
        let guess = v(-1, 0) + (slope + expected);
        let guess = if guess > 0.0 { guess.min(1.0) } else { 0.0 };

        let s = 2 * m(-1, 0) + 2 * m(0, -1) + m(1, -1) + m(2, -1) + m(-2, 0) + m(0, -2);
        let n = stream.number(((s + 7) / 8).min(s / 32 + 6));
        let tile = (i64::from(guess.to_bits()) + signed(n)) as u32;

        let value = f32::from_bits(tile);
        let level = if (1.0 / (1u64 << 40) as f32..=1.0).contains(&value) { value } else { 0.0 };
        let twist = (level - v(-1, 0)) - slope;
        let twist = if twist.abs() <= *crease { twist } else { expected.clamp(-crease, *crease) };
        left.insert((x, y), (level, twist, token(n)));
        tiles[(y * width + x) as usize] = tile.into();
    }
    tiles
}
