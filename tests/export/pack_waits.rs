//! The waits of a pack, and play from them.

use std::path::Path;
use std::sync::Arc;

use morris_tb::answers::Probe;
use morris_tb::engine::Perfect;
use morris_tb::folders::Packer;
use morris_tb::game::{History, SwingBan};
use morris_tb::probe::{Detail, LimitTables};
use morris_tb::solve::Scope;
use morris_tb::{Error, Game, Job, Outcome, Position, Subspace, Tables, Value};
use morris_tb_core::internal::PackSearch;
use rayon::prelude::*;
use tempfile::TempDir;

use crate::support::{
    build, build_limited, built, folder, game, json, last_chances, play_out, quoted, refusal,
    run_line, subspace, text,
};

/// With long waits, with flights, with slides while men are in hand, with unequal hands, with bans,
/// and with captures from the hand and from a full board.
const GAMES: [&str; 9] = [
    "five",
    "five men=4 flying=true",
    "three",
    "nine-holes lasker=true",
    "five men=4 lasker=true",
    "five men=3,5",
    "seven men=5,4 swing-ban=always",
    "three men=6,3 swing-ban=in-mill lasker=true",
    "three men=5,4 placing-capture=hand full-board=remove",
];
/// No wait of these games reaches it.
const NO_LIMIT: &str = "no-progress=1000";

/// A game's limit tables and its pack, in two folders.
struct Packed {
    game: Game,
    reference: LimitTables,
    full: TempDir,
    pack: TempDir,
}

impl Packed {
    fn new(words: &str, scope: Scope) -> Self {
        let game = game(words);
        let [full, pack] = [folder(), folder()];
        let limited = match game.rules().move_limits() {
            Some(_) => game.clone(),
            None => {
                build(&game, scope, Detail::Outcomes, full.path());
                game.with_rule(NO_LIMIT).unwrap()
            }
        };
        let tables = build_limited(&limited, scope, full.path());
        Packer::new(&game, full.path(), scope, pack.path()).unwrap().run(&Job::new()).unwrap();
        Self { reference: tables.limited(limited.rules()).unwrap(), game, full, pack }
    }

    fn tables(&self) -> Tables {
        Tables::open(&self.game, self.pack.path()).unwrap()
    }

    fn value(&self, position: &Position, clock: usize) -> Value {
        self.reference.value(position, clock).unwrap().unwrap()
    }
}

/// Entries of a subspace, and the positions with a ban that follow them.
fn every(tables: &Tables, subspace: Subspace, step: usize) -> Vec<Position> {
    let mut all =
        Vec::from_iter((0..).step_by(step).map_while(|rank| tables.index().unrank(subspace, rank)));
    let mut next = 0;
    while tables.game().rules().swing_ban != SwingBan::Off && next < all.len() {
        let position = all[next];
        let after = tables.game().moves(&position).into_iter().map(|mv| position.play(mv));
        all.extend(after.filter(Position::has_ban));
        next += 1;
    }
    all
}

fn moving_up_to(men: usize) -> Scope {
    let mut scope = Scope::default();
    scope.moving_only = true;
    scope.max_total = Some(men);
    scope
}

/// Gives the longest wait.
fn compare_waits(packed: &Packed, step: usize) -> u16 {
    let tables = packed.tables();
    let pack = tables.pack().unwrap().unwrap();
    let search = || PackSearch::new(&pack, tables.index(), 1);
    let compare = |position: Position| {
        let outcome = search().outcome(&position, usize::MAX).unwrap().unwrap();
        let wait = match outcome {
            Outcome::Draw => 0,
            decided => search().wait(&position, decided).unwrap().unwrap(),
        };
        let text = packed.game.format_position(&position);
        assert_eq!(outcome.in_plies(wait), packed.value(&position, 0), "{text}");
        wait
    };
    let all = pack.contents().covered().flat_map(|subspace| every(&tables, subspace, step));
    Vec::from_iter(all).into_par_iter().map(compare).max().unwrap()
}

#[test]
fn every_outcome_and_wait_is_that_of_the_tables() {
    let longest = GAMES.map(|words| compare_waits(&Packed::new(words, Scope::default()), 1));
    assert!(longest[0] > 16 && longest[1] > 4, "{longest:?}");
}

/// The standard board has colours, and tables large enough for a model.
#[test]
fn so_are_they_where_a_quarter_is_stored() {
    assert!(compare_waits(&Packed::new("standard flying=false", moving_up_to(9)), 211) > 20);
}

