-- claude-wez's module for WezTerm. An upgrade replaces this file, so make your changes in wezterm.lua:
--
--   require('claude-wez').apply_to_config(config)
--
-- It knows of agents only by the user variables that claude-wez sets in their panes, so it works when they are on another
-- machine.
local wezterm = require 'wezterm'

local M = {}

local RANKS = { asking = 1, failed = 2, finished = 3, working = 4, idle = 5 }
local SYMBOLS = { asking = '🔔', failed = '❌', finished = '✅', working = '…' }
local NEEDING_USER = { 'asking', 'failed', 'finished' }
local KEYS = {
  next = { key = 'j', mods = 'CTRL|SHIFT' },
  back = { key = 'b', mods = 'CTRL|SHIFT' },
  picker = { key = 'i', mods = 'CTRL|SHIFT' },
  inbox = { key = 'a', mods = 'CTRL|SHIFT' },
}
local MAX_NAMES = 2
local STATE_IN_HOME = '.local/state/wezterm-tmux-shim'
local STATE = wezterm.home_dir .. '/' .. STATE_IN_HOME

-- The agents

-- Any program in a pane can set a variable, so a value may have control characters, or not be there.
local function variable(variables, name)
  return ((variables['claude_wez_' .. name] or ''):gsub('[\0-\31\127]', ' '))
end

local function add_agents(agents, tab)
  for _, pane in ipairs(tab:panes()) do
    local variables = pane:get_user_vars()
    local status = variable(variables, 'status')
    if RANKS[status] then
      table.insert(agents, {
        pane_id = pane:pane_id(),
        status = status,
        id = variable(variables, 'pane'),
        next = variable(variables, 'next'),
        title = variable(variables, 'title'),
        asker = variable(variables, 'asker'),
        wants = variable(variables, 'wants'),
        said = variable(variables, 'said'),
        is_muted = variable(variables, 'muted') ~= '',
        since = tonumber(variable(variables, 'since')) or 0,
      })
    end
  end
  return agents
end

local function most_urgent_first(agents)
  table.sort(agents, function(a, b)
    if a.status ~= b.status then return RANKS[a.status] < RANKS[b.status] end
    if a.since ~= b.since then return a.since < b.since end
    return a.pane_id < b.pane_id
  end)
  return agents
end

local function all_agents()
  local agents = {}
  for _, window in ipairs(wezterm.mux.all_windows()) do
    for _, tab in ipairs(window:tabs()) do
      add_agents(agents, tab)
    end
  end
  return most_urgent_first(agents)
end

local function filter(list, is_kept)
  local kept = {}
  for _, each in ipairs(list) do
    if is_kept(each) then table.insert(kept, each) end
  end
  return kept
end

local function unmuted(agents)
  return filter(agents, function(agent) return not agent.is_muted end)
end

local function with_status(agents, status)
  return filter(agents, function(agent) return agent.status == status end)
end

