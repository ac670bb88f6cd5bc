//! The HTML page in a real browser: Chromium or Chrome, found on `PATH` or named in `CLPORT_TEST_BROWSER`.
//!
//! A test adds a script to a copy of the page. It acts as a reader would and leaves its findings as the page's title.

use crate::support::{Project, finish};
use crate::{INPUTS, project};
use serde_json::{Value, json};
use std::env;
use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --user-data-dir=browser --virtual-time-budget=5000";

fn browser() -> OsString {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let names = ["chromium", "google-chrome", "chromium-browser"];
    let on_path = || names.iter().flat_map(|name| folders.iter().map(move |it| it.join(name))).find(|it| it.is_file());
    let found = env::var_os("CLPORT_TEST_BROWSER").or_else(|| on_path().map(Into::into));
    found.expect("install Chromium or Chrome, or name one in CLPORT_TEST_BROWSER")
}

/// Runs the body of an async function in `report.html`, and gives what it returns.
fn probe(project: &Project, flags: &str, body: &str) -> Value {
    let script = format!(
        "<script>const all = (query, within = document) => [...within.querySelectorAll(query)];
         const pause = () => new Promise(done => setTimeout(done, 50));
         (async () => {{ {body} }})().catch(String).then(found => {{
             const escape = it => '\\\\u' + it.charCodeAt().toString(16).padStart(4, 0);
             document.title = JSON.stringify(found).replace(/[<>&]|[^ -~]|(?<= ) /g, escape);
         }})</script>"
    );
    project.write("probed.html", project.read("report.html") + &script);
    let mut command = project.command(browser(), &format!("{FLAGS} {flags} --dump-dom"));
    // Chromium has no sandbox for root.
    command.args((project.path("").metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    let run = finish(command.arg(format!("file://{}", project.path("probed.html").display())));
    let title = run.succeeds().stdout.split_once("<title>").and_then(|it| it.1.split_once("</title>")).unwrap().0;
    serde_json::from_str(title).unwrap_or_else(|_| panic!("the probe did not finish: {title}"))
}

#[test]
fn source_text_stays_text() {
    let lines = [
        "// </script><script>document.body.remove()</script> </td></table><h1>big</h1> <!-- {{ x }}",
        "/* &amp; &lt; &#60; <img src=\"absent.png\"> ]]>",
        "   </style> <b>two  spaces\tand a tab</b> */",
        "__global__ void k(char *v) { *v = \"<i>'&quot;\"[1 < 2]; }",
        "#error <u>\"told\"</u> &copy;",
    ];
    let project = Project::with(&[]);
    let odd_name = "b\"><i x='&amp;.cu";
    project.write(odd_name, lines.join("\r\n"));
    project.write("gbk.cu", b"// \xbc\xc6\xcb\xe3\xcf\xf2\xc1\xbf\xb5\xc4\xba\xcd\n__global__ void g() {}\n");
    project.write("latin.cu", b"// Gr\xf6\xdfe der Bl\xf6cke \x1b\n__global__ void l() {}\n");
    project.clport(&format!("report {} gbk.cu latin.cu -o report.html", shlex::try_quote(odd_name).unwrap())).exits(1);
    let found = probe(
        &project,
        "",
        "const side = (file, n) => all(`td[data-n]:nth-child(${n})`, all('.code', file)[0]).map(it => it.textContent);
         return {
             names: all('.path').map(it => it.textContent),
             cuda: all('.file').map(it => side(it, 1)),
             opencl: all('.file').map(it => side(it, 2)),
             told: all('.diagnostic')[0].textContent,
             counts: ['script', 'style', 'h1', 'img, i, u, td[data-n] b, [src], link, a:not([href^=\"#\"])'].map(it => all(it).length),
             isColoured: all('.comment').length > 0,
         };",
    );
    assert_eq!(found["names"], json!([odd_name, "gbk.cu", "latin.cu"]));
    assert_eq!(found["cuda"][0], json!(lines));
    for side in ["cuda", "opencl"] {
        assert_eq!([&found[side][1][0], &found[side][2][0]], ["// 计算向量的和", "// Größe der Blöcke ␛"]);
    }
    assert!(found["told"].as_str().unwrap().contains("<u>\"told\"</u> &copy;"), "{found:#}");
    assert_eq!((&found["counts"], &found["isColoured"]), (&json!([2, 1, 1, 0]), &json!(true)));
}

#[test]
fn a_reader_finds_each_error_at_its_line_and_each_kernel_beside_its_translation() {
    let project = project();
    project.clport(&format!("report {INPUTS} -o report.html")).exits(1);
    let reader = "const visible = () => all('.file').filter(it => it.offsetHeight).map(it => all('.path', it)[0].textContent);
         const found = { open: all('.file[open]').length, back: getComputedStyle(document.body).backgroundColor };
         all('#troubled')[0].click();
         found.troubled = visible();
         all('[data-filter=C0201]')[0].click();
         found.withCode = visible();
         all('.kernels a[href^=\"#d\"]')[0].click();
         await pause();
         const told = all(':target')[0], box = told.getBoundingClientRect();
         found.isInView = told.checkVisibility() && box.top >= 0 && box.top < innerHeight;
         let row = told.closest('tr');
         while (row.className === 'told') row = row.previousElementSibling;
         found.line = row.cells[0].dataset.n;
         const [left, right] = all('td[id]').find(it => it.textContent.includes('follows')).parentElement.cells;
         const [one, other] = [left, right].map(it => it.getBoundingClientRect());
         found.beside = one.top === other.top && one.right <= other.left + 1 && right.textContent.includes('__kernel void follows(');
         found.overflows = document.documentElement.scrollWidth > innerWidth;
         return found;";
    for (flags, back) in [("", "rgb(255, 255, 255)"), ("--blink-settings=preferredColorScheme=0", "rgb(20, 23, 28)")] {
        let wanted = json!({
            "open": 0, "back": back, "troubled": ["src/broken.cu", "src/mixed é.cu"], "withCode": ["src/mixed é.cu"],
            "isInView": true, "line": "4", "beside": true, "overflows": false,
        });
        assert_eq!(probe(&project, flags, reader), wanted);
    }
}
