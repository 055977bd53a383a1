//! Folders of tables that are built once, and that many tests read. No test may change one.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use morris_tb::{Tables, open_tables};

use super::{FOUR, MORRIS, THREE, game, text};

/// The folder of this name, which `fill` fills unless an earlier call has.
///
/// cargo-nextest runs each test in a process of its own. So a file lock guards the folder, and a
/// stamp beside it says which programs filled it. Each name must belong to one `fill`.
pub fn shared(name: &str, fill: impl FnOnce(&Path)) -> PathBuf {
    let tests = std::env::current_exe().unwrap();
    // Test programs with other features have other names, and may run at the same time.
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(tests.file_stem().unwrap());
    fs::create_dir_all(&root).unwrap();
    let lock = File::create(root.join(format!("{name}.lock"))).unwrap();
    lock.lock().unwrap();

    let folder = root.join(name);
    let stamp_file = root.join(format!("{name}.stamp"));
    let stamp = stamp_of(&tests) + &stamp_of(Path::new(MORRIS));
    let is_current = fs::read_to_string(&stamp_file).is_ok_and(|found| found == stamp);
    if !is_current || !folder.is_dir() {
        // The stamp goes first and comes last, so a folder that is half filled never has one.
        let _ = fs::remove_file(&stamp_file);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).unwrap();
        fill(&folder);
        fs::write(stamp_file, stamp).unwrap();
    }
    folder
}

/// A line that changes whenever the program is linked again.
fn stamp_of(program: &Path) -> String {
    let metadata = program.metadata().unwrap();
    format!("{} {:?}\n", metadata.len(), metadata.modified().unwrap())
}

/// All of Five Men's Morris, which has derived tables.
pub fn five_folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        shared("five", |folder| {
            text(folder, "build --variant five", "");
        })
    });
    &FOLDER
}

/// All of the games [`THREE`] and [`FOUR`].
pub fn small_folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        shared("three-and-four", |folder| {
            for variant in [THREE, FOUR] {
                text(folder, &format!("build {variant}"), "");
            }
        })
    });
    &FOLDER
}

pub fn three_tables() -> Tables {
    open_tables(&game("three"), small_folder()).unwrap()
}

pub fn four_tables() -> Tables {
    open_tables(&game("five men=4"), small_folder()).unwrap()
}

pub fn five_tables() -> Tables {
    open_tables(&game("five"), five_folder()).unwrap()
}
