//! Loading the constant inputs of phis, once for each value in each web.
//!
//! A web is the values that will share a register: phis, their inputs, two-address instructions
//! and bitcasts. Sharing a load across webs would gain nothing, as each would need its own copy.

use cranelift_entity::EntityRef;
use foldhash::fast::FixedState;
use indexmap::IndexMap;
use smallvec::SmallVec;

use super::Rule;
use super::immediate::{is_plannable, width_of};
use super::load::Loader;
use super::message::{Callee, two_address_argument};
use super::placement::{end_of, extracted_from};
use super::slot::may_be_initial_mask;
use crate::ir::{Block, CastOp, Function, Inst, Intrinsic, Lane, Op, Type, Use, Value};

/// A partition of a function's parameters and instructions.
struct Webs {
    parents: Vec<u32>,
    /// Instructions are numbered after this many parameters.
    params: usize,
}

impl Webs {
    fn new(function: &Function) -> Self {
        let params = function.params().len();
        let parents = (0..(params + function.inst_bound()) as u32).collect();
        let mut webs = Self { parents, params };
        for inst in function.all_insts() {
            let operands = function.operands(inst);
            let shared = match function.op(inst) {
                Op::Phi => operands,
                // Predicates have registers of their own kind, so a cast to or from one is a move.
                Op::Cast(CastOp::BitCast) if function.type_of(operands[0]).is_predicate() => &[],
                _ if function.type_of(inst).is_predicate() => &[],
                Op::Cast(CastOp::BitCast) => operands,
                _ => two_address(function, inst).map_or(&[][..], |index| &operands[index..=index]),
            };
            for &operand in shared {
                if let (Some(a), Some(b)) = (webs.of(inst.into()), webs.of(operand)) {
                    webs.parents[a.max(b) as usize] = a.min(b);
                }
            }
        }
        webs
    }

    /// The number of a value's web; none for a constant.
    fn of(&mut self, value: Value) -> Option<u32> {
        let mut node = match value {
            Value::Arg(index) => index as usize,
            Value::Inst(inst) => self.params + inst.index(),
            _ => return None,
        };
        while self.parents[node] as usize != node {
            self.parents[node] = self.parents[self.parents[node] as usize];
            node = self.parents[node] as usize;
        }
        Some(node as u32)
    }

    /// The webs of execution masks and resume masks, in order. They have no registers.
    fn masks(&mut self, function: &Function) -> Vec<u32> {
        let mut masks = Vec::new();
        for inst in function.all_insts() {
            let count = match function.op(inst) {
                Op::Intrinsic(Intrinsic::Goto | Intrinsic::Join) => 2,
                Op::Intrinsic(Intrinsic::GetEm | Intrinsic::SaveMask | Intrinsic::Remask) => 1,
                _ => 0,
            };
            let is_mask =
                function.type_of(inst).is_vector() && extracted_from(function, inst).is_some();
            let operands = function.operands(inst)[..count].iter().copied();
            masks.extend(operands.chain(is_mask.then_some(inst.into())).filter_map(|v| self.of(v)));
        }
        masks.sort_unstable();
        masks
    }
}

/// The operand that must share the register of an instruction's result.
fn two_address(function: &Function, inst: Inst) -> Option<usize> {
    match function.op(inst) {
        Op::Intrinsic(Intrinsic::WrRegion | Intrinsic::WrConstRegion) => Some(0),
        Op::Call => two_address_argument(function, inst)
            .filter(|_| matches!(Callee::of(function, inst), Callee::Message(_))),
        _ => None,
    }
}

/// What two constants have in common when one load can serve both.
#[derive(PartialEq, Eq, Hash)]
enum Content {
    /// Fully defined numbers, as the words of their register and its size in bits.
    Bits(SmallVec<u64, 8>, u32),
    /// Anything else is equal only to itself.
    Same(Value),
}

impl Content {
    fn of(function: &Function, constant: Value, little_endian: bool) -> Self {
        let ty = function.type_of(constant);
        let castable = little_endian && is_plannable(ty) && !ty.is_predicate();
        let Some(lanes) = function.constants.lanes(constant).filter(|_| castable) else {
            return Self::Same(constant);
        };
        let width = width_of(ty);
        let mut words: SmallVec<u64, _> =
            std::iter::repeat_n(0, (ty.lanes() * width).div_ceil(64) as usize).collect();
        for (position, lane) in (0..).step_by(width as usize).zip(lanes.iter()) {
            let Lane::Bits(bits) = lane else { return Self::Same(constant) };
            words[position / 64] |= bits << (position % 64);
        }
        Self::Bits(words, ty.lanes() * width)
    }
}

