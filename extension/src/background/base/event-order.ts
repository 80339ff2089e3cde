/** Keeps the events of a recording or run in order. */
import { serialQueue } from "../../shared/timing";
import { loaded } from "./store";

const eventQueue = serialQueue();

/** Run `work` after the store has loaded and earlier work has ended. Use it for all that adds to a recording or run. */
export const inEventOrder = <T>(work: () => Promise<T>): Promise<T> => eventQueue(() => loaded.then(work));
