//! Requests by honest and hostile agents, and the approvals and orders that go with them.

use super::episode::*;
use super::model::Refused;
use purser::errors::PurserError::{ApprovalRequired, WrongAccount};
use purser::state::{OrderStatus, OrderTerms, Role};
use purser_tests::*;
use rand::RngExt;

impl Episode {
    pub fn agent_step(&mut self) {
        let sent = self.requests.len();
        if sent > 0 && self.percent(15) {
            let oldest = if self.percent(50) { sent.saturating_sub(10) } else { 0 };
            let index = self.random.random_range(oldest..sent);
            self.send_request(index);
            return;
        }
        let at = self.any_policy();
        let mut spend = self.honest_request(at);
        if self.percent(15) {
            spend = self.record_order(at, spend);
        }
        if self.percent(25) {
            self.tamper(at, &mut spend);
        }
        self.requests.push((spend, false));
        if self.send_request(sent) == Some(Refused::By(ApprovalRequired)) {
            self.requests[sent].0 = self.approve(at, spend);
            if self.percent(60) {
                self.send_request(sent);
            }
        }
    }

    /// Often for exactly what some limit has left, or a unit more or less.
    fn honest_request(&mut self, at: Caller) -> Spend {
        let (id, recipient) = (id(self.random.random()), self.pick(&PAYEES));
        let mut amounts = vec![self.random.random_range(1..8) * UNIT; 30];
        let Some(policy) = self.model.policies.get(&at.policy) else {
            return at.spend(id, recipient, UNIT, 0);
        };
        let (totals, limits) = (policy.totals(self.model.clock, recipient), policy.limits);
        let (agent, count) = (policy.agent, policy.payments.len() as u64);
        for (limit, used) in [
            (limits.per_tx, 0),
            (limits.daily, totals.daily),
            (limits.per_recipient, totals.to_recipient),
            (limits.total, totals.lifetime),
            (limits.approval_above, totals.to_recipient),
            (self.model.balance((at.vault, at.mint)), 0),
        ] {
            let left = limit.saturating_sub(used as u64);
            amounts.push(left.saturating_add_signed(self.pick(&[-1, 0, 0, 1])));
        }
        at.signed_by(agent).spend(id, recipient, self.pick(&amounts), count)
    }

    /// Changes one thing, mostly to what another request had.
    fn tamper(&mut self, at: Caller, spend: &mut Spend) {
        let recent = Vec::from_iter(self.requests.iter().rev().take(12).map(|(spend, _)| *spend));
        let other = if recent.is_empty() { *spend } else { self.pick(&recent) };
        let request = spend.request;
        match self.random.random_range(0..10) {
            0 => spend.agent = self.anyone(),
            1 => spend.request.id = other.request.id,
            2 => {
                spend.request.amount =
                    self.pick(&[0, 1, request.amount.wrapping_add(UNIT), u64::MAX])
            }
            3 => {
                spend.request.checked_through =
                    self.random.random_range(0..request.checked_through + 3)
            }
            4 => spend.destination = other.destination,
            5 => spend.order = other.order,
            6 => spend.approval = other.approval,
            7 => {
                let payee = self.pick(&PAYEES);
                let recipient = self.pick(&[payee, at.vault]);
                let to_other =
                    at.spend(request.id, recipient, request.amount, request.checked_through);
                (spend.request, spend.destination) = (to_other.request, to_other.destination);
            }
            _ => {
                *spend = other;
                spend.request.amount = other.request.amount.wrapping_sub(UNIT);
            }
        }
    }

    fn send_request(&mut self, index: usize) -> Option<Refused> {
        let (spend, has_paid) = self.requests[index];
        let approval_rent = spend.approval.map_or(0, |address| self.chain.lamports(&address));
        let verdict = self.model.spend(&spend, approval_rent);
        match verdict {
            // Anchor's checks come before the rules, so there is no dry run to compare.
            Err(Refused::Elsewhere | Refused::By(WrongAccount)) => {
                self.check(verdict, spend.instruction())
            }
            _ => assert_eq!(self.chain.submit(spend).map_err(Refused::By), verdict, "{spend:?}"),
        }
        match verdict {
            Ok(()) => {
                assert!(!has_paid, "paid twice: {spend:?}");
                self.requests[index].1 = true;
                self.count_payment(&spend, approval_rent > 0);
            }
            Err(Refused::By(refusal)) if refusal != WrongAccount => self.count(refusal.code()),
            Err(_) => {}
        }
        verdict.err()
    }

    fn count_payment(&mut self, spend: &Spend, approved: bool) {
        let full = self.model.policies[&spend.policy].forgotten > 0;
        let kinds = [
            ("paid", true),
            ("paid: approved", approved),
            ("paid: refund", spend.order.is_some()),
            ("paid: ledger full", full),
        ];
        kinds.into_iter().filter(|(_, applies)| *applies).for_each(|(kind, _)| self.count(kind));
    }

    fn approve(&mut self, at: Caller, spend: Spend) -> Spend {
        let by = self.signer(Caller { policy: spend.policy, ..at }, Some(Role::Approver));
        let seconds = self.pick(&[0, 1, 3_600, DAY, DAY, DAY, DAY, 30 * DAY, 30 * DAY + 1]);
        let mut terms = spend.terms(self.model.clock + seconds);
        match self.random.random_range(0..20) {
            0 => terms.ticket_hash = [0; 32],
            1 => terms.amount = self.pick(&[0, terms.amount - 1]),
            2 => terms.recipient = self.pick(&PAYEES),
            3 => terms.order = terms.order.xor(Some(by.order(terms.id))),
            _ => {}
        }
        let verdict = self.model.approve(&by, terms.clone());
        self.check(verdict, by.approve(terms));
        spend.with_approval()
    }

    /// Records, or corrects, the order that a request is to refund.
    pub fn record_order(&mut self, at: Caller, spend: Spend) -> Spend {
        use OrderStatus::*;
        let (by, request) = (self.signer(at, Some(Role::Attester)), spend.request);
        let mint = if self.percent(90) { at.mint } else { self.pick(&ASSETS) };
        let terms = OrderTerms {
            customer: request.recipient,
            paid: request.amount.saturating_add_signed(self.pick(&[-1, 0, 0, 1])),
            status: if self.percent(80) {
                Delivered
            } else {
                self.pick(&[Paid, Cancelled, Refunded])
            },
            mint: mint.map(|mint| mint.address),
        };
        let (id, order) = (request.id, self.model.orders.get(&by.order(request.id)));
        let current = order.map(|order| order.terms);
        let (verdict, instruction) = if self.percent(30) {
            (self.model.record_order(&by, id, terms), by.record_order(id, terms))
        } else {
            let expected = if self.percent(85) { current } else { self.pick(&[None, Some(terms)]) };
            (self.model.set_order(&by, id, expected, terms), by.set_order(id, expected, terms))
        };
        self.check(verdict, instruction);
        spend.with_order()
    }
}
