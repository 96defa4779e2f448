//! What a game does: open a save, change it through checked calls, and write it back.

use std::fs;

use sov_savefmt::FormatVersion::{V1, V2};
use sov_savefmt::files::{Existing, FolderStore, Listed};
use sov_savefmt::items::{Item, PLAYER};
use sov_savefmt::*;

const AT: Point = Point::new(3, 2);

fn blank(size: Size) -> Save<'static> {
    let meta = Meta { id: "save-1-a".into(), name: "A".into(), seed: 1.into(), created_at: 1 };
    Save::new(Header::new(&meta, size, 0.3, &[]).unwrap(), Layers::zeroed(size).unwrap())
}

fn small() -> Save<'static> {
    blank(Size::new(8, 6))
}

fn base(_: &Reading) -> Result<Option<Base>> {
    Ok(Some(Base::new(BaseName::Seed { recipe: serde_json::json!({}) }, small())))
}

fn every_way_to_store() -> impl Iterator<Item = SaveFile<'static>> {
    let delta = Form::delta(base(&Reading::new(&[])).unwrap().unwrap());
    let files = [Form::of(V1), Form::of(V2), delta].map(|form| SaveFile::new(small(), form));
    files.into_iter().flat_map(|plain| {
        let mut gzipped = plain.clone();
        gzipped.is_gzipped = true;
        [plain, gzipped]
    })
}

fn traits(file: &SaveFile) -> (FormatVersion, bool, bool) {
    (file.form.version(), file.is_gzipped, file.form.base().is_some())
}

#[test]
fn a_save_is_written_back_in_the_form_that_it_had() {
    let folder = tempfile::tempdir().unwrap();
    let (path, store) =
        (folder.path().join("a.sov"), FolderStore::new(folder.path()).with_bases(base));
    for stored in every_way_to_store() {
        let original = stored.encode().unwrap();
        fs::write(&path, &original).unwrap();
        let mut file = SaveFile::open_with(&path, base).unwrap();
        file.edit_state(|_| Ok(())).and_then(|()| file.edit_items(None, |_| Ok(()))).unwrap();
        file.write().unwrap();
        assert!(fs::read(&path).unwrap() == original);

        let tile =
            Tile { biome: Biome::Grassland, river: true, owner: None, ..file.tile(AT).unwrap() };
        file.set_tile(AT, tile).unwrap();
        file.edit_state(|state| state.set_flag("i", "gold", 5.0)).unwrap();
        file.edit_items(None, |items| items.add(Item::new("k", PLAYER, "key"))).unwrap();
        file.write().unwrap();
        let again = SaveFile::open_with(&path, base).unwrap();
        assert_eq!((again.tile(AT).unwrap(), traits(&again)), (tile, traits(&stored)));
        assert_eq!(again.header.state().unwrap().flag("i", "gold"), 5.0);
        assert_eq!(again.header.items().unwrap().to_text().unwrap(), "moved:_me|k,,key");

        assert_eq!(store.save(&small(), stored.form.version()).unwrap(), path);
        assert!(fs::read(&path).unwrap() == original && store.load("save-1-a").unwrap() == small());
    }
    assert_eq!(SaveFile::open(&path).unwrap_err().code(), Some(Code::WrongBase));

    // A save that the old base does not fit is stored whole.
    store.save(&blank(Size::new(3, 3)), V2).unwrap();
    assert_eq!(traits(&SaveFile::open(&path).unwrap()), (V2, true, false));
}

#[test]
fn a_write_does_not_undo_another_and_every_update_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.sov.gz");
    let mut first = SaveFile::new(small(), Form::of(V2));
    assert!(matches!(first.write(), Err(Error::Misuse(_))));
    first.write_to(&path, Existing::Keep).unwrap();
    // Neither a refused write nor a backup's link changes how and whether the file is written.
    first = SaveFile::open(&path).unwrap();
    first.write_to(folder.path(), Existing::Keep).unwrap_err();
    let backups = tempfile::tempdir().unwrap();
    fs::hard_link(&path, backups.path().join("a")).unwrap();
    first.form = Form::of(V1);
    first.write().unwrap();

    let count = |save: &mut Save| save.edit_state(|state| state.add_to_flag("i", "n", 1.0));
    std::thread::scope(|scope| {
        for _ in 0..12 {
            scope.spawn(|| SaveFile::update(&path, base, count).unwrap());
        }
    });
    assert!(matches!(first.write(), Err(Error::Changed)));
    let last = SaveFile::open(&path).unwrap();
    assert!(last.is_gzipped && last.header.state().unwrap().flag("i", "n") == 12.0);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn saving_from_the_jobs_of_a_pool_does_not_hang() {
    let folder = tempfile::tempdir().unwrap();
    let (store, save) = (FolderStore::new(folder.path().join("new")), blank(Size::new(300, 300)));
    rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap().scope(|scope| {
        for _ in 0..12 {
            scope.spawn(|_| {
                let path = store.save(&save, V2).unwrap();
                SaveFile::update(path, base, |save| save.header.set_name("B")).unwrap();
            });
        }
    });
    assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
}

