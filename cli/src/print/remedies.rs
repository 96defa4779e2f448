//! The flags for what a library's message asks for in plain words.

use sov_savefmt::{Error, Finding, Remedy};

/// ` (see --seed or --backup)`, or nothing.
pub fn flags(remedies: &[Remedy]) -> String {
    let flag = |remedy: &Remedy| match remedy {
        Remedy::Seed => Some("--seed"),
        Remedy::Recipe => Some("--recipe"),
        Remedy::Preset => Some("--preset"),
        Remedy::Backup => Some("--backup"),
        Remedy::Unpainted => Some("--unpainted"),
        Remedy::RestoreFromSeed => Some("`sov repair --from-seed`"),
        Remedy::RestoreFromBackup => Some("`sov repair --from-backup`"),
        Remedy::Landmask => Some("--landmask"),
        Remedy::Tiles => Some("--tiles"),
        Remedy::Origin => Some("--origin"),
        Remedy::Deleted => Some("--deleted"),
        _ => None,
    };
    match &remedies.iter().filter_map(flag).collect::<Vec<_>>()[..] {
        [] => String::new(),
        flags => format!(" (see {})", flags.join(" or ")),
    }
}

/// [`flags`] for the library's error that is behind this one.
pub fn flags_behind(error: &anyhow::Error) -> String {
    let of_finding = || error.downcast_ref::<Finding>().map(|finding| finding.remedies);
    flags(error.downcast_ref().map(Error::remedies).or_else(of_finding).unwrap_or_default())
}
