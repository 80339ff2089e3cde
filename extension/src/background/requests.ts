/** Answers the pages, the portal and the panel. */
import type {
  BridgeAnswer,
  BridgeRequest,
  ListedProcedure,
  PageMessage,
  PanelRequest,
} from "../shared/messages";
import { originOf } from "../shared/origins";
import { inOrder, sleep } from "../shared/timing";
import { halt, reportResult } from "./acting";
import { choose, describe, point, recordedPicture } from "./answers";
import { aboutBatch } from "./batches";
import { photograph, shootWhenAllowed } from "./camera";
import { chooseServer, connect, isRevoked, portals } from "./connection";
import { assignDuties, callEverywhere, dutyOf } from "./duties";
import { lowerGuard } from "./effects/guard";
import { noteAnswer } from "./effects/log";
import { concludeEffects, onPageRequest } from "./effects/reporting";
import { press, reportAction, reportScreen, reports, startRun } from "./guidance";
import { helpFor, launch, pin, refreshHelp, setPinning, unpin } from "./help";
import { inquire, requestProcedure, settled } from "./inquiries";
import { noteAction } from "./navigation";
import { noticeAction, noticeScreen, offerAgain, reply, setNoticing } from "./noticing";
import { outbox } from "./outbox";
import { keepScan } from "./pages";
import {
  blur,
  discardRecording,
  dropErrand,
  finalizeRecording,
  recordAction,
  recordScreen,
  setPaused,
  setPicking,
  startRecording,
  takeErrand,
  unblur,
} from "./recording";
import { everyPageOf } from "./server";
import { fetchSites, noteSecretFields, noteSecrets } from "./sites";
import { announce, currentStatus } from "./status";
import { loaded, state } from "./store";
import { followIfNew } from "./tabs";
import { remark, saveTask, startTask } from "./tasks";

type Sender = chrome.runtime.MessageSender;

// After this long the panel offers a link instead of opening the recording.
const FINALIZE_MS = 10_000;

const queue = inOrder();

/** Whatever adds to a recording or a run goes through here, so that it keeps the order in which it happened. */
export const inTurn = <T>(work: () => Promise<T>): Promise<T> => queue(() => loaded.then(work));

export async function fromPage(
  message: PageMessage,
  { tab, frameId = 0, url, origin }: Sender,
): Promise<unknown> {
  if (tab?.id === undefined) return undefined;
  const { id } = tab;
  const duty = () => dutyOf(id, frameId === 0 ? url : tab.url, origin);
  if (message.kind === "moment") return duty().watch === "recording" && photograph(tab, id, message.moment);
  if (message.kind === "request")
    return loaded.then(() =>
      /recording|run/.test(duty().watch ?? "") ? onPageRequest(id, message.request) : "send",
    );
  if (message.kind === "answer") return loaded.then(() => noteAnswer(message.answer, message.dialog));
  if (message.kind === "touched") return lowerGuard();
  if (message.kind === "hello") return loaded.then(duty);
  if (message.kind === "picture") return loaded.then(() => duty().view?.step?.recorded && recordedPicture());
  if (message.kind === "aimed") return duty().aiming && fromPanel({ kind: "finalize" });
  if (message.kind === "picked" && duty().aiming) return changeRecording(dropErrand);
  if (message.kind === "picked")
    return loaded.then(() =>
      state.pinning ? setPinning(undefined) : changeRecording(() => setPicking(false)),
    );
  if (message.kind === "pin")
    return loaded.then(() => (duty().pinning ? pin(message.signature, message.url) : undefined));
  if (message.kind === "blur")
    return (
      duty().picking &&
      changeRecording(() =>
        blur({ ...message.part, origin: originOf(origin) || originOf(tab.url) }, message.lines),
      )
    );
  if (message.kind === "scan") noteSecretFields(originOf(origin), message.scan.secretFields);
  if (message.kind === "scan") noteSecrets(message.scan.secrets);
  if (message.kind === "action") noteAction();
  return inTurn(async () => {
    const { watch, view, help } = duty();
    if (message.kind === "press") return view && press(message);
    if (message.kind === "result") return state.run && reportResult(message);
    if (message.kind === "launch") return help && launch(message.procedure, id);
    if (message.kind === "reply") return reply(message.answer, tab);
    if (!watch) return undefined;
    if (message.kind === "choose") return choose(message.ref, message.step);
    if (message.kind === "action")
      return { run: reportAction, recording: recordAction, noticing: noticeAction }[watch](
        id,
        message.action,
      );
    if (message.kind !== "scan")
      return view && (message.kind === "point" ? point : describe)(id, message.moment, message.step);
    keepScan(id, frameId, message.scan);
    if (watch === "recording") shootWhenAllowed(id);
    await followIfNew(tab);
    return { run: reportScreen, recording: recordScreen, noticing: noticeScreen }[watch](id);
  });
}

