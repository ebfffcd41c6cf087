//! Where SSA is not the whole story: memory, and values that stay in the registers they came from.
//!
//! The load of a volatile global emits nothing, and neither does the read of a predefined register
//! or the execution mask: each user reads the register where it stands. A rewrite may therefore add
//! a use of such a value only where the register still holds it.

use smallvec::SmallVec;

use super::site::uncast;
use crate::ir::{Block, CastOp, Function, Global, Inst, Intrinsic, Module, Op, Use, Value};

/// A search that takes more steps than this gives the cautious answer.
const SEARCH_STEPS: usize = 512;

/// Something whose content can change.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// A global that lives in registers.
    Register(Value),
    /// An `alloca` whose address is only loaded from and stored to.
    Private(Value),
    /// Any other memory, by the pointer that its address is derived from.
    Memory(Value),
    Predefined,
    ExecutionMask,
}

/// Answers questions about the storage of one function.
pub struct Storage<'a> {
    module: &'a Module,
    uses_registers: bool,
    has_simd_control_flow: bool,
}

impl<'a> Storage<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, uses_registers: false, has_simd_control_flow: false }
    }

    /// Must be shown each opcode of the function. Most have none that calls for any checks.
    #[inline]
    pub fn notice(&mut self, op: Op) {
        self.has_simd_control_flow |= changes_execution_mask(op);
        self.uses_registers |=
            is_predefined_access(op) || (is_load(op) && !self.module.globals.is_empty());
    }

    /// Whether `value` may replace `inst`, given the instructions that were built for it.
    #[inline]
    pub fn allows(
        &self,
        f: &Function,
        inst: Inst,
        value: Value,
        mut built: impl Iterator<Item = Inst>,
    ) -> bool {
        if !self.uses_registers && !self.has_simd_control_flow {
            return true;
        }
        let may_use = |operand: Value, user: Inst| {
            f.operands(inst).contains(&operand) || self.is_intact_at(f, operand, user)
        };
        !is_fused(f, inst)
            && built.all(|new| f.operands(new).iter().all(|&operand| may_use(operand, new)))
            && self.is_intact_for_users_of(f, value, inst)
    }

    /// Whether two values, both available at one point, hold the same bits there.
    pub fn same_bits(&self, f: &Function, a: Value, b: Value) -> bool {
        let (a, b) = (uncast(f, a), uncast(f, b));
        if a == b {
            return true;
        }
        let (Some(a), Some(b)) = (a.as_inst(), b.as_inst()) else { return false };
        if !is_load(f.op(a)) || !is_load(f.op(b)) || f.type_of(a) != f.type_of(b) {
            return false;
        }
        let pointer = f.operand(a, 0);
        let place = self.place_behind(f, pointer);
        let repeats = |load| matches!(place, Place::Register(_)) || !f.has_side_effects(load);
        pointer == f.operand(b, 0)
            && repeats(a)
            && repeats(b)
            && (self.is_unchanged(f, place, a.into(), b)
                || self.is_unchanged(f, place, b.into(), a))
    }

    /// Whether a value is a load from a global variable, bitcasts aside.
    pub fn is_global_load(f: &Function, value: Value) -> bool {
        uncast(f, value).as_inst().is_some_and(|load| {
            is_load(f.op(load)) && f.constants.as_symbol(object(f, f.operand(load, 0))).is_some()
        })
    }

    /// The global variable that a pointer is the address of. An alias is none.
    fn global(&self, f: &Function, pointer: Value) -> Option<&Global> {
        self.module.globals.get(f.constants.as_symbol(pointer)?)
    }

    fn place_behind(&self, f: &Function, pointer: Value) -> Place {
        let object = object(f, pointer);
        let global = self.global(f, object);
        let only_accesses = |found: Use| {
            is_load(f.op(found.user)) || (is_store(f.op(found.user)) && found.index == 1)
        };
        if global.is_some_and(|global| self.module.is_register_global(global)) {
            Place::Register(object)
        } else if is_alloca(f, object)
            && f.uses(object).enumerate().all(|(n, it)| n < SEARCH_STEPS && only_accesses(it))
        {
            Place::Private(object)
        } else {
            Place::Memory(object)
        }
    }

    /// The register that the users of a value read, and the value that first stood for it.
    fn home(&self, f: &Function, value: Value) -> Option<(Place, Value)> {
        if value.is_constant() {
            return None;
        }
        let may_be_mask = value.as_inst().is_none_or(|inst| {
            use Op::{ExtractValue, Phi, ShuffleVector};
            const SLICE: Op = Op::Intrinsic(Intrinsic::RdPredRegion);
            matches!(f.op(inst), ExtractValue | Phi | ShuffleVector | SLICE)
        });
        let ty = f.type_of(value);
        if self.has_simd_control_flow && may_be_mask && ty.is_vector() && ty.is_predicate() {
            return Some((Place::ExecutionMask, value));
        }
        let source = uncast(f, value).as_inst()?;
        let place = match f.op(source) {
            op if is_load(op) => Some(self.place_behind(f, f.operand(source, 0)))
                .filter(|place| matches!(place, Place::Register(_)))?,
            // The back end may fuse this read, and with it the register, into its user.
            Op::Intrinsic(Intrinsic::RdRegion) if is_predefined(f, f.operand(source, 0)) => {
                Place::Predefined
            }
            _ => return None,
        };
        Some((place, source.into()))
    }

    fn is_intact_at(&self, f: &Function, value: Value, user: Inst) -> bool {
        !is_predefined(f, value)
            && self
                .home(f, value)
                .is_none_or(|(place, from)| self.is_unchanged(f, place, from, user))
    }

    fn is_intact_for_users_of(&self, f: &Function, value: Value, inst: Inst) -> bool {
        let Some((place, from)) = self.home(f, value) else { return !is_predefined(f, value) };
        let mut pending: SmallVec<Use, 8> = f.uses(inst).collect();
        while let Some(Use { user, index }) = pending.pop() {
            let point = match f.op(user) {
                Op::Phi => f.operand(user, index + 1).as_block().and_then(|b| f.terminator(b)),
                _ => Some(user),
            };
            if !point.is_some_and(|point| self.is_unchanged(f, place, from, point)) {
                return false;
            }
            // A bitcast may emit nothing either.
            if f.op(user) == Op::Cast(CastOp::BitCast) {
                pending.extend(f.uses(user));
            }
        }
        true
    }

    fn may_change(&self, f: &Function, inst: Inst, place: Place) -> bool {
        let op = f.op(inst);
        let is_variable = |object| is_alloca(f, object) || self.global(f, object).is_some();
        match place {
            Place::Private(variable) => is_store(op) && f.operand(inst, 1) == variable,
            _ if matches!(op, Op::Carried(..)) => true,
            Place::Register(variable) | Place::Memory(variable) if is_store(op) => {
                let target = object(f, f.operand(inst, 1));
                target == variable || !is_variable(target) || !is_variable(variable)
            }
            Place::Memory(_) => f.has_side_effects(inst) && !op.is_terminator(),
            // No message reaches a register; an intrinsic does only through a pointer.
            _ if op == Op::Call => {
                !f.callee_name(inst).is_some_and(|name| name.starts_with("llvm."))
                    || f.arguments(inst).iter().any(|&argument| f.type_of(argument).is_pointer())
            }
            Place::Register(_) => false,
            Place::Predefined => op == Op::Intrinsic(Intrinsic::WritePredefReg),
            Place::ExecutionMask => changes_execution_mask(op),
        }
    }

    /// Whether every path to `point` comes from the definition of `from`, and leaves `place` alone
    /// after it last does. An argument is defined on entry.
    fn is_unchanged(&self, f: &Function, place: Place, from: Value, point: Inst) -> bool {
        let Some(block) = f.block_of(point) else { return false };
        let mut pending: SmallVec<_, 8> = SmallVec::from([(block, f.prev_inst(point))]);
        let mut seen = SmallVec::<Block, 8>::new();
        let mut steps = 0..SEARCH_STEPS;
        'paths: while let Some((block, last)) = pending.pop() {
            for inst in std::iter::successors(last, |&inst| f.prev_inst(inst)) {
                if from == inst.into() {
                    continue 'paths;
                }
                if steps.next().is_none() || self.may_change(f, inst, place) {
                    return false;
                }
            }
            if block == f.entry() && from.as_inst().is_some() {
                return false;
            }
            for predecessor in f.predecessors(block) {
                if steps.next().is_none() {
                    return false;
                }
                if !seen.contains(&predecessor) {
                    seen.push(predecessor);
                    pending.push((predecessor, f.last_inst(predecessor)));
                }
            }
        }
        true
    }
}

