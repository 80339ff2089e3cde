import htmx from "htmx.org";
import { setUpCopyButtons } from "./copying";
import { setUpEditor } from "./editor";
import { setUpExtensionButtons } from "./extension";
import { setUpForms } from "./forms";
import { setUpLongChoices } from "./long-choices";
import { setUpMarkup } from "./markup";
import { fadeNotices } from "./notices";
import { setUpPlayer } from "./player";
import { setUpRefusedForms } from "./refused-forms";
import { setUpRegionPicker } from "./region";
import { showSlides } from "./slides";
import { syncTeamCookie } from "./team";
import { reportTimeZone } from "./time-zone";
import { watchForRevisions } from "./watch";

// The Content Security Policy forbids eval and inline styles. History would keep pages in the browser's storage.
Object.assign(htmx.config, { allowEval: false, includeIndicatorStyles: false, historyEnabled: false });

syncTeamCookie();
reportTimeZone();
setUpForms();
// A public page may be in a frame that has no storage.
if (document.querySelector("form[method=post]")) setUpRefusedForms();
fadeNotices();
setUpCopyButtons();
setUpExtensionButtons();
document.querySelectorAll<HTMLElement>("[data-watch]").forEach(watchForRevisions);
document.querySelectorAll<HTMLElement>("[data-slides]").forEach(showSlides);
document.querySelectorAll<HTMLElement>(".checkboxselectmultiple").forEach(setUpLongChoices);
document.querySelectorAll<HTMLElement>(".editor").forEach(setUpEditor);
document.querySelectorAll<HTMLFormElement>("form[data-region]").forEach(setUpRegionPicker);
document.querySelectorAll<HTMLFormElement>("form[data-markup]").forEach(setUpMarkup);
document.querySelectorAll<HTMLElement>("[data-player]").forEach(setUpPlayer);
// Left alone, htmx waits for the page's last script, and its buttons show but do nothing until then.
htmx.process(document.body);
document.querySelector<HTMLFormElement>("form[data-sent-at-once]")?.submit();

// At phone width, the menu is a row that scrolls.
const here = document.querySelector<HTMLElement>("nav [aria-current=page]");
here?.closest("nav")?.scrollBy({ left: here.getBoundingClientRect().left - innerWidth / 3 });
