import { fixAccessibility } from "./accessibility";
import { syncTeamCookie } from "./team";

syncTeamCookie();
fixAccessibility(document.body, ".inline-related, .inline-related .wrapper, .results");
