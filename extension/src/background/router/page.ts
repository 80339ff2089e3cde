/** Routes the messages of content scripts. Most are ignored unless the page's config allows them. */

import type { PageMessage } from "../../shared/messages";
import { originOf } from "../../shared/origins";
import { inEventOrder } from "../base/event-order";
import { withLanguage } from "../base/language";
import { rememberSecretFields, rememberSecrets } from "../base/sites";
import { loaded, state } from "../base/store";
import { createPin, setPinning } from "../features/help";
import { launchProcedure } from "../features/launch";
import { markUserAction } from "../features/navigation";
import {
  blur,
  cancelInAppEdit,
  changeRecording,
  recordAction,
  recordScreen,
  setPickingBlur,
} from "../features/recording";
import { answerOffer, trackAction, trackScreen } from "../features/suggestions";
import { followIfJustOpened } from "../features/tab-tracking";
import { reportResult } from "../run/acts";
import {
  recordedPicture,
  reportChosenControl,
  reportControlDescription,
  reportPointedControl,
} from "../run/controls";
import { onPageRequest } from "../run/effects";
import { pressButton } from "../run/lifecycle";
import { reportAction, reportScreen } from "../run/observations";
import { logResponse, networkStateOf } from "../tabs/effects/request-log";
import { unblockWrites } from "../tabs/effects/write-blocker";
import { pageConfigFor } from "../tabs/page-config";
import { storeScan } from "../tabs/pages";
import { captureForAction, scheduleCapture } from "../tabs/screenshots";
import { handlePanelRequest } from "./panel";

export async function handlePageMessage(
  message: PageMessage,
  { tab, frameId = 0, url, origin }: chrome.runtime.MessageSender,
): Promise<unknown> {
  if (tab?.id === undefined) return undefined;
  const { id } = tab;
  const config = () => pageConfigFor(id, frameId === 0 ? url : tab.url, origin);
  if (message.kind === "snapshot")
    return config().watch === "recording" && captureForAction(tab, id, message.snapshot);
  if (message.kind === "request")
    return loaded.then(() =>
      /recording|run/.test(config().watch ?? "") ? onPageRequest(id, message.request) : "send",
    );
  if (message.kind === "answer") return loaded.then(() => logResponse(message.answer, message.dialog));
  if (message.kind === "network") return networkStateOf(id);
  if (message.kind === "user-input") return unblockWrites();
  if (message.kind === "config")
    return loaded.then(() => (frameId === 0 ? withLanguage(config(), message.language) : config()));
  if (message.kind === "picture")
    return loaded.then(() => config().view?.step?.recorded && recordedPicture());
  if (message.kind === "target-picked")
    return config().pickingTarget && handlePanelRequest({ kind: "finalize" });
  if (message.kind === "picking-ended" && config().pickingTarget) return changeRecording(cancelInAppEdit);
  if (message.kind === "picking-ended")
    return loaded.then(() =>
      state.pinning ? setPinning(undefined) : changeRecording(() => setPickingBlur(false)),
    );
  if (message.kind === "pin")
    return loaded.then(() => (config().pinning ? createPin(message.signature, message.url) : undefined));
  if (message.kind === "blur")
    return (
      config().pickingBlur &&
      changeRecording(() =>
        blur({ ...message.part, origin: originOf(origin) || originOf(tab.url) }, message.lines),
      )
    );
  if (message.kind === "scan") rememberSecretFields(originOf(origin), message.scan.secretFields);
  if (message.kind === "scan") rememberSecrets(message.scan.secrets);
  if (message.kind === "action") markUserAction();
  return inEventOrder(async () => {
    const { watch, view, help } = config();
    if (message.kind === "press") return view && pressButton(message);
    if (message.kind === "result") return state.run && reportResult(message);
    if (message.kind === "launch") return help && launchProcedure(message.procedure, id);
    if (message.kind === "reply") return answerOffer(message.answer, tab);
    if (!watch) return undefined;
    if (message.kind === "choose") return reportChosenControl(message.ref, message.step);
    if (message.kind === "action")
      return { run: reportAction, recording: recordAction, suggestions: trackAction }[watch](
        id,
        message.action,
      );
    if (message.kind !== "scan")
      return (
        view &&
        (message.kind === "point" ? reportPointedControl : reportControlDescription)(
          id,
          message.snapshot,
          message.step,
        )
      );
    storeScan(id, frameId, message.scan);
    if (watch === "recording") scheduleCapture(id);
    await followIfJustOpened(tab);
    return { run: reportScreen, recording: recordScreen, suggestions: trackScreen }[watch](id);
  });
}
