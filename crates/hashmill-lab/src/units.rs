//! Sizes and counts as people write them.

pub const KIB: usize = 1 << 10;
pub const MIB: usize = 1 << 20;
pub const GIB: usize = 1 << 30;

/// Reads `64`, `64B`, `4K`, `4KiB`, `1M` and so on.
pub fn parse_size(text: &str) -> Result<usize, String> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let (number, suffix) = text.split_at(digits);
    let unit = match suffix.trim().to_ascii_lowercase().as_str() {
        "" | "b" => Some(1),
        "k" | "kib" => Some(KIB),
        "m" | "mib" => Some(MIB),
        _ => None,
    };
    unit.and_then(|unit| number.parse::<usize>().ok()?.checked_mul(unit))
        .filter(|size| (1..=16 * MIB).contains(size))
        .ok_or_else(|| "expected a size from 1 byte to 16 MiB, such as 64, 4K or 1MiB".into())
}

/// Writes an exact size in the largest unit that divides it.
pub fn size(bytes: usize) -> String {
    let (unit, name) = [(GIB, "GiB"), (MIB, "MiB"), (KIB, "KiB")]
        .into_iter()
        .find(|&(unit, _)| bytes >= unit && bytes.is_multiple_of(unit))
        .unwrap_or((1, "B"));
    format!("{} {name}", bytes / unit)
}

/// Writes a count with commas between the thousands.
pub fn count(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_read_back() {
        for bytes in [1, 64, 1025, 4 * KIB, 1536 * KIB, MIB] {
            assert_eq!(parse_size(&size(bytes)), Ok(bytes));
        }
        assert_eq!(parse_size("16k"), Ok(16384));
    }

    #[test]
    fn bad_sizes_are_refused() {
        for text in ["", "0", "K", "-1", "1.5M", "17M", "4 bananas", "18446744073709551615M"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
