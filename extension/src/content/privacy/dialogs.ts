/** What may leave the page of a dialog of the browser's. */
import type { NativeDialog } from "../../shared/protocol";
import { cleanText } from "../scan/names";
import { rules } from "./rules";

export const maskedDialog = ({ kind, message, accepted }: NativeDialog): NativeDialog => ({
  kind,
  message: rules.labelsOnly ? "" : cleanText(message),
  accepted,
});
