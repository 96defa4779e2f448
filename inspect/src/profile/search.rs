//! Reading a profile's stores, and deciding what in them is the games'.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sov_savefmt::{Code, Finding, Remedy, Result, parallel};

use super::indexed_db::{self, IndexedDb, Stored};
use super::layout::{Kind, Store};
use super::local_storage::{self, Text};
use super::names::{Names, stem};
use super::site::Site;
use super::{Note, Options, Origin, Profile, Status, StoreFinding, leveldb};
use crate::support::wording::counted;

/// A running browser's half-done write looks like damage, until it goes on within this time.
const PAUSE: Duration = Duration::from_millis(if cfg!(any(test, fuzzing)) { 0 } else { 100 });
const MOST_READINGS: usize = 20;

enum Read {
    IndexedDb(IndexedDb),
    LocalStorage(Vec<Text>, Vec<StoreFinding>),
    Unsupported,
}

/// What a browser keeps one set of data for.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Owner<'p> {
    profile: &'p Path,
    origin: Origin,
    /// A page has other data in a frame on another site than it has by itself.
    is_framed: bool,
}

/// What one owner has that may be the games'.
#[derive(Default)]
struct Candidate {
    saves: Vec<Stored>,
    texts: Vec<Text>,
    /// What is wrong with its IndexedDB.
    damage: Vec<StoreFinding>,
    has_games_database: bool,
    /// Whether its store is the very folder that was asked for.
    is_asked_for: bool,
}

pub fn search(path: &Path, stores: &[Store], options: &Options) -> Result<Profile> {
    let is_named = |origin: &Origin| options.origins.iter().any(|named| named.names(origin));
    let is_wanted = |origin: &Origin| options.origins.is_empty() || is_named(origin);
    let mut profile = Profile { with_old: options.deleted, ..Profile::default() };
    let (mut sites, mut unsupported) = (BTreeMap::<Owner, Candidate>::new(), Vec::new());
    let mut local_storage_damage = Vec::new();
    for (store, read) in stores.iter().zip(parallel::try_map(stores, read_steadily)?) {
        let owner = |origin, is_framed| Owner { profile: store.profile(), origin, is_framed };
        match read {
            Read::IndexedDb(IndexedDb { origin, saves, damage, has_games_database }) => {
                let origin = origin.unwrap_or_else(|| Origin::new("unknown"));
                let site = sites.entry(owner(origin, store.is_framed())).or_default();
                site.saves.extend(saves);
                site.damage.extend(damage);
                site.has_games_database |= has_games_database;
                site.is_asked_for |= store.path == path;
            }
            Read::LocalStorage(texts, damage) => {
                local_storage_damage.extend(damage);
                for text in texts {
                    let owner = owner(text.origin.clone(), text.is_framed);
                    sites.entry(owner).or_default().texts.push(text);
                }
            }
            Read::Unsupported => unsupported.push(store),
        }
    }

    for origin in options.origins {
        let has_data = |site: &Candidate| !site.saves.is_empty() || !site.texts.is_empty();
        if !sites.iter().any(|(it, site)| origin.names(&it.origin) && has_data(site)) {
            profile.note(format!("nothing of the games' was found under {origin}"), &[]);
        }
    }
    let mut passed_over = PassedOver::default();
    sites.retain(|Owner { origin, .. }, site| {
        let is_taken = passed_over.admits(site, is_named(origin), is_wanted(origin), options);
        profile.findings.append(&mut site.damage);
        is_taken
    });
    // A folder with no telling name is read as both kinds of store.
    let told = BTreeSet::from_iter(profile.findings.iter().map(|it| it.path.clone()));
    profile.findings.extend(local_storage_damage.into_iter().filter(|it| !told.contains(&it.path)));
    profile.sites = with_folders(sites);
    passed_over.tell(&mut profile);

    let is_games = |store: &&Store| match store.origin() {
        Some(origin) => is_wanted(&origin) && (is_named(&origin) || store.is_games_database()),
        None => store.is_games_database(),
    };
    match unsupported.iter().copied().find(is_games).or(unsupported.first().copied()) {
        Some(store) if profile.sites.is_empty() && profile.findings.is_empty() => {
            return Err(unsupported_finding(store).into());
        }
        _ => {}
    }
    for store in unsupported {
        let finding = unsupported_finding(store);
        if is_games(&store) {
            profile.findings.push(StoreFinding { path: store.path.clone(), finding });
        } else if profile.notes.iter().all(|note| note.message != finding.message) {
            profile.note(finding.message, &[]);
        }
    }
    Ok(profile)
}

