/** A timer takes a 32-bit number, so a large negative one could come out as weeks. */
export const sleep = (milliseconds: number): Promise<undefined> =>
  new Promise((resolve) => setTimeout(resolve, Math.max(milliseconds, 0)));

/** Undefined if it fails or takes too long, as a call into a page does while that shows a native dialog. */
export function withTimeout<T>(milliseconds: number, work: Promise<T>): Promise<T | undefined> {
  return Promise.race([work.catch(() => undefined), sleep(milliseconds)]);
}

/** A function that runs the work given to it one piece at a time, in order. */
export function serialQueue(): <T>(work: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => undefined);
    return result;
  };
}
