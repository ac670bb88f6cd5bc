//! Words the `#if` that tells some compilations of a file from the others, in the user's own macros where it can.

use crate::project::VARIANT_MACRO;
use clport_host::Alternatives;
use std::collections::{BTreeMap, BTreeSet};

/// The macro that the build defines for a compilation that nothing else tells from another.
pub const UNIT_MACRO: &str = "CLPORT_UNIT";

/// How one draft is compiled.
pub struct Setting {
    pub unit: usize,
    pub variant: Option<usize>,
    definitions: BTreeMap<String, String>,
    redefined: BTreeSet<String>,
}

impl Setting {
    pub fn new(unit: usize, variant: Option<usize>, flags: &[String], redefined: BTreeSet<String>) -> Self {
        let mut definitions = BTreeMap::new();
        for flag in flags {
            let (name, value) = flag[2..].split_once('=').unwrap_or((&flag[2..], "1"));
            let plain = name.split('(').next().unwrap_or(name);
            definitions.remove(plain);
            definitions.extend(
                flag.starts_with("-D").then(|| (plain.into(), if plain == name { value } else { "()" }.into())),
            );
        }
        Self { unit, variant, definitions, redefined }
    }

    fn value(&self, name: &str) -> Option<String> {
        match name {
            UNIT_MACRO => Some((self.unit + 1).to_string()),
            VARIANT_MACRO => self.variant.map(|it| it.to_string()),
            _ => self.definitions.get(name).cloned(),
        }
    }
}

#[derive(Default)]
pub struct Conditions {
    /// One for each draft.
    pub settings: Vec<Setting>,
    /// The units whose build must define [`UNIT_MACRO`].
    pub numbered: BTreeSet<usize>,
}

impl Conditions {
    /// The macros that these drafts do not all have the same.
    pub fn differing(&self, drafts: &[usize]) -> BTreeSet<String> {
        let values = |name: &str| drafts.iter().map(|at| self.settings[*at].value(name)).collect::<BTreeSet<_>>();
        let names = drafts.iter().flat_map(|at| self.settings[*at].definitions.keys());
        names.filter(|name| values(name).len() > 1).cloned().collect()
    }

    /// Whole lines that give each draft its text, which is whole lines too or empty.
    pub fn choose(&mut self, mut all: Alternatives) -> String {
        all.sort_by_key(|(text, drafts)| (text.is_empty(), drafts.len()));
        let mut result = String::new();
        for (at, (text, drafts)) in all.iter().enumerate() {
            let later: Vec<usize> = all[at + 1..].iter().flat_map(|it| it.1.clone()).collect();
            result += &match at {
                _ if later.is_empty() && (text.is_empty() || at == 0) => String::new(),
                _ if later.is_empty() => "#else\n".into(),
                0 => format!("#if {}\n", self.condition(drafts, &later)),
                _ => format!("#elif {}\n", self.condition(drafts, &later)),
            };
            result += text;
        }
        result + if all.len() > 1 { "#endif\n" } else { "" }
    }

    fn condition(&mut self, these: &[usize], others: &[usize]) -> String {
        let both = [these, others].concat();
        let is_steady = |name: &String| both.iter().all(|at| !self.settings[*at].redefined.contains(name));
        let own = self.differing(&both).into_iter().filter(is_steady);
        if let Some(found) = own.chain([VARIANT_MACRO.into()]).find_map(|name| self.test(&name, these, others)) {
            return found;
        }
        self.numbered.extend(these.iter().map(|at| self.settings[*at].unit));
        self.test(UNIT_MACRO, these, others).unwrap_or_else(|| {
            let one = |it: &Setting| {
                format!("({UNIT_MACRO} == {} && {VARIANT_MACRO} == {})", it.unit + 1, it.variant.unwrap_or(0))
            };
            these.iter().map(|at| one(&self.settings[*at])).collect::<Vec<_>>().join(" || ")
        })
    }

    fn test(&self, name: &str, these: &[usize], others: &[usize]) -> Option<String> {
        let values = |drafts: &[usize]| drafts.iter().map(|at| self.settings[*at].value(name)).collect::<Vec<_>>();
        let (these, others) = (values(these), values(others));
        if these.iter().all(Option::is_some) && others.iter().all(Option::is_none) {
            return Some(format!("defined({name})"));
        } else if these.iter().all(Option::is_none) && others.iter().all(Option::is_some) {
            return Some(format!("!defined({name})"));
        }
        let number = |value: &Option<String>| {
            value.as_ref().map_or(Some(0), |text| text.parse::<i64>().ok().filter(|it| it.to_string() == *text))
        };
        let numbers = |values: &[Option<String>]| values.iter().map(number).collect::<Option<BTreeSet<i64>>>();
        let (these, others) = (numbers(&these)?, numbers(&others)?);
        these
            .is_disjoint(&others)
            .then(|| these.iter().map(|it| format!("{name} == {it}")).collect::<Vec<_>>().join(" || "))
    }
}
