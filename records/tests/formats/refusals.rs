//! Files that are no records are told by what they are.

use crate::support::*;

#[test]
fn binary_files_are_named() {
    let checkpoint = include_bytes!("../../../tests/fixtures/0.1/sparse.safetensors");
    let unmarked_utf_16 = &utf_16("7i7h 6d6e")[2..];
    for (bytes, what) in [
        (&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], "a PNG image"),
        (b"\x1f\x8b\x08\0", "a gzip file"),
        (b"PK\x03\x04\x14\0", "a ZIP archive"),
        (checkpoint, "a checkpoint"),
        (b"\x7fELF\x02\x01\x01\0", "binary data"),
        (unmarked_utf_16, "binary data, or UTF-16 without a byte-order mark"),
    ] {
        assert_refused(bytes, &format!("file: this is not a text record, but {what}"));
    }
}

#[test]
fn records_of_ordinary_shogi_are_named() {
    for text in [
        "手合割：平手\n手数----指手---------消費時間--\n   1 ７六歩(77)   ( 0:01/00:00:01)\n   2 ３四歩(33)   ( 0:01/00:00:01)\n",
        "手合割：香落ち\n1 ３四歩(33)\n",
        "1 ５五角打\n",
        "後手の持駒：なし\n| ・ ・ ・ ・v玉 ・ ・v桂v香|一\n",
        "V2.2\nN+A\nN-B\nPI\n+\n+7776FU\n-3334FU\n",
    ] {
        assert_refused(text, "ordinary 9x9 shogi");
        assert_refused(encoding_rs::SHIFT_JIS.encode(text).0, "ordinary 9x9 shogi");
    }
    assert_refused("先手：甲\n▲７六歩 △３四歩\n", "a KI2 record");
}

#[test]
fn other_text_is_named() {
    for table in ["1,2,3\n4,5,6\n", "x;y\n0.5;-1\n2e3;7\n", "\"1\"\t\"2\"\n", "12\n13\n"] {
        assert_refused(table, "a table of numbers");
    }
    assert_refused("<!doctype html>\n<p>7i7h</p>\n", "a web page");
    assert_refused(
        "\nDear Sir,\nI have 2 boards :-(\n",
        "line 2: this is not a game record",
    );
    assert_refused(
        "Dear Sir,\nI played 7i7h.\n",
        "line 2: expected moves or a position, not `I played 7i7h.`",
    );
}

#[test]
fn a_file_with_nothing_in_it_holds_no_game() {
    for text in ["", "\n# nothing\n", "Event: club\n"] {
        assert_eq!(read_all(text), []);
    }
}
