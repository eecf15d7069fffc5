//! Draws time against size on log axes, with a panel for each dialect.

use std::path::Path;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::speed::{Finish, Race, SIZES};
use crate::measure::TIME_OUT;
use crate::{Outcome, markdown};

// There is no background, and every colour is a middle tone, to suit both light and dark pages.
const INK: RGBColor = RGBColor(120, 126, 134);
const COLOURS: [RGBColor; 5] = [
    RGBColor(40, 125, 230),
    RGBColor(220, 95, 20),
    RGBColor(20, 155, 115),
    RGBColor(195, 95, 175),
    RGBColor(170, 135, 15),
];

pub fn write(races: &[Race], file: &Path) -> Outcome<()> {
    let page = SVGBackend::new(file, (900, 420)).into_drawing_area();
    for (race, panel) in races.iter().zip(page.split_evenly((1, races.len()))) {
        draw(race, &panel)?;
    }
    Ok(page.present()?)
}

fn draw(race: &Race, panel: &DrawingArea<SVGBackend, Shift>) -> Outcome<()> {
    let text = |size: i32| ("sans-serif", size).into_font().color(&INK);
    let limit = TIME_OUT.as_secs_f64();
    let mut chart = ChartBuilder::on(panel)
        .caption(format!("Time to validate TOSCA {}", race.dialect), text(21))
        .margin(12)
        .x_label_area_size(44)
        .y_label_area_size(58)
        .build_cartesian_2d((6.0..15_000.0).log_scale(), (0.0005..limit * 2.5).log_scale())?;
    chart
        .configure_mesh()
        .x_desc("Nodes")
        .x_label_formatter(&|&nodes: &f64| markdown::count(nodes.round() as usize))
        .y_label_formatter(&|&time: &f64| {
            if time < 1.0 { format!("{:.0} ms", time * 1e3) } else { format!("{time:.0} s") }
        })
        .label_style(text(16))
        .axis_style(INK)
        .bold_line_style(INK.mix(0.25))
        .max_light_lines(0)
        .draw()?;

    let mut stops = Vec::new();
    for (lane, colour) in race.lanes.iter().zip(COLOURS) {
        let mut points = Vec::new();
        for ((nodes, _), finish) in SIZES.into_iter().zip(&lane.finishes) {
            match finish {
                Finish::Accepted(cost) => points.push((nodes as f64, cost.seconds)),
                Finish::TimedOut => stops.push((nodes as f64, limit)),
                Finish::Refused | Finish::Crashed => {}
            }
        }
        if points.is_empty() {
            continue;
        }
        chart
            .draw_series(LineSeries::new(points, colour.filled().stroke_width(2)).point_size(4))?
            .label(lane.tool)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(3)));
    }
    if !stops.is_empty() {
        chart
            .draw_series(stops.into_iter().map(|stop| Cross::new(stop, 5, INK.stroke_width(2))))?
            .label("timed out")
            .legend(|(x, y)| Cross::new((x + 10, y), 5, INK.stroke_width(2)));
    }
    Ok(chart.configure_series_labels().position(SeriesLabelPosition::UpperLeft).label_font(text(16)).draw()?)
}
