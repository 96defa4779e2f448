//! The `sov` command.

fn main() {}
