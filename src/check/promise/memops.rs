//! After `memops`, no masked load or store is left under a mask that is all on or all off.

use super::{Breach, each_instruction, require};
use crate::ir::{Module, Target, Type};

const MASKED_ACCESSES: [&str; 5] = [
    "__masked_load_blend_",
    "__masked_load_",
    "__masked_store_blend_",
    "__masked_store_",
    "__pseudo_masked_store_",
];

pub(super) fn check(_: &Module, after: &Module, _: &Target) -> Result<(), Breach> {
    each_instruction(after, |function, inst| {
        let Some(name) = function.callee_name(inst) else { return Ok(()) };
        let Some(element) = accessed_element(name) else { return Ok(()) };
        let (pointer, data, mask) = match (name.contains("load"), function.arguments(inst)) {
            (true, &[pointer, mask]) => (pointer, function.type_of(inst), mask),
            (false, &[pointer, data, mask]) => (pointer, function.type_of(data), mask),
            _ => return Ok(()),
        };
        let (pointer, mask_type) = (function.type_of(pointer), function.type_of(mask));
        let is_builtin = pointer.is_pointer()
            && !pointer.is_vector()
            && mask_type.is_vector()
            && data == mask_type.with_element(element);
        match function.constants.as_splat_int(mask) {
            Some(0) => require(!is_builtin, "a masked access is left under an all-off mask"),
            Some(-1) => require(!is_builtin, "a masked access is left under an all-on mask"),
            _ => Ok(()),
        }
    })
}

fn accessed_element(name: &str) -> Option<Type> {
    Some(match MASKED_ACCESSES.iter().find_map(|prefix| name.strip_prefix(prefix))? {
        "i8" => Type::I8,
        "i16" => Type::I16,
        "i32" => Type::I32,
        "i64" => Type::I64,
        "half" => Type::HALF,
        "float" => Type::FLOAT,
        "double" => Type::DOUBLE,
        _ => return None,
    })
}
