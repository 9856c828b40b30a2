// When static files are collected, these modules and all that they import are joined into this file.
import "./page.js";
import "./workbench.js";
