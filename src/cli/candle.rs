//! Setting candle up, which it allows only through the environment.
#![allow(unsafe_code)]

/// Keeps candle from starting threads of its own. They spin while they wait for each other, which
/// gains nothing on layers this small, and makes training five times slower on a busy machine.
/// Matrix products still run on rayon's pool.
///
/// It must be called before any thread is started.
pub fn use_no_threads_of_its_own() {
    const THREADS: &str = "CANDLE_NUM_THREADS";
    if std::env::var_os(THREADS).is_none() {
        // SAFETY: `main` calls this first, so no other thread can be reading the environment.
        unsafe { std::env::set_var(THREADS, "1") };
    }
}
