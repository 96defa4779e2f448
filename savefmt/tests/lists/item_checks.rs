//! The checks of lists and lands.

use sov_savefmt::Code;
use sov_savefmt::items::ItemList;

use crate::{assert_says, codes, lands};

#[test]
fn each_fault_of_a_moved_list_has_its_code_and_severity() {
    let lands = lands(&[("0_0", "_s|k,,chest,,1,1;t,,tree,,2,2;n,t,nest,,2,2 k|c,,gem")]);
    let cases = [
        ("_s|a,,rock _u|a,,ore", Code::DuplicateId, true),
        ("nobody|a,,gem", Code::MissingHolder, true),
        ("_x|k,,chest", Code::MissingHolder, true),
        ("_s|a,nobody,rock", Code::MissingParent, true),
        ("_x|t,,tree", Code::MissingParent, true),
        ("c|k,,chest", Code::ContainerLoop, true),
        ("a|a,,chest", Code::ContainerLoop, true),
        ("_s|t,,tree,1,2,2.0", Code::Redundant, false),
        ("k|a,,gem,NaN,NaN,NaN", Code::NanField, false),
        ("_z|a,,gem", Code::UnknownList, false),
        ("moved", Code::BareName, false),
    ];
    for (text, code, is_error) in cases {
        let findings = ItemList::check(text, Some(&lands));
        assert_eq!((codes(&findings), findings[0].is_error()), (vec![code], is_error), "{text}");
    }
}

#[test]
fn without_its_lands_a_list_may_name_what_it_cannot_see() {
    assert_eq!(ItemList::check("moved:k7|a,t,gem", None), []);
    assert_eq!(codes(&ItemList::check("_x|k,,chest k|a,,gem", None)), [Code::MissingHolder]);
}

#[test]
fn a_duplicate_names_both_places() {
    let findings = ItemList::check("_s|a,,rock\nk|b,,ore;a,,gem", None);
    assert_says(&findings[0], &["line 2, column 10", "`k`", "`_s`", "line 1, column 4"]);
}

#[test]
fn the_quota_counts_characters_as_browsers_do() {
    let of_length = |length: usize| format!("moved:_me|a,,{}", "é".repeat(length - 13));
    assert_eq!(ItemList::check(&of_length(3_999_999), None), []);
    assert_eq!(codes(&ItemList::check(&of_length(4_000_000), None)), [Code::NearQuota]);
}

#[test]
fn many_faults_of_a_kind_are_counted() {
    let findings = ItemList::check(&format!("_s|{}", "a,,rock,x;".repeat(500)), None);
    assert_eq!((findings.len(), findings[50].place.count), (51, Some(450)));
}

#[test]
fn lands_are_checked_together() {
    let lands = lands(&[
        ("0_0", "_s|a,,rock,,1000,5;k,,chest,,999.9,0"),
        ("1_0", "_s|a,,tree,,1,1 k|c,,gem lost|d,,gem"),
    ]);
    let findings = lands.check(true);
    assert_eq!(codes(&findings[0]), [Code::OutsideLand]);
    assert_eq!(codes(&findings[1]), [Code::DuplicateId, Code::MissingHolder]);
    assert_says(&findings[1][0], &["land_0_0.json, at line 1, column 21"]);
    assert!(findings[1][1].is_error() && !lands.check(false)[1][1].is_error());
}
