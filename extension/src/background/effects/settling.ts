/** Waits until the app has answered what an action sent. */
import { isAt } from "../../shared/addresses";
import { isUnsafe } from "../../shared/page-world";
import type { AwaitedEffects, Effect } from "../../shared/protocol";
import { sleep } from "../../shared/timing";
import type { Request } from "./attribution";
import { isHabitual, isOpen } from "./log";

// For the page to show the answer, or to send its next request.
const AFTERMATH_MS = 300;
// A page may close its form first, and send it or complain a moment later.
const SILENCE_MS = 1500;
// For a request that the recording sent, and that the page puts off.
const EXPECTED_MS = 5000;
const LONGEST_MS = 60_000;
const POLL_MS = 25;

/** `own` gives the action's requests so far. `isPatient` is for a person who has yet to leave a field. */
export async function settled(
  own: () => Request[],
  { expected = [], may_write }: Omit<AwaitedEffects, "cause">,
  { isWanted = (): boolean => true, isPatient = (): boolean => false } = {},
): Promise<void> {
  for (let began = Date.now(); isWanted() && Date.now() < began + LONGEST_MS; await sleep(POLL_MS)) {
    const sent = own().filter(({ isHeld }) => !isHeld);
    const isExpected = (request: Request) => expected.some((each) => fits(each, request));
    const direct = sent.filter(
      (each) => isExpected(each) || !(isHabitual(each) || each.trigger.kind === "load"),
    );
    const writes = direct.filter(
      (each) => isUnsafe(each.effect) || each.effect.has_token || isExpected(each),
    );
    // A plain GET may be listening for news, so it is waited for only if nothing else was sent, and not for long.
    const isBrief = (request: Request) => writes.length === 0 && Date.now() < request.at + EXPECTED_MS;
    if (
      direct.some(
        (each) => isOpen(each) && (writes.includes(each) || each.effect.kind !== "script" || isBrief(each)),
      )
    )
      continue;
    const isMissing = expected.some((each) => !sent.some((request) => fits(each, request)));
    if (isMissing && writes.length === 0 && isPatient()) began = Date.now();
    const quietSince = Math.max(began, ...direct.map(({ endedAt }) => endedAt ?? 0));
    const hasFailed = writes.some(({ effect }) => (effect.status ?? 500) >= 400);
    const isSilent = may_write && writes.length === 0;
    const patience = isMissing && !hasFailed ? EXPECTED_MS : isSilent ? SILENCE_MS : AFTERMATH_MS;
    if (Date.now() >= quietSince + patience) return;
  }
}

const fits = ({ method, pattern = "/" }: Effect, { effect }: Request) =>
  method === effect.method && isAt(pattern.replaceAll("{id}", "*"), `http://app${effect.pattern}`);
