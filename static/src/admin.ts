import { mendAccess } from "./mending";

mendAccess(document.body, ".inline-related, .inline-related .wrapper, .results");
