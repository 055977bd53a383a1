//! The first page of `--help`, and the way from a guessed command to the real one.

use clap::Command;
use clap::error::{ContextKind, ContextValue, Error};

/// The headings, each with its commands. A command that is in none goes under the last.
const GROUPS: [(&str, &[&str]); 5] = [
    ("Make tables", &["build", "verify", "prove", "variants", "plan", "tables"]),
    ("Ask the tables", &["probe", "review", "find", "openings", "stats"]),
    ("Play", &["play", "serve", "search", "match", "uci"]),
    ("Learn", &["dataset", "train", "fit", "exam", "experience"]),
    ("Tools", &[]),
];

const EXAMPLES: &str = "\
A first step, which takes seconds:
  morris build --max-total 10
  morris probe \"W../.B./W.B/.W..B./.B./.W./..B w 0 0\"

Examples:
  morris build                   Solve all of Nine Men's Morris
  morris probe --moves \"d6 f4\"   The value of every move after these
  morris review games.pgn        The mistakes in your games
  morris play --variant six      Play Six Men's Morris

`morris help COMMAND` gives a command's options.";

/// Words that people try, each with the command that does it.
const GUESSES: [(&str, &str); 8] = [
    ("solve", "build"),
    ("generate", "build"),
    ("check", "verify"),
    ("query", "probe"),
    ("value", "probe"),
    ("analyse", "review"),
    ("analyze", "review"),
    ("bestmove", "search"),
];

/// The program, with its commands listed in groups.
pub fn grouped(program: Command) -> Command {
    let heading = *program.get_styles().get_header();
    let name_style = *program.get_styles().get_literal();
    let mut commands: Vec<&Command> = program.get_subcommands().collect();
    commands.sort_by_key(|command| place(command));
    let mut groups = Vec::new();
    for group in commands.chunk_by(|a, b| place(a).0 == place(b).0) {
        let (title, _) = GROUPS[place(group[0]).0];
        let mut text = format!("{heading}{title}:{heading:#}");
        for command in group {
            let name = command.get_name();
            text += &format!("\n  {name_style}{name:<12}{name_style:#} {}", summary(command));
        }
        groups.push(text);
    }
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{{before-help}}\
         {heading}Common options:{heading:#}\n{{options}}{{after-help}}"
    );
    program.help_template(template).before_help(groups.join("\n\n")).after_help(EXAMPLES)
}

/// The number of a command's group, and its place there.
fn place(command: &Command) -> (usize, usize) {
    let within = |names: &[&str]| names.iter().position(|&name| name == command.get_name());
    let mut groups = GROUPS.iter().enumerate();
    let found = groups.find_map(|(group, (_, names))| Some((group, within(names)?)));
    found.unwrap_or((GROUPS.len() - 1, 0))
}

/// The first sentence about a command.
fn summary(command: &Command) -> String {
    let mut about = command.get_about().map(ToString::to_string).unwrap_or_default();
    about.truncate(about.find(['.', ';']).unwrap_or(about.len()));
    about
}

/// Where clap would suggest a command that is spelt alike, suggests the one that is meant.
pub fn with_meant_command(mut error: Error) -> Error {
    let typed = error.get(ContextKind::InvalidSubcommand).map(ToString::to_string);
    let typed = typed.unwrap_or_default().to_lowercase();
    if let Some(&(_, meant)) = GUESSES.iter().find(|(guess, _)| *guess == typed) {
        let tip = format!("that is done by 'morris {meant}'");
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
