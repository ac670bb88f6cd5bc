//! Hexadecimal floating-point literals, which C and Java write alike.

/// The text has neither the `0x` nor a suffix.
pub fn real(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let scale = exponent.parse::<i32>().ok()?.saturating_sub(4 * fraction.len() as i32);
    let bits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    Some(bits as f64 * 2f64.powi(scale / 2) * 2f64.powi(scale - scale / 2))
}
