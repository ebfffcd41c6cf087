//! Calls, and inline assembly.

use smallvec::SmallVec;

use super::instruction::Draft;
use super::{Failure, Parser, Result, Token};
use crate::ir::{Carried, ConstantKind, Function, Intrinsic, Op, Type, TypeKind, Value};

impl Parser<'_> {
    /// What follows `call` and its flags.
    pub(super) fn call(&mut self, start: usize, draft: &mut Draft) -> Result<()> {
        draft.annotations.leading.extend(self.attributes()?);
        let spelled = self.ty()?;
        let callee_start = self.start;
        let intrinsic = self.text.strip_prefix('@').and_then(Intrinsic::from_name);
        let callee = match intrinsic {
            Some(_) => self.take(Token::Global, "a name").map(|_| None)?,
            None => Some(self.callee()?),
        };
        self.expect("(")?;
        self.list(")", |parser| parser.argument(draft))?;
        draft.annotations.trailing = self.final_attributes()?;
        if self.token == Token::OpenSquare {
            return self.carried(Carried::BundledCall, start, draft);
        }
        draft.ty = spelled;
        if let TypeKind::Function { result, params, variadic } = spelled.kind() {
            let types = draft.operands.iter().map(|&operand| self.function.type_of(operand));
            let fixed = if variadic { params.len() } else { usize::MAX };
            if !types.take(fixed).eq(params.iter().copied()) {
                let message = format!("the arguments do not fit `{spelled}`");
                return Err(Failure::invalid(self.since(callee_start), message));
            }
            draft.ty = result;
            draft.annotations.signature = variadic.then_some(spelled);
        }
        if let Some(callee) = callee {
            self.await_intrinsic(callee, draft);
            draft.operands.push(callee);
        }
        draft.op = intrinsic.map_or(Op::Call, Op::Intrinsic);
        Ok(())
    }

    fn argument(&mut self, draft: &mut Draft) -> Result<()> {
        // A `musttail` call passes its caller's variadic arguments on like this.
        if self.eat_ellipsis()? {
            return Ok(());
        }
        let ty = self.ty()?;
        if ty != Type::METADATA
            && let attributes = self.attributes()?
            && !attributes.is_empty()
        {
            draft.annotations.arguments.resize(draft.operands.len(), Vec::new());
            draft.annotations.arguments.push(attributes);
        }
        self.value(ty).map(|value| draft.operands.push(value))
    }

    /// A callee. The text does not give its type, so a constant one is a plain `ptr`.
    pub(super) fn callee(&mut self) -> Result<Value> {
        let token = self.token;
        match token {
            Token::Local => self.local(None),
            _ if self.eat_text("asm") => self.inline_assembly(),
            _ if super::instruction::opcode(self.text).is_some() => self.expression(Type::PTR),
            _ => self.constant(Type::PTR),
        }
    }

    fn inline_assembly(&mut self) -> Result<Value> {
        let mut keywords = Vec::new();
        while self.token == Token::Word {
            keywords.push(self.advance());
        }
        let template = self.string()?.into();
        self.expect(",")?;
        let constraints = self.string()?.into();
        let kind = ConstantKind::Asm { keywords: keywords.join(" ").into(), template, constraints };
        Ok(self.function.constants.intern(Type::PTR, kind))
    }

    fn await_intrinsic(&mut self, callee: Value, draft: &Draft) {
        if let Some(name) = self.function.constants.as_symbol(callee)
            && name.starts_with("llvm.")
            && !self.module.functions.contains_key(name)
            && !self.awaited_intrinsics.contains_key(name)
        {
            let params: SmallVec<Type, 8> =
                draft.operands.iter().map(|&operand| self.function.type_of(operand)).collect();
            let fixed = TypeKind::Function { result: draft.ty, params: &params, variadic: false };
            let signature = draft.annotations.signature.unwrap_or_else(|| Type::new(fixed));
            self.awaited_intrinsics.insert(name.clone(), signature);
        }
    }

    /// Declares the `llvm.*` functions that were only called, as recent versions of LLVM do.
    pub(super) fn declare_intrinsics(&mut self) {
        for (name, signature) in self.awaited_intrinsics.drain(..) {
            if let TypeKind::Function { result, params, variadic } = signature.kind()
                && !self.places.0.contains_key(&name)
            {
                let mut declaration = Function::new(result, params);
                declaration.variadic = variadic;
                self.module.functions.insert(name, declaration);
            }
        }
    }
}
