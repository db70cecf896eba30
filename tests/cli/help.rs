//! `--help` and `funjin completions`.

use crate::Scratch;
use clap::Command;

/// Every command and subcommand, each with the words that call it.
fn tree(words: &str, command: &Command) -> Vec<(String, Command)> {
    let mut commands = vec![(words.to_owned(), command.clone())];
    for below in command.get_subcommands() {
        commands.extend(tree(&format!("{words} {}", below.get_name()), below));
    }
    commands
}

/// The call of funjin in a line for a shell, which may be within a pipe or another program's argument.
fn call_in(line: &str) -> Vec<String> {
    let words = shlex::split(line).unwrap();
    match words.iter().position(|word| word == "funjin") {
        Some(start) => words[start..]
            .iter()
            .take_while(|word| !["|", ">"].contains(&word.as_str()))
            .cloned()
            .collect(),
        None => call_in(words.iter().find(|word| word.starts_with("funjin ")).expect(line)),
    }
}

#[test]
fn every_command_has_an_example_and_every_example_parses() {
    let scratch = Scratch::new();
    for (words, command) in tree("funjin", &funjin_cli::command()) {
        let notes = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples: Vec<&str> = notes
            .lines()
            .skip_while(|line| !line.starts_with("Example"))
            .skip(1)
            .collect();
        let help = scratch.ok(&format!("{} --help", &words["funjin".len()..]));
        for example in &examples {
            let call = call_in(example);
            assert!(call.join(" ").starts_with(&words), "{words}: {example}");
            assert!(
                help.lines().any(|line| line == *example),
                "wrapped or missing: {example}"
            );
            funjin_cli::command()
                .try_get_matches_from(call)
                .unwrap_or_else(|error| panic!("{example}: {error}"));
        }
        assert!(!examples.is_empty(), "{words} has no example");
    }
}

#[test]
fn completions_name_every_command_and_option() {
    let scratch = Scratch::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = scratch.ok(&format!("completions {shell}"));
        for (_, command) in tree("funjin", &funjin_cli::command()) {
            let options = command.get_arguments().filter_map(|argument| argument.get_long());
            for word in options.chain([command.get_name()]) {
                assert!(script.contains(word), "{shell}: {word}");
            }
        }
    }
    scratch.refused("completions basic", "bash");
}
