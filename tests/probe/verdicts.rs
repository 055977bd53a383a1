//! Every command and request that gives a verdict, against the model that knows the history.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use morris_tb::Job;
use morris_tb::api::{self, Query, Request, Service, Topic};
use morris_tb::engine::{Match, Perfect, Random};
use morris_tb::folders::Packer;
use morris_tb::game::History;
use morris_tb::notation::Record;
use morris_tb::probe::Detail;
use morris_tb::solve::Scope;
use morris_tb::{Game, Outcome, Subspace, Tables, Value, open_tables};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value as Json;

use crate::support::historic::Historic;
use crate::support::{build, build_limited, finish, folder, game, morris};

/// Games with long wins, with captures, with flights, and with slides while the other side places.
const GAMES: [&str; 5] =
    ["three", "three men=4", "achi take-from-mills=true", "three men=3,5", "nine-holes men=4,3"];
const HISTORIES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Distances,
    Outcomes,
    LimitTables,
    BothKinds,
    Pack,
    /// Under a limit, that of the limit tables.
    OwnPack,
}

/// How often a draw rule had a say, so that the test is seen to have teeth.
#[derive(Debug, Default)]
struct Counts {
    known: usize,
    unknown: usize,
    /// Known draws that the ordinary tables call won or lost.
    overturned: usize,
}

struct Trial<'a> {
    /// A built-in variant and its changed rules.
    words: &'a str,
    game: &'a Game,
    kind: Kind,
    folder: &'a Path,
    service: Service,
    plain: &'a Tables,
    model: &'a mut Historic,
    counts: &'a mut Counts,
}

fn arguments(words: &str) -> Vec<&str> {
    let mut words = words.split_whitespace();
    let variant = ["--variant", words.next().unwrap()];
    variant.into_iter().chain(words.flat_map(|rule| ["--rule", rule])).collect()
}

fn make(kind: Kind, words: &str, folder: &Path) {
    let game = game(words);
    let has_limit = game.rules().no_progress + game.rules().endgame_no_progress > 0;
    match kind {
        Kind::Distances | Kind::BothKinds => {
            drop(build(&game, Scope::default(), Detail::Distances, folder))
        }
        Kind::Outcomes | Kind::LimitTables => {
            drop(build(&game, Scope::default(), Detail::Outcomes, folder))
        }
        Kind::Pack => {
            let source = crate::support::folder();
            build(&game, Scope::default(), Detail::Distances, source.path());
            let unlimited = format!("{words} no-progress=0 endgame-no-progress=0");
            let mut command = morris(source.path());
            command.args(["tables", "pack", "--to"]).arg(folder).args(arguments(&unlimited));
            assert_eq!(finish(command, "").0, 0);
        }
        Kind::OwnPack => {
            let source = crate::support::folder();
            make(Kind::LimitTables, words, source.path());
            let packer = Packer::new(&game, source.path(), Scope::default(), folder).unwrap();
            packer.run(&Job::new()).unwrap();
        }
    }
    if has_limit && matches!(kind, Kind::LimitTables | Kind::BothKinds) {
        build_limited(&game, Scope::default(), folder);
    }
}

/// Random play that likes to take its moves back, and to keep a decided game decided.
fn random_history(game: &Game, plain: &Tables, rng: &mut StdRng) -> History {
    let mut history = History::new(game, game.start());
    let placements = Subspace::of(&game.start()).in_hand();
    for _ in 0..rng.random_range(placements - 1..placements + 12) {
        let position = history.position();
        let mut moves = game.moves(&position);
        let is_decided = |mv: &_| {
            let value = plain.value(&position.play(*mv)).unwrap().unwrap();
            value.plies().is_some_and(|plies| plies > 2)
        };
        if moves.iter().any(is_decided) {
            moves.retain(is_decided);
        }
        let last_own = history.moves().iter().nth_back(1);
        let back = moves
            .iter()
            .find(|mv| last_own.is_some_and(|own| own.from() == mv.to() && mv.from() == own.to()));
        let Some(&mv) = back.filter(|_| rng.random_bool(0.8)).or(moves.choose(rng)) else { break };
        history.play(mv).unwrap();
        if history.ending().is_some() {
            break;
        }
    }
    history
}

