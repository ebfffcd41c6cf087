//! Instructions. The parser works out each result's type, and leaves the rules to the verifier.

use super::{Failure, Parser, Result, Token};
use crate::ir::{
    Align, Annotations, Carried, Flags, FloatPredicate, IntPredicate, Op, Type, Value,
};
use crate::text::flags;

/// An instruction that is being read. One serves a whole body, to keep its buffer.
pub(super) struct Draft {
    pub op: Op,
    pub flags: Flags,
    pub ty: Type,
    pub operands: Vec<Value>,
    pub annotations: Annotations,
}

impl Default for Draft {
    fn default() -> Self {
        let (operands, annotations) = Default::default();
        Self { op: Op::Unreachable, flags: Flags::empty(), ty: Type::VOID, operands, annotations }
    }
}

/// The opcode of a keyword, with placeholders for what the rest of the text gives.
#[inline]
pub(super) fn opcode(word: &str) -> Option<Op> {
    Some(match word {
        "call" => Op::Call,
        "fneg" => Op::FNeg,
        "icmp" => Op::ICmp(IntPredicate::Eq),
        "fcmp" => Op::FCmp(FloatPredicate::False),
        "select" => Op::Select,
        "freeze" => Op::Freeze,
        "extractelement" => Op::ExtractElement,
        "insertelement" => Op::InsertElement,
        "shufflevector" => Op::ShuffleVector,
        "extractvalue" => Op::ExtractValue,
        "insertvalue" => Op::InsertValue,
        "alloca" => Op::Alloca { allocated: Type::VOID, align: None },
        "load" => Op::Load { align: None },
        "store" => Op::Store { align: None },
        "getelementptr" => Op::GetElementPtr { source: Type::VOID },
        "phi" => Op::Phi,
        "ret" => Op::Ret,
        "br" => Op::Br,
        "switch" => Op::Switch,
        "unreachable" => Op::Unreachable,
        _ => return word.parse().map(Op::Binary).or_else(|_| word.parse().map(Op::Cast)).ok(),
    })
}

