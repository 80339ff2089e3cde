const SHOWN_MS = 6000;

export function notify(text: string, kind: "news" | "failure" = "news"): void {
  const notice = Object.assign(document.createElement("p"), {
    className: `notice ${kind}`,
    textContent: text,
  });
  document.getElementById("notices")?.replaceChildren(notice);
  setTimeout(() => notice.remove(), kind === "failure" ? 2 * SHOWN_MS : SHOWN_MS);
}

export function fadeNotices(): void {
  for (const notice of document.querySelectorAll(".notice")) setTimeout(() => notice.remove(), SHOWN_MS);
}
