//! Answers by the shape of the question, whatever its unknowns are called. Lanes are mostly
//! alike, so the solver is asked about each distinct one once.

use foldhash::{HashMap, HashSet};

use crate::symbolic::term::{Facts, Op, Term, Terms};

/// The most tokens that are remembered: 32 MiB.
const MOST_TOKENS: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Token {
    /// An operation, its width, and how many arguments follow.
    Operation(Op, u32, u32),
    /// An unknown, or a term that is taken for one.
    Leaf(u32, Facts),
    /// The `n`th distinct term so far.
    Again(u32),
}

#[derive(Default)]
pub(super) struct Shapes {
    /// Whether conditions of a shape are shown never to hold together.
    answers: HashMap<Vec<Token>, bool>,
    tokens: usize,
}

impl Shapes {
    pub fn of(terms: &Terms, roots: &[Term], cut: &HashSet<Term>) -> Vec<Token> {
        let (mut pending, mut numbers, mut tokens) =
            (roots.to_vec(), HashMap::default(), Vec::new());
        while let Some(term) = pending.pop() {
            let (op, width, args, count) =
                (terms.op(term), terms.width(term), terms.args(term), numbers.len() as u32);
            let number = *numbers.entry(term).or_insert(count);
            tokens.push(if number < count {
                Token::Again(number)
            } else if cut.contains(&term) || (args.is_empty() && matches!(op, Op::Unknown(_))) {
                Token::Leaf(width, terms.facts(term))
            } else {
                pending.extend_from_slice(args);
                Token::Operation(op, width, args.len() as u32)
            });
        }
        tokens
    }

    pub fn get(&self, shape: &[Token]) -> Option<bool> {
        self.answers.get(shape).copied()
    }

    /// Remembers an answer, and passes it on.
    pub fn insert(&mut self, shape: Vec<Token>, is_impossible: bool) -> bool {
        if self.tokens > MOST_TOKENS {
            *self = Self::default();
        }
        self.tokens += shape.len();
        self.answers.insert(shape, is_impossible);
        is_impossible
    }
}
