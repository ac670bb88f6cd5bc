//! What kernels have of `Math` and of the classes of numbers. `clport_java.cuh` defines the names that start `java_`.

use crate::ir::{Expr, INT, Kind, LONG, Place, Type};

const OF_ONE: &str = "acos asin atan cbrt ceil cos cosh exp expm1 floor log log10 log1p rint sin sinh sqrt tan tanh";

pub fn constant(class: &str, name: &str, at: Place) -> Option<Expr> {
    let (value, ty) = match (class, name) {
        ("Integer" | "Long" | "Short" | "Byte", "MAX_VALUE" | "MIN_VALUE") => {
            let bits = 8 << ["Byte", "Short", "Integer", "Long"].iter().position(|it| *it == class)?;
            let least = -1 << (bits - 1);
            return Some(Expr::int(if name == "MIN_VALUE" { least } else { !least }, Type::Int(bits, true), at));
        }
        ("Math", "PI") => (std::f64::consts::PI, Type::Double),
        ("Math", "E") => (std::f64::consts::E, Type::Double),
        ("Float" | "Double", _) => {
            let is_float = class == "Float";
            let value = match name {
                "POSITIVE_INFINITY" => f64::INFINITY,
                "NEGATIVE_INFINITY" => f64::NEG_INFINITY,
                "NaN" => f64::NAN,
                "MAX_VALUE" => {
                    if is_float {
                        f32::MAX.into()
                    } else {
                        f64::MAX
                    }
                }
                "MIN_VALUE" => {
                    if is_float {
                        f32::from_bits(1).into()
                    } else {
                        f64::from_bits(1)
                    }
                }
                _ => return None,
            };
            (value, if is_float { Type::Float } else { Type::Double })
        }
        _ => return None,
    };
    Some(Expr::new(Kind::Real(value), Vec::new(), ty, at))
}

pub fn call(class: &str, name: &str, arguments: &[Expr], at: Place) -> Option<Expr> {
    let common = arguments.iter().fold(INT, |ty, it| ty.common(&it.ty));
    let (real, own) = (common.common(&Type::Float), format!("java_{name}"));
    let (name, ty, result) = match (class, name, arguments.len()) {
        _ if !common.is_number() => return None,
        ("Math", _, 1) if OF_ONE.split(' ').any(|it| it == name) => (name, Type::Double, Type::Double),
        ("Math", "atan2" | "hypot", 2) => (name, Type::Double, Type::Double),
        ("Math", "pow", 2) | ("Math", "toRadians" | "toDegrees", 1) => (&*own, Type::Double, Type::Double),
        ("Math", "fma", 3) => (name, real.clone(), real),
        ("Math", "copySign", 2) => ("copysign", real.clone(), real),
        ("Math", "signum", 1) => (&*own, real.clone(), real),
        ("Math", "round", 1) => (&*own, real.clone(), if real == Type::Float { INT } else { LONG }),
        ("Math", "abs", 1) | ("Math", "min" | "max", 2) => (&*own, common.clone(), common),
        ("Math", "floorDiv" | "floorMod", 2) => {
            let result = if name == "floorMod" { arguments[1].ty.promoted() } else { common.clone() };
            let parts = arguments.iter().map(|it| it.clone().cast(&common)).collect();
            return Some(Expr::new(Kind::Library(own), parts, common, at).cast(&result));
        }
        ("Float" | "Double", "isNaN", 1) => ("isnan", real, Type::Bool),
        ("Float" | "Double", "isInfinite", 1) => ("isinf", real, Type::Bool),
        ("Float" | "Double", "isFinite", 1) => ("isfinite", real, Type::Bool),
        ("Float", "floatToRawIntBits", 1) => ("__float_as_int", Type::Float, INT),
        ("Float", "intBitsToFloat", 1) => ("__int_as_float", INT, Type::Float),
        ("Integer", "bitCount", 1) => ("__popc", INT, INT),
        ("Long", "bitCount", 1) => ("__popcll", LONG, INT),
        ("Integer", "numberOfLeadingZeros", 1) => ("__clz", INT, INT),
        _ => return None,
    };
    Some(Expr::new(Kind::Library(name.into()), arguments.iter().map(|it| it.clone().cast(&ty)).collect(), result, at))
}
