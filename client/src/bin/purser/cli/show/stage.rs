//! What `demo` and `drill` share: a cluster, a funded owner, agents, and a way round the client.

use crate::cli::Context;
use crate::cli::output::{Format, Line, Report};
use anchor_client::Instruction;
use purser_client::admin::{Admin, Plan, PolicySetup};
use purser_client::chain::Chain;
use purser_client::home::Setup;
use purser_client::localnet::Localnet;
use purser_client::payment::{Agent, Journal, Route, Spend};
use purser_client::program::{rules::Request, state::PaymentId};
use purser_client::{Error, ErrorKind, Keypair, Pubkey, Result, Signer};
use tempfile::TempDir;

/// Fast enough not to keep anyone waiting, and slow enough for a blockhash to last seconds.
const SLOT_MILLISECONDS: u64 = 50;
const FUNDS: u64 = 100_000_000_000;

pub struct Stage {
    cluster: Localnet,
    folder: TempDir,
    format: Format,
    pub chain: Chain,
    pub owner: Keypair,
}

/// An agent, and a copy of its key in the wrong hands.
pub struct Actor {
    pub agent: Agent,
    pub key: Keypair,
    pub setup: Setup,
}

impl Stage {
    pub async fn start(context: &Context) -> Result<Self> {
        let cluster = Localnet::start(0, SLOT_MILLISECONDS)?;
        let folder = TempDir::new()
            .map_err(|error| Error::file("create a folder in", &std::env::temp_dir(), error))?;
        let (chain, owner) = (Chain::new(cluster.node())?, Keypair::new());
        chain.airdrop(&owner.pubkey(), FUNDS).await?;
        Ok(Self { cluster, folder, format: context.globals.output, chain, owner })
    }

    /// Prints lines as they happen, unless the result is wanted as JSON.
    pub fn tell<L: Into<Line>>(&self, lines: impl IntoIterator<Item = L>) {
        if self.format == Format::Text {
            Report::new(&(), lines).print(Format::Text);
        }
    }

    pub fn admin(&self) -> Admin<'_> {
        Admin::new(&self.chain, self.owner.pubkey())
    }

    pub async fn as_owner(&self, plan: Plan) -> Result<()> {
        plan.send(&self.chain, &[&self.owner]).await.map(drop)
    }

    /// Gives a new agent the policy that `describe` makes for it.
    pub async fn hire(
        &self,
        describe: impl FnOnce(Pubkey) -> Result<PolicySetup>,
    ) -> Result<Actor> {
        let key = Keypair::new();
        let (plan, setup) =
            self.admin().set_up(&self.admin().own_vault(), &describe(key.pubkey())?).await?;
        self.as_owner(plan).await?;
        let journal = Journal::open(&self.folder.path().join("journal.sqlite"), setup)?;
        Ok(Actor {
            agent: Agent::new(Chain::new(self.cluster.node())?, key.insecure_clone(), journal)?,
            key,
            setup,
        })
    }

    /// Sends an instruction with no check of any kind, and gives the program's code or `paid`.
    pub async fn force(&self, instruction: Instruction, signer: &Keypair) -> Result<String> {
        let signed = self.chain.sign(&[instruction], &[signer], &self.chain.quote(&[]).await?)?;
        match self.chain.land(&signed).await {
            Ok(_) => Ok("paid".into()),
            Err(error) if error.kind == ErrorKind::Refused => Ok(error.code.into()),
            Err(error) => Err(error),
        }
    }

    /// A bare `spend` under the actor's policy.
    pub async fn spend(&self, actor: &Actor, spend: &Spend) -> Result<Instruction> {
        let Setup { vault, policy, .. } = actor.setup;
        let asset = self.chain.snapshot(&actor.setup.target(), &[]).await?.asset;
        Ok(Route { chain: &self.chain, agent: actor.key.pubkey(), vault, policy, asset: &asset }
            .instruction(spend))
    }
}

pub fn request(id: PaymentId, recipient: Pubkey, amount: u64) -> Request {
    Request { id, recipient, amount, checked_through: 0, destination_bump: 0 }
}
