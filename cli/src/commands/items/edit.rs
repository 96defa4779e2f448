//! `sov items move`, `add`, `remove` and `compact`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::ArgGroup;
use serde_json::{Value, json};
use sov_inspect::lists::ChangeInWords;
use sov_savefmt::items::{Change, Diff, Item, ItemWorld, SURFACE, is_placed};
use sov_savefmt::{Part, Point, Vector};

use crate::flags::values::numbers;
use crate::io::edit::Destination;
use crate::io::lands;
use crate::print::console::{Console, count};
use crate::print::escape::plain;

/// What every edit takes.
#[derive(clap::Args)]
struct Target {
    /// The item list, or a save that holds one
    file: PathBuf,

    /// The folder of land files, which give each item's starting place. Without it, only the items
    /// in the list are known
    #[arg(long, value_name = "DIR")]
    lands: Option<PathBuf>,

    #[command(flatten)]
    destination: Destination,
}

/// What an edit has to say besides the changes that it made to the world.
#[derive(Default)]
struct Remark {
    text: Option<String>,
    json: Option<(&'static str, Value)>,
}

impl Target {
    fn edit(
        &self,
        console: &Console,
        edit: impl FnOnce(&mut ItemWorld) -> Result<Remark>,
    ) -> Result<()> {
        let lands = lands::load_optional(self.lands.as_deref(), console)?;
        let (lines, changes, remark) =
            self.destination.edit(&self.file, Part::Items, console, |part| {
                let mut world = ItemWorld::new(lands.as_ref(), part.list(console)?);
                let before = world.clone();
                let remark = edit(&mut world).with_context(|| part.input().to_string())?;
                world.moved().quota_warning().inspect(|warning| console.warn(warning));

                let entries = Diff::between(before.moved(), world.moved());
                let in_world = |Change { id, .. }| Change::between(before.get(id), world.get(id));
                let changes: Vec<_> = entries.changes().filter_map(in_world).collect();
                let lines =
                    Vec::from_iter(changes.iter().map(|change| plain(ChangeInWords(*change))));
                Ok((world.moved().to_text()?.into_owned(), (lines, json!(changes), remark)))
            })?;
        if console.json {
            let fields = [("items", changes)].into_iter().chain(remark.json);
            return console.json(&Value::from_iter(fields));
        }
        lines.iter().for_each(|line| console.summary(line));
        match remark.text {
            Some(text) => console.summary(text),
            None if lines.is_empty() => console.summary("every item is where it was"),
            None => {}
        }
        Ok(())
    }

    fn warn_if_unseen(&self, world: &ItemWorld, id: &str, console: &Console) {
        if self.lands.is_none() && !id.starts_with('_') && world.get(id).is_none() {
            console.warn(format_args!(
                "the list has no item `{id}`, so it must be in a land; pass --lands to check"
            ));
        }
    }
}

fn position(text: &str) -> Result<Point<f64>, String> {
    numbers(text, &[','], "X,Y, such as 1020,40").map(|[x, y]| Point::new(x, y))
}

/// Move an item to another position, to another layer, or into an inventory
#[derive(clap::Args)]
#[command(group(ArgGroup::new("where").required(true).multiple(true)))]
#[command(after_help = "\
Examples:
  sov items move moved.txt b --by 40,0 --lands lands/ --in-place
  sov items move moved.txt y --into _me --lands lands/ --in-place")]
pub struct Move {
    #[command(flatten)]
    target: Target,

    /// The item's id
    id: String,

    /// The position to put it at, measured across the whole world and not within one land
    #[arg(long, visible_alias = "at", value_name = "X,Y", group = "where")]
    #[arg(value_parser = position, allow_hyphen_values = true)]
    to: Option<Point<f64>>,

    /// How far to move it east and south
    #[arg(long, value_name = "DX,DY", group = "where", conflicts_with = "to")]
    #[arg(value_parser = position, allow_hyphen_values = true)]
    by: Option<Point<f64>>,

    /// Where to put it: a container's id, _me for the player's inventory, or a layer such as _s for
    /// the surface or _u for underground
    #[arg(long, visible_alias = "list", value_name = "LIST", group = "where")]
    into: Option<String>,
}

impl Move {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.target.edit(console, |world| {
            match self.into.as_deref() {
                Some(holder) if !is_placed(holder) => {
                    refuse_position(holder, self.to.or(self.by))?;
                    world.put_in(&self.id, holder)?;
                    self.target.warn_if_unseen(world, holder, console);
                }
                layer => self.place(world, layer)?,
            }
            Ok(Remark::default())
        })
    }

