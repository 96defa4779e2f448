use sov_savefmt::{BaseName, Code, Error, Layer, Point, Reading, Save, keys};

use crate::odd_saves::odd_save;

fn name() -> BaseName {
    BaseName::Save { id: "base".into() }
}

#[test]
fn a_delta_on_any_base_gives_its_save() {
    for seed in 0..60 {
        let (original, other) = (odd_save(seed, 11, 6), odd_save(seed / 2, 11, 6));
        let (save, base) = (Save::decode(&original).unwrap(), Save::decode(&other).unwrap());
        let delta = save.encode_delta(&base, &name()).unwrap();
        assert_eq!(Reading::new(&delta).summary().unwrap().base, Some(name()));
        assert_eq!(Reading::new(&delta).load(Some(&base)).unwrap(), save);
    }
}

#[test]
fn a_small_change_makes_a_small_delta_that_rejects_a_wrong_base() {
    let original = odd_save(10, 500, 600);
    let base = Save { trailing: Default::default(), ..Save::decode(&original).unwrap() };
    let mut save = base.clone();
    save.layers.bytes_mut(Layer::Ownership).unwrap()[1000..1200]
        .iter_mut()
        .for_each(|owner| *owner ^= 3);
    save.header.set(keys::NAME, "Later").unwrap();
    let delta = save.encode_delta(&base, &name()).unwrap();
    assert!(delta.len() < 3000, "{} bytes", delta.len());

    let mut wrong = base.clone();
    wrong.layers.bytes_mut(Layer::Humidity).unwrap()[77] ^= 1;
    let reading = Reading::new(&delta);
    assert_eq!(reading.load(Some(&wrong)).unwrap_err().code(), Some(Code::WrongBase));
    assert_eq!(
        reading.tile(Point::new(1, 1), Some(&wrong)).unwrap_err().code(),
        Some(Code::WrongBase)
    );
    assert_eq!(reading.load(None).unwrap_err().code(), Some(Code::WrongBase));
}

#[test]
fn a_delta_that_could_not_be_read_is_not_written() {
    let original = odd_save(1, 3, 3);
    let save = Save::decode(&original).unwrap();
    let with_id_of = |length| save.encode_delta(&save, &BaseName::Save { id: "a".repeat(length) });
    assert_eq!(Reading::new(&with_id_of(250_000).unwrap()).load(Some(&save)).unwrap(), save);
    assert!(matches!(with_id_of(270_000), Err(Error::Unsuitable { .. })));
}
