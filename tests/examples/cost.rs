//! Prints what each instruction costs: `cargo run --example cost`.
//!
//! Compute units are deterministic, so the figures hold on any machine.

use purser_tests::*;
use solana_compute_budget_interface::ComputeBudgetInstruction;
use solana_program::instruction::{AccountMeta, Instruction};
use solana_transaction::{Message, Transaction};

/// Measured on the same version of solana-program-test, with one instruction in the transaction.
const PEERS: &str = "\
| Peer | Enforces | SOL | Token | Bytes |
|---|---|--:|--:|--:|
| Squads v4, 24 recipients | fixed-period cap, list | 25590 | 77436 | 357 / 453 |
| Swig, July 2025 | fixed-period cap | 2576 | 4617 | 298 / 329 |
| An empty Anchor handler, 4 accounts | nothing | 1306 | | |";

fn main() {
    spends();
    println!("\n{PEERS}\n");
    other_instructions();
    let bytes = purser_binary().len();
    let rent = Chain::new(Bank::start()).rent(bytes);
    println!("\nThe binary is {bytes} bytes, whose rent is {rent} lamports.");
}

fn spends() {
    let (sol, largest) = (Load::DEFAULT, Load::MAXIMUM);
    let token = Load { mint: Some(Mint::CLASSIC), ..sol };
    let token_2022 = Load { mint: Some(Mint::TOKEN_2022), ..sol };
    println!("| `spend` | One recipient | Spread over 24 | New recipient | Unit limit | Bytes |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (name, load) in [
        ("**SOL**", sol),
        ("**Token**", token),
        ("SOL, all 17 roles filled", Load { roles: true, ..sol }),
        ("Token, approved", Load { approval: true, ..token }),
        ("Token, refund", Load { refund: true, ..token }),
        ("Token-2022", token_2022),
        ("Token-2022, 7 mint extensions", Load { extensions: LIKE_PYUSD, ..token_2022 }),
        ("SOL, at the maximum", largest),
        ("Token, at the maximum", Load { mint: token.mint, ..largest }),
        ("Approved refund, 7 extensions, at the maximum", Load::DEAREST),
    ] {
        let [same, spread, new] = History::ALL.map(|history| load.measure(Bank::start(), history));
        let bytes = bytes(as_the_client_sends(&new));
        let (same, spread, Measured { units, limit, .. }) = (same.units, spread.units, new);
        println!("| {name} | {same} | {spread} | {units} | {limit} | {bytes} |");
    }
}

/// After a unit limit that carries the payment's reference key, and a price.
fn as_the_client_sends(measured: &Measured) -> Vec<Instruction> {
    let mut limit = ComputeBudgetInstruction::set_compute_unit_limit(measured.limit);
    limit.accounts.push(AccountMeta::new_readonly(key("reference"), false));
    vec![limit, ComputeBudgetInstruction::set_compute_unit_price(1), measured.spend.instruction()]
}

fn other_instructions() {
    let mut world = World::new(loose());
    let owner = world.owner;
    let steps = world.furnish(owner).into_iter().skip(1).map(|step| (step.name, step.instruction));
    let create_vault = ("create_vault", Caller::creator(ADA, None).create_vault());
    println!("| Instruction | Units | Bytes | Rent, lamports |\n|---|--:|--:|--:|");
    for (name, instruction) in [create_vault].into_iter().chain(steps) {
        let held = |chain: &Chain| -> u64 {
            chain.writable_accounts(&instruction).iter().map(|(_, account)| account.lamports).sum()
        };
        let before = held(&world);
        let (units, rent) = world.rehearse(&instruction, |chain, outcome| {
            outcome.expect(name);
            (chain.units(), held(chain) - before)
        });
        println!("| {name} | {units} | {} | {rent} |", bytes(vec![instruction]));
    }
}

/// The size of the transaction, if the last instruction's signer pays for everything.
fn bytes(mut instructions: Vec<Instruction>) -> u64 {
    let accounts = &mut instructions.last_mut().unwrap().accounts;
    let signer = accounts[0].pubkey;
    accounts.iter_mut().filter(|meta| meta.pubkey == PAYER).for_each(|meta| meta.pubkey = signer);
    let transaction = Transaction::new_unsigned(Message::new(&instructions, Some(&signer)));
    bincode::serialized_size(&transaction).unwrap()
}