    fn place(&self, world: &mut ItemWorld, layer: Option<&str>) -> Result<()> {
        let Point { x, y } = self.by.unwrap_or_default();
        Ok(match self.to {
            Some(to) => world.move_to(&self.id, to, layer),
            None if world.get(&self.id).is_some_and(|item| !item.is_placed()) => {
                bail!("`{}` is in an inventory; say where with --to X,Y", self.id)
            }
            None => world.move_by(&self.id, Vector::new(x, y), layer),
        }?)
    }
}

fn refuse_position(list: &str, position: Option<Point<f64>>) -> Result<()> {
    if position.is_some() && !is_placed(list) {
        bail!("`{list}` is an inventory, where an item has no position");
    }
    Ok(())
}

/// Add a new item to the world or to an inventory
#[derive(clap::Args)]
#[command(group(ArgGroup::new("where").required(true).multiple(true)))]
#[command(after_help = "\
Examples:
  sov items add world.sov gem_02 --qty 3 --into _me --in-place")]
pub struct Add {
    #[command(flatten)]
    target: Target,

    /// The item's type, such as rock_02
    #[arg(value_name = "TYPE")]
    kind: String,

    /// The position to put it at, measured across the whole world and not within one land
    #[arg(long, value_name = "X,Y", group = "where")]
    #[arg(value_parser = position, allow_hyphen_values = true)]
    at: Option<Point<f64>>,

    /// Where to put it: a container's id, _me for the player's inventory, or a layer such as _u for
    /// underground [default: _s, the surface]
    #[arg(long, visible_alias = "list", value_name = "LIST", group = "where")]
    into: Option<String>,

    /// The item's quantity
    #[arg(long, value_name = "N", default_value_t = 1.0)]
    qty: f64,

    /// The id of another item, which the new one belongs to
    #[arg(long, value_name = "ID")]
    parent: Option<String>,

    /// Give it this id, which must not be in use [default: a new one]
    #[arg(long)]
    id: Option<String>,
}

impl Add {
    pub fn run(&self, console: &Console) -> Result<()> {
        let list = self.into.as_deref().unwrap_or(SURFACE);
        refuse_position(list, self.at)?;
        if is_placed(list) && self.at.is_none() {
            bail!("an item in the layer `{list}` needs a position; pass --at X,Y");
        }
        let item = Item::new(self.id.as_deref().unwrap_or_default(), list, &self.kind);
        let item = Item { qty: self.qty, parent: self.parent.as_deref(), ..item };
        self.target.edit(console, |world| {
            let id = world.add(item.at(self.at.unwrap_or_default()))?;
            for id in [list].into_iter().chain(item.parent) {
                self.target.warn_if_unseen(world, id, console);
            }
            if self.id.is_some() && self.target.lands.is_none() {
                console.warn(format_args!("this replaces any default item `{id}`; --lands checks"));
            }
            Ok(Remark { text: None, json: Some(("id", id.into())) })
        })
    }
}

/// Remove items from the world, with everything inside them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov items remove moved.txt t --lands lands/ --in-place")]
pub struct Remove {
    #[command(flatten)]
    target: Target,

    /// The items' ids
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,

    /// Only delete their entries from the list, so that an item from a land file goes back to its
    /// starting place
    #[arg(long)]
    forget: bool,
}

impl Remove {
    pub fn run(&self, console: &Console) -> Result<()> {
        self.target.edit(console, |world| {
            let mut removed = std::collections::HashSet::new();
            for id in &self.ids {
                if self.forget {
                    world.forget(id)?;
                } else if !removed.contains(id) {
                    removed.extend(world.remove(id)?);
                }
            }
            let text = self.forget.then(|| format!("forgot {}", count(self.ids.len(), "item")));
            Ok(Remark { text, json: None })
        })
    }
}

/// Shrink an item list by dropping the entries that change nothing
///
/// An entry changes nothing if it equals the item in the land file, or if a later entry overrides
/// it. A browser stores only about 5 million characters, so a long list may need this.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov items compact moved.txt --lands lands/ --in-place")]
pub struct Compact {
    #[command(flatten)]
    target: Target,
}

impl Compact {
    pub fn run(&self, console: &Console) -> Result<()> {
        if self.target.lands.is_none() {
            console.warn("without --lands, entries that equal their default cannot be found");
        }
        self.target.edit(console, |world| {
            let (before, dropped) = (world.moved().stored_length(), world.compact());
            let (items, after) = (count(dropped, "item"), world.moved().stored_length());
            let text = format!("dropped {items} from the list: {before} characters became {after}");
            Ok(Remark { text: Some(text), json: Some(("dropped", dropped.into())) })
        })
    }
}
