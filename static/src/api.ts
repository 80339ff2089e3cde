/** Starts Swagger UI from a file, since the Content Security Policy allows no inline script. */
import { fixAccessibility } from "./accessibility";

declare const SwaggerUIBundle: (options: object) => void;

const domNode = document.getElementById("api");
document.documentElement.classList.toggle("dark-mode", matchMedia("(prefers-color-scheme: dark)").matches);
SwaggerUIBundle({
  domNode,
  url: domNode?.dataset.schema,
  docExpansion: "none",
  defaultModelsExpandDepth: -1,
  // Otherwise the address of this server would be sent to another.
  validatorUrl: null,
});
new MutationObserver(() => fixAccessibility(document.body, "pre")).observe(document.body, {
  childList: true,
  subtree: true,
});
