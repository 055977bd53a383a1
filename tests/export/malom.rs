//! The export for Malom and Sanmill, against a plain reader of their format.

use std::fs;
use std::path::Path;

use morris_tb::game::PointSet;
use morris_tb::{Game, Outcome, Subspace, Tables, open_tables};

use crate::support::{json, quoted, refusal, run, text};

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
    let tables = open_tables(&Game::standard(), &folder).unwrap();
    let arguments =
        ["tables", "export", "--format", "malom", "--to", to.to_str().unwrap(), "--max-total", "7"];
    let (status, _, err) = run(&folder, &arguments, "");
    assert!(status == 0 && !err.contains("warning"), "{err}");
    let list = fs::read_to_string(to.join("std.secval")).unwrap();
    assert!(list.starts_with("virt_loss_val: -299\nvirt_win_val: 299\n498\n"));
    // As Malom's authors published them.
    assert!(list.contains("\n3 4 0 0  40\n") && list.contains("\n3 3 1 0  97\n"));
    compare(&tables, &to, Subspace::new(3, 3, 0, 0), 0);
    compare(&tables, &to, Subspace::new(3, 4, 0, 0), 40);

    let list = list.replace("\n3 4 0 0  40\n", "\n3 4 0 0  -27\n").replace('\n', "\r\n");
    fs::write(to.join("std.secval"), &list).unwrap();
    fs::write(to.join("std_3_4_0_0.sec2"), "cut off").unwrap();
    let (status, out, err) = run(&folder, &arguments, "");
    assert!(status == 0 && out.contains("Wrote 1 sector"), "{out}{err}");
    compare(&tables, &to, Subspace::new(3, 4, 0, 0), -27);
    compare(&tables, &to, Subspace::new(3, 3, 1, 0), 97);
    assert_eq!(fs::read_to_string(to.join("std.secval")).unwrap(), list);

    let (status, _, err) =
        run(&folder, &[&arguments[..], &["--rule", "flying=false"]].concat(), "");
    assert!(status == 2 && err.contains("read only the rules"), "{err}");
    let (status, _, err) = run(&folder, &arguments[..6], "");
    assert!(status == 1 && err.contains("lacks the table"), "{err}");
}

/// The export of 3-3-0-0 alone.
fn smallest(options: &str, to: &Path) -> String {
    format!("tables export --phase moving --max-total 6 {options} --to {}", quoted(to))
}

#[test]
fn a_sector_of_another_writer_stays_if_it_is_right_and_is_refused_if_not() {
    let temporary = tempfile::tempdir().unwrap();
    let [folder, to] = ["tables", "strong"].map(|name| temporary.path().join(name));
    text(&folder, "build --max-total 6 --phase moving", "");
    let export = smallest("--format sanmill", &to);
    text(&folder, &export, "");
    fs::remove_file(to.join("std.exported")).unwrap();
    let path = to.join("std_3_3_0_0.sec2");
    let mut file = fs::read(&path).unwrap();
    let (slots, _) = file[64..].as_chunks_mut::<3>();
    // A ranked draw, and a pointer to another slot.
    *slots.iter_mut().find(|slot| **slot == [0; 3]).unwrap() = [7, 0, 0];
    slots[1] = [0, 0xf0, 0xff];
    fs::write(&path, &file).unwrap();
    assert_eq!(json(&folder, &export, "")["skipped"], 1);
    assert!(fs::read(&path).unwrap() == file);

    // Every win is immediate, as without distances.
    let (slots, _) = file[64..].as_chunks_mut::<3>();
    for slot in slots.iter_mut().filter(|slot| slot[0] == 0x2b) {
        *slot = [0x2b, 0x11, 0];
    }
    fs::write(&path, &file).unwrap();
    assert!(refusal(&folder, &export, 2).contains("std_3_3_0_0.sec2 has other values"));
    assert!(fs::read(&path).unwrap() == file);
    assert!(refusal(&folder, &format!("{export} --no-distances"), 2).contains("--no-distances"));

    let list = fs::read_to_string(to.join("std.secval")).unwrap();
    let zero = |line: &str| {
        line.split_once("  ").map_or(format!("{line}\n"), |(s, _)| format!("{s}  0\n"))
    };
    fs::write(to.join("std.secval"), list.lines().map(zero).collect::<String>()).unwrap();
    assert!(refusal(&folder, &export, 2).contains("its values are all 0"));
    fs::remove_file(path).unwrap();
    text(&folder, &export, "");
    assert_eq!(fs::read_to_string(to.join("std.secval")).unwrap(), list);
}

