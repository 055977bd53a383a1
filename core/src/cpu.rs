//! The processor's instructions, which are chosen at run time.
#![allow(unsafe_code)]

use std::fmt;

use crate::{Error, Result};
use instructions::Set;

/// The sets of instructions, and for each a function that runs code compiled for it.
pub mod instructions {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Set {
        Scalar,
        #[cfg(target_arch = "aarch64")]
        Neon,
        #[cfg(target_arch = "x86_64")]
        Ssse3,
        #[cfg(target_arch = "x86_64")]
        Avx2,
        #[cfg(target_arch = "x86_64")]
        Avx512,
    }

    /// The bytes that memory is fetched in.
    pub const LINE: usize = 64;

    /// Starts to fetch memory that will soon be read.
    #[inline(always)]
    pub fn prefetch<T>(target: *const T) {
        // SAFETY: a prefetch reads nothing and cannot fault, whatever the address.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch(target.cast(), std::arch::x86_64::_MM_HINT_T0);
        }
        // SAFETY: as above.
        #[cfg(target_arch = "aarch64")]
        unsafe {
            std::arch::asm!("prfm pldl1keep, [{}]", in(reg) target, options(nostack, readonly, preserves_flags));
        }
        let _ = target;
    }

    /// Defines a test for some features, and a function that runs code compiled for them.
    #[cfg(target_arch = "x86_64")]
    macro_rules! features {
        ($has:ident, $with:ident, $($feature:tt)*) => {
            pub(super) fn $has() -> bool {
                $(is_x86_feature_detected!($feature))&&*
            }

            /// # Safety
            /// The processor must have these instructions.
            $(#[target_feature(enable = $feature)])*
            pub fn $with<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
        };
    }

    #[cfg(target_arch = "x86_64")]
    features!(has_ssse3, with_ssse3, "ssse3" "sse4.1" "popcnt");
    #[cfg(target_arch = "x86_64")]
    features!(has_avx2, with_avx2, "avx2" "bmi1" "bmi2" "lzcnt" "popcnt");
    #[cfg(target_arch = "x86_64")]
    features!(has_avx512, with_avx512, "avx2" "avx512f" "avx512bw" "avx512vl" "bmi1" "bmi2" "lzcnt" "popcnt");
}

/// A set of kernels that this processor can run.
///
/// `avx512` and `avx2` work on 64 and 32 bytes at a time. `portable` works on 16 and needs only a
/// byte shuffle, which is NEON on Arm and SSSE3 on x86. `scalar` is plain Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(Set);

impl Cpu {
    /// All that this processor can run, the fastest last.
    pub fn all() -> Vec<Self> {
        let sets = [
            (Set::Scalar, true),
            #[cfg(target_arch = "aarch64")]
            (Set::Neon, std::arch::is_aarch64_feature_detected!("neon")),
            #[cfg(target_arch = "x86_64")]
            (Set::Ssse3, instructions::has_ssse3()),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx2, instructions::has_avx2()),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx512, instructions::has_avx512()),
        ];
        sets.into_iter().filter_map(|(set, detected)| detected.then_some(Self(set))).collect()
    }

    /// The one that `MORRIS_CPU` names, or else the fastest.
    pub fn detect() -> Result<Self> {
        match std::env::var_os("MORRIS_CPU").filter(|name| !name.is_empty()) {
            Some(name) => Self::named(&name.to_string_lossy()),
            None => Ok(Self::all().pop().unwrap_or(Self(Set::Scalar))),
        }
    }

    /// The set of this name, if this processor can run it.
    pub fn named(name: &str) -> Result<Self> {
        let all = Self::all();
        let name = name.trim().to_ascii_lowercase();
        let found = all.iter().copied().find(|cpu| cpu.to_string() == name);
        found.or((name == "portable").then_some(Self(Set::Scalar))).ok_or_else(|| {
            let names: Vec<_> = all.iter().map(Self::to_string).collect();
            Error::input(format!(
                "MORRIS_CPU is {name:?}, but this processor runs {}",
                names.join(", ")
            ))
        })
    }

    /// Its instructions, which were detected.
    #[inline(always)]
    pub fn instructions(self) -> Set {
        self.0
    }

    /// Runs plain code, which where the processor has AVX2 is compiled for that, as far as it is
    /// inlined into `work`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if matches!(self.0, Set::Avx2 | Set::Avx512) {
            // SAFETY: a `Cpu` exists only for instructions that were detected.
            return unsafe { instructions::with_avx2(work) };
        }
        work()
    }

    /// The same with a further copy for AVX-512, for the few loops that gain from it.
    #[inline(always)]
    pub fn run_wide<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.0 == Set::Avx512 {
            // SAFETY: as above.
            return unsafe { instructions::with_avx512(work) };
        }
        self.run(work)
    }
}

impl fmt::Display for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            Set::Scalar => "scalar",
            #[cfg(target_arch = "aarch64")]
            Set::Neon => "portable",
            #[cfg(target_arch = "x86_64")]
            Set::Ssse3 => "portable",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => "avx512",
        })
    }
}
