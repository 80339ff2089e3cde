/** Routes the panel's requests. */
import type { Procedure } from "../../shared/api";
import type { PanelRequest } from "../../shared/messages";
import { sleep } from "../../shared/timing";
import { chooseServer } from "../base/connection";
import { inEventOrder } from "../base/event-order";
import { listAll } from "../base/rest";
import { currentStatus } from "../base/status";
import { loaded, state } from "../base/store";
import { handleBatchRequest } from "../features/batches";
import { deletePin, helpFor, refreshHelp, setPinning } from "../features/help";
import { createInquiry, requestProcedure, waitForFinalFindings } from "../features/inquiries";
import { launchProcedure } from "../features/launch";
import {
  cancelInAppEdit,
  changeRecording,
  discardRecording,
  finalizeRecording,
  setPaused,
  setPickingBlur,
  startRecording,
  unblur,
} from "../features/recording";
import { clearSnoozes } from "../features/snooze";
import { setSuggestionsEnabled } from "../features/suggestions";
import { saveTask, sendRemark, startTask } from "../features/tasks";
import { cancelAct } from "../run/acts";
import { recordedPicture, reportChosenControl } from "../run/controls";
import { pressButton } from "../run/lifecycle";
import { syncContentScripts } from "../tabs/injection";

// After this long the panel offers a link instead of opening the recording.
const FINALIZE_TIMEOUT_MS = 10_000;

export async function handlePanelRequest(request: PanelRequest): Promise<unknown> {
  await loaded;
  switch (request.kind) {
    case "status":
      return currentStatus();
    case "procedures":
      return listAll<Procedure>("procedures/", { published: "true" });
    case "choose-server": {
      const origin = await chooseServer(request.address);
      await syncContentScripts();
      return chrome.tabs.create({ url: `${origin}/extension/` });
    }
    case "guide":
      return inEventOrder(async () => {
        const page = await launchProcedure(request.procedure, request.tab);
        if (request.isAutomatic) await pressButton({ button: "auto" });
        return page;
      });
    case "task":
      return inEventOrder(() => startTask(request.goal, request.secrets, request.tab));
    case "remark":
      return inEventOrder(() => sendRemark(request.text));
    case "save-task":
      return saveTask();
    case "batch":
      return handleBatchRequest(request);
    case "page":
      if (request.refresh) void refreshHelp();
      return helpFor(request.url);
    case "inquire":
      return createInquiry({ session_id: `${state.client} question`, question: request.question });
    case "final-findings":
      return waitForFinalFindings(request.inquiry);
    case "request":
      return requestProcedure(request.question, request.url);
    case "notice":
      return setSuggestionsEnabled(request.site, request.isOn);
    case "offer-again":
      return clearSnoozes();
    case "pin":
      return setPinning({ tab: request.tab, draft: request.draft });
    case "stop-pinning":
      return setPinning(undefined);
    case "unpin":
      return deletePin(request.pin);
    case "press":
      if (request.button === "stop" || request.button === "hold") cancelAct();
      return inEventOrder(() => pressButton(request));
    case "choose":
      return inEventOrder(() => reportChosenControl(request.ref, request.step));
    case "picture":
      return recordedPicture();
    case "record":
      return changeRecording(startRecording);
    case "pause":
    case "resume":
      return changeRecording(() => setPaused(request.kind === "pause"));
    case "pick":
      return changeRecording(() => setPickingBlur(!state.recording?.picking));
    case "unblur":
      return changeRecording(unblur);
    case "cancel-edit":
      return changeRecording(cancelInAppEdit);
    case "discard":
      return changeRecording(discardRecording);
    case "finalize":
      await changeRecording(finalizeRecording);
      return openWhenSent();
  }
}

/** Open the recording's page once it is uploaded. This polls, since the outbox may stop and retry meanwhile. */
async function openWhenSent(): Promise<void> {
  for (
    const deadline = Date.now() + FINALIZE_TIMEOUT_MS;
    Date.now() < deadline && !state.recording;
    await sleep(100)
  ) {
    const { finished, finalizing } = await currentStatus();
    if (finalizing) continue;
    if (finished) await chrome.tabs.create({ url: finished });
    return;
  }
}
