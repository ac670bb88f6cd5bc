//! `clport lsp`, through headless Neovim.

mod support;

use support::{CLPORT, Project, checkout, finish};

#[test]
fn neovim_shows_what_the_server_knows() {
    let project = Project::with(&[]);
    project.copy(&checkout().join("tests/editor"), "");
    let mut editor = project.command("nvim", "--headless --clean -n -c 'luafile client.lua'");
    editor
        .env("CLPORT", CLPORT)
        .env("XDG_CACHE_HOME", project.path("cache"))
        .env("XDG_STATE_HOME", project.path("state"));
    finish(&mut editor).succeeds().prints(&project.read("client.expected"));
}
