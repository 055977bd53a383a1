//! A pack is read and checked a piece at a time.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, io};

use morris_tb::answers::Probe;
use morris_tb::game::History;
use morris_tb::source::{ReadAt, Source};
use morris_tb::{Error, Game, Position, Result, Tables};
use morris_tb_core::internal::table::pack::Frame;

use crate::support::{built, five_folder, folder, game, json, quoted, run_line, subspace};

/// A file's name, and the offset and length of a read.
type Read = (String, u64, usize);

#[derive(Default)]
struct Reads {
    fetched: BTreeSet<Read>,
    wanted: BTreeSet<Read>,
}

/// As in a browser, a read fails until its bytes have been fetched.
struct Fetching(PathBuf, Arc<Mutex<Reads>>);

struct FetchedFile {
    name: String,
    bytes: Vec<u8>,
    reads: Arc<Mutex<Reads>>,
}

impl Source for Fetching {
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn ReadAt>>> {
        let file = |bytes| FetchedFile { name: name.to_owned(), bytes, reads: self.1.clone() };
        Ok(fs::read(self.0.join(name)).ok().map(|bytes| Box::new(file(bytes)) as _))
    }

    fn is_slow(&self) -> bool {
        true
    }
}

impl ReadAt for FetchedFile {
    fn size(&self) -> u64 {
        self.bytes.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let read = (self.name.clone(), offset, buffer.len());
        let mut reads = self.reads.lock().unwrap();
        if !reads.fetched.contains(&read) {
            reads.wanted.insert(read);
            return Err(io::ErrorKind::WouldBlock.into());
        }
        buffer.copy_from_slice(&self.bytes[offset as usize..][..buffer.len()]);
        Ok(())
    }
}

/// The folder of the new pack's rule set.
fn pack(full: &Path, options: &str, to: &Path) -> PathBuf {
    let packed = json(full, &format!("tables pack {options} --to {}", quoted(to)), "");
    packed["folder"].as_str().unwrap().into()
}

fn probe(tables: &Tables, position: Position) -> Result<Probe> {
    Probe::new(tables, &History::new(tables.game(), position).into())
}

fn spread(tables: &Tables, name: &str, count: u64) -> Vec<Position> {
    let step = tables.index().len(subspace(name)) / count;
    (0..count).filter_map(|number| tables.index().unrank(subspace(name), number * step)).collect()
}

#[test]
fn a_search_asks_for_many_pieces_at_once_and_keeps_nothing_that_it_guessed() {
    let part = "--rule flying=false --phase moving --max-total 9";
    let full = built(&[&format!("--no-distances {part}")]);
    let to = folder();
    pack(full.path(), part, to.path());
    let game = game("standard flying=false");
    let whole = Tables::open(&game, to.path()).unwrap();
    let mut most_at_once = 0;
    for positions in spread(&whole, "5-4-0-0", 150).chunks(10) {
        let reads = Arc::new(Mutex::default());
        let tables = Tables::from_source(&game, Fetching(to.path().to_owned(), reads.clone()));
        for &position in positions {
            let answer = loop {
                let answer = probe(&tables, position);
                let Reads { fetched, wanted } = &mut *reads.lock().unwrap();
                if wanted.is_empty() {
                    break answer.unwrap();
                }
                most_at_once = most_at_once.max(wanted.len());
                // An answer must be right even if it comes while pieces are missing.
                assert!(answer.is_err() || answer.ok() == probe(&whole, position).ok());
                fetched.append(wanted);
            };
            assert_eq!(answer, probe(&whole, position).unwrap());
        }
    }
    assert!(most_at_once > 3, "{most_at_once}");
}

#[test]
fn damage_anywhere_gives_an_error_or_the_right_answer() {
    let to = folder();
    let file = pack(five_folder(), "--variant five", to.path()).join("5-5-0-0.pack");
    let game = Game::named("five").unwrap();
    let open = || Tables::open(&game, to.path()).unwrap();
    let positions = spread(&open(), "5-5-0-0", 30);
    let answers = |tables: Tables| Vec::from_iter(positions.iter().map(|&p| probe(&tables, p)));
    let right = Vec::from_iter(answers(open()).into_iter().map(Result::unwrap));
    let sound = fs::read(&file).unwrap();
    for place in (0..sound.len()).rev().step_by(sound.len() / 40) {
        let mut flipped = sound.clone();
        flipped[place] ^= 1;
        for bytes in [&flipped[..], &sound[..place]] {
            fs::write(&file, bytes).unwrap();
            let answers = answers(open());
            assert!(answers.iter().any(Result::is_err), "{place}");
            for (answer, right) in answers.into_iter().zip(&right) {
                assert!(matches!(answer, Err(Error::Corrupt { .. })) || answer.unwrap() == *right);
            }
        }
    }
}

/// Changes a byte near the end of a file, and makes its checksums fit. `from_last` counts pieces.
fn forge(file: &Path, identity: u64, from_last: usize) {
    let bytes = fs::read(file).unwrap();
    let number = |bytes: &[u8]| u32::from_le_bytes(bytes[..4].try_into().unwrap()) as usize;
    let mut head = bytes[24..][..number(&bytes[20..])].to_vec();
    let mut pieces = bytes[24 + head.len() + 8..].to_vec();
    let mut end = pieces.len();
    for (place, line) in head.rchunks_mut(16).take(from_last + 1).enumerate() {
        let start = end - number(line) - number(&line[4..]);
        if place == from_last {
            pieces[end - 40] ^= 0xff;
            line[8..]
                .copy_from_slice(&xxhash_rust::xxh3::xxh3_64(&pieces[start..end]).to_le_bytes());
        }
        end = start;
    }
    fs::write(file, [Frame::seal(identity, &head), pieces].concat()).unwrap();
}

#[test]
fn a_wrong_outcome_or_wait_with_right_checksums_shows_beside_the_tables() {
    let game = Game::named("five").unwrap();
    // The file has one piece of outcomes, and then one of waits.
    for from_last in [0, 1] {
        let to = folder();
        let file = pack(five_folder(), "--variant five", to.path()).join("5-5-0-0.pack");
        let sound = fs::read(&file).unwrap();
        forge(&file, game.identity(), from_last);
        let verify =
            |options: &str| run_line(to.path(), &format!("verify --variant five {options}"), "");
        assert_eq!(verify("--quick").0, 0);
        let (status, _, message) = verify(&format!("--against {}", quoted(five_folder())));
        assert!(status == 1 && message.contains("the pack and the tables differ at"), "{message}");
        pack(five_folder(), "--variant five", to.path());
        assert!(fs::read(&file).unwrap() == sound);
    }
}
