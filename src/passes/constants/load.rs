//! Loading constants of every kind, and putting the loads in their operands' place.

use smallvec::SmallVec;

use super::Rule;
use super::immediate::{MAX_BYTES, is_legal_size, is_plannable, only_value, width_of};
use super::plan::{Lanes, Planner};
use super::slot::{self, Consumer, Site, Slot};
use super::{placement, recipe};
use crate::ir::{
    CastOp, ConstantKind, ConstantLanes, DataLayout, DominatorTree, Function, Inst, Intrinsic,
    Lane, Op, Type, TypeKind, Use, Value,
};
use crate::passes::PassContext;

/// The most members, at any depth, of an aggregate that is built one at a time.
const MAX_MEMBERS: u64 = 1 << 12;

/// The indices that lead to a member of an aggregate, as operands.
type Path = SmallVec<Value, 4>;

/// Loads the constants of one function.
pub struct Loader<'a, 'c> {
    pub function: &'a mut Function,
    pub context: &'a mut PassContext<'c>,
    /// Whether the module has a goto or a join.
    pub simd_branches: bool,
    /// Whether a bitcast puts the first narrow lane in the low bits of a wide one.
    pub little_endian: bool,
    layout: &'a DataLayout,
    planner: Planner,
    tree: Option<DominatorTree>,
    /// The operands of constant expressions that have become instructions.
    uncovered: Vec<Site>,
}

impl<'a, 'c> Loader<'a, 'c> {
    pub fn new(
        function: &'a mut Function,
        layout: &'a DataLayout,
        simd_branches: bool,
        context: &'a mut PassContext<'c>,
    ) -> Self {
        let little_endian = !layout.is_big_endian();
        let planner = Planner::new(context.target, little_endian);
        let (tree, uncovered) = (None, Vec::new());
        Self { function, context, simd_branches, little_endian, layout, planner, tree, uncovered }
    }

    /// The dominator tree. No load changes it.
    pub fn tree(&mut self) -> &DominatorTree {
        self.tree.get_or_insert_with(|| DominatorTree::new(self.function))
    }

    /// Where to put a load that is needed at `inst`.
    pub fn point_for(&mut self, inst: Inst) -> Inst {
        if !self.simd_branches && !matches!(self.function.op(inst), Op::Carried(..)) {
            return inst;
        }
        let tree = self.tree.get_or_insert_with(|| DominatorTree::new(self.function));
        placement::open_point(self.function, tree, inst)
    }

    /// Makes each of these operands legal.
    pub fn legalize(&mut self, sites: Vec<Site>) {
        self.function.reserve(4 * sites.len(), 24 * sites.len());
        for site in sites {
            self.legalize_site(site);
        }
        while let Some(site) = self.uncovered.pop() {
            self.legalize_site(site);
        }
    }

    fn legalize_site(&mut self, Site { operand, slot }: Site) {
        let Use { user, index } = operand;
        if !self.function.operand(user, index).is_constant() {
            return;
        }
        let rule = match slot {
            Slot::Fixed => return,
            Slot::Immediate(consumer) if self.settle(operand, consumer) => return,
            Slot::Immediate(_) => Rule::NonSimpleOperand,
            Slot::Source => Rule::RegisterOperand,
            Slot::Register(rule) => rule,
        };
        let constant = self.function.operand(user, index);
        let Some(loaded) = self.load_for(user, constant, slot == Slot::Source) else { return };
        self.context.fire(rule);
        self.function.set_operand(user, index, loaded);
        match self.function.op(user) {
            Op::Intrinsic(Intrinsic::Constant) => self.function.replace(user, loaded),
            Op::Intrinsic(Intrinsic::WrConstRegion) if index == 1 => {
                self.function.set_op(user, Op::Intrinsic(Intrinsic::WrRegion));
            }
            _ => {}
        }
    }

    /// Whether an operand can stay a constant. Its undefined lanes may be filled so that it can.
    fn settle(&mut self, Use { user, index }: Use, consumer: Consumer) -> bool {
        let (value, target) = (self.function.operand(user, index), self.context.target);
        let ty = self.function.type_of(value);
        if value.is_undef_or_poison() || !ty.is_vector() {
            return value.is_undef_or_poison() || !matches!(ty.kind(), TypeKind::Struct { .. });
        }
        let Some(lanes) = self.function.constants.lanes(value).filter(|_| is_plannable(ty)) else {
            let width = self.layout.lane_bits(ty).filter(|_| value == Value::Zero(ty));
            return width.is_some_and(|width| is_legal_size(ty.lanes(), width, target));
        };
        let taken = consumer.takes(ty, lanes, target);
        let ConstantLanes::Listed(lanes) = lanes else { return taken };
        let (rule, settled) = match only_value(lanes) {
            None if lanes.iter().all(|lane| lane.bits().is_none()) => {
                (Rule::NoDefinedLane, Value::Undef(ty))
            }
            Some(bits) if taken && lanes.iter().any(|lane| lane.bits().is_none()) => {
                (Rule::FillSplat, self.function.constants.splat(ty, bits))
            }
            _ => return taken,
        };
        self.function.set_operand(user, index, settled);
        self.context.fire(rule);
        true
    }

    /// Loads a constant in time for `inst`; nothing if no register holds such a constant.
    pub fn load_for(&mut self, inst: Inst, constant: Value, as_source: bool) -> Option<Value> {
        let point = self.point_for(inst);
        let loaded = if self.function.type_of(constant).is_aggregate() {
            self.aggregate(constant, point)?
        } else {
            self.leaf(constant, point, as_source)?
        };
        if point != inst {
            self.context.fire(Rule::AboveSimdBranch);
        }
        Some(loaded)
    }

