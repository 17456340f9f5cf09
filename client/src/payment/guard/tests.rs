use super::*;
use crate::chain::Node;
use purser::state::{PaymentId, Token};

const SPEND: Spend = Spend {
    request: Request {
        id: PaymentId([7; 16]),
        recipient: Pubkey::new_from_array([8; 32]),
        amount: 50_000_000,
        checked_through: 3,
        destination_bump: 0,
    },
    refund: true,
    approved: true,
    compute_units: 10_000,
    price: 1_000_000,
};

/// Runs `test` for SOL and for a token, with the message that was shown and a way to get one signed.
fn for_each_asset(test: impl Fn(&Route, Message, &dyn Fn(Message) -> bool)) {
    let chain = Chain::new(Node::new("http://127.0.0.1:1".parse().unwrap())).unwrap();
    let guard = Guard::new(Keypair::new());
    let token = Token {
        mint: Pubkey::new_unique(),
        program: anchor_spl::token::ID,
        source: Pubkey::new_unique(),
    };
    for asset in [Asset::sol(), Asset { token: Some(token), ..Asset::sol() }] {
        let (vault, policy) = (Pubkey::new_unique(), Pubkey::new_unique());
        let route = Route { chain: &chain, agent: guard.address(), vault, policy, asset: &asset };
        let message = route.message(&SPEND, &Hash::new_from_array([9; 32]));
        let shown = route.terms(&route.decode(&message).unwrap());
        test(&route, message, &|message| guard.sign(&route, message, &shown, 3).is_ok());
    }
}

#[test]
fn what_was_shown_is_signed_under_any_blockhash() {
    for_each_asset(|route, message, signs| {
        assert!(signs(message));
        assert!(signs(route.message(&SPEND, &Hash::new_from_array([1; 32]))));
    });
}

#[test]
fn a_well_formed_spend_with_other_terms_is_not_signed() {
    let changes: [fn(&mut Spend); 8] = [
        |spend| spend.request.amount += 1,
        |spend| spend.request.recipient = Pubkey::new_unique(),
        |spend| spend.request.id.0[0] ^= 1,
        |spend| spend.request.checked_through += 1,
        |spend| spend.refund = false,
        |spend| spend.price += 1,
        |spend| spend.price = u64::MAX,
        |spend| spend.compute_units += 1,
    ];
    for_each_asset(|route, message, signs| {
        for (index, change) in changes.iter().enumerate() {
            let mut spend = SPEND;
            change(&mut spend);
            assert!(!signs(route.message(&spend, &message.recent_blockhash)), "change {index}");
        }
        let elsewhere = Route { policy: Pubkey::new_unique(), ..*route };
        assert!(!signs(elsewhere.message(&SPEND, &message.recent_blockhash)));
    });
}

#[test]
fn no_changed_byte_is_signed_but_the_blockhash_and_a_lower_fee() {
    for_each_asset(|route, message, signs| {
        let bytes = message.serialize();
        for index in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[index] ^= 1;
            let Ok(changed) = bincode::deserialize::<Message>(&changed) else { continue };
            let harmless = changed.recent_blockhash != message.recent_blockhash
                || (changed.instructions.get(2..) == message.instructions.get(2..)
                    && route.decode(&changed).is_ok_and(|spend| spend.fee() <= SPEND.fee()));
            assert!(harmless || !signs(changed), "byte {index}");
        }
    });
}

#[test]
fn an_extra_or_missing_instruction_is_not_signed() {
    for_each_asset(|route, message, signs| {
        let limit = Budget::set_compute_unit_limit(SPEND.compute_units);
        let drain =
            solana_system_interface::instruction::transfer(&route.agent, &Pubkey::new_unique(), 1);
        let spend = route.instruction(&SPEND);
        for instructions in [vec![spend.clone()], vec![limit, drain.clone(), spend], vec![drain]] {
            assert!(!signs(Message::new(&instructions, Some(&route.agent))));
        }
        for repeated in message.instructions.clone() {
            let mut longer = message.clone();
            longer.instructions.push(repeated);
            assert!(!signs(longer));
        }
    });
}
