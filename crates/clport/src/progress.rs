//! Shows progress on stderr, if that is a terminal. A bar leaves no trace once it is dropped.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::Duration;

pub fn bar(title: &'static str, steps: usize) -> ProgressBar {
    styled(ProgressBar::new(steps as u64), title, "{prefix} [{bar:30}] {pos}/{len} {wide_msg}")
}

/// For work whose length is not known.
pub fn spinner(title: &'static str) -> ProgressBar {
    let spinner = styled(ProgressBar::new_spinner(), title, "{prefix} {spinner} {elapsed}");
    spinner.enable_steady_tick(Duration::from_millis(200));
    spinner
}

fn styled(bar: ProgressBar, title: &'static str, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let style = style.progress_chars("=> ").tick_chars("-\\|/ ");
    let bar = bar.with_style(style).with_prefix(title).with_finish(ProgressFinish::AndClear);
    bar.tick();
    bar
}
