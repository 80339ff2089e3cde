/** One form in real React and in real Vue. `saved` is the framework's own state, each time Save was pressed. */
import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";
import { createApp, reactive } from "vue/dist/vue.esm-bundler.js";

const root = document.getElementById("app");
const EMPTY = { title: "", size: "Small", urgent: false, tags: [], wrapped: false, lane: "Waiting" };
const [SIZES, LANES] = [
  ["Small", "Medium", "Large"],
  ["Waiting", "Packed"],
];
window.saved = [];

function save(order) {
  window.saved.push(JSON.parse(JSON.stringify(order)));
  window.done("The order was saved");
}

const button = (props, label) => h("button", { type: "button", ...props }, label);

function Order() {
  const [[order, setOrder], [isOpen, setOpen], [tag, setTag]] = [
    useState(EMPTY),
    useState(false),
    useState(""),
  ];
  const set = (changes) => setOrder({ ...order, ...changes });
  const field = (label, tag, props, ...options) => h("label", null, `${label} `, h(tag, props, ...options));
  const lane = (name) =>
    h(
      "section",
      {
        className: "box",
        "aria-label": name,
        onDragOver: (event) => event.preventDefault(),
        onDrop: () => set({ lane: name }),
      },
      h("h2", null, name),
      order.lane === name && h("div", { id: "parcel", draggable: true }, "The parcel"),
    );
  return h(
    "main",
    null,
    h(
      "div",
      {
        style: { width: "fit-content" },
        onMouseEnter: () => setOpen(true),
        onMouseLeave: () => setOpen(false),
      },
      button(null, "Extras"),
      isOpen &&
        h(
          "div",
          { className: "menu" },
          button({ onClick: () => [set({ wrapped: true }), setOpen(false)] }, "Gift wrap"),
        ),
    ),
    h("div", { style: { height: 70 } }),
    field("Title", "input", { value: order.title, onChange: ({ target }) => set({ title: target.value }) }),
    field(
      "Size",
      "select",
      { value: order.size, onChange: ({ target }) => set({ size: target.value }) },
      ...SIZES.map((each) => h("option", null, each)),
    ),
    field("Urgent", "input", {
      type: "checkbox",
      checked: order.urgent,
      onChange: ({ target }) => set({ urgent: target.checked }),
    }),
    field("Tag", "input", {
      value: tag,
      onChange: ({ target }) => setTag(target.value),
      onKeyDown: ({ key }) => key === "Enter" && set({ tags: [...order.tags, tag] }),
    }),
    ...order.tags.map((each) => button(null, `Remove ${each}`)),
    ...LANES.map(lane),
    button({ style: { marginTop: 900 }, onClick: () => save(order) }, "Save"),
  );
}

const VueOrder = {
  setup: () => ({ order: reactive(EMPTY), own: reactive({ isOpen: false, tag: "" }), SIZES, LANES, save }),
  template: `<main>
    <div style="width: fit-content" @mouseenter="own.isOpen = true" @mouseleave="own.isOpen = false">
      <button>Extras</button>
      <div v-if="own.isOpen" class="menu">
        <button @click="order.wrapped = true; own.isOpen = false">Gift wrap</button>
      </div>
    </div>
    <div style="height: 70px"></div>
    <label>Title <input v-model.lazy="order.title"></label>
    <label>Size <select v-model="order.size"><option v-for="each in SIZES">{{ each }}</option></select></label>
    <label>Urgent <input type="checkbox" v-model="order.urgent"></label>
    <label>Tag <input v-model="own.tag" @keyup.enter="order.tags.push(own.tag)"></label>
    <button v-for="each in order.tags">Remove {{ each }}</button>
    <section v-for="name in LANES" class="box" :aria-label="name" @dragover.prevent @drop="order.lane = name">
      <h2>{{ name }}</h2>
      <div v-if="order.lane === name" id="parcel" draggable="true">The parcel</div>
    </section>
    <button style="margin-top: 900px" @click="save(order)">Save</button>
  </main>`,
};

if (root.dataset.kind === "react") createRoot(root).render(h(Order));
else createApp(VueOrder).mount(root);
