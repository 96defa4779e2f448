//! `sov items resolve`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use sov_savefmt::Part;
use sov_savefmt::items::{Item, ItemWorld, LandKey};
use sov_savefmt::text::js_number;

use crate::io::input::Input;
use crate::io::lands;
use crate::io::part::PartText;
use crate::print::console::{Console, STRONG, styled};
use crate::print::table;

/// List where every item is now
///
/// This starts from the items in the land files, and applies the changes that the player's item
/// list records.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov items resolve --lands lands/ --moved moved.txt --around 1_0")]
pub struct Args {
    /// The folder of land files, which are named land_<X>_<Y>.json
    #[arg(long, value_name = "DIR")]
    lands: PathBuf,

    /// The player's item list, or a save that holds one
    #[arg(long, value_name = "FILE")]
    moved: Option<PathBuf>,

    /// List only the items in this land and its eight neighbours, the player's inventory, and
    /// everything inside those
    #[arg(long, value_name = "X_Y", allow_hyphen_values = true)]
    around: Option<LandKey>,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let lands = lands::load(&args.lands, console)?;
    let input = args.moved.as_deref().map(Input::open).transpose()?;
    let part = input.as_ref().map(|input| PartText::open(input, Part::Items)).transpose()?;
    let moved = part.as_ref().map(|part| part.list(console)).transpose()?;
    let world = ItemWorld::new(Some(&lands), moved.unwrap_or_default());
    let mut items = args.around.map_or_else(|| world.items().collect(), |land| world.around(land));
    items.sort_by_key(|item| (item.id, item.list));
    if console.json {
        return console.json(&BTreeMap::from([("items", items)]));
    }
    let titles = ["ID", "LIST", "TYPE", "QTY", "X", "Y", "LAND"].map(|title| styled(STRONG, title));
    table::print(console, [titles].into_iter().chain(items.iter().map(row)));
    Ok(())
}

fn row(item: &Item) -> [String; 7] {
    let if_placed = |text| if item.is_placed() { text } else { String::new() };
    [
        item.id.to_owned(),
        item.list.to_owned(),
        table::cell(item.kind.to_owned()),
        js_number(item.qty),
        if_placed(js_number(item.position.x)),
        if_placed(js_number(item.position.y)),
        if_placed(LandKey::of(item.position).to_string()),
    ]
}
