//! Version 1 files with every oddity that must survive, built without the crate's writer.

use fastrand::Rng;

const LAYERS: [(&str, usize); 8] = [
    ("elevation", 4),
    ("temperature", 4),
    ("humidity", 4),
    ("biomeIds", 1),
    ("riverMask", 1),
    ("resourceType", 1),
    ("resourceDensity", 1),
    ("ownership", 1),
];

pub fn odd_save(seed: u64, width: usize, height: usize) -> Vec<u8> {
    let random = &mut Rng::with_seed(seed);
    let header = odd_header(random, width, height);
    let mut file = [&(header.len() as u32).to_le_bytes(), header.as_bytes()].concat();
    for (_, tile_bytes) in LAYERS {
        let noisy = random.bool();
        for tile in 0..width * height {
            let odd = [f32::NAN.to_bits() | random.u32(..1 << 22), 1 << 31, random.u32(..)];
            let smooth =
                if tile_bytes == 4 { (tile as f32 / 9e3).to_bits() } else { tile as u32 / 90 };
            let bits = if noisy || random.u8(..) == 0 { odd[random.usize(..3)] } else { smooth };
            file.extend(&bits.to_le_bytes()[..tile_bytes]);
        }
    }
    if random.bool() {
        file.extend((0..random.usize(1..300)).map(|_| random.u8(..)));
    }
    file
}

fn odd_header(random: &mut Rng, width: usize, height: usize) -> String {
    let mut lengths = LAYERS.map(|(name, bytes)| format!("\"{name}\":{}", width * height * bytes));
    random.shuffle(&mut lengths);
    let mut pick = |choices: &[&str]| random.choice(choices).unwrap().to_string();
    let mut members = vec![
        r#""id":"save-1-abcdef""#.to_owned(),
        format!(r#""name":{}"#, pick(&[r#""half \ud83d pair""#, r#""Île 龍\n\u0041""#, r#""""#])),
        format!(r#""seed":{}"#, pick(&["1e+21", "9007199254740993", r#""text""#, "4.20e1"])),
        r#""createdAt":1700000000000"#.to_owned(),
        format!(r#""formatVersion":{}"#, pick(&["1", "1.0"])),
        format!(r#""width":{width}{}"#, pick(&["", ".0"])),
        format!(r#""height" : {height}"#),
        r#""seaLevel":0.3002639582157135"#.to_owned(),
        format!(
            r#""strategicPoints":{}"#,
            pick(&["[]", r#"[ {"y":0,"x":0,"type":"strait","value":1E0} ]"#])
        ),
        format!(r#""layers":{{{}}}"#, lengths.join(",")),
    ];
    let extras = [
        r#""unknown":{"b":[1,  2],"a":null}"#,
        r#""twice":1,"twice":2"#,
        r#""\udc00":-0"#,
        r#""base":"ours","bandRows":0"#,
        r#""nations":[ ]"#,
        r#""generator":{"from":"elsewhere"}"#,
        r#""state":{"flags": {}}"#,
        ["\"items\":\"\\ud800\"", "\"items\":\"\\u0061\\r\\n\"", "\"items\":7"][random.usize(..3)],
    ];
    members.extend(extras.into_iter().filter(|_| random.bool()).map(String::from));
    random.shuffle(&mut members);
    let space = ["", " ", "\r\n\t"][random.usize(..3)];
    format!("{{{space}{}{space}}}{space}", members.join(&format!(",{space}")))
}
