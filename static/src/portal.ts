import htmx from "htmx.org";
import { offerExtension } from "./extension";
import { improveForms } from "./forms";
import { fadeNotices } from "./notices";
import { markRegion } from "./region";
import { watch } from "./watch";

// The first two are what the Content Security Policy forbids. The third would keep pages in the browser's storage.
Object.assign(htmx.config, { allowEval: false, includeIndicatorStyles: false, historyEnabled: false });

improveForms();
fadeNotices();
offerExtension();
document.querySelectorAll<HTMLElement>("[data-watch]").forEach(watch);
document.querySelectorAll<HTMLFormElement>("form[data-region]").forEach(markRegion);
