//! Terms: bit vectors of at most 64 bits, shared and normalized as they are built.
//!
//! Every term is total: it has one value for each value of its unknowns. Undef, poison and
//! undefined behaviour are further terms beside it. A term is younger than its arguments.

mod algebra;
mod bits;
mod cases;
mod facts;
mod logic;

use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use smallvec::SmallVec;

pub(super) use cases::Cases;
pub(super) use facts::Facts;

use crate::exec::lane::{Operation, Status, ones, signed};
use crate::exec::scramble;
use crate::ir::Flags;
use crate::lower::LaneOp;
use algebra::Form;

/// An index into [`Terms`]. The first 128 are all zeros and all ones, at each width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Term(u32);

impl Term {
    pub const FALSE: Self = Self::zero(1);
    pub const TRUE: Self = Self::ones(1);
    const BUILT_IN: usize = 128;

    pub const fn zero(width: u32) -> Self {
        Self(width - 1)
    }

    pub const fn ones(width: u32) -> Self {
        Self(63 + width)
    }

    pub const fn is_zero(self) -> bool {
        self.0 < 64
    }

    pub const fn is_ones(self) -> bool {
        self.0 >> 6 == 1
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// One of the three things that are known of each bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Plane {
    Value,
    Undef,
    Poison,
}

/// A function of which nothing is known, except that equal arguments give equal results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Unknown {
    /// A lane of the entry function's arguments, by its offset in a [`crate::exec::World`].
    Argument { offset: u32, pointer: bool },
    /// Where an object lies, which is a multiple of `1 << align`.
    Address { object: u32, align: u8, on_stack: bool },
    /// A value that the prover names: what a `freeze` chose, or what a loop carries.
    Variable(u32),
    /// The byte at an address: at first or, with a second argument, after that event.
    Memory(Plane),
    /// Whether two addresses lie in one object of the caller's.
    SameObject,
    /// A number for a pair. Only finitely many are needed, so it can stand for the pair itself.
    Pair,
    /// A lane of what a call returns, from a number for all that it depends on.
    Result(u32),
    /// Whether the caller's buffers are as the search for inputs makes them.
    PlainBuffers,
}

/// What a term computes from its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Constant(u64),
    Unknown(Unknown),
    /// Bits from this one upward.
    Extract(u8),
    /// Its arguments side by side, the first lowest.
    Concat,
    SignExtend,
    /// The argument after the first that the first names; the last if there is none.
    Pick,
    /// As the concrete executor computes it, but 0 where that gives poison or stops.
    Lane(LaneOp, Flags),
    /// Whether the concrete executor gives poison, for a result of this width.
    Poisons(LaneOp, Flags, u8),
}

impl Op {
    pub const fn plain(op: LaneOp) -> Self {
        Self::Lane(op, Flags::empty())
    }
}

/// The addresses that a term's value is computed from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Provenance {
    None,
    Global,
    Stack,
}

#[derive(Clone, Debug)]
struct Node {
    op: Op,
    width: u8,
    provenance: Provenance,
    args: Range<u32>,
    facts: Facts,
    /// A Bloom filter of the unknowns that it depends on.
    support: u64,
    form: Option<Form>,
    /// Its complement, once that has been asked for.
    complement: Option<Term>,
}

pub(super) type Args = SmallVec<Term, 8>;

/// All the terms of one proof.
pub(super) struct Terms {
    nodes: Vec<Node>,
    args: Vec<Term>,
    atoms: Vec<(Term, u64)>,
    /// Each term with its hash: that of its form if it has one, and else of its structure.
    table: HashTable<(u64, Term)>,
}

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Self {
            nodes: Vec::new(),
            args: Vec::new(),
            atoms: Vec::new(),
            table: HashTable::new(),
        };
        for (all, width) in
            [0, u64::MAX].into_iter().flat_map(|all| (1..=64).map(move |w| (all, w)))
        {
            let bits = all & ones(width);
            terms.push(Op::Constant(bits), width, &[], Facts::exactly(bits, width));
        }
        terms
    }
}

