//! Errors with the command that mends them.

use anyhow::anyhow;

use crate::Error;
use crate::cli::common::Common;

/// Adds the command that mends it to the error for a damaged file.
pub fn explain_in(common: &Common, error: Error) -> anyhow::Error {
    match error {
        Error::Corrupt { .. } => anyhow!("{error}; {}", repair_advice(common)),
        error => error.into(),
    }
}

/// The same for a file that may be in any folder.
pub fn explain(error: Error) -> anyhow::Error {
    match error {
        Error::Corrupt { .. } => anyhow!(
            "{error}; `morris build --repair`, with the variant, rules and folder of that file, rebuilds it"
        ),
        error => error.into(),
    }
}

pub fn repair_advice(common: &Common) -> String {
    format!("`{}` writes damaged and lost files again", build_command(common, &["--repair"]))
}

pub fn pack_advice(common: &Common) -> String {
    format!(
        "{}. If the full tables are in another folder, `morris tables pack` from there is quicker",
        repair_advice(common)
    )
}

/// `morris build` with these options, for the same variant, rules and folder as this run.
pub fn build_command(common: &Common, options: &[&str]) -> String {
    match common.game() {
        Ok(game) => morris_tb_core::internal::build_command(&game, options, common.chosen_folder()),
        Err(_) => [&["morris", "build"], options].concat().join(" "),
    }
}
