//! Each frame's time, as an SVG chart.

use super::Report;
use crate::{Error, Result};
use plotters::prelude::*;

/// Of Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(230, 159, 0), RGBColor(0, 158, 115), RGBColor(213, 94, 0)];

/// One report is drawn with the CPU's part of each frame; several, by technique.
pub fn plot(reports: &[Report]) -> Result<String> {
    let mut svg = String::new();
    draw(reports, &mut svg).map_err(|cause| Error::Invalid(format!("cannot plot: {cause}")))?;
    Ok(svg)
}

fn draw(
    reports: &[Report],
    svg: &mut String,
) -> std::result::Result<(), Box<dyn std::error::Error>> {
    let Some(first) = reports.first() else { return Ok(()) };
    let lines: Vec<_> = match reports {
        [only] => vec![("frame", only, 0), ("CPU", only, 1)],
        _ => reports.iter().map(|report| (report.technique.as_str(), report, 0)).collect(),
    };
    let slowest_ms =
        reports.iter().filter_map(|report| report.frame_ms).fold(0.0, |most, ms| ms.max.max(most));
    let Report { adapter, path, quality, size: [width, height], .. } = first;

    let page = SVGBackend::with_string(svg, (1100, 420)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .caption(
            format!("{path}, {width}x{height}, {quality} quality: {adapter}"),
            ("sans-serif", 18),
        )
        .margin(16)
        .x_label_area_size(40)
        .y_label_area_size(60)
        .build_cartesian_2d(0.0..(first.frames.max(2) - 1) as f64, 0.0..slowest_ms * 1.2)?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .x_label_formatter(&|frame| {
            if frame.fract() == 0.0 { frame.to_string() } else { String::new() }
        })
        .x_desc("frame")
        .y_desc("ms")
        .label_style(("sans-serif", 15))
        .draw()?;
    for ((name, report, part), colour) in lines.into_iter().zip(COLOURS) {
        let points = (0..).zip(&report.timeline_ms).map(|(frame, ms)| (f64::from(frame), ms[part]));
        chart
            .draw_series(LineSeries::new(points, colour))?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2)));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperRight)
        .background_style(WHITE)
        .label_font(("sans-serif", 15))
        .draw()?;
    Ok(page.present()?)
}
