//! `morris tables`

use std::fs;
use std::path::Path;

use morris_tb::Game;

use crate::{five, json, quoted, run, text};

#[test]
fn every_variant_is_written_as_a_file_that_reads_the_same() {
    for name in Game::variant_names() {
        let game = Game::named(name)
            .unwrap()
            .with_rule("full-board=loss")
            .unwrap()
            .with_rule("men=4,3")
            .unwrap();
        let read = Game::from_toml(name, &game.to_toml()).unwrap();
        assert_eq!((read.identity(), read.rules()), (game.identity(), game.rules()), "{name}");
        assert_eq!(read.svg(&read.start()), game.svg(&game.start()));
    }
}

#[test]
fn a_copied_part_works_on_its_own_and_a_second_copy_mends_it() {
    let temporary = tempfile::tempdir().unwrap();
    let to = temporary.path().join("a part");
    let copy = format!("tables copy --variant five --max-total 9 --to {}", quoted(&to));
    let copied = json(five(), &copy, "");
    let folder = Path::new(copied["folder"].as_str().unwrap());
    let [variant, manifest] =
        ["variant.toml", "tables.manifest"].map(|name| quoted(&folder.join(name)));
    let quick = json(&to, &format!("verify --quick --variant {variant} --manifest {manifest}"), "");
    assert_eq!((&quick["passed"], &quick["matching"]), (&true.into(), &copied["files"]));
    assert_eq!(json(&to, "verify --variant five", "")["passed"], true);

    let listed = json(&to, "tables list", "");
    let on_disk: u64 =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert_eq!(
        (&listed[0]["bytes"], &listed[0]["covers"]),
        (&on_disk.into(), &"up to 8 men".into()),
        "{listed}"
    );

    fs::write(folder.join("4-4-0-0.wdl"), "torn").unwrap();
    assert_eq!(json(five(), &copy, "")["files"], 1);
    let (status, _, err) =
        run(&to, &["tables", "copy", "--variant", "five", "--to", to.to_str().unwrap()], "");
    assert!(status == 2 && err.contains("the folder that the tables are in"), "{err}");
}

#[test]
fn distances_are_dropped_only_after_a_yes() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    text(
        folder,
        "build --variant three --rule take-from-mills=true --rule no-progress=9 --limited",
        "",
    );
    let drop = ["tables", "drop-distances", "--variant", "three", "--rule", "take-from-mills=true"];
    for (answer, status, left) in [("", 1, 7), ("no\n", 1, 7), ("Y\r\n", 0, 0)] {
        assert_eq!(run(folder, &drop, answer).0, status);
        let set = &json(folder, "tables list", "")[0];
        assert_eq!((&set["tables"], &set["with_distances"]), (&7.into(), &left.into()));
        assert_eq!(
            (&set["rules"][0], &set["limits"]["limit-9"]["with_distances"]),
            (&"take-from-mills=true".into(), &7.into())
        );
    }
}
