//! The names of globals, and a declaration for each GenX intrinsic that is called.

use std::fmt::{Display, from_fn};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Dialect, types};
use crate::ir::{Function, Inst, Intrinsic, Module, Name, NameMap, Op, Overload, Type};
use crate::text::name;

/// An intrinsic, its result type, then its argument types.
type Signature = (Intrinsic, SmallVec<Type, 9>);

fn signature_of(function: &Function, call: Inst, intrinsic: Intrinsic) -> Signature {
    let values = std::iter::once(call.into()).chain(function.operands(call).iter().copied());
    (intrinsic, values.map(|value| function.type_of(value)).collect())
}

pub(super) struct Symbols<'a> {
    pub module: Option<&'a Module>,
    pub dialect: Dialect,
    /// LLVM wants numbered globals to count up from 0.
    numbers: HashMap<&'a str, usize>,
    intrinsics: HashMap<Signature, Name>,
    added: NameMap<Function>,
}

impl<'a> Symbols<'a> {
    /// The symbols that printing `callers` needs.
    pub fn new<'f>(
        module: Option<&'a Module>,
        dialect: Dialect,
        callers: impl IntoIterator<Item = &'f Function>,
    ) -> Self {
        let (numbers, intrinsics, added) = Default::default();
        let mut symbols = Self { module, dialect, numbers, intrinsics, added };
        if let Some(module) = module {
            let names = module.globals.keys().chain(module.aliases.keys());
            let names = names.chain(module.functions.keys()).map(Name::as_str);
            symbols.numbers = names.filter(|it| name::is_number(it)).zip(0..).collect();
            module.functions.iter().for_each(|(name, function)| symbols.reuse(name, function));
        }
        for function in callers {
            for inst in function.all_insts() {
                if let Op::Intrinsic(intrinsic) = function.op(inst) {
                    symbols.declare(signature_of(function, inst, intrinsic));
                }
            }
        }
        symbols
    }

    fn reuse(&mut self, name: &Name, function: &Function) {
        if let Some(intrinsic) = Intrinsic::from_name(name).filter(|_| !function.variadic) {
            let params = function.params().iter().map(|param| param.ty);
            let types = std::iter::once(function.result).chain(params).collect();
            self.intrinsics.entry((intrinsic, types)).or_insert_with(|| name.clone());
        }
    }

    fn declare(&mut self, signature: Signature) {
        if self.intrinsics.contains_key(&signature) {
            return;
        }
        let (intrinsic, types) = (signature.0, &signature.1);
        let mut mangled = format!("{}{}", Intrinsic::PREFIX, intrinsic.stem(types[0]));
        for overload in intrinsic.overloads() {
            let position = if let Overload::Arg(index) = overload { index + 1 } else { 0 };
            if let Some(&ty) = types.get(position) {
                mangled.extend([".", &types::mangle(ty, self.dialect)]);
            }
        }
        let taken = |name: &Name| {
            self.added.contains_key(name)
                || self.module.is_some_and(|module| module.functions.contains_key(name))
        };
        let mut name = name::escape_name(mangled.as_bytes());
        let mut suffix = self.added.len();
        while taken(&name) {
            suffix += 1;
            name = name::escape_name(format!("{mangled}.{suffix}").as_bytes());
        }
        let mut declaration = Function::new(types[0], &types[1..]);
        declaration.header.trailing.push("nounwind".into());
        let reads_state = matches!(intrinsic, Intrinsic::VLoad | Intrinsic::ReadPredefReg);
        if !intrinsic.has_side_effects() && !reads_state {
            declaration.header.trailing.push("readnone".into());
        }
        self.added.insert(name.clone(), declaration);
        self.intrinsics.insert(signature, name);
    }

    /// The declarations that the module lacks.
    pub fn added_declarations(&self) -> &NameMap<Function> {
        &self.added
    }

    /// The function that a call to an intrinsic names.
    pub fn intrinsic(&self, function: &Function, call: Inst, intrinsic: Intrinsic) -> &str {
        let declared = self.intrinsics.get(&signature_of(function, call, intrinsic));
        declared.map_or(intrinsic.stem(function.type_of(call)), Name::as_str)
    }

    /// A global's name, with its sigil.
    pub fn name(&self, name: &str) -> impl Display {
        from_fn(move |f| match self.numbers.get(name) {
            Some(number) => write!(f, "@{number}"),
            None => write!(f, "@{name}"),
        })
    }
}
