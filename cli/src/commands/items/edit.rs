//! `sov items move`, `add`, `remove` and `compact`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::ArgGroup;
use serde_json::{Value, json};
use sov_inspect::lists::Story;
use sov_savefmt::items::{Change, Diff, Item, ItemWorld, SURFACE, is_placed};
use sov_savefmt::{Point, Vector};

use crate::carrier::{Carrier, Destination, Part};
use crate::console::{Console, count};
use crate::escape::plain;
use crate::input::Input;
use crate::lands;
use crate::values::numbers;

/// What every edit takes.
#[derive(clap::Args)]
struct Target {
    /// The moved list, or a save
    file: PathBuf,

    /// The folder of lands, which lets an edit see the default items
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
        let input = Input::open(&self.file)?;
        let carrier = Carrier::open(&input, Part::Items)?;
        let output = self.destination.or_stdout(&input, carrier.is_in_save())?;
        let lands = lands::load_optional(self.lands.as_deref(), console)?;
        let mut world = ItemWorld::new(lands.as_ref(), carrier.list(console)?);
        let before = world.clone();
        let remark = edit(&mut world).with_context(|| input.to_string())?;
        carrier.write(&world.moved().to_text()?, &output, console)?;
        if let Some(warning) = world.moved().quota_warning() {
            console.warn(warning);
        }

        let entries = Diff::between(before.moved(), world.moved());
        let in_world = |Change { id, .. }| Change::between(before.get(id), world.get(id));
        let changes: Vec<_> = entries.changes().filter_map(in_world).collect();
        if console.json {
            let fields = [("items", json!(changes))].into_iter().chain(remark.json);
            return console.json(&Value::from_iter(fields));
        }
        changes.iter().for_each(|change| console.summary(plain(Story(*change))));
        match remark.text {
            Some(text) => console.summary(text),
            None if changes.is_empty() => console.summary("every item is where it was"),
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

/// Move an item to a position, to another layer, or into an inventory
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

    /// The world position to put it at
    #[arg(long, visible_alias = "at", value_name = "X,Y", group = "where")]
    #[arg(value_parser = position, allow_hyphen_values = true)]
    to: Option<Point<f64>>,

    /// How far to move it east and south
    #[arg(long, value_name = "DX,DY", group = "where", conflicts_with = "to")]
    #[arg(value_parser = position, allow_hyphen_values = true)]
    by: Option<Point<f64>>,

    /// The list to put it in: a container's id, _me, or a layer such as _s or _u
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
                layer => world.move_to(&self.id, self.position(world)?, layer)?,
            }
            Ok(Remark::default())
        })
    }

    fn position(&self, world: &ItemWorld) -> Result<Point<f64>> {
        let Point { x, y } = self.by.unwrap_or_default();
        match (self.to, world.get(&self.id)) {
            (Some(to), _) => Ok(to),
            (None, Some(item)) if item.is_placed() => Ok(item.position + Vector::new(x, y)),
            (None, Some(_)) => bail!("`{}` is in an inventory; say where with --to X,Y", self.id),
            // The move itself says why there is no such item.
            (None, None) => Ok(Point::default()),
        }
    }
}

fn refuse_position(list: &str, position: Option<Point<f64>>) -> Result<()> {
    if position.is_some() && !is_placed(list) {
        bail!("`{list}` is an inventory, where an item has no position");
    }
    Ok(())
}

/// Add an item with a fresh id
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

    /// The world position to put it at
    #[arg(long, value_name = "X,Y", group = "where")]
    #[arg(value_parser = position, allow_hyphen_values = true)]
    at: Option<Point<f64>>,

    /// The list to put it in: a container's id, _me, or a layer [default: _s]
    #[arg(long, visible_alias = "list", value_name = "LIST", group = "where")]
    into: Option<String>,

    /// How many
    #[arg(long, value_name = "N", default_value_t = 1.0)]
    qty: f64,

    /// The id of the item that it belongs to
    #[arg(long, value_name = "ID")]
    parent: Option<String>,

    /// Use this id, which no item may have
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

/// Remove items, and all that they hold, from the world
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

    /// Only drop the entries from the moved list, which brings back any default items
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

/// Drop the entries that change nothing: those equal to their default, and overridden repeats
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
