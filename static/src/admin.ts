import { mendAccess } from "./mending";
import { keepTeam } from "./team";

keepTeam();
mendAccess(document.body, ".inline-related, .inline-related .wrapper, .results");
