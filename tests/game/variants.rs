//! The built-in variants, and the files that users write.

use morris_tb::game::{History, Rules};
use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Plan, Scope};
use morris_tb::{Error, Game, Job, Subspace};

use crate::support::{boards, finish, folder, game, morris, stdout};

#[test]
fn boards_have_their_published_counts() {
    let boards = [
        ("standard lasker farin-lasker mobius", [24, 32, 16, 16]),
        ("twelve morabaraba dooz farin-morabaraba", [24, 40, 20, 16]),
        ("windmill", [28, 44, 20, 4]),
        ("sunmill", [32, 48, 24, 4]),
        ("triangle", [18, 24, 12, 12]),
        ("pentagon", [30, 40, 20, 20]),
        ("six five", [16, 20, 8, 16]),
        ("seven", [17, 24, 14, 8]),
        ("nine-holes", [9, 12, 6, 8]),
        ("three tapatan achi", [9, 16, 8, 8]),
        ("small-triangle", [7, 10, 5, 2]),
    ];
    for name in Game::variant_names() {
        let wanted = boards.iter().find(|(names, _)| names.split(' ').any(|n| n == name));
        let game = game(name);
        let b = game.board();
        let found = [b.size(), b.lines().count(), b.mills().len(), b.symmetries().len()];
        assert_eq!(found, wanted.unwrap().1, "{name}");
    }
    let subspaces = ["standard", "twelve", "lasker"].map(|name| Subspace::all(&game(name)).len());
    assert_eq!(subspaces, [546, 1315, 3600]);
}

#[test]
fn identity_follows_the_graph_and_the_rules_that_decide_values() {
    let identity = |words: &str| game(words).identity();
    assert_eq!(identity("standard"), identity("lasker lasker=false repetition=0 no-progress=9"));
    let renamed = Game::variant_file("three").unwrap().replace("b2", "q77");
    assert_eq!(boards::read(&renamed).identity(), identity("three"));
    let others = ["flying=false", "lasker=true", "take-from-mills=true", "multiple-mills=true"];
    let mut all = others.map(|rule| identity(&format!("standard {rule}"))).to_vec();
    assert_eq!(identity("standard"), identity("standard fly-in-hand=false endgame-no-progress=9"));
    assert_eq!(identity("farin-lasker"), identity("farin-lasker fly-in-hand=false"));
    assert_eq!(identity("lasker"), 0xc730_2036_14d3_35a3);
    all.push(identity("lasker fly-in-hand=false"));
    all.extend(
        ["standard", "standard full-board=loss", "mobius", "twelve", "morabaraba", "dooz"]
            .map(identity),
    );
    let later =
        ["full-board=remove", "swing-ban=always", "swing-ban=in-mill", "placing-capture=hand"];
    all.extend(later.map(|rule| identity(&format!("standard {rule}"))));
    assert_eq!(std::collections::HashSet::<_>::from_iter(&all).len(), all.len());
}

#[test]
fn a_side_with_a_man_in_hand_flies_unless_the_rule_forbids_it() {
    let moves = |words: &str, position: &str| {
        let game = game(words);
        game.moves(&game.parse_position(position).unwrap()).len()
    };
    let holding = "W../.../.../....../.../BBB/..W w 1 0";
    assert_eq!(moves("lasker", holding), moves("lasker flying=false", holding) + 2 * (19 - 2));
    assert_eq!(moves("lasker fly-in-hand=false", holding), moves("lasker flying=false", holding));
    let placed = "W../.W./.../....../.../BBB/..W w 0 0";
    assert_eq!(moves("lasker fly-in-hand=false", placed), 3 * 18);
}

#[test]
fn the_move_limit_follows_the_men_on_the_board_and_the_clock() {
    let ends_at = |words: &str, position: &str| {
        let game = game(words);
        let history = History::new(&game, game.parse_position(position).unwrap());
        (0..200).find(|&clock| history.clone().with_clock(clock).ending().is_some())
    };
    let three = "W../.W./.../B...../.../BBB/..W w 0 0";
    let four = "W../.W./W../B...../.../BBB/..W w 0 0";
    for (rules, with_three, with_four) in [
        ("standard", None, None),
        ("standard endgame-no-progress=10", Some(10), None),
        ("standard endgame-no-progress=10 no-progress=50", Some(10), Some(50)),
        ("standard endgame-no-progress=60 no-progress=50", Some(50), Some(50)),
    ] {
        assert_eq!(
            [ends_at(rules, three), ends_at(rules, four)],
            [with_three, with_four],
            "{rules}"
        );
    }

    let game = game("standard");
    let mut history = History::new(&game, game.parse_position(three).unwrap()).with_clock(7);
    for (text, clock) in [("a7-d7", 8), ("a4-a1", 9), ("g1-d5xa1", 0), ("b2-a1", 1)] {
        history.play(game.parse_move(&history.position(), text).unwrap()).unwrap();
        assert_eq!(history.clock(), clock);
    }
}

