//! What to take from a browser's profile.

use sov_inspect::profile::{Options, Origin};

#[derive(clap::Args)]
pub struct Selection {
    /// In a profile, also look for saves that were deleted or overwritten but are still on the disk
    #[arg(long)]
    deleted: bool,

    /// In a profile, look only at this site, and take its item list and state even if it has no
    /// saves; may be repeated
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
