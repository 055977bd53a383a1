//! Reads tables that are changed in any layer: their bytes, or, under valid checksums, their
//! headers, counts, frames and values.
//!
//! Nothing may crash, and a table that passes `verify` must give the true values.
#![no_main]

#[path = "../../tests/support/forge.rs"]
mod forge;

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use forge::{Forgery, seal_header};
use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Plan, Scope};
use morris_tb::verify::Verifier;
use morris_tb::{Game, Position, Subspace, Tables, Value};

/// Tables of one block, of several, and of several spans, and a derived layer.
const SUBSPACES: [&str; 4] = ["1-1-4-4", "3-3-0-0", "4-4-0-0", "4-5-1-0"];

struct Case {
    subspace: Subspace,
    files: [(PathBuf, Forgery); 2],
    positions: Vec<Position>,
    values: Vec<Option<Value>>,
}

static WORLD: LazyLock<(Game, tempfile::TempDir, [Case; 4])> = LazyLock::new(|| {
    let game = Game::named("five").unwrap();
    let root = tempfile::tempdir().unwrap();
    let plan = Plan::new(&game, Scope::default(), Detail::Distances).unwrap();
    Build::new(plan, &root).unwrap().run(&morris_tb::Job::new()).unwrap();
    let tables = Tables::open(&game, &root).unwrap();
    let cases = SUBSPACES.map(|name| {
        let subspace = name.parse().unwrap();
        let index = tables.index();
        let files = ["wdl", "dtm"].map(|kind| {
            let path = tables.folder().unwrap().join(format!("{name}.{kind}"));
            (path.clone(), Forgery::read(&fs::read(path).unwrap()))
        });
        let ranks = (0..=8).map(|eighth| (index.len(subspace) - 1) * eighth / 8);
        let positions: Vec<_> = ranks.filter_map(|rank| index.unrank(subspace, rank)).collect();
        Case { subspace, files, values: tables.values(&positions).unwrap(), positions }
    });
    (game, root, cases)
});

/// Five bytes: the file and the layer, the block and the action, the place, and a byte.
#[derive(Clone, Copy)]
struct Edit([u8; 5]);

impl Edit {
    fn block(self, blocks: usize) -> usize {
        usize::from(self.0[1] >> 2) % blocks.max(1)
    }

    fn apply(self, bytes: &mut Vec<u8>) {
        let [_, action, low, high, byte] = self.0;
        let at = usize::from(u16::from_le_bytes([low, high])) % bytes.len().max(1);
        match action & 3 {
            0 | 1 if at < bytes.len() => bytes[at] = byte,
            2 => bytes.truncate(at),
            _ => bytes.insert(at, byte),
        }
    }
}

fn forge(mut file: Forgery, edits: &[Edit]) -> Vec<u8> {
    let layer = |layer| edits.iter().copied().filter(move |edit| (edit.0[0] >> 1) % 5 == layer);
    let blocks = file.blocks.len();
    if blocks > 0 {
        for edit in layer(0) {
            edit.apply(&mut file.blocks[edit.block(blocks)]);
        }
    }
    for Edit([_, action, low, high, byte]) in layer(1) {
        let at = usize::from(u16::from_le_bytes([low, high]));
        file.counts.resize(if action & 1 == 0 { at + 1 } else { file.counts.len().max(at + 1) }, 0);
        file.counts[at] = u64::from(byte) << (action >> 2);
    }
    let mut bytes = file.to_bytes_with(|block, frame| {
        for edit in layer(2).filter(|edit| edit.block(blocks) == block) {
            edit.apply(frame);
        }
    });
    for Edit([.., at, _, byte]) in layer(3) {
        bytes[usize::from(at) % 80] = byte;
    }
    seal_header(&mut bytes, file.counts.len());
    for edit in layer(4) {
        edit.apply(&mut bytes);
    }
    bytes
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (game, root, cases) = &*WORLD;
    let Some((&choice, rest)) = data.split_first() else { return };
    let Case { subspace, files, positions, values } = &cases[usize::from(choice) % cases.len()];
    for (kind, (path, file)) in (0..).zip(files) {
        let edits = rest.as_chunks().0.iter().filter(|edit| edit[0] & 1 == kind);
        let edits: Vec<_> = edits.copied().map(Edit).collect();
        let raw = choice >> 2 == 62 + kind;
        fs::write(path, if raw { rest.to_vec() } else { forge(file.clone(), &edits) }).unwrap();
    }
    let tables = Tables::open(game, root).unwrap().with_cache_bytes(1 << 18);
    let read = tables.values(positions);
    for position in positions {
        let _ = (tables.outcome(position), tables.value(position));
    }
    let _ = (tables.moves(&positions[4]), tables.stats(*subspace), tables.histogram(*subspace));
    // These read the whole table, so they get a small share of the inputs.
    if choice >> 2 == 1 {
        let _ = tables.find(*subspace, Value::win(5), 2);
        let verifier = Verifier::new(game, root).unwrap().only(&[*subspace]).unwrap();
        if verifier
            .with_resume(false)
            .run(&morris_tb::Job::new())
            .is_ok_and(|report| report.passed())
        {
            assert_eq!(&read.unwrap(), values);
        }
    }
    drop(tables);
    for (path, file) in files {
        fs::write(path, file.to_bytes()).unwrap();
    }
});
