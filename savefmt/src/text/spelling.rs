//! Help with misspelt names.

/// Whether `typed` is `name` but for its letter case and one slip of a finger.
pub fn is_slip_for(typed: &str, name: &str) -> bool {
    typed.len().abs_diff(name.len()) <= 4
        && name.len() <= 80
        && strsim::osa_distance(&typed.to_lowercase(), &name.to_lowercase()) <= 1
}
