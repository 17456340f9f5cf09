//! CSV: finds the header, and refuses the rows that would be misread.

use std::io::Read;

use csv::StringRecord;

use super::{
    Cell, Column, MAX_ROW_BYTES, Record, SheetError, add_record, find_column, is_ignored, list,
};
use crate::{
    amount::{Amount, DecimalMark, is_digits},
    text::{fold, is_address, quoted},
};

const DELIMITERS: [u8; 4] = *b",;\t|";
const MAX_ROWS_ABOVE_HEADER: usize = 50;
const TOTAL_LABELS: &str = "total,totals,subtotal,grand total,sum,合计,总计,小计,合計,總計";

pub(super) struct Table {
    pub records: Vec<Record>,
    pub delimiter: u8,
}

struct Line<'a> {
    number: u64,
    source: &'a str,
    cells: StringRecord,
}

struct Header<'a> {
    line: Line<'a>,
    /// For each cell of the header, the caller's column that it names.
    positions: Vec<Option<usize>>,
    delimiter: u8,
}

pub(super) fn read(text: &str, columns: &[Column]) -> Result<Table, SheetError> {
    let header = Header::find(text, columns)?;
    let mut records = Vec::new();
    for line in lines(text, header.delimiter) {
        let line = line?;
        if line.number < header.line.number {
            header.check_title(&line, columns)?;
        } else if line.number > header.line.number && line.filled().next().is_some() {
            header.check_row(&line, columns)?;
            add_record(&mut records, header.record(&line, columns)?, columns)?;
        }
    }
    Ok(Table { records, delimiter: header.delimiter })
}

fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Line<'_>, SheetError>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes().take(0));
    std::iter::from_fn(move || {
        let start = reader.position().clone();
        let mut cells = StringRecord::new();
        // A row costs many times its length in memory, so the reader is stopped early in a long one.
        reader.get_mut().set_limit(2 * MAX_ROW_BYTES);
        let result = reader.read_record(&mut cells);
        let span = start.byte() as usize..reader.position().byte() as usize;
        match result {
            _ if span.len() as u64 > MAX_ROW_BYTES => Some(Err(SheetError::long_row(start.line()))),
            Ok(false) => None,
            Err(error) => Some(Err(SheetError::at(start.line(), error))),
            Ok(true) => {
                // The reader counts a record from the blank lines before it.
                let padded = text.get(span).unwrap_or_default();
                let source = padded.trim_start_matches('\n');
                Some(Ok(Line {
                    number: start.line() + (padded.len() - source.len()) as u64,
                    source: source.trim_end(),
                    cells,
                }))
            }
        }
    })
}

impl Line<'_> {
    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }

    fn refuse(&self, value: &str, problem: &str) -> SheetError {
        SheetError::at(self.number, format!("{} {problem}", quoted(value)))
    }
}

