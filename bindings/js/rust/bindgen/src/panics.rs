//! Turns each panic into a bare trap.
//!
//! A panic aborts, and this target has nowhere to print its message. So the code that builds one is dead weight.

use walrus::{FunctionKind, Module};

/// Parts of the names of the standard library's functions that start a panic. None of them returns.
const PANICS: [&str; 5] = [
    "::panicking::",
    "::expect_failed",
    "::unwrap_failed",
    "::slice_index_fail",
    "::raw_vec::handle_error",
];

pub fn trap_on_panic(module: &mut Module) {
    for function in module.funcs.iter_mut() {
        let name = function.name.as_deref().unwrap_or_default();
        if (name.starts_with("core") || name.starts_with("alloc"))
            && PANICS.iter().any(|it| name.contains(it))
            && let FunctionKind::Local(body) = &mut function.kind
        {
            let mut instructions = body.builder_mut().func_body();
            instructions.instrs_mut().clear();
            instructions.unreachable();
        }
    }
}