/// Whether an instruction becomes one with an access to a predefined register.
fn is_fused(f: &Function, inst: Inst) -> bool {
    let is_write = |user| f.op(user) == Op::Intrinsic(Intrinsic::WritePredefReg);
    f.operands(inst).iter().any(|&operand| is_predefined(f, operand)) || f.users(inst).any(is_write)
}

fn is_predefined(f: &Function, value: Value) -> bool {
    uncast(f, value).as_inst().is_some_and(|inst| is_predefined_access(f.op(inst)))
}

fn is_predefined_access(op: Op) -> bool {
    matches!(op, Op::Intrinsic(Intrinsic::ReadPredefReg | Intrinsic::WritePredefReg))
}

fn is_load(op: Op) -> bool {
    matches!(op, Op::Load { .. } | Op::Intrinsic(Intrinsic::VLoad))
}

fn is_store(op: Op) -> bool {
    matches!(op, Op::Store { .. } | Op::Intrinsic(Intrinsic::VStore))
}

fn is_alloca(f: &Function, value: Value) -> bool {
    value.as_inst().is_some_and(|inst| matches!(f.op(inst), Op::Alloca { .. }))
}

fn changes_execution_mask(op: Op) -> bool {
    use Intrinsic::{Goto, Join, Remask, Unmask, UnmaskBegin, UnmaskEnd};
    matches!(op, Op::Intrinsic(Goto | Join | Unmask | Remask | UnmaskBegin | UnmaskEnd))
}

/// The pointer that an address is derived from by casts and offsets.
fn object(f: &Function, mut pointer: Value) -> Value {
    for _ in 0..SEARCH_STEPS {
        let Some((op, operands)) = f.expression(pointer) else { break };
        match op {
            Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) | Op::GetElementPtr { .. } => {
                pointer = operands[0];
            }
            _ => break,
        }
    }
    pointer
}
