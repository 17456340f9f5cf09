//! Sending a `spend`, checked against what a client works out from the accounts alone.

use crate::{Chain, Failure, Spend};
use purser::errors::Ruling;
use purser::rules::{self, Moment, View};
use purser::state::{PolicyAccount, PolicyAccountMut};
use solana_program::{account_info::AccountInfo, sysvar};

pub struct DryRun {
    /// The policy's bytes after the payment, or else the refusal.
    pub answer: Ruling<Vec<u8>>,
    pub unit_limit: u32,
}

impl Chain {
    /// Sends a request and returns the program's answer. It also checks that a dry run foresaw it,
    /// that a payment moved exactly its amount and that a refusal changed nothing.
    #[track_caller]
    pub fn submit(&mut self, spend: Spend) -> Ruling {
        let DryRun { answer, unit_limit } = self.dry_run(&spend);
        match &answer {
            Err(refusal) => self.rejects(spend.instruction(), Failure::Purser(*refusal)),
            Ok(policy) => {
                let ([from, to], amount) = (self.holdings(&spend), spend.request.amount);
                self.run(spend.instruction());
                assert_eq!(self.holdings(&spend), [from - amount, to + amount]);
                assert!(self.account(&spend.policy).data == *policy, "the ledgers differ");
            }
        }
        assert!(self.units() <= unit_limit, "{} units, above {unit_limit}", self.units());
        answer.map(drop)
    }

    pub fn dry_run(&self, spend: &Spend) -> DryRun {
        let raw = [Some(spend.destination), spend.source, spend.mint, spend.order, spend.approval];
        let mut raw = raw.map(|address| address.map(|address| (address, self.account(&address))));
        let [destination, source, mint, order, approval] = raw.each_mut().map(|fetched| {
            let (key, account) = fetched.as_mut()?;
            let (lamports, data) = (&mut account.lamports, &mut account.data);
            Some(AccountInfo::new(key, false, false, lamports, data, &account.owner, false))
        });
        let (vault, policy) = (self.account(&spend.vault), self.account(&spend.policy));
        let rent = self.account(&sysvar::rent::ID).data;
        let view = View {
            program: &purser::ID,
            signer: &spend.agent,
            vault: bytemuck::from_bytes(&vault.data[8..]),
            vault_lamports: vault.lamports,
            policy_address: &spend.policy,
            policy: PolicyAccount::new(&policy.data),
            destination: &destination.unwrap(),
            source: source.as_ref(),
            mint: mint.as_ref(),
            order: order.as_ref(),
            approval: approval.as_ref(),
            moment: Moment {
                unix_timestamp: self.now(),
                epoch: self.clock().epoch,
                rent_per_byte: Moment::rent_per_byte(rent.first_chunk().unwrap()).unwrap(),
            },
        };
        let answer = rules::decide(&view, &spend.request).map(|payment| {
            let mut bytes = policy.data.clone();
            PolicyAccountMut::new(&mut bytes).record(&payment);
            bytes
        });
        DryRun { answer, unit_limit: rules::compute_units(&view) }
    }

    /// What the paying and the receiving side hold. An approval's rent is the vault's to be.
    fn holdings(&self, spend: &Spend) -> [u64; 2] {
        match spend.source {
            Some(source) => [self.tokens(&source), self.tokens(&spend.destination)],
            None => {
                let approval = spend.approval.map_or(0, |approval| self.lamports(&approval));
                [self.lamports(&spend.vault) + approval, self.lamports(&spend.destination)]
            }
        }
    }
}
