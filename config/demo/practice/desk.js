const main = document.querySelector("main");
const customers = JSON.parse(localStorage.getItem("customers")) ?? [
  { company: "Harbour Bakery", plan: "Team", welcomed: true },
  { company: "Northlight Studio", plan: "Business", welcomed: true },
  { company: "Corner Cycles", plan: "Free", welcomed: false },
];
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
    main.querySelector("form").addEventListener("submit", (event) => {
      event.preventDefault();
      const { company, plan, welcomed } = Object.fromEntries(new FormData(event.target));
      main.querySelector(".error").hidden = company.trim() !== "";
      if (!company.trim()) return;
      customers.unshift({ company, plan, welcomed: Boolean(welcomed) });
      localStorage.setItem("customers", JSON.stringify(customers));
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
