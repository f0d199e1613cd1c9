// One test file, so that all of these share one build and one browser.
import "./browser/search.ts";
import "./browser/reading.ts";
import "./browser/reviewing.ts";
import "./browser/installing.ts";
import "./browser/publishing.ts";
import "./browser/every-page.ts";
import "./browser/dev.ts";
import "./browser/dev-errors.ts";
