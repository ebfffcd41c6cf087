//! Runs a program on terms. Every path runs, under a guard, and paths merge where they meet.

mod access;
mod calls;
mod control;
mod lanewise;
mod lock_step;
mod moves;
mod objects;
mod registers;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

pub(super) use calls::Event;
pub(super) use control::loops;

use super::decide::{Decider, Goal, Subject};
use super::lane::Lane;
use super::memory::Memory;
use super::term::{Term, Terms, Unknown};
use super::{Attempt, Obstacle};
use crate::lower::{Fault, Primitive, Program};
use access::Touch;
use lock_step::Cut;
use registers::Span;

/// Something that both sides must know by the same number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name {
    /// The `n`th `freeze` of a value.
    Freeze(Term, u32),
    /// The `n`th `alloca` of a size and an alignment.
    Stack(u64, u64, u32),
    Callee(String),
    /// One that no other thing has.
    Unique(usize),
}

/// What the two runs of one proof share, from attempt to attempt.
#[derive(Default)]
pub(super) struct Names {
    numbers: IndexSet<Name, foldhash::fast::RandomState>,
    /// The `freeze`s of *before*, and those of *after*, that had a choice to make.
    pub choices: [HashSet<Name>; 2],
}

impl Names {
    fn number(&mut self, name: Name) -> u32 {
        self.numbers.insert_full(name).0 as u32
    }
}

/// How one attempt at a proof goes about it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plan {
    /// Whether loops are cut at their heads, not unrolled.
    pub lock_step: bool,
    /// Whether an attempt has been made, so that *after*'s choices are known.
    pub is_retry: bool,
    /// Whether a pointer that is passed in has a readable first element, as ISPC demands.
    pub first_element_is_readable: bool,
}

/// The end of a run that returns.
pub(super) struct Exit {
    pub guard: Term,
    /// How many events there were.
    pub events: Term,
    pub returned: Vec<Vec<Lane>>,
}

/// All that a program may do.
#[derive(Default)]
pub(super) struct Behaviour<'a> {
    pub exit: Option<Exit>,
    pub events: Vec<Event<'a>>,
    pub memory: Memory,
    /// What must hold for *after* to be free of faults, and in step with *before*.
    pub goals: Vec<Goal<'a>>,
    /// The accesses of *before* whose addresses are not constant.
    touches: Vec<Touch>,
    touched: HashSet<Term>,
    cuts: Vec<Cut>,
}

/// What differs from path to path.
#[derive(Clone)]
struct State {
    /// When this path is taken.
    guard: Term,
    /// How many events there have been on it.
    events: Term,
    /// By first row, and then the leaves of the value being returned.
    registers: Vec<Span>,
}

pub(super) struct Executor<'e, 'a> {
    terms: &'e mut Terms,
    decider: &'e mut Decider,
    names: &'e mut Names,
    plan: Plan,
    program: &'e Program<'a>,
    /// The other side. A symbol's object and alignment must suit both.
    other: &'e Program<'a>,
    /// What *before* does, if this is *after*.
    before: Option<&'e Behaviour<'a>>,

    behaviour: Behaviour<'a>,
    /// The content of every register that any path has held.
    lanes: Vec<Lane>,
    literals: Vec<Span>,
    state: State,
    position: usize,
    /// The routines that are running.
    active: Vec<u32>,
    /// The live `alloca`s.
    stack: Vec<Term>,
    /// Whether the address of an `alloca` has been stored to shared memory.
    stack_has_escaped: bool,
    /// How often each name has been asked for, with 0 for its count.
    occurrences: HashMap<Name, u32>,
    /// For the head of each loop: how often an input has decided to go round, and the last guard.
    rounds: HashMap<usize, (u32, Term)>,
    /// In lock step, the head of each loop and its last position.
    cut_loops: BTreeMap<usize, usize>,
}

impl<'e, 'a> Executor<'e, 'a> {
    /// Runs the first of `programs`: as *after* if `before` is given, and else as *before*.
    pub fn run(
        (terms, decider, names): (&'e mut Terms, &'e mut Decider, &'e mut Names),
        plan: Plan,
        [program, other]: [&'e Program<'a>; 2],
        before: Option<&'e Behaviour<'a>>,
    ) -> Attempt<Behaviour<'a>> {
        decider.budget.spend(terms, program.rows as usize)?;
        let registers = vec![Span::UNSET; program.rows as usize];
        let mut this = Self {
            terms,
            decider,
            names,
            plan,
            program,
            other,
            before,
            behaviour: Behaviour::default(),
            lanes: Vec::new(),
            literals: registers.clone(),
            state: State { guard: Term::TRUE, events: Term::zero(32), registers },
            position: 0,
            active: vec![0],
            stack: Vec::new(),
            stack_has_escaped: false,
            occurrences: HashMap::default(),
            rounds: HashMap::default(),
            cut_loops: if plan.lock_step { loops(program) } else { BTreeMap::new() },
        };
        this.load_literals()?;
        this.load_arguments()?;
        let returned = this.routine(program.position(program.start))?;
        let State { guard, events, .. } = this.state;
        let returned = returned.iter().map(|&span| this.lanes[span.range()].to_vec()).collect();
        this.behaviour.exit = (guard != Term::FALSE).then_some(Exit { guard, events, returned });
        Ok(this.behaviour)
    }

