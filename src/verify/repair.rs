//! Mending all that a quick check finds wrong with a folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use morris_tb_core::internal::graph;
use morris_tb_core::internal::table::pack::CONTENTS_FILE;
use morris_tb_core::internal::table::{Detail, Label, TableKind};

use super::pack::{self, OnePack};
use super::{Manifest, PackReport, Verifier};
use crate::export::pack::{Packer, readable_index};
use crate::index::Index;
use crate::solve::{Build, Plan, Scope};
use crate::store::disk::remove_file;
use crate::store::{FileKind, Folder, MANIFEST_FILE, with_room_for};
use crate::{Error, Game, Job, Result, Subspace};

/// The faults of one rule set's folder: in its tables, those of every move limit, and its packs.
#[derive(Debug)]
pub struct Repair {
    root: PathBuf,
    faults: Vec<String>,
    sets: Vec<FaultySet>,
    faulty_packs: Vec<Index>,
}

/// The ordinary tables, or those of one limit.
#[derive(Debug)]
struct FaultySet {
    game: Game,
    kind: TableKind,
    /// The files that are damaged, wrong or lost.
    files: Vec<(Subspace, Detail)>,
    has_damaged_manifest: bool,
}

impl Repair {
    /// Checks every block of the units of `scope`, and any pack. It changes nothing.
    pub fn new(game: &Game, root: &Path, scope: Scope, job: &Job) -> Result<Self> {
        let mut repair = Self {
            root: root.to_owned(),
            faults: Vec::new(),
            sets: Vec::new(),
            faulty_packs: Vec::new(),
        };
        let known = Manifest::built_in(game);
        for verifier in Verifier::present(game, root)? {
            let verifier = verifier.within(scope);
            let mut set = FaultySet {
                game: verifier.game().clone(),
                kind: verifier.kind(),
                files: Vec::new(),
                has_damaged_manifest: false,
            };
            for fault in verifier.quick(known.as_ref(), job)?.faults() {
                match FileKind::of(Path::new(&fault.file)).and_then(FileKind::table_file) {
                    Some(file) => set.files.push(file),
                    None => set.has_damaged_manifest = true,
                }
                repair.faults.push(fault.to_string());
            }
            repair.sets.push(set);
        }
        // A job on a cluster touches no other unit's files.
        if scope.only.is_none() {
            for index in pack::indexes(game, root)? {
                let mut report = PackReport::default();
                match OnePack::new(&index, root) {
                    Ok(Some(pack)) => pack.check_files(job, &mut report)?,
                    Ok(None) => {}
                    Err(error @ Error::Corrupt { .. }) => report.faults.push(error.to_string()),
                    Err(error) => return Err(error),
                }
                if !report.faults.is_empty() {
                    repair.faulty_packs.push(index);
                }
                repair.faults.extend(report.faults);
            }
        }
        Ok(repair)
    }

    /// Each file's path and fault.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// Removes the faulty tables a unit at a time, and has `run` run the build of each. A unit whose
    /// inputs are missing is left to a build of the whole game.
    pub fn mend_tables(&self, mut run: impl FnMut(Build) -> Result<()>) -> Result<()> {
        for set in &self.sets {
            let index = set.index();
            let folder = Folder::new(&self.root, &index)?;
            if set.has_damaged_manifest {
                remove_file(&folder.path().join(MANIFEST_FILE))?;
            }
            for files in set.units().values() {
                for &(subspace, detail) in files {
                    remove_file(&folder.path_of(subspace, detail))?;
                }
                match run(Build::new(set.plan(files)?, &self.root)?) {
                    Err(Error::Missing(_)) => {}
                    built => built?,
                }
            }
        }
        Ok(())
    }

    /// Once the tables are built, lists the new files in the folder's manifests, and writes the pack's
    /// faulty files again from the tables beside it.
    pub fn finish(&self, job: &Job) -> Result<()> {
        for set in self.sets.iter().filter(|set| !set.files.is_empty()) {
            let index = set.index();
            let folder = Folder::new(&self.root, &index)?;
            let mut manifest = Manifest::in_folder(&folder, &index)?;
            for &(subspace, detail) in &set.files {
                let label = Label::new(&index, subspace, detail);
                let Some(file) = folder.file(label)? else {
                    let lack = format!("the tables from which to rebuild {}", label.file_name());
                    return Err(folder.catalogue()?.lack(&lack));
                };
                if let Some(manifest) = &mut manifest {
                    manifest.insert(subspace, detail, file.hash());
                }
            }
            if let Some(manifest) = manifest {
                manifest.write_to(&folder)?;
            }
        }
        self.faulty_packs.iter().try_for_each(|index| self.mend_pack(index, job))
    }

    fn mend_pack(&self, index: &Index, job: &Job) -> Result<()> {
        let folder = Folder::new(&self.root, index)?;
        let catalogue = folder.catalogue()?;
        let subspaces: Vec<Subspace> = match readable_index(&catalogue)? {
            Some(contents) => contents.covered().collect(),
            None if catalogue.packed().is_empty() => {
                return remove_file(&folder.path().join(CONTENTS_FILE));
            }
            None => {
                (&catalogue.tables(Detail::Outcomes) | &catalogue.packed()).into_iter().collect()
            }
        };
        let game = with_room_for(index.game(), subspaces.iter().copied())?;
        Packer::of(Index::of_kind(&game, index.kind()), &folder, &subspaces, folder.clone())?
            .run(job)?;
        Ok(())
    }
}

impl FaultySet {
    fn index(&self) -> Index {
        Index::of_kind(&self.game, self.kind)
    }

    /// The files by work unit, each unit after its inputs.
    fn units(&self) -> BTreeMap<(usize, usize, Subspace), Vec<(Subspace, Detail)>> {
        let mut units = BTreeMap::<_, Vec<_>>::new();
        for &(subspace, detail) in &self.files {
            let first = graph::members(&self.game, subspace)[0];
            let place = (first.in_hand(), first.total(), first);
            units.entry(place).or_default().push((subspace, detail));
        }
        units
    }

    /// The plan of the unit that has these files.
    fn plan(&self, files: &[(Subspace, Detail)]) -> Result<Plan> {
        let subspace = files[0].0;
        let game = with_room_for(&self.game, [subspace])?;
        let scope = Scope { only: Some(subspace), ..Scope::default() };

        let detail = files.iter().map(|&(_, detail)| detail).max();
        let detail = self.kind.written_detail(detail.unwrap_or(Detail::Outcomes));
        Plan::of(Index::of_kind(&game, self.kind), scope, detail)
    }
}
