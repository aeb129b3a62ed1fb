//! Checking many claimed outputs at once.
//!
//! One test keeps each claim on a coin, and compares the sum of the kept outputs with the sum of
//! the columns that their inputs pick. Many tests share one pass: each claim gets a word of coins,
//! and each column the XOR of the words of the claims that pick it.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::BitXorAssign;

use super::compression::check_size;
use super::{Compression, Error, ring};

/// The most tests that share one pass.
const TESTS_PER_PASS: u32 = 128;
/// Claims for each call to the system's random source.
const CLAIMS_PER_DRAW: usize = 4096;

impl Compression {
    /// Whether, in every claim, the second is the output for the first.
    ///
    /// True claims always pass. If any is false, the batch passes with a probability of at most
    /// 2^-`security_bits`; with 1, this is the paper's random subset test. The coins come from the
    /// system.
    ///
    /// A batch pays only for many claims and a large `r`. For RFSB-509, [`Self::compress`] is faster.
    ///
    /// ```
    /// let rfsb = hashmill::rfsb::Compression::new(1019, 8, 224)?;
    /// let inputs: Vec<_> = (0..100).map(|byte| vec![byte; 224]).collect();
    /// let mut claims = Vec::new();
    /// for input in &inputs {
    ///     claims.push((input, rfsb.compress(input)?));
    /// }
    /// assert!(rfsb.verify_batch(&claims, 64)?);
    ///
    /// claims[42].1[0] ^= 1;
    /// assert_eq!(rfsb.wrong_claims(&claims, 64)?, [42]);
    /// # Ok::<(), hashmill::rfsb::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The level must be from 1 to 1,024, and each input must have exactly `b·w` bits. An output
    /// of the wrong size is a false claim.
    pub fn verify_batch(
        &self,
        claims: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)],
        security_bits: u32,
    ) -> Result<bool, Error> {
        if !(1..=1024).contains(&security_bits) {
            return Err(Error::SecurityLevel { bits: security_bits });
        }
        claims.iter().try_for_each(|(input, _)| self.check_input(input.as_ref()))?;
        if claims.iter().any(|(_, output)| check_size(output.as_ref(), self.ring.bits).is_err()) {
            return Ok(false);
        }
        for done in (0..security_bits).step_by(TESTS_PER_PASS as usize) {
            let passes = match (security_bits - done).min(TESTS_PER_PASS) {
                tests @ ..=8 => self.run_tests::<u8>(claims, tests),
                tests @ ..=32 => self.run_tests::<u32>(claims, tests),
                tests @ ..=64 => self.run_tests::<u64>(claims, tests),
                tests => self.run_tests::<u128>(claims, tests),
            };
            if !passes? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The indices of the false claims: none if [`Self::verify_batch`] passes, and else exactly
    /// those that computing every output shows.
    ///
    /// # Errors
    ///
    /// As for [`Self::verify_batch`].
    pub fn wrong_claims(
        &self,
        claims: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)],
        security_bits: u32,
    ) -> Result<Vec<usize>, Error> {
        let mut wrong = Vec::new();
        if !self.verify_batch(claims, security_bits)? {
            for (index, (input, output)) in claims.iter().enumerate() {
                if self.compress(input.as_ref())? != output.as_ref() {
                    wrong.push(index);
                }
            }
        }
        Ok(wrong)
    }

    /// `Coins` has at least `tests` bits.
    fn run_tests<Coins: Copy + Default + BitXorAssign + Into<u128> + TryFrom<u128>>(
        &self,
        claims: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)],
        tests: u32,
    ) -> Result<bool, Error> {
        let mut buckets = Buckets::new(tests, self.ring.words());
        let mut table = vec![Coins::default(); self.weight << self.chunk_bits];
        let (mut value, width) = (self.ring.zero(), buckets.groups);
        // The last word read reaches past its own bytes.
        let mut random = vec![0; claims.len().min(CLAIMS_PER_DRAW) * width + 16];
        for claims in claims.chunks(CLAIMS_PER_DRAW) {
            getrandom::fill(&mut random).map_err(|_| Error::NoRandomness)?;
            for ((input, output), bytes) in claims.iter().zip(random.array_windows().step_by(width))
            {
                let coins = u128::from_le_bytes(*bytes) & u128::MAX >> (128 - tests);
                let narrow = Coins::try_from(coins).ok().expect("the coins fit");
                if coins != 0 {
                    self.for_each_column(input.as_ref(), &mut table, |cell| *cell ^= narrow);
                    ring::read(&mut value, output.as_ref());
                    buckets.add(coins, &value);
                }
            }
        }
        for (column, &coins) in table.iter().enumerate().filter(|(_, coins)| (**coins).into() != 0)
        {
            let (position, chunk) = (column >> self.chunk_bits, column % (1 << self.chunk_bits));
            value.fill(0);
            self.ring.add_rotated(&mut value, self.entry(chunk), self.exponent(position));
            buckets.add(coins.into(), &value);
        }
        Ok(buckets.all_sums_are_zero())
    }
}

/// For each group of eight tests, a sum of values for each outcome of their coins. So a value is
/// added once for a group, not once for each test that keeps it.
struct Buckets {
    groups: usize,
    words: usize,
    sums: Vec<u64>,
}

impl Buckets {
    fn new(tests: u32, words: usize) -> Self {
        let groups = tests.div_ceil(8) as usize;
        Self { groups, words, sums: vec![0; groups * 256 * words] }
    }

    #[inline]
    fn add(&mut self, coins: u128, value: &[u64]) {
        for (group, outcome) in coins.to_le_bytes().into_iter().enumerate().take(self.groups) {
            ring::add(&mut self.sums[(256 * group + usize::from(outcome)) * self.words..], value);
        }
    }

    fn all_sums_are_zero(&self) -> bool {
        self.sums.chunks_exact(256 * self.words).all(|group| {
            (0..8).all(|test| {
                let mut sum = vec![0; self.words];
                let kept = group
                    .chunks_exact(self.words)
                    .enumerate()
                    .filter(|(outcome, _)| outcome >> test & 1 == 1);
                kept.for_each(|(_, bucket)| ring::add(&mut sum, bucket));
                sum.iter().all(|&word| word == 0)
            })
        })
    }
}
