-- The module's logic, on a model of WezTerm's Lua API. lua.test.ts runs this with the module's path, and HOME.
local module_path, home = ...
local handlers, panes, done = {}, {}, {}
local front, is_focused, workspace = 0, true, 'default'

local window = {}
function window:window_id() return 0 end
function window:mux_window() return self end
function window:gui_window() return self end
function window:get_workspace() return 'default' end
function window:focus() end
function window:is_focused() return is_focused end
function window:effective_config() return {} end
function window:active_pane() return panes[front] end
function window:perform_action(action) done.action = action end
function window:toast_notification(heading, body) done.toast = heading .. '|' .. body end
function window:set_left_status(text) done.left = text end
function window:set_right_status(text) done.right = text end
function window:tabs()
  local tabs = {}
  for id = 0, #panes do tabs[id + 1] = panes[id] end
  return tabs
end

-- Each pane stands for its own tab too.
local function open(id, variables)
  local pane = { variables = {} }
  for name, value in pairs(variables) do pane.variables['claude_wez_' .. name] = value end
  function pane:pane_id() return id end
  function pane:get_user_vars() return self.variables end
  function pane:window() return window end
  function pane:tab() return self end
  function pane:panes() return { self } end
  function pane:active_pane() return self end
  function pane:activate() front = id end
  panes[id] = pane
end

local function emit(event, ...)
  for _, handler in ipairs(handlers[event] or {}) do handler(...) end
end

local function pane_of(id) return panes[id] end
local function windows() return { window } end
package.loaded.wezterm = {
  home_dir = home,
  GLOBAL = {},
  mux = { all_windows = windows, get_tab = pane_of, get_pane = pane_of, get_active_workspace = function() return workspace end },
  gui = { gui_windows = windows },
  procinfo = { pid = function() return 77 end },
  action = setmetatable({}, { __index = function(_, name) return function(value) return { name, value } end end }),
  action_callback = function(callback) return callback end,
  on = function(event, handler) handlers[event] = { handler, table.unpack(handlers[event] or {}) } end,
  emit = emit,
  sleep_ms = function() end,
  column_width = utf8.len,
  pad_right = function(text, width) return text .. (' '):rep(width - utf8.len(text)) end,
  background_child_process = function(argv) done.started = table.concat(argv, ' ') end,
}

local function is(got, wanted)
  if got ~= wanted then error(string.format('got %q, wanted %q', got, wanted), 2) end
end

local agents = dofile(module_path)
local config = agents.apply_to_config({ keys = { { key = 'j', mods = 'CTRL|SHIFT', action = 'mine' } } })
is(#config.keys, 5)
is(config.keys[5].action, 'mine')
is(select(2, pcall(agents.apply_to_config, {}, { keys = { nxt = false } })):match 'unknown key nxt', 'unknown key nxt')

open(0, {})
open(1, { status = 'finished', pane = '%1', next = '%2', title = 'blog', said = 'Done.\27[2J', since = '1' })
open(2, { status = 'asking', pane = '%2', next = '%1', title = 'shop', asker = 'shop/tester', wants = 'May I?', since = '3' })
open(3, { status = 'asking', pane = '%3', next = '%2', title = 'api', muted = 'yes', since = '2' })
open(4, { status = 'working', pane = '%4', next = '%2', title = 'docs', since = '4' })

local marks = {}
for id = 0, 4 do marks[id + 1] = agents.mark { tab_id = id } end
is(table.concat(marks, '|'), '|✅ blog |🔔 shop/tester ||… ')
is(agents.count(), '🔔1 ✅1')

-- The count takes the end of the tab bar that the user's own status leaves.
package.loaded.wezterm.on('update-status', function(each) each:set_right_status 'mine' end)
emit 'claude-wez-tick'
is(done.left, ' 🔔1 ✅1 ')
is(done.right, nil)

local visited = ''
for _, action in ipairs { 'next', 'next', 'next', 'back' } do
  agents.actions[action](window, panes[front])
  visited = visited .. front
end
is(visited, '2120')

agents.actions.picker(window, panes[0])
is(done.action[2].choices[2].label, 'shop  asking    May I?')
is(done.action[2].choices[3].label, 'blog  finished  Done. [2J')

-- The inbox's key opens one inbox, and leaving that returns.
front = 4
agents.actions.inbox(window, panes[4])
is(done.action[1], 'SpawnCommandInNewTab')
open(5, { inbox = 'open' })
front = 1
agents.actions.inbox(window, panes[1])
is(front, 5)
emit('user-var-changed', window, panes[5], 'claude_wez_inbox', '')
is(front, 1)

local away = home .. '/.local/state/wezterm-tmux-shim/away/77'
for _, has_focus in ipairs { false, true } do
  is_focused, done.toast = has_focus, nil
  emit('window-focus-changed', window)
  is(io.open(away) == nil, has_focus)
  emit('user-var-changed', window, panes[1], 'claude_wez_news', tostring(has_focus) .. '\nblog has finished\nDone.')
  is(done.toast, not has_focus and 'blog has finished|Done.' or nil)
end

emit 'gui-attached'
is(done.started, home .. '/.local/state/wezterm-tmux-shim/claude-wez --watch')

local sections = { tab_active = { 'index' }, tab_inactive = { 'index' }, tabline_x = {} }
package.loaded['tabline.config'] = { sections = sections }
agents.apply_to_tabline()
is(sections.tab_inactive[2] { tab_id = 1 }, '✅ blog ')
is(sections.tabline_x[1](window), ' 🔔1 ✅1 ')
print 'done'
