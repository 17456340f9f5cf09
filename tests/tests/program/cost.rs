//! What `spend` may cost. Compute units are deterministic, so these do not depend on the machine.

use purser_tests::*;

const TOKEN: Load = Load { mint: Some(Mint::CLASSIC), ..Load::DEFAULT };

/// The figures are those of the committed binary. Another compiler's gives others.
fn is_committed_binary() -> bool {
    std::env::var_os("PURSER_SO").is_none()
}

#[test]
fn a_busy_policy_pays_within_the_stated_units() {
    for (load, ceiling) in [(Load::DEFAULT, 2_500), (TOKEN, 4_600)] {
        for history in History::ALL {
            let Measured { units, limit, .. } = load.measure(Bank::start(), history);
            let ceiling = if is_committed_binary() { ceiling } else { limit };
            assert!(units <= ceiling, "{units} units for {load:?} after {history:?}");
        }
    }
}

#[test]
fn the_unit_limit_covers_the_dearest_spends_with_room_to_spare_and_none_exceeds_20000() {
    let token_2022 = Load { mint: Some(Mint::TOKEN_2022), ..Load::DEFAULT };
    for (load, stated_limit) in [
        (Load { roles: true, ..Load::DEFAULT }, 5_676),
        (Load { refund: true, approval: true, ..Load::DEFAULT }, 10_026),
        (TOKEN, 15_176),
        (token_2022, 15_176),
        (Load { extensions: LIKE_PYUSD, ..token_2022 }, 22_176),
        (Load::MAXIMUM, 14_316),
        (Load { mint: TOKEN.mint, extensions: &[], ..Load::DEAREST }, 28_166),
        (Load::DEAREST, 35_166),
    ] {
        let Measured { units, limit, .. } =
            load.measure(Machine::before_p_token(), History::NewRecipient);
        assert_eq!(limit, stated_limit, "{load:?}");
        assert!(units <= limit, "{units} units, above {limit}, for {load:?}");
        if is_committed_binary() {
            let room = units * 5 / 4..=units * 5 / 2;
            assert!(room.contains(&limit) && units <= 20_000, "{units} of {limit} for {load:?}");
        }
    }
}

#[test]
fn the_binary_is_under_400_kb() {
    assert!(include_bytes!("../../../client/purser.so").len() < 400_000);
}
