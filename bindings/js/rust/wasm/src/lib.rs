//! The WebAssembly half of the JavaScript package. Only the TypeScript in `src` calls it, and that has
//! checked the types of all values and that each number is finite.
//!
//! A call that can fail gives `false` or nothing, and [`error::take_error`] then says why. Numbers go
//! both ways through [`exchange`]. wasm-bindgen's own ways of doing either make garbage on each call.

mod bodies;
mod character;
mod error;
mod exchange;
mod group;
mod hull;
mod outline;
mod queries;
mod report;
mod save;
mod settings;
mod shape;
mod world;
