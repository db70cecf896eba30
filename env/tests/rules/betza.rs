//! What Betza means in each format of game file.

use crate::support::{Play, SHO, assert_mentions, game, position};
use funjin_env::inspect::InspectKind;
use funjin_env::{Episode, Game, PieceKind, Warning};
use serde_json::Value;

/// A game on nine by nine squares whose piece `X` has these keys.
fn definition(format: u32, keys: &str) -> String {
    format!(
        "format = {format}\nfiles = 9\nranks = 9\nsetup = ['. . K . X . . . .']\n\
         [pieces]\nK = {{ moves = 'K', royal = true }}\nP = {{}}\nX = {{ {keys} }}\n"
    )
}

fn with_moves(format: u32, betza: &str) -> Game {
    Game::from_definition(&definition(format, &format!("moves = '{betza}'"))).unwrap()
}

fn kind<'a>(game: &'a Game, id: &str) -> &'a PieceKind {
    &game.kinds()[game.kind_index(id).unwrap()]
}

/// Where `X` can go from the middle of the board.
fn destinations(game: &Game) -> String {
    let episode = Episode::new(position(game, "K 2i, k 8a, X 5e"));
    let texts = episode
        .legal_actions()
        .iter()
        .map(|&action| episode.position().move_text(action));
    let mut squares: Vec<String> = texts
        .filter_map(|text| Some(text.strip_prefix("5e")?.to_owned()))
        .collect();
    squares.sort();
    squares.join(" ")
}

#[test]
fn format_2_gives_the_moves_of_fairy_stockfish() {
    let cases: Value = serde_json::from_str(include_str!("../../../tests/cases/betza.json")).unwrap();
    let cases = cases.as_object().unwrap();
    assert!(cases.len() > 100);
    for (betza, expected) in cases {
        assert_eq!(destinations(&with_moves(2, betza)), *expected, "{betza}");
    }
}

#[test]
fn format_2_refuses_by_name_what_is_disputed_or_unsupported() {
    for (betza, cause) in [
        ("fK", "do not agree on `fK`"),
        ("fsQ3", "do not agree on `fsQ`"),
        ("fsF", "do not agree on `fsF`"),
        ("ffrB", "do not agree on `ffrB`"),
        ("sfN", "do not agree on `sfN`"),
        ("vvN", "do not agree on `vvN`"),
        ("fhW", "do not agree on `fhW`"),
        ("L", "do not agree on `L`"),
        ("fmWfcF", "`m` is not supported"),
        ("pR", "`p` is not supported"),
        ("nN", "`n` is not supported"),
        ("zB", "`z` is not supported"),
        ("O2", "`O` is neither a move"),
        ("fRR", "doubles a slide"),
        ("WW2", "takes no range"),
        ("N37", "must be 1 to 36"),
        ("Wf", "`f` needs a capital letter"),
    ] {
        let error = Game::from_definition(&definition(2, &format!("moves = '{betza}'"))).unwrap_err();
        assert_mentions(&error.to_string(), &format!("line 8: piece X: bad Betza `{betza}`"));
        assert_mentions(&error.to_string(), cause);
    }
}

#[test]
fn format_1_keeps_its_meaning_and_warns_where_that_differs() {
    for (betza, squares, spelling) in [
        ("fN", "3d 4c 6c 7d", "fhN"),
        ("WW", "4e 5d 5f 6e", "W"),
        ("fNN", "3d 3f 4c 4g 6c 6g 7d 7f", "N"),
        ("rfN", "3d 4c", "frNrfN"),
        ("fK", "4d 5d 6d", "fWfF"),
    ] {
        let old = with_moves(1, betza);
        assert_eq!(destinations(&old), squares);
        let [
            Warning::NonstandardBetza {
                line,
                piece,
                written,
                standard,
                ..
            },
        ] = old.warnings()
        else {
            panic!("{betza}: {:?}", old.warnings());
        };
        assert_eq!(*line, 8);
        assert_eq!([piece, written, standard], ["X", betza, spelling]);
        assert_eq!(old, with_moves(2, spelling));
        assert_eq!(old, Game::from_definition(&old.definition()).unwrap());
    }
    for betza in ["ffN", "fsN", "WfF", "sRfrBvR2flF", "Q3"] {
        assert_eq!(with_moves(1, betza).warnings(), []);
    }
}

