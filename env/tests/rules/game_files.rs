//! Game files as users write them: faulty, odd, and saved on Windows.

use crate::support::{Play, assert_mentions, game, position};
use funjin_env::inspect::AttackMap;
use funjin_env::{Action, BatchConfig, BatchEnv, Episode, Error, Game, MoveList, Script, Side};
use std::path::Path;

const SMALL: &str = r#"name = "small"
files = 3
ranks = 5
setup = [
  "P P P",
  "G K G",
]
[promotion]
when = "zone"
zone = 1
[pieces]
K = { moves = "K", royal = true }
G = { moves = "WfF" }
P = { moves = "fW", promotes = "G" }
"#;

fn write_and_load(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> Result<Game, Error> {
    std::fs::write(folder.join(name), bytes).unwrap();
    Game::load(folder.join(name).to_str().unwrap())
}

#[track_caller]
fn assert_fault(loaded: Result<Game, Error>, name: &str, expected_line: usize, words: &str) {
    let Err(Error::GameFile { file, line, cause }) = loaded else {
        panic!("`{words}`: got {loaded:?}")
    };
    assert_mentions(&cause, words);
    assert_eq!((file.ends_with(name), line), (true, expected_line), "{file}: {cause}");
}

#[test]
fn a_fault_gets_its_line_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (right, wrong, line, cause) in [
        ("G K G", "G K X", 6, "unknown piece `X` in the set-up"),
        ("P P P", "P P", 5, "has 2 squares, but the board has 3 files"),
        ("WfF", "WfX", 13, "piece G: bad Betza `WfX`"),
        ("WfF", "R99", 13, "must be 1 to 36"),
        (
            "promotes = \"G\"",
            "promotes = \"Z\"",
            14,
            "it promotes to `Z`, which is not in `[pieces]`",
        ),
        (", royal = true", "", 4, "the set-up has no royal"),
        ("files = 3", "files = 37", 2, "`files` must be 1 to 36, not 37"),
        ("files = 3", "files = \"3\"", 2, "invalid type"),
        (
            "zone = 1",
            "zone = 1\n[options.x]\nset.files = nan",
            12,
            "no key takes a fraction",
        ),
        (
            "ranks = 5",
            "ranks = 5\nformat = 0",
            4,
            "`format` must be 1 to 2, not 0",
        ),
        ("ranks = 5", "ranks = 3", 4, "Black's camp alone"),
        ("ranks = 5", "rank = 5", 3, "unknown field `rank`"),
        ("ranks = 5", "ranks 5", 3, "expected `=`"),
        ("zone = 1", "zone = 6", 10, "`promotion.zone` must be 1 to 5, not 6"),
        (
            "zone = 1",
            "zone = 1\nlast_rank = [\"L\"]",
            11,
            "`last_rank` lists `L`, an unknown piece",
        ),
        ("\"zone\"", "\"always\"", 9, "unknown variant `always`"),
        ("\"zone\"", "\"never\"", 14, "does not say `when`"),
        ("G = { ", "G = { lion = \"N\", ", 13, "`lion` takes directions"),
        ("G = { ", "G = { area = 9, ", 13, "`area` is at most 8"),
        ("G = { ", "G = { promoted_only = true, ", 6, "cannot be in the set-up"),
        ("G = { ", "g = {}\nG = { ", 13, "capital letters"),
        ("P = { ", "G = {}\nP = { ", 14, "duplicate key"),
        ("name = \"small\"", "name = \"../up\"", 1, "also names a folder"),
        (
            "files = 3",
            "files = 3\nformat = 3\nnovelty = 1",
            3,
            "it has format 3, but this funjin reads up to 2",
        ),
        (
            "files = 3",
            "files = 3\nextends = \"tenjku\"",
            3,
            "did you mean `tenjiku`?",
        ),
    ] {
        for text in [
            SMALL.replace(right, wrong),
            format!("\u{feff}{}", SMALL.replace(right, wrong).replace('\n', "\r\n")),
        ] {
            assert_fault(write_and_load(folder.path(), "my.toml", text), "my.toml", line, cause);
        }
    }
}

#[test]
fn extends_may_not_go_in_a_circle() {
    let folder = tempfile::tempdir().unwrap();
    assert_fault(
        write_and_load(folder.path(), "a.toml", "\nextends = \"a.toml\""),
        "a.toml",
        2,
        "circle",
    );
    std::fs::write(folder.path().join("b.toml"), "\n\nextends = \"./a.toml\"").unwrap();
    assert_fault(
        write_and_load(folder.path(), "a.toml", "extends = \"b.toml\""),
        "b.toml",
        3,
        "circle",
    );
}

#[test]
fn a_fault_is_found_in_the_file_that_holds_it() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("base.toml"), SMALL.replace("WfF", "W?")).unwrap();
    assert_fault(
        write_and_load(folder.path(), "my.toml", "extends = \"base.toml\""),
        "base.toml",
        13,
        "Betza",
    );
    let changed = "extends = \"chu\"\n[pieces]\nP = { moves = \"f\" }";
    assert_fault(write_and_load(folder.path(), "my.toml", changed), "my.toml", 3, "Betza");
}