fn read_value(word: &Json, plies: &Json) -> Option<Value> {
    let outcome = match word.as_str().unwrap() {
        "win" => Outcome::Win,
        "draw" => Outcome::Draw,
        "loss" => Outcome::Loss,
        unknown => {
            assert_eq!((unknown, plies), ("unknown", &Json::Null));
            return None;
        }
    };
    Some(plies.as_u64().map_or(outcome.into(), |plies| outcome.in_plies(plies as u16)))
}

fn value_in(answer: &Json) -> Option<Value> {
    read_value(&answer["value"], &answer["plies"])
}

fn list(items: &Json) -> &[Json] {
    items.as_array().unwrap_or_else(|| panic!("{items}"))
}

fn after(history: &History, mv: &Json) -> History {
    let mut after = history.clone();
    after
        .play(history.game().parse_move(&history.position(), mv.as_str().unwrap()).unwrap())
        .unwrap();
    after
}

fn moves_text(history: &History) -> String {
    history.game().format_line(&history.positions()[0], history.moves()).join(" ")
}

impl Trial<'_> {
    fn command(&self, words: &[&str], input: &str) -> (i32, String) {
        let mut command = morris(self.folder);
        command.args(words).args(arguments(self.words));
        let (status, out, _) = finish(command, input);
        (status, out)
    }

    fn json(&self, words: &[&str], input: &str) -> Json {
        let (status, out) = self.command(&[words, &["--json"]].concat(), input);
        assert_eq!(status, 0, "{} {:?}: {words:?}", self.words, self.kind);
        serde_json::from_str(&out).unwrap()
    }

    fn ask(&self, topic: Topic, pairs: &[(&str, &str)], body: Option<String>) -> Option<Json> {
        let mut request = Request::new(topic, Query::from_iter(pairs.iter().copied()));
        request.body = body;
        Some(serde_json::from_str(&self.service.answer(request).ok()?.text).unwrap())
    }

    /// Whether the tables must decide this game's current position.
    fn must_know(&self, history: &History) -> bool {
        let rules = self.game.rules();
        let has_limit_tables =
            matches!(self.kind, Kind::LimitTables | Kind::BothKinds | Kind::OwnPack);
        let earlier = &history.positions()[..history.moves().len()];
        let count = |position| history.positions().iter().filter(|&own| own == position).count();
        let is_barred =
            |position| rules.repetition > 0 && count(position) + 1 >= rules.repetition.into();
        (has_limit_tables || rules.no_progress + rules.endgame_no_progress == 0)
            && !earlier.iter().any(is_barred)
    }

    /// Checks a claim about a game's current position.
    fn check(&mut self, route: &str, history: &History, claim: Option<Value>) {
        let truth = self.model.value(history);
        let case = format!(
            "{route}, {} on {:?}, after {:?}",
            self.words,
            self.kind,
            history.moves().len()
        );
        let case = format!(
            "{case}: {} {}",
            self.game.format_position(&history.positions()[0]),
            moves_text(history)
        );
        let Some(claim) = claim else {
            assert!(!self.must_know(history), "unknown: {case}");
            self.counts.unknown += 1;
            return;
        };
        assert_eq!(claim.outcome(), truth.outcome(), "{case}");
        assert!(claim.plies().is_none() || claim == truth, "{claim}, not {truth}: {case}");
        let unlimited = self.plain.outcome(&history.position()).unwrap();
        self.counts.known += 1;
        self.counts.overturned += usize::from(unlimited != Some(truth.outcome()));
    }

    /// Checks a claim about the move that has led to a game's current position.
    fn check_move(&mut self, route: &str, history: &History, claim: Option<Value>) {
        let for_opponent = |value: Value| match value.plies() {
            Some(plies) => (-value.outcome()).in_plies(plies - 1),
            None => (-value.outcome()).into(),
        };
        self.check(route, history, claim.map(for_opponent));
    }

    fn is_mistake(&mut self, history: &History, after: &History) -> bool {
        -self.model.value(after).outcome() < self.model.value(history).outcome()
    }

    fn count_mistakes(&mut self, history: &History) -> usize {
        let moves = history.ending().map_or(self.game.moves(&history.position()), |_| Vec::new());
        let is_mistake = |mv: &_| {
            let mut after = history.clone();
            after.play(*mv).unwrap();
            self.is_mistake(history, &after)
        };
        moves.into_iter().filter(is_mistake).count()
    }

    fn check_probe(&mut self, route: &str, history: &History, answer: &Json) {
        self.check(route, history, value_in(answer));
        let moves = list(&answer["moves"]);
        assert_eq!(moves.is_empty(), history.ending().is_some(), "{route}: {answer}");
        assert!(moves.iter().filter_map(value_in).is_sorted_by(|a, b| a >= b), "{answer}");
        for mv in moves {
            let after = after(history, &mv["move"]);
            self.check_move(route, &after, value_in(mv));
            if let Some(claim) = mv["replies"]["mistakes"].as_u64().or(mv["mistakes"].as_u64()) {
                assert_eq!(claim as usize, self.count_mistakes(&after), "{route}: {answer}");
            }
        }
        if !answer["line"].is_null() {
            self.check_line(history, &answer["line"], answer["cut_short"] == true);
            assert!(
                answer["cut_short"] == false
                    || !matches!(self.kind, Kind::BothKinds | Kind::OwnPack)
                    || !self.must_know(history)
                    || self.game.rules().repetition == 2,
                "{answer}"
            );
        }
    }

    /// No move of a line is a mistake, and one that is whole ends a decided game.
    fn check_line(&mut self, history: &History, line: &Json, is_cut_short: bool) {
        let mut history = history.clone();
        let is_decided = self.model.value(&history) != Value::DRAW;
        for mv in list(line) {
            let next = after(&history, mv);
            assert!(!self.is_mistake(&history, &next), "{} {line}", moves_text(&history));
            history = next;
        }
        if is_decided && !is_cut_short {
            assert!(history.ending().and_then(|ending| ending.winner()).is_some(), "{line}");
        }
    }

    fn check_search(&mut self, route: &str, history: &History, answer: &Json) {
        self.check(route, history, value_in(answer));
        if value_in(answer).is_some() && !answer["move"].is_null() {
            assert!(!self.is_mistake(history, &after(history, &answer["move"])), "{answer}");
        }
    }

    fn check_review(&mut self, route: &str, history: &History, answer: &Json) {
        let mut before = History::new(self.game, history.positions()[0]);
        assert_eq!(list(&answer["plies"]).len(), history.moves().len());
        for ply in list(&answer["plies"]) {
            let next = after(&before, &ply["move"]);
            let claims = [
                read_value(&ply["before"], &ply["before_plies"]),
                read_value(&ply["after"], &ply["after_plies"]),
            ];
            self.check(route, &before, claims[0]);
            self.check_move(route, &next, claims[1]);
            let is_mistake = !claims.contains(&None) && self.is_mistake(&before, &next);
            assert_eq!(ply["mistake"], is_mistake, "{ply}");
            self.check_line(&before, &ply["better"], true);
            before = next;
        }
    }

    fn check_requests(&mut self, history: &History) {
        let moves = moves_text(history);
        let line = [("moves", &*moves)];
        for topic in [Topic::Probe, Topic::Mainline, Topic::Analysis] {
            self.check_probe(
                &format!("{topic:?}"),
                history,
                &self.ask(topic, &line, None).unwrap(),
            );
        }
        let answer = self.ask(Topic::Search, &[line[0], ("depth", "2")], None).unwrap();
        self.check_search("Search", history, &answer);
        let perfect = self.ask(Topic::Search, &[line[0], ("level", "perfect")], None);
        assert_eq!(perfect.is_none(), history.ending().is_some());
        if let Some(perfect) = perfect.filter(|_| value_in(&answer).is_some()) {
            assert!(!self.is_mistake(history, &after(history, &perfect["move"])), "{moves}");
        }
        let record = Record::new(history.clone()).to_string();
        let review = self.ask(Topic::Review, &[], Some(record.clone())).unwrap();
        self.check_review("Review", history, &review);
        let summary = self.ask(Topic::Summary, &[], Some(record)).unwrap();
        let counted: u64 =
            list(&summary["players"]).iter().map(|p| p["mistakes"].as_u64().unwrap()).sum();
        let marked = list(&review["plies"]).iter().filter(|ply| ply["mistake"] == true).count();
        assert_eq!(counted as usize, marked);
        let query = Query::from_iter([line[0], ("depth", "1")]);
        let book = self.service.answer(Request::new(Topic::Openings, query)).unwrap();
        self.check_probe("openings", history, &serde_json::from_str(&book.text).unwrap());
    }

    fn check_commands(&mut self, history: &History) {
        let moves = moves_text(history);
        let whole = format!("start moves {moves}");
        self.check_probe("probe", history, &self.json(&["probe", &whole, "--line"], ""));
        self.check_probe(
            "openings",
            history,
            &self.json(&["openings", &whole, "--depth", "1"], ""),
        );
        self.check_search("search", history, &self.json(&["search", &whole, "--depth", "2"], ""));
        self.check("batch", history, value_in(&self.json(&["probe", "--batch", "-"], &whole)));
        let record = Record::new(history.clone()).to_string();
        self.check_review("review", history, &self.json(&["review", "-"], &record));

        let (status, proof) = self.command(&["prove", &whole, "--json"], "");
        let proof = (status == 0).then(|| serde_json::from_str::<Json>(&proof).unwrap());
        self.check(
            "prove",
            history,
            proof.and_then(|proof| read_value(&proof["value"], &Json::Null)),
        );

        let profile = "setoption name StrictRefereeProfile value mif-stable-moving-v1";
        let tokens = moves.replace('x', " x");
        let (_, out) = self.command(
            &["uci"],
            &format!("{profile}\nposition startpos moves {tokens}\ngo depth 1\n"),
        );
        if out.contains("score mate") || out.contains("48 nodes") {
            assert_ne!(self.model.value(history), Value::DRAW, "{whole}: {out}");
        }
    }

    /// The commands whose positions have no past.
    fn check_positions(&mut self, rng: &mut StdRng) {
        let fresh = |text: &str| History::new(self.game, self.game.parse_position(text).unwrap());
        let (status, labels) = self.command(
            &["dataset", "export", "--count", "40", "--format", "csv", "--from", "all"],
            "",
        );
        assert!(
            status == 0 || !self.must_know(&fresh("start")) || self.game.rules().repetition == 2
        );
        for row in labels.lines().skip(1) {
            let fields = Vec::from_iter(row.split(','));
            let history = fresh(fields[0]);
            let plies = fields[4].parse::<u64>().map_or(Json::Null, Json::from);
            self.check("export", &history, read_value(&fields[3].into(), &plies));
            for mv in fields[5].split(' ') {
                assert!(!self.is_mistake(&history, &after(&history, &mv.into())), "{row}");
            }
        }
        if status == 0 {
            let (_, lines) =
                self.command(&["dataset", "export", "--count", "40", "--from", "all"], "");
            assert_eq!(self.json(&["dataset", "grade", "-"], &lines)["keeps_value"], 40);
        }

        let subspaces = Subspace::all(self.game);
        let moving = Vec::from_iter(subspaces.iter().filter(|subspace| subspace.in_hand() == 0));
        let subspace = moving.choose(rng).unwrap().to_string();
        let mut counts = Vec::new();
        for word in ["win", "draw", "loss"] {
            let pairs = [("subspace", &*subspace), ("value", word), ("limit", "1000")];
            let Some(found) = self.ask(Topic::Find, &pairs, None) else { continue };
            for position in list(&found["positions"]) {
                let history = fresh(position["position"].as_str().unwrap());
                self.check("find", &history, read_value(&word.into(), &position["plies"]));
            }
            counts
                .extend(found["count"].as_u64().filter(|_| found["undecided"].as_u64() < Some(1)));
        }
        if let [wins, draws, losses] = counts[..] {
            assert_eq!(wins + draws + losses, self.plain.index().len(subspace.parse().unwrap()));
        }
        if let Some(drill) =
            self.ask(Topic::Drill, &[("subspace", &subspace), ("goal", "win")], None)
        {
            self.check(
                "drill",
                &fresh(drill["position"].as_str().unwrap()),
                Some(Outcome::Win.into()),
            );
        }

        let position = self.plain.index().unrank(subspace.parse().unwrap(), 0).unwrap();
        let clock = rng.random_range(0..8);
        if self.game.rules().no_progress > 0 {
            let line = format!("{} {clock}", self.game.format_position(&position));
            let answer = self.json(&["probe", "--batch", "-", "--limited"], &line);
            let history = History::new(self.game, position).with_clock(clock);
            self.check("limited", &history, read_value(&answer["value"], &Json::Null));
        }
    }

    fn check_a_match(&mut self, seed: u64) {
        let tables = Arc::new(open_tables(self.game, self.folder).unwrap());
        let perfect = || Ok(Box::new(Perfect::new(tables.clone(), 0).with_traps(false)) as _);
        let contest = Match::new(self.game).seed(seed).adjudicate(3).tables(tables.clone());
        let report = |played: &morris_tb::engine::Played| {
            let mut history = History::new(self.game, self.game.start());
            let mut mistakes = 0;
            for &mv in played.history.moves() {
                let before = history.clone();
                history.play(mv).unwrap();
                mistakes += u64::from(self.is_mistake(&before, &history));
            }
            assert!(played.mistakes.iter().sum::<u64>() <= mistakes, "{}", moves_text(&history));
            Ok(())
        };
        contest.run([&perfect, &|| Ok(Box::new(Random::new(0)))], report).unwrap();
    }
}

