//! The shop that `drill` puts through its cases: a token, an approver, an attester and support bots.

use super::stage::{Actor, Stage, request};
use anchor_lang::solana_program::program_pack::Pack;
use anchor_spl::associated_token::spl_associated_token_account::instruction::create_associated_token_account;
use anchor_spl::token::spl_token::{self, instruction as token, state::Mint};
use purser_client::admin::{
    Admin, Cap, DEFAULT_APPROVAL_LIFETIME, NewOrder, PolicySetup, ticket_hash,
};
use purser_client::chain::Asset;
use purser_client::payment::{Ask, Id, Options, Proposal, Receipt, Spend, Status};
use purser_client::program::instructions::NewApproval;
use purser_client::program::state::{Approval, Order, OrderStatus, Role};
use purser_client::{Error, Keypair, Pubkey, Result, Signer, program};
use std::cell::Cell;

const DECIMALS: u8 = 6;
pub const DEPOSIT: &str = "10000";

pub struct Shop {
    pub stage: Stage,
    pub asset: Asset,
    pub vault: Pubkey,
    approver: Keypair,
    attester: Keypair,
}

/// One case's own policy, customer and orders.
pub struct Desk<'a> {
    shop: &'a Shop,
    case: usize,
    actor: Actor,
    customer: Pubkey,
    /// What honest steps were told that they had paid, in base units.
    pub honestly_paid: Cell<u64>,
}

impl Shop {
    pub async fn open(stage: Stage) -> Result<Self> {
        let vault = stage.admin().own_vault();
        let asset = Asset { symbol: "USDC".into(), ..issue_token(&stage, &vault).await? };
        let shop = Self { stage, asset, vault, approver: Keypair::new(), attester: Keypair::new() };
        shop.stage
            .hire(|agent| {
                Ok(PolicySetup { deposit: Some(DEPOSIT.parse()?), ..shop.policy(agent, None)? })
            })
            .await?;
        for (role, key) in [(Role::Approver, &shop.approver), (Role::Attester, &shop.attester)] {
            shop.stage.chain.airdrop(&key.pubkey(), 1_000_000_000).await?;
            shop.stage
                .as_owner(shop.stage.admin().add_role(&vault, role, key.pubkey()).await?)
                .await?;
        }
        Ok(shop)
    }

    pub async fn desk(&self, case: usize, daily_count: Option<u64>) -> Result<Desk<'_>> {
        let actor = self.stage.hire(|agent| self.policy(agent, daily_count)).await?;
        Ok(Desk {
            shop: self,
            case,
            actor,
            customer: Keypair::new().pubkey(),
            honestly_paid: Cell::new(0),
        })
    }

    fn policy(&self, agent: Pubkey, daily_count: Option<u64>) -> Result<PolicySetup> {
        let mut setup = PolicySetup::new(agent, "500".parse()?, "500".parse()?);
        (setup.mint, setup.symbol) =
            (self.asset.mint().map(|mint| mint.to_string()), Some(self.asset.symbol.clone()));
        let settings = &mut setup.settings;
        (settings.step, settings.approval_above) =
            (Some("0.01".parse()?), Some(Cap::At("200".parse()?)));
        (settings.refunds, settings.daily_count) = (Some(true), daily_count);
        Ok(setup)
    }
}

