//! Bans, removals and the federation's names, in positions and records.

use morris_tb::Game;
use morris_tb::notation::{Record, SanmillOptions};

use crate::support::{Desk, SWINGING, game, history};

const SWING_BACK: &str = include_str!("../fixtures/swing-back.pgn");
const FULL: &str = "WBW/BWB/WBW/BWBWBW/BWB/WBW/BWB w 0 0";

fn read(text: &str) -> Record {
    Game::standard().parse_records(text).unwrap().remove(0)
}

fn moves(record: &Record) -> String {
    let history = record.history();
    history.game().format_line(&history.positions()[0], history.moves()).join(" ")
}

#[test]
fn a_ban_has_a_place_in_both_forms_of_a_position() {
    let game = game("morabaraba");
    let position = history(&game, SWINGING, "d7-d6xd2 a1-d1").position();
    let text = "W.W/WWW/.../....../B.B/.../.BB w 0 0 ban:d6-d7";
    assert_eq!(game.format_position(&position), text);
    let fen = game.format_fen(&position).unwrap();
    assert!(fen.contains(" 0 0 16 8 -1 -1 "), "{fen}");
    for form in [text, &text.to_uppercase().replace(' ', "_"), &fen] {
        assert_eq!(game.parse_position(form).unwrap(), position);
    }
    assert!(game.svg(&position).contains("White may not play d6-d7"));
    assert!(game.format_nnmm(&position).is_err());

    let twelve = self::game("twelve");
    assert_eq!(twelve.parse_position(&fen).unwrap(), position.without_bans());
    for (game, ban, cause) in [
        (&twelve, "ban:d6-d7", "swing-ban is off"),
        (&game, "ban:d6-d5", "no move from one mill into another"),
        (&game, "ban:d6", "is written as"),
        (&game, "ban:d6-d7 ban:d6-d7", "a ban already"),
    ] {
        let error = game.parse_position(&text.replace("ban:d6-d7", ban)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_two_bans_differ_once_the_reply_breaks_the_new_mill() {
    let first = "WWW/W.W/.../.B..../BB./..B/B.B w 0 0";
    let is_legal = |ban: &str| {
        let game = game(&format!("twelve take-from-mills=true swing-ban={ban}"));
        let position = history(&game, first, "d7-d6xb4 f2-e3xb6").position();
        game.parse_move(&position, "d6-d7xa1").is_ok()
    };
    assert_eq!(["off", "in-mill", "always"].map(is_legal), [true, true, false]);
}

#[test]
fn a_fen_in_the_middle_of_a_swing_keeps_its_ban_and_invents_none() {
    let game = game("morabaraba");
    let fen = |last_mill| {
        format!(
            "***@*@**/OO**@**O/*O*@*@*O w m r 5 0 5 0 1 0 {last_mill} -1 -1 0 0 9 ids:nodes moves xd2"
        )
    };
    assert!(game.parse_position(&fen("16 8")).unwrap().other_ban().is_some());
    assert!(!game.parse_position(&fen("-1 -1")).unwrap().has_ban());
}

#[test]
fn a_record_that_breaks_the_ban_is_of_twelve_unless_the_ban_is_asked_for() {
    let record = read(SWING_BACK);
    assert_eq!((record.history().game().name(), record.fault()), ("twelve", None));
    assert_eq!(moves(&record), "d7-d6xd2 a1-d1 d6-d7xd1");
    assert!(record.warnings()[0].contains("breaks the swing ban"));
    let in_a_variation = read(&SWING_BACK.replace("d6-d7xd1", "d6-d5 (2. d6-d7xd1)"));
    assert_eq!(in_a_variation.notes().variations(2).len(), 1);
    let keeping = read(&SWING_BACK.replace("d6-d7xd1", "d6-d5"));
    assert_eq!((keeping.history().game().name(), keeping.warnings()), ("morabaraba", &[][..]));

    let asked = game("morabaraba").records(SWING_BACK).unwrap().insisting().next().unwrap();
    let tagged = ["[Rules \"swing-ban=always\"]", "[PlyCount \"3\"]"]
        .map(|tag| read(&format!("{tag}{SWING_BACK}")));
    for record in tagged.into_iter().chain([asked]) {
        assert!(record.fault().unwrap().contains("d6 has just come from d7"));
    }
}

#[test]
fn records_carry_the_rules_and_have_sanmills_titles_where_it_replays_them() {
    let sanmills = "twelve swing-ban=in-mill no-progress=100 endgame-no-progress=10";
    for (words, first, line, title) in [
        ("morabaraba", SWINGING, "d7-d6xd2 a1-d1", "Morabaraba"),
        ("morabaraba", "W.W/WWW/.../....../B.B/.../.BB w 0 0 ban:d6-d7", "d6-d5", "Morabaraba"),
        ("morabaraba", FULL, "", "Tournament Morabaraba"),
        (sanmills, "start", "d6", "Morabaraba"),
        ("dooz", "start", "a1 d6 d1 d2 g1 d3", "Dooz"),
        ("dooz", FULL, "xa4", "Dooz"),
        ("dooz placing-capture=board", "start", "a1 d6 d1 d2 g1xd6", "Iranian Dooz"),
        ("dooz", "WB./BWB/WBW/BWBWBW/BWB/WBW/BWB w 1 0", "g7 xa7", "Dooz"),
    ] {
        let played = history(&game(words), first, line);
        let text = Record::new(played.clone()).to_string();
        assert!(text.contains(&format!("[Variant \"{title}\"]")), "{text}");
        let record = read(&text);
        assert_eq!(record.fault(), None, "{text}");
        assert_eq!(record.history().game().rules(), played.game().rules(), "{text}");
        assert_eq!(record.history().positions(), played.positions(), "{text}");
    }
}

#[test]
fn a_removal_is_a_whole_turn_and_a_capture_from_the_hand_is_not_written() {
    let game = game("dooz");
    let full = game.parse_position(FULL).unwrap();
    assert_eq!(game.moves(&full).len(), 12);
    assert_eq!(game.parse_position(&game.format_fen(&full).unwrap()).unwrap(), full);
    for (position, text, cause) in [
        (FULL, "a7-d7", "the board is full"),
        (FULL, "xa7", "no opposing man"),
        (FULL, "xd7xb6", "the board is full"),
        ("start moves a1 d6 d1 d2", "g1xd6", "from the hand"),
        ("start moves a1 d6", "xd6", "no point"),
    ] {
        let error = game.parse_move(&game.parse_position(position).unwrap(), text).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let after = game.parse_position("start moves a1 d6 d1 d2 g1").unwrap();
    assert_eq!(game.format_position(&after), ".../.B./.../....../.../.B./WWW b 9 9");
}

#[test]
fn the_federations_names_are_read_where_a_record_is_plainly_in_them() {
    for text in [
        "[Variant \"Morabaraba\"] 1. E1 A1 2. E2 R8 (2... A4) 3. E3xA1",
        "1. e1 a1 2. e2 r8 (2... a4) 3. e3xa1",
    ] {
        let record = read(text);
        assert_eq!((record.history().game().name(), record.fault()), ("morabaraba", None));
        assert_eq!(moves(&record), "a7 b6 d7 c4 g7xb6");
        assert!(record.to_string().contains("(2... f4)"));
    }
    let titled = |moves| read(&format!("[Variant \"Morabaraba\"] {moves}"));
    assert!(titled("1. A1 E3").fault().unwrap().contains("federation"));
    assert_eq!(moves(&titled("1. a1 e3")), "a1 e3");
    assert_eq!(moves(&titled("1. A1 D6")), "a1 d6");
    for slip in [titled("1. d6 E1"), titled("1. a1 a2"), read("[Variant \"standard\"] 1. E1 R1")] {
        assert!(slip.fault().unwrap().contains("there is no point"));
    }
}

#[test]
fn the_last_option_for_the_ban_decides() {
    let mut options = SanmillOptions::new(&game("morabaraba"));
    assert!(options.values().contains(&("RestrictRepeatedMillsFormation", "true".into())));
    let of_sanmill = |name: &str| name != "SwingBan";
    assert!(options.obstacles(of_sanmill)[0].contains("swing-ban=in-mill"));
    options.set_own("SwingBan", "0").unwrap();
    options.set("RestrictRepeatedMillsFormation", "true").unwrap();
    assert_eq!(options.game().identity(), game("morabaraba swing-ban=in-mill").identity());
    assert!(options.obstacles(of_sanmill).is_empty());
    options.set_own("SwingBan", "2").unwrap();
    assert_eq!(options.game().identity(), game("morabaraba").identity());
}

#[test]
fn a_command_says_why_a_banned_move_is_illegal() {
    let first = SWINGING.replace(' ', "_");
    let line = format!("probe --variant morabaraba {first} --moves d7-d6xd2,a1-d1,d6-d7xd1");
    Desk::new().refuses(&line, 2, "swing ban");
}
