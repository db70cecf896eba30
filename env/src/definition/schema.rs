//! A game file as it is written.

use super::betza::Dialect;
use funjin_support::is_default;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const DEFAULT_MAX_PLIES: u32 = 1000;

/// Whether a game's name, which also names a folder, may hold this character.
pub(crate) fn fits_in_name(c: char) -> bool {
    c.is_alphanumeric() || "-_ .,".contains(c)
}

/// Every key has a default, so that a file which extends another can be checked by itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Definition {
    pub format: Option<u32>,
    pub extends: Option<String>,
    pub name: String,
    pub title: String,
    pub files: usize,
    pub ranks: usize,
    pub notation: Notation,
    pub max_plies: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub setup: Vec<String>,
    pub start: Option<String>,
    /// The named options that have been applied already.
    #[serde(skip_serializing_if = "is_default")]
    pub in_force: Vec<String>,
    pub promotion: Promotion,
    pub lions: Lions,
    pub emperor: Emperor,
    pub endings: Endings,
    pub repetition: Repetition,
    pub pieces: BTreeMap<String, PieceEntry>,
    #[serde(skip_serializing_if = "is_default")]
    pub options: BTreeMap<String, NamedOption>,
}

impl Definition {
    pub fn dialect(&self) -> Dialect {
        match self.format {
            None | Some(1) => Dialect::Legacy,
            Some(_) => Dialect::Standard,
        }
    }

    pub fn max_plies(&self) -> u32 {
        self.max_plies.unwrap_or(DEFAULT_MAX_PLIES)
    }

    /// The rules in one spelling, for comparing games. The pieces and the set-up are left out, since they are
    /// compared once compiled.
    pub fn without_labels(&self) -> Definition {
        let mut rules = Definition {
            format: None,
            name: String::new(),
            title: String::new(),
            max_plies: Some(self.max_plies()),
            setup: Vec::new(),
            start: None,
            in_force: Vec::new(),
            pieces: BTreeMap::new(),
            options: BTreeMap::new(),
            ..self.clone()
        };
        let lists = [
            &mut rules.promotion.last_rank,
            &mut rules.promotion.waits,
            &mut rules.promotion.contagious,
            &mut rules.promotion.immune,
            &mut rules.lions.protected,
            &mut rules.lions.poor_bridges,
            &mut rules.endings.outside_army,
            &mut rules.repetition.irreversible,
        ];
        for ids in lists.into_iter().chain(&mut rules.endings.too_weak_to_win) {
            ids.sort();
            ids.dedup();
        }
        rules
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Notation {
    #[default]
    Commas,
    Sfen,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Promotion {
    pub when: PromotionTrigger,
    pub zone: usize,
    pub last_rank: Vec<String>,
    pub waits: Vec<String>,
    pub armed: bool,
    pub forced_when_dead: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub contagious: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub immune: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum PromotionTrigger {
    #[default]
    Never,
    /// By choice, on entering the zone or on a capture that starts in it.
    ZoneEntry,
    /// By choice, on any move that starts or ends in the zone.
    Zone,
    /// Without a choice, on any capture.
    Capture,
    /// By choice, on any capture; without one if a victim is promoted or contagious.
    CaptureChoice,
    /// Without a choice, on any move that ends in the zone.
    ZoneForced,
}

impl PromotionTrigger {
    pub fn needs_zone(self) -> bool {
        matches!(self, Self::Zone | Self::ZoneEntry | Self::ZoneForced)
    }

    pub fn offers_choice(self) -> bool {
        matches!(self, Self::Zone | Self::ZoneEntry | Self::CaptureChoice)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Lions {
    pub second_step: SecondStep,
    pub protected: Vec<String>,
    pub poor_bridges: Vec<String>,
    pub counter_strike: CounterStrike,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SecondStep {
    #[default]
    Any,
    /// Back home, or on to a square two king steps from home.
    Outward,
}

/// Whose capture of a Lion sets the lion mark.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum CounterStrike {
    #[default]
    Off,
    NonLion,
    Any,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Emperor {
    pub protectors: Protectors,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Protectors {
    #[default]
    All,
    Adjacent,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Endings {
    pub royals_tested: RoyalsTested,
    pub bare_king: bool,
    pub outside_army: Vec<String>,
    pub lone_royals_draw: bool,
    pub too_weak_to_win: Option<Vec<String>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RoyalsTested {
    #[default]
    Both,
    SideToMove,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Repetition {
    pub count: u32,
    pub forbidden: bool,
    pub blame: Blame,
    pub quiet_plies: u32,
    pub irreversible: Vec<String>,
}

impl Default for Repetition {
    fn default() -> Repetition {
        Repetition {
            count: 4,
            forbidden: false,
            blame: Blame::Nobody,
            quiet_plies: 0,
            irreversible: Vec::new(),
        }
    }
}

/// What a side must have done on every move of a repetition to lose by it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Blame {
    Nobody,
    Check,
    CheckOrChase,
    Attack,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PieceEntry {
    pub name: String,
    #[serde(skip_serializing_if = "is_default")]
    pub kanji: String,
    #[serde(skip_serializing_if = "is_default")]
    pub moves: String,
    pub lion: Option<String>,
    pub sting: Option<String>,
    pub dog: Option<String>,
    pub igui: Option<String>,
    pub hook: Option<String>,
    pub jump: Option<String>,
    pub ski: Option<String>,
    pub onward2: Option<String>,
    pub onward3: Option<String>,
    pub onward4: Option<String>,
    pub vault: Option<String>,
    pub sweep: Option<String>,
    pub trample: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub area: u8,
    #[serde(skip_serializing_if = "is_default")]
    pub rank: u8,
    #[serde(skip_serializing_if = "is_default")]
    pub burns: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub emperor: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub royal: bool,
    pub promotes: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub promoted_only: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct NamedOption {
    pub about: String,
    /// Keys that the option overrides.
    pub set: toml::Table,
    /// The dotted key that takes the option's value, for an option written `NAME=NUMBER`.
    pub number: Option<String>,
}
