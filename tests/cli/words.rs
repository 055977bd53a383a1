//! Help and messages lead where they should.

use crate::support::{Desk, RACE, THREE};

#[test]
fn help_groups_every_command_and_shows_a_first_step() {
    let desk = Desk::new();
    let help = desk.text("--help");
    let mut rest = help.as_str();
    for part in ["Make tables:", "  build ", "Play:", "  uci ", "Tools:", "  perft ", "--variant"] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part}: {help}")).1;
    }
    assert!(rest.contains("A first step") && rest.contains("Examples:"));
    assert!(!desk.text("help verify").contains("Make tables:"));
    // The positions that are shown can be probed.
    for page in [help.clone(), desk.text("probe --help")] {
        let position = page.split('"').find(|quoted| quoted.ends_with(" w 0 0")).unwrap();
        desk.run(&format!("probe {position}"), 0);
    }
}

#[test]
fn a_guess_leads_to_the_right_word() {
    let desk = Desk::new();
    desk.refuses("solve", 2, "'morris build'");
    desk.refuses("probe --variant nine", 2, "Nine Men's Morris is \"standard\"");
    desk.refuses("probe --variant nine", 2, "twelve, morabaraba, dooz");
    desk.refuses("probe d6 f4", 2, "--moves \"d6 f4\"");
    desk.refuses("probe nonsense", 2, "has 1 field\n");
    assert!(desk.text("variants --variant mobius").contains("mobius, möbius"));
}

#[test]
fn verify_lists_the_rule_sets_that_are_there() {
    let desk = Desk::new();
    desk.refuses("verify --quick", 1, "9points-8mills-45680d1208b8255d (variant three");
    desk.refuses("verify --quick --tables .", 1, "`morris build` makes them");
}

#[test]
fn drawing_positions_from_the_built_in_endgames_gets_a_warning() {
    let desk = Desk::new();
    let warns = |words: &str| {
        let messages = String::from_utf8(desk.run(words, 0).stderr).unwrap();
        messages.contains("no tables but the built-in endgames")
    };
    assert!(warns("exam random --positions 5") && warns("dataset export --from all --count 5"));
    assert!(!warns(&format!("exam random --positions 5 {THREE}")));
    if cfg!(feature = "network") {
        desk.write("d", RACE.to_owned() + "-b6g7a1");
        assert!(warns("train network --data d --out n --epochs 1 --width 8 --depth 1"));
    }
}
