//! `morris tables`

use std::fs;
use std::path::{Path, PathBuf};

use morris_tb::Game;
use serde_json::json;

use crate::support::{built, copy_folder, five_folder, fixture, json, quoted, refusal, run, text};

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
    let copied = json(five_folder(), &copy, "");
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
    assert_eq!(json(five_folder(), &copy, "")["files"], 1);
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

/// Packs or copies into `to`, and gives the rule set's folder there.
fn write(from: &Path, command: &str, to: &Path) -> PathBuf {
    json(from, &format!("tables {command} --to {}", quoted(to)), "")["folder"]
        .as_str()
        .unwrap()
        .into()
}

/// A pack of version 1 has some ordinary tables, its guides. Never rebuild these files.
#[test]
fn guides_belong_to_their_pack_until_it_is_renewed_and_the_users_files_to_no_one() {
    let temporary = tempfile::tempdir().unwrap();
    let [full, root] = ["full", "pack"].map(|name| temporary.path().join(name));
    text(&full, "build --variant seven --no-distances", "");
    copy_folder(&fixture("pack-v1-guides"), &root);
    let folder = root.join(json(&root, "tables list", "")[0]["name"].as_str().unwrap());
    let player = || {
        let result = json(&root, "match --variant seven perfect random --games 1", "");
        result["players"][0]["name"].clone()
    };
    assert_eq!(player(), "safe");
    assert!(json(&root, "probe --variant seven", "")["wait"].is_null());
    let every_entry = format!("verify --variant seven --against {}", quoted(&full));
    assert_eq!(json(&root, &every_entry, "")["passed"], true);
    let guide = folder.join("3-4-0-0.dtm");
    assert_eq!(json(&root, "tables list", "")[0]["tables"], 0);
    let narrower = format!("tables pack --variant seven --rule men=5 --to {}", quoted(&root));
    assert!(refusal(&full, &narrower, 2).contains("has a pack that covers"));
    assert_eq!(json(&root, "tables drop-distances --variant seven --yes", "")["files"], 0);

    text(&root, "build --variant seven --max-total 7", "");
    let own = folder.join("3-3-0-0.keep.dtm");
    fs::write(&own, "mine").unwrap();
    text(&root, "tables drop-distances --variant seven --yes", "");
    assert!(guide.exists() && own.exists() && !folder.join("3-3-0-0.dtm").exists());
    assert_eq!(json(&root, "tables list", "")[0]["foreign"], json!(["3-3-0-0.keep.dtm"]));
    let verify = format!("verify --variant seven --sample 100 --against {}", quoted(&full));
    assert_eq!(json(&root, &verify, "")["passed"], true);

    fs::remove_file(&guide).unwrap();
    assert!(refusal(&root, "verify --variant seven --quick", 1).contains("3-4-0-0.dtm"));
    write(&full, "pack --variant seven", &root);
    assert_eq!(player(), "perfect");
    assert_eq!(json(&root, "probe --variant seven", "")["wait"], 1);
    assert!(own.exists() && folder.join("3-4-0-0.wdl").exists());
}

#[test]
fn renewing_a_pack_removes_its_guides() {
    let full = built(&["--variant seven --no-distances"]);
    let root = tempfile::tempdir().unwrap();
    copy_folder(&fixture("pack-v1-guides"), root.path());
    let folder = write(full.path(), "pack --variant seven", root.path());
    assert!(!folder.join("3-4-0-0.wdl").exists() && !folder.join("3-4-0-0.dtm").exists());
    let verify = format!("verify --variant seven --against {}", quoted(full.path()));
    assert_eq!(json(root.path(), &verify, "")["passed"], true);
}

#[test]
fn a_copy_still_passes_once_its_distances_are_dropped() {
    let temporary = tempfile::tempdir().unwrap();
    let root = temporary.path();
    write(five_folder(), "copy --variant five", root);
    text(root, "tables drop-distances --variant five --yes", "");
    assert_eq!(json(root, "verify --variant five --quick", "")["lost"], json!([]));
}

