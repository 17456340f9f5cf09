use crate::cli::{Context, output::Report};
use purser_client::{Error, Result};

#[derive(clap::Args)]
pub struct Mcp {}

impl Mcp {
    pub async fn run(self, _: &Context) -> Result<Report> {
        Err(Error::usage("This command is not built yet"))
    }
}
