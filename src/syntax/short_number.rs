//! Numbers in sentences, where the last digits would only distract.

/// Rounds to four significant digits.
pub fn short_number(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

#[cfg(test)]
mod tests {
    #[test]
    fn keeps_four_digits() {
        let texts = [0.0, 2.0 / 255.0, -1.5, 65504.0, 1.23456e-7, f64::INFINITY].map(super::short_number);
        assert_eq!(texts, ["0", "0.007843", "-1.5", "65500", "1.235e-7", "inf"]);
    }
}
