//! Helper functions, and calls to declared ones.
//!
//! Function and struct types are interned for the life of the process, so steps draw them from
//! small families: a long campaign must not make a new one for every case.

use std::mem::{replace, take};

use smallvec::SmallVec;

use super::generator::{Generator, numbered};
use super::pool::Val;
use super::profile::{Step, step};
use crate::ir::{Attribute, Function, Name, Type, TypeKind, Value};

pub const STEPS: &[Step] = &[step(1, helper)];

fn helper(g: &mut Generator<'_>) {
    if !g.may_nest() {
        return;
    }
    let ty = g.some_type();
    let params = [ty, ty, Type::I32];
    let params = &params[..g.draw.range(1..=3) as usize];
    let mut defined = true;
    let name = g.define(params, |g| {
        g.fill(3);
        let result = g.movable(ty);
        defined = result.defined;
        Some(result.value)
    });
    for _ in 0..g.draw.pick(&[1, 1, 2]) {
        let arguments: SmallVec<Value, 3> = params.iter().map(|&ty| g.operand(ty)).collect();
        let value = g.call(&name, ty, &arguments);
        g.keep_val(Val { value, ty, defined });
    }
}

/// The type of a function's address.
pub fn function_pointer(result: Type, params: &[Type]) -> Type {
    Type::new(TypeKind::Function { result, params, variadic: false }).pointer(0)
}

impl Generator<'_> {
    /// Writes an internal function, and gives its name. Its parameters start its pool, so callers
    /// must pass defined values. `body` gives what it returns.
    pub fn define(
        &mut self,
        params: &[Type],
        body: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Name {
        let mut function = Function::new(Type::VOID, params);
        function.header.leading.push(Attribute::Text(Name::new_static("internal")));
        function.reserve(16, 64);
        let block = replace(&mut self.block, function.append_block());
        let caller = replace(&mut self.function, function);
        let (pool, in_helper) = (take(&mut self.pool), replace(&mut self.in_helper, true));
        self.written_elsewhere += caller.inst_count();
        for (index, &ty) in (0..).zip(params) {
            self.pool.arguments.push(Val { value: Value::Arg(index), ty, defined: true });
        }

        self.depth += 1;
        let result = body(self);
        self.depth -= 1;
        self.finish_function(result);

        self.written_elsewhere = self.written() - caller.inst_count();
        (self.block, self.pool, self.in_helper) = (block, pool, in_helper);
        let name = numbered("helper", self.module.functions.len());
        self.module.functions.insert(name.clone(), replace(&mut self.function, caller));
        name
    }

    /// The address of a function, which is declared if the module lacks it.
    pub fn declare(&mut self, name: &str, result: Type, params: &[Type]) -> Value {
        let name = Name::from(name);
        self.module.functions.entry(name.clone()).or_insert_with(|| Function::new(result, params));
        self.function.constants.symbol(function_pointer(result, params), name)
    }

    /// Calls a function by name, and declares it if the module lacks it.
    pub fn call(&mut self, name: &str, result: Type, arguments: &[Value]) -> Value {
        let params: SmallVec<Type, 8> =
            arguments.iter().map(|&value| self.type_of(value)).collect();
        let callee = self.declare(name, result, &params);
        self.build().call(callee, result, arguments).into()
    }
}