#[test]
fn format_1_says_which_spellings_need_format_2() {
    for betza in ["fhN", "N2", "W0"] {
        let error = Game::from_definition(&definition(1, &format!("moves = '{betza}'"))).unwrap_err();
        assert_mentions(&error.to_string(), "needs `format = 2`");
    }
}

#[test]
fn the_built_in_games_are_in_format_2_and_read_the_same_in_format_1() {
    for new in Game::names().chain([SHO]).map(game) {
        let rest = new.definition().strip_prefix("format = 2").unwrap().to_owned();
        let old = Game::from_definition(&format!("format = 1{rest}")).unwrap();
        assert_eq!(old, new);
        assert_eq!(old.warnings(), []);
    }
}

#[test]
fn each_file_of_a_chain_is_read_in_its_own_format() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    for (base_format, own_format) in [(1, 1), (1, 2), (2, 1), (2, 2)] {
        let base = definition(base_format, "moves = 'fN'") + "[options.long]\nset.pieces.X.moves = 'WW'";
        let own = format!("format = {own_format}\nextends = 'base.toml'\npieces.Y.moves = 'fN'");
        std::fs::write(path("base.toml"), base).unwrap();
        std::fs::write(path("own.toml"), own).unwrap();

        let loaded = Game::load(&path("own.toml")).unwrap();
        let stored = Game::from_definition(&loaded.definition()).unwrap();
        for both in [&loaded, &stored] {
            assert!(kind(both, "X").moves_like(kind(&with_moves(base_format, "fN"), "X")));
            assert!(kind(both, "Y").moves_like(kind(&with_moves(own_format, "fN"), "X")));
            let with_option = both.with_rules(&["long"]).unwrap();
            assert_eq!(destinations(&with_option), destinations(&with_moves(base_format, "WW")));
        }
        let warnings = loaded.with_rules(&["long"]).unwrap().warnings().to_vec();
        let count = |file: &str| {
            warnings
                .iter()
                .filter(|warning| warning.to_string().contains(file))
                .count()
        };
        assert_eq!(count("base.toml"), if base_format == 1 { 2 } else { 0 });
        assert_eq!(count("own.toml"), if own_format == 1 { 1 } else { 0 });
    }
}

#[test]
fn a_piece_that_is_replaced_gets_no_warning() {
    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("own.toml");
    std::fs::write(folder.path().join("base.toml"), definition(1, "moves = 'fN'")).unwrap();
    std::fs::write(&own, "extends = 'base.toml'\npieces.X.moves = 'N'").unwrap();
    assert_eq!(Game::load(own.to_str().unwrap()).unwrap().warnings(), []);
}

#[test]
fn a_rider_stops_at_the_first_piece_that_it_lands_on() {
    let nightrider = with_moves(2, "NN");
    let episode = Episode::new(position(&nightrider, "K 2i, k 8a, X 9i, P 8h, p 7e"));
    assert!(episode.allows("9i8g") && episode.allows("9i7e"));
    assert_mentions(&episode.refusal("9i6c"), "is blocked on its way to 6c");

    let chart = kind(&with_moves(2, "fD2"), "X").move_chart();
    assert_eq!(chart.rows[..3], ["....r....", ".........", "....J...."]);
}

#[test]
fn pieces_are_described_to_xboard_where_it_has_the_words() {
    for (rules, id, betza) in [
        ("chu", "G", Some("WfF")),
        ("dai", "N", Some("fN")),
        ("chu", "N", Some("KNADcaKmcabK")),
        ("chu", "+H", Some("sRfWbRBfDfmcabWfcafW")),
        ("tenjiku", "FE", Some("QADcaFmcabF")),
        ("tenjiku", "+CS", Some("cabKvjRsjR3jB")),
        ("tai", "PC", Some("fBbB2fmasB")),
        ("tenjiku", "FD", None),
        ("tenjiku", "GG", None),
        ("tai", "E", None),
        ("tai", "LN", None),
        ("tai-standard", "LD", None),
    ] {
        assert_eq!(kind(&game(rules), id).xboard_betza().as_deref(), betza, "{rules} {id}");
    }
}

#[test]
fn the_stored_file_of_format_2_opens() {
    let stored = game("../../../tests/fixtures/0.2/game.toml");
    let episode = Episode::new(stored.start());
    assert!(episode.allows("2g4c") && episode.allows("7g7a+") && episode.allows("1g1c"));
    assert!(episode.allows("6g5e") && !episode.allows("6g4f"));
    assert_eq!(stored.start().perft(3), 9666);
}
