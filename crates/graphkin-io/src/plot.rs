//! Line charts and scatter plots, as SVG.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use quick_xml::escape::escape;

/// Tableau's ten colours. Further series repeat them in other shades.
const COLOURS: [&str; 10] = [
    "#4e79a7", "#f28e2b", "#e15759", "#76b7b2", "#59a14f", "#edc948", "#b07aa1", "#ff9da7", "#9c755f",
    "#bab0ac",
];
const MARGIN: f64 = 56.0;
const LEGEND: f64 = 170.0;
const LEGEND_ROWS: usize = 20;

/// Points that share a name and a colour.
#[derive(Debug, Clone, PartialEq)]
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// Its `[x, y]` points.
    pub points: Vec<[f64; 2]>,
}

impl Series {
    /// `points` grouped by the first of their `(id, label)` rows, the largest group first.
    pub fn by_label(points: &[(&str, [f32; 2])], labels: &[(String, String)]) -> Vec<Self> {
        let label_of: HashMap<&str, &str> =
            labels.iter().rev().map(|(id, label)| (&**id, &**label)).collect();
        let (mut groups, unlabelled) =
            (BTreeMap::<&str, Vec<_>>::new(), if labels.is_empty() { "nodes" } else { "no label" });
        for (id, point) in points {
            groups.entry(label_of.get(id).unwrap_or(&unlabelled)).or_default().push(point.map(f64::from));
        }
        let mut series: Vec<_> =
            groups.into_iter().map(|(name, points)| Self { name: name.into(), points }).collect();
        series.sort_by_key(|series| std::cmp::Reverse(series.points.len()));
        series
    }
}

/// One panel of a chart.
#[derive(Debug, Clone, PartialEq)]
pub struct Panel {
    /// The text above it.
    pub title: String,
    /// The text under its x axis.
    pub x_label: String,
    /// Its lines. Every panel should list the same names in the same order.
    pub series: Vec<Series>,
}

