//! The list of algorithms. Each row becomes a variant of [`Algorithm`] and a type of the same name.

use crate::algorithm::{Entry, Security::*, entry};
use crate::typed::typed;

macro_rules! catalog {
    ($(
        #[cfg($built:meta)]
        $(#[doc = $doc:literal])+
        $variant:ident: $name:literal, $tag:literal, $security:ident, $($spec:ident)::+;
    )+) => {
        /// A hash function. Its digests never change.
        ///
        /// Parsing ignores case, `-`, `_` and `/`:
        ///
        /// ```
        /// use hashmill::Algorithm;
        ///
        /// assert_eq!("SHA-256".parse(), Ok(Algorithm::Sha256));
        /// assert_eq!("rmd160".parse(), Ok(Algorithm::Ripemd160));
        /// assert!("ripemd".parse::<Algorithm>().is_err());
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Algorithm {
            $(#[cfg($built)] $(#[doc = $doc])+ $variant,)+
        }

        impl Algorithm {
            /// Every algorithm that is built in.
            pub const ALL: &[Self] = &[$(#[cfg($built)] Self::$variant,)+];

            /// Every name, built in or not.
            pub(crate) const NAMES: &[&str] = &[$($name,)+];

            #[inline]
            pub(crate) fn entry(self) -> &'static Entry {
                static ENTRIES: [Entry; Algorithm::ALL.len()] =
                    [$(#[cfg($built)] entry!($name, $tag, $security, crate::$($spec)::+),)+];
                &ENTRIES[self as usize]
            }

            /// The largest state and the largest block.
            pub(crate) const CAPACITY: (usize, usize) = {
                let sizes: &[(usize, usize)] = &[
                    $(#[cfg($built)] (crate::$($spec)::+.iv.len(), crate::$($spec)::+.block_size),)+
                ];
                largest(sizes)
            };
        }

        $(#[cfg($built)] typed!($(#[doc = $doc])+ $variant, crate::$($spec)::+);)+
    };
}

const fn largest(mut sizes: &[(usize, usize)]) -> (usize, usize) {
    let mut largest = (0, 0);
    while let [(state, block), rest @ ..] = sizes {
        largest.0 = if *state > largest.0 { *state } else { largest.0 };
        largest.1 = if *block > largest.1 { *block } else { largest.1 };
        sizes = rest;
    }
    largest
}

catalog! {
    #[cfg(feature = "md")]
    /// MD4 (RFC 1320). Broken.
    Md4: "md4", "MD4", Broken, md::md4::SPEC;
    #[cfg(feature = "md")]
    /// MD5 (RFC 1321). Broken.
    Md5: "md5", "MD5", Broken, md::md5::SPEC;
    #[cfg(feature = "md")]
    /// SHA-1 (FIPS 180-4). Broken.
    Sha1: "sha1", "SHA1", Broken, md::sha1::SPEC;
    #[cfg(feature = "md")]
    /// The original RIPEMD of 1992. Broken.
    Ripemd0: "ripemd0", "RIPEMD0", Broken, md::ripemd::ripemd0::SPEC;
    #[cfg(feature = "md")]
    /// RIPEMD-128. Legacy.
    Ripemd128: "ripemd128", "RMD128", Legacy, md::ripemd::ripemd128::SPEC;
    #[cfg(feature = "md")]
    /// RIPEMD-160. Legacy.
    Ripemd160: "ripemd160", "RMD160", Legacy, md::ripemd::ripemd160::SPEC;
    #[cfg(feature = "md")]
    /// RIPEMD-256, which claims no more security than RIPEMD-128. Legacy.
    Ripemd256: "ripemd256", "RMD256", Legacy, md::ripemd::ripemd256::SPEC;
    #[cfg(feature = "md")]
    /// RIPEMD-320, which claims no more security than RIPEMD-160. Legacy.
    Ripemd320: "ripemd320", "RMD320", Legacy, md::ripemd::ripemd320::SPEC;

    #[cfg(feature = "sha2")]
    /// SHA-224 (FIPS 180-4). Secure.
    Sha224: "sha224", "SHA224", Secure, sha2::sha256::SPEC_224;
    #[cfg(feature = "sha2")]
    /// SHA-256 (FIPS 180-4). Secure.
    Sha256: "sha256", "SHA256", Secure, sha2::sha256::SPEC;
    #[cfg(feature = "sha2")]
    /// SHA-384 (FIPS 180-4). Secure.
    Sha384: "sha384", "SHA384", Secure, sha2::sha512::SPEC_384;
    #[cfg(feature = "sha2")]
    /// SHA-512 (FIPS 180-4). Secure.
    Sha512: "sha512", "SHA512", Secure, sha2::sha512::SPEC;

    #[cfg(all(feature = "md", feature = "sha2"))]
    /// RIPEMD-160 of the SHA-256 digest, as in Bitcoin's addresses. Legacy.
    Hash160: "hash160", "HASH160", Legacy, bitcoin::HASH160;
    #[cfg(feature = "sha2")]
    /// SHA-256 of the SHA-256 digest. Bitcoin shows these bytes in reverse. Secure.
    Sha256d: "sha256d", "SHA256D", Secure, bitcoin::SHA256D;

    #[cfg(feature = "groestl")]
    /// Grøstl-224, as in the final round of the SHA-3 competition. Secure.
    Groestl224: "groestl224", "GROESTL224", Secure, groestl::SPEC_224;
    #[cfg(feature = "groestl")]
    /// Grøstl-256, as in the final round of the SHA-3 competition. Secure.
    Groestl256: "groestl256", "GROESTL256", Secure, groestl::SPEC_256;
    #[cfg(feature = "groestl")]
    /// Grøstl-384, as in the final round of the SHA-3 competition. Secure.
    Groestl384: "groestl384", "GROESTL384", Secure, groestl::SPEC_384;
    #[cfg(feature = "groestl")]
    /// Grøstl-512, as in the final round of the SHA-3 competition. Secure.
    Groestl512: "groestl512", "GROESTL512", Secure, groestl::SPEC_512;

    #[cfg(feature = "luffa")]
    /// Luffa-224, version 2, as in the second round of the SHA-3 competition. Experimental.
    Luffa224: "luffa224", "LUFFA224", Experimental, luffa::SPEC_224;
    #[cfg(feature = "luffa")]
    /// Luffa-256, version 2, as in the second round of the SHA-3 competition. Experimental.
    Luffa256: "luffa256", "LUFFA256", Experimental, luffa::SPEC_256;
    #[cfg(feature = "luffa")]
    /// Luffa-384, version 2, as in the second round of the SHA-3 competition. Experimental.
    Luffa384: "luffa384", "LUFFA384", Experimental, luffa::SPEC_384;
    #[cfg(feature = "luffa")]
    /// Luffa-512, version 2, as in the second round of the SHA-3 competition. Experimental.
    Luffa512: "luffa512", "LUFFA512", Experimental, luffa::SPEC_512;
}
