//! What models, templates and spreadsheets write where they have no id.

use crate::text::fold;

/// Folded, and with only their letters kept.
const WORDS: &str = "null nil none na nan undefined unknown unspecified missing empty blank \
    notapplicable notavailable notprovided notspecified notset noid optional true false tbd tba \
    todo placeholder string str objectobject id uuid paymentid uniqueid yourid yourpaymentid \
    无 無 空 暂无 暫無 没有 沒有";

/// Round a template's blanks. People also put real ids in square brackets, so those are not here.
const BRACKETS: [(&str, &str); 3] = [("<", ">"), ("{", "}"), ("${", "}")];

/// Whether the text only says that there is no id, as `null`, `N/A`, `-` and `<id>` do.
///
/// Taken for an id, it would make the next payment that carries it look already paid.
pub fn is_placeholder_id(id: &str) -> bool {
    // A bracketed UUID or message id is real.
    if id.contains(|c: char| c.is_numeric() || c == '@') {
        return false;
    }
    let id = fold(id);
    let is_mark = |c: char| c.is_ascii_punctuation() || " –—−‘’“”".contains(c);
    let letters = id.replace(is_mark, "");
    letters.is_empty()
        || WORDS.split(' ').any(|word| word == letters)
        || BRACKETS.iter().any(|(open, close)| id.starts_with(open) && id.ends_with(close))
}
