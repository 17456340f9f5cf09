//! The few words that Purser knows of languages that the grammar does not read.
//!
//! Small models overlook a lone "not", so the commonest words that rule a payment out never reach
//! one. No word here lets the grammar read a sentence.

use super::{
    lexicon::Role,
    refusal::Cause::{self, *},
    tokens::Token,
};
use crate::{intent::IntentError, text::fold};

/// French, Spanish, Portuguese, Italian, German, Dutch and Russian, a line each.
const WORDS: [(Cause, &str); 5] = [
    (
        Negated,
        "ne pas jamais non rien sans annule annuler annulez \
         nunca jamás nada sin cancela cancelar anula anular \
         não nao sem cancele \
         senza annulla annullare niente \
         nicht nichts nie niemals kein keine keinen nein ohne storniere stornieren \
         niet geen nooit zonder annuleer \
         не нет никогда нельзя без отмени отменить",
    ),
    (
        Conditional,
        "si quand lorsque dès après avant sauf \
         cuando después antes apenas tras \
         se quando caso depois após \
         appena dopo qualora \
         wenn falls sobald sofern nachdem bevor \
         als zodra indien nadat wanneer \
         если когда после пока",
    ),
    (
        Scheduled,
        "demain soir tard prochain prochaine lundi mardi mercredi jeudi vendredi samedi dimanche \
         mañana luego próximo próxima lunes martes miércoles jueves viernes sábado domingo \
         amanhã segunda terça quarta quinta sexta \
         domani stasera prossimo prossima lunedì martedì mercoledì giovedì venerdì sabato domenica \
         morgen übermorgen später nächste nächsten montag dienstag mittwoch donnerstag freitag \
         samstag sonntag \
         straks volgende maandag dinsdag woensdag donderdag vrijdag zaterdag zondag \
         завтра потом позже через понедельник вторник среду четверг пятницу субботу воскресенье",
    ),
    (
        Repeated,
        "chaque tous toutes fois \
         cada todos todas veces mensualmente semanalmente \
         todo toda vezes mensalmente \
         ogni tutti volte \
         jede jeden jedes monatlich wöchentlich täglich zweimal \
         elke iedere maandelijks wekelijks \
         каждый каждую каждое ежемесячно еженедельно дважды",
    ),
    (
        Vague,
        "environ ou \
         unos unas aproximadamente \
         uns umas cerca \
         oppure \
         etwa ungefähr oder \
         ongeveer \
         около примерно или",
    ),
];

/// Japanese and Korean, whose endings join the word before them.
const ENDINGS: [(Cause, &str); 4] = [
    (Negated, "ないで ません やめ キャンセル 마세요 말아 지마 취소"),
    (Conditional, "たら なら れば てから 으면 하면 되면 오면 나면"),
    (Scheduled, "あした あとで 내일 나중 다음"),
    (Vague, "ぐらい くらい ほど 정도 쯤"),
];

pub(super) fn check(tokens: &[Token]) -> Result<(), IntentError> {
    for token in tokens.iter().filter(|token| matches!(token.role, Role::Unknown | Role::Stranger))
    {
        let text = fold(token.text);
        let is_word = |listed: &str| text.split([' ', '\'', '’']).any(|word| word == listed);
        let by_word = WORDS.iter().find(|(_, words)| words.split(' ').any(is_word));
        let by_ending =
            ENDINGS.iter().find(|(_, ends)| ends.split(' ').any(|end| text.contains(end)));
        if let Some((cause, _)) = by_word.or(by_ending) {
            return Err(cause.at(token.text));
        }
    }
    Ok(())
}

/// Tells an invoice's number from a second amount, and takes the English sense from the French
/// "mon" and from an Italian "per" that means "for".
pub(super) fn settle(tokens: &mut [Token]) {
    const DOCUMENTS: &[&str] = &["facture", "factura", "fatura", "fattura", "rechnung", "factuur"];
    const AFTER_PER: &[&str] = &["il", "lo", "la", "i", "gli", "le", "favore", "piacere"];
    for index in 0..tokens.len() {
        let means_for = tokens.get(index + 1).is_some_and(|next| {
            next.is_one_of(AFTER_PER) || next.text.starts_with("l'") || next.text.starts_with("l’")
        });
        let word = &mut tokens[index];
        word.role = match word.role {
            Role::Unknown if word.is_one_of(DOCUMENTS) => Role::Document,
            Role::OnlyInNote(_) if word.text == "mon" => Role::Unknown,
            Role::Never(_) if word.is_one_of(&["per"]) && means_for => Role::Unknown,
            role => role,
        };
    }
}