#[test]
fn under_a_limit_every_value_is_that_of_the_limit_tables_at_any_clock() {
    let limits = [
        "no-progress=20",
        "no-progress=9 endgame-no-progress=3",
        "no-progress=5",
        "no-progress=2",
        "no-progress=14",
        "endgame-no-progress=1",
        "no-progress=8",
        "no-progress=3",
        "no-progress=4",
    ];
    for (words, limit) in GAMES.iter().zip(limits) {
        let packed = Packed::new(&format!("{words} {limit}"), Scope::default());
        let tables = packed.tables();
        let limited = tables.limited(packed.game.rules()).unwrap();
        for subspace in Subspace::all(&packed.game) {
            let clocks = subspace.move_limit(&packed.game).unwrap_or(3) + 1;
            every(&tables, subspace, 1).into_par_iter().enumerate().for_each(|(rank, position)| {
                for clock in [0, rank % clocks] {
                    let wanted = packed.value(&position, clock);
                    let place = || format!("{words}: {subspace}, rank {rank}, clock {clock}");
                    let outcome = limited.outcome(&position, clock).unwrap();
                    assert_eq!(outcome, Some(wanted.outcome()), "{}", place());
                    assert_eq!(
                        limited.value(&position, clock).unwrap(),
                        Some(wanted),
                        "{}",
                        place()
                    );
                }
            });
        }
    }
}

/// The standard game's smallest endgames are embedded too, with distances that are not their waits.
#[test]
fn a_probe_gives_the_wait_and_a_first_move_that_keeps_to_it() {
    for (words, scope, names) in [
        ("five", Scope::default(), ["5-5-0-0", "4-5-0-0", "4-4-1-1"]),
        ("five no-progress=20", Scope::default(), ["5-5-0-0", "5-4-0-0", "3-4-1-0"]),
        ("standard", moving_up_to(7), ["3-3-0-0", "4-3-0-0", "3-4-0-0"]),
    ] {
        let packed = Packed::new(words, scope);
        let tables = packed.tables();
        let mut decided = 0;
        for subspace in names.map(subspace) {
            let step = tables.index().len(subspace) as usize / 400 + 1;
            for position in every(&tables, subspace, step) {
                let history = History::new(&packed.game, position);
                let probe = Probe::new(&tables, &history.into()).unwrap();
                let wanted = packed.value(&position, 0);
                assert_eq!(probe.wait, wanted.plies(), "{}", probe.position);
                assert_eq!(probe.limited.is_some(), words.contains("no-progress"));
                let (Some(wait), Some(first)) = (probe.wait, probe.moves.first()) else { continue };
                let mv = packed.game.parse_move(&position, &first.mv).unwrap();
                let after = packed.value(&position.play(mv), 0);
                let left = if mv.is_progress() { Some(0) } else { after.plies() };
                assert_eq!((-after.outcome(), left), (wanted.outcome(), Some(wait - 1)));
                decided += 1;
            }
        }
        assert!(decided > 100, "{words}");
    }
}

/// Both sides play from the pack, and each must keep to the wait.
fn assert_won(packed: &Packed, tables: &Arc<Tables>, mut history: History) {
    let side = history.position().side();
    let mut player = Perfect::new(tables.clone(), 1);
    assert!(player.always_converts(&history).unwrap());
    while history.ending().is_none() {
        let before = packed.value(&history.position(), history.clock());
        let mv = player.best_move(&history).unwrap();
        history.play(mv).unwrap();
        let after = packed.value(&history.position(), history.clock());
        let left = if mv.is_progress() { Some(0) } else { after.plies() };
        assert_eq!(before, (-after.outcome()).in_plies(left.unwrap() + 1));
    }
    assert_eq!(history.ending().unwrap().winner(), Some(side));
}

#[test]
fn perfect_hurries_when_it_wins_and_holds_out_when_it_loses() {
    let packed = Packed::new("five", Scope::default());
    let tables = Arc::new(packed.tables());
    let mut wins = every(&tables, subspace("5-5-0-0"), 7);
    wins.retain(|position| packed.value(position, 0).outcome() == Outcome::Win);
    wins.sort_by_key(|position| packed.value(position, 0));
    assert!(packed.value(&wins[0], 0).plies() > Some(16));
    for &position in &wins[..40] {
        assert_won(&packed, &tables, History::new(&packed.game, position));
        let line = tables.best_line(&position, 1000).unwrap();
        let end = line.iter().fold(position, |position, &mv| position.play(mv));
        assert!(packed.game.final_outcome(&end).is_some() && end.side() != position.side());
    }
}

#[test]
fn under_a_limit_it_wins_from_the_last_ply_that_can() {
    let packed = Packed::new("five no-progress=20", Scope::default());
    let full = Arc::new(Tables::open(&packed.game, packed.full.path()).unwrap());
    let tables = Arc::new(packed.tables());
    for (position, clock) in last_chances(&full, subspace("5-5-0-0"), 60) {
        let start = History::new(&packed.game, position).with_clock(clock);
        assert_won(&packed, &tables, start.clone());
        let mut players = [&tables, &full].map(|tables| Perfect::new(tables.clone(), 0));
        players.rotate_left(position.side().index());
        let mut history = start;
        let [white, black] = &mut players;
        play_out(&mut history, [white, black], 1000);
        assert_eq!(history.ending().unwrap().winner(), Some(position.side()));
    }
}

