//! Syncing a large file while it is still being written, so that the last sync has little to wait for.

use std::fs::File;
use std::io::{self, Write};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use super::system::system_call;

const BATCH: usize = 4 << 20;

pub(super) struct Writeback {
    file: File,
    /// A pipe or a device has nothing to sync.
    is_on_disk: bool,
    unsent: usize,
    syncer: Option<Syncer>,
}

/// A thread that syncs the file at once and each time that it is woken, and ends at the first failure.
struct Syncer {
    wake: SyncSender<()>,
    thread: JoinHandle<io::Result<()>>,
}

impl Syncer {
    fn start(file: &File) -> io::Result<Self> {
        let (file, (wake, wakings)) = (file.try_clone()?, mpsc::sync_channel(1));
        let sync = move || [()].into_iter().chain(wakings).try_for_each(|()| file.sync_data());
        Ok(Self { wake, thread: thread::Builder::new().spawn(sync)? })
    }
}

impl Writeback {
    pub fn new(file: File, is_on_disk: bool) -> Self {
        Self { file, is_on_disk, unsent: 0, syncer: None }
    }

    /// Waits until all that was written is on the disk.
    pub fn sync(&mut self) -> io::Result<()> {
        let thread = self.syncer.take().map(|syncer| syncer.thread);
        let last = if self.is_on_disk { system_call(|| self.file.sync_all()) } else { Ok(()) };
        // The system reports a failure to one sync only, which may have been an earlier one.
        last.and(thread.map_or(Ok(()), |thread| thread.join().expect("syncing does not panic")))
    }

    fn send_batch(&mut self) {
        self.unsent = 0;
        start_writing_out(&self.file);
        match &self.syncer {
            // A waking that is already waiting covers this batch too.
            Some(syncer) => _ = syncer.wake.try_send(()),
            // Without the thread, the last sync does all the work.
            None => self.syncer = Syncer::start(&self.file).ok(),
        }
    }
}

impl Write for Writeback {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = system_call(|| self.file.write(&bytes[..bytes.len().min(BATCH)]))?;
        self.unsent += written;
        if self.is_on_disk && self.unsent >= BATCH {
            self.send_batch();
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(target_os = "linux")]
fn start_writing_out(file: &File) {
    use std::os::fd::AsRawFd;
    // SAFETY: the descriptor is open, and no memory is passed. Any failure shows in a sync.
    unsafe { libc::sync_file_range(file.as_raw_fd(), 0, 0, libc::SYNC_FILE_RANGE_WRITE) };
}

#[cfg(not(target_os = "linux"))]
fn start_writing_out(_: &File) {}
