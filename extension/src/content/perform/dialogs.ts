/** Gives a native dialog the recorded answer, but only if it asks the recorded question. */
import { postAcrossWorlds } from "../../shared/page-world";
import type { Act, NativeDialog } from "../../shared/protocol";
import { cleanText } from "../scan/names";
import { type ActError, failed } from "./errors";

/** Answers the dialogs of one act, until the next act begins or the person takes over. */
export class DialogResponder {
  /** Why a dialog was not given the recorded answer. */
  refusal?: ActError;
  private expected?: NativeDialog;

  constructor(private readonly act: Act) {
    this.expected = act.dialog;
  }

  /** Answer a dialog and return true, or return false to let it open. */
  answer({ kind, message }: Omit<NativeDialog, "accepted">): boolean {
    const { act, expected } = this;
    if (kind === "alert" || !(act.dialog || act.refuses_dialogs)) return false;
    const isAsRecorded =
      expected && kind === (expected.kind ?? "confirm") && this.asksTheSame(expected.message, message);
    this.expected = undefined;
    if (!isAsRecorded)
      this.refusal = failed(
        "The app asked “{question}”, which it did not ask in the recording. Do this step yourself.",
        { question: cleanText(message) },
      );
    const isAccepted = Boolean(isAsRecorded && expected.accepted);
    postAcrossWorlds("dialog-answer", (isAccepted && expected?.answer) || isAccepted);
    return true;
  }

  /** Of a question in another language, only the numbers and the run's own values can be compared. */
  private asksTheSame(recorded: string, message: string): boolean {
    const [then, now, mentions] = [cleanText(recorded), cleanText(message), this.act.dialog_mentions];
    const numbers = (text: string) => text.match(/\d+/g)?.toSorted().join();
    return (
      then === now ||
      (numbers(then) === numbers(now) && Boolean(mentions?.every((each) => now.includes(each))))
    );
  }
}
