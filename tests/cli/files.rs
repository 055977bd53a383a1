//! No command costs the user a file.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::{Command, Stdio};

use crate::support::{Desk, MORRIS, RACE, THREE, small_folder};

const BOTH: &str = "both the input and the output";

impl Desk {
    /// Runs a shell script in which `morris` is the program. Gives its messages.
    #[track_caller]
    fn shell(&self, script: &str, status: i32) -> String {
        let mut shell = assert_cmd::Command::new("sh");
        shell.arg("-c").arg(format!("morris() {{ \"$MORRIS\" \"$@\"; }}; {script}"));
        shell.env("MORRIS", MORRIS).env("MORRIS_TABLES", small_folder());
        let done = shell.current_dir(&self.0).assert().code(status);
        String::from_utf8_lossy(&done.get_output().stderr).into_owned()
    }

    /// The name and content of each file.
    fn contents(&self) -> Vec<(String, Vec<u8>)> {
        let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        let files = paths.filter(|path| path.is_file());
        let mut all: Vec<_> =
            files.map(|path| (path.display().to_string(), fs::read(path).unwrap())).collect();
        all.sort();
        all
    }

    /// Each script must fail in this way, and change no file.
    #[track_caller]
    fn survives(&self, status: i32, cause: &str, scripts: &[&str]) {
        let before = self.contents();
        for script in scripts {
            let message = self.shell(script, status);
            assert!(message.contains(cause), "{script}: {message}");
            assert!(self.contents() == before, "{script}");
        }
    }

    fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().permissions().mode() & 0o777
    }
}

#[test]
fn no_input_is_an_output_under_any_name() {
    let desk = Desk::new();
    desk.write("d", RACE);
    desk.write("w", "# no changes\n");
    desk.write("v.toml", desk.text("variants show three"));
    desk.run(&format!("train matchbox {THREE} --games 10 --out m"), 0);
    desk.shell("ln d hard; ln -s d soft", 0);
    let scripts = [
        "morris dataset expand d --out ./d",
        "morris dataset expand - --out d < d",
        "morris dataset expand d --out hard",
        "morris dataset expand soft --out d",
        "morris dataset expand d >> d",
        "morris probe --batch d >> d",
        "morris dataset grade - --verdicts soft < hard",
        "morris dataset export --variant v.toml --out v.toml",
        "morris match matchbox:m random --variant three --records m",
        "morris match engine:weights=w random --records w",
        "morris match random 'uci:sh w' --records w",
        "morris verify --variant v.toml --write-manifest v.toml",
        "morris match engine:experience=. random --records $(morris experience --experience . | cut -d: -f1)",
        #[cfg(feature = "network")]
        "morris train network --out n --data d --plot d",
    ];
    desk.survives(2, BOTH, &scripts);
    let table = "touch t/3-3-0-0.wdl; morris dataset export --out t/3-3-0-0.wdl";
    desk.survives(2, "is a table", &[&format!("mkdir t; {table}")]);
}

#[test]
fn two_outputs_are_two_files() {
    let desk = Desk::new();
    symlink("m", desk.path("link")).unwrap();
    let train = |plot| format!("morris train matchbox {THREE} --out m --plot {plot}");
    desk.survives(2, "two outputs", &[&train("./m"), &train("link")]);
}

#[test]
fn a_place_that_takes_no_file_is_refused_before_the_work() {
    let endless = [
        "morris match engine:depth=40 random --records no/games",
        "morris match engine:depth=40 random --records .",
        "morris match engine:depth=40 random --records new/",
        "morris verify --write-manifest no/manifest",
        "morris dataset export --count 100000000 --from all --out no/data",
    ];
    Desk::new().survives(2, "is no place for a file", &endless);
}

#[test]
fn a_failed_command_leaves_the_old_file() {
    let desk = Desk::new();
    desk.write("old", "precious");
    desk.write("d", RACE);
    desk.write("words", "no dataset");
    desk.survives(0, "nosuchprog", &["! morris match random uci:nosuchprog --records old"]);
    desk.survives(2, "cannot be read", &["morris dataset expand words --out old"]);
    // Some positions have a table, and their moves lead to one that is missing.
    let partial = "morris build --variant six --tables t --max-total 7 && rm t/*/3-3-0-0.*";
    desk.shell(partial, 0);
    let export = "! morris dataset export --variant six --tables t --from all --out old";
    desk.survives(0, "the tables do not cover", &[export]);
    let full = [
        "ulimit -f 0; morris dataset expand d --out old",
        "ulimit -f 0; morris dataset export --from all --out old",
        "ulimit -f 0; morris match random random --games 2 --records old",
        "ulimit -f 0; morris verify --variant three --quick --write-manifest old",
        "ulimit -f 0; morris dataset export --from all --format parquet --out old",
    ];
    desk.survives(1, "old: File too large", &full);
}

