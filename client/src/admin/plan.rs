//! Instructions that are ready to be signed, and the ways in which they can leave this machine.

use super::{Description, Rent, review};
use crate::chain::{Asset, Call, Chain};
use crate::{Error, ErrorKind, Pubkey, Result, Signature, Signer};
use anchor_client::{Hash, Instruction};
use futures::future::join_all;
use solana_message::{Message, VersionedMessage};

/// What is left of a packet's 1,232 bytes after two signatures and the compute budget.
const MESSAGE_BYTES: usize = 1232 - 129 - 52;
/// A multisig wraps the message in a transaction of its own.
const UNSIGNED_MESSAGE_BYTES: usize = 800;
/// Keeps a transaction within the limits on compute units and on inner instructions.
const INSTRUCTIONS_PER_MESSAGE: usize = 14;
/// Transactions under one blockhash.
const WAVE: usize = 32;

/// Instructions that land together or not at all.
pub(super) type Group = Vec<Instruction>;

/// A change that has been checked and not yet signed.
#[derive(Clone, Debug)]
pub struct Plan {
    payer: Pubkey,
    /// Stages run in order. So does a stage's first group; its other groups run in any order.
    stages: Vec<Vec<Group>>,
    /// What the signer should know beyond what the instructions say.
    pub notes: Vec<String>,
    /// Whether it lets more money move, or cannot be undone, and so needs a yes.
    pub weighty: bool,
    /// How to finish after a failure, unless planning it again plans only what is left.
    recovery: Option<String>,
    /// Whether its first message claims an address that another proposal could take first.
    creates: bool,
    pub(super) asset: Option<Asset>,
}

impl Plan {
    pub(super) fn new(payer: Pubkey) -> Self {
        Self {
            payer,
            stages: Vec::new(),
            notes: Vec::new(),
            weighty: false,
            recovery: None,
            creates: false,
            asset: None,
        }
    }

    pub(super) fn then(self, group: impl IntoIterator<Item = Instruction>) -> Self {
        self.then_all([group.into_iter().collect()])
    }

    pub(super) fn then_all(mut self, groups: impl IntoIterator<Item = Group>) -> Self {
        let groups: Vec<Group> = groups.into_iter().filter(|group| !group.is_empty()).collect();
        self.stages.extend((!groups.is_empty()).then_some(groups));
        self
    }

    pub(super) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub(super) fn weighty_if(self, weighty: bool) -> Self {
        Self { weighty: self.weighty || weighty, ..self }
    }

    pub(super) fn recovered_by(self, recovery: Option<String>) -> Self {
        Self { recovery, ..self }
    }

    pub(super) fn creating(self) -> Self {
        Self { creates: true, ..self }
    }

    pub(super) fn in_asset(self, asset: &Asset) -> Self {
        Self { asset: Some(asset.clone()), ..self }
    }

    /// Whether the chain is already as asked.
    pub fn is_empty(&self) -> bool {
        self.stages.is_empty()
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.stages.iter().flatten().flatten()
    }

    /// The plan in words, decoded from its instructions.
    pub async fn describe(&self, chain: &Chain) -> Result<Vec<Description>> {
        review(chain, &self.calls(), self.asset.as_ref()).await
    }

    /// The rent that the payer will lock up.
    pub async fn rent(&self, chain: &Chain) -> Result<Rent> {
        Rent::of(chain, &self.calls()).await
    }

    fn calls(&self) -> Vec<Call> {
        self.instructions().map(Call::from).collect()
    }

    /// As much of the plan as can wait for a multisig. What follows a policy's creation cannot: if
    /// another proposal took the address first, it would apply to that other agent.
    #[must_use]
    pub fn proposable(&self) -> Self {
        match self.creates.then(|| self.messages()).as_deref() {
            Some([first, _, ..]) => Self { stages: Vec::new(), ..self.clone() }
                .then(first.clone())
                .note("Once this has been executed, run the same command again for the rest."),
            _ => self.clone(),
        }
    }

    /// The [proposable](Self::proposable) messages in base58, as Squads imports them, to be executed
    /// in this order.
    pub fn unsigned(&self, blockhash: &Hash) -> Vec<String> {
        let messages = self.proposable().messages().into_iter();
        let encode = |instructions: Group| {
            Message::new_with_blockhash(&instructions, Some(&self.payer), blockhash).serialize()
        };
        messages.map(|instructions| bs58::encode(encode(instructions)).into_string()).collect()
    }

