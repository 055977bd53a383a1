//! A workflow as a Snakefile.

use anyhow::Result;
use serde_json::json;

use super::Workflow;
use crate::cli::common::{bad_input, say};

pub fn write(workflow: &Workflow) -> Result<()> {
    if workflow.folder.contains(['{', '}']) {
        return Err(bad_input(format!(
            "Snakemake would read the braces in {:?} as a wildcard; give other --tables",
            workflow.folder
        )));
    }
    say("# Written by `morris plan`. Run it with snakemake --cores N.\nimport os\n")?;
    // JSON of strings, numbers, lists and objects is also Python.
    say(format!("BUILD = {}\nFOLDER = {}", json!(workflow.command), json!(workflow.folder)))?;
    say("UNITS = [")?;
    for task in &workflow.units {
        say(format!("    {},", json!(task)))?;
    }
    say(format!("]\n\n\n{}", include_str!("rules.smk").trim_end()))
}