export async function fromBridge(
  request: BridgeRequest,
  { origin = "", frameId, tab }: Sender,
): Promise<BridgeAnswer> {
  // Chrome allows this only while the click is still being handled. The portal says what to do if it fails.
  if (request.kind === "errand" && tab)
    chrome.sidePanel.open({ windowId: tab.windowId }).catch(() => undefined);
  await loaded;
  if (frameId !== 0 || !(await portals()).includes(origin))
    throw new Error("The extension does not know this portal.");
  if (request.kind === "connect") {
    await connect(origin, request.token);
    await fetchSites();
    void Promise.all([outbox.wake(), reports.wake(), assignDuties(), refreshHelp()]);
    announce();
  }
  if (state.account?.origin !== origin) return {};
  if (request.kind === "errand") await changeRecording(() => takeErrand(request.errand));
  if (request.kind === "guide") {
    const { procedure, draft, inputs } = request;
    return { page: await inTurn(() => startRun({ procedure, draft, inputs })) };
  }
  return { member: (await isRevoked()) ? undefined : state.account.member };
}

export async function fromPanel(request: PanelRequest): Promise<unknown> {
  await loaded;
  switch (request.kind) {
    case "status":
      return currentStatus();
    case "procedures":
      return everyPageOf<ListedProcedure>("procedures/", { published: "true" });
    case "choose-server": {
      const origin = await chooseServer(request.address);
      await assignDuties();
      return chrome.tabs.create({ url: `${origin}/extension/` });
    }
    case "guide":
      return inTurn(async () => {
        const page = await launch(request.procedure, request.tab);
        if (request.isAutomatic) await press({ button: "auto" });
        return page;
      });
    case "task":
      return inTurn(() => startTask(request.goal, request.secrets, request.tab));
    case "remark":
      return inTurn(() => remark(request.text));
    case "save-task":
      return saveTask();
    case "batch":
      return aboutBatch(request);
    case "page":
      if (request.refresh) void refreshHelp();
      return helpFor(request.url);
    case "inquire":
      return inquire({ session_id: `${state.client} question`, question: request.question });
    case "settle":
      return settled(request.inquiry);
    case "request":
      return requestProcedure(request.question, request.url);
    case "notice":
      return setNoticing(request.site, request.isOn);
    case "offer-again":
      return offerAgain();
    case "pin":
      return setPinning({ tab: request.tab, draft: request.draft });
    case "stop-pinning":
      return setPinning(undefined);
    case "unpin":
      return unpin(request.pin);
    case "press":
      if (request.button === "stop" || request.button === "hold") halt();
      return inTurn(() => press(request));
    case "choose":
      return inTurn(() => choose(request.ref, request.step));
    case "picture":
      return recordedPicture();
    case "record":
      return changeRecording(startRecording);
    case "pause":
    case "resume":
      return changeRecording(() => setPaused(request.kind === "pause"));
    case "pick":
      return changeRecording(() => setPicking(!state.recording?.picking));
    case "unblur":
      return changeRecording(unblur);
    case "drop-errand":
      return changeRecording(dropErrand);
    case "discard":
      return changeRecording(discardRecording);
    case "finalize":
      await changeRecording(finalizeRecording);
      return openWhenSent();
  }
}

/** A request that fails is tried again, so the outbox may stop and start before it is empty. */
async function openWhenSent(): Promise<void> {
  for (
    const deadline = Date.now() + FINALIZE_MS;
    Date.now() < deadline && !state.recording;
    await sleep(100)
  ) {
    const { finished, finalizing } = await currentStatus();
    if (finalizing) continue;
    if (finished) await chrome.tabs.create({ url: finished });
    return;
  }
}

/** Pages first hand over what they hold back, such as typing that has not paused. */
async function changeRecording(change: () => Promise<void>): Promise<void> {
  if (state.recording) await callEverywhere("conclude");
  if (state.recording && change !== discardRecording) await concludeEffects();
  await inTurn(change);
  await assignDuties();
  announce();
}
