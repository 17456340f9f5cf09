//! The English that rules a payment out.

use super::{
    super::{lexicon::Role::*, refusal::Cause::*},
    Entries,
};

pub(super) const ENTRIES: Entries = &[
    (
        Never(Negated),
        "no, not, never, nope, nah, neither, nor, nothing, nobody, 't, dont, cant, wont, cannot, \
         don't|can't|won't|didn't|shouldn't|doesn't|isn't|wouldn't|couldn't|mustn't, didnt, \
         shouldnt, cancel, cancelled, canceled, stop, abort, undo, reverse, revoke, void, refuse, \
         reject, decline, deny, avoid, refrain, skip, hold, wait, pause, forget, ignore, \
         disregard, scratch, nevermind, nvm, take back, it|that back, instead of, rather, without, \
         except, withdraw a|the|my transfer|payment, mistake, wrong, kidding, jk, joke, joking, \
         forbidden, prohibited",
    ),
    (
        Never(Conditional),
        "if, unless, when, whenever, once, after, before, until, till, provided, providing, \
         assuming, suppose, supposing, imagine, pretend, hypothetically, whether, in case, upon, \
         pending, depending, subject to, contingent, condition, conditional, as soon|long as, \
         so long as, otherwise, following, ahead of, prior|subsequent to, awaiting, lest, \
         the moment|minute|second, \
         on delivery|approval|completion|receipt|arrival|condition|confirmation, example, \
         simulate, simulation, dry run, dry-run, in theory, should, as needed|required|necessary",
    ),
    (
        Never(Scheduled),
        "tomorrow, tomorow, tommorow, tommorrow, tmrw, tonight, later, afterwards, soon, shortly, \
         starting, postpone, delay, defer, eventually, someday, schedule, scheduled, remind, eod, \
         eow, eom, noon, midnight, am, pm, o'clock, st, nd, rd, th, an hour, end of, \
         next week|month|year|time, this evening|afternoon|weekend, on|by payday, \
         on|by|next|this? monday|tuesday|wednesday|thursday|friday|saturday|sunday, \
         on|by|in \
            january|february|march|april|may|june|july|august|september|october|november|december",
    ),
    (
        Never(Repeated),
        "every, each, per, apiece, daily, weekly, monthly, yearly, hourly, nightly, quarterly, \
         annually, biweekly, fortnightly, recurring, regularly, repeat, repeatedly, twice, thrice, \
         times, again, double, triple, always, forever, ongoing, basis, from now on, \
         going forward, periodically, installments, instalments, x, x2|x3|x4|x5|x10, \
         a|/ day|week|month|year|hour, days, weeks, months, years, \
         mondays|tuesdays|wednesdays|thursdays|fridays|saturdays|sundays",
    ),
    (
        Never(Vague),
        "or, approximately, approx, roughly, circa, maybe, perhaps, probably, possibly, ish, \
         at the? least|most, tops, up to, more|less than, give or take, plus, minus, percent, \
         i think|guess, less, net of, including, excluding, and change, thereabouts",
    ),
    (
        Never(Several),
        "both, everyone, everybody, split, as well, the same, likewise, along|together with, \
         respectively, separately",
    ),
    (
        Never(Reported),
        "failed, bounced, already, went through, \
         thanks|thank you? for this|that|the|your transfer|payment",
    ),
    (
        OnlyInNote(Vague),
        "about, around, nearly, almost, over, under, some, few, couple, several, many, more, all, \
         everything, rest, remaining, half, quarter, third, dozen, between, max, maximum, min, \
         minimum, worth, extra, usual, negative, hundreds, thousands, millions, k, m, b, mil, bn, \
         lakh, crore, anyone, something, point, odd, might, may",
    ),
    (OnlyInNote(Several), "another, too, others"),
    (
        OnlyInNote(Scheduled),
        "will, next, morning, afternoon, evening, night, day, week, weekend, month, year, hour, \
         hours, minutes, future, deadline, christmas, xmas, easter, thanksgiving, halloween, \
         holidays, payday, spring, summer, autumn, fall, winter, meantime, end, start, beginning, \
         the first|third|fifth|tenth|fifteenth|twentieth|last, january, february, march, april, \
         june, july, august, september, october, november, december, jan, feb, mar, apr, jun, jul, \
         aug, sep, sept, oct, nov, dec, mon, tue, tues, wed, thu, thur, thurs, fri, sat, sun, \
         next week|month|year 's, \
         tomorrow|tonight|monday|tuesday|wednesday|thursday|friday|saturday|sunday 's",
    ),
    (
        OnlyInNote(Incoming),
        "ask, request, charge, collect, receive, get, borrow, owe, owes, claim, demand, debit, \
         expect, reminder, link, quote, receipt, tell",
    ),
    (
        OnlyInNote(Reported),
        "was, were, been, had, gave, got, lent, lost, owed, received, said, says, told, asked, \
         sends, pays, gives, wants, yesterday, earlier, ago, last, used to, went, thanks to, \
         last monday|tuesday|wednesday|thursday|friday|saturday|sunday|night|week|weekend|month",
    ),
    (
        OnlyInNote(Asked),
        "what, why, how, who, where, which, does, do|have|am i|we|you, can|could|may|shall i, \
         is it, will|would you be sending|paying|transferring, check, show",
    ),
];
