//! Which constants an instruction can take as they are, operand by operand.

use std::ops::RangeInclusive;

use super::Rule;
use super::immediate::{Immediate, is_legal_size, is_plannable, only_value, width_of};
use super::message::{Callee, Message, two_address_argument};
use crate::ir::{
    BinaryOp, ConstantKind, ConstantLanes, Function, Inst, Intrinsic, Module, Op, Target, Type,
    TypeKind, Use, Value,
};

/// The stack, shared local memory and stateless memory, which need no surface register.
const RESERVED_SURFACES: RangeInclusive<i64> = 253..=255;

/// What an operand demands of the constant that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// It stays: it is part of the instruction, or stands for no register at all.
    Fixed,
    /// It stays if it is an immediate that this kind of instruction can take.
    Immediate(Consumer),
    /// It must be in a register, which the instruction reads through any region.
    Source,
    /// It must fill a register of its own, for the reason that the rule gives.
    Register(Rule),
}

/// The kinds of instruction that differ in the immediates they take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consumer {
    /// A move, which widens or narrows packed integers to any type.
    Move,
    /// A binary operator other than the bitwise ones.
    Arithmetic,
    /// `and`, `or` and `xor`, which take no packed integers.
    Logic,
    /// Anything else.
    Other,
}

impl Consumer {
    /// Whether lanes of a plannable vector type, some defined, can be an operand once the
    /// undefined ones of a splat are filled in.
    pub fn takes(self, ty: Type, lanes: ConstantLanes<'_>, target: &Target) -> bool {
        let legal = is_legal_size(ty.lanes(), width_of(ty), target);
        let lanes = match &lanes {
            ConstantLanes::Repeated(lane, _) => std::slice::from_ref(lane),
            ConstantLanes::Listed(lanes) => lanes,
        };
        if !legal {
            return match only_value(lanes) {
                Some(0) => matches!(self, Self::Arithmetic | Self::Logic),
                bits => bits == Some(1) && ty.is_predicate(),
            };
        }
        match Immediate::of(ty.element(), lanes, target) {
            Some(Immediate::Packed(_)) if ty.is_int() => {
                self == Self::Move || self != Self::Logic && ty.element() == Type::I16
            }
            immediate => immediate.is_some(),
        }
    }
}

/// A constant operand that may need work.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub operand: Use,
    pub slot: Slot,
}

/// What decides a slot besides the function that it is in.
pub struct Surroundings<'a> {
    pub module: &'a Module,
    pub target: &'a Target,
    /// Whether the module has a goto or a join.
    pub simd_branches: bool,
}

const REGISTER: Slot = Slot::Register(Rule::RegisterOperand);
const ANY_IMMEDIATE: Slot = Slot::Immediate(Consumer::Other);

/// `slot`, or [`Slot::Fixed`] for a constant that is exempt from it.
fn unless(exempt: bool, slot: Slot) -> Slot {
    if exempt { Slot::Fixed } else { slot }
}

/// Whether a constant may be the execution mask with which SIMD control flow starts. That mask
/// has no register, and may cross calls, returns and phis.
pub fn may_be_initial_mask(function: &Function, value: Value) -> bool {
    function.type_of(value) == Type::I1.vector(32) && function.constants.is_all_ones(value)
}

