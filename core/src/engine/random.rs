//! Seeded chance.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// The generator behind every seed. Its output is the same on every platform and in every release.
pub type Generator = Xoshiro256PlusPlus;

/// One of many unrelated generators that a seed gives.
pub fn generator(seed: u64, stream: u64) -> Generator {
    Generator::seed_from_u64(xxhash_rust::xxh3::xxh3_64_with_seed(&stream.to_le_bytes(), seed))
}
