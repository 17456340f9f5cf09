//! An owner that is a program's address: unsigned messages, `decode`, and stale edits.

use crate::support::{Cluster, Machine, SOL, wallet};
use anchor_client::Instruction;
use anchor_lang::prelude::AccountMeta;
use purser_client::program::errors::PurserError;
use purser_client::{Keypair, Pubkey, Signer};
use serde_json::{Value, json};
use solana_message::Message;

struct Multisig {
    cluster: Cluster,
    machine: Machine,
    program: Pubkey,
    address: Pubkey,
    member: Keypair,
}

impl Multisig {
    fn new() -> Self {
        let cluster = Cluster::start();
        let (program, member) = (cluster.deploy("multisig"), Keypair::new());
        let address = Pubkey::find_program_address(&[b"multisig"], &program).0;
        cluster.set_lamports(&address, 100 * SOL);
        cluster.set_lamports(&member.pubkey(), SOL);
        Self { machine: Machine::new(&cluster.url), cluster, program, address, member }
    }

    /// The lines that a command prints for this owner to sign.
    fn propose(&self, command: &str) -> Vec<String> {
        let run = self.machine.run_plain(&format!("{command} --unsigned {}", self.address)).ok();
        run.stdout.lines().map(str::to_owned).collect()
    }

    /// Runs each message's instructions by CPI, in one transaction.
    fn execute(&self, messages: &[String]) -> Result<(), Value> {
        messages.iter().try_for_each(|text| {
            let message: Message =
                bincode::deserialize(&bs58::decode(text).into_vec().unwrap()).unwrap();
            assert_eq!(message.signer_keys(), [&self.address]);
            let meta = |index: &u8| AccountMeta {
                pubkey: message.account_keys[usize::from(*index)],
                is_signer: false,
                is_writable: message.is_maybe_writable_with_reserved_addresses(
                    (*index).into(),
                    None::<&std::collections::HashSet<_>>,
                ),
            };
            let wrapped = message.instructions.iter().map(|inner| {
                let accounts = [&inner.program_id_index]
                    .into_iter()
                    .chain(&inner.accounts)
                    .map(meta)
                    .collect();
                Instruction::new_with_bytes(self.program, &inner.data, accounts)
            });
            self.cluster.send(&wrapped.collect::<Vec<_>>(), &[&self.member])
        })
    }

    fn decide(&self, command: &str) {
        self.execute(&self.propose(command)).unwrap();
    }
}

#[test]
fn a_multisig_runs_a_vault_with_no_owner_key_on_any_machine() {
    let (multisig, ada, safe) = (Multisig::new(), wallet(), wallet());
    let init = format!(
        "init --per-tx 1 --daily 2 --daily-count 300 --approval-above 0.5 --deposit 3 --recipient ada={ada}"
    );
    multisig.decide(&init);
    multisig.decide(&init);
    multisig
        .machine
        .run("budget")
        .has("owner", multisig.address.to_string())
        .has("daily_count", 300);

    let waiting = multisig.machine.run("pay --to ada --amount 0.8 --id big").is("needs_approval");
    multisig.decide(&format!("approve {} --ticket T-1", waiting.text("proposal")));
    multisig.machine.run("pay --to ada --amount 0.8 --id big").is("paid");
    for command in [
        "pause",
        "resume",
        &format!("role add guardian {}", wallet()),
        &format!("withdraw all --to {safe}"),
    ] {
        multisig.decide(command);
    }
    assert!(multisig.cluster.lamports(&safe) > 2_200_000_000);
}

#[test]
fn a_proposal_that_waited_cannot_undo_a_newer_edit() {
    let multisig = Multisig::new();
    multisig.decide("init --per-tx 1 --daily 2");
    let old = multisig.propose("policy set --daily 50");
    let decode = || multisig.machine.run_plain(&format!("decode {}", old[0])).ok();
    assert!(!decode().says("daily: 2 SOL -> 50 SOL").says("loosens").stdout.contains("stale"));

    multisig.decide("policy set --per-tx 0.1");
    decode().says("stale");
    let stale =
        json!({ "InstructionError": [0, { "Custom": u32::from(PurserError::StaleRevision) }] });
    assert_eq!(multisig.execute(&old), Err(stale));
    multisig.machine.run("policy show").has("per_tx", "0.1").has("daily", "2");
}

#[test]
fn a_proposal_that_waited_cannot_revive_an_order() {
    let multisig = Multisig::new();
    multisig.decide("init --per-tx 1 --daily 2");
    multisig.decide(&format!("order record 1 --customer {} --paid 1 --status paid", wallet()));
    let old = multisig.propose("order record 1 --status delivered");
    let decode = || multisig.machine.run_plain(&format!("decode {}", old[0])).ok();
    assert!(!decode().says("paid -> delivered").stdout.contains("stale"));
    multisig.decide("order record 1 --status cancelled");
    decode().says("stale");
    multisig.execute(&old).unwrap_err();
    multisig.machine.run("order show 1").has("status", "cancelled");
}

#[test]
fn decode_warns_of_what_it_cannot_explain_and_refuses_what_is_cut_short() {
    let multisig = Multisig::new();
    let strange = Message::new(
        &[Instruction::new_with_bytes(multisig.program, &[1], vec![])],
        Some(&multisig.address),
    );
    let text = bs58::encode(strange.serialize()).into_string();
    multisig.machine.run_plain(&format!("decode {text}")).ok().says("cannot tell what this does");
    for bad in [&text[..text.len() - 3], "0x00"] {
        multisig.machine.run(&format!("decode {bad}")).fails("MESSAGE_INVALID");
    }
}

#[test]
fn two_waiting_policies_never_lend_each_other_their_limits() {
    let multisig = Multisig::new();
    multisig.decide("init --per-tx 1 --daily 2");
    let create =
        |flags: &str| multisig.propose(&format!("policy create --agent {} {flags}", wallet()));
    let small = create("--per-tx 0.1 --daily 0.1");
    let large =
        create(&format!("--per-tx 20 --daily 40 --daily-count 150 --recipient b={}", wallet()));
    multisig.execute(&small).unwrap();
    assert!(large.chunks(1).all(|message| multisig.execute(message).is_err()));
}

#[test]
fn decode_shows_a_fee_and_an_edit_that_waits_to_undo_the_next() {
    let multisig = Multisig::new();
    multisig.decide("init --per-tx 1 --daily 2");
    let edit = bs58::decode(&multisig.propose("policy set --daily 1")[0]).into_vec().unwrap();
    let mut message: Message = bincode::deserialize(&edit).unwrap();
    message.instructions[0].data[1] += 1;
    let price = solana_compute_budget_interface::ComputeBudgetInstruction::set_compute_unit_price;
    let costly = Message::new(&[price(1_000_000_000)], Some(&multisig.address));
    for (message, words) in [(message, "yet to come"), (costly, "fee of up to 1.4 SOL")] {
        let text = bs58::encode(message.serialize()).into_string();
        multisig.machine.run_plain(&format!("decode {text}")).ok().says(words);
    }
}
