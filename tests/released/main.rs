//! Version 0.1.0 (commit 384b986) is released, and whatever was written against it must keep
//! working. If a change breaks something here, mend the change and leave these files as they are.

mod api;
