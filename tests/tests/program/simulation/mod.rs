//! Random sequences of everything, sent to the sBPF binary and to a naive model that must agree.
//!
//! `PURSER_SIM_OPERATIONS` sets the length and `PURSER_SIM_SEED` the first seed. Each episode starts
//! a new chain with the next seed, so a failure replays from the seed that it prints.

mod agents;
mod episode;
mod model;
mod model_edits;
mod model_spend;
mod owners;

use episode::Episode;
use purser::errors::PurserError;
use std::collections::BTreeMap;

const DEFAULT_OPERATIONS: u64 = 12_000;
const EPISODE_OPERATIONS: u64 = 2_000;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

#[test]
fn the_program_and_a_naive_model_agree_on_every_step() {
    let operations = setting("PURSER_SIM_OPERATIONS", DEFAULT_OPERATIONS);
    let mut answers = BTreeMap::new();
    let episodes = operations.div_ceil(EPISODE_OPERATIONS);
    for seed in (setting("PURSER_SIM_SEED", 1)..).take(episodes as usize) {
        let episode = std::panic::catch_unwind(|| Episode::new(seed).run(EPISODE_OPERATIONS));
        let tally = episode.unwrap_or_else(|_| panic!("replay with PURSER_SIM_SEED={seed}"));
        tally.into_iter().for_each(|(answer, times)| *answers.entry(answer).or_insert(0) += times);
    }
    println!("{} operations: {answers:#?}", episodes * EPISODE_OPERATIONS);

    if operations >= DEFAULT_OPERATIONS {
        let refusals =
            (0..=PurserError::ApprovalRequired as u32).filter_map(PurserError::from_repr);
        let payments = ["paid", "paid: approved", "paid: refund", "paid: ledger full"];
        for answer in refusals.map(PurserError::code).chain(payments) {
            assert!(answers.contains_key(answer), "no step ended in {answer}");
        }
    }
}