impl Surroundings<'_> {
    /// The constant operands of a function that are not plainly legal, phis' aside.
    pub fn sites(&self, function: &Function) -> Vec<Site> {
        let mut sites = Vec::new();
        for user in function.all_insts() {
            let op = function.op(user);
            let mut callee = None;
            for (index, &value) in function.arguments(user).iter().enumerate() {
                if !value.is_constant() {
                    continue;
                }
                let operand = Use { user, index };
                let slot = match op {
                    Op::Call => {
                        let callee = *callee.get_or_insert_with(|| Callee::of(function, user));
                        self.argument(function, operand, callee)
                    }
                    Op::Intrinsic(intrinsic) => self.intrinsic(function, operand, intrinsic),
                    Op::Ret if self.is_subroutine(function) => self.passed(function, value),
                    Op::InsertValue if index == 1 => {
                        unless(self.simd_branches && may_be_initial_mask(function, value), REGISTER)
                    }
                    _ => instruction(function, operand),
                };
                let scalar = matches!(value, Value::Int { .. });
                if !(slot == Slot::Fixed || scalar && matches!(slot, Slot::Immediate(_))) {
                    sites.push(Site { operand, slot });
                }
            }
        }
        sites
    }

    fn is_subroutine(&self, function: &Function) -> bool {
        let has = |linkage| self.module.attribute(&function.header.leading, linkage).is_some();
        has("internal") || has("private")
    }

    /// A value that goes from one function to another.
    fn passed(&self, function: &Function, value: Value) -> Slot {
        let is_mask = self.simd_branches && may_be_initial_mask(function, value);
        unless(is_mask || value.is_undef_or_poison(), REGISTER)
    }

    fn intrinsic(&self, function: &Function, operand: Use, intrinsic: Intrinsic) -> Slot {
        use Intrinsic::{
            All, Any, Constant, GetEm, Goto, Join, Output1, RdPredRegion, RdRegion, ReadPredefReg,
            Remask, SaveMask, WrConstRegion, WrPredPredRegion, WrPredRegion, WrRegion,
        };
        let constants = &function.constants;
        let value = function.operand(operand.user, operand.index);
        match (intrinsic, operand.index) {
            (RdRegion | RdPredRegion | Any | All, 0) => REGISTER,
            (RdRegion, 4) | (WrRegion | WrConstRegion, 5) => {
                unless(!function.type_of(value).is_vector(), REGISTER)
            }
            (WrConstRegion, 0) if self.is_move_source(function, operand.user) => {
                Slot::Immediate(Consumer::Move)
            }
            (WrRegion | WrConstRegion | WrPredRegion | WrPredPredRegion | Output1, 0) => {
                unless(value.is_undef_or_poison(), REGISTER)
            }
            (WrRegion | WrConstRegion, 1) | (Constant, 0) => Slot::Immediate(Consumer::Move),
            (WrRegion | WrConstRegion, 7) => unless(constants.is_all_ones(value), REGISTER),
            // A goto on all zeros is how an `else` is spelled.
            (Goto, 2) => unless(constants.is_zero(value), REGISTER),
            (Goto | Join | GetEm | SaveMask | Remask | ReadPredefReg, _) => Slot::Fixed,
            _ => ANY_IMMEDIATE,
        }
    }

    /// Whether a `wrconstregion` keeps its constant, and so stays a `wrconstregion`.
    fn is_move_source(&self, function: &Function, write: Inst) -> bool {
        let new = function.operand(write, 1);
        let ty = function.type_of(new);
        let lanes = function.constants.lanes(new).filter(|_| is_plannable(ty));
        lanes.is_some_and(|lanes| Consumer::Move.takes(ty, lanes, self.target))
    }

    fn argument(&self, function: &Function, operand: Use, callee: Callee) -> Slot {
        let value = function.operand(operand.user, operand.index);
        let called = function.operands(operand.user).last();
        if let Some(ConstantKind::Asm { constraints, .. }) =
            called.and_then(|&called| function.constants.kind(called))
        {
            let stays =
                value.is_undef_or_poison() || is_immediate_input(constraints, operand.index);
            return unless(stays, Slot::Register(Rule::AsmOperand));
        }
        match callee {
            Callee::Ordinary => self.passed(function, value),
            Callee::Output => unless(value.is_undef_or_poison(), REGISTER),
            Callee::NoImmediates => unless(value.is_undef_or_poison(), Slot::Source),
            Callee::Modifier => Slot::Source,
            Callee::Builtin => Slot::Fixed,
            Callee::Arithmetic => unless(self.is_immarg(function, operand), ANY_IMMEDIATE),
            Callee::Message(message) => message_argument(function, operand, message),
        }
    }

    fn is_immarg(&self, function: &Function, operand: Use) -> bool {
        let name = function.callee_name(operand.user);
        let declared = name.and_then(|name| self.module.functions.get(name));
        let param = declared.and_then(|callee| callee.params().get(operand.index));
        param.is_some_and(|param| self.module.attribute(&param.attributes, "immarg").is_some())
    }
}

