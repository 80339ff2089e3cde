/** Masks a native dialog's message before it leaves the page. */
import type { NativeDialog } from "../../shared/protocol";
import { cleanText } from "../scan/names";
import { rules } from "./rules";

export const maskedDialog = ({ kind, message, accepted }: NativeDialog): NativeDialog => ({
  kind,
  message: rules.labelsOnly ? "" : cleanText(message),
  accepted,
});
