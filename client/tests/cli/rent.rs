//! The rent that is shown before signing is the rent that is then paid.

use crate::support::issuer::Issuer;
use crate::support::{Cluster, Machine, Run, World, wallet};
use anchor_spl::token_2022::spl_token_2022::extension::ExtensionType;
use purser_client::amount::Amount;
use purser_client::chain::Asset;

fn rent(run: &Run) -> u64 {
    let amount: Amount = run.json["rent"]["amount"].as_str().unwrap().parse().unwrap();
    Asset::sol().base_units(&amount).unwrap()
}

#[test]
fn a_large_ledgers_rent_is_shown_before_the_yes() {
    let world = World::new();
    let (set, before) = ("policy set --daily-count 1024", world.cluster.lamports(&world.policy));
    let unasked = |flags| world.machine.run_plain(&format!("{set} -k owner.json {flags}"));
    let shown = rent(&unasked("--output json").is("declined"));
    unasked("").exits(3).says(&format!("This locks up {} as rent", Asset::sol().show(shown)));
    let messages = world.run(&format!("{set} --unsigned {}", world.owner)).is("unsigned");
    let first = messages.json["messages"][0].as_str().unwrap();
    assert_eq!(rent(&world.run(&format!("decode {first}"))), shown / 960 * 128);
    assert_eq!(rent(&world.owner(set).is("done")), shown);
    assert_eq!(world.cluster.lamports(&world.policy) - before, shown);
}

#[test]
fn every_commands_rent_is_what_its_payer_loses_beside_the_fees() {
    let cluster = Cluster::start();
    let extensions = [ExtensionType::TransferFeeConfig, ExtensionType::TransferHook];
    for (program, extensions) in
        [(anchor_spl::token::ID, &[][..]), (anchor_spl::token_2022::ID, &extensions)]
    {
        let (issuer, machine) =
            (Issuer::new(&cluster, program, extensions), Machine::new(&cluster.url));
        let owner = machine.funded_key(&cluster, "owner.json");
        let check = |command: &str| {
            let before = cluster.lamports(&owner);
            let run =
                machine.run(&format!("{command} -k owner.json --max-priority-fee 0")).is("done");
            let fees = 5_000 * run.json["signatures"].as_array().unwrap().len() as u64;
            assert_eq!(before - cluster.lamports(&owner) - fees, rent(&run), "{run:#?}");
            run
        };
        let (ada, mint) = (wallet(), issuer.mint);
        let init = check(&format!(
            "init --mint {mint} --symbol X --per-tx 9 --daily 9 --daily-count 300 --float 0 --approval-above 0 --recipient ada={ada}"
        ));
        issuer.give(&cluster, &init.address("vault"), 9_000_000);
        cluster.set_lamports(&init.address("agent"), 10_000_000);
        check(&format!("order record 1 --customer {} --paid 1 --status paid", wallet()))
            .says("a refunded order keeps its rent for good");
        assert_eq!(rent(&check("order record 1 --status delivered")), 0);
        check("recipient remove ada");
        assert_eq!(rent(&check(&format!("recipient add ada {ada}"))), 0);
        check(&format!("recipient add bob {}", wallet()));
        let waiting = machine.run("pay --to ada --amount 1").is("needs_approval");
        check(&format!("approve {} --ticket T", waiting.text("proposal")));
        check("withdraw 1");
    }
}
