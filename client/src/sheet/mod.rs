//! Reads a table from CSV as spreadsheets save it, or from JSON Lines.

mod delimited;
mod json_lines;

use std::{fmt::Display, fs::File, io::Read, path::Path, sync::OnceLock};

use unicode_normalization::UnicodeNormalization;

use crate::{
    amount::{Amount, AmountError, DecimalMark},
    intent::is_placeholder_id,
    text::{self, printable, quoted},
};

const MAX_ROWS: usize = 100_000;
const MAX_BYTES: u64 = 32 << 20;
const MAX_ROW_BYTES: u64 = 64 << 10;
const MAX_CELL_CHARS: usize = 2_000;

/// The columns that name a payment or an order.
const ID_COLUMNS: [&str; 2] = ["id", "order"];

/// Other headings for a column, as `(heading, column)`.
const SYNONYMS: [(&str, &str); 6] = [
    ("currency", "asset"),
    ("token", "asset"),
    ("memo", "note"),
    ("notes", "note"),
    ("order id", "order"),
    ("order number", "order"),
];

/// A column that the caller reads.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// The heading, in lower case.
    pub name: &'static str,
    /// Whether every row must fill it.
    pub required: bool,
}

/// What is wrong with a file, where, and how to fix it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SheetError(String);

/// A whole file, with every required cell filled.
#[derive(Debug)]
pub struct Sheet {
    columns: Vec<Column>,
    records: Vec<Record>,
    /// Whether the format says that 1.500 is one and a half, unless other cells show otherwise.
    point_is_usual: bool,
    /// For each column, the decimal marks that its unambiguous cells use.
    marks: Vec<OnceLock<Vec<DecimalMark>>>,
}

/// One row of a [`Sheet`].
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    sheet: &'a Sheet,
    record: &'a Record,
}

#[derive(Debug)]
struct Record {
    line: u64,
    /// In the order of the caller's columns.
    cells: Vec<Cell>,
}

#[derive(Clone, Debug, Default)]
struct Cell {
    text: String,
    /// The value of a JSON number, whose point is always a decimal point.
    number: Option<Amount>,
    /// The next cell, if an unquoted comma may have cut it from this one.
    cut_from: Option<String>,
}

impl Cell {
    fn new(text: &str) -> Cell {
        Cell { text: text.trim().nfc().collect(), ..Cell::default() }
    }
}

impl Sheet {
    /// Reads and checks the file. A column that is not in `columns` is refused, never ignored.
    pub fn open(path: &Path, columns: &[Column]) -> Result<Sheet, SheetError> {
        let text = read_text(path)?;
        let (records, point_is_usual) = if text.trim_start().starts_with(['{', '[']) {
            (json_lines::read(&text, columns)?, true)
        } else {
            let table = delimited::read(&text, columns)?;
            (table.records, table.delimiter == b',')
        };
        if records.is_empty() {
            return Err(SheetError("The file has no rows below its header.".into()));
        }
        Ok(Sheet {
            columns: columns.to_vec(),
            records,
            point_is_usual,
            marks: vec![OnceLock::new(); columns.len()],
        })
    }

    /// The rows in file order, without the empty ones.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.records.iter().map(|record| Row { sheet: self, record })
    }

    fn marks_used(&self, column: usize) -> &[DecimalMark] {
        self.marks[column].get_or_init(|| {
            let shows = |mark, other| {
                let mut cells = self.records.iter().map(|record| &record.cells[column]);
                cells.any(|cell| {
                    cell.number.is_none()
                        && Amount::read(&cell.text, mark).is_some()
                        && Amount::read(&cell.text, other).is_none()
                })
            };
            let (point, comma) = (DecimalMark::Point, DecimalMark::Comma);
            [(point, comma), (comma, point)]
                .into_iter()
                .filter_map(|(mark, other)| shows(mark, other).then_some(mark))
                .collect()
        })
    }

    fn amount(&self, column: usize, text: &str) -> Result<Amount, AmountError> {
        let with_point = Amount::read(text, DecimalMark::Point);
        let (with_point, with_comma) = match (with_point, Amount::read(text, DecimalMark::Comma)) {
            (Some(one), Some(other)) if one != other => (one, other),
            (Some(amount), _) | (_, Some(amount)) => return Ok(amount),
            (None, None) => return Err(AmountError::unreadable(text)),
        };
        match self.marks_used(column) {
            [DecimalMark::Point] => Ok(with_point),
            [DecimalMark::Comma] => Ok(with_comma),
            [] if self.point_is_usual && !text.contains([',', '，']) => Ok(with_point),
            _ => Err(AmountError::Invalid(format!(
                "{} could mean {with_point} or {with_comma}, and the other rows do not settle it. \
                 Write it with no thousands mark, or with a fourth decimal place.",
                quoted(text)
            ))),
        }
    }
}

impl<'a> Row<'a> {
    /// The line of the file on which the row starts, counted from 1.
    pub fn line(&self) -> u64 {
        self.record.line
    }

