/** Keeps the events of a recording or run in the order in which they happened. */
import { serialQueue } from "../../shared/timing";
import { loaded } from "./store";

const eventQueue = serialQueue();

/** Whatever adds to a recording or a run goes through here, so that it keeps the order in which it happened. */
export const inEventOrder = <T>(work: () => Promise<T>): Promise<T> => eventQueue(() => loaded.then(work));
