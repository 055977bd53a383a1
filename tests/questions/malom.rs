//! The export for Malom and Sanmill, against a plain reader of their format.

use std::fs;
use std::path::Path;

use morris_tb::game::PointSet;
use morris_tb::{Game, Outcome, Subspace, Tables};

use crate::{json, quoted, run, text};

const POINTS: &str = "a4 a7 d7 g7 g4 g1 d1 a1 b4 b6 d6 f6 f4 f2 d2 b2 c4 c5 d5 e5 e4 e3 d3 c3";

fn sets(men: u8, within: u32) -> impl Iterator<Item = u32> {
    // The next number with as many bits set.
    let next = |&set: &u32| {
        let carried = set + (set & set.wrapping_neg());
        Some(carried | (set ^ carried) >> (2 + set.trailing_zeros()))
    };
    std::iter::successors(Some((1 << men) - 1), next)
        .take_while(|&set| set < 1 << 24)
        .filter(move |set| set & !within == 0)
}

fn is_least(set: u32) -> bool {
    let turns = [0, 2, 4, 6].into_iter().flat_map(|turn| [(turn, 1), (turn, 7)]);
    let mut symmetries = turns.flat_map(|turn| [(turn, false), (turn, true)]);
    symmetries.all(|((turn, sign), inside_out)| {
        let image =
            |bit: u32| 8 * if inside_out { 2 - bit / 8 } else { bit / 8 } + (turn + sign * bit) % 8;
        (0..24).filter(|bit| set >> bit & 1 == 1).map(|bit| 1 << image(bit)).sum::<u32>() >= set
    })
}

/// Compares every slot of a sector whose value in the `.secval` file is `own`.
fn compare(tables: &Tables, to: &Path, sector: Subspace, own: i32) {
    let game = tables.game();
    let points = Vec::from_iter(POINTS.split(' ').map(|name| game.board().point(name).unwrap()));
    let men = |set: u32| {
        (0..24).filter(|bit| set >> bit & 1 == 1).map(|bit| points[bit]).collect::<PointSet>()
    };
    let seeds = sets(sector.mover, u32::MAX).filter(|&set| is_least(set));
    let positions =
        seeds.flat_map(|seed| sets(sector.other, !seed).map(move |other| [seed, other]));
    let positions = Vec::from_iter(positions.map(|sets| sector.position(game, sets.map(men))));
    let file =
        fs::read(to.join(format!("std_{}.sec2", sector.to_string().replace('-', "_")))).unwrap();
    assert_eq!(file[..13], [2, 0, 0, 0, 3, 0, 0, 0, 12, 0, 0, 0, 0]);
    assert_eq!(file.len(), 68 + 3 * positions.len());
    for (slot, value) in file[64..].chunks(3).zip(tables.values(&positions).unwrap()) {
        let number = i32::from_le_bytes([0, slot[0], slot[1], slot[2]]) >> 8;
        let found = match (number << 20 >> 20) + own {
            299 => Outcome::Win,
            -299 => Outcome::Loss,
            0 => Outcome::Draw,
            other => panic!("{other}"),
        };
        assert_eq!(Some(found.in_plies((number >> 12) as u16)), value);
    }
}

#[test]
fn sectors_hold_our_values_relative_to_the_folders_own_list() {
    let temporary = tempfile::tempdir().unwrap();
    let [folder, to] = ["tables", "strong"].map(|name| temporary.path().join(name));
    text(&folder, "build --max-total 7", "");
    let tables = Tables::open(&Game::standard(), &folder).unwrap();
    let arguments =
        ["tables", "export", "--format", "malom", "--to", to.to_str().unwrap(), "--max-total", "7"];
    let (status, _, err) = run(&folder, &arguments, "");
    assert!(status == 0 && err.contains("never mix"), "{err}");
    compare(&tables, &to, Subspace::new(3, 3, 0, 0), 0);

    let list = fs::read_to_string(to.join("std.secval")).unwrap();
    assert!(list.starts_with("virt_loss_val: -299\nvirt_win_val: 299\n498\n"));
    let list = list.replace("\n3 4 0 0  0\n", "\n3 4 0 0  -27\n").replace('\n', "\r\n");
    fs::write(to.join("std.secval"), &list).unwrap();
    fs::write(to.join("std_3_4_0_0.sec2"), "cut off").unwrap();
    let (status, out, err) = run(&folder, &arguments, "");
    assert!(
        status == 0 && out.contains("Wrote 1 sector") && !err.contains("never mix"),
        "{out}{err}"
    );
    compare(&tables, &to, Subspace::new(3, 4, 0, 0), -27);
    compare(&tables, &to, Subspace::new(3, 3, 1, 0), 0);
    assert_eq!(fs::read_to_string(to.join("std.secval")).unwrap(), list);

    let (status, _, err) =
        run(&folder, &[&arguments[..], &["--rule", "flying=false"]].concat(), "");
    assert!(status == 2 && err.contains("read only the rules"), "{err}");
    let (status, _, err) = run(&folder, &arguments[..6], "");
    assert!(status == 1 && err.contains("there is no table"), "{err}");
}

