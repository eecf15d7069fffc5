-- Scarpia for Neovim 0.11 or later. Save this file as ~/.config/nvim/plugin/scarpia.lua.
vim.filetype.add({ extension = { tosca = "yaml" } })

vim.lsp.config("scarpia", {
  cmd = { "scarpia", "lsp" },
  filetypes = { "yaml", "toml" },
  root_dir = function(buffer, attach)
    local name = vim.fs.basename(vim.api.nvim_buf_get_name(buffer))
    if vim.bo[buffer].filetype == "yaml" or name == "scarpia.toml" then
      attach(vim.fs.root(buffer, "scarpia.toml") or vim.fs.root(buffer, ".git"))
    end
  end,
  init_options = { allowNetwork = false },
  on_attach = function(_, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end,
})
vim.lsp.enable("scarpia")

vim.api.nvim_set_hl(0, "@lsp.mod.mutable.yaml", { underline = true, default = true })