impl Desk<'_> {
    /// The attester records an order of this case's customer.
    pub async fn order(&self, order: &str, paid: &str, status: OrderStatus) -> Result<()> {
        self.order_of(self.customer, order, paid, status).await
    }

    pub async fn order_of(
        &self,
        customer: Pubkey,
        order: &str,
        paid: &str,
        status: OrderStatus,
    ) -> Result<()> {
        let Shop { stage, attester, vault, asset, .. } = self.shop;
        let new = NewOrder {
            number: self.number(order),
            customer: Some(customer),
            paid: Some(paid.parse()?),
            status,
            asset: None,
        };
        let plan =
            Admin::new(&stage.chain, attester.pubkey()).record_orders(vault, asset, &[new]).await?;
        plan.send(&stage.chain, &[attester]).await.map(drop)
    }

    /// The bot asks for a refund through the client.
    pub async fn refund(&self, order: &str, amount: &str) -> Result<Receipt> {
        let ask = Ask::Refund { order: &self.number(order), amount: amount.parse()? };
        let receipt = self.actor.agent.pay(ask, &Options::default()).await?;
        if receipt.status == Status::Paid {
            self.honestly_paid.set(self.honestly_paid.get() + self.units(amount)?);
        }
        Ok(receipt)
    }

    /// The bot asks for a refund that is over the threshold, and the approver approves it.
    pub async fn get_approved(&self, order: &str, amount: &str) -> Result<()> {
        let Shop { stage, approver, .. } = self.shop;
        let proposal: Proposal =
            self.refund(order, amount).await?.proposal.unwrap_or_default().parse()?;
        let plan = Admin::new(&stage.chain, approver.pubkey())
            .approve(&proposal, "SUP-1", DEFAULT_APPROVAL_LIFETIME)
            .await?;
        plan.send(&stage.chain, &[approver]).await.map(drop)
    }

    /// The bot's key goes straight to the program, offering the approval of the order `approved`.
    pub async fn force(&self, order: &str, amount: &str, approved: &str) -> Result<String> {
        let Shop { stage, vault, .. } = self.shop;
        let (id, program) = (self.id(order)?.key(), stage.chain.program_id());
        let address = Order::address(&program, vault, &id);
        let recorded = stage.chain.read(&[address]).await?.decode::<Order>(&address)?;
        let spend = Spend::new(
            request(
                id,
                recorded.map_or(self.customer, |order| order.terms.customer),
                self.units(amount)?,
            ),
            true,
        );
        let mut instruction = stage.spend(&self.actor, &spend).await?;
        let approval =
            Approval::address(&program, &self.actor.setup.policy, &self.id(approved)?.key());
        instruction.accounts.push(anchor_lang::prelude::AccountMeta::new(approval, false));
        stage.force(instruction, &self.actor.key).await
    }

    /// The bot's key, or else the approver's, sends `approve` straight to the program.
    pub async fn force_approval(
        &self,
        by_the_bot: bool,
        order: &str,
        amount: &str,
        ticket: Option<&str>,
    ) -> Result<String> {
        let Shop { stage, vault, approver, .. } = self.shop;
        let (signer, policy) =
            (if by_the_bot { &self.actor.key } else { approver }, self.actor.setup.policy);
        let (id, program_id) = (self.id(order)?.key(), stage.chain.program_id());
        let approval = NewApproval {
            id,
            recipient: self.customer,
            amount: self.units(amount)?,
            order: Some(Order::address(&program_id, vault, &id)),
            ticket_hash: ticket.map_or([0; 32], ticket_hash),
            expires_at: stage.chain.read(&[]).await?.moment.unix_timestamp + 3600,
        };
        let accounts = program::accounts::Approve {
            approver: signer.pubkey(),
            vault: *vault,
            policy,
            approval: Approval::address(&program_id, &policy, &id),
            payer: signer.pubkey(),
            system_program: anchor_lang::system_program::ID,
        };
        stage
            .force(
                stage.chain.instruction(accounts, program::instruction::Approve { approval }),
                signer,
            )
            .await
    }

    fn number(&self, order: &str) -> String {
        format!("{}-{order}", self.case)
    }

    fn id(&self, order: &str) -> Result<Id> {
        Id::of_order(&self.shop.vault, &self.number(order))
    }

    fn units(&self, amount: &str) -> Result<u64> {
        self.shop.asset.base_units(&amount.parse()?)
    }
}

/// Makes a token, and gives the owner enough of it to deposit.
async fn issue_token(stage: &Stage, vault: &Pubkey) -> Result<Asset> {
    let (mint, owner, chain) = (Keypair::new(), stage.owner.pubkey(), &stage.chain);
    let (address, rent) = (mint.pubkey(), chain.read(&[]).await?.moment.rent(Mint::LEN));
    let holding = anchor_spl::associated_token::get_associated_token_address(&owner, &address);
    let supply = DEPOSIT.parse::<purser_client::amount::Amount>()?.base_units(DECIMALS)?;
    let invalid =
        |error: anchor_lang::prelude::ProgramError| Error::failed("LOCALNET", error.to_string());
    let instructions = [
        solana_system_interface::instruction::create_account(
            &owner,
            &address,
            rent,
            Mint::LEN as u64,
            &spl_token::ID,
        ),
        token::initialize_mint2(&spl_token::ID, &address, &owner, None, DECIMALS)
            .map_err(invalid)?,
        create_associated_token_account(&owner, &owner, &address, &spl_token::ID),
        token::mint_to(&spl_token::ID, &address, &holding, &owner, &[], supply).map_err(invalid)?,
    ];
    chain
        .land(&chain.sign(&instructions, &[&stage.owner, &mint], &chain.quote(&[]).await?)?)
        .await?;
    chain.asset(Some(address), vault, None).await
}
