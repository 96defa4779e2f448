//! A scratch folder to run `sov` in, and small saves to put there.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use sov_savefmt::{Biome, Header, Layer, Layers, Meta, Resource, Save, Size, Tile};

pub struct Scratch(tempfile::TempDir);

/// A finished run.
pub struct Run {
    pub bytes: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in a folder, sorted.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `sov` with these arguments, which are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sov"));
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(&self.0)
            .env_remove("SOURCE_DATE_EPOCH");
        // Tests that run in the background inherit ignored signals, and `sov` would respect that.
        #[cfg(unix)]
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
            start_with_signal(&mut command, signal, libc::SIG_DFL);
        }
        command
    }

    /// Runs `sov`, which must end with `code`.
    #[track_caller]
    pub fn run(&self, code: i32, arguments: &str) -> Run {
        self.pipe(code, arguments, b"")
    }

    /// Runs `sov` on some stdin. It must end with `code`.
    #[track_caller]
    pub fn pipe(&self, code: i32, arguments: &str, stdin: &[u8]) -> Run {
        let output = assert_cmd::Command::from_std(self.command(arguments))
            .write_stdin(stdin)
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        assert_eq!(output.status.code(), Some(code), "sov {arguments}\n{stdout:.2000}{stderr}");
        Run { bytes: output.stdout, stdout, stderr }
    }

    /// Runs `sov`, which must refuse the job with all of `words` in its error.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        let stderr = self.run(2, arguments).stderr;
        for word in words {
            assert!(stderr.contains(word), "sov {arguments}: no {word:?} in {stderr}");
        }
    }
}

impl Run {
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Has a command start with a signal's default action, or ignoring it.
#[cfg(unix)]
pub fn start_with_signal(command: &mut Command, signal: i32, action: libc::sighandler_t) {
    use std::os::unix::process::CommandExt;
    let set = move || {
        // SAFETY: neither action runs any code.
        unsafe { libc::signal(signal, action) };
        Ok(())
    };
    // SAFETY: the closure makes one system call.
    unsafe { command.pre_exec(set) };
}

/// A file of the repository.
pub fn project_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A 12×7 save of values that are valid and agree, which no generator made.
pub fn small_save(name: &str, created_at: u64) -> Save<'static> {
    let meta =
        Meta { id: Meta::new_id(created_at, 0), name: name.into(), seed: 5.into(), created_at };
    let (size, mut random) = (Size::new(12, 7), fastrand::Rng::with_seed(created_at));
    let mut layers = Layers::zeroed(size).unwrap();
    for layer in Layer::ALL {
        for at in (0..size.tiles()).map(|index| size.point_at(index)) {
            let value = if layer.is_float() {
                random.f32()
            } else {
                random.u8(..=layer.max_value()).into()
            };
            layers.set_value(layer, at, value).unwrap();
        }
    }
    let mut save = Save::new(Header::new(&meta, size, 0.4, &[]).unwrap(), layers);
    for at in (0..size.tiles()).map(|index| size.point_at(index)) {
        let tile = save.tile(at).unwrap();
        let (biome, resource, owner) = match f64::from(tile.elevation) > 0.4 {
            true => (tile.biome.max(Biome::Shore), tile.resource, tile.owner),
            false => (tile.biome.min(Biome::Ocean), Resource::None, None),
        };
        let resource_density =
            if resource == Resource::None { 0 } else { tile.resource_density.max(1) };
        save.set_tile(at, Tile { biome, resource, resource_density, owner, ..tile }).unwrap();
    }
    save
}
