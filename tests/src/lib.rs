//! A harness that runs Purser's sBPF binary: the committed one, or the file that `PURSER_SO` names.

mod chain;
mod cluster;
mod dry_run;
mod instructions;
mod load;
mod steps;
mod tokens;
mod world;

pub use chain::*;
pub use cluster::*;
pub use instructions::*;
pub use load::*;
pub use steps::*;
pub use tokens::*;
pub use world::*;
