// The workbench page.
import "./attachment-tray.js";
import "./schema-editor.js";
import "./agent-options.js";
import "./composer.js";
import "./count-down.js";
import "./model-picker.js";
import "./number-slider.js";
import "./reply-buttons.js";
import "./starters.js";
