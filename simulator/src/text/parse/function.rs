//! Function headers and bodies.

use std::ops::Range;

use super::instruction::Draft;
use super::locals::Key;
use super::{Failure, Parser, Result, Token};
use crate::ir::{Annotations, Block, Function, Inst, Position, Type, TypeKind, Value};

impl Parser<'_> {
    /// What follows `define` or `declare`.
    pub(super) fn function(&mut self, has_body: bool) -> Result<()> {
        let outside = std::mem::replace(&mut self.function, Function::new(Type::VOID, &[]));
        self.locals.in_function = has_body;
        self.header_attachments()?;
        self.function.header.leading = self.attributes()?;
        self.function.result = self.ty()?;
        let span = self.span();
        let name = self.name(Token::Global, "the name of a function")?;
        self.define_symbol(&name, span)?;
        self.expect("(")?;
        self.list(")", Self::parameter)?;
        if has_body {
            self.function.header.trailing = self.attributes()?;
            self.header_attachments()?;
            let insts = self.body()?;
            self.places.0.entry(name.clone()).or_default().insts = insts;
        } else {
            self.function.header.trailing = self.final_attributes()?;
        }
        self.finish_locals()?;
        self.module.functions.insert(name, std::mem::replace(&mut self.function, outside));
        Ok(())
    }

    fn header_attachments(&mut self) -> Result<()> {
        while self.token == Token::MetadataName {
            let attachment = self.attachment()?;
            self.function.header.metadata.push(attachment);
        }
        Ok(())
    }

    fn parameter(&mut self) -> Result<()> {
        if self.eat_ellipsis()? {
            self.function.variadic = true;
            return Ok(());
        }
        let (ty, attributes, span) = (self.ty()?, self.attributes()?, self.span());
        let key = (self.token == Token::Local).then(|| Key::new(&self.advance()[1..]));
        let param = self.function.add_param(ty);
        self.function.param_mut(self.function.params().len() - 1).attributes = attributes;
        // LLVM does not look at the names in a declaration.
        if self.locals.in_function {
            self.define_local(key, span, ty, |_| param)?;
        } else if let Some(Key::Name(name)) = key {
            self.function.set_name(param, &*name);
        }
        Ok(())
    }

    /// Returns where each instruction was written.
    fn body(&mut self) -> Result<Vec<Range<u32>>> {
        self.expect("{")?;
        let mut spans = Vec::new();
        let mut draft = Draft::default();
        loop {
            let block = self.block_label()?;
            loop {
                while self.token == Token::DebugRecord {
                    draft.annotations.records.push(self.debug_record()?);
                }
                if matches!(self.token, Token::Label | Token::CloseBrace) {
                    let message = "the block before this does not end in a terminator";
                    return Err(Failure::invalid(self.span(), message));
                }
                let start = self.start as u32;
                let inst = self.statement(block, &mut draft)?;
                spans.resize(self.function.inst_bound(), 0..0);
                spans[inst.as_u32() as usize] = start..self.previous_end as u32;
                if draft.op.is_terminator() {
                    break;
                }
            }
            while self.text == "uselistorder" {
                self.skip_use_list_order()?;
            }
            if self.eat(Token::CloseBrace) {
                return Ok(spans);
            }
        }
    }

    fn block_label(&mut self) -> Result<Block> {
        let span = self.span();
        let label = (self.token == Token::Label).then(|| self.advance());
        let key = label.map(|label| Key::new(&label[..label.len() - 1]));
        let label = self.define_local(key, span, Type::LABEL, |f| f.create_block().into())?;
        let block = label.as_block().expect("only blocks are awaited as labels");
        self.function.place_block(block, None);
        Ok(block)
    }

    /// An instruction with its name and its attachments.
    fn statement(&mut self, block: Block, draft: &mut Draft) -> Result<Inst> {
        let span = self.span();
        let mut key = None;
        if self.token == Token::Local {
            key = Some(Key::new(&self.advance()[1..]));
            self.expect("=")?;
        }
        self.instruction(draft)?;
        while self.eat(Token::Comma) {
            draft.annotations.metadata.push(self.attachment()?);
        }
        let (op, ty) = (draft.op, draft.ty);
        let inst = match ty.kind() {
            TypeKind::Void if key.is_none() => self.function.create_inst(op, ty, &[]),
            TypeKind::Void => {
                return Err(Failure::invalid(span, "an instruction without a result has no name"));
            }
            TypeKind::Label | TypeKind::Metadata | TypeKind::Function { .. } => {
                return Err(Failure::invalid(span, format!("a result cannot be a `{ty}`")));
            }
            _ => {
                let create = |f: &mut Function| Value::Inst(f.create_inst(op, ty, &[]));
                let value = self.define_local(key, span, ty, create)?;
                value.as_inst().expect("only instructions are awaited as values")
            }
        };
        self.function.set_op(inst, op);
        self.function.set_type(inst, ty);
        self.function.set_flags(inst, draft.flags);
        self.function.set_operands(inst, &draft.operands);
        self.function.place(inst, Position::End(block));
        if draft.annotations != Annotations::default() {
            *self.function.annotations_mut(inst) = std::mem::take(&mut draft.annotations);
        }
        Ok(inst)
    }
}
