//! Markdown tables, and the plot.

use std::fs;

use plotters::prelude::*;

use crate::load::Rig;
use crate::measure::Sample;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/performance.md");
const PLOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/throughput.svg");

pub struct Table(String);

impl Table {
    pub fn new(header: &str) -> Self {
        Self(format!(
            "| {header} |\n|---|{}\n",
            "---|".repeat(header.matches('|').count())
        ))
    }

    pub fn row<const N: usize>(&mut self, cells: [&str; N]) {
        self.0 += &format!("| {} |\n", cells.join(" | "));
    }

    pub fn finish(self) -> String {
        self.0
    }
}

/// Three significant digits, in the largest unit that fits.
fn scaled(mut value: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value >= 999.5 && unit + 1 < units.len() {
        (value, unit) = (value / 1000.0, unit + 1);
    }
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$} {}", units[unit])
}

pub fn time(nanos: f64) -> String {
    scaled(nanos, &["ns", "µs", "ms", "s"])
}

pub fn rate(nanos_each: f64) -> String {
    scaled(1e6 / nanos_each, &["k", "M", "G"])
}

pub fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub fn machine(_: &Rig) -> String {
    let cpus = fs::read_to_string("/proc/cpuinfo").unwrap();
    let field = |name| {
        let value = cpus
            .lines()
            .find_map(|line| line.split_once(": ").filter(|(key, _)| key.trim() == name));
        value.map_or("unknown", |(_, value)| value)
    };
    format!(
        "Hardware: {} (family {}, model {}), {} cores, shared by client and server.\n",
        field("model name"),
        field("cpu family"),
        field("model"),
        std::thread::available_parallelism().unwrap()
    )
}

/// Replaces what stands between this section's markers.
pub fn write_section(name: &str, markdown: &str) {
    let (open, close) = (format!("<!-- {name} -->\n"), "<!-- end -->");
    let page = fs::read_to_string(PAGE).unwrap();
    let (before, rest) = page
        .split_once(&open)
        .expect("the page has a marker for each section");
    let after = rest.split_once(close).unwrap().1;
    fs::write(PAGE, [before, &open, markdown, close, after].concat()).unwrap();
}

pub fn plot(curves: &[(&str, Vec<(usize, Sample)>)]) {
    let colours = [(0, 114, 178), (213, 94, 0), (0, 158, 115), (170, 68, 153)];
    let canvas = SVGBackend::new(PLOT, (760, 460)).into_drawing_area();
    canvas.fill(&WHITE).unwrap();
    let mut chart = ChartBuilder::on(&canvas)
        .caption("Throughput of one stream on loopback", ("sans-serif", 22))
        .margin(16)
        .margin_right(40)
        .x_label_area_size(48)
        .y_label_area_size(72)
        .build_cartesian_2d((1f64..1e6).log_scale(), (1e4..2e9).log_scale())
        .unwrap();
    (chart.configure_mesh())
        .x_desc("Queries a batch")
        .y_desc("Queries a second")
        .x_label_formatter(&|&size| grouped(size.round() as usize))
        .y_label_formatter(&|&per_second| {
            rate(1e9 / per_second).replace(".00", "").replace(".0", "")
        })
        .label_style(("sans-serif", 16))
        .max_light_lines(0)
        .draw()
        .unwrap();
    for ((name, points), (red, green, blue)) in curves.iter().zip(colours) {
        let style = RGBColor(red, green, blue).filled().stroke_width(2);
        let points = points
            .iter()
            .map(|(size, sample)| (*size as f64, 1e9 / sample.wall));
        (chart
            .draw_series(LineSeries::new(points, style).point_size(3))
            .unwrap())
        .label(*name)
        .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    (chart.configure_series_labels())
        .position(SeriesLabelPosition::LowerRight)
        .label_font(("sans-serif", 16))
        .background_style(WHITE)
        .border_style(BLACK)
        .draw()
        .unwrap();
    canvas.present().unwrap();
}
