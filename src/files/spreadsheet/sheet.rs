//! Opens a workbook, chooses its sheet and fetches the cells.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use calamine::{Cell, Data, Range, Reader, SheetType, SheetVisible, Sheets};

use super::survey::{Survey, cell_name, reach};
use super::values::number_of;
use crate::diagnostic::{count, mistake, nearest, some_of};
use crate::files::{Account, Failed};

pub(super) struct Book {
    pub survey: Survey,
    pub sheets: Sheets<Cursor<Arc<[u8]>>>,
    pub names: Vec<String>,
}

#[derive(Default)]
pub(super) struct Sheet {
    pub number: usize,
    pub cells: Range<Data>,
    /// Where there are formulas whose results the file does not hold.
    uncomputed: Vec<(u32, u32)>,
}

impl Sheet {
    /// A cover sheet has a few lines of text and no table.
    fn holds_table(&self) -> bool {
        let is_data = |row: &&[Data]| {
            row.iter().any(|cell| number_of(cell).is_some())
                || row.iter().filter(|cell| **cell != Data::Empty).count() > 1
        };
        self.cells.height() > 12 || self.cells.rows().filter(is_data).count() > 1
    }
}

fn quoted<'a>(names: impl Iterator<Item = &'a String>) -> String {
    some_of(names.map(|name| format!("\"{name}\"")))
}

impl Book {
    pub fn open(path: &Path) -> Result<Book, Failed> {
        let file = Arc::<[u8]>::from(std::fs::read(path)?);
        let survey = Survey::of(&file)?;
        let sheets = calamine::open_workbook_auto_from_rs(Cursor::new(file))?;
        Ok(Book { survey, names: sheets.sheet_names(), sheets })
    }

    pub fn defines(&self, name: &str) -> bool {
        self.sheets.defined_names().iter().any(|(defined, _)| defined == name)
    }

    /// The sheet that is wanted, or else the first visible one that holds a table.
    pub fn sheet(&mut self, wanted: Option<&str>, account: &mut Account) -> Result<Sheet, Failed> {
        let sheet = match wanted {
            Some(wanted) => self.fetch(self.find(wanted)?)?,
            None => self.first_table()?,
        };
        let name = &self.names[sheet.number];
        if self.names.len() > 1 && wanted.is_none() {
            let others = quoted(self.names.iter().filter(|other| *other != name));
            account.decide(format!("from the sheet \"{name}\", and not {others}"));
        }
        if let Some(&first) = sheet.uncomputed.first() {
            account.warn("uncomputed_formulas", format!(
                "The file holds no result for {}, such as the one in {}, so they are read as text. Open it in a spreadsheet program and save it again.",
                count(sheet.uncomputed.len(), "formula"), cell_name(first)));
        }
        Ok(sheet)
    }

    fn find(&self, wanted: &str) -> Result<usize, Failed> {
        let names = &self.names;
        let by_number = wanted.parse::<usize>().ok().filter(|number| (1..=names.len()).contains(number));
        let by_name = names.iter().position(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
        by_name.or(by_number.map(|number| number - 1)).ok_or_else(|| {
            let hint = nearest(wanted, names.iter().map(String::as_str)).map_or(String::new(), |near| format!("Did you mean \"{near}\"? "));
            mistake!("unknown_sheet", "There is no sheet \"{wanted}\""; "{hint}The sheets are {}.", quoted(names.iter())).into()
        })
    }

    fn first_table(&mut self) -> Result<Sheet, Failed> {
        let sheets = self.sheets.sheets_metadata().iter().enumerate();
        let shown =
            sheets.filter(|(_, sheet)| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet);
        let mut first_with_text = None;
        for number in shown.map(|(number, _)| number).collect::<Vec<_>>() {
            let sheet = self.fetch(number)?;
            if sheet.holds_table() {
                return Ok(sheet);
            }
            first_with_text = first_with_text.or((!sheet.cells.is_empty()).then_some(sheet));
        }
        first_with_text.map_or_else(|| self.fetch(0), Ok)
    }

    fn fetch(&mut self, number: usize) -> Result<Sheet, Failed> {
        let name = self.names.get(number).ok_or_else(|| Failed::Damaged("it has no sheets".into()))?;
        let Sheets::Xlsx(sheets) = &mut self.sheets else {
            return Ok(Sheet { number, cells: self.sheets.worksheet_range(name)?, uncomputed: Vec::new() });
        };
        let mut reader = sheets.worksheet_cells_reader(name)?;
        let (mut cells, mut corner) = (Vec::new(), (0, 0));
        let (mut uncomputed, mut zeros, mut has_results) = (Vec::new(), Vec::new(), false);
        while let Some(cell) = reader.next_cell_with_formula_metadata()? {
            let value = Data::from(cell.value);
            match (&value, cell.formula) {
                (Data::Empty, None) => continue,
                (_, None) => {}
                (Data::Empty, _) => uncomputed.push(cell.pos),
                _ if number_of(&value) == Some(0.0) => zeros.push(cell.pos),
                _ => has_results = true,
            }
            reach(&mut corner, cell.pos)?;
            cells.push(Cell::new(cell.pos, value));
            crate::activity::checkpoint();
        }
        // A program that writes formulas without working them out leaves them empty, or gives them all 0.
        uncomputed.extend(zeros.into_iter().filter(|_| self.survey.awaits_calculation && !has_results));
        let mut cells = Range::from_sparse(cells)?;
        uncomputed.iter().for_each(|&place| cells.set_value(place, Data::String("=…".into())));
        Ok(Sheet { number, cells, uncomputed })
    }
}