impl<'a> Header<'a> {
    fn find(text: &'a str, columns: &[Column]) -> Result<Header<'a>, SheetError> {
        let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
            let top = lines(text, delimiter).map_while(Result::ok);
            top.take(MAX_ROWS_ABOVE_HEADER + 1).map(move |line| Header {
                positions: (line.cells.iter()).map(|cell| find_column(cell, columns)).collect(),
                line,
                delimiter,
            })
        });
        let names_required = |header: &Header| {
            let mut columns = columns.iter().enumerate();
            columns.all(|(i, column)| !column.required || header.positions.contains(&Some(i)))
        };
        let header = candidates
            .filter(names_required)
            .min_by_key(|header| header.line.number)
            .ok_or_else(|| {
                SheetError(format!(
                    "No row at the top of the file names the columns {}. Add a header row, or start \
                     JSON Lines with its first object.",
                    list(columns.iter().filter(|column| column.required))
                ))
            })?;
        for (index, column) in columns.iter().enumerate() {
            let positions = header.positions.iter();
            if positions.filter(|&&named| named == Some(index)).count() > 1 {
                return Err(SheetError::doubled_column(header.line.number, column));
            }
        }
        Ok(header)
    }

    fn column_at(&self, position: usize) -> Option<usize> {
        self.positions.get(position).copied().flatten()
    }

    /// Sorting a sheet can move rows above its header, where they would be skipped as titles.
    fn check_title(&self, line: &Line, columns: &[Column]) -> Result<(), SheetError> {
        let required: Vec<&str> = (0..self.positions.len())
            .filter(|&at| self.column_at(at).is_some_and(|i| columns[i].required))
            .map(|at| line.cells.get(at).unwrap_or_default())
            .collect();
        let is_data = |cell: &&str| is_number(cell) || is_address(cell);
        if !required.contains(&"") && required.iter().any(is_data) {
            let problem = "looks like a row, but is above the header. Move it down, or delete it.";
            return Err(line.refuse(line.source, problem));
        }
        Ok(())
    }

    fn check_row(&self, line: &Line, columns: &[Column]) -> Result<(), SheetError> {
        let first = line.filled().next().unwrap_or_default();
        let label = fold(first);
        let label = label.trim_end_matches(':');
        let is_total = TOTAL_LABELS.split(',').any(|total| total == label);
        let problem = if is_total && !line.filled().any(is_address) {
            "looks like a total of other rows. Delete it."
        } else if find_column(label, columns).is_some()
            && (line.filled().skip(1).take(1)).any(|cell| find_column(cell, columns).is_some())
        {
            "is a second header, so rows may have been pasted twice. Check, and delete it."
        } else if self.swallows_rows(line) {
            "opens a quote that takes in the rows below it. Close the quote, or remove it."
        } else {
            return Ok(());
        };
        Err(line.refuse(line.source, problem))
    }

    fn swallows_rows(&self, line: &Line) -> bool {
        let mut later_lines = line.cells.iter().flat_map(|cell| cell.lines().skip(1));
        let delimiter = char::from(self.delimiter);
        let unclosed = line.source.contains('\n') && line.source.matches('"').count() % 2 == 1;
        unclosed
            || later_lines
                .any(|text| text.contains(delimiter) && text.split(delimiter).any(is_number))
    }

    fn record(&self, line: &Line, columns: &[Column]) -> Result<Record, SheetError> {
        let mut cells = vec![Cell::default(); columns.len()];
        let filled = (line.cells.iter().enumerate()).filter(|(_, text)| !text.is_empty());
        for (position, text) in filled {
            let heading = self.line.cells.get(position).unwrap_or_default();
            match self.column_at(position) {
                Some(_) if is_scientific(text) => {
                    let problem = "is in scientific notation, which may have lost digits. \
                                   Format the column as text and enter the value again.";
                    return Err(line.refuse(text, problem));
                }
                Some(index) => {
                    cells[index] =
                        Cell { cut_from: self.cut_from(line, position), ..Cell::new(text) };
                }
                None if is_ignored(heading) => {}
                None if heading.is_empty() => {
                    let problem = "is under no heading. Put quotes round a value that holds \
                                   the separator, or give the column a name.";
                    return Err(line.refuse(text, problem));
                }
                None => {
                    return Err(SheetError::unknown_column(self.line.number, heading, columns));
                }
            }
        }
        Ok(Record { line: line.number, cells })
    }

    /// `ada,1,250.50` fits the header `recipient,amount,note`, and would pay 1.
    fn cut_from(&self, line: &Line, position: usize) -> Option<String> {
        let (text, next) = (line.cells.get(position)?, line.cells.get(position + 1)?);
        let joined = format!("{text},{}", without_unit(next));
        (self.delimiter == b',' && is_number(&joined) && line.source.contains(&joined))
            .then(|| next.to_owned())
    }
}

/// The 250 of "250 USDC", "250€" and "250 rent", and the 5 of "5k", but not the 2 of "2 coffees".
fn without_unit(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (number, rest) = (text[..end].trim_end_matches('.'), text[end..].trim());
    let is_unit = rest.chars().all(|c| "$€£¥元-".contains(c))
        || rest.len() > 1 && rest.bytes().all(|byte| byte.is_ascii_uppercase())
        || ["k", "m", "sol", "usd", "usdc", "dollars"].contains(&rest);
    let is_thousands = number.split('.').next().is_some_and(|whole| whole.len() == 3);
    let is_words = text[end..].starts_with(' ') || rest.chars().all(char::is_alphabetic);
    if is_unit || is_thousands && is_words { number } else { text }
}

fn is_number(text: &str) -> bool {
    [DecimalMark::Point, DecimalMark::Comma]
        .into_iter()
        .any(|mark| Amount::read(text, mark).is_some())
}

fn is_scientific(text: &str) -> bool {
    let parts = text.split_once("E+").or_else(|| text.split_once("E-"));
    parts.is_some_and(|(digits, exponent)| is_number(digits) && is_digits(exponent))
}
