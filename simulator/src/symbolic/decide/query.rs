//! One question to the solver.
//!
//! It starts with less than is known: multiplications, divisions, floats and memory are free to
//! be anything, and most assumptions are left out. Whatever a solution gets wrong is then added,
//! until there is no solution, or one that gets nothing wrong that can be put right.

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::Budget;
use super::circuit::{Bit, Circuit};
use super::words::{self, Word};
use crate::lower::LaneOp;
use crate::symbolic::term::{Args, Op, Term, Terms, Valuation, commutes};
use crate::symbolic::{Attempt, Obstacle};

/// With their clauses, about 250 MiB.
const MOST_GATES: usize = 1 << 19;
/// What a question about a window may take.
const WINDOW_CONFLICTS: i32 = 2000;
const WINDOW_ROUNDS: usize = 8;
/// How many assumptions are added at a time.
const BATCH: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Assumption {
    pub claim: Term,
    pub is_of_buffers: bool,
}

pub(super) enum Answer {
    /// With the further assumptions that were drawn on.
    Impossible {
        used: Vec<Assumption>,
    },
    /// With values that seem to make it so.
    Possible(Valuation),
    Unknown,
}

/// An operation on values.
type Application = (Op, u32, SmallVec<(u64, u32), 3>);

pub(super) struct Query<'q> {
    terms: &'q mut Terms,
    budget: &'q mut Budget,
    /// For a window: the terms that are taken for unknowns.
    cut: Option<HashSet<Term>>,
    circuit: Circuit,
    words: HashMap<Term, Word>,
    /// The terms with arguments whose bits started out free.
    loose: Vec<Term>,
    /// The pairs of them that are tied to each other, and each that is tied to its circuit.
    tied: HashSet<(Term, Term)>,
}

impl<'q> Query<'q> {
    pub fn whole(terms: &'q mut Terms, budget: &'q mut Budget) -> Self {
        let (words, tied) = Default::default();
        Self { terms, budget, cut: None, circuit: Circuit::new(), words, loose: Vec::new(), tied }
    }

    /// One that sees nothing below `cut`, and gives up early.
    pub fn window(terms: &'q mut Terms, budget: &'q mut Budget, cut: HashSet<Term>) -> Self {
        Self { cut: Some(cut), ..Self::whole(terms, budget) }
    }

    /// Whether `conditions` can hold together, where `spare` does.
    pub fn refute(mut self, conditions: &[Term], mut spare: Vec<Assumption>) -> Attempt<Answer> {
        conditions.iter().try_for_each(|&condition| self.assert(condition))?;
        let (mut used, is_window) = (Vec::new(), self.cut.is_some());
        for _ in 0..if is_window { WINDOW_ROUNDS } else { usize::MAX } {
            let answer =
                self.circuit.solve(is_window.then_some(WINDOW_CONFLICTS), self.budget.deadline);
            match answer {
                Some(false) => return Ok(Answer::Impossible { used }),
                // An answer that the clock has cut short must not be remembered.
                None => return self.budget.check(self.terms).map(|()| Answer::Unknown),
                Some(true) => self.budget.check(self.terms)?,
            }
            let (mut model, mut results) = (self.model(), HashMap::default());
            if self.tighten(&mut model, &mut results)? {
                continue;
            }
            let mut broken: Vec<usize> = (0..spare.len()).collect();
            broken.retain(|&at| evaluate(self.terms, &mut model, &results, spare[at].claim) == 0);
            if broken.iter().any(|&at| !spare[at].is_of_buffers) {
                broken.retain(|&at| !spare[at].is_of_buffers);
            } else if broken.is_empty() {
                return Ok(Answer::Possible(model));
            }
            for &at in broken[..broken.len().min(BATCH.max(used.len()))].iter().rev() {
                used.push(spare.remove(at));
                self.assert(used[used.len() - 1].claim)?;
            }
        }
        Ok(Answer::Unknown)
    }

    fn assert(&mut self, condition: Term) -> Attempt<()> {
        self.build(&[condition]).map(|()| self.circuit.assert(self.words[&condition][0]))
    }

    fn is_cut(&self, term: Term) -> bool {
        self.cut.as_ref().is_some_and(|cut| cut.contains(&term))
    }

    fn constant_operand(&self, term: Term) -> Option<u64> {
        self.terms.args(term).iter().find_map(|&arg| self.terms.as_constant(arg))
    }

    fn starts_free(&self, term: Term) -> bool {
        use LaneOp as L;
        match self.terms.op(term) {
            _ if self.is_cut(term) => true,
            Op::Lane(L::Mul | L::UMulOverflows | L::SMulOverflows, _) => {
                self.constant_operand(term).is_none_or(|it| (it ^ it << 1).count_ones() > 6)
            }
            Op::Lane(L::UDiv | L::URem | L::SDiv | L::SRem, _) => true,
            op => !words::has_circuit(op),
        }
    }

    /// Gives some terms their words.
    fn build(&mut self, roots: &[Term]) -> Attempt<()> {
        let is_built = |term| self.words.contains_key(&term);
        for term in self.terms.cone_above(roots, is_built, |term| self.starts_free(term)) {
            let word =
                if self.starts_free(term) { self.free_word(term) } else { self.wired_word(term)? };
            self.words.insert(term, word);
        }
        Ok(())
    }

