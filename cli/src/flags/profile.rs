//! What to take from a browser's profile.

use sov_inspect::profile::{Options, Origin};

#[derive(clap::Args)]
pub struct Selection {
    /// Include a profile's deleted and replaced saves that are still there
    #[arg(long)]
    deleted: bool,

    /// Only this site of a profile, and its Local Storage even if it has no saves
    #[arg(long, value_name = "URL")]
    origin: Vec<Origin>,
}

impl Selection {
    pub fn is_given(&self) -> bool {
        self.deleted || !self.origin.is_empty()
    }

    pub fn options(&self) -> Options<'_> {
        Options { deleted: self.deleted, origins: &self.origin }
    }
}