-- For a format-tab-title handler: such as "🔔 shop/tester ", or "" if the tab has nothing to show.
function M.mark(tab)
  -- tab.panes would leave out the panes that a zoom hides.
  local is_open, mux_tab = pcall(wezterm.mux.get_tab, tab.tab_id)
  local agents = is_open and mux_tab and most_urgent_first(unmuted(add_agents({}, mux_tab))) or {}
  local status = agents[1] and agents[1].status
  if not SYMBOLS[status] then return '' end
  if status == 'working' then return SYMBOLS.working .. ' ' end
  local names = {}
  for _, agent in ipairs(with_status(agents, status)) do
    table.insert(names, agent.asker ~= '' and agent.asker or agent.title)
  end
  local more = #names > MAX_NAMES and ' +' .. #names - MAX_NAMES or ''
  return SYMBOLS[status] .. ' ' .. table.concat(names, ', ', 1, math.min(#names, MAX_NAMES)) .. more .. ' '
end

-- Such as "🔔2 ✅1", or "" if no agent needs the user.
function M.count()
  local agents, parts = unmuted(all_agents()), {}
  for _, status in ipairs(NEEDING_USER) do
    local count = #with_status(agents, status)
    if count > 0 then table.insert(parts, SYMBOLS[status] .. count) end
  end
  return table.concat(parts, ' ')
end

-- Going to an agent

-- The pane that the user was in before the last jumps, and the one that they led to.
local origin, last

local function go_to(pane_id)
  local is_open, pane = pcall(wezterm.mux.get_pane, pane_id)
  local window = is_open and pane and pane:window()
  if not window then return end
  local tab = pane:tab()
  if tab:active_pane():pane_id() ~= pane_id then tab:set_zoomed(false) end
  pane:activate()
  if window:get_workspace() ~= wezterm.mux.get_active_workspace() then
    wezterm.mux.set_active_workspace(window:get_workspace())
  end
  -- A window that is only now being opened takes the keyboard by itself.
  pcall(function() window:gui_window():focus() end)
end

-- The pane that an action is given may be an overlay, such as the picker.
local function pane_in_front(window)
  return window:mux_window():active_pane():pane_id()
end

local function jump(window, pane_id)
  local here = pane_in_front(window)
  if not pane_id or pane_id == here then return end
  if here ~= last then origin = here end
  last = pane_id
  go_to(pane_id)
end

-- claude-wez tells each agent's pane where a jump from there goes. From any other pane it goes to the most urgent.
local function go_to_next(window)
  local here, agents = pane_in_front(window), all_agents()
  local from = filter(agents, function(agent) return agent.pane_id == here end)[1]
  local to = filter(agents, function(agent)
    if from then return agent.id == from.next end
    return agent.status ~= 'working' and not agent.is_muted
  end)[1]
  jump(window, to and to.pane_id)
end

local function go_back(window)
  last = nil
  jump(window, origin)
end

local function go_to_picked(window, _, id)
  jump(window, tonumber(id))
end

local on_pick = wezterm.action_callback(go_to_picked)

local function show_picker(window, pane)
  local agents, choices, width = all_agents(), {}, 0
  for _, agent in ipairs(agents) do
    width = math.max(width, wezterm.column_width(agent.title))
  end
  for _, agent in ipairs(agents) do
    local words = agent.wants ~= '' and agent.wants or agent.said
    local label = string.format('%s  %-8s  %s', wezterm.pad_right(agent.title, width), agent.status, words)
    table.insert(choices, { id = tostring(agent.pane_id), label = label })
  end
  if #choices == 0 then choices = { { id = '', label = 'No pane is running an agent.' } } end
  window:perform_action(wezterm.action.InputSelector { title = 'Agents', choices = choices, action = on_pick }, pane)
end

-- The inbox. It has the variable claude_wez_inbox for as long as it runs.

-- It is started in the domain of the pane in front, which may be another machine's.
local INBOX_COMMAND = 'PATH=$HOME/' .. STATE_IN_HOME .. ':$PATH:$HOME/.local/bin; claude-wez inbox || read -r line'
-- The pane that the user was in when they last pressed the inbox's key.
local before_inbox

local function find_inbox()
  for _, window in ipairs(wezterm.mux.all_windows()) do
    for _, tab in ipairs(window:tabs()) do
      for _, pane in ipairs(tab:panes()) do
        if variable(pane:get_user_vars(), 'inbox') ~= '' then return pane:pane_id() end
      end
    end
  end
end

local function leave_inbox()
  if before_inbox then go_to(before_inbox) end
  before_inbox = nil
end

local function open_inbox(window, pane)
  local here, inbox = pane_in_front(window), find_inbox()
  if here == inbox then return leave_inbox() end
  before_inbox = here
  if inbox then return go_to(inbox) end
  window:perform_action(wezterm.action.SpawnCommandInNewTab { args = { '/bin/sh', '-c', INBOX_COMMAND } }, pane)
end

local function return_from_inbox(window, pane, name, value)
  if name == 'claude_wez_inbox' and value == '' and pane:pane_id() == pane_in_front(window) then leave_inbox() end
end

-- For key bindings of the user's own.
M.actions = {
  next = wezterm.action_callback(go_to_next),
  back = wezterm.action_callback(go_back),
  picker = wezterm.action_callback(show_picker),
  inbox = wezterm.action_callback(open_inbox),
}

-- The count. WezTerm has one text for each end of the tab bar, and no way to read either.

local is_probing = false

-- Runs the user's own status handlers on a stand-in for the window, to see which ends they write to.
local function free_side(window, pane)
  local taken = {}
  local stand_in = setmetatable({
    set_left_status = function() taken.left = true end,
    set_right_status = function() taken.right = true end,
  }, {
    __index = function(_, name)
      return function(_, ...) return window[name](window, ...) end
    end,
  })
  is_probing = true
  pcall(wezterm.emit, 'update-right-status', stand_in, pane)
  local has_run = pcall(wezterm.emit, 'update-status', stand_in, pane)
  is_probing = false
  if not taken.right and has_run then return 'right' end
  if not taken.left then return 'left' end
end

local function keep_count(wanted_side)
  local function set_status(window, side, text)
    if side == 'left' then window:set_left_status(text) end
    if side == 'right' then window:set_right_status(text) end
  end

  -- By window. A text outlives a reload of the configuration, so where it stands is kept in wezterm.GLOBAL.
  local counts = {}
  local function show_count(window, count)
    local id = window:window_id()
    if is_probing or counts[id] == count then return end
    counts[id] = count
    local key = 'claude_wez_count_' .. id
    local side = count ~= '' and (wanted_side or free_side(window, window:active_pane())) or ''
    if wezterm.GLOBAL[key] ~= side then set_status(window, wezterm.GLOBAL[key], '') end
    wezterm.GLOBAL[key] = side
    set_status(window, side, ' ' .. count .. ' ')
  end

  -- WezTerm tells a window nothing of the panes in other windows and workspaces, so the count is renewed once a second.
  -- Each wezterm.time.call_after would keep its handler until the next reload. An event keeps nothing.
  local function tick()
    local window = wezterm.gui.gui_windows()[1]
    wezterm.GLOBAL.claude_wez_tick = os.time()
    if window then window:perform_action(wezterm.action.EmitEvent 'claude-wez-tick', window:active_pane()) end
  end

  wezterm.on('claude-wez-tick', function()
    local count = M.count()
    for _, window in ipairs(wezterm.gui.gui_windows()) do
      show_count(window, count)
    end
    wezterm.sleep_ms(1000)
    tick()
  end)
  wezterm.on('update-status', function()
    if math.abs(os.time() - (wezterm.GLOBAL.claude_wez_tick or 0)) > 2 then tick() end
  end)
end

-- Starting the watching

-- A WezTerm that the desktop started has a bare PATH, so `claude-wez lua --install` leaves a link to the program.
local function find_program()
  local folders = STATE .. ':' .. (os.getenv 'PATH' or '') .. ':' .. wezterm.home_dir .. '/.local/bin'
  for folder in folders:gmatch '[^:]+' do
    local file = folder:sub(1, 1) == '/' and io.open(folder .. '/claude-wez')
    if file and file:close() then return folder .. '/claude-wez' end
  end
end

local function start_watching()
  local program = find_program()
  if program then wezterm.background_child_process { program, '--watch' } end
end

-- Only Lua can tell that another application is in front. Meanwhile this file tells claude-wez that nothing is in sight.
local function note_focus()
  local path = STATE .. '/away/' .. wezterm.procinfo.pid()
  local focused = filter(wezterm.gui.gui_windows(), function(window) return window:is_focused() end)
  if #focused > 0 then return os.remove(path) end
  local file = io.open(path, 'w')
  if file then file:close() end
end

-- Notifications. claude-wez sends its own, but for a pane that seems to be in sight. On another machine it can't read that
-- file, so such news comes here.

local function announce(window, _, name, value)
  if name ~= 'claude_wez_news' then return end
  local id, heading, body = value:match '^(.-)\n(.-)\n(.*)$'
  if not id or id == wezterm.GLOBAL.claude_wez_news then return end
  wezterm.GLOBAL.claude_wez_news = id
  if window:is_focused() or window:effective_config().notification_handling == 'NeverShow' then return end
  window:toast_notification(heading, body)
end

-- The inbox and `relay jump` select a pane, but only Lua can raise its window.
local function raise(window, _, name, value)
  if name == 'claude_wez_visit' and value ~= '' then window:focus() end
end

-- The options

local function check(is_right, message)
  if not is_right then error('claude-wez: ' .. message, 0) end
end

local function check_options(options)
  check(type(options) == 'table', 'the options must be a table')
  for name in pairs(options) do
    local is_known = name == 'keys' or name == 'count' or name == 'notifications'
    check(is_known, 'unknown option ' .. tostring(name) .. '; the options are keys, count and notifications')
  end
  local count, keys = options.count, options.keys or {}
  check(not count or count == true or count == 'left' or count == 'right', "count must be 'left', 'right' or false")
  check(type(keys) == 'table', 'keys must be a table, or false')
  for name, binding in pairs(keys) do
    check(KEYS[name], 'unknown key ' .. tostring(name) .. '; the keys are next, back, picker and inbox')
    local is_binding = binding == false or (type(binding) == 'table' and binding.key)
    check(is_binding, 'keys.' .. name .. " must be false, or such as { key = 'j', mods = 'ALT' }")
  end
end

-- Ours go first, since of two bindings for one key WezTerm takes the later.
local function bind_keys(config, chosen)
  local keys = {}
  for name, standard in pairs(KEYS) do
    local binding = chosen[name] == nil and standard or chosen[name]
    if binding then table.insert(keys, { key = binding.key, mods = binding.mods, action = M.actions[name] }) end
  end
  for _, binding in ipairs(config.keys or {}) do
    table.insert(keys, binding)
  end
  config.keys = keys
end

function M.apply_to_config(config, options)
  options = options or {}
  check(config, 'apply_to_config needs the configuration')
  check_options(options)
  if options.keys ~= false then bind_keys(config, options.keys or {}) end
  if options.count ~= false then keep_count(options.count ~= true and options.count or nil) end
  if options.notifications ~= false then wezterm.on('user-var-changed', announce) end
  wezterm.on('user-var-changed', raise)
  wezterm.on('user-var-changed', return_from_inbox)
  wezterm.on('window-focus-changed', note_focus)
  wezterm.on('gui-attached', start_watching)
  wezterm.on('mux-startup', start_watching)
  return config
end

-- The plugin tabline.wez draws the tabs and both ends of the tab bar itself. Call this after its setup.
function M.apply_to_tabline()
  local sections = require('tabline.config').sections
  for _, components in ipairs { sections.tab_active, sections.tab_inactive } do
    table.insert(components, components[1] == 'index' and 2 or 1, M.mark)
  end
  table.insert(sections.tabline_x, 1, function()
    local count = M.count()
    return count == '' and '' or ' ' .. count .. ' '
  end)
end

return M
