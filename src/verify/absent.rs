//! What to say of a folder that has nothing to check.

use morris_tb_core::internal::table::Detail;

use crate::Error;
use crate::export::list;
use crate::store::Catalogue;

/// The error for a rule set's folder with no tables. It lists the rule sets that lie beside it.
pub(super) fn no_tables(catalogue: &Catalogue) -> Error {
    let has_tables =
        |limit: &Catalogue| limit.has_pack() || !limit.tables(Detail::Outcomes).is_empty();
    if catalogue.has_pack() || catalogue.limits().values().any(has_tables) {
        return catalogue.lack("ordinary tables");
    }
    let folder = catalogue.path();
    let root = folder.parent().unwrap_or(folder);
    let mut others = list(root).unwrap_or_default();
    others.retain(|other| !folder.ends_with(&other.name));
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