#[test]
fn a_game_is_not_drawn_by_its_first_position() {
    let mut rules = Rules::default();
    rules.repetition = 1;
    let refusal = Game::new("once", Game::standard().board().clone(), rules).unwrap_err();
    assert!(refusal.to_string().contains("repetition"));
}

const FILE: &str = r#"mills = ["a2 b2 c2",
    "a1 b1 c1"]
lines = ["a1 a2"]
[rules]
men = 3
[points]
a2 = [1, 2]
b2 = [2, 2]
c2 = [3, 2]
a1 = [1, 1]
b1 = [2, 1]
c1 = [3, 1]
"#;

#[test]
fn a_file_may_be_typed_loosely() {
    for file in [
        FILE.replace('\n', "\r\n"),
        format!("\u{feff}{FILE}"),
        FILE.replace("a2 b2 c2", " A2-B2,\tC2"),
        FILE.replace("men = 3", "MEN = \"3, 3\"\ntake_from_mills = false"),
    ] {
        assert_eq!(boards::read(&file).identity(), boards::read(FILE).identity(), "{file}");
    }
}

#[test]
fn a_bad_file_gets_its_line_and_cause() {
    let many: String = (0..27).map(|n| format!("\nz{n} = [9, {n}]")).collect();
    let many = format!("[3, 1]{many}");
    for (old, new, line, cause) in [
        ("lines", "edges", 3, "unknown field `edges`"),
        ("men = 3", "men = 3\nhopping = true", 6, "unknown rule"),
        ("men = 3", "men = 4", 5, "do not fit"),
        ("men = 3", "men = -3", 5, "number of men"),
        ("b1 = ", "a1 = ", 11, "\"a1\" is defined twice"),
        ("b1 = ", "A1 = ", 11, "\"a1\" is defined twice"),
        ("b1 = ", "x1 = ", 11, "needs a name"),
        ("[2, 1]", "[1, 1]", 11, "coordinates of its own"),
        ("[2, 1]", "[2, nan]", 11, "finite"),
        ("[3, 1]", &many, 39, "at most 32 points"),
        ("a1 b1 c1", "a1 b1 d1", 2, "undefined point \"d1\""),
        ("a1 b1 c1", "a1 b1", 2, "three distinct points"),
        ("a1 b1 c1", "a1 b1 a1", 2, "three distinct points"),
        ("a1 b1 c1", "a1 b1 c1 c2", 2, "three distinct points"),
        ("a1 b1 c1", "c2 b2 a2", 2, "repeats a mill"),
        ("a1 a2", "a1 a1", 3, "no line"),
    ] {
        let Err(Error::Input(message)) = Game::from_toml("f", &FILE.replace(old, new)) else {
            panic!("{new} was accepted");
        };
        assert!(
            message.contains(&format!("line {line}: ")) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn a_game_too_large_is_refused_with_its_cost() {
    let folder = folder();
    let game = game("sunmill men=16 lasker=true");
    let plan = Plan::new(&game, Scope::default(), Detail::Distances).unwrap();
    let Err(Error::TooLarge(message)) = Build::new(plan, folder.path()).unwrap().run(&Job::new())
    else {
        panic!("it was not refused");
    };
    assert!(message.contains("positions") && !message.contains("--"), "{message}");
    let mut command = morris(folder.path());
    command.args(["build", "--variant=sunmill", "--rule=men=16", "--rule=lasker=true"]);
    let (status, _, message) = finish(command, "");
    assert!(status == 1 && message.contains("--max-total"), "{message}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_program_lists_and_shows_them() {
    let folder = folder();
    let call = |args: &[&str]| stdout(morris(folder.path()).current_dir(&folder).args(args));
    let list: serde_json::Value = serde_json::from_str(&call(&["variants", "--json"])).unwrap();
    assert_eq!(list["variants"].as_array().unwrap().len(), Game::variant_names().count());
    assert_eq!(list["variants"][0]["subspaces"], 546);
    std::fs::write(folder.path().join("my.toml"), call(&["variants", "show", "Three"])).unwrap();
    assert!(call(&["variants", "--variant", "my.toml"]).contains("men=3 flying=false"));
    assert!(call(&["build", "--variant", "my.toml"]).ends_with("start: win 9\n"));
    assert!(call(&["probe", "--variant", "three"]).contains("win 9"));
}
