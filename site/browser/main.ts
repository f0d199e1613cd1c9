import { setUpCopying } from "./copy.ts";
import { explainMissingPage } from "./not-found.ts";
import { followRename } from "./renamed.ts";
import { setUpSaving } from "./saved.ts";
import { highlightCurrentSection } from "./scroll-spy.ts";
import { setUpSearch } from "./search.ts";
import { setUpSnippets } from "./snippets.ts";
import { setUpTheme } from "./theme.ts";

followRename();
setUpSearch();
setUpTheme();
setUpSnippets();
setUpCopying();
setUpSaving();
highlightCurrentSection();
explainMissingPage();
