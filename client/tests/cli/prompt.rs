//! The question at a terminal, and the sentences that only a person's yes can pay.

use crate::support::World;

#[test]
fn only_a_yes_pays() {
    let world = World::new();
    for answer in ["", "n", "no", "yep", "y n"] {
        let mut terminal = world.machine.at_terminal("pay --to ada --amount 0.05");
        terminal
            .sees("Pay 0.05 SOL to ada")
            .sees("[y/N]")
            .answers(answer)
            .sees("not signed")
            .exits(3);
    }
    assert_eq!(world.received(), 0);
    for (answer, id) in [("y", "a"), (" YES ", "b")] {
        let mut terminal =
            world.machine.at_terminal(&format!("pay --to ada --amount 0.05 --id {id}"));
        terminal.sees("[y/N]").answers(answer).sees("0.05 SOL to ada").exits(0);
    }
    assert_eq!(world.received(), 100_000_000);
}
