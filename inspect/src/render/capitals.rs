//! Capitals on the political map. A young nation is too small to find without a ring and a name.

use std::ops::Range;

use sov_savefmt::{Point, Rect, Result, Size};

use super::color::{PANEL, PANEL_TEXT, WHITE};
use super::draw::Font;
use super::frame::Frame;
use super::picture::Picture;
use super::{Scene, shortened};

/// Rings each capital, and names it where there is room. The legend names the others.
pub(super) fn draw(picture: &mut Picture, scene: &Scene, frame: &Frame) -> Result<()> {
    let font = Font::for_picture(frame.pixels).smaller();
    let radius = (font.height() / 3).max((frame.scale * 4.0).min(60.0) as usize);
    let reach = radius + 3;
    let mut capitals = scene.capitals()?;
    capitals.retain(|capital| frame.region.contains(capital.tile));

    let mut taken = Vec::new();
    for capital in &capitals {
        let centre = frame.centre_of(capital.tile);
        picture.pen(WHITE)?.ring(centre, radius as u32, 4);
        picture.pen(scene.nation_style(capital.owner).color)?.ring(centre, radius as u32, 2);
        let [x, y] = [centre.x, centre.y].map(|at| (at as usize).saturating_sub(reach));
        taken.push(Rect::new(x, y, 2 * reach, 2 * reach));
    }
    for (index, capital) in capitals.iter().enumerate() {
        let name = shortened(&scene.nation_style(capital.owner).name);
        if let Some(label) = room_beside(taken[index], font.measure(&name), frame.pixels, &taken) {
            picture.pen(PANEL)?.rect(label);
            picture.pen(PANEL_TEXT)?.text(label.origin, &name, font);
            taken.push(label);
        }
    }
    Ok(())
}

/// A place of this size that touches `mark`, lies in the picture and covers nothing that is taken.
fn room_beside(mark: Rect, size: Size, picture: Size, taken: &[Rect]) -> Option<Rect> {
    let starts = |mark: Range<usize>, length: usize| {
        let centred = ((mark.start + mark.end) / 2).saturating_sub(length / 2);
        [mark.start.saturating_sub(length), centred, mark.end]
    };
    let (xs, ys) = (starts(mark.columns(), size.width), starts(mark.rows(), size.height));
    let last = Point::new(
        picture.width.checked_sub(size.width)?,
        picture.height.checked_sub(size.height)?,
    );
    // Below, above, right, left, then the corners.
    let choices = [(1, 2), (1, 0), (2, 1), (0, 1), (2, 2), (0, 2), (2, 0), (0, 0)];
    let origins = choices.map(|(x, y)| Point::new(xs[x].min(last.x), ys[y].min(last.y)));
    let mut places = origins.into_iter().map(|origin| Rect { origin, size });
    places.find(|&place| !taken.iter().any(|&other| overlap(place, other)))
}

fn overlap(a: Rect, b: Rect) -> bool {
    let meet = |a: Range<usize>, b: Range<usize>| a.start < b.end && b.start < a.end;
    meet(a.columns(), b.columns()) && meet(a.rows(), b.rows())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_go_round_a_mark_until_there_is_no_room() {
        let (mark, picture) = (Rect::new(45, 45, 10, 10), Size::new(100, 100));
        let mut taken = vec![mark];
        while let Some(label) = room_beside(mark, Size::new(30, 8), picture, &taken) {
            taken.push(label);
        }
        let origins = Vec::from_iter(taken[1..].iter().map(|it| (it.origin.x, it.origin.y)));
        assert_eq!(origins, [(35, 55), (35, 37), (55, 46), (15, 46)]);
        assert_eq!(room_beside(mark, Size::new(101, 8), picture, &[]), None);
    }
}