#[test]
fn every_route_agrees_with_the_model_that_knows_the_history() {
    let cases = std::env::var("PROPTEST_CASES").map_or(15, |cases| cases.parse().unwrap());
    let mut counts: BTreeMap<Kind, Counts> = BTreeMap::new();
    for seed in 0..cases {
        let mut rng = StdRng::seed_from_u64(seed);
        let base = GAMES[seed as usize % GAMES.len()];
        let usual = if seed % 3 == 0 { 0 } else { rng.random_range(1..=12) };
        let endgame = if seed % 4 == 1 { rng.random_range(1..=6) } else { 0 };
        let repetition = [3, 3, 3, 2, 0].choose(&mut rng).unwrap();
        let words = format!(
            "{base} no-progress={usual} endgame-no-progress={endgame} repetition={repetition}"
        );
        let game = game(&words);
        let plain_folder = folder();
        let plain = build(
            &crate::support::game(base),
            Scope::default(),
            Detail::Distances,
            plain_folder.path(),
        );
        let mut model = Historic::new(&game);
        let histories =
            Vec::from_iter((0..HISTORIES).map(|_| random_history(&game, &plain, &mut rng)));
        if (1..=5).contains(&usual) {
            for history in &histories {
                assert_eq!(model.value(history), model.minimax_value(history), "{words}");
            }
        }
        for kind in [
            Kind::Distances,
            Kind::Outcomes,
            Kind::LimitTables,
            Kind::BothKinds,
            Kind::Pack,
            Kind::OwnPack,
        ] {
            let folder = folder();
            make(kind, &words, folder.path());
            let mut trial = Trial {
                words: &words,
                game: &game,
                kind,
                folder: folder.path(),
                service: api::service(&game, folder.path()),
                plain: &plain,
                model: &mut model,
                counts: counts.entry(kind).or_default(),
            };
            histories.iter().for_each(|history| trial.check_requests(history));
            histories[..2].iter().for_each(|history| trial.check_commands(history));
            trial.check_positions(&mut rng);
            trial.check_a_match(seed);
        }
    }
    println!("{counts:#?}");
    assert!(counts.values().all(|counts| counts.overturned > 100 && counts.known > counts.unknown));
}
