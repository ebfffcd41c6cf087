//! Where values live: a register for a scalar or vector, and one for each leaf of an aggregate.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::{Lowered, Lowerer, NotModelled, Reg};
use crate::ir::{Type, TypeKind, Value};

/// The most leaves that an aggregate value may have.
const MAX_LEAVES: usize = 1 << 16;
/// The most bits that a scalar or vector may have: 1 MiB.
const MAX_BITS: u64 = 1 << 23;

/// The registers of one value.
#[derive(Clone, Copy, Debug)]
pub(super) enum Regs<'a> {
    One(Reg),
    Many(&'a [Reg]),
}

impl Regs<'_> {
    /// What an instruction without a result gives.
    pub const NONE: Self = Self::Many(&[]);
}

impl From<Reg> for Regs<'_> {
    fn from(reg: Reg) -> Self {
        Self::One(reg)
    }
}

impl std::ops::Deref for Regs<'_> {
    type Target = [Reg];

    #[inline]
    fn deref(&self) -> &[Reg] {
        match self {
            Self::One(reg) => std::slice::from_ref(reg),
            Self::Many(regs) => regs,
        }
    }
}

impl<'a> Lowerer<'a, '_> {
    /// The type of an operand.
    #[inline]
    pub(super) fn type_of(&self, value: Value) -> Type {
        self.constants.type_of(value).unwrap_or_else(|| self.function.type_of(value))
    }

    /// The lanes and width of a scalar or vector type, as a register that does not exist.
    #[inline]
    pub(super) fn shape(&self, ty: Type) -> Lowered<'a, Reg> {
        match self.module.layout.lane_bits(ty) {
            Some(bits) if u64::from(bits.max(8)) * u64::from(ty.lanes()) <= MAX_BITS => {
                Ok(Reg { row: 0, lanes: ty.lanes(), bits })
            }
            _ => self.not_modelled(format_args!("a value of type {ty}")),
        }
    }

    /// The type of each leaf, and its offset in memory.
    pub(super) fn leaves(&self, ty: Type) -> Lowered<'a, SmallVec<(Type, u64), 4>> {
        let mut leaves = SmallVec::new();
        if !ty.is_aggregate() {
            leaves.extend((ty != Type::VOID).then_some((ty, 0)));
            return Ok(leaves);
        }
        let mut pending: SmallVec<_, 4> = SmallVec::from([(ty, 0)]);
        let mut visited = 0;
        while let Some((ty, offset)) = pending.pop() {
            visited += ty.member_count();
            if visited > MAX_LEAVES as u64 {
                return Err(NotModelled("a value with more than 65,536 members"));
            } else if ty.is_aggregate() {
                pending.extend((0..ty.member_count()).rev().filter_map(|index| {
                    let within = self.module.layout.member_offset(ty, index).unwrap_or(0);
                    Some((ty.member(index)?, offset + within))
                }));
            } else {
                leaves.push((ty, offset));
            }
        }
        Ok(leaves)
    }

    #[inline]
    pub(super) fn leaf_types(&self, ty: Type) -> Lowered<'a, SmallVec<Type, 4>> {
        match ty.kind() {
            // A goto's result, for one: no offsets need be worked out.
            TypeKind::Struct { fields, .. } if !fields.iter().any(|field| field.is_aggregate()) => {
                Ok(fields.into())
            }
            _ => Ok(self.leaves(ty)?.iter().map(|leaf| leaf.0).collect()),
        }
    }

    /// A value made of these leaves.
    pub(super) fn gather(&self, regs: &[Reg]) -> Regs<'a> {
        match regs {
            [reg] => Regs::One(*reg),
            _ => Regs::Many(self.arena.alloc_slice_copy(regs)),
        }
    }

    /// A value of type `ty`, each leaf of which `leaf` makes from its position and shape.
    #[inline]
    pub(super) fn each_leaf(
        &mut self,
        ty: Type,
        mut leaf: impl FnMut(&mut Self, usize, Reg) -> Reg,
    ) -> Lowered<'a, Regs<'a>> {
        if !ty.is_aggregate() && ty != Type::VOID {
            return Ok(leaf(self, 0, self.shape(ty)?).into());
        }
        let mut regs = SmallVec::<Reg, 4>::new();
        for (position, ty) in self.leaf_types(ty)?.into_iter().enumerate() {
            regs.push(leaf(self, position, self.shape(ty)?));
        }
        Ok(self.gather(&regs))
    }

    /// New registers for a value of type `ty`.
    pub(super) fn fresh_value(&mut self, ty: Type) -> Lowered<'a, Regs<'a>> {
        self.each_leaf(ty, |this, _, shape| this.fresh_like(shape))
    }

    /// The registers of an operand.
    #[inline]
    pub(super) fn regs(&mut self, value: Value) -> Lowered<'a, Regs<'a>> {
        match value {
            Value::Inst(inst) => {
                if let Some(regs) = self.results[inst.index()] {
                    return Ok(regs);
                }
                // A phi, which edges write, or the result of something that stops the run.
                let regs = self.fresh_value(self.function.type_of(inst))?;
                self.results[inst.index()] = Some(regs);
                Ok(regs)
            }
            Value::Arg(index) => Ok(self.params[index as usize]),
            _ => self
                .machine
                .immediate(value)
                .map_or_else(|| self.constant(value), |reg| Ok(reg.into())),
        }
    }

    /// The register of a scalar or vector operand.
    #[inline]
    pub(super) fn reg(&mut self, value: Value) -> Lowered<'a, Reg> {
        match self.regs(value)? {
            Regs::One(reg) => Ok(reg),
            Regs::Many(_) => Err(NotModelled("an aggregate operand here")),
        }
    }

    /// The registers of the first `N` operands.
    #[inline]
    pub(super) fn operands<const N: usize>(&mut self, values: &[Value]) -> Lowered<'a, [Reg; N]> {
        let values =
            values.first_chunk::<N>().ok_or(NotModelled("a call with too few arguments"))?;
        let mut regs = [Reg::default(); N];
        for (reg, &value) in regs.iter_mut().zip(values) {
            *reg = self.reg(value)?;
        }
        Ok(regs)
    }

    /// An operand that must be a constant integer.
    #[inline]
    pub(super) fn immediate(&self, value: Value) -> Lowered<'a, i64> {
        self.constants.as_int(value).ok_or(NotModelled("a variable where a constant belongs"))
    }
}
