//! What a file's name says of how it is stored.

use std::path::Path;

/// Whether a new file of this name should be gzipped.
pub fn is_gzip_name(path: &Path) -> bool {
    has_extension(path, "gz")
}

/// Whether a file's name ends in this extension, in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Whether a file is named as saves are: `.sov` or `.sov.gz`, in any letter case.
pub fn is_save_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes().to_ascii_lowercase();
    name.ends_with(b".sov") || name.ends_with(b".sov.gz")
}
