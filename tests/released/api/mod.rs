//! Every public item of the released library at its path, in one file for each module. The test is
//! that this compiles, with any choice of features.
//!
//! A function is coerced to a pointer, which fixes its whole signature. A generic one is called
//! from a function with the released signature, so that its bounds cannot tighten.

#![allow(dead_code, clippy::type_complexity)]

use std::panic::{RefUnwindSafe, UnwindSafe};

/// The traits that the compiler implements, and that a new private field can take away.
trait AutoTraits: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> AutoTraits for T {}

/// An argument for a call that is compiled but never made.
const fn any<T>() -> T {
    unreachable!()
}

/// The type implements these traits.
macro_rules! implements {
    ($type:ty: $($bound:path),+) => {
        const _: () = {
            const fn check<T: ?Sized $(+ $bound)+>() {}
            check::<$type>();
        };
    };
}

/// The two paths name one type.
macro_rules! same_type {
    ($first:ty, $second:ty) => {
        const _: fn($first) -> $second = |value| value;
    };
}

/// The function has this signature, and constants can call it.
macro_rules! const_fn {
    ($function:path, fn($($argument:ty),*) -> $result:ty) => {
        const _: fn($($argument),*) -> $result = $function;
        const _: () = {
            const fn call() -> $result {
                $function($(super::any::<$argument>()),*)
            }
        };
    };
}

/// The struct has these public fields, which can be moved out of it. It may have more.
macro_rules! fields {
    ($name:ident { $($field:ident: $type:ty),+ $(,)? }) => {
        $(const _: fn($name) -> $type = |$name { $field, .. }| $field;)+
    };
}

/// The struct has just these fields, so that a literal can make it.
macro_rules! all_fields {
    ($name:ident { $($field:ident: $type:ty),+ $(,)? }) => {
        const _: fn($($type),+) -> $name = |$($field),+| $name { $($field),+ };
    };
}

/// The enum has these variants without data. It may have more.
macro_rules! variants {
    ($name:ident: $($variant:ident),+) => {
        const _: &[$name] = &[$($name::$variant),+];
    };
}

/// The enum has just these variants, and a cast numbers them from 0 in this order.
macro_rules! all_variants {
    ($name:ident: $($variant:ident),+) => {
        const _: fn($name) = |value| match value {
            $($name::$variant)|+ => {}
        };
        const _: () = {
            enum Released { $($variant),+ }
            $(assert!($name::$variant as u8 == Released::$variant as u8);)+
        };
    };
}

mod dataset;
mod engine;
mod game;
mod index;
mod matchbox;
#[cfg(feature = "network")]
mod network;
mod notation;
#[cfg(feature = "plots")]
mod plot;
mod probe;
mod root;
mod solve;
mod study;
mod theory;
mod verify;