    /// Loads a scalar or a vector.
    fn leaf(&mut self, constant: Value, point: Inst, as_source: bool) -> Option<Value> {
        let ty = self.function.type_of(constant);
        let numbers = match ty.address_space() {
            Some(space) => ty.with_element(Type::int(self.layout.pointer_bits(space))),
            None => ty,
        };
        if !is_plannable(numbers) {
            return None;
        }
        if let Some(lanes) = self.function.constants.lanes(constant) {
            let lanes: Lanes = lanes.iter().collect();
            return Some(self.numbers(ty, &lanes, point, as_source));
        }
        match self.function.constants.kind(constant).cloned() {
            None if constant == Value::Zero(ty) => {
                let zeros: Lanes =
                    std::iter::repeat_n(Lane::Bits(0), ty.lanes() as usize).collect();
                let zeros = self.numbers(numbers, &zeros, point, false);
                self.context.fire(Rule::NullPointers);
                Some(self.function.before(point).cast(CastOp::IntToPtr, zeros, ty))
            }
            Some(ConstantKind::Aggregate(lanes)) => Some(self.symbolic(ty, &lanes, point)),
            Some(ConstantKind::Expr(op, flags, operands)) if ty.is_vector() => {
                let user = self.function.before(point).inst(op, ty, &operands);
                self.function.set_flags(user, flags);
                let operands = (0..operands.len()).map(|index| Use { user, index });
                self.uncovered.extend(operands.map(|operand| Site {
                    operand,
                    slot: slot::instruction(self.function, operand),
                }));
                self.context.fire(Rule::Expression);
                Some(user.into())
            }
            Some(_) if !ty.is_vector() && !ty.is_pointer() => {
                self.context.fire(Rule::Move);
                Some(self.function.before(point).intrinsic(Intrinsic::Constant, ty, &[constant]))
            }
            _ => None,
        }
    }

    /// Loads lanes of a plannable type.
    fn numbers(&mut self, ty: Type, lanes: &[Lane], point: Inst, as_source: bool) -> Value {
        let mut builder = self.function.before(point);
        if lanes.iter().all(|lane| lane.bits().is_none()) {
            self.context.fire(Rule::NoDefinedLane);
            return builder.intrinsic(Intrinsic::Constant, ty, &[Value::Undef(ty)]);
        }
        if !ty.is_predicate() && !is_legal_size(ty.lanes(), width_of(ty), self.context.target) {
            self.context.fire(Rule::Split);
        }
        let steps = self.planner.recipe(ty, lanes, as_source);
        for step in steps {
            self.context.fire(step.rule);
        }
        recipe::emit(steps, &mut builder)
    }

    /// Loads a vector some of whose lanes only the linker knows.
    fn symbolic(&mut self, ty: Type, members: &[Value], point: Inst) -> Value {
        let constants = &self.function.constants;
        let known = |&member: &Value| constants.lanes(member).map_or(Lane::Undef, |it| it.get(0));
        let lanes: Lanes = members.iter().map(known).collect();
        let mut vector = Value::Undef(ty);
        if lanes.iter().any(|lane| lane.bits().is_some()) {
            vector = self.numbers(ty, &lanes, point, false);
        }
        for (index, (&member, lane)) in (0..).zip(members.iter().zip(&lanes)) {
            if lane.bits().is_none() && !member.is_undef_or_poison() {
                vector =
                    self.function.before(point).insert_element(vector, member, Value::i32(index));
                self.context.fire(Rule::SymbolicLane);
            }
        }
        vector
    }

    /// Builds a struct or an array from its loaded scalars and vectors.
    fn aggregate(&mut self, constant: Value, point: Inst) -> Option<Value> {
        let ty = self.function.type_of(constant);
        if constant.is_undef_or_poison() || self.layout.store_size(ty)? > MAX_BYTES {
            return None;
        }
        let mut whole = Value::Undef(ty);
        for (path, leaf) in self.leaves(constant)? {
            let stays = self.simd_branches && slot::may_be_initial_mask(self.function, leaf);
            let loaded = if stays { None } else { self.leaf(leaf, point, false) };
            let mut operands: SmallVec<Value, 6> = SmallVec::from([whole, loaded.unwrap_or(leaf)]);
            operands.extend(path);
            whole = self.function.before(point).value(Op::InsertValue, ty, &operands);
        }
        self.context.fire(Rule::Aggregate);
        Some(whole)
    }

    /// The scalars and vectors of an aggregate that are not undefined, in order.
    fn leaves(&mut self, aggregate: Value) -> Option<Vec<(Path, Value)>> {
        let mut budget = MAX_MEMBERS;
        let mut leaves = Vec::new();
        let mut pending = vec![(Path::new(), aggregate)];
        while let Some((path, value)) = pending.pop() {
            let ty = self.function.type_of(value);
            if value.is_undef_or_poison() {
                continue;
            }
            if !ty.is_aggregate() {
                leaves.push((path, value));
                continue;
            }
            budget = budget.checked_sub(ty.member_count())?;
            for index in (0..ty.member_count()).rev() {
                let member = match self.function.constants.kind(value) {
                    None => self.function.constants.zero(ty.member(index)?),
                    Some(ConstantKind::Aggregate(members)) => members[index as usize],
                    Some(ConstantKind::Bytes(bytes)) => {
                        let byte = bytes[index as usize];
                        self.function.constants.splat(Type::I8, byte.into())
                    }
                    Some(_) => return None,
                };
                let mut path = path.clone();
                path.push(Value::i32(index as i32));
                pending.push((path, member));
            }
        }
        Some(leaves)
    }
}
