//! `sov items show`.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use sov_inspect::lists::{Branch, ItemInWords, ListName, Totals, outline};
use sov_savefmt::Part;
use sov_savefmt::items::{Item, ItemList, ItemWorld};
use sov_savefmt::text::js_number;

use crate::io::lands::{self, Source};
use crate::io::part::PartText;
use crate::print::console::{Console, STRONG, count, styled};
use crate::print::escape::plain;
use crate::print::table;

/// Deeper items are numbered rather than pushed further right.
const DEEPEST_INDENT: usize = 20;

/// Show the items in a list, with their totals
///
/// Items are printed as a tree, each under the container that holds it. Then come the totals for
/// each type, and how much of the browser's storage the list takes.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov items show moved.txt --lands lands/")]
pub struct Args {
    /// An item list, a save, a land file or a folder of land files
    file: PathBuf,

    /// The folder of land files, which give each item's starting place. With it, every item in the
    /// world is shown
    #[arg(long, value_name = "DIR")]
    lands: Option<PathBuf>,

    /// Print only the totals
    #[arg(long)]
    totals: bool,
}

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    items: Option<Vec<Nested<'a>>>,
    totals: &'a Totals,
}

#[derive(Serialize)]
struct Nested<'a> {
    #[serde(flatten)]
    item: Item<'a>,
    depth: usize,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let input = match Source::open(&args.file, console)? {
        Source::Lands(lands) => {
            if args.lands.is_some() {
                console.warn(format_args!(
                    "--lands has no effect, since {} holds lands",
                    args.file.display()
                ));
            }
            return show(args, lands.defaults(), None, console);
        }
        Source::File(input) => input,
    };
    let part = PartText::open(&input, Part::Items)?;
    let moved = part.list(console)?;
    match lands::load_optional(args.lands.as_deref(), console)? {
        Some(lands) => {
            let world = ItemWorld::new(Some(&lands), moved);
            show(args, &world.resolved(), Some(world.moved()), console)
        }
        None => show(args, &moved, Some(&moved), console),
    }
}

/// `stored` is the list that counts against the quota. Lands have none.
fn show(args: &Args, list: &ItemList, stored: Option<&ItemList>, console: &Console) -> Result<()> {
    let totals = Totals::of(list, stored);
    let branches = if args.totals { Vec::new() } else { outline(list) };
    if console.json {
        let nested = branches.iter().flat_map(|branch| &branch.items);
        let items = nested.map(|&(depth, item)| Nested { item, depth }).collect();
        return console.json(&Shown { items: (!args.totals).then_some(items), totals: &totals });
    }
    branches.iter().for_each(|branch| print_branch(branch, console));
    if !totals.types.is_empty() {
        let titles = ["TYPE", "ITEMS", "QUANTITY"].map(|title| styled(STRONG, title));
        let rows = totals.types.iter().map(|(kind, total)| {
            [table::cell(kind.clone()), total.items.to_string(), js_number(total.qty)]
        });
        table::print(console, [titles].into_iter().chain(rows));
        console.line("");
    }
    console.line(format_args!(
        "{} in {}",
        count(totals.items, "item"),
        count(totals.lists, "list")
    ));
    if let Some(storage) = totals.storage {
        let (characters, percent) = (count(storage.characters, "character"), storage.percent());
        let quota = storage.quota;
        console.line(format_args!("{characters}, {percent:.1}% of the storage quota of {quota}"));
    }
    Ok(())
}

fn print_branch(branch: &Branch, console: &Console) {
    console.line(styled(STRONG, format_args!("{} ({})", ListName(branch.list), branch.list)));
    for &(depth, item) in &branch.items {
        let indent = 2 + 2 * depth.min(DEEPEST_INDENT);
        let label = if depth > DEEPEST_INDENT { format!("[{depth} deep] ") } else { String::new() };
        console.line(format_args!("{:indent$}{label}{}", "", plain(ItemInWords(item))));
    }
    console.line("");
}
