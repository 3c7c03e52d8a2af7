//! Small tools that know nothing of capsules.

mod builders;
mod list;
pub(crate) mod math;

pub(crate) use builders::builders;
pub(crate) use list::List;
