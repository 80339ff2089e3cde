/** Masks a native dialog's message and answer before it leaves the page. */
import type { NativeDialog } from "../../shared/protocol";
import { namesASecret } from "../../shared/secret-words";
import { cleanText } from "../scan/names";
import { rules } from "./rules";

export const maskedDialog = ({ kind, message, accepted, answer }: NativeDialog): NativeDialog => ({
  kind,
  message: rules.labelsOnly ? "" : cleanText(message),
  accepted,
  answer: (answer && !rules.labelsOnly && !namesASecret(message) && cleanText(answer)) || undefined,
});
