//! The library rows as an SVG bar chart.

use harness::Row;

use crate::report::ROWS;
use crate::results::{Measurement, Results, geometric_mean};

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
         <text y='{top}' dy='14'>MB/s, geometric mean of the workloads. Longer is faster.</text>\n</svg>\n"
    )
}

/// Each implementation's mean speed, fastest first.
fn speeds<'a>(results: &'a Results, row: &str) -> Vec<(&'a str, f64)> {
    let mean = |name| Some((name, geometric_mean(results.line(row, name).into_iter().map(Measurement::speed))?));
    let mut speeds: Vec<_> = results.implementations(row).into_iter().filter_map(mean).collect();
    speeds.sort_by(|a, b| b.1.total_cmp(&a.1));
    speeds
}

fn panel(row: &str, speeds: &[(&str, f64)]) -> String {
    let (_, heading) = ROWS.iter().find(|(name, _)| *name == row).expect("every row has a heading");
    let mut panel = format!("<text class='heading' y='14'>{heading}</text>\n");
    for (index, (name, speed)) in speeds.iter().enumerate() {
        let class = if name.starts_with("wiretree") { "ours" } else { "peer" };
        let (top, width) = ((index + 1) * LINE_HEIGHT + 4, LONGEST_BAR * speed / speeds[0].1);
        panel += &format!(
            "<g class='{class}' transform='translate({LABEL_WIDTH} {top})'>\
             <text x='-6' y='12' text-anchor='end'>{name}</text><rect width='{width:.0}' height='15' rx='2'/>\
             <text x='{width:.0}' dx='6' y='12'>{speed:.0}</text></g>\n"
        );
    }
    panel
}