    /// The cell, trimmed, or `None` if it is empty or the file has no such column.
    /// In an `id` or `order` column, a placeholder such as `N/A` or `-` is empty too.
    pub fn text(&self, column: &str) -> Option<&'a str> {
        self.cell(column).map(|(_, cell)| cell.text.as_str())
    }

    /// The cell as an amount. The rest of its column settles what 1,500 means.
    pub fn amount(&self, column: &str) -> Result<Amount, SheetError> {
        let line = self.line();
        let (index, cell) = self.cell(column).ok_or_else(|| SheetError::empty(line, column))?;
        if let Some(next) = &cell.cut_from {
            let text = &cell.text;
            let uncut = if text.contains('.') { "0" } else { ".0" };
            return Err(SheetError::at(
                line,
                format!(
                    "{} may be one amount cut in two by its comma. \
                     If so, put it in quotes. If not, write {text}{uncut}.",
                    quoted(&format!("{text},{next}"))
                ),
            ));
        }
        match &cell.number {
            Some(number) => Ok(number.clone()),
            None => {
                (self.sheet.amount(index, &cell.text)).map_err(|error| SheetError::at(line, error))
            }
        }
    }

    fn cell(&self, column: &str) -> Option<(usize, &'a Cell)> {
        let index = self.sheet.columns.iter().position(|c| c.name == column)?;
        let cell = self.record.cells.get(index)?;
        let is_placeholder = ID_COLUMNS.contains(&column) && is_placeholder_id(&cell.text);
        (!cell.text.is_empty() && !is_placeholder).then_some((index, cell))
    }
}

impl SheetError {
    fn at(line: u64, problem: impl Display) -> SheetError {
        SheetError(format!("Line {line}: {problem}"))
    }

    fn empty(line: u64, column: &str) -> SheetError {
        Self::at(line, format!("the row has no {column}. Fill it in, or delete the row."))
    }

    fn long_row(line: u64) -> SheetError {
        Self::at(line, "the row is over 64 KiB. Shorten it, or close a quote that it leaves open.")
    }

    fn unknown_column(line: u64, heading: &str, columns: &[Column]) -> SheetError {
        Self::at(
            line,
            format!(
                "the column {} is not one of {}, and could change what a row means. \
                 Rename it, delete it, or start its name with # to have it ignored.",
                quoted(heading),
                list(columns.iter())
            ),
        )
    }

    fn doubled_column(line: u64, column: &Column) -> SheetError {
        Self::at(line, format!("{} is given twice. Keep one.", column.name))
    }
}

fn read_text(path: &Path) -> Result<String, SheetError> {
    let name = path.to_string_lossy();
    let failed =
        |cause: &dyn Display| SheetError(format!("Cannot read {}: {cause}", printable(&name)));
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| failed(&error))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(failed(&"it is over 32 MiB. Split it into smaller files."));
    }
    let text = text::decode(&bytes).map_err(|error| failed(&error))?;
    drop(bytes);
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

fn add_record(
    records: &mut Vec<Record>,
    record: Record,
    columns: &[Column],
) -> Result<(), SheetError> {
    if records.len() == MAX_ROWS {
        let problem = "the file has over 100,000 rows. Split it into smaller files.";
        return Err(SheetError::at(record.line, problem));
    }
    for (column, cell) in columns.iter().zip(&record.cells) {
        check_cell(record.line, column, &cell.text)?;
    }
    records.push(record);
    Ok(())
}

fn check_cell(line: u64, column: &Column, text: &str) -> Result<(), SheetError> {
    let problem = if column.required && text.is_empty() {
        return Err(SheetError::empty(line, column.name));
    } else if text.chars().nth(MAX_CELL_CHARS).is_some() {
        "is over 2,000 characters long. Shorten it."
    } else if ID_COLUMNS.contains(&column.name) && is_failed_formula(text) {
        // The row may have been paid under the id that the formula gave before.
        "is a failed formula where an id belongs. Correct it, or empty the cell."
    } else {
        return Ok(());
    };
    Err(SheetError::at(line, format!("{} {problem}", quoted(text))))
}

fn find_column(heading: &str, columns: &[Column]) -> Option<usize> {
    let heading = text::fold(heading);
    let position = |name: &str| columns.iter().position(|column| column.name == name);
    position(&heading).or_else(|| {
        let (_, name) = SYNONYMS.iter().find(|(synonym, _)| *synonym == heading)?;
        position(name)
    })
}

fn is_ignored(heading: &str) -> bool {
    heading.starts_with('#')
}

fn list<'a>(columns: impl Iterator<Item = &'a Column>) -> String {
    let names: Vec<_> = columns.map(|column| column.name).collect();
    names.join(", ")
}

/// As spreadsheets show one: `#REF!`, `#NAME?`, `#N/A` or `Err:502`.
fn is_failed_formula(text: &str) -> bool {
    text.starts_with('#') && text.ends_with(['!', '?'])
        || ["#N/A", "#NV"].contains(&text)
        || text.starts_with("Err:")
}