#[test]
fn whole_exports_have_the_published_sizes() {
    let folder = tempfile::tempdir().unwrap();
    for (variant, sectors, bytes) in
        [("standard", 498, 83_582_099_742u64), ("morabaraba", 1216, 348_104_261_555)]
    {
        let export = format!(
            "tables export --format malom --dry-run --variant {variant} --to {}",
            quoted(folder.path())
        );
        let plan = json(folder.path(), &export, "");
        assert_eq!((&plan["sectors"], &plan["bytes"]), (&sectors.into(), &bytes.into()));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

mod sanmill {
    use std::collections::BTreeSet;

    use morris_tb::study::dataset::{Sampler, Source};
    use serde_json::{Value as Json, json};

    use super::*;

    /// Its `data-query` wants a list of only the sectors that are there.
    fn list_only_the_present(folder: &Path) {
        let list = fs::read_to_string(folder.join("std.secval")).unwrap();
        let lines = Vec::from_iter(list.lines());
        let file =
            |line: &str| format!("std_{}.sec2", Vec::from_iter(line.split(' ').take(4)).join("_"));
        let present = Vec::from_iter(
            lines[3..].iter().copied().filter(|line| folder.join(file(line)).exists()),
        );
        let text =
            format!("{}\n{}\n{}\n{}\n", lines[0], lines[1], present.len(), present.join("\n"));
        fs::write(folder.join("std.secval"), text).unwrap();
    }

    #[test]
    #[ignore = "needs Sanmill's tgf, and 1.5 GB"]
    fn tgf_gives_our_values_and_best_moves_from_an_export() {
        let folder = tempfile::tempdir().unwrap();
        let to = folder.path().join("strong");
        let part = "--phase moving --max-total 11";
        text(folder.path(), &format!("build {part}"), "");
        text(
            folder.path(),
            &format!("tables export --format malom {part} --to {}", quoted(&to)),
            "",
        );
        list_only_the_present(&to);

        let game = Game::standard();
        let tables = Tables::open(&game, folder.path()).unwrap();
        let sample = Sampler::new(&tables, Source::All, 1).unwrap().take(1000).unwrap();
        let request = |position| {
            let position = json!({ "rule": "nmm", "initial": game.format_fen(position), "history_origin": "fresh_setup", "actions": [] });
            json!({ "operation": "query_perfect_db", "protocol_version": 1, "database_path": to, "position": position }).to_string() + "\n"
        };
        let requests: String =
            sample.iter().map(|labelled| request(&labelled.example.position)).collect();
        let mut tgf = assert_cmd::Command::new(std::env::var_os("MORRIS_TGF").expect("MORRIS_TGF"));
        let output =
            tgf.args(["mill", "data-query", "--jsonl"]).write_stdin(requests).output().unwrap();
        let answers = String::from_utf8(output.stdout).unwrap();
        assert_eq!(answers.lines().count(), 1000);

        for (labelled, line) in sample.iter().zip(answers.lines()) {
            let answer: Json = serde_json::from_str(line).unwrap();
            let position = labelled.example.position;
            let mut moves = BTreeSet::new();
            for candidate in answer["candidates"].as_array().expect(line) {
                let parts = candidate["full_turn_actions"].as_array().unwrap();
                moves.insert(parts.iter().map(|part| part.as_str().unwrap()).collect::<String>());
                let perfect = &candidate["perfect"];
                assert_eq!(perfect["category"], labelled.value.outcome().to_string(), "{line}");
                assert!(
                    labelled.value.plies().is_none_or(|plies| perfect["steps"] == plies - 1),
                    "{line}"
                );
            }
            let best = labelled.best.iter().map(|&mv| game.format_move(&position, mv)).collect();
            assert_eq!(moves, best, "{}", game.format_position(&position));
        }
    }
}