/// The slot of an operand of anything but a call.
pub fn instruction(function: &Function, Use { user, index }: Use) -> Slot {
    let value = function.operand(user, index);
    match (function.op(user), index) {
        (Op::Binary(op), _) if function.type_of(user).is_predicate() => {
            let is_not = op == BinaryOp::Xor && index == 1 && function.constants.is_all_ones(value);
            unless(is_not, REGISTER)
        }
        (Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor), _) => {
            Slot::Immediate(Consumer::Logic)
        }
        (Op::Binary(_), _) => Slot::Immediate(Consumer::Arithmetic),
        (Op::Select | Op::CondBr, 0) => REGISTER,
        (Op::InsertValue, 0) => unless(value.is_undef_or_poison(), REGISTER),
        (Op::GetElementPtr { source }, 2..) => {
            unless(picks_field(function, user, source, index), ANY_IMMEDIATE)
        }
        (Op::ShuffleVector, 2) | (Op::Phi | Op::Carried(..), _) => Slot::Fixed,
        _ => ANY_IMMEDIATE,
    }
}

/// Whether an index of a `getelementptr` steps into a struct, and so must be a constant.
fn picks_field(function: &Function, gep: Inst, source: Type, index: usize) -> bool {
    let step = |ty: Type, &index: &Value| match ty.kind() {
        TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Some(element),
        _ => ty.member(function.constants.as_splat_int(index)? as u64),
    };
    let indexed = function.operands(gep)[2..index].iter().try_fold(source, step);
    !indexed.is_some_and(|ty| ty.is_vector() || matches!(ty.kind(), TypeKind::Array { .. }))
}

/// Whether the constraint of an argument of inline assembly asks for an immediate.
fn is_immediate_input(constraints: &str, argument: usize) -> bool {
    // An indirect output (`=*`) takes an argument too; other outputs and clobbers do not.
    let has_argument = |text: &&str| !text.starts_with(['=', '~']) || text.contains('*');
    let constraint = constraints.split(',').filter(has_argument).nth(argument);
    matches!(constraint, Some("n" | "i" | "F"))
}

fn message_argument(function: &Function, Use { user, index }: Use, message: Message) -> Slot {
    const LOADED: Slot = Slot::Register(Rule::MessageOperand);
    let (constants, arguments) = (&function.constants, function.arguments(user));
    let value = arguments[index];
    let ty = function.type_of(value);
    if message.surface == Some(index) {
        let reserved = constants.as_int(value).is_some_and(|n| RESERVED_SURFACES.contains(&n));
        return unless(reserved, LOADED);
    }
    if !ty.is_vector() {
        return unless(message.sampler != Some(index), LOADED);
    }
    if ty.is_predicate() {
        return unless(constants.is_all_ones(value), LOADED);
    }
    let is_absent = |&value: &Value| value.is_undef_or_poison() || constants.is_zero(value);
    if message.group.is_some_and(|first| index > first) && arguments[index..].iter().all(is_absent)
    {
        return ANY_IMMEDIATE;
    }
    // No payload is this small: these are the cache controls of the message's descriptor.
    let is_descriptor = ty.element() == Type::I8 && ty.lanes() < 4;
    let may_be_null =
        message.optional_payloads || two_address_argument(function, user) == Some(index);
    let is_null = may_be_null && value.is_undef_or_poison();
    unless(is_null || is_descriptor && message.optional_payloads, LOADED)
}
