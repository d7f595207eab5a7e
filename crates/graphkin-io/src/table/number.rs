//! Numbers as people and spreadsheets write them.

use crate::error::quoted;

/// Whether `1,234` could be read either way.
fn could_be_thousands(text: &str, mark: char) -> bool {
    let mut groups = text.trim_start_matches(['-', '+']).split(mark);
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups
        .next()
        .is_some_and(|first| (1..=3).contains(&first.len()) && digits(first) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && digits(group))
}

/// Whether `text` is a number that only a decimal comma explains.
pub(super) fn shows_decimal_comma(text: &str) -> bool {
    text.contains(',') && !could_be_thousands(text, ',') && text.replacen(',', ".", 1).parse::<f64>().is_ok()
}

/// Whether `text` is written as a finite number, with either decimal mark.
pub(crate) fn looks_numeric(text: &str) -> bool {
    parse(text, true).or_else(|_| parse(text, false)).is_ok()
}

/// A finite number, or what is wrong with `text`. `decimal_comma` says that the file shows one elsewhere.
#[inline]
pub(crate) fn parse(text: &str, decimal_comma: bool) -> Result<f64, String> {
    let grouped = |whole: &str, mark: char| {
        (whole.contains(mark) && could_be_thousands(whole, mark))
            .then(|| text.replace(mark, "").replace(',', "."))
    };
    let value = match text.parse::<f64>() {
        Ok(_) if decimal_comma && text.contains('.') && could_be_thousands(text, '.') => {
            return Err(format!(
                "is {}, but other numbers have decimal commas; use one decimal mark and no grouping",
                quoted(text)
            ));
        }
        Ok(value) => Some(value),
        Err(_) if text.is_empty() => return Err("is missing".into()),
        Err(_) if text.contains(['\u{a0}', '\u{202f}']) => {
            return parse(&text.replace(['\u{a0}', '\u{202f}'], ""), true);
        }
        Err(_) if !decimal_comma && text.matches(',').count() == 1 && could_be_thousands(text, ',') => {
            return Err(format!(
                "is {}, whose comma may mark decimals or thousands; write it with a point or no mark",
                quoted(text)
            ));
        }
        Err(_) => {
            let whole = |mark| text.split(mark).next().unwrap_or_default();
            let many_commas = text.contains('.') || text.matches(',').count() > 1;
            let spelled =
                (grouped(whole('.'), ',').filter(|_| many_commas)).or_else(|| grouped(whole(','), '.'));
            spelled.unwrap_or_else(|| text.replace(',', ".")).replace('−', "-").parse().ok()
        }
    };
    value
        .filter(|value| value.is_finite())
        .ok_or_else(|| format!("is {}, which is not a finite number", quoted(text)))
}

#[test]
fn marks_are_read_only_where_they_have_one_meaning() {
    for (text, value) in
        [("0,5", 0.5), ("0,125", 0.125), ("1,234.5", 1234.5), ("1.234,5", 1234.5), ("1,234,567", 1_234_567.0)]
    {
        assert_eq!(parse(text, false), Ok(value));
    }
    assert_eq!(parse("1,234", true), Ok(1.234));
    assert!(["1,234", "NaN", "inf", "", "x"].iter().all(|text| parse(text, false).is_err()));
    assert!(parse("1.234", true).is_err());
}
