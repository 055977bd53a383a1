//! `morris_tb`.

use std::fmt::{Debug, Display};
use std::path::PathBuf;

use morris_tb::{Error, Result};

same_type!(morris_tb::Game, morris_tb::game::Game);
same_type!(morris_tb::Move, morris_tb::game::Move);
same_type!(morris_tb::Outcome, morris_tb::game::Outcome);
same_type!(morris_tb::Position, morris_tb::game::Position);
same_type!(morris_tb::Subspace, morris_tb::index::Subspace);
same_type!(morris_tb::Tables, morris_tb::probe::Tables);
same_type!(morris_tb::Value, morris_tb::game::Value);

implements!(Error: Debug, Display, std::error::Error, Send, Sync, Unpin);
variants!(Error: Stopped);
const _: fn(String) -> Error = Error::Input;
const _: fn(PathBuf, String) -> Error = |path, reason| Error::Corrupt { path, reason };
const _: fn(String) -> Error = Error::Missing;
const _: fn(String) -> Error = Error::TooLarge;
const _: fn(PathBuf, std::io::Error) -> Error = |path, cause| Error::Io { path, cause };

same_type!(Result<u8>, std::result::Result<u8, Error>);
same_type!(Result<u8, String>, std::result::Result<u8, String>);
