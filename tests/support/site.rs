//! Temporary folders of tables for tests that damage, forge or interrupt them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Plan, Scope};
use morris_tb::verify::Verifier;
use morris_tb::{Game, Job, Position, Subspace, Tables, Value, open_tables};
use tempfile::TempDir;

use super::forge::{Forgery, seal_header};
use super::{MORRIS, copy_folder, five_folder};

pub type Files = BTreeMap<String, Vec<u8>>;

/// Five Men's Morris: the smallest built-in game with derived layers and tables of many blocks.
pub static FIVE: LazyLock<Files> = LazyLock::new(|| {
    let site = Site::new("five");
    copy_folder(five_folder(), site.root.path());
    site.files()
});

/// A temporary folder of tables for one game.
pub struct Site {
    pub root: TempDir,
    pub game: Game,
    variant: String,
}

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn passes(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self
    }

    #[track_caller]
    pub fn fails(self, status: i32, words: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.out, self.err);
        words.iter().for_each(|word| assert!(self.err.contains(word), "{word}: {}", self.err));
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }

    /// The units that a `build --json` solved.
    pub fn built(&self) -> Vec<String> {
        serde_json::from_value(self.json()["built"].take()).unwrap()
    }
}

impl Site {
    pub fn new(variant: &str) -> Self {
        Self { variant: variant.into(), ..Self::of(Game::named(variant).unwrap()) }
    }

    /// For the library only.
    pub fn of(game: Game) -> Self {
        Self { root: tempfile::tempdir().unwrap(), game, variant: String::new() }
    }

    /// A copy of [`FIVE`].
    pub fn five() -> Self {
        let site = Self::new("five");
        let folder = site.folder();
        fs::create_dir(&folder).unwrap();
        FIVE.iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
        site
    }

    pub fn built(self, detail: Detail) -> Self {
        let plan = Plan::new(&self.game, Scope::default(), detail).unwrap();
        Build::new(plan, &self.root).unwrap().run(&Job::new()).unwrap();
        self
    }

    /// The new folder that a command such as `tables copy` writes from this one.
    pub fn written(&self, command: &[&str]) -> Self {
        let target = Self::new(&self.variant);
        self.run(&[command, &["--to", target.name()]].concat()).passes();
        target
    }

    /// The folder of tables, as an argument.
    pub fn name(&self) -> &str {
        self.root.path().to_str().unwrap()
    }

    pub fn tables(&self) -> Tables {
        open_tables(&self.game, &self.root).unwrap().without_embedded()
    }

    pub fn verifier(&self) -> Verifier {
        Verifier::new(&self.game, &self.root).unwrap()
    }

    pub fn folder(&self) -> PathBuf {
        self.tables().folder().unwrap().to_owned()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    /// Something of each file in the folder, unless the file is gone by then.
    fn each<T>(&self, read: impl Fn(&Path) -> std::io::Result<T>) -> BTreeMap<String, T> {
        let entries = fs::read_dir(self.folder()).into_iter().flatten().flatten();
        let read =
            |e: fs::DirEntry| Some((e.file_name().into_string().ok()?, read(&e.path()).ok()?));
        entries.filter_map(read).collect()
    }

    pub fn files(&self) -> Files {
        self.each(|path| fs::read(path))
    }

    /// The finished files, which must be those of `whole`, with the times of their writing.
    #[track_caller]
    pub fn finished(&self, whole: &Files) -> BTreeMap<String, SystemTime> {
        let mut files = self.each(|path| Ok((fs::read(path)?, path.metadata()?.modified()?)));
        files.retain(|name, _| is_table(name));
        files.iter().for_each(|(name, file)| assert!(file.0 == whole[name], "{name}"));
        files.into_iter().map(|(name, (_, time))| (name, time)).collect()
    }

    /// Waits until a build has put so many files in place, or has ended.
    pub fn wait_for(&self, files: usize, build: &mut Child) {
        let count = || self.each(|_| Ok(())).keys().filter(|name| is_table(name)).count();
        while count() < files && build.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Adds this site's options to a command that runs the program.
    pub fn start_with(&self, command: &mut Command, args: &[&str]) -> Child {
        command.args(args).args(["--variant", &self.variant, "--tables"]).arg(self.root.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn start(&self, args: &[&str]) -> Child {
        self.start_with(&mut Command::new(MORRIS), args)
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(self.start(args))
    }

    pub fn forge(&self, name: &str, change: impl FnOnce(&mut Forgery)) {
        let path = self.path(name);
        let mut forgery = Forgery::read(&fs::read(&path).unwrap());
        change(&mut forgery);
        fs::write(path, forgery.to_bytes()).unwrap();
    }

    /// A subspace's positions with their values, by rank.
    pub fn entries(&self, subspace: Subspace) -> Vec<(Position, Value)> {
        let tables = self.tables();
        let all: Vec<_> = (0..).map_while(|rank| tables.index().unrank(subspace, rank)).collect();
        all.iter().copied().zip(tables.values(&all).unwrap().into_iter().flatten()).collect()
    }
}

fn is_table(name: &str) -> bool {
    name.ends_with(".wdl") || name.ends_with(".dtm")
}

/// A file with other bytes in its header, under a valid checksum.
pub fn with_header(file: &[u8], at: usize, bytes: &[u8]) -> Vec<u8> {
    let counts = Forgery::read(file).counts.len();
    let mut file = file.to_vec();
    file[at..][..bytes.len()].copy_from_slice(bytes);
    seal_header(&mut file, counts);
    file
}