#[test]
fn an_interrupted_command_leaves_the_old_file_and_no_draft() {
    let desk = Desk::new();
    desk.write("old", "precious");
    let before = desk.contents();
    let mut expand = Command::new(MORRIS);
    expand.args(["dataset", "expand", "-", "--out", "old"]).current_dir(&desk.0);
    let mut child = expand.stdin(Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so that the command has begun when the write returns.
    let mut input = child.stdin.take().unwrap();
    input.write_all(format!("{RACE}\n").repeat(10_000).as_bytes()).unwrap();
    assert_eq!(desk.contents().len(), 2);
    desk.shell(&format!("kill -INT {}", child.id()), 0);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(desk.contents(), before);
}

#[test]
fn modes_are_usual_or_kept_and_links_are_followed() {
    let desk = Desk::new();
    desk.write("private", "old");
    fs::set_permissions(desk.path("private"), Permissions::from_mode(0o600)).unwrap();
    symlink("private", desk.path("link")).unwrap();
    symlink("later", desk.path("dangling")).unwrap();
    let export = format!("morris dataset export {THREE} --count 5 --out");
    desk.shell(&format!("umask 027; {export} link && {export} dangling && {export} new"), 0);
    assert_eq!(["private", "later", "new"].map(|name| desk.mode(name)), [0o600, 0o640, 0o640]);
    assert!(desk.path("link").is_symlink() && desk.path("dangling").is_symlink());
    assert_eq!([desk.read("private"), desk.read("later")], [desk.read("new"), desk.read("new")]);

    let learn = "morris match engine:depth=2,experience=. random --games 2 --variant three";
    desk.shell(&format!("umask 022; {learn} && mv *.experience learned"), 0);
    assert_eq!(desk.mode("learned"), 0o644);
}

#[test]
fn pipes_and_devices_are_outputs() {
    let desk = Desk::new();
    let export = format!("dataset export {THREE} --count 5");
    let lines = desk.text(&export).into_bytes();
    desk.shell(&format!("mkfifo pipe; cat pipe > got & morris {export} --out pipe; wait"), 0);
    assert!(fs::metadata(desk.path("pipe")).unwrap().file_type().is_fifo());
    assert_eq!(desk.read("got"), lines);
    desk.shell(&format!("morris {export} --out /dev/stdout >> got"), 0);
    desk.shell(&format!("morris {export} --out /dev/fd/3 3>> got"), 0);
    assert_eq!(desk.read("got"), lines.repeat(3));
    desk.shell("morris dataset expand /dev/null --out /dev/null > /dev/null", 0);
}

#[test]
fn play_saves_a_game_beside_the_others() {
    let desk = Desk::new();
    let others = "[White \"Ann\"]\r\n1. a7 {bold} g1\r\n";
    desk.write("games", others);
    desk.write("v.toml", desk.text("variants show standard"));
    desk.write("notes", "Dear diary");
    let play = |lines| format!("printf '{lines}' | morris play --side both --no-experience");
    desk.shell(&play("d6\nsave games\nf4\nsave games\nnew\nb2\nsave games\n"), 0);
    let text = String::from_utf8(desk.read("games")).unwrap();
    let games = morris_tb::Game::standard().parse_records(&text).unwrap();
    let plies: Vec<_> = games.iter().map(|game| game.history().moves().len()).collect();
    assert!(text.starts_with(others.trim_end()) && plies == [2, 2, 1], "{text}");

    desk.survives(0, "other than games", &[&play("save notes\n"), &play("save v.toml\n")]);
    desk.survives(0, BOTH, &[&(play("save v.toml\n") + " --variant v.toml")]);
    let full = format!("ulimit -f 0; {} | grep -q 'w 8 8'", play("d6\nsave games\nf4\n"));
    desk.survives(0, "games: File too large", &[&full]);
}

/// `script` gives the program a terminal. Each key waits for a prompt, which shows that it is read.
#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_at_the_prompt_clears_the_line_and_keeps_the_game() {
    use std::io::Read;

    let desk = Desk::new();
    let mut terminal = Command::new("script");
    terminal.args(["-qec", "exec \"$MORRIS\" play --side both --no-experience", "/dev/null"]);
    terminal.env("MORRIS", MORRIS).env("TERM", "xterm").current_dir(&desk.0);
    let mut child = terminal.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut keyboard = child.stdin.take().unwrap();
    let mut screen = std::io::BufReader::new(child.stdout.take().unwrap()).bytes();
    let steps = [
        (["help.", "White> "], "d6\r"),
        (["In hand", "Black> "], "f4\x03"),
        (["goes on", "Black> "], "save game\r"),
        (["Saved", "Black> "], "quit\r"),
    ];
    for (awaited, keys) in steps {
        for words in awaited {
            let mut seen = Vec::new();
            while !seen.ends_with(words.as_bytes()) {
                seen.push(screen.next().expect("the game goes on").unwrap());
            }
        }
        keyboard.write_all(keys.as_bytes()).unwrap();
    }
    assert!(child.wait().unwrap().success());
    assert!(desk.read("game").ends_with(b"1. d6 *\n"));
}

#[test]
fn an_ending_that_is_no_format_gets_a_warning() {
    let desk = Desk::new();
    let export = |name| desk.shell(&format!("morris dataset export {THREE} --count 5 {name}"), 0);
    assert!(export("--out x.npz").contains(".npz is none of the formats"));
    assert_eq!(export("--out x.txt") + &export("--out y.npz --format nnmm"), "");
    assert_eq!(desk.read("x.npz"), desk.read("x.txt"));
}
