//! What to say of a folder that has nothing to check.

use std::path::Path;

use crate::Error;
use crate::table::list;

/// The error for a rule set's folder with no tables. It lists the rule sets that lie beside it.
pub(super) fn no_tables(folder: &Path) -> Error {
    let root = folder.parent().unwrap_or(folder);
    let others = list(root).unwrap_or_default();
    if others.is_empty() {
        return Error::Missing(format!(
            "{} has no tables; `morris build` makes them",
            folder.display()
        ));
    }
    let mut message = format!("{} has no tables of these rules, but of others:", root.display());
    for other in others {
        message += &format!("\n  {}", other.name);
        if !other.variants.is_empty() {
            message += &format!(" (variant {})", other.game());
        }
    }
    Error::Missing(message)
}