/// Panels of lines, side by side, with one legend.
pub fn line_chart(panels: &[Panel]) -> String {
    let (width, height, mut body) = (400.0, 300.0, String::new());
    for (number, panel) in panels.iter().enumerate() {
        let frame = Frame::around(
            &panel.series,
            [MARGIN + number as f64 * (width + MARGIN), MARGIN],
            [width, height],
        );
        let [left, top] = frame.corner;
        text(&mut body, [left + width / 2.0, top - 16.0], "middle", &panel.title);
        text(&mut body, [left + width / 2.0, top + height + 40.0], "middle", &panel.x_label);
        for axis in 0..2 {
            for (value, label) in ticks(frame.low[axis], frame.high[axis]) {
                let [x, y] = frame.place([value; 2]);
                let (line, at) = [
                    (format!("M{x:.1} {top}v{height}"), [x, top + height + 18.0]),
                    (format!("M{left} {y:.1}h{width}"), [left - 6.0, y + 4.0]),
                ][axis]
                    .clone();
                writeln!(body, r##"<path d="{line}" stroke="#e4e4e4"/>"##).ok();
                text(&mut body, at, ["middle", "end"][axis], &label);
            }
        }
        for (number, series) in panel.series.iter().enumerate() {
            for [x, y] in series.points.iter().map(|&point| frame.place(point)) {
                writeln!(body, r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{}"/>"#, colour(number)).ok();
            }
            let points: Vec<_> = series
                .points
                .iter()
                .map(|&point| frame.place(point))
                .map(|[x, y]| format!("{x:.1},{y:.1}"))
                .collect();
            writeln!(
                body,
                r#"<polyline points="{}" fill="none" stroke="{}" stroke-width="2"/>"#,
                points.join(" "),
                colour(number)
            )
            .ok();
        }
    }
    document(
        body,
        [panels.len() as f64 * (width + MARGIN), height + 2.0 * MARGIN],
        panels.first().map_or(&[], |panel| &panel.series),
    )
}

/// Points without axes, coloured by series.
pub fn scatter_plot(title: &str, series: &[Series]) -> String {
    let (side, mut body) = (720.0, String::new());
    let frame = Frame::around(series, [20.0, 40.0], [side; 2]);
    let count: usize = series.iter().map(|series| series.points.len()).sum();
    let radius = (130.0 / (count as f64).sqrt()).clamp(1.2, 6.0);
    text(&mut body, [20.0 + side / 2.0, 24.0], "middle", title);
    for (number, series) in series.iter().enumerate() {
        writeln!(body, r#"<g fill="{}" fill-opacity="0.8">"#, colour(number)).ok();
        for [x, y] in series.points.iter().map(|&point| frame.place(point)) {
            writeln!(body, r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}"/>"#).ok();
        }
        body.push_str("</g>\n");
    }
    document(body, [side + 20.0, side + 60.0], series)
}

/// Maps data to a rectangle of the page.
struct Frame {
    corner: [f64; 2],
    size: [f64; 2],
    low: [f64; 2],
    high: [f64; 2],
}

impl Frame {
    fn around(series: &[Series], corner: [f64; 2], size: [f64; 2]) -> Self {
        let values = |axis: usize| {
            series
                .iter()
                .flat_map(|series| &series.points)
                .map(move |point| point[axis])
                .filter(|value| value.is_finite())
        };
        let low = [0, 1].map(|axis| values(axis).reduce(f64::min).unwrap_or(0.0));
        let high = [0, 1].map(|axis| values(axis).fold(low[axis] + 1e-3, f64::max));
        Self { corner, size, low, high }
    }

    fn place(&self, point: [f64; 2]) -> [f64; 2] {
        let [x, y] = [0, 1].map(|axis| (point[axis] - self.low[axis]) / (self.high[axis] - self.low[axis]));
        [self.corner[0] + x * self.size[0], self.corner[1] + (1.0 - y) * self.size[1]]
    }
}

/// About five round values between `low` and `high`, with their labels.
fn ticks(low: f64, high: f64) -> impl Iterator<Item = (f64, String)> {
    let power = ((high - low) / 6.0).log10().floor();
    let step = [1.0, 2.0, 5.0, 10.0]
        .map(|unit| unit * 10_f64.powf(power))
        .into_iter()
        .find(|step| 6.0 * step >= high - low)
        .unwrap_or(1.0);
    let decimals = -step.log10().floor().min(0.0) as usize;
    let values = ((low / step).ceil() as i64..=(high / step).floor() as i64)
        .take(12)
        .map(move |tick| tick as f64 * step);
    values.map(move |value| (value, format!("{value:.decimals$}")))
}

fn colour(number: usize) -> String {
    COLOURS.get(number).map_or_else(
        || format!("hsl({}, 65%, {}%)", number * 137 % 360, 30 + number % 3 * 14),
        |&colour| colour.into(),
    )
}

fn text(body: &mut String, [x, y]: [f64; 2], anchor: &str, words: &str) {
    // XML has no way to write most control characters.
    let words =
        words.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ");
    writeln!(body, r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#, escape(&words)).ok();
}

fn document(mut body: String, [width, height]: [f64; 2], legend: &[Series]) -> String {
    let row = |number: usize| MARGIN + 18.0 * number as f64;
    for (number, series) in legend.iter().enumerate().take(LEGEND_ROWS) {
        writeln!(
            body,
            r#"<circle cx="{}" cy="{}" r="5" fill="{}"/>"#,
            width + 24.0,
            row(number),
            colour(number)
        )
        .ok();
        text(
            &mut body,
            [width + 34.0, row(number) + 4.0],
            "start",
            &series.name.chars().take(20).collect::<String>(),
        );
    }
    if legend.len() > LEGEND_ROWS {
        text(
            &mut body,
            [width + 34.0, row(LEGEND_ROWS) + 4.0],
            "start",
            &format!("and {} more", legend.len() - LEGEND_ROWS),
        );
    }
    let (width, style) = (width + LEGEND, r#"font-family="sans-serif" font-size="13""#);
    let page = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" {style}>"#
    );
    format!("{page}\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n")
}

#[test]
fn names_stay_text() {
    let series = [Series { name: "<script>&\u{1}".into(), points: vec![[0.0, 0.0]] }];
    let picture = scatter_plot("</svg>", &series);
    assert!(
        picture.contains("&lt;script&gt;&amp; <")
            && picture.matches("</svg>").count() == 1
            && !picture.contains("NaN")
    );
}
