//! `morris experience`

use std::path::PathBuf;

use anyhow::Result;

use crate::answers::StoredExperience;
use crate::cli::common::{Common, data_folder, say, say_json};
use crate::engine::Experience;
use crate::words::counted;

/// Show or reset what the engine has learned under these rules
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    folder: Folder,
    /// Forget it all
    #[arg(long)]
    reset: bool,
}

#[derive(clap::Args)]
pub struct Folder {
    /// The folder of the engine's experience [default: in your data directory]
    #[arg(long, value_name = "DIR", env = "MORRIS_EXPERIENCE")]
    experience: Option<PathBuf>,
}

impl Folder {
    pub fn path(&self) -> Result<PathBuf> {
        self.experience.clone().map_or_else(|| Ok(data_folder()?.join("experience")), Ok)
    }
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let folder = args.folder.path()?;
    if args.reset {
        Experience::reset(&game, &folder)?;
    }
    let stored = StoredExperience::new(&game, &folder)?;
    if common.json {
        return say_json(&stored);
    }
    say(format!("{}: {}", stored.file, counted(stored.positions, "position")))
}