impl Parser<'_> {
    #[inline]
    pub(super) fn flags(&mut self) -> Flags {
        let mut all = Flags::empty();
        while self.token == Token::Word
            && let Some(flag) = flags::from_keyword(self.text)
        {
            all |= flag;
            self.advance();
        }
        all
    }

    /// Completes a comparison with its predicate.
    #[inline]
    pub(super) fn predicate(&mut self, op: Op) -> Result<Op> {
        match op {
            Op::ICmp(_) => self.parsed(0, "a predicate such as `eq` or `slt`").map(Op::ICmp),
            Op::FCmp(_) => self.parsed(0, "a predicate such as `oeq` or `ult`").map(Op::FCmp),
            _ => Ok(op),
        }
    }

    /// Takes a comma, unless it starts the attachments.
    #[inline]
    fn eat_operand_comma(&mut self) -> bool {
        self.token == Token::Comma && self.peek() != Token::MetadataName && self.eat(Token::Comma)
    }

    /// Adds `N` typed operands, and returns their types.
    #[inline]
    fn operands<const N: usize>(&mut self, draft: &mut Draft) -> Result<[Type; N]> {
        let mut types = [Type::VOID; N];
        for (index, ty) in types.iter_mut().enumerate() {
            if index > 0 {
                self.expect(",")?;
            }
            *ty = self.ty()?;
            draft.operands.push(self.value(*ty)?);
        }
        Ok(types)
    }

    pub(super) fn instruction(&mut self, draft: &mut Draft) -> Result<()> {
        let start = self.start;
        draft.operands.clear();
        if let "tail" | "musttail" | "notail" = self.text {
            draft.annotations.leading.push(self.advance().into());
            if self.text != "call" {
                return Err(self.expected("`call`"));
            }
        }
        let Some(op) = opcode(self.text) else {
            let carried = self.text.parse().map_err(|_| self.expected("an instruction"))?;
            return self.carried(carried, start, draft);
        };
        self.advance();
        match op {
            Op::Load { .. } if self.text == "atomic" => {
                return self.carried(Carried::AtomicLoad, start, draft);
            }
            Op::Store { .. } if self.text == "atomic" => {
                return self.carried(Carried::AtomicStore, start, draft);
            }
            _ => {}
        }
        draft.flags = self.flags();
        draft.op = self.predicate(op)?;
        draft.ty = match op {
            Op::Call => return self.call(start, draft),
            Op::Alloca { .. } => self.alloca(draft)?,
            Op::Load { .. } | Op::Store { .. } => self.load_or_store(draft)?,
            Op::GetElementPtr { .. } => self.get_element_ptr(start, draft)?,
            Op::ExtractValue | Op::InsertValue => self.member_access(start, draft)?,
            Op::Phi => self.phi(draft)?,
            _ if op.is_terminator() => self.terminator(draft).map(|()| Type::VOID)?,
            _ => self.computation(start, draft)?,
        };
        Ok(())
    }

    fn computation(&mut self, start: usize, draft: &mut Draft) -> Result<Type> {
        Ok(match draft.op {
            op @ (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_)) => {
                let [ty] = self.operands(draft)?;
                self.expect(",")?;
                draft.operands.push(self.value(ty)?);
                if let Op::Binary(_) = op { ty } else { ty.with_element(Type::I1) }
            }
            Op::Cast(_) => {
                self.operands::<1>(draft)?;
                self.expect("to")?;
                self.ty()?
            }
            Op::Select => self.operands::<3>(draft)?[1],
            Op::ExtractElement => self.operands::<2>(draft)?[0].element(),
            Op::InsertElement => self.operands::<3>(draft)?[0],
            Op::ShuffleVector => {
                let [source, _, mask] = self.operands(draft)?;
                if !source.is_vector() {
                    return Err(Failure::invalid(
                        self.since(start),
                        "only vectors can be shuffled",
                    ));
                }
                mask.with_element(source.element())
            }
            _ => self.operands::<1>(draft)?[0],
        })
    }

    fn member_access(&mut self, start: usize, draft: &mut Draft) -> Result<Type> {
        let extracts = draft.op == Op::ExtractValue;
        let aggregate =
            if extracts { self.operands::<1>(draft)?[0] } else { self.operands::<2>(draft)?[0] };
        let first_index = draft.operands.len();
        while self.eat_operand_comma() {
            draft.operands.push(self.member_index()?);
        }
        let member = aggregate.nested_member(&draft.operands[first_index..]).ok_or_else(|| {
            Failure::invalid(self.since(start), format!("`{aggregate}` has no such member"))
        })?;
        Ok(if extracts { member } else { aggregate })
    }

    fn optional_alignment(&mut self) -> Result<Option<Align>> {
        if !self.eat_operand_comma() {
            return Ok(None);
        }
        self.expect("align")?;
        self.alignment().map(Some)
    }

    fn load_or_store(&mut self, draft: &mut Draft) -> Result<Type> {
        if let Op::Store { .. } = draft.op {
            self.operands::<2>(draft)?;
            draft.op = Op::Store { align: self.optional_alignment()? };
            return Ok(Type::VOID);
        }
        let ty = self.member_type()?;
        self.expect(",")?;
        self.operands::<1>(draft)?;
        draft.op = Op::Load { align: self.optional_alignment()? };
        Ok(ty)
    }

    fn alloca(&mut self, draft: &mut Draft) -> Result<Type> {
        draft.annotations.leading = self.attributes()?;
        let allocated = self.member_type()?;
        let (mut align, mut address_space) = (None, 0);
        while self.eat_operand_comma() {
            if self.eat_text("align") {
                align = Some(self.alignment()?);
            } else if self.text == "addrspace" {
                address_space = self.address_space()?;
            } else {
                self.operands::<1>(draft)?;
            }
        }
        draft.op = Op::Alloca { allocated, align };
        Ok(self.pointer_type(allocated, address_space))
    }

    fn get_element_ptr(&mut self, start: usize, draft: &mut Draft) -> Result<Type> {
        let source = self.member_type()?;
        draft.op = Op::GetElementPtr { source };
        while self.eat_operand_comma() {
            self.operands::<1>(draft)?;
        }
        let function = &self.function;
        let type_of = |value| function.type_of(value);
        crate::ir::element_pointer_type(source, &draft.operands, &function.constants, type_of)
            .map_err(|message| Failure::invalid(self.since(start), message))
    }

    fn phi(&mut self, draft: &mut Draft) -> Result<Type> {
        let ty = self.member_type()?;
        while if draft.operands.is_empty() { self.text == "[" } else { self.eat_operand_comma() } {
            self.expect("[")?;
            draft.operands.push(self.value(ty)?);
            self.expect(",")?;
            draft.operands.push(self.local(Some(Type::LABEL))?);
            self.expect("]")?;
        }
        Ok(ty)
    }

    fn terminator(&mut self, draft: &mut Draft) -> Result<()> {
        match draft.op {
            Op::Ret => match self.ty()? {
                Type::VOID => {}
                ty => draft.operands.push(self.value(ty)?),
            },
            Op::Br => {
                let is_conditional = self.operands(draft)? != [Type::LABEL];
                if is_conditional {
                    self.expect(",")?;
                    self.operands::<2>(draft)?;
                    draft.op = Op::CondBr;
                }
            }
            Op::Switch => {
                self.operands::<2>(draft)?;
                self.expect("[")?;
                while !self.eat(Token::CloseSquare) {
                    self.operands::<2>(draft)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
