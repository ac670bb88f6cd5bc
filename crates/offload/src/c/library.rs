//! The functions of C's library that kernels have too. Their arguments are converted here, since CUDA would choose an
//! overload by their types.

use crate::ir::{Expr, INT, Kind, LONG, Place, Type};

const OF_ONE: &str = "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor lgamma log \
    log10 log1p log2 logb nearbyint rint round sin sinh sqrt tan tanh tgamma trunc";
const OF_TWO: &str = "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder";

/// The types of the parameters and of the result.
fn signature(name: &str, real: &Type) -> Option<(Vec<Type>, Type)> {
    let is_in = |list: &str| list.split_whitespace().any(|it| it == name);
    let reals = |count| vec![real.clone(); count];
    Some(match name {
        "fma" => (reals(3), real.clone()),
        "ldexp" | "scalbn" => (vec![real.clone(), INT], real.clone()),
        "lround" | "lrint" | "llround" | "llrint" => (reals(1), LONG),
        "ilogb" => (reals(1), INT),
        _ if is_in(OF_ONE) => (reals(1), real.clone()),
        _ if is_in(OF_TWO) => (reals(2), real.clone()),
        _ => return None,
    })
}

pub fn call(name: &str, arguments: &[Expr], at: Place) -> Option<Expr> {
    let name = name.trim_start_matches("__builtin_");
    let real = |value: f64, ty| Some(Expr::new(Kind::Real(value), Vec::new(), ty, at));
    let (name, (parameters, result)) = match name {
        "inff" | "huge_valf" => return real(f64::INFINITY, Type::Float),
        "inf" | "huge_val" => return real(f64::INFINITY, Type::Double),
        "nanf" => return real(f64::NAN, Type::Float),
        "expect" => return arguments.first().cloned(),
        "abs" => (name, (vec![INT], INT)),
        "labs" | "llabs" => ("llabs", (vec![LONG], LONG)),
        "isnan" | "isfinite" => (name, (vec![arguments.first()?.ty.clone()], INT)),
        "isinf_sign" => ("clport_infinity_sign", (vec![Type::Double], INT)),
        _ => (name, signature(name, &Type::Double).or_else(|| signature(name.strip_suffix('f')?, &Type::Float))?),
    };
    let parts = Vec::from_iter(arguments.iter().zip(&parameters).map(|(it, ty)| it.clone().cast(ty)));
    (arguments.len() == parameters.len()).then(|| Expr::new(Kind::Library(name.into()), parts, result, at))
}
