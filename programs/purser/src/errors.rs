//! Every reason that the program gives. Names and numbers are permanent: add only at the end.

use anchor_lang::prelude::*;

/// `spend`'s refusals come first, in the order in which it checks them.
#[error_code]
#[derive(PartialEq, Eq, strum::FromRepr, strum::IntoStaticStr)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum PurserError {
    #[msg("This payment was already made")]
    AlreadyPaid,
    #[msg("This id was used for a payment with other terms")]
    IdConflict,
    #[msg("The ledger does not cover every payment since checked_through")]
    RequestTooOld,
    #[msg("The signer is not this policy's agent, or holds another role in the vault")]
    NotTheAgent,
    #[msg("The vault or this policy is paused")]
    Paused,
    #[msg("The policy has expired")]
    PolicyExpired,
    #[msg("The amount must be above zero")]
    AmountInvalid,
    #[msg("The amount is not a multiple of the policy's step")]
    AmountPrecision,
    #[msg("The recipient is not approved")]
    RecipientNotApproved,
    #[msg("The order was already refunded")]
    OrderAlreadyRefunded,
    #[msg("The order is not delivered, or this policy cannot refund it")]
    OrderNotRefundable,
    #[msg("The amount is more than was paid for the order")]
    AmountExceedsOrder,
    #[msg("The amount is over the limit for one payment")]
    PerTxLimit,
    #[msg("The number of payments in 24 hours is at its limit")]
    DailyLimit,
    #[msg("The amount is over what is left of the 24-hour limit")]
    DailyAmountLimit,
    #[msg("The amount is over what is left of this recipient's 24-hour limit")]
    RecipientLimit,
    #[msg("The amount is over what is left of the lifetime limit")]
    TotalLimit,
    #[msg("The token cannot be paid exactly as asked")]
    AssetUnsupported,
    #[msg("The recipient cannot receive this asset")]
    RecipientCannotReceive,
    #[msg("The vault holds too little")]
    InsufficientFunds,
    #[msg("The recipient would hold less than an account's rent")]
    BelowRentMinimum,
    #[msg("The payment needs an approval")]
    ApprovalRequired,

    #[msg("Only the owner or an approver, and never the agent, may do this")]
    OperatorNotAllowed,
    #[msg("An approval needs a ticket")]
    TicketMissing,
    #[msg("An approval must expire in the future, within 30 days")]
    ExpiryInvalid,
    #[msg("Only the owner may do this")]
    NotTheOwner,
    #[msg("Only the owner or a guardian may pause")]
    NotAGuardian,
    #[msg("Only the owner or an attester may keep orders")]
    NotAnAttester,
    #[msg("Only the pending owner may accept the vault")]
    NotThePendingOwner,
    #[msg("An account belongs to another vault, policy or asset")]
    WrongAccount,
    #[msg("The account was edited after this change was made")]
    StaleRevision,
    #[msg("Limits and the step must be above zero, with at most 1,024 payments a day")]
    LimitsInvalid,
    #[msg("The ledger must grow before the count limit can be this high")]
    LedgerTooSmall,
    #[msg("A ledger only grows, by at most 128 payments a step, up to 1,024")]
    CapacityInvalid,
    #[msg("A policy holds at most 1,024 recipients")]
    TooManyRecipients,
    #[msg("A recipient already has this name or address")]
    RecipientExists,
    #[msg("No recipient has this address")]
    RecipientNotFound,
    #[msg("The vault cannot pay itself")]
    OwnAccount,
    #[msg("A name is empty, too long or holds a control character")]
    NameInvalid,
    #[msg("An agent cannot hold another role in the vault")]
    RoleOverlap,
    #[msg("The key already holds this role")]
    RoleExists,
    #[msg("The key does not hold this role")]
    RoleNotFound,
    #[msg("A vault has at most 8 approvers, 4 guardians, 4 attesters and 1 pending owner")]
    RoleFull,
}

impl PurserError {
    /// The error that a transaction reports under this number.
    pub fn from_number(number: u32) -> Option<Self> {
        Self::from_repr(number.checked_sub(anchor_lang::error::ERROR_CODE_OFFSET)?)
    }

    /// The name that scripts see, such as `PER_TX_LIMIT`.
    pub fn code(self) -> &'static str {
        self.into()
    }
}

/// Leaves with the named error unless the condition holds. Unlike `require!`, it also serves the
/// pure rules, and keeps no file names in the binary.
macro_rules! ensure {
    ($holds:expr, $error:ident) => {
        if !$holds {
            return Err($crate::errors::unlikely($crate::errors::PurserError::$error).into());
        }
    };
}
pub(crate) use ensure;

/// Keeps an error's number off the path of a payment, which would otherwise load each in turn.
#[cold]
#[inline(never)]
pub(crate) fn unlikely(error: PurserError) -> PurserError {
    std::hint::black_box(error)
}

/// The answer of a pure rule.
pub type Ruling<T = ()> = std::result::Result<T, PurserError>;
