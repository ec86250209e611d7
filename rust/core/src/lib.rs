//! Every rule of every puzzle: generating, solving, reading replies and checking them.
//!
//! A puzzle implements the traits in [`puzzle`]. Callers see it only through the type-erased
//! [`Item`], [`State`] and [`Generator`].

mod any_puzzle;
pub mod batch;
pub mod cell;
pub mod disguise;
pub mod error;
pub mod fields;
pub mod finish;
mod generator;
mod grade;
pub mod info;
mod item;
pub mod moves;
pub mod picture;
pub mod plugin;
pub mod puzzle;
mod puzzles;
pub mod reading;
mod registry;
pub mod seed;
mod state;
mod text;
mod trace;
pub mod verdict;
mod words;

pub use error::{Error, Result};
pub use generator::Generator;
pub use grade::{MAX_REPLY_BYTES, Reply};
pub use item::{Fingerprint, Item, MAX_INSTANCE_BYTES};
pub use registry::{built_in_names, catalog, is_built_in};
pub use state::State;
