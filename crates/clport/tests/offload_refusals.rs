//! Marked loops that must not run on the device, each with the cause that is named.

mod support;

use support::Project;

const C_START: &str = "#include <stdio.h>\n#include <stdlib.h>\nint total; struct node { struct node *next; int v; };\n\
    static void count(void) { total++; } static int deep(int k) { return k ? deep(k - 1) : 0; }\n\
    static void set(int *to) { to[1] = to[0]; }\n\
    int f(int *a, int *b, struct node *nodes, int n, int k, int m[9][9]) { int s = 0, at = 0;\n";

fn refuses(name: &str, text: &str, line: u32, words: &[&str]) {
    let project = Project::with(&[(name, text)]);
    let run = project.clport(&format!("offload {name} -o out"));
    words.iter().fold(run.exits(1).says(&format!("{name}:{line}")), |run, it| run.says(it));
}

fn refuses_c(clauses: &str, code: &str, line: u32, words: &[&str]) {
    refuses("a.c", &format!("{C_START}#pragma clport offload {clauses}\n{code}\nreturn s + at; }}\n"), line, words);
}

#[test]
fn a_dependence_names_both_accesses() {
    for (body, first, second) in [
        ("a[i] = a[i - 1] + 1;", "a[i]", "a[i - 1]"),
        ("a[2 * i] = a[i];", "a[2 * i]", "a[i]"),
        ("a[k] += b[i];", "a[k]", "a[k]"),
        ("{ s += a[i]; b[i] = s; }", "s", "s"),
        ("s = s * 2 + a[i];", "s", "s"),
        ("s = a[i] - s;", "s", "s"),
        ("if (a[i] > s) { s = a[i]; at = i; }", "s", "s"),
        ("if (a[i]) at = i;", "at", "at"),
        ("for (int j = 0; j < 9; j++) m[i][j] = m[j][i];", "m[i][j]", "m[j][i]"),
        ("for (int j = 0; j < 9; j++) a[i * 8 + j] = i;", "a[i * 8 + j]", "a[i * 8 + j]"),
    ] {
        let words = ["C0602", &format!("writes `{first}`"), &format!("as `{second}`")];
        for clauses in ["", "independent"] {
            refuses_c(clauses, &format!("for (int i = 1; i < n; i++) {body}"), 8, &words);
        }
    }
    let scratch = "void f(int *a) { int t[2] = {0};\n#pragma clport offload\nfor (int i = 0; i < 9; i++) BODY }\n";
    for body in ["{ t[0] = i; a[i] = t[1]; t[1] = i; }", "for (int j = 0; j < 2; j++) { t[j] = i; a[i] += t[1]; }"] {
        refuses("a.c", &scratch.replace("BODY", body), 3, &["C0602"]);
    }
    refuses_c("", "for (int i = 0; i < n; i++) set(a + i);", 5, &["`to[1]`", "`to[0]`"]);
}

#[test]
fn what_cannot_be_decided_names_the_clause() {
    for body in [
        "a[b[i]] = i;",
        "a[i] = a[i + k];",
        "a[i % k] = i;",
        "a[i / 2] = i;",
        "a[(unsigned char)i] = i;",
        "a[i * i] = i;",
    ] {
        refuses_c("", &format!("for (int i = 0; i < n; i++) {body}"), 8, &["C0603", "`independent`"]);
    }
}