#[test]
fn each_program_gets_its_own_rules_and_a_folder_never_has_both() {
    let temporary = tempfile::tempdir().unwrap();
    let [folder, to] = ["tables", "strong"].map(|name| temporary.path().join(name));
    let build = "build --variant twelve --max-total 6 --phase moving";
    text(&folder, build, "");
    let [malom, sanmill] = ["malom", "sanmill"]
        .map(|name| smallest(&format!("--variant twelve --format {name}"), &to));
    assert!(refusal(&folder, &malom, 2).contains("needs the published file") && !to.exists());

    fs::create_dir(&to).unwrap();
    fs::write(
        to.join("mora.secval"),
        "virt_loss_val: -704\nvirt_win_val: 704\n2\n3 3 0 0 0\n3 4 0 0 5\n",
    )
    .unwrap();
    assert!(refusal(&folder, &sanmill, 1).contains("--rule full-board=loss"));
    assert!(
        refusal(&folder, &format!("{malom} --rule full-board=loss"), 2)
            .contains("--format sanmill")
    );
    text(&folder, &format!("{build} --rule full-board=loss"), "");
    text(&folder, &malom, "");
    // Never rewrite this fixture.
    let frozen = include_str!("../fixtures/v1.exported");
    assert!(fs::read_to_string(to.join("mora.exported")).unwrap().lines().eq(frozen.lines()));
    fs::write(to.join("mora.exported"), frozen).unwrap();
    assert!(refusal(&folder, &sanmill, 2).contains("the other program's rules"));

    fs::remove_file(to.join("mora_3_3_0_0.sec2")).unwrap();
    assert_eq!(json(&folder, &sanmill, "")["sectors"], 1);
    assert!(refusal(&folder, &malom, 2).contains("the other program's rules"));
}

#[test]
fn rules_that_the_format_cannot_express_are_refused() {
    let temporary = tempfile::tempdir().unwrap();
    let to = temporary.path().join("strong");
    for game in ["--variant morabaraba", "--variant dooz", "--rule swing-ban=in-mill"] {
        let err = refusal(temporary.path(), &smallest(&format!("{game} --format sanmill"), &to), 2);
        assert!(err.contains("only the rules of") && !to.exists(), "{err}");
    }
}

#[test]
fn an_export_from_a_pack_writes_nothing() {
    let temporary = tempfile::tempdir().unwrap();
    let [folder, pack, to] = ["tables", "pack", "strong"].map(|name| temporary.path().join(name));
    text(&folder, "build --max-total 6 --phase moving", "");
    text(&folder, &format!("tables pack --max-total 6 --phase moving --to {}", quoted(&pack)), "");
    let err = refusal(&pack, &smallest("--format sanmill", &to), 1);
    assert!(err.contains("a pack cannot take the place of tables") && !to.exists(), "{err}");
}

#[test]
fn whole_exports_have_the_published_sizes() {
    let folder = tempfile::tempdir().unwrap();
    for (variant, sectors, bytes) in
        [("standard", 498, 83_582_099_742u64), ("twelve", 1216, 348_104_261_555)]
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

    use morris_tb::internal::dataset::{Sampler, Source};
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
            &format!("tables export --format sanmill {part} --to {}", quoted(&to)),
            "",
        );
        list_only_the_present(&to);

        let game = Game::standard();
        let tables = open_tables(&game, folder.path()).unwrap();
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
