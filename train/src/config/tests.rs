use super::layer::Layer;
use super::presets::{BASE, Presets};
use super::settings::Config;
use super::sources::{Overrides, Sources};
use funjin_env::Game;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Table;

/// Every setting, as 0.1.0 saved them.
const OLD_RUN: &str = include_str!("../../../tests/fixtures/0.1/run/config.toml");

/// The settings of some later release, with a new key.
#[derive(Deserialize)]
struct Grown {
    search: GrownSearch,
}

#[derive(Deserialize)]
struct GrownSearch {
    #[serde(default)]
    contempt: f64,
    q_scale: f64,
}

/// That release's presets use the new key, and have another value for an old one.
fn later_presets() -> Presets {
    let mut presets = Presets::current();
    for name in [BASE, "dai"] {
        let search = presets.0.get_mut(name).unwrap()["search"].as_table_mut().unwrap();
        search.insert("contempt".into(), 0.5.into());
        search.insert("q_scale".into(), 7.0.into());
    }
    presets
}

fn merged<T: DeserializeOwned>(game: &str, saved: Option<&str>, sets: &[&str], presets: &Presets) -> T {
    let overrides = Overrides {
        sets: sets.iter().map(ToString::to_string).collect(),
        ..Overrides::default()
    };
    let sources = Sources {
        game: &Game::load(game).unwrap(),
        saved: saved.map(|text| Layer::from_table(&text.parse().unwrap(), "the run")),
        file: None,
        overrides: &overrides,
    };
    sources.merge(presets).unwrap()
}

#[test]
fn a_new_key_is_on_in_new_runs_and_off_in_old_ones_unless_they_ask() {
    let contempt = |saved, sets| merged::<Grown>("dai", saved, sets, &later_presets()).search.contempt;
    assert_eq!(contempt(None, &[]), 0.5);
    assert_eq!(contempt(Some(OLD_RUN), &[]), 0.0);
    assert_eq!(contempt(Some(OLD_RUN), &["search.contempt=0.25"]), 0.25);
    assert_eq!(contempt(Some("search.contempt = 0.75"), &[]), 0.75);
}

#[test]
fn an_old_key_that_a_run_lacks_has_the_first_presets_value() {
    let q_scale = |saved| merged::<Grown>("dai", saved, &[], &later_presets()).search.q_scale;
    assert_eq!(q_scale(None), 7.0);
    assert_eq!(q_scale(Some("seed = 1")), 120.0);
}

#[test]
fn a_lambda_that_is_given_is_plain_unless_a_margin_is_too() {
    let margin = |saved, sets| {
        let config: Config = merged("chu", saved, sets, &Presets::current());
        config.value_target.blunder_margin
    };
    let lambda = "value_target.lambda=1";
    let both = [lambda, "value_target.blunder_margin=0.5"];
    assert!(margin(None, &[]) > 0.0);
    assert_eq!(margin(None, &both[..1]), 0.0);
    assert_eq!(margin(None, &both), 0.5);
    assert_eq!(margin(Some("value_target.blunder_margin = 0.25"), &both[..1]), 0.25);
}

/// If this fails, a new field lacks `#[serde(default)]`.
#[test]
fn the_first_presets_make_whole_configs() {
    for game in Game::names() {
        for kind in ["model.kind=sparse", "model.kind=resnet"] {
            let config: Config = merged(game, Some(""), &[kind], &Presets::current());
            config.validate().unwrap();
        }
    }
}

#[test]
fn turning_on_a_key_that_a_run_lacked_is_a_change() {
    let mut earlier: Table = OLD_RUN.parse().unwrap();
    earlier["search"].as_table_mut().unwrap().remove("greed");
    let config: Config = toml::from_str(OLD_RUN).unwrap();

    let changes = config.changes_since(&earlier.to_string());
    let described: Vec<String> = changes
        .iter()
        .map(|change| format!("{} {} {}", change.key, change.old, change.new))
        .collect();
    assert_eq!(described, ["search.greed 0.0 10.0"]);
}
