//! The figures of Bos, Özen and Stam, from an Intel Core i5 650.

pub const CIPHERS: [&str; 3] = ["A128", "A256", "R256"];

/// Table 2: cycles for each operation, for each of the [`CIPHERS`].
pub const OPERATIONS: [(&str, [f64; 3]); 15] = [
    ("1K", [97.7, 125.5, 291.6]),
    ("2K", [126.1, 147.2, 316.6]),
    ("3K", [163.4, 202.6, 412.6]),
    ("4K", [226.7, 287.2, 570.3]),
    ("1E", [60.2, 82.0, 182.9]),
    ("2E", [60.6, 83.0, 219.2]),
    ("3E", [67.7, 93.6, 281.4]),
    ("4E", [84.7, 113.9, 352.6]),
    ("1K1E", [107.4, 152.8, 285.3]),
    ("2K2E", [149.2, 178.1, 407.5]),
    ("3K3E", [200.0, 249.7, 620.5]),
    ("4K4E", [269.9, 337.9, 867.3]),
    ("1K2E", [120.1, 154.0, 312.0]),
    ("1K3E", [135.3, 158.4, 373.3]),
    ("1K4E", [137.8, 164.9, 463.7]),
];

/// A row of Table 3, with the model behind its prediction.
pub struct Construction {
    pub name: &'static str,
    pub cipher: &'static str,
    /// Sums of operations: one estimate, or a low and a high one.
    pub model: &'static [&'static str],
    /// The message bytes that each sum takes in.
    pub bytes: usize,
    pub predicted: &'static str,
    /// In cycles per byte.
    pub achieved: Option<f64>,
}

const ABREAST_DM: f64 = 11.21;

impl Construction {
    /// The cycles per byte that hashmill allows itself: three quarters of the paper's. The paper
    /// does not time Tandem-DM, which makes Abreast-DM's two calls one after the other.
    pub fn allowance(&self) -> f64 {
        0.75 * self.achieved.unwrap_or(2.0 * ABREAST_DM)
    }
}

const fn row(
    name: &'static str,
    (cipher, model, bytes): (&'static str, &'static [&'static str], usize),
    predicted: &'static str,
    achieved: Option<f64>,
) -> Construction {
    Construction { name, cipher, model, bytes, predicted, achieved }
}

pub const CONSTRUCTIONS: [Construction; 16] = [
    row("dm-rijndael256", ("R256", &["4K4E", "4K+1E+1E+1E+1E"], 128), "6.8-10.2", Some(8.69)),
    row("abreast-dm", ("A256", &["2K2E"], 16), "11.1", Some(ABREAST_DM)),
    row("tandem-dm", ("A256", &["1K1E+1K1E"], 16), "", None),
    row("hirose", ("A256", &["1K2E"], 16), "9.6", Some(9.82)),
    row("mdc2-aes", ("A128", &["2K2E", "2K+2E"], 16), "9.3-11.7", Some(10.00)),
    row("mjh", ("A128", &["2K2E+2E"], 32), "6.6", Some(7.45)),
    row("mjh-double", ("A256", &["2K2E+2E"], 64), "4.1", Some(4.82)),
    row("knudsen-preneel", ("A256", &["4K4E"], 32), "10.6", Some(10.58)),
    row("peyrin1", ("A128", &["3K3E", "3K3E+2E"], 16), "12.5-16.3", Some(15.09)),
    row("peyrin2", ("A256", &["3K3E", "3K3E+2E"], 32), "7.8-10.7", Some(8.75)),
    row("qpb-dbl", ("A256", &["1K1E"], 16), "9.5", Some(14.12)),
    row("lp231", ("R256", &["2E+1E"], 32), "12.6", Some(13.04)),
    row("lp362", ("A128", &["3E+2E+1E"], 16), "11.8", Some(12.09)),
    row("shrimpton-stam", ("R256", &["2E+1E"], 32), "12.6", Some(12.39)),
    row("lane-star", ("R256", &["6E+2E"], 64), "11.7", Some(11.71)),
    row("luffa-star", ("R256", &["3E"], 32), "8.8", Some(10.22)),
];

/// The cycles per byte that the paper quotes for comparison.
pub const STANDARDS: [(&str, f64); 2] = [("sha256", 13.90), ("sha512", 10.47)];

/// The pipeline depths that the paper found best.
pub const DEPTHS: [(&str, usize); 3] = [("dm-rijndael256", 4), ("mjh", 2), ("mjh-double", 2)];
