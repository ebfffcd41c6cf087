//! LLVM's atomic instructions as one thread sees them, and the updates that atomics make.

use super::value::Regs;
use super::{LaneOp as L, Lowered, Lowerer, NotModelled, Reg};
use crate::ir::{Align, Carried, FloatKind, FloatPredicate, Template, Type, Value};

/// What an atomic puts in place of the old value, given its operands `a` and `b`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Update {
    Keep,
    /// `a`.
    Exchange,
    /// This operation on the old value and `a`.
    Apply(L),
    Nand,
    /// One more, or zero from `a` on.
    CountUp,
    /// One less, or `a` in place of zero and of anything above `a`.
    CountDown,
    /// The difference, unless that is negative.
    SubtractIfEnough,
    /// `a`, if the old value is `b`.
    IfEqual,
    IfFloatEqual,
}

impl Update {
    /// By its keyword in `atomicrmw`.
    pub fn named(keyword: &str) -> Option<Self> {
        Some(Self::Apply(match keyword {
            "xchg" => return Some(Self::Exchange),
            "nand" => return Some(Self::Nand),
            "uinc_wrap" => return Some(Self::CountUp),
            "udec_wrap" => return Some(Self::CountDown),
            "usub_cond" => return Some(Self::SubtractIfEnough),
            "usub_sat" => L::USubSat,
            "add" => L::Add,
            "sub" => L::Sub,
            "and" => L::And,
            "or" => L::Or,
            "xor" => L::Xor,
            "min" => L::SMin,
            "max" => L::SMax,
            "umin" => L::UMin,
            "umax" => L::UMax,
            "fadd" => L::FAdd,
            "fsub" => L::FSub,
            "fmin" => L::MinNum,
            "fmax" => L::MaxNum,
            "fminimum" => L::Minimum,
            "fmaximum" => L::Maximum,
            _ => return None,
        }))
    }

    /// Whether it matters to the value left behind in which order several are made.
    pub fn depends_on_order(self) -> bool {
        !matches!(self, Self::Keep | Self::Apply(_))
            || matches!(self, Self::Apply(L::FAdd | L::FSub))
    }
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn updated(&mut self, update: Update, old: Reg, [a, b]: [Reg; 2]) -> Reg {
        let (condition, if_true, if_false) = match update {
            Update::Keep => return old,
            Update::Exchange => return a,
            Update::Apply(op) => return self.apply(op, &[old, a]),
            Update::Nand => {
                let both = self.apply(L::And, &[old, a]);
                return self.not(both);
            }
            Update::CountUp => {
                (self.test(L::Ult, old, a), self.apply_number(L::Add, old, 1), self.number(old, 0))
            }
            Update::CountDown => {
                let less = self.apply_number(L::Sub, old, 1);
                (self.test(L::Ult, less, a), less, a)
            }
            Update::SubtractIfEnough => {
                (self.test(L::Ule, a, old), self.apply(L::Sub, &[old, a]), old)
            }
            Update::IfEqual => (self.test(L::Eq, old, b), a, old),
            Update::IfFloatEqual => (self.test(L::FCmp(FloatPredicate::Oeq), old, b), a, old),
        };
        self.select(condition, if_true, if_false)
    }

    /// Updates the value of type `ty` at one address, and gives what it was.
    pub(super) fn read_modify_write(
        &mut self,
        update: Update,
        ty: Type,
        address: Reg,
        operands: [Reg; 2],
        align: u64,
    ) -> Lowered<'a, Reg> {
        let is_bfloat = ty.float_kind() == Some(FloatKind::BFloat);
        if address.lanes != 1 || (is_bfloat && update != Update::Exchange) {
            return self.not_modelled(format_args!("this atomic on {ty}"));
        }
        let old = self.load_leaf(ty, address, align)?;
        let new = self.updated(update, old, operands);
        self.store_leaf(new, address, align);
        Ok(old)
    }

    /// An atomic instruction, whose keywords the IR carries as text.
    pub(super) fn atomic(
        &mut self,
        kind: Carried,
        template: Template,
        ty: Type,
        operands: &[Value],
    ) -> Lowered<'a, Regs<'a>> {
        let mut words = template.text().split([' ', ',']).filter(|word| !word.is_empty());
        let stated = words.clone().skip_while(|&word| word != "align").nth(1);
        let align = stated.and_then(|bytes| Align::new(bytes.parse().ok()?));
        let update = match kind {
            Carried::Fence => return Ok(Regs::NONE),
            Carried::AtomicLoad => return self.load(ty, operands[0], align),
            Carried::AtomicStore => return self.store(operands[0], operands[1], align),
            Carried::CmpXchg => Update::IfEqual,
            _ => words.find_map(Update::named).ok_or(NotModelled("this `atomicrmw`"))?,
        };
        let [address, first] = self.operands(operands)?;
        let (last, ty) = (self.reg(operands[operands.len() - 1])?, self.type_of(operands[1]));
        let align = align.map_or(1, Align::bytes);
        let old = self.read_modify_write(update, ty, address, [last, first], align)?;
        if kind == Carried::AtomicRmw {
            return Ok(old.into());
        }
        let swapped = self.test(L::Eq, old, first);
        Ok(self.gather(&[old, swapped]))
    }
}
