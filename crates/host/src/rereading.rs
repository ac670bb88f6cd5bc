//! A header that is included twice under different macros may need different text each time. It then counts how often
//! the compiler has come by:
//!
//! ```text
//! #if !defined(CLPORT_READ_k_cuh_96_1_1)
//! #define CLPORT_READ_k_cuh_96_1_1
//! void scale_float(float *v) { clport::launch(scale_float, v); }
//! #else
//! void scale_double(double *v) { clport::launch(scale_double, v); }
//! #endif
//! ```

use crate::finish::{Alternatives, agreed};
use crate::{Draft, Edit, Purpose};
use clport_tree::Source;
use std::collections::BTreeMap;

/// From the edits of each reading, those of each file.
pub fn by_path(source: &Source, edits: Vec<(usize, Edit)>) -> BTreeMap<&str, Vec<Edit>> {
    let mut own = vec![Vec::new(); source.files.len()];
    edits.into_iter().for_each(|(reading, edit)| own[reading].push(edit));
    let mut readings: BTreeMap<&str, Vec<(&clport_tree::File, Vec<Edit>)>> = BTreeMap::new();
    source.files.iter().zip(own).for_each(|it| readings.entry(&it.0.path).or_default().push(it));
    readings.into_iter().map(|(path, all)| (path, joined(all))).collect()
}

fn joined(mut readings: Vec<(&clport_tree::File, Vec<Edit>)>) -> Vec<Edit> {
    if readings.iter().all(|it| it.1 == readings[0].1) {
        return readings.remove(0).1;
    }
    let file = readings[0].0;
    let name = file.path.rsplit('/').next().unwrap_or_default().replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    let draft = |(file, edits): (&clport_tree::File, Vec<Edit>)| Draft {
        edits,
        skipped: vec![file.skipped.clone()],
        ..Draft::unread(&file.path, file.bytes.clone(), Purpose::Compile)
    };
    let drafts: Vec<Draft> = readings.into_iter().map(draft).collect();
    let mut site = 0;
    agreed(&Vec::from_iter(&drafts), &mut |all: Alternatives| {
        site += 1;
        let in_order: BTreeMap<usize, &String> =
            all.iter().flat_map(|(text, own)| own.iter().map(move |at| (*at, text))).collect();
        let arm = |(at, text): (usize, &&String)| {
            let mark = format!("CLPORT_READ_{name}_{}_{site}_{}", file.bytes.len(), at + 1);
            match at {
                _ if at + 1 == in_order.len() => format!("#else\n{text}\n"),
                _ => format!("#{} !defined({mark})\n#define {mark}\n{text}\n", if at == 0 { "if" } else { "elif" }),
            }
        };
        format!("\n{}#endif\n", in_order.values().enumerate().map(arm).collect::<String>())
    })
}
