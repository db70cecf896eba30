//! A position's mirror image must play as the position does.

use crate::support::{SHO, game};
use funjin_env::inspect::Mirror;
use funjin_env::{Action, Episode, Game, Timeline};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

fn sorted(actions: impl Iterator<Item = Action>) -> Vec<Action> {
    let mut actions: Vec<Action> = actions.collect();
    actions.sort_unstable();
    actions
}

fn image_of(episode: &Episode, mirror: &Mirror) -> Episode {
    let mut timeline = Timeline::new(episode.game().start());
    let packed = mirror.position(&episode.position().pack()).unwrap();
    timeline.unpack(&packed).unwrap();
    Episode::new(timeline.position().clone())
}

#[test]
fn mirroring_commutes_with_listing_and_playing_moves() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    for name in Game::names().chain([SHO, "chu promotion=armed"]) {
        let game = game(name);
        let Some(mirror) = Mirror::of(&game) else {
            assert!(!["chu", "dai", "tenjiku"].contains(&name), "{name} has no handed piece");
            continue;
        };
        let mut episode = Episode::new(game.start());
        let mut image = image_of(&episode, &mirror);
        while let Some(&action) = episode
            .legal_actions()
            .choose(&mut rng)
            .filter(|_| episode.plies() < 600)
        {
            let mirrored = episode.legal_actions().iter().map(|&action| mirror.action(action));
            assert_eq!(
                sorted(mirrored),
                sorted(image.legal_actions().iter().copied()),
                "{episode:?}"
            );
            episode.play(action).unwrap();
            image.play(mirror.action(action)).unwrap();
            assert_eq!(image.position().pack(), image_of(&episode, &mirror).position().pack());
        }
        assert_eq!(image.ending(), episode.ending());
    }
}

#[test]
fn a_handed_piece_needs_a_twin() {
    let tiny = "format = 2\nfiles = 3\nranks = 4\nsetup = ['A K .']\npieces.K.royal = true\npieces.A.moves = 'lW'\n";
    let has_mirror = |definition: &str| Mirror::of(&Game::from_definition(definition).unwrap()).is_some();
    assert!(!has_mirror(tiny));
    assert!(has_mirror(&format!("{tiny}pieces.B.moves = 'rW'")));
}
