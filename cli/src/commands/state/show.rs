//! `sov state get` and `show`.

use std::path::PathBuf;

use anyhow::Result;
use sov_savefmt::state::ValueKind;
use sov_savefmt::text::js_number;

use super::load;
use super::names::Name;
use crate::print::console::{Console, STRONG, styled};
use crate::print::escape::plain;

/// Print the value of one flag or tag
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov state get world.sov i.keys")]
pub struct Get {
    /// A state file, or a save that holds a state
    state: PathBuf,

    /// The flag to print. One that is missing is printed as 0
    #[arg(value_name = "PARTITION.NAME")]
    name: Name,

    /// Print the tag of that name instead. A missing tag prints nothing
    #[arg(long)]
    tag: bool,
}

impl Get {
    pub fn run(&self, console: &Console) -> Result<()> {
        let state = load(&self.state, console)?;
        let Name { partition, name } = &self.name;
        let (flag, tag) = (state.flag(partition, name), state.tag(partition, name));
        if !self.tag && tag.is_some() && state.get(ValueKind::Flags, partition, name).is_none() {
            console.note(format_args!("{} is no flag, but a tag; --tag reads it", self.name));
        }
        match (self.tag, console.json) {
            (true, true) => console.json(&tag)?,
            (true, false) => tag.into_iter().for_each(|text| console.line(plain(text))),
            (false, _) => console.line(js_number(flag)),
        }
        Ok(())
    }
}

/// Print every flag and tag
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sov state show world.sov")]
pub struct Show {
    /// A state file, or a save that holds a state
    state: PathBuf,
}

impl Show {
    pub fn run(&self, console: &Console) -> Result<()> {
        let state = load(&self.state, console)?;
        if console.json {
            return console.json(&state);
        }
        for kind in ValueKind::ALL {
            let mut entries: Vec<_> = state.entries(kind).collect();
            entries.sort_by_key(|&(partition, name, _)| (partition, name));
            console.line(styled(STRONG, format_args!("{kind} ({})", entries.len())));
            for (partition, name, value) in entries {
                console.line(plain(format_args!("  {partition}.{name} = {value}")));
            }
        }
        Ok(())
    }
}
