//! A state in a running game, whose changes reach subscribers once a frame.

use super::{Change, State};

/// Which changes a subscriber wants. The default is all of them.
#[derive(Clone, Debug, Default)]
pub struct Watch {
    /// Only those in this partition.
    pub partition: Option<String>,
    /// Only those to this name.
    pub name: Option<String>,
}

impl Watch {
    /// Whether a change is wanted.
    pub fn covers(&self, change: &Change) -> bool {
        self.partition.as_ref().is_none_or(|partition| *partition == change.partition)
            && self.name.as_ref().is_none_or(|name| *name == change.name)
    }
}

/// Names a subscription, to end it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subscription(u64);

type Listener = Box<dyn FnMut(&[Change], &State)>;

/// A [`State`] with subscribers.
pub struct LiveState {
    state: State,
    subscribers: Vec<(Subscription, Watch, Listener)>,
    subscribed: u64,
}

impl LiveState {
    /// Starts watching `state`.
    pub fn new(mut state: State) -> Self {
        state.journal = Some(Default::default());
        Self { state, subscribers: Vec::new(), subscribed: 0 }
    }

    /// The flags and tags.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The flags and tags, to change. Subscribers hear of it at the next [`update`](Self::update).
    pub fn state_mut(&mut self) -> &mut State {
        &mut self.state
    }

    /// Calls `listener` at each update that has changes which `watch` covers.
    pub fn subscribe(
        &mut self,
        watch: Watch,
        listener: impl FnMut(&[Change], &State) + 'static,
    ) -> Subscription {
        self.subscribed += 1;
        let subscription = Subscription(self.subscribed);
        self.subscribers.push((subscription, watch, Box::new(listener)));
        subscription
    }

    /// Ends a subscription.
    pub fn unsubscribe(&mut self, subscription: Subscription) {
        self.subscribers.retain(|(other, ..)| *other != subscription);
    }

    /// Delivers the changes since the last update, and returns them all.
    ///
    /// A name that was set several times is one change, and none if it ends as it began.
    pub fn update(&mut self) -> Vec<Change> {
        let journal = self.state.journal.replace(Default::default()).unwrap_or_default();
        let changes: Vec<Change> = journal
            .iter()
            .filter_map(|((kind, partition, name), before)| {
                Change::since(before.as_ref(), &self.state, (*kind, partition, name))
            })
            .collect();
        for (_, watch, listener) in &mut self.subscribers {
            let wanted: Vec<_> = changes.iter().filter(|it| watch.covers(it)).cloned().collect();
            if !wanted.is_empty() {
                listener(&wanted, &self.state);
            }
        }
        changes
    }

    /// Wipes the temporary partition, and drops the subscriptions and undelivered changes.
    pub fn load_level(&mut self) {
        self.state.wipe_temporary();
        self.state.journal = Some(Default::default());
        self.subscribers.clear();
    }
}
