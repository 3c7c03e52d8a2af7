//! Small tools that know nothing of capsules.

mod list;
pub(crate) mod math;

pub(crate) use list::List;
