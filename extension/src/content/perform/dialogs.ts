/** Gives a native dialog the recorded answer, but only if it asks the recorded question. */
import { postAcrossWorlds } from "../../shared/page-world";
import type { Act, NativeDialog } from "../../shared/protocol";
import { cleanText } from "../scan/names";

/** Answers the dialogs of one act, until the next act begins or the person takes over. */
export class DialogResponder {
  /** Why a dialog was not given the recorded answer. */
  refusal?: string;
  private expected?: NativeDialog;

  constructor(private readonly act: Act) {
    this.expected = act.dialog;
  }

  /** Answer a dialog and return true, or return false to let it open. */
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