#[test]
fn without_a_file_perfect_keeps_to_the_wait_or_gives_an_error() {
    let packed = Packed::new("five", Scope::default());
    let folder = packed.pack.path().join(packed.game.rule_set_name());
    std::fs::remove_file(folder.join("4-4-0-0.pack")).unwrap();
    let tables = Arc::new(packed.tables());
    let mut counts = [0, 0];
    for position in every(&tables, subspace("5-5-0-0"), 11) {
        let Some(wait @ 3..) = packed.value(&position, 0).plies() else { continue };
        if packed.value(&position, 0).outcome() == Outcome::Win {
            let chosen =
                Perfect::new(tables.clone(), 0).best_move(&History::new(&packed.game, position));
            counts[usize::from(chosen.is_ok())] += 1;
            match chosen {
                Ok(mv) => {
                    let after = packed.value(&position.play(mv), 0);
                    assert!(
                        after.outcome() == Outcome::Loss
                            && (mv.is_progress() || after.plies() < Some(wait))
                    );
                }
                Err(error) => assert!(matches!(error, Error::Missing(_)), "{error}"),
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

fn pack_with(full: &Path, options: &str) -> TempDir {
    let pack = folder();
    text(full, &format!("tables pack {options} --to {}", quoted(pack.path())), "");
    pack
}

#[test]
fn commands_work_on_the_pack_of_a_limit() {
    let rules = "--variant five --rule no-progress=20";
    let full = built(&[&format!("{rules} --no-distances")]);
    let pack = pack_with(full.path(), rules);
    let pack = pack.path();
    let set = &json(pack, "tables list", "")[0];
    assert_eq!(set["limit_packs"]["limit-20"]["pack"], "the whole of five");
    assert!(set["pack"].is_null() && set["foreign"][0].is_null());
    assert_eq!(json(pack, &format!("probe {rules}"), "")["value"], "draw");
    assert_eq!(json(pack, "probe --variant five", "")["value"], "unknown");
    let find = format!("find {rules} --subspace 4-4-0-0 --zugzwang");
    assert_eq!(text(pack, &find, ""), text(full.path(), &find, ""));
    for command in ["openings --depth 2", "exam random --positions 20", "dataset export --count 20"]
    {
        let (status, _, notes) = run_line(pack, &format!("{command} {rules}"), "");
        assert!(status == 0 && !notes.contains("warning"), "{command}: {notes}");
    }
    let score = json(pack, &format!("match {rules} perfect random --games 4"), "");
    assert!(score["losses"] == 0 && score["players"][0]["name"] == "perfect", "{score}");
    let played = text(pack, &format!("play {rules} --level perfect --no-experience"), "a5\nquit\n");
    assert!(played.contains("In hand: White 4, Black 4"), "{played}");

    let verify = format!("verify --variant five --against {}", quoted(full.path()));
    assert!(json(pack, &verify, "")["entries"].as_u64() > Some(10_000));
    let file = pack.join(set["name"].as_str().unwrap()).join("limit-20/5-5-0-0.pack");
    std::fs::write(&file, "junk").unwrap();
    assert!(refusal(pack, "verify --variant five --quick", 1).contains("5-5-0-0.pack"));
    text(pack, &format!("build {rules} --no-distances --repair"), "");
    assert_eq!(json(pack, "verify --variant five --sample 500", "")["pack"]["sampled"], 500);

    let other = format!("tables pack --variant five --rule no-progress=21 --to {}", quoted(pack));
    assert!(refusal(full.path(), &other, 1).contains("limit-21 lacks the table"));
}

#[test]
fn a_player_that_may_fail_to_finish_a_win_is_not_called_perfect() {
    let outcomes = built(&["--variant five --no-distances"]);
    let pack = pack_with(outcomes.path(), "--variant five");
    let name = |folder: &Path, options: &str| {
        let line =
            format!("match --variant five perfect:traps=false random --games 1 --json {options}");
        let (status, out, err) = run_line(folder, &line, "");
        let result: serde_json::Value = serde_json::from_str(&out).unwrap();
        let name = result["players"][0]["name"].as_str().unwrap().to_owned();
        assert!(status == 0 && err.contains("may fail to finish") == name.starts_with("safe"));
        name
    };
    assert_eq!(name(pack.path(), "--time-ms 1000"), "perfect:traps=false");
    assert_eq!(name(pack.path(), "--rule no-progress=20"), "safe:traps=false");
    // With outcomes it needs the time to solve the waits.
    assert_eq!(name(outcomes.path(), ""), "perfect:traps=false");
    assert_eq!(name(outcomes.path(), "--time-ms 1000"), "safe:traps=false");
}
