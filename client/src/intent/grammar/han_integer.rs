//! Whole numbers in everyday Chinese numerals. One that could mean two things has no value.

/// Each unit with its power of ten, largest first.
const UNITS: [(char, u32); 5] = [('亿', 8), ('万', 4), ('千', 3), ('百', 2), ('十', 1)];

/// Whether a digit straight after a unit may stand for the next unit down, as speech has it at the
/// end of a number: 两千四百五 is 2,450 and 一万五 is 15,000.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LastUnit {
    MayBeDropped,
    Required,
}

pub(super) fn digit(numeral: char) -> Option<u32> {
    let numeral = if numeral == '两' { '二' } else { numeral };
    (0..).zip("零一二三四五六七八九".chars()).find_map(|(n, name)| (name == numeral).then_some(n))
}

pub(super) fn value(numerals: &[char]) -> Option<u64> {
    match numerals {
        ['零'] => Some(0),
        // 两 is also a weight: 一百两 is a hundred taels.
        [_, .., '两'] => None,
        _ => positive(numerals, &UNITS, LastUnit::MayBeDropped),
    }
}

/// Reads a count, its unit, maybe 零, and a smaller rest.
fn positive(numerals: &[char], units: &[(char, u32)], last_unit: LastUnit) -> Option<u64> {
    let Some((&(unit, power), smaller)) = units.split_first() else {
        let &[only] = numerals else { return None };
        return digit(only).filter(|&n| n > 0).map(u64::from);
    };
    let Some(at) = numerals.iter().position(|&numeral| numeral == unit) else {
        return positive(numerals, smaller, last_unit);
    };
    let count = match (&numerals[..at], unit) {
        ([], '十') => 1,
        (count, '亿' | '万') => positive(count, smaller, LastUnit::Required)?,
        (count, _) => positive(count, &[], LastUnit::Required)?,
    };
    let (size, after) = (10_u64.pow(power), &numerals[at + 1..]);
    if after.is_empty() {
        return Some(count * size);
    }
    let zeros = after.iter().take_while(|&&numeral| numeral == '零').count();
    let rest = positive(&after[zeros..], smaller, last_unit)?;
    let skipped_places = power - rest.ilog10() - 1 + trailing_zeros(count);
    let rest = match zeros {
        // 一百万五 is 1,005,000 to some and 1,500,000 to others.
        0 if rest < 10 && power > 1 => {
            (last_unit == LastUnit::MayBeDropped && count < 100).then_some(rest * size / 10)?
        }
        // 一亿五千 may have dropped its 万.
        0 if unit == '亿' && rest < 10_000 => return None,
        // 零 stands for a skipped place, and 一百零五十 skips none.
        _ if zeros > skipped_places as usize => return None,
        _ => rest,
    };
    Some(count * size + rest)
}

fn trailing_zeros(count: u64) -> u32 {
    (1..).take_while(|&power| count.is_multiple_of(10_u64.pow(power))).last().unwrap_or(0)
}
