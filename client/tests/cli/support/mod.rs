//! A cluster, machines that run `purser` against it, and a proxy that can stand between them.

pub mod cluster;
pub mod issuer;
pub mod machine;
pub mod proxy;
mod terminal;
mod transactions;

pub use cluster::Cluster;
pub use machine::{Machine, Run};

use purser_client::{Keypair, Pubkey, Signer};

/// In lamports.
pub const SOL: u64 = 1_000_000_000;

/// A wallet that holds nothing.
pub fn wallet() -> Pubkey {
    Keypair::new().pubkey()
}

/// A client for servers on loopback, which need no certificates.
fn http() -> reqwest::blocking::Client {
    #[expect(deprecated, reason = "it is the provider that the client is built with")]
    rustls::crypto::ring::default_provider().install_default().ok();
    reqwest::blocking::Client::builder().tls_certs_only([]).build().unwrap()
}

/// A vault with one policy, whose owner and agent share a machine, and the recipient ada.
pub struct World {
    pub cluster: Cluster,
    pub machine: Machine,
    pub ada: Pubkey,
    pub owner: Pubkey,
    pub agent: Pubkey,
    pub vault: Pubkey,
    pub policy: Pubkey,
}

impl World {
    /// 0.1 SOL a payment and 0.3 a day, with 1 SOL in the vault.
    pub fn new() -> Self {
        Self::with("--per-tx 0.1 --daily 0.3 --deposit 1")
    }

    /// The same with these flags to `init`. The owner's key is `owner.json`, and holds 1,000 SOL.
    pub fn with(flags: &str) -> Self {
        Self::on(Cluster::start(), |_, _| flags.into())
    }

    /// The same on a given cluster, with flags made once the owner exists.
    pub fn on(cluster: Cluster, flags: impl FnOnce(&Cluster, &Pubkey) -> String) -> Self {
        let (machine, ada) = (Machine::new(&cluster.url), wallet());
        let owner = machine.funded_key(&cluster, "owner.json");
        let init = machine
            .run(&format!("init -k owner.json --recipient ada={ada} {}", flags(&cluster, &owner)))
            .ok();
        let [agent, vault, policy] = ["agent", "vault", "policy"].map(|name| init.address(name));
        Self { cluster, machine, ada, owner, agent, vault, policy }
    }

    /// Runs a command as [`Machine::run`] does.
    pub fn run(&self, command: &str) -> Run {
        self.machine.run(command)
    }

    /// Runs a command with the owner's key.
    pub fn owner(&self, command: &str) -> Run {
        self.run(&format!("{command} -k owner.json"))
    }

    /// The lamports that ada holds.
    pub fn received(&self) -> u64 {
        self.cluster.lamports(&self.ada)
    }

    /// Another machine with a copy of the agent's key and a journal of its own.
    pub fn second_host(&self) -> Machine {
        self.second_host_at(&self.cluster.url)
    }

    /// The same, which has only ever asked this node.
    pub fn second_host_at(&self, url: &str) -> Machine {
        let host = Machine::new(url);
        std::fs::create_dir(host.path("home")).unwrap();
        std::fs::copy(self.machine.path("home/agent.json"), host.path("home/agent.json")).unwrap();
        host.run(&format!("init --policy {}", self.policy)).ok();
        host
    }
}
