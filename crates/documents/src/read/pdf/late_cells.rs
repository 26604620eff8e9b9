//! Puts back the cells that a spreadsheet draws after all the others, such as those that wrap.

use super::rows::LINE_PITCH;
use super::runs::ROW_PITCH;
use super::spans::{SAME_LINE, Span};
use super::tables::{PROSE_WIDTH, Table};

/// The page's spans from top to bottom, if cells of its tables were drawn late.
///
/// That is so if the page is mostly tables, and the drawing then goes back up for text that lies among their rows.
pub(super) fn in_place(spans: &[Span], tables: &[Table]) -> Option<Vec<Span>> {
    let first = tables.first()?;
    let goes_up =
        |index: &usize| spans[*index].baseline < spans[index - 1].baseline - SAME_LINE * spans[*index].size;
    let is_in_table = |index: &usize| {
        let table = tables.get(tables.partition_point(|table| table.spans.end <= *index));
        table.is_some_and(|table| table.spans.start < *index)
    };
    let late_start = (first.spans.end..spans.len()).find(|index| goes_up(index) && !is_in_table(index))?;
    let early_tables = &tables[..tables.partition_point(|table| table.spans.start < late_start)];
    let cells: Vec<_> = early_tables.iter().flat_map(|table| &spans[table.spans.clone()]).collect();
    if 2 * cells.len() < late_start {
        return None;
    }

    let reach = ROW_PITCH * cells[0].size;
    let top = cells.iter().map(|cell| cell.baseline).reduce(f64::min)? - reach;
    let bottom = cells.iter().map(|cell| cell.baseline).reduce(f64::max)? + reach;
    let right = cells.iter().map(|cell| cell.right).reduce(f64::max)?;
    let late = &spans[late_start..];
    let beside: Vec<_> = late.iter().filter(|span| (top..bottom).contains(&span.baseline)).collect();
    if 2 * beside.len() < late.len() {
        return None;
    }
    // The next column of an article is beside the table too, but it is all long lines, or has tables of its own.
    let is_outside = beside.iter().all(|span| span.left > right);
    let width = beside.iter().map(|span| span.width()).sum::<f64>();
    let is_prose = width >= PROSE_WIDTH * beside.len() as f64 && 2 * beside.len() > first.rows.len();
    if is_outside && (is_prose || early_tables.len() < tables.len()) {
        return None;
    }
    let early = &spans[..late_start];
    Some(line_by_line([early, &unwrapped(late, early)].concat()))
}

/// Makes one span of the lines of each cell that wraps at spaces, level with the rest of its row.
fn unwrapped(late: &[Span], early: &[Span]) -> Vec<Span> {
    let mut baselines: Vec<_> = early.iter().map(|span| span.baseline).collect();
    baselines.sort_by(f64::total_cmp);
    let is_in_row = |line: &&Span| {
        let reach = SAME_LINE * line.size;
        let nearest = baselines.get(baselines.partition_point(|baseline| *baseline < line.baseline - reach));
        nearest.is_some_and(|baseline| *baseline <= line.baseline + reach)
    };
    let mut cells = Vec::new();
    for lines in late.chunk_by(wraps_onto) {
        // A spreadsheet's cells are aligned at the bottom, unless their author says otherwise.
        let mut cell = lines.iter().find(is_in_row).unwrap_or(&lines[lines.len() - 1]).clone();
        cell.text = lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
        cells.push(cell);
    }
    cells
}

fn wraps_onto(line: &Span, next: &Span) -> bool {
    let pitch = (next.baseline - line.baseline) / line.size;
    let is_below =
        pitch > SAME_LINE && pitch <= LINE_PITCH && next.left < line.right && next.right > line.left;
    is_below && next.separator.starts_with(' ')
}

fn line_by_line(mut sorted: Vec<Span>) -> Vec<Span> {
    sorted.sort_by(|one, other| one.baseline.total_cmp(&other.baseline));
    for line in sorted.chunk_by_mut(Span::is_level_with) {
        line.sort_by(|one, other| one.left.total_cmp(&other.left));
        for (index, span) in line.iter_mut().enumerate() {
            span.separator = if index == 0 { "\n" } else { " " }.to_owned();
        }
    }
    sorted
}
