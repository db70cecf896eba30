//! Western notation.

use crate::support::*;

#[test]
fn every_authors_spelling_gives_the_same_moves() {
    for text in [
        "1. P-7h Ln-7e 2. P-7g Ln-7f 3. P-10h Lnx!7g 4. C-4k --\n",
        "1. P 7i-7h\n2. Ln 6c-7e\n3. P 7h-7g\n4. Ln 7e-7f\n5. P 10i-10h\n6. Ln 7fx7g-7f\n7. C 3l-4k\n8. pass\n",
        "1.7i-7h\n2.6c-7e\n3.7h-7g\n4.7e-7f\n5.10i-10h\n6.7fx!7g\n7.3l-4k\n8.7f-6f-7f\n",
        "1: P - 7h   2: Ln - 7e   3: P – 7g  4: Ln- 7f  5: P -10h  6: Ln x! 7g  7: C 3l - 4k  8: Ln-6f-7f\n",
        "P7h N7e p-7g LN-7F! P10h?! Ln!7g C3l4k Pass\n",
    ] {
        assert_eq!(moves(&read(text)), MOVES, "{text}");
    }
    let text = "1. P-7h Ln-7e\n2. P-7g Ln-7f\n3. P-10h Lnx!7g\n4. C-4k --\n";
    assert_eq!(moves(&read_however_saved(text, &game("chu"))), MOVES);
}

#[test]
fn pieces_are_known_by_their_customary_letters() {
    let record = read("GB-9g GB-4f FL-11k FL-2b BT-4k P-6e DE-5k DK-6d");
    assert_eq!(moves(&record), "9h9g 4e4f 11l11k 2a2b 5k4k 6d6e 6l5k 5c6d");
}

#[test]
fn lions_promotions_and_promoted_pieces_are_read() {
    let start = "k10p/12/12/12/4R7/6p5/6p5/6N1+O3/12/12/12/1G+P8K b - 1";
    for (written, canonical) in [
        ("Lnx6gx6f", "6h6g6f"),
        ("Ln x 6g - 5f", "6h6g5f"),
        ("Ln-5g-5f", "6h5f"),
        ("Ln-5h", "6h5h"),
        ("+Kr-5h", "4h5h"),
        ("+Ky-5h", "4h5h"),
        ("Ln-2h", "4h2h"),
        ("G-11k", "11l11k"),
        ("+P-11k", "10l11k"),
        ("R-8b+", "8e8b+"),
        ("R 8e-8b +", "8e8b+"),
        ("R-8b=", "8e8b"),
    ] {
        assert_eq!(moves(&read(format!("{start}\n{written}"))), canonical, "{written}");
    }
}

#[test]
fn tenjiku_is_read_with_its_marks_for_burning() {
    let text = "1.P-7k 2.SEg-3f 3.BGn-8k 4.P-4f 5.FiD-6k 6.P 10e-10f 7.Fi 6k-2gx!1 8.Ky-5b";
    let records = try_read(text, &game("tenjiku")).unwrap();
    assert_eq!(moves(&records[0]), "7l7k 5d3f 6m8k 4e4f 7n6k 10e10f 6k2g 7b5b");
}

#[test]
fn a_move_that_fits_no_piece_or_several_is_refused() {
    for (text, complaint) in [
        ("P-7g", "move 1, P-7g: no `P` of Black's can make this move"),
        (
            "k10p/12/12/12/12/12/12/12/12/12/12/G1G8K b\nG-11k",
            "line 2: move 1, G-11k: it is ambiguous: the pieces on 12l and 10l",
        ),
        ("Ln 5i-5h", "the piece on 5i is a Pawn, not `Ln`"),
        ("Zz-5h", "chu has no piece that is called `Zz`"),
        ("+P-5h", "Black has no such `+P`"),
        ("P-13h", "the board has no square 13h"),
        ("Ln-7g", "the Lion on 7j does not move that way"),
    ] {
        assert_refused(text, complaint);
    }
}