#[test]
fn no_output_takes_the_place_of_a_folders_file() {
    let temporary = tempfile::tempdir().unwrap();
    let root = temporary.path();
    let folder = write(five_folder(), "pack --variant five", root);
    let names = ["5-5-0-0.pack", "pack.index", "4-4-0-0.wdl", "tables.manifest", "variant.toml"];
    let commands = ["openings --out", "find --subspace 4-4-0-0 --zugzwang --sheet", "probe --svg"];
    for (name, command) in names.iter().flat_map(|name| commands.map(|command| (name, command))) {
        let path = folder.join(name);
        let before = fs::read(&path).ok();
        let err = refusal(five_folder(), &format!("{command} {} --variant five", quoted(&path)), 2);
        assert!(err.contains("not an output") && fs::read(&path).ok() == before, "{err}");
    }

    let variant = folder.join("variant.toml");
    let own = format!("# Mine\n{}", fs::read_to_string(&variant).unwrap());
    fs::write(&variant, &own).unwrap();
    for command in ["copy", "pack"] {
        let onto = format!("tables {command} --variant {} --to {}", quoted(&variant), quoted(root));
        assert!(refusal(five_folder(), &onto, 2).contains("both the input and the output"));
        write(five_folder(), &format!("{command} --variant five"), root);
    }
    assert_eq!(fs::read_to_string(&variant).unwrap(), own);
}

#[test]
fn a_list_says_what_is_there_and_for_which_starts() {
    let temporary = tempfile::tempdir().unwrap();
    let [pack, limited] = ["pack", "limited"].map(|name| temporary.path().join(name));
    let folder = write(five_folder(), "pack --variant five", &pack);
    let set = &json(&pack, "tables list", "")[0];
    assert_eq!((&set["tables"], &set["pack_starts"]), (&json!(0), &json!(["five"])));
    assert!(!text(&pack, "tables list", "").contains("scattered"));
    let copy = format!("tables copy --variant five --to {}", quoted(&limited));
    assert!(refusal(&pack, &copy, 1).contains("a pack cannot take the place of tables"));
    fs::remove_file(folder.join("0-0-5-5.pack")).unwrap();
    assert!(text(&pack, "tables list", "").contains("the pack is damaged: it lacks 1 file"));
    assert_eq!(json(five_folder(), "tables list", "")[0]["starts"], json!(["five"]));

    text(&limited, "build --variant three --rule no-progress=9", "");
    let folder = fs::read_dir(&limited).unwrap().next().unwrap().unwrap().path();
    for file in
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).filter(|p| p.is_file())
    {
        fs::remove_file(file).unwrap();
    }
    let listed = text(&limited, "tables list", "");
    assert!(listed.contains("limit-9, the whole game: 7 tables"), "{listed}");
}

#[test]
fn options_that_mean_nothing_to_a_command_are_not_offered() {
    for command in ["pack", "export"] {
        let help = text(five_folder(), &format!("tables {command} --help"), "");
        assert!(help.contains("--max-total"));
        assert!(!help.contains("--no-distances") && !help.contains("--limited"), "{help}");
    }
}

#[test]
fn a_move_limit_brings_its_tables_to_every_command() {
    let temporary = tempfile::tempdir().unwrap();
    let [root, to] = ["tables", "copy"].map(|name| temporary.path().join(name));
    let rules = "--variant three --rule no-progress=4";
    let positions = json(&root, &format!("build --dry-run {rules}"), "")["positions"].clone();
    assert_eq!(positions, 2 * 564);
    assert_eq!(
        json(&root, &format!("variants {rules}"), "")["variants"][0]["positions"],
        positions
    );
    assert!(text(&root, &format!("plan {rules}"), "").contains("3-3-0-0.dtz"));
    assert!(json(&root, &format!("build {rules}"), "")["limited_start"].is_object());
    write(&root, &format!("copy {rules}"), &to);
    assert_eq!(json(&to, "tables list", "")[0]["limits"]["limit-4"]["starts"], json!(["three"]));
}
