//! Times as numbers or ISO dates.

use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::Result;
use crate::error::quoted;
use crate::table::Row;

/// The time in a column: Unix seconds if the file's times are `dated`, and otherwise the number as written.
#[inline]
pub(crate) fn read_time(row: &Row<'_>, column: usize, dated: bool) -> Result<f64> {
    if !dated {
        return row.number(column, "the time");
    }
    let text = row.fields.get(column);
    parse_date(text).ok_or_else(|| {
        let advice = "day and month are never guessed, so write it as 2024-01-31 or 2024-01-31 23:59:00";
        row.error(format!("the time {} is not a date that starts with the year; {advice}", quoted(text)))
    })
}

/// ISO 8601, also with `/` or `.` in the date or without leading zeros, or with the month as a word.
/// A time without an offset is in UTC.
fn parse_date(text: &str) -> Option<f64> {
    let text = text.trim_end_matches("UTC").trim_end();
    let (date, rest) = text.split_at(text.find([' ', 'T']).unwrap_or(text.len()));
    let iso = match date.split(['-', '/', '.']).collect::<Vec<_>>()[..] {
        [year, month, day] if year.len() == 4 => {
            let time = rest.get(1..).unwrap_or_default().trim().replace(' ', "");
            let pad = if time.find(':') == Some(1) { "0" } else { "" };
            format!("{year}-{month:0>2}-{day:0>2}{}{pad}{time}", if time.is_empty() { "" } else { "T" })
        }
        _ => String::new(),
    };
    let worded = || {
        let dates = ["%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y"];
        let formats =
            dates.iter().flat_map(|date| ["", " %H:%M", " %H:%M:%S"].map(|time| format!("{date}{time}")));
        formats.filter_map(|format| DateTime::strptime(format, text).ok()).find(|found| found.year() >= 1000)
    };
    let instant = iso
        .parse::<jiff::Timestamp>()
        .ok()
        .or_else(|| Offset::UTC.to_timestamp(iso.parse().ok().or_else(worded)?).ok())?;
    Some(instant.as_duration().as_secs_f64())
}

#[test]
fn spellings_of_one_instant_agree() {
    for text in [
        "2024-01-05",
        "2024/1/5",
        "2024-01-05 0:00",
        "2024-01-05T02:00:00+02:00",
        "2024-01-05 00:00:00.000Z",
        "5 Jan 2024",
        "January 5, 2024",
    ] {
        assert_eq!(parse_date(text), Some(1_704_412_800.0), "{text}");
    }
    assert_eq!(["01/05/2024", "2024-13-01", "5.1.2024", ""].map(parse_date), [None; 4]);
}
