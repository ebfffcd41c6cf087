//! The calls between the definitions of a module.

use crate::ir::{ConstantKind, Function, Inst, Module, Op};

/// A direct call to a definition. Functions are named by their position in the module.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub caller: usize,
    pub inst: Inst,
    pub callee: usize,
}

/// Every call to a definition, each after all the calls to its caller. None if some call needs a
/// stack: it is marked so, is indirect or recursive, or may unwind.
pub fn subroutine_calls(module: &Module) -> Option<Vec<Call>> {
    let mut calls = Vec::new();
    let mut callers = vec![0_usize; module.functions.len()];
    for (caller, f) in module.functions.values().enumerate() {
        if has_attribute(module, f, &["CMStackCall", "VCStackCall"]) {
            return None;
        }
        let unwinds = |inst| matches!(f.op(inst), Op::Carried(..));
        if f.blocks().filter_map(|block| f.terminator(block)).any(unwinds) {
            return None;
        }
        for inst in f.all_insts().filter(|&inst| f.op(inst) == Op::Call) {
            let (callee, _, target) = match f.constants.kind(*f.operands(inst).last()?)? {
                ConstantKind::Asm { .. } => continue,
                ConstantKind::Symbol(name) => module.functions.get_full(name)?,
                _ => return None,
            };
            if !target.is_declaration() {
                let types = f.arguments(inst).iter().map(|&argument| f.type_of(argument));
                let fits = types.eq(target.params().iter().map(|param| param.ty));
                (fits && f.type_of(inst) == target.result).then_some(())?;
                calls.push(Call { caller, inst, callee });
                callers[callee] += 1;
            }
        }
    }
    let mut sorted = Vec::with_capacity(calls.len());
    let mut ready: Vec<usize> = (0..callers.len()).filter(|&index| callers[index] == 0).collect();
    while let Some(caller) = ready.pop() {
        let first = calls.partition_point(|call| call.caller < caller);
        for &call in calls[first..].iter().take_while(|call| call.caller == caller) {
            sorted.push(call);
            callers[call.callee] -= 1;
            if callers[call.callee] == 0 {
                ready.push(call.callee);
            }
        }
    }
    (sorted.len() == calls.len()).then_some(sorted)
}

fn has_attribute(module: &Module, f: &Function, names: &[&str]) -> bool {
    let mut all = module.expand(&f.header.leading).chain(module.expand(&f.header.trailing));
    all.any(|attribute| names.contains(&attribute.parts().0))
}

/// Who, besides the module's own functions, may call a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Nobody.
    Internal,
    /// Other code, which passes its mask if the function takes one.
    External,
    /// The hardware, with all channels on.
    Kernel,
}

impl Linkage {
    pub fn of(module: &Module, f: &Function, is_called: bool) -> Self {
        if has_attribute(module, f, &["dllexport", "spir_kernel", "CMGenxMain"]) {
            Self::Kernel
        } else if is_called && has_attribute(module, f, &["internal", "private"]) {
            Self::Internal
        } else {
            Self::External
        }
    }
}
