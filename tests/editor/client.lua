-- Drives `clport lsp` through Neovim's own client, and prints what an editor would show.
local id = vim.lsp.start_client({ cmd = { vim.env.CLPORT, "lsp" }, init_options = { flags = { "-DN=64" } },
    flags = { debounce_text_changes = 0 } })

local function say(label, text) io.stdout:write(label, ": ", (tostring(text):gsub("\n", " ")), "\n") end

local function open(name)
    vim.cmd("edit " .. vim.fn.fnameescape(name))
    vim.lsp.buf_attach_client(0, id)
    assert(vim.wait(60000, function() return vim.lsp.get_client_by_id(id).initialized end))
end

local function ask(method, line)
    local at = { line = line - 1, character = 0 }
    local parameters = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = at, range = { start = at, ["end"] = at },
        context = { diagnostics = {} } }
    return vim.lsp.buf_request_sync(0, "textDocument/" .. method, parameters, 60000)[id].result
end

local function hover(line) say("hover " .. line, (ask("hover", line) or { contents = {} }).contents.value) end

-- The server answers in order, so its diagnostics have come by the time of the reply.
local function problems()
    ask("hover", 1)
    vim.wait(100)
    for _, it in ipairs(vim.diagnostic.get(0)) do
        say(it.code .. " at " .. it.lnum + 1 .. ":" .. it.col, it.message:match("[^\n]*"))
    end
end

local function replace(line, text) vim.api.nvim_buf_set_lines(0, line - 1, line, true, { text }) end

local function mark(line)
    vim.lsp.util.apply_workspace_edit(ask("codeAction", line)[1].edit, "utf-16")
    say("marked", vim.fn.getline(line))
end

local has_worked, why = pcall(function()
    vim.o.hidden = true
    open("my loops.c")
    hover(3)
    hover(5)
    hover(1)
    say("actions on a dependence", #ask("codeAction", 5))
    mark(3)
    say("actions once marked", #ask("codeAction", 4))
    problems()
    replace(5, "        b[i] = b[i + 1];")
    problems()

    open("Loops.java")
    hover(3)
    mark(3)

    open("clport.toml")
    problems()
    local labels = vim.tbl_map(function(it) return it.label end, ask("completion", 5))
    say("completes", vim.tbl_contains(labels, "block") and vim.tbl_contains(labels, "independent"))
    replace(6, "backend = ")
    say("values", ask("completion", 6)[2].insertText)

    open("scale.cu")
    problems()
    hover(2)
    replace(2, "    v[threadIdx.x] *= missing;")
    vim.cmd("silent write")
    problems()
end)
if not has_worked then say("failed", why) end
vim.cmd("qall!")
