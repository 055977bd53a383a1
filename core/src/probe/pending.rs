//! Work on a source that fetches its bytes between one try and the next.

use crate::Result;

/// The most probes that are tried in vain.
const MOST_PENDING: usize = 32;

/// Collects the results of probes. It goes on past those whose bytes have yet to be fetched, so that
/// the source learns of many that it can fetch together, and then gives the first such error.
pub(crate) fn try_all<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut found = Vec::new();
    let mut pending = Vec::new();
    for result in results {
        match result {
            Ok(one) => found.push(one),
            Err(error) if error.is_pending() && pending.len() < MOST_PENDING => pending.push(error),
            Err(error) => return Err(error),
        }
    }
    pending.into_iter().next().map_or(Ok(found), Err)
}
