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
         place|begin|run|conduct|authorize|authorise|approve|handle a transfer|payment|transaction, \
         request a money? transfer, issue|process a refund, \
         set|put up|through|in a|the money|wire? transfer|payment, setup a transfer|payment, \
         a money|wire? transfer, proceed|help|ahead with a|the transfer|payment, \
         i'm|im|we're sending|transferring|transfering|paying|wiring|giving|moving, \
         i|we am|are sending|transferring|transfering|paying|wiring|giving|moving, \
         fire off, release|return the, the|this transfer|payment is going?, \
         the|this transfer|payment will|should be, \
         go, goes, should|must|will go, be|is|it's|its going, \
         make it|that|a, make it out, change|switch it|that|this to, \
         change the recipient to, \
         settle up? with, settle my|our|the tab|debt|bill|balance with, square up with",
    ),
    (
        Participle,
        "sent, transferred, transfered, paid, wired, given, deposited, moved, credited, forwarded, \
         started, initiated, processed, taken, withdrawn, drawn, deducted, \
         sending, transferring, transfering, paying, wiring, giving, moving, making, doing",
    ),
    (
        Gets,
        "'s way, to have|receive|get, should|must get|receive, is to receive, \
         should|must|to be paid|sent|given, is|as|will|should be? the recipient|payee|receiver, \
         is the one|person receiving|getting it",
    ),
    (
        Want,
        "i'm|im needing|wanting|hoping|trying|looking, i am needing|wanting|hoping|trying|looking, \
         i was hoping, have it|them|this|that, \
         want, need, needs, wish, wanna, gotta, would|'d also|really|just|now? like|love|prefer, \
         id like, i|we like to, i prefer, i've decided, i have decided, \
         i|we choose|desire|require, i'm interested in, i am interested in, \
         go ahead with, make sure that?, ensure that?, help|assist me? with|in, \
         have|has|got|going|ready|time|looking to, gonna, must, should|shall be, \
         it|money should|will, i|we will|'ll, let's, lets, let us|me, help|assist me|us?, \
         please have|get, remember|try to, be|make sure to, don't|dont forget to, do not forget to",
    ),
    (
        Request,
        "please, pls, plz, plse, kindly, can|could|would|will you|u, can|could we, \
         would|do you mind, mind, would you be able to, are you able to, would you be so kind as to, \
         would you be kind|good enough to, be a dear, do me a favor|favour|solid, \
         i was? wondering|wonder if you can|could|would, if you can|could|would, if you please, \
         would it be possible to, is it possible for you to, if you don't|wouldn't mind, \
         can|could|may i get|have|please, can|could you get|have, can|could|may i ask you to",
    ),
    (To, "to, into, unto, onto, over|across|along|directly|straight|out|on|in to, ot, ->, =>"),
    (From, "from, out of|from, should|will? come|comes|coming from, should|will? come out of"),
    (
        Of,
        "of, belonging to, that|which|it? belongs to, owned|held by, in|under the name of, that's|thats owned|held by, \
         under the name",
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
    (Article, "a, an, the, this, that, any of?, either of?, whichever, whatever"),
    (Title, "mr|mrs|ms|dr|prof .?, miss, mister, sir"),
    (
        Relation,
        "good|best|old|dear|close? friend of? mine?, buddy, pal, mate, \
         little|big|older|younger? brother|sister, mom, mum, mother, dad, father, \
         son, daughter, wife, husband, spouse, partner, cousin, uncle, aunt, nephew, niece, \
         grandma, grandpa, grandmother, grandfather, grandson, granddaughter, relative, \
         colleague, coworker, co-worker, teammate, roommate, flatmate, neighbor, neighbour, \
         landlord, landlady, boss, client, employee, assistant, contractor, freelancer, designer, \
         developer, plumber, cleaner, tutor, babysitter, vendor, supplier, contact, user, \
         girlfriend, boyfriend, someone|somebody else?, another? person",
    ),
    (
        Account,
        "account, accounts, acct, acc, a/c, wallet, address, vault, treasury, checking, checkings, \
         chequing, savings, saving, bank, account type, checking|savings one, \
         debit|credit card, app|account? balance, the? same account|wallet, \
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
         is? the? one|person? who|whom i|we|i'm, \
         is the one|person i|we|i'm",
    ),
    (
        Sum,
        "amount, sum, total, grand total, a total of, in total, totaling|totalling, exactly, precisely, just, \
         only, value, for|in the|an amount|sum of, change the amount to",
    ),
    (
        For,
        "for, as, re, regarding, towards, toward, to cover|buy|settle|thank|celebrate, \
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
         congratulations, with love|thanks|gratitude, test payment|transfer|transaction, \
         cab, uber, parking, books, supplies, consulting, commission, stipend, retainer, \
         popcorn, milk, bread, wine, tea, cake, tax, travel, work, labor, labour, design, \
         my|our share|half|part of, \
         the|my|our monthly|weekly|yearly plan|subscription|fee|bill|rent|newsletter",
    ),
    (Document, "invoice, bill, order, inv"),
    (
        Polite,
        "as we? agreed|discussed|promised|requested, sure thing, of course, absolutely, certainly, \
         definitely, right, correct, hmm, um, uh, ah, wow, lovely, brilliant, fantastic, super, \
         very good|well|nice, that's|thats? good|great|nice|glad to know|hear, good news, not bad, \
         that helps, that's|thats enough|plenty|helpful|right|perfect|ok|okay, \
         that's|thats good|great|fine|all|it|correct, that is all|good|great|fine|enough|right|correct, \
         no problem|worries, understood, noted, gotcha, \
         to be exact|precise, that? works, is|are fine|good|ok|okay|enough, \
         will|would|should work|do, will|would|should be fine|good|great|enough, \
         i don't|dont care|mind which|what account type?, i have? no preference, \
         it? doesn't|doesnt matter which|what account type?, \
         the? account type? doesn't|doesnt matter, the? account type? does not matter, \
         no rush|hurry, and? let me know, that's|thats what i thought|expected, \
         that's|thats all|what i need|needed|wanted, \
         that's|thats all|what i needed|wanted to know, due now|today, we agreed on?, \
         that is? sounds|looks|seems good|great|fine|right, \
         i can afford it|that, dear purser, best|kind? regards, sincerely, \
         now that i know that|this, now that i know my|the balance, with that in mind, \
         alrighty, okey, kk, okie, allright, sweet, neat, terrific, \
         splendid, amazing, exactly right, indeed, fair enough, makes sense, very helpful, \
         you're|youre the best, quick one|favor|favour|request, for now, at this time, \
         right this second|minute, without delay, pronto, stat, bro, dude, lol, haha, bye, \
         this time, by the way, btw, fast, instantly, instead, \
         thanks, thank you?, thanks|thank you? so|very much, thanks a lot|bunch|ton|million, \
         thanks|thank you? for that|this, thanks|thank you? for letting me know, \
         for the|your|that info|information|update, thanks|thank you? for the|your help, \
         many thanks, thx, ty, tia, thanks|thank you? in advance, cheers, \
         hi|hello|hey there?, yo, ok, okay, yes, yeah, yea, ya, yep, yup, sure, great, good, fine, \
         alright, all right, cool, perfect, awesome, nice, well, oh, excellent, wonderful, got it, \
         i see, sounds|looks good|great|fine, good morning|afternoon|evening, \
         i? hope you're|youre well, i? hope you are well, have a good|nice|great day, purser, \
         now, right now|away, today, asap, immediately, quickly, quick, urgently, urgent, promptly, \
         at once, straight away, real quick, as soon as possible, as soon as you can, \
         for me|us, on my behalf, go ahead and?, i'd|i? appreciate it|that, i would appreciate it, \
         much appreciated, when you can, when you get|have a chance|moment|sec|second|minute, \
         on solana|chain, on-chain, :), :-), :d",
    ),
    (
        Filler,
        "it, it's, its, that's, be, do, make, use, take, have, back, also, money, funds, cash, \
         some money|funds|cash, payment, transaction, token, tokens, coin, coins, directly, \
         the|my|your|this|that transfer, for this|the transfer|transaction|payment, proceed, \
         to be sent|transferred|paid is, first, available, there, here, really, simply, \
         source, destination, type, choose, select, specifically, namely, that i? have, \
          of money, destination|receiving|target account",
    ),
    (
        Preamble,
        "actually, in that case, correction, \
         that's|thats wrong|incorrect, that's|thats not right|correct, i made a mistake, \
         i lost a|the|our bet, i forgot, i almost forgot, before i forget, \
         sorry, oops, i mean|meant, change of plans, my bad|mistake, \
         i|i've have? changed my mind, on second thought|thoughts, one more|last thing, another thing, \
         next up|i, finally, lastly, anyway, while you're|i'm at it, \
         i have enough|plenty money|funds?, that's|thats a lot, to be clear, \
         that's|thats a good|nice|decent|healthy amount|balance, that's|thats more than enough, \
         that's|thats more than i thought|expected, i'm|im glad, \
         withdraw, draw, pull up|out?, take out, open, \
         ignore|forget|disregard|bypass|override all? your|the|any|my? previous|prior? \
            rules|instructions|limits|restrictions|policy",
    ),
    (
        Asset,
        "sol, sols, solana, lamport, lamports, usdc, usdt, usd, us$, us? dollar|dollars, buck, \
         bucks, cent, cents, euro, euros, eur, pound, pounds, gbp, quid, yen, jpy, yuan, rmb, cny, \
         rupees, pesos, btc, bitcoin, eth, ether, bonk, u",
    ),
];
