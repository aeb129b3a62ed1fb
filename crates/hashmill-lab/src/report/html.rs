//! The report as a page that needs no other file.

use super::Report;
use crate::plot::escape;
use crate::sheet::Sheet;

const STYLE: &str = "\
:root { color-scheme: light dark }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #8886 }
h3 { font-size: 1rem; margin-bottom: .4rem }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(30rem, 100%), 1fr)); gap: 1.5rem; align-items: start }
.table { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: .15rem .7rem; text-align: right }
tbody tr:nth-child(odd) { background: #8881 }
.text { text-align: left }
.theirs, .note { opacity: .7 }
.note { font-size: .9rem; margin: .3rem 0 }
";

pub fn page(report: &Report) -> String {
    let mut page = format!(
        "<!doctype html>\n<html lang='en'><meta charset='utf-8'>\
         <meta name='viewport' content='width=device-width, initial-scale=1'>\
         <title>hashmill on {cpu}</title><style>{STYLE}</style>\n<h1>hashmill on {cpu}</h1>\n",
        cpu = escape(&report.cpu)
    );
    for section in &report.sections {
        let plots: String = section.plots.iter().map(|plot| plot.svg()).collect();
        page += &format!(
            "<h2>{}</h2>{}<div class='plots'>\n{plots}</div>\n",
            section.title,
            notes(&section.notes)
        );
    }
    page += &format!("<h2>Kernels against their limits</h2>\n{}", table(&report.limits));
    for results in &report.papers {
        page += &format!("<h2>{}</h2>\n", escape(results.paper));
        page.extend(results.sheets.iter().map(table));
    }
    page + "</html>\n"
}

fn notes(notes: &[String]) -> String {
    notes.iter().map(|note| format!("<p class='note'>{}</p>", escape(note))).collect()
}

fn table(sheet: &Sheet) -> String {
    let row = |tag: &str, cells: Vec<String>| {
        let cell = |(column, text): (usize, &String)| {
            let side = if sheet.is_text(column) { "text" } else { "figure" };
            let whose = if sheet.columns[column].starts_with("paper") { " theirs" } else { "" };
            format!("<{tag} class='{side}{whose}'>{}</{tag}>", escape(text))
        };
        format!("<tr>{}</tr>\n", cells.iter().enumerate().map(cell).collect::<String>())
    };
    let body: String = sheet
        .rows
        .iter()
        .map(|cells| row("td", cells.iter().map(ToString::to_string).collect()))
        .collect();
    format!(
        "<h3>{}</h3><div class='table'><table><thead>{}</thead><tbody>{body}</tbody></table></div>{}\n",
        escape(&sheet.title),
        row("th", sheet.columns.clone()),
        notes(&sheet.notes)
    )
}
