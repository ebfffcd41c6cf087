//! The web of values that stand for the one execution mask (EM), across a whole module.
//!
//! The web grows from every goto and join, both ways through phis, aggregates, calls and returns.
//! Its values get no registers, so what matters of each use is whether the hardware's own mask
//! can serve it.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::ir::{Function, Inst, Intrinsic, Module, Op, Type, TypeKind, Use, Value};

/// What an instruction wants of an operand that is the execution mask, or a slice of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaskUse {
    /// It only hands it on, and emits nothing.
    Carried,
    /// It acts on the hardware's mask, as that is when it runs.
    Current,
    /// It needs the bits in a register.
    Data,
}

/// Whether a function has a goto or a join.
pub fn uses_simd_control_flow(function: &Function) -> bool {
    function
        .all_insts()
        .any(|inst| matches!(function.op(inst), Op::Intrinsic(Intrinsic::Goto | Intrinsic::Join)))
}

/// Which of a value's leaves, counting through nested aggregates, is the mask.
type Leaf = u64;

#[derive(Clone, Default)]
struct Members {
    insts: SecondaryMap<Inst, Option<Leaf>>,
    param: Option<(u32, Leaf)>,
    result: Option<Leaf>,
}

/// The execution mask's web. Functions go by their index in the module.
pub struct ExecutionMasks<'a> {
    module: &'a Module,
    members: Vec<Members>,
    /// Each direct call to a definition: the callee, the caller and the call.
    calls: Vec<(usize, usize, Inst)>,
    pending: SmallVec<(usize, Value, Leaf), 16>,
}

impl<'a> ExecutionMasks<'a> {
    /// Finds the web; there is none in a module without a goto or a join.
    pub fn find(module: &'a Module) -> Option<Self> {
        if !module.functions.values().any(uses_simd_control_flow) {
            return None;
        }
        let members = vec![Members::default(); module.functions.len()];
        let mut web = Self { module, members, calls: Vec::new(), pending: SmallVec::new() };
        for (index, function) in module.functions.values().enumerate() {
            web.members[index].insts.resize(function.inst_bound());
            for inst in function.all_insts() {
                match function.op(inst) {
                    Op::Intrinsic(
                        Intrinsic::Goto | Intrinsic::Join | Intrinsic::Unmask | Intrinsic::Remask,
                    ) => web.add(index, inst.into(), 0),
                    Op::Call => {
                        let callee = web.callee(function, inst);
                        web.calls.extend(callee.map(|callee| (callee, index, inst)));
                    }
                    _ => {}
                }
            }
        }
        web.calls.sort_unstable();
        while let Some((index, value, leaf)) = web.pending.pop() {
            web.add_sources(index, value, leaf);
            web.add_users(index, value, leaf);
        }
        Some(web)
    }

    /// Whether a value is the mask, or an aggregate that holds it.
    pub fn holds(&self, function: usize, value: Value) -> bool {
        self.leaf(function, value).is_some()
    }

    /// The parameter through which a function gets its caller's mask.
    pub fn param(&self, function: usize) -> Option<Value> {
        self.members[function].param.map(|(index, _)| Value::Arg(index))
    }

    /// The operand from which an `extractvalue` or `insertvalue` of the web takes the mask.
    pub fn source(&self, function: usize, inst: Inst) -> Option<Value> {
        let leaf = self.leaf(function, inst.into())?;
        source_in_aggregate(&self.module.functions[function], inst, leaf).map(|(value, _)| value)
    }

    /// The mask that a value is, or is sliced from.
    pub fn whole(&self, function: usize, mut value: Value) -> Option<Value> {
        let body = &self.module.functions[function];
        // Unreachable code may slice a value from itself.
        for _ in 0..=body.inst_count() {
            if self.holds(function, value) {
                return Some(value);
            }
            let slice = value.as_inst().filter(|&inst| is_slice(body, inst))?;
            value = body.operand(slice, 0);
        }
        None
    }

    /// The channel that a lane of the mask, or of a slice of it, stands for.
    pub fn channel(&self, function: usize, mut value: Value, mut lane: u32) -> Option<u32> {
        let (body, whole) = (&self.module.functions[function], self.whole(function, value)?);
        while value != whole {
            let slice = value.as_inst()?;
            lane = match *body.operands(slice) {
                [_, _, picks] => body.constants.lanes(picks)?.get(lane as usize).bits()? as u32,
                [_, first] => lane.checked_add(body.constants.as_int(first)?.try_into().ok()?)?,
                _ => return None,
            };
            value = body.operand(slice, 0);
        }
        (lane < body.type_of(whole).lanes()).then_some(lane)
    }

