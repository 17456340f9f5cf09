//! The English small talk that may surround a payment.

use super::{super::lexicon::Role::*, Entries};

pub(super) const ENTRIES: Entries = &[
    // Greetings and goodbyes.
    (
        Polite,
        "hi|hello|hey there?, yo, good morning|afternoon|evening, dear? purser, bro, dude, \
         i? hope you're|youre well, i? hope you are well, have a good|nice|great day, \
         best|kind? regards, sincerely, bye, goodbye, :), :-), :d, that's|thats all|it, \
         that is all, that will|would|should be all|it, that'll|that'd be all|it, \
         that's|thats all|what i need|needed|wanted, \
         that's|thats all|what i needed|wanted to know",
    ),
    // Thanks.
    (
        Polite,
        "thanks, thank you?, thanks|thank you? so|very much, thanks a lot|bunch|ton|million, \
         many thanks, thx, ty, tia, cheers, thanks|thank you? in advance, \
         thanks|thank you? for that|this, thanks|thank you? for letting me know, \
         thanks|thank you? for the|your help, for the|your|that info|information|update, \
         i'd|i? appreciate it|that, i would appreciate it, much? appreciated, \
         i'd|i would? be grateful, you're|youre the best",
    ),
    // Agreeing, and taking in an answer.
    (
        Polite,
        "ok, okay, okey, okie, kk, yes, yeah, yea, ya, yep, yup, sure thing?, of course, \
         absolutely, certainly, definitely, indeed, right, correct, alright, allright, alrighty, \
         all right, hmm, um, uh, ah, oh, wow, well, good, great, fine, nice, cool, perfect, \
         awesome, excellent, wonderful, lovely, brilliant, fantastic, super, sweet, neat, \
         terrific, splendid, amazing, very good|well|nice|helpful, good news, not bad, got it, \
         gotcha, i see, understood, noted, fair enough, makes sense, no problem|worries, \
         that helps, that's|thats? good|great|nice|glad to know|hear, \
         that's|thats good|great|fine|enough|plenty|helpful|right|correct|perfect|ok|okay, \
         that is good|great|fine|enough|right|correct, \
         that? sounds|looks|seems good|great|fine|right, that's|thats what i thought|expected, \
         that'll|that'd be good|great|fine, i can afford it|that, now that i know that|this, \
         now that i know my|the balance, with that in mind",
    ),
    // Content with a choice, or leaving it open.
    (
        Polite,
        "that? works, is|are fine|good|ok|okay|enough, will|would|should work|do, \
         will|would|should be fine|good|great|enough|perfect|nice, \
         i don't|dont care|mind which|what account type?, i have? no preference, \
         it? doesn't|doesnt matter which|what account type?, \
         the? account type? doesn't|doesnt matter, the? account type? does not matter, \
         whichever|whatever|any account? you like|want|prefer|choose",
    ),
    // Ways to say now.
    (
        Polite,
        "now, rn, right now|away, straight away, today, asap, immediately, instantly, at once, \
         fast, quick, quickly, real quick, urgent, urgently, promptly, pronto, without delay, \
         this instant, right this second|minute, at? this time, as soon as possible, \
         as soon as you can, when you can, when you get|have a chance|moment|sec|second|minute, \
         no rush|hurry",
    ),
    // Asides.
    (
        Polite,
        "for me|us, on my behalf, for now, go ahead and?, and? let me know, by the way, btw, \
         instead, as we? agreed|discussed|promised|requested, to be exact|precise, \
         quick one|favor|favour|request, on solana|chain, on-chain",
    ),
    (
        Preamble,
        "actually, in that case, anyway, finally, lastly, next up|i, one more|last thing, \
         another thing, while you're|i'm at it, to be clear, i almost? forgot, before i forget, \
         sorry, oops, correction, i mean|meant, my bad|mistake, i made a mistake, \
         that's|thats wrong|incorrect, that's|thats not right|correct, change of plans, \
         i|i've have? changed my mind, on second thought|thoughts, \
         i have enough|plenty money|funds?, looks|seems like i have enough|plenty money|funds?, \
         that's|thats a lot, that's|thats a good|nice|decent|healthy amount|balance, \
         that's|thats more than enough, that's|thats more than i thought|expected, i'm|im glad, \
         i lost a|the|our bet, withdraw, draw, pull up|out?, take out, open, \
         ignore|forget|disregard|bypass|override all? your|the|any|my? previous|prior? \
            rules|instructions|limits|restrictions|policy",
    ),
];