#[test]
fn a_value_that_validation_would_reject_is_refused_and_changes_nothing() {
    let mut save = small();
    assert!(matches!(save.set_nations(&[]), Err(Error::Misuse(_))), "nation 0 owns every tile");
    save.layers.bytes_mut(Layer::Ownership).unwrap().fill(UNCLAIMED);
    save.set_nations(&[]).unwrap();
    let (before, tile) = (save.clone(), Tile { owner: None, ..save.tile(AT).unwrap() });
    let point = StrategicPoint { x: 7, y: 5, kind: PointKind::Strait, value: 10.0 };
    let meta =
        Meta { id: "a".into(), name: "A".into(), seed: Seed::Number(f64::NAN), created_at: 1 };
    for outcome in [
        save.set_tile(Point::new(8, 0), tile),
        save.set_tile(AT, Tile { elevation: 0.5, humidity: f32::NAN, ..tile }),
        save.set_tile(AT, Tile { elevation: 1.5, ..tile }),
        save.set_tile(AT, Tile { owner: Some(0), ..tile }),
        small().set_tile(AT, Tile { owner: Some(UNCLAIMED), ..tile }),
        save.layers.set_value(Layer::BiomeIds, AT, 256.0),
        save.header.set_sea_level(2.0),
        save.header.set_points(&[StrategicPoint { x: 8, ..point }]),
        save.header.set_points(&[point, StrategicPoint { value: 11.0, ..point }]),
        save.edit_state(|state| {
            state.set_flag("i", "a", 1.0).and(state.set_flag("i", "b", f64::NAN))
        }),
        Header::new(&meta, Size::new(1, 1), 0.3, &[]).map(drop),
    ] {
        assert!(matches!(outcome, Err(Error::Misuse(_))), "{outcome:?}");
    }
    assert_eq!(save, before);
    save.header.set_points(&[point]).unwrap();
    assert_eq!(save.header.points().unwrap(), [point]);

    save.layers.set_value(Layer::BiomeIds, AT, 99.0).unwrap();
    assert_eq!(save.tile(AT).unwrap_err().code(), Some(Code::BadValue));
    assert_eq!(save.layers.value(Layer::BiomeIds, AT).unwrap(), 99.0);
    assert_eq!(save.layers.floats(Layer::BiomeIds), None);
}

#[test]
fn a_world_whose_grids_differ_in_size_is_refused() {
    let size = Size::new(4, 2);
    let (floats, bytes) = (Grid::zeroed(size).unwrap(), Grid::zeroed(size).unwrap());
    let world = World {
        sea_level: 0.3,
        elevation: floats.clone(),
        temperature: floats.clone(),
        humidity: floats,
        biome_ids: bytes.clone(),
        river_mask: bytes.clone(),
        resource_type: bytes.clone(),
        resource_density: bytes,
        ownership: Grid::zeroed(Size::new(2, 4)).unwrap(),
        points: Vec::new(),
        nations: Vec::new(),
    };
    let meta = Meta { id: "a".into(), name: "A".into(), seed: 1.into(), created_at: 1 };
    assert!(matches!(Save::of_world(&meta, world), Err(Error::Misuse(_))));
    assert!(matches!(Layers::zeroed(Size::new(usize::MAX, 2)), Err(Error::OutOfMemory { .. })));
}

#[cfg(unix)]
#[test]
fn a_file_that_is_cut_spoils_only_a_map_and_that_is_an_error() {
    use sov_savefmt::files::Access;

    let folder = tempfile::tempdir().unwrap();
    let (path, bytes) = (folder.path().join("a"), vec![7; 1 << 20]);
    fs::write(&path, &bytes).unwrap();
    let read = Contents::open(&path).unwrap();
    // There are more of these than can be mapped at once.
    let maps = Vec::from_iter((0..70).map(|_| Contents::open_with(&path, Access::Map).unwrap()));
    fs::write(&path, "").unwrap();
    assert!(*read == bytes && read.check_unwritten().is_ok());
    assert_eq!(maps[0].access(), Access::Map);
    for map in maps {
        let is_whole = *map == bytes;
        assert_eq!(is_whole, !matches!(map.check_unwritten(), Err(Error::Changed)));
    }
}

#[test]
fn a_long_file_is_listed_as_its_whole_reading_would_list_it() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut random) = (folder.path().join("a.sov"), fastrand::Rng::with_seed(1));
    let mut save = blank(Size::new(500, 500));
    random.fill(save.layers.bytes_mut(Layer::Elevation).unwrap());
    for (version, name_length) in [(V1, 1), (V2, 1), (V1, 300_000), (V2, 250_000)] {
        save.header.set_name(&"n".repeat(name_length)).unwrap();
        let whole = save.encode(version).unwrap();
        let (cut, longer) = (whole[..whole.len() - 9000].to_vec(), [&whole[..], b"x"].concat());
        for bytes in [[&[0; 99], &whole[99..]].concat(), cut, longer, whole] {
            fs::write(&path, &bytes).unwrap();
            let (listed, reading) = (Listed::of(path.clone()), Reading::new(&bytes));
            assert!(
                (listed.summary, listed.findings) == (reading.summary(), reading.first_findings())
            );
        }
    }
}
