// Each page is in the language of its `lang` parameter. Japanese and Arabic get another layout too.
const parameters = new URLSearchParams(location.search);
const language = parameters.get("lang") ?? "en";
Object.assign(document.documentElement, { lang: language, dir: language === "ar" ? "rtl" : "ltr" });
const layout =
  language === "en" ? "" : "body { display: flex; flex-direction: column-reverse; align-items: start }";
document.head.insertAdjacentHTML(
  "beforeend",
  `<style>body { font: 16px sans-serif; margin: 40px } label { display: block; margin: 12px 0 } ${layout}</style>`,
);

Object.assign(window, {
  parameters,
  one: (selector) => document.querySelector(selector),
  words: (byLanguage) => byLanguage[language],
  post: (path, data) => fetch(`/api/${path}`, { method: "POST", body: JSON.stringify(data) }),
});
