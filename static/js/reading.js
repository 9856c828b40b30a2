// The workbench page for someone who may only read it.
import "./schema-editor.js";
import "./agent-options.js";
import "./comment-buttons.js";
import "./count-down.js";
import "./function-list.js";
import "./mcp-servers.js";
import "./number-slider.js";
import "./reply-buttons.js";
import "./run-badges.js";
import "./scrolling.js";
import "./standing.js";