    /// What is wanted of an operand, if it is the mask or a slice of it.
    pub fn use_at(&self, function: usize, at: Use) -> Option<MaskUse> {
        use Intrinsic::{
            GetEm, Goto, Join, Remask, SaveMask, WrConstRegion, WrPredPredRegion, WrRegion,
        };
        let body = &self.module.functions[function];
        let value = body.operand(at.user, at.index);
        let is_whole = self.whole(function, value)? == value;
        let is_vector = body.type_of(value).is_vector();
        let is_message = || body.callee_name(at.user).is_some_and(|it| is_predicated(it));
        let is_mask_param = || {
            let param = self.callee(body, at.user).and_then(|callee| self.param(callee));
            param == Some(Value::Arg(at.index as u32))
        };
        Some(match (body.op(at.user), at.index) {
            (Op::Intrinsic(Goto | Join | GetEm | SaveMask | Remask), 0) if is_whole => {
                MaskUse::Current
            }
            _ if !body.is_used(at.user) && !body.has_side_effects(at.user) => MaskUse::Carried,
            (Op::Phi | Op::ExtractValue | Op::InsertValue, _) if is_whole => MaskUse::Carried,
            (_, 0) if is_slice(body, at.user) => MaskUse::Carried,
            (Op::Select, 0)
            | (Op::Intrinsic(WrRegion | WrConstRegion), 7)
            | (Op::Intrinsic(WrPredPredRegion), 3) => MaskUse::Current,
            (Op::Ret, _) if is_whole && self.param(function).is_some() => MaskUse::Current,
            (Op::Call, _) if is_whole && is_mask_param() => MaskUse::Current,
            (Op::Call, _) if is_vector && is_message() => MaskUse::Current,
            _ => MaskUse::Data,
        })
    }

    /// The index of the definition that an instruction calls directly.
    pub fn callee(&self, function: &Function, call: Inst) -> Option<usize> {
        let (index, _, callee) = self.module.functions.get_full(function.callee_name(call)?)?;
        let matches = callee.params().len() == function.arguments(call).len();
        (!callee.is_declaration() && matches).then_some(index)
    }

    /// Which scalar or vector of a value, counting through nested aggregates, is the mask.
    pub fn leaf(&self, function: usize, value: Value) -> Option<Leaf> {
        let members = &self.members[function];
        match value {
            Value::Inst(inst) => members.insts[inst],
            Value::Arg(index) => members.param.filter(|it| it.0 == index).map(|it| it.1),
            _ => None,
        }
    }

    /// Adds a value to the web, if it is of a kind that can stand for the mask.
    fn add(&mut self, function: usize, value: Value, leaf: Leaf) {
        let body = &self.module.functions[function];
        match value {
            Value::Arg(index) if self.members[function].param.is_none() => {
                self.members[function].param = Some((index, leaf));
            }
            Value::Inst(inst) if !self.holds(function, value) => {
                let can_be_mask = match body.op(inst) {
                    Op::Phi | Op::ExtractValue | Op::InsertValue => true,
                    Op::Intrinsic(
                        Intrinsic::Goto | Intrinsic::Join | Intrinsic::Unmask | Intrinsic::Remask,
                    ) => leaf == 0,
                    Op::Call => self.callee(body, inst).is_some(),
                    _ => false,
                };
                if !can_be_mask {
                    return;
                }
                self.members[function].insts[inst] = Some(leaf);
            }
            _ => return,
        }
        self.pending.push((function, value, leaf));
    }

    fn calls_to(&self, callee: usize) -> SmallVec<(usize, Inst), 4> {
        let from = self.calls.partition_point(|call| call.0 < callee);
        let calls = self.calls[from..].iter().take_while(|call| call.0 == callee);
        calls.map(|&(_, caller, call)| (caller, call)).collect()
    }

    fn add_sources(&mut self, function: usize, value: Value, leaf: Leaf) {
        let functions = &self.module.functions;
        let body = &functions[function];
        match value {
            Value::Arg(index) => {
                for (caller, call) in self.calls_to(function) {
                    self.add(caller, functions[caller].operand(call, index as usize), leaf);
                }
            }
            Value::Inst(inst) => match body.op(inst) {
                Op::Phi => body.incoming(inst).for_each(|(it, _)| self.add(function, it, leaf)),
                Op::Intrinsic(Intrinsic::Goto | Intrinsic::Join | Intrinsic::Remask) => {
                    self.add(function, body.operand(inst, 0), 0);
                }
                Op::Call => {
                    if let Some(callee) = self.callee(body, inst) {
                        self.add_result(callee, leaf);
                    }
                }
                _ => {
                    if let Some((source, leaf)) = source_in_aggregate(body, inst, leaf) {
                        self.add(function, source, leaf);
                    }
                }
            },
            _ => {}
        }
    }

