//! The times as a Markdown table, and their ratios as a chart.

/// Ours and theirs, in milliseconds.
pub type Times = [f64; 2];

const KINDS: [&str; 4] = ["Steady", "Process, warm", "Process, cold", "Build"];

pub struct Row {
    pub name: String,
    /// In the order of [`KINDS`].
    pub times: [Option<Times>; 4],
}

fn ratio([ours, theirs]: Times) -> f64 {
    ours / theirs
}

/// With one decimal, or as many as give three digits.
fn shown(time: f64) -> String {
    format!("{time:.0$}", (2.0 - time.log10().floor()).clamp(1.0, 9.0) as usize)
}

pub fn table(rows: &[Row]) -> String {
    let kinds = Vec::from_iter((0..KINDS.len()).filter(|kind| rows.iter().any(|it| it.times[*kind].is_some())));
    let line = |name: &str, cell: &dyn Fn(usize) -> String| {
        format!("| {name} |{}\n", String::from_iter(kinds.iter().map(|kind| format!(" {} |", cell(*kind)))))
    };
    let ratios = |kind: usize| rows.iter().filter_map(move |it| it.times[kind].map(ratio));
    let mut text = line("Program", &|kind| format!("{}, ms | Ratio", KINDS[kind]));
    text += &format!("|---|{}\n", "--:|--:|".repeat(kinds.len()));
    for row in rows {
        let cell = |it: Times| format!("{} / {} | {:.2}", shown(it[0]), shown(it[1]), ratio(it));
        text += &line(&row.name.replace('|', "\\|"), &|kind| row.times[kind].map_or("|".into(), cell));
    }
    let mean = |kind| (ratios(kind).map(f64::ln).sum::<f64>() / ratios(kind).count() as f64).exp();
    text += &line("Geometric mean", &|kind| format!("| {:.2}", mean(kind)));
    text + &line("Worst", &|kind| format!("| {:.2}", ratios(kind).fold(0.0, f64::max)))
}

/// A bar for each program: its steady state, or else its warm process.
pub fn chart(rows: &[Row]) -> String {
    const LEFT: f64 = 170.0;
    const WIDTH: f64 = 400.0;
    let bars = Vec::from_iter(rows.iter().filter_map(|it| Some((&it.name, ratio(it.times[0].or(it.times[1])?)))));
    let unit = WIDTH / bars.iter().fold(1.0, |most, it| it.1.max(most));
    let (height, even) = (20 * bars.len() + 40, LEFT + unit);
    let mut text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 620 {height}\" font-family=\"sans-serif\" font-size=\"12\">\n\
         <rect width=\"620\" height=\"{height}\" fill=\"white\"/>\n\
         <text x=\"{LEFT}\" y=\"18\">Our time over theirs. Left of the line is faster.</text>\n"
    );
    for (number, (name, ratio)) in bars.iter().enumerate() {
        let (top, length) = (30 + 20 * number, ratio * unit);
        let (name, base) = (name.replace('&', "&amp;").replace('<', "&lt;"), top + 12);
        text += &format!(
            "<text x=\"{}\" y=\"{base}\" text-anchor=\"end\">{name}</text>\
             <rect x=\"{LEFT}\" y=\"{top}\" width=\"{length:.1}\" height=\"15\" fill=\"#4878a8\"/>\
             <text x=\"{}\" y=\"{base}\">{ratio:.2}</text>\n",
            LEFT - 8.0,
            LEFT + WIDTH + 10.0
        );
    }
    text + &format!("<path d=\"M{even:.1} 26V{}\" stroke=\"black\"/>\n</svg>\n", height - 10)
}
