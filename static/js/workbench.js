// The workbench page.
import "./attachment-tray.js";
import "./schema-editor.js";
import "./agent-options.js";
import "./comment-buttons.js";
import "./composer.js";
import "./call-results.js";
import "./function-list.js";
import "./count-down.js";
import "./mcp-servers.js";
import "./model-picker.js";
import "./number-slider.js";
import "./reply-buttons.js";
import "./research-plan.js";
import "./run-badges.js";
import "./standing.js";
import "./starters.js";
