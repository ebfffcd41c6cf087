//! The webs of resume masks (RM) in one function. A web gets no register: it only says at which
//! join the channels that a goto switches off will wait.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap, entity_impl};
use smallvec::SmallVec;

use super::MaskUse;
use crate::ir::{Block, CastOp, Function, Inst, Intrinsic, Op, Type, Use, Value};

/// The resume masks that are connected to one another.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Web(u32);
entity_impl!(Web, "web");

#[derive(Default)]
struct Ends {
    gotos: SmallVec<Inst, 2>,
    joins: SmallVec<Inst, 1>,
}

/// Every web of a function.
pub struct ResumeMasks<'a> {
    function: &'a Function,
    /// The web of each goto and join, and of each phi and extraction between them.
    members: SecondaryMap<Inst, PackedOption<Web>>,
    webs: PrimaryMap<Web, Ends>,
}

impl<'a> ResumeMasks<'a> {
    /// Finds the webs.
    pub fn find(function: &'a Function) -> Self {
        let mut masks = Self { function, members: SecondaryMap::new(), webs: PrimaryMap::new() };
        for inst in function.all_insts() {
            if matches!(function.op(inst), Op::Intrinsic(Intrinsic::Goto | Intrinsic::Join))
                && masks.members[inst].is_none()
            {
                masks.members.resize(function.inst_bound());
                masks.grow_from(inst);
            }
        }
        masks
    }

    fn grow_from(&mut self, seed: Inst) {
        let (function, web) = (self.function, self.webs.push(Ends::default()));
        let mut pending: SmallVec<Inst, 8> = SmallVec::from([seed]);
        while let Some(inst) = pending.pop() {
            if self.members[inst].is_some() {
                continue;
            }
            self.members[inst] = web.into();
            match function.op(inst) {
                Op::Intrinsic(Intrinsic::Goto) => self.webs[web].gotos.push(inst),
                Op::Intrinsic(Intrinsic::Join) => self.webs[web].joins.push(inst),
                _ => {}
            }
            for (index, operand) in function.operands(inst).iter().enumerate() {
                if takes_mask(function, Use { user: inst, index }) {
                    pending.extend(operand.as_inst().filter(|&it| can_be_mask(function, it)));
                }
            }
            if can_be_mask(function, inst) {
                let users = function.uses(inst).filter(|&at| takes_mask(function, at));
                pending.extend(users.map(|at| at.user));
            }
        }
    }

    /// Every web.
    pub fn webs(&self) -> impl ExactSizeIterator<Item = Web> + use<> {
        self.webs.keys()
    }

    /// The web of a goto, of a join, or of what carries a mask between them.
    pub fn web(&self, inst: Inst) -> Option<Web> {
        self.members[inst].expand()
    }

    /// The type of a web's masks.
    pub fn type_of(&self, web: Web) -> Type {
        let Ends { gotos, joins } = &self.webs[web];
        let call = gotos.first().unwrap_or_else(|| &joins[0]);
        self.function.type_of(self.function.operand(*call, 1))
    }

    /// The join at which a web's channels wait, if it has exactly one.
    pub fn join(&self, web: Web) -> Option<Inst> {
        if let [join] = self.webs[web].joins[..] { Some(join) } else { None }
    }

    /// What is wanted of an operand, if it is a resume mask.
    pub fn use_at(&self, at: Use) -> Option<MaskUse> {
        let function = self.function;
        let mask = function.operand(at.user, at.index).as_inst()?;
        self.web(mask).filter(|_| can_be_mask(function, mask))?;
        Some(match function.op(at.user) {
            Op::Intrinsic(Intrinsic::Goto | Intrinsic::Join) if at.index == 1 => MaskUse::Current,
            Op::Phi | Op::ExtractValue => MaskUse::Carried,
            _ if !function.is_used(at.user) && !function.has_side_effects(at.user) => {
                MaskUse::Carried
            }
            _ => MaskUse::Data,
        })
    }