#[test]
fn extending_merges_sections_and_replaces_pieces_whole() {
    let folder = tempfile::tempdir().unwrap();
    let text = "extends = \"chu\"\npromotion.zone = 3\npieces.P = { moves = \"fR2\" }";
    let mine = write_and_load(folder.path(), "mine.toml", text).unwrap();
    assert_eq!((mine.name(), mine.kind_index("+P")), ("mine", None));
    let episode = Episode::new(position(&mine, "K 12l, k 1a, p 2b, P 7i, R 5h"));
    assert!(episode.allows("7i7g") && episode.allows("5h5c+") && !episode.allows("5h5d+"));
}

#[test]
fn a_file_saved_on_windows_is_the_same_game() {
    let folder = tempfile::tempdir().unwrap();
    let saved = format!("\u{feff}{}", SMALL.replace('\n', "\r\n"));
    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = Game::from_definition(SMALL).unwrap();
    assert!(Game::from_definition(&saved).unwrap().same_definition(&clean));
    for bytes in [saved.into_bytes(), utf16] {
        assert!(
            write_and_load(folder.path(), "my.toml", bytes)
                .unwrap()
                .same_definition(&clean)
        );
    }

    let shift_jis = write_and_load(folder.path(), "my.toml", b"title = '\x89\xa4'");
    assert_mentions(&shift_jis.unwrap_err().to_string(), "save it as UTF-8");
}

#[test]
fn any_file_name_gives_a_game_a_name() {
    let folder = tempfile::tempdir().unwrap();
    for (file, name) in [
        ("中将棋, mine.toml", "中将棋, mine"),
        ("chu (2).toml", "chu _2_"),
        (".hidden.toml", "hidden"),
    ] {
        assert_eq!(
            write_and_load(folder.path(), file, "extends = 'Chu Shogi'")
                .unwrap()
                .name(),
            name
        );
    }
}

#[test]
fn a_definition_given_as_text_extends_no_file() {
    let folder = tempfile::tempdir().unwrap();
    write_and_load(folder.path(), "base.toml", SMALL).unwrap();
    let extending = format!("extends = '{}'", folder.path().join("base.toml").display());
    assert_mentions(
        &Game::from_definition(&extending).unwrap_err().to_string(),
        "only a built-in game",
    );
    assert_eq!(Game::from_definition("extends = 'dai'").unwrap().files(), 15);
}

#[test]
fn a_definition_loads_as_the_same_game() {
    for original in Game::names().chain(["games/mixed.toml by-zone"]).map(game) {
        let copy = Game::from_definition(&original.definition()).unwrap();
        assert_eq!(copy, original);
        assert!(copy.same_definition(&original));
    }
}

#[test]
fn the_examples_in_the_manual_play() {
    let blocks = include_str!("../../../docs/game-files.md").split("```toml").skip(1);
    let played: Vec<bool> = blocks
        .map(|block| exercise(block.split("```").next().unwrap()))
        .collect();
    assert_eq!(played, [true; 4]);
}

#[test]
fn an_option_that_sets_nonsense_is_refused_when_it_is_used() {
    let endless = format!("number = \"{}\"", "a.".repeat(200_000));
    for (setting, cause) in [
        ("set.files = 0", "`files` must be 1 to 36"),
        ("set.files = 4", "has 3 squares"),
        ("set.promotion = 3", "invalid type"),
        ("set.colour = \"red\"", "unknown field `colour`"),
        ("set.pieces.K = {}", "no royal"),
        ("set.extends = \"chu\"", "cannot set `extends`"),
        ("set.format = 2", "cannot set `format`"),
        ("number = \"\"", "unknown field"),
        ("number = \"name\"", "invalid type"),
        (&endless, "unknown field"),
    ] {
        let plain = Game::from_definition(&format!("{SMALL}[options.odd]\n{setting}")).unwrap();
        let rule = if setting.starts_with("number") { "odd=1" } else { "odd" };
        assert_mentions(&plain.with_rules(&[rule]).unwrap_err().to_string(), cause);
    }
}

fn small_with(piece: &str, pieces: &str) -> Episode {
    let game = Game::from_definition(&format!("{SMALL}{piece}")).unwrap();
    Episode::new(position(&game, pieces))
}

#[test]
fn a_lion_with_one_direction_is_a_sting() {
    let moves = |piece: &str| {
        let episode = small_with(piece, "K 1e, k 1a, X 3d, p 3c");
        let mut texts: Vec<_> = episode
            .legal_actions()
            .iter()
            .map(|&a| episode.position().move_text(a))
            .collect();
        texts.retain(|text| text.starts_with("3d"));
        texts.sort();
        texts
    };
    assert_eq!(moves("X = { lion = \"fW\" }"), ["3d3b", "3d3c", "3d3c3b", "3d3c3d"]);
    assert_eq!(moves("X = { sting = \"fW\" }"), moves("X = { lion = \"fW\" }"));
    assert_eq!(moves("X = { igui = \"fW\" }"), ["3d3c3d"]);
}

