//! A player's name stays text in every format.

use crate::support::{Scratch, json_lines};
use serde_json::{Value, json};

/// A drawn game between two names.
fn game(black: &str, white: &str) -> String {
    let record = json!({
        "format": 1,
        "game": "chu",
        "start": "startpos",
        "moves": ["7i7h"],
        "black": {"name": black},
        "white": {"name": white},
        "ending": {"result": "draw", "reason": "agreement"},
    });
    record.to_string()
}

#[test]
fn in_csv_it_is_one_cell_and_no_formula() {
    let scratch = Scratch::new();
    for (name, cell) in [
        ("=1+1,\"x\"", "'=1+1,\"x\""),
        ("+1", "'+1"),
        ("-1", "'-1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("\t=1", "' =1"),
        ("＝1", "'＝1"),
        ("獅子\r\n=1", "獅子  =1"),
    ] {
        scratch.write("games.jsonl", game("plain", name));
        scratch.ok("rate games.jsonl --csv table.csv");
        let table = csv::Reader::from_path(scratch.path("table.csv")).unwrap();
        let rows = table.into_records().map(Result::unwrap);
        let cells: Vec<_> = rows
            .map(|row| [0, 4, 13].map(|column| row[column].to_owned()))
            .collect();
        assert_eq!(cells, [["plain", cell, "0.5000"], [cell, cell, ""]]);
        assert_eq!(scratch.read("table.csv").lines().count(), 3);
    }
}

#[test]
fn in_kif_it_adds_no_header_and_no_move() {
    let scratch = Scratch::new();
    for name in [
        "x\n1手目 投了",
        "x\r後手：y",
        "x\u{2028}手合割：三枚獅子",
        "x\u{85}変化：1手",
        "後手番 SFEN：| （←7九）",
    ] {
        let kif = scratch.talk("replay - --to kif", &game(name, "plain")).0;
        let read = json_lines(&scratch.talk("replay - --to jsonl", &kif).0).remove(0);
        let on_one_line = name.replace(['\n', '\r', '\u{2028}', '\u{85}'], " ");
        assert_eq!(read["black"]["name"], on_one_line);
        assert_eq!(read["white"]["name"], "plain");
        assert_eq!(read["moves"], json!(["7i7h"]));
        assert_eq!(read["ending"]["reason"], "agreement");
    }
}

#[test]
fn in_the_report_it_is_data_and_no_markup() {
    let scratch = Scratch::new();
    let name = "</script><!--<img/src=x/onerror=alert(1)>{{styles}}";
    scratch.ok(&format!(
        "tournament random,name={name} random --games 2 --max-plies 9 --out <b>"
    ));
    let page = scratch.read("<b>/report.html");
    let (_, from_data) = page.split_once(r#"id="data">"#).unwrap();
    let (data, _) = from_data.split_once("</script>").unwrap();
    assert!(!data.contains('<'));
    assert_eq!(
        page.matches("onerror=alert").count(),
        data.matches("onerror=alert").count()
    );
    let data: Value = serde_json::from_str(data).unwrap();
    assert_eq!([&data["standings"]["players"][0]["name"], &data["name"]], [name, "<b>"]);
}
