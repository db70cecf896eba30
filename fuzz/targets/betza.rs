//! Betza strings: each word of the input goes to one of the keys that take them.
#![no_main]

const KEYS: [&str; 8] = ["moves", "ski", "lion", "sting", "dog", "igui", "hook", "jump"];
const GAME: &str = "files = 4\nranks = 5\nsetup = ['X K . X']\npromotion = { when = 'zone', zone = 2 }\n\
                    pieces.K = { moves = 'K', royal = true }\n[pieces.X]\npromotes = 'K'\n";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let keys = KEYS
        .iter()
        .zip(text.split(','))
        .map(|(key, betza)| format!("{key} = '{betza}'\n"));
    funjin_fuzz::check_definition(&(GAME.to_owned() + &keys.collect::<String>()));
});
