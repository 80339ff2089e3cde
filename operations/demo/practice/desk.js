const main = document.querySelector("main");
const API = "/api/customers";
const customers = await (await fetch(API)).json();
let news = "";

const pages = {
  overview() {
    const counts = {
      customers,
      paying: customers.filter(({ plan }) => plan !== "Free"),
      welcomed: customers.filter(({ welcomed }) => welcomed),
    };
    for (const tile of main.querySelectorAll("[data-count]")) tile.append(counts[tile.dataset.count].length);
  },
  customers() {
    Object.assign(main.querySelector(".success"), { textContent: news, hidden: !news });
    news = "";
    for (const { company, plan, welcomed } of customers) {
      const row = main.querySelector("tbody").insertRow();
      for (const text of [company, plan, welcomed ? "Yes" : "No"]) row.insertCell().append(text);
    }
  },
  "customers/new"() {
    main.querySelector("form").addEventListener("submit", async (event) => {
      event.preventDefault();
      const { company, plan, welcomed } = Object.fromEntries(new FormData(event.target));
      const answer = await fetch(API, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ company, plan, welcomed: Boolean(welcomed) }),
      }).catch(() => undefined);
      if (!answer?.ok) {
        const textContent = answer?.status === 422 ? "Enter the company’s name." : "It could not be saved.";
        Object.assign(event.target.querySelector(".error"), { textContent, hidden: false });
        return;
      }
      customers.unshift(await answer.json());
      news = `Customer “${company}” was added.`;
      location.hash = "/customers";
    });
  },
};

function show() {
  const name = location.hash.slice(2);
  const template = document.getElementById(name);
  if (!template) return location.replace("#/overview");
  main.replaceChildren(template.content.cloneNode(true));
  document.title = `${main.querySelector("h1").textContent} · Practice Desk`;
  pages[name]?.();
}

addEventListener("hashchange", show);
show();