/// The operands that one load serves.
#[derive(Default)]
struct Group {
    inputs: SmallVec<Use, 4>,
    two_address: SmallVec<Use, 2>,
}

/// Loads every constant input of a phi that needs a register.
pub fn load_inputs(loader: &mut Loader<'_, '_>) {
    for group in groups(loader).into_values() {
        load_group(loader, &group);
    }
}

fn groups(loader: &Loader<'_, '_>) -> IndexMap<(Option<u32>, Content), Group, FixedState> {
    let function = &*loader.function;
    let mut groups = IndexMap::<_, Group, _>::default();
    let value = |operand: Use| function.operand(operand.user, operand.index);
    let is_loadable = |&operand: &Use| {
        let value = value(operand);
        value.is_constant() && !value.is_undef_or_poison()
    };
    let phis = function.blocks().flat_map(|block| function.phis(block));
    let operands = |user| (0..function.operands(user).len()).map(move |index| Use { user, index });
    let mut inputs = phis.flat_map(operands).filter(is_loadable).peekable();
    if inputs.peek().is_none() {
        return groups;
    }
    let mut webs = Webs::new(function);
    let masks = if loader.simd_branches { webs.masks(function) } else { Vec::new() };
    let mut key = |operand: Use| {
        (webs.of(operand.user.into()), Content::of(function, value(operand), loader.little_endian))
    };
    for input in inputs {
        let key = key(input);
        let is_mask = key.0.is_some_and(|web| masks.binary_search(&web).is_ok())
            || loader.simd_branches && may_be_initial_mask(function, value(input));
        if !is_mask {
            groups.entry(key).or_default().inputs.push(input);
        }
    }
    let old_value = |user| Some(Use { user, index: two_address(function, user)? });
    for operand in function.all_insts().filter_map(old_value).filter(is_loadable) {
        if let Some(group) = groups.get_mut(&key(operand)) {
            group.two_address.push(operand);
        }
    }
    groups
}

fn load_group(loader: &mut Loader<'_, '_>, group: &Group) {
    let home = common_dominator(loader, &group.inputs);
    let first = group.inputs[0];
    let constant = loader.function.operand(first.user, first.index);
    let end = end_of(loader.function, home);
    let Some(loaded) = loader.load_for(end, constant, false) else { return };
    let point = loader.point_for(end);
    let mut casts: SmallVec<(Type, Value), 2> = SmallVec::new();
    let mut serve = |loader: &mut Loader<'_, '_>, Use { user, index }, rule| {
        let ty = loader.function.type_of(user);
        let earlier = casts.iter().find(|cast| cast.0 == ty).map(|cast| cast.1);
        let cast = earlier.unwrap_or_else(|| {
            casts.push((ty, loader.function.before(point).bitcast(loaded, ty)));
            casts[casts.len() - 1].1
        });
        loader.function.set_operand(user, index, cast);
        let is_cast = rule == Rule::PhiShared && cast != loaded;
        loader.context.fire(if is_cast { Rule::PhiSharedCast } else { rule });
    };
    for &input in &group.inputs {
        serve(loader, input, if input == first { Rule::PhiInput } else { Rule::PhiShared });
    }
    for &operand in &group.two_address {
        let block = loader.function.block_of(operand.user);
        if block.is_some_and(|block| block != home && loader.tree().dominates(home, block)) {
            serve(loader, operand, Rule::PhiTwoAddress);
        }
    }
}

/// The nearest block whose end is on every path to these inputs.
fn common_dominator(loader: &mut Loader<'_, '_>, inputs: &[Use]) -> Block {
    let source = |input: &Use| loader.function.operand(input.user, input.index + 1).as_block();
    let sources: SmallVec<Block, 4> = inputs.iter().filter_map(source).collect();
    if let [only] = sources[..] {
        return only;
    }
    let tree = loader.tree();
    let reached = sources.into_iter().filter(|&block| tree.rank(block).is_some());
    reached.reduce(|a, b| tree.common_dominator(a, b).unwrap_or(a)).unwrap_or(tree.order()[0])
}
