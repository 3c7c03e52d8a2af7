//! Views of a world in which some surfaces let the character through.

mod one_way;
mod piecewise;
mod ruled;