    fn wired_word(&mut self, term: Term) -> Attempt<Word> {
        let known = self.circuit.len();
        let args: SmallVec<&[Bit], 4> =
            self.terms.args(term).iter().map(|it| &self.words[it][..]).collect();
        let word =
            self.circuit.operation(self.terms.op(term), self.terms.width(term) as usize, &args);
        self.budget.spend(self.terms, self.circuit.len() - known)?;
        if self.circuit.len() > MOST_GATES { Err(Obstacle::TooLarge) } else { Ok(word) }
    }

    fn free_word(&mut self, term: Term) -> Word {
        let (facts, width) = (self.terms.facts(term), self.terms.width(term) as usize);
        let bit = |at: usize| match (facts.zeros | facts.ones) >> at & 1 {
            0 => self.circuit.input(),
            _ => Bit::of(facts.ones >> at & 1 != 0),
        };
        let word: Word = (0..width).map(bit).collect();
        let is_too_large = self.circuit.less(&words::constant(facts.max, width), &word);
        self.circuit.assert(!is_too_large);
        if !self.is_cut(term) && !self.terms.args(term).is_empty() {
            self.loose.push(term);
        }
        word
    }

    fn model(&self) -> Valuation {
        let gates = self.circuit.solution();
        let value = |word: &Word| {
            word.iter().rev().fold(0, |high, bit| high << 1 | u64::from(bit.value(&gates)))
        };
        let unseen = self.cut.iter().flatten().map(|&term| (term, self.terms.facts(term).ones));
        Valuation(
            unseen.chain(self.words.iter().map(|(&term, word)| (term, value(word)))).collect(),
        )
    }

    /// Adds what a solution gets wrong about loose terms, and says whether there was anything.
    fn tighten(
        &mut self,
        model: &mut Valuation,
        results: &mut HashMap<Application, (Term, Args)>,
    ) -> Attempt<bool> {
        let (known, mut miscomputed) = (self.tied.len(), Vec::new());
        self.loose.sort_unstable();
        for term in self.loose.clone() {
            self.budget.spend(self.terms, 16)?;
            let (op, mut args) = (self.terms.op(term), Args::from(self.terms.args(term)));
            for &arg in &args {
                evaluate(self.terms, model, results, arg);
            }
            let value = model.0[&term];
            if words::has_circuit(op) && self.terms.apply(term, |at| model.0[&args[at]]) != value {
                miscomputed.push(term);
            }
            if commutes(op) {
                args[..2].sort_by_key(|arg| model.0[arg]);
            }
            let operands = args.iter().map(|arg| (model.0[arg], self.terms.width(*arg))).collect();
            let (twin, twin_args) = results
                .entry((op, self.terms.width(term), operands))
                .or_insert((term, args.clone()));
            if model.0[twin] != value && self.tied.insert((*twin, term)) {
                self.tie_together([*twin, term], [twin_args, &args])?;
            }
        }
        if self.tied.len() == known {
            for term in miscomputed {
                let is_small = self.terms.width(self.terms.args(term)[0]) <= 8
                    || self.constant_operand(term).is_some();
                if (self.cut.is_none() || is_small) && self.tied.insert((term, term)) {
                    self.build(&Args::from(self.terms.args(term)))?;
                    let real = self.wired_word(term)?;
                    let is_real = self.circuit.equal(&real, &self.words[&term]);
                    self.circuit.assert(is_real);
                }
            }
        }
        Ok(self.tied.len() > known)
    }

    /// Equal arguments give equal results.
    fn tie_together(&mut self, pair: [Term; 2], args: [&Args; 2]) -> Attempt<()> {
        let mut same_args = Bit::TRUE;
        for (&a, &b) in args[0].iter().zip(args[1]) {
            // Normalizing may look below a window, whose answer must depend on its shape alone.
            let pair = if self.cut.is_none() { [self.terms.eq(a, b), Term::TRUE] } else { [a, b] };
            self.build(&pair)?;
            let same = self.circuit.equal(&self.words[&pair[0]], &self.words[&pair[1]]);
            same_args = self.circuit.and(same_args, same);
        }
        let same_result = self.circuit.equal(&self.words[&pair[0]], &self.words[&pair[1]]);
        let holds = self.circuit.or(!same_args, same_result);
        self.circuit.assert(holds);
        Ok(())
    }
}

/// The value of any term in a solution. An unknown that the solver has not seen is 0, unless it
/// has seen its twin.
fn evaluate(
    terms: &Terms,
    model: &mut Valuation,
    results: &HashMap<Application, (Term, Args)>,
    term: Term,
) -> u64 {
    model.evaluate(terms, term, |known, unknown, _, values| {
        let operands =
            values.iter().zip(terms.args(unknown)).map(|(&value, &arg)| (value, terms.width(arg)));
        let twin = results.get(&(terms.op(unknown), terms.width(unknown), operands.collect()));
        twin.map_or(0, |twin| known[&twin.0])
    })
}
