//! Compares what two programs print. Words and integers must be equal, and other numbers close.

/// Differences below this count as none, so that a result of zero can be matched.
const NEGLIGIBLE: f64 = 1e-12;

pub fn first_difference(got: &str, wanted: &str, tolerance: f64) -> Option<String> {
    for (index, (got, wanted)) in got.lines().zip(wanted.lines()).enumerate() {
        let [a, b] = [got, wanted].map(|line| line.split_whitespace().collect::<Vec<_>>());
        if a.len() != b.len() || !a.iter().zip(&b).all(|(a, b)| same_word(a, b, tolerance)) {
            return Some(format!("line {} is {got:?}, expected {wanted:?}", index + 1));
        }
    }
    let [got, wanted] = [got, wanted].map(|text| text.lines().count());
    (got != wanted).then(|| format!("printed {got} lines, expected {wanted}"))
}

fn same_word(got: &str, wanted: &str, tolerance: f64) -> bool {
    let number = |word: &str| word.parse::<f64>().ok().filter(|number| number.is_finite());
    let is_inexact = |word: &str| word.contains(['.', 'e', 'E']);
    match (number(got), number(wanted)) {
        (Some(a), Some(b)) if is_inexact(got) || is_inexact(wanted) => {
            (a - b).abs() <= (tolerance * a.abs().max(b.abs())).max(NEGLIGIBLE)
        }
        _ => got == wanted,
    }
}
