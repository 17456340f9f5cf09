//! The English that a payment may be made of.

use super::{super::lexicon::Role::*, Entries};

pub(super) const ENTRIES: Entries = &[
    (
        Pay,
        "send, transfer, pay, give, wire, remit, tip, deposit, move, forward, repay, reimburse, \
         refund, donate, gift, put, lend, loan, reward, compensate, disburse, contribute, \
         transmit, venmo, zelle, xfer, e-transfer, snd, shoot, toss, airdrop, chip|pitch in, \
         pay|send|give back|out|off, top up|off, hand over, please sent, payout, \
         make|do|start|initiate|process|complete|execute|issue|submit|send|arrange|create|perform \
            a|the|this? money|wire|bank|quick|new|small|one-time|one-off|fund|funds? \
            transfer|payment|transaction|deposit|donation, \
         place|begin|run|conduct|authorize|authorise|approve|handle a \
            transfer|payment|transaction, \
         request a money? transfer, issue|process a refund, \
         set|put up|through|in a|the money|wire? transfer|payment, setup a transfer|payment, \
         a money|wire? transfer, proceed|help|ahead with a|the transfer|payment, \
         i'm|im|we're sending|transferring|transfering|paying|wiring|giving|moving, \
         i|we am|are sending|transferring|transfering|paying|wiring|giving|moving, fire off, \
         release|return the, the|this transfer|payment is going?, \
         the|this transfer|payment will|should be, go, goes, should|must|will go, \
         be|is|it's|its going, make it|that|a, make it out, change|switch it|that|this to, \
         change the recipient to, settle up? with, settle my|our|the tab|debt|bill|balance with, \
         square up with",
    ),
    (
        Participle,
        "sent, transferred, transfered, paid, wired, given, deposited, moved, credited, forwarded, \
         started, initiated, processed, taken, withdrawn, drawn, deducted, sending, transferring, \
         transfering, paying, wiring, giving, moving, making, doing",
    ),
    (
        Gets,
        "'s way, to have|receive|get, should|must get|receive, is|needs to receive|get, \
         should|must|to be paid|sent|given, is|as|will|should be? the recipient|payee|receiver, \
         is the one|person receiving|getting it",
    ),
    (
        Want,
        "i'm|im needing|wanting|hoping|trying|looking, i am needing|wanting|hoping|trying|looking, \
         i was hoping, i wanted to, have it|them|this|that, want, need, needs, wish, wanna, gotta, \
         would|'d also|really|just|now? like|love|prefer, id like, i|we like to, i prefer, \
         i've decided, i have decided, i|we choose|desire|require, i'm interested in, \
         i am interested in, go ahead with, make sure that?, ensure that?, \
         help|assist me? with|in, have|has|got|going|ready|time|looking to, gonna, must, \
         should|shall be, it|money should|will, i|we will|'ll, let's, lets, let us|me, \
         help|assist me|us?, please have|get, remember|try to, be|make sure to, \
         don't|dont forget to, do not forget to",
    ),
    (
        Request,
        "please, pls, plz, plse, kindly, can|could|would|will you|u, can|could we, \
         would|do you mind, mind, would you be able to, are you able to, \
         would you be so kind as to, would you be kind|good enough to, be a dear, \
         do me a favor|favour|solid, i was? wondering|wonder if you can|could|would, \
         if you can|could|would, if you please, would it be possible to, \
         is it possible for you to, if you don't|wouldn't mind, can|could|may i get|have|please, \
         can|could you get|have, can|could|may i ask you to",
    ),
    (To, "to, into, unto, onto, over|across|along|directly|straight|out|on|in to, ot, ->, =>"),
    (From, "from, out of|from, should|will? come|comes|coming from, should|will? come out of"),
    (
        Of,
        "of, belonging to, that|which|it? belongs to, owned|held by, in|under the name of, \
         that's|thats owned|held by, under the name",
    ),
    (In, "in, using, via, through, with, by using"),
    (Is, "is, are, being, will|would be, which|who is, =, named, called, by the name of"),
    (And, "and, so, then"),
    (Stop, "but, though, however"),
    (Me, "i, me, we, us, you, myself, i'm, i am"),
    (My, "my, our, your, mine, my own"),
    (They, "he, she, they, he's, she's"),
    (Them, "him, her, them, hers, theirs"),
    (Their, "his, their"),
    (Possessive, "'s"),
    (Article, "a, an, the, this, that, these, those, any of?, either of?, whichever, whatever"),
    (Title, "mr|mrs|ms|dr|prof .?, miss, mister, sir"),
    (
        Relation,
        "good|best|old|dear|close? friend of? mine?, buddy, pal, mate, \
         little|big|older|younger? brother|sister, mom, mum, mother, dad, father, son, daughter, \
         wife, husband, spouse, partner, cousin, uncle, aunt, nephew, niece, grandma, grandpa, \
         grandmother, grandfather, grandson, granddaughter, relative, colleague, coworker, \
         co-worker, teammate, roommate, flatmate, neighbor, neighbour, landlord, landlady, boss, \
         client, employee, assistant, contractor, freelancer, designer, developer, plumber, \
         cleaner, tutor, babysitter, vendor, supplier, contact, user, girlfriend, boyfriend, \
         someone|somebody else?, another? person",
    ),
    (
        Account,
        "account, accounts, acct, acc, a/c, wallet, address, vault, treasury, checking, checkings, \
         chequing, savings, saving, bank account|accounts, account type, checking|savings one, \
         debit|credit card, app|account? balance, the? same account|wallet, \
         savings|checking fund|funds|balance, destination|receiving|target|source account, \
         main|primary|personal|current|business|default|other|another|different account|wallet, \
         solana wallet|address, he|she|they has|have a checking|savings account?",
    ),
    (
        Payee,
        "recipient|payee|beneficiary|receiver 's? name?, name of the recipient|payee|receiver, \
         person i|we want|need|wish to send|transfer|pay it|money? to?, \
         person receiving|getting it, person receiving|getting the money",
    ),
    (
        Whom,
        "i|we still? owe, whose|his|her|their name is, person is, person 's name is, \
         is? the? one|person? who|whom i|we|i'm, is the one|person i|we|i'm",
    ),
    (
        Sum,
        "amount, sum, total, grand total, a total of, in total, totaling|totalling, exactly, \
         precisely, just, only, value, for|in the|an amount|sum of, change the amount to",
    ),
    (
        For,
        "for, as, re, regarding, towards, toward, to cover|buy|settle|thank|celebrate|test, \
         to pay for, to help with|cover|pay, in exchange|return|payment for, as? payment for, \
         to get started, it's|its for, it|this|that is for, that's for, to say, and say, saying, \
         with? a|the? note|memo|reference|ref|reason|comment|description|purpose saying?, \
         with a|the? message saying?, and? add a|the note|memo, label|mark|tag it as?, \
         labeled|labelled|marked|tagged as?",
    ),
    (Because, "because, since, cuz, so that? he|she|they can"),
    (
        Deed,
        "did, helped, covered, paid for, bought, brought, made, fixed, built, wrote, designed, \
         finished, completed, delivered, found, won, earned, deserves, deserve, picked up, drove, \
         cooked, booked, worked, ran out of, is|'s short|low|broke",
    ),
    (
        Purpose,
        "lunch, dinner, breakfast, coffee, drinks, beer, pizza, food, rent, groceries, tickets, \
         bonus, salary, wages, allowance, bounty, prize, fee, fees, expenses, tuition, gas, \
         happy birthday, birthday, utilities, hosting, taxi, reimbursement, congrats, \
         congratulations, happy new year, merry christmas, good luck, well done, \
         with love|thanks|gratitude, test payment|transfer|transaction, cab, uber, parking, books, \
         supplies, consulting, commission, stipend, retainer, popcorn, milk, bread, wine, tea, \
         cake, tax, travel, work, labor, labour, design, my|our share|half|part of, \
         the|my|our monthly|weekly|yearly plan|subscription|fee|bill|rent|newsletter",
    ),
    (Document, "invoice, bill, order, inv"),
    (
        Filler,
        "it, it's, its, that's, be, do, make, use, take, have, back, also, money, funds, cash, \
         some money|funds|cash, payment, transaction, token, tokens, coin, coins, directly, \
         the|my|your|this|that transfer, for this|the transfer|transaction|payment, proceed, \
         to be sent|transferred|paid is, first, available, there, here, really, simply, source, \
         destination, type, choose, select, specifically, namely, it'll|it'd be, you can use, \
         that i? have, of money, due now|today, we agreed on?",
    ),
    (
        Asset,
        "sol, sols, solana, lamport, lamports, usdc, usdt, usd, us$, us? dollar|dollars, buck, \
         bucks, cent, cents, euro, euros, eur, pound, pounds, gbp, quid, yen, jpy, yuan, rmb, cny, \
         rupees, pesos, btc, bitcoin, eth, ether, bonk, u",
    ),
];
