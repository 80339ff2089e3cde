/** Waits until the app has answered an action's requests. */

import { isUnsafe } from "../../../shared/page-world";
import type { AwaitedEffects, Effect } from "../../../shared/protocol";
import { sleep } from "../../../shared/timing";
import { matchesPattern } from "../../../shared/url-patterns";
import type { LoggedRequest } from "./attribution";
import { isPending, isRoutineRequest } from "./request-log";

// Time for the page to show the response, or to send its next request.
const QUIET_MS = 300;
// A page may close its form first, and send it or show an error a moment later.
const LATE_WRITE_MS = 1500;
// Time for a request that the recording sent, which the page may delay.
const EXPECTED_MS = 5000;
const TIMEOUT_MS = 60_000;
const POLL_MS = 25;

/** Wait for the requests that `own` lists. The wait is extended while the person has yet to leave a field. */
export async function waitForResponses(
  own: () => LoggedRequest[],
  { expected = [], may_write }: Omit<AwaitedEffects, "cause">,
  { isWanted = (): boolean => true, isStillTyping = (): boolean => false } = {},
): Promise<void> {
  for (let began = Date.now(); isWanted() && Date.now() < began + TIMEOUT_MS; await sleep(POLL_MS)) {
    const sent = own().filter(({ isHeld }) => !isHeld);
    const isExpected = (request: LoggedRequest) => expected.some((each) => matchesEffect(each, request));
    const direct = sent.filter(
      (each) => isExpected(each) || !(isRoutineRequest(each) || each.trigger.kind === "load"),
    );
    const writes = direct.filter(
      (each) => isUnsafe(each.effect) || each.effect.has_token || isExpected(each),
    );
    // A plain GET may be a long poll, so it is waited for only briefly, and only if there was no write.
    const isBrief = (request: LoggedRequest) => writes.length === 0 && Date.now() < request.at + EXPECTED_MS;
    if (
      direct.some(
        (each) =>
          isPending(each) && (writes.includes(each) || each.effect.kind !== "script" || isBrief(each)),
      )
    )
      continue;
    const isMissing = expected.some((each) => !sent.some((request) => matchesEffect(each, request)));
    if (isMissing && writes.length === 0 && isStillTyping()) began = Date.now();
    const quietSince = Math.max(began, ...direct.map(({ endedAt }) => endedAt ?? 0));
    const hasFailed = writes.some(({ effect }) => (effect.status ?? 500) >= 400);
    const hasNoWriteYet = may_write && writes.length === 0;
    const quietNeeded = isMissing && !hasFailed ? EXPECTED_MS : hasNoWriteYet ? LATE_WRITE_MS : QUIET_MS;
    if (Date.now() >= quietSince + quietNeeded) return;
  }
}

const matchesEffect = ({ method, pattern = "/" }: Effect, { effect }: LoggedRequest) =>
  method === effect.method && matchesPattern(pattern.replaceAll("{id}", "*"), `http://app${effect.pattern}`);
