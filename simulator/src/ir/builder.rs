//! Adding instructions at a position, with their result types worked out.

use smallvec::SmallVec;

use super::{
    Align, BinaryOp, Block, CastOp, Flags, FloatPredicate, Function, Inst, IntPredicate, Intrinsic,
    Lane, Op, Position, Type, Value,
};

/// Adds instructions, in order, at one position. It folds and checks nothing.
pub struct Builder<'f> {
    /// The function being built.
    pub function: &'f mut Function,
    /// Where the next instruction goes.
    pub position: Position,
}

impl Function {
    /// A builder at a position.
    #[inline]
    pub fn at(&mut self, position: Position) -> Builder<'_> {
        Builder { function: self, position }
    }

    /// A builder just before an instruction.
    #[inline]
    pub fn before(&mut self, inst: Inst) -> Builder<'_> {
        self.at(Position::Before(inst))
    }
}

impl Builder<'_> {
    /// Any instruction.
    #[inline]
    pub fn inst(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let inst = self.function.create_inst(op, ty, operands);
        self.function.place(inst, self.position);
        inst
    }

    /// Any instruction, as a value.
    #[inline]
    pub fn value(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.inst(op, ty, operands).into()
    }

    /// Any instruction with flags, as a value.
    #[inline]
    pub fn flagged(&mut self, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Value {
        let inst = self.inst(op, ty, operands);
        self.function.set_flags(inst, flags);
        inst.into()
    }

    /// A binary operation.
    #[inline]
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.value(Op::Binary(op), self.function.type_of(left), &[left, right])
    }

    /// A binary operation with the same integer on the right of every lane.
    pub fn binary_int(&mut self, op: BinaryOp, left: Value, right: i64) -> Value {
        let right = self.function.constants.int(self.function.type_of(left), right);
        self.binary(op, left, right)
    }

    /// `icmp`.
    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.compare(Op::ICmp(predicate), left, right)
    }

    /// `fcmp`.
    pub fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        self.compare(Op::FCmp(predicate), left, right)
    }

    fn compare(&mut self, op: Op, left: Value, right: Value) -> Value {
        self.value(op, self.function.type_of(left).with_element(Type::I1), &[left, right])
    }

    /// A conversion; the value itself if it has the type already.
    #[inline]
    pub fn cast(&mut self, op: CastOp, value: Value, ty: Type) -> Value {
        if self.function.type_of(value) == ty {
            value
        } else {
            self.value(Op::Cast(op), ty, &[value])
        }
    }

    /// `bitcast`; the value itself if it has the type already.
    #[inline]
    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        self.cast(CastOp::BitCast, value, ty)
    }

    /// `select`.
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.value(Op::Select, self.function.type_of(if_true), &[condition, if_true, if_false])
    }

    /// `extractelement`.
    pub fn extract_element(&mut self, vector: Value, index: Value) -> Value {
        self.value(Op::ExtractElement, self.function.type_of(vector).element(), &[vector, index])
    }

    /// `insertelement`.
    pub fn insert_element(&mut self, vector: Value, element: Value, index: Value) -> Value {
        self.value(Op::InsertElement, self.function.type_of(vector), &[vector, element, index])
    }

    /// `shufflevector`, with a mask that is defined in every lane.
    pub fn shuffle(&mut self, a: Value, b: Value, mask: impl IntoIterator<Item = u32>) -> Value {
        let mask: SmallVec<Lane, 32> = mask.into_iter().map(|i| Lane::Bits(i.into())).collect();
        let lanes = mask.len() as u32;
        let mask = self.function.constants.from_lanes(Type::I32.vector(lanes), mask);
        let ty = self.function.type_of(a).element().vector(lanes);
        self.value(Op::ShuffleVector, ty, &[a, b, mask])
    }

    /// `extractvalue` of one member.
    pub fn extract_value(&mut self, aggregate: Value, index: u32) -> Value {
        let ty = self.function.type_of(aggregate).member(index.into()).expect("such a member");
        self.value(Op::ExtractValue, ty, &[aggregate, Value::i32(index as i32)])
    }

    /// `insertvalue` of one member.
    pub fn insert_value(&mut self, aggregate: Value, member: Value, index: u32) -> Value {
        let ty = self.function.type_of(aggregate);
        self.value(Op::InsertValue, ty, &[aggregate, member, Value::i32(index as i32)])
    }

    /// `load`, aligned to `align` bytes.
    pub fn load(&mut self, ty: Type, pointer: Value, align: u64) -> Value {
        self.value(Op::Load { align: Align::new(align) }, ty, &[pointer])
    }

    /// `store`, aligned to `align` bytes.
    pub fn store(&mut self, value: Value, pointer: Value, align: u64) -> Inst {
        self.inst(Op::Store { align: Align::new(align) }, Type::VOID, &[value, pointer])
    }

    /// A phi with the inputs known so far.
    pub fn phi(&mut self, ty: Type, incoming: &[(Value, Block)]) -> Inst {
        let operands: SmallVec<Value, 8> =
            incoming.iter().flat_map(|&(value, block)| [value, block.into()]).collect();
        self.inst(Op::Phi, ty, &operands)
    }

    /// A call to a GenX intrinsic.
    #[inline]
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, ty: Type, arguments: &[Value]) -> Value {
        self.value(Op::Intrinsic(intrinsic), ty, arguments)
    }

    /// A call that returns `ty`. A callee is usually made by [`super::Constants::symbol`].
    pub fn call(&mut self, callee: Value, ty: Type, arguments: &[Value]) -> Inst {
        let mut operands = SmallVec::<Value, 8>::from(arguments);
        operands.push(callee);
        self.inst(Op::Call, ty, &operands)
    }

    /// `br` to one block.
    pub fn br(&mut self, target: Block) -> Inst {
        self.inst(Op::Br, Type::VOID, &[target.into()])
    }

    /// `br` on a condition.
    pub fn cond_br(&mut self, condition: Value, if_true: Block, if_false: Block) -> Inst {
        self.inst(Op::CondBr, Type::VOID, &[condition, if_true.into(), if_false.into()])
    }

    /// `ret`.
    pub fn ret(&mut self, value: Option<Value>) -> Inst {
        self.inst(Op::Ret, Type::VOID, value.as_slice())
    }
}
