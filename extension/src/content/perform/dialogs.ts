/** Gives the browser's own dialog the recorded answer, and only if it asks what it asked in the recording. */
import { postAcrossWorlds } from "../../shared/page-world";
import type { Act, NativeDialog } from "../../shared/protocol";
import { cleanText } from "../scan/names";

/** For one act, until the next begins or the person takes over. */
export class DialogResponder {
  /** Why a dialog was not given the recorded answer. */
  refusal?: string;
  private expected?: NativeDialog;

  constructor(private readonly act: Act) {
    this.expected = act.dialog;
  }

  /** Returns whether it has answered. Otherwise the dialog opens. */
  answer({ kind, message }: Omit<NativeDialog, "accepted">): boolean {
    const { act, expected } = this;
    if (kind === "alert" || !(act.dialog || act.refuses_dialogs)) return false;
    const isAsRecorded = kind === "confirm" && expected && cleanText(expected.message) === cleanText(message);
    this.expected = undefined;
    if (!isAsRecorded)
      this.refusal = `The app asked “${cleanText(message)}”, which it did not ask in the recording. Do this step yourself.`;
    postAcrossWorlds("dialog-answer", Boolean(isAsRecorded && expected.accepted));
    return true;
  }
}
