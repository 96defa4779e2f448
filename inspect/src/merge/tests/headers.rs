use sov_savefmt::json::Document;
use sov_savefmt::{Header, keys};

use super::edits::plain;
use super::{assert_same, causes, merged};
use crate::damage::RECORD_KEY;
use crate::merge::Side::{Ours, Theirs};

#[test]
fn keys_merge_whole_and_keep_their_spelling() {
    let base = plain().key("gone", "1").key("big", "9007199254740992").key("mod", r#"{"a":1}"#);
    let ours = base.clone().key("mod", r#"{"a":2}"#).key("alike", "1E2").key("mine", "[ 1 ]");
    let mut theirs = base.clone().key("mod", r#"{"a":3}"#).key("alike", "100");
    theirs = theirs.key("big", "9007199254740993").key("id", r#""b""#).key("createdAt", "6");
    theirs.header.remove("gone").unwrap();
    let halves =
        theirs.header.document().text().replacen('{', r#"{"\ud800":1,"\ud801":"\udc00","#, 1);
    theirs.header = Header::from_document(Document::parse(halves.as_bytes()).unwrap()).unwrap();

    let merged = merged(&base, &ours, &theirs, Theirs);
    assert_eq!(causes(&merged.conflicts), ["key changed-twice"]);
    let (text, header) = (merged.save.header.document().text(), &merged.save.header);
    let end = r#","big":9007199254740993,"mod":{"a":3},"alike":1E2,"mine":[ 1 ],"\ud800":1,"\ud801":"\udc00"}"#;
    assert!(text.ends_with(end) && header.raw("gone").is_none(), "{text}");
    assert_eq!((header.id().as_deref(), header.created_at()), (Some("a"), Some(5)));
}

#[test]
fn points_merge_one_by_one() {
    let base = plain().point([5, 5], 1.0).point([9, 9], 1.0);
    let ours = base.clone().point([5, 5], 2.0).point([20, 20], 3.0);
    let theirs = plain().point([5, 5], 7.0).point([30, 20], 4.0);
    let merged = merged(&base, &ours, &theirs, Ours);
    assert_eq!(causes(&merged.conflicts), ["point changed-twice"]);
    assert_same(
        &merged.save,
        &plain().point([5, 5], 2.0).point([20, 20], 3.0).point([30, 20], 4.0),
    );
}

#[test]
fn items_state_and_place_names_merge_inside_the_header() {
    let with = |item: &str, flag: &str, x: u8| {
        let draft = plain().key(keys::ITEMS, &format!(r#""moved:_me|{item},,gem""#));
        let draft = draft.key(keys::STATE, &format!(r#"{{"flags":{{"i":{{"{flag}":1}}}}}}"#));
        draft.key(keys::PLACE_NAMES, &format!(r#"[{{"at":[{x},1],"name":"{item}"}}]"#))
    };
    let ours = with("a", "gold", 1);
    let merged = merged(&plain(), &ours, &with("b", "keys", 2), Ours);
    assert_eq!(merged.conflicts, []);
    let header = &merged.save.header;
    assert_eq!(header.raw(keys::ITEMS), Some(r#""moved:_me|a,,gem;b,,gem""#));
    assert_eq!(header.raw(keys::STATE), Some(r#"{"flags":{"i":{"gold":1,"keys":1}}}"#));
    assert_eq!(header.place_names().unwrap().len(), 2);
}

#[test]
fn a_part_that_cannot_be_read_is_one_value() {
    let [ours, theirs] =
        [r#""moved:_s|a""#, r#""moved:_me|b,,gem""#].map(|it| plain().key(keys::ITEMS, it));
    assert_eq!(causes(&merged(&plain(), &ours, &theirs, Ours).conflicts), ["key changed-twice"]);
}

#[test]
fn the_holes_that_either_side_records_stay_on_record() {
    let hole =
        |start| format!(r#"{{"layer":"humidity","start":{start},"end":900,"confirmed":true}}"#);
    let [ours, theirs] = [1, 2].map(|start| plain().key(RECORD_KEY, &format!("[{}]", hole(start))));
    let merged = merged(&plain(), &ours, &theirs, Ours);
    assert_eq!(merged.save.header.raw(RECORD_KEY).unwrap(), format!("[{},{}]", hole(1), hole(2)));
}