    fn is_after(&self) -> bool {
        self.before.is_some()
    }

    fn spend(&mut self, work: usize) -> Attempt<()> {
        self.decider.budget.spend(self.terms, work)
    }

    /// How many times this has been asked before, about the same name.
    fn occurrence(&mut self, name: Name) -> u32 {
        let count = self.occurrences.entry(name).or_default();
        std::mem::replace(count, *count + 1)
    }

    fn variable(&mut self, name: Name, width: u32) -> Term {
        self.terms.unknown(Unknown::Variable(self.names.number(name)), width, &[])
    }

    fn fresh(&mut self, width: u32) -> Term {
        self.variable(Name::Unique(self.names.numbers.len()), width)
    }

    /// A fault, if `guard` holds and `condition` does not. That *before* has no undefined
    /// behaviour is assumed; that *after* has no fault is a goal.
    fn require(
        &mut self,
        guard: Term,
        condition: Term,
        fault: Fault,
        what: &'a str,
    ) -> Attempt<()> {
        if condition == Term::TRUE {
            return Ok(());
        }
        for part in self.terms.conjuncts(condition) {
            if self.terms.holds_in_every_case(part) {
                continue;
            }
            let claim = self.terms.implies(guard, part);
            match (fault, self.is_after()) {
                (Fault::Undefined, false) => self.decider.assume(claim),
                (Fault::Undefined | Fault::Illegal, true) => {
                    self.behaviour.goals.push(Goal { claim, subject: Subject::Never(what) });
                }
                _ if self.decider.holds(self.terms, claim)? => {}
                _ => return Err(Obstacle::Unsupported(format!("{what}, which is not modelled"))),
            }
        }
        Ok(())
    }

    /// The value of a lane on which the run depends if `guard` holds, so that it must be defined.
    fn steer(&mut self, guard: Term, lane: Lane, what: &'a str) -> Attempt<Term> {
        if !lane.is_clean() {
            let undefined = self.terms.is_undefined(lane);
            let defined = self.terms.not(undefined);
            self.require(guard, defined, Fault::Undefined, what)?;
        }
        Ok(lane.value)
    }

    /// Ends the path with a fault.
    fn stop(&mut self, fault: Fault, what: &'a str) -> Attempt<()> {
        let guard = std::mem::replace(&mut self.state.guard, Term::FALSE);
        self.require(guard, Term::FALSE, fault, what)
    }

    /// Executes a primitive that does not jump.
    fn execute(&mut self, primitive: &Primitive<'a>) -> Attempt<()> {
        let guard = self.state.guard;
        match *primitive {
            Primitive::Lanewise { op, flags, dst, args } => self.lanewise(op, flags, dst, args),
            Primitive::Copy { dst, src } => self.get(src).map(|span| self.bind(dst, span)),
            Primitive::Read { dst, src, map } => self.read(dst, src, map),
            Primitive::Shuffle { dst, sources, map } => self.shuffle(dst, sources, map),
            Primitive::Write { dst, old, new, map, mask } => self.write(dst, old, new, map, mask),
            Primitive::Repack { dst, src } => self.repack(dst, src),
            Primitive::Allocate { dst, count, size, align } => {
                self.allocate(dst, count, size, align)
            }
            Primitive::InBounds { dst, base, moved } => self.in_bounds(dst, base, moved),
            Primitive::Load { dst, address, mask, align, .. } => {
                self.load(dst, address, mask, align)
            }
            Primitive::Store { src, address, mask, align } => self.store(src, address, mask, align),
            Primitive::CopyBytes { to, from, len } => self.transfer(to, from, len, false),
            Primitive::FillBytes { to, byte, len } => self.transfer(to, byte, len, true),
            Primitive::Dereferenceable { address, len } => self.dereferenceable(address, len),
            Primitive::Initialize { address, src } => self.initialize(address, src),
            Primitive::Require { condition, fault, reason } => {
                self.get(condition)?.range().try_for_each(|at| {
                    let value = self.steer(guard, self.lanes[at], reason)?;
                    let holds = self.terms.any(value);
                    self.require(guard, holds, fault, reason)
                })
            }
            Primitive::RequireDefined { value, reason } => {
                let mut lanes = self.get(value)?.range();
                lanes.try_for_each(|at| self.steer(guard, self.lanes[at], reason).map(drop))
            }
            Primitive::Stop { fault, reason } => self.stop(fault, reason),
            Primitive::Enter { index: 0, .. } => self.assume_pointers_are_defined(),
            Primitive::Enter { .. } => Ok(()),
            Primitive::Call { callee, arguments, results } => {
                self.call(*callee, arguments, results)
            }
            Primitive::External(call) => self.external(call),
            _ => Err(Obstacle::unsupported("a primitive that the prover does not know")),
        }
    }
}
