//! What a rule sees, and the tools that the rules share.

use super::storage::Storage;
use crate::ir::{Builder, CastOp, Function, Inst, Intrinsic, Module, Op, Type, Value};
use crate::passes::region::{Access, element_bytes};

/// One instruction that is in use, in a block that can be reached.
pub struct Site<'a> {
    pub function: &'a mut Function,
    pub module: &'a Module,
    /// Whether poison may stand for undef, as it may in GenX code alone.
    pub is_genx: bool,
    pub storage: &'a Storage<'a>,
    pub inst: Inst,
}

/// The value behind any bitcasts.
#[inline]
pub fn uncast(function: &Function, mut value: Value) -> Value {
    while let Some(cast) = function.defined_by(value, Op::Cast(CastOp::BitCast)) {
        value = function.operand(cast, 0);
    }
    value
}

/// Undef for poison, so that lanes that were to be undef do not get worse by staying as they are.
pub fn without_poison(value: Value) -> Value {
    if let Value::Poison(ty) = value { Value::Undef(ty) } else { value }
}

impl Site<'_> {
    #[inline]
    pub fn op(&self) -> Op {
        self.function.op(self.inst)
    }

    #[inline]
    pub fn ty(&self) -> Type {
        self.function.type_of(self.inst)
    }

    #[inline]
    pub fn operand(&self, index: usize) -> Value {
        self.function.operand(self.inst, index)
    }

    /// The operands of the instruction that defines a value, if it has this opcode.
    #[inline]
    pub fn operands_of<const N: usize>(&self, value: Value, op: Op) -> Option<[Value; N]> {
        self.function.operands(self.function.defined_by(value, op)?).try_into().ok()
    }

    /// A builder just before the instruction. What an offer does not need is erased again.
    #[inline]
    pub fn builder(&mut self) -> Builder<'_> {
        self.function.before(self.inst)
    }

    /// The access that the instruction makes.
    #[inline]
    pub fn access(&self) -> Option<Access> {
        Access::of(self.function, &self.module.layout, self.inst)
    }

    /// The access that defines a value, if it is a call to this intrinsic.
    #[inline]
    pub fn access_by(&self, value: Value, intrinsic: Intrinsic) -> Option<Access> {
        let call = self.function.intrinsic_call(value, intrinsic)?;
        Access::of(self.function, &self.module.layout, call)
    }

    /// The read that a value is, bitcasts aside.
    #[inline]
    pub fn read_behind(&self, value: Value) -> Option<Access> {
        self.access_by(uncast(self.function, value), Intrinsic::RdRegion)
    }

    /// The write that a value is, bitcasts aside, if nothing else uses it.
    #[inline]
    pub fn sole_write(&self, mut value: Value) -> Option<Access> {
        loop {
            let inst = value.as_inst()?;
            self.function.single_use(inst)?;
            match self.function.op(inst) {
                Op::Cast(CastOp::BitCast) => value = self.function.operand(inst, 0),
                Op::Intrinsic(Intrinsic::WrRegion | Intrinsic::WrConstRegion) => {
                    return Access::of(self.function, &self.module.layout, inst);
                }
                _ => return None,
            }
        }
    }

    /// The type of a value's lanes.
    #[inline]
    pub fn element_of(&self, value: Value) -> Type {
        self.function.type_of(value).element()
    }

    /// The size of the lanes of `ty`, if a region can have such elements.
    #[inline]
    pub fn element_bytes(&self, ty: Type) -> Option<u32> {
        element_bytes(&self.module.layout, ty)
    }

    /// The bits of a value as `ty`, by one bitcast at most.
    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        if self.function.type_of(value) == ty {
            return value;
        }
        let source = uncast(self.function, value);
        self.fold_bitcast(source, ty).unwrap_or_else(|| self.builder().bitcast(source, ty))
    }

    /// The bits of a value as `lanes` lanes of `element`.
    pub fn as_lanes(&mut self, value: Value, element: Type, lanes: u32) -> Value {
        if self.element_of(value) == element {
            return value;
        }
        self.bitcast(value, element.vector(lanes))
    }

    /// Whether `value` may be replaced by anything at all, even poison.
    #[inline]
    pub fn is_arbitrary(&self, value: Value) -> bool {
        matches!(value, Value::Poison(_)) || (self.is_genx && matches!(value, Value::Undef(_)))
    }
}
