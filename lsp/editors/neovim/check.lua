-- Drives a headless Neovim as an author would. .ci/check-editors runs it in an empty folder, with scarpia.lua installed.
local TIMEOUT_MS = 30000

local TYPES = [[
tosca_definitions_version: scarpia_1_0
node_types:
  Server:
    properties:
      port: { type: integer }
      banner: { type: string, required: false }
    attributes:
      address: { type: string }
]]

local SERVICE = [[
tosca_definitions_version: scarpia_1_0
imports: [types.yaml]
service_template:
  node_templates:
    web:
      type: Srever
      properties: { banner: "é 🎭", port: 80 }
  outputs:
    next: { value: $(nodes.web.port + 1) }
    address: { value: $(nodes.web.address) }
]]

local SCENARIO = [[
template: service.yaml
steps:
- expect: $(nodes.web.port == 80)
]]

local function write(path, text)
  vim.fn.writefile(vim.split(text, "\n", { trimempty = true }), path)
end

local function read(path)
  return table.concat(vim.fn.readfile(path), "\n") .. "\n"
end

--- Waits until `observe` gives the expected value.
local function expect(what, expected, observe)
  if not vim.wait(TIMEOUT_MS, function() return vim.deep_equal(observe(), expected) end, 50) then
    error(("%s: expected %s, but found %s"):format(what, vim.inspect(expected), vim.inspect(observe())), 0)
  end
  io.stdout:write("ok: ", what, "\n")
end

--- Of a file, or else of the current buffer.
local function diagnostics(path)
  local found = vim.diagnostic.get(path and vim.fn.bufadd(path) or 0)
  return vim.tbl_map(function(it) return ("%d:%d %s"):format(it.lnum + 1, it.col + 1, it.code) end, found)
end

local function go_to(pattern)
  assert(vim.fn.search(pattern, "cw") > 0, "the buffer has no " .. pattern)
end

local function completions()
  local client = vim.lsp.get_clients({ name = "scarpia", bufnr = 0 })[1]
  local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local result = client:request_sync("textDocument/completion", position, TIMEOUT_MS, 0).result or {}
  return vim.tbl_map(function(item) return item.label end, result.items or result)
end

local function check()
  write("scarpia.toml", "offline = true")
  write("types.yaml", TYPES)
  write("service.yaml", SERVICE)
  write("scenario.yaml", SCENARIO)
  vim.cmd.edit("service.yaml")
  expect("a diagnostic on opening", { "6:13 unknown-type" }, diagnostics)

  go_to("Srever")
  vim.lsp.buf.code_action({ apply = true })
  expect("a quick fix", "      type: Server", vim.api.nvim_get_current_line)
  expect("no diagnostic in the unsaved text", {}, diagnostics)

  vim.o.virtualedit = "onemore"
  vim.api.nvim_buf_set_lines(0, 7, 7, true, { "    db:", "      type: Server", "      properties:", "        po" })
  vim.api.nvim_win_set_cursor(0, { 11, 10 })
  expect("completion of a half-typed property", true, function() return vim.list_contains(completions(), "port") end)
  vim.api.nvim_buf_set_lines(0, 7, 11, true, {})

  go_to([[nodes.web.\zsaddress]])
  expect("mutable data stands out", true, function()
    return vim.iter(vim.lsp.semantic_tokens.get_at_pos() or {}):any(function(token) return token.modifiers.mutable end)
  end)

  go_to("Server")
  vim.lsp.buf.definition()
  expect("definition in an import", { "types.yaml", 3 }, function() return { vim.fn.expand("%:t"), vim.fn.line(".") } end)

  vim.cmd.buffer("service.yaml")
  go_to("port: 80")
  vim.lsp.buf.rename("listen")
  local renamed = {
    (TYPES:gsub("port:", "listen:")),
    (SERVICE:gsub("Srever", "Server"):gsub("%f[%w]port", "listen")),
    (SCENARIO:gsub("port", "listen")),
  }
  expect("rename across files, in an expression and in a scenario", renamed, function()
    vim.cmd("silent wall")
    return { read("types.yaml"), read("service.yaml"), read("scenario.yaml") }
  end)
  expect("no diagnostic after the rename", {}, diagnostics)

  vim.api.nvim_buf_set_lines(0, 5, 6, true, { "      type:     Server" })
  vim.lsp.buf.format({ name = "scarpia", timeout_ms = TIMEOUT_MS })
  local formatted = renamed[2]:gsub("%[types.yaml%]", "[ types.yaml ]")
  expect("formatting", formatted, function()
    vim.cmd("silent wall")
    return read("service.yaml")
  end)

  vim.cmd.bwipeout("scenario.yaml")
  vim.api.nvim_buf_set_lines(0, 4, 5, true, { "    front:" })
  vim.api.nvim_buf_set_lines(0, 7, -1, true, {})
  expect("an unsaved edit reaches a closed scenario", { "3:19 invalid-path" }, function() return diagnostics("scenario.yaml") end)

  vim.cmd.edit("scarpia.toml")
  vim.api.nvim_buf_set_lines(0, 0, 0, true, { "stirct = true" })
  expect("a diagnostic in the unsaved scarpia.toml", { "1:1 invalid-config" }, diagnostics)
  vim.cmd("edit!")
  vim.cmd.buffer("service.yaml")

  vim.cmd.bwipeout("types.yaml")
  write("types.yaml", (TYPES:gsub("Server", "Machine")))
  expect("a change on disk reaches the importer", { "6:13 unknown-type" }, diagnostics)
end

local is_fine, failure = pcall(check)
if not is_fine then
  io.stderr:write("failed: ", failure, "\n")
end
vim.cmd(is_fine and "qall!" or "cquit")
