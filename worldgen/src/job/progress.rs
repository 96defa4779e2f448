//! Telling the caller which stage is running.

/// A stage that is about to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    /// What it makes, in lower case.
    pub name: &'static str,
    /// How many stages came before it.
    pub index: usize,
    /// How many the generator has.
    pub count: usize,
}

/// Called as each stage begins, from any thread. Pass `&|_| ()` to hear nothing.
pub type Progress<'a> = &'a (dyn Fn(Stage) + Sync);

/// A generator's list of stages.
pub(crate) struct Stages<'a> {
    names: &'static [&'static str],
    progress: Progress<'a>,
}

impl<'a> Stages<'a> {
    pub(crate) fn new(names: &'static [&'static str], progress: Progress<'a>) -> Self {
        Self { names, progress }
    }

    pub(crate) fn begin(&self, name: &'static str) {
        let index = self.names.iter().position(|listed| *listed == name);
        let index = index.expect("a generator lists all its stages");
        (self.progress)(Stage { name, index, count: self.names.len() });
    }

    pub(crate) fn run<R>(&self, name: &'static str, stage: impl FnOnce() -> R) -> R {
        self.begin(name);
        stage()
    }
}
