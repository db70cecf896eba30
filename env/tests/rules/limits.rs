//! What lies just within the stated limits works, and what lies beyond is refused by name.

use crate::support::{assert_mentions, game};
use funjin_env::{BatchConfig, BatchEnv, Game, Observation, Position};

fn refusal(definition: &str) -> String {
    Game::from_definition(definition).unwrap_err().to_string()
}

#[test]
fn toml_may_not_nest_deep_by_dots_brackets_or_both() {
    let nested = |key: &str, levels: usize| {
        format!(
            "extends = 'chu'\n[options.x]\nset = {}1{}",
            format!("{{{key} = ").repeat(levels),
            "}".repeat(levels)
        )
    };
    assert!(Game::from_definition(&nested("a.b", 4)).is_ok());
    for text in [
        nested("a", 17),
        nested(&["a"; 17].join("."), 1),
        nested(&["a"; 70].join("."), 70),
    ] {
        assert_mentions(&refusal(&text), "line 3: keys and brackets are nested over 16 deep");
    }
    // These two would load, but their definitions would not.
    assert_mentions(&refusal(&nested("a", 16)), "nested over 16 deep");
    let tables: String = (0..6000).map(|index| format!("t{index} = {{}}\n")).collect();
    assert_mentions(
        &refusal(&format!("extends = 'chu'\n[options.{}.set]\n{tables}", "x".repeat(200))),
        "written out",
    );
}

#[test]
fn a_definition_and_its_keys_have_a_size() {
    assert_mentions(
        &refusal(&format!("extends = 'chu'\n#{}", " ".repeat(1 << 20))),
        "limit of 1048576 bytes",
    );
    assert_mentions(
        &refusal(&format!("extends = 'chu'\n[options.{}]", "x".repeat(201))),
        "line 2: the key `xxx",
    );
    assert!(refusal(&format!("extends = 'chu'\npieces.P.moves = '{}'", "f".repeat(500_000))).len() < 300);
}

#[test]
fn a_game_has_up_to_a_thousand_pieces() {
    let with_pieces = |count: u32| {
        let id = |index: u32| {
            index
                .to_string()
                .bytes()
                .map(|digit| char::from(digit - b'0' + b'A'))
                .collect::<String>()
        };
        let pieces: String = (0..count)
            .map(|index| format!("{} = {{ moves = 'K', royal = true }}\n", id(index)))
            .collect();
        format!("files = 1\nranks = 3\nsetup = ['A']\n[pieces]\n{pieces}")
    };
    assert_eq!(Game::from_definition(&with_pieces(1000)).unwrap().kinds().len(), 1000);
    assert_mentions(&refusal(&with_pieces(1001)), "1 to 1000 pieces");
}

#[test]
fn the_largest_board_with_every_move_has_under_four_million_actions() {
    let text = format!(
        "files = 36\nranks = 36\nsetup = ['K{}']\npromotion = {{ when = 'zone', zone = 36 }}\n\
         pieces.K = {{ emperor = true, lion = 'K', dog = 'K', royal = true, promotes = 'K' }}",
        " .".repeat(35)
    );
    assert!((3_500_000..4_000_000).contains(&Game::from_definition(&text).unwrap().action_count()));
}

#[test]
fn extends_goes_sixteen_deep() {
    let folder = tempfile::tempdir().unwrap();
    let path = |level: u32| folder.path().join(format!("{level}.toml")).to_str().unwrap().to_owned();
    std::fs::write(path(1), "extends = 'chu'").unwrap();
    for level in 2..=17 {
        std::fs::write(path(level), format!("extends = '{}.toml'", level - 1)).unwrap();
    }
    assert_eq!(Game::load(&path(16)).unwrap().files(), 12);
    assert_mentions(&Game::load(&path(17)).unwrap_err().to_string(), "nested over 16 deep");
}

#[test]
fn position_text_has_a_size() {
    assert_mentions(
        &Position::parse(&game("chu"), &"/".repeat(70_000))
            .unwrap_err()
            .to_string(),
        "65536 bytes",
    );
}

#[test]
fn a_batch_counts_its_games_as_well_as_its_arrays() {
    let mut config = BatchConfig::new(1 << 20);
    config.observation = Observation::Board;
    config.masks = false;
    assert_mentions(
        &BatchEnv::new(&game("tai"), config).err().unwrap().to_string(),
        "environments, not 1048576",
    );
}

#[test]
fn a_batch_that_is_too_large_is_told_what_to_lower() {
    let refusal = |config| BatchEnv::new(&game("taikyoku"), config).err().unwrap().to_string();
    let mut config = BatchConfig::new(1 << 16);
    let dense = refusal(config.clone());
    assert_mentions(&dense, "turn `masks` off");
    assert_mentions(&dense, "observe the board");

    config.observation = Observation::Board;
    config.masks = false;
    assert!(refusal(config).ends_with("lower the number of environments"));
}