    /// Each branch of a goto or join that, when taken, jumps over a join at which channels may be
    /// waiting, with that join's web. A join is jumped over if it leads to the target without
    /// going round a loop, for then it comes first in every layout.
    pub fn skipped_joins(&self) -> Vec<(Inst, Web)> {
        let (function, mut skipped) = (self.function, Vec::new());
        if self.webs.is_empty() {
            return skipped;
        }
        let mut ranks = SecondaryMap::<Block, usize>::with_capacity(function.block_bound());
        for (rank, &block) in function.reverse_postorder().iter().enumerate() {
            ranks[block] = rank;
        }
        let (mut waiting, mut beyond) = (Flood::default(), Flood::default());
        for (web, ends) in &self.webs {
            let Some(home) = self.join(web).and_then(|join| function.block_of(join)) else {
                continue;
            };
            let gotos = ends.gotos.iter().filter_map(|&goto| function.block_of(goto));
            waiting.fill(function, gotos.filter(|&it| it != home), |_, to| to != home);
            let mut branches = (waiting.order.iter())
                .filter_map(|&block| branch_of(function, block))
                .filter_map(|(_, branch, target)| {
                    let target = join_at(function, target)
                        .and_then(|it| function.block_of(it))
                        .unwrap_or(target);
                    (ranks[target] > ranks[home]).then_some((branch, target))
                })
                .peekable();
            if branches.peek().is_some() {
                beyond.fill(function, [home], |from, to| ranks[to] > ranks[from]);
                let past = branches.filter(|&(_, target)| beyond.seen.contains(target));
                skipped.extend(past.map(|(branch, _)| (branch, web)));
            }
        }
        skipped
    }
}

/// The blocks that can be reached from some others.
#[derive(Default)]
struct Flood {
    seen: EntitySet<Block>,
    order: SmallVec<Block, 16>,
}

impl Flood {
    fn fill(
        &mut self,
        function: &Function,
        starts: impl IntoIterator<Item = Block>,
        follows: impl Fn(Block, Block) -> bool,
    ) {
        self.seen.clear();
        self.order.clear();
        self.order.extend(starts.into_iter().filter(|&block| self.seen.insert(block)));
        let mut done = 0;
        while let Some(&from) = self.order.get(done) {
            let next = function.successors(from).filter(|&to| follows(from, to));
            self.order.extend(next.filter(|&to| self.seen.insert(to)));
            done += 1;
        }
    }
}

/// Whether an instruction's result can be a resume mask, or a goto's whole result.
fn can_be_mask(function: &Function, inst: Inst) -> bool {
    match function.op(inst) {
        Op::Intrinsic(Intrinsic::Goto) | Op::Phi => true,
        Op::ExtractValue => {
            function.operands(inst)[1..] == [Value::i32(1)] && function.type_of(inst).is_vector()
        }
        _ => false,
    }
}

fn takes_mask(function: &Function, at: Use) -> bool {
    match function.op(at.user) {
        Op::Intrinsic(Intrinsic::Goto | Intrinsic::Join) => at.index == 1,
        _ => can_be_mask(function, at.user),
    }
}

/// The goto or join on whose outcome a block branches, the branch, and where it goes when no
/// channel is left.
pub fn branch_of(function: &Function, block: Block) -> Option<(Inst, Inst, Block)> {
    let branch = function.terminator(block).filter(|&last| function.op(last) == Op::CondBr)?;
    let outcome = function.defined_by(function.operand(branch, 0), Op::ExtractValue)?;
    let call = function.operand(outcome, 0).as_inst()?;
    matches!(function.op(call), Op::Intrinsic(Intrinsic::Goto | Intrinsic::Join)).then_some((
        call,
        branch,
        function.operand(branch, 1).as_block()?,
    ))
}

/// The join that a jump to a block lands on. The block may be an empty one that splits the edge.
pub fn join_at(function: &Function, block: Block) -> Option<Inst> {
    let emits_code = |&inst: &Inst| {
        !matches!(function.op(inst), Op::Phi | Op::Cast(CastOp::BitCast))
            && !function.callee_name(inst).is_some_and(|name| name.starts_with("llvm.dbg."))
    };
    let mut first = function.insts(block).find(emits_code)?;
    if function.op(first) == Op::Br && function.predecessors(block).count() == 1 {
        first = function.insts(function.operand(first, 0).as_block()?).find(emits_code)?;
    }
    function.intrinsic_call(first.into(), Intrinsic::Join)
}
