//! Help with misspelt names.

/// The name most like `typed`, if any is near enough to be what was meant.
pub(crate) fn nearest<'a>(typed: &str, names: &'a [impl AsRef<str>]) -> Option<&'a str> {
    let lower = |name: &str| name.chars().take(80).collect::<String>().to_lowercase();
    let last_part = |name: &str| lower(name.rsplit('.').next().unwrap_or(name));
    let likeness = |name: &str| {
        let whole = strsim::normalized_damerau_levenshtein(&lower(typed), &lower(name));
        // A right key in the wrong group, or in none.
        if last_part(typed) == last_part(name) { 0.8 + 0.2 * whole } else { whole }
    };
    let scored = names.iter().rev().map(|name| (likeness(name.as_ref()), name.as_ref()));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 >= 0.5).map(|best| best.1)
}

/// The nearest name if there is one, and then all of them.
pub(crate) fn among(typed: &str, names: &[impl AsRef<str>]) -> String {
    let all = names.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match nearest(typed, names) {
        Some(name) => format!("did you mean `{name}`? The choices are: {all}"),
        None => format!("the choices are: {all}"),
    }
}
