//! A function's storage, and the ways to read it. `edit` changes it.

use std::iter::successors;
use std::ops::Range;
use std::sync::Arc;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap};

use super::uses::{UseLink, UseList};
use super::{
    Annotations, Attributes, Block, Constants, Flags, Inst, Intrinsic, Name, Op, Type, TypeKind,
    Value,
};

/// A parameter of a function.
#[derive(Clone, Debug)]
pub struct Param {
    /// Its type.
    pub ty: Type,
    /// Its name; empty if it is numbered.
    pub name: Name,
    /// Its attributes.
    pub attributes: Attributes,
    pub(super) uses: UseList,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct InstData {
    pub op: Op,
    pub flags: Flags,
    pub ty: Type,
    pub first_operand: u32,
    pub operand_count: u32,
    pub uses: UseList,
    pub block: PackedOption<Block>,
    pub prev: PackedOption<Inst>,
    pub next: PackedOption<Inst>,
}

impl InstData {
    #[inline]
    pub fn slots(&self) -> Range<usize> {
        let first = self.first_operand as usize;
        first..first + self.operand_count as usize
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BlockData {
    pub first: PackedOption<Inst>,
    pub last: PackedOption<Inst>,
    pub prev: PackedOption<Block>,
    pub next: PackedOption<Block>,
    pub uses: UseList,
}

/// A definition or, without blocks, a declaration. Its name is its key in the module.
///
/// Handles stay valid for the life of the function, and in its clones: an erased instruction is
/// only unlinked.
#[derive(Clone, Debug)]
pub struct Function {
    /// The type that it returns.
    pub result: Type,
    /// Whether it takes `...`.
    pub variadic: bool,
    /// What decorates its header.
    pub header: Annotations,
    /// The constants of its body.
    pub constants: Constants,
    pub(super) params: Vec<Param>,
    pub(super) insts: PrimaryMap<Inst, InstData>,
    pub(super) blocks: PrimaryMap<Block, BlockData>,
    pub(super) first_block: PackedOption<Block>,
    pub(super) last_block: PackedOption<Block>,
    pub(super) live_insts: u32,
    pub(super) operands: Vec<Value>,
    /// Parallel to `operands`.
    pub(super) links: Vec<UseLink>,
    pub(super) inst_names: SecondaryMap<Inst, Name>,
    pub(super) block_names: SecondaryMap<Block, Name>,
    pub(super) annotations: SecondaryMap<Inst, Option<Arc<Annotations>>>,
}

impl Function {
    /// A declaration, to which blocks can be added.
    pub fn new(result: Type, params: &[Type]) -> Self {
        let mut function = Self {
            result,
            variadic: false,
            header: Annotations::default(),
            constants: Constants::default(),
            params: Vec::with_capacity(params.len()),
            insts: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            first_block: None.into(),
            last_block: None.into(),
            live_insts: 0,
            operands: Vec::new(),
            links: Vec::new(),
            inst_names: SecondaryMap::new(),
            block_names: SecondaryMap::new(),
            annotations: SecondaryMap::new(),
        };
        for &ty in params {
            function.add_param(ty);
        }
        function
    }

    /// Whether it has no body.
    #[inline]
    pub fn is_declaration(&self) -> bool {
        self.first_block.is_none()
    }

    /// Its parameters.
    #[inline]
    pub fn params(&self) -> &[Param] {
        &self.params
    }

    /// Its function type.
    pub fn signature(&self) -> Type {
        let params: smallvec::SmallVec<Type, 8> = self.params.iter().map(|p| p.ty).collect();
        let (result, variadic) = (self.result, self.variadic);
        Type::new(TypeKind::Function { result, params: &params, variadic })
    }

    /// The first block of a definition.
    #[inline]
    pub fn entry(&self) -> Block {
        self.first_block.expect("a definition")
    }

    /// The blocks, in layout order.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = Block> + Clone {
        successors(self.first_block.expand(), |&block| self.next_block(block))
    }

    /// The block laid out after this one.
    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].next.expand()
    }