    /// Signs and sends the plan, and waits until it is confirmed. The payer signs first.
    pub async fn send<S: Signer + ?Sized>(
        &self,
        chain: &Chain,
        signers: &[&S],
    ) -> Result<Vec<Signature>> {
        self.send_with_progress(chain, signers, |_, _| {}).await
    }

    /// The same, telling `progress` how many transactions are done and how many there are.
    pub async fn send_with_progress<S: Signer + ?Sized>(
        &self,
        chain: &Chain,
        signers: &[&S],
        progress: impl Fn(usize, usize),
    ) -> Result<Vec<Signature>> {
        let stages: Vec<_> =
            self.stages.iter().map(|stage| self.pack(stage, MESSAGE_BYTES)).collect();
        let waves: Vec<&[Group]> = stages
            .iter()
            .flat_map(|stage| [&stage[..1]].into_iter().chain(stage[1..].chunks(WAVE)))
            .collect();
        let (mut signatures, total) = (Vec::new(), stages.iter().map(Vec::len).sum());
        for wave in waves {
            let failure = self.send_wave(chain, signers, wave, &mut signatures).await.err();
            progress(signatures.len(), total);
            match failure {
                None => {}
                Some(error) if signatures.is_empty() => return Err(error),
                Some(error) => {
                    // Not `Refused` or `Failed`, which promise that nothing was sent.
                    let done =
                        format!("Stopped after {} of {total} transactions", signatures.len());
                    let rest = self.recovery.as_deref();
                    let rest = rest.unwrap_or("the same command finishes the rest");
                    let hint = error.hint.iter().map(String::as_str).chain([rest]);
                    let hint = hint.collect::<Vec<_>>().join("; then ");
                    return Err(Error { kind: ErrorKind::Pending, ..error }.at(done).hint(hint));
                }
            }
        }
        Ok(signatures)
    }

    async fn send_wave<S: Signer + ?Sized>(
        &self,
        chain: &Chain,
        signers: &[&S],
        wave: &[Group],
        signatures: &mut Vec<Signature>,
    ) -> Result<()> {
        let writes = wave[0]
            .iter()
            .flat_map(|instruction| &instruction.accounts)
            .filter(|meta| meta.is_writable);
        let quote = chain.quote(&writes.map(|meta| meta.pubkey).collect::<Vec<_>>()).await?;
        let signed: Vec<_> = wave
            .iter()
            .map(|instructions| chain.sign(instructions, signers, &quote))
            .collect::<Result<_>>()?;
        let outcomes = join_all(signed.iter().map(|signed| async move {
            chain.simulate(signed).await?;
            chain.land(signed).await
        }));
        let outcomes = outcomes.await;
        signatures.extend(outcomes.iter().flatten());
        // One that may still land matters more than one that failed.
        outcomes
            .into_iter()
            .filter_map(Result::err)
            .min_by_key(|error| error.kind != ErrorKind::Pending)
            .map_or(Ok(()), Err)
    }

    fn messages(&self) -> Vec<Group> {
        self.stages.iter().flat_map(|stage| self.pack(stage, UNSIGNED_MESSAGE_BYTES)).collect()
    }

    /// Fills each message with as many whole groups as fit.
    fn pack(&self, groups: &[Group], bytes: usize) -> Vec<Group> {
        let mut messages: Vec<Group> = Vec::new();
        for group in groups {
            let joined = messages.last().map(|last| [&last[..], group].concat()).filter(|joined| {
                joined.len() <= INSTRUCTIONS_PER_MESSAGE
                    && Message::new(joined, Some(&self.payer)).serialize().len() <= bytes
            });
            if joined.is_some() {
                messages.pop();
            }
            messages.push(joined.unwrap_or_else(|| group.clone()));
        }
        messages
    }
}

/// The instructions of a base58 message.
pub fn decode_message(text: &str) -> Result<Vec<Call>> {
    let invalid =
        |why: &str| Error::failed("MESSAGE_INVALID", format!("This message cannot be read: {why}"));
    let text: String = text.split_whitespace().collect();
    // Decoding base58 takes quadratic time.
    if text.len() > 8192 {
        return Err(invalid("it is longer than any transaction"));
    }
    let bytes = bs58::decode(text).into_vec().map_err(|_| invalid("it is not base58"))?;
    let message = bincode::deserialize::<VersionedMessage>(&bytes)
        .ok()
        .filter(|message| message.serialize() == bytes);
    let message = message.ok_or_else(|| {
        invalid("it is not one whole Solana message").hint("copy all of what --unsigned printed")
    })?;
    Call::all(message.static_account_keys(), message.instructions()).ok_or_else(|| {
        invalid("it takes accounts from a look-up table, which could hide what it does")
    })
}
