import htmx from "htmx.org";
import { offerCopying } from "./copying";
import { improveEditor } from "./editor";
import { offerExtension } from "./extension";
import { improveForms } from "./forms";
import { markUp } from "./markup";
import { fadeNotices } from "./notices";
import { play } from "./player";
import { markRegion } from "./region";
import { showSlides } from "./slides";
import { keepTeam } from "./team";
import { watch } from "./watch";

// The first two are what the Content Security Policy forbids. The third would keep pages in the browser's storage.
Object.assign(htmx.config, { allowEval: false, includeIndicatorStyles: false, historyEnabled: false });

keepTeam();
improveForms();
fadeNotices();
offerCopying();
offerExtension();
document.querySelectorAll<HTMLElement>("[data-watch]").forEach(watch);
document.querySelectorAll<HTMLElement>("[data-slides]").forEach(showSlides);
document.querySelectorAll<HTMLElement>(".editor").forEach(improveEditor);
document.querySelectorAll<HTMLFormElement>("form[data-region]").forEach(markRegion);
document.querySelectorAll<HTMLFormElement>("form[data-markup]").forEach(markUp);
document.querySelectorAll<HTMLElement>("[data-player]").forEach(play);
document.querySelector<HTMLFormElement>("form[data-sent-at-once]")?.submit();

// At phone width, the menu is a row that scrolls.
const here = document.querySelector<HTMLElement>("nav [aria-current=page]");
here?.closest("nav")?.scrollTo({ left: here.offsetLeft - innerWidth / 3 });
