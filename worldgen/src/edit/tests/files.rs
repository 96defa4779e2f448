//! Edit files as people write them.

use super::*;

#[test]
fn spelling_and_line_endings_do_not_matter() {
    let save = generated("earthlike", 1, SIZE);
    let results = [
        "[[edit]]\ndo = 'biome'\nat = [130, 100]\nradius = 60\nbiome = 'cold_steppe'",
        "\u{feff}\r\n[[Edit]]\r\n  Do = ' Biome '\r\nAT = [130.0, 100]\r\n\r\nradius = 60.0\r\nbiome = 'Cold Steppe'\r\n",
        r#"[{"do": "biome", "at": [130, 100], "radius": 60, "biome": "cold steppe"}]"#,
        "edit = [{ do = 'biome', at = [130, 100], radius = 60, biome = 'cold-steppe' }]",
        r#" {"size": "260 x 200", "edit": [{"do": "biome", "at": [130, 100], "radius": 60, "biome": "cold_steppe", "margin": null}]}"#,
    ]
    .map(|text| {
        let mut save = save.clone();
        edit(&mut save, &text.parse().unwrap()).map(|_| save).unwrap()
    });
    assert!(results[0] != save && results.iter().all(|result| *result == results[0]));
}

#[test]
fn an_error_names_its_line() {
    let start = "[[edit]]\ndo = 'flood'\nby = 0\n\n[[edit]]\n";
    let cases = [
        ("do = 'montains'", "line 6", "did you mean `mountains`?"),
        ("at = [1, 2]", "line 5", "`do` is missing"),
        ("do = 'land'", "line 5", "the area is missing"),
        ("do = 'land'\nat = [1, 2]\nradios = 4", "line 8", "did you mean `radius`?"),
        (
            "do = 'land'\nat = [1, 2]\nradius = 4\ndepth = 1",
            "line 9",
            "a `land` edit has no key `depth`",
        ),
        ("do = 'land'\nat = [1, 2]\nradius = nan", "line 8", "a length in tiles"),
        ("do = 'land'\nat = [1, 2]\npolygon = [[1, 1], [2, 2], [3, 1]]", "line 5", "only one of"),
        ("do = 'sea'\npolygon = [[1, 1], [2, 2]]", "line 7", "3 to 10000 positions"),
        ("do = 'sea'\nmask = 'gone.png'", "line 7", "gone.png: there is no such file"),
        (
            "do = 'biome'\nat = [1, 2]\nradius = 4\nbiome = 'ocean'",
            "line 9",
            "a `sea` edit makes water",
        ),
        (
            "do = 'deposit'\nat = [1, 2]\nradius = 4\nresource = 'iron'\ndensity = 0",
            "line 10",
            "from 1 to 255",
        ),
        ("do = 'nation'\nnation = 1\ncolor = 'red'", "line 8", "such as \"#c04030\""),
        ("do = 'flood'\nby = 0.1\nBY = 0.2", "line 7", "given twice"),
        ("do = 'flood'\nby = ", "line 7", "not valid TOML"),
    ];
    let json = (
        "{\"edit\": [\n{\"do\": \"flood\",\n\"by\": \"much\"}]}".to_owned(),
        "line 3",
        "from -1 to 1",
    );
    let top = ("\nedits = []".to_owned(), "line 2", "did you mean `edit`?");
    for (text, line, words) in cases
        .map(|(text, line, words)| (format!("{start}{text}"), line, words))
        .into_iter()
        .chain([json, top])
    {
        let error = Edits::parse(&text, &picture).unwrap_err().to_string();
        assert!(error.contains(&format!("{line},")) && error.contains(words), "{text}\n{error}");
    }
}