    fn add_users(&mut self, function: usize, value: Value, leaf: Leaf) {
        let body = &self.module.functions[function];
        for Use { user, index } in body.uses(value) {
            match body.op(user) {
                Op::Phi => self.add(function, user.into(), leaf),
                Op::ExtractValue | Op::InsertValue => {
                    let member = member_leaves(body, user);
                    let leaf = match (body.op(user), index, member.contains(&leaf)) {
                        (Op::ExtractValue, _, true) => leaf - member.start,
                        (Op::InsertValue, 0, false) => leaf,
                        (Op::InsertValue, 1, _) => member.start.saturating_add(leaf),
                        _ => continue,
                    };
                    self.add(function, user.into(), leaf);
                }
                Op::Ret => self.add_result(function, leaf),
                Op::Call => {
                    if let Some(callee) = self.callee(body, user) {
                        self.add(callee, Value::Arg(index as u32), leaf);
                    }
                }
                _ => {}
            }
        }
    }

    /// Notes that a function returns the mask: at each of its returns, and each of its calls.
    fn add_result(&mut self, function: usize, leaf: Leaf) {
        if self.members[function].result.replace(leaf).is_some() {
            return;
        }
        let body = &self.module.functions[function];
        for last in body.blocks().filter_map(|block| body.terminator(block)) {
            if let (Op::Ret, &[value]) = (body.op(last), body.operands(last)) {
                self.add(function, value, leaf);
            }
        }
        for (caller, call) in self.calls_to(function) {
            self.add(caller, call.into(), leaf);
        }
    }
}

/// Whether a function of this name is a hardware instruction that can take a predicate.
fn is_predicated(name: &str) -> bool {
    name.starts_with(Intrinsic::PREFIX) || name.starts_with("llvm.vc.internal.")
}

/// Whether an instruction picks one run of lanes from its first operand, once or repeatedly.
fn is_slice(function: &Function, inst: Inst) -> bool {
    match (function.op(inst), function.operands(inst)) {
        (Op::Intrinsic(Intrinsic::RdPredRegion), _) => true,
        (Op::ShuffleVector, &[source, _, picks]) if function.type_of(source).is_predicate() => {
            let Some(picks) = function.constants.lanes(picks) else { return false };
            let Some(first) = picks.get(0).bits() else { return false };
            let picks_at = |lane: usize, step| picks.get(lane).bits() == Some(first + step as u64);
            let run = (0..picks.count()).take_while(|&lane| picks_at(lane, lane)).count();
            first + run as u64 <= function.type_of(source).lanes().into()
                && picks.count().is_multiple_of(run)
                && (run..picks.count()).all(|lane| picks_at(lane, lane % run))
        }
        _ => false,
    }
}

/// The operand, and the leaf of it, that a leaf of an `extractvalue` or `insertvalue` copies.
fn source_in_aggregate(function: &Function, inst: Inst, leaf: Leaf) -> Option<(Value, Leaf)> {
    let operand = |index| function.operand(inst, index);
    match function.op(inst) {
        Op::ExtractValue => {
            Some((operand(0), member_leaves(function, inst).start.saturating_add(leaf)))
        }
        Op::InsertValue => Some(match member_leaves(function, inst) {
            member if member.contains(&leaf) => (operand(1), leaf - member.start),
            _ => (operand(0), leaf),
        }),
        _ => None,
    }
}

/// The leaves of the member that an `extractvalue` or `insertvalue` names.
fn member_leaves(function: &Function, inst: Inst) -> std::ops::Range<Leaf> {
    let operands = function.operands(inst);
    let path = &operands[if function.op(inst) == Op::InsertValue { 2 } else { 1 }..];
    let (mut ty, mut start) = (function.type_of(operands[0]), 0 as Leaf);
    for &step in path {
        let index = function.constants.as_int(step).unwrap_or(0) as u64;
        let Some(member) = ty.member(index) else { break };
        let skipped = match ty.kind() {
            TypeKind::Struct { fields, .. } => leaves(&fields[..index as usize]),
            _ => leaves(&[member]).saturating_mul(index),
        };
        (ty, start) = (member, start.saturating_add(skipped));
    }
    start..start.saturating_add(leaves(&[ty]))
}

fn leaves(types: &[Type]) -> Leaf {
    let mut pending: SmallVec<(Type, Leaf), 8> = types.iter().map(|&ty| (ty, 1)).collect();
    let mut total: Leaf = 0;
    while let Some((ty, copies)) = pending.pop() {
        match ty.kind() {
            TypeKind::Struct { fields, .. } => {
                pending.extend(fields.iter().map(|&it| (it, copies)));
            }
            TypeKind::Array { element, len } => pending.push((element, copies.saturating_mul(len))),
            _ => total = total.saturating_add(copies),
        }
    }
    total
}
