/** Routes the requests that the portal sends through its bridge script. */
import { t } from "../../shared/i18n";
import type { BridgeAnswer, BridgeRequest } from "../../shared/messages";
import { connect, isTokenRevoked, trustedPortals } from "../base/connection";
import { inEventOrder } from "../base/event-order";
import { fetchSites } from "../base/sites";
import { broadcastStatus } from "../base/status";
import { loaded, state } from "../base/store";
import { refreshHelp } from "../features/help";
import { startRun } from "../features/launch";
import { outbox } from "../features/outbox";
import { changeRecording, startInAppEdit } from "../features/recording";
import { reportQueue } from "../run/reports";
import { syncContentScripts } from "../tabs/injection";

export async function handleBridgeRequest(
  request: BridgeRequest,
  { origin = "", frameId, tab }: chrome.runtime.MessageSender,
): Promise<BridgeAnswer> {
  // Chrome opens the panel only while the click is being handled. The portal says what to do if it fails.
  if (request.kind === "errand" && tab)
    chrome.sidePanel.open({ windowId: tab.windowId }).catch(() => undefined);
  await loaded;
  if (frameId !== 0 || !(await trustedPortals()).includes(origin))
    throw new Error(t("The extension does not know this portal."));
  if (request.kind === "connect") {
    await connect(origin, request.token);
    await fetchSites();
    void Promise.all([outbox.wake(), reportQueue.wake(), syncContentScripts(), refreshHelp()]);
    broadcastStatus();
  }
  if (state.account?.origin !== origin) return {};
  if (request.kind === "errand") await changeRecording(() => startInAppEdit(request.errand));
  if (request.kind === "guide") {
    const { procedure, draft, inputs } = request;
    return { page: await inEventOrder(() => startRun({ procedure, draft, inputs })) };
  }
  return { member: (await isTokenRevoked()) ? undefined : state.account.member };
}
