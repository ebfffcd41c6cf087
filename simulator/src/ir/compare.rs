//! Whether two functions or modules hold the same code, whatever their local names and handles.

use cranelift_entity::SecondaryMap;

use super::{Block, ConstantKind, Constants, Function, Inst, Module, Value};

impl Constants {
    /// Whether `value` of this pool and `theirs` of another are the same constant.
    pub fn same_constant(&self, value: Value, other: &Self, theirs: Value) -> bool {
        let (Value::Const(ours), Value::Const(theirs)) = (value, theirs) else {
            return value == theirs;
        };
        let all = |ours: &[Value], theirs: &[Value]| {
            ours.len() == theirs.len()
                && ours.iter().zip(theirs).all(|(&a, &b)| self.same_constant(a, other, b))
        };
        // A callee's pointer type is never spelled, so it says nothing.
        let is_callee =
            matches!(self[ours].kind, ConstantKind::Symbol(_) | ConstantKind::Asm { .. });
        (self[ours].ty == other[theirs].ty || is_callee)
            && match (&self[ours].kind, &other[theirs].kind) {
                (ConstantKind::Aggregate(a), ConstantKind::Aggregate(b)) => all(a, b),
                (
                    ConstantKind::Expr(op, flags, a),
                    ConstantKind::Expr(their_op, their_flags, b),
                ) => (op, flags) == (their_op, their_flags) && all(a, b),
                (a, b) => a == b,
            }
    }
}

impl Function {
    /// Whether the signatures and bodies are the same. Names and annotations do not count.
    pub fn same_code(&self, other: &Self) -> bool {
        if self.inst_count() != other.inst_count()
            || self.result != other.result
            || !self.params.iter().map(|p| p.ty).eq(other.params.iter().map(|p| p.ty))
        {
            return false;
        }
        let pairs = || self.all_insts().zip(other.all_insts());
        let shape = |f: &Self, i: Inst| (f.op(i), f.flags(i), f.type_of(i), f.operands(i).len());
        if !pairs().all(|(ours, theirs)| shape(self, ours) == shape(other, theirs)) {
            return false;
        }
        let mut insts = SecondaryMap::<Inst, Option<Inst>>::with_capacity(self.inst_bound());
        pairs().for_each(|(ours, theirs)| insts[ours] = Some(theirs));
        let mut blocks = SecondaryMap::<Block, Option<Block>>::new();
        self.blocks().zip(other.blocks()).for_each(|(ours, theirs)| blocks[ours] = Some(theirs));
        let same = |(&ours, &theirs): (&Value, &Value)| match (ours, theirs) {
            (Value::Inst(ours), Value::Inst(theirs)) => insts[ours] == Some(theirs),
            (Value::Block(ours), Value::Block(theirs)) => blocks[ours] == Some(theirs),
            _ => self.constants.same_constant(ours, &other.constants, theirs),
        };
        pairs().all(|(a, b)| self.operands(a).iter().zip(other.operands(b)).all(same))
    }
}

impl Module {
    /// Whether both define the same functions, each with the [same code](Function::same_code).
    pub fn same_code(&self, other: &Self) -> bool {
        self.definitions().count() == other.definitions().count()
            && self.definitions().all(|(name, function)| {
                other.functions.get(name).is_some_and(|theirs| function.same_code(theirs))
            })
    }
}
