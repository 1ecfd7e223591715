//! Aligns table rows by the width that a terminal or editor gives their cells.

use unicode_width::UnicodeWidthStr;

use crate::line::{Line, trim};

pub fn column_widths<'a>(rows: impl Iterator<Item = Line<'a>>) -> Vec<usize> {
    let mut widths = Vec::new();
    for row in rows {
        let mut column = 0;
        row.split_cells(|_, cell| {
            if column == widths.len() {
                widths.push(0);
            }
            widths[column] = cell.width().max(widths[column]);
            column += 1;
        });
    }
    widths
}

pub fn row(line: Line, widths: &[usize]) -> String {
    let mut row = String::from("|");
    let mut widths = widths.iter();
    let rest = trim(line.split_cells(|_, cell| {
        let padding = widths.next().map_or(0, |width| width - cell.width());
        row.extend([" ", cell, &" ".repeat(padding), " |"]);
    }));
    if !rest.is_empty() {
        row.extend([" ", rest]);
    }
    row
}
