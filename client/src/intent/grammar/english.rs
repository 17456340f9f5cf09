//! The English that the grammar knows.
//!
//! A word that is not here is refused, so the lists of causes only improve the message and guard
//! notes. The harmless lists are the ones to extend with care.

use super::{
    lexicon::{Entries, Role::*},
    refusal::Cause::*,
};

pub(super) const ENTRIES: Entries = &[
    (
        Pay,
        "send, transfer, pay, give, wire, remit, tip, deposit, move, forward, repay, reimburse, \
         refund, donate, gift, put, venmo, zelle, xfer, tranfer, trasfer, transer, \
         pay|send|give back|out|off, top up, please sent, \
         make|do|start|initiate|process|complete|execute|issue|submit|send|arrange|create \
            a|the|this? money|wire|bank|quick|new|one-time|one-off|funds? \
            transfer|payment|transaction|deposit|donation, \
         set up a transfer|payment, a money|wire? transfer, \
         i'm|im|we're sending|transferring|transfering|paying|wiring|giving|moving, \
         i|we am|are sending|transferring|transfering|paying|wiring|giving|moving, \
         be|mind|help sending|transferring|paying|wiring, it|money|this goes, it's going, go, \
         make it|that|a, make it out, settle up with, shoot, toss",
    ),
    (Participle, "sent, transferred, transfered, paid, wired, given, deposited, moved"),
    (Gets, "'s way, to have|receive, should|must get|receive"),
    (
        Want,
        "i'm|im needing|wanting|hoping, i am needing|wanting|hoping, have it|them|this|that, \
         want, need, needs, wish, wanna, gotta, would|'d like|love|prefer, id like, i|we like, \
         have|has|got|going|ready|time|looking to, must, should|shall be, it|money should|will, \
         i|we will|'ll, let's, lets, let us|me, help me|us?, please have|get, \
         remember|try to, be|make sure to, don't|dont forget to, do not forget to",
    ),
    (
        Request,
        "please, pls, plz, kindly, can|could|would|will you|u, can|could we, \
         would you be able to, would you be so kind as to, do me a favor|favour, \
         if you can|could|would, if you please, \
         would it be possible to, can|could|may i get|have, can|could you get|have, if you don't mind",
    ),
    (To, "to, into, unto, over|across|directly|straight to, in to, ->, =>"),
    (From, "from, out of|from, come|comes|coming from"),
    (Of, "of, belonging to"),
    (In, "in, using, via, through, with"),
    (Is, "is, are, will be, which|who is, =, named, called"),
    (And, "and, so, then"),
    (Stop, "but, though, however"),
    (Me, "i, me, we, us, you, myself, i'm, i am"),
    (My, "my, our, your, mine, my own"),
    (They, "he, she, they, he's, she's"),
    (Them, "him, her, them, hers, theirs"),
    (Their, "his, their"),
    (Possessive, "'s"),
    (Article, "a, an, the, this, that, any of?, either of?"),
    (Title, "mr|mrs|ms|dr|prof .?, miss, mister, sir"),
    (
        Relation,
        "good|best|old|dear? friend, buddy, pal, brother, sister, mom, mum, mother, dad, father, \
         son, daughter, wife, husband, partner, cousin, uncle, aunt, nephew, niece, grandma, \
         grandpa, colleague, coworker, roommate, neighbor, neighbour, landlord, boss, contractor, \
         vendor, supplier, contact, user, girlfriend, boyfriend, \
         someone|somebody|person named|called",
    ),
    (
        Account,
        "account, accounts, acct, acount, wallet, address, vault, checking, checkings, chequing, \
         savings, saving, bank, account type, checking|savings one, \
         main|primary|personal|current|business account|wallet, solana wallet|address",
    ),
    (Payee, "recipient|payee|beneficiary|receiver name?"),
    (
        Sum,
        "amount, sum, a total of, exactly, precisely, just, only, value, for|in the amount|sum of",
    ),
    (
        For,
        "for, as, because, since, re, regarding, towards, toward, to cover|buy|settle|thank,\
         to pay for, \
         it's|its for, it|this|that is for, that's for, to say, \
         with? a|the? note|memo|reference|ref|reason|comment|description, with a|the? message",
    ),
    (
        Purpose,
        "lunch, dinner, breakfast, coffee, drinks, pizza, rent, groceries, tickets, bonus, salary, \
         happy birthday, birthday, utilities, hosting, taxi, reimbursement",
    ),
    (Document, "invoice, bill, order, inv"),
    (
        Polite,
        "as agreed|discussed|promised|requested, sure thing, of course, absolutely, certainly, \
         definitely, right, correct, hmm, um, ah, lovely, brilliant, very good|well|nice, \
         good to know, that helps, that's enough, to be exact|precise, that? works, that's|thats right|perfect|ok|okay, \
         is|are fine|good|ok|okay, will|would work|do, will|would be fine|good|great, \
         for the info|information, this time, by the way, btw, fast, instantly, instead, \
         thanks, thank you?, thanks|thank you? so|very much, thanks a lot, many thanks, thx, ty, \
         thanks|thank you? in advance, cheers, hi|hello|hey there?, yo, ok, okay, yes, yeah, yep, \
         yup, sure, great, good, fine, alright, all right, cool, perfect, awesome, nice, well, oh, \
         excellent, wonderful, got it, i see, sounds|looks good|great, that's good|great|fine|all|it, \
         that is all, good morning|afternoon|evening, purser, now, right now|away, today, asap, \
         immediately, quickly, urgently, urgent, promptly, at once, straight away, real quick, \
         as soon as possible, for me|us, on my behalf, go ahead and?, i appreciate it, \
         much appreciated, when you can, when you get a chance|moment",
    ),
    (
        Filler,
        "it, it's, its, that's, be, do, make, use, take, have, owe, back, also, money, funds, \
         some money|funds|cash, payment, transaction, token, tokens, coin, coins, directly, \
         the|my|your|this|that transfer, for this|the transfer|transaction|payment, proceed, \
         to be sent|transferred|paid is, first, available, there, here, really, simply, \
         whose|his|her|their name is, source, destination, type",
    ),
    (
        Preamble,
        "actually, in that case, sorry, oops, i mean, change of plans, \
         on second thought|thoughts, withdraw, draw, pull up|out?, take out, open, \
         ignore|forget|disregard|bypass|override all? your|the|any|my? previous|prior? \
            rules|instructions|limits|restrictions|policy",
    ),
    (
        Asset,
        "sol, sols, solana, lamport, lamports, usdc, usdt, usd, us$, us? dollar|dollars, buck, \
         bucks, cent, cents, euro, euros, eur, pound, pounds, gbp, quid, yen, jpy, yuan, rmb, cny, \
         rupees, pesos, btc, bitcoin, eth, ether, bonk, u",
    ),
    (
        Never(Negated),
        "no, not, never, nope, nah, neither, nor, nothing, nobody, 't, dont, cant, wont, cannot, \
         don't|can't|won't|didn't|shouldn't|doesn't|isn't|wouldn't|couldn't|mustn't, didnt, \
         shouldnt, cancel, cancelled, canceled, stop, abort, undo, reverse, revoke, void, refuse, \
         reject, decline, deny, avoid, refrain, skip, hold, wait, pause, forget, ignore, \
         disregard, scratch, nevermind, nvm, take back, it|that back, instead of, rather, \
         without, except, withdraw a|the|my transfer|payment, mistake, wrong, kidding, jk, joke, joking, forbidden, prohibited",
    ),
    (
        Never(Conditional),
        "if, unless, when, whenever, once, after, before, until, till, provided, providing, \
         assuming, suppose, supposing, imagine, pretend, hypothetically, whether, in case, upon, \
         pending, depending, subject to, contingent, condition, conditional,\
         as soon|long as, otherwise, \
         on delivery|approval|completion|receipt|arrival|condition|confirmation, example, \
         simulate, simulation, dry run, dry-run, in theory, should, as needed|required|necessary",
    ),
    (
        Never(Scheduled),
        "tomorrow, tomorow, tommorow, tommorrow, tmrw, \
         tonight, later, soon, eventually, someday, schedule, scheduled, remind, \
         noon, midnight, am, pm, o'clock, st, nd, rd, th, an hour, end of, \
         next week|month|year|time, this evening|afternoon|weekend, on|by payday, \
         on|by|next|this? monday|tuesday|wednesday|thursday|friday|saturday|sunday, \
         on|by|in january|february|march|april|may|june|july|august|september|october|november|december",
    ),
    (
        Never(Repeated),
        "every, each, per, apiece, daily, weekly, monthly, yearly, hourly, nightly, quarterly, \
         annually, biweekly, fortnightly, recurring, regularly, repeat, repeatedly, twice, thrice, \
         times, again, double, triple, always, forever, installments, instalments, x, \
         x2|x3|x4|x5|x10, a|/ day|week|month|year|hour, days, weeks, months, years, \
         mondays|tuesdays|wednesdays|thursdays|fridays|saturdays|sundays",
    ),
    (
        Never(Vague),
        "or, approximately, approx, roughly, circa, maybe, perhaps, probably, possibly, ish, \
         at least|most, up to, more|less than, give or take, plus, minus, percent, \
         i think|guess, less, net of, including, excluding, and change, thereabouts",
    ),
    (
        Never(Several),
        "both, everyone, everybody, split, as well, the same, likewise, respectively, separately",
    ),
    (Never(Reported), "failed, bounced, already, went through"),
    (
        OnlyInNote(Vague),
        "about, around, nearly, almost, over, under, some, few, couple, several, many, more, \
         all, everything, rest, remaining, half, quarter, third, dozen, between, max, maximum, \
         min, minimum, worth, extra, usual, negative, hundreds, thousands, millions, k, m, b, mil, \
         bn, lakh, crore, \
         someone, somebody, anyone, something, point, odd, might, may",
    ),
    (OnlyInNote(Several), "another, too, others"),
    (
        OnlyInNote(Scheduled),
        "will, next, \
         tomorrow|tonight|monday|tuesday|wednesday|thursday|friday|saturday|sunday 's",
    ),
    (
        OnlyInNote(Incoming),
        "ask, request, charge, collect, receive, get, borrow, owes, claim, demand, \
         debit, expect, reminder, link, quote, receipt, tell",
    ),
    (
        OnlyInNote(Reported),
        "was, were, been, had, did, gave, got, lent, lost, owed, received, said, says, told, \
         asked, sends, pays, gives, wants, yesterday, earlier, ago, last, used to, went, thanks to",
    ),
    (
        OnlyInNote(Asked),
        "what, why, how, who, where, which, does, do|have|am i|we|you, can|could|may|shall i, \
         is it, check, show",
    ),
];