/// Reads a store, and again for as long as it looks damaged and is changing.
fn read_steadily(store: &Store) -> Result<Read> {
    let lengths = || -> Vec<(Option<u64>, PathBuf)> {
        let files = leveldb::children(&store.path).into_iter().chain(indexed_db::blob_files(store));
        files.map(|path| (path.metadata().ok().map(|it| it.len()), path)).collect()
    };
    let mut readings = 0;
    loop {
        readings += 1;
        let before = lengths();
        let (read, is_sound) = match store.kind {
            Kind::IndexedDb => {
                let read = indexed_db::read(store)?;
                let is_sound =
                    read.damage.is_empty() && read.saves.iter().all(|it| it.findings.is_empty());
                (Read::IndexedDb(read), is_sound)
            }
            Kind::LocalStorage => {
                let (texts, damage) = local_storage::read(&store.path);
                let is_sound = damage.is_empty();
                (Read::LocalStorage(texts, damage), is_sound)
            }
            Kind::Sqlite | Kind::Firefox => (Read::Unsupported, true),
        };
        if !is_sound {
            std::thread::sleep(PAUSE);
        }
        if is_sound || readings == MOST_READINGS || lengths() == before {
            return Ok(read);
        }
    }
}

/// How much there is that may be the games', and was not asked for.
#[derive(Default)]
struct PassedOver {
    other_origins: usize,
    unproven_origins: usize,
    damaged_stores: usize,
    old_saves: usize,
}

impl PassedOver {
    /// Whether to take a site. It loses all that nothing shows to be the games', its damage too.
    fn admits(
        &mut self,
        site: &mut Candidate,
        is_named: bool,
        is_wanted: bool,
        options: &Options,
    ) -> bool {
        let counts = |status: Status| options.deleted || !status.is_old();
        // An id or a `meta` like the game's may be anyone's, and is no evidence by itself.
        let is_games = is_named
            || site.has_games_database
            || site.saves.iter().any(|it| it.has_header)
            || site.texts.iter().any(Text::is_moved_list);
        let is_damaged = !site.damage.is_empty() || !site.saves.is_empty();
        if !is_games {
            site.saves.clear();
        }
        if !(is_wanted && (is_games || site.is_asked_for)) {
            site.damage.clear();
        }
        self.damaged_stores +=
            usize::from(is_wanted && !is_games && is_damaged && site.damage.is_empty());

        let is_proven = site.saves.iter().any(|it| counts(it.status) && !it.is_lost())
            || site.texts.iter().any(|it| counts(it.status) && it.is_moved_list());
        if !is_wanted {
            self.other_origins += usize::from(is_proven);
            return false;
        }
        site.texts.retain(|it| counts(it.status));
        if !is_proven && !is_named {
            self.unproven_origins += usize::from(!std::mem::take(&mut site.texts).is_empty());
        }
        let is_left = |it: &&Stored| !counts(it.status) && !indexed_db::is_base_id(&it.id);
        self.old_saves += site.saves.iter().filter(is_left).count();
        !site.texts.is_empty() || site.saves.iter().any(|it| counts(it.status))
    }

    fn tell(&self, profile: &mut Profile) {
        let counts: [(_, _, _, &[Remedy]); 4] = [
            (self.old_saves, "deleted or replaced save", "", &[Remedy::Deleted]),
            (self.other_origins, "other site", " with data of the games'", &[]),
            (
                self.unproven_origins,
                "site",
                " with a `savedata` or `moved`, and no save or valid moved list to show whose",
                &[Remedy::Origin],
            ),
            (
                self.damaged_stores,
                "damaged store",
                " with no sign of the games' data",
                &[Remedy::Origin],
            ),
        ];
        for (count, noun, rest, remedies) in counts.into_iter().filter(|it| it.0 > 0) {
            profile.note(format!("passed over {}{rest}", counted(count, noun)), remedies);
        }
    }
}

impl Profile {
    fn note(&mut self, message: String, remedies: &'static [Remedy]) {
        self.notes.push(Note { message, remedies });
    }
}

/// Gives each site a folder if there are several, inside one for its profile if those differ too.
fn with_folders(sites: BTreeMap<Owner, Candidate>) -> Vec<Site> {
    let profiles = BTreeSet::from_iter(sites.keys().map(|owner| owner.profile));
    let (mut names, is_alone) = (Names::default(), sites.len() == 1);
    let site = |(owner, Candidate { mut saves, texts, .. }): (Owner, Candidate)| {
        let Owner { profile, origin, is_framed } = owner;
        let name = profile.file_name().unwrap_or_default().to_string_lossy().replace(' ', "_");
        let outer = if profiles.len() > 1 { stem(&name) + "/" } else { String::new() };
        let suffix = if is_framed { ".framed" } else { "" };
        let folder = names.unique(&(outer + &stem(&origin.folder_name()) + suffix)) + "/";
        saves.sort_by_key(|save| save.status);
        Site { origin, folder: if is_alone { String::new() } else { folder }, saves, texts }
    };
    sites.into_iter().map(site).collect()
}

fn unsupported_finding(store: &Store) -> Finding {
    let kind =
        if store.kind == Kind::Firefox { "Firefox's storage" } else { "Chromium's SQLite backend" };
    let message = format!(
        "{kind} is not read; open the game in a browser on this profile, and take the save out with \
         the console snippet under \"From the browser's console\" in docs/javascript.md"
    );
    Finding::new(Code::UnsupportedStore, message)
}
