use sov_savefmt::files::FolderStore;
use sov_savefmt::{FormatVersion, Save, keys};

use crate::odd_saves::odd_save;

#[test]
fn saves_loads_lists_and_deletes_whatever_the_id() {
    let parent = tempfile::tempdir().unwrap();
    let store = FolderStore::new(parent.path().join("saves"));
    let listed_ids = || {
        store
            .list()
            .unwrap()
            .into_iter()
            .map(|file| file.summary.unwrap().id.unwrap())
            .collect::<Vec<_>>()
    };
    let original = odd_save(13, 4, 4);
    let mut save = Save::decode(&original).unwrap();
    for (time, id) in ["save-1-abc", "../escape", "CON", "save-1-abc"].into_iter().enumerate() {
        save.header.set(keys::ID, id).unwrap();
        save.header.set(keys::CREATED_AT, &time).unwrap();
        store.save(&save, FormatVersion::ALL[time % 2]).unwrap();
        assert_eq!(store.load(id).unwrap(), save);
    }
    assert_eq!(listed_ids(), ["save-1-abc", "CON", "../escape"]);
    assert_eq!(std::fs::read_dir(&parent).unwrap().count(), 1);

    store.delete("CON").unwrap();
    assert_eq!(listed_ids(), ["save-1-abc", "../escape"]);
    assert!(store.load("CON").is_err());
}