#[test]
fn what_no_kernel_can_do_is_named() {
    for (body, line, cause) in [
        ("printf(\"%d\", a[i]);", 8, "a call of `printf`"),
        ("a[i] = rand();", 8, "a call of `rand`"),
        ("if (a[i]) break;", 8, "an early exit"),
        ("if (a[i]) return i;", 8, "an early exit"),
        ("{ if (a[i]) goto next; next:; }", 8, "`goto`"),
        ("count();", 4, "changes `total`"),
        ("a[i] = deep(i);", 4, "calls itself"),
        ("a[i] = nodes[i].v;", 8, "pointers"),
        ("a[i] = *(short *)(b + i);", 8, "another type of pointer"),
        ("a[i] = b ? b[i] : 0;", 8, "a test of a pointer"),
        ("(k ? a : b)[i] = 0;", 8, "more than one array"),
        ("{ int j = 0; while (b[j] < i) j++; a[i] = j; }", 8, "`in(b[n])`"),
        ("a[i++] = 0;", 8, "changes the counter"),
        ("a[i] = n--;", 8, "bound or its step changes"),
    ] {
        refuses_c("", &format!("for (int i = 0; i < n; i++) {body}"), line, &["C0601", cause]);
    }
    refuses_c("", "for (int i = 1; i < n; i *= 2) a[i] = 0;", 8, &["fixed step"]);
    refuses_c("", "while (n--) a[n] = 0;", 8, &["does not count its trips"]);
    refuses_c("", "for (int i = 0; i < a[0]; i++) a[i] = 0;", 8, &["bounds must be known"]);
}

#[test]
fn a_wrong_setting_names_the_nearest() {
    let code = "for (int i = 0; i < n; i++) a[i] = b[i];";
    refuses_c("blok(32)", code, 7, &["did you mean `block`"]);
    refuses_c("backend(opnecl)", code, 7, &["did you mean `opencl`"]);
    refuses_c("in(bb[n])", code, 8, &["did you mean `b`"]);
    refuses_c("in(a)", code, 8, &["the loop writes it"]);
    refuses_c("grid(1, 2", code, 7, &["not closed"]);
    refuses_c("", "s = 1;", 7, &["right before a loop"]);
    refuses_c("kernel(k(a), grid(1), block(1)) source(k.cu)", code, 8, &["must be an array that `in`"]);
    refuses("a.c", "void f(int *a) {\n#pragma clport ofload\nfor (;;); }\n", 2, &["did you mean `offload`"]);
}

#[test]
fn java_has_its_own_obstacles() {
    for (body, cause) in [
        ("a[i] = a[i + 1];", "not parallel"),
        ("a[i] = open(i);", "a subclass could override"),
        ("a[i] = text.length();", "on an object"),
        ("if (a[i] < 0) throw new Error();", "`throw` statement"),
        ("a[i] = new int[i].length;", "constant length"),
        ("{ int k = 0; a[i] = k++ + k; }", "a statement of its own"),
        ("a[i] = (int) Math.random();", "runs only on the host"),
    ] {
        let start = "class A { int open(int k) { return k; } void f(int[] a, String text) {\n// clport offload\n";
        refuses("A.java", &format!("{start}for (int i = 0; i < 9; i++) {body}\n}} }}\n"), 3, &[cause]);
    }
}

#[test]
fn a_sum_in_another_order_draws_a_warning_unless_it_is_accepted() {
    let source =
        "double f(double *v, int n) { double s = 0;\nfor (int i = 0; i < n; i++) { s += v[i]; s += 1; }\nreturn s; }\n";
    let project = Project::with(&[("a.c", source)]);
    project.clport("offload a.c --lines 2 -o out").succeeds().says("warning[C0605]");
    let run = project.clport("offload a.c --lines 2 --with reorder -o out");
    run.succeeds().check(!run.stderr.contains("warning"), "wanted no warning");
}

#[test]
fn a_row_of_signs_is_refused_at_once() {
    let source = format!("void f(int *a) {{\n{}\n#pragma clport offload\nfor (;;); }}\n", "-".repeat(80));
    refuses("a.c", &source, 2, &["too many `++` and `--`"]);
}

#[test]
fn a_row_cannot_be_assigned_to() {
    for body in ["a[i] += 1;", "a[i]++;"] {
        let source = format!("void f(int a[9][9]) {{\n#pragma clport offload\nfor (int i = 0; i < 9; i++) {body} }}\n");
        refuses("a.c", &source, 3, &["a whole array"]);
    }
}
