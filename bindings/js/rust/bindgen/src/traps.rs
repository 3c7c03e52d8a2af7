//! Turns each panic, and each function that the package cannot reach, into a bare trap.
//!
//! A panic aborts, and this target has nowhere to print its message. So the code that builds one is dead weight.

use walrus::ir::Value;
use walrus::{ConstExpr, DataKind, FunctionKind, Module};

/// Parts of the names of the standard library's functions that start a panic. None of them returns.
const PANICS: [&str; 5] = [
    "::panicking::",
    "::expect_failed",
    "::unwrap_failed",
    "::slice_index_fail",
    "::raw_vec::handle_error",
];

const UNREACHABLE: [&str; 6] = [
    // Only the messages of panics print floats.
    "fmt::float::",
    // The one cosine, in a hull's eigenvalues, is of an angle within a turn.
    "libm_math::rem_pio2_large",
    // The package makes none of these shapes.
    "query::decompose::custom",
    "query::decompose::voxels",
    "shape::polyline::Polyline",
    "world::validate::parts",
];

pub fn trap_dead_ends(module: &mut Module) {
    for function in module.funcs.iter_mut() {
        let name = function.name.as_deref().unwrap_or_default();
        let has = |parts: &[&str]| parts.iter().any(|it| name.contains(it));
        let is_standard = name.starts_with("core") || name.starts_with("alloc");
        if (is_standard && has(&PANICS) || has(&UNREACHABLE))
            && let FunctionKind::Local(body) = &mut function.kind
        {
            let mut instructions = body.builder_mut().func_body();
            instructions.instrs_mut().clear();
            instructions.unreachable();
        }
    }
}

/// Zeroes the file, line and column of each panic, which nothing reads now.
pub fn erase_panic_locations(module: &mut Module) {
    let ids: Vec<_> = module.data.iter().map(walrus::Data::id).collect();
    for id in ids {
        let data = module.data.get_mut(id);
        if let DataKind::Active {
            offset: ConstExpr::Value(Value::I32(base)),
            ..
        } = data.kind
        {
            erase_in(&mut data.value, base as usize);
        }
    }
}

/// A location is four words: the address and length of a path, a line and a column.
fn erase_in(bytes: &mut [u8], base: usize) {
    let word = |at: usize| {
        (0..4)
            .map(|it| usize::from(bytes[at + it]) << (8 * it))
            .sum::<usize>()
    };
    let mut dead = Vec::new();
    for at in (0..bytes.len().saturating_sub(15)).step_by(4) {
        let Some(start) = word(at).checked_sub(base) else {
            continue;
        };
        let path = start..start + word(at + 4);
        let is_path = |it: &[u8]| it.ends_with(b".rs") && it.iter().all(u8::is_ascii_graphic);
        if bytes.get(path.clone()).is_some_and(is_path) && bytes.get(path.end) == Some(&0) {
            dead.extend([path, at..at + 16]);
        }
    }
    for range in dead {
        bytes[range].fill(0);
    }
}
