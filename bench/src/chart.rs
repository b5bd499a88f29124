//! The library rows as an SVG bar chart.

use harness::Row;

use crate::figure::Figure;
use crate::manual::COLUMNS;
use crate::report;
use crate::results::Results;
use crate::workloads::Set;

/// Writing a parsed message is left out: wiretree mostly copies there, which dwarfs the other bars.
const PANELS: [Row; 6] = [Row::Parse, Row::Read, Row::Encode, Row::Build, Row::ToJson, Row::FromJson];

const PANEL_WIDTH: usize = 430;
const LABEL_WIDTH: usize = 145;
const LONGEST_BAR: f64 = 230.0;
const LINE_HEIGHT: usize = 20;

/// Mid grey reads on a light page and on a dark one.
const STYLE: &str = "text { font: 13px sans-serif; fill: #7d8590 } .heading, .ours text { font-weight: bold } \
                     rect { fill: #9aa4af } .ours rect { fill: #2f81f7 }";

pub fn svg(results: &Results) -> String {
    let (mut body, mut top) = (String::new(), 0);
    for pair in PANELS.chunks(2) {
        let mut most_bars = 0;
        for (column, row) in pair.iter().enumerate() {
            let speeds = speeds(results, row.name());
            let (left, panel) = (column * PANEL_WIDTH, panel(row.name(), &speeds));
            body += &format!("<g transform='translate({left} {top})'>\n{panel}</g>\n");
            most_bars = most_bars.max(speeds.len());
        }
        top += (most_bars + 2) * LINE_HEIGHT;
    }
    let (width, height) = (2 * PANEL_WIDTH, top + LINE_HEIGHT);
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' viewBox='0 0 {width} {height}'>\n\
         <style>{STYLE}</style>\n{body}\
         <text y='{top}' dy='14'>MB/s, geometric mean of the workloads of real schemas. Longer is faster.</text>\n</svg>\n"
    )
}

/// Each implementation's mean speed, fastest first.
fn speeds(results: &Results, row: &str) -> Vec<(&'static str, Figure)> {
    let table = results.table(row, Some(Set::Schemas));
    let mut speeds: Vec<_> = COLUMNS.iter().filter_map(|&name| Some((name, table.as_ref()?.mean(name)?))).collect();
    speeds.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    speeds
}

fn panel(row: &str, speeds: &[(&str, Figure)]) -> String {
    let mut panel = format!("<text class='heading' y='14'>{}</text>\n", report::heading(row));
    for (index, (name, speed)) in speeds.iter().enumerate() {
        let class = if name.starts_with("wiretree") { "ours" } else { "peer" };
        let (top, width) = ((index + 1) * LINE_HEIGHT + 4, LONGEST_BAR * speed.value / speeds[0].1.value);
        panel += &format!(
            "<g class='{class}' transform='translate({LABEL_WIDTH} {top})'>\
             <text x='-6' y='12' text-anchor='end'>{name}</text><rect width='{width:.0}' height='15' rx='2'/>\
             <text x='{width:.0}' dx='6' y='12'>{speed}</text></g>\n"
        );
    }
    panel
}