#[test]
fn igui_alone_is_an_attack() {
    let episode = small_with("X = { igui = \"fW\" }", "K 1e, k 1a, X 3d, p 3c");
    let mut map = AttackMap::default();
    map.map_pieces(episode.position(), Side::Black);
    assert!(map.squares()[episode.game().parse_square("3c").unwrap().index()].any());
}

#[test]
fn a_win_by_an_odd_mix_of_powers_is_seen() {
    let becomes_a_burner = "X = { igui = \"lW\", promotes = \"Y\" }\nY = { burns = true }";
    let skiing_emperor = "X = { emperor = true, ski = \"R\" }";
    for (piece, pieces, win) in [
        (becomes_a_burner, "K 1e, k 1a, X 2a, p 3a", "2a3a2a+"),
        (skiing_emperor, "K 3e, k 1a, g 2a, X 1d", "1d1a"),
    ] {
        let episode = small_with(piece, pieces);
        let found = episode.timeline().clone().winning_move(&mut MoveList::new());
        assert_eq!(found, Some(episode.parse_move(win).unwrap()), "{piece}");
    }
}

#[test]
fn a_slider_can_be_bound_by_the_lion_rules() {
    let rook = "X = { moves = \"R\" }\n[lions]\nprotected = [\"X\"]";
    assert!(small_with(rook, "K 1e, k 1a, X 3e, x 3b").allows("3e3b"));
    assert!(!small_with(rook, "K 1e, k 1a, X 3e, x 3b, g 3a").allows("3e3b"));
}

#[test]
fn a_royal_is_never_a_dead_piece() {
    let runner = "X = { moves = \"fW\", royal = true }\n[endings]\nbare_king = true";
    assert_eq!(small_with(runner, "X 3a, P 3d, k 1a, g 1b").outcome(), "on");
}

/// Does with a game all that a user could, and says whether it loaded.
fn exercise(text: &str) -> bool {
    let Ok(game) = Game::from_definition(text) else {
        return false;
    };
    assert_eq!(Game::from_definition(&game.definition()).as_ref(), Ok(&game));
    assert!(game.kinds().iter().all(|kind| game.move_diagram(kind).contains('@')));
    assert_eq!(game.start().diagram(Script::Kanji).lines().count(), game.ranks() + 1);
    if let Ok(mut batch) = BatchEnv::new(&game, BatchConfig::new(1)) {
        let mut actions = [Action::PASS];
        for _ in 0..40 {
            batch.sample_legal(&mut actions);
            batch.step(&actions).unwrap();
        }
    }
    true
}

#[test]
fn boards_of_odd_sizes_play() {
    for (files, ranks) in [(1, 2), (1, 36), (36, 2), (2, 3), (36, 36), (8, 8), (13, 5)] {
        let powers = "lion = \"K\", dog = \"K\", hook = \"Q\", jump = \"Q\", ski = \"Q\", area = 8, rank = 255";
        let text = format!(
            "files = {files}\nranks = {ranks}\nsetup = [\"K{}\"]\npromotion = {{ when = \"zone\", zone = {ranks} }}\n\
             pieces.K = {{ moves = \"Q35NCZGH\", {powers}, royal = true, promotes = \"K\" }}",
            " .".repeat(files - 1)
        );
        assert!(exercise(&text), "{files} by {ranks}");
    }
}

#[test]
fn no_odd_value_in_a_file_causes_a_panic() {
    let file = include_str!("games/mixed.toml").split("[options").next().unwrap();
    let with = |start: usize, end: usize, odd: &str| [&file[..start], odd, &file[end..]].concat();
    let mut edited = Vec::new();

    let quotes: Vec<usize> = file.match_indices('"').map(|(at, _)| at).collect();
    for (pair, turn) in quotes.chunks(2).zip(0..) {
        let words = ["", "K", "Q36", "fW", "+P", "G", "W255", "歩", "frbl", "vsN"];
        edited.extend((0..3).map(|step| with(pair[0] + 1, pair[1], words[(3 * turn + step) % words.len()])));
    }
    for (at, _) in file.match_indices("= ") {
        let start = at + 2;
        let end = start + file[start..].find(|c: char| !c.is_numeric()).unwrap();
        if end > start {
            let numbers = ["0", "1", "-1", "8", "36", "255", "1.5", "9223372036854775807"];
            edited.extend(numbers.map(|odd| with(start, end, odd)));
        }
    }
    edited.extend(file.match_indices('\n').map(|(at, _)| file[..at].to_owned()));

    let loaded = edited.iter().filter(|text| exercise(text)).count();
    assert!((50..edited.len() - 50).contains(&loaded));
}
