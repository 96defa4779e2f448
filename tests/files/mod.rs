//! Files stay safe in a busy folder, and nothing that a user meant is passed over.

#[cfg(target_os = "linux")]
mod interrupted;
mod ordinary;
#[cfg(target_os = "linux")]
mod paused;
#[cfg(target_os = "linux")]
mod races;
mod replacing;

use crate::support::Scratch;

/// A folder with `a.sov` and `b.sov`: two worlds that are large enough to be mapped.
fn two_worlds() -> Scratch {
    let scratch = Scratch::new();
    scratch.run(0, "generate --seed 42 --size 150x100 -o a.sov");
    scratch.run(0, "generate --seed 43 --size 150x100 -o b.sov");
    scratch
}