impl Terms {
    /// Forgets every term, keeping the allocations unless they have grown large.
    pub fn clear(&mut self) {
        if self.table.capacity() > 1 << 16 {
            *self = Self::default();
        }
        self.nodes.truncate(Term::BUILT_IN);
        self.args.clear();
        self.atoms.clear();
        self.table.clear();
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Roughly the memory that they take.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.args[..]) + size_of_val(&self.atoms[..])
    }

    fn node(&self, term: Term) -> &Node {
        &self.nodes[term.index()]
    }

    pub fn op(&self, term: Term) -> Op {
        self.node(term).op
    }

    pub fn width(&self, term: Term) -> u32 {
        self.node(term).width.into()
    }

    pub fn args(&self, term: Term) -> &[Term] {
        let args = &self.node(term).args;
        &self.args[args.start as usize..args.end as usize]
    }

    pub fn facts(&self, term: Term) -> Facts {
        self.node(term).facts
    }

    pub fn provenance(&self, term: Term) -> Provenance {
        self.node(term).provenance
    }

    /// Whether `whole` seems to depend on every unknown that `part` does.
    pub fn seems_within(&self, part: Term, whole: Term) -> bool {
        self.node(part).support & !self.node(whole).support == 0
    }

    pub fn as_constant(&self, term: Term) -> Option<u64> {
        match self.op(term) {
            Op::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    /// `bits`, truncated.
    pub fn constant(&mut self, width: u32, bits: u64) -> Term {
        match bits & ones(width) {
            0 => Term::zero(width),
            bits if bits == ones(width) => Term::ones(width),
            bits => self.intern(Op::Constant(bits), width, &[]),
        }
    }

    /// A constant as wide as `like`.
    pub fn number(&mut self, like: Term, bits: u64) -> Term {
        self.constant(self.width(like), bits)
    }

    pub fn unknown(&mut self, unknown: Unknown, width: u32, args: &[Term]) -> Term {
        self.intern(Op::Unknown(unknown), width, args)
    }

    /// An operation without rules of its own. It is folded if its operands leave one answer.
    pub fn opaque(&mut self, op: Op, width: u32, args: &[Term]) -> Term {
        let constants: Option<SmallVec<u64, 3>> =
            args.iter().map(|&arg| self.as_constant(arg)).collect();
        if let Some(values) = constants {
            let (bits, is_certain) = self.compute(op, width, args, |index| values[index]);
            if is_certain {
                return self.constant(width, bits);
            }
        }
        self.intern(op, width, args)
    }

    fn intern(&mut self, op: Op, width: u32, args: &[Term]) -> Term {
        let hash = FixedState::default().hash_one((op, width, args));
        let same = |&(other, term): &(u64, Term)| {
            other == hash && (self.op(term), self.width(term), self.args(term)) == (op, width, args)
        };
        match self.table.find(hash, same) {
            Some(&(_, term)) => term,
            None => self.insert(hash, op, width, args).unwrap_or_else(|constant| constant),
        }
    }

    /// A new term or else, if its arguments leave it one value, that constant.
    fn insert(&mut self, hash: u64, op: Op, width: u32, args: &[Term]) -> Result<Term, Term> {
        let facts = self.derive_facts(op, width, args);
        if !args.is_empty() && facts.is_exact(width) {
            return Err(self.constant(width, facts.ones));
        }
        let term = self.push(op, width, args, facts);
        self.table.insert_unique(hash, (hash, term), |entry| entry.0);
        Ok(term)
    }

    fn push(&mut self, op: Op, width: u32, args: &[Term], facts: Facts) -> Term {
        let term = Term(self.nodes.len() as u32);
        let provenance = match op {
            Op::Unknown(Unknown::Address { on_stack: true, .. }) => Provenance::Stack,
            Op::Unknown(Unknown::Address { .. }) => Provenance::Global,
            Op::Unknown(_)
            | Op::Poisons(..)
            | Op::Lane(LaneOp::Eq | LaneOp::Ult | LaneOp::Slt, _) => Provenance::None,
            _ => {
                let sources = args[usize::from(op == Op::Pick)..].iter();
                sources.map(|&arg| self.provenance(arg)).max().unwrap_or(Provenance::None)
            }
        };
        let own = u64::from(matches!(op, Op::Unknown(_))) << (scramble(term.0.into()) & 63);
        let support = args.iter().fold(own, |all, &arg| all | self.node(arg).support);
        let first = self.args.len() as u32;
        self.args.extend_from_slice(args);
        self.nodes.push(Node {
            op,
            width: width as u8,
            provenance,
            args: first..self.args.len() as u32,
            facts,
            support,
            form: None,
            complement: None,
        });
        term
    }

    /// The value of a term that is no unknown, from that of each argument by its position.
    #[inline]
    pub fn apply(&self, term: Term, value: impl Fn(usize) -> u64) -> u64 {
        self.compute(self.op(term), self.width(term), self.args(term), value).0
    }

    /// As [`Self::apply`], on many inputs at once. The common operations get a loop each.
    pub fn apply_to_rows<const N: usize>(&self, term: Term, rows: &[&[u64; N]]) -> [u64; N] {
        let (width, args) = (self.width(term), self.args(term));
        macro_rules! each_of {
            ($($pattern:pat => $op:expr,)*) => {
                match self.op(term) {
                    $($pattern => std::array::from_fn(|at| {
                        self.compute($op, width, args, |arg| rows[arg][at]).0
                    }),)*
                }
            };
        }
        each_of! {
            Op::Constant(bits) => Op::Constant(bits),
            Op::Extract(low) => Op::Extract(low),
            Op::Concat => Op::Concat,
            Op::Pick => Op::Pick,
            Op::Lane(LaneOp::Add, _) => Op::plain(LaneOp::Add),
            Op::Lane(LaneOp::And, _) => Op::plain(LaneOp::And),
            Op::Lane(LaneOp::Xor, _) => Op::plain(LaneOp::Xor),
            Op::Lane(LaneOp::Eq, _) => Op::plain(LaneOp::Eq),
            other => other,
        }
    }

    /// A result, and whether no execution could give another.
    #[expect(clippy::inline_always, reason = "each loop over samples folds its own operation")]
    #[inline(always)]
    fn compute(
        &self,
        op: Op,
        width: u32,
        args: &[Term],
        value: impl Fn(usize) -> u64,
    ) -> (u64, bool) {
        let evaluate = |op, flags, to| {
            let operands = [0, 1, 2].map(|at| if at < args.len() { value(at) } else { 0 });
            Operation { op, flags, from: self.width(args[0]), to }.evaluate(operands)
        };
        let bits = match op {
            Op::Constant(bits) => bits,
            Op::Unknown(_) => unreachable!("an unknown has no value of its own"),
            Op::Extract(low) => value(0) >> low,
            Op::Concat => (0..args.len())
                .rev()
                .fold(0, |high: u64, at| high.wrapping_shl(self.width(args[at])) | value(at)),
            Op::SignExtend => signed(value(0), self.width(args[0])) as u64,
            Op::Pick => value(1 + value(0).min(args.len() as u64 - 2) as usize),
            Op::Lane(op, flags) => match evaluate(op, flags, width) {
                (bits, Status::Exact) => bits,
                (_, Status::Poison | Status::Undefined) => 0,
                (bits, _) => return (bits, false),
            },
            Op::Poisons(op, flags, to) => {
                matches!(evaluate(op, flags, to.into()).1, Status::Poison | Status::MaybePoison)
                    .into()
            }
        };
        (bits & ones(width), true)
    }

    /// A term with each argument replaced, and normalized again.
    pub fn rebuild(&mut self, term: Term, args: &[Term]) -> Term {
        if self.args(term) == args {
            return term;
        }
        let width = self.width(term);
        match self.op(term) {
            Op::Unknown(unknown) => self.unknown(unknown, width, args),
            Op::Extract(low) => self.extract(args[0], low.into(), width),
            Op::Concat => self.concat(args),
            Op::SignExtend => self.sign_extend(args[0], width),
            Op::Pick => self.pick(args[0], &args[1..]),
            Op::Lane(LaneOp::Add, _) => self.add(args[0], args[1]),
            Op::Lane(LaneOp::Sub, _) => self.sub(args[0], args[1]),
            Op::Lane(LaneOp::Mul, _) => self.mul(args[0], args[1]),
            Op::Lane(LaneOp::And, _) => self.and(args[0], args[1]),
            Op::Lane(LaneOp::Xor, _) => self.xor(args[0], args[1]),
            Op::Lane(LaneOp::Eq, _) => self.eq(args[0], args[1]),
            Op::Lane(op @ (LaneOp::Ult | LaneOp::Slt), _) => self.less(op, args[0], args[1]),
            Op::Lane(op @ (LaneOp::Shl | LaneOp::LShr | LaneOp::AShr), _) => {
                self.shift(op, args[0], args[1])
            }
            op => self.commuted(op, width, args),
        }
    }

    /// As [`Self::opaque`], with the first two operands in order if they commute.
    pub fn commuted(&mut self, op: Op, width: u32, args: &[Term]) -> Term {
        let mut args = Args::from(args);
        if commutes(op) {
            args[..2].sort_unstable();
        }
        self.opaque(op, width, &args)
    }

    /// The terms that `roots` are made of, oldest first, without those that `skip` says.
    pub fn cone(&self, roots: &[Term], skip: impl Fn(Term) -> bool) -> Vec<Term> {
        self.cone_above(roots, skip, |_| false)
    }

    /// As [`Self::cone`], but without looking into the terms that `is_leaf` says.
    pub fn cone_above(
        &self,
        roots: &[Term],
        skip: impl Fn(Term) -> bool,
        is_leaf: impl Fn(Term) -> bool,
    ) -> Vec<Term> {
        // A term is younger than its arguments, so all of its copies are waiting when it comes up.
        let mut waiting: BinaryHeap<Term> = roots.iter().copied().filter(|&it| !skip(it)).collect();
        let mut cone = Vec::new();
        while let Some(term) = waiting.pop() {
            if cone.last() != Some(&term) {
                cone.push(term);
                let args = if is_leaf(term) { &[] } else { self.args(term) };
                waiting.extend(args.iter().copied().filter(|&arg| !skip(arg)));
            }
        }
        cone.reverse();
        cone
    }
}

/// Whether the first two operands of an opaque operation may change places.
pub(super) fn commutes(op: Op) -> bool {
    use LaneOp as L;
    matches!(op, Op::Lane(op, _) | Op::Poisons(op, ..) if matches!(
        op,
        L::Add | L::Mul | L::UMulOverflows | L::SMulOverflows | L::FAdd | L::FMul | L::FusibleMul | L::Fma
    ))
}

/// A value for some terms, which grows on demand.
#[derive(Clone, Debug, Default)]
pub(super) struct Valuation(pub HashMap<Term, u64>);

impl Valuation {
    /// The value of a term. `unknown` gives that of each unknown which has none yet, from the
    /// values so far and those of its arguments.
    pub fn evaluate(
        &mut self,
        terms: &Terms,
        root: Term,
        mut unknown: impl FnMut(&HashMap<Term, u64>, Term, Unknown, &[u64]) -> u64,
    ) -> u64 {
        for term in terms.cone(&[root], |term| self.0.contains_key(&term)) {
            let values: SmallVec<u64, 8> = terms.args(term).iter().map(|it| self.0[it]).collect();
            let value = match terms.op(term) {
                Op::Unknown(which) => {
                    unknown(&self.0, term, which, &values) & ones(terms.width(term))
                }
                _ => terms.apply(term, |at| values[at]),
            };
            self.0.insert(term, value);
        }
        self.0[&root]
    }
}
