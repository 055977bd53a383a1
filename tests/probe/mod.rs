//! Values and verdicts, from whole and partial tables and under the draw rules.

mod draw_rules;
mod partial;
mod published;
mod verdicts;
