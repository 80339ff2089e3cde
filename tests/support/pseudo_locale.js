/** Return the texts of a document or shadow root, which is `this`, and those of them that are cut off. */
export default function () {
  const ATTRIBUTES = ["title", "placeholder", "aria-label", "alt", "label", "data-confirm"];
  const NOT_WORDS = "script, style, noscript, code, pre, kbd, textarea";
  // Django's admin has labels for its hidden fields, and never shows them.
  const NEVER_SHOWN = "th.hidden, .form-row.hidden";
  // Such as the original beside a translation, or a language's own name
  const OTHER_LANGUAGE = "body [lang]:not([lang=''], :lang(he))";
  const SLACK_PX = 1.5;
  const [texts, cut] = [[], []];
  const tidy = (text) => text.replace(/\s+/g, " ").trim();
  const note = (text, isButton = false) => text?.trim() && texts.push([tidy(text), isButton]);
  const named = (element) => [element.localName, ...element.classList].join(".");
  const report = (text, by) => cut.push(`${tidy(text).slice(0, 60)} (by ${by})`);
  const sticksOut = (inner, start, end, outer) =>
    inner[start] < outer[start] - SLACK_PX || inner[end] > outer[end] + SLACK_PX;

  /** Return what hides this part of a text, if anything does. What can be scrolled to is not hidden. */
  function clipperOf(node, start, end) {
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, end);
    const { left, right, top, bottom, width, height } = range.getBoundingClientRect();
    if (!width) return undefined;
    // A line's box is taller than its letters.
    const spare = height / range.getClientRects().length / 4;
    const box = { left, right, top: top + spare, bottom: bottom - spare };
    let [scrollsAcross, scrollsDown] = [false, false];
    for (let each = node.parentElement; each && !each.matches("body"); each = each.parentElement) {
      const [style, own] = [getComputedStyle(each), each.getBoundingClientRect()];
      const isForScreenReaders = own.width <= 1 && style.overflowX !== "visible";
      const hasEllipsis = style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none";
      if (isForScreenReaders || (hasEllipsis && !each.textContent.includes("⟦"))) return undefined;
      scrollsAcross ||= /auto|scroll/.test(style.overflowX);
      scrollsDown ||= /auto|scroll/.test(style.overflowY);
      const clips = style.overflowX !== "visible" || each.matches("button, .button, .badge, .card");
      if (clips && !scrollsAcross && sticksOut(box, "left", "right", own)) return named(each);
      if (clips && !scrollsDown && sticksOut(box, "top", "bottom", own)) return named(each);
    }
    const page = { left: 0, right: innerWidth };
    return !scrollsAcross && sticksOut(box, "left", "right", page) ? "the page" : undefined;
  }

  if (this === document) note(document.title);
  for (const element of this.querySelectorAll(this === document ? "body, body *" : "*")) {
    if (element.closest("[translate=no], input[type=hidden]")) continue;
    for (const name of ATTRIBUTES) note(element.getAttribute(name));
    if (element.matches("input:is([type=submit], [type=button])")) note(element.value, true);
    if (element.closest(`${NOT_WORDS}, ${NEVER_SHOWN}`)) continue;
    for (const node of element.childNodes) {
      if (node.nodeType !== Node.TEXT_NODE || !node.data.trim()) continue;
      if (!element.closest(OTHER_LANGUAGE)) note(node.data, element.matches("button, .button"));
      if (!element.checkVisibility({ visibilityProperty: true }) || !clipperOf(node, 0, node.length))
        continue;
      // A space at the end of a line may hang outside its box.
      const words = [...node.data.matchAll(/\S+/g)];
      const clipper = words
        .map(({ 0: word, index }) => clipperOf(node, index, index + word.length))
        .find(Boolean);
      if (clipper) report(node.data, clipper);
    }
  }
  return { texts, cut };
}