    /// The block laid out before this one.
    #[inline]
    pub fn prev_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].prev.expand()
    }

    /// Whether a block is laid out, rather than erased or not yet placed.
    #[inline]
    pub fn has_block(&self, block: Block) -> bool {
        self.blocks[block].prev.is_some() || self.first_block.expand() == Some(block)
    }

    /// The instructions of a block, in order.
    #[inline]
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> + Clone {
        successors(self.first_inst(block), |&inst| self.next_inst(inst))
    }

    /// Every instruction, in layout order.
    #[inline]
    pub fn all_insts(&self) -> impl Iterator<Item = Inst> + Clone {
        self.blocks().flat_map(|block| self.insts(block))
    }

    /// How many instructions are in blocks.
    #[inline]
    pub fn inst_count(&self) -> usize {
        self.live_insts as usize
    }

    /// One more than the highest instruction index: the size of a side table.
    #[inline]
    pub fn inst_bound(&self) -> usize {
        self.insts.len()
    }

    /// One more than the highest block index: the size of a side table.
    #[inline]
    pub fn block_bound(&self) -> usize {
        self.blocks.len()
    }

    /// The first instruction of a block.
    #[inline]
    pub fn first_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].first.expand()
    }

    /// The last instruction of a block.
    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].last.expand()
    }

    /// The next instruction in the same block.
    #[inline]
    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].next.expand()
    }

    /// The previous instruction in the same block.
    #[inline]
    pub fn prev_inst(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].prev.expand()
    }

    /// The block that holds an instruction; none once it is erased.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Option<Block> {
        self.insts[inst].block.expand()
    }

    /// The terminator of a block, if it has one yet.
    #[inline]
    pub fn terminator(&self, block: Block) -> Option<Inst> {
        self.last_inst(block).filter(|&inst| self.op(inst).is_terminator())
    }

    /// The phis at the top of a block.
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> + Clone {
        self.insts(block).take_while(|&inst| self.op(inst) == Op::Phi)
    }

    /// The first instruction of a block that is not a phi.
    pub fn first_non_phi(&self, block: Block) -> Option<Inst> {
        self.insts(block).find(|&inst| self.op(inst) != Op::Phi)
    }

    /// The target of each edge that leaves a block.
    #[inline]
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone {
        let operands = self.terminator(block).map_or(&[][..], |inst| self.operands(inst));
        operands.iter().filter_map(|operand| operand.as_block())
    }

    /// The source of each edge that enters a block, in no particular order.
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> + Clone {
        self.users(block)
            .filter(|&user| self.op(user).is_terminator())
            .filter_map(|user| self.block_of(user))
    }

    /// What an instruction does.
    #[inline]
    pub fn op(&self, inst: Inst) -> Op {
        self.insts[inst].op
    }

    /// An instruction's flags.
    #[inline]
    pub fn flags(&self, inst: Inst) -> Flags {
        self.insts[inst].flags
    }

    /// An instruction's operands, as its [`Op`] lists them.
    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        &self.operands[self.insts[inst].slots()]
    }

    /// One operand.
    #[inline]
    pub fn operand(&self, inst: Inst, index: usize) -> Value {
        self.operands(inst)[index]
    }

    /// The type of a value; `void` for an instruction without a result.
    #[inline]
    pub fn type_of(&self, value: impl Into<Value>) -> Type {
        match value.into() {
            Value::Inst(inst) => self.insts[inst].ty,
            Value::Arg(index) => self.params[index as usize].ty,
            constant => self.constants.type_of(constant).unwrap_or(Type::LABEL),
        }
    }

    /// The instruction that defines a value, if it has this opcode.
    #[inline]
    pub fn defined_by(&self, value: Value, op: Op) -> Option<Inst> {
        value.as_inst().filter(|&inst| self.op(inst) == op)
    }

    /// The opcode and operands of an instruction or a constant expression.
    #[inline]
    pub fn expression(&self, value: Value) -> Option<(Op, &[Value])> {
        match (value, self.constants.kind(value)) {
            (Value::Inst(inst), _) => Some((self.op(inst), self.operands(inst))),
            (_, Some(super::ConstantKind::Expr(op, _, operands))) => Some((*op, operands)),
            _ => None,
        }
    }

    /// The call that defines a value, if it is to this intrinsic.
    #[inline]
    pub fn intrinsic_call(&self, value: Value, intrinsic: Intrinsic) -> Option<Inst> {
        self.defined_by(value, Op::Intrinsic(intrinsic))
    }

    /// The inputs of a phi, each with the block that it comes from.
    pub fn incoming(&self, phi: Inst) -> impl Iterator<Item = (Value, Block)> + Clone {
        let pairs = self.operands(phi).as_chunks::<2>().0.iter();
        pairs.filter_map(|pair| Some((pair[0], pair[1].as_block()?)))
    }

    /// The input of a phi on the edge from a block.
    pub fn incoming_from(&self, phi: Inst, from: Block) -> Option<Value> {
        self.incoming(phi).find(|&(_, block)| block == from).map(|(value, _)| value)
    }

    /// The arguments of a call, without its callee.
    #[inline]
    pub fn arguments(&self, call: Inst) -> &[Value] {
        match (self.op(call), self.operands(call)) {
            (Op::Call, [arguments @ .., _]) | (_, arguments) => arguments,
        }
    }

    /// The function type that a call spells out, or else the one that it implies.
    pub fn call_signature(&self, call: Inst) -> Type {
        self.annotations(call).and_then(|annotations| annotations.signature).unwrap_or_else(|| {
            let params: smallvec::SmallVec<Type, 8> =
                self.arguments(call).iter().map(|&argument| self.type_of(argument)).collect();
            let result = self.type_of(call);
            Type::new(TypeKind::Function { result, params: &params, variadic: false })
        })
    }

    /// The name of the function that an [`Op::Call`] calls directly.
    pub fn callee_name(&self, call: Inst) -> Option<&Name> {
        let callee = self.operands(call).last().filter(|_| self.op(call) == Op::Call)?;
        self.constants.as_symbol(*callee)
    }

    /// Whether an instruction must stay though nothing uses it. Every [`Op::Call`] must.
    #[inline]
    pub fn has_side_effects(&self, inst: Inst) -> bool {
        match self.op(inst) {
            Op::Store { .. } | Op::Call | Op::Carried(..) => true,
            Op::Load { .. } => self.flags(inst).contains(Flags::VOLATILE),
            Op::Intrinsic(intrinsic) => intrinsic.has_side_effects(),
            op => op.is_terminator(),
        }
    }

    /// The name of an instruction, parameter or block; empty if it is numbered.
    pub fn name_of(&self, value: impl Into<Value>) -> &str {
        match value.into() {
            Value::Inst(inst) => &self.inst_names[inst],
            Value::Block(block) => &self.block_names[block],
            Value::Arg(index) => &self.params[index as usize].name,
            _ => "",
        }
    }

    /// What decorates an instruction.
    #[inline]
    pub fn annotations(&self, inst: Inst) -> Option<&Annotations> {
        self.annotations[inst].as_deref()
    }
}
