//! A workflow as a Makefile.

use anyhow::Result;

use super::Workflow;
use crate::cli::common::say;

pub fn write(workflow: &Workflow) -> Result<()> {
    say("# Written by `morris plan`, for GNU Make 4.3 or later. Run it with make -j N.")?;
    // Within `define`, only the dollar sign means anything to Make.
    let command = shlex::try_join(workflow.command.iter().map(String::as_str))?;
    say(format!("define BUILD\n{}\nendef", command.replace('$', "$$")))?;
    if workflow.folder.chars().all(|c| c.is_alphanumeric() || "/._-+@".contains(c)) {
        say(format!("T := {}", workflow.folder))?;
    } else {
        say("# Make cannot spell the tables' folder, so every job runs, and skips what is built.")?;
        say("T := unspelled-folder")?;
    }
    say(".PHONY: all\nall:")?;
    let paths = |names: &[String]| -> String { names.iter().map(|n| format!("$T/{n} ")).collect() };
    for job in &workflow.units {
        let inputs = paths(&job.inputs);
        let outputs = paths(&job.outputs);
        // Inputs are order-only, because a table's age says nothing about it.
        say(format!("\nall .PRECIOUS: {outputs}\n{outputs}&: | {inputs}")
            .replace(" \n", "\n")
            .trim_end())?;
        say(format!(
            "\t$(BUILD) --only {} --threads {} --memory {}",
            job.subspace, job.threads, job.memory_bytes
        ))?;
    }
    Ok(())
}
